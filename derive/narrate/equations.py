"""Putting one side of a known equation for the other: hypotheses, earlier results, and small lemmas."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from derive.narrate.forms import (
    DERIVATIVES,
    SUMS,
    Part,
    Word,
    added,
    factor_key,
    key,
    like,
    part_of,
    parts_of,
    tidy,
    times,
    total,
    transposed,
    word_key,
)
from derive.narrate.moves import (
    Move,
    Reason,
    Setting,
    burden,
    factors_in,
    may_occur,
    moved,
    rewritten,
    scanning,
    summands_in,
    unworked,
)
from derive.terms.nodes import Symbol, Term
from derive.terms.registry import MOMENTS
from derive.terms.statements import All, Eq, Idempotent, Statement, Symmetric


class Equation(NamedTuple):
    left: Term
    right: Term
    why: Reason

    @property
    def shortens(self) -> bool:
        return burden(self.right) < burden(self.left)


def equations_of(statement: Statement) -> list[Equation]:
    """The equation that a statement is, if any, both ways round."""
    if statement.op == "all":
        return [equation for part in statement.args for equation in equations_of(part)]
    if statement.op not in ("eq", "idempotent", "orthogonal"):
        return []
    a = statement.args[0]
    if statement.op == "orthogonal":
        pairs = [(a.T * a, Part(a.shape).term), (a * a.T, Part(a.shape).term)]
    else:
        pairs = [(a * a, a)] if statement.op == "idempotent" else [(a, statement.args[1]), (statement.args[1], a)]
    # Nobody puts something in place of a mere number, identity or zero.
    return [Equation(tidy(left), tidy(right), (statement,)) for left, right in pairs if factors_in(left)]


def about_names(equation: Equation) -> Iterator[Equation]:
    """The equation solved for each defined name that is one of its summands."""
    parts = parts_of(equation.left)
    for part in parts:
        if part.lone is not None and _is_name(part.lone):
            rest = total([other for other in parts if other is not part], part.shape)
            value = tidy(equation.right - rest)
            yield from [Equation(part.lone, value, equation.why)] * (part.lone not in factors_in(value))


def _in_sums(equation: Equation, whole: Term) -> Term | None:
    """The sum with a multiple of the left side's terms replaced."""
    wanted, present = parts_of(equation.left), {like(part): part for part in parts_of(whole)}
    if whole.shape != equation.left.shape or not wanted or not all(like(part) in present for part in wanted):
        return None
    ratios = {present[like(part)].number / part.number for part in wanted}
    if len(ratios) > 1:
        return None
    matched = [present[like(part)] for part in wanted]
    rest = [part for part in parts_of(whole) if not any(part is each for each in matched)]
    return added([total(rest, whole.shape), ratios.pop() * equation.right], whole.shape)


def replaced(term: Term, equation: Equation, closed: tuple[str, ...] = ()) -> Term:
    """With the right side for the left, and its transpose for the left's."""
    term, turned = _replaced(term, equation, closed), transposed(equation.left)
    if turned in (equation.left, equation.left.T) or key(turned) == key(equation.right):
        return term
    return _replaced(term, Equation(turned, transposed(equation.right), equation.why), closed)


def _replaced(term: Term, equation: Equation, closed: tuple[str, ...]) -> Term:
    left = part_of(equation.left)
    if equation.left.op in SUMS or (left.scalars and left.lone is None) or not left.factors:
        return rewritten(term, sums=lambda whole: _in_sums(equation, whole), closed=closed)
    right = equation.right / left.number
    if len(left.factors) == 1:
        wanted = factor_key(left.factors[0])
        return rewritten(term, factors=lambda factor: right if factor_key(factor) == wanted else None, closed=closed)
    run = word_key(left.word)

    def match(word: Word, start: int) -> tuple[int, Term] | None:
        return (start + len(run), right) if word_key(word[start : start + len(run)]) == run else None

    return rewritten(term, parts=scanning(match), closed=closed)


def use(equations: Iterable[Equation], term: Term) -> Iterator[Move]:
    """Never under a derivative: an equation that holds at a point need not hold around it."""
    for equation in equations:
        if may_occur(equation.left, term):
            yield from moved(term, replaced(term, equation, DERIVATIVES), equation.why)


def _is_name(factor: Term) -> bool:
    return isinstance(factor, Symbol) and factor.kind == "defined"


def _untransposed(factor: Term) -> Term:
    return factor.args[0] if factor.op == "transpose" else factor


def _is_at_a_glance(factor: Term) -> bool:
    factor = _untransposed(factor)
    if factor.op in SUMS:
        words = [part.word for part in parts_of(factor)]
        return not factor.random and all(len(word) < 2 and all(map(_is_at_a_glance, word)) for word in words)
    return factor.op in ("symbol", "ones") and not unworked(factor)


def _small_lemmas(setting: Setting, term: Term) -> Iterator[Equation]:
    for a, b in dict.fromkeys(pair for part in summands_in(term) for pair in pairwise(part.word)):
        product = times(a, b)
        if any(map(_is_name, factors_in(product))) and _is_at_a_glance(a) and _is_at_a_glance(b):
            identity = [Part(product.shape).term] * (a.shape == b.shape[::-1])
            simple = [total([], product.shape), _untransposed(a), _untransposed(b), *identity]
            for value in filter(partial(setting.equal, product), dict.fromkeys(simple)):
                yield Equation(product, value, (_product_lemma(a, b, value),))
    for factor in factors_in(term):
        inner = _untransposed(factor)
        if (
            inner is not factor
            and inner.op not in ("mul", "jacobian")
            and not inner.is_scalar
            and setting.equal(factor, inner)
        ):
            yield Equation(factor, inner, (Symmetric(inner),))
        elif factor.op in MOMENTS and all(isinstance(arg, Symbol) and arg.kind == "random" for arg in factor.args):
            value = tidy(setting.reduced(factor))
            yield from [Equation(factor, value, (Eq(factor, value),))] * (not unworked(value))


def _product_lemma(a: Term, b: Term, value: Term) -> Statement:
    if a is b is value:
        return Idempotent(a)
    if _untransposed(a) is _untransposed(b) is value and a is not b:
        return All(Symmetric(value), Idempotent(value))
    return Eq(a * b, value)


def use_lemmas(setting: Setting, ends: tuple[Term, ...], term: Term) -> Iterator[Move]:
    """What a reader takes in at a glance: a symmetry, the moments of a symbol, a named matrix times its neighbour.

    A lemma about one end of the chain would beg the question, unless it is a hypothesis.
    """
    asked = [key(end) for end in ends]
    lemmas = _small_lemmas(setting, term)
    return use((each for each in lemmas if key(each.left) not in asked or each.why[0] in setting.hypotheses), term)
