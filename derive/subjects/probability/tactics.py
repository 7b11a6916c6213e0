"""Working out probabilities, and bounding them."""

from collections.abc import Iterator
from functools import reduce
from itertools import combinations, permutations, product
from typing import Any

from derive.kernel.context import Values
from derive.kernel.facts import Fact, rewritten
from derive.kernel.letters import inverse
from derive.kernel.polynomials import Letter, Poly, constant, monomial
from derive.kernel.rules import congruence
from derive.search.base import Search
from derive.search.hooks import CLASH, FIND, HINT, NEW_LETTER, NEW_TERM, PREPARE, PROOF, READ
from derive.search.inference import by, plus, times
from derive.search.state import Part
from derive.search.written import lately_written, values_of
from derive.search.zeros import multiple
from derive.subjects.gamma.tactics import fixed_multiple
from derive.subjects.laws.syntax import Normal
from derive.subjects.laws.theorems import mean_of_product
from derive.subjects.moments.rules import covariance, known_mean, mean
from derive.subjects.moments.tactics import monotone_mean
from derive.subjects.probability import theorems
from derive.subjects.probability.distributions import HALF, for_law
from derive.subjects.probability.events import ONE, by_random_part, relation, settled, sign_of, weights
from derive.subjects.probability.pivots import ZERO, by_pivot, towards
from derive.subjects.probability.rules import portmanteau
from derive.subjects.probability.syntax import Prob, indicator, relations_of
from derive.subjects.scalar_laws.theorems import stretched_uniform
from derive.terms.nodes import Term, unwrapped, walk
from derive.terms.statements import All, Gt, Law, Statement

MAX_EVENTS = 4


def _events(letter: Letter) -> tuple[Letter, ...]:
    """The indicators, if the letter is the probability of their intersection."""
    if letter.kind != "mean" or len(letter.args[0].terms) > 1 or not letter.args[0].is_scalar:
        return ()
    ((mono, _),) = letter.args[0].terms
    return mono if all(x.kind == "event" for x in mono) else ()


def _of_intersection(s: Search, letter: Letter, events: tuple[Letter, ...]) -> Iterator[Fact | None]:
    for pair in combinations(events, 2) if len(events) > 2 else ():
        if s.add(relation(s, *pair)) and (zero := s.reduction(letter.args[0])):
            yield s.attempt(congruence, s.k, letter, [zero])
    for first in events if s.known.laws else ():
        rest = monomial(tuple(x for x in events if x is not first))
        with s.at_effort(min(s.effort, 2)):
            split = s.by(mean_of_product, U=first.poly, v=rest)
        yield split and s.attempt(known_mean, s.k, split)


def _cells(s: Search, events: list[Letter]) -> Iterator[Fact | None]:
    """Each way for these events to happen or not has a probability that is not negative."""
    bounds = (theorems.indicator_is_not_negative, theorems.indicator_is_at_most_one)
    for signs in product(*([by(bound, x=event.args[0]) for bound in bounds] for event in events)):
        yield monotone_mean(s, s.reduced_fact(reduce(times, signs)))


@NEW_LETTER("mean", turn=40)
def _new_probability(s: Search, letter: Letter) -> bool | None:
    if not (events := _events(letter)):
        return None
    found = by_pivot(s, events[0].args[0]) if len(events) == 1 else _of_intersection(s, letter, events)
    if s.define(letter, next((zero for zero in found if zero and zero.poly), None)):
        return True
    for sign in _cells(s, list(events)) if len(events) == 1 else ():
        s.record(sign)
    return None


def _tail_bounds(s: Search, poly: Poly, letters: list[Letter]) -> Iterator[Fact | None]:
    """Bounds for the event that the polynomial is positive, or for its complement."""
    level = by_random_part(poly).get((), ZERO)
    centre = s.attempt(mean, s.k, poly)
    for sign in (1, -1):
        term, bound = (poly - level) * sign, -level * sign
        yield s.by(theorems.markov, u=term, c=bound)
        if centre is not None:
            yield s.by(theorems.cantelli, u=term, c=s.reduced(-centre * sign))
            yield from _two_sided(s, (poly - centre) * sign, s.reduced(-centre * sign), letters)
        for exponent in dict.fromkeys(x for x in lately_written(s, ["exp"]) if x.random == poly.random):
            if rate := fixed_multiple(s, exponent, term):
                yield s.by(theorems.chernoff, u=term, c=bound, r=rate)


def _two_sided(s: Search, term: Poly, bound: Poly, letters: list[Letter]) -> Iterator[Fact | None]:
    if bound.random or not s.find(("definite", bound), 2):
        return
    yield s.by(theorems.chebyshev, u=term, c=bound)
    if any(x.kind == "mean" and not _events(x) for x in letters):
        yield from (
            s.by(theorem, u=term, c=bound) for theorem in (theorems.modulus_bound, theorems.fourth_moment_bound)
        )


class Written(Part):
    def __init__(self) -> None:
        self.chances: list[tuple[Term, Values]] = []


@NEW_TERM("chance")
def _note_chance(s: Search, term: Term, values: Values) -> None:
    if (term, values) not in (chances := s.own(Written).chances):
        chances.append((term, values))


def _written_events(s: Search, letters: list[Letter]) -> Iterator[tuple[Poly, list[Poly]]]:
    """The indicator and the sides of each event whose probability, as lately written, has these letters."""
    for term, values in s.own(Written).chances[: -MAX_EVENTS - 1 : -1]:
        found = values_of(s, [term, term.args[0], *term.args[0].args], values)
        if found and any(x.kind in ("mean", "cdf", "exp") and x in letters for x in found[0].letters):
            yield found[1], found[2:]


def _levels(s: Search, letters: list[Letter]) -> Iterator[tuple[Poly, Poly]]:
    """The random side and the fixed side of each such relation."""
    for _, sides in _written_events(s, letters):
        for pair in zip(sides[::2], sides[1::2], strict=True):
            yield from ((random, fixed) for random, fixed in (pair, pair[::-1]) if not fixed.random)


def _inequalities(s: Search, events: list[Letter], letters: list[Letter]) -> Iterator[Fact | None]:
    polys = [event.args[0] for event in events]
    for random, fixed in dict.fromkeys(_levels(s, letters)):
        yield s.by(theorems.markov, u=random, c=fixed)
    for first, second in combinations(polys, 2):
        for sign in (1, -1):
            # One of these is fixed if the two events are the ends of an interval.
            middle, half = (first - second * sign) * HALF, (first + second * sign) * HALF
            yield from (fact for side in (half, -half) for fact in _two_sided(s, middle, side, letters))
    for poly in polys:
        yield from _tail_bounds(s, poly, letters)
        # The bounds are for closed events, and this one is open.
        neither = (by(theorems.indicator_is_at_most_one, x=side) for side in (poly, -poly))
        yield monotone_mean(s, s.reduced_fact(times(*neither)))


@HINT(turn=7)
def _about_probabilities(s: Search, goal: Poly, letters: list[Letter]) -> Iterator[Fact | None]:
    written = (x for event, _ in _written_events(s, letters) for x in sorted(event.letters) if x.kind == "event")
    events = list(dict.fromkeys([*(event for letter in letters for event in _events(letter)), *written]))[:MAX_EVENTS]
    if not events:
        return
    for event, wanted in product(events, (x for x in letters if x.kind == "cdf")):
        if fact := next(filter(None, towards(s, event.args[0], wanted)), None):
            yield fact
    for pair in combinations(events, 2):
        yield from _same_events(s, *pair)
    for zero in _harder(s, events):
        s.add(zero)
        yield zero and monotone_mean(s, zero)
    if s.goals.open and s.goals.open[0][0] == "zero":
        return
    yield from _cells(s, events)
    for x, y, z in permutations([event.args[0] for event in events], 3):
        if x.sort_key < y.sort_key:
            for theorem, weight in product(theorems.events_of_sums, (1, 2)):
                with s.at_effort(1):
                    sign = s.by(theorem, x=x, y=y, z=z, c=constant(weight))
                yield sign and monotone_mean(s, s.reduced_fact(sign))
    for bound in filter(None, _inequalities(s, events, letters)):
        yield bound
        yield _with_slack(s, goal, s.reduced_fact(bound))


def _harder(s: Search, events: list[Letter]) -> Iterator[Fact | None]:
    """What was not worth a long search when the events were first met."""
    for first, second in combinations(events, 2):
        if s.reduced(both := first.poly * second.poly) == both:
            yield relation(s, first, second, is_wanted=True)
    for event in events:
        if not any(x.kind == "quantile" for x in event.inside):
            yield settled(s, event.args[0], 3)


def _with_slack(s: Search, goal: Poly, bound: Fact) -> Fact | None:
    """The goal, where it is a weaker bound on the same probabilities."""
    rest = s.reduced(goal - bound.poly) if goal.is_scalar else None
    if rest is None or any(x.kind == "cdf" or _events(x) for x in rest.letters):
        return None
    return (slack := s.find(("semidefinite", rest))) and plus(bound, slack)


def _same_events(s: Search, first: Letter, second: Letter) -> Iterator[Fact | None]:
    """Where one is the other times something positive."""
    x, y = first.args[0], second.args[0]
    for a, b in weights(s, x, y):
        with s.at_effort(1):
            zero = s.by(theorems.scaled_event, x=x, y=y, c=s.reduced(a * inverse(b)))
        yield zero and monotone_mean(s, zero)


@PREPARE(turn=25)
def _sure_events(s: Search, goal: Any) -> bool | None:
    """An event that is assumed to have probability 1 or 0 gives a sign."""
    single = [events[0] for letter in s.basis.introduced if len(events := _events(letter)) == 1]
    sure = [
        s.by_any((theorems.almost_sure_event, theorems.null_event), u=x.args[0]) for x in single if _is_settled(s, x)
    ]
    for sign in filter(None, sure):
        s.record(sign)
    return any(sure) or None


def _is_settled(s: Search, event: Letter) -> bool:
    return s.reduced(event.poly).number is None and s.reduced(mean(s.k, event.poly)).number in (0, 1)


def _add_or_deny(s: Search, zero: Fact | None) -> None:
    """An equation whose side has a sign is absurd."""
    zero = zero and s.reduced_fact(zero)
    if zero and zero.poly and (sign := sign_of(s, zero.poly)):
        positive = s.find(("definite", zero.poly * sign))
        s.record(positive and rewritten(positive, 0, multiple(constant(sign), zero)))
    s.add(zero)


@CLASH(turn=40)
def _against_tails(s: Search) -> None:
    """A sign that is assumed has probability 1, which a law may deny."""
    signs = [sign.poly for sign, _ in s.known.signs.values() if sign.poly.random and sign.poly.is_scalar]
    with s.share(0.3), s.at_effort(3):
        for poly in signs if s.known.laws else ():
            for side in (poly, -poly):
                _add_or_deny(s, next(filter(None, by_pivot(s, side)), None))
        chances = [letter for letter in s.basis.introduced if _events(letter)]
        events = list(dict.fromkeys(event for letter in chances for event in _events(letter)))[:MAX_EVENTS]
        for sign in _cells(s, events) if events else ():
            s.record(sign)


@FIND("law", turn=65, effort=1)
def _by_transform(s: Search, kind: str, poly: Poly, *parameters: Poly) -> Iterator[Fact | None]:
    """A variable in its own distribution function is uniform, and a quantile at a uniform level has the law."""
    for law in [s.reduced_fact(law) for law in s.known.laws if law.kind != "independent"]:
        if law.poly.random != poly.random:
            continue
        family = (law.kind, law.args[1:])
        if kind == "uniform" and law.kind == "gaussian" and law.poly.is_scalar:
            family = ("normal", (s.reduced(mean(s.k, law.poly)), s.reduced(covariance(s.k, law.poly, law.poly))))
        if kind == "uniform":
            if fact := for_law(s, theorems.probability_integral_transform, family, u=law.poly):
                turned = s.by(stretched_uniform[1], fact, c=-ONE, d=ONE)
                yield from (s.recast(each, poly, *parameters) for each in (fact, turned))
        elif law.kind == "uniform":
            for level in (law.poly, ONE - law.poly):
                yield s.recast(for_law(s, theorems.inverse_transform, (kind, parameters), u=level), poly)


@PROOF("converges", turn=40)
def _limit_of_probability(s: Search, limit: Statement, values: Values) -> Iterator[Fact | None]:
    """Towards 0, the standard normal law, or a law that the statement names."""
    if unwrapped(limit.args[0]).op == "chance":
        named = [Law(x.data, x.args[:-1]) for x in walk(limit, unfold=True) if x.op in ("cdf", "quantile")]
        for law in dict.fromkeys([*named, None, Normal(0, 1)]):
            yield s.attempt(portmanteau, s.k, limit, values, law)


@READ("event")
def _read_step(reader: Any, letter: Letter, args: list[Term]) -> Term:
    (gap,) = args
    return indicator(Gt(*gap.args) if gap.op == "sub" else Gt(gap, 0))


@READ("mean")
def _read_probability(reader: Any, letter: Letter, args: list[Term]) -> Term | None:
    events = [relations_of(reader.letter(event))[0] for event in _events(letter)]
    return Prob(All(*events)) if events else None
