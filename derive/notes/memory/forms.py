"""Values of one check, in a form that can be compared with those of another."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any


class Written:
    """It stands in the text. Its place matters only to a result that has such a value in it."""

    def form(self, placed: bool) -> Hashable:
        raise NotImplementedError


class Stated:
    """Each check makes it anew. A result that is used again gets the new ones in place of the old."""

    def content(self) -> Sequence[object]:
        raise NotImplementedError


class Forms:
    def __init__(self, placed: bool) -> None:
        self.placed = placed
        self.stated: dict[Stated, int] = {}  # in the order in which they were met

    def of(self, value: object) -> Any:
        kind: type = value.__class__
        former = _former(kind)
        return value if former is None else former(self, value)

    def _written(self, value: Written) -> Hashable:
        return value.form(self.placed)

    def _stated(self, value: Stated) -> Hashable:
        if value in self.stated:
            return self.stated[value]
        self.stated[value] = len(self.stated)
        return self._items(value.content())

    def _items(self, values: Sequence[object]) -> Hashable:
        return tuple(map(self.of, values))

    def _pairs(self, values: Mapping[object, object]) -> Hashable:
        return self._items([*values, *values.values()])

    def _members(self, values: set[object]) -> Hashable:
        return frozenset(map(self.of, values))

    def _fields(self, value: Any) -> Hashable:
        return self._items([getattr(value, each.name) for each in fields(value)])


@cache
def _former(kind: type) -> Callable[[Forms, Any], Hashable] | None:
    """None if a value of this kind is its own form."""
    formers: Sequence[tuple[Any, Callable[[Forms, Any], Hashable]]] = (
        (Written, Forms._written),
        (Stated, Forms._stated),
        (tuple | list, Forms._items),
        (dict, Forms._pairs),
        (set, Forms._members),
    )
    by_fields = (
        is_dataclass(kind) and kind.__eq__ is not object.__eq__ and not vars(kind)["__dataclass_params__"].frozen
    )
    return next((former for base, former in formers if issubclass(kind, base)), Forms._fields if by_fields else None)


def leaves(result: object) -> Iterator[object]:
    """A result is made of tuples and lists."""
    if isinstance(result, tuple | list):
        for each in result:
            yield from leaves(each)
    else:
        yield result


def renewed(result: Any, new: Mapping[Stated, Stated]) -> Any:
    if isinstance(result, tuple | list):
        items = [renewed(each, new) for each in result]
        return getattr(result, "_make", type(result))(items)
    return new[result] if isinstance(result, Stated) else result
