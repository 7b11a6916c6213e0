"""What shapes an operator asks of its arguments, in words that its declaration can use."""

from collections.abc import Callable
from typing import Any, Protocol

from derive.terms.sizes import ONE, SCALAR, Shape, Size


class Misfit(Exception):  # noqa: N818
    """Shapes that do not fit. It becomes a node's `fault`, so that one run can report every step."""


class Shaped(Protocol):
    shape: Shape
    size: Size | None

    @property
    def indices(self) -> list[Any]: ...


def dimensions(shape: Shape) -> str:
    return "×".join(f"({size})" if len(size.parts) > 1 else str(size) for size in shape)


def described(term: Shaped) -> str:
    return f"{term} is {dimensions(term.shape)}"


def need_square(term: Shaped, use: str) -> Shape:
    if term.shape[0] is not term.shape[1]:
        raise Misfit(f"{use} needs a square matrix, and {described(term)}")
    return term.shape


def need_scalar(term: Shaped, use: str) -> Shape:
    if term.shape != SCALAR:
        raise Misfit(f"{use} must be a scalar, and {described(term)}")
    return SCALAR


def need_column(term: Shaped, use: str) -> Size:
    if term.shape[1] is not ONE:
        raise Misfit(f"{use} needs a column, and {described(term)}")
    return term.shape[0]


def need_alike(left: Shaped, right: Shaped, use: str) -> Shape:
    if left.shape != right.shape:
        raise Misfit(f"{use} needs equal shapes: {described(left)} and {described(right)}")
    return left.shape


def need_size(term: Shaped) -> Size:
    if term.size is None or not term.size.is_length:
        raise Misfit(f"{term} is not a size: a size is a polynomial in declared sizes, with whole coefficients")
    return term.size


def like_first(first: Shaped, *_: object, **__: object) -> Shape:
    return first.shape


def scalar(*_: object, **__: object) -> Shape:
    return SCALAR


def scalar_of_square(name: str) -> Callable[[Shaped], Shape]:
    return lambda matrix: need_square(matrix, name) and SCALAR


def scalar_of_scalar(name: str) -> Callable[..., Shape]:
    return lambda argument, *_, **__: need_scalar(argument, f"the argument of {name}")


def in_rows(cells: tuple[Any, ...], widths: tuple[int, ...]) -> list[tuple[Any, ...]]:
    waiting = iter(cells)
    return [tuple(next(waiting) for _ in range(width)) for width in widths]


def block_rows(term: Any) -> list[tuple[Any, ...]]:
    return in_rows(term.args, term.data)
