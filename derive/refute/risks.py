"""The words in which an operator says where it may not exist. They steer the search, and are never evidence."""

from collections.abc import Callable
from functools import lru_cache

from derive.refute.forms import law_in
from derive.terms.nodes import MAX_DEPTH, Node, Symbol, Term, number, unwrapped, walk
from derive.terms.registry import DERIVATIVES
from derive.terms.statements import Eq, Statement, conjuncts

# By subject: equations, each of which makes a square matrix singular.
SINGULARITIES: dict[str, Callable[[Term], list[Statement]]] = {}


class Circumstances:
    """A claim, and what its assumptions say in so many words."""

    def __init__(self, claim: Node, assumptions: tuple[Statement, ...]) -> None:
        facts = conjuncts(assumptions, almost_sure=True)
        self.parts = list(walk(claim, unfold=True))
        self.differentiates = any(part.op in DERIVATIVES for part in self.parts)
        self.laws = [law for law in map(law_in, facts) if law]
        self._invertible = {unwrapped(fact.args[0]) for fact in facts if _says_invertible(fact)}
        self._of_full_rank = {unwrapped(fact.args[0]) for fact in facts if fact.op == "column_rank"}
        strict = (fact.args for fact in facts if fact.op == "gt")
        self._positive_sizes = {more.size - less.size for more, less in strict if more.size and less.size}

    def is_invertible(self, term: Term) -> bool:
        term = unwrapped(term)
        if term.op == "mul" and unwrapped(term.args[1]) in self._of_full_rank and term.args[0].op == "transpose":
            return term.args[0].args[0] is term.args[1]
        return term in self._invertible or term.size in self._positive_sizes or _is_evidently_positive(term)


def _says_invertible(fact: Statement) -> bool:
    return fact.op in ("definite", "invertible") or (fact.op in ("gt", "ne") and fact.args[1] is number(0))


@lru_cache(maxsize=1024)
def _is_evidently_positive(term: Term) -> bool:
    term = unwrapped(term)
    if term.op == "power":
        return _is_evidently_positive(term.args[0])
    if term.op in ("mul", "add", "div"):
        return all(map(_is_evidently_positive, term.args))
    return term.size.at_least(1) if term.size else isinstance(term, Symbol) and term.positive


def never(term: Term, circumstances: Circumstances) -> bool:
    return False


def anywhere(term: Term, circumstances: Circumstances) -> bool:
    return True


def if_it_may_be_empty(term: Term, circumstances: Circumstances) -> bool:
    return not all(length.at_least(1) for length in term.shape)


def where_zero(term: Term) -> list[Statement]:
    return [Eq(term, 0)] if _can_be_steered(term) else []


def where_singular(term: Term) -> list[Statement]:
    if term.is_scalar:
        return where_zero(term)
    if not _can_be_steered(term):
        return []
    return [aim for subject in sorted(SINGULARITIES) for aim in SINGULARITIES[subject](term)]


def _can_be_steered(term: Term) -> bool:
    return bool(term.symbols) and not term.indices and term.depth < MAX_DEPTH - 4 and not _is_evidently_positive(term)
