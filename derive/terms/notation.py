"""How an operator, a law or a statement is printed, and so how it is read back."""

from enum import Enum
from typing import Final, NamedTuple


class Named(NamedTuple):
    """A word before its arguments, as in tr(A)."""

    word: str
    tex: str | None = None  # if it is not the word set upright
    also: tuple[str, ...] = ()  # other words and commands that notes use for it


class Infix(NamedTuple):
    """A sign between two arguments, which binds more loosely than a product, as in A ⊗ B."""

    sign: str
    tex: str
    also: tuple[str, ...] = ()


class Property(NamedTuple):
    """Words after its one argument, as in "A is symmetric"."""

    words: str


class Own(Enum):
    """The printers and the reader, or the SymPy border, have code of their own for it."""

    OWN = "own"


OWN: Final = Own.OWN
Notation = Named | Infix | Property | Own
