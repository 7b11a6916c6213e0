"""What a template is given: the page in no format yet, numbered, with its formulas printed and broken into lines."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple

from derive.document.items import Markup
from derive.render.formula.boxes import Box


class Measure(NamedTuple):
    """The room on the page, in ems."""

    width: float
    height: float = 42.0
    flowing: bool = False  # the reader's window decides where lines end
    stepwise: bool = False  # each link of a chain keeps a line of its own
    framed: bool = False  # it is cut into slides


@dataclass(eq=False, repr=False)
class Target:
    """Something that has a number. A reference may be made before the number is known."""

    anchor: str = ""  # empty unless it has a label
    kind: str = ""  # "equation", "section", "figure", or that of a block such as "theorem"
    number: str = ""
    name: str = ""  # of its kind, in the page's language
    key: str = ""  # its anchor if it has one, and unique in any case

    @property
    def text(self) -> str:
        return f"({self.number})" if self.kind == "equation" else f"{self.name} {self.number}"


class Mark(str):
    """A word to the reader that must stand out, such as "not proved"."""

    __slots__ = ()


@dataclass(eq=False, repr=False)
class Footnote:
    number: int
    anchor: str
    prose: Prose


Piece = str | Box | Target | Markup | Footnote


class Prose(list[Piece]):
    """Words, marks, formulas and references, with the spaces between them."""

    @property
    def is_unchecked(self) -> bool:
        """Whether a formula in it is only typed or mentioned."""
        return any(
            piece.prose.is_unchecked if isinstance(piece, Footnote) else getattr(piece, "kind", "") == "unchecked"
            for piece in self
        )


class Evidence(NamedTuple):
    verdict: str
    assumptions: list[Box]
    citations: list[Box]
    rules: tuple[str, ...]


@dataclass(eq=False, repr=False)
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
    subject: Box | None = None  # if it goes on: what its chain starts from
    so_far: Box | None = None  # and the relation of that to the line above, if this line's own would not be true of it


@dataclass(eq=False, repr=False)
class Display:
    kind: ClassVar[str] = "display"
    rows: list[Row]
    role: str  # "steps", "assumption", "citation", "definition", "values", "exercise", "formula" or "unchecked"
    size: str = ""  # LaTeX's name for smaller type, if it needs that to fit
    ends_proof: bool = False

    @property
    def numbered(self) -> bool:
        return any(row.target for row in self.rows)


@dataclass(eq=False, repr=False)
class Paragraph:
    kind: ClassVar[str] = "paragraph"
    prose: Prose
    role: str = "text"  # or "declaration", "assumption", "definition", "exercise", "proof", "mark" or "work"
    continues: bool = False  # it goes on from the block before


@dataclass(eq=False, repr=False)
class Heading:
    kind: ClassVar[str] = "heading"
    title: Prose
    target: Target  # with no number, over the list of works
    depth: int = 0  # 1 for a subsection


@dataclass(eq=False, repr=False)
class Theorem:
    kind: ClassVar[str] = "theorem"
    title: Prose
    target: Target
    position: int  # among the theorems of its handout, from 1
    statement: list[Block] = field(default_factory=list)
    proof: list[Block] = field(default_factory=list)


@dataclass(eq=False, repr=False)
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


@dataclass(eq=False, repr=False)
class Table:
    kind: ClassVar[str] = "table"
    entries: list[Entry]


@dataclass(eq=False, repr=False)
class Picture:
    kind: ClassVar[str] = "picture"
    source: str  # a path from the output's folder, or in HTML the picture itself
    caption: Prose
    target: Target
    width: float


@dataclass(eq=False, repr=False)
class Listing:
    kind: ClassVar[str] = "list"
    entries: list[list[Block]]
    first_number: int | None
    quoted: bool


@dataclass(eq=False, repr=False)
class Grid:
    kind: ClassVar[str] = "grid"
    rows: list[list[Prose]]
    alignments: list[str]
    widths: list[float]  # as parts of the width of the text, if cells must wrap; else empty


@dataclass(eq=False, repr=False)
class Code:
    kind: ClassVar[str] = "code"
    lines: list[str]


@dataclass(eq=False, repr=False)
class Footnotes:
    """Those of a chapter, for formats that have no foot of the page."""

    kind: ClassVar[str] = "footnotes"
    notes: list[Footnote]


Block = Display | Paragraph | Heading | Theorem | Figure | Table | Picture | Listing | Grid | Code | Footnotes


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
