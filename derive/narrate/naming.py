"""The kernel's form of a term, put back in the author's names."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from derive.narrate.algebra import factor, lead_with_plus
from derive.narrate.equations import Equation, equations_of, replaced
from derive.narrate.forms import DERIVATIVES, SUMS, Part, part_of, parts_of, tidy
from derive.narrate.moves import factors_in, length
from derive.terms.nodes import Symbol, Term
from derive.terms.sizes import SCALAR
from derive.terms.statements import Statement

_LONGEST = 150
_MOST_NAMES = 24


def in_names(
    term: Term, names: Sequence[Symbol], reduced: Callable[[Term], Term], hypotheses: Iterable[Statement] = ()
) -> Term:
    """The term itself, unless a name, or a symbol that a hypothesis gives, shortens it."""
    if length(term) > _LONGEST:
        return term
    given = [x for each in hypotheses for x in equations_of(each) if isinstance(x.right, Symbol) and x.shortens]
    useful = [name for name in names if name.symbols <= term.symbols.union(*(x.right.symbols for x in given))]
    equations = given + [each for name in reversed(useful[-_MOST_NAMES:]) for each in _spellings(name, reduced)]

    def folded(line: Term) -> Term:
        fitting = (each for each in equations if each.left.symbols <= line.symbols)
        best = min((replaced(line, each, DERIVATIVES) for each in fitting), key=length, default=line)
        return folded(best) if length(best) < length(line) else line

    if not equations:
        return term
    start = tidy(term)
    best = min(map(folded, [start, *(move.term for move in factor(start))]), key=length)
    best = min((best, *(folded(move.term) for move in factor(best))), key=length)
    if not any(isinstance(each, Symbol) and each not in factors_in(start) for each in factors_in(best)):
        return term
    return next((move.term for move in lead_with_plus(best)), best)


def _spellings(name: Symbol, reduced: Callable[[Term], Term]) -> list[Equation]:
    found = []
    for body in dict.fromkeys((tidy(name.body), tidy(reduced(name)))):
        part = part_of(body)
        if length(body) > 1 and parts_of(body) and factors_in(body):
            has_core = part.word and (part.scalars or part.word[0].op in SUMS)
            scale = part.coefficient if has_core else Part(SCALAR).term
            found.append(Equation(tidy(body / scale), tidy(name / scale), ()))
    return found
