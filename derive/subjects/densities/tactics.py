"""The sign of a divergence, and reading an entropy back."""

from collections.abc import Iterator
from typing import Any

from derive.kernel.context import Values
from derive.kernel.facts import Fact
from derive.kernel.polynomials import Letter, Poly
from derive.search.base import Search
from derive.search.hooks import HINT, NEW_TERM, READ
from derive.search.state import Part
from derive.subjects.densities.rules import gibbs_inequality
from derive.subjects.order.signs import SIGN
from derive.terms.nodes import Term

MAX_DIVERGENCES = 6


class Divergences(Part):
    def __init__(self) -> None:
        self.written: list[tuple[Term, Values]] = []


@NEW_TERM("divergence")
def _note_divergence(s: Search, term: Term, values: Values) -> None:
    if (term, values) not in (written := s.own(Divergences).written):
        written.append((term, values))


def _signs(s: Search) -> Iterator[Fact]:
    for term, values in s.own(Divergences).written[: -MAX_DIVERGENCES - 1 : -1]:
        if fact := s.attempt(gibbs_inequality, s.k, term, values):
            yield fact


@SIGN(turn=15)
def _of_divergence(s: Search, poly: Poly, kind: str) -> Iterator[Fact] | None:
    is_goal = len(s.goals.open) == 1 and s.own(Divergences).written
    return (fact for fact in map(s.reduced_fact, _signs(s)) if fact.poly == poly) if is_goal else None


@HINT(turn=5)
def _divergences(s: Search, goal: Poly, letters: list[Letter]) -> Iterator[Fact] | None:
    return _signs(s) if any(letter.kind == "log" for letter in letters) else None


@READ("entropy")
def _read_entropy(reader: Any, letter: Letter, args: list[Term]) -> Term:
    return Term("entropy", tuple(args), letter.data)
