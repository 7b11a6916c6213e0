"""Independent copies of random values, and whether two lists of them have one joint law."""

from collections import Counter
from contextlib import suppress
from math import prod

from derive.refute.chance.gaussian import is_gaussian
from derive.refute.chance.independence import mixtures
from derive.refute.chance.moments import covariances, expectation
from derive.refute.logic import Truth, Undefined, Unknown, each, spend
from derive.refute.numbers import matrices
from derive.refute.numbers.polynomials import Atom, natural_power, outcomes, random_roots, substitute
from derive.refute.numbers.ring import RANDOM, SURD, Matrix, Scalar, level
from derive.refute.numbers.signs import zero

_MAX_OUTCOMES = 256
_ORDERS = (1, 2, 3, 4)
_OWN = ("roots", "functions", "moments")  # what an atom holds besides its law


class Copier:
    """The values that it copies keep their joint law, and are independent of all others."""

    def __init__(self) -> None:
        self._copies: dict[Atom, Scalar] = {}

    def matrix(self, value: Matrix) -> Matrix:
        for atom in random_roots(matrices.entries(value)):
            if atom not in self._copies:
                spend(10)
                other = type(atom)(atom.kind, atom.strict)
                vars(other).update(_law(atom), moments={})
                self._copies[atom] = other.poly
        return [[_renamed(x, self._copies) for x in row] for row in value]


def _law(atom: Atom) -> dict[str, object]:
    return {name: held for name, held in vars(atom).items() if name not in _OWN}


def _renamed(x: Scalar, atoms: dict[Atom, Scalar]) -> Scalar:
    return substitute(x, atoms) if level(x) == RANDOM else x


def same_law(xs: list[Scalar], ys: list[Scalar]) -> Truth:
    first, second = random_roots(xs), random_roots(ys)
    if len(first) == len(second) and all(_are_alike(a, b) for a, b in zip(first, second, strict=True)):
        names: dict[Atom, Scalar] = {a: b.poly for a, b in zip(first, second, strict=True)}
        if [_renamed(x, names) for x in xs] == ys:
            return True
    if all(is_gaussian(x, 1) for x in xs + ys):
        spreads = matrices.entries(matrices.subtract(covariances(xs, xs), covariances(ys, ys)))
        return each(map(zero, [*(expectation(x - y) for x, y in zip(xs, ys, strict=True)), *spreads]))
    if (left := _masses(xs, first)) is not None and (right := _masses(ys, second)) is not None:
        return left == right
    return False if _moments_differ(xs, ys) else None


def _are_alike(a: Atom, b: Atom) -> bool:
    if a.kind == b.kind == "general":
        return (a.law, a.parameters) == (b.law, b.parameters)
    return a.kind in ("normal", "finite") and _law(a) == _law(b)


def _masses(xs: list[Scalar], atoms: list[Atom]) -> Counter[tuple[Scalar, ...]] | None:
    """The chance of each value, if they are few, and are numbers that have one form."""
    if any(atom.kind != "finite" for atom in atoms) or prod(len(atom.outcomes) for atom in atoms) > _MAX_OUTCOMES:
        return None
    found: Counter[tuple[Scalar, ...]] = Counter()
    for point, chance in outcomes(atoms):
        found[tuple(_renamed(x, point) for x in xs)] += chance
    return found if all(level(x) <= SURD for value, chance in found.items() for x in (*value, chance)) else None


def _moments_differ(xs: list[Scalar], ys: list[Scalar]) -> bool:
    for order in _ORDERS:
        for x, y in zip(mixtures(xs), mixtures(ys), strict=True):
            with suppress(Undefined, Unknown):
                if zero(expectation(natural_power(x, order)) - expectation(natural_power(y, order))) is False:
                    return True
    return False
