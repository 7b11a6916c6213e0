"""Comparisons of points and sizes, as numbers that are 1 or 0.

delta    1 where its size is 0
step     1 where its size is not negative
"""

from collections.abc import Iterator

from derive.kernel.context import Context
from derive.kernel.letters import KINDS, LetterKind, made
from derive.kernel.polynomials import Letter, Poly, added, constant
from derive.terms.nodes import Symbol
from derive.terms.sizes import SCALAR, Size, place

INDICATORS = ("delta", "step")
_LONGEST_SHIFT = 3
_ONE = constant(1)


def _is_forwards(size: Size) -> bool:
    return size.parts[0][1] > 0


def delta(k: Context, gap: Size) -> Poly:
    if gap.number is not None:
        return constant(int(gap.number == 0))
    if k.is_evident(gap, 1) or k.is_evident(-gap, 1):
        return constant(0)
    return made("delta", SCALAR, data=gap if _is_forwards(gap) else -gap).poly


def step(k: Context, gap: Size) -> Poly:
    """Those that differ by a sign or a small shift share one letter."""
    if gap.number is not None:
        return constant(int(gap.number >= 0))
    if (near := _near_an_end(k, gap)) is not None:
        return near
    if (near := _near_an_end(k, -gap - 1)) is not None:
        return _ONE - near
    if not _is_forwards(gap):
        return _ONE - step(k, -gap - 1)
    shift = dict(gap.parts).get((), 0)
    if 0 < shift <= _LONGEST_SHIFT:
        return step(k, gap - 1) + delta(k, gap)
    if 0 < -shift <= _LONGEST_SHIFT:
        return step(k, gap + 1) - delta(k, gap + 1)
    return made("step", SCALAR, data=gap).poly


def _near_an_end(k: Context, gap: Size) -> Poly | None:
    """A size that is never far below 0 is negative at a few values only."""
    for below in range(_LONGEST_SHIFT + 1):
        if k.is_evident(gap, -below):
            return _ONE - added(SCALAR, (delta(k, gap + value + 1) for value in range(below)))
    return None


def indicator(k: Context, relation: str, left: Size, right: Size) -> Poly:
    if relation in ("eq", "ne"):
        return delta(k, left - right) if relation == "eq" else _ONE - delta(k, left - right)
    gap = left - right if relation in ("ge", "gt") else right - left
    return step(k, gap - int(relation in ("gt", "lt")))


def solutions(letter: Letter) -> Iterator[tuple[Symbol, Size]]:
    """Each point that has just one position where this `delta` is 1, with that position. The latest comes first."""
    gap: Size = letter.data
    for powers, c in gap.parts[::-1]:
        if len(powers) == 1 and powers[0].kind == "index" and abs(c) == 1:
            position = place(powers[0]) - gap * c
            if powers[0] not in position.symbols:
                yield powers[0], position


KINDS["delta"] = LetterKind("function", True, lambda k, letter, args, data: delta(k, data))
KINDS["step"] = LetterKind("function", True, lambda k, letter, args, data: step(k, data))
