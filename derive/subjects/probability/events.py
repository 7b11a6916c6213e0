"""The normal form of an indicator, and how two of them are related."""

from collections.abc import Callable, Iterator
from fractions import Fraction

from derive.kernel.facts import Fact
from derive.kernel.letters import inverse
from derive.kernel.polynomials import Letter, Poly, Word, constant, factored, monomial, multiplied, term_order
from derive.search.base import Search
from derive.search.hooks import NEW_LETTER, PAIR
from derive.search.inference import by
from derive.search.quotients import by_powers, cleared, square_root
from derive.subjects.laws.finding import lowest_terms
from derive.subjects.powers.rules import exponential, logarithm
from derive.subjects.probability.theorems import (
    certain_event,
    covering_events,
    disjoint_events,
    event_in_wholes,
    event_of_product,
    event_without_ties,
    events_of_functions,
    events_of_modulus,
    impossible_event,
    indicator_is_at_most_one,
    indicator_is_idempotent,
    indicator_is_not_negative,
    nested_events,
    scaled_event,
)
from derive.terms.sizes import SCALAR

ONE = constant(1)
_UNDONE: dict[str, Callable[[Poly], Poly]] = {"exp": logarithm, "log": exponential, "root": lambda poly: poly * poly}


def by_random_part(poly: Poly) -> dict[Word, Poly]:
    """The fixed coefficient of each product of random letters."""
    found: dict[Word, Poly] = {}
    for (mono, _), c in poly.terms.items():
        random, fixed = (tuple(x for x in mono if bool(x.random) is side) for side in (True, False))
        found[random] = found.get(random, Poly(SCALAR, {})) + monomial(fixed, c)
    return found


def leading_number(poly: Poly) -> Fraction:
    """The coefficient of its heaviest term, among the random ones if it has any."""
    key = max(poly.terms, key=lambda key: (any(x.random for x in key[0]), term_order(key)))
    return Fraction(poly.terms[key])


def sign_of(s: Search, poly: Poly, effort: int = 2) -> int:
    """1 or −1 if that is shown, and otherwise 0."""
    poly = s.reduced(poly)
    for level in dict.fromkeys((0, effort)):
        for sign in (1, -1):
            if s.find(("definite", poly * sign), level):
                return sign
    return 0


def linear_in(poly: Poly, letter: Letter) -> tuple[Poly, Poly] | None:
    """A and B, if the polynomial is A + B × letter."""
    parts = by_powers(poly, letter)
    return (parts.get(0, Poly(SCALAR, {})), parts[1]) if parts.keys() - {0} == {1} else None


def _scaled(s: Search, poly: Poly) -> Fact | None:
    """Without denominators or a common factor, as far as their signs are known."""
    numerator, steps = cleared(s, poly)
    divisors = [(atom.args[0], top) for _, atom, top, _ in steps]
    signs = [sign_of(s, divisor) if top % 2 else 1 for divisor, top in divisors]
    scale, result = ONE, poly
    if numerator and all(signs):
        scale = multiplied((divisor * sign) ** top for (divisor, top), sign in zip(divisors, signs, strict=True))
        result = numerator * multiplied(map(constant, signs))
    for atom in next(iter(factored(result)[0].terms))[0]:
        if sign := sign_of(s, atom.poly, 1):
            scale, result = scale * inverse(atom.poly) * sign, s.reduced(result * inverse(atom.poly)) * sign
    size = 1 / abs(leading_number(result))
    return None if result * size == poly else s.by(scaled_event, x=poly, y=result * size, c=scale * size)


def _without_functions(s: Search, poly: Poly) -> Iterator[Fact | None]:
    """A modulus gives two events, and an increasing function is taken off both sides."""
    functions = sorted(x for x in poly.letters if x.kind in _UNDONE and bool(x.random) == bool(poly.random))
    linear = [(letter, *parts) for letter in functions if (parts := linear_in(poly, letter))]
    for letter, rest, weight in linear:
        if letter.kind == "root" and (plain := square_root(letter.args[0])) and (sign := sign_of(s, weight)):
            yield s.by(events_of_modulus[sign > 0], r=letter.poly, x=plain, y=rest, c=weight * sign)
    for letter, rest, weight in linear:
        if weight.random or (rest.random and letter.kind != "root") or not (sign := sign_of(s, weight)):
            continue
        level = lowest_terms(s, -rest * inverse(weight))
        if letter.kind == "log" or s.find(("definite", level), 1):
            x, y = (letter.args[0], s.reduced(_UNDONE[letter.kind](level)))[::sign]
            yield s.by(events_of_functions[letter.kind], z=poly, c=weight * sign, x=x, y=y)


def _factorised(s: Search, poly: Poly) -> Iterator[Fact | None]:
    """A quadratic whose discriminant is a square."""
    for letter in sorted(x for x in poly.letters if x.random)[-1:]:
        parts = by_powers(poly, letter)
        if max(parts) != 2 or parts[2].random or not (sign := sign_of(s, parts[2], 1)):
            continue
        linear, rest = (parts.get(power, Poly(SCALAR, {})) for power in (1, 0))
        discriminant = s.reduced(linear * linear - parts[2] * rest * 4)
        if (gap := square_root(discriminant) if discriminant else discriminant) is not None:
            centre = parts[2] * letter.poly * 2 + linear
            yield s.by(event_of_product, z=poly, c=parts[2] * (4 * sign), x=(centre - gap) * sign, y=centre + gap)


def _simpler(s: Search, poly: Poly) -> Iterator[Fact | None]:
    with s.at_effort(min(s.effort, 1)):
        settled = s.by(certain_event, x=poly) or s.by(impossible_event, x=poly)
    yield settled
    yield _scaled(s, poly)
    yield from _without_functions(s, poly)
    yield from _factorised(s, poly)
    if leading_number(poly) < 0:
        with s.at_effort(min(s.effort, 1)):
            turned = s.by(event_in_wholes, x=poly) if poly.random else None
            turned = turned or s.by(event_without_ties, x=poly)
        yield turned


@NEW_LETTER("event")
def _new_step(s: Search, letter: Letter) -> bool:
    (poly,) = letter.args
    if s.define(letter, next(filter(None, _simpler(s, poly)), None)):
        return True
    s.add(by(indicator_is_idempotent, x=poly))
    s.record(by(indicator_is_not_negative, x=poly))
    s.record(by(indicator_is_at_most_one, x=poly))
    return False


def weights(s: Search, first: Poly, second: Poly) -> Iterator[tuple[Poly, Poly]]:
    """Positive multiples of the two that may leave something of known sign, when they are added or subtracted."""
    yield ONE, ONE
    ours, theirs = by_random_part(first), by_random_part(second)
    shared = sorted((key for key in ours if key and key in theirs), key=len)
    for a, b in dict.fromkeys((theirs[key], ours[key]) for key in shared[:1] + shared[-1:]):
        if a not in (b, -b) and (a := a * sign_of(s, a, 1)) and (b := b * sign_of(s, b, 1)):
            yield a, b
    roots = [x.poly for x in sorted(first.letters | second.letters) if x.kind == "root" and x.random]
    yield from ((a, b) for root in roots[:1] if ours.keys() != theirs.keys() for a, b in ((root, ONE), (ONE, root)))


@PAIR("event")
def relation(s: Search, first: Letter, second: Letter) -> Fact | None:
    """That one event lies in the other, or that the two are disjoint, or leave nothing out."""
    if first.kind != second.kind or first is second:
        return None
    x, y = first.args[0], second.args[0]
    for effort in dict.fromkeys((0, min(s.effort, 2))):
        for a, b in weights(s, x, y):
            with s.at_effort(effort):
                found = s.by_any((disjoint_events, covering_events, nested_events), x=x, y=y, a=a, b=b)
                if found := found or s.by(nested_events, x=y, y=x, a=b, b=a):
                    return found
    return None
