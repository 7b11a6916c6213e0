"""Recognising the form of a matrix: products, diagonals, Kronecker products, updates."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from derive.kernel.letters import generic_point, inverse, kron_sides, place, unit
from derive.kernel.polynomials import Letter, Poly, added, factored, heft, identity, monomial, spelled
from derive.search.quotients import coefficient, divided
from derive.search.writing import written_as
from derive.terms.nodes import Symbol
from derive.terms.sizes import ONE

if TYPE_CHECKING:
    from derive.search.knowledge import Knowledge


def general_place(s: Knowledge, poly: Poly) -> tuple[Symbol, Poly]:
    """A new point that runs over the rows, and its unit vector."""
    point = generic_point(poly.shape[0], poly.points)
    s.notice_subscript(place(point))
    return point, unit(point.count, place(point))


def beside_projection(s: Knowledge, poly: Poly) -> tuple[Poly, Poly, Poly] | None:
    """Scalars a and b and an idempotent Q, with poly = a(I − Q) + bQ."""
    level = coefficient(poly, ())
    if not level or not (rest := poly - level * identity(poly.shape[0])) or len(rest.terms) > 8:
        return None
    lead = max(rest.terms, key=heft)[1]
    scale = coefficient(rest, lead)
    core = divided(rest, scale)
    ratio = core and coefficient(s.reduced(core * core), lead)
    if core and ratio and not s.reduced(core * core - ratio * core) and s.find(("injective", ratio), 1):
        return level, s.reduced(level + scale * ratio), s.reduced(core * inverse(ratio))
    return None


def is_diagonal(poly: Poly) -> bool:
    kinds = {letter.kind for _, word in poly.terms for letter in word}
    return kinds == {"diagonal"}


def kron_factors(s: Knowledge, poly: Poly) -> Iterator[tuple[Poly, Poly]]:
    """Guesses at A and B with poly = A ⊗ B."""
    if poly.letter and poly.letter.kind == "kron":
        yield kron_sides(poly.letter)
    elif any(letter.kind == "kron" for letter in poly.letters):
        yield from ((sides[0], sides[1]) for sides in written_as(s, poly, "kron"))
        sides = [(c, key[0], kron_sides(key[1][0])) for key, c in poly.terms.items() if _is_kron(key[1])]
        if sides and len(sides) + sum(not word for _, word in poly.terms) == len(poly.terms):
            a, b = sides[0][2]
            sides += [
                (c, mono, (identity(a.shape[0]), identity(b.shape[0]))) for (mono, w), c in poly.terms.items() if not w
            ]
            if all(pair[0] == a and pair[1].shape == b.shape for _, _, pair in sides):
                yield a, added(b.shape, (monomial(mono, c) * pair[1] for c, mono, pair in sides))
            elif all(pair[1] == b and pair[0].shape == a.shape for _, _, pair in sides):
                yield added(a.shape, (monomial(mono, c) * pair[0] for c, mono, pair in sides)), b


def _is_kron(word: tuple[Letter, ...]) -> bool:
    return len(word) == 1 and word[0].kind == "kron"


def common_start(poly: Poly) -> Iterator[tuple[Poly, Poly]]:
    """Each way of writing the polynomial as a word times the rest."""
    words = [word for _, word in poly.terms]
    for j in range(1, min(map(len, words), default=0) + 1):
        if any(word[:j] != words[0][:j] for word in words):
            return
        rest = {(mono, word[j:]): c for (mono, word), c in poly.terms.items()}
        yield spelled(words[0][:j], ONE), Poly((words[0][j - 1].shape[1], poly.shape[1]), rest)


def two_factors(poly: Poly) -> Iterator[tuple[Poly, Poly]]:
    yield from common_start(poly)
    if len(poly.terms) > 1:
        yield from ((right.T, left.T) for left, right in common_start(poly.T))


def square_factors(poly: Poly) -> Iterator[tuple[Poly, Poly]]:
    return (
        (left, right) for left, right in two_factors(poly) if left.is_square and None is left.number is right.number
    )


def rank_one_update(poly: Poly) -> tuple[Poly, Poly, Poly] | None:
    """A, u and v' with poly = A + uv', where u gathers every column that goes with the row v'."""
    rows: dict[tuple[Letter, ...], Poly] = {}
    for (mono, word), c in poly.terms.items():
        cut = next((j for j, letter in enumerate(word) if letter.shape[0] is ONE), None)
        if cut is not None:
            column = monomial(mono, c) * spelled(word[:cut], ONE)
            rows[word[cut:]] = rows[word[cut:]] + column if word[cut:] in rows else column
    if not rows:
        return None
    column = factored(rows[max(rows)])[1]
    alike = {word: factored(other)[0] for word, other in rows.items() if factored(other)[1] == column}
    row = added((ONE, poly.shape[1]), (scale * spelled(word, ONE) for word, scale in alike.items()))
    rest = poly - column * row
    return (rest, column, row) if rest else None
