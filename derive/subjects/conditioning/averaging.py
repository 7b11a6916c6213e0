"""What can be learnt of a conditional moment, and of a plain one by conditioning."""

from derive.kernel.facts import Fact
from derive.kernel.letters import inverse
from derive.kernel.polynomials import Letter, Poly, added
from derive.search.base import Search
from derive.search.clashes import find_clash
from derive.search.escalation import Goal
from derive.search.hooks import CLASH, NEW_LETTER, PREPARE
from derive.search.inference import use
from derive.subjects.blocks.partitions import partition
from derive.subjects.conditioning.fields import (
    CONDITIONAL,
    UNCONDITIONAL,
    field_of,
    is_coarser,
    is_known,
)
from derive.subjects.conditioning.holding import Holding
from derive.subjects.conditioning.inner import (
    MAX_FIELDS,
    Conditions,
    brought_out,
    by_sample,
    fields_met,
    inner_search,
    meet,
)
from derive.subjects.conditioning.rules import (
    PLAIN,
    condition_dropped,
    conditional_moment,
    mean_by_conditioning,
    moments_of_conditional_mean,
    under_conditional_law,
)
from derive.subjects.families.matching import draws_of
from derive.subjects.families.sampling import known_samples
from derive.subjects.moments.integrability import integrable
from derive.subjects.moments.rules import covariance, degree, is_finite
from derive.subjects.moments.theorems import variance_is_semidefinite
from derive.terms.registry import LAWS
from derive.terms.sizes import ONE


def _has_laws(s: Search) -> bool:
    return bool(s.known.laws or s.own(Conditions).laws or known_samples(s))


def has_normal_law(s: Search) -> bool:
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
    if not has_normal_law(s) or any(poly.shape[1] is not ONE for poly in polys) or not s.find(("gaussian", *polys)):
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


def integrand(letter: Letter) -> Poly:
    return letter.args[0] if letter.kind == "mean" else letter.args[0] * letter.args[1].T


def _condition(s: Search, letter: Letter) -> bool:
    """Learn what conditioning says of a mean or covariance; whether that is anything."""
    poly, learnt = integrand(letter), False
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
