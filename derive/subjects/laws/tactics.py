"""What a law gives: moments, signs, and contradictions."""

from collections.abc import Iterator
from itertools import product

from derive.kernel.facts import Fact
from derive.kernel.letters import inverse
from derive.kernel.polynomials import Letter, Poly, constant
from derive.kernel.rules import SIGNS
from derive.kernel.statements import unbound
from derive.search.base import Search
from derive.search.groebner.equations import is_moment
from derive.search.hooks import CLASH, FIND, LEARN, MEAN, NEW_LETTER, OPAQUE, STATEMENT
from derive.search.inference import sharpened
from derive.search.matching import consequences_of_law
from derive.search.quotients import clearing
from derive.search.zeros import multiple, polys_of
from derive.subjects.inverses.injectivity import NONZERO
from derive.subjects.laws.claims import sample, uncorrelated
from derive.subjects.laws.finding import chi_squared_scale, in_sources, known_laws, some_chi_squared
from derive.subjects.laws.rules import heavy_tail, moments_of_law, polynomial_of_normal, source_of
from derive.subjects.laws.theorems import (
    bounded_normal,
    independent_are_uncorrelated,
    mean_of_product,
    mean_of_reciprocal,
    mean_of_reciprocal_root,
    moment_generating_function,
    moments,
    student_is_nonzero,
)
from derive.subjects.moments.rules import degree, dominated, known_mean, scaled_mean
from derive.subjects.moments.tactics import monotone_mean
from derive.terms.registry import LAWS
from derive.terms.sizes import ONE

MAX_SQUARED = 8
OPAQUE.add("name")


@STATEMENT("iid")
def _sample(s: Search, known: Fact) -> Fact:
    return sample(s.k, known)


@STATEMENT("independent", "where")
def _uncorrelated(s: Search, known: Fact) -> Fact | None:
    """Where the terms are not two random symbols, independence does not reach their covariance by itself."""
    statement, values = known.args
    wanted = unbound(statement, values) or statement.args[0] is statement.args[1]
    return s.attempt(uncorrelated, s.k, known) if wanted else None


@LEARN("law")
def _learn_law(s: Search, fact: Fact) -> None:
    if fact.kind in ("gaussian", "independent"):
        if s.find((fact.kind, *fact.args), 1):
            return
        fact = in_sources(s, fact)
    s.known.laws.append(fact)
    s.goals.failed.clear()
    for more in consequences_of_law(s, fact):
        if more.kind == "zero":
            s.add(more)
        elif more.kind in ("injective", *SIGNS):
            s.record(more)
        else:
            s.learn(more)
    if fact.kind == "chi2":
        orders = 4 if source_of(s.reduced(fact.poly)) else 2 if len(fact.poly.terms) < 4 else 1
        for known in filter(None, (s.by(theorem, fact) for theorem in moments["chi2"][:orders])):
            s.add(s.attempt(known_mean, s.k, known))
    own = _random_symbols(frozenset[Letter]().union(*(poly.inside for poly in polys_of((fact.kind, *fact.args)))))
    s.reconsider(frozenset(x for x in s.basis.unsettled if is_moment(x) and own & _random_symbols(x.inside)))


def _random_symbols(letters: frozenset[Letter]) -> set[object]:
    """As they were declared, so that the members of a family count as one."""
    return {letter.data[0] for letter in letters if letter.kind == "symbol" and letter.random}


@NEW_LETTER("covariance", turn=60)
def _new_covariance(s: Search, letter: Letter) -> bool:
    with s.at_effort(0):
        return s.define(letter, s.by(independent_are_uncorrelated, w=letter.args[0], y=letter.args[1]))


@MEAN(turn=10)
def _of_exponential(s: Search, core: Poly) -> Fact | None:
    letter = core.letter
    return s.by(moment_generating_function, u=letter.args[0]) if letter and letter.kind == "exp" else None


@MEAN(turn=20)
def _of_reciprocal(s: Search, core: Poly) -> Iterator[Fact | None]:
    letter = core.letter
    if letter and letter.kind == "inverse" and core.is_scalar and all(x.has_moments for x in letter.args[0].letters):
        below = letter.args[0]
        if (scale := chi_squared_scale(s, below)) is not None:
            for law in filter(None, some_chi_squared(s, s.reduced(below * scale))):
                central = s.recast(law, law.poly, law.args[1], constant(0), effort=3)
                yield central and (known := s.by(mean_of_reciprocal, central)) and scaled_mean(known, scale)


@MEAN(turn=25)
def _of_reciprocal_root(s: Search, core: Poly) -> Iterator[Fact | None]:
    for root in [letter for letter in sorted(core.inside) if letter.kind == "root" and core.is_scalar]:
        for law in filter(None, some_chi_squared(s, root.args[0])):
            central = s.recast(law, law.poly, law.args[1], constant(0), effort=3)
            yield central and s.by(mean_of_reciprocal_root, central)


@MEAN(turn=30)
def _of_power(s: Search, core: Poly) -> Iterator[Fact]:
    order = len(next(iter(core.terms))[0])
    for law in [*known_laws(s, "t"), *known_laws(s, "f")] if core.is_scalar else ():
        for theorem in moments[law.kind][order - 1 : order] if len(law.poly.terms) == 1 else ():
            if (known := s.by(theorem, law)) and len(known.poly.terms) == 1:
                yield scaled_mean(known, inverse(constant(*known.poly.terms.values())))
    yield from known_laws(s, "mean")


@MEAN(turn=40)
def _of_bounded_or_ratio(s: Search, core: Poly) -> Fact | None:
    if core.letter and core.is_scalar:
        return s.attempt(dominated, s.k, core, constant(1))
    step = clearing(s, core)
    if step and step[0].random and step[1] == 1 and degree(step[2]) is not None:
        return s.by(mean_of_product, U=step[2], v=step[0].poly)
    return None


@FIND("moments", turn=30)
def _moments_of_law(s: Search, poly: Poly, order: Poly) -> Iterator[Fact | None]:
    for law in [law for law in s.known.laws if law.kind in LAWS and s.reduced(law.poly) == poly]:
        if LAWS[law.kind].has_all_moments or law.kind in ("t", "f"):
            yield s.recast(s.attempt(moments_of_law, s.k, law, order), poly)
    if s.known.laws and (normal := s.find(("gaussian", poly), 1)):
        yield moments_of_law(s.k, normal, order)


@FIND("definite", turn=10, effort=1)
def _positive_polynomial(s: Search, poly: Poly) -> Fact | None:
    sign = s.find(("semidefinite", poly), 0) if poly.is_scalar and poly.random and s.known.laws else None
    injective = sign and s.attempt(polynomial_of_normal, s.k, poly, by_square=False)
    return sign and injective and sharpened(sign, injective)


@NONZERO(turn=40, effort=1)
def _nonzero_polynomial(s: Search, poly: Poly) -> Iterator[Fact | None]:
    if poly.random and s.known.laws:
        for by_square in (False, True)[: 1 + (len(poly.terms) < 4 or degree(poly) == 1)]:
            yield s.attempt(polynomial_of_normal, s.k, poly, by_square=by_square)


@NONZERO(turn=60)
def _nonzero_student(s: Search, poly: Poly) -> Iterator[Fact | None]:
    return (s.by(student_is_nonzero, law) for law in s.known.laws if law.kind == "t" and law.poly == poly)


@CLASH(turn=30)
def _against_laws(s: Search) -> None:
    """A law rules out equations, bounds and moments."""
    if s.known.clash is not None or not s.known.laws:
        return
    with s.share(0.3), s.at_effort(2):
        for law, order in product([law for law in s.known.laws if law.kind in ("t", "f")], range(1, 5)):
            s.record(s.attempt(heavy_tail, s.k, law, order))
        for law in list(known_laws(s, "independent")):
            if law.args == ((poly := law.args[0][0],),) * 2 and poly.shape[1] is ONE:
                s.add(s.by(independent_are_uncorrelated, law, w=poly, y=poly))
        for sign in [sign for sign, _ in s.known.signs.values() if sign.poly.random and sign.poly.is_scalar]:
            s.add(s.by(bounded_normal, u=sign.poly))
        for zero in [rule.fact for rule in s.basis.rules if rule.fact.poly.random]:
            if len(zero.poly.terms) < MAX_SQUARED:
                s.add(monotone_mean(s, multiple(zero.poly.T, zero)))
