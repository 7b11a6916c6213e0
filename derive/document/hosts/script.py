"""`python proof.py`: verdicts that the script did not look at are reported when it ends, and a fault fails it."""

from __future__ import annotations

import ast
import atexit
import os
import sys
import warnings
from functools import cache
from pathlib import Path
from types import FrameType, ModuleType
from weakref import ref

from derive.document.recording.frames import is_ours
from derive.document.recording.verdicts import Verdicts
from derive.document.system.installed import is_installed


def follow(verdicts: Verdicts) -> None:
    """If it is the script's own code that makes the handout, and not a test runner, say, that it has started."""
    main = sys.modules["__main__"]
    if not hasattr(main, "__file__") or sys.flags.inspect:
        return
    frame: FrameType | None = sys._getframe()
    while frame and not (frame.f_globals is vars(main) and frame.f_code.co_name == "<module>"):
        if is_installed(frame.f_code.co_filename) and not is_ours(frame):
            return
        frame = frame.f_back
    if frame:
        _script(main).add(verdicts)


class _Script:
    def __init__(self, main: ModuleType) -> None:
        self._main, self._file = main, str(main.__file__)
        self._handouts: list[ref[Verdicts]] = []
        self._kept: list[Verdicts] = []  # alive until the end, unless their verdicts are read before the next is made
        atexit.register(self._report)

    def add(self, verdicts: Verdicts) -> None:
        if self._kept and self._kept[-1].was_read:
            self._kept.pop()
        self._kept.append(verdicts)
        self._handouts.append(ref(verdicts))

    def _report(self) -> None:
        # A script that crashed has said so, and one that another program ran has no say in how that ends.
        if hasattr(sys, "last_value") or sys.modules["__main__"] is not self._main:
            return
        vars(sys)["_derive_failure"] = failure = _Failure()
        self._note_ignored_lines()
        unread = [verdicts for each in self._handouts if (verdicts := each()) and any(verdicts.news().values())]
        proved = [self._reported(verdicts) for verdicts in unread]
        failure.stands = not all(proved)

    def _note_ignored_lines(self) -> None:
        from derive.document.proofreading.ignored_lines import IgnoredLines

        # A module takes its place in `sys.modules` when it ends, so after those that it imports.
        modules = [
            each for each in list(sys.modules.values()) if isinstance(each, ModuleType) and each is not self._main
        ]
        files = {str(vars(module).get("__file__")): module for module in modules} | {self._file: self._main}
        ignored = IgnoredLines()
        for file, module in files.items():
            if file.endswith(".py") and not is_installed(file) and os.path.isfile(file):
                with warnings.catch_warnings(action="ignore"):  # they were given when it was compiled
                    lines = ast.parse(Path(file).read_bytes()).body
                self._kept[-1].record.add_errors(ignored.find(lines, file, vars(module)))

    def _reported(self, verdicts: Verdicts) -> bool:
        from derive.document.reports.rows import row_of, summary, text_report

        findings = verdicts.findings()
        rows = list(map(row_of, findings))
        for row in rows:
            row.file = _short(row.file)
        lines = text_report(rows) + summary(_short(self._file), rows)
        print(*(text for text, _ in lines), sep="\n", file=sys.stderr, flush=True)
        return all(finding.verdict == "proved" for finding in findings)


_script = cache(_Script)


def _short(file: str) -> str:
    return file.removeprefix(os.getcwd() + os.sep)


class _Failure:
    """Sets the exit status, which an exit handler cannot do except by ending the process at once.

    Python clears the module `sys` last, so by then other handlers have run and the script's files are closed.
    """

    stands = True  # also if the check is interrupted
    _exit = staticmethod(os._exit)  # the global names have gone by then

    def __del__(self) -> None:
        if self.stands:
            self._exit(1)
