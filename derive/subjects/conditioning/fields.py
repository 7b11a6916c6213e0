"""What is given, and what is known from it. A field is a tuple of polynomials, and stands for all that they tell.

The letters `mean_given` and `covariance_given` are moments of their first arguments given the others, and 0 where
those diverge.
"""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache

from derive.kernel.context import Context
from derive.kernel.letters import KINDS, LetterKind, made
from derive.kernel.polynomials import Letter, Poly, added, term_order
from derive.subjects.families.members import is_member
from derive.subjects.moments.rules import covariance, is_finite, mean
from derive.terms.nodes import Symbol
from derive.terms.sizes import ONE, Shape, place

Field = tuple[Poly, ...]
CONDITIONAL = {"mean": "mean_given", "covariance": "covariance_given"}
UNCONDITIONAL = {given: plain for plain, given in CONDITIONAL.items()}


@lru_cache(maxsize=4096)
def essence(poly: Poly) -> Poly:
    """What tells the same, with no constant term or rational factor, and one choice of it and its transpose."""
    sides = [added(side.shape, (term for term in side.summands() if term.random)) for side in (poly, poly.T)]
    scaled = [side and side * (1 / Fraction(side.terms[max(side.terms, key=term_order)])) for side in sides]
    return min(scaled, key=lambda side: (side.shape[1] is not ONE, side.sort_key))


def field(polys: Iterable[Poly]) -> Field:
    """The same field, without the terms of each that the others tell."""
    return _field(tuple(polys))


@lru_cache(maxsize=4096)
def _field(polys: Field) -> Field:
    found = sorted({essence(poly) for poly in polys if poly.random}, key=lambda poly: poly.sort_key)
    for j, poly in enumerate(found):
        others = (*found[:j], *found[j + 1 :])
        rest = added(poly.shape, (term for term in poly.summands() if not is_known(term, others)))
        if rest != poly:
            return field((*others, rest))
    return tuple(found)


@lru_cache(maxsize=4096)
def is_known(poly: Poly, given: Field) -> bool:
    """Whether it is evidently a function of what is given."""
    return all(is_known_letter(x, given) for x in poly.letters if x.kind != "trace") or essence(poly) in given


def is_known_letter(letter: Letter, given: Field) -> bool:
    if not letter.random or letter.poly in given:
        return True
    if letter.kind == "trace":
        return all(is_known_letter(factor.base, given) for factor in letter.data)
    if is_member(letter):
        return any(_is_among(letter, *stack) for poly in given if (stack := stacked_member(poly)))
    if KINDS[letter.kind].role == "binder":
        given = tuple(poly for poly in given if letter.data not in poly.points)
    parts = field_of(letter) if letter.kind in UNCONDITIONAL else letter.args
    return bool(parts) and all(is_known(part, given) for part in parts)


@lru_cache(maxsize=4096)
def stacked_member(poly: Poly) -> tuple[Letter, frozenset[int]] | None:
    """The member that this is a stack of, and the places of its positions that run over their whole ranges."""
    points, inner = [], poly.letter
    while inner and inner.base.kind == "sum":
        points.append(inner.base.data)
        inner = _block_of(inner.base)
    if not (points and inner and is_member(member := inner.base)):
        return None
    running = _running(member, points)
    others = [position for axis, position in enumerate(member.data[2]) if axis not in running]
    is_stack = sorted(running.values(), key=id) == sorted(points, key=id)
    return (member, frozenset(running)) if is_stack and all(x.indices.isdisjoint(points) for x in others) else None


def _running(member: Letter, points: list[Symbol]) -> dict[int, Symbol]:
    """By its place, each position that one of these points takes over its whole range."""
    family, _, positions = member.data
    there = family.places(positions)
    return {
        axis: point
        for axis, index in enumerate(family.over)
        for point in points
        if index.kind == "index"
        and point.count is index.count.replaced(there)
        and positions[axis] is place(point) + index.low.size.replaced(there) - 1
    }


def is_whole(member: Letter, points: list[Symbol]) -> bool:
    """Whether it is each member of its family once, as the points run."""
    running = _running(member, points)
    return (
        len(running) == len(member.data[0].running)
        and set(running.values()) == set(points)
        and len(running) == len(points)
    )


def _block_of(total: Letter) -> Letter | None:
    """M, if the sum is ΣJᵢMᵢ or ΣMᵢJᵢ', where Jᵢ gives each block a place of its own."""
    (mono, word), *more = total.args[0].terms
    if more or len(mono + word) != 2 or not word:
        return None
    ways = [(mono[0], word[0].base)] if mono else [(word[1], word[0]), (word[0], word[1].T)]
    return next((block for block, at in ways if at is at.base and _placed_by(at) is total.data), None)


def _placed_by(letter: Letter) -> Symbol | None:
    """The point whose block this letter places."""
    if letter.kind == "slot":
        return letter.data[1].symbol if letter.data[0].count is getattr(letter.data[1].symbol, "count", None) else None
    point = (letter.data + 1).symbol if letter.kind == "selector" and letter.shape[1] is ONE else None
    return point if point is not None and point.kind == "index" and point.count is letter.shape[0] else None


def _is_among(letter: Letter, member: Letter, running: frozenset[int]) -> bool:
    """Outside its range a member may be taken to be constant, so it is known there too."""
    pairs = enumerate(zip(letter.data[2], member.data[2], strict=False))
    return letter.data[0] is member.data[0] and all(own is other for axis, (own, other) in pairs if axis not in running)


def is_coarser(first: Field, second: Field) -> bool:
    return first == second or all(is_known(poly, second) for poly in first)


def is_same(first: Field, second: Field) -> bool:
    return is_coarser(first, second) and is_coarser(second, first)


def field_of(letter: Letter) -> Field:
    return letter.args[letter.data :]


def conditional_letter(kind: str, shape: Shape, args: list[Poly], given: Field) -> Poly:
    """The moment of this kind. Unlike the others, it is as random as what is given, which must be something."""
    turned = [args[0].T] if kind == "mean" else args[::-1]
    if turned[0].sort_key < args[0].sort_key if kind == "mean" else (turned[0].letter or 0) < (args[0].letter or 0):
        return conditional_letter(kind, (shape[1], shape[0]), turned, given).T
    symmetric = args[0] == (args[0].T if kind == "mean" else args[1])
    letter = made(CONDITIONAL[kind], shape, *args, *given, data=len(args), symmetric=symmetric)
    for side in (letter, letter.T):
        side.random = frozenset().union(*(poly.random for poly in given))
        side.has_moments = all(map(is_finite, args))
    return letter.poly


def _again(k: Context, letter: Letter, args: list[Poly], data: int) -> Poly:
    if not field(args[data:]):
        return mean(k, args[0]) if data == 1 else covariance(k, args[0], args[1])
    shape = args[0].shape if data == 1 else (args[0].shape[0], args[1].shape[0])
    return conditional_letter(UNCONDITIONAL[letter.kind], shape, args[:data], field(args[data:]))


KINDS.update(dict.fromkeys(UNCONDITIONAL, LetterKind("moment", bounded=True, rebuild=_again)))
