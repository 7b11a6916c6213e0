"""Polynomials in atoms: independent random variables, free variables, and functions of polynomials in those.

There are two levels. The coefficients of a random polynomial may be polynomials in free variables.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import count, islice, product
from math import prod
from typing import Literal, Self

from derive.refute.logic import Unknown, spend
from derive.refute.numbers import reals
from derive.refute.numbers.closed import Special, named
from derive.refute.numbers.ring import FREE, RANDOM, SURD, Element, Scalar, level
from derive.refute.numbers.supports import Support

Kind = Literal["normal", "finite", "general", "mixed", "pending", "free", "base", "log", "exp", "special"]
_serials = count(1)
_FEW_OUTCOMES = 12


class Atom(int):
    """Its integer value is a serial number, so that monomials sort and hash natively."""

    kind: Kind
    level: int
    strict: bool  # known to be positive
    roots: frozenset[Atom]  # the variables that it is a function of
    functions: dict[tuple[Kind | Special, Poly], Atom]  # those made from polynomials whose last variable is this one
    support: Support  # of a normal or a general atom
    law: str  # of a general atom, as are the parameters
    parameters: tuple[Scalar, ...]
    variance: Scalar  # of a normal atom, whose mean is 0
    outcomes: list[tuple[Scalar, Scalar]]  # of a finite atom: values, with their probabilities
    moments: dict[int, Scalar]  # of a finite atom, as far as they have been needed
    covariances: dict[Atom, Scalar]  # of a pending atom: its mean is 0, and its law is not chosen yet
    arg: Poly  # of a function atom. A base is `arg` itself, under a power that is not a natural number
    special: Special  # of an atom of that kind

    def __new__(cls, kind: Kind, strict: bool = False) -> Self:
        self = super().__new__(cls, next(_serials))
        self.kind, self.strict, self.roots, self.functions = kind, strict, frozenset({self}), {}
        self.level = FREE if kind == "free" else RANDOM
        return self

    @property
    def is_function(self) -> bool:
        return self.kind in ("base", "log", "exp", "special")

    @property
    def has_support(self) -> bool:
        """Whether it is a random variable with infinitely many values."""
        return self.kind in ("normal", "general")

    @property
    def is_continuous(self) -> bool:
        return self.has_support and self.support.continuous

    @property
    def poly(self) -> Poly:
        return Poly({((self, 1),): 1}, self.level)


Monomial = tuple[tuple[Atom, Scalar], ...]  # atoms in order, with their rational exponents


class Poly(Element):
    """Never a constant: arithmetic returns the coefficient itself."""

    __slots__ = ("_atoms", "level", "terms")

    def __init__(self, terms: dict[Monomial, Scalar], level: int) -> None:
        self.terms, self.level = terms, level
        self._atoms: list[Atom] | None = None

    @property
    def atoms(self) -> list[Atom]:
        if self._atoms is None:
            self._atoms = sorted({atom for monomial in self.terms for atom, _ in monomial})
        return self._atoms

    @property
    def roots(self) -> list[Atom]:
        return sorted({root for atom in self.atoms for root in atom.roots})

    @property
    def is_plain(self) -> bool:
        return not any(atom.is_function for atom in self.atoms)

    @property
    def degree(self) -> Scalar:
        return max(sum(abs(k) for _, k in monomial) for monomial in self.terms)

    def plus(self, other: Scalar) -> Scalar:
        return total([self, other])

    def times(self, other: Scalar) -> Scalar:
        if level(other) < self.level:
            spend(2 + 2 * len(self.terms))
            return Poly({monomial: c * other for monomial, c in self.terms.items()}, self.level)
        spend(4 * len(self.terms) * len(other.terms))
        terms: dict[Monomial, Scalar] = {}
        for left, a in self.terms.items():
            for right, b in other.terms.items():
                monomial = _merged(left, right)
                terms[monomial] = terms[monomial] + a * b if monomial in terms else a * b
        result = collect(terms, self.level)
        return result if self.is_plain or other.is_plain else _expanded(result)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Poly) and self.terms == other.terms

    def __hash__(self) -> int:
        return hash(frozenset(self.terms.items()))


def _merged(left: Monomial, right: Monomial) -> Monomial:
    if not left or not right or left[-1][0] < right[0][0]:
        return left + right
    powers = dict(left)
    for atom, k in right:
        powers[atom] = powers.get(atom, 0) + k
    return tuple(sorted(pair for pair in powers.items() if pair[1]))


def collect(terms: Mapping[Monomial, Scalar], at_level: int) -> Scalar:
    kept = {monomial: c for monomial, c in terms.items() if c}
    if not kept or (len(kept) == 1 and () in kept):
        return kept.get((), 0)
    return Poly(kept, at_level)


def terms_of(x: Scalar, at_level: int) -> dict[Monomial, Scalar]:
    return x.terms if isinstance(x, Poly) and x.level == at_level else {(): x}


def total(parts: list[Scalar]) -> Scalar:
    """The sum, without the copies that adding polynomials one by one would make."""
    top = max(map(level, parts), default=0)
    if top not in (FREE, RANDOM):
        spend(len(parts))
        return sum(parts)
    terms: dict[Monomial, Scalar] = {}
    for part in parts:
        more = terms_of(part, top)
        spend(2 + len(more))
        for monomial, c in more.items():
            terms[monomial] = terms[monomial] + c if monomial in terms else c
    return collect(terms, top)


def in_powers_of(x: Scalar, atom: Atom) -> dict[Scalar, Scalar]:
    """The coefficient of each power of the atom. A function of the atom counts as another."""
    groups: dict[Scalar, dict[Monomial, Scalar]] = {}
    for monomial, c in terms_of(x, atom.level).items():
        spend(3)
        rest = tuple(pair for pair in monomial if pair[0] is not atom)
        groups.setdefault(dict(monomial).get(atom, 0), {})[rest] = c
    return {k: collect(terms, atom.level) for k, terms in groups.items()}


def natural_power(x: Scalar, exponent: int) -> Scalar:
    if level(x) < FREE:
        return reals.power(x, exponent)
    if exponent > 256:
        raise Unknown
    return prod([x] * exponent)


def _expanded(x: Scalar) -> Scalar:
    """With each natural power of a base multiplied out."""
    if not isinstance(x, Poly):
        return x
    parts = []
    for monomial, c in x.terms.items():
        whole = [(atom, k) for atom, k in monomial if atom.kind == "base" and k > 0 and k.denominator == 1]
        rest = collect({tuple(pair for pair in monomial if pair not in whole): c}, x.level)
        parts.append(prod((natural_power(atom.arg, int(k)) for atom, k in whole), start=rest))
    return total(parts)


def function(kind: Kind | Special, arg: Poly, strict: bool) -> Atom:
    roots = arg.roots
    atom = roots[-1].functions.get((kind, arg))
    if atom is None:
        atom = roots[-1].functions[kind, arg] = Atom("special" if isinstance(kind, Special) else kind, strict)
        if isinstance(kind, Special):
            atom.special = kind
        atom.arg, atom.roots, atom.level = arg, frozenset(roots), arg.level
    return atom


def factored(x: Poly) -> tuple[Monomial, Scalar]:
    """Powers of positive atoms, and the rest: the powers that all terms share, and their common denominator."""
    shared = []
    for atom in x.atoms:
        if atom.strict:
            spend(len(x.terms))
            exponents = {dict(monomial).get(atom, 0) for monomial in x.terms}
            if len(exponents) == 1 or min(exponents) < 0:
                shared.append((atom, min(exponents)))
    if not shared:
        return (), x
    inverse = tuple((atom, -k) for atom, k in shared)
    return tuple(shared), _expanded(collect({_merged(m, inverse): c for m, c in x.terms.items()}, x.level))


def quotient(x: Scalar, divisor: Poly) -> Scalar:
    """The exact quotient of plain polynomials with exact coefficients, or None."""
    if level(x) != divisor.level or not (x.is_plain and divisor.is_plain):
        return None
    if any(level(c) > SURD for p in (x, divisor) for c in p.terms.values()):
        return None
    atoms = sorted({*x.atoms, *divisor.atoms})

    def leading(p: Scalar) -> tuple[Monomial, Scalar]:
        terms = terms_of(p, divisor.level)
        spend(2 * len(terms) * len(atoms))
        return max(terms.items(), key=lambda term: [dict(term[0]).get(atom, 0) for atom in atoms])

    (head, scale), parts = leading(divisor), []
    while x:
        monomial, c = leading(x)
        monomial = _merged(monomial, tuple((atom, -k) for atom, k in head))
        if any(k < 0 for _, k in monomial):
            return None
        parts.append(collect({monomial: c * reals.reciprocal(scale)}, divisor.level))
        x = x - parts[-1] * divisor
    return total(parts)


def raised(x: Scalar, exponent: Scalar, strict: bool) -> Scalar:
    """A rational power that is known to exist. `strict` says that x is known to be positive."""
    if not isinstance(x, Poly):
        return reals.power(x, exponent)
    if exponent >= 0 and exponent.denominator == 1:
        return natural_power(x, int(exponent))
    shared, rest = factored(x)
    if shared:
        outer = Poly({tuple((atom, k * exponent) for atom, k in shared): 1}, x.level)
        return _expanded(outer) * raised(rest, exponent, strict)
    lead = x.terms[max(x.terms)]
    scale = 1 if isinstance(lead, Element) else abs(lead)
    base = function("base", x * reals.reciprocal(scale), strict)
    return Poly({((base, exponent),): reals.power(scale, exponent)}, x.level)


def applied(kind: Kind, x: Scalar) -> Scalar:
    """The exponential, or a logarithm that is known to exist."""
    if not isinstance(x, Poly):
        return reals.exp(x) if kind == "exp" else reals.log(x)
    (monomial, c), *others = x.terms.items()
    if kind == "log" and not others and level(c) < FREE and all(atom.kind == "exp" for atom, _ in monomial):
        return total([reals.log(c), *(atom.arg * k for atom, k in monomial)])
    return function(kind, x, kind == "exp").poly


def special_value(special: Special, x: Scalar, *, is_positive: bool) -> Scalar:
    """The function where it is known to exist, and has no simpler form."""
    return function(special, x, is_positive).poly if isinstance(x, Poly) else named(special, x)


def substitute(x: Scalar, values: Mapping[Atom, Scalar]) -> Scalar:
    """With these values for variables of its own level."""
    if not isinstance(x, Poly):
        return x
    powers: dict[tuple[Atom, Scalar], Scalar] = {}
    parts = []
    spend(4 * len(x.terms))
    for monomial, c in x.terms.items():
        kept = []
        for atom, k in monomial:
            if atom.roots.isdisjoint(values):
                kept.append((atom, k))
                continue
            if atom.kind == "mixed":
                raise Unknown
            if (atom, k) not in powers:
                inner = substitute(atom.arg, values) if atom.is_function else values[atom]
                inner = applied(atom.kind, inner) if atom.kind in ("log", "exp") else inner
                inner = atom.special.value(*atom.special.parameters, inner) if atom.kind == "special" else inner
                powers[atom, k] = inner if k == 1 else raised(inner, k, atom.strict)
            c = c * powers[atom, k]
        parts.append(Poly({tuple(kept): 1}, x.level) * c if kept else c)
    return total(parts)


def random_roots(xs: list[Scalar]) -> list[Atom]:
    return sorted({root for x in xs if level(x) == RANDOM for root in x.roots})


def outcomes(atoms: list[Atom]) -> Iterator[tuple[dict[Atom, Scalar], Scalar]]:
    """Each joint value of the finite atoms among these, with its probability."""
    finite = [atom for atom in atoms if atom.kind == "finite"]
    for choice in product(*(atom.outcomes for atom in finite)):
        spend(2 + 2 * len(choice))
        yield {atom: value for atom, (value, _) in zip(finite, choice, strict=True)}, prod(p for _, p in choice)


def countable_outcomes(atoms: list[Atom]) -> Iterator[dict[Atom, Scalar]]:
    """A few joint values, each of positive probability, of those atoms that have countably many."""
    countable = [atom for atom in atoms if atom.has_support and not atom.is_continuous]
    steps = range(_FEW_OUTCOMES if len(countable) == 1 else 3)
    for choice in islice(product(steps, repeat=len(countable)), _FEW_OUTCOMES if countable else 0):
        spend(2 + 2 * len(choice))
        yield {atom: atom.support.point(step) for atom, step in zip(countable, choice, strict=True)}
