"""The values of terms that are given by their general entry, and of functions of several variables."""

from __future__ import annotations

from derive.kernel.context import Values
from derive.kernel.letters import inverse
from derive.kernel.lowering import VALUE_RULES, Lowering
from derive.kernel.polynomials import Poly
from derive.subjects.functions.syntax import OF_SCALARS, at_each_entry, diagonal_entries, one_at_a_time, sum_of_entries
from derive.subjects.kronecker.syntax import vec
from derive.subjects.powers.syntax import exp
from derive.terms.nodes import Term, unwrapped


def _entrywise(lowering: Lowering, term: Term, values: Values) -> Poly:
    function = term.args[1].data if term.op == "mapped" else OF_SCALARS[term.data]
    matrix = unwrapped(term.args[0])
    if matrix.op == "vec":  # it only moves the entries
        return lowering.value(vec(at_each_entry(function, matrix.args[0])), values)
    return lowering.value(at_each_entry(function, matrix), values)


def _softmax(lowering: Lowering, term: Term, values: Values) -> Poly:
    weights = at_each_entry(exp, term.args[0])
    return lowering.value(weights, values) * inverse(lowering.value(sum_of_entries(weights), values))


def _main_diagonal(lowering: Lowering, term: Term, values: Values) -> Poly:
    return lowering.value(diagonal_entries(term.args[0]), values)


def _call(lowering: Lowering, term: Term, values: Values) -> Poly:
    return lowering.value(one_at_a_time(*term.args), values)


VALUE_RULES["call"] = _call
VALUE_RULES.update(entrywise=_entrywise, mapped=_entrywise, softmax=_softmax, main_diagonal=_main_diagonal)
