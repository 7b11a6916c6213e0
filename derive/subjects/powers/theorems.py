"""Logarithms, exponentials and whole powers."""

from derive.subjects.powers.syntax import exp, log
from derive.subjects.roots.syntax import sqrt
from derive.subjects.sums.syntax import Sum, diag, dots
from derive.terms.operators import I, bracket, inv
from derive.terms.statements import Eq, Ge, Gt, Invertible, Le, Lt, Ne
from derive.terms.theorems import Theorem, fixed, indices, sizes, whole

a, b, c = fixed("a b c")
r, s = whole("r"), whole("s")
k, m, n = sizes("k m n")
i, j, v = indices("i", k), indices("j", n), fixed("v", n)
A, C = fixed("A C", n, n)
B, X = fixed("B", m, m), fixed("X", n, m)

exp_is_positive = Theorem("exp_is_positive", then=Gt(exp(a), 0), use="backward", derived=True)
log_of_product = Theorem(
    "log_of_product", given=[Eq(c, a * b), Gt(a, 0), Gt(b, 0)], then=Eq(log(c), log(a) + log(b)), derived=True
)
log_of_exp = Theorem("log_of_exp", then=Eq(log(exp(a)), a), use="rewrite")
exp_of_sum = Theorem("exp_of_sum", then=Eq(exp(a) * exp(b), exp(a + b)))
exp_of_log = Theorem("exp_of_log", given=[Gt(a, 0)], then=Eq(exp(r * log(a)), a**r))
exp_of_half_log = Theorem("exp_of_half_log", given=[Gt(a, 0)], then=Eq(exp(r * log(a) / 2), sqrt(a) ** r), derived=True)

tangent_to_exp = Theorem("tangent_to_exp", then=Ge(exp(a), (a - b + 1) * exp(b)))
strict_tangent_to_exp = Theorem("strict_tangent_to_exp", given=[Ne(a, b)], then=Gt(*tangent_to_exp.then.args))
tangent_to_log = Theorem(
    "tangent_to_log", given=[Gt(a, 0), Gt(b, 0)], then=Le(b * (log(a) - log(b)), a - b), derived=True
)
strict_tangent_to_log = Theorem(
    "strict_tangent_to_log", given=[*tangent_to_log.given, Ne(a, b)], then=Lt(*tangent_to_log.then.args), derived=True
)

_OF_PRODUCT, _OF_SUM = Eq((a * A) ** r, a**r * A**r), Eq(A ** (r + s), A**r * A**s)
power_of_product = (
    Theorem("natural_power_of_product", given=[Ge(r, 0)], then=_OF_PRODUCT),
    Theorem("power_of_nonzero_product", given=[Ne(a, 0), Invertible(A)], then=_OF_PRODUCT),
)
power_of_sum = (
    Theorem("sum_of_natural_exponents", given=[Ge(r, 0), Ge(s, 0)], then=_OF_SUM),
    Theorem("sum_of_exponents", given=[Invertible(A)], then=_OF_SUM),
)
_PASSES, _POWER_PASSES = Eq(A * X, X * B), Eq(A**r * X, X * B**r)
power_passes = (
    Theorem("natural_power_passes", given=[_PASSES, Ge(r, 0)], then=_POWER_PASSES),
    Theorem("power_passes", given=[_PASSES, Invertible(A), Invertible(B)], then=_POWER_PASSES),
)
power_of_commuting = Theorem(
    "power_of_commuting", given=[Eq(A * C, C * A), Ge(r, 0)], then=Eq((A * C) ** r, A**r * C**r)
)
power_of_power = Theorem("power_of_power", given=[Ge(r, 0), Ge(s, 0)], then=Eq((A**r) ** s, A ** (r * s)))
power_of_diagonal = Theorem(
    "power_of_diagonal", given=[Ge(r, 0)], then=Eq(bracket(diag(v)) ** r, diag(dots(v[j] ** r, j)))
)
power_of_inverse = Theorem("power_of_inverse", given=[Invertible(A)], then=Eq(inv(A) ** r, A ** (-r)))
power_of_semidefinite = Theorem("power_of_semidefinite", given=[Ge(A, 0), Ge(r, 0)], then=Ge(A**r, 0))
geometric_series = Theorem("geometric_series", then=Eq((A - I(n)) * Sum(A ** (i - 1), i), A**k - I(n)))
power_with_square_zero = Theorem(
    "power_with_square_zero",
    given=[Eq(A * C, C * A), Eq(C * C, 0)],
    then=Eq((A + C) ** k, A**k + k * A ** (k - 1) * C),
)
