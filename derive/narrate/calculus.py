"""Differentiating a sum of products, term by term."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from derive.narrate.algebra import gathered
from derive.narrate.forms import DERIVATIVES, SUMS, Part, Word, added, key, part_of, parts_of, times, transposed
from derive.narrate.moves import Move, Setting, factors_in, length, moved, rewritten
from derive.subjects.calculus.syntax import jacobian
from derive.terms.nodes import Symbol, Term
from derive.terms.sizes import SCALAR
from derive.terms.variables import is_declared

_AT_SIGHT = 4  # the length of a term whose derivative is in every table
_SLOPES: dict[str, Callable[[Term, Term], Term]] = {  # from the function's value, and its argument
    "log": lambda _, inner: 1 / inner,
    "exp": lambda value, _: value,
    "sqrt": lambda value, _: 1 / (2 * value),
    "sigmoid": lambda value, _: value * (1 - value),
    "tanh": lambda value, _: 1 - value**2,
}


def _is_in_tables(function: Term) -> bool:
    return length(function) <= _AT_SIGHT and not any(f.op in ("sigmoid", "tanh", "sum") for f in factors_in(function))


def _is_innermost(factor: Term) -> bool:
    if factor.op not in DERIVATIVES or not is_declared(factor.args[1]):
        return False
    return not any(each.op in DERIVATIVES for each in factors_in(factor.args[0]))


def _fixed_and_moving(part: Part, variable: Term) -> tuple[Term, Term]:
    """A product as what stands still, on the left, and the rest."""
    part = part.without_word() if part.shape == SCALAR else part
    fixed = tuple(entry for entry in part.scalars if variable not in entry[0].symbols)
    start = next((k for k, factor in enumerate(part.word) if variable in factor.symbols), len(part.word))
    moving = Part(SCALAR, scalars=tuple(entry for entry in part.scalars if entry not in fixed)).term
    return times(Part(SCALAR, part.number, fixed).term, *part.word[:start]), times(moving, *part.word[start:])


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


def gradient_of_product(part: Part, variable: Term) -> Term | None:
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
        if found := (gradient_of_product if op == "grad" else _jacobian)(part, variable):
            return found
        fixed, moving = _fixed_and_moving(part, variable)
        whole = Term(op, (moving, variable))
        return times(fixed, setting.reduced(whole) if _is_in_tables(moving) else whole)

    def derivative(factor: Term) -> Term | None:
        if not _is_innermost(factor) or not _is_written_out(*factor.args):
            return None
        function, variable = factor.args
        op, shape = ("jacobian", factor.shape) if factor.op == "jacobian" else ("grad", variable.shape)
        first = gathered(added([of_part(op, part, variable) for part in parts_of(function)], shape))
        if factor.op != "hessian":
            return None if key(first) == key(factor) else first
        return Term("grad", (first, variable)) if shape == SCALAR else jacobian(first, variable)

    return moved(term, rewritten(term, factors=derivative), "differentiate each term")


def split_derivatives(term: Term) -> Iterator[Move]:
    def linear(op: str, function: Term, variable: Term) -> Term:
        terms = []
        for part in parts_of(function):
            if variable in part.term.symbols:
                fixed, moving = _fixed_and_moving(part, variable)
                if moving.op == "sum" and moving.args[1] not in variable.symbols:
                    slope = moving.with_args((linear(op, moving.args[0], variable), moving.args[1]))
                else:
                    slope = linear(op, moving, variable) if moving.op in SUMS else Term(op, (moving, variable))
                terms.append(times(fixed, slope))
        return added(terms, Term(op, (function, variable)).shape)

    def split(factor: Term) -> Term | None:
        if not _is_innermost(factor) or factor.op == "hessian":
            return None
        return None if key(new := linear(factor.op, *factor.args)) == key(factor) else new

    def twice(factor: Term) -> Term | None:
        if factor.op != "hessian":
            return None
        return Term("grad" if factor.is_scalar else "jacobian", (Term("grad", factor.args), factor.args[1]))

    yield from moved(term, rewritten(term, factors=split), "the derivative is linear")
    yield from moved(term, rewritten(term, factors=twice), "differentiate twice")


def _outer_and_inner(function: Term) -> tuple[str, Term]:
    """An entry of σ(v), or of a name for it, is σ of that entry of v."""
    whole = function.args[0] if function.args else function
    body = whole.body if isinstance(whole, Symbol) and whole.kind == "defined" else whole
    if function.op == "entry" and body.op == "entrywise":
        return body.data, function.with_args((body.args[0], *function.args[1:]))
    return function.op, whole


def chain_rule(term: Term) -> Iterator[Move]:
    def slope(inner: Term, variable: Term) -> Term:
        return times() if inner is variable else Term("grad", (inner, variable))

    def by_factors(several: bool, factor: Term) -> Term | None:
        if factor.op != "grad" or not _is_innermost(factor):
            return None
        function, variable = factor.args
        part = part_of(function).without_word()
        moving = [(base, power) for base, power in part.scalars if variable in base.symbols]
        if (len(moving) > 1) != several or not moving:
            return None
        if several or moving[0][1] != 1:
            return added([times(k * function / base, slope(base, variable)) for base, k in moving], factor.shape)
        op, inner = _outer_and_inner(function)
        return (
            times(_SLOPES[op](function, inner), slope(inner, variable)) if op in _SLOPES and inner.is_scalar else None
        )

    yield from moved(term, rewritten(term, factors=partial(by_factors, False)), "the chain rule")
    yield from moved(term, rewritten(term, factors=partial(by_factors, True)), "the product rule")
