"""An event as a function of the signs of polynomials, with roots, denominators and increasing functions taken away."""

from collections.abc import Callable, Mapping
from math import prod

from derive.refute.chance.mixed import has_mixed
from derive.refute.logic import Unknown, spend
from derive.refute.numbers import reals, scalars
from derive.refute.numbers.polynomials import Atom, Poly, factored, in_powers_of, natural_power, total
from derive.refute.numbers.ring import FREE, RANDOM, Scalar, level
from derive.refute.numbers.scalars import HALF
from derive.refute.numbers.signs import positive
from derive.subjects.probability import tables

Signs = Mapping[Poly, int]
Sign = Callable[[Signs], int]
_MAX_TERMS = 120


class Boundaries:
    """The plain polynomials whose signs decide those of the values that it is asked about."""

    def __init__(self) -> None:
        self.polynomials: list[Poly] = []

    def sign(self, x: Scalar) -> Sign:
        """Almost surely."""
        if level(x) != RANDOM:
            if (known := reals.sign(x)) is None:
                raise Unknown
            return lambda _: known
        spend(10 * len(x.terms))
        if len(x.terms) > _MAX_TERMS or has_mixed([x]) or any(level(c) >= FREE for c in x.terms.values()):
            raise Unknown
        shared, rest = factored(x)
        if shared:
            return self.sign(rest)
        if not x.is_plain:
            return self._of_function(x, max(atom for atom in x.atoms if atom.is_function))
        for sign in (1, -1):
            if positive(x * sign):
                return lambda _: sign  # noqa: B023
        if x not in self.polynomials:
            self.polynomials.append(x)
        return lambda signs: signs[x]

    def _of_function(self, x: Poly, atom: Atom) -> Sign:
        parts = in_powers_of(x, atom)
        if atom.kind == "base":
            return self._of_root(parts, atom.arg)
        rest, weight = parts.get(0, 0), parts.get(1, 0)
        if parts.keys() - {0, 1} or level(rest) >= FREE or level(weight) >= FREE or not (side := reals.sign(weight)):
            raise Unknown
        inner = self.sign(_excess(atom, -rest * reals.reciprocal(weight)))
        return lambda signs: side * inner(signs)

    def _of_root(self, parts: dict[Scalar, Scalar], base: Poly) -> Sign:
        """A + B√S has the sign of A and B where they agree, and otherwise of the larger in size."""
        if any((2 * k).denominator > 1 for k in parts):
            raise Unknown
        lift = 2 * max(0, -(min(parts) // 2))  # an even power of the base, which clears it from the denominators
        whole, halves = (
            total([c * natural_power(base, int(k + lift - half)) for k, c in parts.items() if k % 1 == half])
            for half in (0, HALF)
        )
        if not halves:
            return self.sign(whole)
        first, second = self.sign(whole), self.sign(halves)
        larger, root = self.sign(whole * whole - halves * halves * base), self.sign(base)

        def sign(signs: Signs) -> int:
            a, b = first(signs), second(signs) * root(signs)
            return a or b if a * b >= 0 else prod([a, larger(signs)])

        return sign


def _excess(atom: Atom, bound: Scalar) -> Scalar:
    """Something with the sign of the increasing function less the bound."""
    if atom.kind == "log":
        return atom.arg - scalars.exp(bound)
    if atom.kind == "exp":
        if (is_positive := positive(bound)) is None:
            raise Unknown
        return atom.arg - scalars.log(bound) if is_positive else 1
    if atom.special.value is tables.cdf and positive(bound) and positive(1 - bound):
        return atom.arg - tables.quantile(atom.special.parameters[0], bound)
    raise Unknown
