"""Convexity on an instance: false by a chord or by the Hessian at a point, and true by the Hessian at all points."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import combinations, islice
from random import Random

from derive.refute.describe import show_matrix
from derive.refute.evaluate import Environment, anything
from derive.refute.instances import constants, equations
from derive.refute.instances.proposals import Proposer, Style, Wanted
from derive.refute.instances.reading import Reading
from derive.refute.judge import Conditions, Failure, PredicateValue, Verdict, cases, judge, together
from derive.refute.logic import Truth, Undefined, Unknown
from derive.refute.numbers import matrices
from derive.refute.numbers.polynomials import Poly
from derive.refute.numbers.ring import FREE, Matrix, level
from derive.refute.numbers.signs import nonnegative, positive
from derive.terms.nodes import Symbol, Term
from derive.terms.sizes import ONE
from derive.terms.statements import Statement, conjuncts

_STYLES: tuple[Style, ...] = ("plain", "corner", "wide", "plain", "shaped", "wide")
_MAX_POINTS = 6
_NUMBERS = (0, 1, -1, 2, Fraction(1, 10), -3, 5, Fraction(-1, 2), 20, Fraction(1, 2))
_CONVEX_SETS = ("eq", "ge", "gt", "le", "lt", "symmetric", "semidefinite", "definite")


class _Graph:
    """The function of a statement, and its set, on one instance."""

    def __init__(self, statement: Statement, env: Environment) -> None:
        self.statement, self.env = statement, env
        self.variable: Symbol = statement.args[0].data.parameter
        self.body: Term = statement.args[0].data.body
        self.constraints = conjuncts(statement.args[1:])
        self.sign = 1 if statement.op == "convex" else -1

    def at(self, point: Matrix) -> Environment:
        return self.env.given({self.variable: point})

    def contains(self, point: Matrix) -> Truth:
        if self.variable.positive and not positive(point[0][0]):
            return False
        try:
            found = together(partial(judge, each, self.at(point)) for each in self.constraints)
        except Undefined:
            found = False
        if found is True or found is None:
            return found
        # What fails only with some probability is neither in nor out.
        return None if any(each.random for each in self.constraints) else False

    def curvature(self, point: Matrix) -> Matrix:
        return matrices.scale(self.at(point).value(Term("hessian", (self.body, self.variable))), self.sign)

    def points(self) -> Iterator[Matrix]:
        if self.variable.is_scalar:
            yield from filter(self.contains, ([[x]] for x in _NUMBERS))
        rng, wanted = Random(0), Wanted(Reading(self.constraints, frozenset()).traits.get(self.variable, set()))
        for style in _STYLES:
            tries = constants.candidates(self.variable, wanted, self.constraints, self.env, Proposer(rng, style))
            yield from islice(filter(self.contains, islice(tries, 12)), 1)

    def failure(self, words: str, *values: Matrix) -> Failure:
        def reason() -> str:
            return words.format(*(show_matrix(v, len(v) == len(v[0]) == 1) for v in values), x=self.variable)

        return Failure(self.statement, self.env, reason)

    def chord(self, first: Matrix, second: Matrix) -> Verdict:
        middle = matrices.scale(matrices.add(first, second), Fraction(1, 2))
        if (inside := self.contains(middle)) is False:
            return self.failure("the set is not convex: it has {x} = {} and {}, but not {}", first, second, middle)
        if inside is None:
            return None
        ends, there = [self.at(point).value(self.body) for point in (first, second)], self.at(middle).value(self.body)
        if nonnegative((ends[0][0][0] + ends[1][0][0] - 2 * there[0][0]) * self.sign) is False:
            side = "above" if self.sign > 0 else "below"
            words = f"at {{x}} = {{}} and {{}} it is {{}} and {{}}, and halfway between it is {{}}, {side} their mean"
            return self.failure(words, first, second, *ends, there)
        return None

    def bend(self, point: Matrix) -> Verdict:
        """The set is open unless it is constrained."""
        with suppress(Undefined):
            if not self.constraints and matrices.is_definite(self.curvature(point), strictly=False) is False:
                return self.failure(
                    "at {x} = {} its Hessian is {}", point, matrices.scale(self.curvature(point), self.sign)
                )
        return None

    def is_curved_everywhere(self) -> bool:
        with suppress(Undefined, Unknown):
            free = anything(self.variable, self.env)
            if all(_is_flat(each, self.at(free)) for each in self.constraints) and self.variable.shape[1] is ONE:
                return matrices.is_definite(self.curvature(free), strictly=False) is True
        return False


def _is_flat(constraint: Statement, env: Environment) -> bool:
    if constraint.op not in _CONVEX_SETS or constraint.random:
        return False
    cells = (
        x for inner in cases(constraint, env) for side in constraint.args for x in matrices.entries(inner.value(side))
    )
    return all(level(x) < FREE or (isinstance(x, Poly) and x.is_plain and x.degree == 1) for x in cells)


def _on_one_instance(statement: Statement, env: Environment) -> Verdict:
    graph = _Graph(statement, env)
    if graph.is_curved_everywhere():
        return True
    found = list(graph.points())
    points = [point for k, point in enumerate(found) if point not in found[:k]]
    together(partial(lambda point: bool(graph.at(point).value(graph.body)), point) for point in points)
    tests = [partial(graph.chord, *pair) for pair in combinations(points[:_MAX_POINTS], 2)]
    tests += [partial(graph.bend, point) for point in points if graph.variable.shape[1] is ONE]
    for test in tests:
        with suppress(Unknown):
            if isinstance(failure := test(), Failure):
                failure.whole = False
                return failure
    return None


def _convex(statement: Statement, env: Environment, conditions: Conditions) -> Verdict:
    return together(partial(_on_one_instance, statement, inner) for inner in cases(statement.args[0], env, conditions))


def _wishes(statement: Statement, env: Environment, draw: Proposer, conditions: Conditions) -> Iterator[equations.Wish]:
    """A quadratic with a semidefinite Hessian will do."""
    graph = _Graph(statement, env)
    if graph.variable.shape[1] is ONE and not statement.args[0].indices:
        somewhere = graph.curvature(matrices.filled(*env.shape(graph.variable), 1))
        yield "zero", matrices.subtract(graph.curvature(anything(graph.variable, env)), somewhere)
        yield "semidefinite", somewhere


for _name in ("convex", "concave"):
    PredicateValue(name=_name, judge=_convex)
    equations.WISHES[_name] = _wishes
