"""Showing that a matrix has full column rank, that a scalar is not 0, and that columns lie in a span."""

from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from itertools import pairwise

from derive.kernel import theorems
from derive.kernel.facts import Fact
from derive.kernel.letters import inverse
from derive.kernel.polynomials import Letter, Poly, constant, factored, flipped, identity, spelled
from derive.search.base import Search
from derive.search.forms import by_left_inverse, two_factors
from derive.search.groebner.completion import complete
from derive.search.hooks import FIND, STOP, Hook
from derive.search.inference import by, definite_is_invertible, injective_factor, injective_product, sandwich, two_sided
from derive.search.matching import by_matching
from derive.search.quotients import divided, factors, whole_power
from derive.search.written import products, written_as
from derive.search.zeros import MINUS, cancelled, multiple
from derive.subjects.inverses.closed_forms import INVERSE
from derive.subjects.inverses.rules import fredholm_alternative, null, null_space, trivial_null_space
from derive.subjects.order.gram import strictly, vanishing_parts
from derive.terms.sizes import ONE

MAX_EQUATIONS = 30


NONZERO = Hook()  # a reduced scalar → the fact that it is not 0
FULL_RANK = Hook()  # any other reduced matrix → the fact that it has full column rank
FULL_RANK_OF_LETTER = Hook()  # by kind of letter: the letter → the same


@FIND("injective")
def _injective(s: Search, poly: Poly) -> Fact | None:
    if not poly:
        return None
    if poly in s.known.injectives:
        return s.known.injectives[poly][0]
    if poly.number is not None:
        return by(theorems.left_inverse, L=inverse(poly), X=poly)
    scale, core = factored(poly)
    if core != poly and (core.number is None or not poly.is_scalar):
        return _product(s, [scale, core], poly)
    fact: Fact | None = (NONZERO if poly.is_scalar else FULL_RANK).first(s, poly)
    if fact is not None:
        s.record(fact)
        s.known.incidental.update((poly, poly.T))
    return fact


def _product(s: Search, parts: Iterable[Poly], poly: Poly, effort: int | None = None) -> Fact | None:
    facts = []
    for part in parts:
        if (fact := s.find(("injective", part), effort)) is None:
            return None
        facts.append(fact)
    fits = all(a.poly.shape[1] is b.poly.shape[0] for a, b in pairwise(f for f in facts if not f.poly.is_scalar))
    return s.recast(reduce(injective_product, facts), poly) if fits else None


def plainly_inverted(s: Search, left: Poly, poly: Poly) -> Fact | None:
    with s.at_effort(min(s.effort, 1)):
        return by_left_inverse(s, left, poly)


@NONZERO(turn=10)
@FULL_RANK(turn=10)
def _of_letter(s: Search, poly: Poly) -> Iterator[Fact | None]:
    if letter := poly.letter:
        yield from FULL_RANK_OF_LETTER.results(s, letter, key=letter.kind)
        yield from (s.recast(fact, poly) for fact in by_matching(s, "injective", poly))
    elif poly.is_scalar and len(poly.terms) == 1:
        (((mono, _), c),) = poly.terms.items()
        yield _product(s, [constant(c), *(atom.poly for atom in mono)], poly)
        yield STOP


@FULL_RANK_OF_LETTER("inverse")
def _of_inverse(s: Search, letter: Letter) -> Fact | None:
    regular = letter.args[0].is_square and s.find(("injective", letter.args[0]))
    return plainly_inverted(s, inverse(letter.poly), letter.poly) if regular else None


@FULL_RANK_OF_LETTER("selector", "others")
def _of_selector(s: Search, letter: Letter) -> Fact | None:
    return plainly_inverted(s, letter.T.poly, letter.poly)


def _by_sign(s: Search, poly: Poly, effort: int) -> Iterator[Fact]:
    for side in (poly, -poly):
        hopeless = effort and s.find(("semidefinite", -side), 0)
        if not hopeless and (sign := s.find(("definite", side), effort)):
            fact = definite_is_invertible(sign)
            yield fact if side is poly else injective_factor(fact, MINUS, poly)


@NONZERO(turn=20)
def _by_evident_sign(s: Search, poly: Poly) -> Iterator[Fact]:
    return _by_sign(s, poly, 0)


@NONZERO(turn=25, effort=1)
def _as_factor_of_a_number(s: Search, poly: Poly) -> Iterator[Fact | None]:
    """If ab is a number other than 0, then a ≠ 0."""
    for rule in list(s.basis.rules) if poly.letter else ():
        known = rule.fact.poly
        if known.is_scalar and (number := known.terms.get(((), ()))) and (other := divided(known - number, poly)):
            yield plainly_inverted(s, other * inverse(constant(-number)), poly)


@NONZERO(turn=30, effort=1)
def _by_factoring(s: Search, poly: Poly) -> Fact | None:
    number, found = factors(s, poly) if len(poly.terms) > 1 else (0, {})
    if not number or found == {poly: 1}:
        return None
    parts = [whole_power(piece, 1 if n > 0 else -1) for piece, n in found.items() for _ in range(abs(n))]
    return _product(s, [constant(number), *parts], poly)


@NONZERO(turn=50, effort=1)
def _by_sign_or_likeness(s: Search, poly: Poly) -> Iterator[Fact | None]:
    yield from _by_sign(s, poly, min(s.effort, 3))
    if len(poly.terms) > 1:
        yield from (_product(s, parts, poly) for parts in products(s, poly) if all(part.is_scalar for part in parts))
        yield from (_opposite(s, fact, poly) for fact in _alike(s, poly))


@NONZERO(turn=60, effort=1)
def _as_known_factor(s: Search, poly: Poly) -> Iterator[Fact | None]:
    """If ab ≠ 0, then a ≠ 0."""
    for fact in _alike(s, poly) if len(poly.terms) > 1 else ():
        if fact.poly != poly and (rest := divided(fact.poly, poly)):
            yield injective_factor(fact, rest, poly)


@NONZERO(turn=90, effort=4)
def _or_a_column_vanishes(s: Search, poly: Poly) -> Fact | None:
    weak = s.find(("semidefinite", poly), 3) if _nonzero_columns(s, poly) else None
    return weak and _with_null_space(s, poly, null(poly), weak, trivial_null_space, poly)


def _nonzero_columns(s: Search, poly: Poly) -> list[Fact]:
    """Those that are known not to be 0, and share a letter with the polynomial."""
    columns = (fact for fact, _ in s.known.injectives.values() if fact.poly.shape[1] is ONE and not fact.poly.is_scalar)
    return [fact for fact in columns if not fact.poly.letters.isdisjoint(poly.letters)]


def _alike(s: Search, poly: Poly) -> Iterator[Fact]:
    """Known nonzero scalars that may be this one over another denominator."""
    own = {x for x in poly.letters if x not in s.basis.units and x.kind != "size"}
    for other, (fact, _) in list(s.known.injectives.items()):
        if other.is_scalar and len(other.terms) > 1 and own <= other.letters:
            yield fact


def _opposite(s: Search, fact: Fact, poly: Poly) -> Fact | None:
    """That a scalar is not 0, from the same of a multiple of it."""
    if fact.poly == poly:
        return fact
    (a, own), (b, other) = factors(s, poly), factors(s, fact.poly)
    ratio = {piece: own.get(piece, 0) - other.get(piece, 0) for piece in {**own, **other}}
    parts = [whole_power(piece, n) for piece, n in ratio.items() if n]
    if not (a and b) or any(len(part.terms) > 1 for part in parts):
        return None
    s.goals.proved["injective", fact.poly] = fact
    return _product(s, [identity(ONE) * a * inverse(identity(ONE) * b), *parts, fact.poly], poly, 0)


def effort_for_parts(s: Search) -> int:
    return min(s.effort - 1, 2)


@FULL_RANK(turn=15)
def _as_end_of_a_number(s: Search, poly: Poly) -> Iterator[Fact | None]:
    """If u′v is a number other than 0, then v ≠ 0."""
    if poly.shape[1] is not ONE or len(poly.terms) > 1:
        return
    ((_, ending),) = poly.terms
    for atom in [atom for atom in s.basis.rules.index if atom.kind == "trace" and poly.letters <= atom.spelling]:
        for word in (atom.data, flipped(atom.data)):
            if word[-len(ending) :] == ending and (value := s.reduced(atom.poly)).number:
                yield plainly_inverted(s, inverse(value) * spelled(word[: -len(ending)], ONE), poly)


@FULL_RANK(turn=20)
def _by_factors(s: Search, poly: Poly) -> Iterator[Fact | None]:
    for left, right in two_factors(poly):
        if left.number is None and right.number is None:
            yield _product(s, (left, right), poly, effort_for_parts(s))


@FULL_RANK(turn=30, effort=1)
def _as_written(s: Search, poly: Poly) -> Iterator[Fact | None]:
    lower = effort_for_parts(s)
    yield from (_product(s, parts, poly, lower) for parts in products(s, poly) if poly not in parts)
    for (other,) in written_as(s, poly, "transpose") if poly.is_square else ():
        yield (fact := s.find(("injective", other), lower)) and s.recast(two_sided(fact), poly)


@FULL_RANK(turn=50, effort=1)
def _as_a_factor(s: Search, poly: Poly) -> Iterator[Fact | None]:
    if not poly.is_square:
        gram = s.known.injectives.get(s.reduced(poly.T * poly))
        whole = s.recast(gram[0], poly.T * poly) if gram else None
        if whole is None and poly.shape[1] is ONE:
            whole = s.find(("injective", poly.T * poly), min(effort_for_parts(s), 1))
        yield whole and injective_factor(whole, poly.T, poly)
    for known, (fact, _) in list(s.known.injectives.items()):
        for left, right in two_factors(known) if poly.letters < known.letters else ():
            if right == poly:
                yield injective_factor(fact, left, right)


@FULL_RANK(turn=60, effort=1)
def _by_definiteness(s: Search, poly: Poly) -> Fact | None:
    sign = _either_sign(s, poly)
    if not sign or not (strict := sign if sign.kind == "definite" else strictly(s, sign)):
        return None
    fact = definite_is_invertible(strict)
    return fact if fact.poly == poly else injective_factor(fact, MINUS, poly)


@FULL_RANK(turn=70, effort=2)
def _by_closed_form(s: Search, poly: Poly) -> Iterator[Fact | None]:
    for candidate in INVERSE.results(s, poly, None) if poly.is_square else ():
        yield plainly_inverted(s, s.reduced(candidate), poly)


@FULL_RANK(turn=90, effort=3)
def _by_null_space(s: Search, poly: Poly) -> Fact | None:
    return _with_null_space(s, poly, null(poly), _either_sign(s, poly), trivial_null_space, poly)


def _either_sign(s: Search, poly: Poly) -> Fact | None:
    if poly.is_square and not s.reduced(poly.T - poly):
        for side in (poly, -poly):
            if side in s.known.signs:
                return s.known.signs[side][0]
        return s.find(("semidefinite", poly), min(s.effort, 3)) or s.find(("semidefinite", -poly), 1)
    return None


def _with_null_space(
    s: Search, poly: Poly, goal: Poly, sign: Fact | None, rule: Callable[..., Fact], *args: Poly
) -> Fact | None:
    """Suppose AN = 0, which is so for the projection N on the null space, and complete until the goal is 0."""
    work, projection = s.scratch(), null(poly)
    with work.share(0.4), work.at_effort(3):
        zero = null_space(poly)
        if sign is not None:
            form = multiple(projection.T * (1 if sign.poly == poly else -1), zero)
            vanishing_parts(work, sandwich(sign, projection), form)
        work.add(zero)
        steps = complete(work, poly.inside | goal.inside | projection.inside, MAX_EQUATIONS, projection.letter)
        while True:
            work.goals.failed.clear()
            for column in _nonzero_columns(s, poly) if projection.is_scalar else ():
                if vanishing := work.find(("zero", column.poly * projection), 0):
                    work.add(cancelled(vanishing, column, projection))
            if work.find(("zero", goal), 1) or next(steps, False) is False:
                break
        work.goals.failed.clear()
        return work.attempt(rule, work.k, *args)
    return None


@FIND("spanned")
def _spanned(s: Search, columns: Poly, poly: Poly) -> Fact | None:
    goal = columns.T * null(poly.T)
    return _with_null_space(s, poly.T, goal, _either_sign(s, poly.T), fredholm_alternative, columns, poly)
