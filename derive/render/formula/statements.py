"""Statements as boxes, in two sides so that a display can align them."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from typing import Any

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
    words,
)
from derive.render.formula.dots import positions
from derive.render.formula.glyphs import box_of_latex
from derive.render.formula.printer import Printer
from derive.terms.brackets import needs_brackets
from derive.terms.lexicon import property_words
from derive.terms.nodes import Function, Node, Symbol, Term, size_term
from derive.terms.sizes import ONE
from derive.terms.statements import RELATIONS, Statement

_SIGNS = {"eq": "=", "ne": r"\ne", "ge": r"\ge", "gt": ">", "le": r"\le", "lt": "<", "dist": r"\sim"}
_SIGNS |= {"iid": r"\overset{\text{iid}}{\sim}", "implies": r"\Longrightarrow", "iff": r"\Longleftrightarrow"}
_LOEWNER = {"ge": r"\succeq", "gt": r"\succ", "le": r"\preceq", "lt": r"\prec"}
_QUALIFIED = {"where": 0, "almost_surely": 0, "forall": 1, "every": 1}  # the position of the statement in each


def formula(printer: Printer, node: Node | Function) -> Box:
    if isinstance(node, Function):
        return printer.name(node, {i: i for i in node.body.indices}) if node.name else printer(node.body)
    if not isinstance(node, Statement):
        return printer(node)
    return row(*sides(printer, node), index_ranges(printer, free_indices(node)))


def sides(printer: Printer, statement: Any) -> tuple[Box, Box]:
    """The subject, and what is said of it; without the ranges of its indices."""
    left, right = _sides(printer, statement)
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


def _sides(printer: Printer, statement: Any) -> tuple[Box, Box]:
    op, args = statement.op, statement.args
    if op in RELATIONS:
        printer = printer.alone(*args)
        sign = _LOEWNER[op] if op in _LOEWNER and not args[0].is_scalar else _SIGNS[op]
        return printer.side(args[0], args[1]), row(relation(sign), printer.side(args[1], args[0]))
    if said := property_words(op):
        return printer.alone(*args)(args[0]), words(" " + said)
    match op:
        case "dist" | "iid":
            return printer(args[0]), row(relation(_SIGNS[op]), printer(args[1]))
        case "conditional":
            given = listed(map(printer, args[2:]))
            return row(printer(args[0]), relation(r"\mid"), given), row(relation(r"\sim"), printer(args[1]))
        case "in_span":
            if args[0].shape[1] is ONE:
                return printer(args[0]), row(relation(r"\in"), column_space(printer, args[1]))
            return column_space(printer, args[0]), row(relation(r"\subseteq"), column_space(printer, args[1]))
        case "independent":
            return row(listed(map(printer, args[:-1])), words(" and "), printer(args[-1])), words(" are independent")
        case "minimises" | "maximises":
            function = args[0].data
            return printer(args[0].args[0]), row(
                words(f" {op} "), formula(printer, function), *_domain(printer, function)
            )
        case "where" | "forall" | "every" | "almost_surely":
            return _qualified(printer, statement)
        case "outcomes":
            return sides(printer, args[0])
        case "all":
            first, *rest = (part(printer, statement, k) for k in range(len(args)))
            gap = space(r"\quad") if not printer.inline else NOTHING
            between = words(" and " if printer.inline else "and")
            return NOTHING, row(first, *(box for each in rest for box in (gap, between, gap, each)))
    return part(printer, statement, 0), row(
        space(r"\;"), relation(_SIGNS[op]), space(r"\;"), part(printer, statement, 1)
    )


def _qualified(printer: Printer, statement: Any) -> tuple[Box, Box]:
    """A statement, and after it the words that say where it holds."""
    op, args = statement.op, statement.args
    position = _QUALIFIED[op]
    if needs_brackets(statement, position, slash=False):
        left, right = NOTHING, fence(row(*sides(printer, args[position])))
    else:
        left, right = sides(printer, args[position])
    if op == "where":
        return left, row(right, mark(","), space(r"\quad"), row(*sides(printer.variant(inline=True), args[1])))
    if op == "almost_surely":
        return left, row(right, mark(","), words(" almost surely"))
    lead = [words(" for all ")] if printer.inline else [space(r"\quad"), words("for all ")]
    return left, row(right, *lead, *_all_values(printer, args[0]))


def _all_values(printer: Printer, variable: Symbol) -> list[Box]:
    if variable.positive:
        return [printer(variable), relation(">"), digits("0")]
    whole = [relation(r"\in"), _real_space(printer, variable)] if variable in printer.constrained else []
    return [printer(variable), *whole]


def _domain(printer: Printer, function: Function) -> list[Box]:
    """What an optimum is taken over. Only a function with a name has told its variable."""
    variable = function.parameter
    if not function.name:
        return [words(" over all "), *_all_values(printer, variable)]
    if variable.positive:
        return [words(" on the positive numbers")]
    return [words(" on all of "), _real_space(printer, variable)] if variable in printer.constrained else []


def _real_space(printer: Printer, variable: Symbol) -> Box:
    reals = box_of_latex(r"\mathbb{R}")
    sizes = [size_term(size) for size in (variable.shape[:1] if variable.shape[1] is ONE else variable.shape)]
    return reals if variable.is_scalar else scripted(reals, above=printer.lengths(sizes))


def part(printer: Printer, statement: Statement, position: int) -> Box:
    """One of the statements that a compound one joins. Each has its own indices."""
    inner = statement.args[position]
    if needs_brackets(statement, position, slash=False) or free_indices(inner):
        return fence(formula(printer, inner))
    return formula(printer, inner)


def free_indices(statement: Statement) -> list[Symbol]:
    """Those whose ranges are printed after the whole statement."""
    if statement.op in ("forall", "every", "almost_surely"):
        return free_indices(statement.args[_QUALIFIED[statement.op]])
    return [] if statement.op in ("all", "implies", "iff") else statement.indices


def index_ranges(printer: Printer, indices: Sequence[Symbol]) -> Box:
    boxes = []
    for _, alike in groupby(indices, key=lambda index: (index.low.size, index.high.size)):
        boxes += [mark(","), space(r"\;" if printer.inline else r"\quad"), index_range(printer, list(alike))]
    return row(*boxes) if boxes else NOTHING


def index_range(printer: Printer, indices: Sequence[Symbol]) -> Box:
    small, first = printer.variant(inline=True), indices[0]
    shown = positions(first)
    values = [small(value) for value in shown if value] if 0 < len(shown) < 4 else None
    span = listed(values or [small(first.low), mark(r"\dots"), small(first.high)])
    return row(listed(map(small, indices)), relation("="), span, kind="range")


def column_space(printer: Printer, matrix: Term) -> Box:
    return call(box_of_latex(printer.notation.column_space), fence(printer.alone(matrix)(matrix)))


def definition(printer: Printer, subject: Symbol | Function) -> tuple[Box, Box]:
    name = subject(subject.parameter) if isinstance(subject, Function) else subject
    body = printer.alone(subject.body)(subject.body)
    return printer(name), row(relation(":="), body, index_ranges(printer, subject.body.indices))
