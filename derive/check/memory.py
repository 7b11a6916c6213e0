"""Proofs remembered from one run of a file to the next, so that a preview need not wait for unchanged steps.

Each run makes new symbols, so a statement is known by a key that describes it up to renaming. A remembered proof stays
true, but a fresh search might no longer find it: a run that recalls is followed by one that does not.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, cast

from derive.check.prover import BUDGET, Attempt, Prover
from derive.terms.nodes import Function, Node, Symbol, Term, size_term
from derive.terms.statements import Statement

_current: ContextVar[tuple[Memory, bool] | None] = ContextVar("memory", default=None)


def new_prover() -> Prover:
    current = _current.get()
    return _RememberingProver(*current) if current else Prover()


def recalling() -> bool:
    """Whether this run is only for a preview, which shows no warnings."""
    current = _current.get()
    return current is not None and current[1]


class Memory:
    def __init__(self) -> None:
        self.before_search: Callable[[], None] = lambda: None  # may raise, to give up a run that is out of date
        self.numbers: dict[Hashable, int] = {}
        self.proofs: dict[Hashable, tuple[list[int], tuple[str, ...]]] = {}  # with the positions of their assumptions
        self.failed_guesses: set[Hashable] = set()

    @contextmanager
    def in_use(self, *, recall: bool) -> Iterator[None]:
        """Within this, proofs are remembered; and with `recall`, those remembered are not searched for again."""
        token = _current.set((self, recall))
        try:
            yield
        finally:
            _current.reset(token)


class _Keys:
    """Numbers for the nodes of one scope. Different symbols get different numbers, even if they share a name."""

    def __init__(self, numbers: dict[Hashable, int], outer: _Keys | None = None) -> None:
        self._numbers = numbers
        self._known: dict[Node | Function, int] = dict(outer._known) if outer else {}
        self._names: Counter[str] = Counter(outer._names if outer else ())

    def __call__(self, value: Any) -> Hashable:
        if isinstance(value, tuple):
            return tuple(map(self, value))
        if not isinstance(value, Node | Function):
            return cast(Hashable, value)
        if value not in self._known:
            self._known[value] = self._numbers.setdefault(self._described(value), len(self._numbers))
        return ("node", self._known[value])

    def _described(self, value: Node | Function) -> Hashable:
        if isinstance(value, Function):
            return self(("function", value.parameter, value.body))
        if not isinstance(value, Symbol):
            return self((value.op, value.args, value.data))
        if value.kind == "defined":
            return self(("defined", value.body))
        extent = (value.low, value.high) if value.kind == "index" else tuple(map(size_term, value.shape))
        self._names[value.name] += 1
        return self((value.kind, value.name, self._names[value.name], value.positive, extent))


class _RememberingProver(Prover):
    def __init__(self, memory: Memory, recall: bool) -> None:
        super().__init__()
        self._memory, self._recall, self._key = memory, recall, _Keys(memory.numbers)
        self._given: tuple[Statement, ...] = ()
        self._given_key: Hashable = ()
        self._owed: list[Statement] = []  # recalled, and not yet facts of the kernel

    def fork(self) -> Prover:
        other = cast(_RememberingProver, super().fork())
        other._key, other._owed = _Keys(self._memory.numbers, self._key), self._owed.copy()
        return other

    def assume(self, statement: Statement, budget: int = BUDGET) -> None:
        self._given += (statement,)
        self._given_key = (self._given_key, self._key(statement))
        if not self._recall:
            self._catch_up()

    def _catch_up(self) -> None:
        for statement in self._given[len(self.assumptions) :]:
            super().assume(statement)

    def prove(self, statement: Statement, keep: bool = True, budget: int = BUDGET) -> Attempt:
        memory, key = self._memory, (self._given_key, self._key(statement))
        if self._recall and key in memory.proofs:
            self._owed += [statement] * keep
            positions, rules = memory.proofs[key]
            return Attempt(True, tuple(self._given[k] for k in positions), rules)
        if self._recall and (key, budget) in memory.failed_guesses:
            return Attempt(False)
        memory.before_search()
        self._catch_up()
        while self._owed and budget >= BUDGET and keep:
            super().prove(self._owed.pop(0))
        attempt = super().prove(statement, keep, budget)
        if attempt.proved:
            memory.proofs[key] = [self._given.index(each) for each in attempt.rests_on], attempt.rules
        elif not keep and budget < BUDGET:
            memory.failed_guesses.add((key, budget))
        return attempt

    def simplest(self, term: Term, budget: int = BUDGET) -> Term:
        self._catch_up()
        return super().simplest(term, budget)

    def contradiction(self) -> tuple[Statement, ...] | None:
        self._catch_up()
        return super().contradiction()
