"""Uncorrelated random variables with mean 0 and given variances, whose laws and dependence vary by trial."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from math import isqrt

from derive.refute.chance.atoms import finite, normal
from derive.refute.chance.moments import covariance, expectation
from derive.refute.instances.proposals import Proposer
from derive.refute.logic import Unknown, spend
from derive.refute.numbers import reals, scalars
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
    ("half zero", "square first"),
    ("normal", "repeat the last"),
)
# By style, the laws of noise that has no twist.
_LAWS = {
    "ones": ("signs",),
    "plain": ("skewed", "signs"),
    "corner": ("with zero", "signs"),
    "shaped": ("normal", "skewed"),
}
_KURTOSES = {"half zero": 2, "normal to order five": 3}
Twist = tuple[str, str | None]
STILL: Twist = ("signs", "none")  # no noise beyond what the assumptions ask for


@dataclass(eq=False, repr=False)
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


def with_variance(x: Scalar, variance: Scalar) -> Scalar:
    """Centred, and scaled to this variance."""
    return (x - expectation(x)) * scalars.root(variance * scalars.reciprocal(covariance(x, x)))


def noises(slots: list[Slot], plan: Twist | None, draw: Proposer) -> list[Scalar]:
    """Without a plan they are independent."""
    spend(25 * len(slots))
    law, twist = plan or (draw.rng.choice(_LAWS.get(draw.style, ("heavy", "skewed", "normal"))), None)
    found = [_one(slot, law, draw) for slot in slots]
    if not slots or twist not in _DEPENDENCES:
        return found
    if twist == "product" and law == "skewed" and len(slots) > 2 and _last_loose(slots) > 1:
        return _as_function(slots, found, found[0] * found[1])
    return _DEPENDENCES[twist](slots, found)


def _last_loose(slots: list[Slot]) -> int:
    """The place of the last that need not be normal, or −1."""
    return max((k for k, slot in enumerate(slots) if not slot.normal), default=-1)


def _as_function(slots: list[Slot], found: list[Scalar], function: Scalar) -> list[Scalar]:
    last = _last_loose(slots)
    return [*found[:last], with_variance(function, slots[last].variance), *found[last + 1 :]]


def _with_square(slots: list[Slot], found: list[Scalar]) -> list[Scalar]:
    if _last_loose(slots) < 1:
        return found
    square = found[0] * found[0]
    return _as_function(slots, found, square) if covariance(square, square) else found


def _with_common_scale(slots: list[Slot], found: list[Scalar]) -> list[Scalar]:
    common = finite((0, Fraction(3, 4)), (2, Fraction(1, 4)))
    return [x if slot.normal else x * common for slot, x in zip(slots, found, strict=True)]


def _disjoint(slots: list[Slot], found: list[Scalar]) -> list[Scalar]:
    """A coin decides whether the last is 0, or all the others are."""
    loose = [k for k, slot in enumerate(slots) if not slot.normal]
    if len(loose) < 2:
        return found
    coin, result = finite((0, _HALF), (1, _HALF)), list(found)
    for k in loose:
        result[k] *= (coin if k == loose[-1] else 1 - coin) * scalars.root(2)
    return result


def _folded(slots: list[Slot], found: list[Scalar]) -> list[Scalar]:
    """The mean of the first is no longer 0, but its square keeps its law."""
    return [scalars.length(found[:1]), *found[1:]] if slots[0].normal else found


def _pairwise_independent(slots: list[Slot], found: list[Scalar]) -> list[Scalar]:
    """Three get fair signs, of which the third is the product of the others."""
    if len(slots) < 3:
        return found
    first, second, result = _sign(), _sign(), list(found)
    places = (0, len(slots) // 2, len(slots) - 1)
    for k, sign in zip(places, (first, second, first * second), strict=True):
        result[k] = sign * (scalars.length([found[k]]) if slots[k].normal else scalars.root(slots[k].variance))
    return result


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
            result[k] = sign * with_variance(found[first[place]], slot.variance)
    return result


_DEPENDENCES: dict[str | None, Callable[[list[Slot], list[Scalar]], list[Scalar]]] = {
    "repeat": partial(_signed, by_entry=False),
    "repeat entries": partial(_signed, by_entry=True),
    "scale": _with_common_scale,
    "disjoint": _disjoint,
    "fold": _folded,
    "repeat the last": lambda slots, found: _signed(slots[::-1], found[::-1], by_entry=False)[::-1],
    "square": _with_square,
    "square first": lambda slots, found: _with_square(slots[::-1], found[::-1])[::-1],
    "product": _pairwise_independent,
}
