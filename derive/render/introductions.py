"""Where each declared symbol is introduced to the reader: at the formulas or in the theorem that first use it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from derive.document import items
from derive.document.theorems import steps_of
from derive.terms.nodes import Function, Node, Symbol
from derive.terms.statements import Statement


def used(parts: Sequence[items.Item]) -> set[Symbol]:
    found: set[Symbol] = set()
    for piece in (piece for item in parts for piece in _pieces(item)):
        if isinstance(piece, Function):
            found |= piece.body.symbols | piece.parameter.symbols
        elif isinstance(piece, Node):
            found |= piece.symbols
    return found


def _pieces(item: items.Item) -> Iterator[object]:
    for step in steps_of(item):
        yield from (step.statement, *step.why)
    match item:
        case items.Text():
            yield from item.prose
        case items.Assumption():
            yield from item.statements
        case items.Definition():
            yield item.subject
        case items.Values():
            yield from (term for term, _ in item.values)
        case items.Projection():
            yield from (item.response, item.fitted, item.design)
        case items.Theorem():
            yield from (step.statement for step in item.conclusions)
            yield from (piece for inner in (*item.opening, *item.proof) for piece in _pieces(inner))


def _is_formal(item: items.Item) -> bool:
    """Whether it is more than words and terms."""
    return not isinstance(item, items.Text) or any(isinstance(piece, Statement) for piece in item.prose)


def worth_introducing(declared: Sequence[Symbol | Function]) -> list[Symbol]:
    """A definition introduces its own name, a size is known by its shapes, and an index comes with its range."""
    return [s for s in declared if isinstance(s, Symbol) and s.kind in ("constant", "random")]


def by_section(
    parts: Sequence[items.Item], symbols: list[Symbol], sized_after: Mapping[Symbol, items.Item | None]
) -> dict[items.Item, list[Symbol]]:
    """The symbols to introduce before each item. A table of symbols in the same section does it instead."""
    sections: list[list[items.Item]] = [[]]
    for item in parts:
        if isinstance(item, items.Section):
            sections.append([])
        else:
            sections[-1].append(item)
    position: dict[items.Item | None, int] = {item: k for k, item in enumerate(parts)}

    def needed(item: items.Item) -> set[Symbol]:
        # Declaring a size such as n − p assumes something from there on, wherever the symbol is first used.
        return used([item]) | {s for s, last in sized_after.items() if position.get(last, -1) < position[item]}

    waiting, before = list(symbols), {}
    for section in sections:
        listed = {s for item in section if isinstance(item, items.SymbolTable) for s in item.symbols}
        waiting = [symbol for symbol in waiting if symbol not in listed or symbol in sized_after]
        for is_formal, run in groupby(section, _is_formal):
            needs = {item: needed(item) for item in run} if is_formal and waiting else {}
            if new := [symbol for symbol in waiting if any(symbol in each for each in needs.values())]:
                before[next(item for item in needs if not needs[item].isdisjoint(new))] = new
                waiting = [symbol for symbol in waiting if symbol not in new]
    return before
