"""Text, formulas and references in LaTeX."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from markupsafe import Markup

from derive.render.formats.base import Format, words
from derive.render.formula.boxes import Box
from derive.render.formula.line_breaking import lines
from derive.render.formula.tex_text import latex_text
from derive.render.page.blocks import Prose, Target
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


def without_font(source: str) -> str | None:
    """The first word of this LaTeX in a script that our preambles have no font for."""
    found = None if source.isascii() else re.search(r"(?m)^(?!%).*?([^\x00-\x7f]+)", source)
    return found[1] if found else None
