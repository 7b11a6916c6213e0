"""The figures, as a Markdown table."""

import json
import os
import platform
import re
from collections import Counter
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from benchmarks.measure import Timing

HEAD = "| what | figure | goal | met | measured |\n|---|---|---|---|---|"
_BEGIN, _END = "<!-- figures: begin -->", "<!-- figures: end -->"


class Row(NamedTuple):
    what: str
    figure: str = ""
    goal: str = ""
    met: bool | None = None
    measured: str = ""

    def __str__(self) -> str:
        met = {True: "yes", False: "**no**", None: ""}[self.met]
        cells = (self.what, self.figure, self.goal, met, self.measured)
        return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def at_most(what: str, value: float, unit: str, goal: float | None, measured: str = "") -> Row:
    figure = f"{value:.{2 if value < 10 else 1 if value < 100 else 0}f}{unit}"
    if goal is None:
        return Row(what, figure, measured=measured)
    return Row(what, figure, f"≤ {goal:g}{unit.partition('×')[1] or unit}", value <= goal, measured)


def ratio(
    what: str, own: Timing, base: Timing, goal: float | None = None, of: str = "`import sympy`", note: str = ""
) -> Row:
    measured = f"{own.seconds:.3f} s and {base.seconds:.3f} s, {own.runs} run{'s' * (own.runs > 1)}"
    return at_most(what, own.seconds / base.seconds, f"× {of}", goal, f"{measured}; {note}" if note else measured)


def memory(own: Timing, goal: float | None = None, note: str = "") -> Row:
    return at_most("… peak memory", own.megabytes, " MB", goal, note)


def verdicts(json_lines: str) -> Counter[str]:
    return Counter(json.loads(line)["verdict"] for line in json_lines.splitlines())


def tally(json_lines: str) -> str:
    return ", ".join(f"{count:,} {verdict}" for verdict, count in verdicts(json_lines).most_common())


def hardware() -> str:
    cpu_info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", cpu_info.read_text()) if cpu_info.exists() else None
    gigabytes = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    return (
        f"{named[1] if named else platform.machine()}, {os.cpu_count()} cores, {gigabytes:.0f} GB, "
        f"{platform.system()}; Python {platform.python_version()}, SymPy {version('sympy')}"
    )


def rewrite(page: Path, lines: Iterable[str]) -> None:
    text = page.read_text(encoding="utf-8")
    before, after = text[: text.index(_BEGIN)], text[text.index(_END) :]
    page.write_text("\n".join([before + _BEGIN, "", *lines, "", after]), encoding="utf-8")
