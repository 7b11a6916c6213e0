"""Finding whole numbers, scalar laws and their higher moments."""

from collections.abc import Iterator
from functools import partial

from derive.kernel.facts import Fact
from derive.kernel.instances import instance
from derive.kernel.letters import inverse
from derive.kernel.polynomials import Letter, Poly, sized
from derive.kernel.rules import SIGNS
from derive.kernel.statements import claims_of, unbound
from derive.search.base import Search
from derive.search.hooks import FIND, HINT, LEARN, MEAN, NEW_LETTER, SOME_LAW, STATEMENT
from derive.search.matching import consequences_of_law, laws_of
from derive.search.patterns import matches
from derive.search.quotients import by_powers, square_root
from derive.search.state import Part
from derive.search.written import written_as
from derive.subjects.gamma.tactics import fixed_multiple
from derive.subjects.gamma.theorems import chi_squared_is_gamma, gamma_is_chi_squared
from derive.subjects.moments.rules import covariance, degree, known_mean
from derive.subjects.scalar_laws.rules import (
    TOTALS,
    raw_moment,
    total_of_independent,
    total_of_sample,
    whole_polynomial,
)
from derive.subjects.scalar_laws.theorems import (
    criteria,
    exponential_of_zero_or_one,
    generating_functions,
    mean_of_half_normal,
    share_of_gammas,
    stretched_uniform,
    whole_is_beyond_zero,
    whole_is_not_fractional,
    zero_or_one_is_idempotent,
)
from derive.terms.theorems import Theorem

MAX_ORDER = 12
_WITH_MOMENTS = ("gamma", "beta", "uniform", "binomial", "poisson")


class Counting(Part):
    def __init__(self) -> None:
        self.wholes: list[Fact] = []
        self.samples: list[Fact] = []  # whose totals have a law


@LEARN("whole")
def _learn_whole(s: Search, fact: Fact) -> None:
    s.own(Counting).wholes.append(fact)


@FIND("whole")
def _whole(s: Search, poly: Poly) -> Iterator[Fact | None]:
    known = [s.reduced_fact(fact) for fact in s.own(Counting).wholes]
    yield next((fact for fact in known if fact.poly == poly), None)
    yield s.attempt(whole_polynomial, s.k, poly)
    known += [fact for law in totals(s) for fact in consequences_of_law(s, law) if fact.kind == "whole"]
    for fact in known:
        if fact.poly.letters <= poly.letters and not fact.poly.letter:
            yield s.attempt(whole_polynomial, s.k, poly, fact)
        elif fact.poly == poly:
            yield fact


@HINT(turn=40)
def _gaps_between_wholes(s: Search, goal: Poly, letters: list[Letter]) -> Iterator[Fact | None]:
    for fact in [s.reduced_fact(fact) for fact in s.own(Counting).wholes]:
        if not fact.poly.letters.isdisjoint(letters):
            strict = [sign for sign, _ in s.known.signs.values() if sign.kind == "definite" and sign.poly.is_scalar]
            for poly in [fact.poly, *(sign.poly for sign in strict if sign.poly.letters & fact.poly.letters)]:
                yield s.by(whole_is_beyond_zero, a=poly)
            yield s.by(whole_is_not_fractional, fact)
            yield (idempotent := s.by(zero_or_one_is_idempotent, fact))
            if idempotent:
                _two_valued(s, fact.poly, letters)


def _two_valued(s: Search, bit: Poly, letters: list[Letter]) -> None:
    """An exponential is a line between its values at 0 and at 1."""
    for letter in (x for x in letters if x.kind == "exp"):
        parts = by_powers(letter.args[0], bit.letter) if bit.letter else {}
        if parts.keys() - {0} == {1}:
            s.define(letter, s.by(exponential_of_zero_or_one, a=bit, c=parts[1], d=parts.get(0, bit * 0)))


def with_law(s: Search, theorem: Theorem, law: Fact, **others: Poly) -> Fact | None:
    """An instance of a theorem whose first hypothesis is this law."""
    subject, written = theorem.given[0].args
    chosen = {theorem.variables[name]: value for name, value in others.items()}
    terms = [subject, *written.args]
    for values in matches(s, terms, law.args[: len(terms)], chosen):
        return s.attempt(instance, s.k, theorem, values, [law])
    return None


@STATEMENT("iid", turn=60)
def _note_sample(s: Search, known: Fact) -> None:
    if known.args[0].args[1].op in TOTALS:
        s.own(Counting).samples.append(known)


def totals(s: Search) -> Iterator[Fact]:
    """The laws of the totals of the samples that are known."""
    for sample in s.own(Counting).samples:
        total = s.attempt(total_of_sample, s.k, sample)
        if total is not None and not unbound(*total.args):
            facts: list[Fact] = s.attempt(list, claims_of(s.k, total)) or []
            yield from (s.reduced_fact(fact) for fact in facts[-1:] if fact.kind not in SIGNS)


def _of_total(kind: str, s: Search, poly: Poly) -> Iterator[Fact] | None:
    return (law for law in totals(s) if law.poly == poly and law.kind == kind) if s.own(Counting).samples else None


for _kind in ("binomial", "poisson", "gamma"):
    SOME_LAW(_kind)(partial(_of_total, _kind))


@FIND("law", turn=70, effort=1)
def _by_criterion(s: Search, kind: str, *args: Poly) -> Iterator[Fact | None]:
    for theorem in criteria.get(kind, ()):
        subject, law = theorem.then.args
        for values in matches(s, [subject, *law.args], args, {}):
            with s.at_effort(s.effort - 1):
                fact = s.attempt(instance, s.k, theorem, values, [])
            yield fact


@FIND("law", turn=75, effort=1)
def _term_by_term(s: Search, kind: str, poly: Poly, *parameters: Poly) -> Iterator[Fact | None]:
    for total, values in s.written.origins.get(poly, ()) if kind in ("poisson", "gamma", "binomial") else ():
        if total.op != "sum" or total.args[1] not in total.args[0].symbols:
            continue
        if s.reduced(count := sized(total.args[1].count.replaced(values))) == count:
            fact = s.attempt(total_of_independent, s.k, total, values, kind, parameters[-1])
            yield s.recast(fact, poly, *parameters, effort=3)


@FIND("chi2", turn=70, effort=1)
def _from_gamma(s: Search, poly: Poly, *parameters: Poly) -> Iterator[Fact | None]:
    """A sum of gamma terms, times twice their rate."""
    known = [law for law in [*s.known.laws, *totals(s)] if law.kind == "gamma"]
    for rate in dict.fromkeys(law.args[2] for law in known):
        for law in laws_of(s, "gamma", s.reduced(poly * inverse(rate * 2))):
            yield s.recast(s.by(gamma_is_chi_squared, law), poly, *parameters)


@SOME_LAW("uniform")
def _stretched(s: Search, poly: Poly) -> Iterator[Fact | None]:
    for law in [s.reduced_fact(law) for law in s.known.laws if law.kind == "uniform"]:
        if (scale := fixed_multiple(s, poly, law.poly)) and not (shift := s.reduced(poly - scale * law.poly)).random:
            yield from (s.recast(s.by(theorem, law, c=scale, d=shift), poly) for theorem in stretched_uniform)


@SOME_LAW("beta")
def _share(s: Search, poly: Poly) -> Iterator[Fact | None]:
    for part, whole in written_as(s, poly, "div"):
        for first in laws_of(s, "gamma", part):
            for second in laws_of(s, "gamma", s.reduced(whole - part)):
                same_rate = s.recast(second, second.poly, second.args[1], first.args[2])
                yield same_rate and s.recast(s.by(share_of_gammas, first, same_rate), poly)


@NEW_LETTER("mean", turn=45)
def _new_higher_moment(s: Search, letter: Letter) -> bool | None:
    (core,) = letter.args
    for law in [law for law in s.known.laws if law.kind in _WITH_MOMENTS] if core.is_scalar else ():
        law, order = s.reduced_fact(law), len(next(iter(core.terms))[0])
        if 2 < order <= MAX_ORDER and law.poly.random == core.random and len(law.poly.terms) == 1:
            zero = s.attempt(known_mean, s.k, raw_moment(law, order))
            if zero is not None and letter in zero.poly.letters:
                return s.add(zero)
    return None


@HINT(turn=45)
def _higher_moments_of_entries(s: Search, goal: Poly, letters: list[Letter]) -> Iterator[Fact | None]:
    """The mean of a power of an entry is kept as an entry of the mean of a matrix. A χ² is taken as a gamma."""
    for core in (x.args[0] for x in letters if x.kind == "mean" and 2 < (degree(x.args[0]) or 0) <= MAX_ORDER):
        for law in [x for x in s.known.laws if x.kind in (*_WITH_MOMENTS, "chi2") and x.poly.random == core.random]:
            known = s.by(chi_squared_is_gamma, law) if law.kind == "chi2" else law
            yield known and s.attempt(known_mean, s.k, raw_moment(s.reduced_fact(known), degree(core) or 0))


@HINT(turn=46)
def _absolute_deviations(s: Search, goal: Poly, letters: list[Letter]) -> Iterator[Fact | None]:
    for inner in (x.args[0].letter for x in letters if x.kind == "mean" and x.poly.is_scalar):
        if inner and inner.kind == "root" and (base := square_root(inner.args[0])) and degree(base) == 1:
            spread = s.attempt(covariance, s.k, base, base)
            yield None if spread is None else s.by(mean_of_half_normal, u=base, a=s.reduced(spread))


@MEAN(turn=60)
def _generating_function(s: Search, core: Poly) -> Iterator[Fact | None] | None:
    letter = core.letter
    if not (letter and letter.kind == "exp"):
        return None
    laws = [law for law in [*map(s.reduced_fact, s.known.laws), *totals(s)] if law.kind in generating_functions]
    scales = ((law, fixed_multiple(s, letter.args[0], law.poly)) for law in laws)
    return (with_law(s, generating_functions[law.kind], law, c=scale) for law, scale in scales if scale)
