"""Where each declared symbol is introduced to the reader: at the formulas or in the theorem that first use it."""

from __future__ import annotations

from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import groupby

from derive.document import items
from derive.document.items import steps_of
from derive.document.page.mentions import formulas, is_formal, used
from derive.document.recording.record import size_conditions
from derive.terms.nodes import Function, Symbol, size_term, walk
from derive.terms.sizes import Size


def worth_introducing(declared: Sequence[Symbol | Function]) -> list[Symbol]:
    """A definition introduces its own name, and an index comes with its range."""
    return [s for s in declared if isinstance(s, Symbol) and s.kind in ("size", "constant", "random")]


def without_lengths(symbols: Sequence[Symbol]) -> list[Symbol]:
    """The length of a vector, or a side of a matrix, is plainly a positive integer."""
    lengths = {size_term(size) for symbol in symbols for size in symbol.shape}
    return [symbol for symbol in symbols if symbol not in lengths]


def by_section(
    parts: Sequence[items.Item], symbols: list[Symbol], sized_after: Mapping[Symbol, items.Item | None]
) -> dict[items.Item, list[Symbol]]:
    """The symbols to introduce before each item. An earlier table of symbols does it instead."""
    position: dict[items.Item | None, int] = {item: k for k, item in enumerate(parts)}
    # Declaring a size such as n − p assumes something from there on, wherever the symbol is first used.
    starts = {s: position.get(last, -1) + 1 - _goes_on_with(last, s) for s, last in sized_after.items()}
    waiting, before = list(symbols), {}
    for run in _runs(parts):
        needs = {item: used([item]).union(*(s.symbols for s in starts if starts[s] <= position[item])) for item in run}
        new = [symbol for symbol in waiting if any(symbol in each for each in needs.values())]
        if new:
            before[next(item for item in needs if not needs[item].isdisjoint(new))] = new
        listed = run[-1].symbols if isinstance(run[-1], items.SymbolTable) else ()
        waiting = [s for s in waiting if s not in new and (s not in listed or s in sized_after)]
    return before


def of_theorem(theorem: items.Theorem, sized: Container[Symbol]) -> tuple[list[Symbol], list[Symbol]]:
    """Its own symbols: those that its statement needs, and those that only its proof does."""
    parts = (*theorem.opening, *theorem.proof)
    inner = {symbol for part in parts if isinstance(part, items.Theorem) for symbol in part.declared}
    local = [symbol for symbol in worth_introducing(theorem.declared) if symbol not in inner]
    if not local:
        return [], []
    stated = used([items.Text(theorem.title), *theorem.opening, *map(items.Claim, theorem.conclusions)])
    stated = stated.union(*(symbol.symbols for symbol in local if symbol in sized))
    later = [symbol for symbol in local if symbol not in stated]
    needed = used(theorem.proof) if later else set()
    return [symbol for symbol in local if symbol in stated], [symbol for symbol in later if symbol in needed]


def _goes_on_with(last: items.Item | None, symbol: Symbol) -> bool:
    """Whether the symbol was declared in the middle of this chain, and a later link needs its size."""
    outcomes = [step.outcome for step in steps_of(last) if step.outcome] if last else []
    return any(condition in outcome.rests_on for outcome in outcomes for condition in size_conditions([symbol]))


def _runs(parts: Sequence[items.Item]) -> Iterator[list[items.Item]]:
    """The stretches of formulas between words. A heading or a table is one by itself."""
    for key, run in groupby(parts, lambda item: is_formal(item) and (not _stands_apart(item) or item)):
        if key:
            yield list(run)


def _stands_apart(item: items.Item) -> bool:
    return isinstance(item, items.Section | items.SymbolTable)


def numbered_from_zero(parts: Sequence[items.Item]) -> dict[items.Item, list[Size]]:
    """The lengths that are numbered from 0, before the first item to take such an entry of anything undeclared."""
    before: dict[items.Item, list[Size]] = {}
    told: set[Size] = set()
    for item in parts:
        for node in (part for whole in formulas([item]) for part in walk(whole, unfold=True)):
            if (
                node.op not in ("entry", "slice", "delete")
                or node.fault
                or getattr(node.args[0], "kind", "defined") != "defined"
            ):
                continue
            for axis, origin in [(0, node.data)] if node.op == "delete" else node.data:
                if origin == 0 and (length := node.args[0].shape[axis]) not in told:
                    told.add(length)
                    before.setdefault(item, []).append(length)
    return before
