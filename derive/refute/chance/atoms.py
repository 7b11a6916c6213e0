"""Independent random variables to build laws from."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import NamedTuple

from derive.refute.logic import Unknown, spend
from derive.refute.numbers import reals, scalars
from derive.refute.numbers.polynomials import Atom, Poly, random_roots
from derive.refute.numbers.ring import Scalar
from derive.refute.numbers.supports import THE_LINE, Support


def normal(variance: Scalar = 1) -> Poly:
    """Its mean is 0."""
    if reals.sign(variance) != 1:
        raise Unknown
    atom = Atom("normal")
    atom.variance, atom.support = variance, THE_LINE
    return atom.poly


def finite(*outcomes: tuple[Scalar, Scalar]) -> Poly:
    """From values and their probabilities."""
    if sum(p for _, p in outcomes) != 1 or any(reals.sign(p) != 1 for _, p in outcomes):
        raise Unknown
    atom = Atom("finite")
    atom.outcomes, atom.moments = list(outcomes), {}
    return atom.poly


class Infinite(NamedTuple):
    """A law with infinitely many values. Its functions raise Undefined if a mean diverges, and Unknown if in doubt."""

    support: Support
    moment: Callable[[Scalar], Scalar]  # k ↦ E(uᵏ). The order is a natural number, or any rational if u is positive
    tilted_moment: Callable[[Scalar, Scalar], Scalar] | None = None  # k, t ↦ E(uᵏ exp(tu))


class GeneralAtom(Atom):
    """A variable of which only what its subject says is known."""

    distribution: Infinite
    heavy_tailed: bool


def general(law: str, parameters: tuple[Scalar, ...], distribution: Infinite, *, heavy_tailed: bool) -> Poly:
    low, high, continuous = distribution.support
    if not continuous and (low is None or high is not None):
        raise TypeError(f"{law} must take all whole numbers from some one up, or be described as Finite")
    atom = GeneralAtom("general", strict=distribution.support.is_positive)
    atom.law, atom.parameters, atom.heavy_tailed = law, parameters, heavy_tailed
    atom.distribution, atom.support = distribution, distribution.support
    return atom.poly


class Supply:
    """Variables for the symbols that are assumed to have a law: new ones, or with `share` those already in use."""

    def __init__(self, in_use: list[Scalar], share: bool) -> None:
        self.share = share
        self.one_each = False  # whether each should be a single variable, which can be conditioned on
        self.light_tailed: list[Scalar] = []  # of those that `by_law` has given out to be shared
        self._by_law: dict[Hashable, Scalar] = {}
        normals = [atom for atom in random_roots(in_use) if atom.kind == "normal"] if share else []
        self._normals = [atom.poly * scalars.root(reals.reciprocal(atom.variance)) for atom in normals]

    def normals(self, how_many: int) -> list[Scalar]:
        """Standard ones, independent of each other."""
        spend(15 * how_many)
        if not self.share:
            return [normal() for _ in range(how_many)]
        self._normals += [normal() for _ in range(how_many - len(self._normals))]
        return self._normals[:how_many]

    def by_law(self, law: Hashable, make: Callable[[], Scalar], *, heavy_tailed: bool) -> Scalar:
        spend(15)
        if not self.share:
            return make()
        if law not in self._by_law:
            self._by_law[law] = make()
            if not heavy_tailed:
                self.light_tailed.append(self._by_law[law])
        return self._by_law[law]
