"""What the items of a handout put on the page, and what that takes for granted of its random symbols."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from derive.document import items
from derive.document.items import steps_of
from derive.kernel.context import heavy_symbols
from derive.terms.nodes import Function, Node, Symbol, walk
from derive.terms.statements import Statement, conjuncts


def pieces(item: items.Item) -> Iterator[items.Piece]:
    """Its words, references, terms and statements; for a definition, the name."""
    for step in steps_of(item):
        yield from (step.statement, *step.why)
    match item:
        case items.Text() | items.Shown():
            yield from item.prose
        case items.Picture():
            yield from item.caption
        case items.Listing():
            yield from (piece for entry in item.entries for inner in entry for piece in pieces(inner))
        case items.Grid():
            yield from (piece for row in item.rows for cell in row for piece in cell)
        case items.Section():
            yield from item.title
        case items.Assumption():
            yield from (*item.statements, *(item.source or ()))
        case items.Definition():
            yield item.subject
        case items.Values():
            yield from (term for term, _ in item.values)
        case items.Projection():
            yield from (item.response, item.fitted, item.design, *item.caption)
        case items.Theorem():
            yield from (*item.title, *(step.statement for step in item.conclusions))
            yield from (piece for inner in (*item.opening, *item.proof) for piece in pieces(inner))


def formulas(parts: Sequence[items.Item]) -> Iterator[Node]:
    for piece in (piece for item in parts for piece in pieces(item)):
        if isinstance(piece, Function):
            yield from (piece.body, piece.parameter)
        elif isinstance(piece, Node):
            yield piece
        elif isinstance(piece, items.Mentioned):
            yield piece.statement


def unchecked(parts: Sequence[items.Item]) -> tuple[int, int]:
    """How many formulas are only typed or mentioned, and how many results have no checked step."""
    typed = sum(isinstance(piece, items.Tex | items.Mentioned) for item in parts for piece in pieces(item))
    return typed, sum(block.unchecked for block in blocks_in(parts))


def blocks_in(parts: Sequence[items.Item]) -> Iterator[items.Theorem]:
    for item in parts:
        if isinstance(item, items.Theorem):
            yield item
            yield from blocks_in([*item.opening, *item.proof])


def used(parts: Sequence[items.Item]) -> set[Symbol]:
    return {symbol for node in formulas(parts) for symbol in node.symbols}


def constrained(parts: Sequence[items.Item]) -> Iterator[Symbol]:
    """The symbols of the assumptions that `ForAll` and `Minimises` set aside: those with nothing random."""
    for item in parts:
        if isinstance(item, items.Theorem):
            yield from constrained([*item.opening, *item.proof])
        elif isinstance(item, items.Assumption) and item.source is None:
            for each in conjuncts(item.statements):
                if all(symbol.kind != "random" for symbol in each.symbols):
                    yield from each.symbols - {node.args[0] for node in walk(each) if node.op == "forall"}


def is_formal(item: items.Item) -> bool:
    """Whether it is more than words and terms."""
    return not isinstance(item, items.Words | items.Section) or any(isinstance(p, Statement) for p in pieces(item))


class Tails:
    """A random symbol has finite moments, except from where a t or F law reaches it."""

    def __init__(self, parts: Sequence[items.Item]) -> None:
        self.heavy: set[Symbol] = set()  # somewhere
        self.light: set[Symbol] = set()  # somewhere, in a step or a definition
        self._follow(parts, [])

    def _follow(self, parts: Sequence[items.Item], assumed: list[Statement]) -> None:
        heavy = heavy_symbols(assumed)
        for item in parts:
            if isinstance(item, items.Theorem):
                self._follow([*item.opening, *item.proof, *map(items.Claim, item.conclusions)], assumed)
            elif isinstance(item, items.Assumption):
                assumed = [*assumed, *item.statements]
                heavy = heavy_symbols(assumed if heavy or heavy_symbols(item.statements) else ())
                self.heavy |= heavy
            elif is_formal(item):
                self.light |= used([item]) - heavy
