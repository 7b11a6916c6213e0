"""Conditional moments, and the passage of facts to and from a conditional law.

KIND_given    (G, ...), args    a fact of a kind about laws or moments, under the conditional law given the G
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import combinations_with_replacement
from operator import mul
from typing import Any, NamedTuple

from derive.kernel.context import Context, Unproved, Values, provided
from derive.kernel.facts import Claim, Fact, identity_rule, read, rule
from derive.kernel.letters import replaced
from derive.kernel.lowering import CLAIM_RULES, VALUE_RULES, Lowering
from derive.kernel.polynomials import Letter, Poly, added, constant, require
from derive.subjects.coefficients.rules import spread
from derive.subjects.conditioning.fields import (
    UNCONDITIONAL,
    Field,
    conditional_letter,
    field,
    field_of,
    is_coarser,
    is_known,
    is_known_letter,
    is_same,
)
from derive.subjects.conditioning.holding import Holding
from derive.subjects.laws.claims import cells, law_claims
from derive.subjects.laws.rules import Group
from derive.subjects.moments import integrability  # noqa: F401  (it enters its own rules)
from derive.subjects.moments.cores import isolated
from derive.subjects.moments.rules import FACTOR_RULES, at_each_outcome, covariance, mean, moments_needed
from derive.terms.nodes import Term
from derive.terms.registry import LAWS
from derive.terms.sizes import ONE, Size
from derive.terms.statements import Statement

ALMOST_SURE = ("zero", "injective", "semidefinite", "definite", "spanned", "absurd")
NAMED_LAWS = ("gaussian", *(name for name in LAWS if name != "normal"))
GIVEN = {kind: f"{kind}_given" for kind in (*NAMED_LAWS, "independent", "moments")}
PLAIN = {given: kind for kind, given in GIVEN.items()}


def claim_given(given: Field, kind: str, *args: Any) -> Claim:
    return (f"{kind}_given", given, *args) if given and kind not in ALMOST_SURE else (kind, *args)


def mapped(change: Callable[[Poly], Poly], args: Any) -> Any:
    return tuple(mapped(change, arg) if isinstance(arg, tuple) else change(arg) for arg in args)


# Moments


def conditional_mean(k: Context, poly: Poly, given: Field) -> Poly:
    """It is returned only if it exists."""
    if not field(given):
        return mean(k, poly)
    holding = Holding(k, given)
    with suppress(Unproved):
        return holding.outside(mean(holding.k, holding.inside(poly)))
    if len(poly.terms) > 1:
        with suppress(Unproved):
            return added(poly.shape, [conditional_mean(k, term, given) for term in poly.summands()])
    if len(poly.terms) == 1:
        core, around = isolated(poly, lambda letter: not is_known_letter(letter, given))
        if core != poly and k.ask(GIVEN["moments"], given, core, constant(1)):
            return around(conditional_letter("mean", core.shape, [core], given))
    k.need(GIVEN["moments"], given, poly, constant(1))
    return conditional_letter("mean", poly.shape, [poly], given)


def conditional_covariance(k: Context, left: Poly, right: Poly, given: Field) -> Poly:
    if not field(given):
        return covariance(k, left, right)
    holding = Holding(k, given)
    with suppress(Unproved):
        return holding.outside(covariance(holding.k, holding.inside(left), holding.inside(right)))
    centres = [conditional_mean(k, poly, given) for poly in (left, right)]
    return conditional_mean(k, k.tidy(left * right.T), given) - centres[0] * centres[1].T


def _given(lowering: Lowering, terms: tuple[Term, ...], values: Values) -> Field:
    return field(poly for term in terms for poly in cells(lowering, term, values))


@identity_rule
def known_factors_come_out(lowering: Lowering, term: Term, values: Values) -> Poly:
    """Given G, a function of G is a constant: E(AUB + C | G) = A E(U | G) B + C, and so on for every rule of means."""
    k = lowering.k
    if (held := at_each_outcome(k, term, values)) is not None:
        return held
    first, last = (lowering.value(arg, values) for arg in (term.args[0], term.args[term.data - 1]))
    given, op = _given(lowering, term.args[term.data :], values), term.op.removesuffix("_given")
    for poly, order in moments_needed(op, first, last) if lowering.grant is not None else ():
        lowering.condition(*claim_given(given, "moments", poly, order))
    return conditional_mean(k, first, given) if op == "mean" else conditional_covariance(k, first, last, given)


VALUE_RULES.update(dict.fromkeys(("mean_given", "var_given", "cov_given"), known_factors_come_out))


def _by_finest_field(k: Context, term: Poly) -> Poly | None:
    """The mean of a term with conditional moments: all of it is conditioned, and a lone such moment is opened."""
    moments = [letter for letter in spread(*next(iter(term.terms))) if letter.kind in UNCONDITIONAL]
    fields = [field_of(letter) for letter in moments]
    given = next((each for each in fields if all(is_coarser(other, each) for other in fields)), None)
    if given is None:
        return None
    if not is_known(term, given):
        whole = conditional_mean(k, term, given)
        return iterated_mean(k, whole) if is_known(whole, given) else None
    lone, *more = (letter for letter in moments if is_same(field_of(letter), given))
    if more:
        return None
    opened = lone.args[0]
    if lone.data == 2:
        centres = [conditional_mean(k, arg, given) for arg in lone.args[:2]]
        opened = opened * lone.args[1].T - centres[0] * centres[1].T
    return iterated_mean(k, replaced(term, lambda letter: opened if letter is lone else None))


@identity_rule
def iterated_mean(k: Context, poly: Poly) -> Poly:
    """E(A E(U | G) B) = E(AUB), if A and B are functions of G."""
    return mean(k, poly)


FACTOR_RULES.update(dict.fromkeys(UNCONDITIONAL, _by_finest_field))


@rule
def conditional_moment(k: Context, letter: Letter) -> Claim:
    """A conditional moment can be worked out afresh, once its arguments have changed."""
    require(letter.kind in UNCONDITIONAL and letter is letter.base, "the letter must be a conditional moment")
    moment: Any = conditional_mean if letter.data == 1 else conditional_covariance
    return "zero", letter.poly - moment(k, *letter.args[: letter.data], field_of(letter))


@rule
def mean_by_conditioning(k: Context, poly: Poly, given: Field) -> Claim:
    """If U has a mean, E(U) = E(E(U | G))."""
    return "zero", mean(k, poly) - mean(k, k.tidy(conditional_mean(k, poly, given)))


@rule
def moments_of_conditional_mean(k: Context, known: Fact, given: Field) -> Claim:
    """E(U | G) has the moments of order 1 or more that U has."""
    poly, order = read(known, "moments")
    k.need("semidefinite", order - 1)
    return "moments", conditional_mean(k, poly, given), order


@rule
def tonelli(k: Context, poly: Poly, given: Field) -> Claim:
    """If A ⪰ 0 and E(A | G) has a mean, so has A."""
    mean(k, k.tidy(conditional_mean(k, poly, given)))
    k.need("semidefinite", poly)
    return "moments", poly, constant(1)


@rule
def condition_dropped(k: Context, letter: Letter, fewer: Field, slopes: list[list[Poly]]) -> Claim:
    """If U − BG is independent of G given a part of G, the rest of G does not change its moments."""
    given = field_of(letter) if letter.kind in UNCONDITIONAL and letter is letter.base else ()
    require(given and is_coarser(fewer, given), "a conditional moment, and a part of what is given")
    require(not any(slope.random for row in slopes for slope in row), "the slopes must be constant")
    args = letter.args[: letter.data]
    shifts = [added(arg.shape, map(mul, row, given)) for arg, row in zip(args, slopes, strict=True)]
    rests = [arg - shift for arg, shift in zip(args, shifts, strict=True)]
    k.need(*claim_given(fewer, "independent", tuple(dict.fromkeys(rests)), given))
    if letter.data == 2:
        return "zero", letter.poly - conditional_covariance(k, rests[0], rests[1], fewer)
    return "zero", letter.poly - shifts[0] - conditional_mean(k, rests[0], fewer)


# Laws


def _conditional(lowering: Lowering, statement: Statement, values: Values) -> Iterator[Claim]:
    term, law, *terms = statement.args
    given = _given(lowering, tuple(terms), values)
    return (claim_given(given, *claim) for claim in law_claims(lowering, term, law, values, terms))


def _independent(lowering: Lowering, statement: Statement, values: Values) -> Iterator[Claim]:
    groups = [cells(lowering, term, values) for term in statement.args[: statement.data]]
    yield claim_given(_given(lowering, statement.args[statement.data :], values), "independent", *groups)


CLAIM_RULES.update(conditional=_conditional, independent_given=_independent)


def subjects_of(kind: str, args: tuple[Poly, ...]) -> Group:
    return args if kind == "gaussian" else args[:1]


@rule
def law_unaffected(k: Context, law: Fact, given: Field) -> Claim:
    """What is independent of G has the same law given G."""
    args = read(law, *NAMED_LAWS)
    k.need("independent", subjects_of(law.kind, args), given)
    return claim_given(given, law.kind, *args)


@rule
def normal_given_normal(k: Context, polys: Group, given: Field) -> Claim:
    """Of jointly normal terms, some are normal given the others."""
    k.need("gaussian", *polys, *given)
    return claim_given(given, "gaussian", *polys)


def _fixed_law(k: Context, law: Fact) -> tuple[Field, str, tuple[Poly, ...]]:
    given, *args = read(law, *(GIVEN[kind] for kind in NAMED_LAWS))
    parameters = args[1:]
    if PLAIN[law.kind] == "gaussian":
        provided(all(poly.shape[1] is ONE for poly in args), "a normal matrix")
        parameters = [conditional_mean(k, poly, given) for poly in args]
        parameters += [conditional_covariance(k, u, v, given) for u, v in combinations_with_replacement(args, 2)]
    provided(not any(k.tidy(parameter).random for parameter in parameters), "a law that depends on what is given")
    return given, PLAIN[law.kind], tuple(args)


@rule
def unconditional_law(k: Context, law: Fact) -> Claim:
    """A conditional law that does not depend on what is given is the law."""
    _, kind, args = _fixed_law(k, law)
    return kind, *args


@rule
def independent_of_condition(k: Context, law: Fact, scale: Poly) -> Claim:
    """A term whose conditional law does not depend on what is given is independent of that, as is a multiple."""
    given, kind, args = _fixed_law(k, law)
    require(not scale.random, "the factor must be constant")
    return "independent", tuple(scale * poly for poly in subjects_of(kind, args)), given


@rule
def independent_given_shares(k: Context, groups: list[Group], shares: list[Group]) -> Claim:
    """Independent groups stay so, given a function of each and something independent of them all."""
    wholes = [(*group, *share) for group, share in zip([*groups, ()], shares, strict=True)]
    k.need("independent", *filter(None, wholes))
    return claim_given(tuple(poly for share in shares for poly in share), "independent", *groups)


@rule
def contraction(k: Context, first: Group, second: Group, given: Field) -> Claim:
    """If U is independent of G, and of V given G, it is independent of V."""
    k.need("independent", first, given)
    k.need(*claim_given(given, "independent", first, second))
    return "independent", first, second


# To the conditional law and back


_SEEING = ("_seen", "_revealed", "draws_stay_independent")


class _Carried(NamedTuple):
    """The token of a hypothesis under the law given this field."""

    given: Field
    grounds: Fact


def image(holding: Holding, claim: Claim) -> Claim:
    """The claim, as it reads under the conditional law."""
    kind, *args = claim
    if kind in (*ALMOST_SURE, "moments"):
        return kind, *mapped(holding.inside, args)
    provided(is_coarser(holding.key, field(args[0])), "a law given something else")
    rest = () if is_coarser(args[0], holding.key) else field(map(holding.inside, args[0]))
    return claim_given(rest, PLAIN[kind], *mapped(holding.inside, args[1:]))


@rule
def _seen(k: Context, fact: Fact, given: Field) -> Claim:
    """What is almost sure is so under almost every conditional law, and finite moments stay finite."""
    return "value", image(Holding(k, given), (fact.kind, *read(fact, *ALMOST_SURE, "moments", *PLAIN)))


@rule
def _revealed(k: Context, place: int, given: Field) -> Claim:
    """Under the conditional law, what is given keeps its value."""
    return "value", ("zero", Holding(k, given).revelations()[place])


def carried_in(k: Context, inner: Context, given: Field, fact: Fact | int) -> Fact:
    """A hypothesis of the inner context: the image of a fact, or the revelation at this place."""
    seen = _revealed(k, fact, given) if isinstance(fact, int) else _seen(k, fact, given)
    return hypothesis_given(inner, given, seen)


def hypothesis_given(inner: Context, given: Field, seen: Fact) -> Fact:
    """`seen` is from a rule that says what is true under the law given this field, and was called with that."""
    require(seen.rule in _SEEING and seen.given[-1] == given, "it must be said of this law")
    return inner._supposed(seen.args[0], _Carried(field(given), seen))


@rule
def under_conditional_law(k: Context, fact: Fact, given: Field) -> Claim:
    """Every rule holds under the law given G, with functions of G as its constants."""
    holding, tokens = Holding(k, given), frozenset(token for token in fact.uses if type(token) is not Size)
    carried = [token.grounds for token in tokens if type(token) is _Carried and token.given == holding.key]
    require(len(carried) == len(tokens), "it must rest on that law alone")
    for grounds in carried:
        read(grounds, "value")
    args = mapped(holding.outside, read(fact, *ALMOST_SURE, *GIVEN, *PLAIN, _without=tokens))
    if fact.kind in PLAIN:
        return fact.kind, field([*args[0], *given]), *args[1:]
    return claim_given(given, fact.kind, *args)


@rule
def same_condition(k: Context, fact: Fact, claim: Claim) -> Claim:
    """Terms that tell each other give the same conditional law."""
    given, *args = read(fact, *PLAIN)
    require(claim[0] == fact.kind and list(claim[2:]) == args, "the claim must be the same")
    provided(is_same(field(given), field(claim[1])), "another condition")
    return claim
