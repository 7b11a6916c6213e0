"""Python numbers as exact fractions."""

from fractions import Fraction
from math import isfinite
from numbers import Rational
from types import FunctionType

from derive.terms.errors import UsageError

MAX_DENOMINATOR = 10**6
SHORT_DECIMAL_DIGITS = 12


def exact(value: object) -> Fraction:
    if isinstance(value, bool):
        raise UsageError("== and != compare Python objects: write Eq(a, b) or Ne(a, b)")
    if isinstance(value, Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, list | tuple) or getattr(value, "ndim", False):
        raise UsageError("a list is not a term: write block([[a, b], [c, d]]) for a matrix")
    if isinstance(value, FunctionType):
        example = {"I": "I(n)", "ones": "ones(n)", "zeros": "zeros(n, p)"}.get(value.__name__, f"{value.__name__}(...)")
        raise UsageError(f"{value.__name__} is a function: write {example}")
    if not isinstance(value, float) or not isfinite(value):
        raise UsageError(f"a term is needed here, not {value!r}")
    simple = Fraction(value).limit_denominator(MAX_DENOMINATOR)
    if float(simple) == value:
        return simple
    decimal = f"{value:.{SHORT_DECIMAL_DIGITS}g}"
    if float(decimal) != value:
        raise UsageError(f"{value!r} is a rounded number: write it exactly, as a fraction or with sqrt, log, exp or pi")
    return Fraction(decimal)
