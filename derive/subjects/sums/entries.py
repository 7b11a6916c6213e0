"""A sum of entries of matrices, as a product of those matrices."""

from fractions import Fraction

from derive.kernel.context import Context
from derive.kernel.facts import identity_rule
from derive.kernel.letters import generic_point, made
from derive.kernel.polynomials import (
    Letter,
    Poly,
    Word,
    added,
    constant,
    flipped,
    identity,
    monomial,
    sized,
    spelled,
    trace,
)
from derive.subjects.blocks.rules import fits, ones, selector
from derive.subjects.coefficients.rules import closed, opened, trimmed
from derive.subjects.sums.moving import moved
from derive.terms.nodes import Symbol
from derive.terms.sizes import ONE, SCALAR, place


def total_of_entries(k: Context, point: Symbol, poly: Poly) -> Poly:
    parts, plain = [], []
    for term in poly.summands():
        ((_, word),) = term.terms
        if any(point in letter.points and _stretch(k, letter, point) is None for letter in word):
            left, core, right = trimmed(term, lambda letter: point in letter.points)
            parts.append(left * bound(k, "sum", point, core) * right)
        else:
            plain.append(term)
    return added(poly.shape, [*parts, sum_as_product(k, point, added(poly.shape, plain))])


@identity_rule
def sum_as_product(k: Context, point: Symbol, poly: Poly) -> Poly:
    """A sum is linear, and one of entries is a product: Σ eᵢeᵢ' = I, Σ eᵢ = 1, and Σ δᵢⱼ P(i) = P(j)."""
    scalar, left, right = closed(poly, [])
    ends = left.letters | right.letters
    summed = added(SCALAR, (_monomial_total(k, point, mono, ends) * c for (mono, _), c in scalar.terms.items()))
    return opened(summed, left, right)


def _stretch(k: Context, letter: Letter, point: Symbol) -> Poly | None:
    """J, if the letter or its transpose is J times the unit vector at the point."""
    letter = letter.base
    if letter.kind != "selector" or letter.shape[1] is not ONE or point not in letter.points:
        return None
    offset = letter.data + 1 - place(point)
    if point in offset.symbols or not fits(k, letter.shape[0], offset, point.count):
        return None
    return selector(letter.shape[0], offset, point.count)


def _unit_vectors(k: Context, atom: Letter, point: Symbol) -> tuple[int, Poly]:
    """(1, W) if the atom is W eᵢ, (2, W) if it is eᵢ'W eᵢ, with W free of the point; otherwise 0."""
    if atom.kind == "trace" and atom.data[0].shape[0] is ONE:
        word = atom.data if point in atom.data[-1].points else flipped(atom.data)
        last = _stretch(k, word[-1], point)
        if last is not None and not any(point in letter.points for letter in word[1:-1]):
            if point not in word[0].points:
                return 1, spelled(word[:-1], ONE) * last
            if (first := _stretch(k, word[0], point)) is not None:
                return 2, first.T * spelled(word[1:-1], last.shape[0]) * last
    return 0, constant(0)


@identity_rule
def sum_of_powers(n: Poly, power: int) -> Poly:
    """Σ i = n(n + 1)/2, and Σ i² = n(n + 1)(2n + 1)/6."""
    return n * (n + 1) * Fraction(1, 2) * (1 if power == 1 else (n * 2 + 1) * Fraction(1, 3))


def _monomial_total(k: Context, point: Symbol, mono: Word, ends: frozenset[Letter]) -> Poly:
    length = point.count
    fixed = monomial(tuple(atom for atom in mono if point not in atom.points))
    moving = [(atom, *_unit_vectors(k, atom, point)) for atom in mono if point in atom.points]
    for j, (_, units, row) in enumerate(moving):
        other = row.T.letter
        is_delta = units == 1 and other and other.kind == "selector" and other is other.base
        if other and is_delta and fits(k, length, other.data, ONE):
            rest = monomial(tuple(atom for atom, _, _ in moving[:j] + moving[j + 1 :]))
            return fixed * moved(k, rest, point, other.data + 1)
    if len(moving) < 3 and all(atom.kind == "size" for atom, _, _ in moving):
        return fixed * (sum_of_powers(sized(length), len(moving)) if moving else sized(length))

    def urgency(entry: tuple[Letter, int, Poly]) -> tuple[object, ...]:
        atom, units, _ = entry
        probes = sum(letter.kind == "probe" for letter in atom.data) if units else -1
        return len(atom.spelling & ends), probes, bool(atom.random), -units, atom.weight, atom

    # Up to two unit vectors stay in the open, on either side of a diagonal matrix that holds the rest.
    free, taken, weight = 2, [], []
    for atom, units, side in sorted(moving, key=urgency, reverse=True):
        if 0 < units <= free:
            free -= units
            taken.append((units, side))
        else:
            weight.append(atom)
    middle = bound(k, "diagonal", point, monomial(tuple(sorted(weight)))) if weight else identity(length)
    if taken and taken[0][0] == 2:
        return fixed * trace(taken[0][1] * middle)
    left, right = ([side for _, side in taken] + [ones(length).T] * 2)[:2]
    return fixed * (left * middle * right.T)


def bound(k: Context, kind: str, point: Symbol, body: Poly) -> Poly:
    own = generic_point(point.count, body.points - {point})
    body = moved(k, body, point, place(own))
    shape = (point.count, point.count) if kind == "diagonal" else body.shape
    return made(kind, shape, body, data=own, symmetric=body == body.T).poly
