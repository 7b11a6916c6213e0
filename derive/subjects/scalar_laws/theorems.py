"""The moments of the scalar laws, their sums, and how they are related."""

from typing import Any

from derive.subjects.gamma.syntax import GammaDist, digamma
from derive.subjects.laws.syntax import Dist, Independent, Normal
from derive.subjects.moments.syntax import E, Var
from derive.subjects.powers.syntax import exp, log, pi
from derive.subjects.roots.syntax import sqrt
from derive.subjects.scalar_laws.syntax import Bernoulli, BetaDist, Binomial, Exponential, Poisson, Uniform, Whole
from derive.terms.statements import Eq, Ge, Gt, Le, Lt, Statement
from derive.terms.theorems import Theorem, fixed, random, sizes

a, b, c, d, q = fixed("a b c d q")
m, n = sizes("m n")
u, v = random("u v")
BERNOULLI, BINOMIAL, POISSON = Dist(u, Bernoulli(q)), Dist(u, Binomial(m, q)), Dist(u, Poisson(a))
EXPONENTIAL, BETA, UNIFORM = Dist(u, Exponential(a)), Dist(u, BetaDist(a, b)), Dist(u, Uniform(a, b))


def _gives(law: Statement, **conclusions: Statement) -> list[Theorem]:
    """What is worth knowing as soon as the law is."""
    return [Theorem(name, given=[law], then=then, use="forward") for name, then in conclusions.items()]


def _mean(name: str, given: list[Statement], term: Any, value: Any, **more: Any) -> Theorem:
    return Theorem(name, given=given, then=Eq(E(term), value), shows_mean=True, **more)


of_bernoulli = _gives(BERNOULLI, bernoulli_is_binomial=Dist(u, Binomial(1, q)), bernoulli_is_idempotent=Eq(u * u, u))
of_exponential = _gives(EXPONENTIAL, exponential_is_gamma=Dist(u, GammaDist(1, a)))
of_binomial = _gives(
    BINOMIAL,
    binomial_is_whole=Whole(u),
    binomial_is_not_negative=Ge(u, 0),
    binomial_is_bounded=Le(u, m),
    binomial_mean=Eq(E(u), m * q),
    binomial_variance=Eq(Var(u), m * q * (1 - q)),
)
of_poisson = _gives(
    POISSON,
    poisson_is_whole=Whole(u),
    poisson_is_not_negative=Ge(u, 0),
    poisson_mean=Eq(E(u), a),
    poisson_variance=Eq(Var(u), a),
)
of_beta = _gives(
    BETA,
    beta_is_positive=Gt(u, 0),
    beta_is_below_one=Lt(u, 1),
    beta_mean=Eq(E(u), a / (a + b)),
    beta_variance=Eq(Var(u), a * b / (a + b) / (a + b) / (a + b + 1)),
)
of_uniform = _gives(
    UNIFORM,
    uniform_is_above=Gt(u, a),
    uniform_is_below=Lt(u, b),
    uniform_mean=Eq(E(u), (a + b) / 2),
    uniform_variance=Eq(Var(u), (b - a) * (b - a) / 12),
)

generating_functions = {
    "binomial": _mean("binomial_generating_function", [BINOMIAL], exp(c * u), exp(m * log(1 - q + q * exp(c)))),
    "poisson": _mean("poisson_generating_function", [POISSON], exp(c * u), exp(a * (exp(c) - 1))),
    "uniform": _mean(
        "uniform_generating_function", [UNIFORM, Gt(c * c, 0)], exp(c * u), (exp(c * b) - exp(c * a)) / c / (b - a)
    ),
}
beta_mean_of_log = _mean("beta_mean_of_log", [BETA], log(u), digamma(a) - digamma(a + b), use="backward")
beta_mean_of_reciprocal = _mean(
    "beta_mean_of_reciprocal", [BETA, Gt(a, 1)], 1 / u, (a + b - 1) / (a - 1), use="backward"
)

sum_of_binomials = Theorem(
    "sum_of_binomials",
    given=[BINOMIAL, Dist(v, Binomial(n, q)), Independent(u, v)],
    then=Dist(u + v, Binomial(m + n, q)),
    use="backward",
)
sum_of_poissons = Theorem(
    "sum_of_poissons",
    given=[POISSON, Dist(v, Poisson(b)), Independent(u, v)],
    then=Dist(u + v, Poisson(a + b)),
    use="backward",
)
share_of_gammas = Theorem(
    "share_of_gammas",
    given=[Dist(u, GammaDist(a, c)), Dist(v, GammaDist(b, c)), Independent(u, v)],
    then=Dist(u / (u + v), BetaDist(a, b)),
)
stretched_uniform = (
    Theorem("stretched_uniform", given=[UNIFORM, Gt(c, 0)], then=Dist(c * u + d, Uniform(c * a + d, c * b + d))),
    Theorem("reversed_uniform", given=[UNIFORM, Lt(c, 0)], then=Dist(c * u + d, Uniform(c * b + d, c * a + d))),
)

# The law that is claimed gives a value to each variable of these.
criteria = {
    "bernoulli": (
        Theorem("single_trial", given=[Dist(u, Binomial(1, q))], then=BERNOULLI),
        Theorem("zero_or_one", given=[Eq(u * u, u), Eq(E(u), q), Gt(q, 0), Lt(q, 1)], then=BERNOULLI),
    ),
    "binomial": (Theorem("failures", given=[Dist(m - u, Binomial(m, 1 - q))], then=BINOMIAL),),
    "exponential": (Theorem("gamma_of_shape_one", given=[Dist(u, GammaDist(1, a))], then=EXPONENTIAL),),
    "beta": (
        Theorem("reflected_beta", given=[Dist(1 - u, BetaDist(b, a))], then=BETA),
        Theorem("flat_beta", given=[Eq(a, 1), Eq(b, 1), Dist(u, Uniform(0, 1))], then=BETA),
    ),
    "uniform": (Theorem("uniform_from_beta", given=[Eq(a, 0), Eq(b, 1), Dist(u, BetaDist(1, 1))], then=UNIFORM),),
}

whole_is_beyond_zero = Theorem("whole_is_beyond_zero", given=[Whole(a), Gt(a, 0)], then=Ge(a, 1))
zero_or_one_is_idempotent = Theorem(
    "zero_or_one_is_idempotent", given=[Whole(a), Ge(a, 0), Le(a, 1)], then=Eq(a * a, a)
)
exponential_of_zero_or_one = Theorem(
    "exponential_of_zero_or_one", given=[Eq(a * a, a)], then=Eq(exp(c * a + d), exp(d) * (1 - a) + exp(c + d) * a)
)
whole_is_not_fractional = Theorem("whole_is_not_fractional", given=[Whole(a)], then=Ge(a * a, a))


mean_of_half_normal = Theorem(
    "mean_of_half_normal", given=[Dist(u, Normal(0, a))], then=Eq(E(abs(u)), sqrt(2 * a / pi))
)
