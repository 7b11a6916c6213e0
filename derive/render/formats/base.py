"""What `{{ value }}` writes in any format. Text is always escaped, unless a template marks it safe."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from markupsafe import Markup

from derive.render.formula.boxes import Box
from derive.render.page.blocks import Mark, Prose, Target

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

    def piece(self, piece: str | Box | Target) -> str:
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

    def filters(self) -> dict[str, Callable[..., Any]]:
        return {"tex": lambda box: Markup(box.tex if box else ""), "mathml": math_element, "words": words}


def words(prose: Prose) -> str:
    """The prose where only text can go: formulas are reduced to their letters."""
    return "".join(p if isinstance(p, str) else p.text if isinstance(p, Target) else _letters(p) for p in prose)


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
