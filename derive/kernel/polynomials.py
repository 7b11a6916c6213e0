"""The normal form: shaped polynomials in letters that do not commute.

A term of a polynomial is a rational times a monomial times a word. The monomial holds 1×1 letters, which commute; the
word holds the others, and is empty for the identity. A 1×1 stretch of a word becomes one `trace` letter.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextvars import ContextVar
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import count
from operator import attrgetter
from typing import Any

from derive.terms.nodes import Symbol
from derive.terms.sizes import ONE, SCALAR, Shape, Size, place

Rational = int | Fraction
Word = tuple["Letter", ...]
Key = tuple[Word, Word]  # a sorted monomial, and a word

MAX_DEGREE = 300
MAX_PRODUCTS = 20_000
_serials = count(2, 2)  # never 0, which is false; a transpose takes the odd number after its base
_transpose = attrgetter("T")
_SHORT_NUMBER = 600  # bits
_UNIT = 1
_ONE = {((), ()): 1}
_NONE: frozenset[Any] = frozenset()


class Exhausted(Exception):  # noqa: N818
    """The counted budget is spent."""


class Letter(int):
    """A matrix that has a value at every instance. `letters.py` says which. Older letters sort first."""

    kind: str
    args: tuple[Poly, ...]
    data: Any
    shape: Shape
    T: Letter
    base: Letter  # itself, or the letter that it is the transpose of
    weight: int  # the search chooses it, and nothing that is true depends on it
    spelling: frozenset[Letter]  # its base, and for a trace the base letters of its word
    inside: frozenset[Letter]  # its base, and every base letter within it at any depth
    random: frozenset[Letter]  # the random symbols that it is a function of
    points: frozenset[Symbol]  # the free index values that it depends on
    has_moments: bool  # whether all its moments are finite

    @cached_property
    def poly(self) -> Poly:
        return Poly(self.shape, {((self,), ()) if self.shape == SCALAR else ((), (self,)): 1})

    def finished(self) -> Letter:
        self.weight = alphabet.get().weigh(self)
        if self.T is not self:
            vars(self.T).update(vars(self), T=self, shape=self.shape[::-1])
            vars(self.T).pop("poly", None)
        return self


class Alphabet:
    """The letters of one handout, and what is left of the budget of the step in hand."""

    def __init__(self, weigh: Callable[[Letter], int] = int) -> None:
        self.weigh = weigh
        self.letters: dict[Any, Letter] = {}
        self.joins: dict[tuple[Word, Word], tuple[Word, Word]] = {}
        self.points: dict[tuple[Size, int], Symbol] = {}
        self.sizes: dict[Size, Poly] = {}
        self.remembered: dict[Any, Poly] = {}  # by the subjects' rules, where no hypothesis is needed
        self.budget = 10**6

    def spend(self, work: int) -> None:
        self.budget -= work
        if self.budget < 0:
            raise Exhausted


alphabet: ContextVar[Alphabet] = ContextVar("alphabet", default=Alphabet())  # noqa: B039


def new_letter(key: Any, kind: str, shape: Shape, within: Iterable[Letter], *, symmetric: bool) -> Letter:
    """A letter that depends on those within it. The caller fills in the rest, then calls `finished`."""
    letters = alphabet.get().letters
    letter = letters[key] = Letter(next(_serials))
    letter.kind, letter.shape, letter.args, letter.data, letter.base = kind, shape, (), None, letter
    letter.T = letter if symmetric or shape == SCALAR else Letter(letter + 1)
    letter.inside, letter.random, letter.points, letter.has_moments = frozenset({letter}), _NONE, _NONE, True
    letter.spelling = letter.inside
    for part in within:
        letter.inside |= part.inside
        letter.random |= part.random
        letter.points |= part.points
        letter.has_moments &= part.has_moments
    return letter


def flipped(word: Word) -> Word:
    return (word[0].T,) if len(word) == 1 else tuple(map(_transpose, word[::-1]))


def trace_letter(word: Word) -> Letter:
    """The trace of a square word, or the value of a 1×1 one: the same letter under rotation and transposition."""
    letters = alphabet.get().letters
    if (found := letters.get(word)) is not None:
        return found
    readings = []
    for reading in (word, flipped(word)):
        starts = [k for k, letter in enumerate(reading) if letter.shape[0] is ONE] or range(len(word))
        readings += [reading[k:] + reading[:k] for k in starts]
    least = min(readings)
    if least not in letters:
        letter = new_letter(least, "trace", SCALAR, least, symmetric=True)
        letter.data = least
        letter.spelling |= {part.base for part in least}
        letter.finished()
    found = letters[word] = letters[least]
    return found


def _join(left: Word, right: Word) -> tuple[Word, Word]:
    """The product of two words: the 1×1 stretch that it closes, if any, and the rest."""
    if len(left) + len(right) > MAX_DEGREE:
        raise Exhausted
    for start, first in enumerate(left):
        if first.shape[0] is ONE:
            for end, last in enumerate(right, 1):
                if last.shape[1] is ONE:
                    return (trace_letter(left[start:] + right[:end]),), left[:start] + right[end:]
    return (), left + right


def weighed(value: Rational) -> Rational:
    """The number, as a whole one if it is, which is far quicker. Long numbers cost the square of their length."""
    if type(value) is int and value.bit_length() < _SHORT_NUMBER:
        return value
    top, bottom = value.numerator, value.denominator
    if (length := top.bit_length() + bottom.bit_length()) > _SHORT_NUMBER:
        alphabet.get().spend((length // _SHORT_NUMBER) ** 2)
    return top if bottom == 1 else value


class Rejected(Exception):  # noqa: N818
    """The kernel was handed something that its rules do not allow."""


def require(condition: object, what: str) -> None:
    if not condition:
        raise Rejected(what)


class Poly:
    """Never changed once it is made."""

    __slots__ = ("_factors", "_hash", "_inside", "_letters", "_transpose", "is_scalar", "shape", "terms")
    # Each is worked out when it is first wanted.
    _hash: int | None
    _letters: frozenset[Letter] | None
    _inside: frozenset[Letter] | None
    _transpose: Poly | None
    _factors: tuple[Poly, Poly | None] | None

    def __init__(self, shape: Shape, terms: dict[Key, Rational]) -> None:
        self.shape, self.terms, self.is_scalar = shape, terms, shape == SCALAR
        self._hash = self._letters = self._inside = self._transpose = self._factors = None

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Poly) and self.shape == other.shape and self.terms == other.terms)

    def __hash__(self) -> int:
        if self._hash is None:
            total = 0
            for key, c in self.terms.items():
                total += hash((key, c if type(c) is int or c.denominator == 1 else c.numerator * 7 + c.denominator))
            self._hash = hash(total)
        return self._hash

    def __add__(self, other: Poly | Rational) -> Poly:
        return added(self.shape, (self, other if isinstance(other, Poly) else constant(other)))

    def __sub__(self, other: Poly | Rational) -> Poly:
        if not isinstance(other, Poly):
            return self + -other
        require(self.shape == other.shape, "a sum needs equal shapes")
        terms = self.terms.copy()
        for key, c in other.terms.items():
            if total := terms.get(key, 0) - c:
                terms[key] = total
            else:
                del terms[key]
        return Poly(self.shape, terms)

    def __neg__(self) -> Poly:
        return Poly(self.shape, {key: -c for key, c in self.terms.items()})

    def __mul__(self, other: Poly | Rational) -> Poly:
        if not isinstance(other, Poly):
            if other == 1:
                return self
            if other == -1:
                return -self
            return Poly(self.shape, {key: weighed(c * other) for key, c in self.terms.items()} if other else {})
        if self.is_scalar or other.is_scalar:
            if self.is_scalar and self.terms == _ONE:
                return other
            if other.is_scalar and other.terms == _ONE:
                return self
            shape = other.shape if self.is_scalar else self.shape
        else:
            require(self.shape[1] is other.shape[0], "a product needs equal inner sizes")
            shape = (self.shape[0], other.shape[1])
        state = alphabet.get()
        products = len(self.terms) * len(other.terms)
        state.budget -= 2 + products
        if state.budget < 0 or products > MAX_PRODUCTS:
            raise Exhausted
        terms: dict[Key, Rational] = {}
        for (left_mono, left), a in self.terms.items():
            for (right_mono, right), b in other.terms.items():
                mono = left_mono + right_mono
                if left and right:
                    if (joined := state.joins.get((left, right))) is None:
                        joined = state.joins[left, right] = _join(left, right)
                    mono, word = mono + joined[0], joined[1]
                else:
                    word = left or right
                if len(mono) > 1:
                    state.budget -= len(mono) >> 3
                    mono = tuple(sorted(mono))
                key, c = (mono, word), b if a is _UNIT else a if b is _UNIT else weighed(a * b)
                if key not in terms:
                    terms[key] = c
                elif total := terms[key] + c:
                    terms[key] = total
                else:
                    del terms[key]
        return Poly(shape, terms)

    def __pow__(self, exponent: int) -> Poly:
        if exponent > MAX_DEGREE or any(abs(c.numerator * c.denominator) >> 20_000 for c in self.terms.values()):
            raise Exhausted
        result = identity(self.shape[0])
        for _ in range(exponent):
            result *= self
        return result

    @property
    def T(self) -> Poly:  # noqa: N802
        if self.is_scalar:
            return self
        if self._transpose is None:
            terms = {(mono, flipped(word)): c for (mono, word), c in self.terms.items()}
            self._transpose = Poly(self.shape[::-1], terms)
        return self._transpose

    @property
    def is_square(self) -> bool:
        return self.shape[0] is self.shape[1]

    @property
    def number(self) -> Rational | None:
        """The rational that it is, or that it is the identity times."""
        return (self.terms.get(((), ())) if len(self.terms) == 1 else None) if self.terms else 0

    @property
    def letter(self) -> Letter | None:
        """The letter that it is."""
        if len(self.terms) != 1:
            return None
        (((mono, word), c),) = self.terms.items()
        return (mono + word)[0] if c == 1 and len(mono + word) == 1 and (word or self.is_scalar) else None

    @property
    def letters(self) -> frozenset[Letter]:
        """The base letters that it is a polynomial in, with traces and the letters of their words."""
        if self._letters is None:
            self._letters = letters_of(self.terms)
        return self._letters

    @property
    def inside(self) -> frozenset[Letter]:
        if self._inside is None:
            self._inside = _NONE.union(*[letter.inside for letter in self.letters])
        return self._inside

    @property
    def random(self) -> frozenset[Letter]:
        return _NONE.union(*[letter.random for letter in self.letters])

    @property
    def points(self) -> frozenset[Symbol]:
        return self.shape[0].indices.union(self.shape[1].indices, *[letter.points for letter in self.letters])

    @property
    def sort_key(self) -> list[Any]:
        return sorted(self.terms.items())

    def scaled_words(self) -> list[tuple[Poly, Poly]]:
        """Each term, as a scalar and a word."""
        return [(monomial(mono, c), spelled(word, self.shape[0])) for (mono, word), c in self.terms.items()]

    def summands(self) -> list[Poly]:
        return [Poly(self.shape, {key: c}) for key, c in self.terms.items()]


def letters_of(keys: Iterable[Key]) -> frozenset[Letter]:
    found = _NONE
    for mono, word in keys:
        for letter in mono + word:
            if letter.base not in found:
                found = found | letter.spelling if found else letter.spelling
    return found


def added(shape: Shape, parts: Iterable[Poly]) -> Poly:
    terms: dict[Key, Rational] = {}
    alone = None  # the part that the sum so far is, which keeps what has been worked out about it
    for part in parts:
        require(part.shape == shape, "a sum needs equal shapes")
        if not terms:
            terms, alone = part.terms, part
            continue
        if alone is not None:
            terms, alone = terms.copy(), None
        for key, c in part.terms.items():
            if key not in terms:
                terms[key] = c
            elif total := terms[key] + c:
                terms[key] = total
            else:
                del terms[key]
    return Poly(shape, terms) if alone is None else alone


def multiplied(parts: Iterable[Poly]) -> Poly:
    result = constant(1)
    for part in parts:
        result *= part
    return result


_SMALL_CONSTANTS = {value: Poly(SCALAR, {((), ()): value} if value else {}) for value in range(-2, 3)}


def constant(value: Rational) -> Poly:
    if type(value) is int and -2 <= value <= 2:
        return _SMALL_CONSTANTS[value]
    return Poly(SCALAR, {((), ()): weighed(value)} if value else {})


@lru_cache(maxsize=256)
def identity(size: Size) -> Poly:
    return Poly((size, size), {((), ()): 1})


def monomial(mono: Word, coefficient: Rational = 1) -> Poly:
    if not mono and coefficient is _UNIT:
        return _SMALL_CONSTANTS[1]
    return Poly(SCALAR, {(mono, ()): coefficient})


def spelled(word: Word, size: Size) -> Poly:
    """A stretch of a word with no 1×1 part; if it is empty, the identity of this size."""
    return Poly((word[0].shape[0], word[-1].shape[1]), {((), word): 1}) if word else identity(size)


def without(mono: Word, part: Word) -> Word | None:
    """The quotient of two monomials, if there is one."""
    if not part:
        return mono
    rest = list(mono)
    for letter in part:
        if letter not in rest:
            return None
        rest.remove(letter)
    return tuple(rest)


def term_order(key: Key) -> tuple[int, Word, Word]:
    """The order of terms."""
    (mono, word), weight = key, 0
    for letter in mono + word:
        weight += letter.weight
    return weight, word, mono


def factored(poly: Poly) -> tuple[Poly, Poly]:
    """A nonzero polynomial as a scalar term times one with no common factor, whose lightest term has coefficient 1."""
    if poly._factors is None:
        scale, core = _factored(poly)
        poly._factors = scale, None if core is poly else core  # a cycle would wait for the garbage collector
    return poly._factors[0], poly._factors[1] or poly


def _factored(poly: Poly) -> tuple[Poly, Poly]:
    common = next(iter(poly.terms))[0]
    for mono, _ in poly.terms:
        if common and mono != common:
            common = tuple(x for k, x in enumerate(common) if common[: k + 1].count(x) <= mono.count(x))
    scale, core = poly.terms[min(poly.terms, key=term_order) if len(poly.terms) > 1 else next(iter(poly.terms))], poly
    if common:
        core = Poly(poly.shape, {(without(mono, common) or (), word): c for (mono, word), c in poly.terms.items()})
    return monomial(common, scale), core * (scale if scale in (1, -1) else 1 / Fraction(scale))


def sized(size: Size) -> Poly:
    known = alphabet.get().sizes
    if size not in known and size.symbol is None:
        factors = ((c, map(place, powers)) for powers, c in size.parts)
        known[size] = added(SCALAR, (multiplied(map(sized, symbols)) * c for c, symbols in factors))
    elif size not in known:
        letter = new_letter(("size", SCALAR, (), size), "size", SCALAR, (), symmetric=True)
        letter.data, letter.points = size, size.indices
        known[size] = letter.finished().poly
    return known[size]


def trace(poly: Poly) -> Poly:
    require(poly.is_square, "a trace needs a square matrix")
    if poly.is_scalar:
        return poly
    size, terms = poly.shape[0], poly.terms.items()
    return added(
        SCALAR, [monomial(mono, c) * (trace_letter(word).poly if word else sized(size)) for (mono, word), c in terms]
    )
