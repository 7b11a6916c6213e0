"""Sums, integrals and moments.

One that the kernel cannot take as it stands can be read *pointwise*: as its term at one general point, times a general
weight. An equation that is linear in such operators, and holds at every point with every weight, holds. One weight is
enough if its reciprocal adds up to 1: the number of terms, or 1/p(x) for a density p.
"""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from typing import Any

from derive import manifest as op
from derive.notes.local.expressions import Expr
from derive.notes.local.plainer import density_in
from derive.notes.local.terms.algebra import Algebra
from derive.notes.local.terms.axes import UNIT
from derive.notes.local.terms.symbols import (
    Inexpressible,
    Point,
    Typed,
    counts_from_one,
    depends_on,
)

_ROUGH = ("div", "inv", "sqrt", "apply", "bars", "derivative", "power")
_FIXED_FUNCTIONS = ("f", "g", "h", "m", "p", "w", "mu", "sigma", "pi", "phi", "psi")  # unlike Y(D) and ε(X)


class Averages(Algebra):
    def _sum(self, expr: Expr) -> Typed:
        body, index, *limits = expr.args
        if any(not self.reading.random.isdisjoint(limit.keys) for limit in limits):
            return self.opaque_like(expr, body)
        if self.reading.pointwise:
            limits = limits or next(
                (list(each.args[2:]) for each in self._sums if each.args[1].key == index.key and each.args[2:]), []
            )
            tag = f"@{expr.text}{limits or index.key}"
            count = (
                Expr("add", (limits[1], Expr("neg", limits[:1]), Expr("number", (), "1")))
                if limits and "infty" not in limits[1].key
                else None
            )
            return self.at_a_point(expr, index, tag, count)
        axis = self.range_of(expr)
        self.lossy |= bool(density_in(expr))
        if counts_from_one(expr) and not any(limit.letters & {*self._bound} for limit in limits):
            try:
                with self.inside(f"{index.key}{limits}", {**self._bound, index.key: axis}, []):
                    term = self.typed(body)
            except Inexpressible:
                pass
            else:
                if expr.op == "sum" or term.is_scalar:
                    return term.then(
                        lambda each: (op.Sum if expr.op == "sum" else op.Product)(each, self.index(index.key, axis))
                    )
        return self.opaque_like(expr, body)

    def _product(self, expr: Expr) -> Typed:
        """A likelihood is taken apart, factor by factor."""
        body, index, *limits = expr.args
        if not counts_from_one(expr):
            return self._sum(expr)
        if index.key not in body.letters and limits:
            return self.typed(Expr("power", (body, limits[1])))
        if body.op in ("mul", "div", "dot") and all(self.shape_of(each).is_scalar for each in body.args):
            return self.typed(body.with_args([expr.with_arg(0, each) for each in body.args]))
        if (body.op, body.text) == ("apply", "exp") or (body.op == "power" and index.key not in body.args[0].letters):
            return self.typed(body.with_arg(len(body.args) - 1, Expr("sum", (body.args[-1], index, *limits))))
        return self._sum(expr)

    def _stack(self, expr: Expr) -> Typed:
        general, index, _, last = expr.args
        axis = self.axis(last)
        if not self.reading.pointwise and index.key not in self._bound and not axis.parts:
            with suppress(Inexpressible), self.inside(f"{index.key}{last}", {**self._bound, index.key: axis}, []):
                row = self.typed(general)
                if expr.text == "across":
                    row.columns.tie(UNIT)
                    return Typed(row.rows, axis, lambda: op.dots(row.build().T, self.index(index.key, axis)).T)
                row.rows.tie(UNIT)
                return Typed(axis, row.columns, lambda: op.dots(row.build(), self.index(index.key, axis)))
        shape = self.opaque_like(expr.args[0], general)
        return self.opaque(expr, shape.rows, axis) if expr.text else self.opaque(expr, axis, shape.columns)

    def _integral(self, expr: Expr) -> Typed:
        if not self.reading.pointwise:
            return self.opaque_like(expr, expr.args[0])
        variable = expr.args[1] if expr.args[1:] else None
        return self.at_a_point(expr, variable, f"∫{expr.text}{variable and variable.letter}", None)

    def _limit(self, expr: Expr) -> Typed:
        return self.opaque_like(expr, expr.args[0])

    def opaque_like(self, expr: Expr, inner: Expr) -> Typed:
        shape = self.shape_of(inner)
        return self.opaque(expr, shape.rows, shape.columns)

    def shape_of(self, inner: Expr) -> Typed:
        outer = self._free, self._sums
        self._linear, self._free, self._sums = False, {}, []
        try:
            with self.inside("?", {}, []):
                return self.typed(inner)
        finally:
            self._free, self._sums = outer

    def at_a_point(self, expr: Expr, variable: Expr | None, tag: str, count: Expr | None) -> Typed:
        if not self._linear or expr.op == "product":
            return self.opaque_like(expr, expr.args[0])
        tag += "'" * sum(each.tag.startswith(tag) for each in self._points)
        weight = (
            self.typed(count)
            if count
            else self.symbol(f"weight {tag}{self._context * bool(expr.text)}", UNIT, UNIT, False)
        )
        point = Point(partial(depends_on, variable), tag, variable.key if variable and expr.op == "sum" else "")
        alike = (each for each in self._totals if each.with_arg(0, expr.args[0]).key == expr.key)
        density = next(filter(None, map(density_in, alike)), None)
        with self.inside(tag + point.letter, {}, [*self._points, point]):
            weight = self.typed(Expr("inv", [density])) if density and not count and "'" not in tag else weight
            return self.multiplied([weight, self.typed(expr.args[0])])

    def _moment(self, expr: Expr) -> Typed:
        *terms, given = expr.args
        conditions = self.with_their_functions(given.args) if self.reading.conditional else ()
        if self._linear and expr.text == "mean" and not any(each.tag[0] == "E" for each in self._points):
            known = {each.key for each in conditions}
            point = Point(
                lambda each: self.is_random(each) and each.key not in known,
                f"E{given.text or self._law}{sorted(known)}",
                "",
            )
            with self.inside(point.tag, {}, [*self._points, point]):
                return self.typed(terms[0])
        self._linear = False
        outer, self._known = self._known, {each.key for each in conditions}
        try:
            with self.inside(f"E{sorted(self._known)}", self._bound, self._points):
                operands = list(map(self.typed, terms))
        finally:
            self._known = outer
        rows, columns = operands[0].rows, operands[0].columns
        if expr.text != "mean":
            for each in operands:
                each.columns.tie(UNIT)
            columns = operands[-1].rows
        if (
            given.text not in ("", self._law)
            or any(each.op == "opaque" for each in conditions)
            or self.reading.pointwise
        ):
            return self.opaque(
                Expr("moment", (*terms, Expr("given", conditions, given.text or self._law)), expr.text), rows, columns
            )
        known_terms = list(map(self.typed, conditions))
        function: Any = {"mean": op.E, "var": op.Var, "cov": op.Cov}[expr.text]
        return Typed(
            rows,
            columns,
            lambda: function(
                *(each.build() for each in operands), given=[each.build() for each in known_terms] or None
            ),
        )

    def with_their_functions(self, conditions: tuple[Expr, ...]) -> tuple[Expr, ...]:
        """Once X is given, so is h(X)."""
        known = {each.key for each in conditions}
        calls = (atom for atom in self._atoms.values() if atom.op == "call" and atom.key in self.reading.random)
        plain = (each for each in calls if each.args[0].text in _FIXED_FUNCTIONS and each.key not in known)
        return *conditions, *(each for each in plain if all(arg.key in known for arg in each.args[1:]))

    def is_rough(self, expr: Expr) -> bool:
        """Whether it is no polynomial in what is random, so that the kernel could not show its mean to exist."""
        if expr.op not in _ROUGH:
            return False
        inner = expr.args[-1 if expr.op == "div" else 0]
        polynomial = expr.text in ("tr", "kron", "vec", "diag") or (expr.op == "power" and expr.args[1].text.isdigit())
        return (
            not polynomial
            and self.is_random(expr if expr.op == "power" else inner)
            and not inner.keys & self.reading.random <= (self._known or set())
        )

    def smoothed(self, expr: Expr, typed: Typed) -> Typed:
        """A random term of its own, whose moments are taken to exist; unless it is a polynomial."""
        if not self.is_rough(expr):
            return typed
        if expr.op == "div":
            return self.multiplied([self.typed(expr.args[0]), self.opaque(Expr("inv", expr.args[1:]))])
        return self.opaque(expr, typed.rows, typed.columns)
