"""Finding normality, independence, and χ², t and F laws."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import TYPE_CHECKING

from derive.kernel.facts import Fact
from derive.kernel.lemmas import laws, matrices
from derive.kernel.lemmas.laws import Group, degree, source_of
from derive.kernel.letters import inverse, root
from derive.kernel.moments import mean
from derive.kernel.polynomials import Letter, Poly, added, constant, multiplied
from derive.kernel.slopes import gradient, jacobian, replaced
from derive.search.partitions import partition
from derive.search.quotients import by_powers, cleared, clearing, divided
from derive.search.writing import written_as
from derive.search.zeros import polys_of
from derive.terms.sizes import ONE

if TYPE_CHECKING:
    from derive.search.knowledge import Knowledge

HALF = Fraction(1, 2)


def learn(s: Knowledge, fact: Fact) -> None:
    if fact.kind in ("gaussian", "independent"):
        if s.find((fact.kind, *fact.args), 1):
            return
        fact = _in_sources(s, fact)
    s.laws.append(fact)
    s.failed.clear()
    if fact.kind in ("chi2", "f"):
        s.record(s.attempt(laws.positive_law, s.k, fact))
    if fact.kind == "chi2":
        for order in range(1, 5 if source_of(s.reduced(fact.poly)) else 3 if len(fact.poly.terms) < 4 else 2):
            s.add(s.attempt(laws.known_mean, s.k, laws.moment_of_law(s.k, fact, order)))
    s.restudy(frozenset(letter for letter in s.unsettled if letter.kind in ("mean", "covariance")))


def _in_sources(s: Knowledge, fact: Fact) -> Fact:
    """The fact, with each of its terms that is not a random symbol given a name that is one."""
    fact = s.reduced_fact(fact)
    for poly in polys_of((fact.kind, *fact.args)):
        if (poly := s.reduced(poly)).random and source_of(poly) is None and poly.shape[1] is ONE:
            s.add(matrices.named(poly))
    return s.reduced_fact(fact)


def _follows_from_another(s: Knowledge, fact: Fact) -> bool:
    """Whether a later equation has made a normal vector an affine image of another. A name would hide that."""
    polys = [s.reduced(poly) for poly in fact.args]
    if all(source_of(poly) for poly in polys):
        return False
    return any(s.attempt(laws.affine_image, other, *polys) for other in s.laws if other is not fact)


def _known(s: Knowledge, kind: str) -> Iterator[Fact]:
    for j, fact in enumerate(s.laws):
        if fact.kind == kind and not (kind == "gaussian" and _follows_from_another(s, fact)):
            s.laws[j] = _in_sources(s, fact) if kind in ("gaussian", "independent") else s.reduced_fact(fact)
            yield s.laws[j]


def gaussian(s: Knowledge, *polys: Poly) -> Fact | None:
    if any(degree(poly) not in (0, 1) for poly in polys):
        return None
    needed = {source for poly in polys for source in poly.random}
    known = [(needed & {source_of(poly) for poly in fact.args}, fact) for fact in _known(s, "gaussian")]
    joint = None
    for sources, fact in sorted(known, key=lambda entry: -len(entry[0])):
        if fresh := sorted(filter(None, sources & needed)):
            part = laws.affine_image(fact, *(source.poly for source in fresh))
            if merged := s.attempt(laws.independent_normals, s.k, joint, part) if joint else part:
                joint, needed = merged, needed - sources
    return None if needed else laws.affine_image(joint, *polys)


def independent(s: Knowledge, *groups: Group) -> Fact | None:
    for known in [None, *_known(s, "independent")]:
        if fact := s.attempt(laws.functions_of_independent, known, *groups):
            return fact
    if s.effort and (fact := s.attempt(laws.uncorrelated_normals, s.k, *groups)):
        return fact
    for j in range(len(groups) if len(groups) > 2 else 0):
        if fact := s.attempt(laws.independent_in_turn, s.k, groups[j], *groups[:j], *groups[j + 1 :]):
            return fact if not j else s.attempt(laws.functions_of_independent, fact, *groups)
    return None


def _as_quadratic_form(s: Knowledge, poly: Poly) -> Fact | None:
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
    fact = s.attempt(laws.quadratic_form, s.k, column, s.reduced(matrix), s.reduced(replaced(slope, means.get)))
    return s.recast(fact, poly, effort=2)


def some_chi_squared(s: Knowledge, poly: Poly) -> Iterator[Fact | None]:
    """The χ² laws that can be found for a term, whatever their parameters."""
    known = list(_known(s, "chi2"))
    yield from (s.recast(fact, poly, effort=0) for fact in known)
    yield _as_quadratic_form(s, poly)
    for fact in known:
        rest = s.reduced(poly - fact.poly)
        if rest.random and rest.random < poly.random:
            for other in filter(None, some_chi_squared(s, rest)):
                yield s.recast(s.attempt(laws.sum_of_chi_squares, s.k, fact, other), poly)


def chi_squared(s: Knowledge, poly: Poly, *parameters: Poly) -> Fact | None:
    for fact in filter(None, some_chi_squared(s, poly)):
        if found := s.recast(fact, poly, *parameters, effort=3):
            return found
    return None


def _denominator(s: Knowledge, poly: Poly, kind: str, degrees: Poly) -> Poly | None:
    """The random denominator of a ratio, scaled so that its mean is its degrees of freedom."""
    found = [letter for letter in sorted(poly.letters) if letter.random and letter.kind == kind]
    below = [letter.args[0] ** (max(by_powers(poly, letter)) if kind == "inverse" else 1) for letter in found]
    whole = s.reduced(multiplied(below))
    expected = s.attempt(mean, s.k, whole) if below else None
    if expected is None or not s.find(("injective", expected := s.reduced(expected)), 2):
        return None
    return _cancelled(s, whole * s.reduced(degrees * inverse(expected)))


def _cancelled(s: Knowledge, poly: Poly) -> Poly:
    """The reduced polynomial, with denominators that divide it divided out."""
    poly = s.reduced(poly)
    numerator, steps = cleared(s, poly)
    rest = constant(1)
    for _, atom, top, _ in steps:
        for _ in range(top):
            exact = divided(numerator, atom.args[0])
            numerator, rest = (numerator, rest * atom.poly) if exact is None else (exact, rest)
    return s.reduced(numerator * rest)


def _from_known(s: Knowledge, kind: str, *args: Poly) -> Fact | None:
    known = [*_known(s, "t"), *_known(s, "f")]
    related = [laws.related_law(fact, which) for fact in known for which in range(1 + (fact.kind == "t"))]
    return next(filter(None, (s.recast(fact, *args) for fact in known + related if fact.kind == kind)), None)


def student(s: Knowledge, poly: Poly, degrees: Poly) -> Fact | None:
    if fact := _from_known(s, "t", poly, degrees):
        return fact
    for top, bottom in written_as(s, poly, "div"):
        for (inner,) in written_as(s, bottom, "sqrt"):
            with s.at_effort(2):
                fact = s.attempt(laws.student_ratio, s.k, top, _cancelled(s, inner * degrees), degrees)
            if fact := s.recast(fact, poly):
                return fact
    if (square := _denominator(s, poly, "root", degrees)) is None:
        return None
    normal = _cancelled(s, poly * s.reduced(root(s.reduced(square * inverse(degrees)))))
    return s.recast(s.attempt(laws.student_ratio, s.k, normal, square, degrees), poly, effort=2)


def fisher(s: Knowledge, poly: Poly, first: Poly, second: Poly) -> Fact | None:
    if fact := _from_known(s, "f", poly, first, second):
        return fact
    if (lower := _denominator(s, poly, "inverse", second)) is None:
        return None
    upper = _cancelled(s, poly * s.reduced(lower * first * inverse(second)))
    return s.recast(s.attempt(laws.fisher_ratio, s.k, upper, first, lower, second), poly, effort=2)


def mean_of(s: Knowledge, core: Poly) -> Fact | None:
    """The mean of a term that is not a polynomial in symbols with all their moments."""
    with s.at_effort(3):
        return next(filter(None, (s.recast(fact, core) for fact in _means(s, core))), None)


def _means(s: Knowledge, core: Poly) -> Iterator[Fact | None]:
    letter: Letter | None = core.letter
    if letter and letter.kind == "exp":
        yield s.attempt(laws.moment_generating_function, s.k, letter.args[0])
    if letter and letter.kind == "inverse" and core.is_scalar and all(x.tame for x in letter.args[0].letters):
        below = letter.args[0]
        first, second = (s.reduced(mean(s.k, x)) for x in (below, below * below))
        spread = s.reduced(second - first * first)
        # A multiple of a central χ² has the scale variance / (2 × mean).
        if s.find(("injective", spread), 2):
            scale = _cancelled(s, first * inverse(spread) * 2)
            for law in filter(None, some_chi_squared(s, s.reduced(below * scale))):
                known = s.attempt(laws.moment_of_law, s.k, law, -1)
                yield known and laws.scaled_mean(known, scale)
    for law in [*_known(s, "t"), *_known(s, "f")] if core.is_scalar else ():
        order = len(next(iter(core.terms))[0])
        if len(law.poly.terms) == 1 and (known := s.attempt(laws.moment_of_law, s.k, law, order)):
            yield laws.scaled_mean(known, inverse(constant(*known.poly.terms.values())))
    yield from _known(s, "mean")
    if letter and core.is_scalar:
        yield s.attempt(laws.dominated, s.k, core, constant(1))
    elif (step := clearing(s, core)) and step[0].random and step[1] == 1 and degree(step[2]) is not None:
        yield s.attempt(laws.mean_of_product, s.k, step[2], step[0].poly)
