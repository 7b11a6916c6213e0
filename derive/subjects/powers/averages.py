"""Inequalities between means, such as those of Gibbs and of arithmetic and geometric means, from tangents."""

from collections.abc import Iterator
from itertools import permutations, product

from derive.kernel.facts import Fact
from derive.kernel.letters import generic_point
from derive.kernel.polynomials import Letter, Poly, sized
from derive.kernel.rules import SIGNS
from derive.search.base import Search
from derive.search.escalation import Goal, try_again
from derive.search.hooks import LAST_RESORT
from derive.search.inference import by, plus, sign_of_inverse, times
from derive.subjects.powers.rules import logarithm
from derive.subjects.powers.theorems import exp_is_positive, tangent_to_exp, tangent_to_log
from derive.subjects.sums.rules import summed
from derive.subjects.sums.totals import BINDING, moved, total
from derive.terms.nodes import Symbol
from derive.terms.sizes import place

MAX_WEIGHTINGS = 4


@LAST_RESORT(turn=2)
def _by_exponents(s: Search, goal: Goal) -> Iterator[Fact | None]:
    """exp a ≥ exp b if a ≥ b."""
    kind, poly = goal.claim[0], goal.polys[0]
    if kind not in SIGNS or not poly.is_scalar or len(poly.terms) != 2 or len(s.goals.open) > 2:
        return
    above, below = sorted(poly.summands(), key=lambda term: min(term.terms.values()) < 0)
    if not any(x.kind == "exp" for x in poly.letters) or not all(s.find(("definite", x), 1) for x in (above, -below)):
        return
    a, b = s.reduced(logarithm(above)), s.reduced(logarithm(-below))
    if gap := s.escalate((kind, a - b)):
        whole = plus(by(tangent_to_exp, a=a, b=b), times(by(exp_is_positive, a=b), gap))
        yield s.recast(whole, goal.claim[1], effort=2)


def _positive_terms(s: Search, letter: Letter, point: Symbol) -> Iterator[Poly]:
    """The terms of a sum, and what they take logarithms of."""
    term = s.reduced(moved(s.k, letter.args[0], letter.data, place(point)))
    for each in [term, *(x.args[0] for x in sorted(term.letters) if x.kind == "log" and point in x.points)]:
        if each.is_scalar and s.find(("definite", each), 1):
            yield each


def _gibbs_inequalities(s: Search, terms: list[Poly], point: Symbol) -> Iterator[Fact]:
    """Σ p log p ≥ Σ p log q, for equal weights and for those in proportion to positive terms."""
    weightings = [-logarithm(sized(point.count))]
    for term in terms:
        weightings.append(s.reduced(logarithm(term) - logarithm(total(s.k, point, term))))
    for a, b in permutations(weightings[:MAX_WEIGHTINGS], 2):
        if whole := s.attempt(summed, s.k, s.reduced_fact(by(tangent_to_exp, a=a, b=b)), point):
            yield whole


def _below_or_above_each(s: Search, goal: Poly, terms: list[Poly], point: Symbol) -> Iterator[Fact | None]:
    """Σ log a ≤ n log b, if each a ≤ b; and the reverse."""
    levels = [x.args[0] for x in sorted(goal.letters) if x.kind == "log" and not x.points]
    for term, level in product(terms, levels[:MAX_WEIGHTINGS]):
        for small, large in ((term, level), (level, term)):
            if (gap := s.find(("semidefinite", large - small), 2)) and (size := s.find(("definite", large), 1)):
                tangent = s.by(tangent_to_log, a=small, b=large)
                each = tangent and s.reduced_fact(times(sign_of_inverse(size), plus(tangent, gap)))
                yield each and s.attempt(summed, s.k, each, point)


@LAST_RESORT(turn=3)
def _by_gibbs(s: Search, goal: Goal) -> Fact | None:
    if goal.claim[0] not in SIGNS or not goal.polys[0].is_scalar or not any(x.kind == "log" for x in goal.about):
        return None
    sums = sorted(x for x in goal.about if x.kind in BINDING and x.args[0].is_scalar and not x.points)
    if not sums:
        return None
    work, count = s.scratch(), sums[0].data.count
    point = generic_point(count, goal.polys[0].points)
    work.notice_subscript(place(point))
    terms = list(dict.fromkeys(t for x in sums if x.data.count is count for t in _positive_terms(work, x, point)))
    for fact in [*_gibbs_inequalities(work, terms, point), *_below_or_above_each(work, goal.polys[0], terms, point)]:
        work.record(fact and work.reduced_fact(fact))
    return try_again(work, goal.claim)
