"""How many members each letter has, as its sums, its lists and the ranges of its index say."""

from __future__ import annotations

from collections import defaultdict
from contextlib import suppress
from typing import NamedTuple

from derive.notes.local.expressions import COUNTED, INDICES, Expr
from derive.notes.local.families import members_of
from derive.notes.local.reading.reader import Reader
from derive.notes.syntax.clauses import Clause
from derive.notes.syntax.ellipses import is_dots
from derive.notes.syntax.grammar import flat
from derive.notes.syntax.tokens import Unread


class Counts(NamedTuple):
    """What one formula says."""

    sizes: list[tuple[str, Expr]]  # by letter
    ranges: list[tuple[str, Expr]]  # by index
    members: list[tuple[str, str]]  # letters, each with its index


def counts_in(clauses: list[Clause], terms: list[Expr], reader: Reader) -> Counts:
    lone = (atom for term in terms for atom in term.atoms if atom.op == "name" and len(atom.args) == 1)
    found = Counts([], [], [(atom.text, atom.args[0].key) for atom in lone if atom.args[0].key in INDICES])
    for total in (part for term in terms for part in term.parts if part.op in COUNTED and part.args[2:]):
        body, index, first, last = total.args
        found.sizes.extend((letter, last) for letter in sorted(members_of(body, index.key)) if first.text == "1")
    for clause in clauses:
        lists = (part.args for side in clause.sides for part in side.syntax.walk() if part.kind == "list")
        for items in (each for each in lists if each[2:] and is_dots(each[-2])):
            with suppress(Unread):
                start, end = reader.read(items[0]), reader.read(items[-1])
                if start.op == "number" and start.text == "1":
                    found.ranges.append((flat(clause.sides[0].syntax), end))
                elif start.op == "name" and [each.text for each in start.args] == ["1"] and len(end.args) == 1:
                    found.sizes.append((start.text, end.args[0]))
    return found


class SampleSizes:
    def __init__(self) -> None:
        self._sizes: dict[str, dict[str, Expr]] = defaultdict(dict)
        self._before: list[tuple[str, str]] = []

    def note(self, counts: Counts) -> None:
        """A range may stand in a formula of its own, after the one that it is about."""
        members, self._before = counts.members or self._before, counts.members
        ranged = [(letter, size) for index, size in counts.ranges for letter, own in members if own == index]
        for letter, size in (*counts.sizes, *ranged):
            self._sizes[letter][size.key] = size

    def settled(self) -> dict[str, Expr]:
        """Of the letters that the notes give only one."""
        return {letter: size for letter, sizes in self._sizes.items() if len(sizes) == 1 for size in sizes.values()}
