"""Text, formulas and references in Markdown."""

from __future__ import annotations

import json
import re
from base64 import b64encode
from collections.abc import Callable
from typing import Any

from markupsafe import Markup

from derive.render.formats.base import Format, words
from derive.render.formula.boxes import Box
from derive.render.page.blocks import Display, Mark, Prose, Target

_LONGEST_REASON_IN_FORMULA = 48  # characters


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
