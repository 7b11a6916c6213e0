"""The names and axis numbering of one handout."""

from __future__ import annotations

from contextvars import ContextVar
from typing import Any

from derive.terms.errors import UsageError
from derive.terms.sizes import Size


class Namespace:
    def __init__(self) -> None:
        self.names: dict[str, Any] = {}  # symbols and functions
        self.origins: dict[Size, int] = {}

    def origin(self, length: Size) -> int:
        """The number of the first entry on an axis of this length. Asking fixes it."""
        return self.origins.setdefault(length, 1)

    def number_from_zero(self, length: Size) -> None:
        if self.origins.setdefault(length, 0):
            raise UsageError(f"an index from 0 must come before any entry on an axis of length {length}")

    def hypotheses(self) -> list[Any]:
        """The assumptions on the page so far, but for those of theorems that have ended."""
        return []

    def adopt(self, symbol: Any, in_sympy: Any) -> Any:
        """Take in a symbol that first appeared in SymPy. Gives it, or the same one from an earlier run of the file."""
        self.names[symbol.name] = symbol
        return symbol


# SymPy symbols and terms such as I(3) do not know their handout, so they belong to the one last used.
active: ContextVar[Namespace] = ContextVar("active", default=Namespace())  # noqa: B039


def home_of(node: Any) -> Namespace:
    home: Namespace = max(node.symbols, key=lambda symbol: symbol.serial).home if node.symbols else active.get()
    return home
