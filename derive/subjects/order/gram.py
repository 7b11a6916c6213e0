"""A proof that a matrix is semidefinite, read back as a sum of squares c B'AB."""

from functools import reduce
from typing import NamedTuple

from derive.kernel import theorems
from derive.kernel.facts import Fact
from derive.kernel.polynomials import Poly, constant, identity, trace
from derive.kernel.rules import evident
from derive.search.base import Search
from derive.search.inference import (
    by,
    definite_is_invertible,
    is_strict,
    plus,
    sandwich,
    sign_of_inverse,
    theorem_of,
    times,
    weakened,
)
from derive.search.rewrite_rules import AS_IT_IS
from derive.search.zeros import cancelled
from derive.subjects.order.theorems import trace_of_definites, trace_of_semidefinites, vanishing_form
from derive.terms.sizes import ONE

_SANDWICHES = (
    theorems.semidefinite_sandwich,
    theorems.definite_sandwich,
    theorems.semidefinite_by_square,
    theorems.definite_by_square,
)


class Square(NamedTuple):
    weight: Fact
    centre: Fact
    outer: Poly
    traced: bool = False

    def sign(self, injective: Fact | None = None) -> Fact:
        inner = sandwich(self.centre, self.outer, injective)
        return times(self.weight, of_trace(inner) if self.traced else inner)


def sign_of_trace(left: Fact, right: Fact) -> Fact:
    return by(trace_of_definites if is_strict(left, right) else trace_of_semidefinites, left, right)


def of_trace(sign: Fact) -> Fact:
    return sign_of_trace(sign, evident(identity(sign.poly.shape[0])))


def squares(fact: Fact, depth: int = 99) -> list[Square]:
    """`depth` is how many sandwiches to open."""
    found = _read_back(fact, depth) if depth else None
    if found is None and fact.poly:
        return [Square(evident(constant(1)), fact, identity(fact.poly.shape[0]))]
    return found or []


def outer_factor(sandwiched: Fact) -> Poly | None:
    """B, if the fact is that B'AB has a sign because A has."""
    if theorem_of(sandwiched) not in _SANDWICHES:
        return None
    outer: Poly = next(poly for variable, poly in sandwiched.given[2].items() if variable.name in "Zc")
    return outer


def _read_back(fact: Fact, depth: int) -> list[Square] | None:
    theorem = theorem_of(fact)
    premises = fact.given[3] if theorem else fact.given
    if fact.rule == "rewritten" or theorem in (theorems.weakened, theorems.sharpened):
        return squares(premises[0], depth)
    if theorem in (theorems.semidefinite_sum, theorems.definite_sum):
        return squares(premises[0], depth) + squares(premises[1], depth)
    if theorem in (theorems.semidefinite_multiple, theorems.definite_multiple):
        return [part._replace(weight=times(premises[0], part.weight)) for part in squares(premises[1], depth)]
    if theorem in (trace_of_semidefinites, trace_of_definites) and premises[1].poly.number == 1:
        return [part._replace(traced=True) for part in squares(premises[0], depth)]
    if (outer := outer_factor(fact)) is not None:
        parts = squares(premises[0], depth - (not outer.is_scalar))
        if outer.is_scalar or not any(part.traced for part in parts):
            return [part._replace(outer=part.outer * outer) for part in parts]
    return None


def strictly(s: Search, sign: Fact) -> Fact | None:
    """The same matrix is definite, if one of its squares is."""
    return _by_one_square(s, sign, squares(sign, 1)) or _by_one_square(s, sign, squares(sign))


def _by_one_square(s: Search, sign: Fact, parts: list[Square]) -> Fact | None:
    for j, part in enumerate(parts if len(parts) < 12 else ()):
        if part.centre.poly == sign.poly or (part.outer.number == 1 and len(parts) == 1 and part.weight.poly.number):
            continue
        weight = s.find(("definite", part.weight.poly), 1)
        centre = weight and s.find(("definite", part.centre.poly), 1)
        if weight and centre and (injective := s.find(("injective", part.outer), s.effort - 1)):
            rest = [other.sign() for other in parts[:j] + parts[j + 1 :]]
            strict = part._replace(weight=weight, centre=centre).sign(injective)
            return s.recast(reduce(plus, rest, strict), sign.poly)
    return None


def vanishes(s: Search, centre: Fact, outer: Poly) -> Fact | None:
    """B = 0 if A is definite, or else AB = 0, from tr B'AB ≤ 0."""
    if centre.poly.is_scalar and outer.shape[0] is not ONE:
        centre = times(centre, evident(identity(outer.shape[0])))
    with s.at_effort(min(s.effort, 2)):
        form = outer.T * centre.poly * outer
        if not form.is_scalar and (below := s.find(("semidefinite", -form))):
            s.goals.proved["semidefinite", -trace(form)] = of_trace(below)
        zero = s.by(vanishing_form, centre, U=_as_tall_as(outer, centre.poly))
    if zero and centre.kind == "definite":
        return cancelled(zero, definite_is_invertible(centre), _as_tall_as(outer, centre.poly))
    return zero


def _as_tall_as(outer: Poly, centre: Poly) -> Poly:
    return outer * identity(centre.shape[0]) if outer.is_scalar else outer


def vanishing_parts(s: Search, sign: Fact, zero: Fact) -> None:
    """Learn that each square is 0, given that their sum is."""
    parts = squares(sign)
    traces = [of_trace(part.sign()) for part in parts]
    work = s.scratch()
    work.add(zero, AS_IT_IS)
    found = []
    for j, part in enumerate(parts if len(parts) < 12 else ()):
        if not (weight := s.find(("definite", part.weight.poly), 1)):
            continue
        others = reduce(plus, traces[:j] + traces[j + 1 :], evident(constant(0)))
        target = -trace(part.outer.T * part.centre.poly * part.outer)
        if below := work.recast(times(sign_of_inverse(weight), weakened(others)), target):
            work.goals.proved["semidefinite", target] = below
            found.append(vanishes(work, s.find(("definite", part.centre.poly), 1) or part.centre, part.outer))
    for fact in found:
        s.add(fact)


def weights(s: Search, poly: Poly) -> list[Fact]:
    """Semidefinite matrices of this shape that it is built from, and their inverses."""
    inside = poly.inside
    found = [fact for fact, within in s.known.signs.values() if fact.poly.shape == poly.shape and within <= inside]
    inverted = [x.args[0] for x in sorted(inside) if x.kind == "inverse" and x.shape == poly.shape]
    found += filter(None, (s.find(("definite", matrix), 0) for matrix in inverted if matrix not in s.known.signs))
    return [*found, *(sign_of_inverse(fact) for fact in found if fact.kind == "definite")][:6]
