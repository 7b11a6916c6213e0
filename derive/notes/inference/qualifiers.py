"""Clauses that claim nothing, and say what another ranges over: `i = 1, ..., n`, `i ≠ j`, "for all β"."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from derive.notes.inference.names import Names
from derive.notes.inference.readings import SideReader
from derive.notes.syntax.clauses import Clause
from derive.notes.syntax.grammar import DOTS, Syntax
from derive.notes.syntax.tokens import Unread
from derive.subjects.logic.syntax import ForAll
from derive.terms.nodes import Symbol, Term, walk
from derive.terms.statements import RELATIONS, Statement, relation, where

_FOR_ALL = re.compile(r"[\s,]*(?:and )?for (?:all|every|each|any)\s*")


@dataclass
class Qualifiers:
    names: Names
    ranges: dict[str, Term] = field(default_factory=dict)
    conditions: list[Clause] = field(default_factory=list)
    variables: list[Symbol] = field(default_factory=list)
    unread: bool = False

    def applied(self, statement: Statement) -> Statement:
        if statement.fault:
            return statement
        free = {index.name: index for index in statement.indices}
        for clause in self.conditions:
            reader = SideReader(self.names, {**self.ranges, **free})
            sides = [reader.side(side.syntax).terms[0] for side in clause.sides]
            for sign, left, right in zip(clause.relations, sides, sides[1:], strict=False):
                if {*left.indices, *right.indices} & {*statement.indices}:
                    statement = where(statement, relation(sign.text, left, right))
        for variable in reversed(self.variables):
            statement = ForAll(variable, statement)
        return statement

    def doubt(self, statement: Statement) -> str | None:
        letters = [index.name for index in statement.indices]
        if self.unread:
            return "the range of an index was not read"
        if len(set(letters)) < len(letters):
            return "one letter is the index of two different axes"
        moments = len(letters) > 1 and any(node.op in ("mean", "cov", "independent") for node in walk(statement))
        return "the indices may be meant to differ" if moments and not self.conditions else None


def main_clauses(names: Names, found: list[Clause]) -> list[tuple[Clause, Qualifiers]]:
    """The other clauses, each with what qualifies it: the qualifiers up to the next row, and any range elsewhere."""
    main: list[tuple[Clause, Qualifiers]] = []
    row: list[Qualifiers] = []
    everywhere = Qualifiers(names)
    premises: list[Clause] = []  # on indices alone, as in "i ≠ j ⇒ …"
    for clause in found:
        if (clause.starts_row and not clause.before) or clause.arrow:
            row = []
        if _is_about_indices(names, clause):
            try:
                ranges = _ranges(names, clause)
            except Unread:
                ranges, everywhere.unread = {}, True
            everywhere.ranges |= ranges or {}
            for qualifiers in row:
                qualifiers.ranges = (ranges or {}) | qualifiers.ranges
                qualifiers.conditions += [clause] * (ranges is None)
            premises += [clause] * (ranges is None and not row)
        elif main and (variables := _variables(names, clause)):
            main[-1][1].variables += variables
        else:
            main.append((clause, Qualifiers(names, conditions=premises if clause.arrow else [])))
            premises = []
            row.append(main[-1][1])
    for _, qualifiers in main:
        qualifiers.ranges, qualifiers.unread = everywhere.ranges | qualifiers.ranges, everywhere.unread
    return main


def _variables(names: Names, clause: Clause) -> list[Symbol]:
    if not _FOR_ALL.fullmatch(clause.before) or any(sign.text != "in" for sign in clause.relations):
        return []
    try:
        terms = [SideReader(names).side(item).terms[0] for item in clause.sides[0].syntax.items]
    except Unread:
        return []
    return [term for term in terms if isinstance(term, Symbol) and term.kind in ("constant", "random")]


def _are_indices(names: Names, syntax: Syntax) -> bool:
    return all(item.kind == "name" and names.is_index_letter(item.text) for item in syntax.items)


def _is_about_indices(names: Names, clause: Clause) -> bool:
    if not clause.relations or not any(_are_indices(names, side.syntax) for side in clause.sides[:2]):
        return False
    if any(part == DOTS for part in clause.sides[-1].syntax.walk()):
        return _are_indices(names, clause.sides[0].syntax) and _listed(clause.sides[-1].syntax).kind == "list"
    return all(sign.text in RELATIONS for sign in clause.relations) and _has_only_indices(names, clause)


def _has_only_indices(names: Names, clause: Clause) -> bool:
    """And sizes and numbers, added and subtracted."""
    parts = [part for side in clause.sides for part in side.syntax.walk()]
    letters = [part.text for part in parts if part.kind == "name"]
    sizes = (getattr(meaning, "size", None) is not None for letter in letters for meaning in names.find(letter))
    plain = all(part.kind in ("name", "number", "sum", "minus", "list") for part in parts)
    known = all(names.is_index_letter(letter) or names.find(letter) for letter in letters)
    likely = any(letter in "ij" or names.declared_index(letter) for letter in letters)
    return plain and known and likely and all(sizes)


def _listed(syntax: Syntax) -> Syntax:
    return syntax.args[0] if syntax.kind == "group" else syntax


def _ranges(names: Names, clause: Clause) -> dict[str, Term] | None:
    """The indices that the clause gives a range; None if it only compares them."""
    sides = [side.syntax for side in clause.sides]
    if (values := _listed(sides[-1])).kind == "list":
        letters, low, high = sides[0], values.args[0], values.args[-1]
    elif [sign.text for sign in clause.relations] == ["le", "le"] and not _are_indices(names, sides[2]):
        low, letters, high = sides
    else:
        return None
    reader = SideReader(names)
    return {letter.text: reader.index(letter.text, low, high) for letter in letters.items}
