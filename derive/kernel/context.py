"""The hypotheses in force, and the only door between the kernel and the search."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from copy import copy
from typing import Any, Protocol

from derive.kernel.facts import Claim, Fact, _hypothesis, aside, read
from derive.kernel.polynomials import Poly, require, sized
from derive.terms.nodes import Node, Symbol, Term, ops_in, walk
from derive.terms.registry import LAWS
from derive.terms.sizes import Size
from derive.terms.statements import Law, Statement

Values = dict[Symbol, Any]  # a Size for an index, a Poly for any other symbol


class Unproved(Exception):  # noqa: N818
    """The search did not find what a rule needs. Its args are that claim, or a phrase for what has no rule."""


def provided(condition: object, what: str) -> None:
    """A condition that the search may try its luck with. To break one of `require` is a fault in the search."""
    if not condition:
        raise Unproved(what)


class Search(Protocol):
    """Nothing that it returns is believed until it is checked."""

    def find(self, claim: Claim) -> Fact | None: ...
    def reduction(self, poly: Poly) -> Fact | None: ...
    def proof_of(self, statement: Statement, values: Values) -> Fact | None: ...
    def mean_of(self, core: Poly) -> Fact | None: ...
    def learn(self, fact: Fact) -> None: ...
    def notice_term(self, term: Term, values: Values, poly: Poly) -> None: ...
    def notice_subscript(self, position: Size) -> None: ...
    def copy_for(self, context: Context) -> Search: ...


class Supposed:
    """The token of a claim that is taken to hold in one branch."""

    def __init__(self, claim: Claim) -> None:
        self.claim = claim


def heavy_symbols(assumptions: Sequence[Statement]) -> frozenset[Symbol]:
    """The random symbols given a law that lacks some moment, and those that an assumption links with them."""
    if all(LAWS[op].has_all_moments for assumption in assumptions for op in ops_in(assumption) if op in LAWS):
        return frozenset()
    heavy: set[Symbol] = set()
    linked = []
    for node in (node for assumption in assumptions for node in walk(assumption) if isinstance(node, Statement)):
        random = {s for s in node.symbols if s.kind == "random"}
        if any(isinstance(arg, Law) and not LAWS[arg.op].has_all_moments for arg in node.args):
            heavy |= random
        elif node.op not in ("all", "almost_surely", "independent"):
            linked.append(random)
    while more := {s for group in linked if group & heavy for s in group} - heavy:
        heavy |= more
    return frozenset(heavy)


class Context:
    search: Search

    def __init__(self, heavy: frozenset[Symbol] = frozenset()) -> None:
        self.heavy = heavy  # the random symbols whose moments need not be finite
        self.hypotheses: frozenset[object] = frozenset()
        self.values: dict[Any, Fact] = {}

    def may_lack_moments(self, node: Node) -> bool:
        """Whether one of its symbols may."""
        return any(symbol in self.heavy or not symbol.moments for symbol in node.symbols)

    def branch(self) -> Context:
        child = copy(self)
        child.values = dict(self.values)
        child.search = self.search.copy_for(child)
        return child

    def _supposed(self, claim: Claim, token: object) -> Fact:
        self.hypotheses |= {token}
        return _hypothesis(claim, token)

    def supposing(self, claim: Claim, work: Callable[[Context], Fact]) -> Fact:
        """What the work shows in a branch where the claim holds. It becomes a premise, with that claim discharged."""
        inner, token = self.branch(), Supposed(claim)
        aside(inner.search.learn, inner._supposed(claim, token))
        fact = work(inner)
        read(fact, fact.kind, _without=frozenset({token}))
        return fact

    def admitted(self, fact: Fact, kind: str) -> Any:
        """The args of a fact from the search, once the sizes that it takes to be at least 1 are shown to be."""
        owed: frozenset[Any] = fact.uses - self.hypotheses
        args = read(fact, kind, _without=owed)
        for size in sorted(owed, key=repr) if owed else ():
            require(type(size) is Size, "a fact must rest on hypotheses in force")
            self.need_at_least(size, 1)
        return args

    def ask(self, *claim: Any) -> bool:
        fact = aside(self.search.find, claim)
        if fact is not None:
            require(self.admitted(fact, claim[0]) == claim[1:], "the fact found must be the one asked for")
        return fact is not None

    def need(self, *claim: Any) -> None:
        if not self.ask(*claim):
            raise Unproved(*claim)

    def need_equal(self, left: Poly, right: Poly) -> None:
        if left != right:
            self.need("zero", left - right)

    def tidy(self, poly: Poly) -> Poly:
        """An equal polynomial, as simple as the search can make it."""
        zero = aside(self.search.reduction, poly)
        return poly if zero is None else poly - self.admitted(zero, "zero")[0]

    def at_least(self, size: Size, bound: int = 0) -> bool:
        if size.number is not None:
            return size.number >= bound
        if size.at_least(bound):
            return True
        return self.is_evident(size, bound) or self.ask("semidefinite", sized(size - bound))

    def is_evident(self, size: Size, bound: int = 0) -> bool:
        """That it is at least the bound, by the ranges of its points alone."""
        return size.is_never_below(bound, lambda point: self.at_least(point.count, 1))

    def need_at_least(self, size: Size, bound: int = 0) -> None:
        if not self.at_least(size, bound):
            raise Unproved("semidefinite", sized(size - bound))
