"""Seeing a matrix as a Kronecker product, and multiplying two of them."""

from collections.abc import Iterator
from itertools import islice

from derive.kernel.facts import Fact
from derive.kernel.letters import inverse
from derive.kernel.polynomials import Letter, Poly, Word, added, constant, identity, monomial, spelled
from derive.search.base import Search
from derive.search.forms import common_start
from derive.search.hooks import HINT, MATCH, NEW_LETTER, PAIR
from derive.search.inference import by
from derive.search.written import written_as
from derive.search.zeros import difference, multiple
from derive.subjects.blocks.rules import ones
from derive.subjects.inverses.closed_forms import INVERSE, PSEUDO_INVERSE
from derive.subjects.inverses.injectivity import FULL_RANK, effort_for_parts, plainly_inverted
from derive.subjects.kronecker.rules import kron, kron_sides, widened_selector
from derive.subjects.kronecker.theorems import mean_of_trace, mixed_product, power_of_kron, vec_inner_product
from derive.subjects.moments.tactics import monotone_mean
from derive.subjects.powers.matrices import POWER
from derive.subjects.rank.tactics import GENERALISED_INVERSE
from derive.subjects.roots.rules import root
from derive.subjects.roots.tactics import ROOT
from derive.terms.sizes import ONE, Size


@MATCH("kron")
def kron_factors(s: Search, poly: Poly) -> Iterator[tuple[Poly, Poly]]:
    """Guesses at A and B with poly = A ⊗ B."""
    if poly.letter and poly.letter.kind == "kron":
        yield kron_sides(poly.letter)
    elif _has_kron(poly):
        yield from ((sides[0], sides[1]) for sides in written_as(s, poly, "kron"))
        sides = [(c, key[0], kron_sides(key[1][0])) for key, c in poly.terms.items() if _is_kron(key[1])]
        if sides and len(sides) + sum(not word for _, word in poly.terms) == len(poly.terms):
            a, b = sides[0][2]
            sides += [
                (c, mono, (identity(a.shape[0]), identity(b.shape[0]))) for (mono, w), c in poly.terms.items() if not w
            ]
            if all(pair[0] == a and pair[1].shape == b.shape for _, _, pair in sides):
                yield a, added(b.shape, (monomial(mono, c) * pair[1] for c, mono, pair in sides))
            elif all(pair[1] == b and pair[0].shape == a.shape for _, _, pair in sides):
                yield added(a.shape, (monomial(mono, c) * pair[0] for c, mono, pair in sides)), b


def _is_kron(word: tuple[Letter, ...]) -> bool:
    return len(word) == 1 and word[0].kind == "kron"


@NEW_LETTER("kron")
def _selector_outside(s: Search, letter: Letter) -> None:
    """JA ⊗ B = (J ⊗ I)(A ⊗ B), and J ⊗ I is a selector."""
    for side in (letter, letter.T):
        left, right = kron_sides(side)
        for start, rest in islice(common_start(left), 1):
            if (head := start.letter) and head.kind == "selector" and head is head.base:
                if wide := s.attempt(widened_selector, s.k, head, right.shape[0]):
                    split = by(mixed_product, A=start, B=identity(right.shape[0]), C=rest, D=right)
                    s.define(side, difference(multiple(None, wide, kron(rest, right)), split))
                return


@PAIR("kron")
def _neighbours(s: Search, a: Letter, b: Letter) -> Fact | None:
    if a.kind == "vec" and a is not a.base and b.kind == "kron" and b.shape[1] is ONE:
        left, right = kron_sides(b)
        outer = right * left.T
        return by(vec_inner_product, X=a.args[0], Y=outer) if outer.shape == a.args[0].shape else None
    if a.kind != "kron" or a.shape[1] is ONE or (sides := _as_kron(b, *kron_sides(a))) is None:
        return None
    left, right = kron_sides(a)
    fits = left.shape[1] is sides[0].shape[0] and right.shape[1] is sides[1].shape[0]
    return by(mixed_product, A=left, B=right, C=sides[0], D=sides[1]) if fits else None


def _as_kron(letter: Letter, left: Poly, right: Poly) -> tuple[Poly, Poly] | None:
    """The letter as a Kronecker product that can follow left ⊗ right."""
    if letter.kind == "kron" and kron_sides(letter)[0].shape[0] is left.shape[1]:
        return kron_sides(letter)
    if letter.kind == "ones":
        return ones(left.shape[1]), ones(right.shape[1])
    if right.shape[1] is ONE:
        return letter.poly, constant(1)
    return (constant(1), letter.poly) if left.shape[1] is ONE else None


@PAIR("kron", turn=60)
def _column_by_row(s: Search, a: Letter, b: Letter) -> Fact | None:
    """(u ⊗ v)(x ⊗ y)′ = ux′ ⊗ vy′."""
    if not (a.kind == b.kind == "kron" and a.shape[1] is ONE):
        return None
    (u, v), (x, y) = kron_sides(a), kron_sides(b)
    return by(mixed_product, A=u, B=v, C=x, D=y)


@FULL_RANK(turn=40, effort=1)
def _by_both_factors(s: Search, poly: Poly) -> Iterator[Fact | None]:
    for sides in kron_factors(s, poly):
        if all(s.find(("injective", side), effort_for_parts(s)) for side in sides):
            yield plainly_inverted(s, kron(*(s.reduced(inverse(side)) for side in sides)), poly)


@INVERSE(turn=20)
def _inverse(s: Search, poly: Poly, injective: Fact | None) -> Iterator[Poly]:
    for sides in kron_factors(s, poly):
        if sides[0].is_square and all(s.find(("injective", side), 2) for side in sides):
            yield kron(*(s.reduced(inverse(side)) for side in sides))


@PSEUDO_INVERSE()
@GENERALISED_INVERSE()
def _pseudo_inverse(s: Search, poly: Poly) -> Iterator[Poly]:
    return (kron(inverse(left), inverse(right)) for left, right in kron_factors(s, poly))


@ROOT(turn=50)
def _root(s: Search, poly: Poly) -> Iterator[Poly]:
    return (kron(root(left), root(right)) for left, right in kron_factors(s, poly) if left.is_square)


@HINT(turn=35)
def _constants_under_means(s: Search, goal: Poly, letters: list[Letter]) -> Iterator[Fact | None]:
    """E(U ⊗ V) cannot be taken apart, but with its neighbours inside it may multiply out."""
    for word in dict.fromkeys(word for _, word in goal.terms):
        for before, inside, after in _around_mean(word):
            zero = s.reduction(before * inside * after)
            yield zero and monotone_mean(s, zero)
    for atom in [atom for atom in sorted(goal.letters) if atom.kind == "trace"]:
        for before, inside, after in _around_mean(atom.data):
            yield s.by(mean_of_trace, F=after * before, U=inside)


def _around_mean(word: Word) -> Iterator[tuple[Poly, Poly, Poly]]:
    """The word as constant × E(U) × constant, with U in the middle, if that has a Kronecker product."""
    for place, letter in enumerate(word if not any(letter.random for letter in word) else ()):
        if letter.kind == "mean" and _has_kron(letter.args[0]):
            inside = letter.args[0] if letter is letter.base else letter.args[0].T
            yield spelled(word[:place], letter.shape[0]), inside, spelled(word[place + 1 :], letter.shape[1])


def _has_kron(poly: Poly) -> bool:
    return any(letter.kind == "kron" for letter in poly.letters)


@POWER()
def _power(s: Search, poly: Poly, exponent: Size) -> Iterator[Fact | None]:
    return (s.by(power_of_kron, S=left, T=right, r=exponent) for left, right in kron_factors(s, poly) if left.is_square)
