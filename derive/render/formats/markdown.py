"""Text, formulas and references in Markdown."""

from __future__ import annotations

import json
import re
from base64 import b64encode
from collections.abc import Callable
from typing import Any

from markupsafe import Markup

from derive.document import items
from derive.render.formats.base import Format, web_address, words
from derive.render.formula.boxes import Box
from derive.render.page.blocks import Block, Display, Footnote, Mark, Paragraph, Prose, Target

_LONGEST_REASON_IN_FORMULA = 48  # characters


class Markdown(Format):
    def text(self, text: str) -> str:
        return markdown_text(text)

    def formula(self, box: Box) -> str:
        return f"${_portable(box.tex)}$"

    def reference(self, target: Target) -> str:
        return f"[{target.text}](#{target.anchor})"

    def mark(self, mark: str) -> str:
        return f"**&#91;{mark}&#93;**"

    def markup(self, markup: items.Markup) -> str:
        if markup.kind == "code":
            ticks = _fence(markup.text, 1)
            return f"{ticks} {markup.text} {ticks}" if len(ticks) > 1 else f"`{markup.text}`"
        if markup.kind == "link":
            return "[" if markup.opens else f"]({web_address(markup.text)})"
        return {"emphasis": "*", "strong": "**", "break": "  \n"}[markup.kind]

    def footnote(self, note: Footnote) -> str:
        return f"[^{note.anchor}]"

    def beside(self, reason: Prose) -> Markup | None:
        """The reason as part of a formula, if it is short and all readers of Markdown take its characters for text."""
        if len(words(reason)) > _LONGEST_REASON_IN_FORMULA or any(
            isinstance(p, items.Markup | Footnote) for p in reason
        ):
            return None
        parts = []
        for piece in reason:
            if isinstance(piece, Box):
                parts.append(_portable(piece.tex))
            elif re.fullmatch(r"(?:[^\W_]|[ ,.;:()'’–-])*", text := words(Prose([piece]))):
                parts.append(rf"\textbf{{[{text}]}}" if isinstance(piece, Mark) else rf"\text{{{text}}}")
            else:
                return None
        return Markup(" ".join(parts))

    def footnoted(self, display: Display) -> list[Any]:
        """The rows whose reasons go below the formula."""
        return [row for row in display.rows if row.reason and self.beside(row.reason) is None]

    def filters(self) -> dict[str, Callable[..., Any]]:
        return super().filters() | {
            "tex": lambda box: Markup(_portable(box.tex) if box else ""),
            "equations": lambda display: [display],
            "attribute": lambda *_: "",
            "fence": lambda lines: Markup(_fence("".join(lines), 3)),
            "quoted": lambda value: Markup(json.dumps(str(self(value)), ensure_ascii=False)),
            "cell": lambda value: Markup(
                str(self(value)).replace(r"\|", "&#124;") if _no_formula(value) else _barless(self(value))
            ),
            "beside": self.beside,
            "footnoted": self.footnoted,
            "data_uri": lambda svg: Markup("data:image/svg+xml;base64," + b64encode(svg.encode()).decode()),
        }


def is_running(block: Block) -> bool:
    """Whether it is a paragraph that `derive check` may read, and so needs no comments around it."""
    return isinstance(block, Paragraph) and block.role not in ("exercise", "work") and not block.prose.is_unchecked


def markdown_text(text: str) -> str:
    # Entities for brackets, since some readers take \[ to open a formula.
    text = re.sub(r"""[\\`*_{}<>#$%&|~^@"!]|(?<=[-.:])[-.:]|^[-+=:(]""", lambda found: "\\" + found[0], text)
    text = re.sub(r"^(\w+)([.)])(?= |$)", r"\1\\\2", text)
    return text.replace("[", "&#91;").replace("]", "&#93;").replace("\\(", "&#40;", text.startswith("\\("))


def _no_formula(value: Any) -> bool:
    return isinstance(value, Prose) and not any(isinstance(piece, Box) for piece in value)


def _barless(markdown: str) -> str:
    """A bar would end the cell of a table, even inside a formula."""
    return str(markdown).replace(r"\|", r"\Vert{}").replace("|", r"\vert{}")


def _portable(tex: str) -> str:
    r"""GitHub refuses \operatorname."""
    return re.sub(r"\\operatorname\*?\{((?:[^{}]|\{[^{}]*\})*)\}", r"\\mathop{\\mathrm{\1}}\\nolimits ", tex).strip()


def _fence(code: str, least: int) -> str:
    return "`" * max([least, *(len(ticks) + 1 for ticks in re.findall("`+", code))])
