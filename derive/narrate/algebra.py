"""Multiplying out, collecting, factoring and transposing."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from fractions import Fraction
from functools import reduce
from itertools import product
from math import gcd, prod

from derive.narrate.forms import (
    LONGEST_POWER,
    SUMS,
    Part,
    Word,
    added,
    factor_key,
    flipped,
    like,
    multiplied,
    part_of,
    parts_of,
    times,
    total,
    transposed,
    word_key,
)
from derive.narrate.moves import Move, Setting, factors_in, length, moved, rewritten, scanning
from derive.terms.nodes import Symbol, Term
from derive.terms.operators import tr
from derive.terms.sizes import ONE, SCALAR

MOST_SUMMANDS = 16


def _grouped(parts: Sequence[Part], by: Callable[[Part], Hashable]) -> list[list[Part]]:
    groups: dict[Hashable, list[Part]] = {}
    for part in parts:
        groups.setdefault(by(part), []).append(part)
    return list(groups.values())


def _added_up(parts: Sequence[Part], by: Callable[[Part], Hashable]) -> list[Part]:
    sums = [group[0]._replace(number=sum((p.number for p in group), Fraction(0))) for group in _grouped(parts, by)]
    return [part for part in sums if part.number]


def gathered(term: Term) -> Term:
    """With like terms of one sign added, as nobody writes A + A. Those that cancel are left for the reader to see."""
    return total(_added_up(parts_of(term), lambda part: (part.number > 0, like(part))), term.shape)


def collect(term: Term) -> Iterator[Move]:
    def collected(whole: Term) -> Term | None:
        parts = _added_up(parts_of(whole), like)
        return total(parts, whole.shape) if len(parts) < len(parts_of(whole)) else None

    return moved(term, rewritten(term, sums=collected), "collect terms", "add and subtract")


def collect_coefficients(setting: Setting, term: Term) -> Iterator[Move]:
    """Multiples of one matrix whose scalars add up to something shorter, over a common denominator if need be."""

    def one(group: list[Part]) -> list[Term]:
        before = added([part.coefficient for part in group], SCALAR)
        if len(group) > 1 and 2 * length(after := setting.reduced(before)) < length(before):
            return [times(after, Part(group[0].shape, word=group[0].word).term)]
        return [part.term for part in group]

    def collected(whole: Term) -> Term | None:
        if whole.is_scalar:
            return None
        terms = [new for group in _grouped(parts_of(whole), lambda part: word_key(part.word)) for new in one(group)]
        return added(terms, whole.shape) if len(terms) < len(parts_of(whole)) else None

    return moved(term, rewritten(term, sums=collected), "add the coefficients", "split the terms")


def lead_with_plus(term: Term) -> Iterator[Move]:
    def ordered(whole: Term) -> Term | None:
        parts = parts_of(whole)
        first = next((k for k, part in enumerate(parts) if part.number > 0), 0)
        return total([parts[first], *parts[:first], *parts[first + 1 :]], whole.shape) if first else None

    return moved(term, rewritten(term, sums=ordered), "rearrange")


def _is_sum(factor: Term) -> bool:
    return factor.op in SUMS or (factor.op == "transpose" and factor.args[0].op in SUMS)


def _expanded(term: Term, chosen: Callable[[Term], bool]) -> Term:
    def choices(factor: Term, power: int) -> list[Sequence[Part]]:
        if not (_is_sum(factor) and chosen(factor) and 0 < power <= LONGEST_POWER):
            return [[part_of(factor if power == 1 else factor**power)]]
        return [parts_of(factor if factor.op in SUMS else transposed(factor.args[0]))] * power

    def distributed(part: Part) -> Term | None:
        options = [each for entry in (*part.scalars, *((f, 1) for f in part.word)) for each in choices(*entry)]
        if not 1 < prod(map(len, options)) <= MOST_SUMMANDS:
            return None
        options += [[Part(part.shape)]] * (not part.word)
        products = [reduce(multiplied, picked, Part(SCALAR, part.number)) for picked in product(*options)]
        return gathered(total(products, part.shape))

    return rewritten(term, parts=distributed)


def expand(term: Term, *, scalars: bool) -> Iterator[Move]:
    """The sums of scalars, or of matrices: all at once, then one at a time."""
    sums = tuple(factor for factor in factors_in(term) if _is_sum(factor) and factor.is_scalar == scalars)
    for pick in dict.fromkeys([sums, *zip(sums)] if sums else []):
        yield from moved(term, _expanded(term, pick.__contains__), "multiply out", "factor")


def _shared_start(words: Sequence[Word]) -> int:
    shortest = min(map(len, words))
    return next((k for k in range(shortest) if len({factor_key(word[k]) for word in words}) > 1), shortest)


def _shared_scalars(parts: Sequence[Part]) -> Part:
    powers = [{factor_key(base): power for base, power in part.scalars} for part in parts]
    scalars = []
    for base, first in parts[0].scalars:
        each = [found.get(factor_key(base), 0) for found in powers]
        if all(power * first > 0 for power in each):
            scalars.append((base, min(each, key=abs)))
    numbers = [part.number for part in parts]
    common = Fraction(gcd(*(x.numerator for x in numbers)), gcd(*(x.denominator for x in numbers)))
    return Part(SCALAR, common if numbers[0] > 0 else -common, tuple(scalars))


def factored(whole: Term) -> Term | None:
    """A sum with what its terms share, on the left, on the right and as scalars, taken outside."""
    parts = parts_of(whole)
    if len(parts) < 2:
        return None
    start = _shared_start([part.word for part in parts])
    end = _shared_start([part.word[start:][::-1] for part in parts])
    outside, word = _shared_scalars(parts), parts[0].word
    if not (start or end or outside.scalars or abs(outside.number) != 1):
        return None
    left, right = word[:start], word[len(word) - end :]
    shape = (left[-1].shape[1] if left else whole.shape[0], right[0].shape[0] if right else whole.shape[1])
    rests = [part._replace(shape=shape, word=part.word[start : len(part.word) - end]) for part in parts]
    inside = added([rest.term / outside.term for rest in rests], shape)
    return times(outside.term, *left, inside, *right)


def factor(term: Term) -> Iterator[Move]:
    """Whole sums, then the terms of a sum that share a matrix, or a scalar."""

    def in_groups(by: Callable[[Part], Hashable]) -> Callable[[Term], Term | None]:
        def grouped(whole: Term) -> Term | None:
            groups = [total(group, whole.shape) for group in _grouped(parts_of(whole), by)]
            after = [factored(group) or group for group in groups]
            return None if after == groups else added(after, whole.shape)

        return grouped

    for sums in (factored, in_groups(lambda p: word_key(p.word)), in_groups(lambda p: p.scalars[:1])):
        yield from moved(term, rewritten(term, sums=sums), "factor", "multiply out")


def turned(setting: Setting, term: Term) -> Term:
    """The transpose of a product, in which a symmetric inverse keeps its form."""
    part = part_of(term)
    word = [
        f if not isinstance(f, Symbol) and f.op not in SUMS and setting.equal(f.T, f) else flipped(f)
        for f in reversed(part.word)
    ]
    return part._replace(shape=part.shape[::-1], word=tuple(word)).term


def transpose(setting: Setting, term: Term) -> Iterator[Move]:
    """Of anything but a sum."""

    def pushed(factor: Term) -> Term | None:
        if factor.op != "transpose" or factor.args[0].op in SUMS:
            return None
        inner = factor.args[0]
        new = flipped(inner) if part_of(inner).lone is inner else turned(setting, inner)
        return None if new is factor else new

    kinds = {f.args[0].op for f in factors_in(term) if pushed(f) is not None}
    why = "transpose of a product" if "mul" in kinds else "transpose of an inverse" if "inv" in kinds else "transpose"
    return moved(term, rewritten(term, factors=pushed), why)


def square_norms(term: Term) -> Iterator[Move]:
    def written_out(part: Part) -> Term | None:
        for entry in part.scalars:
            if entry[0].op == "norm" and entry[1] % 2 == 0:
                inner = entry[0].args[0]
                square = inner.T * inner if inner.shape[1] is ONE else tr(inner.T * inner)
                rest = part._replace(scalars=tuple(other for other in part.scalars if other is not entry))
                return times(square ** (entry[1] // 2), rest.term)
        return None

    return moved(term, rewritten(term, parts=written_out), "a squared length")


def move_scalars(term: Term) -> Iterator[Move]:
    """An inner product in the middle of a longer product goes to the front."""
    found: list[Term] = []

    def inner_product(word: Word, start: int) -> tuple[int, Term] | None:
        stop = next((k + 1 for k in range(start, len(word)) if word[k].shape[1] is ONE), None)
        if word[start].shape[0] is not ONE or stop is None or stop - start == len(word):
            return None
        found.append(times(*word[start:stop]))
        return stop, found[-1]

    after = rewritten(term, parts=scanning(inner_product))
    return moved(term, after, (*found[:1], "is a scalar"))
