"""The letters, each a total function of its arguments, so that no fact depends on a term existing.

    symbol, size    a declared symbol, or a member of a family, whose data ends with its positions; a size or a point
    probe           an arbitrary constant, which no hypothesis ever fixes
    trace           see `polynomials.py`
    inverse         the Moore–Penrose inverse, so 1/0 is 0
    symmetric       the symmetric part

A subject declares its own kinds. An operator with none is a letter under its own name, 0 where it does not exist.
A point is a whole number from 1 to its count. A generic one is arbitrary: no hypothesis ever fixes it.
"""

from collections.abc import Callable, Iterable
from fractions import Fraction
from itertools import count
from typing import Any, Literal, NamedTuple

from derive.kernel.context import provided
from derive.kernel.facts import identity_rule
from derive.kernel.polynomials import (
    Letter,
    Poly,
    Word,
    added,
    alphabet,
    factored,
    identity,
    multiplied,
    new_letter,
    require,
    sized,
    trace,
)
from derive.terms.nodes import Symbol, number, size_term
from derive.terms.sizes import SCALAR, Atom, Shape, Size, place


class LetterKind(NamedTuple):
    # A moment is not random; a source is a random symbol of its own; the data of a binder is a point that it binds.
    role: Literal["function", "moment", "source", "binder"]
    bounded: bool  # by a polynomial in its arguments, so that it has all moments if they have
    rebuild: Callable[..., Poly] | None  # from a context, the letter, other arguments and other data
    reciprocal: Callable[[Letter], Poly] | None = None


KINDS: dict[str, LetterKind] = {}


def of_arguments(function: Callable[..., Poly]) -> Callable[..., Poly]:
    return lambda k, letter, args, data: function(*args)


def made(kind: str, shape: Shape, *args: Poly, data: Any = None, symmetric: bool = False) -> Letter:
    key = (kind, shape, args, data)
    if (letter := alphabet.get().letters.get(key)) is not None:
        return letter
    axes = set(shape).union(*[arg.shape for arg in args])
    require(all(size.is_length for size in axes), "a shape must not be a point")
    role, bounded = KINDS[kind][:2]
    letter = new_letter(key, kind, shape, [x for arg in args for x in arg.letters], symmetric=symmetric)
    letter.args, letter.data = args, data
    letter.has_moments &= bounded or not letter.random
    letter.points = letter.points.union(*[size.indices for size in (*axes, *sizes_in(data))])
    if role == "moment":
        letter.random, letter.has_moments = frozenset(), True
    elif role == "source" and (letter.random or (kind == "symbol" and data[0].random)):
        letter.random, letter.has_moments = frozenset({letter}), letter.has_moments if args else data[1]
    elif role == "binder":
        letter.points = (letter.points | data.count.indices) - {data}
        while bound := [source for source in letter.random if data in source.points]:
            letter.random = letter.random.difference(bound).union(*map(behind, bound))
    return letter.finished()


def sizes_in(data: Any) -> list[Size]:
    if isinstance(data, tuple):
        return [size for part in data for size in sizes_in(part)]
    return [data] if isinstance(data, Size) else [place(data)] if isinstance(data, Atom) else []


def behind(source: Letter) -> frozenset[Letter]:
    """What a source is a function of at all values of its points. For a member, that is its whole family."""
    if source.kind == "symbol":
        return frozenset({declared_family(source.data[0], has_moments=source.data[1])})
    provided(source.args, "a sum of terms that are conditioned on something else")
    return source.args[0].random


def declared_family(family: Symbol, *, has_moments: bool) -> Letter:
    """All its members as one number, which is only ever said to be independent of something."""
    return made("symbol", SCALAR, data=(family, has_moments))


def unsided(poly: Poly, transpose: Callable[[Poly], Poly]) -> Poly:
    """The same choice from a polynomial and its transpose, which the rule for that function gives."""
    return transpose(poly) if poly.T.sort_key < poly.sort_key else poly


def rebuilt(k: object, letter: Letter, args: list[Poly], data: Any) -> Poly:
    """The function that the letter is, at other arguments."""
    if rebuild := KINDS[letter.kind].rebuild:
        return rebuild(k, letter, args, data)
    return made(letter.kind, letter.shape, *args, data=data, symmetric=letter.T is letter).poly


def replaced(poly: Poly, value: Callable[[Letter], Poly | None], moves: dict[Symbol, Size] | None = None) -> Poly:
    """The polynomial with a value put for those of its base letters that have one, and in shapes for these points."""

    def there(shape: Shape) -> Shape:
        return (shape[0].replaced(moves), shape[1].replaced(moves)) if moves else shape

    shape = there(poly.shape)
    values = {x: new for x in sorted(poly.letters) if x.kind != "trace" and (new := value(x)) is not None}
    require(all(new.shape == there(x.shape) for x, new in values.items()), "a value must have its letter's shape")

    def put(letter: Letter) -> Poly:
        if letter.kind == "trace" and any(x.base in values for x in letter.data):
            return trace(multiplied(map(put, letter.data)))
        if letter.base not in values:
            return letter.poly
        return values[letter] if letter is letter.base else values[letter.base].T

    def put_word(word: Word) -> Poly:
        return multiplied(map(put, word)) if word else identity(shape[0])

    parts = (multiplied(map(put, mono)) * put_word(word) * c for (mono, word), c in poly.terms.items())
    return added(shape, parts)


def declared(symbol: Symbol, *, has_moments: bool = True) -> Poly:
    return made("symbol", symbol.shape, data=(symbol, has_moments)).poly


def probe(shape: Shape, avoid: Iterable[Poly]) -> Letter:
    taken = frozenset().union(*(poly.inside for poly in avoid))
    return next(letter for k in count() if (letter := made("probe", shape, data=k)) not in taken)


def private_point(length: Size, name: str) -> Symbol:
    return Symbol(name, "index", bounds=(number(1), size_term(length)))


def generic_point(length: Size, avoid: Iterable[Symbol] = ()) -> Symbol:
    points, taken = alphabet.get().points, set(avoid)
    for k in count():
        if (length, k) not in points:
            points[length, k] = private_point(length, "ijklm"[k % 5])
        if points[length, k] not in taken:
            break
    return points[length, k]


def is_generic(point: Symbol) -> bool:
    return any(point is other for other in alphabet.get().points.values())


def inverse(poly: Poly) -> Poly:
    if not poly:
        return poly.T
    if letter := alphabet.get().letters.get(("inverse", poly.shape[::-1], (poly,), None)):
        return letter.poly
    scale, core = factored(poly)
    if not poly.is_scalar and factored(poly.T)[1].sort_key < core.sort_key:
        return inverse_of_transpose(poly)
    if not poly.is_scalar and scale.number != 1:
        return inverse_of_multiple(scale, core)
    (((mono, _), c),) = scale.terms.items()
    below = multiplied(_plain_inverse(letter.poly) for letter in mono)
    return below * (c if c in (1, -1) else 1 / Fraction(c)) * _plain_inverse(core)


@identity_rule
def inverse_of_transpose(poly: Poly) -> Poly:
    """(A')⁺ = (A⁺)'."""
    return inverse(poly.T).T


@identity_rule
def inverse_of_multiple(scale: Poly, core: Poly) -> Poly:
    """(cA)⁺ = c⁺A⁺ for a scalar c."""
    return inverse(scale) * _plain_inverse(core)


@identity_rule
def inverse_of_inverse(letter: Letter) -> Poly:
    """(A⁺)⁺ = A."""
    return letter.args[0]


def _plain_inverse(core: Poly) -> Poly:
    letter = core.letter
    if core.number == 1:
        return core
    if letter and letter.kind in KINDS and (reciprocal := KINDS[letter.kind].reciprocal):
        return reciprocal(letter) if letter is letter.base else reciprocal(letter.base).T
    return made("inverse", core.shape[::-1], core, symmetric=core == core.T).poly


KINDS["symbol"] = LetterKind("source", bounded=True, rebuild=None)
KINDS["size"] = LetterKind("function", bounded=True, rebuild=lambda k, letter, args, data: sized(data))
KINDS["probe"] = KINDS["symmetric"] = LetterKind("function", bounded=True, rebuild=None)
KINDS["inverse"] = LetterKind("function", False, of_arguments(inverse), reciprocal=inverse_of_inverse)
