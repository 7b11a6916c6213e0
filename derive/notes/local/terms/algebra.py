"""The shapes and terms of constants, products, powers and blocks."""

from __future__ import annotations

from fractions import Fraction
from functools import partial, reduce

from derive import manifest as op
from derive.notes.local.expressions import INDICES, Expr
from derive.notes.local.kinds import COLUMN, SCALAR
from derive.notes.local.terms.axes import UNIT, Axis, Misfit, combined
from derive.notes.local.terms.symbols import (
    Symbols,
    Typed,
    scalar,
)
from derive.terms.nodes import Term, fitted, number
from derive.terms.operators import applied


class Algebra(Symbols):
    def _number(self, expr: Expr) -> Typed:
        if not expr.is_zero:
            return scalar(lambda: number(Fraction(expr.text)))
        rows, columns = [*map(self.axis, expr.args), Axis(loose=True), Axis(loose=True)][:2]
        return Typed(rows, columns, lambda: fitted(number(0), (self.length(rows), self.length(columns))))

    def _identity(self, expr: Expr) -> Typed:
        axis = self.axis(expr.args[0]) if expr.args else Axis()
        return Typed(axis, axis, lambda: op.I(self.count(axis)))

    def _ones(self, expr: Expr) -> Typed:
        rows, columns = [*(list(map(self.axis, expr.args)) or [Axis()]), UNIT][:2]
        column = Typed(rows, columns, lambda: op.ones(self.count(rows)))
        return column if columns is UNIT else column.then(lambda ones: ones * op.ones(self.count(columns)).T)

    def _neg(self, expr: Expr) -> Typed:
        return self.typed(expr.args[0]).then(Term.__neg__)

    def _add(self, expr: Expr) -> Typed:
        first, *others = terms = list(map(self.typed, expr.args))
        for other in others:
            first.like(other)
        return Typed(first.rows, first.columns, lambda: reduce(Term.__add__, [each.build() for each in terms]))

    def _mul(self, expr: Expr) -> Typed:
        return self.multiplied(
            [scalar(partial(number, 0)) if each.is_zero and not each.args else self.typed(each) for each in expr.args]
        )

    def multiplied(self, factors: list[Typed]) -> Typed:
        """A factor waits while a number such as x'y is still being put together, as in A x'y."""
        waiting: list[Typed] = []
        for factor in factors:
            while waiting and (product := _times(waiting[-1], factor)):
                factor = product
                waiting.pop()
            waiting.append(factor)
        if len(waiting) > 1:
            raise Misfit
        return waiting[0]

    def _dot(self, expr: Expr) -> Typed:
        left, right = map(self.typed, expr.args)
        columns = left.is_vector and right.is_vector and left.columns.is_unit and right.columns.is_unit
        return self.multiplied([transposed(left) if columns else left, right])

    def _div(self, expr: Expr) -> Typed:
        above = self.typed(expr.args[0])
        self._linear = False
        below = self.typed(expr.args[1])
        below.like(scalar(list))
        return above.then(lambda term: term / below.build())

    def _transpose(self, expr: Expr) -> Typed:
        inner = self.typed(expr.args[0])
        if inner.is_scalar and expr.args[0].op == "name":
            return self.opaque(expr)  # another number, or a derivative
        if (
            inner.is_scalar
            and all(self.reading.kinds[atom.key] == SCALAR for atom in expr.atoms)
            and "ones" not in expr.ops
        ):
            raise Misfit  # nobody transposes what is made of numbers alone
        return transposed(inner)

    def square(self, expr: Expr) -> Typed:
        inner = self.typed(expr)
        inner.rows.tie(inner.columns)
        return inner

    def _inv(self, expr: Expr) -> Typed:
        return self.square(expr.args[0]).then(op.inv)

    def _power(self, expr: Expr) -> Typed:
        base, exponent = map(self.typed, expr.args)
        value = value_of(expr.args[1])
        if (
            base.is_vector
            or not exponent.is_scalar
            or (not base.is_scalar and (value is None or abs(value) > 9 or value.denominator > 2))
        ):
            return self.opaque(expr, base.rows, base.columns)
        base.rows.tie(base.columns)
        if value is None:
            return base.then(lambda term: term ** exponent.build())
        if base.is_scalar:
            return base.then(lambda term: term ** number(value))
        rooted = base.then(op.sqrt) if value.denominator == 2 else base
        return rooted.then(lambda term: (op.inv(term) if value < 0 else term) ** abs(value.numerator))

    def _sqrt(self, expr: Expr) -> Typed:
        inner = self.typed(expr.args[0])
        if inner.is_vector:
            return self.opaque(expr, inner.rows, inner.columns)
        inner.rows.tie(inner.columns)
        return inner.then(op.sqrt)

    def _norm(self, expr: Expr) -> Typed:
        inner = self.typed(expr.args[0])
        if expr.text == "2" and not (inner.is_scalar or inner.is_vector):
            return self.opaque(expr)  # the largest singular value, to most readers
        return scalar(inner.then(op.norm).build)

    def _bars(self, expr: Expr) -> Typed:
        inner = self.typed(expr.args[0])
        if inner.is_scalar or inner.is_vector:
            return scalar(inner.then(op.norm).build)
        inner.rows.tie(inner.columns)
        return scalar(inner.then(op.det).build)

    def _apply(self, expr: Expr) -> Typed:
        which = expr.text
        first, *others = operands = [
            self.square(each) if which in ("tr", "det") else self.typed(each) for each in expr.args
        ]
        rows, columns = first.rows, first.columns
        if which in ("tr", "det", "rank"):
            rows = columns = UNIT
        elif which == "kron":
            rows, columns = combined("mul", [rows, others[0].rows]), combined("mul", [columns, others[0].columns])
        elif which == "vec":
            rows, columns = combined("mul", [columns, rows]), UNIT
        elif which == "hadamard":
            first.like(others[0])
        elif which == "diag" and first.is_vector and columns.is_unit:
            columns = rows
        elif which != "softmax" and not (first.is_scalar and which in ("log", "exp", "tanh", "sigmoid")):
            return self.opaque(expr, rows, columns)
        return Typed(rows, columns, lambda: applied(which, *(each.build() for each in operands)))

    def _entry(self, expr: Expr) -> Typed:
        whole, subscripts = self.typed(expr.args[0]), expr.args[1:]
        axes = [axis for axis in (whole.rows, whole.columns) if not axis.is_unit]
        if (
            len(axes) != len(subscripts)
            or self.reading.pointwise
            or not all(each.key in INDICES for each in subscripts)
        ):
            return self.opaque(expr)
        for each, axis in zip(subscripts, axes, strict=True):
            axis.tie(self._bound.get(each.key) or self._free.setdefault(each.key, Axis()))
        places = [partial(self.index, each.key, axis) for each, axis in zip(subscripts, axes, strict=True)]
        return scalar(lambda: whole.build()[tuple(place() for place in places) if places[1:] else places[0]()])

    def _block(self, expr: Expr) -> Typed:
        written = [row.args for row in expr.args]
        if expr.text == "list" and len(written) == 1 and self.reading.kinds.get(expr.key) == COLUMN:
            written = [(Expr("stack", cell.args) if cell.op == "stack" else cell,) for cell in written[0]]
        cells = [list(map(self.typed, row)) for row in written]
        if len(cells) == len(cells[0]) == 1:
            return cells[0][0]
        for row in cells:
            for top, cell in zip(cells[0], row, strict=True):
                cell.like(Typed(row[0].rows, top.columns, list))
        rows, columns = (
            combined("add", [row[0].rows for row in cells]),
            combined("add", [cell.columns for cell in cells[0]]),
        )
        return Typed(rows, columns, lambda: op.block([[cell.build() for cell in row] for row in cells]))


def value_of(expr: Expr) -> Fraction | None:
    if expr.op == "number":
        return Fraction(expr.text)
    values = [value_of(arg) for arg in expr.args] if expr.op in ("neg", "div") else [None]
    if None in values or not values[-1]:
        return None
    return -values[0] if expr.op == "neg" else values[0] / values[1]  # type: ignore[operator]


def transposed(typed: Typed) -> Typed:
    return Typed(typed.columns, typed.rows, lambda: typed.build().T)


def _times(left: Typed, right: Typed) -> Typed | None:
    if left.is_scalar or right.is_scalar:
        rows, columns, _ = right if left.is_scalar else left
    elif left.columns.is_unit != right.rows.is_unit and not (left.columns.root.loose or right.rows.root.loose):
        return None
    else:
        left.columns.tie(right.rows)
        rows, columns = left.rows, right.columns
    return Typed(rows, columns, lambda: left.build() * right.build())
