"""Differentiating a sum of products, term by term."""

from __future__ import annotations

from collections.abc import Iterator

from derive.narrate.algebra import gathered
from derive.narrate.forms import DERIVATIVES, SUMS, Part, Word, added, part_of, parts_of, times, transposed
from derive.narrate.moves import Move, Setting, factors_in, moved, rewritten
from derive.subjects.calculus.syntax import jacobian
from derive.terms.nodes import Symbol, Term
from derive.terms.sizes import SCALAR
from derive.terms.variables import is_declared


def _is_written_out(function: Term, variable: Term) -> bool:
    """Whether no name, and no sum that could be multiplied out, hides the variable."""
    named = [f for f in factors_in(function) if f.op == "apply" or (isinstance(f, Symbol) and f.kind == "defined")]
    outer = [f for part in parts_of(function) for f in part.word]
    sums = [f for f in outer if f.op in SUMS or (f.op == "transpose" and f.args[0].op in SUMS)]
    return not any(variable in factor.symbols for factor in named + sums)


def _as_trace(part: Part, variable: Term) -> tuple[Term, Word] | None:
    """A fixed scalar and a word whose trace it multiplies; an inner product is its own trace."""
    moving = [entry for entry in part.scalars if variable in entry[0].symbols]
    if not moving:
        return part.coefficient, part.word
    (base, power), *others = moving
    if others or power != 1 or base.op != "tr" or any(variable in factor.symbols for factor in part.word):
        return None
    inner = part_of(base.args[0])
    return None if variable in inner.coefficient.symbols else (part.term / base * inner.coefficient, inner.word)


def _gradient(part: Part, variable: Term) -> Term | None:
    if variable.is_scalar or not (trace := _as_trace(part, variable)):
        return None
    scale, word = trace
    terms = []
    for k, factor in enumerate(word):
        if variable in factor.symbols:
            if factor not in (variable, variable.T):
                return None
            rest = times(*word[k + 1 :], *word[:k]) if len(word) > 1 else Part(variable.shape).term
            terms.append(times(scale, transposed(rest) if factor is variable else rest))
    return added(terms, variable.shape)


def _jacobian(part: Part, variable: Term) -> Term | None:
    if part.word[-1:] != (variable,) or variable in (rest := times(part.coefficient, *part.word[:-1])).symbols:
        return None
    return times(rest, Part((variable.shape[0], variable.shape[0])).term)


def differentiate(setting: Setting, term: Term) -> Iterator[Move]:
    def of_part(op: str, part: Part, variable: Term) -> Term:
        whole = Term(op, (part.term, variable))
        if variable not in part.term.symbols:
            return added([], whole.shape)
        return (_gradient if op == "grad" else _jacobian)(part, variable) or setting.reduced(whole)

    def derivative(factor: Term) -> Term | None:
        if factor.op not in DERIVATIVES or not is_declared(factor.args[1]) or not _is_written_out(*factor.args):
            return None
        function, variable = factor.args
        op, shape = ("jacobian", factor.shape) if factor.op == "jacobian" else ("grad", variable.shape)
        first = gathered(added([of_part(op, part, variable) for part in parts_of(function)], shape))
        if factor.op != "hessian":
            return first
        return Term("grad", (first, variable)) if shape == SCALAR else jacobian(first, variable)

    return moved(term, rewritten(term, factors=derivative), "differentiate each term")
