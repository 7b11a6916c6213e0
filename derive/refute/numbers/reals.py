"""Functions of one real number: exact where possible, else a closed form or an interval."""

from fractions import Fraction
from math import prod

from derive.refute.logic import Undefined, Unknown, require, spend
from derive.refute.numbers import closed
from derive.refute.numbers.closed import Closed
from derive.refute.numbers.intervals import enclose
from derive.refute.numbers.ring import INTERVAL, Element, Scalar, level, ratio
from derive.refute.numbers.surds import Surd, rational_root

MAX_BITS = 8000


def sign(x: Scalar) -> int | None:
    if not isinstance(x, Element):
        return int(x.numerator > 0) - int(x.numerator < 0)
    return enclose(x).sign() if x.level <= INTERVAL else None


def is_whole(x: Scalar) -> bool:
    return not isinstance(x, Element) and x.denominator == 1


def bits(x: int | Fraction) -> int:
    return max(x.numerator.bit_length(), x.denominator.bit_length())


def pi() -> Scalar:
    return closed.named(closed.PI)


def reciprocal(x: Scalar) -> Scalar:
    if not isinstance(x, Element):
        if not x:
            raise Undefined("{} is 0")
        return ratio(x.denominator, x.numerator)
    if isinstance(x, Surd):
        return x.conjugate() * reciprocal(x * x.conjugate())
    if sign(x) is None:
        raise Unknown
    if isinstance(x, Closed) and len(x.parts) == 1:
        [(powers, c)] = x.parts.items()
        return closed.inverse_powers(powers) * reciprocal(c)
    return closed.named(closed.BASE, x, -1)


def _need_positive(x: Scalar) -> None:
    found = sign(x)
    require(None if found is None else found > 0, "{} is not positive")


def log(x: Scalar) -> Scalar:
    _need_positive(x)
    return 0 if x == 1 else closed.named(closed.LOG, x)


def exp(x: Scalar) -> Scalar:
    return 1 if x == 0 else closed.named(closed.EXP, x)


def power(x: Scalar, exponent: Scalar) -> Scalar:
    """A whole power of any number, a rational power of a positive one, and a positive power of 0."""
    if exponent.denominator == 1:
        return _natural_power(x if exponent >= 0 else reciprocal(x), abs(int(exponent)))
    if x == 1 or (x == 0 and exponent > 0):
        return x
    _need_positive(x)
    if exponent.denominator == 2 and not isinstance(x, Element) and (root := rational_root(x)):
        return power(root, exponent.numerator)
    return closed.named(closed.BASE, x, exponent)


def _natural_power(x: Scalar, exponent: int) -> Scalar:
    if not isinstance(x, Element) and (bits(x) - 1) * exponent <= MAX_BITS:
        spend(1 + exponent.bit_length())
        return x**exponent
    return prod([x] * exponent) if exponent <= 16 and level(x) else enclose(x).power(exponent)
