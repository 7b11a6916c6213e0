"""Statements to terms, at the most general shapes that fit. Each is first checked, and built only if asked for."""

from __future__ import annotations

import re
from itertools import combinations

from derive import manifest as op
from derive.notes.local.expressions import Expr
from derive.notes.local.kinds import ROW, SCALAR
from derive.notes.local.terms.algebra import transposed, value_of
from derive.notes.local.terms.averages import Averages
from derive.notes.local.terms.axes import UNIT, Axis
from derive.notes.local.terms.chain_rule import normal_density, one_step
from derive.notes.local.terms.symbols import (
    OPERATORS,
    Typed,
    scalar,
)
from derive.terms.nodes import Symbol, Term
from derive.terms.sizes import ONE
from derive.terms.statements import All, Eq, Law, Ne, Statement, relation, where
from derive.terms.substitute import substitute

_FITTED = ("hat:y", "hat:Y", "hat:p")
_DATA = ("y", "n", "N")


class Builder(Averages):
    # Derivatives

    def _derivative(self, expr: Expr) -> Typed:
        body, written = expr.args
        lying, written = written.op == "transpose", written.args[0] if written.op == "transpose" else written
        squared = written.op == "power" and value_of(written.args[1]) == 2
        variable, start = self.typed(written.args[0] if squared else written), len(self._hidden)
        function = self.typed(body)
        if function.is_scalar:
            shape = transposed(variable) if lying != (self.reading.kinds.get(expr.key) == ROW) else variable
        elif variable.is_scalar:
            shape = function
        else:
            rows, columns = (each.columns if each.rows.is_unit else each.rows for each in (function, variable))
            shape = Typed(rows, columns, list)
        letters = {atom.letter.lower() for atom in written.atoms}
        hidden = any(
            letters & {part.letter.lower() for part in each.walk() if part.op == "name"}
            for each in self._hidden[start:]
        )
        hidden |= not body.is_atom and not self._dependent.isdisjoint(body.keys)
        hidden |= any(_moves_with(part, letters) for part in body.parts if part.key not in written.keys)
        kin = [atom for atom in body.atoms if atom.letter.lower() in letters and atom.key not in written.keys]
        related = any(
            self.reading.kinds[atom.key] != SCALAR
            and len(atom.args) != len(written.args)
            and (atom.args or not variable.is_scalar)
            for atom in kin
        )
        absent = not (kin or written.keys & body.keys)
        matrix = not (function.is_scalar or (function.is_vector and (variable.is_scalar or variable.is_vector)))
        if (hidden or absent) and function.is_scalar and not related and (expanded := self.by_the_rules(expr, absent)):
            self.lossy = True
            return self.typed(expanded)
        if hidden or related or absent or matrix or (self.reading.pointwise and body.ops & OPERATORS):
            return self.opaque(expr, shape.rows, shape.columns)
        unknown = self.symbol(expr.key, shape.rows, shape.columns, False)
        return unknown.then(
            lambda symbol: _derived(function.build(), variable.build(), squared, symbol, self.reading.across)
        )

    def by_the_rules(self, derivative: Expr, absent: bool) -> Expr | None:
        """If the variable is `absent`, any letter may be a function of it, but for a count or a response."""
        body, variable = derivative.args
        letters = {atom.letter.lower() for atom in variable.atoms}

        def varies(term: Expr) -> bool:
            names = [part for part in term.walk() if part.op == "name"]
            unknown = any(atom.op != "name" or (absent and atom.text not in _DATA) for atom in term.atoms)
            unknown = (absent and unknown) or not self._dependent.isdisjoint(term.keys)
            unknown = unknown or any(_moves_with(part, letters) for part in term.parts)
            return unknown or any(each.letter.lower() in letters or ":" in each.text for each in names)

        density = normal_density(body)
        is_known = density and density.key in self._atoms and body.args[1].keys <= self._atoms.keys()
        if (body.is_atom and not is_known) or not varies(body) or variable.key == "nabla":
            return None
        expanded = one_step(derivative, varies)
        return expanded if expanded and all(self.shape_of(each).is_scalar for each in body.operands) else None

    def _at(self, expr: Expr) -> Typed:
        start = len(self._hidden)
        term, variable, value = map(self.typed, expr.args)
        variable.like(value)
        if expr.args[1].op != "name" or len(self._hidden) > start or expr.args[1].key not in expr.args[0].keys:
            return self.opaque(expr, term.rows, term.columns)
        return term.then(lambda each: op.at(each, variable.build(), value.build()))

    # Statements

    def _relation(self, expr: Expr) -> Typed:
        left, right = map(self.typed, expr.args[:2])
        if expr.text == "proportional":
            return self.proportional(expr, left, right)
        if expr.args[0].text == "var" and expr.args[0].args[0].is_atom and expr.args[1].op == "power":
            right = self.spread(right, left.rows)
        left.like(right)
        return scalar(lambda: relation(expr.text, left.build(), right.build()))

    def proportional(self, expr: Expr, left: Typed, right: Typed) -> Typed:
        """f(x) g(y) = f(y) g(x)."""
        self._moved = expr.args[2:]
        try:
            with self.inside("moved", self._bound, self._points):
                others = [self.typed(side) for side in expr.args[:2]]
        finally:
            self._moved = ()
        for each in (left, right, *others):
            each.like(scalar(list))
        return scalar(lambda: relation("eq", left.build() * others[1].build(), others[0].build() * right.build()))

    def spread(self, variance: Typed, length: Axis) -> Typed:
        """A number as the variance of a column is that of each entry."""
        if not variance.is_scalar or length.is_unit:
            return variance
        return Typed(length, length, lambda: variance.build() * op.I(self.count(length)))

    def _all(self, expr: Expr) -> Typed:
        parts = list(map(self.typed, expr.args))
        return scalar(lambda: All(*(each.build() for each in parts)))

    def _property(self, expr: Expr) -> Typed:
        """None, unless the formulas make the matrix square: a diagonal one need not be."""
        term, word = self.typed(expr.args[0]), expr.text
        sizes = [size.key for size in self.reading.sizes.get(expr.args[0].key, ())]
        if word == "orthonormal" and (len(sizes) != 2 or sizes[0] != sizes[1]):
            return scalar(lambda: Eq(term.build().T * term.build(), op.I(self.count(term.columns))))
        word = "orthogonal" if word == "orthonormal" else word
        if word in ("orthogonal", "definite", "idempotent"):
            term.rows.tie(term.columns)
        return scalar(lambda: None if (stated := Statement(word, (term.build(),))).fault or term.is_scalar else stated)

    def _independent(self, expr: Expr) -> Typed:
        """Of several terms, or of the members of one family."""
        terms = list(map(self.typed, expr.args))

        independent = expr.text != "uncorrelated"

        def build() -> Statement | None:
            first, *others = (each.build() for each in terms)
            if others:
                pairs = combinations((first, *others), 2)
                return op.Independent(first, *others) if independent else All(*(Eq(op.Cov(*pair), 0) for pair in pairs))
            for index in first.indices[:1]:
                if independent and self._has_laws:
                    return op.Independent(first, over=index)
                other = self.other_than(index)
                return where(Eq(op.Cov(first, substitute(first, {index: other})), 0), Ne(index, other))
            return None

        return scalar(build)

    def _dist(self, expr: Expr) -> Typed:
        written, law, given = expr.args
        term, parameters = self.typed(written), list(map(self.typed, law.args))
        term.columns.tie(UNIT)
        if law.text == "normal":
            parameters[1] = parameters[1] if law.args[1].letter[:1].isupper() else self.spread(parameters[1], term.rows)
            parameters[0].like(term)
            parameters[1].like(Typed(term.rows, term.rows, list))
        else:
            for each in (term, *parameters):
                each.like(scalar(list))
        if any(each.text.startswith("relation") for each in given.args):
            return scalar(lambda: None)  # it is the law in one event only
        known = [self.typed(each) for each in given.args if self.is_random(each)]
        return scalar(
            lambda: op.Dist(
                term.build(),
                Law(law.text, tuple(each.build() for each in parameters)),
                given=[each.build() for each in known] or None,
            )
        )


def _moves_with(part: Expr, variables: set[str]) -> bool:
    """As ŷ does with the weights, x̄ with an x_i, and a mean under p_θ with θ."""
    if part.op == "moment":
        return any(re.search(rf"(?<![a-z]){letter}\b", part.args[-1].text) for letter in variables if letter)
    if part.op != "name" or part.letter.lower() in variables:
        return part.text.startswith("bar:")
    return part.text in _FITTED


def _derived(function: Term, variable: Term, squared: bool, unknown: Term, across: bool) -> Term:
    """In the shape of `unknown`, which stands for it if the function does not show how it depends on the variable."""
    whole = variable.args[0] if variable.op == "entry" and function.is_scalar else variable
    if not isinstance(whole, Symbol) or whole not in function.symbols or whole.kind not in ("constant", "random"):
        return unknown
    if function.is_scalar:
        found = op.grad(function, whole)
        found = found if whole is variable else variable.with_args((found, *variable.args[1:]))
    else:
        found = op.jacobian(function if function.shape[1] is ONE else function.T, whole)
    found = found / (2 * variable) if squared else found
    return found.T if found.shape != unknown.shape or (across and found.shape[0] is found.shape[1]) else found
