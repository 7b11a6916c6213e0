"""The derivative of a number that is made of unknown functions, one operation at a time."""

from __future__ import annotations

from collections.abc import Callable

from derive.notes.local.expressions import Expr, joined, less, name, number


def one_step(derivative: Expr, varies: Callable[[Expr], bool]) -> Expr | None:
    """In terms of the derivatives of its operands, which must be numbers."""
    body, variable = derivative.args
    op, args = body.op, body.args

    def slope(term: Expr) -> Expr:
        return derivative.with_arg(0, term)

    if op == "add":
        return joined("add", [slope(term) for term in args if varies(term)])
    if op in ("mul", "dot"):
        terms = ([*args[:at], *args[at + 1 :], slope(each)] for at, each in enumerate(args) if varies(each))
        return joined("add", [joined("mul", term) for term in terms])
    if op == "div":
        return (
            Expr("div", (slope(args[0]), args[1]))
            if not varies(args[1])
            else slope(Expr("mul", (args[0], Expr("inv", args[1:]))))
        )
    if op in ("sum", "integral"):
        bound = any(each.letters & variable.letters for each in args[1:]) or (
            op == "integral" and variable.letter in body.text.partition("(")[2]
        )
        return None if bound else body.with_arg(0, slope(args[0]))
    if density := normal_density(body):
        return density if args[1].key == variable.key else Expr("mul", (density, slope(args[1])))
    outer = _outer_slope(body) if args and not any(map(varies, args[1:])) else None
    return outer and Expr("mul", (outer, slope(args[0])))


def normal_density(term: Expr) -> Expr | None:
    """φ(u), if it is Φ(u)."""
    is_normal = term.op == "call" and term.args[0].key == "Phi" and len(term.args) == 2
    return term.with_arg(0, name("phi")) if is_normal else None


def _outer_slope(function: Expr) -> Expr | None:
    which, inner = function.text if function.op == "apply" else function.op, function.args[0]
    if which == "power":
        exponent = function.args[1]
        lower = (
            number(int(exponent.text) - 1)
            if exponent.text.isdigit() and int(exponent.text)
            else less(exponent, number(1))
        )
        return Expr("mul", (exponent, function.with_arg(1, lower)))
    return {
        "neg": Expr("neg", [number(1)]),
        "exp": function,
        "log": Expr("inv", [inner]),
        "inv": Expr("neg", [Expr("mul", (function, function))]),
        "sqrt": Expr("inv", [Expr("mul", (number(2), function))]),
    }.get(which)
