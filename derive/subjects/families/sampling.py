"""Using samples: one law for every draw, independence between draws, and forms in normal ones."""

from collections.abc import Iterator
from functools import partial

from derive.kernel.facts import Claim, Fact
from derive.kernel.polynomials import Letter, Poly, constant
from derive.kernel.statements import PROOF_RULES
from derive.search.base import Search
from derive.search.groebner.equations import is_moment
from derive.search.hooks import EVIDENT, FIND, LEARN, MEAN, NEAR_INSTANCE, NEW_LETTER, SOME_LAW, STATEMENT, STOP
from derive.search.inference import sharpened
from derive.search.state import Part
from derive.search.zeros import polys_of
from derive.subjects.families.claims import (
    at_every_draw,
    moment_of_column,
    moments_of_draws,
    normal_entries,
    unless_equal,
    whole_families,
)
from derive.subjects.families.matching import Draw, draws_of, first_draw, general_draw, leaves
from derive.subjects.families.members import is_member
from derive.subjects.families.normal import (
    degree_in_members,
    linear_in_normal_sample,
    members_in,
    normal_sources,
    polynomial_of_normal_sample,
    quadratic_form_of_sample,
    uncorrelated_in_sample,
)
from derive.subjects.families.samples import (
    Group,
    cells_of,
    covariance_of_draws,
    functions_of_each_draw,
    identically_distributed,
    independent_draws,
    is_told,
    mean_over_draws,
    members_of_independent,
    same_law,
    same_moment,
)
from derive.subjects.inverses.injectivity import NONZERO
from derive.subjects.laws.rules import source_of
from derive.subjects.laws.samples import SAMPLES, groups_of
from derive.subjects.moments.rules import is_source, known_mean
from derive.terms.families import has_members
from derive.terms.nodes import Symbol
from derive.terms.sizes import Size

ONCE = constant(1)


class Samples(Part):
    def __init__(self) -> None:
        self.known: list[Fact] = []
        self.particular: list[Fact] = []  # statements about random members, with no free index
        self.of_entries: list[Fact] = []  # laws of a general entry, and its independence
        self.wholes = False  # whether a whole family is known to be independent of something


def known_samples(s: Search) -> list[Fact]:
    return s.own(Samples).known


def _with_one_law(s: Search, polys: tuple[Poly, ...]) -> Iterator[tuple[Fact, Draw]]:
    """Each sample with one law of which the polynomials may be functions of one draw, with that draw."""
    for known in known_samples(s):
        if known.args[0].op != "mutual" and len(draws := draws_of(known, polys) or []) == 1:
            yield known, draws[0]


@STATEMENT(*SAMPLES, turn=20)
def _learn_sample(s: Search, known: Fact) -> Iterator[Fact | None]:
    own, sample = s.own(Samples), known.args[0]
    own.known.append(known)
    if sample.op == "identical" and not has_members(sample) and (column := s.attempt(moment_of_column, s.k, known, 1)):
        yield from (column, s.attempt(moment_of_column, s.k, known, 2))
    elif sample.op == "iid" and not has_members(sample):
        yield s.attempt(moment_of_column, s.k, known, 1) if sample.args[1].op != "normal" else None
    elif not _is_of_sources(s, known):
        yield s.attempt(moments_of_draws, s.k, known)
    for earlier in list(own.particular):
        yield _generalised(s, known, earlier)
    s.goals.failed.clear()
    for letter in [x for x in s.basis.introduced if x.kind in ("mean", "covariance") and any(map(is_member, x.inside))]:
        with s.at_effort(3):
            _moment_of_draws(s, letter)


@STATEMENT("mutual", "dist", turn=10)
def _normal_column(s: Search, known: Fact) -> Iterator[Fact | None]:
    """Whichever of the two statements comes second."""
    statement = known.args[0]
    if statement.indices and not has_members(statement):
        earlier = s.own(Samples).of_entries
        for other in [each for each in earlier if each.args[0].op != statement.op]:
            yield s.attempt(normal_entries, s.k, *((known, other) if statement.op == "mutual" else (other, known)))
        earlier.append(known)


def _is_of_sources(s: Search, known: Fact) -> bool:
    """Whether all the random symbols of each list can be worked out from it, so that it needs no statement's help."""
    for group in range(len(groups_of(known.args[0]))):
        with s.at_effort(1):
            listed = s.attempt(cells_of, s.k, known, general_draw(known, group, ())[0]) or ()
            sources: list[Letter] = s.attempt(list, leaves(s.k, listed, set())) or []
            if not all(is_member(source) and is_told(s.k, source, listed) for source in sources):
                return False
    return True


@STATEMENT("any")
def _about_first_draw(s: Search, known: Fact) -> Iterator[Fact | None]:
    statement = known.args[0]
    is_particular = any(x.over and x.random for x in statement.symbols) and not statement.indices
    if is_particular and statement.op not in PROOF_RULES and not s.known.keeping:
        s.own(Samples).particular.append(known)
        yield from [_generalised(s, sample, known) for sample in known_samples(s)]


def _generalised(s: Search, sample: Fact, known: Fact) -> Fact | None:
    """Not an equation between moments, which are all put in terms of the first draw."""
    statement = known.args[0]
    if statement.op in ("eq", "ne", "ge", "gt", "le", "lt", "definite", "invertible") and not statement.random:
        return None
    return s.attempt(at_every_draw, s.k, sample, known)


@STATEMENT("independent")
def _of_stacks(s: Search, known: Fact) -> Fact | None:
    if not has_members(known.args[0]) or known.args[0].indices:
        return None
    s.own(Samples).wholes = True
    return s.attempt(whole_families, s.k, known)


@NEAR_INSTANCE()
def _unless_equal(s: Search, known: Fact, positions: dict[Symbol, Size]) -> Fact | None:
    statement = known.args[0]
    if statement.op != "where" or not has_members(statement):
        return None
    return s.attempt(unless_equal, s.k, known, positions)


@NEW_LETTER("mean", "covariance", turn=20)
def _moment_of_draws(s: Search, letter: Letter) -> bool | None:
    for zero in _about_moment(s, letter) if known_samples(s) else ():
        if zero and next(iter(letter.poly.terms)) in zero.poly.terms and not _comes_back(letter, zero):
            return s.define(letter, zero)
    return None


def _comes_back(letter: Letter, zero: Fact) -> bool:
    return any(letter in x.inside for x in (zero.poly - letter.poly).letters if is_moment(x))


def _about_moment(s: Search, letter: Letter) -> Iterator[Fact | None]:
    for known, draw in _with_one_law(s, letter.args):
        if draw != (first := first_draw(known)):
            yield s.attempt(same_moment, s.k, known, letter, draw, first)
    for known in known_samples(s):
        if len(draws := draws_of(known, letter.args) or ()) < 2:
            continue
        if letter.kind == "covariance":
            own = [draw for arg in letter.args for draw in draws_of(known, [arg]) or ()]
            yield s.attempt(covariance_of_draws, s.k, known, letter, *own) if len(own) == 2 else None
        elif len(letter.args[0].terms) == 1 and (found := _over_draws(s, known, letter.args[0], list(draws))):
            yield s.attempt(known_mean, s.k, found)


def _over_draws(s: Search, known: Fact, term: Poly, draws: list[Draw]) -> Fact | None:
    ways = ((draw, [other for other in draws if other != draw]) for draw in draws)
    return next(filter(None, (s.attempt(mean_over_draws, s.k, known, term, *way) for way in ways)), None)


@MEAN(turn=35)
def _mean_of_draws(s: Search, core: Poly) -> Iterator[Fact | None]:
    for known in known_samples(s) if len(core.terms) == 1 else ():
        factors = (letter.poly for letter in sorted(core.letters) if is_source(letter))
        if len(draws := draws_of(known, [core]) or []) > 1 and all(s.find(("moments", x, ONCE), 1) for x in factors):
            yield _over_draws(s, known, core, draws)


def _at_first_draw(kind: str, s: Search, *polys: Poly) -> Iterator[Fact | None]:
    for known, draw in _with_one_law(s, polys):
        if draw != (first := first_draw(known)):
            yield s.attempt(same_law, s.k, known, (kind, *polys), draw, first)


FIND("moments", turn=55, effort=1)(partial(_at_first_draw, "moments"))


@FIND("alike")
def _alike(s: Search, first: Group, second: Group) -> Iterator[Fact | None]:
    for known, draw in _with_one_law(s, first):
        for other in draws_of(known, second) or ():
            yield s.attempt(identically_distributed, s.k, known, first, second, draw, other)
    for known, draw in _written_alike(s, first):
        if known.args[0].op != "mutual":
            yield s.attempt(identically_distributed, s.k, known, first, second, draw, first_draw(known))


def _written_alike(s: Search, polys: Group) -> Iterator[tuple[Fact, Draw]]:
    """The general draw of each sample, in case these are its own terms."""
    return ((known, general_draw(known, 0, ())[0]) for known in known_samples(s))


@FIND("across")
def _across(s: Search, points: Group, polys: Group) -> Iterator[Fact | None]:
    guesses = [(known, None) for known in known_samples(s)]
    for known, draw in (*guesses, *_written_alike(s, polys)):
        yield s.attempt(functions_of_each_draw, s.k, known, points, polys, draw)


def _normal_samples(s: Search, polys: tuple[Poly, ...]) -> Iterator[list[Fact]]:
    """Lists of samples that may hold all their members between them."""
    if not s.known.laws or not known_samples(s):
        return
    members = [letter.poly for poly in polys for letter in members_in(poly)]
    usable = [known for known in known_samples(s) if any(draws_of(known, [each]) for each in members)]
    whole = [known for known in usable if draws_of(known, members)]
    yield from ([known] for known in sorted(whole, key=lambda known: not _mentions(known, members)))
    if len(named := [known for known in usable if any(_mentions(known, [each]) for each in members)]) > 1:
        yield named


def _mentions(known: Fact, members: list[Poly]) -> bool:
    return all(letter.data[0] in known.args[0].symbols for poly in members for letter in poly.letters)


@LEARN("law", turn=20)
def _normal_members(s: Search, fact: Fact) -> object:
    """A scaled member would be given a name of its own, which no sample knows."""
    if fact.kind != "gaussian" or all(map(source_of, fact.args)):
        return None
    members = {source for poly in fact.args for source in poly.random}
    if not members or not all(map(is_member, members)) or len((plain := normal_sources(s.k, fact)).args) < len(members):
        return None
    s.learn(plain)
    return STOP


@EVIDENT(turn=90, effort=2)
def _of_members_alone(s: Search, claim: Claim) -> Fact | bool | None:
    """Every mean of a product asks this, and a long search would add nothing."""
    if claim[0] not in ("independent", "gaussian"):
        return None
    if not all(poly.letter and is_member(poly.letter) for poly in polys_of(claim)):
        return None
    with s.at_effort(1):
        return s.find(claim) or False


@FIND("gaussian", turn=60)
def _linear_in_sample(s: Search, *polys: Poly) -> Iterator[Fact | None]:
    return (s.attempt(linear_in_normal_sample, s.k, each, *polys) for each in _normal_samples(s, polys))


@FIND("independent", turn=60)
def _independent_draws(s: Search, *groups: Group) -> Iterator[Fact | None]:
    for known in known_samples(s):
        if all(draws_of(known, group) is not None for group in groups):
            yield s.attempt(independent_draws, s.k, known, groups)
    polys = tuple(poly for group in groups for poly in group)
    if s.own(Samples).wholes and any(is_member(source) for poly in polys for source in poly.random):
        yield s.attempt(members_of_independent, s.k, *groups)
    for each in _normal_samples(s, polys) if s.effort and not all(poly.letter in poly.random for poly in polys) else ():
        yield s.attempt(uncorrelated_in_sample, s.k, each, *groups)


@SOME_LAW("chi2")
def _quadratic_form(s: Search, poly: Poly) -> Iterator[Fact | None]:
    return (s.attempt(quadratic_form_of_sample, s.k, each, poly) for each in _normal_samples(s, (poly,)))


@FIND("chi2", turn=60)
def _chi_squared(s: Search, poly: Poly, *parameters: Poly) -> Iterator[Fact | None]:
    return (s.recast(fact, poly, *parameters, effort=3) for fact in _quadratic_form(s, poly))


@NONZERO(turn=41, effort=1)
def _nonzero_polynomial(s: Search, poly: Poly) -> Iterator[Fact | None]:
    for each in _normal_samples(s, (poly,)):
        by_square = degree_in_members(poly) == 1
        yield s.attempt(polynomial_of_normal_sample, s.k, each, poly, by_square=by_square)


@FIND("definite", turn=11, effort=1)
def _positive_polynomial(s: Search, poly: Poly) -> Iterator[Fact | None]:
    if poly.is_scalar and any(_normal_samples(s, (poly,))) and (sign := s.find(("semidefinite", poly), s.effort - 1)):
        yield from (sharpened(sign, nonzero) for nonzero in _nonzero_polynomial(s, poly) if nonzero)
