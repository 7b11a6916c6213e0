"""Matrices and lists that are written out, with or without dots."""

from __future__ import annotations

from contextlib import suppress

from derive.notes.local.expressions import INDICES, Expr, block, name, number
from derive.notes.local.reading.base import BaseReader, Factors
from derive.notes.syntax.ellipses import collapsed, is_dots
from derive.notes.syntax.grammar import (
    Syntax,
    stem,
)
from derive.notes.syntax.tokens import Unread


class Matrices(BaseReader):
    def group(self, syntax: Syntax) -> Expr:
        inner = syntax.args[0]
        if syntax.text == "⟨":
            return (
                Expr("dot", list(map(self.read, inner.args)), "inner") if len(inner.items) == 2 else self.opaque(syntax)
            )
        if inner.kind == "list" and syntax.text != "\\{":
            return self.matrix(syntax, [[cell] for cell in inner.args] if inner.text == ";" else [inner.args], "list")
        if inner.kind == "product" and inner.text == " " and all(stem(each).kind == "name" for each in inner.args):
            return self.matrix(syntax, [inner.args])
        if syntax.text == "[" and _are_parts_of_one(inner.factors):
            self.ambiguous = True
            if self.otherwise:
                return self.matrix(syntax, [inner.args])
        return self.opaque(syntax) if inner.kind in ("list", "given", "relation", "versus") else self.read(inner)

    def matrix(self, syntax: Syntax, rows: list[Factors] | list[list[Syntax]], text: str = "") -> Expr:
        cells = [cell for row in rows for cell in row]
        if any(all(map(is_dots, row)) for row in rows):
            return self.stacked([Syntax("row", tuple(row)) for row in rows]) or self.opaque(syntax)
        if len(rows) == 1 and any(map(is_dots, cells)):
            return self.abreast(cells, text) or self.opaque(syntax)
        if len({len(row) for row in rows}) > 1 or any(part.kind == "dots" for cell in cells for part in cell.walk()):
            return self.opaque(syntax)
        if len(cells) == 1:
            return self.read(cells[0])
        return Expr("block", block([list(map(self.read, row)) for row in rows]).args, text)

    def stacked(self, rows: list[Syntax]) -> Expr | None:
        """One general row, from the first to the nth, with any others above and below."""
        index = min(INDICES - {part.text for row in rows for part in row.walk()}, default="#")
        found: list[Expr] = []
        with suppress(Unread):
            parts, doubt = collapsed(rows, index)
            for part in parts:
                cells = part.args[0].args if part.kind == "run" else part.args
                if doubt or any(map(is_dots, cells)) or (part.kind == "run" and part.args[1].text not in ("0", "1")):
                    return None
                row = self.matrix(part, [cells])
                if part.kind == "run":
                    found += [row.substituted({index: number(0)})] * (part.args[1].text == "0")
                    row = Expr("stack", (row, name(index), number(1), self.read(part.args[2])))
                found.append(row)
            return block([[row] for row in found]) if found[1:] else found[0]
        return None

    def abreast(self, cells: list[Syntax], text: str) -> Expr | None:
        """Entries with dots between them. A list may be meant as a column."""
        found = self.stacked([Syntax("row", (cell,)) for cell in cells])
        if found is None:
            return None
        parts = [row.args[0] for row in found.args] if found.op == "block" else [found]
        return Expr(
            "block",
            block([[Expr("stack", each.args, "across") if each.op == "stack" else each for each in parts]]).args,
            text,
        )


def _are_parts_of_one(factors: Factors) -> bool:
    """[X_1 X_2] may be a partition."""
    letters = {stem(each).text for each in factors}
    return (
        len(factors) > 1
        and len(letters) == 1
        and min(letters)[:1].isupper()
        and all(each.kind == "sub" for each in factors)
    )
