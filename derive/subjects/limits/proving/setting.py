"""What an argument about one limit knows, and how it asks the kernel about one large n.

The hypotheses hold at every large n, so what the kernel shows from them does too. To the kernel a placeholder is a
fixed symbol, of which only what is true with probability tending to 1 is supposed. So an identity in placeholders holds
at their random values as well, provided that these are never put under a mean.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import lru_cache
from typing import Any, NamedTuple, Protocol

from derive.kernel.context import Context, Supposed, Unproved, Values, provided
from derive.kernel.facts import Fact, _hypothesis, aside
from derive.kernel.gate import Assumed
from derive.kernel.lowering import value
from derive.kernel.polynomials import Poly
from derive.kernel.statements import conjunct, show
from derive.subjects.limits.growth import grows, varies_with
from derive.subjects.limits.proving.series import Order, Series, exactly, zero
from derive.terms.nodes import Node, Symbol, Term, is_zero, size_term, walk
from derive.terms.operators import at
from derive.terms.registry import DERIVATIVES, MOMENTS
from derive.terms.sizes import Shape, Size
from derive.terms.statements import Eq, Ge, Law, Statement
from derive.terms.substitute import substitute


class Guide(Protocol):
    """The search's part in the argument. Nothing that it suggests is believed until it is checked."""

    length: int  # how many parts of each series to keep
    known_first: bool  # whether a known limit goes before a term's own form
    proved: Sequence[Fact]  # limits

    def start(self, k: Context) -> None: ...
    def harder(self, k: Context) -> AbstractContextManager[object]: ...
    def splits_first(self, x: Setting, term: Term) -> bool: ...
    def zero(self, k: Context, poly: Poly) -> Fact | None: ...
    def rewrites(self, x: Setting, term: Term) -> Iterable[Term]: ...
    def ceilings(self, x: Setting, term: Term) -> Iterable[Term]: ...
    def conditions(self, x: Setting, term: Term) -> Iterable[Sequence[Term] | None]: ...
    def clash(self, k: Context) -> Fact | None: ...


class Marginal(NamedTuple):
    """A placeholder tends to this law, once `confirm` has returned. Nothing is known of it jointly with others."""

    law: Law
    carriers: Sequence[Term]  # it is a function of these, and of what is not random
    confirm: Callable[[], None] | None = None


class Setting(ABC):
    def __init__(self, k: Context, n: Symbol, values: Values, guide: Guide) -> None:
        self.hypotheses = _hypotheses(k, values)
        self.k, self.n, self.values, self.guide = k.branch(), n, values, guide
        guide.start(self.k)
        self.supposed: dict[Statement, object] = {}
        self.limits: dict[Symbol, Term] = {}  # the placeholders that tend to a term in probability
        self.tight: dict[Symbol, Any] = {}  # the other placeholders, each with what is known of its limiting law
        self.stand_ins: dict[Symbol, Callable[[], Series]] = {}  # names for series, in terms that are to be expanded
        self.in_hand: list[Term] = []  # the terms that are being expanded, the innermost last
        self.atoms: dict[Any, Series] = {}

    @abstractmethod
    def expand(self, term: Term) -> Series:
        """The series of a term whose shape stays the same. It exists with probability tending to 1."""

    def moves(self, node: Node) -> bool:
        return varies_with(node, self.n) or not self.stand_ins.keys().isdisjoint(node.symbols)

    # Questions about one large n

    def show(self, statement: Statement) -> None:
        self._at_any_effort(lambda: show(self.k, statement, self.values))

    def _at_any_effort(self, work: Callable[[], object]) -> None:
        try:
            work()
        except Unproved:
            with self.guide.harder(self.k):
                work()

    def shows(self, statement: Statement) -> bool:
        try:
            self.show(statement)
        except Unproved:
            return False
        return True

    def exists(self, term: Term) -> None:
        if any(index not in self.values for index in term.indices):
            self.show(Eq(term, term))
        elif term.op != "number":
            self._at_any_effort(lambda: value(self.k, term, self.values))

    def value(self, term: Term) -> Poly:
        self.need_closed(term)
        return value(self.k, term, self.values)

    def need_closed(self, term: Term) -> None:
        provided(all(index in self.values for index in term.indices), "a limit under a sum of fixed length")

    def is_zero(self, term: Term) -> bool:
        """Whether it is easily shown to be."""
        if term.op in ("number", "zeros") or any(index not in self.values for index in term.indices):
            return is_zero(term)
        if not (poly := self.value(term)):
            return True
        fact = aside(self.guide.zero, self.k, poly)
        return fact is not None and self.k.admitted(fact, "zero") == (poly,)

    def stripped(self, series: Series) -> Series:
        """Without the leading parts that are 0."""
        while series.parts and self.is_zero(series.parts[0][1]):
            series = series._replace(parts=series.parts[1:])
        return series

    def suppose(self, statement: Statement) -> None:
        """The caller has shown that it holds at every large n, or with probability tending to 1."""
        if statement not in self.supposed:
            token = self.supposed[statement] = object()
            aside(self.k.search.learn, self.k._supposed(("holds", statement, self.values), token))

    def suppose_large(self, size: Size) -> None:
        """A size that tends to infinity is at least 1."""
        if not size.at_least(1) and grows(size, self.n):
            self.suppose(Ge(size_term(size), 1))

    # Placeholders

    def _placeholder(self, name: str, shape: Shape) -> Symbol:
        """One cannot stand for each term of a sum."""
        for term in self.in_hand[-1:]:
            self.need_closed(term)
        return Symbol(name, "constant", shape)

    def tending_to(self, limit: Term) -> Symbol:
        symbol = self._placeholder("s", limit.shape)
        self.limits[symbol] = limit
        return symbol

    def vanishing(self, shape: Shape) -> Symbol:
        return self.tending_to(zero(shape))

    def bounded(self, shape: Shape, law: Any = None) -> Symbol:
        symbol = self._placeholder("z", shape)
        self.tight[symbol] = law
        return symbol

    def stand_in(self, shape: Shape, series: Callable[[], Series]) -> Symbol:
        symbol = Symbol("v", "constant", shape)
        self.stand_ins[symbol] = series
        return symbol

    def is_settled(self, coefficient: Term) -> bool:
        """Whether it has a limit in probability."""
        return self.tight.keys().isdisjoint(coefficient.symbols)

    def limit(self, coefficient: Term) -> Term:
        """A coefficient that differs from this one by oₚ(1)."""
        return put(coefficient, self.limits)

    def of_size(self, bound: Series, root: Any, shape: Shape) -> Series:
        """A term whose norm is Oₚ of this power of the norm of the bound."""
        bound = self.stripped(bound)
        if not bound.parts:
            return Series(shape, (), bound.error and bound.error.to(root))
        order, lead = bound.parts[0]
        return exactly(self.vanishing(shape) if self.vanishes(lead) else self.bounded(shape), order.to(root))

    def vanishes(self, coefficient: Term) -> bool:
        return not self.limits.keys().isdisjoint(coefficient.symbols) and self.is_zero(self.limit(coefficient))

    def dominant(self, series: Series) -> tuple[Order, Term]:
        """The order of a series, and the limit of the term over its order."""
        parts = self.stripped(series).parts
        provided(parts and self.is_settled(parts[0][1]), "a term whose order is not known")
        return parts[0][0], self.limit(parts[0][1])


def put(term: Term, values: Mapping[Symbol, Term]) -> Term:
    """The term at these values, once any mean or derivative in it has been taken. No value holds another's symbol."""
    values = {symbol: new for symbol, new in values.items() if symbol in term.symbols}
    if not values:
        return term
    binding = [node for node in walk(term, unfold=True) if node.op in MOMENTS | DERIVATIVES | {"apply"}]
    for symbol, new in list(values.items()):
        above = (node for node in binding if symbol in node.symbols)
        if new.indices or any(new.random or node.op not in MOMENTS for node in above):
            term = at(term, symbol, values.pop(symbol))
    return substitute(term, values)


def _hypotheses(k: Context, values: Values) -> list[Fact]:
    """The parts of the assumptions and premises, except those about a symbol that has been given another value."""
    stated = [(token, statement) for token in k.hypotheses if (statement := _stated(token)) is not None]
    stated.sort(key=lambda pair: _written(pair[1]))  # a set has no order of its own
    changed = {symbol for symbol in values if symbol.kind != "index"}
    facts = (part for token, statement in stated for part in _parts(_hypothesis(("holds", statement, {}), token)))
    return [fact for fact in facts if changed.isdisjoint(fact.args[0].symbols)]


_written = lru_cache(maxsize=256)(str)


def _stated(token: object) -> Statement | None:
    if isinstance(token, Supposed) and token.claim[0] == "holds" and not token.claim[2]:
        premise: Statement = token.claim[1]
        return premise
    return token.statement if isinstance(token, Assumed) else None


def _parts(fact: Fact) -> Iterator[Fact]:
    if fact.args[0].op != "all":
        yield fact
        return
    for place in range(len(fact.args[0].args)):
        yield from _parts(conjunct(fact, place))
