"""The Bernoulli, binomial, Poisson, exponential, beta and uniform laws."""

from typing import Any

from derive.subjects.laws.syntax import all_positive, all_scalars, not_negative
from derive.terms.nodes import Term, as_term
from derive.terms.notation import Named, Property
from derive.terms.registry import Conditions, LawFamily
from derive.terms.shapes import Misfit, need_scalar
from derive.terms.statements import Ge, Gt, Law, Le, Lt, Statement, about, of_values

__all__ = ["Bernoulli", "BetaDist", "Binomial", "Exponential", "Poisson", "Uniform", "Whole"]


def _law(family: str, *parameters: Any) -> Law:
    return Law(family, tuple(map(as_term, parameters)))


def Bernoulli(chance: Any) -> Law:
    """1 with this chance, which is strictly between 0 and 1, and otherwise 0."""
    return _law("bernoulli", chance)


def Binomial(trials: Any, chance: Any) -> Law:
    """The number of successes in independent trials, whose number is a size."""
    return _law("binomial", trials, chance)


def Poisson(mean: Any) -> Law:
    """The Poisson law."""
    return _law("poisson", mean)


def Exponential(rate: Any) -> Law:
    """The exponential law, with mean `1 / rate`."""
    return _law("exponential", rate)


def BetaDist(first: Any, second: Any) -> Law:
    """The beta law, with mean `first / (first + second)`."""
    return _law("beta", first, second)


def Uniform(low: Any, high: Any) -> Law:
    """The uniform law on an interval."""
    return _law("uniform", low, high)


def Whole(scalar: Any) -> Statement:
    """It is a whole number, of any sign."""
    return about("whole", scalar)


def is_chance(chance: Term) -> list[Statement]:
    return [Gt(chance, 0), Lt(chance, 1)]


def _binomial_fits(subject: Term, trials: Term, chance: Term) -> None:
    all_scalars(subject, trials, chance)
    if trials.size is None:
        raise Misfit(f"the number of trials must be a size, and {trials} is not one")


def _family(name: str, exists: Conditions, support: Conditions, notation: Named) -> LawFamily:
    fits = _binomial_fits if name == "binomial" else all_scalars
    return LawFamily(name=name, fits=fits, exists=exists, support=support, has_all_moments=True, notation=notation)


WHOLE = of_values("whole", lambda s: need_scalar(s, "a whole number"), Property("is a whole number"), closed=True)
BERNOULLI = _family(
    "bernoulli",
    is_chance,
    lambda u, chance: [Ge(u, 0), Le(u, 1), Whole(u)],
    Named("Bernoulli", also=("Bern", "Ber")),
)
BINOMIAL = _family(
    "binomial",
    lambda trials, chance: [Ge(trials, 1), *is_chance(chance)],
    lambda u, trials, chance: [Ge(u, 0), Le(u, trials), Whole(u)],
    Named("Binomial", also=("Bin", "Binom")),
)
POISSON = _family(
    "poisson",
    all_positive,
    lambda u, mean: [Ge(u, 0), Whole(u)],
    Named("Poisson", also=("Poiss", "Pois", "Po")),
)
EXPONENTIAL = _family(
    "exponential",
    all_positive,
    not_negative,
    Named("Exponential", also=("Exp", "Expo"), doubt="the parameter may be the mean"),
)
BETA = _family("beta", all_positive, lambda u, first, second: [Ge(u, 0), Le(u, 1)], Named("Beta", also=("Bet",)))
UNIFORM = _family(
    "uniform",
    lambda low, high: [Lt(low, high)],
    lambda u, low, high: [Ge(u, low), Le(u, high)],
    Named("Uniform", also=("Unif", r"\mathcal{U}")),
)
