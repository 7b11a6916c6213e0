"""A term as a sum of products, and what goes without saying: the order of summands and scalars, ones and zeros."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import takewhile
from operator import mul
from typing import NamedTuple

from derive.terms.nodes import Term, fitted, number, size_term
from derive.terms.operators import I, inv
from derive.terms.registry import CONDITIONAL
from derive.terms.sizes import SCALAR, Shape

SUMS = ("add", "sub")
DERIVATIVES = ("grad", "hessian", "jacobian")
LONGEST_POWER = 4  # of a matrix or a sum, that is still written out
_LARGEST_EXPONENT = 64
# Only the first argument of these is a value: the others are subscripts, indices, variables and exponents.
_ONE_VALUE = (
    "entry",
    "slice",
    "delete",
    "sum",
    "product",
    "stack",
    "power",
    "mapped",
    "sum_where",
    "product_where",
    *DERIVATIVES,
)
remembered = lru_cache(maxsize=4096)

Word = tuple[Term, ...]


class Part(NamedTuple):
    """One summand. An empty word is the identity; in a scalar, the word is an inner product."""

    shape: Shape
    number: Fraction = Fraction(1)
    scalars: tuple[tuple[Term, int], ...] = ()  # each with its power
    word: Word = ()

    @property
    def coefficient(self) -> Term:
        return Part(SCALAR, self.number, self.scalars).term

    @property
    def factors(self) -> Word:
        return (*(base for base, _ in self.scalars), *self.word)

    @property
    def lone(self) -> Term | None:
        """The only factor, if there is nothing else to it."""
        plain = self.number == 1 and len(self.factors) == 1 and all(power == 1 for _, power in self.scalars)
        return self.factors[0] if plain else None

    @property
    def term(self) -> Term:
        return _written(self)

    def scaled(self, factor: Fraction | int) -> Part:
        return self._replace(number=self.number * factor)

    def without_word(self) -> Part:
        """A scalar, with its inner product as one more scalar factor."""
        scalars = _merged([*self.scalars, (reduce(mul, self.word), 1)]) if self.word else self.scalars
        return Part(SCALAR, self.number, scalars)


@remembered
def _written(part: Part) -> Term:
    if not part.number:
        return fitted(number(0), part.shape)
    above = _powers(abs(part.number.numerator), part.scalars)
    below = _powers(part.number.denominator, [(base, -power) for base, power in part.scalars])
    word = list(part.word) or [I(size_term(part.shape[0]))] * (part.shape != SCALAR)
    if below and part.shape == SCALAR:
        above, word = above + word, []
    factors = ([reduce(mul, above or [number(1)]) / reduce(mul, below)] if below else above) + word
    first, *rest = factors or [number(1)]
    if part.number < 0:
        first = number(-first.data) if first.op == "number" else -first
    return reduce(mul, rest, first)


def _powers(whole: int, scalars: Iterable[tuple[Term, int]]) -> list[Term]:
    sizes_first = sorted(scalars, key=lambda entry: entry[0].size is None)
    return [number(whole)] * (whole != 1) + [base if k == 1 else base**k for base, k in sizes_first if k > 0]


def _merged(scalars: Iterable[tuple[Term, int]]) -> tuple[tuple[Term, int], ...]:
    found: dict[Hashable, tuple[Term, int]] = {}
    for base, power in scalars:
        first, before = found.get(factor_key(base), (base, 0))
        found[factor_key(base)] = first, before + power
    return tuple(entry for entry in found.values() if entry[1])


def multiplied(left: Part, right: Part) -> Part:
    if left.shape == SCALAR:
        shape = right.shape
        if right.word or shape != SCALAR:
            left = left.without_word()
    elif right.shape == SCALAR:
        shape, right = left.shape, right.without_word()
    else:
        shape = left.shape[0], right.shape[1]
    scalars = _merged(left.scalars + right.scalars) if left.scalars and right.scalars else left.scalars + right.scalars
    product = Part(shape, left.number * right.number, scalars, left.word + right.word)
    if shape == SCALAR and product.word and scalars:  # it may be one of them over again
        shared = product.without_word()
        return shared if len(shared.scalars) <= len(scalars) else product
    return product


def _raised(base: Term, power: int) -> Part | None:
    part = part_of(base)
    if not base.is_scalar:
        copies = [part if power > 0 else part_of(inv(base))] * abs(power)
        return reduce(multiplied, copies, Part(base.shape)) if abs(power) <= LONGEST_POWER else None
    if not part.number or abs(power) > _LARGEST_EXPONENT:
        return part if not part.number and power > 0 else None
    return Part(SCALAR, part.number**power, _merged((each, k * power) for each, k in part.without_word().scalars))


def _product(term: Term) -> Part | None:
    match term.op, term.args:
        case "number", _:
            return Part(SCALAR, term.data)
        case "identity" | "zeros", _:
            return Part(term.shape, Fraction(term.op == "identity"))
        case "bracket", (inner,):
            return part_of(inner)
        case "neg", (inner,):
            return part_of(inner).scaled(-1)
        case "mul", (left, right):
            return multiplied(part_of(left), part_of(right))
        case "div", (left, right):
            return (divisor := _raised(right, -1)) and multiplied(part_of(left), divisor)
        case "inv", (inner,) if inner.op == "identity":
            return part_of(inner)
        case "inv", (inner,) if inner.is_scalar:
            return _raised(inner, -1)
        case "power", (base, exponent) if exponent.size is not None and exponent.size.number is not None:
            return _raised(base, exponent.size.number)
        case "transpose", (inner,) if (inner.is_scalar and not inner.args) or inner.op in ("identity", "zeros"):
            return part_of(inner)._replace(shape=term.shape)
    return None


@remembered
def part_of(term: Term) -> Part:
    """The term as one product, in which a sum is a single factor."""
    if (product := _product(term)) is not None:
        return product
    if term.op in SUMS:
        parts = parts_of(term)
        if len(parts) < 2:
            return parts[0] if parts else Part(term.shape, Fraction(0))
        factor = total(parts, term.shape)
    else:
        factor = with_values(term, [tidy(value) for value in values(term)])
        if (product := _product(factor)) is not None:
            return product
    return Part(SCALAR, scalars=((factor, 1),)) if factor.is_scalar else Part(factor.shape, word=(factor,))


@remembered
def parts_of(term: Term) -> tuple[Part, ...]:
    """The summands that are not zero."""
    if term.op in SUMS:
        left, right = term.args
        return parts_of(left) + parts_of(right if term.op == "add" else -right)
    part = part_of(term)
    if (lone := part.lone) is not None and lone.op in SUMS:
        return parts_of(lone)
    if part.shape == SCALAR and not part.word:
        inner = [entry for entry in part.scalars if entry[0].op == "mul" and entry[1] == 1]
        if inner:
            rest = tuple(entry for entry in part.scalars if entry is not inner[-1])
            part = Part(SCALAR, part.number, rest, _word(inner[-1][0]))
    return (part,) if part.number else ()


def _word(inner_product: Term) -> Word:
    return (*_word(inner_product.args[0]), inner_product.args[1]) if inner_product.op == "mul" else (inner_product,)


def total(parts: Sequence[Part], shape: Shape) -> Term:
    whole = parts[0].term if parts else fitted(number(0), shape)
    for part in parts[1:]:
        whole = whole + part.term if part.number > 0 else whole - part.scaled(-1).term
    return whole


def added(terms: Iterable[Term], shape: Shape) -> Term:
    return total([part for term in terms for part in parts_of(term)], shape)


@remembered
def times(*terms: Term) -> Term:
    return reduce(multiplied, map(part_of, terms), Part(SCALAR)).term


@remembered
def tidy(term: Term) -> Term:
    return total(parts_of(term), term.shape)


def values(term: Term) -> Word:
    """The arguments that may be rewritten."""
    if term.op in ("identity", "ones", "zeros", "member", "call", "chance"):
        return ()
    if term.op in CONDITIONAL:
        return term.args[: term.data]
    return term.args[:1] if term.op in _ONE_VALUE else tuple(takewhile(lambda arg: isinstance(arg, Term), term.args))


def with_values(term: Term, new: Sequence[Term]) -> Term:
    return term.with_args((*new, *term.args[len(new) :]))


@remembered
def transposed(term: Term) -> Term:
    """The transpose, taken term by term and factor by factor."""
    flipped_parts = [
        part._replace(shape=part.shape[::-1], word=tuple(map(flipped, reversed(part.word)))) for part in parts_of(term)
    ]
    return total(flipped_parts, term.shape[::-1])


@remembered
def flipped(factor: Term) -> Term:
    """The transpose of one factor. A sum stays in its brackets."""
    if factor.op == "transpose":
        return factor.args[0]
    if factor.op in ("var", "var_given", "diag", "sqrt") or factor.is_scalar:
        return factor
    if factor.op in ("inv", "pinv"):
        inner = transposed(factor.args[0])
        return factor if key(inner) == key(factor.args[0]) else factor.with_args((inner,))
    return factor.T


@remembered
def key(term: Term) -> Hashable:
    """Equal for terms that a reader takes to be the same line."""
    return term.shape, frozenset(Counter((part.number, like(part)) for part in parts_of(term)).items())


@remembered
def like(part: Part) -> Hashable:
    """Equal for summands that differ only in their number."""
    plain = part.without_word() if part.shape == SCALAR else part
    return frozenset((factor_key(base), power) for base, power in plain.scalars), word_key(plain.word)


def word_key(word: Word) -> tuple[Hashable, ...]:
    return tuple(map(factor_key, word))


@remembered
def factor_key(factor: Term) -> Hashable:
    if not factor.args:
        return factor
    if factor.op in SUMS:
        return key(factor)
    if factor.op == "mul":
        word = _word(factor)
        return frozenset((word_key(word), word_key(tuple(map(flipped, reversed(word))))))
    keys = tuple(key(arg) if isinstance(arg, Term) else arg for arg in factor.args)
    if factor.op in ("var", "cov"):
        return "cov", frozenset(keys) if factor.is_scalar else (keys[0], keys[-1])
    return factor.op, None if factor.op in ("sum", "product") else factor.data, keys
