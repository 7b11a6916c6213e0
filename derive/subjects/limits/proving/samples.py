"""Which terms are functions of the rows of an independent sample whose law is the same at every n."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from derive.kernel.facts import Fact
from derive.kernel.gate import Assumed
from derive.subjects.limits.growth import is_long, size_of, varies_with
from derive.subjects.limits.proving.setting import Setting
from derive.terms.nodes import Node, Symbol, Term, unwrapped
from derive.terms.reindexing import Reindexing
from derive.terms.sizes import Size, place
from derive.terms.statements import Statement

_ARRANGING = ("transpose", "block", "stack", "stacked", "vec")  # the parts can be had back from the whole
Coordinates = tuple[Symbol, list[Size | None]]


@dataclass(eq=False)
class Sample:
    n: Symbol
    index: Symbol  # of its rows
    facts: list[Fact]
    cells: list[tuple[Term, Symbol]] = field(default_factory=list)  # what a row holds, each with its index for the row
    _found: dict[tuple[Node, Symbol, int], frozenset[int] | None] = field(default_factory=dict)

    def lags(self, node: Node, index: Symbol) -> frozenset[int] | None:
        """How far from this index the rows are that the term is a function of, by the same function at every n."""
        if (key := (node, index, len(self.cells))) not in self._found:
            self._found[key] = self._lags(node, index)
        return self._found[key]

    def _lags(self, node: Node, index: Symbol) -> frozenset[int] | None:
        if not node.random and index not in node.symbols:
            return None if varies_with(node, self.n) else frozenset()
        node = unwrapped(node) if isinstance(node, Term) else node
        if isinstance(node, Term) and (lag := self._lag(node, index)) is not None:
            return frozenset({lag})
        if isinstance(node, Symbol) or node.op == "member" or is_long(node, self.n):
            return None
        parts = [self.lags(part, index) for part in _below(node)]
        return None if None in parts else frozenset().union(*filter(None, parts))

    def _lag(self, term: Term, index: Symbol) -> int | None:
        here = _coordinates(term)
        for cell, row in self.cells:
            there = _coordinates(cell) if here else None
            if here and there and here[0] is there[0]:
                if (lag := self._shift(here, index, there[1], row)) is not None:
                    return lag
            elif cell.op == term.op and cell.indices == [row] and unwrapped(Reindexing({row: index})(cell)) is term:
                return 0
        return None

    def _shift(self, here: Coordinates, index: Symbol, there: list[Size | None], row: Symbol) -> int | None:
        lags = set()
        for slot, (own, other) in enumerate(zip(here[1], there, strict=True)):
            if other is not None and row in other.symbols:
                is_plain = own is not None and (other - place(row)).number is not None
                lags.add((own - place(index) - other + place(row)).number if own and is_plain else None)
                continue
            is_steady = own is None or own.symbols.isdisjoint({index, self.n})
            if not is_steady or not (own is other or _covers(other, here[0], slot)):
                return None
        return lags.pop() if len(lags) == 1 else None


def _below(node: Node) -> list[Node]:
    return [*node.args, *([node.data.body] if node.op == "apply" else [])]


def _coordinates(term: Term) -> Coordinates | None:
    """The symbol of a member or an entry, and its positions; None for a whole axis."""
    if term.op not in ("member", "entry") or not isinstance(symbol := term.args[0], Symbol) or symbol.kind == "defined":
        return None
    positions = [size_of(position) for position in term.args[1:]]
    if term.op == "member":
        return symbol, [*positions]
    by_axis = dict(zip((axis for axis, _ in term.data), positions, strict=True))
    return symbol, [by_axis.get(0), by_axis.get(1)]


def _covers(position: Size | None, symbol: Symbol, slot: int) -> bool:
    """Whether it runs over the whole of that axis, or of that index of a family."""
    if position is None:
        return True
    if (index := position.symbol) is None:
        return False
    whole = symbol.over[slot].count if symbol.over and symbol.over[slot].kind == "index" else None
    return index.kind == "index" and index.count is (whole if symbol.over else symbol.shape[slot])


def _mentions(node: Node, n: Symbol, row: Symbol) -> bool:
    """Whether n occurs in it, other than in the shape of a symbol of which it takes a row."""
    held = frozenset({row})
    if not varies_with(node, n, held):
        return False
    node = unwrapped(node) if isinstance(node, Term) else node
    if isinstance(node, Term) and node.op == "entry" and _coordinates(node) and not is_long(node, n):
        return row not in node.symbols or any(varies_with(position, n, held) for position in node.args[1:])
    return isinstance(node, Symbol) or any(_mentions(part, n, row) for part in _below(node))


def _opened(term: Term) -> Iterator[Term]:
    term = unwrapped(term)
    yield term
    if term.op in _ARRANGING:
        for part in term.args[: None if term.op == "block" else 1]:
            yield from _opened(part)


def _row_index(node: Node, n: Symbol) -> Symbol | None:
    """The one free index that runs to n, if the range of no other depends on it."""
    running = [index for index in node.indices if n in index.symbols]
    return running[0] if len(running) == 1 and not running[0].low.indices and not running[0].high.indices else None


def _stated(x: Setting) -> Iterator[tuple[Statement, list[Fact]]]:
    """The statements of a sample, with the hypotheses that each comes from."""
    for fact in x.hypotheses:
        statement = fact.args[0]
        if statement.op in ("identical", "iid"):
            yield statement, [fact]
        elif statement.op == "mutual" and statement.data == (1,) and list(statement.args[1:]) == statement.indices:
            laws = (other for other in x.hypotheses if other.args[0].op == "dist")
            alike = (
                law for law in laws if law.args[0].args[0] is statement.args[0] and not law.args[0].args[1].indices
            )
            yield from ((Statement("iid", law.args[0].args), [fact, law]) for law in alike)


def samples_of(x: Setting) -> list[Sample]:
    found = []
    for statement, facts in _stated(x):
        row = _row_index(statement, x.n)
        if row is None or any(_mentions(part, x.n, row) for part in statement.args):
            continue
        terms = statement.args[: 1 if statement.op == "iid" else None]
        is_assumed = all(isinstance(token, Assumed) for fact in facts for token in fact.uses)
        if is_assumed or not any(varies_with(term, x.n, frozenset({row})) for term in terms):
            found.append(sample := Sample(x.n, row, facts, [(cell, row) for term in terms for cell in _opened(term)]))
            _add_solved(sample, x.hypotheses)
    return found


def _add_solved(sample: Sample, hypotheses: list[Fact]) -> None:
    """A summand of an equation that holds at every row is a function of the other summands."""
    equations = [fact for fact in hypotheses if fact.args[0].op == "eq" and fact.args[0].random]
    for fact in equations * min(2, len(equations)):
        row = _row_index(equation := fact.args[0], sample.n)
        if row is None or (row.low.size, row.high.size) != (sample.index.low.size, sample.index.high.size):
            continue
        others = [part for side in equation.args for part in _summands(side) if sample.lags(part, row) not in _SAME_ROW]
        if len(others) == 1 and not _mentions(equation, sample.n, row):
            sample.cells.append((others[0], row))
            sample.facts.append(fact)


_SAME_ROW: tuple[frozenset[int], ...] = (frozenset(), frozenset({0}))


def _summands(term: Term) -> list[Term]:
    term = unwrapped(term)
    return [part for arg in term.args for part in _summands(arg)] if term.op in ("add", "sub", "neg") else [term]
