"""Finding conditional laws and independence, and plain ones from those."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from derive.kernel.facts import Claim, Fact, rewritten
from derive.kernel.letters import inverse
from derive.kernel.polynomials import Poly, constant
from derive.search.base import Search
from derive.search.hooks import EVIDENT, FIND, LEARN
from derive.subjects.conditioning.averaging import has_normal_law
from derive.subjects.conditioning.fields import (
    UNCONDITIONAL,
    Field,
    field,
    is_known,
)
from derive.subjects.conditioning.goals import fields_for
from derive.subjects.conditioning.holding import Holding
from derive.subjects.conditioning.inner import (
    MAX_FIELDS,
    Conditions,
    brought_out,
    by_sample,
    by_shares,
    fields_met,
    found_inside,
    from_coarser,
    inner_search,
    meet,
)
from derive.subjects.conditioning.rules import (
    NAMED_LAWS,
    PLAIN,
    claim_given,
    contraction,
    independent_of_condition,
    same_condition,
    unconditional_law,
)
from derive.subjects.families.sampling import known_samples
from derive.subjects.laws.finding import chi_squared_scale, some_chi_squared
from derive.subjects.laws.rules import Group, moments_of_law, reordered
from derive.subjects.moments.bounds import remember
from derive.subjects.moments.rules import degree
from derive.terms.sizes import ONE


def _learn(s: Search, fact: Fact) -> None:
    fact = s.reduced_fact(fact)
    s.own(Conditions).laws.append(fact)
    meet(s, fact.args[0])
    if PLAIN[fact.kind] in NAMED_LAWS and (law := s.attempt(unconditional_law, s.k, fact)):
        s.learn(law)
        s.learn(independent_of_condition(s.k, fact, constant(1)))
    s.reconsider(frozenset(x for x in s.basis.unsettled if x.kind in UNCONDITIONAL))


def _find(kind: str, s: Search, given: Field, *args: Any) -> Iterator[Fact | None]:
    claim: Claim = (kind, given, *args)
    if not field(given):
        return
    meet(s, given)
    if PLAIN[kind] == "independent":
        shared = by_shares(s, args, given)
        yield shared and s.attempt(same_condition, s.k, shared, claim)
        is_plain = all(poly.letter for poly in given) and not any(
            is_known(poly, given) for each in args for poly in each
        )
        if is_plain and not s.own(Conditions).laws and not has_normal_law(s):
            return
    yield found_inside(s, claim, given)
    yield from_coarser(s, claim)


for _kind in PLAIN:
    LEARN(_kind)(_learn)
    FIND(_kind)(partial(_find, _kind))


@LEARN("law", turn=60)
def _random_design(s: Search, fact: Fact) -> None:
    """A random matrix that is independent of something is worth conditioning on."""
    for group in fact.args if fact.kind == "independent" else ():
        if any(ONE not in source.shape for poly in group for source in poly.random):
            meet(s, group)


def _independent_of_a_law(s: Search) -> Iterator[Field]:
    """The groups that are not normal, and are independent of one that is."""
    normal = {x for law in s.known.laws if law.kind == "gaussian" for poly in law.args for x in poly.random}
    for law in [law for law in s.known.laws if law.kind == "independent"]:
        others = [poly for group in law.args for poly in group if normal.isdisjoint(poly.random)]
        if 0 < len(others) < sum(map(len, law.args)):
            yield field(others)


def _laws_given_something(s: Search, kind: str, *args: Poly) -> Iterator[Fact]:
    polys = args if kind == "gaussian" else args[:1]
    if len(s.goals.open) > 1 + (kind != "gaussian") or s.basis.introducing:
        return
    if (degree(polys[0]) or 3) > 1:
        for given in _independent_of_a_law(s):
            meet(s, given)
    for given in fields_for(s, list(polys)) if s.own(Conditions).fields else ():
        if not any(claim[0] in PLAIN for claim in s.goals.open) and (fact := s.find(claim_given(given, kind, *args))):
            yield fact


def _unconditional(kind: str, s: Search, *args: Poly) -> Iterator[Fact | None]:
    for fact in _laws_given_something(s, kind, *args):
        if law := s.attempt(unconditional_law, s.k, fact):
            remember(s, s.attempt(moments_of_law, s.k, law, constant(4)) if len(args) == 1 else None)
        yield law


for _kind in ("gaussian", "chi2", "t", "f"):
    FIND(_kind, turn=90, effort=1)(partial(_unconditional, _kind))
FIND("law", turn=90, effort=1)(lambda s, kind, *args: _unconditional(kind, s, *args) if kind in NAMED_LAWS else None)


def _pivot(s: Search, group: Group, given: Field) -> Fact | None:
    """That the group is independent of the field, since its law given that is a fixed one."""
    if law := s.find(claim_given(given, "gaussian", *group)):
        return s.attempt(independent_of_condition, s.k, law, constant(1))
    inner = inner_search(s, given) if len(group) == 1 and group[0].is_scalar else None
    holding = Holding(s.k, given) if inner else None
    if inner is None or holding is None or (poly := s.attempt(holding.inside, group[0])) is None:
        return None
    if (scale := inner.attempt(chi_squared_scale, inner, inner.reduced(poly))) is None:
        return None
    found = next(filter(None, some_chi_squared(inner, inner.reduced(poly * scale))), None)
    law, factor = found and brought_out(s, inner.reduced_fact(found), given), holding.outside(inverse(scale))
    fact = s.attempt(independent_of_condition, s.k, law, factor) if law and not factor.random else None
    zero = fact and s.find(("zero", fact.args[0][0] - group[0]), 1)
    return fact and zero and rewritten(fact, 0, zero)


@EVIDENT()
def _plain_independence(s: Search, claim: Claim) -> Fact | bool | None:
    """Each mean of a product asks for it, and only a normal law or an implication makes a long search worth while."""
    if claim[0] != "independent" or s.effort <= 2 or has_normal_law(s) or s.own(Conditions).laws:
        return None
    if any(known.args[0].op in ("implies", "iff") for known in s.schemas.statements):
        return None
    with s.at_effort(2):
        return s.find(claim) or False


@FIND("independent", turn=80)
def _independent_of_a_stack(s: Search, *groups: Group) -> Iterator[Fact | None]:
    for first, second in (groups, groups[::-1]) if len(groups) == 2 and known_samples(s) else ():
        if own := by_sample(s, first, second):
            fact = s.attempt(contraction, s.k, first, second, own)
            yield fact and reordered(fact, groups)


@FIND("independent", turn=90, effort=1)
def _independent_by_conditioning(s: Search, *groups: Group) -> Iterator[Fact | None]:
    own = s.own(Conditions)
    if len(groups) != 2 or not own.fields or len(s.goals.open) > 2 or not (own.laws or s.known.laws):
        return
    if any(claim[0] in PLAIN for claim in s.goals.open) or (s.basis.introducing and not own.laws):
        return
    for given in fields_met(s)[:MAX_FIELDS]:
        for first, second in (groups, groups[::-1]):
            if any(is_known(poly, given) for poly in first):
                continue
            known = s.find(("independent", first, given), 0) or (_pivot(s, first, given) if s.effort > 1 else None)
            if known and known.args == (first, given):
                s.goals.proved["independent", first, given] = known
                fact = s.attempt(contraction, s.k, first, second, given)
                yield fact and reordered(fact, groups)
