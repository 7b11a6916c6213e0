"""Showing that a function is convex, and what follows when it is. A sign is 1 for convex, and −1 for concave."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Literal

from derive.kernel.context import Context, Values, provided
from derive.kernel.facts import Claim, Fact, identity_rule, read, rule
from derive.kernel.lowering import value
from derive.kernel.polynomials import Poly, require
from derive.kernel.statements import EXISTENCE_RULES, PROOF_RULES, show, under_premise
from derive.subjects.calculus.domains import at_point, conditions
from derive.subjects.calculus.syntax import grad, hessian
from derive.subjects.convexity.forms import Part, composition, has_corner, is_affine, is_polynomial
from derive.terms.nodes import Symbol, Term, unwrapped
from derive.terms.operators import at
from derive.terms.statements import All, Eq, Ge, Gt, Le, Statement, conjuncts

_SIGNS = {"convex": 1, "concave": -1}
_GREATER = {"ge": 1, "gt": 1, "le": -1, "lt": -1}  # the sign that makes left − right the greater
_CONVEX_SETS = ("eq", *_GREATER, "symmetric", "semidefinite", "definite")  # of the values of their arguments


def _signed(term: Term, sign: int) -> Statement:
    return (Ge if sign > 0 else Le)(term, 0)


def _domain(statement: Statement) -> list[Statement]:
    variable = statement.args[0].data.parameter
    return [Gt(variable, 0)] * variable.positive + conditions(statement.args[1:], variable)


class _Segment:
    """From an arbitrary point of a convex set to another. Random points stand for all points at once."""

    def __init__(self, statement: Statement, values: Values) -> None:
        self.variable: Symbol = statement.args[0].data.parameter
        # What holds of a polynomial almost surely at each point of a fixed set holds almost surely at all at once.
        is_fixed = not any(each.random for each in statement.args[1:])
        by_points = is_fixed and is_polynomial(statement.args[0].data.body, self.variable) and not self.variable.random
        kind: Literal["random", "constant"] = "random" if statement.random and not by_points else "constant"
        self.start, self.step = (Symbol(name, kind, self.variable.shape, moments=False) for name in "zh")
        self.values = values

    def within(self, k: Context, domain: Sequence[Statement], work: Callable[[Context], None]) -> None:
        ends = [at_point(each, self.variable, end) for end in (self.start, self.start + self.step) for each in domain]
        if ends:
            under_premise(k, All(*ends), self.values, lambda inner: _done(inner, work))
        else:
            work(k)

    def here(self, term: Term) -> Term:
        return at(term, self.variable, self.start)

    def need_curved(self, k: Context, term: Term, sign: int, *, is_open: bool) -> None:
        term = unwrapped(term)
        if is_affine(term, self.variable):
            return
        has_parts = has_corner(term, roots=not is_open)
        parts = composition(term, sign, self.variable, lambda scale: self._sign_of(k, scale)) if has_parts else None
        if parts is None:
            second_derivative_test(k, self, term, sign)
        else:
            convex_composition(k, self, parts, is_open=is_open)

    def _sign_of(self, k: Context, scale: Term) -> int:
        """A guess, since it is then shown."""
        if scale.indices:
            return 1
        poly = value(k, scale, self.values)
        return -1 if all(c < 0 for c in poly.terms.values()) else 1


@rule
def _done(k: Context, work: Callable[[Context], None]) -> Claim:
    """What the work has shown is all that this rests on."""
    work(k)
    return ("value",)


@identity_rule
def second_derivative_test(k: Context, segment: _Segment, term: Term, sign: int) -> None:
    """A function is convex on a convex set if at each point of it, towards each other, its second derivative is ≥ 0."""
    t = Symbol("t", "constant")
    along = at(term, segment.variable, segment.start + t * segment.step)
    show(k, _signed(at(hessian(along, t), t, 0), sign), segment.values)


@identity_rule
def convex_composition(k: Context, segment: _Segment, parts: list[Part], *, is_open: bool) -> None:
    """Sums, positive multiples and increasing convex functions of convex functions are convex, as is ‖Ax + b‖."""
    for part in parts:
        if part.is_sign:
            show(k, _signed(segment.here(part.term), part.sign), segment.values)
        else:
            segment.need_curved(k, part.term, part.sign, is_open=is_open)


@identity_rule
def convex_set(k: Context, segment: _Segment, earlier: list[Statement], condition: Statement, *, stated: bool) -> None:
    """Affine equations and inequalities, and upper bounds on convex functions, cut a convex set from a convex set."""
    plain = condition
    while plain.op == "where":
        plain = plain.args[0]
    if segment.variable not in condition.symbols:
        return
    if plain.op in _CONVEX_SETS and all(is_affine(side, segment.variable) for side in plain.args):
        return
    if stated and plain.op in _GREATER and plain.args[0].is_scalar:
        gap, sign = plain.args[0] - plain.args[1], -_GREATER[plain.op]
        segment.within(k, earlier, lambda inner: _exists_and_curved(inner, segment, gap, sign, earlier))
    else:  # it may cut nothing away
        everywhere = at_point(condition, segment.variable, segment.start)
        segment.within(k, earlier, lambda inner: show(inner, everywhere, segment.values))


def _exists_and_curved(k: Context, segment: _Segment, term: Term, sign: int, domain: list[Statement]) -> None:
    show(k, Eq(segment.here(term), segment.here(term)), segment.values)
    is_open = all(each.op in ("gt", "lt", "definite", "eq") for each in domain)
    segment.need_curved(k, term, sign, is_open=is_open)


def _show_convex(k: Context, statement: Statement, values: Values) -> None:
    segment, domain, body = _Segment(statement, values), _domain(statement), statement.args[0].data.body
    for place, condition in enumerate(domain):
        convex_set(k, segment, domain[:place], condition, stated=condition in conjuncts(statement.args[1:]))
    segment.within(k, domain, lambda inner: _exists_and_curved(inner, segment, body, _SIGNS[statement.op], domain))


def _show_exists(k: Context, statement: Statement, values: Values) -> None:
    segment = _Segment(statement, values)
    anywhere = segment.here(statement.args[0].data.body)
    segment.within(k, _domain(statement), lambda inner: show(inner, Eq(anywhere, anywhere), values))


PROOF_RULES.update(dict.fromkeys(_SIGNS, _show_convex))
EXISTENCE_RULES.update(dict.fromkeys(_SIGNS, _show_exists))


def _at_points(k: Context, known: Fact, points: Sequence[Poly]) -> tuple[Statement, Values, list[Symbol]]:
    """A true statement of convexity, and new symbols with these values, which are shown to lie in its set."""
    statement, values = read(known, "holds")
    require(statement.op in _SIGNS, "the statement must be that a function is convex or concave")
    variable = statement.args[0].data.parameter
    require(all(point.shape == variable.shape for point in points), "a point must have the shape of the variable")
    symbols = [Symbol("x", "random" if point.random else "constant", variable.shape) for point in points]
    values = {**values, **dict(zip(symbols, points, strict=True))}
    for symbol in symbols:
        for condition in _domain(statement):
            show(k, at_point(condition, variable, symbol), values)
    return statement, values, symbols


@rule
def tangent_to_convex(k: Context, known: Fact, start: Poly, end: Poly) -> Claim:
    """A convex function lies above its tangents."""
    statement, values, (x, y) = _at_points(k, known, [start, end])
    f, t = statement.args[0].data, Symbol("t", "constant")
    slope = at(grad(f(x + t * (y - x)), t), t, 0)
    show(k, Eq(slope, slope), values)
    return "holds", _signed(f(y) - f(x) - slope, _SIGNS[statement.op]), values


@rule
def chord_of_convex(k: Context, known: Fact, start: Poly, end: Poly, share: Poly) -> Claim:
    """A convex function lies below its chords."""
    statement, values, (x, y) = _at_points(k, known, [start, end])
    k.need("semidefinite", share)
    k.need("semidefinite", -share + 1)  # so it is a scalar
    f, t = statement.args[0].data, Symbol("t", "random" if share.random else "constant")
    gap = (1 - t) * f(x) + t * f(y) - f(x + t * (y - x))
    return "holds", _signed(gap, _SIGNS[statement.op]), {**values, t: share}


@rule
def hessian_of_convex(k: Context, known: Fact, point: Poly) -> Claim:
    """The Hessian of a function that is convex everywhere is semidefinite."""
    statement, values, (x,) = _at_points(k, known, [point])
    f = statement.args[0].data
    curvature = at(hessian(f.body, f.parameter), f.parameter, x)
    provided(len(statement.args) == 1 and not curvature.fault, "the Hessian under a constraint, or in a matrix")
    show(k, Eq(curvature, curvature), values)
    return "holds", _signed(curvature, _SIGNS[statement.op]), values
