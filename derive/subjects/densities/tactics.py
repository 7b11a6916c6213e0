"""The sign of a divergence, and reading an entropy back."""

from typing import Any

from derive.kernel.context import Values
from derive.kernel.polynomials import Letter
from derive.kernel.rules import SIGNS
from derive.search.base import Search
from derive.search.escalation import Goal
from derive.search.hooks import NEW_TERM, PREPARE, READ
from derive.search.state import Part
from derive.subjects.densities.formulas import DISCRETE, mean_and_variance
from derive.subjects.densities.rules import gibbs_inequality
from derive.subjects.densities.syntax import KL
from derive.subjects.laws.syntax import Normal
from derive.subjects.scalar_laws.syntax import Bernoulli, Uniform
from derive.terms.nodes import Term
from derive.terms.statements import Law

MAX_DIVERGENCES = 6
_FLATTEST = {"bernoulli": Bernoulli(1 / 2), "beta": Uniform(0, 1)}


class Divergences(Part):
    def __init__(self) -> None:
        self.written: list[tuple[Term, Values]] = []


@NEW_TERM("divergence")
def _note_divergence(s: Search, term: Term, values: Values) -> None:
    if (term, values) not in (written := s.own(Divergences).written):
        written.append((term, values))


@NEW_TERM("entropy")
def _note_entropy(s: Search, term: Term, values: Values) -> None:
    """It falls short of the greatest entropy of its kind by a divergence."""
    law = Law(term.data, term.args)
    if law.op in _FLATTEST:
        _note_divergence(s, KL(law, _FLATTEST[law.op]), values)
    if law.op not in ("normal", *DISCRETE) and (moments := mean_and_variance(law)):
        _note_divergence(s, KL(law, Normal(*moments)), values)


@PREPARE(turn=5)
def _divergences(s: Search, goal: Goal) -> bool | None:
    written = s.own(Divergences).written[-MAX_DIVERGENCES:] if goal.claim[0] in SIGNS else []
    for term, values in written:
        s.record(s.attempt(gibbs_inequality, s.k, term, values))
    return bool(written) or None


@READ("entropy")
def _read_entropy(reader: Any, letter: Letter, args: list[Term]) -> Term:
    return Term("entropy", tuple(args), letter.data)
