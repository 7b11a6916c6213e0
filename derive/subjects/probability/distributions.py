"""The normal form of a distribution function or a quantile, and how several of them are ordered."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import permutations
from math import floor
from typing import Any

from derive.kernel.facts import Fact
from derive.kernel.letters import inverse
from derive.kernel.polynomials import Letter, Poly, constant
from derive.search.base import Search
from derive.search.hooks import HINT, NEW_LETTER, READ
from derive.search.patterns import as_size
from derive.subjects.densities.formulas import DISCRETE
from derive.subjects.gamma.tactics import shift_of
from derive.subjects.laws.finding import lowest_terms
from derive.subjects.probability import theorems
from derive.subjects.probability.events import leading_number
from derive.subjects.probability.families import ForEachLaw
from derive.subjects.probability.rules import MAX_TABULATED, distribution_letter, normal_table
from derive.subjects.roots.rules import root
from derive.terms.nodes import Term

MAX_MASSES = 25
MAX_POINTS = 6
HALF = Fraction(1, 2)
KINDS = ("cdf", "quantile")
Family = tuple[str, tuple[Poly, ...]]  # with its parameters
STANDARD: Family = ("normal", (constant(0), constant(1)))


def for_law(s: Search, schema: ForEachLaw, family: Family, *premises: Fact, **values: Poly) -> Fact | None:
    """An instance of the theorem for this law."""
    name, parameters = family
    if (law := schema.laws.get((name, len(parameters)))) is None:
        return None
    chosen: dict[str, Any] = {}
    for variable, value in zip(law.args, parameters, strict=True):
        chosen[str(variable)] = value if variable.size is None else as_size(value)
    return None if None in chosen.values() else s.by(schema.of(law), *premises, **chosen, **values)


def _for_any(s: Search, schemas: Iterable[ForEachLaw], family: Family, **values: Poly) -> Fact | None:
    return next(filter(None, (for_law(s, schema, family, **values) for schema in schemas)), None)


def family_of(letter: Letter) -> Family:
    return letter.data, letter.args[:-1]


def _by_table(s: Search, letter: Letter, table: dict[tuple[str, str], list[Any]]) -> Iterator[Fact | None]:
    values = dict(zip("ab", letter.args[:-1], strict=False), x=letter.args[-1])
    for theorem in table.get((letter.kind, letter.data), ()):
        if theorem.variables.keys() == values.keys():
            with s.at_effort(min(s.effort, 2)):
                fact = s.by(theorem, **values)
            yield fact


def _is_symmetric(family: Family) -> bool:
    return family == STANDARD or family[0] == "t"


def _reflected(s: Search, letter: Letter, offset: Poly) -> Fact | None:
    """Of a point and its mirror image in a symmetric law, one is preferred."""
    if not _is_symmetric(family_of(letter)) or (offset and leading_number(offset) > 0):
        return None
    degrees = {"a": letter.args[0]} if letter.data == "t" else {}
    return s.by(theorems.symmetric[letter.kind, letter.data], x=letter.args[-1], **degrees)


def _by_masses(s: Search, family: Family, point: Poly) -> Fact | None:
    shift = shift_of(point)
    if shift.denominator > 1:
        return for_law(s, theorems.cdf_between_wholes, family, x=point, y=point - shift + floor(shift))
    if -MAX_MASSES < shift < 0:
        return for_law(s, theorems.cdf_by_masses, family, x=point + 1)
    if 0 < shift < MAX_MASSES or not point:
        return for_law(s, theorems.cdf_by_masses, family, x=point)
    return None


def _simpler_cdf(s: Search, letter: Letter) -> Iterator[Fact | None]:
    family, point = family_of(letter), letter.args[-1]
    if letter.data == "normal" and family != STANDARD:
        a, b = family[1]
        yield s.by(theorems.standardised_cdf, a=a, b=b, x=point, z=lowest_terms(s, (point - a) * inverse(root(b))))
    if (inner := point.letter) and inner.kind == "quantile" and family_of(inner) == family:
        yield for_law(s, theorems.cdf_of_quantile, family, x=inner.args[-1])
    yield _reflected(s, letter, point)
    with s.at_effort(min(s.effort, 1)):
        off = _for_any(s, theorems.cdf_off_support, family, x=point)
    yield off
    yield from _by_table(s, letter, theorems.simpler)
    if letter.data in DISCRETE:
        yield _by_masses(s, family, point)


@NEW_LETTER("cdf")
def _new_cdf(s: Search, letter: Letter) -> bool:
    if s.define(letter, next(filter(None, _simpler_cdf(s, letter)), None)):
        return True
    family, point = family_of(letter), letter.args[-1]
    with s.at_effort(min(s.effort, 1)):
        for side in (0, 1):
            s.record(_for_any(s, theorems.cdf_bounds[side::2], family, x=point))
    return False


def _simpler_quantile(s: Search, letter: Letter) -> Iterator[Fact | None]:
    family, level = family_of(letter), letter.args[-1]
    if family != STANDARD:
        yield from _by_table(s, letter, theorems.simpler)
    if (inner := level.letter) and inner.kind == "cdf" and family_of(inner) == family:
        yield for_law(s, theorems.quantile_of_cdf, family, x=inner.args[-1])
    yield _reflected(s, letter, level - HALF)


def introduced(s: Search, family: Family, *kinds: str) -> list[Letter]:
    """The latest letters of this law."""
    return [x for x in s.basis.introduced if x.kind in kinds and family_of(x) == family][-MAX_POINTS:]


def _ordered(s: Search, schemas: Sequence[ForEachLaw], family: Family, x: Poly, y: Poly) -> Fact | None:
    with s.at_effort(min(s.effort, 2)):
        return _for_any(s, schemas, family, x=x, y=y) if s.find(("semidefinite", y - x)) else None


@NEW_LETTER("quantile")
def _new_quantile(s: Search, letter: Letter) -> bool:
    if s.define(letter, next(filter(None, _simpler_quantile(s, letter)), None)):
        return True
    family, level = family_of(letter), letter.args[-1]
    for schema in theorems.quantile_bounds:
        s.record(for_law(s, schema, family, x=level))
    others = [x.args[-1] for x in introduced(s, family, "quantile") if x is not letter and s.reduced(x.poly) == x.poly]
    for other in others + [constant(HALF)] * _is_symmetric(family):
        for low, high in ((other, level), (level, other)):
            s.record(_ordered(s, theorems.monotone_quantile, family, low, high))
    return False


def _tabulated(s: Search, letter: Letter) -> Iterator[Fact | None]:
    """Close rational bounds on the normal law's function, or its quantile, at a positive number."""
    from statistics import NormalDist

    number = letter.args[-1].number
    if family_of(letter) != STANDARD or number is None or not 0 < number <= MAX_TABULATED:
        return
    if letter.kind == "cdf":
        yield from (normal_table(Fraction(number), upper=upper) for upper in (False, True))
    elif HALF < number < 1 - Fraction(1, 10**6):
        guess = round(NormalDist().inv_cdf(float(number)) * 10**8)  # only a guess: the kernel checks each bound
        for upper in (False, True):
            point = Fraction(guess + (1 if upper else -1), 10**8)
            s.record(normal_table(point, upper=not upper))
            level = distribution_letter("cdf", "normal", [*STANDARD[1], constant(point)])
            x, y = (letter.args[-1], level) if upper else (level, letter.args[-1])
            yield _ordered(s, theorems.monotone_quantile, STANDARD, x, y)


def _comparisons(s: Search, family: Family, own: list[Letter]) -> Iterator[Fact | None]:
    """Each function is monotone, and undoes the other."""
    known = list(dict.fromkeys([*own, *introduced(s, family, *KINDS)]))[:MAX_POINTS]
    for letter in known:
        undone = [theorems.quantile_of_cdf] if letter.kind == "cdf" else [theorems.cdf_of_quantile]
        yield _for_any(
            s, [*undone, theorems.cdf_reaches_level][: 1 + (letter.kind != "cdf")], family, x=letter.args[-1]
        )
    for kind, schemas, centre in (("cdf", theorems.monotone_cdf, 0), ("quantile", theorems.monotone_quantile, HALF)):
        if any(letter.kind == kind for letter in own):
            points = [s.reduced(x.args[-1] if x.kind == kind else x.poly) for x in known]
            points += [constant(centre)] * _is_symmetric(family)
            points += [-x.args[-1] for x in own if x.kind == kind == "cdf" and _is_symmetric(family)]
            yield from (_ordered(s, schemas, family, *pair) for pair in permutations(dict.fromkeys(points), 2))


def _discrete_quantile(s: Search, letter: Letter) -> Fact | None:
    tries = (constant(value) for value in range(MAX_POINTS))
    found = (for_law(s, theorems.quantile_by_masses, family_of(letter), x=letter.args[-1], y=y) for y in tries)
    return next(filter(None, found), None)


@HINT(turn=6)
def _about_distributions(s: Search, goal: Poly, letters: list[Letter]) -> Iterator[Fact | None]:
    own = [letter for letter in letters if letter.kind in KINDS]
    may_be_related = len(set(map(family_of, own))) > 1 or not any(letter.kind == "event" for letter in letters)
    for letter in own:
        yield from _by_table(s, letter, theorems.related) if may_be_related else ()
        yield from _tabulated(s, letter)
        if letter.kind == "quantile" and letter.data in DISCRETE:
            yield _discrete_quantile(s, letter)
        if letter.kind == "cdf" and family_of(letter) == STANDARD and any(x.kind == "exp" for x in letters):
            yield from (s.by(theorems.normal_tail_bound, x=letter.args[-1] * sign) for sign in (1, -1))
    for family in dict.fromkeys(map(family_of, own)):
        yield from _comparisons(s, family, [letter for letter in own if family_of(letter) == family])


@READ(*KINDS)
def _read_distribution(reader: Any, letter: Letter, args: list[Term]) -> Term:
    return Term(letter.kind, tuple(args), letter.data)
