"""What a handout holds, in reading order. Rendering reads these and nothing else."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from derive.check.outcome import Outcome
from derive.check.places import Place
from derive.terms.nodes import Function, Node, Symbol, Term
from derive.terms.statements import Statement


class Ref(NamedTuple):
    """A reference to a labelled equation, theorem or section; in another handout if `target` is set."""

    label: str
    target: Theorem | None = None


# Words are never markup. A statement inside prose is a checked step, or an assumption in force.
Prose = tuple[str | Node | Function | Ref, ...]


@dataclass(eq=False)
class Step:
    statement: Statement
    place: Place
    why: Prose = ()
    label: str | None = None
    outcome: Outcome | None = None  # set by `Handout.check`
    blank: bool = False  # the author chose it for worksheets


@dataclass(eq=False)
class Section:
    title: Prose
    number: int
    label: str | None = None


@dataclass(eq=False)
class Text:
    prose: Prose


@dataclass(eq=False)
class Assumption:
    statements: tuple[Statement, ...]
    place: Place
    label: str | None = None
    source: Prose | None = None  # set if it is cited rather than assumed


@dataclass(eq=False)
class Definition:
    subject: Symbol | Function
    place: Place
    label: str | None = None


@dataclass(eq=False)
class Claim:
    step: Step


@dataclass(eq=False)
class Chain:
    """Each step relates the term before it to the next; a `dist` step keeps the term before it."""

    start: Term
    steps: list[Step] = field(default_factory=list)


@dataclass(eq=False)
class Argument:
    """Each step is an `implies` or `iff` from the statement before it to the next."""

    start: Statement
    steps: list[Step] = field(default_factory=list)


@dataclass(eq=False)
class Theorem:
    title: Prose
    place: Place
    kind: str = "theorem"  # or "lemma", "corollary"
    label: str | None = None
    opening: list[Item] = field(default_factory=list)  # what is printed with the statement: hypotheses, definitions
    conclusions: list[Step] = field(default_factory=list)  # printed before the proof, and checked after it
    proof: list[Item] = field(default_factory=list)
    handout: Any = None  # the `Handout` that holds it: `.title` names it in a reference from another
    number: int = 0  # among all the theorems that its handout has begun
    declared: list[Symbol | Function] = field(default_factory=list)  # the names that end with it
    names: dict[str, Symbol | Function] | None = None  # all those in scope at its end, once it has ended
    scope: Any = None  # the `Scope` at its end, set by `Handout.check`
    withdrawn: bool = False  # its cell, in a notebook, no longer counts


@dataclass(eq=False)
class Values:
    """Terms with their exact values on a data set that meets the assumptions."""

    values: list[tuple[Term, Any]]
    place: Place
    digits: int = 4


@dataclass(eq=False)
class Projection:
    """A picture of `fitted` as the projection of `response` on the columns of `design`; `steps` prove that it is."""

    response: Term
    fitted: Term
    design: Term
    steps: list[Step]
    caption: Prose = ()


@dataclass(eq=False)
class SymbolTable:
    symbols: list[Symbol | Function]


Item = Section | Text | Assumption | Definition | Claim | Chain | Argument | Theorem | Values | Projection | SymbolTable


def steps_of(item: Item) -> list[Step]:
    if isinstance(item, Claim):
        return [item.step]
    return item.steps if isinstance(item, Chain | Argument) else []
