"""Generalised inverses that are given by an equation, and spans that are shown by a product."""

from collections.abc import Iterator

from derive.kernel.facts import Fact
from derive.kernel.polynomials import Letter, Poly, identity, spelled
from derive.kernel.rules import evident
from derive.search.base import Search
from derive.search.consequences import follow
from derive.search.hooks import FIND, LEARN, NEW_LETTER
from derive.search.written import written_as
from derive.search.zeros import multiple
from derive.subjects.inverses.rules import fredholm_alternative, null, null_space
from derive.subjects.order.gram import vanishes
from derive.subjects.rank.theorems import rank_as_trace
from derive.terms.sizes import ONE


@LEARN("zero", turn=55)
def _cancel_in_gram_matrix(s: Search, zero: Fact) -> None:
    """From X'XR = 0, XR = 0."""
    for side in dict.fromkeys((zero.poly, zero.poly.T)) if len(zero.poly.terms) > 1 else ():
        starts = {word[:2] for _, word in side.terms}
        if len(starts) > 1 or len(start := starts.pop()) < 2 or start[0] is not start[1].T:
            continue
        if ONE not in start[1].shape and start[1].poly not in s.known.injectives:
            rest = Poly((start[1].shape[0], side.shape[1]), {(m, word[1:]): c for (m, word), c in side.terms.items()})
            with s.share(0.1):
                follow(s, vanishes(s, evident(identity(rest.shape[0])), rest))


@NEW_LETTER("rank", turn=40)
def _rank_by_given_inverse(s: Search, letter: Letter) -> bool | None:
    """If a rule says that AGA = A, the rank of A is tr AG."""
    own = letter.args[0].letter
    for word in [rule.lead[1] for rule in s.basis.rules] if own else ():
        for side in dict.fromkeys((word, tuple(x.T for x in word[::-1]))):
            if len(side) > 3 and side[0] is own is side[-1] and not any(x.kind == "inverse" for x in side):
                with s.at_effort(0):
                    zero = s.by(rank_as_trace, A=letter.args[0], G=spelled(side[1:-1], ONE))
                if s.define(letter, zero):
                    return True
    return None


@FIND("spanned", turn=40)
def _as_a_written_product(s: Search, columns: Poly, poly: Poly) -> Iterator[Fact | None]:
    """AW is in the column space of A."""
    for left, weights in written_as(s, columns, "mul"):
        if left == poly and weights.shape == (poly.shape[1], columns.shape[1]):
            goal = columns.T * null(poly.T)
            if zero := s.recast(multiple(weights.T, null_space(poly.T)), goal):
                s.goals.proved["zero", goal] = zero
                yield s.attempt(fredholm_alternative, s.k, columns, poly)
