"""A second search, under the law given a field, which is kept in step with the first."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, Self, cast

from derive.kernel.context import Context, Unproved
from derive.kernel.facts import Claim, Fact, rewritten
from derive.kernel.lowering import value
from derive.kernel.polynomials import Poly, alphabet
from derive.search.base import Search
from derive.search.state import Part
from derive.search.zeros import polys_of
from derive.subjects.conditioning.fields import Field, field, is_coarser, stacked_member
from derive.subjects.conditioning.holding import Holding
from derive.subjects.conditioning.rules import (
    NAMED_LAWS,
    PLAIN,
    carried_in,
    conditional_covariance,
    conditional_mean,
    image,
    independent_given_shares,
    law_unaffected,
    normal_given_normal,
    same_condition,
    subjects_of,
    under_conditional_law,
)
from derive.subjects.conditioning.samples import other_draws_tell_nothing, sample_carried_in
from derive.subjects.families.matching import draws_of
from derive.subjects.families.sampling import known_samples
from derive.subjects.laws.finding import known_laws
from derive.subjects.laws.rules import Group
from derive.subjects.moments.bounds import Integrable
from derive.terms.sizes import ONE

MAX_DEPTH = 2
MAX_FIELDS = 6  # that are tried for one goal


class Conditions(Part):
    def __init__(self) -> None:
        self.fields: dict[Field, None] = {}  # those that have been met
        self.laws: list[Fact] = []  # conditional laws, independence and moments
        self.depth = 0  # how many conditions this search is under
        self.searches: dict[Field, Search] = {}
        self.carried: set[tuple[Field, object]] = set()
        self.unshared: set[Field] = set()  # the searches that no copy has
        self.updating: set[Field] = set()

    def copy(self) -> Self:
        self.unshared = set()
        return super().copy()


def meet(s: Search, given: Field) -> None:
    if given := field(given):
        s.own(Conditions).fields[given] = None


def fields_met(s: Search) -> list[Field]:
    """The latest first."""
    met = (field(map(s.reduced, given)) for given in list(s.own(Conditions).fields)[::-1])
    return [given for given in dict.fromkeys(met) if given]


def inner_search(s: Search, given: Field) -> Search | None:
    own, given = s.own(Conditions), field(given)
    if not given or own.depth >= MAX_DEPTH or given in own.updating or s.attempt(Holding, s.k, given) is None:
        return None
    if given not in own.searches:
        k = Context(s.k.heavy)
        own.searches[given] = type(s)(k)
        k.search = cast(Any, own.searches[given])
        own.searches[given].own(Conditions).depth = own.depth + 1
    elif given not in own.unshared:
        own.searches[given] = own.searches[given].scratch()
    own.unshared.add(given)
    own.updating.add(given)
    try:
        inner = own.searches[given]
        _update(s, inner, given)
    finally:
        own.updating.discard(given)
    inner.effort = s.effort
    inner.goals.failed.clear()
    return inner


def _update(s: Search, inner: Search, given: Field) -> None:
    carried = s.own(Conditions).carried
    with s.at_effort(min(s.effort, 1)):
        laws = list(_laws_given(s, given))
        _carry_samples(s, inner, given)
    equations = [rule.fact for rule in s.basis.rules if rule.owner is None or rule.owner.kind.endswith("_given")]
    ranks = [fact for poly, (fact, _) in s.known.injectives.items() if poly not in s.known.incidental]
    signs = [fact for fact, _ in s.known.signs.values()]
    places = range(len(Holding(s.k, given).revelations()))
    facts: list[Fact | int] = [*places, *signs, *ranks, *equations, *s.own(Integrable).facts, *laws]
    alphabet.get().spend(50 + 2 * len(facts))
    for fact in facts:
        said = fact if isinstance(fact, int) else (fact.kind, *fact.args)
        if (given, said) not in carried:
            if (hypothesis := s.attempt(carried_in, s.k, inner.k, given, fact)) is not None:
                with inner.at_effort(3):
                    inner.learn(hypothesis)
            carried.add((given, said))


def _carry_samples(s: Search, inner: Search, given: Field) -> None:
    carried = s.own(Conditions).carried
    for known in known_samples(s) if any(map(stacked_member, given)) or s.known.laws else ():
        if (given, known) not in carried and (sample := s.attempt(sample_carried_in, s.k, inner.k, given, known)):
            carried.add((given, known))
            inner.learn(sample)


def by_sample(s: Search, polys: Group, given: Field) -> Field | None:
    """The part of the field that belongs to the one draw of these terms, once the rest is shown to tell no more."""
    for known in known_samples(s) if any(map(stacked_member, given)) else ():
        draws = draws_of(known, polys) or []
        if len(draws) == 1 and (fact := s.attempt(other_draws_tell_nothing, s.k, known, polys, draws[0], given)):
            s.goals.proved[(fact.kind, *fact.args)] = fact
            return fact.args[0] if fact.kind in PLAIN else ()
    return None


def _laws_given(s: Search, given: Field) -> Iterator[Fact]:
    own = s.own(Conditions)
    for kind in dict.fromkeys(law.kind for law in s.known.laws if law.kind in (*NAMED_LAWS, "independent")):
        for law in list(known_laws(s, kind)):
            if (given, (law.kind, law.args)) not in own.carried and (found := _law_given(s, law, given)):
                own.carried.add((given, (law.kind, law.args)))
                yield found
    for law in map(s.reduced_fact, list(own.laws)):
        if is_coarser(given, field(law.args[0])):
            yield law
        elif is_coarser(law.args[0], given) and (more := from_coarser(s, (law.kind, given, *law.args[1:]))):
            yield more


def _law_given(s: Search, law: Fact, given: Field) -> Fact | None:
    if law.kind == "independent":
        return by_shares(s, law.args, given)
    polys = subjects_of(law.kind, law.args)
    found = s.attempt(law_unaffected, s.k, law, given)
    if found is None and law.kind == "gaussian":
        sources = frozenset().union(*(poly.random for poly in polys))
        apart = tuple(poly for poly in polys if all(poly.random.isdisjoint(each.random) for each in given))
        if apart and apart != polys and (part := s.find(("gaussian", *apart))):
            found = s.attempt(law_unaffected, s.k, part, given)
        if found is None and all(poly.random <= sources for poly in given):
            found = s.attempt(normal_given_normal, s.k, polys, given)
    # The inner search cannot ask this one, so the moments that it will need are worked out now.
    columns = [poly for poly in polys if poly.shape[1] is ONE] if found and law.kind == "gaussian" else []
    with s.at_effort(3), suppress(Unproved):
        for place, poly in enumerate(columns):
            s.reduced(conditional_mean(s.k, poly, given))
            for other in columns[: place + 1]:
                s.reduced(conditional_covariance(s.k, other, poly, given))
    return found


def by_shares(s: Search, groups: tuple[Group, ...], given: Field) -> Fact | None:
    """Conditional independence from the plain kind: each given term goes with the group that it is a function of."""
    sources = [frozenset().union(*(poly.random for poly in group)) for group in groups]
    owners = [next((j for j, own in enumerate(sources) if own & poly.random), len(groups)) for poly in given]
    guesses = [owners] + [[j if owner == len(groups) else owner for owner in owners] for j in range(len(groups))]
    for guess in dict.fromkeys(map(tuple, guesses)):
        shares = [tuple(poly for poly, j in zip(given, guess, strict=True) if j == at) for at in range(len(groups) + 1)]
        if fact := s.attempt(independent_given_shares, s.k, list(groups), shares):
            return fact
    return None


def _as_claimed(s: Search, fact: Fact, claim: Claim) -> Fact | None:
    """The fact, in the form of the claim."""
    skipped = len(fact.args[0]) if fact.kind in PLAIN else 0
    found = polys_of((fact.kind, *fact.args))[skipped:]
    wanted = polys_of(claim)[len(claim[1]) if fact.kind in PLAIN else 0 :]
    if fact.kind != claim[0]:
        return None
    for place, (poly, goal) in enumerate(zip(found, wanted, strict=True), skipped):
        if poly != goal:
            if (zero := s.find(("zero", poly - goal), 0)) is None:
                return None
            fact = rewritten(fact, place, zero)
    return s.attempt(same_condition, s.k, fact, claim) if fact.kind in PLAIN else fact


def found_inside(s: Search, claim: Claim, given: Field) -> Fact | None:
    """The claim, by a search under the law given this field."""
    if (inner := inner_search(s, given)) is None:
        return None
    holding = Holding(s.k, given)
    if (goal := s.attempt(image, holding, claim)) is None:
        return None
    _as_written(s, inner, holding, polys_of(claim))
    if (fact := inner.find(goal)) is None or (fact := brought_out(s, fact, given)) is None:
        return None
    return _as_claimed(s, fact, claim)


def brought_out(s: Search, fact: Fact, given: Field) -> Fact | None:
    return s.attempt(under_conditional_law, s.k, fact, given)


def from_coarser(s: Search, claim: Claim) -> Fact | None:
    """A conditional law, from what is known given less."""
    given = field(claim[1])
    fewer = dict.fromkeys(field(map(s.reduced, law.args[0])) for law in s.own(Conditions).laws)
    parts = [part for part in fewer if part and is_coarser(part, given) and not is_coarser(given, part)]
    return next(filter(None, (found_inside(s, claim, part) for part in parts)), None)


def _as_written(s: Search, inner: Search, holding: Holding, polys: list[Poly]) -> None:
    """Let the inner search see how the goal was written."""
    letters = [poly.letter for poly in holding.key if poly.letter and poly.letter.kind == "symbol"]
    known = {letter.data[0]: holding.inside(letter.poly) for letter in letters if not letter.data[2:]}
    for term, values in (origin for poly in polys if poly.is_square for origin in s.written.origins.get(poly, ())[:2]):
        if not holding.points and not any(isinstance(each, Poly) for each in values.values()):
            with inner.share(0.2), inner.at_effort(min(inner.effort, 3)):
                inner.attempt(value, inner.k, term, {**values, **known})
