"""Using the convexity of a function at the points where a goal has it, and finding that an optimum needs it."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice, permutations

from derive.kernel.context import Values
from derive.kernel.facts import Fact
from derive.kernel.letters import inverse
from derive.kernel.lowering import value
from derive.kernel.polynomials import Letter, Poly, term_order
from derive.kernel.statements import claims_of, proof
from derive.search.base import FULL_EFFORT, Search
from derive.search.escalation import Goal
from derive.search.hooks import LAST_RESORT, NEW_TERM, PREPARE, STATEMENT
from derive.search.inference import plus, sandwich, times
from derive.search.quotients import coefficient, divided
from derive.search.state import Part
from derive.search.written import values_of
from derive.subjects.calculus.domains import at_point, needs
from derive.subjects.coefficients.rules import gradient, is_polynomial_in, jacobian
from derive.subjects.convexity import entries  # noqa: F401  (it enters its own tactics)
from derive.subjects.convexity.rules import chord_of_convex, hessian_of_convex, tangent_to_convex
from derive.subjects.order.signs import SIGN
from derive.terms.nodes import Function, Term
from derive.terms.sizes import ONE
from derive.terms.statements import All, Statement

MAX_POINTS = 4


class _Convexity(Part):
    def __init__(self) -> None:
        self.known: list[Fact] = []
        self.uses: list[tuple[Term, Values]] = []  # of each named function
        self.tried: set[Poly] = set()


@STATEMENT("convex", "concave")
def _note(s: Search, known: Fact) -> None:
    if not known.args[0].args[0].indices:
        s.own(_Convexity).known.append(known)


@NEW_TERM("apply")
def _note_use(s: Search, term: Term, values: Values) -> None:
    if term.data.name and term.is_scalar:
        s.own(_Convexity).uses.append((term, values))


def _inequality(s: Search, holds: Fact | None) -> Fact | None:
    return holds and s.attempt(lambda: list(claims_of(s.k, holds))[-1])


def _points(s: Search, function: Function, goal: Goal) -> list[Poly]:
    """Where the goal has the function, or an unknown one."""
    shape, symbols = function.parameter.shape, {x for x in goal.about if x.kind == "symbol"}
    found = [x.args[0] for x in sorted(goal.about) if x.kind in ("smooth", "slope", "curvature")]
    for term, values in reversed(s.own(_Convexity).uses):
        if term.data is function and not term.indices:
            found += values_of(s, [term.args[0]], values) or []
    near = (p for p in found if p.shape == shape and all(x in symbols for x in p.inside if x.kind == "symbol"))
    plain = (s.reduced(p) for p in near if not any(x.kind == "probe" for x in p.inside))
    return list(islice(dict.fromkeys(plain), MAX_POINTS))


def _share(start: Poly, end: Poly, between: Poly) -> Poly | None:
    """The scalar t with between = start + t(end − start)."""
    step, part = end - start, between - start
    word = max(step.terms, key=term_order)[1]
    share = divided(coefficient(part, word), coefficient(step, word))
    return share if share and share * step == part else None


def _consequences(s: Search, known: Fact, points: list[Poly]) -> Iterator[Fact | None]:
    shape = known.args[0].args[0].args[0].shape
    if shape[1] is ONE:
        yield from (s.attempt(hessian_of_convex, s.k, known, point) for point in points or [Poly(shape, {})])
    for start, end in permutations(points, 2):
        yield s.attempt(tangent_to_convex, s.k, known, start, end)
        for between in points if start.sort_key < end.sort_key else ():
            if between not in (start, end) and (share := _share(start, end, between)):
                yield s.attempt(chord_of_convex, s.k, known, start, end, share)


@PREPARE(turn=20)
def _at_points_of_goal(s: Search, goal: Goal) -> Iterator[bool]:
    for known in s.own(_Convexity).known if goal.claim[0] != "zero" else ():
        with s.share(0.3), s.at_effort(2):
            for holds in _consequences(s, known, _points(s, known.args[0].args[0].data, goal)):
                s.record(_inequality(s, holds))
        yield True


@SIGN(turn=25, effort=1)
def _optimum_of_a_sum(s: Search, poly: Poly, kind: str) -> Fact | None:
    """No other way is likely where the function is unknown, or adds up a function of each entry."""
    if len(s.goals.open) > 1 or kind != "semidefinite" or not poly.is_scalar:
        return None
    is_hard = any(x.kind == "smooth" or (x.kind in ("exp", "log") and x.points) for x in poly.inside)
    return _by_tangent(s, poly) if is_hard else None


@LAST_RESORT(turn=5)
def _any_optimum(s: Search, goal: Goal) -> Fact | None:
    return _by_tangent(s, goal.claim[1]) if goal.claim[0] == "semidefinite" else None


def _by_tangent(s: Search, poly: Poly) -> Fact | None:
    """f(y) ≥ f(x), if f is convex and does not fall as it leaves x for y."""
    for term, values in s.written.origins.get(poly, ()) if poly not in s.own(_Convexity).tried else ():
        if (
            term.op == "sub"
            and not term.indices
            and all(side.op == "apply" and side.data is term.args[0].data for side in term.args)
        ):
            s.own(_Convexity).tried.add(poly)
            work = s.scratch()
            work.goals.open = []
            with work.share(0.8), work.at_effort(FULL_EFFORT):
                return work.recast(_above_tangent(work, term, values), poly)
    return None


def _above_tangent(s: Search, gap: Term, values: Values) -> Fact | None:
    higher, lower = (value(s.k, side.args[0], values) for side in gap.args)
    function, whole = gap.args[0].data, value(s.k, gap, values)
    # The arbitrary point is the newer one, and a maximum has it second.
    age = [max((x.serial for x in side.args[0].symbols), default=-1) for side in gap.args]
    op, start, end = ("convex", lower, higher) if age[0] > age[1] else ("concave", higher, lower)
    known = [
        fact for fact in s.own(_Convexity).known if fact.args[0].op == op and fact.args[0].args[0].data is function
    ]
    for fact in known or filter(None, [_shown(s, op, function, values)]):
        tangent = _inequality(s, s.attempt(tangent_to_convex, s.k, fact, start, end))
        if tangent and (slope := _uphill(s, whole - tangent.poly, start, end)):
            return plus(tangent, slope)
    return None


def _uphill(s: Search, slope: Poly, start: Poly, end: Poly) -> Fact | None:
    """A constraint that is tight at the start may make the slope a multiple of its own tangent there."""
    variable = end.letter
    if variable is None or end.shape[1] is not ONE or not is_polynomial_in(s.reduced(slope), variable):
        return s.find(("semidefinite", slope))
    for bound in _linearised(s, start, variable):
        own, other = (s.reduced(gradient(s.reduced(poly), variable)) for poly in (bound.poly, slope))
        word = max(own.terms, key=term_order)[1] if own else None
        if word is not None and s.find(("injective", scale := coefficient(own, word)), 1):
            multiplier = s.find(("semidefinite", coefficient(other, word) * inverse(scale)), 3)
            part = multiplier and times(multiplier, bound)
            if part and (rest := s.find(("semidefinite", slope - part.poly), 3)):
                return plus(part, rest)
    return s.find(("semidefinite", slope))


def _linearised(s: Search, start: Poly, variable: Letter) -> Iterator[Fact]:
    """Each known concave quadratic in the variable that is at least 0, replaced by its tangent at the start."""
    for known, _ in list(s.known.signs.values()):
        if not known.poly.is_scalar or variable not in known.poly.inside or len(known.poly.terms) < 2:
            continue
        if roots := [x for x in known.poly.letters if x.kind == "root" and variable in x.inside]:
            conjugate = s.find(("semidefinite", known.poly + roots[0].poly * 2), 1)
            known = s.reduced_fact(times(conjugate, known)) if conjugate else known
        if is_polynomial_in(known.poly, variable):
            form = jacobian(gradient(known.poly, variable), variable) * Fraction(-1, 2)
            if form and variable not in form.inside and (sign := s.find(("semidefinite", form), 1)):
                yield plus(known, sandwich(sign, variable.poly - start))


def _shown(s: Search, op: str, function: Function, values: Values) -> Fact | None:
    """On the set where it exists."""
    variable, anywhere = function.parameter, function.parameter.twin()
    with s.at_effort(2):
        wanted = needs(function.body, variable)
        domain = [each for each in wanted if not s.attempt(proof, s.k, at_point(each, variable, anywhere), values)]
    return s.attempt(proof, s.k, Statement(op, (function(0), All(*domain)) if domain else (function(0),)), values)
