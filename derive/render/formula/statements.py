"""Statements as boxes, in two sides so that a display can align them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any

from derive.render.formula.arrays import side
from derive.render.formula.boxes import (
    NOTHING,
    Box,
    call,
    digits,
    fence,
    listed,
    mark,
    relation,
    row,
    scripted,
    space,
)
from derive.render.formula.dots import positions
from derive.render.formula.glyphs import box_of_latex
from derive.render.formula.patterns import filled_sides
from derive.render.formula.typesetter import Typesetter
from derive.subjects.laws.samples import SAMPLES
from derive.terms.brackets import needs_brackets
from derive.terms.functions import definition_of
from derive.terms.implications import shared_indices
from derive.terms.lexicon import layout_of
from derive.terms.nodes import Function, Node, Symbol, Term, size_term
from derive.terms.notation import Pattern, Property
from derive.terms.sizes import ONE
from derive.terms.statements import RELATIONS, Statement, is_chain

_SIGNS = {
    "eq": "=", "ne": r"\ne", "ge": r"\ge", "gt": ">", "le": r"\le", "lt": "<",
    "dist": r"\sim", "conditional": r"\sim", "iid": r"\overset{\text{iid}}{\sim}",
    "implies": r"\Longrightarrow", "iff": r"\Longleftrightarrow",
}  # fmt: skip
_LOEWNER = {"ge": r"\succeq", "gt": r"\succ", "le": r"\preceq", "lt": r"\prec"}
_QUALIFIED = {"where": 0, "almost_surely": 0, "forall": 1, "every": 1}  # the position of the statement in each


def formula(printer: Typesetter, node: Node | Function) -> Box:
    if isinstance(node, Function):
        return printer.name(node, {i: i for i in node.body.indices}) if node.name else printer(node.body)
    if not isinstance(node, Statement):
        return printer(node)
    return row(*sides(printer, node), index_ranges(printer, free_indices(node)))


def sides(printer: Typesetter, statement: Any, shared: Sequence[Symbol] = ()) -> tuple[Box, Box]:
    """The subject, and what is said of it; without the ranges of its indices."""
    left, right = _sides(printer, statement, [*shared, *shared_indices(statement)])
    if printer.withheld is None:
        return left, right
    if answer := printer.withheld.whole(statement):
        # What is said in words keeps its subject.
        return (
            (NOTHING, answer)
            if right.parts[:1] and right.parts[0].kind == "relation"
            else (left, row(space(r"\;"), answer))
        )
    if len(statement.args) > 1 and (answer := printer.withheld.side(statement, 1)):
        right = row(*right.parts[:-1], answer)
    return printer.withheld.side(statement, 0) or left, right


def _sides(printer: Typesetter, statement: Any, shared: Sequence[Symbol]) -> tuple[Box, Box]:
    match layout_of(statement):
        case Property(said):
            (subject,) = statement.args
            return printer.alone(subject)(subject), printer.say(" " + said)
        case Pattern() as pattern:
            return filled_sides(printer, pattern, statement)
    if statement.op in _OF_PARTS:
        return _OF_PARTS[statement.op](printer, statement, shared)
    return LAYOUTS[statement.op](printer, statement)


def _comparison(printer: Typesetter, statement: Statement) -> tuple[Box, Box]:
    op, (left, right) = statement.op, statement.args
    printer = printer.alone(left, right)
    sign = _LOEWNER[op] if op in _LOEWNER and not left.is_scalar else _SIGNS[op]
    return side(printer, left, right), row(relation(sign), side(printer, right, left))


def _has_law(printer: Typesetter, statement: Statement) -> tuple[Box, Box]:
    subject, law, *given = map(printer, statement.args)
    if given:
        subject = row(subject, relation(r"\mid"), listed(given))
    return subject, row(relation(_SIGNS[statement.op]), law)


def _in_span(printer: Typesetter, statement: Statement) -> tuple[Box, Box]:
    columns, matrix = statement.args
    if columns.shape[1] is ONE:
        return printer(columns), row(relation(r"\in"), column_space(printer, matrix))
    return column_space(printer, columns), row(relation(r"\subseteq"), column_space(printer, matrix))


def _independent(printer: Typesetter, statement: Statement) -> tuple[Box, Box]:
    *others, last = map(printer, statement.args)
    return row(listed(others), printer.say(" and "), last), printer.say(" are independent")


def _optimum(printer: Typesetter, statement: Statement) -> tuple[Box, Box]:
    (best,) = statement.args
    point = printer(best.args[0])
    return point, row(printer.say(f" {statement.op} "), formula(printer, best.data), *_domain(printer, best.data))


def _conjunction(printer: Typesetter, statement: Statement, shared: Sequence[Symbol] = ()) -> tuple[Box, Box]:
    first, *rest = (part(printer, statement, k, shared) for k in range(len(statement.args)))
    gap, between = (NOTHING, printer.say(" and ")) if printer.inline else (space(r"\quad"), printer.say("and"))
    return NOTHING, row(first, *(box for each in rest for box in (gap, between, gap, each)))


def _implication(printer: Typesetter, statement: Statement, shared: Sequence[Symbol] = ()) -> tuple[Box, Box]:
    premise, conclusion = (part(printer, statement, k, shared) for k in (0, 1))
    return premise, row(space(r"\;"), relation(_SIGNS[statement.op]), space(r"\;"), conclusion)


def _qualified(printer: Typesetter, statement: Any, shared: Sequence[Symbol] = ()) -> tuple[Box, Box]:
    """A statement, and after it the words that say where it holds."""
    op, args = statement.op, statement.args
    position = _QUALIFIED[op]
    if needs_brackets(statement, position, slash=False):
        left, right = NOTHING, fence(row(*sides(printer, args[position], shared)))
    else:
        left, right = sides(printer, args[position], shared)
    if op == "where":
        return left, row(right, mark(","), space(r"\quad"), row(*sides(printer.variant(inline=True), args[1])))
    if op == "almost_surely":
        return left, row(right, mark(","), printer.say(" almost surely"))
    lead = [printer.say(" for all ")] if printer.inline else [space(r"\quad"), printer.say("for all ")]
    return left, row(right, *lead, *_all_values(printer, args[0]))


def _all_values(printer: Typesetter, variable: Symbol) -> list[Box]:
    if variable.positive:
        return [printer(variable), relation(">"), digits("0")]
    whole = [relation(r"\in"), real_space(printer, variable)] if variable in printer.constrained else []
    return [printer(variable), *whole]


def _domain(printer: Typesetter, function: Function) -> list[Box]:
    """What an optimum is taken over. Only a function with a name has told its variable."""
    variable = function.parameter
    if not function.name:
        return [printer.say(" over all "), *_all_values(printer, variable)]
    if variable.positive:
        return [printer.say(" on the positive numbers")]
    return [printer.say(" on all of "), real_space(printer, variable)] if variable in printer.constrained else []


def real_space(printer: Typesetter, variable: Term) -> Box:
    reals = box_of_latex(r"\mathbb{R}")
    sizes = [size_term(size) for size in (variable.shape[:1] if variable.shape[1] is ONE else variable.shape)]
    return reals if variable.is_scalar else scripted(reals, above=printer.lengths(sizes))


def part(printer: Typesetter, statement: Statement, position: int, shared: Sequence[Symbol] = ()) -> Box:
    """One of the statements that a compound one joins. Each has its own indices, beside those that they share."""
    inner = statement.args[position]
    own = [index for index in free_indices(inner) if index not in shared or inner.op in SAMPLES]
    box = row(*sides(printer, inner, shared), index_ranges(printer, own))
    return fence(box) if own or needs_brackets(statement, position, slash=False) else box


def free_indices(statement: Statement) -> list[Symbol]:
    """Those whose ranges are printed after the whole statement."""
    if shared := shared_indices(statement):
        return shared
    if statement.op in ("forall", "every", "almost_surely"):
        return free_indices(statement.args[_QUALIFIED[statement.op]])
    if statement.op in ("minimises", "maximises", "convex", "concave") and statement.args[1:]:
        return [*statement.args[0].indices, *free_indices(statement.args[1])]
    return [] if statement.op in ("all", "implies", "iff") and not is_chain(statement) else statement.indices


def index_ranges(printer: Typesetter, indices: Sequence[Symbol]) -> Box:
    boxes = []
    for _, alike in groupby(indices, key=lambda index: (index.low.size, index.high.size)):
        boxes += [mark(","), space(r"\;" if printer.inline else r"\quad"), index_range(printer, list(alike))]
    return row(*boxes) if boxes else NOTHING


def index_range(printer: Typesetter, indices: Sequence[Symbol]) -> Box:
    small, first = printer.variant(inline=True), indices[0]
    shown = positions(first)
    values = [small(value) for value in shown if value] if 0 < len(shown) < 4 else None
    span = listed(values or [small(first.low), mark(r"\dots"), small(first.high)])
    return row(listed(map(small, indices)), relation("="), span, kind="range")


def column_space(printer: Typesetter, matrix: Term) -> Box:
    return call(box_of_latex(printer.notation.column_space), fence(printer.alone(matrix)(matrix)))


def definition(printer: Typesetter, subject: Symbol | Function) -> tuple[Box, Box]:
    name, meant = definition_of(subject) if isinstance(subject, Function) else (subject, subject.body)
    body = printer.alone(meant)(meant)
    return printer(name), row(relation(":="), body, index_ranges(printer, subject.body.indices))


_OF_PARTS: dict[str, Callable[..., tuple[Box, Box]]] = {
    **dict.fromkeys(("implies", "iff"), _implication),
    **dict.fromkeys(_QUALIFIED, _qualified),
    "all": _conjunction,
}
LAYOUTS: dict[str, Callable[[Typesetter, Statement], tuple[Box, Box]]] = {
    **dict.fromkeys(RELATIONS, _comparison),
    **dict.fromkeys(("dist", "iid", "conditional"), _has_law),
    **dict.fromkeys(("minimises", "maximises"), _optimum),
    **_OF_PARTS,
    "in_span": _in_span,
    "independent": _independent,
    "outcomes": lambda printer, statement: sides(printer, statement.args[0]),
}
