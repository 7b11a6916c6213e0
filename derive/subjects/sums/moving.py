"""Putting positions for points, wherever they are: in data, arguments, shapes, or the ranges of sums."""

from collections.abc import Callable
from typing import Any

from derive.kernel.context import Context, Values, provided
from derive.kernel.letters import KINDS, generic_point, is_generic, private_point, rebuilt, replaced
from derive.kernel.lowering import points_of
from derive.kernel.polynomials import Letter, Poly, alphabet, identity
from derive.terms.nodes import Symbol
from derive.terms.size_atoms import Series
from derive.terms.sizes import Shape, Size, place

Moves = dict[Symbol, Size]


def moved(k: Context, poly: Poly, point: Symbol, position: Size) -> Poly:
    return all_moved(k, poly, {point: position})


def all_moved(k: Context, poly: Poly, moves: Moves) -> Poly:
    """All the positions are put in at once."""
    points = poly.points
    moves = {point: position for point, position in moves.items() if point in points and position is not place(point)}
    if not moves:
        return poly
    need_free_of_ranges(poly, *moves)
    alphabet.get().spend(5 + len(poly.letters))

    def value(letter: Letter) -> Poly | None:
        if letter.points.isdisjoint(moves):
            return None
        provided(letter.kind != "probe", "a derivative whose shape differs by group")
        shape, inner = _moved_data(letter.shape, moves), moves
        if letter.args and KINDS[letter.kind].role == "binder":
            taken = letter.points.difference(moves).union(*(moves[point].indices for point in letter.points & {*moves}))
            data = generic_point(letter.data.count.replaced(moves), taken)
            inner = {**{point: moves[point] for point in letter.points & {*moves}}, letter.data: place(data)}
        else:
            data = _moved_data(letter.data, moves)
        if letter.kind == "selector" and shape[0] is shape[1] and data.number == 0:
            return identity(shape[0])
        return rebuilt(k, _reshaped(letter, shape), [all_moved(k, arg, inner) for arg in letter.args], data)

    return replaced(poly, value, moves)


def need_free_of_ranges(poly: Poly, *points: Symbol) -> None:
    """A point cannot be moved or bound while another, whose range depends on it, stays."""
    held = (point for other in poly.points if other not in points for point in other.count.indices)
    provided(not any(point in points for point in held), "an index on which the range of another depends")


def _moved_data(data: Any, moves: Moves) -> Any:
    if isinstance(data, tuple):
        return tuple(_moved_data(part, moves) for part in data)
    return data.replaced(moves) if isinstance(data, Size) else data.moved(moves) if isinstance(data, Series) else data


def _reshaped(letter: Letter, shape: Shape) -> Letter:
    """A stand-in, from which the letter's kind reads the shape that it is to be rebuilt in."""
    if shape == letter.shape:
        return letter
    other = Letter(letter)
    vars(other).update(vars(letter), shape=shape, T=other if letter.T is letter else letter.T)
    return other


class General(Poly):
    """The value of a whole family: that of its member at these points, which are its own."""

    __slots__ = ("formal",)

    def __init__(self, poly: Poly, formal: list[Symbol]) -> None:
        super().__init__(poly.shape, poly.terms)
        self.formal = formal


def privately(k: Context, values: Values, work: Callable[[Values], Poly]) -> Poly:
    """What the work gives at points of its own, of which it may suppose things, as it may not of generic ones."""
    there: Moves = {}
    back: Moves = {}
    for point in sorted(filter(is_generic, points_of(values)), key=lambda point: point.serial):
        own = private_point(point.count.replaced(there), point.name)
        there[point], back[own] = place(own), place(point)
    poly = work({symbol: _moved_value(k, value, there) for symbol, value in values.items()})
    return all_moved(k, poly, back)


def _moved_value(k: Context, value: Size | Poly, moves: Moves) -> Size | Poly:
    if isinstance(value, Size):
        return value.replaced(moves)
    poly = all_moved(k, value, moves)
    return General(poly, value.formal) if isinstance(value, General) else poly
