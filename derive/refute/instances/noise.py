"""Uncorrelated random variables with mean 0 and given variances, whose laws and dependence vary by trial."""

from dataclasses import dataclass
from fractions import Fraction
from math import isqrt

from derive.refute.chance.atoms import finite, normal
from derive.refute.chance.moments import covariance, expectation
from derive.refute.instances.proposals import Proposer
from derive.refute.logic import Unknown, spend
from derive.refute.numbers import reals, scalars
from derive.refute.numbers.polynomials import random_roots, total
from derive.refute.numbers.ring import Element, Scalar
from derive.terms.nodes import Symbol

_HALF = scalars.HALF
# A law for the noise that need not be normal, and how the noise is made dependent.
TWISTS = (
    ("signs", "repeat"),
    ("normal", "repeat entries"),
    ("signs", "product"),
    ("half zero", "square"),
    ("signs", "scale"),
    ("heavy", None),
    ("skewed", "square"),
    ("skewed", "product"),
    ("normal", "repeat"),
    ("normal to order five", None),
    ("signs", "disjoint"),
    ("normal", "fold"),
)
_KURTOSES = {"half zero": 2, "normal to order five": 3}
Twist = tuple[str, str | None]
STILL: Twist = ("signs", "none")  # no noise beyond what the assumptions ask for


@dataclass
class Slot:
    owner: Symbol
    variance: Scalar
    normal: bool


def _sign() -> Scalar:
    return finite((1, _HALF), (-1, _HALF))


def _two_points(variance: Scalar, high: Scalar) -> Scalar:
    chance = variance * reals.reciprocal(variance + high * high)
    return finite((high, chance), (-variance * reals.reciprocal(high), 1 - chance))


def _three_points(variance: Scalar, high: Scalar) -> Scalar:
    chance = variance * reals.reciprocal(2 * high * high)
    if isinstance(chance, Element):
        raise Unknown
    return finite((0, 1 - 2 * chance), (high, chance), (-high, chance))


def _one(slot: Slot, law: str, draw: Proposer) -> Scalar:
    if slot.normal or law == "normal":
        return normal(slot.variance)
    if isinstance(slot.variance, Element):
        return _sign() * scalars.root(slot.variance)
    if law == "skewed":
        return _two_points(slot.variance, draw.rng.choice((1, 1, 2, -1, -2)))
    if law in _KURTOSES:
        return _three_points(slot.variance, scalars.root(_KURTOSES[law] * slot.variance))
    above, root = isqrt(int(slot.variance)) + 1, scalars.root(slot.variance)
    if law == "signs":
        return _two_points(slot.variance, above if isinstance(root, Element) else root)
    return _three_points(slot.variance, above * (1 if law == "with zero" else 5))


def _scaled(x: Scalar, variance: Scalar) -> Scalar:
    """Centred, and with this variance."""
    return (x - expectation(x)) * scalars.root(variance * scalars.reciprocal(covariance(x, x)))


def noises(slots: list[Slot], plan: Twist | None, draw: Proposer) -> list[Scalar]:
    """Without a plan they are independent."""
    spend(25 * len(slots))
    laws = {
        "ones": ("signs",),
        "plain": ("skewed", "signs"),
        "corner": ("with zero", "signs"),
        "shaped": ("normal", "skewed"),
    }
    law, twist = plan or (draw.rng.choice(laws.get(draw.style, ("heavy", "skewed", "normal"))), None)
    found = [_one(slot, law, draw) for slot in slots]
    loose = [k for k, slot in enumerate(slots) if not slot.normal]
    if twist in ("repeat", "repeat entries") and slots:
        return _signed(slots, found, by_entry=twist == "repeat entries")
    if twist == "scale" and loose:
        common = finite((0, Fraction(3, 4)), (2, Fraction(1, 4)))
        return [x * common if k in loose else x for k, x in enumerate(found)]
    if twist == "disjoint" and len(loose) > 1:
        # A coin decides whether the last is 0, or all the others are.
        coin = finite((0, _HALF), (1, _HALF))
        for k in loose:
            found[k] *= (coin if k == loose[-1] else 1 - coin) * scalars.root(2)
    if twist == "fold" and slots and slots[0].normal:
        found[0] = scalars.length(found[:1])  # its mean is no longer 0, but its square keeps its law
    if twist == "square" and loose and loose[-1] > 0 and covariance(found[0] * found[0], found[0] * found[0]):
        found[loose[-1]] = _scaled(found[0] * found[0], slots[loose[-1]].variance)
    if twist == "product" and len(slots) > 2:
        # Three fair signs, each pair of them independent.
        first, second = _sign(), _sign()
        places = (0, len(slots) // 2, len(slots) - 1)
        if law == "skewed" and loose and loose[-1] > 1:
            found[loose[-1]] = _scaled(found[0] * found[1], slots[loose[-1]].variance)
            return found
        for k, sign in zip(places, (first, second, first * second), strict=True):
            found[k] = sign * (scalars.length([found[k]]) if slots[k].normal else scalars.root(slots[k].variance))
    return found


def _signed(slots: list[Slot], found: list[Scalar], by_entry: bool) -> list[Scalar]:
    """Later symbols, or entries, repeat the first up to a random sign: their own laws stay normal."""
    first = [k for k, slot in enumerate(slots) if (k == 0 if by_entry else slot.owner is slots[0].owner)]
    signs: dict[object, Scalar] = {}
    result, used = list(found), dict.fromkeys((slot.owner for slot in slots), 0)
    for k, slot in enumerate(slots):
        place = 0 if by_entry else used[slot.owner]
        used[slot.owner] += 1
        if k not in first and place < len(first):
            sign = signs.setdefault(k if by_entry else slot.owner, _sign())
            result[k] = sign * _scaled(found[first[place]], slot.variance)
    return result


class Normals:
    """A supply of standard normal variables for χ², t and F laws: new ones, or those already in use."""

    def __init__(self, in_use: list[Scalar], share: bool) -> None:
        self.share = share
        self.pool = (
            [a.poly * scalars.root(reals.reciprocal(a.variance)) for a in random_roots(in_use) if a.kind == "normal"]
            if share
            else []
        )

    def _take(self, how_many: int) -> list[Scalar]:
        spend(15 * how_many)
        if not self.share:
            return [normal() for _ in range(how_many)]
        self.pool += [normal() for _ in range(how_many - len(self.pool))]
        return self.pool[:how_many]

    def with_law(self, law: str, parameters: list[Scalar]) -> Scalar:
        degrees = parameters[: 1 if law == "chi2" else 2]
        if not all(reals.is_whole(k) and k > 0 for k in degrees):
            raise Unknown
        counts = [1, *map(int, degrees)] if law == "t" else [*map(int, degrees)]
        drawn = self._take(sum(counts))
        above, below = drawn[: counts[0]], drawn[counts[0] :]
        if law == "chi2":
            shift = scalars.root(parameters[1]) if len(parameters) > 1 else 0
            return scalars.squared_length([above[0] + shift, *above[1:]])
        spread = total([z * z for z in below]) * reals.reciprocal(len(below))
        if law == "t":
            return above[0] * scalars.power(spread, -_HALF)
        return scalars.squared_length(above) * reals.reciprocal(len(above)) * scalars.reciprocal(spread)
