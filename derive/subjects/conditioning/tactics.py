"""When to condition, and on what."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import Any

from derive.kernel.facts import Claim, Fact, rewritten
from derive.kernel.letters import inverse, probe, replaced
from derive.kernel.polynomials import Letter, Poly, added, constant
from derive.kernel.rules import SIGNS
from derive.search.base import Search
from derive.search.clashes import find_clash
from derive.search.escalation import Goal
from derive.search.hooks import CLASH, EVIDENT, FIND, LEARN, NEW_LETTER, PREPARE, READ
from derive.search.inference import use
from derive.subjects.blocks.partitions import partition
from derive.subjects.coefficients.rules import spread
from derive.subjects.conditioning.fields import (
    CONDITIONAL,
    UNCONDITIONAL,
    Field,
    field,
    field_of,
    is_coarser,
    is_known,
)
from derive.subjects.conditioning.holding import Holding
from derive.subjects.conditioning.inner import (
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
    condition_dropped,
    conditional_mean,
    conditional_moment,
    contraction,
    independent_of_condition,
    mean_by_conditioning,
    moments_of_conditional_mean,
    same_condition,
    tonelli,
    unconditional_law,
    under_conditional_law,
)
from derive.subjects.families.matching import draws_of
from derive.subjects.families.sampling import known_samples
from derive.subjects.laws.finding import chi_squared_scale, some_chi_squared
from derive.subjects.laws.rules import Group, moments_of_law, reordered
from derive.subjects.moments.bounds import Integrable, remember
from derive.subjects.moments.integrability import holder_and_minkowski, integrable
from derive.subjects.moments.rules import covariance, degree, is_finite, mean_letter
from derive.subjects.moments.tactics import monotone_mean
from derive.subjects.moments.theorems import variance_is_semidefinite
from derive.terms.nodes import Term
from derive.terms.registry import LAWS
from derive.terms.sizes import ONE

MAX_FIELDS = 6
_OF_ONE_TERM = ("zero", "injective", *SIGNS)


@READ(*UNCONDITIONAL)
def _as_term(reader: object, letter: Letter, args: list[Term]) -> Term:
    if letter.data == 2 and args[0] is args[1]:
        return Term("var_given", tuple(args[1:]), 1)
    return Term("cov_given" if letter.data == 2 else "mean_given", tuple(args), letter.data)


def _has_laws(s: Search) -> bool:
    return bool(s.known.laws or s.own(Conditions).laws or known_samples(s))


def _has_normal_law(s: Search) -> bool:
    return any(law.kind == "gaussian" for law in s.known.laws)


# Conditional moments


@NEW_LETTER(*UNCONDITIONAL)
def _new_conditional(s: Search, letter: Letter) -> bool:
    given = field_of(letter)
    meet(s, given)
    if not all(arg.letter in arg.random and not is_known(arg, given) for arg in letter.args[: letter.data]):
        with s.at_effort(1):
            zero = s.attempt(conditional_moment, s.k, letter)
        if zero and zero.poly:
            return s.define(letter, zero)
    if letter.data == 2 and letter.args[0] == letter.args[1]:
        s.record(_variance_sign(s, letter))
    if _has_laws(s) and s.define(letter, _dropped(s, letter)):
        return True
    finer = any(is_coarser(given, other) and not is_coarser(other, given) for other in s.own(Conditions).fields)
    has_own_law = any(PLAIN[law.kind] in LAWS for law in s.own(Conditions).laws)
    by_law = has_own_law or (_has_laws(s) and degree(letter.args[0]) != 1) or _is_of_several_draws(s, letter)
    if finer or by_law or not is_finite(letter.args[0]) or not all(poly.letter for poly in given):
        return s.define(letter, _worked_out_inside(s, letter))
    return False


def _is_of_several_draws(s: Search, letter: Letter) -> bool:
    return any(len(draws_of(known, letter.args[: letter.data]) or ()) > 1 for known in known_samples(s))


def _variance_sign(s: Search, letter: Letter) -> Fact | None:
    holding = Holding(s.k, field_of(letter))
    column = s.attempt(holding.inside, letter.args[0])
    sign = column and s.attempt(use, holding.k, variance_is_semidefinite, (), {"u": column})
    return s.attempt(under_conditional_law, s.k, sign, field_of(letter)) if sign else None


def _worked_out_inside(s: Search, letter: Letter) -> Fact | None:
    given = field_of(letter)
    inner = inner_search(s, given)
    poly = s.attempt(Holding(s.k, given).inside, letter.poly) if inner else None
    zero = inner.reduction(poly) if inner and poly else None
    fact = inner and zero and brought_out(s, zero, given)
    return fact if fact and letter in fact.poly.letters else None


def _dropped(s: Search, letter: Letter) -> Fact | None:
    given, args = field_of(letter), letter.args[: letter.data]
    coarser = [part for part in fields_met(s) if is_coarser(part, given) and not is_coarser(given, part)]
    less_one = [given[:j] + given[j + 1 :] for j in range(len(given))]
    with s.at_effort(1):
        own = by_sample(s, tuple(dict.fromkeys(args)), given)
        for fewer in dict.fromkeys([(), *coarser, *less_one][:MAX_FIELDS]) if own is None else [own]:
            if fact := s.attempt(condition_dropped, s.k, letter, fewer, [[] for _ in args]):
                return fact
    with s.at_effort(2):
        return s.attempt(_by_regression, s, letter)


def _by_regression(s: Search, letter: Letter) -> Fact | None:
    """Among normal terms, what a linear regression leaves is independent of the regressors."""
    given, args = field_of(letter), letter.args[: letter.data]
    polys = [*args, *given]
    if not _has_normal_law(s) or any(poly.shape[1] is not ONE for poly in polys) or not s.find(("gaussian", *polys)):
        return None
    if (stack := partition(s, [poly.shape[0] for poly in given])) is None:
        return None
    column = added(
        (stack.pieces[0].shape[0], ONE), (piece * poly for piece, poly in zip(stack.pieces, given, strict=True))
    )
    weights = s.reduced(inverse(s.reduced(covariance(s.k, column, column))))
    slopes = [[s.reduced(covariance(s.k, arg, column) * weights * piece) for piece in stack.pieces] for arg in args]
    return condition_dropped(s.k, letter, (), slopes)


# Plain moments, by conditioning


def _integrand(letter: Letter) -> Poly:
    return letter.args[0] if letter.kind == "mean" else letter.args[0] * letter.args[1].T


def _condition(s: Search, letter: Letter) -> bool:
    """Learn what conditioning says of a mean or covariance; whether that is anything."""
    poly, learnt = _integrand(letter), False
    for given in fields_met(s)[:MAX_FIELDS]:
        if is_known(poly, given):
            continue
        known = None if is_finite(poly) else s.attempt(integrable, s.k, poly)
        if known and (inherited := s.attempt(moments_of_conditional_mean, s.k, known, given)):
            s.learn(inherited)
        zero = s.attempt(mean_by_conditioning, s.k, poly, given)
        if zero and zero.poly:
            learnt |= s.define(letter, zero)
    return learnt


@NEW_LETTER(*CONDITIONAL, turn=10)
def _new_moment(s: Search, letter: Letter) -> None:
    if s.own(Conditions).fields:
        _condition(s, letter)


@PREPARE(turn=15)
def _look_again(s: Search, goal: Goal | None = None) -> bool | None:
    """A moment may be older than what is known given something."""
    if not s.own(Conditions).fields:
        return None
    version = s.basis.rules.version
    with s.share(0.3), s.at_effort(3):
        for letter in [x for x in s.basis.introduced if x.kind in CONDITIONAL or x.kind in UNCONDITIONAL]:
            if letter.kind in CONDITIONAL:
                _condition(s, letter)
            else:
                s.add(_worked_out_inside(s, letter))
    return s.basis.rules.version != version or None


@CLASH(turn=15)
def _clash(s: Search) -> None:
    _look_again(s)
    for given in fields_met(s)[:MAX_FIELDS]:
        with s.share(0.2), s.at_effort(3):
            inner = inner_search(s, given)
            if inner and s.known.clash is None and (clash := find_clash(inner)):
                s.known.clash = brought_out(s, clash, given)


# Goals that are easier given something


def _fields_for(s: Search, polys: list[Poly]) -> list[Field]:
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
    for given in _fields_for(s, [poly]) if s.own(Conditions).fields and poly.random else ():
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
        body = _integrand(lone)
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


# Conditional laws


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
        if is_plain and not s.own(Conditions).laws and not _has_normal_law(s):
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
    for given in _fields_for(s, list(polys)) if s.own(Conditions).fields else ():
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
    if claim[0] != "independent" or s.effort <= 2 or _has_normal_law(s) or s.own(Conditions).laws:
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
