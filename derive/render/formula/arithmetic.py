"""Numbers, sums, products, quotients, powers and norms."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

from derive.render.formula import boxes
from derive.render.formula.boxes import Box, call, digits, fence, fraction, mark, operation, row, scripted, space, word
from derive.render.formula.glyphs import box_of_latex
from derive.render.formula.typesetter import Typesetter
from derive.terms.brackets import in_decimals, is_fraction, needs_dot
from derive.terms.errors import LimitError
from derive.terms.looks import look, outline
from derive.terms.nodes import Term, number
from derive.terms.sizes import ONE

MAX_BITS = 3000
_SIGNS = {"add": "+", "sub": "-"}


def quotient(printer: Typesetter, above: Box, below: Box) -> Box:
    return row(above, mark("/"), below, kind="tight") if printer.inline else fraction(above, below)


def raised(base: Box, script: Box) -> Box:
    return scripted(fence(base) if base.kind == "scripted" and base.parts[2].tex else base, above=script)


def _number(printer: Typesetter, node: Term) -> Box:
    value = node.data
    if max(abs(value.numerator), value.denominator).bit_length() > MAX_BITS:
        raise LimitError("a number is too long to print: write it as a power")
    if is_fraction(value):
        box = quotient(printer, digits(str(abs(value.numerator))), digits(str(value.denominator)))
    else:
        box = digits(in_decimals(value))
    return row(mark("-"), box, kind="tight") if value < 0 else box


def _sum(printer: Typesetter, node: Term) -> Box:
    return row(printer.operand(node), operation(_SIGNS[node.op]), printer.operand(node, 1))


def _product(printer: Typesetter, node: Term) -> Box:
    left, right = printer.operand(node), printer.operand(node, 1)
    words = [_is_word(_edge(left, -1)), _is_word(_edge(right, 0))]
    runs_on = right.tex.lstrip("{")[:1].isdigit() and _edge(right, 0).kind == "snippet"
    if needs_dot(node, slash=printer.inline) or all(words) or runs_on or _reads_as_call(printer, left, right):
        return row(left, operation(r"\cdot"), right)
    if any(words):
        return row(left, row(space(r"\,"), right), kind="factors")
    return row(left, right, kind="factors")


def _reads_as_call(printer: Typesetter, left: Box, right: Box) -> bool:
    """Whether it is a symbol such as E, followed by brackets."""
    while right.kind in ("row", "factors", "scripted") and right.parts:
        right = right.parts[0]
    while left.kind in ("row", "factors", "tight") and left.parts:
        left = left.parts[-1]
    return right.kind == "fence" and left.kind == "letter" and outline(look(left.tex)) in printer.notation.operators


def _edge(box: Box, side: int) -> Box:
    """The first or the last name in the box, without its accents and scripts."""
    while box.kind in ("row", "factors", "tight", "call", "scripted", "accented") and box.parts:
        box = box.parts[0 if box.kind in ("scripted", "accented") else side]
    return box


def _is_word(box: Box) -> bool:
    """Whether it would run into a letter beside it. TeX spaces operator names itself."""
    return box.kind == "word" and not box.text.startswith("operatorname")


def _division(printer: Typesetter, node: Term) -> Box:
    if printer.inline:
        return row(printer.operand(node), mark("/"), printer.operand(node, 1))
    return fraction(*map(printer.small, node.args))


def _norm(printer: Typesetter, node: Term) -> Box:
    (inner,) = node.args
    if inner.op == "det" and printer.notation.determinant == "||":
        (matrix,) = inner.args  # two pairs of bars would be its norm
        return fence(call(word("det", "operatorname"), fence(printer.alone(matrix)(matrix))), "||")
    bars = fence(printer.alone(inner)(inner), "||" if inner.is_scalar else "‖‖")
    # Many read plain bars around a matrix as its largest singular value.
    return bars if ONE in inner.shape else scripted(bars, boxes.letter("F", "mathrm"))


def _inverse(printer: Typesetter, node: Term) -> Box:
    if node.args[0].op == "sqrt" and not node.is_scalar:
        return raised(printer.operand(node.args[0]), printer.small(number(Fraction(-1, 2))))
    return raised(printer.operand(node), printer.small(number(-1)))


def _power(printer: Typesetter, node: Term) -> Box:
    """An exponent is in brackets if it would pass for a transpose, as a size T does."""
    base, exponent = printer.operand(node), printer.small(node.args[1])
    marks = [printer.notation.transpose, printer.notation.pseudoinverse]
    if not node.is_scalar:
        marks.append("T")
    passes = outline(look(exponent.tex)) in (outline(look(tex)) for tex in marks)
    return raised(base, fence(exponent) if passes else exponent)


def _root(printer: Typesetter, node: Term) -> Box:
    if node.is_scalar:
        return boxes.root(printer(node.args[0]))
    return raised(printer.operand(node), printer.small(number(Fraction(1, 2))))


LAYOUTS: dict[str, Callable[[Typesetter, Term], Box]] = {
    "number": _number,
    "add": _sum,
    "sub": _sum,
    "neg": lambda printer, node: row(mark("-"), printer.operand(node), kind="tight"),
    "mul": _product,
    "div": _division,
    "bracket": lambda printer, node: fence(printer(node.args[0]), node.data),
    "norm": _norm,
    "transpose": lambda printer, node: raised(printer.operand(node), box_of_latex(printer.notation.transpose)),
    "inv": _inverse,
    "pinv": lambda printer, node: raised(printer.operand(node), box_of_latex(printer.notation.pseudoinverse)),
    "power": _power,
    "sqrt": _root,
}
