"""Functions of one real number: exact where possible, else an interval."""

from decimal import Context
from fractions import Fraction

from derive.refute.logic import Undefined, Unknown, require, spend
from derive.refute.values.intervals import Interval, enclose
from derive.refute.values.ring import Element, Scalar, ratio
from derive.refute.values.surds import Surd, rational_root

MAX_BITS = 8000


def sign(x: Scalar) -> int | None:
    if not isinstance(x, Element):
        return int(x.numerator > 0) - int(x.numerator < 0)
    return enclose(x).sign() if isinstance(x, Interval | Surd) else None


def is_whole(x: Scalar) -> bool:
    return not isinstance(x, Element) and x.denominator == 1


def bits(x: int | Fraction) -> int:
    return max(x.numerator.bit_length(), x.denominator.bit_length())


def reciprocal(x: Scalar) -> Scalar:
    if isinstance(x, Surd):
        return x.conjugate() * reciprocal(x * x.conjugate())
    if isinstance(x, Interval):
        return x.reciprocal()
    if isinstance(x, Element):
        raise Unknown
    if not x:
        raise Undefined("{} is 0")
    return ratio(x.denominator, x.numerator)


def _need_positive(x: Scalar) -> None:
    found = sign(x)
    require(None if found is None else found > 0, "{} is not positive")


def log(x: Scalar) -> Scalar:
    _need_positive(x)
    return 0 if x == 1 else enclose(x).through(Context.ln)


def exp(x: Scalar) -> Scalar:
    return 1 if x == 0 else enclose(x).through(Context.exp)


def power(x: Scalar, exponent: Scalar) -> Scalar:
    """Any power of a positive number, a whole power of any, and a positive power of 0."""
    if is_whole(exponent):
        return _whole_power(x if exponent >= 0 else reciprocal(x), abs(int(exponent)))
    if x == 0 and sign(exponent) == 1:
        return 0
    _need_positive(x)
    if isinstance(exponent, Fraction) and exponent.denominator == 2:
        root = enclose(x).through(Context.sqrt) if isinstance(x, Element) else rational_root(x)
        return power(root, exponent.numerator)
    return exp(log(x) * exponent)


def _whole_power(x: Scalar, exponent: int) -> Scalar:
    if not isinstance(x, Element) and (bits(x) - 1) * exponent <= MAX_BITS:
        spend(1 + exponent.bit_length())
        return x**exponent
    if exponent.bit_length() > 64:
        raise Unknown
    if exponent > 64 or not isinstance(x, Element):
        x = enclose(x)
    result = 1
    for bit in f"{exponent:b}":
        result = result * result * (x if bit == "1" else 1)
    return result
