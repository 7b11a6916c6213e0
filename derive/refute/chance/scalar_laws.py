"""A scalar law from its subject's description: a variable that has it, and whether a value does."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from derive.refute.chance.atoms import GeneralAtom, Infinite, Supply, finite, general
from derive.refute.chance.laws import (
    Finding,
    LawValue,
    compared,
    components,
    of_scalars,
    point_masses,
    unless_continuous,
)
from derive.refute.chance.mixed import mixed
from derive.refute.chance.moments import expectation, has_every_moment
from derive.refute.describe import show_scalar
from derive.refute.logic import Undefined, Unknown, each, spend
from derive.refute.numbers import reals
from derive.refute.numbers.polynomials import natural_power, random_roots, terms_of, total
from derive.refute.numbers.ring import RANDOM, SURD, Scalar, level
from derive.refute.numbers.signs import equal, nonnegative, nonzero
from derive.refute.numbers.supports import Support
from derive.terms.statements import Statement

_ORDERS = {1: "mean", 2: "mean square", 3: "third moment", 4: "fourth moment"}


class Finite(NamedTuple):
    """A law on the whole numbers from `low` to `high`, each of which has a positive probability."""

    low: int
    high: int
    mass: Callable[[int], Scalar]

    @property
    def support(self) -> Support:
        return Support(self.low, self.high, continuous=False)

    def outcomes(self) -> list[tuple[Scalar, Scalar]]:
        count = self.high - self.low + 1
        spend(count * (10 + count // 10))  # masses grow long as values grow many
        return [(value, self.mass(value)) for value in range(self.low, self.high + 1)]

    def moment(self, order: int) -> Scalar:
        return total([value**order * mass for value, mass in self.outcomes()])


Distribution = Finite | Infinite


def scalar_law(
    name: str,
    *,
    requires: Callable[..., dict[Statement, str]],
    heavy_tailed: bool,
    distribution: Callable[..., Distribution],
    recognise: Callable[[Scalar], tuple[Scalar, ...] | None] | None = None,
    from_normals: Callable[..., Scalar] | None = None,
) -> LawValue:
    """Enter a law. `distribution` takes the values of its parameters, which meet what it `requires`.

    `recognise` gives the parameters at which a value certainly has this law, if it can tell; a variable that was drawn
    from the law needs no help. `from_normals` takes a `Supply` and the parameters, and gives such a value or raises
    Unknown. Only with it can a variable of this law be made to depend on a normal one.
    """

    def new_variable(parameters: tuple[Scalar, ...]) -> Scalar:
        law = distribution(*parameters)
        if isinstance(law, Finite):
            return finite(*law.outcomes())
        return general(name, parameters, law, heavy_tailed=heavy_tailed)

    def draw(supply: Supply, *parameters: Scalar) -> Scalar:
        if from_normals and supply.share:
            with suppress(Unknown):
                return from_normals(supply, *parameters)
        return supply.by_law((name, parameters), partial(new_variable, parameters), heavy_tailed=heavy_tailed)

    def judge(x: Scalar, *parameters: Scalar) -> Finding:
        known = _parameters_of_variable(x, name) or (recognise(x) if recognise else None)
        if known is not None and len(known) == len(parameters) and each(map(equal, known, parameters)):
            return True
        return _has_distribution(x, distribution(*parameters))

    def mix(*parameters: Scalar) -> Scalar:
        law = distribution(*parameters)
        if heavy_tailed or not has_every_moment(law.moment(2)):
            raise Unknown
        return mixed(name, parameters, law.moment)

    return LawValue(
        name=name, requires=requires, heavy_tailed=heavy_tailed, draw=draw, judge=of_scalars(judge), mix=mix
    )


def affine_form(x: Scalar) -> tuple[Scalar, list[tuple[Scalar, GeneralAtom]]] | None:
    """The a and the pairs (b, u) with x = a + Σ bu, where the u are independent variables of general laws."""
    terms, parts = terms_of(x, RANDOM), []
    for monomial, coefficient in terms.items():
        match monomial:
            case ((GeneralAtom() as atom, 1),):
                parts.append((coefficient, atom))
            case (_, *_):
                return None
    return (terms.get((), 0), parts) if parts else None


def _parameters_of_variable(x: Scalar, law: str) -> tuple[Scalar, ...] | None:
    match affine_form(x):
        case (0, [(1, atom)]) if atom.law == law:
            return atom.parameters
    return None


def _has_distribution(x: Scalar, law: Distribution) -> Finding:
    if isinstance(law, Finite) and all(atom.kind == "finite" for atom in random_roots([x])):
        found = _has_masses(x, law)
        if found is not None:
            return found
    return _leaves_support(x, law.support) or _differs_in_a_moment(x, law)


def _has_masses(x: Scalar, law: Finite) -> Finding:
    chances: Counter[Scalar] = Counter()
    for [value], p in components([x]):
        chances[value] += p
    if any(level(value) > SURD for value in chances):
        return None  # two forms may be one number
    answer: Finding = True
    for value, mass in law.outcomes():
        found = compared(f"chance of {show_scalar(value)}", [[chances[value]]], [[mass]])
        if callable(found):
            return found
        answer = answer and found
    return answer


def _leaves_support(x: Scalar, support: Support) -> Finding:
    if support.low is not None and nonnegative(x - support.low) is False:
        return lambda: f"it is below {show_scalar(support.low)} with positive probability"
    if support.high is not None and nonnegative(support.high - x) is False:
        return lambda: f"it is above {show_scalar(support.high)} with positive probability"
    if support.continuous:
        return unless_continuous(x)
    fractional = any(level(value) <= SURD and not reals.is_whole(value) for value in point_masses(x))
    if fractional or _is_continuous(x):
        return lambda: "it is not always a whole number"
    return None


def _is_continuous(x: Scalar) -> bool:
    if level(x) != RANDOM or not all(atom.is_continuous for atom in x.atoms):
        return False
    return any(nonzero(coefficient) for monomial, coefficient in x.terms.items() if monomial)


def _differs_in_a_moment(x: Scalar, law: Distribution) -> Finding:
    for order, name in _ORDERS.items():
        try:
            wanted = _if_finite(partial(law.moment, order))
            found = _if_finite(partial(expectation, natural_power(x, order)))
        except Unknown:
            continue
        if wanted is None:
            return None if found is None else lambda: "it has a moment that this law lacks"
        if found is None:
            return lambda: "it lacks a moment that this law has"
        if callable(difference := compared(name, [[found]], [[wanted]])):
            return difference
    return None


def _if_finite(mean: Callable[[], Scalar]) -> Scalar | None:
    try:
        return mean()
    except Undefined:
        return None
