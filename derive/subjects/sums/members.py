"""The sum of one term that has members of families in it, or a condition on its index."""

from math import prod

from derive.kernel.context import Context, provided
from derive.kernel.facts import identity_rule
from derive.kernel.letters import generic_point, made
from derive.kernel.polynomials import Letter, Poly, monomial, sized
from derive.subjects.blocks.rules import fits, unit_at
from derive.subjects.sums.entries import bound
from derive.subjects.sums.factoring import Varying, linear_image
from derive.subjects.sums.indicators import INDICATORS, delta, solutions, step
from derive.subjects.sums.moving import moved
from derive.terms.nodes import Symbol
from derive.terms.size_atoms import total_size
from derive.terms.sizes import ONE, Size, place


def has_members(term: Poly, point: Symbol) -> bool:
    """Whether it depends on the point in some other way than through its entries."""
    return any(point in letter.points and _is_member(letter, point) for letter in term.letters)


def _is_member(letter: Letter, point: Symbol) -> bool:
    if letter.kind == "size":
        return letter.data is not place(point)
    if letter.kind in ("symbol", "slot", *INDICATORS) or any(point in length.indices for length in letter.shape):
        return True
    return any(has_members(arg, point) for arg in letter.args) or (
        letter.kind == "sum" and point in letter.data.count.indices
    )


def total_of_members(k: Context, point: Symbol, term: Poly) -> Poly:
    (((mono, word), c),) = term.terms.items()
    for place_in_term, atom in enumerate(mono):
        if point in atom.points and (position := _only_position(k, atom, point)) is not None:
            rest = Poly(term.shape, {(mono[:place_in_term] + mono[place_in_term + 1 :], word): c})
            return sum_with_delta(k, point, rest, position)
    once = tuple(atom for j, atom in enumerate(mono) if atom.kind not in INDICATORS or atom not in mono[:j])
    return sum_is_linear(k, point, Poly(term.shape, {(once, word): c}))


def as_delta(k: Context, atom: Letter) -> Poly:
    """eᵢ'eₖ as δ(i − k), if both lie within their axis. Any other scalar as it is."""
    units = [letter.base for letter in atom.data] if atom.kind == "trace" and len(atom.data) == 2 else []
    if units and all(x.kind == "selector" and x.shape[1] is ONE and fits(k, x.shape[0], x.data, ONE) for x in units):
        return delta(k, units[0].data - units[1].data)
    return atom.poly


def _only_position(k: Context, atom: Letter, point: Symbol) -> Size | None:
    letter = as_delta(k, atom).letter
    return dict(solutions(letter)).get(point) if letter and letter.kind == "delta" else None


@identity_rule
def sum_with_delta(k: Context, point: Symbol, term: Poly, position: Size) -> Poly:
    """Σ δ(i − a) P(i) is P(a) if a is in the range, and otherwise 0."""
    inside = step(k, position - 1) * step(k, point.count - position)
    return inside * moved(k, term, point, position) if inside else Poly(term.shape, {})


@identity_rule
def sum_is_linear(k: Context, point: Symbol, term: Poly) -> Poly:
    """Σ A Mᵢ B = A (Σ Mᵢ) B, and Σ tr(A Mᵢ) = tr(A Σ Mᵢ)."""
    varies = Varying(lambda letter: point in letter.points, lambda size: point in size.indices)
    provided(not any(x.kind == "probe" and varies.letter(x) for x in term.inside), "a shape that differs by group")
    return linear_image(term, varies, lambda core: _as_letter(k, point, core))


def _as_letter(k: Context, point: Symbol, core: Poly) -> Poly:
    ((mono, word),) = core.terms
    if (closed_form := _counted(k, point, core)) is not None:
        return sized(closed_form)
    if mono and core == monomial(mono) * unit_at(point) * unit_at(point).T:
        return bound(k, "diagonal", point, monomial(mono))
    own = generic_point(point.count, core.points - {point})
    body = moved(k, core, point, place(own))
    if own is not point and (len(body.terms) != 1 or 1 not in body.terms.values()):
        return _again(k, own, body)
    if word and _sides(body.T) < _sides(body):
        return made("sum", body.shape[::-1], body.T, data=own).poly.T
    return made("sum", body.shape, body, data=own, symmetric=body == body.T).poly


def _again(k: Context, own: Symbol, body: Poly) -> Poly:
    """At its own point, a comparison may be written the other way round."""
    parts = (
        total_of_members(k, own, term) if own in term.points else term * sized(own.count) for term in body.summands()
    )
    return sum(parts, Poly(body.shape, {}))


def _sides(body: Poly) -> tuple[bool, object]:
    """Of a sum and its transpose, the one with the lesser of these is the letter. A column goes before a row."""
    return body.shape[0] is ONE, body.sort_key


def _counted(k: Context, point: Symbol, core: Poly) -> Size | None:
    """The sum, if it is a size: that of sizes, or the number of values on one side of a position."""
    ((mono, _),) = core.terms
    if core.is_scalar and all(atom.kind == "size" for atom in mono):
        return total_size(prod((atom.data for atom in mono), start=ONE), point)
    if not (letter := core.letter) or letter.kind != "step":
        return None
    margin: Size = letter.data
    for count in (margin + place(point), margin - place(point) + point.count + 1):
        if point not in count.indices and k.is_evident(count) and k.is_evident(point.count - count):
            return count
    return None
