"""What the readers of all kinds of syntax share: the names in force, bound letters, and doubts."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import NamedTuple, TypeVar

from derive.notes.inference.names import Names
from derive.notes.syntax.grammar import Syntax
from derive.notes.syntax.tokens import Unread
from derive.terms.errors import UsageError
from derive.terms.nodes import Function, Node, Symbol, Term, size_term
from derive.terms.sizes import ONE, Size
from derive.terms.statements import Law

MAX_READINGS = 24
_Node = TypeVar("_Node", bound=Node)


class Reading(NamedTuple):
    terms: list[Term]
    doubt: str | None  # why the writer may have meant none of them


class Reader(ABC):
    def __init__(self, names: Names, bound: dict[str, Term] | None = None) -> None:
        self.names, self.bound = names, dict(bound or {})
        self.doubt: str | None = None
        self.dotted = False  # among dots, a number in a subscript is surely a position
        self.guess: str | None = None  # why the writer may have meant something else, if the shapes do not fit
        self._reads = 0
        self._written: list[int] = []  # the lengths of the matrices that are written out

    def side(self, syntax: Syntax, doubt: str | None = None) -> Reading:
        self.doubt, self.dotted = doubt, self.dotted or any(part.kind == "dots" for part in syntax.walk())
        parts = list(syntax.walk())
        self._written = sorted({len(part.args) for part in parts if part.kind in ("matrix", "row")} - {1})
        marks = {part.args[1].text for part in parts if part.kind == "sup"}
        self.guess = "a prime may be part of a name" if "'" in marks and marks & {"T", "⊤"} else None
        try:
            terms = self.read(syntax)
        except UsageError as problem:
            raise Unread(str(problem)) from None
        return Reading(terms, self.doubt or (self.guess if terms[0].fault else None))

    def suspect(self, doubt: str | None) -> None:
        self.doubt = self.doubt or doubt

    def best(self, nodes: Iterable[_Node]) -> list[_Node]:
        """Those whose shapes fit, or else the first."""
        every = list(dict.fromkeys(islice(nodes, MAX_READINGS**2)))
        fitting = [node for node in every if not node.fault]
        if len(fitting) > MAX_READINGS:
            self.suspect("it can be read in too many ways")
        return fitting[:MAX_READINGS] or every[:1]

    def each(self, syntax: Syntax, build: Callable[[Term], Term]) -> list[Term]:
        return self.best(map(build, self.read(syntax)))

    @contextmanager
    def binding(self, key: str, term: Term) -> Iterator[None]:
        outer, self.bound = self.bound, {**self.bound, key: term}
        try:
            yield
        finally:
            self.bound = outer

    @abstractmethod
    def read(self, syntax: Syntax) -> list[Term]:
        """Every reasonable reading."""

    @abstractmethod
    def laws(self, syntax: Syntax) -> list[Law]:
        """Every reading of it as a law, if it is one."""

    def known(self, key: str, bold: bool = False, *, ahead: bool = False) -> list[Term]:
        """The terms that a whole spelling names."""
        if key in self.bound:
            return [self.bound[key]]
        terms: list[Term] = []
        for meaning in self.names.find(key, bold) or (self.names.find_ahead(key) if ahead else []):
            if isinstance(meaning, Symbol):
                self.suspect(self.names.doubts.get(meaning))
                terms.append(meaning)
            elif isinstance(meaning, Function):
                self.suspect(f"{meaning.name} is a function, and is given no argument")
                terms.append(meaning(meaning.parameter))
        return terms

    def sized(self, build: Callable[[Term], Term]) -> list[Term]:
        """Something written without its size, at each size that the model or a written matrix has."""
        sizes = [*(self.names.sizes or [ONE]), *map(Size.of, () if self.dotted else self._written)]
        return [build(size_term(size)) for size in dict.fromkeys(sizes)]

    def counter(self) -> str:
        return f"#{len(self.bound)}"

    def run(self, run: Syntax, build: Callable[[Term, Symbol], Term]) -> list[Term]:
        """What dots stand for, given the operator that lays out or adds the general entry."""
        general, first, last = run.args
        low, high = self.size(first), self.size(last)
        taken = {part.text for part in general.walk()} | {getattr(term, "name", "") for term in self.bound.values()}
        free = [letter for letter in "ijklmrst" if letter not in taken] or [run.text]
        declared = (i for letter in free if (i := self.names.declared_index(letter)) and i.high.size is high.size)
        index = self.names.index(next((i.name for i in declared), free[0]), low, high)
        with self.binding(run.text, index):
            return self.each(general, lambda term: build(term, index))

    def index(self, letter: str, low: Syntax, high: Syntax) -> Symbol:
        return self.names.index(letter, self.size(low), self.size(high))

    def size(self, syntax: Syntax) -> Term:
        term = self.read(syntax)[0]
        if term.size is None or (term.indices and syntax.kind != "sub"):  # m_g is the size of a group
            raise Unread(f"{term} is not a size")
        return term
