"""Finding normality, independence, and χ², t and F laws."""

from collections.abc import Iterator
from fractions import Fraction

from derive.kernel.facts import Fact
from derive.kernel.letters import inverse, replaced
from derive.kernel.polynomials import Poly, added, constant, multiplied
from derive.search.base import Search
from derive.search.hooks import FIND, SOME_LAW
from derive.search.matching import laws_of
from derive.search.quotients import by_powers, cleared, divided
from derive.search.written import written_as
from derive.search.zeros import polys_of
from derive.subjects.blocks.partitions import partition
from derive.subjects.coefficients.rules import gradient, jacobian
from derive.subjects.laws.rules import (
    Group,
    affine_image,
    functions_of_independent,
    independent_in_turn,
    independent_normals,
    named,
    source_of,
    uncorrelated_normals,
)
from derive.subjects.laws.theorems import fisher_ratio, quadratic_form, related_laws, student_ratio, sum_of_chi_squares
from derive.subjects.moments.rules import covariance, degree, mean
from derive.subjects.roots.rules import root
from derive.terms.sizes import ONE

HALF = Fraction(1, 2)


def in_sources(s: Search, fact: Fact) -> Fact:
    """The fact, with each of its terms that is not a random symbol given a name that is one."""
    fact = s.reduced_fact(fact)
    for poly in polys_of((fact.kind, *fact.args)):
        if (poly := s.reduced(poly)).random and source_of(poly) is None and poly.shape[1] is ONE:
            s.add(named(poly))
    return s.reduced_fact(fact)


def _follows_from_another(s: Search, fact: Fact) -> bool:
    """Whether a later equation has made a normal vector an affine image of another. A name would hide that."""
    polys = [s.reduced(poly) for poly in fact.args]
    if all(source_of(poly) for poly in polys):
        return False
    return any(
        s.attempt(affine_image, other, *polys)
        for other in s.known.laws
        if other is not fact and other.kind == "gaussian"
    )


def known_laws(s: Search, kind: str) -> Iterator[Fact]:
    for j, fact in enumerate(s.known.laws):
        if fact.kind == kind and not (kind == "gaussian" and _follows_from_another(s, fact)):
            s.known.laws[j] = in_sources(s, fact) if kind in ("gaussian", "independent") else s.reduced_fact(fact)
            yield s.known.laws[j]


@FIND("gaussian")
def _gaussian(s: Search, *polys: Poly) -> Fact | None:
    if any(degree(poly) not in (0, 1) for poly in polys):
        return None
    needed = {source for poly in polys for source in poly.random}
    known = [(needed & {source_of(poly) for poly in fact.args}, fact) for fact in known_laws(s, "gaussian")]
    joint = None
    for sources, fact in sorted(known, key=lambda entry: -len(entry[0])):
        if fresh := sorted(filter(None, sources & needed)):
            part = affine_image(fact, *(source.poly for source in fresh))
            if merged := s.attempt(independent_normals, s.k, joint, part) if joint else part:
                joint, needed = merged, needed - sources
    return None if needed else affine_image(joint, *polys)


@FIND("independent")
def _independent(s: Search, *groups: Group) -> Fact | None:
    for known in [None, *known_laws(s, "independent")]:
        if fact := s.attempt(functions_of_independent, known, *groups):
            return fact
    if s.effort and (fact := s.attempt(uncorrelated_normals, s.k, *groups)):
        return fact
    for j in range(len(groups) if len(groups) > 2 else 0):
        if fact := s.attempt(independent_in_turn, s.k, groups[j], *groups[:j], *groups[j + 1 :]):
            return fact if not j else s.attempt(functions_of_independent, fact, *groups)
    return None


def _as_quadratic_form(s: Search, poly: Poly) -> Fact | None:
    sources = sorted(poly.random)
    if degree(poly) != 2 or not s.find(("gaussian", *(source.poly for source in sources))):
        return None
    if (stack := partition(s, [source.shape[0] for source in sources])) is None:
        return None
    places = list(zip(stack.pieces, sources, strict=True))
    size, means = places[0][0].shape[0], {source: s.reduced(mean(s.k, source.poly)) for source in sources}
    column = added((size, ONE), (place * (source.poly - means[source]) for place, source in places))
    slope = added((size, ONE), (place * gradient(poly, source) for place, source in places)) * HALF
    matrix = added((size, size), (jacobian(slope, source) * place.T for place, source in places))
    variance, linear = s.reduced(covariance(s.k, column, column)), s.reduced(replaced(slope, means.get))
    fact = s.by(quadratic_form, w=column, S=variance, A=s.reduced(matrix), b=linear)
    return s.recast(fact, poly, effort=2)


@SOME_LAW("chi2")
def some_chi_squared(s: Search, poly: Poly) -> Iterator[Fact | None]:
    """The χ² laws that can be found for a term, whatever their parameters."""
    known = list(known_laws(s, "chi2"))
    yield from (s.recast(fact, poly, effort=0) for fact in known)
    yield _as_quadratic_form(s, poly)
    for fact in known:
        rest = s.reduced(poly - fact.poly)
        if rest.random and rest.random < poly.random:
            for other in filter(None, some_chi_squared(s, rest)):
                yield s.recast(s.by(sum_of_chi_squares, fact, other), poly)


def chi_squared_scale(s: Search, poly: Poly) -> Poly | None:
    """The factor that makes a multiple of a central χ² one: twice its mean over its variance."""
    first, second = (s.reduced(mean(s.k, x)) for x in (poly, poly * poly))
    spread = s.reduced(second - first * first)
    return lowest_terms(s, first * inverse(spread) * 2) if s.find(("injective", spread), 2) else None


@FIND("chi2")
def _chi_squared(s: Search, poly: Poly, *parameters: Poly) -> Fact | None:
    for fact in filter(None, some_chi_squared(s, poly)):
        if found := s.recast(fact, poly, *parameters, effort=3):
            return found
    return None


def _denominator(s: Search, poly: Poly, kind: str, degrees: Poly) -> Poly | None:
    """The random denominator of a ratio, scaled so that its mean is its degrees of freedom."""
    found = [letter for letter in sorted(poly.letters) if letter.random and letter.kind == kind]
    below = [letter.args[0] ** (max(by_powers(poly, letter)) if kind == "inverse" else 1) for letter in found]
    whole = s.reduced(multiplied(below))
    expected = s.attempt(mean, s.k, whole) if below else None
    if expected is None or not s.find(("injective", expected := s.reduced(expected)), 2):
        return None
    return lowest_terms(s, whole * s.reduced(degrees * inverse(expected)))


def lowest_terms(s: Search, poly: Poly) -> Poly:
    """The reduced polynomial, with denominators that divide it divided out."""
    poly = s.reduced(poly)
    numerator, steps = cleared(s, poly)
    rest = constant(1)
    for _, atom, top, _ in steps:
        for _ in range(top):
            exact = divided(numerator, atom.args[0])
            numerator, rest = (numerator, rest * atom.poly) if exact is None else (exact, rest)
    return s.reduced(numerator * rest)


def _from_known(s: Search, kind: str, *args: Poly) -> Fact | None:
    known = [*known_laws(s, "t"), *known_laws(s, "f")]
    related = [found for fact in known for theorem in related_laws[fact.kind] if (found := s.by(theorem, fact))]
    return next(filter(None, (s.recast(fact, *args) for fact in known + related if fact.kind == kind)), None)


@FIND("t")
def _student(s: Search, poly: Poly, degrees: Poly) -> Fact | None:
    if fact := _from_known(s, "t", poly, degrees):
        return fact
    for top, bottom in written_as(s, poly, "div"):
        for (inner,) in written_as(s, bottom, "sqrt"):
            with s.at_effort(2):
                fact = s.by(student_ratio, u=top, v=lowest_terms(s, inner * degrees), k=degrees)
            if fact := s.recast(fact, poly):
                return fact
    if (square := _denominator(s, poly, "root", degrees)) is None:
        return None
    normal = lowest_terms(s, poly * s.reduced(root(s.reduced(square * inverse(degrees)))))
    return s.recast(s.by(student_ratio, u=normal, v=square, k=degrees), poly, effort=2)


@FIND("f")
def _fisher(s: Search, poly: Poly, first: Poly, second: Poly) -> Fact | None:
    if fact := _from_known(s, "f", poly, first, second):
        return fact
    if (lower := _denominator(s, poly, "inverse", second)) is None:
        return None
    upper = lowest_terms(s, poly * s.reduced(lower * first * inverse(second)))
    return s.recast(s.by(fisher_ratio, u=upper, j=first, v=lower, k=second), poly, effort=2)


@FIND("law")
def _any_law(s: Search, kind: str, *args: Poly) -> Iterator[Fact | None]:
    return (s.recast(fact, *args, effort=2) for fact in laws_of(s, kind, args[0]))
