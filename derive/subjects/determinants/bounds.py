"""The classical bounds on the determinant of a semidefinite matrix."""

from collections.abc import Iterator
from itertools import combinations

from derive.kernel.facts import Fact
from derive.kernel.letters import inverse
from derive.kernel.polynomials import Poly, identity, sized, trace
from derive.kernel.rules import SIGNS
from derive.search.arithmetic.linear import by_linear_arithmetic
from derive.search.base import Search
from derive.search.escalation import Goal
from derive.search.hooks import LAST_RESORT
from derive.search.inference import by, times
from derive.subjects.determinants.theorems import (
    det_above_trace,
    det_below_mean,
    det_of_sum,
    hadamard_inequality,
    tangent_to_log_det,
)

MAX_MATRICES = 4


def _logarithm_below_mean(s: Search, matrix: Poly) -> Fact | None:
    """log det A / n ≤ log(tr A / n), from the tangent at that multiple of I."""
    size = matrix.shape[0]
    share = s.find(("definite", inverse(sized(size))))
    tangent = share and s.by(tangent_to_log_det, A=matrix, B=trace(matrix) * share.poly * identity(size))
    return share and tangent and times(share, tangent)


def _bounds(s: Search, matrices: list[Poly]) -> Iterator[Fact | None]:
    signs = [sign for matrix in matrices if (sign := s.find(("semidefinite", matrix), 2))]
    for sign in signs:
        yield by(det_below_mean, sign)
        yield s.by(hadamard_inequality, A=sign.poly)
        yield s.by(det_above_trace, A=sign.poly - identity(sign.poly.shape[0]))
        yield _logarithm_below_mean(s, sign.poly)
    for left, right in combinations(signs, 2):
        yield by(det_of_sum, left, right) if left.poly.shape == right.poly.shape else None


@LAST_RESORT(turn=1)
def _by_classical_bounds(s: Search, goal: Goal) -> Fact | None:
    kind, poly = goal.claim[0], goal.polys[0]
    if kind not in SIGNS or not poly.is_scalar:
        return None
    matrices = [letter.args[0] for letter in sorted(goal.about) if letter.kind == "det"][:MAX_MATRICES]
    with s.at_effort(2):
        bounds = [s.reduced_fact(fact) for fact in _bounds(s, matrices) if fact]
    return s.recast(by_linear_arithmetic(s, s.reduced(poly), kind, bounds), goal.claim[1]) if bounds else None
