"""What each part of the reader needs of the others."""

from __future__ import annotations

from abc import ABC, abstractmethod

from derive.notes.inference.names import key_of
from derive.notes.local.expressions import Expr, name
from derive.notes.local.usage import Usage
from derive.notes.syntax.grammar import (
    Syntax,
)

Factors = tuple[Syntax, ...]
Operand = tuple[Expr, int]  # and how many factors it takes up


class BaseReader(ABC):
    """`otherwise` takes the second meaning of `a/b c` and `E(x - m)^2`.

    `apart` has the letters that come in two fonts, and those that a prime makes a second letter of.
    """

    def __init__(self, usage: Usage, apart: frozenset[str] = frozenset(), otherwise: bool = False) -> None:
        self.usage, self.apart, self.otherwise = usage, apart, otherwise
        self.ambiguous = False
        self.summed: set[str] = set()  # the indices of the sums around what is being read
        self.shapes: list[tuple[Expr, tuple[Expr, ...]]] = []  # written below a letter, as n × p

    def opaque(self, syntax: Syntax) -> Expr:
        parts = (part for part in syntax.walk() if part.kind == "name")
        names = [name(text) for text in dict.fromkeys(map(key_of, parts))]
        return Expr("opaque", names, f"{syntax.kind} {key_of(syntax)}", syntax.place)

    @abstractmethod
    def read(self, syntax: Syntax) -> Expr: ...

    @abstractmethod
    def sum(self, written: Factors) -> Expr: ...

    @abstractmethod
    def product(self, factors: Factors) -> Expr: ...

    @abstractmethod
    def operand(self, factors: Factors) -> Operand: ...
