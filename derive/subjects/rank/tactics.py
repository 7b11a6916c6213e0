"""What is known of a rank."""

from collections.abc import Iterator

from derive.kernel.facts import Fact
from derive.kernel.letters import inverse
from derive.kernel.polynomials import Letter, Poly, factored, identity, trace
from derive.search.base import Search
from derive.search.escalation import Goal
from derive.search.forms import two_factors
from derive.search.hooks import EQUALITY, HINT, MATCH, NEEDS_HINTS, NEW_LETTER, PREPARE, SOLVABLE, Hook
from derive.search.inference import by
from derive.search.written import products, written_as
from derive.search.zeros import MINUS, cancelled, multiple
from derive.subjects.inverses.closed_forms import block_by_block, by_schur_complement
from derive.subjects.inverses.injectivity import FULL_RANK
from derive.subjects.order.gram import weights
from derive.subjects.rank import generalised  # noqa: F401  (it enters its own tactics)
from derive.subjects.rank.theorems import (
    cochran_ranks,
    frobenius_inequality,
    full_rank,
    positive_rank,
    rank_after_injection,
    rank_as_trace,
    rank_bounds,
    rank_by_span,
    rank_of_multiple,
    rank_zero,
    sylvester_inequality,
)

GENERALISED_INVERSE = Hook()  # a matrix A whose rank is in a stubborn goal → guesses at a G with AGA = A
SOLVABLE.add("rank")
NEEDS_HINTS.add("rank")


def _by_trace(s: Search, poly: Poly, other: Poly) -> Fact | None:
    with s.at_effort(1):
        return s.by(rank_as_trace, A=poly, G=other)


@NEW_LETTER("rank")
def _new_rank(s: Search, letter: Letter) -> bool:
    poly = letter.args[0]
    for theorem in rank_bounds:
        s.record(by(theorem, A=poly))
    with s.at_effort(1):
        s.record(s.by(positive_rank, A=poly))
    for left, right in [factored(poly), *two_factors(poly), *((b.T, a.T) for a, b in two_factors(poly))]:
        if left.number != 1 and right.number is None and (injective := s.find(("injective", left), 1)):
            return s.define(
                letter, by(rank_of_multiple if left.is_scalar else rank_after_injection, injective, C=right)
            )
    return any(s.define(letter, _by_trace(s, poly, other)) for other in _generalised_inverses(s, poly))


def _generalised_inverses(s: Search, poly: Poly) -> Iterator[Poly]:
    if poly.is_square:
        yield inverse(factored(poly)[0]) * identity(poly.shape[0])
        yield identity(poly.shape[0])
        yield from (known for known in list(s.known.signs) if known.shape == poly.shape)
    if any(x.kind == "inverse" and x.args[0] in (poly, poly.T) for x in s.basis.introduced):
        yield inverse(poly)
    for gram in (x for x in list(s.basis.introduced) if x.kind == "inverse" and poly.letters <= x.inside):
        if gram.args[0] == poly.T * poly:
            yield gram.poly * poly.T
        elif gram.args[0] == poly * poly.T:
            yield poly.T * gram.poly
    if blocks := block_by_block(s, poly):
        yield blocks
    if s.find(("injective", poly), 2) or s.find(("injective", poly.T), 2):
        yield inverse(poly)


@PREPARE(turn=40)
def _as_traces(s: Search, goal: Goal) -> None:
    """Each rank that has been met as a trace, now that more may be known: its value may be in an assumption."""
    for letter in [letter for letter in s.basis.introduced if letter.kind == "rank"]:
        with s.share(0.1), s.at_effort(2):
            poly = s.reduced(letter.args[0])
            for other in _generalised_inverses(s, poly) if poly else ():
                if s.add(_by_trace(s, poly, other) or _by_completing(s, poly, other)):
                    break


@PREPARE(turn=41)
def _complementary_ranks(s: Search, goal: Goal) -> bool | None:
    """Parts of the identity whose ranks add up are idempotent."""
    ranked = [s.reduced(x.args[0]) for x in s.basis.introduced if x.kind == "rank" and x.args[0].is_square]
    parts = [poly for poly in ranked if not poly.is_scalar and identity(poly.shape[0]) - poly in ranked]
    with s.share(0.1), s.at_effort(1):
        return any(s.add(s.by(cochran_ranks, S=poly)) for poly in parts if s.reduced(poly * poly - poly)) or None
    return None


def _by_completing(s: Search, poly: Poly, other: Poly) -> Fact | None:
    """AGA = A follows from AGAG = AG when G is invertible."""
    regular = s.known.injectives.get(other.T)
    product = other.T * (poly * other * poly - poly).T
    if not regular or not other.is_square or not (zero := s.find(("zero", product), 0)):
        return None
    s.add(cancelled(zero, regular[0], (poly * other * poly - poly).T))
    return _by_trace(s, poly, other)


@MATCH("rank")
def _transposed_argument(s: Search, poly: Poly) -> list[Poly] | None:
    return [poly.letter.args[0].T] if poly.letter and poly.letter.kind == "rank" else None


@HINT(turn=31)
def _spans(s: Search, goal: Poly, letters: list[Letter]) -> Iterator[Fact | None]:
    """Inequalities between the ranks in a goal."""
    polys = [letter.args[0] for letter in letters if letter.kind == "rank"]
    for poly, side in [(each, side) for each in polys for side in (each, each.T)]:
        for other in (x for each in polys if each != poly for x in (each, each.T) if x.shape[0] is side.shape[0]):
            yield _within(s, side, other)
            if not s.reduced(other.T * side):
                yield by(sylvester_inequality, A=other.T, C=side)
        for _, right in [*written_as(s, side, "add"), *((a, -b) for a, b in written_as(s, side, "sub"))]:
            yield _within(s, right, -right)
        for left, right in [*two_factors(side), *(parts for parts in products(s, side) if len(parts) == 2)]:
            if left.shape[1] is right.shape[0] and right.number is None:
                for small, large in ((side, left), (left, side), (side.T, right.T), (right.T, side.T)):
                    yield _within(s, small, large)


@HINT(turn=31)
def _of_three_factors(s: Search, goal: Poly, letters: list[Letter]) -> Iterator[Fact]:
    polys = [side for letter in letters if letter.kind == "rank" for side in (letter.args[0], letter.args[0].T)]
    for whole in polys:
        for first, rest in (pair for pair in two_factors(whole) if pair[1] in polys):
            for middle, last in two_factors(rest):
                if middle in polys and (first.shape[1], middle.shape[1]) == (middle.shape[0], last.shape[0]):
                    yield by(frobenius_inequality, A=first, C=middle, D=last)


@HINT(turn=32)
def _traces(s: Search, goal: Poly, letters: list[Letter]) -> Iterator[Fact | None]:
    """Each rank in a goal, as a trace."""
    polys = [letter.args[0] for letter in letters if letter.kind == "rank"]
    for poly in polys:
        for side in (poly, poly.T):
            if (gram := s.reduced(side.T * side)) and inverse(gram).letters & goal.inside:
                yield s.by(rank_as_trace, A=side, G=inverse(gram) * side.T)
        if schur := by_schur_complement(s, poly):
            yield _by_trace(s, poly, schur[0])
        yield from (_by_trace(s, poly, other) for other in GENERALISED_INVERSE.results(s, poly))
    if any(letter.kind in ("selector", "kron", "inverse") for letter in goal.inside):
        yield from (_by_trace(s, poly, inverse(poly)) for poly in polys)


@FULL_RANK(turn=81, effort=2)
def _by_rank(s: Search, poly: Poly) -> Fact | None:
    if not any(letter.kind == "rank" for letter in s.basis.introduced):
        return None
    with s.at_effort(1):
        return s.by(full_rank, A=poly)


@EQUALITY(turn=81, effort=3)
def _by_rank_zero(s: Search, poly: Poly) -> Fact | None:
    """If RZR = R and tr RZ = 0, then R has rank 0."""
    for side in (poly, -poly) if poly.is_square and not poly.is_scalar and len(poly.terms) <= 8 else ():
        for other in [identity(poly.shape[0]), *(fact.poly for fact in weights(s, poly))]:
            if not s.reduced(trace(side * other)) and not s.reduced(s.reduced(side * other) * side - side):
                work = s.scratch()
                work.add(work.by(rank_as_trace, A=side, G=other))
                return (fact := work.by(rank_zero, A=side)) and multiple(None if side is poly else MINUS, fact)
    return None


def _within(s: Search, small: Poly, large: Poly) -> Fact | None:
    with s.share(0.1):
        spanned = s.find(("spanned", small, large), 3)
        return spanned and by(rank_by_span, spanned)
    return None
