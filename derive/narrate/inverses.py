"""Cancelling inverses and roots, and inverting products."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from derive.narrate.forms import SUMS, Part, Word, added, part_of, parts_of, times, total, word_key
from derive.narrate.moves import Line, Move, Setting, factors_in, length, moved, rewritten, scanning
from derive.terms.nodes import Symbol, Term
from derive.terms.operators import bracket, inv
from derive.terms.statements import Invertible
from derive.terms.substitute import substitute


def _beside(word: Word, start: int, inverse: Term, run: Word) -> tuple[int, bool] | None:
    """Where the inverse and the run end, if they stand together from `start`, and whether the inverse is first."""
    stop = start + len(run) + 1
    for pattern, first in (((inverse, *run), True), ((*run, inverse), False)):
        if run and word_key(word[start:stop]) == word_key(pattern):
            return stop, first
    return None


def _cancelled(word: Word, start: int) -> tuple[int, Term] | None:
    for inverse in word[start:]:
        if inverse.op == "inv" and (found := _beside(word, start, inverse, (inner := part_of(inverse.args[0])).word)):
            return found[0], Part(inverse.shape).term / inner.coefficient
    return None


def cancel(term: Term) -> Iterator[Move]:
    after = rewritten(term, parts=scanning(_cancelled))
    return moved(term, after, "the inverse cancels", "insert a matrix and its inverse")


def cancel_roots(term: Term) -> Iterator[Move]:
    def squared(word: Word, start: int) -> tuple[int, Term] | None:
        first, root = word[start], word[start].args[0] if word[start].op == "inv" else word[start]
        if root.op != "sqrt" or word_key(word[start : start + 2]) != word_key((first, first)):
            return None
        return start + 2, root.args[0] if root is first else inv(root.args[0])

    def scalar_squared(part: Part) -> Term | None:
        scalars = tuple((b.args[0], k // 2) if b.op == "sqrt" and k % 2 == 0 else (b, k) for b, k in part.scalars)
        return None if scalars == part.scalars else part._replace(scalars=scalars).term

    after = rewritten(rewritten(term, parts=scanning(squared)), parts=scalar_squared)
    return moved(term, after, "the square of a root")


def split_into_roots(term: Term) -> Iterator[Move]:
    """A matrix beside the inverse of its root is the square of that root."""

    def split(word: Word, start: int) -> tuple[int, Term] | None:
        for inverse in word[start:]:
            root = inverse.args[0] if inverse.op == "inv" else None
            if root and root.op == "sqrt" and (found := _beside(word, start, inverse, root.args)):
                return found[0], inverse * root * root if found[1] else root * root * inverse
        return None

    return moved(term, rewritten(term, parts=scanning(split)), "the square of a root")


def cancel_pseudo_inverses(term: Term) -> Iterator[Move]:
    def absorbed(word: Word, start: int) -> tuple[int, Term] | None:
        for inverse in (factor for factor in word[start:] if factor.op == "pinv"):
            run = part_of(inverse.args[0]).word
            for outer, middle in ((run, (inverse,)), ((inverse,), run)):
                stop = start + 2 * len(outer) + len(middle)
                if run and word_key(word[start:stop]) == word_key((*outer, *middle, *outer)):
                    return stop, times(*outer) / part_of(inverse.args[0]).coefficient
        return None

    return moved(term, rewritten(term, parts=scanning(absorbed)), "a Moore–Penrose condition")


def invert(setting: Setting, term: Term) -> Iterator[Move]:
    def inverted(factor: Term) -> Term | None:
        if factor.op != "inv":
            return None
        inner = part_of(factor.args[0])
        if factor.args[0].op in SUMS and all(part.number < 0 for part in parts_of(factor.args[0])):
            return -inv(total([part.scaled(-1) for part in parts_of(factor.args[0])], factor.shape))
        if inner.lone is not None and inner.lone.op != "inv":
            return None
        if len(inner.word) < 2 or all(f.shape == factor.shape and setting.proves(Invertible(f)) for f in inner.word):
            word = [f.args[0] if f.op == "inv" else inv(f) for f in reversed(inner.word)]
        elif inner.number != 1 or inner.scalars:
            word = [inv(times(*inner.word))]
        else:
            return None
        return times(Part(factor.shape).term, *word) / inner.coefficient

    return moved(term, rewritten(term, factors=inverted), "inverse of a product")


def add_and_subtract(term: Term) -> Iterator[Move]:
    """Beside the inverse of A + B, write A as (A + B) − B, so that the inverse cancels. The longest term goes first."""
    for inverse in factors_in(term):
        if inverse.op == "inv" and inverse.args[0].op in SUMS:
            parts = parts_of(inverse.args[0])
            for part in sorted(parts, key=lambda part: -length(Part(part.shape, word=part.word).term)):
                yield from _completed(term, inverse, part, [other for other in parts if other is not part])


def _completed(term: Term, inverse: Term, part: Part, others: list[Part]) -> Iterator[Move]:
    whole, rest = inverse.args[0], total(others, inverse.shape)

    def written(product: Part, pieces: Callable[[bool], list[Term]]) -> Term | None:
        word = product.word
        for start in range(len(word)):
            if found := _beside(word, start, inverse, part.word):
                scale, (stop, first) = product.coefficient / part.coefficient, found
                return added([times(scale, *word[:start], x, *word[stop:]) for x in pieces(first)], product.shape)
        return None

    def cancelled(first: bool) -> list[Term]:
        return [Part(whole.shape).term, *(-(inverse * x.term if first else x.term * inverse) for x in others)]

    def shown(first: bool) -> list[Term]:
        return [inverse * marker if first else marker * inverse]

    after = rewritten(term, parts=lambda product: written(product, cancelled))
    if after is term:
        return
    marker = Symbol("difference", "constant", whole.shape)  # tidying would run the two sums together
    between = rewritten(term, parts=lambda product: written(product, shown))
    difference = total([Part(whole.shape, word=(bracket(whole),)), *(x.scaled(-1) for x in others)], whole.shape)
    via = Line(substitute(between, {marker: difference}), ("add and subtract", rest))
    yield Move(after, ("the inverse cancels",), ("insert a matrix and its inverse",), via)
