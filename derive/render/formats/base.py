"""What `{{ value }}` writes in any format. Text is always escaped, unless a template marks it safe."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any
from urllib.parse import quote

from markupsafe import Markup

from derive.document import items
from derive.render.formula.boxes import Box
from derive.render.page.blocks import Footnote, Mark, Piece, Prose, Target

PHONE_WIDTH = 17  # ems


class Format:
    """Without `links`, references are plain numbers."""

    def __init__(self, *, links: bool) -> None:
        self.links = links

    def __call__(self, value: Any) -> Markup:
        if isinstance(value, Markup):
            return value
        if isinstance(value, Prose):
            return Markup("".join(map(self.piece, value)))
        return Markup(self.piece(value if isinstance(value, str | Box | Target) else str(value)))

    def piece(self, piece: Piece) -> str:
        if isinstance(piece, items.Markup):
            return "" if piece.kind == "join" else self.markup(piece)
        if isinstance(piece, Footnote):
            return self.footnote(piece)
        if isinstance(piece, Box):
            return self.formula(piece)
        if isinstance(piece, Target):
            return (
                self.reference(piece) if self.links and piece.anchor else self.text(piece.text.replace(" ", "\u00a0"))
            )
        return self.mark(piece) if isinstance(piece, Mark) else self.text(piece)

    def text(self, text: str) -> str:
        raise NotImplementedError

    def formula(self, box: Box) -> str:
        raise NotImplementedError

    def reference(self, target: Target) -> str:
        raise NotImplementedError

    def mark(self, mark: str) -> str:
        raise NotImplementedError

    def markup(self, markup: items.Markup) -> str:
        raise NotImplementedError

    def footnote(self, note: Footnote) -> str:
        raise NotImplementedError

    def filters(self) -> dict[str, Callable[..., Any]]:
        return {"tex": lambda box: Markup(box.tex if box else ""), "mathml": math_element, "words": words}


def words(prose: Prose) -> str:
    """The prose where only text can go: formulas are reduced to their letters."""
    return "".join(map(_as_text, prose))


def _as_text(piece: Piece) -> str:
    if isinstance(piece, items.Markup | Footnote):
        return piece.text if isinstance(piece, items.Markup) and piece.kind == "code" else ""
    return piece if isinstance(piece, str) else piece.text if isinstance(piece, Target) else _letters(piece)


def web_address(address: str) -> str:
    """With nothing in it that any of our formats would take for markup."""
    return quote(address, safe="%/:?=&#@+,;")


def _letters(box: Box) -> str:
    if not box.parts or box.kind == "relation":
        return box.text.split(" ")[-1] if box.kind in ("letter", "word") else box.text
    inner = "".join(map(_letters, box.parts))
    return inner.join(box.text) if box.kind == "fence" else inner


def math_element(box: Box, *, display: bool = False) -> Markup:
    from derive.render.formats.mathml import mathml

    style = ' displaystyle="true"' if display else ""
    if box.width > PHONE_WIDTH:
        style += f' class="wide" style="--ems:{box.width:.0f}"'
    return Markup(f'<math xmlns="http://www.w3.org/1998/Math/MathML"{style}>{mathml(box)}</math>')
