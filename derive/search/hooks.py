"""Where subjects put their tactics. The search runs those of a hook in turn, and knows none of them by name."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from types import GeneratorType
from typing import Any, Final, TypeVar

from derive.terms.origins import place_of, subject_being_imported

Tactic = TypeVar("Tactic", bound=Callable[..., Any])
STOP: Final[Any] = object()  # from a tactic: no later one need be tried


class Hook:
    """A tactic takes the search and the hook's arguments. It returns a result or None, or yields any number of them."""

    def __init__(self) -> None:
        self.tactics: dict[Hashable, list[tuple[int, str, int, Callable[..., Any]]]] = {}

    def __call__(self, *keys: Hashable, turn: int = 50, effort: int = 0) -> Callable[[Tactic], Tactic]:
        """Enter a tactic. Earlier turns go first, and it is tried only if the search may spend this much effort."""

        subject = subject_being_imported()

        def enter(tactic: Tactic) -> Tactic:
            for key in keys or [None]:
                entries = [*self.tactics.get(key, ()), (turn, subject, effort, tactic)]
                self.tactics[key] = sorted(entries, key=lambda entry: (entry[0], place_of(entry[1])))
            return tactic

        return enter

    def results(self, s: Any, *args: Any, key: Hashable = None) -> Iterator[Any]:
        for _, subject, effort, tactic in self.tactics.get(key, ()):
            if effort <= s.effort and subject not in s.dormant and (found := tactic(s, *args)) is not None:
                for each in found if type(found) is GeneratorType else (found,):
                    if each is STOP:
                        return
                    if each is not None:
                        yield each

    def first(self, s: Any, *args: Any, key: Hashable = None) -> Any:
        """The first of `results`, without the cost of a generator."""
        for _, subject, effort, tactic in self.tactics.get(key, ()):
            if effort <= s.effort and subject not in s.dormant and (found := tactic(s, *args)) is not None:
                if type(found) is not GeneratorType:
                    return None if found is STOP else found
                for each in found:
                    if each is not None:
                        return None if each is STOP else each
        return None

    def run(self, s: Any, *args: Any, key: Hashable = None) -> None:
        for _ in self.results(s, *args, key=key):
            pass


# Goals
EVIDENT = Hook()  # a claim, before anything else is tried → its fact, or False if it is plainly not true
FIND = Hook()  # by kind of claim, or "law" for a kind with no tactic: its reduced arguments → its fact
EQUALITY = Hook()  # a reduced polynomial with no denominator → the fact that it is 0
SOME_LAW = Hook()  # by family: a reduced polynomial → facts that it has such a law, whatever the parameters
MEAN = Hook()  # a term that may lack moments → a fact that gives its mean
PROOF = Hook()  # by the op of a statement that is not about polynomials: it, and its values → the fact that it holds

# Goals that do not yield at once
PREPARE = Hook()  # the goal → True, if it is worth trying again before any hint
HINT = Hook()  # a polynomial of the goal, and its letters that are new to the hints → facts that may bear on it
LAST_RESORT = Hook()  # the goal → its fact
CLASH = Hook()  # nothing → a fact that is absurd

# What becomes known
STATEMENT = Hook()  # by the op of a statement, or "any": the fact that it holds → other such facts
NEAR_INSTANCE = Hook()  # a statement under a condition, and positions that may not meet it → a fact all the same
ON_DEMAND = Hook()  # a statement with indices → True, if the subject takes its instances as they are needed
LEARN = Hook()  # by kind of fact, or "law": the fact
RESTATE = Hook()  # a zero, and the term that it can be solved for → zeros that say the same, as a list
NEW_LETTER = Hook()  # by kind of letter: the letter → False, if it is worth another look when more is known
NEW_TERM = Hook()  # by op: a written term, and the values of its symbols
PAIR = Hook()  # by the kind of either, or "any" while axes are written out: two neighbours → a zero with their product
TRACE = Hook()  # by its kind, or "any": a letter, and its trace → a zero with that trace

# Matching and reading back
MATCH = Hook()  # by op: a polynomial → lists of arguments at which the operator has that value
READ = Hook()  # by kind of letter, with the reader for the search: the letter, and its arguments as terms → its term
WRITTEN = Hook()  # a polynomial, and a term that has its indices → a term for the polynomial

# What the search takes kinds of letter for
OPAQUE = {"symmetric"}  # rules do not reach inside
SOLVABLE = {"inverse"}  # an equation is solved for one if it is the newest letter there
NEEDS_HINTS: set[str] = set()  # a long search is wasted until theorems about it are in hand
UNFOLDINGS: set[str] = set()  # theorems that spoil a normal form, so an equation proved by one is not kept as a rule
LETTER_OF = {"inv": "inverse", "pinv": "inverse"}  # where the kind of an operator's letter is not its own name
