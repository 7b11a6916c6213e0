"""What the page's worker calls. The visitor's text is a file in a folder that exists only in that worker."""

from __future__ import annotations

import json
from pathlib import Path
from tempfile import mkdtemp

from derive.document.reports.rows import Row
from derive.render.notation import load_notation, presets
from derive.render.output import render
from derive.report.checking import Checked
from derive.report.editing import Editing
from derive.report.page import report_page
from derive.terms.errors import UsageError


class Browser:
    def __init__(self) -> None:
        self._editing, self._folder = Editing(), Path(mkdtemp())

    def notations(self) -> str:
        return json.dumps(presets())

    def check(self, ending: str, text: str, notation: str) -> str:
        """JSON: the report as HTML, and the handout as LaTeX if this is a proof file with every step proved."""
        file, latex = self._folder / f"{'handout' if ending == '.py' else 'notes'}{ending}", None
        if ending == ".py":
            file.write_text(text, encoding="utf-8", errors="replace")
            checked = self._editing.proof(str(file), load_notation(notation))
            latex = self._latex(checked, notation)
        else:
            checked = self._editing.notes(str(file), text, with_model=False)
        checked.name = "Your proof file" if ending == ".py" else "Your notes"
        return json.dumps({"report": report_page([checked], whole=False), "latex": latex})

    def _latex(self, checked: Checked, notation: str) -> str | None:
        source = self._editing.source
        if source is None or any(row.verdict != "proved" for row in checked.rows):
            return None
        try:
            return render(source.handouts, ".tex", load_notation(notation))
        except UsageError as problem:
            checked.rows.append(Row(checked.name, 0, "error", str(problem)))
            return None
