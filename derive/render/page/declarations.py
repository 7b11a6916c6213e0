"""What declaring a symbol takes for granted, in words. All of it is in force, so the page must say it."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress
from typing import TYPE_CHECKING

from derive.document.page.mentions import Tails, formulas
from derive.document.recording.record import size_conditions
from derive.render.formula.boxes import Box, fence, joined, operation
from derive.render.formula.printer import Printer
from derive.render.formula.statements import formula, index_range
from derive.render.page.blocks import Prose
from derive.render.page.wording import Piece, series, spaced
from derive.terms.nodes import Function, Symbol, Term, size_term, walk
from derive.terms.registry import MOMENTS
from derive.terms.sizes import ONE, SCALAR, Shape, Size
from derive.terms.statements import Law

if TYPE_CHECKING:
    from derive.document.handout import Handout


class Declaring:
    def __init__(self, handout: Handout, printer: Printer) -> None:
        self.printer, self._origins, self._tails = printer, handout.namespace.origins, Tails(handout.items)
        nodes = (node for whole in formulas(handout.items) for node in walk(whole, unfold=True))
        by_chance = any(n.random or n.op in (*MOMENTS, "independent") or isinstance(n, Law) for n in nodes)
        self._fixed = "fixed" * by_chance

    def sentence(self, symbols: Sequence[Symbol], opening: str) -> Prose:
        """As in "Let A be an n × n matrix", or "Here A is …"."""
        groups: dict[tuple[object, ...], list[Symbol]] = {}
        for s in symbols:
            groups.setdefault((s.kind, s.shape, s.positive, s.meaning, self._moments(s)), []).append(s)
        clauses: list[list[Piece]] = []
        for group in groups.values():
            many = len(group) > 1
            verb = ("" if clauses else "be") if opening == "Let" else "are" if many else "is"
            meaning = ["(", group[0].meaning, ")"] if group[0].meaning else []
            names = series([[self.printer(s)] for s in group])
            clauses.append([*names, *meaning, verb, *self._described(group[0], many=many)])
        sentence = [opening, *series(clauses, ", and" if len(clauses) > 2 else "and")]
        if needed := size_conditions(symbols):
            sentence += [", with", *series([[formula(self.printer, condition)] for condition in needed])]
        return spaced([*sentence, "."])

    def origins(self, lengths: Sequence[Size]) -> Prose:
        shown = series([[self.printer(size_term(length))] for length in lengths], "or")
        return spaced(["Wherever there are", *shown, "rows, columns or entries, they are numbered from 0."])

    def in_table(self, subject: Symbol | Function) -> Prose:
        if isinstance(subject, Symbol) and subject.kind == "index":
            return spaced(["index,", index_range(self.printer, [subject])])
        if isinstance(subject, Symbol) and subject.kind == "size":
            return spaced(["positive integer"])
        term = subject if isinstance(subject, Symbol) else subject.body
        positive = isinstance(subject, Symbol) and subject.positive
        shape = self._dimensions(term.shape) if not term.is_scalar else "positive scalar" if positive else "scalar"
        chance = "random" if term.random else self._fixed
        moments = self._moments(subject) if isinstance(subject, Symbol) else ""
        return spaced([shape, self._numbering(term), chance and f", {chance}", moments])

    def _described(self, symbol: Symbol, *, many: bool) -> list[Piece]:
        rows, columns = symbol.shape
        article, plural = ("", "s") if many else ("a", "")
        if symbol.kind == "size":
            return [article, f"positive integer{plural}"]
        chance, after = "random" if symbol.random else self._fixed, [self._numbering(symbol), self._moments(symbol)]
        if symbol.shape == SCALAR:
            noun = "variable" if symbol.random else "positive number" if symbol.positive else "real number"
            return [article, chance, noun + plural, *after]
        if columns is ONE:
            return [article, chance, f"vector{plural} of length", self.printer(size_term(rows)), *after]
        vowel = rows.number in (8, 11, 18) or (len(rows.parts) == 1 and str(rows)[0] in "aefhilmnorsxAEFHILMNORSX")
        article += "n" * (vowel and not many and not chance)
        return [article, chance, self._dimensions(symbol.shape), "matrices" if many else "matrix", *after]

    def _moments(self, symbol: Symbol) -> str:
        if symbol.kind != "random" or not symbol.moments or symbol in self._tails.heavy - self._tails.light:
            return ""
        return "with finite moments" + " (except under a t or F law)" * (symbol in self._tails.heavy)

    def _numbering(self, term: Term) -> str:
        from_zero = [size is not ONE and self._origins.get(size) == 0 for size in term.shape]
        axes = "" if term.shape[1] is ONE else " and ".join(compress(("rows", "columns"), from_zero)) + " "
        return f"({axes}numbered from 0)" * any(from_zero)

    def _dimensions(self, shape: Shape) -> Box:
        lengths = [(self.printer(size_term(size)), len(size.parts) > 1) for size in shape]
        return joined((fence(box) if is_sum else box for box, is_sum in lengths), operation(r"\times"))
