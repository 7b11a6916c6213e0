"""What a handout holds, in reading order. Rendering reads these and nothing else."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from derive.check.outcome import Outcome
from derive.check.places import Place
from derive.terms.nodes import Function, Node, Symbol, Term
from derive.terms.statements import Statement


class Ref(NamedTuple):
    """A reference to a labelled equation, theorem or section; in another handout if `target` is set."""

    label: str
    target: Theorem | None = None


@dataclass(frozen=True)
class Tex:
    """A formula that is printed as it was typed. It is not checked, and is never a fact."""

    source: str


@dataclass(frozen=True)
class Mentioned:
    """A statement that is named, and not claimed."""

    statement: Statement


@dataclass(frozen=True)
class Citation:
    key: str
    where: str = ""  # such as "p. 12"
    in_brackets: bool = False  # with the authors too


@dataclass(frozen=True)
class Markup:
    """One end of a stretch of `emphasis`, `strong`, `link` or `footnote`; or all of a `code`, `break` or `join`."""

    kind: str
    opens: bool = True
    text: str = ""  # the address of a link, or the code


def listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


class Phrase(str):
    """Words of our own, which the page gives in its language. As a string, they are the English."""

    key: str
    slots: tuple[str | tuple[str, ...], ...]  # a tuple is a list of words

    def __new__(cls, key: str, *slots: str | tuple[str, ...]) -> Phrase:
        english = (slot if isinstance(slot, str) else listed(slot) for slot in slots)
        phrase = super().__new__(cls, key.format(*english))
        phrase.key, phrase.slots = key, slots
        return phrase


# Words are never markup. A statement inside prose is a checked step, or an assumption in force.
Piece = str | Node | Function | Ref | Tex | Mentioned | Citation | Markup
Prose = tuple[Piece, ...]


@dataclass(eq=False, repr=False)
class Step:
    statement: Statement
    place: Place
    why: Prose = ()
    label: str | None = None
    outcome: Outcome | None = None  # set by `Handout.check`
    blank: bool = False  # the author chose it for worksheets


@dataclass(eq=False, repr=False)
class Section:
    title: Prose
    number: int  # of the section that it is, or is in
    label: str | None = None
    is_subsection: bool = False


@dataclass(eq=False, repr=False)
class Text:
    prose: Prose


@dataclass(eq=False, repr=False)
class Assumption:
    statements: tuple[Statement, ...]
    place: Place
    label: str | None = None
    source: Prose | None = None  # set if it is cited rather than assumed


@dataclass(eq=False, repr=False)
class Definition:
    subject: Symbol | Function
    place: Place
    label: str | None = None


@dataclass(eq=False, repr=False)
class Claim:
    step: Step


@dataclass(eq=False, repr=False)
class Chain:
    """Each step relates the term before it to the next; a `dist` step keeps the term before it."""

    start: Term
    steps: list[Step] = field(default_factory=list)


@dataclass(eq=False, repr=False)
class Argument:
    """Each step is an `implies` or `iff` from the statement before it to the next."""

    start: Statement
    steps: list[Step] = field(default_factory=list)


@dataclass(eq=False, repr=False)
class Theorem:
    title: Prose
    place: Place
    kind: str = "theorem"  # or another of RESULTS, or "definition", "remark", "example" or "exercise"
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
    unchecked: bool = False  # it is a result with no checked step
    marks: float | None = None  # of an exercise, whose `proof` is its answer


RESULTS = ("theorem", "lemma", "corollary", "proposition")


@dataclass(eq=False, repr=False)
class Values:
    """Terms with their exact values on a data set that meets the assumptions."""

    values: list[tuple[Term, Any]]
    place: Place
    digits: int = 4


@dataclass(eq=False, repr=False)
class Projection:
    """A picture of `fitted` as the projection of `response` on the columns of `design`; `steps` prove that it is."""

    response: Term
    fitted: Term
    design: Term
    steps: list[Step]
    caption: Prose = ()


@dataclass(eq=False, repr=False)
class SymbolTable:
    symbols: list[Symbol | Function]


@dataclass(eq=False, repr=False)
class Shown:
    """A display that claims nothing."""

    prose: Prose
    label: str | None = None


@dataclass(eq=False, repr=False)
class Picture:
    file: Path
    place: Place
    caption: Prose = ()
    label: str | None = None
    width: float = 0.7  # as a part of the width of the text


@dataclass(eq=False, repr=False)
class Listing:
    """A list, or with one entry and `quoted`, a quotation."""

    entries: list[list[Item]]
    first_number: int | None = None  # none for bullets
    quoted: bool = False


@dataclass(eq=False, repr=False)
class Grid:
    """The author's table. The first row is its header."""

    rows: list[list[Prose]]
    alignments: list[str]  # "left", "center" or "right"


@dataclass(eq=False, repr=False)
class Code:
    text: str


Words = Text | Shown | Picture | Listing | Grid | Code
Item = (
    Section | Assumption | Definition | Claim | Chain | Argument | Theorem | Values | Projection | SymbolTable | Words
)


def steps_of(item: Item) -> list[Step]:
    if isinstance(item, Claim):
        return [item.step]
    return item.steps if isinstance(item, Chain | Argument) else []
