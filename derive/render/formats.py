"""What `{{ value }}` writes in each format. Text is always escaped, unless a template marks it safe."""

from __future__ import annotations

import json
import re
from base64 import b64encode
from collections.abc import Callable
from html import escape
from typing import Any

from markupsafe import Markup

from derive.render.boxes import Box
from derive.render.breaking import lines
from derive.render.escaping import latex_text, markdown_text
from derive.render.extents import UNBROKEN
from derive.render.page import Display, Mark, Prose, Target
from derive.terms.spelling import spelling

_LONGEST_REASON_IN_FORMULA = 48  # characters
_PHONE_WIDTH = 17  # ems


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
        return {"tex": lambda box: Markup(box.tex if box else ""), "mathml": _mathml, "words": words}


class Latex(Format):
    def text(self, text: str) -> str:
        return latex_text(text)

    def formula(self, box: Box) -> str:
        return "$" + r" \allowbreak ".join(line.tex for line in lines(box, UNBROKEN, flowing=True)) + "$"

    def reference(self, target: Target) -> str:
        if target.kind == "equation":
            return rf"\eqref{{{target.anchor}}}"
        return rf"{target.kind.capitalize()}~\ref{{{target.anchor}}}"

    def mark(self, mark: str) -> str:
        return rf"\textbf{{[{mark}]}}"

    def filters(self) -> dict[str, Callable[..., Any]]:
        return super().filters() | {"braced": lambda value: Markup("{%s}") % self(value), "heading": self._heading}

    def _heading(self, prose: Prose) -> Markup:
        """For a title that also goes into the bookmarks of the PDF, which take no formulas."""
        text = "".join(spelling(c).base if c.isalnum() else c for c in words(prose).replace("′", "'").replace("−", "-"))
        full, bare = self(prose), self(re.sub(r"[^\x00-\x7fÀ-ÿ–—‘’“”]", "", text))
        return Markup("{%s}") % full if full == bare else Markup(r"{\texorpdfstring{%s}{%s}}") % (full, bare)


class Markdown(Format):
    def text(self, text: str) -> str:
        return markdown_text(text)

    def formula(self, box: Box) -> str:
        return f"${box.tex}$"

    def reference(self, target: Target) -> str:
        return f"[{target.text}](#{target.anchor})"

    def mark(self, mark: str) -> str:
        return f"**&#91;{mark}&#93;**"

    def filters(self) -> dict[str, Callable[..., Any]]:
        return super().filters() | {
            "quoted": lambda value: Markup(json.dumps(str(self(value)), ensure_ascii=False)),
            "cell": lambda value: Markup(
                str(self(value)).replace(r"\|", "&#124;") if _no_formula(value) else _barless(self(value))
            ),
            "beside": _reason_in_formula,
            "footnoted": _footnoted,
            "data_uri": lambda svg: Markup("data:image/svg+xml;base64," + b64encode(svg.encode()).decode()),
        }


class Html(Format):
    def text(self, text: str) -> str:
        return escape(text)

    def formula(self, box: Box) -> str:
        return "<wbr>".join(_mathml(line) for line in lines(box, _PHONE_WIDTH, flowing=True))

    def reference(self, target: Target) -> str:
        return f'<a href="#{target.anchor}">{target.text}</a>'

    def mark(self, mark: str) -> str:
        return f'<strong class="mark">[{mark}]</strong>'


def words(prose: Prose) -> str:
    """The prose where only text can go: formulas are reduced to their letters."""
    return "".join(p if isinstance(p, str) else p.text if isinstance(p, Target) else _letters(p) for p in prose)


def _letters(box: Box) -> str:
    if not box.parts:
        return box.text.split(" ")[-1] if box.kind in ("letter", "word") else box.text
    inner = "".join(map(_letters, box.parts))
    return inner.join(box.text) if box.kind == "fence" else inner


def _mathml(box: Box, *, display: bool = False) -> Markup:
    from derive.render.mathml import mathml

    style = ' displaystyle="true"' if display else ""
    if box.width > _PHONE_WIDTH:
        style += f' class="wide" style="--ems:{box.width:.0f}"'
    return Markup(f'<math xmlns="http://www.w3.org/1998/Math/MathML"{style}>{mathml(box)}</math>')


def _no_formula(value: Any) -> bool:
    return isinstance(value, Prose) and not any(isinstance(piece, Box) for piece in value)


def _barless(markdown: str) -> str:
    """A bar would end the cell of a table, even inside a formula."""
    return str(markdown).replace(r"\|", r"\Vert{}").replace("|", r"\vert{}")


def _reason_in_formula(reason: Prose) -> Markup | None:
    """The reason as part of a formula, if it is short and every reader of Markdown takes its characters for text."""
    text = [piece if isinstance(piece, str) else piece.text for piece in reason if not isinstance(piece, Box)]
    if len(words(reason)) > _LONGEST_REASON_IN_FORMULA or not re.fullmatch(r"(?:[^\W_]|[ ,.;:()'’–-])*", "".join(text)):
        return None
    parts = []
    for piece in reason:
        if isinstance(piece, Mark):
            parts.append(rf"\textbf{{[{piece}]}}")
        else:
            parts.append(
                piece.tex if isinstance(piece, Box) else rf"\text{{{piece if isinstance(piece, str) else piece.text}}}"
            )
    return Markup(" ".join(parts))


def _footnoted(display: Display) -> list[Any]:
    """The rows whose reasons go below the formula."""
    return [row for row in display.rows if row.reason and _reason_in_formula(row.reason) is None]
