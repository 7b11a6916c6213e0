"""Running commands side by side.

A child's peak memory is never less than its parent's, so this process imports neither SymPy nor derive.
"""

from __future__ import annotations

import os
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from math import ceil
from pathlib import Path
from statistics import median
from tempfile import TemporaryFile
from threading import Timer
from typing import Any, NamedTuple

ROOT = Path(__file__).parents[1]
Command = Sequence[str | Path]

IMPORT_SYMPY = (sys.executable, "-c", "import sympy")
_SECONDS_A_COMMAND = 150
_SECONDS_A_WARM_UP = 2  # a longer first run is counted: it is too costly to drop, and too long for warmth to matter
_IMPORT_EVERYTHING = """
import importlib, pkgutil, derive, sympy, jinja2, latex2mathml.converter, markdown_it, rich.console
for module in pkgutil.walk_packages(derive.__path__, "derive."):
    if not module.name.endswith("__main__"):
        importlib.import_module(module.name)
"""


class Unmeasured(Exception):
    """What was to be timed did not do its job, so its time would mean nothing."""


class Timing(NamedTuple):
    seconds: float
    megabytes: float
    output: str
    runs: int = 1


def derive(*arguments: str | Path) -> Command:
    return (sys.executable, "-m", "derive", *arguments)


def percentile(times: Sequence[float], percent: int) -> float:
    """The least of them that so many percent do not exceed."""
    return sorted(times)[ceil(len(times) * percent / 100) - 1]


@dataclass
class Bench:
    folder: Path  # for inputs, outputs and byte code
    cases: Path = ROOT / "tests/cases"
    quick: bool = False
    cpu: bool = False
    chapters: Path | None = None  # a folder of notes

    @property
    def rounds(self) -> int:
        return 1 if self.quick else 5

    def write(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def compile(self) -> None:
        """Leave byte code for both sides, as an install does."""
        self.run((sys.executable, "-c", _IMPORT_EVERYTHING))

    @contextmanager
    def started(self, command: Command, **streams: Any) -> Iterator[subprocess.Popen[str]]:
        environment = os.environ | {
            "PYTHONDONTWRITEBYTECODE": "",
            "PYTHONPYCACHEPREFIX": str(self.folder / "bytecode"),
            "PYTHONPATH": str(ROOT),
        }
        with subprocess.Popen(
            command, cwd=self.folder, env=environment, encoding="utf-8", **{"stdin": subprocess.DEVNULL} | streams
        ) as process:
            guard = Timer(_SECONDS_A_COMMAND, process.kill)
            guard.start()
            try:
                yield process
            finally:
                guard.cancel()
                process.kill()

    def run(self, command: Command, statuses: Sequence[int] = (0,)) -> Timing:
        with TemporaryFile("w+", encoding="utf-8") as out, TemporaryFile("w+", encoding="utf-8") as errors:
            start = time.perf_counter()
            with self.started(command, stdout=out, stderr=errors) as process:
                _, status, usage = os.wait4(process.pid, 0)
                elapsed = time.perf_counter() - start
                process.returncode = os.waitstatus_to_exitcode(status)
            out.seek(0)
            errors.seek(0)
            output, complaint = out.read(), errors.read()
        if process.returncode not in statuses or "Traceback" in complaint:
            last = (complaint or output).strip().rpartition("\n")[2]
            raise Unmeasured(f"exit status {process.returncode}: {last[-200:]}")
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        return Timing(usage.ru_utime + usage.ru_stime if self.cpu else elapsed, peak / 1e6, output)

    def side_by_side(self, *commands: Command, allowance: float = 9, statuses: Sequence[int] = (0,)) -> list[Timing]:
        """Each command's median time and highest peak, over rounds that run them all in turn.

        No round starts that would end after `allowance` seconds, except the first.
        """
        runs: list[list[Timing]] = [[] for _ in commands]
        for number in range(self.rounds):
            for command, own in zip(commands, runs, strict=True):
                timing = self.run(command, statuses)
                warming = number == 0 and timing.seconds < _SECONDS_A_WARM_UP
                own.append(self.run(command, statuses) if warming else timing)
            if sum(run.seconds for own in runs for run in own) * (number + 2) / (number + 1) > allowance:
                break
        return [
            Timing(median(run.seconds for run in own), max(run.megabytes for run in own), own[-1].output, len(own))
            for own in runs
        ]
