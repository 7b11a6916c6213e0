"""Every reasonable reading of a piece of syntax, as terms. Readings whose shapes fit push out those that do not."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from derive import manifest as op
from derive.notes.inference import laws, matrices, patterns, products, scripts
from derive.notes.inference.names import shown
from derive.notes.inference.reader import Reader
from derive.notes.syntax.ellipses import collapsed
from derive.notes.syntax.grammar import Syntax
from derive.notes.syntax.tokens import Unread
from derive.terms.errors import LimitError
from derive.terms.nodes import Symbol, Term, fitted, number, size_term
from derive.terms.sizes import ONE
from derive.terms.statements import Law

MAX_READS = 20_000  # of parts of one side: nested ambiguities multiply
MAX_DIGITS = 100


class SideReader(Reader):
    """Reads one side, handing each kind of syntax to the module that knows it."""

    def read(self, syntax: Syntax) -> list[Term]:
        self._reads += 1
        if self._reads > MAX_READS:
            raise LimitError("it can be read in too many ways")
        if not (declared := list(patterns.terms(self, syntax))):
            return self.usual(syntax)
        options = patterns.beside(self, declared, lambda: [(self.usual(syntax), 1)])
        return self.best(term for terms, _ in options for term in terms)

    def laws(self, syntax: Syntax) -> list[Law]:
        return laws.alone(self, syntax)

    def usual(self, syntax: Syntax) -> list[Term]:
        """The readings that no subject's pattern gives."""
        args = syntax.args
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
                terms = self.run(part.changed(args=(inner, *part.args[1:])), op.Sum)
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
