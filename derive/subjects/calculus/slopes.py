"""Reading a derivative off a scalar that is linear in each of its probes, some of which are inside other letters."""

from __future__ import annotations

from collections.abc import Callable

from derive.kernel.context import Context, Unproved
from derive.kernel.facts import identity_rule
from derive.kernel.letters import generic_point
from derive.kernel.lowering import operator_letter
from derive.kernel.polynomials import Letter, Poly, added, identity, monomial, trace
from derive.subjects.blocks.rules import unit_at
from derive.subjects.coefficients.rules import occurrences
from derive.subjects.kronecker.rules import kron
from derive.subjects.sums.totals import BINDING, summand, total
from derive.terms.sizes import ONE, SCALAR, place

_MAX_DEPTH = 16


class Slopes:
    """`opening` takes the probes out of a scalar polynomial in them. It is linear, so it passes under a sum."""

    def __init__(self, k: Context, probes: list[Letter], opening: Callable[[Poly], Poly]) -> None:
        self.k, self.probes, self.opening = k, probes, opening

    def of(self, scalar: Poly, depth: int = 0) -> Poly:
        plain, parts = [], []
        for term in scalar.summands():
            hiding = [x for x in term.letters if x.args and not x.inside.isdisjoint(self.probes)]
            if hiding:
                parts.append(self._of_hidden(term, min(hiding), depth + 1))
            else:
                plain.append(term)
        found = self.opening(added(SCALAR, plain))
        return added(found.shape, [found, *parts])

    def _moves(self, poly: Poly) -> bool:
        return not poly.inside.isdisjoint(self.probes)

    def _of_hidden(self, term: Poly, letter: Letter, depth: int) -> Poly:
        (((mono, _), c),) = term.terms.items()
        rest, around = next(occurrences(mono, letter))
        around *= monomial(rest, c)  # so the term is tr(letter × around)
        if depth < _MAX_DEPTH and letter.kind in BINDING:
            point = generic_point(letter.data.count, term.points)
            general = self.k.tidy(trace(summand(self.k, letter, place(point)) * around))
            return total(self.k, point, self.of(general, depth))
        if depth < _MAX_DEPTH and letter.kind == "hadamard":
            return self._of_hadamard(letter, around, depth)
        if depth < _MAX_DEPTH and letter.kind == "kron" and letter.shape[1] is ONE:
            return self.of(trace(kron_of_columns(*letter.args, left=self._moves(letter.args[0])) * around), depth)
        raise Unproved("a derivative that has no closed form")

    def _of_hadamard(self, letter: Letter, around: Poly, depth: int) -> Poly:
        still, moving = sorted(letter.args, key=self._moves)
        if not (self._moves(still) or self._moves(around)):
            return self.of(adjoint_of_hadamard(moving, still, around), depth)
        taken = letter.points | around.points
        i = generic_point(letter.shape[0], taken)
        j = generic_point(letter.shape[1], taken | {i})
        first, second, third = (unit_at(i).T * matrix * unit_at(j) for matrix in (moving, still, around.T))
        return total(self.k, i, total(self.k, j, self.of(self.k.tidy(first * second * third), depth)))


@identity_rule
def adjoint_of_hadamard(first: Poly, second: Poly, around: Poly) -> Poly:
    """tr((A ⊙ B)C) = tr(A'(C' ⊙ B))."""
    return trace(first.T * operator_letter("hadamard", second.shape, [around.T, second]))


@identity_rule
def kron_of_columns(first: Poly, second: Poly, *, left: bool) -> Poly:
    """u ⊗ v = (I ⊗ v)u = (u ⊗ I)v."""
    if left:
        return kron(identity(first.shape[0]), second) * first
    return kron(first, identity(second.shape[0])) * second
