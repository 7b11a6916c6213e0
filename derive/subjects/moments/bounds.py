"""Finding that a term has moments: as a polynomial in terms that have them, or below one."""

from collections.abc import Iterator
from fractions import Fraction

from derive.kernel.facts import Fact
from derive.kernel.letters import KINDS, inverse, probe
from derive.kernel.polynomials import (
    Key,
    Letter,
    Poly,
    added,
    constant,
    factored,
    identity,
    monomial,
    spelled,
    term_order,
    trace,
)
from derive.search.base import Search
from derive.search.hooks import FIND, LEARN, MEAN
from derive.search.rewrite_rules import Rule, quotient, uses_on
from derive.search.state import Part
from derive.subjects.coefficients.rules import spread
from derive.subjects.moments.integrability import (
    holder_and_minkowski,
    integrable,
    mean_exists,
    moments_by_bound,
    moments_of_base,
    moments_of_function,
)
from derive.subjects.moments.rules import is_finite
from derive.terms.sizes import ONE

HALF = Fraction(1, 2)
HIGH_ORDER = constant(1000)  # stands in for all orders, where a factor is bounded
MAX_REPLACED = 60
MAX_DEPTH = 6  # a question about a mean starts a search afresh, so these are counted apart from effort


class Integrable(Part):
    def __init__(self) -> None:
        self.facts: list[Fact] = []


def remember(s: Search, fact: Fact | None) -> None:
    """Keep it as a factor to look for in other terms."""
    if fact is not None and not is_finite(fact.poly) and fact.args not in (x.args for x in s.own(Integrable).facts):
        s.own(Integrable).facts.append(fact)
        s.goals.failed.clear()


def _depth(s: Search) -> int:
    return sum(claim[0] == "moments" for claim in s.goals.open)


def _image(s: Search, fact: Fact, form: Poly, stand_in: Letter, order: Poly | None = None) -> Fact | None:
    return s.attempt(holder_and_minkowski, s.k, form, {stand_in: fact}, order or fact.args[1])


@LEARN("moments")
def _learn(s: Search, fact: Fact) -> None:
    fact = s.reduced_fact(fact)
    poly, stand_in = fact.poly, probe(fact.poly.shape, [fact.poly])
    if is_finite(poly):
        return
    # Neither a term that has all its moments nor a constant factor changes anything.
    light = added(poly.shape, (term for term in poly.summands() if not term.random))
    scale = factored(poly - light)[0]
    ((mono, _), c), *_ = scale.terms.items()
    fixed = monomial(tuple(x for x in mono if not x.random and s.find(("injective", x.poly), 1)), c)
    if (core := _image(s, fact, (stand_in.poly - light) * inverse(fixed), stand_in)) is None:
        return
    remember(s, core := s.reduced_fact(core))
    if core.poly.letter and core.poly.letter.kind == "root":
        square = _image(s, core, stand_in.poly * stand_in.poly, stand_in, core.args[1] * HALF)
        if square and s.reduced(square.poly) != square.poly:
            _learn(s, square)
    for base, exponent in as_power(core.poly):
        _learn(s, moments_of_base(core, base, exponent))


def as_power(poly: Poly) -> Iterator[tuple[Poly, int]]:
    """The term as a power, or as a matrix times its transpose."""
    (mono, word), *more = poly.terms
    if more:
        return
    for exponent in (2, 3, 5) if mono and not word else ():
        if (base := monomial(mono[::exponent])) ** exponent == poly:
            yield base, exponent
            return
    words = (
        [(word, mono)]
        if word
        else [(x.data, mono[:j] + mono[j + 1 :]) for j, x in enumerate(mono) if x.kind == "trace"]
    )
    for whole, scalars in words:
        half = len(whole) // 2
        for start in range(1 if word else half) if half else ():
            base = monomial(scalars[::2]) * spelled(whole[start : start + half], ONE)
            if poly in (base * base.T, trace(base.T * base)):
                yield base, 2
                return


def _lead(poly: Poly) -> Key:
    return max(poly.terms, key=lambda key: (not all(x.has_moments for x in spread(*key)), term_order(key)))


def _with_stand_in(s: Search, form: Poly, fact: Fact, stand_in: Letter) -> Poly:
    """The form, with the letter wherever the term of this fact is a factor."""
    turned = _image(s, fact, stand_in.T.poly, stand_in)
    sides = [(fact, stand_in.poly)] + ([(turned, stand_in.T.poly)] if turned and not fact.poly.is_scalar else [])
    rules = {Rule(each, _lead(each.poly), forced=True): letter for each, letter in sides}
    index = {rule.head: tuple(other for other in rules if other.head is rule.head) for rule in rules}
    for _ in range(MAX_REPLACED):
        uses = ((key, *found) for key in form.terms for found in uses_on(key, form.shape, index))
        changes = ((key, use.times(rule.fact.poly - rules[rule])) for key, rule, use in uses)
        if (found := next(((key, change) for key, change in changes if key in change.terms), None)) is None:
            break
        key, change = found
        form -= change * quotient(form.terms[key], change.terms[key])
    return form


def _as_polynomial(s: Search, poly: Poly, order: Poly, known: list[Fact]) -> Fact | None:
    """Hölder and Minkowski, on these factors and then on the letters that are left."""
    form, parts = poly, dict[Letter, Fact]()
    for fact in known:
        if not is_finite(form) and Poly(fact.poly.shape, {_lead(fact.poly): 1}).letters & form.letters:
            stand_in = probe(fact.poly.shape, [poly, fact.poly, *(letter.poly for letter in parts)])
            form = _with_stand_in(s, form, fact, stand_in)
            parts |= {stand_in: fact} if stand_in in form.letters else {}
    left = [letter for letter in sorted(form.letters) if letter.kind != "trace" and not letter.has_moments]
    if left and poly.letter:
        return None
    factors = max((sum(bool(x.random) or x in parts for x in spread(*key)) for key in form.terms), default=0)
    for letter in left:
        wanted = (s.find(("moments", letter.poly, each)) for each in _orders(order, factors))
        if (found := next(filter(None, wanted), None)) is None:
            return None
        parts[letter] = found
    found = s.attempt(holder_and_minkowski, s.k, form, parts, order)
    return s.recast(found, poly)


def _orders(order: Poly, factors: int) -> list[Poly]:
    return [order] if factors == 1 else [HIGH_ORDER, order * factors, order * Fraction(1001, 1000)]


def _projections(s: Search, poly: Poly) -> Iterator[Fact]:
    """The factors X(X'X)⁻¹X', which are bounded."""
    words = {x.data * 2 if x.kind == "trace" else word for mono, word in poly.terms for x in mono + word}
    for word in sorted(words):
        for first, middle, last in zip(word, word[1:], word[2:], strict=False):
            if middle.kind == "inverse" and middle.random and first is last.T and first.shape[0] is not ONE:
                part = first.poly * middle.poly * last.poly
                if fact := s.attempt(moments_by_bound, s.k, part, identity(part.shape[0]), HIGH_ORDER):
                    yield fact


@FIND("moments", turn=10)
def _by_factors(s: Search, poly: Poly, order: Poly) -> Iterator[Fact | None]:
    if is_finite(poly):
        yield holder_and_minkowski(s.k, poly, {}, order)
    known = [fact for fact in map(s.reduced_fact, s.own(Integrable).facts) if not is_finite(fact.poly)]
    known = [fact for fact in known if fact.poly.random <= poly.random or len(fact.poly.terms) > 1]
    known.sort(key=lambda fact: (-len(spread(*_lead(fact.poly))), -(fact.args[1].number or 0)))
    for start in range(len(known) or 1):
        yield _as_polynomial(s, poly, order, known[start:] + known[:start])
    if s.effort > 1 and (bounded := list(_projections(s, poly))):
        yield _as_polynomial(s, poly, order, bounded + known)


@FIND("moments", turn=20)
def _of_function(s: Search, poly: Poly, order: Poly) -> Fact | None:
    letter = poly.letter
    return s.recast(s.attempt(moments_of_function, s.k, letter.base, order), poly) if letter and letter.args else None


def _upper_bounds(s: Search, poly: Poly) -> Iterator[Poly]:
    """1, and what a known inequality puts above the term or below its inverse."""
    yield identity(poly.shape[0])
    below = poly.letter.args[0] if poly.letter and poly.letter.kind == "inverse" else None
    for sign in [sign for sign in s.known.signs if sign.shape == poly.shape and sign.random]:
        if not (sign + poly).random >= poly.random or is_finite(sign + poly):
            yield sign + poly
        if below is not None and below - sign and not (below - sign).random:
            yield inverse(below - sign)
    if below is not None and (shift := added(below.shape, (x for x in below.summands() if not x.random))):
        yield inverse(shift)


@FIND("moments", turn=40, effort=2)
def _by_bound(s: Search, poly: Poly, order: Poly) -> Iterator[Fact | None]:
    with s.at_effort(s.effort - 1):
        if poly.is_square and s.find(("semidefinite", poly)):
            found = (s.attempt(moments_by_bound, s.k, poly, bound, order) for bound in _upper_bounds(s, poly))
            fact = next(filter(None, found), None)
        else:
            square = trace(poly.T * poly)
            fact = s.find(("moments", square, order * HALF)) if len(poly.terms) == 1 else None
            fact = fact and moments_of_base(fact, poly, 2)
    yield fact


@FIND("moments", turn=45, effort=2)
def _term_by_term(s: Search, poly: Poly, order: Poly) -> Fact | None:
    if len(poly.terms) == 1:
        return None
    parts: dict[Letter, Fact] = {}
    for term in poly.summands():
        if (found := s.find(("moments", term, order))) is None:
            return None
        remember(s, found)
        parts[probe(poly.shape, [poly, *(letter.poly for letter in parts)])] = found
    return s.attempt(holder_and_minkowski, s.k, added(poly.shape, (letter.poly for letter in parts)), parts, order)


@FIND("moments", turn=60, effort=1)
def _by_mean(s: Search, poly: Poly, order: Poly) -> Iterator[Fact | None]:
    """A power of it may have a mean that a law gives."""
    whole = -(-(order.number or 0) // 1)
    is_sum = any(KINDS[letter.kind].role == "binder" for letter in poly.inside if letter.kind != "trace")
    if s.known.laws and poly.is_scalar and len(poly.terms) == 1 and 0 < whole <= 8 and not is_sum and _depth(s) <= 2:
        power = s.reduced(poly**whole)
        fact = s.recast(s.attempt(integrable, s.k, power), poly**whole)
        stand_in = probe(poly.shape, [poly])
        yield fact and _image(s, moments_of_base(fact, poly, whole), stand_in.poly, stand_in, order)


@MEAN(turn=70)
def _of_integrable(s: Search, core: Poly) -> Fact | None:
    is_open = any(claim[0] == "moments" and claim[1].random == core.random for claim in s.goals.open)
    return None if is_open or not core.random or _depth(s) >= MAX_DEPTH else s.attempt(mean_exists, s.k, core)
