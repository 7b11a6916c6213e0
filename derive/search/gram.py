"""A proof that a matrix is semidefinite, read back as a sum of squares c B'AB."""

from __future__ import annotations

from functools import reduce
from typing import TYPE_CHECKING, NamedTuple

from derive.kernel.facts import Fact
from derive.kernel.lemmas import order
from derive.kernel.letters import trace
from derive.kernel.polynomials import Poly, constant, identity
from derive.search.equations import AS_IT_IS
from derive.search.zeros import cancelled

if TYPE_CHECKING:
    from derive.search.knowledge import Knowledge


class Square(NamedTuple):
    weight: Fact
    centre: Fact
    outer: Poly
    traced: bool = False

    def sign(self, injective: Fact | None = None) -> Fact:
        inner = order.sandwich(self.centre, self.outer, injective)
        return order.times(self.weight, of_trace(inner) if self.traced else inner)


def of_trace(sign: Fact) -> Fact:
    return order.sign_of_trace(sign, order.evident(identity(sign.poly.shape[0])))


def squares(fact: Fact, depth: int = 99) -> list[Square]:
    """`depth` is how many sandwiches to open."""
    given = fact.given
    match fact.lemma if depth else "":
        case "plus":
            return squares(given[0], depth) + squares(given[1], depth)
        case "times":
            return [part._replace(weight=order.times(given[0], part.weight)) for part in squares(given[1], depth)]
        case "rewritten" | "weakened" | "sharpened":
            return squares(given[0], depth)
        case "sandwich" if given[1].shape[0] is given[0].poly.shape[0] or given[1].is_scalar:
            parts = squares(given[0], depth - (not given[1].is_scalar))
            if given[1].is_scalar or not any(part.traced for part in parts):
                return [part._replace(outer=part.outer * given[1]) for part in parts]
        case "sign_of_trace" if given[1].poly.number == 1:
            return [part._replace(traced=True) for part in squares(given[0], depth)]
    return [Square(order.evident(constant(1)), fact, identity(fact.poly.shape[0]))] if fact.poly else []


def strictly(s: Knowledge, sign: Fact) -> Fact | None:
    """The same matrix is definite, if one of its squares is."""
    return _by_one_square(s, sign, squares(sign, 1)) or _by_one_square(s, sign, squares(sign))


def _by_one_square(s: Knowledge, sign: Fact, parts: list[Square]) -> Fact | None:
    for j, part in enumerate(parts if len(parts) < 12 else ()):
        if part.centre.poly == sign.poly or (part.outer.number == 1 and len(parts) == 1 and part.weight.poly.number):
            continue
        weight = s.find(("definite", part.weight.poly), 1)
        centre = weight and s.find(("definite", part.centre.poly), 1)
        if weight and centre and (injective := s.find(("injective", part.outer), s.effort - 1)):
            rest = [other.sign() for other in parts[:j] + parts[j + 1 :]]
            strict = part._replace(weight=weight, centre=centre).sign(injective)
            return s.recast(reduce(order.plus, rest, strict), sign.poly)
    return None


def vanishes(s: Knowledge, centre: Fact, outer: Poly) -> Fact | None:
    """B = 0 if A is definite, or else AB = 0, from tr B'AB ≤ 0."""
    with s.at_effort(min(s.effort, 2)):
        form = outer.T * centre.poly * outer
        if not form.is_scalar and (below := s.find(("semidefinite", -form))):
            s.proved["semidefinite", -trace(form)] = of_trace(below)
        zero = s.attempt(order.vanishing_form, s.k, centre, outer)
    if zero and centre.kind == "definite":
        return cancelled(zero, order.definite_is_invertible(centre), outer)
    return zero


def vanishing_parts(s: Knowledge, sign: Fact, zero: Fact) -> None:
    """Learn that each square is 0, given that their sum is."""
    parts = squares(sign)
    traces = [of_trace(part.sign()) for part in parts]
    work = s.scratch()
    work.add(zero, AS_IT_IS)
    found = []
    for j, part in enumerate(parts if len(parts) < 12 else ()):
        if not (weight := s.find(("definite", part.weight.poly), 1)):
            continue
        others = reduce(order.plus, traces[:j] + traces[j + 1 :], order.evident(constant(0)))
        target = -trace(part.outer.T * part.centre.poly * part.outer)
        if below := work.recast(order.times(order.sign_of_inverse(weight), order.weakened(others)), target):
            work.proved["semidefinite", target] = below
            found.append(vanishes(work, s.find(("definite", part.centre.poly), 1) or part.centre, part.outer))
    for fact in found:
        s.add(fact)


def weights(s: Knowledge, poly: Poly) -> list[Fact]:
    """Semidefinite matrices of this shape that it is built from, and their inverses."""
    inside = poly.inside
    found = [fact for fact, within in s.signs.values() if fact.poly.shape == poly.shape and within <= inside]
    inverted = [x.args[0] for x in sorted(inside) if x.kind == "inverse" and x.shape == poly.shape]
    found += filter(None, (s.find(("definite", matrix), 0) for matrix in inverted if matrix not in s.signs))
    return [*found, *(order.sign_of_inverse(fact) for fact in found if fact.kind == "definite")][:6]
