"""Sums over a point, and putting a position for a point.

What cannot be summed in closed form stays as a letter: `diagonal` is Σ s(i) eᵢeᵢ' for a scalar s, and `sum` is Σ M(i).
"""

from collections.abc import Callable
from fractions import Fraction

from derive.kernel.context import Context, Unproved
from derive.kernel.facts import identity_rule
from derive.kernel.letters import KINDS, LetterKind, generic_point, made, rebuilt, replaced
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
from derive.subjects.blocks.rules import fits, ones, selector, unit, unit_at
from derive.subjects.coefficients.rules import closed, occurrences, opened, trimmed
from derive.terms.nodes import Symbol
from derive.terms.sizes import ONE, SCALAR, Size, place

BINDING = ("diagonal", "sum")


def total(k: Context, point: Symbol, poly: Poly) -> Poly:
    """The sum over the point's range, which must not be empty."""
    k.need_at_least(point.count, 1)
    if point.count is ONE:
        return moved(k, poly, point, ONE)
    parts, plain = [], []
    for term in poly.summands():
        ((_, word),) = term.terms
        if any(point in letter.points and _stretch(k, letter, point) is None for letter in word):
            left, core, right = trimmed(term, lambda letter: point in letter.points)
            parts.append(left * _bound(k, "sum", point, core) * right)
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
    middle = _bound(k, "diagonal", point, monomial(tuple(sorted(weight)))) if weight else identity(length)
    if taken and taken[0][0] == 2:
        return fixed * trace(taken[0][1] * middle)
    left, right = ([side for _, side in taken] + [ones(length).T] * 2)[:2]
    return fixed * (left * middle * right.T)


def _bound(k: Context, kind: str, point: Symbol, body: Poly) -> Poly:
    own = generic_point(point.count, body.points - {point})
    body = moved(k, body, point, place(own))
    shape = (point.count, point.count) if kind == "diagonal" else body.shape
    return made(kind, shape, body, data=own, symmetric=body == body.T).poly


def summand(k: Context, letter: Letter, position: Size) -> Poly:
    """The term at this position of a `diagonal` or `sum` letter."""
    body = moved(k, letter.args[0], letter.data, position)
    if letter.kind == "sum":
        return body
    column = unit(letter.shape[0], position)
    return body * column * column.T


def reopened(k: Context, term: Poly, letter: Letter, inner: Callable[[Poly], Poly]) -> Poly:
    """One scalar term, with the sum that this letter stands for taken outside it, and `inner` applied beneath."""
    (((mono, _), c),) = term.terms.items()
    point = generic_point(letter.data.count, term.points)
    for rest, around in occurrences(mono, letter):
        return total(k, point, inner(monomial(rest, c) * trace(summand(k, letter, place(point)) * around)))
    raise Unproved("a sum inside another function")


def taken_outside(k: Context, term: Poly, letter: Letter, inner: Callable[[Poly], Poly]) -> Poly:
    """The same for one term of any shape."""
    scalar, left, right = closed(term, [])
    return opened(reopened(k, scalar, letter, inner), left, right)


def moved(k: Context, poly: Poly, point: Symbol, position: Size) -> Poly:
    def value(letter: Letter) -> Poly | None:
        if point not in letter.points:
            return None
        if letter.kind in BINDING:
            own = generic_point(letter.data.count, letter.points | position.symbols)
            return total(k, own, moved(k, summand(k, letter, place(own)), point, position))
        data = letter.data.replaced({point: position}) if isinstance(letter.data, Size) else letter.data
        return rebuilt(k, letter, [moved(k, arg, point, position) for arg in letter.args], data)

    return poly if point not in poly.points or position is place(point) else replaced(poly, value)


def diagonal(k: Context, point: Symbol, entry: Poly) -> Poly:
    return total(k, point, entry * unit_at(point) * unit_at(point).T)


KINDS["sum"] = LetterKind("binder", True, lambda k, letter, args, data: total(k, letter.data, *args))
KINDS["diagonal"] = LetterKind("binder", True, lambda k, letter, args, data: diagonal(k, letter.data, *args))
