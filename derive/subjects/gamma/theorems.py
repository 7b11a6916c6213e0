"""The gamma law: its moments, multiples and sums, and the χ² as a case of it. The gamma function."""

from derive.subjects.gamma.syntax import GammaDist, digamma, gamma_function, trigamma
from derive.subjects.laws.syntax import ChiSquared, Dist, Independent
from derive.subjects.moments.syntax import E, Var
from derive.subjects.powers.syntax import Product, exp, log, pi
from derive.subjects.roots.syntax import sqrt
from derive.terms.statements import Eq, Gt, Lt
from derive.terms.theorems import Theorem, fixed, indices, random, sizes

a, b, c = fixed("a b c")
u, v = random("u v")
n = sizes("n")
i = indices("i", n)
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
gamma_mean_of_log = Theorem(
    "gamma_mean_of_log", given=[GAMMA], then=Eq(E(log(u)), digamma(a) - log(b)), use="backward", shows_mean=True
)
gamma_generating_function = Theorem(
    "gamma_generating_function",
    given=[GAMMA, Lt(c, b)],
    then=Eq(E(exp(c * u)), exp(a * (log(b) - log(b - c)))),
    shows_mean=True,
)
gamma_mean_of_power = Theorem(
    "gamma_mean_of_power",
    given=[GAMMA, Gt(a + c, 0)],
    then=Eq(E(exp(c * log(u))), gamma_function(a + c) / gamma_function(a) * exp(-c * log(b))),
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
scaled_chi_squared = Theorem(
    "scaled_chi_squared", given=[Gt(b, 0), Dist(2 * b * u, ChiSquared(2 * a))], then=GAMMA, derived=True
)

gamma_function_is_positive = Theorem("gamma_function_is_positive", given=[Gt(a, 0)], then=Gt(gamma_function(a), 0))
trigamma_is_positive = Theorem("trigamma_is_positive", given=[Gt(a, 0)], then=Gt(trigamma(a), 0), use="backward")
recurrences = {
    "gamma_function": Theorem(
        "gamma_function_recurrence", given=[Gt(a, 0)], then=Eq(gamma_function(a + 1), a * gamma_function(a))
    ),
    "digamma": Theorem("digamma_recurrence", given=[Gt(a, 0)], then=Eq(digamma(a + 1), digamma(a) + 1 / a)),
    "trigamma": Theorem("trigamma_recurrence", given=[Gt(a, 0)], then=Eq(trigamma(a + 1), trigamma(a) - 1 / a / a)),
}
gamma_function_of_one = Theorem("gamma_function_of_one", given=[Eq(a, 1)], then=Eq(gamma_function(a), 1))
gamma_function_of_half = Theorem("gamma_function_of_half", given=[Eq(2 * a, 1)], then=Eq(gamma_function(a), sqrt(pi)))
factorial = Theorem("factorial", then=Eq(gamma_function(n + 1), Product(i, i)))
