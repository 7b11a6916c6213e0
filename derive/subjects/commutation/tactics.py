"""Moving a commutation matrix to the right, until it meets another or a vec."""

from __future__ import annotations

from collections.abc import Iterator

from derive.kernel.facts import Fact
from derive.kernel.polynomials import Letter, Poly, added, identity, monomial
from derive.search.base import Search
from derive.search.consequences import follow
from derive.search.hooks import HINT, LEARN, NEW_LETTER, PAIR, READ, TRACE
from derive.search.inference import by
from derive.subjects.commutation import theorems
from derive.subjects.commutation.rules import commutation_moves, takes
from derive.subjects.commutation.syntax import commutation
from derive.subjects.inverses.injectivity import FULL_RANK_OF_LETTER, plainly_inverted
from derive.subjects.kronecker.rules import kron_sides
from derive.terms.nodes import Term, size_term


@NEW_LETTER("commutation")
def _orthogonal(s: Search, letter: Letter) -> None:
    for m, n in dict.fromkeys((takes(letter), takes(letter.T))):
        s.add(s.by(theorems.commutation_is_orthogonal, m=m, n=n))


@FULL_RANK_OF_LETTER("commutation")
def _invertible(s: Search, letter: Letter) -> Fact | None:
    return plainly_inverted(s, letter.T.poly, letter.poly)


@PAIR("commutation", turn=10)
def _before(s: Search, a: Letter, b: Letter) -> Fact | None:
    if a.kind != "commutation":
        return None
    m, n = takes(a)
    if b.kind == "vec" and b is b.base and b.args[0].shape == (m, n):
        return by(theorems.commutation_transposes, A=b.args[0])
    if b.kind == "selector" and b is b.base:
        return s.attempt(commutation_moves, a, b)
    if b.kind == "ones":
        return s.by(theorems.commutation_permutes, m=m, n=n)
    return None


@NEW_LETTER("kron", turn=10)
def _exchanged(s: Search, letter: Letter) -> None:
    """K(A ⊗ B) = (B ⊗ A)K is left to the order of terms, since its transpose is an equation of the same kind."""
    shapes = {takes(side) for x in s.basis.introduced if x.kind == "commutation" for side in (x, x.T)}
    for left, right in (kron_sides(letter), kron_sides(letter.T)) if shapes else ():
        if (right.shape[0], left.shape[0]) in shapes:
            s.add(by(theorems.commutation_exchanges, A=left, B=right))


@NEW_LETTER("commutation", turn=60)
def _earlier_products(s: Search, letter: Letter) -> None:
    for product in [x for x in s.basis.introduced if x.kind == "kron"]:
        _exchanged(s, product)


@TRACE("commutation")
def _trace(s: Search, letter: Letter, trace: Letter) -> Fact | None:
    m, n = letter.data
    return by(theorems.trace_with_commutation, A=identity(n), C=identity(n)) if m is n else None


@HINT(turn=40)
def _traces(s: Search, goal: Poly, letters: list[Letter]) -> Iterator[Fact]:
    if any(letter.kind == "commutation" for letter in letters):
        for left, right in (kron_sides(letter) for letter in letters if letter.kind == "kron"):
            if left.shape == right.shape[::-1]:
                yield by(theorems.trace_with_commutation, A=left, C=right)
                yield by(theorems.trace_with_commutation, A=right, C=left)


@LEARN("zero", turn=45)
def _unstacked(s: Search, zero: Fact) -> None:
    """An equation between the vecs of matrices is one between the matrices."""
    parts = [(monomial(mono, c), word[0]) for (mono, word), c in zero.poly.terms.items() if len(word) == 1]
    shapes = {x.args[0].shape if x.kind == "vec" and x is x.base else None for _, x in parts}
    if len(parts) == len(zero.poly.terms) and len(shapes) == 1 and (shape := shapes.pop()):
        matrix = added(shape, (scale * x.args[0] for scale, x in parts))
        follow(s, s.by(theorems.vec_is_injective, zero, A=matrix))


@READ("commutation")
def _read(reader: object, letter: Letter, args: list[Term]) -> Term:
    return commutation(*map(size_term, letter.data))
