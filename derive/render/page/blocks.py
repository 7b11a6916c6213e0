"""What a template is given: the page in no format yet, numbered, with its formulas printed and broken into lines."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple

from derive.render.formula.boxes import Box


class Measure(NamedTuple):
    """The room on the page, in ems."""

    width: float
    height: float = 42.0
    flowing: bool = False  # the reader's window decides where lines end
    stepwise: bool = False  # each link of a chain keeps a line of its own


@dataclass(eq=False)
class Target:
    """Something that has a number. A reference may be made before the number is known."""

    anchor: str = ""  # empty unless it has a label
    kind: str = ""  # "equation", "section", "theorem", "lemma" or "corollary"
    number: str = ""

    @property
    def text(self) -> str:
        return f"({self.number})" if self.kind == "equation" else f"{self.kind.capitalize()} {self.number}"


class Mark(str):
    """A word to the reader that must stand out, such as "not proved"."""

    __slots__ = ()


class Prose(list[str | Box | Target]):
    """Words, marks, formulas and references, with the spaces between them."""


class Evidence(NamedTuple):
    verdict: str
    assumptions: list[Box]
    citations: list[Box]
    rules: tuple[str, ...]


@dataclass(eq=False)
class Row:
    """One step, hypothesis, definition or value."""

    left: Box | None
    lines: list[Box]
    reason: Prose = field(default_factory=Prose)
    target: Target | None = None
    evidence: Evidence | None = None
    goes_on: bool = False  # it is the next link of the chain above
    reason_place: str = "column"  # or "after" the last line, or "below" it
    reason_width: int | None = None  # set if the reason must wrap


@dataclass(eq=False)
class Display:
    kind: ClassVar[str] = "display"
    rows: list[Row]
    role: str  # "steps", "assumption", "citation", "definition", "values", "exercise" or "formula"
    size: str = ""  # LaTeX's name for smaller type, if it needs that to fit
    ends_proof: bool = False

    @property
    def numbered(self) -> bool:
        return any(row.target for row in self.rows)


@dataclass(eq=False)
class Paragraph:
    kind: ClassVar[str] = "paragraph"
    prose: Prose
    role: str = "text"  # or "declaration", "assumption", "definition", "exercise" or "proof"
    continues: bool = False  # it goes on from the block before


@dataclass(eq=False)
class Heading:
    kind: ClassVar[str] = "heading"
    title: Prose
    target: Target


@dataclass(eq=False)
class Theorem:
    kind: ClassVar[str] = "theorem"
    title: Prose
    target: Target
    position: int  # among the theorems of its handout, from 1
    statement: list[Block] = field(default_factory=list)
    proof: list[Block] = field(default_factory=list)


@dataclass(eq=False)
class Figure:
    kind: ClassVar[str] = "figure"
    response: Box
    fitted: Box
    residual: Box
    plane: Box
    caption: Prose


class Entry(NamedTuple):
    symbol: Box
    shape: Prose
    meaning: Prose


@dataclass(eq=False)
class Table:
    kind: ClassVar[str] = "table"
    entries: list[Entry]


Block = Display | Paragraph | Heading | Theorem | Figure | Table


class Frame(NamedTuple):
    title: Prose
    blocks: list[Block]


class Chapter(NamedTuple):
    """One handout."""

    title: Prose
    number: int
    anchor: str
    blocks: list[Block]
    spellings: dict[str, Box]  # the names whose letters the notation changes
