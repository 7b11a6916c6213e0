"""Moving a commutation matrix to the right, until it meets another or a vec."""

from __future__ import annotations

from collections.abc import Iterator

from derive.kernel.facts import Fact
from derive.kernel.polynomials import Letter, Poly, identity
from derive.search.base import Search
from derive.search.hooks import HINT, NEW_LETTER, PAIR, READ, TRACE
from derive.search.inference import by
from derive.subjects.commutation import theorems
from derive.subjects.commutation.syntax import commutation
from derive.subjects.inverses.injectivity import FULL_RANK_OF_LETTER, plainly_inverted
from derive.subjects.kronecker.rules import kron_sides
from derive.terms.nodes import Term, size_term
from derive.terms.sizes import Shape


def _takes(letter: Letter) -> Shape:
    rows, columns = letter.data
    return (rows, columns) if letter is letter.base else (columns, rows)


@NEW_LETTER("commutation")
def _orthogonal(s: Search, letter: Letter) -> None:
    for m, n in dict.fromkeys((_takes(letter), _takes(letter.T))):
        s.add(s.by(theorems.commutation_is_orthogonal, m=m, n=n))


@FULL_RANK_OF_LETTER("commutation")
def _invertible(s: Search, letter: Letter) -> Fact | None:
    return plainly_inverted(s, letter.T.poly, letter.poly)


@PAIR("commutation", turn=10)
def _before(s: Search, a: Letter, b: Letter) -> Fact | None:
    if a.kind != "commutation":
        return None
    m, n = _takes(a)
    if b.kind == "vec" and b is b.base and b.args[0].shape == (m, n):
        return by(theorems.commutation_transposes, A=b.args[0])
    if b.kind == "ones":
        return s.by(theorems.commutation_permutes, m=m, n=n)
    return None


@NEW_LETTER("kron", turn=10)
def _exchanged(s: Search, letter: Letter) -> None:
    """K(A ⊗ B) = (B ⊗ A)K is left to the order of terms, since its transpose is an equation of the same kind."""
    shapes = {_takes(side) for x in s.basis.introduced if x.kind == "commutation" for side in (x, x.T)}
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


@READ("commutation")
def _read(reader: object, letter: Letter, args: list[Term]) -> Term:
    return commutation(*map(size_term, letter.data))
