"""The letters, each a total function of its arguments, so that no fact depends on a term existing.

    symbol, size, pi    a declared symbol; a size or a point; π
    probe               an arbitrary constant, which no hypothesis ever fixes
    inverse             the Moore–Penrose inverse, so 1/0 is 0
    root                the semidefinite root, or 0 if there is none
    log, exp, power     log is 0 off the positive numbers; power has a whole exponent
    det, rank, kron, vec, ones
    selector            `width` columns of the identity after the first `offset`, or 0 if they are not all there
    others              the identity without one column, or 0 if there is no such column
    null                the projection on the null space
    solution            A⁺v, for arguments A and v
    symmetric           the symmetric part
    name                its argument, treated as a new random symbol
    diagonal, sum       made in `sums.py`
    mean, covariance    made in `moments.py`

A point is a whole number from 1 to its count. A generic one is arbitrary: no hypothesis ever fixes it.
"""

from collections.abc import Iterable
from fractions import Fraction
from itertools import count
from typing import Any

from derive.kernel.polynomials import (
    HEAVY,
    Letter,
    Poly,
    added,
    alphabet,
    constant,
    factored,
    heft,
    identity,
    mirror,
    monomial,
    multiplied,
    new_letter,
    require,
    spelled,
    trace_letter,
)
from derive.terms.nodes import Symbol, number, size_term
from derive.terms.sizes import ONE, SCALAR, Shape, Size

_POLYNOMIALLY_BOUNDED = frozenset(
    {"root", "det", "rank", "kron", "vec", "null", "symmetric", "name", "diagonal", "sum"}
)


def made(kind: str, shape: Shape, *args: Poly, data: Any = None, symmetric: bool = False) -> Letter:
    key = (kind, shape, args, data)
    letters = alphabet.get().letters
    if (letter := letters.get(key)) is not None:
        return letter
    letter = new_letter(key, kind, shape, [x for arg in args for x in arg.letters], symmetric=symmetric)
    letter.args, letter.data = args, data
    light = (1 << 16) + len(letters)
    if kind in ("mean", "covariance"):
        letter.random, letter.tame = frozenset(), True
    elif kind == "symbol" and data[0].kind == "random":
        letter.random, letter.tame = frozenset({letter}), data[1]
        letter.weight += HEAVY >> 4
    elif kind == "name" and letter.random:
        letter.random = frozenset({letter})
    elif kind in ("diagonal", "sum"):
        letter.points -= {data}
        while bound := [source for source in letter.random if data in source.points]:
            letter.random = letter.random.difference(bound).union(*(source.args[0].random for source in bound))
    elif kind in ("size", "selector", "others", "power"):
        letter.points |= {symbol for symbol in data.symbols if symbol.kind == "index"}
    if kind == "root":
        letter.weight = max(heft(key)[0] for key in args[0].terms) // 2 + light
    elif shape == SCALAR and (kind == "inverse" or (kind in ("symbol", "size", "pi") and not letter.random)):
        letter.weight = light
    if letter.random and args and kind not in _POLYNOMIALLY_BOUNDED:
        letter.tame = False
    return mirror(letter)


def declared(symbol: Symbol, *, tame: bool = True) -> Poly:
    return made("symbol", symbol.shape, data=(symbol, tame)).poly


def sized(size: Size) -> Poly:
    def factor(symbol: Symbol) -> Poly:
        return made("size", SCALAR, data=symbol.size).poly

    known = alphabet.get().sizes
    if size not in known:
        known[size] = added(SCALAR, (multiplied(map(factor, powers)) * c for powers, c in size.parts))
    return known[size]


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


def place(point: Symbol) -> Size:
    return Size({(point,): 1})


def size_at(size: Size, values: dict[Symbol, Size]) -> Size:
    total = Size.of(0)
    for powers, c in size.parts:
        part = Size.of(c)
        for symbol in powers:
            part *= values.get(symbol) or place(symbol)
        total += part
    return total


def trace(poly: Poly) -> Poly:
    require(poly.is_square, "a trace needs a square matrix")
    if poly.is_scalar:
        return poly
    return added(
        SCALAR,
        (
            monomial(mono, c) * (trace_letter(word).poly if word else sized(poly.shape[0]))
            for (mono, word), c in poly.terms.items()
        ),
    )


def _rank_of(poly: Poly) -> list[Any]:
    return sorted(poly.terms.items())


def _unsided(poly: Poly) -> Poly:
    """The same choice from a polynomial and its transpose."""
    return min(poly, poly.T, key=_rank_of)


def inverse(poly: Poly) -> Poly:
    if not poly:
        return poly.T
    (scale, core), flip = factored(poly), False
    if not poly.is_scalar and _rank_of((other := factored(poly.T))[1]) < _rank_of(core):
        (scale, core), flip = other, True
    (((mono, _), c),) = scale.terms.items()
    result = multiplied(_plain_inverse(letter.poly) for letter in mono) * (1 / Fraction(c)) * _plain_inverse(core)
    return result.T if flip else result


def _plain_inverse(core: Poly) -> Poly:
    letter = core.letter
    if core.number == 1:
        return core
    if letter and letter.kind == "inverse":
        return letter.args[0] if letter is letter.base else letter.args[0].T
    if letter and letter.kind == "root":
        return core * inverse(letter.args[0])
    if letter and letter.kind == "exp":
        return exponential(-letter.args[0])
    return made("inverse", core.shape[::-1], core, symmetric=core == core.T).poly


def root(poly: Poly) -> Poly:
    require(poly.is_square, "a root needs a square matrix")
    return poly if poly.number in (0, 1) else made("root", poly.shape, poly, symmetric=True).poly


def logarithm(poly: Poly) -> Poly:
    require(poly.is_scalar, "a logarithm needs a scalar")
    return constant(0) if poly.number == 1 else made("log", SCALAR, poly).poly


def exponential(poly: Poly) -> Poly:
    require(poly.is_scalar, "an exponential needs a scalar")
    return made("exp", SCALAR, poly).poly if poly else constant(1)


def power(base: Poly, exponent: Size) -> Poly:
    require(base.is_square and (base.is_scalar or exponent.number is not None), "only a scalar takes a size as power")
    if exponent.number is not None:
        result: Poly = (base if exponent.number >= 0 else inverse(base)) ** abs(exponent.number)
        return result
    return base if base.number == 1 else made("power", SCALAR, base, data=exponent).poly


def determinant(poly: Poly) -> Poly:
    require(poly.is_square, "a determinant needs a square matrix")
    if poly.number == 1:
        return constant(1)
    return poly if poly.is_scalar else made("det", SCALAR, _unsided(poly)).poly


def rank(poly: Poly) -> Poly:
    return made("rank", SCALAR, _unsided(poly)).poly if poly else constant(0)


def ones(size: Size) -> Poly:
    return constant(1) if size is ONE else made("ones", (size, ONE)).poly


def selector(size: Size, offset: Size, width: Size) -> Poly:
    return identity(size) if width is size else made("selector", (size, width), data=offset).poly


def unit(size: Size, position: Size) -> Poly:
    return selector(size, position - 1, ONE)


def others(size: Size, position: Size) -> Poly:
    return made("others", (size, size - 1), data=position).poly


def null(poly: Poly) -> Poly:
    return made("null", (poly.shape[1], poly.shape[1]), poly).poly


def kron(left: Poly, right: Poly) -> Poly:
    shape = (left.shape[0] * right.shape[0], left.shape[1] * right.shape[1])
    return added(shape, (a * b * _kron_of_words(u, v, shape) for a, u in _words(left) for b, v in _words(right)))


def _words(poly: Poly) -> list[tuple[Poly, Poly]]:
    return [(monomial(mono, c), spelled(word, poly.shape[0])) for (mono, word), c in poly.terms.items()]


def kron_sides(letter: Letter) -> tuple[Poly, Poly]:
    left, right = letter.args
    return (left, right) if letter is letter.base else (left.T, right.T)


def _kron_of_words(left: Poly, right: Poly, shape: Shape) -> Poly:
    if left.is_scalar or right.is_scalar or left.shape[1] is right.shape[0] is ONE:
        return left * right
    if left.shape[0] is right.shape[1] is ONE:
        return right * left
    if left.number == right.number == 1:
        return identity(shape[0])
    if left == ones(left.shape[0]) and right == ones(right.shape[0]):
        return ones(shape[0])
    if ones(left.shape[1]) == left.T and ones(right.shape[1]) == right.T:
        return ones(shape[1]).T
    if left.letter and left.letter.kind == "kron":
        first, second = kron_sides(left.letter)
        return kron(first, kron(second, right))
    if (_rank_of(left.T), _rank_of(right.T)) < (_rank_of(left), _rank_of(right)):
        return made("kron", shape[::-1], left.T, right.T).T.poly
    return made("kron", shape, left, right, symmetric=(left, right) == (left.T, right.T)).poly


def vec(poly: Poly) -> Poly:
    rows, columns = poly.shape
    if ONE in poly.shape:
        return poly if columns is ONE else poly.T

    def stacked(word: tuple[Letter, ...]) -> Poly:
        cut = next((k for k, letter in enumerate(word) if letter.shape[0] is ONE), None)
        if cut is not None:
            return kron(spelled(word[cut:], ONE).T, spelled(word[:cut], ONE))
        return made("vec", (rows * columns, ONE), spelled(word, rows)).poly

    return added((rows * columns, ONE), (monomial(mono, c) * stacked(word) for (mono, word), c in poly.terms.items()))
