"""Following a notebook: a cell that runs again, fails or is deleted takes back what it added, and faults are shown."""

from __future__ import annotations

import ast
import warnings
from contextvars import copy_context
from functools import cache
from typing import Any
from weakref import WeakKeyDictionary

from derive.check.places import Place
from derive.document.proofreading.ignored_lines import IgnoredLines
from derive.document.recording.cells import ipython
from derive.document.recording.verdicts import Verdicts
from derive.document.reports.markdown import Shown, news_as_markdown, news_as_text
from derive.terms.namespace import active


def follow(verdicts: Verdicts, handout: object) -> None:
    _notebook(ipython()).handouts[verdicts] = id(handout)


class _Notebook:
    def __init__(self, shell: Any) -> None:
        self.handouts: WeakKeyDictionary[Verdicts, int] = WeakKeyDictionary()  # each with the id of its `Handout`
        self._shell, self._ignored = shell, IgnoredLines()
        shell.events.register("pre_execute", self._before_cell)
        shell.events.register("post_run_cell", self._after_cell)

    def _before_cell(self) -> None:
        for verdicts in list(self.handouts):
            verdicts.record.follow_notebook()

    def _after_cell(self, result: Any) -> None:
        succeeded = result is not None and result.success
        ignored = self._ignored_lines(result) if succeeded else []
        # A handout that no variable holds has been replaced by a new one, and its faults are of no interest.
        named = {id(value) for name, value in self._shell.user_ns.items() if not name.startswith("_")}
        for verdicts, handout in list(self.handouts.items()):
            record = verdicts.record
            if not succeeded:
                record.fail_cell()
            elif ignored and record is active.get():
                record.add_errors(ignored)
            copy_context().run(record.end_chain)
            try:
                if handout in named or (record.running and record.running.has_content):
                    self._show_news(verdicts, succeeded)
            finally:
                record.refresh_names()

    def _ignored_lines(self, result: Any) -> list[tuple[Place, str]]:
        with warnings.catch_warnings(action="ignore"):  # they were given when the cell was compiled
            lines = ast.parse(self._shell.transform_cell(result.info.raw_cell)).body
        # An expression that the cell displays has not been thrown away.
        if self._shell.ast_node_interactivity == "all":
            lines = [line for line in lines if not isinstance(line, ast.Expr)]
        elif lines and isinstance(lines[-1], ast.Expr):
            lines.pop()
        return self._ignored.find(lines, "", self._shell.user_ns)

    def _show_news(self, verdicts: Verdicts, succeeded: bool) -> None:
        from IPython.display import display

        news = verdicts.news()
        own = news.pop(running, []) if (running := verdicts.record.running) else []
        here = [each for each in own if each.is_notable and succeeded]
        elsewhere = [each for found in news.values() for each in found if each.verdict != "proved"]
        if here or elsewhere:
            display(Shown(news_as_markdown(here, elsewhere), news_as_text(here, elsewhere)))  # type: ignore[no-untyped-call]
        verdicts.mark_told()


_notebook = cache(_Notebook)
