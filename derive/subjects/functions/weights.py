"""The sign and the rank of B'WB, where W is a sum of diagonal matrices that has a sign only as a whole."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce

from derive.kernel.facts import Fact
from derive.kernel.letters import generic_point, replaced
from derive.kernel.polynomials import Key, Poly, Rational, Word, flipped, spelled
from derive.search.base import Search
from derive.search.inference import definite_is_invertible, injective_factor, plus, sandwich, sharpened
from derive.search.zeros import MINUS
from derive.subjects.coefficients.rules import spread
from derive.subjects.inverses.injectivity import FULL_RANK
from derive.subjects.order.signs import SIGN
from derive.subjects.sums.rules import summed
from derive.subjects.sums.tactics import is_diagonal
from derive.subjects.sums.totals import summand
from derive.terms.sizes import ONE, place

_WEIGHTS = ("sigmoid", "tanh", "exp")


def _weighted(poly: Poly) -> tuple[list[tuple[Poly, Poly]], Poly]:
    """Each W with its B, and what is left."""
    groups: dict[Word, dict[Key, Rational]] = {}
    for (mono, word), c in poly.terms.items():
        half = len(word) // 2
        outer, middle = word[len(word) - half :], word[half : len(word) - half]
        if outer and word[:half] == flipped(outer) and all(letter.kind == "diagonal" for letter in middle):
            groups.setdefault(outer, {})[mono, middle] = c
    found = [(Poly((outer[0].shape[0],) * 2, terms), spelled(outer, ONE)) for outer, terms in groups.items()]
    found = [(weight, outer) for weight, outer in found if len(weight.terms) > 1 and is_diagonal(weight)]
    return found, reduce(lambda rest, pair: rest - pair[1].T * pair[0] * pair[1], found, poly)


def _has_weights(poly: Poly) -> bool:
    return len(poly.terms) > 1 and not poly.is_scalar and any(letter.kind == "diagonal" for letter in poly.letters)


def _sign(s: Search, poly: Poly, *, strictly: bool) -> Fact | None:
    parts, rest = _weighted(poly)
    signs = []
    for weight, outer in parts:
        if (sign := s.find(("semidefinite", weight))) is None:
            return None
        full = strictly and s.find(("injective", outer), 1)
        regular = full and s.find(("injective", weight))
        signs.append(sandwich(sharpened(sign, regular), outer, full) if full and regular else sandwich(sign, outer))
    if not parts:
        return None
    last = (s.find(("definite", rest), 1) if strictly else None) or s.find(("semidefinite", rest))
    return last and reduce(plus, signs, last)


@SIGN(turn=35, effort=1)
def _weight_by_weight(s: Search, poly: Poly, kind: str) -> Fact | None:
    return _sign(s, poly, strictly=False) if _has_weights(poly) else None


@FULL_RANK(turn=25, effort=1)
def _by_definite_weights(s: Search, poly: Poly) -> Iterator[Fact]:
    for side in (poly, -poly) if poly.is_square and _has_weights(poly) else ():
        with s.at_effort(max(s.effort, 2)):
            sign = _sign(s, side, strictly=True)
        if sign and sign.kind == "definite":
            fact = definite_is_invertible(sign)
            yield fact if side is poly else injective_factor(fact, MINUS, poly)


@SIGN(turn=36, effort=1)
def _as_one_sum(s: Search, poly: Poly, kind: str) -> Fact | None:
    """Several sums of weighted terms, which have a sign when they are taken together."""
    sums = sorted(x for x in poly.letters if x.kind == "sum" and any(y.kind in _WEIGHTS for y in x.inside))
    if len(sums) < 2 or len({letter.data.count for letter in sums}) > 1:
        return None
    point = generic_point(sums[0].data.count, poly.points)
    linear = {key: c for key, c in poly.terms.items() if sum(map(spread(*key).count, sums)) == 1}
    general = replaced(Poly(poly.shape, linear), lambda x: summand(s.k, x, place(point)) if x in sums else None)
    sign = s.find(("semidefinite", general))
    whole = sign and s.attempt(summed, s.k, sign, point)
    rest = whole and (s.find((kind, poly - whole.poly), s.effort - 1))
    return whole and rest and plus(whole, rest)
