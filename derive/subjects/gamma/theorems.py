"""The gamma law: its moments, multiples and sums, and the χ² as a case of it."""

from derive.subjects.gamma.syntax import GammaDist
from derive.subjects.laws.syntax import ChiSquared, Dist, Independent
from derive.subjects.moments.syntax import E, Var
from derive.terms.statements import Eq, Gt
from derive.terms.theorems import Theorem, fixed, random

a, b, c = fixed("a b c")
u, v = random("u v")
GAMMA = Dist(u, GammaDist(a, b))

gamma_is_positive = Theorem("gamma_is_positive", given=[GAMMA], then=Gt(u, 0), use="forward")
gamma_mean = Theorem("gamma_mean", given=[GAMMA], then=Eq(E(u), a / b), use="forward")
gamma_variance = Theorem("gamma_variance", given=[GAMMA], then=Eq(Var(u), a / b / b), use="forward")
gamma_third_moment = Theorem(
    "gamma_third_moment", given=[GAMMA], then=Eq(E(u**3), a * (a + 1) * (a + 2) / b**3), use="forward"
)
gamma_mean_of_reciprocal = Theorem(
    "gamma_mean_of_reciprocal",
    given=[GAMMA, Gt(a, 1)],
    then=Eq(E(1 / u), b / (a - 1)),
    use="backward",
    shows_mean=True,
)

gamma_multiple = Theorem(
    "gamma_multiple", given=[GAMMA, Gt(c, 0)], then=Dist(c * u, GammaDist(a, b / c)), use="backward"
)
sum_of_gammas = Theorem(
    "sum_of_gammas",
    given=[GAMMA, Dist(v, GammaDist(c, b)), Independent(u, v)],
    then=Dist(u + v, GammaDist(a + c, b)),
    use="backward",
)
chi_squared_is_gamma = Theorem(
    "chi_squared_is_gamma", given=[Dist(u, ChiSquared(a))], then=Dist(u, GammaDist(a / 2, 1 / 2)), use="backward"
)
gamma_is_chi_squared = Theorem(
    "gamma_is_chi_squared", given=[GAMMA], then=Dist(2 * b * u, ChiSquared(2 * a)), use="forward"
)
