"""The author's own evidence that the assumptions can hold."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from derive.check.commands import Consistent
from derive.document.calls.declarations import Declarations
from derive.document.calls.prose import as_prose, check_prose
from derive.document.items import Phrase, Prose, Text
from derive.document.recording.frames import here
from derive.subjects.blocks.syntax import block
from derive.terms.errors import UsageError
from derive.terms.nodes import Symbol, Term, as_term, size_term
from derive.terms.statements import Eq, Statement, as_statement


class Examples(Declarations):
    def consistent(self, *statements: Any, source: Any = None, **values: Any) -> None:
        """The assumptions in force can hold, with these statements: as these values show, or as `source` does."""
        record, place = self.namespace, here()
        record.resume()
        stated = tuple(map(as_statement, statements))
        for statement in stated:
            record.need_in_scope(statement)
        given = {self._fixed_symbol(name): self._matrix(value) for name, value in values.items()}
        credit = as_prose(source, record, place)
        if not (stated or given or credit) or (given and credit):
            raise UsageError("doc.consistent takes an example, as in n=3, X=[[1], [2], [4]], or else source=")
        hints = (*stated, *(equation for pair in given.items() for equation in _equations(*pair)))
        record.add(Text(_sentence(stated, given, credit)))
        words = " ".join(map(str, credit))
        record.later(Consistent(place, hints, words))
        check_prose(credit, record, place)

    def _fixed_symbol(self, name: str) -> Symbol:
        symbol = self.namespace.names.get(name) or self.namespace.names.get(name.removesuffix("_"))
        if not isinstance(symbol, Symbol) or symbol.kind not in ("size", "constant"):
            raise UsageError(f"{name} is not a size or a fixed symbol here: for a random one, pass Dist(u, law)")
        if symbol.over:
            raise UsageError(f"{name} is a family: pass an equation for its members, as in Eq({name}(i), i)")
        return symbol

    def _matrix(self, value: Any) -> Term:
        if not isinstance(value, list | tuple):
            return self.term(value)
        return self.term(block([row if isinstance(row, list | tuple) else [row] for row in value]))


def _equations(symbol: Symbol, value: Term) -> Iterator[Statement]:
    """Entry by entry, since a matrix of numbers does not have the shape of a symbol."""
    if value.fault:
        raise UsageError(value.fault)
    if value.shape == symbol.shape:
        yield Eq(symbol, value)
        return
    if value.op != "block" or not all(cell.is_scalar for cell in value.args):
        raise UsageError(f"write the value of {symbol} as a list of rows of numbers")
    yield from (Eq(size_term(own), size_term(given)) for own, given in zip(symbol.shape, value.shape, strict=True))
    for place, cell in enumerate(value.args):
        row, column = divmod(place, value.data[0])
        yield Eq(Term("entry", (symbol, *map(as_term, (row, column))), ((0, 0), (1, 0))), cell)


def _sentence(stated: tuple[Statement, ...], given: dict[Symbol, Term], credit: Prose) -> Prose:
    parts: list[Prose] = [*((each,) for each in stated), *((symbol, "=", value) for symbol, value in given.items())]
    listed: list[Any] = []
    for place, part in enumerate(parts):
        listed += [*([] if place == 0 else [Phrase("and")] if place == len(parts) - 1 else [","]), *part]
    if not credit:
        return (Phrase("The assumptions can all hold, for example with"), *listed, ".")
    together = (Phrase("together with"), *listed) if listed else ()
    return (Phrase("We take on trust that the assumptions can all hold"), *together, "(", *credit, ").")
