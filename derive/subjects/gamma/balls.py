"""Rigorous enclosures by ball arithmetic. Without python-flint, as in a browser, each is Unknown."""

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from importlib import import_module
from typing import Any

from derive.refute.logic import Unknown, spend
from derive.refute.numbers.intervals import Interval, around, enclose
from derive.refute.numbers.ring import Element, Scalar

Ball = Any  # flint's `arb`: a comparison of two is true only if it holds at all their points
_MAX_EXPONENT = 20_000  # of 2, beyond which a number is too long to write out
_BITS = 150  # of the working precision


def _flint() -> Any:
    try:
        return import_module("flint")
    except ImportError:
        raise Unknown from None


def _ball(flint: Any, x: Scalar) -> Ball:
    def of_rational(value: Fraction | Decimal) -> Ball:
        if isinstance(value, Decimal) and abs(value.adjusted()) > _MAX_EXPONENT // 4:
            raise Unknown
        return flint.arb(flint.fmpq(*value.as_integer_ratio()))

    if not isinstance(x, Element):
        return of_rational(x)
    near = enclose(x)
    return of_rational(near.low).union(of_rational(near.high))


def _rational(exact: Ball) -> Fraction:
    mantissa, exponent = map(int, exact.man_exp())
    if abs(exponent) > _MAX_EXPONENT:
        raise Unknown
    return mantissa * Fraction(2) ** exponent


def enclosed(function: Callable[..., Ball], *reals: Scalar) -> Interval:
    """The function, which takes and gives balls, at these real numbers."""
    flint = _flint()
    spend(100)
    before, flint.ctx.prec = flint.ctx.prec, _BITS
    try:
        ball = function(*(_ball(flint, x) for x in reals))
        if not ball.is_finite():
            raise Unknown
        return around(_rational(ball.mid()), _rational(ball.rad()))
    finally:
        flint.ctx.prec = before
