"""Sizes: polynomials with whole coefficients. Two sizes agree only if they are the same polynomial."""

from collections import Counter
from math import prod


class Size:
    def __init__(self, coefficients):
        self.coefficients = {monomial: c for monomial, c in coefficients.items() if c}
        self.symbols = frozenset(symbol for monomial in self.coefficients for symbol in monomial)
        self.key = hash(frozenset((tuple(s.name for s in monomial), c) for monomial, c in self.coefficients.items()))

    def __eq__(self, other):
        return self.coefficients == other.coefficients

    def __hash__(self):
        return self.key

    def __add__(self, other):
        total = Counter(self.coefficients)
        total.update(other.coefficients)
        return Size(total)

    def __neg__(self):
        return Size({monomial: -c for monomial, c in self.coefficients.items()})

    def __sub__(self, other):
        return self + -other

    def __mul__(self, other):
        total = Counter()
        for left, a in self.coefficients.items():
            for right, b in other.coefficients.items():
                total[tuple(sorted(left + right))] += a * b
        return Size(total)

    def at(self, value):
        """The polynomial with `value(symbol)`, a number or a term, for each symbol."""
        return sum(prod(map(value, monomial), start=c) for monomial, c in self.coefficients.items())


def constant(number):
    return Size({(): number})


ONE = constant(1)
SCALAR = (ONE, ONE)
