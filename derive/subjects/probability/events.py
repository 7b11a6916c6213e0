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
from derive.subjects.moments.rules import degree
from derive.subjects.order.signs import SIGN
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
    sign_by_cases,
)
from derive.subjects.roots.rules import root
from derive.terms.sizes import SCALAR

MAX_SHORT = 4  # terms of a polynomial whose sign is worth a search as soon as it is met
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
    """A quadratic whose discriminant is a square, or is fixed and not negative."""
    for letter in sorted(x for x in poly.letters if x.random)[-1:]:
        parts = by_powers(poly, letter)
        if max(parts) != 2 or parts[2].random or not (sign := sign_of(s, parts[2], 1)):
            continue
        linear, rest = (parts.get(power, Poly(SCALAR, {})) for power in (1, 0))
        discriminant = s.reduced(linear * linear - parts[2] * rest * 4)
        gap = square_root(discriminant) if discriminant else discriminant
        if gap is None and not discriminant.random and s.find(("semidefinite", discriminant), 1):
            gap = s.reduced(root(discriminant))
        if gap is not None:
            centre = parts[2] * letter.poly * 2 + linear
            yield s.by(event_of_product, z=poly, c=parts[2] * (4 * sign), x=(centre - gap) * sign, y=centre + gap)


def settled(s: Search, poly: Poly, effort: int) -> Fact | None:
    """That the event is certain or impossible."""
    with s.at_effort(min(s.effort, effort)):
        return s.by(certain_event, x=poly) or s.by(impossible_event, x=poly)


def _simpler(s: Search, poly: Poly) -> Iterator[Fact | None]:
    is_short = len(poly.terms) <= MAX_SHORT and not any(x.kind in ("quantile", "trace") for x in poly.letters)
    yield settled(s, poly, 0)
    yield _scaled(s, poly)
    yield from _without_functions(s, poly)
    yield settled(s, poly, 1) if is_short else None
    yield from _factorised(s, poly)
    if leading_number(poly) < 0:
        with s.at_effort(min(s.effort, is_short or degree(poly) == 1)):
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


@SIGN(turn=35, effort=1)
def _by_cases(s: Search, poly: Poly, kind: str) -> Iterator[Fact | None] | None:
    """Where an event happens and where it does not, with a multiple of its inequality to help in each."""
    events = [x for x in poly.letters if x.kind == "event"] if poly.is_scalar and kind == "semidefinite" else []
    parts = linear_in(poly, max(events)) if events else None
    return _in_two_cases(s, poly, max(events).args[0], parts[0] + parts[1], parts[0]) if parts else None


def _in_two_cases(s: Search, poly: Poly, gap: Poly, inside: Poly, outside: Poly) -> Iterator[Fact | None]:
    def helping(value: Poly, known: Poly) -> Poly | None:
        ratios = (s.reduced(b * inverse(a)) for b, a in weights(s, known, value))
        tried = dict.fromkeys([ONE * 0, *(ratio for ratio in ratios if not ratio.random)])
        return next((c for c in tried if s.find(("semidefinite", value - c * known), s.effort - 1)), None)

    if (r := helping(inside, gap)) is not None and (c := helping(outside, -gap)) is not None:
        yield s.recast(s.by(sign_by_cases, x=gap, y=inside, z=outside, r=r, c=c), poly)


@PAIR("event")
def relation(s: Search, first: Letter, second: Letter, *, is_wanted: bool = False) -> Fact | None:
    """That one event lies in the other, or that the two are disjoint, or leave nothing out.

    Unless the goal needs it, a hard search is made only where the random terms of the two cancel.
    """
    if first.kind != second.kind or first is second:
        return None
    x, y = first.args[0], second.args[0]
    tries = []
    for a, b in weights(s, x, y):
        ways = [(disjoint_events, x, y, a, b), (covering_events, x, y, a, b)]
        tries += [(_random_terms(s, a * x + b * y), way) for way in ways]
        ways = [(nested_events, x, y, a, b), (nested_events, y, x, b, a)]
        tries += [(_random_terms(s, a * x - b * y), way) for way in ways]
    most = max(_random_terms(s, x), _random_terms(s, y))
    likely = [way for left, way in sorted(tries, key=lambda each: each[0]) if left <= most or is_wanted]
    for effort, chosen in ((0, [way for _, way in tries]), (1, likely), (2, likely)):
        for theorem, *values in chosen if effort <= s.effort else ():
            with s.at_effort(effort):
                if found := s.by(theorem, **dict(zip("xyab", values, strict=True))):
                    return found
    return None


def _random_terms(s: Search, poly: Poly) -> int:
    return sum(map(bool, by_random_part(s.reduced(poly))))
