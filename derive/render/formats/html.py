"""Text, formulas and references in HTML."""

from __future__ import annotations

from html import escape

from derive.document.items import Markup
from derive.render.formats.base import PHONE_WIDTH, Format, math_element, web_address
from derive.render.formula.boxes import Box
from derive.render.formula.line_breaking import lines
from derive.render.formula.typed import has_relation
from derive.render.page.blocks import Footnote, Target


class Html(Format):
    def text(self, text: str) -> str:
        return escape(text)

    def formula(self, box: Box) -> str:
        shown = "<wbr>".join(math_element(line) for line in lines(box, PHONE_WIDTH, flowing=True))
        claims = box.kind == "unchecked" and (box.parts[0].kind != "snippet" or has_relation(box.tex))
        return f'<span class="unchecked">{shown}</span>' if claims else shown

    def reference(self, target: Target) -> str:
        return f'<a href="#{target.anchor}">{escape(target.text)}</a>'

    def mark(self, mark: str) -> str:
        return f'<strong class="mark">[{mark}]</strong>'

    def markup(self, markup: Markup) -> str:
        if markup.kind in ("code", "break"):
            return f"<code>{escape(markup.text)}</code>" if markup.kind == "code" else "<br>"
        tag = {"emphasis": "em", "strong": "strong", "link": "a"}[markup.kind]
        address = f' href="{escape(web_address(markup.text))}"' if tag == "a" else ""
        return f"<{tag}{address}>" if markup.opens else f"</{tag}>"

    def footnote(self, note: Footnote) -> str:
        return f'<sup><a href="#{note.anchor}" role="doc-noteref">{note.number}</a></sup>'
