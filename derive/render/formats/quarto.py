"""Markdown for Quarto, which numbers theorems, equations, sections and figures itself."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from markupsafe import Markup

from derive.render.formats.markdown import Markdown, markdown_text
from derive.render.formula.tex_text import as_formula
from derive.render.page.blocks import Display, Prose, Row, Target

_PREFIXES = {
    "equation": "eq", "section": "sec", "figure": "fig", "theorem": "thm", "lemma": "lem", "corollary": "cor",
    "proposition": "prp", "definition": "def", "remark": "rem", "example": "exm", "exercise": "exr",
}  # fmt: skip


class Quarto(Markdown):
    def text(self, text: str) -> str:
        """The text font of Quarto's PDF has no Greek letters or signs, and would leave them out."""
        parts = re.split(r"((?:[^\x00-\x7f]|.(?=[\u0300-\u036f]))+)", text)
        formulas = [as_formula(part) if k % 2 else None for k, part in enumerate(parts)]
        if not any(formulas):
            return markdown_text(text)
        # A digit straight after a dollar sign would keep it from ending a formula.
        written = (f"${tex}$\0" if tex else markdown_text(part) for part, tex in zip(parts, formulas, strict=True))
        return re.sub(r"\0(\d)?", lambda found: f"&#{ord(found[1])};" if found[1] else "", "".join(written))

    def reference(self, target: Target) -> str:
        return f"([-@{identifier(target)}])" if target.kind == "equation" else f"[@{identifier(target)}]"

    def beside(self, reason: Prose) -> Markup | None:
        """Quarto follows no reference inside a formula."""
        refers = self.links and any(isinstance(piece, Target) for piece in reason)
        has_signs = any(isinstance(piece, str) and self.text(piece) != markdown_text(piece) for piece in reason)
        return None if refers or has_signs else super().beside(reason)

    def filters(self) -> dict[str, Callable[..., Any]]:
        return super().filters() | {"attribute": _attribute} | ({"equations": _equations} if self.links else {})


def identifier(target: Target) -> str:
    """A citation key cannot have two stops in a row, or end in one."""
    key = re.sub(r"(?<=[-.:])[-.:]|[-.:]$|[A-Z]", lambda found: f"x{ord(found[0]):x}", target.key)
    return f"{_PREFIXES[target.kind]}-{key}"


def _attribute(target: Target, *more: str) -> Markup:
    return Markup(f"{{#{' '.join((identifier(target), *more))}}}")


def _equations(display: Display) -> list[Display]:
    """Quarto gives a display one number, so a numbered row or chain is one by itself."""
    chains: list[list[Row]] = []
    for row in display.rows:
        if row.goes_on and chains and not chains[-1][-1].target:
            chains[-1].append(row)
        else:
            chains.append([row])
    parts: list[list[Row]] = []
    for chain in chains:
        if parts and not (chain[-1].target or parts[-1][-1].target):
            parts[-1] += chain
        else:
            parts.append(chain)
    return [replace(display, rows=rows) for rows in parts]
