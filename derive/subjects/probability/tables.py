"""Distribution functions and quantiles from the values of the parameters: exact where they can be, else in balls."""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache, partial
from math import floor

from derive.refute.chance.conditioning import few_outcomes, indicator, put
from derive.refute.describe import show_scalar
from derive.refute.logic import Unknown, allowance, each, require, spend
from derive.refute.numbers import reals, scalars
from derive.refute.numbers.closed import Closed, Special
from derive.refute.numbers.intervals import Interval, enclose
from derive.refute.numbers.polynomials import random_roots, special_value, total
from derive.refute.numbers.ring import DUAL, FREE, Element, Scalar, level
from derive.refute.numbers.scalars import HALF, Dual
from derive.refute.numbers.signs import nonnegative, positive, zero
from derive.subjects.densities.heights import ScalarLaw, density
from derive.subjects.gamma.balls import Ball, enclosed

STANDARD = ScalarLaw("normal", (0, 1))
_MAX_MASSES = 60
_MAX_PARAMETER = 20_000  # beyond which one value takes seconds
_MAX_DOUBLINGS, _MAX_GUESSES = 8, 60
_WIDTH = 2.0**-50  # of the enclosure of a quantile, on the scale of `_quantile_ball`
_ENOUGH = 100_000  # work for one enclosure


def _beta_ball(part: Ball, rest: Ball, a: Ball, b: Ball) -> Ball:
    """The beta law's function at part / (part + rest), from its nearer end, where the series is quick."""
    if part > rest:
        return 1 - (rest / (part + rest)).beta_lower(b, a, regularized=1)
    return (part / (part + rest)).beta_lower(a, b, regularized=1)


def _cdf_ball(family: str, *balls: Ball) -> Ball:
    a, b, x = balls[0], balls[-2], balls[-1]
    if family == "normal":
        return (-x / (2 * b).sqrt()).erfc() / 2
    if family == "t":
        half = type(x)(1) / 2
        return half + x.sgn() * _beta_ball(x * x, a, half, a / 2) / 2
    if family == "gamma":
        return (b * x).gamma_lower(a, regularized=1)
    if family == "f":
        return _beta_ball(a * x, b, a / 2, b / 2)
    if family == "beta":
        return _beta_ball(x, 1 - x, a, b)
    raise Unknown


def _near_zero(excess: Callable[[Ball], Ball], start: Ball) -> Ball:
    """A guess at where an increasing function on the line is 0, by Illinois' method of false position."""
    low, high = -start, start
    below, above = excess(low), excess(high)
    for _ in range(_MAX_DOUBLINGS):
        if below < 0 and above > 0:
            break
        low, high = (high, 2 * high) if below < 0 else (2 * low, low)
        below, above = excess(low), excess(high)
    for _ in range(_MAX_GUESSES):
        guess = ((low * above - high * below) / (above - below)).mid()
        found = excess(guess)
        if not abs(guess - high) > _WIDTH / 100 or not (found > 0 or found < 0):
            break
        low, below = (high, above) if found * above < 0 else (low, below / 2)
        high, above = guess, found
    return guess


def _quantile_ball(family: str, *balls: Ball) -> Ball:
    """Its two ends are guessed, and count only once the function is certainly below and above the level there."""
    *parameters, chance = balls

    def point(s: Ball) -> Ball:
        """The line is laid over the support."""
        return (s.sinh() if family in ("normal", "t") else 1 / (1 + (-s).exp()) if family == "beta" else s.exp()).mid()

    def excess(s: Ball) -> Ball:
        return _cdf_ball(family, *parameters, point(s)) - chance

    guess = _near_zero(excess, type(chance)(1))
    if not (excess(guess - _WIDTH) < 0 and excess(guess + _WIDTH) > 0):
        raise Unknown
    return point(guess - _WIDTH).union(point(guess + _WIDTH))


def _cdf_between(law: ScalarLaw, x: Scalar) -> Interval:
    spend(150)
    return enclosed(partial(_cdf_ball, law.family), *law.parameters, x)


def _quantile_between(law: ScalarLaw, chance: Scalar) -> Interval:
    spend(1000)  # whether or not it is remembered, so that a verdict does not depend on earlier ones
    with allowance(_ENOUGH):
        return _remembered_quantile(law, chance)
    raise Unknown


@lru_cache(maxsize=256)
def _remembered_quantile(law: ScalarLaw, chance: Scalar) -> Interval:
    return enclosed(partial(_quantile_ball, law.family), *law.parameters, chance)


def _special(law: ScalarLaw, mark: str, value: Callable[..., Scalar], between: Callable[..., Interval]) -> Special:
    if any(level(x) >= FREE for x in law.parameters):
        raise Unknown
    if any(reals.sign(x - _MAX_PARAMETER) != -1 for x in law.parameters):
        raise Unknown
    name = "Φ" if law == STANDARD else f"F[{law.family}({', '.join(show_scalar(x, {}) for x in law.parameters)})]"
    return Special(name + mark, (law,), value, between)


def _undone(law: ScalarLaw, function: Callable[..., Scalar], x: Scalar) -> Scalar | None:
    """The argument, if the number is that function of this law at one."""
    if isinstance(x, Closed) and list(x.parts.values()) == [1] and len(powers := next(iter(x.parts))) == 1:
        (((kind, inner), exponent),) = powers
        if isinstance(kind, Special) and (kind.value, kind.parameters, exponent) == (function, (law,), 1):
            return inner
    return None


def _by_cases(function: Callable[..., Scalar], law: ScalarLaw, x: Scalar) -> Scalar | None:
    """Outcome by outcome, if finite variables are among the arguments."""
    finite = [atom for atom in random_roots([*law.parameters, x]) if atom.kind == "finite"]
    if not finite:
        return None
    parts = []
    for point, _ in few_outcomes(finite):
        there = ScalarLaw(law.family, tuple(put(each, point) for each in law.parameters))
        parts.append(indicator(point) * function(there, put(x, point)))
    return total(parts)


def _whole_part(x: Scalar) -> int:
    if not isinstance(x, Element):
        return floor(Fraction(x))
    if level(x) >= FREE or floor((near := enclose(x)).low) != floor(near.high):
        raise Unknown
    return floor(near.low)


def _standardised(law: ScalarLaw, x: Scalar) -> tuple[ScalarLaw, Scalar]:
    a, b = law.parameters[0], law.parameters[-1]
    if law.family == "normal":
        return STANDARD, (x - a) * scalars.power(b, -HALF)
    return (ScalarLaw("gamma", (a, 1)), b * x) if law.family == "gamma" else (law, x)


def _off_support(law: ScalarLaw, x: Scalar) -> int | None:
    """0 or 1 beyond an end. Unknown if it is neither surely there nor surely inside."""
    low, high = law.ends
    for value, gap in ((0, None if low is None else low - x), (1, None if high is None else x - high)):
        if gap is None or positive(-scalars.primal(gap)):
            continue
        if not (positive if level(gap) >= DUAL else nonnegative)(scalars.primal(gap)):
            raise Unknown
        return value
    return None


def cdf(law: ScalarLaw, x: Scalar) -> Scalar:
    if (found := _by_cases(cdf, law, x)) is not None:
        return found
    a, b = law.parameters[0], law.parameters[-1]
    if law.is_discrete:
        last = _whole_part(x) if law.ends[1] is None else min(_whole_part(x), a)
        if last > _MAX_MASSES:
            raise Unknown
        return sum(density(law, k) for k in range(last + 1))
    if law.family == "normal" and not positive(scalars.primal(b)):
        if not zero(b) or level(x - a) >= FREE or nonnegative(x - a) is None:
            raise Unknown
        return int(bool(nonnegative(x - a)))
    if (found := _off_support(law, x)) is not None:
        return found
    return (x - a) * scalars.reciprocal(b - a) if law.family == "uniform" else _cdf_inside(*_standardised(law, x))


def _cdf_inside(law: ScalarLaw, x: Scalar) -> Scalar:
    if law == ScalarLaw("gamma", (1, 1)):
        return 1 - scalars.exp(-x)
    special = _special(law, "", cdf, _cdf_between)
    if isinstance(x, Dual):
        return x.chained(cdf(law, x.value), density(law, x.value))
    if law.ends[0] is None and reals.sign(x) in (0, -1):
        return 1 - cdf(law, -x) if x else HALF
    found = _undone(law, quantile, x)
    return special_value(special, x, is_positive=True) if found is None else found


def quantile(law: ScalarLaw, chance: Scalar) -> Scalar:
    plain = scalars.primal(chance)
    require(each(map(positive, (plain, 1 - plain))), "its level is not strictly between 0 and 1")
    if (found := _by_cases(quantile, law, chance)) is not None:
        return found
    a, b = law.parameters[0], law.parameters[-1]
    if law.is_discrete:
        return _first_to_reach(law, chance)
    if law.family == "uniform":
        return a + chance * (b - a)
    if law.family == "normal" and law != STANDARD:
        if isinstance(b, Dual) and not positive(scalars.primal(b)):
            raise Unknown
        return a + scalars.root(b) * quantile(STANDARD, chance)
    if law.family == "gamma" and a == 1:
        return -scalars.log(1 - chance) * scalars.reciprocal(b)
    if law.family == "gamma" and b != 1:
        return quantile(ScalarLaw("gamma", (a, 1)), chance) * scalars.reciprocal(b)
    return _standard_quantile(law, chance)


def _standard_quantile(law: ScalarLaw, chance: Scalar) -> Scalar:
    special, is_symmetric = _special(law, "⁻¹", quantile, _quantile_between), law.ends[0] is None
    if isinstance(chance, Dual):
        value = quantile(law, chance.value)
        return chance.chained(value, scalars.reciprocal(density(law, value)))
    if is_symmetric and reals.sign(chance - HALF) in (0, -1):
        return 0 if chance == HALF else -quantile(law, 1 - chance)
    found = _undone(law, cdf, chance)
    return special_value(special, chance, is_positive=not is_symmetric) if found is None else found


def _first_to_reach(law: ScalarLaw, chance: Scalar) -> int:
    reached = 0
    for k in range(_MAX_MASSES):
        reached += density(law, k)
        if level(gap := reached - chance) >= FREE or (sign := reals.sign(gap)) is None:
            break
        if sign >= 0:
            return k
    raise Unknown
