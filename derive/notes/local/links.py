"""The steps of a formula as expressions: one link for each relation sign."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from derive.notes.inference.names import key_of
from derive.notes.local.expressions import INDICES, Expr, relation
from derive.notes.local.families import any_member
from derive.notes.local.reading.reader import Reader
from derive.notes.local.usage import Usage, second_points
from derive.notes.syntax.clauses import Clause, Side
from derive.notes.syntax.grammar import DOTS, Syntax
from derive.notes.syntax.tokens import Token, Unread
from derive.terms.statements import RELATIONS

_EQUALITIES = ("eq", "define", "impose")
_LAWS = ("sim", "iid")
_IN_PROBABILITY, _IN_DISTRIBUTION = ("→p", "→as"), ("→d", "→l")
MAX_PARTS = 600


@dataclass(eq=False)
class Link:
    clause: Clause
    sign: Token
    head: bool  # it starts its chain
    statement: Expr | None = None
    otherwise: Expr | None = None  # its other reading, if it has one
    law: Expr | None = None  # what it says of the subject of its chain, where `statement` compares two laws
    trouble: str = ""
    doubt: str | None = None
    left: Expr | None = None
    right: Expr | None = None
    first: bool = False  # in its formula


def in_two_fonts(clauses: list[Clause]) -> frozenset[str]:
    """Small letters that one side has both in bold and not, and that are therefore two names."""
    found: set[str] = set()
    for side in (side for clause in clauses for side in clause.sides):
        pairs = zip(side.tokens, [*side.tokens[1:], None], strict=False)
        alone = [token for token, after in pairs if token.kind == "name" and not (after and after.kind == "_")]
        found |= {each.text for each in alone if each.bold} & {each.text for each in alone if not each.bold}
    return frozenset(text for text in found if text.islower())


def is_range(clause: Clause) -> bool:
    """Whether it only says what an index or a letter ranges over."""
    if all(sign.text == "in" for sign in clause.relations):
        return True
    first, last = clause.sides[0].syntax, clause.sides[-1]
    indices = all(item.kind == "name" and key_of(item) in INDICES for item in first.items)
    dotted = any(token.kind == "…" for token in last.tokens) and all(
        token.kind not in ("_", "^") for token in last.tokens
    )
    return (indices and (dotted or last.syntax.kind == "list" or last.syntax.text in INDICES)) or (
        dotted and first.kind == "name" and last.syntax.kind == "list"
    )


class Links:
    def __init__(self, usage: Usage, clauses: list[Clause]) -> None:
        primed = second_points([side.syntax for clause in clauses for side in clause.sides]) if usage.primed else ()
        self.usage, self.apart = usage, in_two_fonts(clauses) | {f"{letter}'" for letter in primed}
        self.reader = Reader(usage, self.apart)
        self._read: dict[Side, Expr | Unread] = {}
        self._ambiguous: set[Side] = set()
        self.found = [
            link for clause in clauses if clause.relations and not is_range(clause) for link in self.chain(clause)
        ]
        for link in self.found[:1]:
            link.first = True

    def side(self, side: Side) -> Expr:
        if side not in self._read:
            self.reader.ambiguous = False
            try:
                self._read[side] = self.reader.read(side.syntax) if side.tokens else Unread("a side is missing")
            except Unread as problem:
                self._read[side] = problem
            self._ambiguous |= {side} if self.reader.ambiguous else set()
        if isinstance(found := self._read[side], Unread):
            raise found
        if len(found.parts) > MAX_PARTS:
            raise Unread("it is too long")
        return found

    def terms(self, clauses: list[Clause]) -> Iterator[Expr]:
        """The sides that can be read."""
        for side in (side for clause in clauses for side in clause.sides):
            with suppress(Unread):
                yield self.side(side)

    def chain(self, clause: Clause) -> Iterator[Link]:
        subject: Syntax | None = None
        for at, sign in enumerate(clause.relations):
            left, right = clause.sides[at : at + 2]
            if at and left.syntax == DOTS and sign.text == clause.relations[at - 1].text:
                left = clause.sides[at - 1]  # a = … = b
            link = Link(clause, sign, not (at or clause.resumed), doubt=left.doubt or right.doubt)
            try:
                distributed = sign.text in _LAWS or sign.sign in _IN_DISTRIBUTION
                law = self.reader.law(right.syntax) if distributed or self.reader.law(left.syntax) else None
                subject = (subject or left.syntax) if law and (distributed or sign.text in _EQUALITIES) else None
                if law and sign.sign in _IN_DISTRIBUTION:
                    link.left, subject = Expr("limit", [self.side(left)]), None
                    link.statement = Expr("dist", (link.left, law, Expr("given")))
                elif law and subject:
                    self.lawful(link, subject, left.syntax, law)
                else:
                    self.related(link, left, right)
            except Unread as problem:
                link.trouble = str(problem)
            if right.tokens and sign.text != "in":
                yield link

    def lawful(self, link: Link, subject: Syntax, left: Syntax, law: Expr) -> None:
        before = None if link.head else self.reader.law(left)
        if not (before and subject is left):
            term, given = (subject.args[0], subject.args[1].items) if subject.kind == "given" else (subject, ())
            conditions = Expr("given", list(map(self.reader.read, given)))
            listed = term.kind == "list" and any(item.kind == "dots" for item in term.args)
            read = any_member(self.reader.read(term.args[0])) if listed else self.reader.read(term)
            link.statement = Expr("dist", (read, law, conditions))
        if before and (before.text, len(before.args)) == (law.text, len(law.args)):
            pairs = [
                relation("eq", *pair) for pair in zip(before.args, law.args, strict=True) if pair[0].key != pair[1].key
            ]
            link.law, link.statement = (
                link.statement,
                pairs[0] if len(pairs) == 1 else Expr("all", pairs or [relation("eq", law.args[0], law.args[0])]),
            )
        if link.statement is None:
            raise Unread("these laws are not of one kind")

    def variables(self, clause: Clause) -> tuple[Expr, ...]:
        """Those of the density that a chain starts with."""
        start = self.side(clause.sides[0])
        found = (
            start.args[1 : 1 + int(start.text[:-1] or len(start.args))]
            if start.op == "call" and start.text != "binds"
            else ()
        )
        return tuple(atom for each in found for atom in each.atoms if atom.op == "name")

    def related(self, link: Link, left: Side, right: Side) -> None:
        sign = link.sign
        if left.syntax.kind == right.syntax.kind == "given":  # terms that are equal are so given anything
            for side in (left, right):
                self._read[side] = self.reader.read(side.syntax.args[0])
        with suppress(Unread):
            link.right = self.side(right)
        link.left = self.side(left)
        name = "eq" if sign.text in _EQUALITIES else "approx" if sign.sign == "≈" else sign.text
        if sign.sign in _IN_PROBABILITY:
            link.left, name = Expr("limit", [link.left]), "eq"
        if sign.sign.startswith("∝") and (variables := self.variables(link.clause)):
            link.statement = Expr("relation", (link.left, self.side(right), *variables), "proportional")
            return
        if name not in (*RELATIONS, "approx"):
            raise Unread(
                "this law is not one that derive reads"
                if name in _LAWS
                else "this kind of relation is not one that derive checks"
            )
        link.statement = relation(name, link.left, self.side(right))
        if name == "approx" and link.statement.keys - {"pi"}:
            link.statement = None
            raise Unread("an approximation is checked only between numbers")
        if self._ambiguous & {left, right} and sign.sign not in _IN_PROBABILITY:
            other = Reader(self.usage, self.apart, otherwise=True)
            link.otherwise = relation(name, other.read(left.syntax), other.read(right.syntax))
