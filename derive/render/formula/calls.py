"""Operators and laws by their names, functions at a point, and derivatives."""

from __future__ import annotations

from collections.abc import Callable

from derive.render.formula import dots
from derive.render.formula.arithmetic import quotient, raised
from derive.render.formula.boxes import (
    NOTHING,
    Box,
    call,
    digits,
    fence,
    letter,
    listed,
    mark,
    relation,
    row,
    scripted,
    space,
    word,
)
from derive.render.formula.glyphs import box_of_latex
from derive.render.formula.typesetter import Typesetter
from derive.terms.lexicon import name_of
from derive.terms.nodes import Node, Term
from derive.terms.registry import DERIVATIVES, LAWS, MOMENTS

# The key of a notation file that respells each of these.
_KEYS = {
    "mean": "expectation", "var": "variance", "cov": "covariance", "tr": "trace", "det": "determinant",
    "rank": "rank", "log": "log", "normal": "normal",
}  # fmt: skip
# The laws that the key `degrees` is about: the name of each, and how many of its parameters are degrees of freedom.
_WITH_DEGREES = {"chi2": (scripted(letter("chi"), above=digits("2")), 1), "t": (letter("t"), 1), "f": (letter("F"), 2)}


def name_box(printer: Typesetter, op: str) -> Box:
    """The name of an operator or a law, in the notation."""
    declared = name_of(op)
    tex = getattr(printer.notation, _KEYS[op]) if op in _KEYS else declared.tex
    is_command = op not in _KEYS and op not in LAWS and tex == f"\\{declared.word}"
    if tex is None or tex == "||" or is_command:
        return printer.operator(word(declared.word, "operatorname"))
    return printer.operator(box_of_latex(tex))


def brackets_of(printer: Typesetter, op: str) -> str:
    return printer.notation.moment_brackets if op in MOMENTS else "()"


def named(printer: Typesetter, node: Node) -> Box:
    op, args = node.op, node.args
    if op in _WITH_DEGREES:
        return _with_degrees(printer, node)
    inner = listed(printer(arg) if op in LAWS or not isinstance(arg, Term) else printer.alone(arg)(arg) for arg in args)
    if op == "det" and printer.notation.determinant == "||":
        # Bars around a scalar would be its absolute value.
        return call(word("det", "operatorname"), fence(inner)) if args[0].is_scalar else fence(inner, "||")
    return call(name_box(printer, op), fence(inner, brackets_of(printer, op)))


def _with_degrees(printer: Typesetter, law: Node) -> Box:
    name, count = _WITH_DEGREES[law.op]
    in_brackets = law.args
    if printer.notation.degrees == "subscript":
        name, in_brackets = scripted(name, listed(map(printer.small, law.args[:count]))), law.args[count:]
    return call(name, fence(listed(map(printer, in_brackets)))) if in_brackets else name


def _at_point(printer: Typesetter, node: Term) -> Box:
    function, point = node.data, node.args[0]
    if function.name:
        name = printer.name(function, {index: index for index in dots.hidden_indices(node)})
        return call(name, fence(printer(point)))
    body = printer(function.body)
    if function.body.args and function.body.op not in (*DERIVATIVES, "bracket"):
        body = fence(body)
    return scripted(fence(body, ".|"), row(printer(function.parameter), relation("="), printer.small(point)))


def _derivative(printer: Typesetter, node: Term) -> Box:
    variable, order = printer(node.args[1]), digits("2") if node.op == "hessian" else NOTHING
    if printer.notation.derivatives == "nabla" and node.op != "jacobian":
        return row(scripted(mark(r"\nabla"), variable, order), printer.operand(node))
    partial, last = mark(r"\partial"), variable
    if node.op != "grad" and not node.args[1].is_scalar:
        last = raised(variable, box_of_latex(printer.notation.transpose))
    function = printer.variant(inline=True).operand(node)
    if node.op != "hessian":
        return quotient(printer, row(partial, function), row(partial, last))
    below = row(partial, variable, space(r"\,"), partial, last)
    return quotient(printer, row(scripted(partial, above=order), function), below)


LAYOUTS: dict[str, Callable[[Typesetter, Term], Box]] = {
    "apply": _at_point,
    "grad": _derivative,
    "jacobian": _derivative,
    "hessian": _derivative,
}
