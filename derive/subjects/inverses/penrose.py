"""Equalities that have pseudo-inverses in them: by the Penrose equations, and by long rewriting."""

from collections.abc import Callable, Iterator
from functools import partial

from derive.kernel.facts import Fact, rewritten, transposed
from derive.kernel.polynomials import Poly, constant, identity
from derive.kernel.rules import evident
from derive.search.base import FULL_EFFORT, Search
from derive.search.equalities import either_way
from derive.search.groebner.words import Words, is_between_words, linked_equations
from derive.search.hooks import EQUALITY, FIND
from derive.search.inference import by
from derive.search.rewrite_rules import quotient
from derive.search.state import Part
from derive.search.zeros import MINUS, multiple
from derive.subjects.inverses.rules import fredholm_alternative, null, null_space
from derive.subjects.inverses.theorems import projection_fixes, pseudo_inverse_is_unique
from derive.subjects.order.theorems import vanishing_form

Way = tuple[list[Poly], Callable[..., Fact | None]]  # what is to be 0, and the goal from the facts that it is


class Completed(Part):
    def __init__(self) -> None:
        self.goals: set[Poly] = set()


def solved_for(poly: Poly, kind: str) -> Iterator[tuple[Poly, Poly, Poly]]:
    """For each matrix letter of this kind that stands alone: its argument, its value, and its coefficient."""
    for key, c in poly.terms.items() if not poly.is_scalar else ():
        letter = Poly(poly.shape, {key: 1}).letter
        if letter and letter.kind == kind:
            argument = letter.args[0] if letter is letter.base else letter.args[0].T
            yield argument, letter.poly - poly * quotient(1, c), constant(c)


def _by_uniqueness(s: Search, poly: Poly, matrix: Poly, value: Poly, scale: Poly, *premises: Fact) -> Fact | None:
    fact = s.by(pseudo_inverse_is_unique, *premises, X=matrix, G=value)
    return fact and s.recast(multiple(scale, fact), poly)


@EQUALITY(turn=30, effort=2)
def _by_penrose_equations(s: Search, poly: Poly) -> Iterator[Fact | None]:
    for matrix, value, scale in solved_for(poly, "inverse"):
        if not s.find(("injective", matrix), 0):
            with s.at_effort(s.effort - 1):
                fact = _by_uniqueness(s, poly, matrix, value, scale)
            yield fact


@FIND("zero", turn=40, effort=2)
def _before_denominators_are_cleared(s: Search, poly: Poly) -> Iterator[Fact | None] | None:
    """Afterwards the pseudo-inverse would no longer stand alone."""
    return None if poly.letters.isdisjoint(s.basis.units) else _by_penrose_equations(s, poly)


def _from_gram_matrix(poly: Poly, square: Fact) -> Fact:
    """D = 0, from DD′ = 0."""
    below = rewritten(evident(constant(0)), 0, multiple(None, square, traced=True))
    return transposed(by(vanishing_form, evident(identity(poly.shape[1])), below, U=poly.T))


def _ways(s: Search, poly: Poly) -> Iterator[Way]:
    yield [poly], lambda fact: fact
    for matrix, value, scale in solved_for(poly, "inverse"):
        left, right = matrix * value, value * matrix
        equations = [left * matrix - matrix, right * value - value, left.T - left, right.T - right]
        yield equations, partial(_by_uniqueness, s, poly, matrix, value, scale)
    yield [poly * poly.T], partial(_from_gram_matrix, poly)
    yield [poly.T * poly], lambda square: transposed(_from_gram_matrix(poly.T, square))


def _rewritten_at_length(s: Search, poly: Poly, *more: Fact) -> Fact | None:
    if not is_between_words(poly) or poly in (tried := s.own(Completed).goals):
        return None
    tried.add(poly)
    ways = list(_ways(s, poly))
    options = [polys for polys, _ in ways]
    equations = [*more, *linked_equations(s, [poly, *(fact.poly for fact in more)])]
    with s.share(0.9):
        words = Words(equations, [each for polys in options for each in polys], _from_gram_matrix)
        found = words.first_shown(options)
        return found and ways[found[0]][1](*found[1])
    return None


@EQUALITY(turn=15, effort=FULL_EFFORT)
def _by_long_rewriting(s: Search, poly: Poly) -> Fact | None:
    if not is_between_words(poly):
        return None
    return either_way(s, poly, _as_projection) or _rewritten_at_length(s, poly)


def _as_projection(s: Search, poly: Poly) -> Fact | None:
    """XX⁺V = V says that V is in the column space of X, and that can be shown without X⁺."""
    for letter in [x for _, word in poly.terms for x in word if x.kind == "inverse" and not x.args[0].letter]:
        matrix = letter.args[0] if letter is letter.base else letter.args[0].T
        for columns in [term for term in poly.summands() if letter.base not in term.letters]:
            if matrix.shape[0] is columns.shape[0] and s.reduced(columns - matrix * letter.poly * columns) == poly:
                spanned = _spanned(s, columns, matrix)
                return spanned and s.recast(multiple(MINUS, by(projection_fixes, spanned)), poly)
    return None


@FIND("spanned", turn=60, effort=FULL_EFFORT)
def _spanned(s: Search, columns: Poly, poly: Poly) -> Fact | None:
    """V′N = 0 for the projection N on the null space of X′."""
    known = null_space(poly.T)
    zero = _rewritten_at_length(s, columns.T * null(poly.T), known) if is_between_words(known.poly) else None
    if zero is None:
        return None
    s.goals.proved["zero", zero.poly] = zero
    return s.attempt(fredholm_alternative, s.k, columns, poly)
