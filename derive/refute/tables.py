"""The tables that subjects fill in, when the refuter is first used."""

from functools import cache
from typing import TypeVar

from derive.terms.nodes import Node

_Entry = TypeVar("_Entry")


class Table(dict[str, _Entry]):
    def enter(self, name: str, entry: _Entry) -> None:
        if name in self:
            raise TypeError(f"{name} is given a value twice")
        self[name] = entry


@cache
def load_values() -> None:
    Node.outside.load("values")
