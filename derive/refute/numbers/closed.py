"""Closed forms in π, logarithms, exponentials and powers. Equal forms cancel exactly; signs come from intervals."""

from __future__ import annotations

from collections.abc import Callable
from decimal import Context
from math import prod
from typing import NamedTuple

from derive.refute.logic import Unknown, meter, spend
from derive.refute.numbers import intervals
from derive.refute.numbers.intervals import Interval, enclose
from derive.refute.numbers.ring import CLOSED, Element, Scalar


class Special(NamedTuple):
    """A continuous function of one real variable, which a subject computes. Its functions take the parameters first."""

    name: str
    parameters: tuple[Scalar, ...]
    value: Callable[..., Scalar]  # at any scalar
    enclosure: Callable[..., Interval]  # at a real number


PI, LOG, EXP, BASE = range(4)
Name = tuple[int | Special, Scalar]  # one of those, and its argument
Powers = frozenset[tuple[Name, Scalar]]  # names with rational exponents, whole unless the name is positive

# Past these, a form gives way to its interval.
_MAX_TERMS, _MAX_DEPTH, _MAX_BITS = 6, 3, 1500
_NONE: Powers = frozenset()


class Closed(Element):
    __slots__ = ("_enclosures", "depth", "parts")
    level = CLOSED

    def __init__(self, parts: dict[Powers, Scalar]) -> None:
        self.parts = parts
        self.depth: int = 1 + max(x.depth if isinstance(x, Closed) else 0 for m in parts for (_, x), _ in m)
        self._enclosures: dict[int, Interval] = {}

    def plus(self, other: Scalar) -> Scalar:
        total = dict(self.parts)
        for powers, c in _parts(other).items():
            total[powers] = total.get(powers, 0) + c
        return _closed(total)

    def times(self, other: Scalar) -> Scalar:
        spend(12 * len(self.parts) * len(_parts(other)))
        return sum(_term(a * b, left, right) for left, a in self.parts.items() for right, b in _parts(other).items())

    def enclosure(self) -> Interval:
        if meter.digits not in self._enclosures:
            terms = (prod((_enclosed(*pair) for pair in powers), start=c) for powers, c in self.parts.items())
            self._enclosures[meter.digits] = enclose(sum(terms))
        return self._enclosures[meter.digits]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Closed) and self.parts == other.parts

    def __hash__(self) -> int:
        return hash(frozenset(self.parts.items()))


def _parts(x: Scalar) -> dict[Powers, Scalar]:
    return x.parts if isinstance(x, Closed) else {_NONE: x}


def _closed(parts: dict[Powers, Scalar]) -> Scalar:
    spend(6 * len(parts))
    parts = {powers: c for powers, c in parts.items() if c}
    if parts.keys() <= {_NONE}:
        return parts.get(_NONE, 0)
    form = Closed(parts)
    rationals = (c for c in parts.values() if not isinstance(c, Element))
    long = any(c.numerator.bit_length() + c.denominator.bit_length() > _MAX_BITS for c in rationals)
    blurred = any(isinstance(c, Interval) for c in parts.values())
    return form.enclosure() if long or blurred or len(parts) > _MAX_TERMS or form.depth > _MAX_DEPTH else form


def _term(c: Scalar, left: Powers, right: Powers) -> Scalar:
    exponents = dict(left)
    for name, k in right:
        exponents[name] = exponents.get(name, 0) + k
    plain = [name for name, k in exponents.items() if name[0] == BASE and k == 1]
    rest = frozenset((name, k) for name, k in exponents.items() if k and name not in plain)
    return prod((x for _, x in plain), start=_closed({rest: c}))


def named(kind: int | Special, x: Scalar = 0, exponent: Scalar = 1) -> Scalar:
    """π, log x, exp x, a special function of x or x itself, to a rational power that is known to exist."""
    if isinstance(x, Interval):
        return _enclosed((kind, x), exponent)
    return _term(1, frozenset({((kind, x), exponent)}), _NONE)


def inverse_powers(powers: Powers) -> Scalar:
    return _term(1, frozenset((name, -k) for name, k in powers), _NONE)


def _enclosed(name: Name, exponent: Scalar) -> Interval:
    kind, x = name
    if isinstance(kind, Special):
        value = kind.enclosure(*kind.parameters, x)
    else:
        value = intervals.pi() if kind == PI else enclose(x)
    if kind in (LOG, EXP):
        value = value.through(Context.ln if kind == LOG else Context.exp)
    if exponent.denominator > 1 and value.sign() != 1:
        raise Unknown
    if exponent.denominator > 2:
        return enclose(value.through(Context.ln) * exponent).through(Context.exp)
    return (value.through(Context.sqrt) if exponent.denominator == 2 else value).power(exponent.numerator)
