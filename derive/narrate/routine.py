"""The lines between two terms that differ only by routine algebra, once some names are written out."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from derive.narrate.definitions import written_out
from derive.narrate.forms import SUMS, key
from derive.narrate.moves import Line, Reason, Setting, has_binder, length, listed, summands_in
from derive.narrate.sketches import ROUTINES, Sketch
from derive.terms.nodes import Symbol, Term, walk
from derive.terms.statements import Symmetric

_WORDS = {
    "entries": "write the products out entry by entry",
    "sums": "multiply out and sum term by term",
    "traces": "multiply out; the trace is linear and cyclic",
    "exponents": "exponents add",
}


def _symbols(terms: Sequence[Term]) -> list[Symbol]:
    found = {node for term in terms for node in walk(term, unfold=True) if isinstance(node, Symbol)}
    return sorted(found, key=lambda symbol: symbol.serial)


class Routine:
    def __init__(self, setting: Setting, ends: Sequence[Term]) -> None:
        self._setting, self._symbols, self._ends = setting, _symbols(ends), ends

    @cached_property
    def _symmetric(self) -> list[Symbol]:
        squares = [each for each in self._symbols if not each.is_scalar and each.shape[0] is each.shape[1]]
        return [each for each in squares if each.T not in self._ends and self._setting.equal(each.T, each)]

    @cached_property
    def widest(self) -> Sketch:
        """Equal for lines that `between` may join."""
        names = [each for each in (*self._symbols, *self._setting.names) if each.kind == "defined"]
        return Sketch(ROUTINES, set(names), self._symmetric)

    @cached_property
    def in_place(self) -> Sketch:
        """Equal for those that it joins in one line."""
        return Sketch(ROUTINES, (), self._symmetric)

    def between(self, left: Term, right: Term) -> list[Line]:
        """With as few names written out as will do."""
        names = [each for each in _symbols((left, right)) if each.kind == "defined"]
        opened = [] if self.in_place(left) == self.in_place(right) else names
        for name in reversed(opened):
            if _agree(Sketch(ROUTINES, fewer := [x for x in opened if x is not name], self._symmetric), left, right):
                opened = fewer
        (first, out), (last, back) = written_out(left, opened), written_out(right, opened)
        lines = [Line(first, out)] * (first is not left)
        if key(first) != key(last):
            lines.append(Line(last, self.reason(first, last), 4 + (length(first) + length(last)) / 2.5))
        return lines + [Line(right, back)] * (last is not right)

    def reason(self, left: Term, right: Term) -> Reason:
        routines, symmetric = list(ROUTINES), [each for each in self._symmetric if each in _symbols((left, right))]
        if _agree(Sketch((), (), ()), left, right):
            routines, symmetric = [], []
        for routine in routines:
            if _agree(Sketch(fewer := [x for x in routines if x != routine], (), symmetric), left, right):
                routines = fewer
        for matrix in symmetric:
            if _agree(Sketch(routines, (), others := [x for x in symmetric if x is not matrix]), left, right):
                symmetric = others
        if "sums" in routines and has_binder(left) and has_binder(right):
            routines = ["sums"]
        plain = "put over a common denominator" if _has_fractions(left, right) else "multiply out and collect terms"
        return listed([(_WORDS[routines[0]] if routines else plain,), *((Symmetric(each),) for each in symmetric)])


def _agree(sketch: Sketch, left: Term, right: Term) -> bool:
    return sketch(left) == sketch(right)


def _has_fractions(*terms: Term) -> bool:
    return any(k < 0 and base.op in SUMS for term in terms for part in summands_in(term) for base, k in part.scalars)
