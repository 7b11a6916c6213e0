"""Taking means of what is known, and the signs of moments."""

from collections.abc import Iterator
from itertools import combinations

from derive.kernel.facts import Fact
from derive.kernel.polynomials import Letter, Poly, constant, identity
from derive.kernel.rules import congruence, evident
from derive.search.base import Search
from derive.search.escalation import Goal
from derive.search.groebner.equations import is_moment
from derive.search.hooks import CLASH, EQUALITY, HINT, LAST_RESORT, LEARN, LETTER_OF, MATCH, NEW_LETTER, PREPARE
from derive.search.inference import by, plus, sandwich, times
from derive.search.quotients import square_root
from derive.search.rewrite_rules import quotient
from derive.search.state import Part
from derive.search.written import lately_written, written_as
from derive.search.zeros import multiple
from derive.subjects.blocks.partitions import partition
from derive.subjects.coefficients.rules import spread
from derive.subjects.moments.bounds import as_power
from derive.subjects.moments.rules import constants_go_inside, degree, is_source, mean, mean_letter, second_moment
from derive.subjects.moments.theorems import (
    jensen,
    jensen_for_norm,
    mean_of_definite,
    mean_of_semidefinite,
    mean_of_zero,
    vanishing_mean_square,
    variance_is_semidefinite,
)
from derive.subjects.order.gram import vanishes
from derive.subjects.order.signs import SIGN_AS_WRITTEN
from derive.subjects.order.tactics import learn_blocks
from derive.subjects.order.theorems import cauchy_schwarz
from derive.terms.registry import MOMENTS
from derive.terms.sizes import ONE

MAX_PAIRED = 5
LETTER_OF.update(var="covariance", cov="covariance")


class Averaging(Part):
    def __init__(self) -> None:
        self.equations: list[Fact] = []  # between random terms, whose means have not been taken
        self.uncentred: set[Letter] = set()  # the second moments that stand in place of covariances


def monotone_mean(s: Search, fact: Fact) -> Fact | None:
    return s.by(
        {"zero": mean_of_zero, "semidefinite": mean_of_semidefinite, "definite": mean_of_definite}[fact.kind], fact
    )


@NEW_LETTER("covariance")
def _new_variance(s: Search, letter: Letter) -> bool | None:
    if letter.args[0] != letter.args[1]:
        return None
    s.record(s.by(variance_is_semidefinite, u=letter.args[0]))  # not if the variance is not known to exist
    return True


@NEW_LETTER("mean")
def _new_mean(s: Search, letter: Letter) -> bool:
    """A higher moment may reduce once normality or independence is known."""
    if letter.args[0].letter in letter.args[0].random or letter in s.own(Averaging).uncentred:
        return True
    zero = s.attempt(congruence, s.k, letter, [None])
    return bool(zero and zero.poly) and s.define(letter, zero)


@NEW_LETTER("inverse", turn=5)
def _inverse_of_second_moment(s: Search, letter: Letter) -> bool | None:
    """Var(x) + E(x)E(x)' is best inverted as the one letter E(xx')."""
    inside, changed = letter.args[0].letters, False
    for each in sorted(x for x in inside if x.kind == "covariance" and ONE not in x.shape):
        if all(mean_letter(arg).letter in inside for arg in each.args):
            s.own(Averaging).uncentred |= mean_letter(each.args[0] * each.args[1].T).letters
            changed |= s.define(each, s.attempt(second_moment, s.k, *each.args))
    zero = s.attempt(congruence, s.k, letter, [s.reduction(letter.args[0])]) if changed else None
    return s.define(letter, zero) or None


@MATCH("var")
def _variance(s: Search, poly: Poly) -> tuple[Poly, ...] | None:
    letter = poly.letter
    return letter.args[:1] if letter and letter.kind == "covariance" and letter.args[0] == letter.args[1] else None


@LEARN("zero", turn=80)
def _keep_random_equation(s: Search, zero: Fact) -> None:
    if zero.poly.random and not s.known.keeping:
        s.own(Averaging).equations.append(zero)


@PREPARE(turn=12)
def _restate_moments(s: Search, goal: object) -> None:
    """What was assumed of the moments of a symbol that a later equation has eliminated."""
    leads = {letter for rule in s.basis.rules for letter in rule.letters if is_moment(letter)}
    for letter in sorted(leads):
        if any(zeros := [s.reduction(arg) for arg in letter.args]):
            s.add(s.attempt(congruence, s.k, letter, zeros))


@PREPARE(turn=20)
def _average_equations(s: Search, goal: object = None) -> None:
    """Take expectations in the assumed equations between random terms."""
    while waiting := s.own(Averaging).equations:
        zero = waiting.pop()
        sources = sorted(zero.poly.random)
        if any(s.reduced(source.poly) != source.poly for source in sources):
            continue  # the equation eliminated a random symbol, and its moments with it
        for source in sources if degree(zero.poly) == 1 and zero.poly.shape[1] is ONE else ():
            s.add(monotone_mean(s, multiple(None, zero, source.T.poly)) if source.shape[1] is ONE else None)
        s.add(monotone_mean(s, zero))


@SIGN_AS_WRITTEN(turn=50)
def _sign_of_variance(s: Search, poly: Poly, kind: str, lower: int) -> Iterator[Fact | None]:
    for parts in written_as(s, poly, "var", "cov"):
        if parts[0] == parts[-1] and (centre := s.attempt(mean, s.k, parts[0])) is not None:
            yield monotone_mean(s, sandwich(evident(constant(1)), s.reduced(parts[0] - centre).T))


@EQUALITY(turn=90, effort=3)
def _by_mean_square(s: Search, poly: Poly) -> Fact | None:
    if not poly.random or len(poly.terms) >= 6:
        return None
    with s.at_effort(1):
        return s.by(vanishing_mean_square, U=poly)


def _sources(s: Search) -> list[Poly]:
    return [letter.poly for letter in s.basis.introduced if is_source(letter)]


@HINT(turn=80)
def _written_moments(s: Search, goal: Poly, letters: list[Letter]) -> None:
    # The first of a goal's moments to be met brings in them all.
    if any(is_moment(x) and not x.random for x in letters) and not any(map(is_moment, goal.inside.difference(letters))):
        _joint_moments(s, [poly for poly in dict.fromkeys(lately_written(s, MOMENTS) + _sources(s)) if poly.random])


@HINT(turn=75)
def _with_constants_inside(s: Search, goal: Poly, letters: list[Letter]) -> Iterator[Fact | None]:
    """A mean has room for only two constants outside it, and the goal may have two choices of them."""
    for term in goal.summands() if not goal.random else ():
        factors = spread(*next(iter(term.terms)))
        for letter in (x for x in factors if x.kind == "mean" and x in letters and factors.count(x) == 1):
            if term.shape != letter.shape or not all(x.random for x in letter.args[0].letters):
                yield s.attempt(constants_go_inside, s.k, term, letter)


@HINT(turn=76)
def _means_of_signs(s: Search, goal: Poly, letters: list[Letter]) -> Iterator[Fact | None]:
    averaged = frozenset().union(*(arg.random for x in letters if is_moment(x) for arg in x.args))
    signs = [fact for poly, (fact, _) in s.known.signs.items() if poly.random and poly.random <= averaged]
    return (monotone_mean(s, sign) for sign in signs[:MAX_PAIRED] if degree(sign.poly) is not None)


@HINT(turn=77)
def _jensen(s: Search, goal: Poly, letters: list[Letter]) -> Iterator[Fact | None]:
    for inner in (x.args[0].letter for x in letters if x.kind == "mean"):
        if (
            inner
            and inner.kind in jensen
            and (inner.kind == "inverse" or inner.poly.is_scalar)
            and inner.poly.is_square
        ):
            yield s.by(jensen[inner.kind], **{"S" if inner.kind == "inverse" else "v": inner.args[0]})
            written = lately_written(s, ("norm",), inner.inside) if inner.kind == "root" else []
            written += filter(None, [square_root(inner.args[0])] if inner.kind == "root" and not written else [])
            yield from (s.by(jensen_for_norm, u=each) for each in written[:MAX_PAIRED] if each.shape[1] is ONE)


@HINT(turn=78)
def _mean_squares(s: Search, goal: object, letters: list[Letter]) -> Iterator[Fact | None]:
    """E(WW') ⪰ E(W)E(W)', where W is not a column that has a variance of its own."""
    for letter in (x for x in letters if x.kind == "mean" and x.args[0].is_square):
        for base, exponent in as_power(letter.args[0]):
            if exponent == 2 and (centre := s.attempt(mean, s.k, base)) is not None:
                spread_out = s.reduced(base - centre).T
                sign = sandwich(evident(identity(spread_out.shape[0])), spread_out)
                yield monotone_mean(s, sign) if sign.poly.shape == letter.shape else None


@LAST_RESORT(turn=6)
def _between_bounds(s: Search, goal: Goal) -> Iterator[Fact | None]:
    """If a ≤ u ≤ b, the mean of (u − a)(b − u) bounds the variance, and what is left may be a square."""
    poly = goal.polys[0]
    if goal.claim[0] != "semidefinite" or not poly.is_scalar or poly.random:
        return
    for key in (key for key, c in poly.terms.items() if c < 0 and [x.kind for x in key[0]] == ["covariance"]):
        sources = key[0][0].args[0].random
        own = [fact for fact in _random_signs(s) if fact.poly.is_scalar and fact.poly.random == sources]
        for left, right in combinations(own[:MAX_PAIRED], 2):
            bound = (found := monotone_mean(s, times(left, right))) and s.reduced_fact(found)
            if bound and (c := bound.poly.terms.get(key, 0)) < 0:
                part = times(evident(constant(quotient(poly.terms[key], c))), bound)
                rest = s.find(("semidefinite", poly - part.poly), 3)
                yield rest and s.recast(plus(part, rest), goal.claim[1])


@CLASH(turn=20)
def _all_moments(s: Search) -> None:
    with s.share(0.3), s.at_effort(3):
        _average_equations(s)
        _joint_moments(s, _sources(s))
        for sign in list(_mean_squares(s, None, list(s.basis.introduced))):
            s.record(sign)
        for sign in _random_signs(s)[:MAX_PAIRED]:
            s.record(monotone_mean(s, sign))


def _random_signs(s: Search) -> list[Fact]:
    """Of polynomials; full rank counts as the sign of a Gram matrix."""
    ranks = [fact for poly, (fact, _) in s.known.injectives.items() if degree(poly) == 1]
    grams = [sandwich(evident(identity(rank.poly.shape[0])), rank.poly, rank) for rank in ranks]
    return [fact for poly, (fact, _) in s.known.signs.items() if degree(poly)] + grams


def _joint_moments(s: Search, randoms: list[Poly]) -> None:
    """The joint variance of two random columns is semidefinite, and so are its Schur complements."""
    one = evident(constant(1))
    randoms = [poly for poly in randoms if poly.shape[1] is ONE]
    means = {poly: centre for poly in randoms[:MAX_PAIRED] if (centre := s.attempt(mean, s.k, poly)) is not None}

    def mean_square(column: Poly) -> Fact | None:
        return monotone_mean(s, sandwich(one, s.reduced(column).T))

    for poly in means:
        s.record(mean_square(poly - means[poly]))
    for left, right in combinations(means, 2):
        if (stack := partition(s, [left.shape[0], right.shape[0]])) is None:
            continue
        first, second = stack.pieces
        for centred in (1, 0)[: 1 + ((left.is_scalar and right.is_scalar) or bool(s.own(Averaging).uncentred))]:
            joint = mean_square(first * (left - means[left] * centred) + second * (right - means[right] * centred))
            if joint is None:
                continue
            learn_blocks(s, joint)
            for piece in (piece for piece in stack.pieces if not s.reduced(piece.T * joint.poly * piece)):
                s.add(vanishes(s, joint, piece))
            if first.shape == second.shape:
                s.record(by(cauchy_schwarz, joint, U=first, V=second))
                s.record(sandwich(joint, first + second))
                s.record(sandwich(joint, first - second))
