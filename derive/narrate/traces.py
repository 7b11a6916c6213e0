"""Traces, determinants and logarithms."""

from __future__ import annotations

from collections.abc import Iterator

from derive.narrate.forms import SUMS, Part, added, key, part_of, parts_of, times, transposed
from derive.narrate.inverses import cancel
from derive.narrate.moves import Move, Setting, factors_in, moved, rewritten
from derive.subjects.blocks.syntax import ones
from derive.subjects.determinants.syntax import det
from derive.subjects.powers.syntax import exp, log
from derive.terms.nodes import Term, number, size_term
from derive.terms.operators import tr
from derive.terms.sizes import SCALAR
from derive.terms.statements import Gt


def _trace(matrix: Term) -> Term:
    def of_word(part: Part) -> Term:
        if not part.word:
            return size_term(part.shape[0])
        if [factor.op for factor in part.word] == ["diag"]:
            return times(ones(size_term(part.shape[0])).T, part.word[0].args[0])
        return _trace(product) if (product := times(*part.word)).op in SUMS else tr(product)

    return added([part.coefficient * of_word(part) for part in parts_of(matrix)], SCALAR)


def split_traces(term: Term) -> Iterator[Move]:
    def split(factor: Term) -> Term | None:
        if factor.op != "tr" or factor.args[0].is_scalar:
            return None
        return None if (new := _trace(factor.args[0])) is factor else new

    def of_scalar(factor: Term) -> Term | None:
        return factor.args[0] if factor.op == "tr" and factor.args[0].is_scalar else None

    plain = all(factor.args[0].op == "identity" for factor in factors_in(term) if split(factor) is not None)
    diagonal = all(factor.args[0].op == "diag" for factor in factors_in(term) if split(factor) is not None)
    why = "trace of the identity" if plain else "the sum of the diagonal" if diagonal else "the trace is linear"
    yield from moved(term, rewritten(term, factors=split), why)
    yield from moved(term, rewritten(term, factors=of_scalar), "a scalar is its own trace")


def _rotations(term: Term) -> Iterator[tuple[Term, Move]]:
    for trace in factors_in(term):
        if trace.op == "tr" and len(parts_of(trace.args[0])) == 1:
            part = part_of(trace.args[0])
            for k in range(1, len(part.word)):
                inner = times(part.coefficient, *part.word[k:], *part.word[:k])
                after = rewritten(term, factors={trace: inner if inner.is_scalar else tr(inner)}.get)
                yield from ((inner, move) for move in moved(term, after, "the trace is cyclic"))


def rotate_to_simplify(term: Term) -> Iterator[Move]:
    """Rotations that bring an inverse beside its matrix, or leave a scalar."""
    return (move for inner, move in _rotations(term) if inner.is_scalar or any(cancel(inner)))


def rotate(term: Term) -> Iterator[Move]:
    yield from (move for _, move in _rotations(term))
    for trace in factors_in(term):
        if trace.op == "tr" and any(factor.op == "transpose" for factor in part_of(trace.args[0]).word):
            after = rewritten(term, factors={trace: tr(transposed(trace.args[0]))}.get)
            yield from moved(term, after, "a transpose has the same trace")


def split_determinants(term: Term) -> Iterator[Move]:
    def of_factor(factor: Term) -> Term:
        if factor.op in ("inv", "transpose"):
            return of_factor(factor.args[0]) ** (-1 if factor.op == "inv" else 1)
        return det(factor)

    def split(factor: Term) -> Term | None:
        if factor.op != "det" or factor.args[0].op in SUMS:
            return None
        part = part_of(factor.args[0])
        square = all(each.shape == part.shape for each in part.word)
        pieces = [of_factor(each) for each in part.word] if square else [det(times(*part.word))]
        if part.number != 1 or part.scalars:
            pieces.insert(0, part.coefficient ** size_term(part.shape[0]))
        return None if (new := times(*pieces)) is factor else new

    return moved(term, rewritten(term, factors=split), "determinants multiply")


def split_logarithms(setting: Setting, term: Term) -> Iterator[Move]:
    """The factors that may be negative stay together, and so do those of 2π."""

    def of_factor(factor: Term) -> Term:
        if factor.op == "product":
            return Term("sum", (log(factor.args[0]), factor.args[1]))
        if factor.op == "power":
            return factor.args[1] * of_factor(factor.args[0])
        return factor.args[0] if factor.op == "exp" else log(factor.args[0]) / 2 if factor.op == "sqrt" else log(factor)

    def split(factor: Term) -> Term | None:
        if factor.op != "log" or (part := part_of(factor.args[0]).without_word()).number <= 0:
            return None
        apart = [(base, k) for base, k in part.scalars if base.op != "pi" and setting.proves(Gt(base, 0))]
        rest = part._replace(scalars=tuple(each for each in part.scalars if each not in apart)).term
        new = added([log(rest)] * (rest is not number(1)) + [k * of_factor(base) for base, k in apart], SCALAR)
        return None if new is factor else new

    return moved(term, rewritten(term, factors=split), "logarithm of a product")


def logistic_logarithms(term: Term) -> Iterator[Move]:
    """log σ(a) is a − log(1 + exp(a)), and log(1 − σ(a)) is that without the a."""

    def written(factor: Term) -> Term | None:
        for chance in factors_in(factor.args[0]) if factor.op == "log" else ():
            if chance.op == "sigmoid" and key(factor.args[0]) in (key(chance), key(1 - chance)):
                a = chance.args[0]
                return (a if factor.args[0] is chance else number(0)) - log(1 + exp(a))
        return None

    return moved(term, rewritten(term, factors=written), "definition of the logistic function")
