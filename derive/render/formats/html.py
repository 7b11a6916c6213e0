"""Text, formulas and references in HTML."""

from __future__ import annotations

from html import escape

from derive.render.formats.base import PHONE_WIDTH, Format, math_element
from derive.render.formula.boxes import Box
from derive.render.formula.line_breaking import lines
from derive.render.page.blocks import Target


class Html(Format):
    def text(self, text: str) -> str:
        return escape(text)

    def formula(self, box: Box) -> str:
        return "<wbr>".join(math_element(line) for line in lines(box, PHONE_WIDTH, flowing=True))

    def reference(self, target: Target) -> str:
        return f'<a href="#{target.anchor}">{target.text}</a>'

    def mark(self, mark: str) -> str:
        return f'<strong class="mark">[{mark}]</strong>'
