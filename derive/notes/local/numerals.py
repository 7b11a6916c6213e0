"""Numerical examples, which hold to the digits shown."""

from __future__ import annotations

import math
from collections.abc import Callable
from decimal import Decimal
from operator import mul, neg, truediv

from derive.notes.local.expressions import Expr, number, relation

_OPERATIONS: dict[str, Callable[..., float]] = {
    "add": lambda *terms: sum(terms), "mul": lambda *factors: math.prod(factors), "dot": mul, "neg": neg,
    "div": truediv, "power": math.pow, "inv": lambda x: 1 / x, "sqrt": math.sqrt, "bars": abs, "exp": math.exp,
}  # fmt: skip


def _digits(expr: Expr) -> Decimal | None:
    inner = expr.args[0] if expr.op == "neg" else expr
    return Decimal(inner.text) if inner.op == "number" and not inner.args else None


def _half_unit(digits: Decimal) -> Decimal:
    return Decimal(5).scaleb(int(digits.as_tuple().exponent) - 1)


def is_rounded(expr: Expr) -> bool:
    """Whether it has a decimal that may be. A half or a quarter is exact."""
    return any(part.op == "number" and Decimal(part.text) * 4 % 1 for part in expr.parts if len(part.text) < 20)


def to_the_digits_shown(goal: Expr) -> Expr:
    """2/3 = 0.67 says that 2/3 is within 0.005 of it."""
    if goal.op != "relation" or goal.text not in ("eq", "approx") or not goal.keys <= {"pi"}:
        return goal
    left, right = goal.args
    digits = _digits(right)
    if digits is None or (goal.text == "eq" and "." not in str(digits)):
        return goal
    slack = number(f"{_half_unit(digits):f}")
    low, high = Expr("add", (right, Expr("neg", [slack]))), Expr("add", (right, slack))
    return Expr("all", (relation("ge", left, low), relation("le", left, high)))


def _value(expr: Expr, nudged: Expr | None = None) -> float:
    if expr.op == "number":
        return float(Decimal(expr.text) + _half_unit(Decimal(expr.text)) * (expr is nudged))
    return _OPERATIONS[expr.text if expr.op == "apply" else expr.op](*(_value(arg, nudged) for arg in expr.args))


def corrected(goal: Expr) -> Expr | None:
    """The number that the right side should be, if no rounding, of it or of the left side, and no unit explains it."""
    left, right = goal.args
    if goal.text != "eq" or (digits := _digits(right)) is None or _digits(left) is not None:
        return None
    try:
        value, written = _value(left), _value(right)
        decimals = (part for part in left.parts if part.op == "number" and "." in part.text)
        slack = 2 * float(_half_unit(digits)) + sum(abs(_value(left, each) - value) for each in decimals)
    except (KeyError, ArithmeticError, ValueError):
        return None
    whole = value == round(value) and "." not in goal.key
    if abs(value - written) <= (0 if whole else max(slack, abs(value) / 100)) or abs(value) > 1e15:
        return None
    if (
        value
        and written
        and abs(math.remainder(math.log10(abs(value / written)), 1)) < 0.01
        and abs(value) != abs(written)
    ):
        return None
    shown = number(f"{abs(value):.{0 if whole else max(len(str(digits).partition('.')[2]), 1)}f}")
    return Expr("neg", [shown]) if value < 0 else shown
