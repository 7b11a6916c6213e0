"""The gamma function and its logarithmic derivatives, at any scalar of an instance."""

from fractions import Fraction
from math import factorial, floor, prod

from derive.refute.logic import require, spend
from derive.refute.numbers import reals, scalars
from derive.refute.numbers.closed import Special
from derive.refute.numbers.intervals import Interval
from derive.refute.numbers.polynomials import special_value
from derive.refute.numbers.ring import Element, Scalar
from derive.refute.numbers.signs import positive
from derive.subjects.gamma.balls import Ball, enclosed

_MAX_STEPS = 200


def rising(start: Scalar, count: Scalar) -> Scalar:
    """Γ(start + count) / Γ(start), where both exist."""
    if not reals.is_whole(count):
        return gamma(start + count) * scalars.reciprocal(gamma(start))
    spend(4 * abs(int(count)))
    above = prod(start + k for k in range(int(count)))
    return above * scalars.reciprocal(prod(start - k for k in range(1, 1 - int(count))))


def _steps(x: Scalar) -> int:
    """How far a rational can be moved down by the recurrence."""
    return 0 if isinstance(x, Element) or x > _MAX_STEPS else -floor(-x) - 1


def gamma(x: Scalar) -> Scalar:
    if isinstance(x, scalars.Dual):
        value = gamma(x.value)
        return x.chained(value, value * polygamma(0, x.value))
    require(positive(x), "{} is not positive")
    if steps := _steps(x):
        return rising(x - steps, steps) * gamma(x - steps)
    if x == 1 or x == Fraction(1, 2):
        return 1 if x == 1 else reals.power(reals.pi(), x)
    return special_value(Special("Γ", (), gamma, _gamma_between), x, is_positive=True)


def _gamma_between(x: Scalar) -> Interval:
    return enclosed(lambda ball: ball.gamma(), x)


def beta(a: Scalar, b: Scalar) -> Scalar:
    return gamma(a) * gamma(b) * scalars.reciprocal(gamma(a + b))


def polygamma(order: int, x: Scalar) -> Scalar:
    """The derivative of log Γ of one more than this order."""
    if isinstance(x, scalars.Dual):
        return x.chained(polygamma(order, x.value), polygamma(order + 1, x.value))
    require(positive(x), "{} is not positive")
    if steps := _steps(x):
        spend(6 * steps)
        gained = sum(reals.power(x - k, -order - 1) for k in range(1, steps + 1))
        return polygamma(order, x - steps) + gained * (-1) ** order * factorial(order)
    return special_value(Special("ψ" + "′" * order, (order,), polygamma, _polygamma_between), x, is_positive=False)


def _polygamma_between(order: int, x: Scalar) -> Interval:
    def of_ball(s: Ball, ball: Ball) -> Ball:
        return s.zeta(ball) * (-1) ** (order + 1) * factorial(order) if order else ball.digamma()

    return enclosed(of_ball, order + 1, x)
