"""Equations, signs and moment conditions that are easier given something."""

from collections.abc import Iterator
from functools import partial
from itertools import product

from derive.kernel.facts import Fact
from derive.kernel.letters import probe, replaced
from derive.kernel.polynomials import Letter, Poly, added, constant
from derive.kernel.rules import SIGNS
from derive.search.base import Search
from derive.search.escalation import Goal, try_again
from derive.search.hooks import FIND, LAST_RESORT, PREPARE
from derive.subjects.coefficients.rules import spread
from derive.subjects.conditioning.averaging import integrand
from derive.subjects.conditioning.fields import (
    CONDITIONAL,
    UNCONDITIONAL,
    Field,
    field,
    field_of,
    is_known,
)
from derive.subjects.conditioning.inner import (
    MAX_FIELDS,
    Conditions,
    fields_met,
    found_inside,
)
from derive.subjects.conditioning.rules import (
    NAMED_LAWS,
    PLAIN,
    conditional_mean,
    moments_of_conditional_mean,
    tonelli,
)
from derive.subjects.moments.bounds import Integrable, remember
from derive.subjects.moments.integrability import holder_and_minkowski
from derive.subjects.moments.rules import mean_letter
from derive.subjects.moments.tactics import monotone_mean

_OF_ONE_TERM = ("zero", "injective", *SIGNS)


def fields_for(s: Search, polys: list[Poly]) -> list[Field]:
    """Those of the goal's conditional moments, and those under which some law is known."""
    own = [field_of(x) for poly in polys for x in sorted(poly.inside) if x.kind in UNCONDITIONAL]
    laws = [field(map(s.reduced, law.args[0])) for law in s.own(Conditions).laws if PLAIN[law.kind] in NAMED_LAWS]
    met = (
        fields_met(s)
        if s.known.laws or not all(poly.letter for given in s.own(Conditions).fields for poly in given)
        else []
    )
    useful = [given for given in laws + met if not all(is_known(poly, given) for poly in polys)]
    return list(dict.fromkeys(own + useful))[:MAX_FIELDS]


def _given_something(s: Search, kind: str, poly: Poly, share: float) -> Fact | None:
    for given in fields_for(s, [poly]) if s.own(Conditions).fields and poly.random else ():
        with s.share(share):
            if found := found_inside(s, (kind, poly), given):
                return found
    return None


def _almost_sure(kind: str, s: Search, poly: Poly) -> Fact | None:
    """The goal itself gets a short search here, and a long one before the hints."""
    if not s.own(Conditions).fields or (depth := len(s.goals.open)) > 1 + (kind != "zero"):
        return None
    with s.at_effort(min(s.effort, 3) if depth == 1 else s.effort):
        return _given_something(s, kind, poly, 0.4)


for _kind in _OF_ONE_TERM:
    FIND(_kind, turn=95, effort=1)(partial(_almost_sure, _kind))


@PREPARE(turn=16)
def _long_search(s: Search, goal: Goal) -> bool | None:
    fact = _given_something(s, goal.claim[0], goal.polys[0], 0.8) if goal.claim[0] in _OF_ONE_TERM else None
    if fact is not None:
        (s.add if fact.kind == "zero" else s.record)(fact)
    return fact is not None or None


def _under_one_mean(poly: Poly, *, products: bool) -> Poly:
    """A polynomial whose mean this one is. A product of means is left as a constant, unless `products`."""

    def opened(term: Poly) -> Poly:
        moments = [x for x in spread(*next(iter(term.terms))) if x.kind in CONDITIONAL]
        lone = max((x for x in moments if moments.count(x) == 1), default=None)
        if lone is None or (len(moments) > 1 and not products):
            return term
        body = integrand(lone)
        if lone.kind == "covariance":
            body -= mean_letter(lone.args[0]) * mean_letter(lone.args[1]).T
        return replaced(term, lambda letter: body if letter is lone else None)

    return added(poly.shape, map(opened, poly.summands()))


@FIND("semidefinite", turn=90, effort=1)
def _mean_of_conditional_sign(s: Search, poly: Poly) -> Iterator[Fact | None]:
    if not s.own(Conditions).fields or poly.random or len(s.goals.open) > 1:
        return
    for body in dict.fromkeys(_under_one_mean(poly, products=each) for each in (False, True)):
        for given in fields_met(s)[:MAX_FIELDS] if body.random else ():
            inner = s.attempt(conditional_mean, s.k, body, given)
            sign = None if inner is None else s.find(("semidefinite", s.reduced(inner)))
            yield sign and s.recast(monotone_mean(s, sign), poly)


@FIND("moments", turn=50, effort=1)
def _moments_by_conditioning(s: Search, poly: Poly, order: Poly) -> Iterator[Fact | None]:
    fields = fields_met(s)[:MAX_FIELDS]
    if not fields:
        return
    stand_in = probe(poly.shape, [poly])
    if (
        (letter := poly.letter)
        and letter.kind == "mean_given"
        and (known := s.find(("moments", letter.args[0], order)))
    ):
        yield s.recast(s.attempt(moments_of_conditional_mean, s.k, known, field_of(letter)), poly)
    if any(letter.kind in UNCONDITIONAL for letter in poly.letters):
        before = len(s.own(Integrable).facts)
        for fact, given in product(s.own(Integrable).facts[:], fields):
            remember(s, s.attempt(moments_of_conditional_mean, s.k, fact, given))
        if len(s.own(Integrable).facts) > before:
            yield s.search_for(("moments", poly, order))
    if order.number == 1 and poly == poly.T:
        yield from (s.attempt(tonelli, s.k, poly, given) for given in fields if not is_known(poly, given))
    if order.number == 1 and len(s.goals.open) < 3 and not any(is_known(poly, given) for given in fields):
        square = s.find(("moments", poly, constant(2)))
        yield square and s.attempt(holder_and_minkowski, s.k, stand_in.poly, {stand_in: square}, order)


@LAST_RESORT(turn=7)
def _by_conditional_inequality(s: Search, goal: Goal) -> Iterator[Fact | None]:
    """As `_mean_of_conditional_sign`, with the long search that Jensen's inequality needs."""
    poly = goal.polys[0]
    if goal.claim[0] != "semidefinite" or poly.random or not (body := _under_one_mean(poly, products=False)).random:
        return
    for given in dict.fromkeys(field_of(x) for x in sorted(body.inside) if x.kind in UNCONDITIONAL):
        inner = s.attempt(conditional_mean, s.k, body, given)
        sign = None if inner is None else found_inside(s, ("semidefinite", s.reduced(inner)), given)
        yield sign and s.recast(monotone_mean(s, sign), goal.claim[1], effort=2)


@LAST_RESORT(turn=8)
def _given_both(s: Search, goal: Goal) -> Fact | None:
    """E(U | G) is the mean of E(U | G, H) given G, and H may screen G off."""
    own = [field_of(x) for x in sorted(goal.about) if x.kind in UNCONDITIONAL]
    screens = [field(map(s.reduced, law.args[0])) for law in s.own(Conditions).laws if law.kind == "independent_given"]
    if goal.claim[0] not in _OF_ONE_TERM or not (own and screens):
        return None
    work = s.scratch()
    for letter in (x for x in sorted(goal.about) if x.kind == "mean_given"):
        for screen in screens[:MAX_FIELDS]:
            work.add(work.attempt(_through, work, letter, field([*field_of(letter), *screen])))
    return try_again(work, goal.claim)


def _through(s: Search, letter: Letter, finer: Field) -> Fact | None:
    inner = conditional_mean(s.k, letter.args[0], finer)
    if (dropped := s.reduction(inner)) is None:
        return None
    return found_inside(s, ("zero", conditional_mean(s.k, dropped.poly, field_of(letter))), field_of(letter))
