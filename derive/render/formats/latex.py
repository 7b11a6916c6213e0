"""Text, formulas and references in LaTeX."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from markupsafe import Markup

from derive.document import items
from derive.render.formats.base import Format, web_address, words
from derive.render.formula.boxes import Box
from derive.render.formula.line_breaking import lines
from derive.render.formula.tex_text import latex_text
from derive.render.page.blocks import Footnote, Prose, Target
from derive.render.page.extents import UNBROKEN
from derive.terms.spelling import spelling


class Latex(Format):
    def text(self, text: str) -> str:
        return latex_text(text)

    def formula(self, box: Box) -> str:
        return "$" + r" \allowbreak ".join(line.tex for line in lines(box, UNBROKEN, flowing=True)) + "$"

    def reference(self, target: Target) -> str:
        if target.kind == "equation":
            return rf"\eqref{{{target.anchor}}}"
        return rf"{self.text(target.name)}~\ref{{{target.anchor}}}"

    def mark(self, mark: str) -> str:
        return rf"\textbf{{[{mark}]}}"

    def markup(self, markup: items.Markup) -> str:
        if markup.kind in ("code", "break"):
            return _typewritten(markup.text) if markup.kind == "code" else r"\newline{}"
        if not markup.opens:
            return "}"
        address = re.sub("[%#&]", r"\\\g<0>", web_address(markup.text).replace("~", "%7E"))
        return {"emphasis": r"\emph{", "strong": r"\textbf{", "link": rf"\href{{{address}}}{{"}[markup.kind]

    def footnote(self, note: Footnote) -> str:
        return rf"\footnote{{{self(note.prose)}}}"

    def filters(self) -> dict[str, Callable[..., Any]]:
        return super().filters() | {
            "braced": lambda value: Markup("{%s}") % self(value),
            "heading": self._heading,
            "typewritten": lambda line: Markup(_typewritten(line)),
        }

    def _heading(self, prose: Prose) -> Markup:
        """For a title that also goes into the bookmarks of the PDF, which take no formulas."""
        text = "".join(spelling(c).base if c.isalnum() else c for c in words(prose).replace("′", "'").replace("−", "-"))
        full, bare = self(prose), self(re.sub(r"[^\x00-\x7fÀ-ÿ–—‘’“”]", "", text))
        return Markup("{%s}") % full if full == bare else Markup(r"{\texorpdfstring{%s}{%s}}") % (full, bare)


def _typewritten(code: str) -> str:
    straight = {'"': r"\char34{}", "'": r"\textquotesingle{}", " ": r"\ "}
    parts = re.split(r"""(["' ])""", code)
    return r"\texttt{" + "".join(straight.get(part) or latex_text(part) for part in parts) + "}"
