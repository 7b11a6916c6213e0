"""The layout of a formula. A box knows its LaTeX and its extent in ems; `formats` writes it as MathML too."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache
from string import ascii_letters

from derive.render.formula.metrics import AXIS, BOLD, LINE, SCRIPT, italic_width, snippet_width, text_width
from derive.terms.errors import LimitError
from derive.terms.spelling import GREEK

MAX_LATEX = 100_000
MAX_MATRIX_COLUMNS = 10  # of amsmath's matrix environments

# LaTeX: the character, and the width with the space around it.
RELATIONS = {
    "=": ("=", 1.34), ":=": (":=", 1.62), r"\ne": ("≠", 1.34), r"\ge": ("≥", 1.34), ">": (">", 1.34),
    r"\le": ("≤", 1.34), "<": ("<", 1.34), r"\succeq": ("⪰", 1.34), r"\succ": ("≻", 1.34), r"\preceq": ("⪯", 1.34),
    r"\prec": ("≺", 1.34), r"\sim": ("∼", 1.34), r"\approx": ("≈", 1.34), r"\in": ("∈", 1.23), r"\mid": ("∣", 0.84),
    r"\subseteq": ("⊆", 1.34), r"\Longrightarrow": ("⟹", 2.2), r"\Longleftrightarrow": ("⟺", 2.42),
    r"\overset{\text{iid}}{\sim}": ("∼", 1.5),
}  # fmt: skip
OPERATIONS = {
    "+": ("+", 1.23),
    "-": ("−", 1.23),
    r"\times": ("×", 1.23),
    r"\cdot": ("⋅", 0.73),
}
MARKS = {
    "-": ("−", 0.78), "+": ("+", 0.78), ",": (",", 0.45), ".": (".", 0.28), "/": ("/", 0.5), "'": ("′", 0.3),
    r"\cdot": ("⋅", 0.28), r"\dots": ("…", 1.34), r"\cdots": ("⋯", 1.17), r"\vdots": ("⋮", 0.3), r"\top": ("⊤", 0.78),
    r"\ddots": ("⋱", 1.17), r"\partial": ("∂", 0.59), r"\nabla": ("∇", 0.84), r"\dagger": ("†", 0.45), "*": ("∗", 0.5),
    "(": ("(", 0.39), ")": (")", 0.39), r"\star": ("⋆", 0.5), r"\perp": ("⊥", 0.78), r"\intercal": ("⊺", 0.56),
}  # fmt: skip
SPACES = {r"\,": 0.17, r"\;": 0.28, r"\quad": 1.0, r"\qquad": 2.0, "{}": 0.0}
DELIMITERS = {"(": "(", ")": ")", "[": "[", "]": "]", "{": r"\{", "}": r"\}", "|": "|", "‖": r"\|", ".": "."}
_ACCENTS = {"hat": r"\widehat", "bar": r"\overline", "tilde": r"\widetilde"}
_SHAPES = {"epsilon": "ϵ", "phi": "ϕ"}  # TeX's letters of these names are Unicode's variants


class Box:
    __slots__ = ("down", "kind", "mathml", "parts", "tex", "text", "up", "width")

    def __init__(
        self,
        kind: str,
        tex: str,
        width: float,
        text: str = "",
        parts: Sequence[Box] = (),
        up: float = 0.75,
        down: float = 0.25,
    ) -> None:
        if len(tex) > MAX_LATEX:
            raise LimitError(f"a formula is over {MAX_LATEX:,} characters long: name its parts with doc.define")
        self.kind, self.tex, self.width, self.text, self.parts = kind, tex, width, text, parts
        self.up, self.down = up, down
        self.mathml: str | None = None

    @property
    def height(self) -> float:
        return self.up + self.down

    @property
    def is_tall(self) -> bool:
        return self.up + self.down > 1.6


NOTHING = Box("row", "", 0)


@cache
def relation(tex: str) -> Box:
    return Box("relation", tex, RELATIONS[tex][1], RELATIONS[tex][0])


@cache
def operation(tex: str) -> Box:
    return Box("operation", tex, OPERATIONS[tex][1], OPERATIONS[tex][0])


@cache
def sign(kind: str, tex: str, character: str) -> Box:
    """A relation, an operation or a mark that a subject declares. If the tables lack it, it is taken to be wide."""
    table, width = {"relation": (RELATIONS, 1.56), "operation": (OPERATIONS, 1.23), "mark": (MARKS, 1.0)}[kind]
    return Box(kind, tex, table[tex][1] if tex in table else width, character)


def noted(under: Box, note: Box) -> Box:
    """A relation with a note over it."""
    is_arrow = under.tex == r"\xrightarrow"
    tex = rf"\xrightarrow{{{note.tex}}}" if is_arrow else rf"\overset{{{note.tex}}}{{{under.tex}}}"
    return Box("relation", tex, max(under.width, SCRIPT * note.width + 1.1), under.text, (note,), 1.15)


@cache
def mark(tex: str) -> Box:
    return Box("mark", tex, MARKS[tex][1], MARKS[tex][0], up=1.5 if tex in (r"\vdots", r"\ddots") else 0.75)


@cache
def space(tex: str) -> Box:
    return Box("space", tex, SPACES[tex])


@cache
def letter(name: str, font: str = "") -> Box:
    """A Latin letter, a digit or a Greek letter by name, in a font such as `mathbf`."""
    character = _SHAPES.get(name) or GREEK.get(name, name)
    tex = "\\" + name if name in GREEK else name
    width = text_width(character) if font in ("mathrm", "mathbf") or name.isdigit() else italic_width(character)
    width *= {"boldsymbol": BOLD, "mathbf": BOLD, "mathcal": 1.1}.get(font, 1)
    return Box("letter", f"\\{font}{{{tex}}}" if font else tex, width, f"{font} {character}")


@cache
def word(name: str, font: str = "mathrm") -> Box:
    """Several letters that make one name."""
    tex = "\\" + name if font == "operatorname" and name in ("det", "log", "exp", "ln") else f"\\{font}{{{name}}}"
    return Box("word", tex, text_width(name) * (BOLD if font == "mathbf" else 1) + 0.15, f"{font} {name}")


@cache
def words(text: str) -> Box:
    """From a file of words, which need no escaping."""
    return Box("words", rf"\text{{{text}}}", text_width(text), text)


def digits(text: str) -> Box:
    return Box("digits", text, text_width(text), text)


def snippet(tex: str) -> Box:
    return Box("snippet", tex, snippet_width(tex), up=1.0)


def unchecked(inner: Box) -> Box:
    """It prints as `inner` does, and tells a template that nothing vouches for it."""
    return Box("unchecked", inner.tex, inner.width, "", (inner,), inner.up, inner.down)


def blank(width: float) -> Box:
    return Box("blank", rf"\underline{{\hspace{{{width:.0f}em}}}}", width, up=1.6)


def row(*parts: Box, kind: str = "row") -> Box:
    """Boxes side by side. A line can break between the parts of one whose kind is `factors`."""
    if len(parts) == 1:
        return parts[0]
    width = up = down = 0.0
    tex, glue = "", ""
    for part in parts:
        if part is not NOTHING:
            width, up, down = width + part.width, max(up, part.up), max(down, part.down)
            tight = part.tex[:1] in ",.;" or (kind == "tight" and not _ends_in_command(tex))
            tex, glue = tex + ("" if tight else glue) + part.tex, " "
    return Box(kind, tex, width, "", parts, up, down)


def _ends_in_command(tex: str) -> bool:
    return tex[-1:].isalpha() and tex.rstrip(ascii_letters).endswith("\\")


def call(name: Box, argument: Box) -> Box:
    """A name, and directly after it something in brackets."""
    box = row(name, argument, kind="call")
    box.tex = name.tex + argument.tex
    return box


def joined(parts: Iterable[Box], between: Box) -> Box:
    return row(*[box for part in parts for box in (between, part)][1:])


def listed(parts: Iterable[Box]) -> Box:
    return joined(parts, mark(","))


def fence(body: Box, pair: str = "()") -> Box:
    opening, closing = DELIMITERS[pair[0]], DELIMITERS[pair[1]]
    if not body.is_tall and pair in ("()", "[]", "{}", "‖‖", "||") and not (pair == "||" and body.parts):
        return Box("fence", f"{opening}{body.tex}{closing}", body.width + 0.8, pair, (body,), body.up, body.down)
    reach = max(body.up - AXIS, body.down + AXIS) + 0.1
    width = body.width + min(1.0 + 0.7 * reach, 2.1)
    return Box("fence", rf"\left{opening} {body.tex} \right{closing}", width, pair, (body,), AXIS + reach, reach - AXIS)


def scripted(base: Box, below: Box = NOTHING, above: Box = NOTHING) -> Box:
    """The base with scripts; those that it has already must be in the other position."""
    if base.kind == "scripted":
        base, old_below, old_above = base.parts
        below, above = old_below if below is NOTHING else below, old_above if above is NOTHING else above
    tex = base.tex + (f"_{{{below.tex}}}" if below.tex else "")
    tex += "'" if above.tex == "'" else f"^{{{above.tex}}}" if above.tex else ""
    width = base.width + SCRIPT * max(below.width, above.width) + 0.06
    up, down = base.up + 0.15 * bool(above.tex), base.down + 0.05 * bool(below.tex)
    return Box("scripted", tex, width, "", (base, below, above), min(up, max(base.up, 1.1) + 0.15 * base.is_tall), down)


def accented(base: Box, accent: str) -> Box:
    command = _ACCENTS[accent] if base.kind in ("word", "snippet") else "\\" + accent
    return Box("accented", f"{command}{{{base.tex}}}", base.width, accent, (base,), base.up + 0.2, base.down)


def fraction(above: Box, below: Box) -> Box:
    up, down = max(above.height + 0.4, above.up + 0.68), max(below.height - 0.1, below.down + 0.69)
    width = max(above.width, below.width) + 0.25
    return Box("fraction", rf"\frac{{{above.tex}}}{{{below.tex}}}", width, "", (above, below), up, down)


def root(body: Box) -> Box:
    return Box("root", rf"\sqrt{{{body.tex}}}", body.width + 1.05, "", (body,), body.up + 0.3, body.down + 0.1)


def large(name: str, below: Box, above: Box, *, inline: bool) -> Box:
    """Σ or Π with its range."""
    tex = f"\\{name}_{{{below.tex}}}" + (f"^{{{above.tex}}}" if above.tex else "")
    limits = SCRIPT * max(below.width, above.width)
    if inline:
        return Box("large", tex, 1.4 + limits, name, (below, above), 0.85, 0.35)
    return Box("large", tex, max(1.45, limits) + 0.34, name, (below, above), 1.7, 1.4)


def grid(rows: Sequence[Sequence[Box]], pair: str) -> Box:
    """A matrix, inside "[]", "()" or "" for no brackets."""
    columns = len(rows[0])
    width = sum(max(cells[k].width for cells in rows) + 1 for k in range(columns)) + (0.7 if pair else -1)
    height = sum(max(0.87, *(c.up for c in cells)) + max(LINE - 0.87, *(c.down for c in cells)) for cells in rows)
    body = r" \\ ".join(" & ".join(cell.tex for cell in cells) for cells in rows)
    if columns > MAX_MATRIX_COLUMNS:
        tex = rf"\left{pair[0]}\begin{{array}}{{{'c' * columns}}} {body} \end{{array}}\right{pair[1]}"
        width += 1.3
    else:
        name = {"[]": "bmatrix", "()": "pmatrix", "": "matrix"}[pair]
        tex = rf"\begin{{{name}}} {body} \end{{{name}}}"
    lines = [Box("cells", "", 0, "", cells) for cells in rows]
    return Box("grid", tex, width + 0.3, pair, lines, height / 2 + AXIS + 0.1, height / 2 - AXIS + 0.1)
