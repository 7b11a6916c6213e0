"""Every reasonable reading of a piece of syntax, as terms. Readings whose shapes fit push out those that do not."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from itertools import islice
from typing import NamedTuple, TypeVar

from derive.notes import matrices, products, scripts
from derive.notes.ellipses import collapsed
from derive.notes.grammar import Syntax
from derive.notes.names import Names, shown
from derive.notes.tokens import Unread
from derive.terms import operators as op
from derive.terms.errors import LimitError, UsageError
from derive.terms.nodes import Function, Node, Symbol, Term, fitted, number, size_term
from derive.terms.sizes import ONE

MAX_READINGS = 24
MAX_READS = 20_000  # of parts of one side: nested ambiguities multiply
MAX_DIGITS = 100
_Node = TypeVar("_Node", bound=Node)


class Reading(NamedTuple):
    terms: list[Term]
    doubt: str | None  # why the writer may have meant none of them


class Reader:
    """Reads one side."""

    def __init__(self, names: Names, bound: dict[str, Term] | None = None) -> None:
        self.names, self.bound = names, dict(bound or {})
        self.doubt: str | None = None
        self.dotted = False  # among dots, a number in a subscript is surely a position
        self._reads = 0

    def side(self, syntax: Syntax, doubt: str | None = None) -> Reading:
        self.doubt, self.dotted = doubt, self.dotted or any(part.kind == "dots" for part in syntax.walk())
        try:
            terms = self.read(syntax)
        except UsageError as problem:
            raise Unread(str(problem)) from None
        return Reading(terms, self.doubt)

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

    def read(self, syntax: Syntax) -> list[Term]:
        args, self._reads = syntax.args, self._reads + 1
        if self._reads > MAX_READS:
            raise LimitError("it can be read in too many ways")
        match syntax.kind:
            case "name":
                return self.name(syntax)
            case "number":
                return self.number(syntax)
            case "sum":
                return self.sum(args)
            case "product" | "frac" | "big":
                return products.read(self, syntax.factors)
            case "sub" | "sup":
                return scripts.read(self, syntax)
            case "group":
                return matrices.group(self, syntax)
            case "matrix":
                return matrices.read(self, syntax)
            case "sqrt":
                return self.each(args[0], op.sqrt)
            case "norm":
                return self.each(args[0], op.norm)
            case "abs":
                return self.best(reading for term in self.read(args[0]) for reading in self.bars(term))
            case "at":
                return self.evaluated(*args)
            case "unreadable":
                raise Unread(syntax.text)
            case "given":
                raise Unread("conditioning is read only in a law")
        raise Unread(f"{_KINDS.get(syntax.kind, 'this')} is not a term")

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

    def name(self, syntax: Syntax) -> list[Term]:
        key = syntax.text
        if terms := self.known(key, syntax.bold):
            return terms
        if key in ("I", "bb:I"):
            return self.sized(op.I)
        if terms := self.known(key, ahead=True) or scripts.whole_family(self, key):
            return terms
        if key == "pi":
            return [op.pi]
        if squares := self.known(f"{key}^2", ahead=True):
            return self.best(map(op.sqrt, squares))
        if key.startswith("bar:") and (columns := self.known(key[4:])) and columns[0].shape[1] is ONE:
            return [self.average(columns[0], key)]
        raise Unread(f"{shown(key)} is not declared", unknown=key)

    def average(self, column: Term, key: str) -> Term:
        if column.is_scalar:
            raise Unread(f"{shown(key)} is not declared", unknown=key)
        self.suspect(f"{shown(key)} is not declared, and was taken for the average of the entries")
        index = self.names.index_over("i", column.shape[0])
        return op.Sum(column[index], index) / size_term(column.shape[0])

    def sized(self, build: Callable[[Term], Term]) -> list[Term]:
        """Something written without its size, at each size that the model has."""
        return [build(size_term(size)) for size in self.names.sizes or [ONE]]

    def number(self, syntax: Syntax) -> list[Term]:
        if len(syntax.text) > MAX_DIGITS:
            raise Unread(f"a number has more than {MAX_DIGITS} digits")
        plain = number(Fraction(syntax.text))
        if plain.data.denominator > 4:
            self.suspect(f"{syntax.text} may be rounded")
        return [*self.sized(op.ones), plain] if syntax.bold and syntax.text == "1" else [plain]

    def bars(self, term: Term) -> list[Term]:
        if term.is_scalar:
            return [op.norm(term)]
        return [op.norm(term) if ONE in term.shape else op.det(term)]

    def sum(self, written: tuple[Syntax, ...]) -> list[Term]:
        parts, doubt = collapsed(written, self.counter())
        self.suspect(doubt)
        totals: list[Term] = []
        summed: set[Symbol] = set()
        for part in parts:
            inner = part.args[0] if part.kind == "run" else part
            negative = inner.kind == "minus"
            inner = inner.args[0] if negative else inner
            if part.kind == "run":
                terms = self.run(part._replace(args=(inner, *part.args[1:])), op.Sum)
            else:
                terms = self.read(inner)
            if summed and summed & terms[0].symbols:
                self.suspect("a sum may reach further than the next + or −")
            if any(factor.kind == "big" for factor in inner.factors):
                summed |= {arg for arg in _spine(terms[0]) if arg.op == "sum" for arg in arg.args[1].indices}
            if totals:
                totals = self.best(_added(total, term, negative) for total in totals for term in terms)
            else:
                totals = [-term for term in terms] if negative else terms
        return totals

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

    def size(self, syntax: Syntax) -> Term:
        term = self.read(syntax)[0]
        if term.size is None or term.indices:
            raise Unread(f"{term} is not a size")
        return term

    def evaluated(self, body: Syntax, point: Syntax) -> list[Term]:
        if point.kind != "relation" or point.text != "eq":
            raise Unread("a bar with a subscript needs an equation under it")
        variable = self.read(point.args[0])[0]
        values = self.read(point.args[1])
        return self.best(products.put(term, variable, value) for term in self.read(body) for value in values)


_KINDS = {"list": "a list", "dots": "a row of dots", "relation": "a relation in brackets", "sign": "a lone sign"}


def _spine(term: Term) -> Iterator[Term]:
    while term.op == "mul":
        yield term.args[1]
        term = term.args[0]
    yield term


def _added(left: Term, right: Term, negative: bool) -> Term:
    left, right = fitted(left, right.shape), fitted(right, left.shape)
    # A scalar added to a column stands for that multiple of the ones.
    if left.is_scalar and not right.is_scalar and right.shape[1] is ONE:
        left = left * op.ones(size_term(right.shape[0]))
    elif right.is_scalar and not left.is_scalar and left.shape[1] is ONE:
        right = right * op.ones(size_term(left.shape[0]))
    return left - right if negative else left + right
