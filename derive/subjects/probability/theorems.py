"""Events, the classical inequalities, and distribution functions."""

from collections.abc import Sequence

from derive.subjects.densities.formulas import ends, inside, regular
from derive.subjects.densities.syntax import density
from derive.subjects.gamma.syntax import GammaDist
from derive.subjects.laws.syntax import ChiSquared, Dist, FDist, Independent, Normal, StudentT
from derive.subjects.moments.syntax import E, Var
from derive.subjects.powers.syntax import exp, log
from derive.subjects.probability.families import (
    CONTINUOUS_LAWS,
    DISCRETE_LAWS,
    FOR_EACH_LAW,
    GENERAL_LAWS,
    ForEachLaw,
    a,
    b,
)
from derive.subjects.probability.syntax import Between, Prob, cdf, indicator, quantile
from derive.subjects.roots.syntax import sqrt
from derive.subjects.scalar_laws.syntax import Bernoulli, BetaDist, Exponential, Uniform, Whole, is_chance
from derive.terms.nodes import Term, number
from derive.terms.operators import bracket
from derive.terms.registry import LAWS
from derive.terms.statements import Eq, Ge, Gt, Law, Le, Lt, Ne, Statement
from derive.terms.theorems import Theorem, fixed, random

c, r, x, y, z = fixed("c r x y z")
u, v, w = random("u v w")
STANDARD = Normal(0, 1)


def _step(term: Term) -> Term:
    return indicator(Gt(term, 0))


def _exists(law: Law) -> list[Statement]:
    return list(LAWS[law.op].exists(*law.args))


# Indicators. These hold outcome by outcome.

certain_event = Theorem("certain_event", given=[Gt(x, 0)], then=Eq(_step(x), 1))
impossible_event = Theorem("impossible_event", given=[Le(x, 0)], then=Eq(_step(x), 0))
indicator_is_idempotent = Theorem("indicator_is_idempotent", then=Eq(_step(x) * _step(x), _step(x)))
indicator_is_not_negative = Theorem("indicator_is_not_negative", then=Ge(_step(x), 0))
indicator_is_at_most_one = Theorem("indicator_is_at_most_one", then=Le(_step(x), 1))
event_without_ties = Theorem("event_without_ties", given=[Ne(x, 0)], then=Eq(_step(x), 1 - _step(-x)))
event_in_wholes = Theorem("event_in_wholes", given=[Whole(x)], then=Eq(_step(x), 1 - _step(1 - x)))
scaled_event = Theorem("scaled_event", given=[Gt(c, 0), Eq(y, c * x)], then=Eq(_step(x), _step(y)))
event_of_product = Theorem(
    "event_of_product",
    given=[Gt(c, 0), Eq(c * z, x * y)],
    then=Eq(_step(z), _step(x) * _step(y) + _step(-x) * _step(-y)),
)
sign_by_cases = Theorem(
    "sign_by_cases",
    given=[Ge(r, 0), Ge(c, 0), Ge(y, r * x), Ge(z, -c * x)],
    then=Ge(y * _step(x) + z * (1 - _step(x)), 0),
)
_MODULUS = [Ge(r, 0), Eq(r * r, x * x), Ge(c, 0)]
events_of_modulus = (
    Theorem("small_modulus", given=_MODULUS, then=Eq(_step(y - c * r), _step(y - c * x) * _step(y + c * x))),
    Theorem(
        "large_modulus",
        given=_MODULUS,
        then=Eq(_step(y + c * r), 1 - (1 - _step(y - c * x)) * (1 - _step(y + c * x))),
    ),
)
# By the kind of letter of an increasing function.
events_of_functions = {
    kind: Theorem(name, given=[*domain, Gt(c, 0), Eq(z, c * (f(x) - f(y)))], then=Eq(_step(z), _step(x - y)))
    for kind, name, f, domain in (
        ("exp", "event_of_exponentials", exp, []),
        ("log", "event_of_logarithms", log, [Gt(x, 0), Gt(y, 0)]),
        ("root", "event_of_roots", sqrt, [Ge(x, 0), Ge(y, 0)]),
    )
}
_WEIGHTS = [Gt(a, 0), Gt(b, 0)]
nested_events = Theorem("nested_events", given=[*_WEIGHTS, Le(a * x, b * y)], then=Eq(_step(x) * _step(y), _step(x)))
disjoint_events = Theorem("disjoint_events", given=[*_WEIGHTS, Le(a * x + b * y, 0)], then=Eq(_step(x) * _step(y), 0))
covering_events = Theorem(
    "covering_events", given=[*_WEIGHTS, Gt(a * x + b * y, 0)], then=Eq((1 - _step(x)) * (1 - _step(y)), 0)
)
events_of_sums = (
    Theorem("both_make_sum", given=[Gt(c, 0), Le(x + y, c * z)], then=Le(_step(x) * _step(y), _step(z))),
    Theorem(
        "sum_needs_one",
        given=[Gt(c, 0), Le(c * z, x + y)],
        then=Le(_step(z), _step(x) + _step(y) - _step(x) * _step(y)),
    ),
)

# Inequalities

markov = Theorem("markov", given=[Gt(c, 0), Ge(u, 0)], then=Le(Prob(Ge(u, c)), E(u) / c))
chebyshev = Theorem("chebyshev", given=[Gt(c, 0)], then=Ge(Prob(Between(-c, u, c, strict=True)), 1 - E(u * u) / c / c))
fourth_moment_bound = Theorem(
    "fourth_moment_bound", given=[Gt(c, 0)], then=Ge(Prob(Between(-c, u, c, strict=True)), 1 - E(u**4) / c**4)
)
modulus_bound = Theorem(
    "modulus_bound", given=[Gt(c, 0)], then=Ge(Prob(Between(-c, u, c, strict=True)), 1 - E(abs(u)) / c)
)
cantelli = Theorem("cantelli", given=[Gt(c, 0)], then=Le(Prob(Ge(u, E(u) + c)), Var(u) / bracket(Var(u) + c * c)))
chernoff = Theorem("chernoff", given=[Ge(r, 0)], then=Le(Prob(Ge(u, c)), exp(-r * c) * E(exp(r * u))))
almost_sure_event = Theorem("almost_sure_event", given=[Eq(Prob(Gt(u, 0)), 1)], then=Gt(u, 0))
null_event = Theorem("null_event", given=[Eq(Prob(Gt(u, 0)), 0)], then=Le(u, 0))

# For any law

upper_tail = ForEachLaw(
    "upper_tail",
    [ChiSquared(a), *GENERAL_LAWS],
    lambda law: ([Dist(u, law), Gt(w, 0), Eq(v, w * (u - x))], Eq(Prob(Gt(v, 0)), 1 - cdf(law, x))),
)
lower_tail = ForEachLaw(
    "lower_tail",
    [ChiSquared(a), *(law for law in CONTINUOUS_LAWS if law.op != "normal")],
    lambda law: ([Dist(u, law), Gt(w, 0), Eq(v, w * (x - u))], Eq(Prob(Gt(v, 0)), cdf(law, x))),
)
_BELOW = [law for law in GENERAL_LAWS if ends(law)[0] is not None]
_ABOVE = [law for law in GENERAL_LAWS if ends(law)[1] is not None]


def _beyond_low(law: Law) -> list[Statement]:
    return inside(law, x)[:1] if law in _BELOW else []


def _short_of_high(law: Law) -> list[Statement]:
    return [Lt(x, ends(law)[1])] if law in _ABOVE else []


cdf_bounds = (
    ForEachLaw("cdf_is_positive", GENERAL_LAWS, lambda law: (regular(law) + _beyond_low(law), Gt(cdf(law, x), 0))),
    ForEachLaw("cdf_is_below_one", GENERAL_LAWS, lambda law: (regular(law) + _short_of_high(law), Lt(cdf(law, x), 1))),
    ForEachLaw("cdf_is_not_negative", _BELOW + list(GENERAL_LAWS), lambda law: (_exists(law), Ge(cdf(law, x), 0))),
    ForEachLaw("cdf_is_at_most_one", _ABOVE + list(GENERAL_LAWS), lambda law: (_exists(law), Le(cdf(law, x), 1))),
)
cdf_off_support = (
    ForEachLaw(
        "cdf_below_support",
        _BELOW,
        lambda law: ([*_exists(law), (Lt if law in DISCRETE_LAWS else Le)(x, ends(law)[0])], Eq(cdf(law, x), 0)),
    ),
    ForEachLaw("cdf_above_support", _ABOVE, lambda law: ([*_exists(law), Ge(x, ends(law)[1])], Eq(cdf(law, x), 1))),
)
monotone_cdf = (
    ForEachLaw(
        "strictly_monotone_cdf",
        CONTINUOUS_LAWS,
        lambda law: ([*regular(law), *inside(law, x), Lt(x, y)], Lt(cdf(law, x), cdf(law, y))),
    ),
    ForEachLaw("monotone_cdf", GENERAL_LAWS, lambda law: ([*_exists(law), Le(x, y)], Le(cdf(law, x), cdf(law, y)))),
)
monotone_quantile = (
    ForEachLaw(
        "strictly_monotone_quantile",
        CONTINUOUS_LAWS,
        lambda law: ([*regular(law), Gt(x, 0), Lt(x, y), Lt(y, 1)], Lt(quantile(law, x), quantile(law, y))),
    ),
    ForEachLaw(
        "monotone_quantile",
        GENERAL_LAWS,
        lambda law: ([*_exists(law), Gt(x, 0), Le(x, y), Lt(y, 1)], Le(quantile(law, x), quantile(law, y))),
    ),
)
cdf_of_quantile = ForEachLaw(
    "cdf_of_quantile", CONTINUOUS_LAWS, lambda law: (regular(law) + is_chance(x), Eq(cdf(law, quantile(law, x)), x))
)
cdf_reaches_level = ForEachLaw(
    "cdf_reaches_level", DISCRETE_LAWS, lambda law: (regular(law) + is_chance(x), Ge(cdf(law, quantile(law, x)), x))
)
quantile_of_cdf = ForEachLaw(
    "quantile_of_cdf",
    GENERAL_LAWS,
    lambda law: (
        [*regular(law), *inside(law, x), *_short_of_high(law) * (law in DISCRETE_LAWS)],
        Eq(quantile(law, cdf(law, x)), x),
    ),
)
quantile_bounds = (
    ForEachLaw(
        "quantile_above_low", _BELOW, lambda law: (_exists(law) + is_chance(x), inside(law, quantile(law, x))[0])
    ),
    ForEachLaw(
        "quantile_below_high", _ABOVE, lambda law: (_exists(law) + is_chance(x), inside(law, quantile(law, x))[1])
    ),
)
cdf_by_masses = ForEachLaw(
    "cdf_by_masses",
    DISCRETE_LAWS,
    lambda law: (regular(law) + inside(law, x), Eq(cdf(law, x), cdf(law, x - 1) + density(law, x))),
)
cdf_between_wholes = ForEachLaw(
    "cdf_between_wholes",
    DISCRETE_LAWS,
    lambda law: ([*regular(law), Whole(y), Le(y, x), Lt(x, y + 1)], Eq(cdf(law, x), cdf(law, y))),
)
quantile_by_masses = ForEachLaw(
    "quantile_by_masses",
    DISCRETE_LAWS,
    lambda law: (
        [*regular(law), *is_chance(x), Whole(y), Lt(cdf(law, y - 1), x), Le(x, cdf(law, y))],
        Eq(quantile(law, x), y),
    ),
)
probability_integral_transform = ForEachLaw(
    "probability_integral_transform",
    CONTINUOUS_LAWS,
    lambda law: ([Dist(u, law), *regular(law) * (law.op == "normal")], Dist(cdf(law, u), Uniform(0, 1))),
)
inverse_transform = ForEachLaw(
    "inverse_transform",
    [law for law in GENERAL_LAWS if law.op != "normal"],
    lambda law: ([Dist(u, Uniform(0, 1)), *_exists(law)], Dist(quantile(law, u), law)),
)

listed = [schema.listed for schema in FOR_EACH_LAW]

# Particular laws

standardised_cdf = Theorem(
    "standardised_cdf", given=[Gt(b, 0), Eq(x - a, z * sqrt(b))], then=Eq(cdf(Normal(a, b), x), cdf(STANDARD, z))
)
normal_tail_bound = Theorem("normal_tail_bound", given=[Ge(x, 0)], then=Le(1 - cdf(STANDARD, x), exp(-x * x / 2) / 2))
race_of_gammas = Theorem(
    "race_of_gammas",
    given=[Dist(u, GammaDist(a, x)), Dist(v, GammaDist(b, y)), Independent(u, v), Gt(c, 0), Gt(r, 0)],
    then=Eq(Prob(Gt(c * u, r * v)), cdf(BetaDist(b, a), c * y / (c * y + r * x))),
)
_SYMMETRIC = {"normal": ("normal", STANDARD, []), "t": ("student", StudentT(a), [Gt(a, 0)])}
symmetric = {
    (kind, family): Theorem(f"{name}_{kind}_is_symmetric", given=[*given, *more], then=conclusion)
    for family, (name, law, given) in _SYMMETRIC.items()
    for kind, more, conclusion in (
        ("cdf", [], Eq(cdf(law, x) + cdf(law, -x), 1)),
        ("quantile", is_chance(x), Eq(quantile(law, x) + quantile(law, 1 - x), 0)),
    )
}


def _given(law: Law, more: Sequence[Statement]) -> list[Statement]:
    """A parameter that is given a value needs no range."""
    settled = [each.args[0] for each in more if each.op == "eq"]
    return [*(each for each in _exists(law) if each.args[0] not in settled), *more]


def _cdf(name: str, law: Law, more: list[Statement], value: Term) -> Theorem:
    return Theorem(f"{name}_cdf", given=_given(law, more), then=Eq(cdf(law, x), value))


def _quantile(name: str, law: Law, value: Term, *more: Statement) -> Theorem:
    return Theorem(f"{name}_quantile", given=_given(law, more) + is_chance(x), then=Eq(quantile(law, x), value))


# Each says what the function is in simpler terms. The first that applies is used.
_ONE, _TWO = Eq(a, 1), Eq(a, 2)
simpler = {
    ("cdf", "exponential"): [_cdf("exponential", Exponential(a), [], cdf(ChiSquared(2), 2 * a * x))],
    ("cdf", "gamma"): [_cdf("gamma", GammaDist(a, b), [], cdf(ChiSquared(2 * a), 2 * b * x))],
    ("cdf", "chi2"): [_cdf("two_squares", ChiSquared(a), [_TWO, Ge(x, 0)], 1 - exp(-x / 2))],
    ("cdf", "uniform"): [_cdf("uniform", Uniform(a, b), [Le(a, x), Le(x, b)], (x - a) / (b - a))],
    ("cdf", "bernoulli"): [_cdf("bernoulli", Bernoulli(a), [Ge(x, 0), Lt(x, 1)], 1 - a)],
    ("quantile", "normal"): [_quantile("normal", Normal(a, b), a + sqrt(b) * quantile(STANDARD, x))],
    ("quantile", "exponential"): [_quantile("exponential", Exponential(a), -log(1 - x) / a)],
    ("quantile", "gamma"): [_quantile("gamma", GammaDist(a, b), quantile(ChiSquared(2 * a), x) / (2 * b))],
    ("quantile", "chi2"): [_quantile("two_squares", ChiSquared(a), -2 * log(1 - x), _TWO)],
    ("quantile", "uniform"): [_quantile("uniform", Uniform(a, b), a + x * (b - a))],
}
# Each ties the function to that of another law.
_HALF = number(1) / 2
related = {
    ("cdf", "chi2"): [_cdf("one_square", ChiSquared(a), [_ONE, Ge(x, 0)], 2 * cdf(STANDARD, sqrt(x)) - 1)],
    ("cdf", "f"): [
        _cdf("squared_student", FDist(a, b), [_ONE, Ge(x, 0)], 2 * cdf(StudentT(b), sqrt(x)) - 1),
        _cdf("reciprocal_fisher", FDist(a, b), [Gt(x, 0)], 1 - cdf(FDist(b, a), 1 / x)),
    ],
    ("cdf", "beta"): [
        _cdf("reflected_beta", BetaDist(a, b), [], 1 - cdf(BetaDist(b, a), 1 - x)),
        _cdf("power_law", BetaDist(a, b), [Eq(b, 1), Gt(x, 0), Le(x, 1)], exp(a * log(x))),
    ],
    ("quantile", "chi2"): [_quantile("one_square", ChiSquared(a), quantile(STANDARD, _HALF + x / 2) ** 2, _ONE)],
    ("quantile", "f"): [
        _quantile("squared_student", FDist(a, b), quantile(StudentT(b), _HALF + x / 2) ** 2, _ONE),
        _quantile("reciprocal_fisher", FDist(a, b), 1 / quantile(FDist(b, a), 1 - x)),
    ],
    ("quantile", "beta"): [_quantile("reflected_beta", BetaDist(a, b), 1 - quantile(BetaDist(b, a), 1 - x))],
}
