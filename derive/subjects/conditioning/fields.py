"""What is given, and what is known from it. A field is a tuple of polynomials, and stands for all that they tell.

The letters `mean_given` and `covariance_given` are moments of their first arguments given the others, and 0 where
those diverge.
"""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache

from derive.kernel.letters import KINDS, LetterKind, made
from derive.kernel.polynomials import Letter, Poly, added, term_order
from derive.subjects.moments.rules import is_finite
from derive.terms.sizes import ONE, Shape

Field = tuple[Poly, ...]
CONDITIONAL = {"mean": "mean_given", "covariance": "covariance_given"}
UNCONDITIONAL = {given: plain for plain, given in CONDITIONAL.items()}


@lru_cache(maxsize=4096)
def essence(poly: Poly) -> Poly:
    """What tells the same, with no constant term or rational factor, and one choice of it and its transpose."""
    sides = [added(side.shape, (term for term in side.summands() if term.random)) for side in (poly, poly.T)]
    scaled = [side and side * (1 / Fraction(side.terms[max(side.terms, key=term_order)])) for side in sides]
    return min(scaled, key=lambda side: (side.shape[1] is not ONE, side.sort_key))


def field(polys: Iterable[Poly]) -> Field:
    """The same field, without the terms of each that the others tell."""
    return _field(tuple(polys))


@lru_cache(maxsize=4096)
def _field(polys: Field) -> Field:
    found = sorted({essence(poly) for poly in polys if poly.random}, key=lambda poly: poly.sort_key)
    for place, poly in enumerate(found):
        others = (*found[:place], *found[place + 1 :])
        rest = added(poly.shape, (term for term in poly.summands() if not is_known(term, others)))
        if rest != poly:
            return field((*others, rest))
    return tuple(found)


@lru_cache(maxsize=4096)
def is_known(poly: Poly, given: Field) -> bool:
    """Whether it is evidently a function of what is given."""
    return all(is_known_letter(x, given) for x in poly.letters if x.kind != "trace") or essence(poly) in given


def is_known_letter(letter: Letter, given: Field) -> bool:
    if not letter.random or letter.poly in given:
        return True
    if KINDS[letter.kind].role == "binder":
        given = tuple(poly for poly in given if letter.data not in poly.points)
    parts = field_of(letter) if letter.kind in UNCONDITIONAL else letter.args
    return bool(parts) and all(is_known(part, given) for part in parts)


def is_coarser(first: Field, second: Field) -> bool:
    return first == second or all(is_known(poly, second) for poly in first)


def is_same(first: Field, second: Field) -> bool:
    return is_coarser(first, second) and is_coarser(second, first)


def field_of(letter: Letter) -> Field:
    return letter.args[letter.data :]


def conditional_letter(kind: str, shape: Shape, args: list[Poly], given: Field) -> Poly:
    """The moment of this kind. Unlike the others, it is as random as what is given."""
    symmetric = args[0] == (args[0].T if kind == "mean" else args[1])
    if not given:
        return made(kind, shape, *args, symmetric=symmetric).poly
    letter = made(CONDITIONAL[kind], shape, *args, *given, data=len(args), symmetric=symmetric)
    for side in (letter, letter.T):
        side.random = frozenset().union(*(poly.random for poly in given))
        side.has_moments = all(map(is_finite, args))
    return letter.poly


def _again(k: object, letter: Letter, args: list[Poly], data: int) -> Poly:
    shape = args[0].shape if data == 1 else (args[0].shape[0], args[1].shape[0])
    return conditional_letter(UNCONDITIONAL[letter.kind], shape, args[:data], field(args[data:]))


KINDS.update(dict.fromkeys(UNCONDITIONAL, LetterKind("moment", bounded=True, rebuild=_again)))
