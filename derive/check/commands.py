"""What there is to check, as data. Two commands are equal if they ask the same, wherever they were written."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from fractions import Fraction
from typing import Any

from derive.check.places import Place, Span
from derive.terms.namespace import Namespace
from derive.terms.nodes import Function, Node, Symbol, Term
from derive.terms.statements import Statement


@dataclass(eq=False, repr=False)
class Command:
    place: Place = field(compare=False)

    # These are written once: to have them made for each kind of command slows every start.
    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self._asked() == other._asked()

    def __hash__(self) -> int:
        return hash(self._asked())

    def __repr__(self) -> str:
        return f"{type(self).__name__}{self._asked()}"

    def _asked(self) -> tuple[Any, ...]:
        return tuple([getattr(self, each.name) for each in fields(self) if each.compare])

    @property
    def span(self) -> Span | None:
        return self.place.span


# Hypotheses and names


@dataclass(eq=False, repr=False)
class Assume(Command):
    statement: Statement


class Cite(Assume):
    """Assume it, unless the refuter breaks it."""


@dataclass(eq=False, repr=False)
class Consistent(Command):
    """The assumptions can hold together with these hints: by an example, or on the word of the source."""

    hints: tuple[Statement, ...]
    source: str


@dataclass(eq=False, repr=False)
class Define(Command):
    subject: Symbol | Function


@dataclass(eq=False, repr=False)
class Require(Command):
    """A condition that is reported only if it fails."""

    statement: Statement
    reason: str


@dataclass(eq=False, repr=False)
class Mention(Command):
    """A term among words, whose shapes must fit."""

    node: Node


# Steps


@dataclass(eq=False, repr=False)
class Prove(Command):
    statement: Statement
    after: Statement | None = None  # the link before it in a chain
    after_line: int = field(default=0, compare=False)


@dataclass(eq=False, repr=False)
class Remark(Command):
    """A statement among words: an assumption in force, or else one more step."""

    statement: Statement
    keep: bool  # whether later steps may use it


@dataclass(eq=False, repr=False)
class Justify(Command):
    """The reason for an implication, which may draw on its premise."""

    statement: Statement
    premise: Statement


@dataclass(eq=False, repr=False)
class EndChain(Command):
    """If its links are proved, what they say of its two ends becomes a fact."""

    links: tuple[Statement, ...]


@dataclass(eq=False, repr=False)
class Bridge(Command):
    """If these links are proved, so must be what they say across terms that may not exist."""

    links: tuple[Statement, ...]
    bridges: tuple[Statement, ...]


@dataclass(eq=False, repr=False)
class Evaluate(Command):
    """Its answer is the values of the terms on the data."""

    terms: tuple[Term, ...]
    data: Mapping[Symbol, list[list[Fraction]]]


# Theorems


class Enter(Command):
    """Until the matching `Leave`, assumptions and facts belong to a theorem."""


@dataclass(eq=False, repr=False)
class Summarise(Command):
    """Its answer is the outcome of what a theorem that states nothing ends on, if that is proved."""

    statement: Statement


@dataclass(eq=False, repr=False)
class Leave(Command):
    """Its answer is the theorem as it was checked."""

    theorem: int  # the number by which `Apply` names it


@dataclass(eq=False, repr=False)
class Apply(Command):
    theorem: int
    conclusions: tuple[Statement, ...]  # those that are used
    is_whole: bool  # whether that is all of them
    values: tuple[tuple[Symbol, Term], ...]
    names: tuple[Symbol | Function, ...]  # those in scope, which stand for their namesakes in the theorem
    shows: Statement | None  # the step to check in place of the conclusions
    home: Namespace = field(compare=False)
    lent: Any = None  # for a theorem of another handout, what that one's `Service.lend` gives


# What the page would suggest


@dataclass(eq=False, repr=False)
class NeedEqual(Command):
    """A name that is spelt like a term must equal it, or no step that shows the name is proved."""

    name: Symbol
    term: Term
    fault: str


@dataclass(eq=False, repr=False)
class NeedRanges(Command):
    """Indices that may have fewer values than they seem to, each with whether it is dots that make it seem so."""

    indices: tuple[tuple[Symbol, bool], ...]


# Questions, on whose answers the rest of a file depends


@dataclass(eq=False, repr=False)
class Question(Command):
    names: tuple[Symbol | Function, ...]  # the answer may use only these
    links: frozenset[Statement]  # facts that a reader would not remember


@dataclass(eq=False, repr=False)
class Fill(Question):
    """Its answer is the lines after the left side, with their reasons."""

    equality: Statement


@dataclass(eq=False, repr=False)
class FillLimit(Question):
    """Its answer is the steps of an argument that ends with the limit, with their reasons."""

    limit: Statement


@dataclass(eq=False, repr=False)
class Simplify(Question):
    """Its answer is a term that the kernel proves equal to this one."""

    term: Term
