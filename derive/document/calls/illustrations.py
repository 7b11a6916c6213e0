"""The calls for worked numbers, pictures and tables."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from os import PathLike
from typing import Any

from derive.check.commands import Evaluate
from derive.document.calls.declarations import Declarations
from derive.document.calls.prose import as_prose, check_prose
from derive.document.calls.steps import check_later, new_step
from derive.document.items import Projection, SymbolTable, Text, Values
from derive.document.recording.frames import beside_source, here
from derive.terms.errors import UsageError
from derive.terms.families import Family, table_of
from derive.terms.nodes import Symbol
from derive.terms.sizes import ONE
from derive.terms.statements import Eq, InColumnSpace

MAX_DIGITS = 15


class Illustrations(Declarations):
    def data(
        self,
        file: str | PathLike[str] | None = None,
        /,
        *,
        missing: str | None = None,
        decimal: str | None = None,
        base_levels: Mapping[str, Any] | None = None,
        summary_rows: Collection[int] | None = None,
        **values: Any,
    ) -> None:
        """Numbers for declared symbols, by name. With a CSV file, each value lists columns of that file."""
        record = self.namespace
        record.resume()
        if not values or not isinstance(file, str | PathLike | None):
            raise UsageError("write doc.data(X=[[1, 2], [1, 3]], Y=[4, 5]), or doc.data('file.csv', X=[1, 'x'], Y='y')")
        _check_options(missing, decimal, base_levels, summary_rows)
        record.data = {}  # if these data are refused, no later value may come from earlier ones
        wanted = {self._declared(name): value for name, value in values.items()}
        if file is None:
            from derive.document.data.arrays import from_arrays

            if (decimal, base_levels, summary_rows) != (None, None, None):
                raise UsageError("decimal=, base_levels= and summary_rows= are for data from a file")
            record.data, sentences = from_arrays(wanted, drop=missing == "drop")
        else:
            from derive.document.data.columns import from_file

            path = beside_source(file)
            record.files.append(path)
            record.data, sentences = from_file(
                path,
                wanted,
                drop=missing == "drop",
                decimal=decimal,
                base_levels=base_levels or {},
                summary_rows=summary_rows,
            )
        if sentences:
            record.add(Text(tuple(sentences)))

    def _declared(self, name: str) -> Symbol:
        symbol = self.namespace.names.get(name) or self.namespace.names.get(name.removesuffix("_"))
        if not isinstance(symbol, Symbol) or symbol.kind in ("defined", "index"):
            raise UsageError(f"data are for declared symbols, and {name} is not one")
        return table_of(symbol) if isinstance(symbol, Family) else symbol

    def values(self, *terms: Any, digits: int = 4) -> None:
        """The terms with their values on the latest data, which must meet the assumptions in force."""
        record, place = self.namespace, here()
        written = tuple(map(self.term, terms))
        if not written or not record.data:
            raise UsageError("doc.values takes one or more terms, after doc.data has given the numbers")
        if type(digits) is not int or not 1 <= digits <= MAX_DIGITS:
            raise UsageError(f"digits= is a whole number from 1 to {MAX_DIGITS}")
        item, record.needs_checker = Values([], place, digits), True
        record.add(item)
        record.later(Evaluate(place, written, record.data), item=item)

    def projection(self, response: Any, fitted: Any, design: Any, *, caption: Any = None) -> None:
        """A picture of `fitted` as the projection of `response` on the columns of `design`, which is checked."""
        record, place = self.namespace, here()
        y, y_hat, x = self.term(response), self.term(fitted), self.term(design)
        if y.shape[1] is not ONE:
            raise UsageError("doc.projection takes a column, its projection, and the matrix that it is projected on")
        steps = [new_step(each, record, None, None) for each in (InColumnSpace(y_hat, x), Eq(x.T * (y - y_hat), 0))]
        words = as_prose(caption, record, place)
        record.add(Projection(y, y_hat, x, steps, words))
        for step in steps:
            check_later(step, record)
        check_prose(words, record, place)

    def symbols(self) -> None:
        """A table of the names in scope here, with their shapes and meanings."""
        self.namespace.add(SymbolTable(list(self.namespace.names.values())))


def _check_options(missing: object, decimal: object, base_levels: object, summary_rows: object) -> None:
    if not (missing is None or (isinstance(missing, str) and missing == "drop")):
        raise UsageError("write missing='drop'; data for a symbol of that name are given as missing_=")
    if not (decimal is None or (isinstance(decimal, str) and decimal in (".", ","))):
        raise UsageError("write decimal='.' or decimal=','; data for a symbol of that name are given as decimal_=")
    if not isinstance(base_levels, Mapping | None):
        raise UsageError("base_levels= gives a level for a heading, as in base_levels={'region': 'north'}")
    lines = () if summary_rows is None else summary_rows
    if not isinstance(lines, list | tuple | set | range) or any(type(line) is not int for line in lines):
        raise UsageError("summary_rows= lists lines of the file by their numbers, as in summary_rows=[52, 53]")
