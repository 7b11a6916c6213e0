"""Samples whose draws are normal: linear and quadratic forms in their members."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

from derive.kernel.context import Context, provided
from derive.kernel.facts import Claim, Fact, read, rule
from derive.kernel.letters import generic_point
from derive.kernel.polynomials import Letter, Poly, added, constant, monomial, multiplied, spelled, trace
from derive.subjects.coefficients.rules import closed, spread
from derive.subjects.families.matching import general_draw, matched
from derive.subjects.families.members import is_member, member, resized
from derive.subjects.families.samples import (
    Group,
    cells_of,
    solved_sources,
    statement_of,
    substituted,
    whole_family,
)
from derive.subjects.laws.rules import polynomial_parts
from derive.subjects.laws.samples import groups_of, running_indices
from derive.subjects.moments.rules import covariance, mean
from derive.subjects.sums.indicators import delta
from derive.subjects.sums.moving import all_moved
from derive.subjects.sums.totals import BINDING, summand, total
from derive.terms.families import Family
from derive.terms.nodes import Symbol
from derive.terms.sizes import ONE, SCALAR, place


class _Normal(NamedTuple):
    """Members that are jointly normal at each value of the points, and independent of those at all others."""

    points: list[Symbol]
    sources: list[Letter]


def degree_in_members(poly: Poly) -> int | None:
    """If it is a polynomial in random members, under sums too."""
    degrees = [0]
    for key in poly.terms:
        factors = [letter for letter in spread(*key) if letter.random]
        own = [1 if is_member(x) else degree_in_members(x.args[0]) if x.kind in BINDING else None for x in factors]
        if None in own:
            return None
        degrees.append(sum(filter(None, own)))
    return max(degrees)


def members_in(poly: Poly) -> Iterator[Letter]:
    for letter in sorted(x for x in poly.letters if x.random and x.kind != "trace"):
        yield from [letter] if is_member(letter) else (each for arg in letter.args for each in members_in(arg))


def _normal_draws(k: Context, samples: Sequence[Fact], polys: Sequence[Poly]) -> list[_Normal]:
    """The polynomials must be in members of these samples, which must be normal and independent of each other."""
    provided(all(degree_in_members(poly) is not None for poly in polys), "a polynomial in the members of a sample")
    avoid = frozenset[Symbol]().union(*(poly.points for poly in polys))
    found, families = [], []
    for known in samples:
        sample, own = statement_of(known), []
        provided(running_indices(sample) == sample.indices, "a sample at each value of another index")
        for group in range(len(groups_of(sample))):
            draw, points = general_draw(known, group, avoid)
            listed = cells_of(k, known, draw)
            k.need("gaussian", *listed)
            own.append(_Normal(points, [source for source in solved_sources(k, listed) if is_member(source)]))
        found += own
        families.append(tuple(dict.fromkeys(whole_family(x).poly for each in own for x in each.sources)))
    if len(samples) > 1:
        k.need("independent", *families)
    for letter in {letter for poly in polys for letter in members_in(poly)}:
        provided(any(_has(k, normal, letter) for normal in found), "a member outside the sample")
    return found


def _has(k: Context, normal: _Normal, letter: Letter) -> bool:
    for source in (source for source in normal.sources if source.data[0] is letter.data[0]):
        if (positions := matched(source.data[2], letter.data[2], normal.points)) is not None:
            moves = dict(zip(normal.points, positions, strict=True))
            inside = (k.at_least(at, 1) and k.at_least(point.count.replaced(moves) - at) for point, at in moves.items())
            if all_moved(k, source.poly, moves) == letter.poly and all(inside):
                return True
    return False


@rule
def normal_sources(k: Context, gaussian: Fact) -> Claim:
    """What can be worked out from normal terms by affine maps is normal."""
    return "gaussian", *(source.poly for source in solved_sources(k, read(gaussian, "gaussian")))


@rule
def linear_in_normal_sample(k: Context, samples: Sequence[Fact], *polys: Poly) -> Claim:
    """Affine functions of independent normal draws are jointly normal."""
    provided(all(degree_in_members(poly) in (0, 1) for poly in polys), "each must be an affine function")
    _normal_draws(k, samples, polys)
    return "gaussian", *polys


@rule
def polynomial_of_normal_sample(k: Context, samples: Sequence[Fact], poly: Poly, *, by_square: bool) -> Claim:
    """A polynomial in independent normal draws whose mean, or mean square, is not 0 is almost surely not 0."""
    provided(poly.is_scalar, "it must be a scalar")
    _normal_draws(k, samples, [poly])
    k.need("injective", k.tidy(mean(k, poly * poly if by_square else poly)))
    return "injective", poly


def _factors(term: Poly, weight: Poly) -> Iterator[tuple[Letter, Poly]]:
    """Each random factor L of tr(term × weight), with the W for which that is tr(LW)."""
    (((mono, word), c),) = term.terms.items()
    for j, letter in enumerate(word):
        if letter.random:
            before, after = (multiplied(x.poly for x in part) for part in (word[:j], word[j + 1 :]))
            yield letter, monomial(mono, c) * (after * weight * before)
    for j, atom in enumerate(mono):
        rest = (
            monomial(mono[:j] + mono[j + 1 :], c) * trace(spelled(word, term.shape[0]) * weight)
            if atom.random
            else None
        )
        cycle = atom.data if atom.kind == "trace" else (atom,)
        for at, letter in enumerate(cycle):
            if rest is not None and letter.random:
                yield letter, rest * spelled(cycle[at + 1 :] + cycle[:at], letter.shape[0])


def _gradient(k: Context, poly: Poly, weight: Poly, source: Letter) -> Poly:
    """Of tr(poly × weight) in one member, with the weight held still."""
    parts = []
    for letter, around in (factor for term in poly.summands() for factor in _factors(term, weight)):
        letter, around = (letter, around) if letter is letter.base else (letter.base, around.T)
        if letter.kind in BINDING:
            point = generic_point(letter.data.count, letter.points | around.points | source.points)
            parts.append(total(k, point, _gradient(k, summand(k, letter, place(point)), around, source)))
        elif letter.data[0] is source.data[0]:
            same = multiplied(delta(k, a - b) for a, b in zip(letter.data[2], source.data[2], strict=True))
            parts.append(same * resized(around.T, source.shape))
    return added(source.shape, parts)


def _at(k: Context, poly: Poly, value: Callable[[Letter], Poly]) -> Poly:
    return k.tidy(substituted(k, poly, value, frozenset()))


def _anywhere(k: Context) -> Callable[[Letter], Poly]:
    """Values for the members of which nothing is known."""
    twins: dict[Symbol, Symbol] = {}

    def value(letter: Letter) -> Poly:
        twin = twins.setdefault(letter.data[0], letter.data[0].twin("constant"))
        assert isinstance(twin, Family)
        return member(k, twin, letter.data[2])

    return value


Slopes = dict[Letter, Poly]


def _slopes(k: Context, draws: list[_Normal], scalar: Poly, value: Callable[[Letter], Poly]) -> Slopes:
    sources = [source for normal in draws for source in normal.sources]
    provided(all(source.shape[1] is ONE for source in sources), "a random symbol must be a column")
    return {source: _at(k, _gradient(k, scalar, constant(1), source), value) for source in sources}


def _covariance(k: Context, draws: list[_Normal], first: Slopes, second: Slopes) -> Poly:
    """∇f'Σ∇g, where Σ has a block for each draw."""
    parts = []
    for points, sources in draws:
        pairs = ((u, v) for u in sources for v in sources)
        part = added(SCALAR, (first[u].T * k.tidy(covariance(k, u.poly, v.poly)) * second[v] for u, v in pairs))
        for point in reversed(points):
            part = total(k, point, k.tidy(part))
        parts.append(part)
    return added(SCALAR, parts)


@rule
def quadratic_form_of_sample(k: Context, samples: Sequence[Fact], poly: Poly) -> Claim:
    """If ∇Q'Σ∇Q = 4Q everywhere, Q is χ². Its noncentrality is its value at the means."""
    provided(poly.is_scalar and degree_in_members(poly) == 2, "it must be a quadratic form")
    draws, anywhere = _normal_draws(k, samples, [poly]), _anywhere(k)
    slopes = _slopes(k, draws, poly, anywhere)
    k.need_equal(_covariance(k, draws, slopes, slopes) * Fraction(1, 4), _at(k, poly, anywhere))
    noncentrality = _at(k, poly, lambda letter: mean(k, letter.poly))
    degrees = k.tidy(mean(k, poly) - noncentrality)
    k.need("definite", degrees)
    return "chi2", poly, degrees, noncentrality


@rule
def uncorrelated_in_sample(k: Context, samples: Sequence[Fact], *groups: Group) -> Claim:
    """Functions f and g of independent normal draws are independent if ∇f(a)'Σ∇g(b) = 0 for all a and b."""
    parts = [[part for poly in group for part in polynomial_parts(poly, degree_in_members)] for group in groups]
    taken = [part for each in parts for part in each]
    draws, found = _normal_draws(k, samples, taken), list[list[Slopes]]()
    for each in parts:
        found.append([])
        for part in each:
            scalar, *ends = closed(part, taken)
            taken += ends
            found[-1].append(_slopes(k, draws, scalar, _anywhere(k)))
    for f, g in ((f, g) for left, right in combinations(found, 2) for f in left for g in right):
        k.need("zero", _covariance(k, draws, f, g))
    return "independent", *groups
