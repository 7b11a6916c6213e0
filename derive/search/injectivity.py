"""Showing that a matrix has full column rank, that a scalar is not 0, and that columns lie in a span."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import reduce
from typing import TYPE_CHECKING

from derive.kernel.facts import Fact
from derive.kernel.lemmas import laws, matrices, order, scalars
from derive.kernel.letters import inverse, kron, null, place, power, unit
from derive.kernel.polynomials import Letter, Poly, factored, identity
from derive.kernel.sums import total
from derive.search.completion import complete
from derive.search.equations import AS_IT_IS
from derive.search.forms import kron_factors, two_factors
from derive.search.gram import strictly, vanishing_parts
from derive.search.inverses import closed_forms
from derive.search.quotients import factors
from derive.search.writing import products, written_as
from derive.search.zeros import cancelled, multiple
from derive.terms.sizes import ONE, Size

if TYPE_CHECKING:
    from derive.search.knowledge import Knowledge

MAX_EQUATIONS = 30


def injective(s: Knowledge, poly: Poly) -> Fact | None:
    if not poly:
        return None
    if poly in s.injectives:
        return s.injectives[poly][0]
    if poly.number is not None:
        return matrices.left_inverse(s.k, inverse(poly), poly)
    scale, core = factored(poly)
    if core != poly and (core.number is None or not poly.is_scalar):
        return _product(s, [scale, core], poly)
    ways = _of_scalar(s, poly) if poly.is_scalar else _of_matrix(s, poly)
    fact = next(filter(None, ways), None)
    if fact is not None:
        s.record(fact)
        s.incidental.update((poly, poly.T))
    return fact


def _product(s: Knowledge, parts: Iterable[Poly], poly: Poly, effort: int | None = None) -> Fact | None:
    facts = []
    for part in parts:
        if (fact := s.find(("injective", part), effort)) is None:
            return None
        facts.append(fact)
    return s.recast(s.attempt(reduce, matrices.injective_product, facts), poly)


def _by_left_inverse(s: Knowledge, left: Poly, poly: Poly) -> Fact | None:
    with s.at_effort(min(s.effort, 1)):
        return s.attempt(matrices.left_inverse, s.k, left, poly)


def _of_letter(s: Knowledge, letter: Letter) -> Iterator[Fact | None]:
    poly, inner = letter.poly, letter.args[0] if letter.args else letter.poly
    if letter.kind in ("inverse", "root", "det", "power") and inner.is_square:
        fact = s.find(("injective", inner))
        if fact and letter.kind == "det":
            yield scalars.determinant_is_nonzero(fact)
        elif fact and letter.kind == "power":
            s.add(scalars.power_of_product(inner, inverse(inner), letter.data), AS_IT_IS)
            yield _by_left_inverse(s, power(inverse(inner), letter.data), poly)
        elif fact:
            yield _by_left_inverse(s, inverse(inner) * poly if letter.kind == "root" else inverse(poly), poly)
    if letter.kind == "diagonal" and s.find(("injective", inner)):
        column = unit(letter.shape[0], place(letter.data))
        yield _by_left_inverse(s, total(s.k, letter.data, inverse(inner) * column * column.T), poly)
    if letter.kind in ("selector", "others"):
        yield _by_left_inverse(s, poly.T, poly)


def _of_scalar(s: Knowledge, poly: Poly) -> Iterator[Fact | None]:
    if poly.letter:
        yield from _of_letter(s, poly.letter)
    elif len(poly.terms) == 1:
        (((mono, _), c),) = poly.terms.items()
        yield _product(s, [identity(ONE) * c, *(atom.poly for atom in mono)], poly)
        return
    for effort in (0, min(s.effort, 3)):
        for side in (poly, -poly):
            hopeless = effort and s.find(("semidefinite", -side), 0)
            if not hopeless and (sign := s.find(("definite", side), effort)):
                fact = order.definite_is_invertible(sign)
                yield fact if side is poly else matrices.injective_factor(fact, identity(ONE) * -1, poly)
        if not effort and s.effort and len(poly.terms) > 1:
            number, found = factors(s, poly)
            if number and found != {poly: 1}:
                parts = [power(piece, Size.of(1 if n > 0 else -1)) for piece, n in found.items() for _ in range(abs(n))]
                yield _product(s, [identity(ONE) * number, *parts], poly)
        if not effort and s.effort and poly.random and s.laws:
            for by_square in (False, True)[: 1 + (len(poly.terms) < 4 or laws.degree(poly) == 1)]:
                yield s.attempt(laws.polynomial_of_normal, s.k, poly, by_square=by_square)
    if s.effort and len(poly.terms) > 1:
        yield from (_product(s, parts, poly) for parts in products(s, poly) if all(part.is_scalar for part in parts))
        yield from (_opposite(s, fact, poly) for fact in _alike(s, poly))
    if poly.random:
        for law in s.laws:
            if law.kind == "t" and law.poly == poly:
                yield laws.related_law(law, 2)
    if s.effort >= 4 and _nonzero_columns(s, poly) and (weak := s.find(("semidefinite", poly), 3)):
        yield _with_null_space(s, poly, null(poly), weak, matrices.trivial_null_space, poly)


def _nonzero_columns(s: Knowledge, poly: Poly) -> list[Fact]:
    """Those that are known not to be 0, and share a letter with the polynomial."""
    columns = (fact for fact, _ in s.injectives.values() if fact.poly.shape[1] is ONE and not fact.poly.is_scalar)
    return [fact for fact in columns if not fact.poly.letters.isdisjoint(poly.letters)]


def _alike(s: Knowledge, poly: Poly) -> Iterator[Fact]:
    """Known nonzero scalars that may be this one over another denominator."""
    own = {x for x in poly.letters if x not in s.units and x.kind != "size"}
    for other, (fact, _) in list(s.injectives.items()):
        if other.is_scalar and len(other.terms) > 1 and own <= other.letters:
            yield fact


def _opposite(s: Knowledge, fact: Fact, poly: Poly) -> Fact | None:
    """That a scalar is not 0, from the same of a multiple of it."""
    if fact.poly == poly:
        return fact
    (a, own), (b, other) = factors(s, poly), factors(s, fact.poly)
    ratio = {piece: own.get(piece, 0) - other.get(piece, 0) for piece in {**own, **other}}
    parts = [power(piece, Size.of(n)) for piece, n in ratio.items() if n]
    if not (a and b) or any(len(part.terms) > 1 for part in parts):
        return None
    s.proved["injective", fact.poly] = fact
    return _product(s, [identity(ONE) * a * inverse(identity(ONE) * b), *parts, fact.poly], poly, 0)


def _of_matrix(s: Knowledge, poly: Poly) -> Iterator[Fact | None]:
    k, lower = s.k, min(s.effort - 1, 2)
    if poly.letter:
        yield from _of_letter(s, poly.letter)
    for left, right in two_factors(poly):
        if left.number is None and right.number is None:
            yield _product(s, (left, right), poly, lower)
    if not s.effort:
        return
    yield from (_product(s, parts, poly, lower) for parts in products(s, poly) if poly not in parts)
    for (other,) in written_as(s, poly, "transpose") if poly.is_square else ():
        yield (fact := s.find(("injective", other), lower)) and s.recast(matrices.two_sided(fact), poly)
    for left, right in kron_factors(s, poly):
        if s.find(("injective", left), lower) and s.find(("injective", right), lower):
            yield _by_left_inverse(s, kron(s.reduced(inverse(left)), s.reduced(inverse(right))), poly)
    if not poly.is_square:
        gram = s.injectives.get(s.reduced(poly.T * poly))
        whole = s.recast(gram[0], poly.T * poly) if gram else None
        if whole is None and poly.shape[1] is ONE:
            whole = s.find(("injective", poly.T * poly), min(lower, 1))
        yield whole and matrices.injective_factor(whole, poly.T, poly)
    for known, (fact, _) in list(s.injectives.items()):
        for left, right in two_factors(known) if poly.letters < known.letters else ():
            if right == poly:
                yield matrices.injective_factor(fact, left, right)
    sign = _either_sign(s, poly)
    if sign and (strict := sign if sign.kind == "definite" else strictly(s, sign)):
        fact = order.definite_is_invertible(strict)
        yield fact if fact.poly == poly else matrices.injective_factor(fact, identity(ONE) * -1, poly)
    if s.effort < 2:
        return
    if poly.is_square:
        yield from (_by_left_inverse(s, s.reduced(candidate), poly) for candidate in closed_forms(s, poly))
    kinds = {letter.kind for letter in s.studied}
    for kind, lemma in (("det", scalars.nonzero_determinant), ("rank", matrices.full_rank)):
        if kind in kinds and (poly.is_square or kind == "rank"):
            with s.at_effort(1):
                yield s.attempt(lemma, k, poly)
    if s.effort >= 3:
        yield _with_null_space(s, poly, null(poly), sign, matrices.trivial_null_space, poly)


def _either_sign(s: Knowledge, poly: Poly) -> Fact | None:
    if poly.is_square and not s.reduced(poly.T - poly):
        for side in (poly, -poly):
            if side in s.signs:
                return s.signs[side][0]
        return s.find(("semidefinite", poly), min(s.effort, 3)) or s.find(("semidefinite", -poly), 1)
    return None


def _with_null_space(
    s: Knowledge, poly: Poly, goal: Poly, sign: Fact | None, lemma: object, *args: Poly
) -> Fact | None:
    """Suppose AN = 0, which is so for the projection N on the null space, and complete until the goal is 0."""
    work, projection = s.scratch(), null(poly)
    with work.share(0.4), work.at_effort(3):
        zero = matrices.null_space(poly)
        if sign is not None:
            form = multiple(projection.T * (1 if sign.poly == poly else -1), zero)
            vanishing_parts(work, order.sandwich(sign, projection), form)
        work.add(zero)
        steps = complete(work, poly.inside | goal.inside | projection.inside, MAX_EQUATIONS, projection.letter)
        while True:
            work.failed.clear()
            for column in _nonzero_columns(s, poly) if projection.is_scalar else ():
                if vanishing := work.find(("zero", column.poly * projection), 0):
                    work.add(cancelled(vanishing, column, projection))
            if work.find(("zero", goal), 1) or next(steps, False) is False:
                break
        work.failed.clear()
        return work.attempt(lemma, work.k, *args)  # type: ignore[arg-type]
    return None


def spanned(s: Knowledge, columns: Poly, poly: Poly) -> Fact | None:
    goal = columns.T * null(poly.T)
    return _with_null_space(s, poly.T, goal, _either_sign(s, poly.T), matrices.fredholm_alternative, columns, poly)
