"""The report as a web page: each formula typeset, and coloured by its verdict."""

from __future__ import annotations

from collections.abc import Sequence

from markupsafe import Markup, escape

from derive.document.reports.rows import Row, summary
from derive.document.system.installed import shipped
from derive.document.words import ENGLISH
from derive.render.formats.base import math_element
from derive.render.formats.templating import rendered
from derive.render.formula.typed import typed
from derive.report.checking import Checked
from derive.report.notes import best_directive, by_cause, needing_the_author
from derive.terms.errors import UsageError


def report_page(checked: Sequence[Checked], *, whole: bool = True) -> str:
    """If it is not `whole`, it goes inside another page, which can apply its repairs."""
    rows = [row for each in checked for row in each.rows]
    variables = {
        "files": [each for each in checked if each.rows],
        "first": [
            row for each in checked for row in needing_the_author(each.rows, strict=True) if each.is_underlined(row)
        ],
        "causes": by_cause([row for each in checked if each.is_notes for row in each.rows]),
        "several": len({row.file for row in rows}) > 1,
        "whole": whole,
        "formula": _formula,
        "counts": lambda each: "".join(
            line for line, _ in summary(each.name, each.rows, each.is_notes, each.unchecked)
        ),
        "best_directive": best_directive,
    }
    return rendered(shipped("templates") / "report.html.j2", ".html", variables, ENGLISH, links=True)


def _formula(row: Row) -> Markup:
    """What cannot be typeset is shown as it was written."""
    try:
        box = typed(row.tex or "", inline=False, breaks_at_signs=True)
        parts = [math_element(part, display=True) for part in box.parts or [box]] if row.tex else []
    except (UsageError, RecursionError):
        return Markup("<code>%s</code>") % escape(row.tex)
    return Markup("<wbr>").join(parts)
