"""The search as a tactic sees it. `engine.py` completes it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from copy import copy
from typing import Any, Self, TypeVar, cast

from derive.kernel.context import Context, Unproved
from derive.kernel.facts import Claim, Fact, rewritten
from derive.kernel.polynomials import Exhausted, Key, Letter, Poly, alphabet
from derive.search import doubt
from derive.search.hooks import EVIDENT, FIND
from derive.search.inference import use
from derive.search.rewrite_rules import Equation
from derive.search.state import Basis, Goals, Known, Part, Schemas, Written
from derive.search.zeros import MINUS, difference, multiple, polys_of
from derive.terms.sizes import Size
from derive.terms.theorems import Theorem

FULL_EFFORT = 5  # each move that branches takes one off; 0 allows only what is evident or known
MAX_NESTING = 40
Found = TypeVar("Found")
Own = TypeVar("Own", bound=Part)


class _AtEffort:
    """A class, since a generator takes three times as long to enter and leave."""

    __slots__ = ("effort", "search")

    def __init__(self, search: Search, effort: int) -> None:
        self.search, self.effort = search, effort

    def __enter__(self, *_: object) -> None:
        self.search.effort, self.effort = self.effort, self.search.effort

    __exit__ = __enter__


class Search(ABC):
    dormant: frozenset[str] = frozenset()  # the subjects whose tactics and theorems are not tried, even if loaded

    def __init__(self, k: Context) -> None:
        self.k, self.effort = k, FULL_EFFORT
        self.basis, self.known, self.written = Basis(), Known(), Written()
        self.schemas, self.goals = Schemas(), Goals()
        self._own: dict[type, Any] = {}

    def own(self, part: type[Own]) -> Own:
        """What a subject remembers for itself."""
        found: Own = self._own.get(part) or self._own.setdefault(part, part())
        return found

    def copy_for(self, context: Context) -> Self:
        other = copy(self)
        vars(other).update({name: held.copy() for name, held in vars(self).items() if isinstance(held, Part)})
        other.k, other._own = context, {part: held.copy() for part, held in self._own.items()}
        other.goals.failed.clear()
        return other

    def scratch(self) -> Self:
        """A copy to experiment in. Its facts hold here too."""
        return cast(Self, self.k.branch().search)

    @abstractmethod
    def reduction(self, poly: Poly) -> Fact | None:
        """A known zero that leaves the polynomial reduced when it is taken away; None if it is reduced."""

    @abstractmethod
    def settle(self) -> None:
        """Turn the waiting equations into rules."""

    @abstractmethod
    def consider(self, letter: Letter, *, again: bool = False) -> None:
        """Find out what can be known of a letter."""

    @abstractmethod
    def learn(self, fact: Fact) -> None:
        """Take in a fact, with the consequences that are worth having at once."""

    @abstractmethod
    def record(self, fact: Fact | None) -> None:
        """File a sign or a rank."""

    @abstractmethod
    def notice_subscript(self, position: Size) -> None:
        """Take the statements about indices at this position too."""

    @abstractmethod
    def escalate(self, claim: Claim) -> Fact | None:
        """Try harder and harder."""

    def reduced(self, poly: Poly) -> Poly:
        zero = self.reduction(poly)
        return poly if zero is None else poly - zero.poly

    def reduced_fact(self, fact: Fact) -> Fact:
        for j, poly in enumerate(polys_of((fact.kind, *fact.args))):
            if zero := self.reduction(poly):
                fact = difference(fact, zero) if fact.kind == "zero" else rewritten(fact, j, zero)
        return fact

    def recast(self, fact: Fact | None, *polys: Poly, effort: int = 1) -> Fact | None:
        """The same fact about polynomials that are equal to its own."""
        for j, poly in enumerate(polys):
            if fact is not None and fact.args[j] != poly:
                zero = self.find(("zero", fact.args[j] - poly), effort) if fact.args[j].shape == poly.shape else None
                fact = zero and rewritten(fact, j, zero)
        return fact

    def add(self, zero: Fact | None, lead: Key | None = None) -> bool:
        if zero is not None:
            self.basis.queue.append(Equation(zero, lead, owner=self.basis.introducing))
            self.settle()
        return zero is not None

    def define(self, letter: Letter, zero: Fact | None) -> bool:
        """Replace the letter from now on, by what this fact says it is."""
        return self.add(zero, next(iter(letter.poly.terms)))

    def introduce(self, poly: Poly) -> None:
        for letter in sorted(new) if (new := poly.letters.difference(self.basis.introduced)) else ():
            if letter not in self.basis.introduced:
                self.basis.introduced[letter] = None
                self.consider(letter)

    def reconsider(self, about: frozenset[Letter] | None = None) -> None:
        """Look again at the letters about which too little was known."""
        self.goals.failed.clear()
        for letter in dict.fromkeys(x for x in self.basis.unsettled if about is None or x in about):
            self.basis.unsettled = [other for other in self.basis.unsettled if other is not letter]
            self.consider(letter, again=True)

    def attempt(self, work: Callable[..., Found], *args: Any, **keywords: Any) -> Found | None:
        """A rule's result, or None if its conditions are not met."""
        try:
            return work(*args, **keywords)
        except Unproved:
            return None

    def by(self, theorem: Theorem, /, *premises: Fact, **values: Poly | Size) -> Fact | None:
        """An instance of the theorem, if the hypotheses after those that these facts are can be shown."""
        return self.attempt(use, self.k, theorem, premises, values)

    def by_any(self, theorems: Iterable[Theorem], /, **values: Poly | Size) -> Fact | None:
        return next(filter(None, (self.by(theorem, **values) for theorem in theorems)), None)

    def at_effort(self, effort: int) -> _AtEffort:
        return _AtEffort(self, effort)

    @contextmanager
    def share(self, fraction: float) -> Iterator[None]:
        """Let the block spend only this much of the budget that is left, and stop quietly when it has."""
        state = alphabet.get()
        held = state.budget - int(state.budget * fraction)
        state.budget -= held
        try:
            yield
        except Exhausted as spent:
            state.budget, self.goals.interrupted = 0, True
            if isinstance(spent, doubt.KnownFalse):
                raise
        finally:
            state.budget += held

    def find(self, claim: Claim, effort: int | None = None) -> Fact | None:
        goals = self.goals
        if (fact := goals.proved.get(claim)) is not None:
            return fact
        effort = self.effort if effort is None else max(0, min(effort, self.effort))
        if goals.failed.get(claim, -1) >= effort or claim in goals.open or len(goals.open) > MAX_NESTING:
            return None
        alphabet.get().spend(10)
        if (doubts := doubt.current.get()) is not None:
            doubts.note_goal()
        if (evident := EVIDENT.first(self, claim)) is not None:
            return evident or None
        before, self.effort = self.effort, effort
        goals.open.append(claim)
        try:
            outermost = effort == FULL_EFFORT and len(goals.open) == 1
            fact = self.escalate(claim) if outermost else self.search_for(claim)
        finally:
            goals.open.pop()
            self.effort = before
        if fact is None:
            goals.failed[claim] = effort
        elif claim[0] != "zero":
            goals.proved[claim] = fact
        return fact

    def search_for(self, claim: Claim) -> Fact | None:
        """One try with what is known, on the reduced form of the claim."""
        zeros = [self.reduction(poly) for poly in polys_of(claim)]
        if not any(zeros):
            return self.goals.proved.get(claim) or self._by_tactics(claim)
        if claim[0] == "zero" and zeros[0] and zeros[0].poly == claim[1]:
            return zeros[0]
        changes = iter(zeros)

        def put(arg: Any) -> Any:
            if isinstance(arg, tuple):
                return tuple(map(put, arg))
            return arg - zero.poly if (zero := next(changes)) else arg

        simple = (claim[0], *map(put, claim[1:]))
        if len(claim) == 2 and claim[1] in self.written.origins:
            self.written.origins.setdefault(simple[1], self.written.origins[claim[1]])
        fact = self.goals.proved.get(simple) or self._by_tactics(simple)
        for j, zero in enumerate(zeros):
            if fact and zero:
                fact = rewritten(fact, j, multiple(MINUS, zero))
        return fact

    def _by_tactics(self, claim: Claim) -> Fact | None:
        own = claim[0] in FIND.tactics
        found: Fact | None = FIND.first(self, *claim[own:], key=claim[0] if own else "law")
        return found
