"""From a save to its verdict and to the refreshed preview, with a real `derive watch`."""

import random
import re
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing
from http.client import HTTPConnection, HTTPResponse
from pathlib import Path
from shutil import copytree
from statistics import median
from typing import IO

from benchmarks.commands import LINEAR_MODEL, PROOFS
from benchmarks.measure import IMPORT_SYMPY, Bench, Timing, Unmeasured, derive, percentile
from benchmarks.processes import cpu_seconds, wait_until_idle
from benchmarks.table import Row, ratio

# Each edit prints a number that no earlier page had.
_EDITS = {
    "a sentence changed": 'doc.text("This is revision {0}.")',
    "a step changed": "doc.claim(Eq(Var({0} * model.beta_hat), {0}**2 * sigma**2 * inv(X.T @ X)))",
}
_FIRST_NUMBER = 907_001
_SECONDS_TO_ANSWER = 60


class _Browser:
    """Does what the preview's script does: waits for an event, then fetches the page."""

    def __init__(self, port: int) -> None:
        self._port = port
        self._events = self._get("/events")

    def _get(self, path: str) -> HTTPResponse:
        connection = HTTPConnection("127.0.0.1", self._port, timeout=_SECONDS_TO_ANSWER)
        connection.request("GET", path)
        return connection.getresponse()

    def wait_for(self, words: str) -> None:
        for line in self._events:
            if line.startswith(b"data:"):
                page = self._get("/").read().decode()
                if 'role="alert"' in page:
                    raise Unmeasured("the preview shows a failed step")
                if words in page:
                    return
        raise Unmeasured("derive watch stopped")

    def close(self) -> None:
        self._events.close()


def _reported(report: IO[str], pattern: str, *, proved: bool = True) -> re.Match[str]:
    for line in report:
        if found := re.search(pattern, line):
            return found
        if proved and re.search(r"^derive:|: (error|refuted|invalid|undecided)", line):
            raise Unmeasured(line.strip())
    raise Unmeasured("derive watch stopped")


def _save(file: Path, text: str) -> float:
    """By renaming, as editors do. Gives the moment of the save."""
    draft = file.with_name(".saving")
    draft.write_text(text, encoding="utf-8")
    start = time.perf_counter()
    draft.replace(file)
    return start


def _course(bench: Bench) -> Path:
    return Path(copytree(PROOFS, bench.folder / "watched", dirs_exist_ok=True))


def watch(bench: Bench) -> Iterator[Row]:
    file = _course(bench) / LINEAR_MODEL.name
    source = file.read_text(encoding="utf-8")
    written = "a step changed, until the `.tex` written"
    times: dict[str, list[float]] = {what: [] for what in (*_EDITS, written, "base")}
    by_clock = Bench(bench.folder)
    with bench.started(derive("watch", file), stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        assert process.stdout
        port = int(_reported(process.stdout, r"http://127\.0\.0\.1:(\d+)/")[1])
        _reported(process.stdout, "wrote ")
        with closing(_Browser(port)) as browser:
            for number, what in enumerate(list(_EDITS) * bench.rounds, _FIRST_NUMBER):
                # This also gives the watcher time to fall idle.
                times["base"].append(by_clock.run(IMPORT_SYMPY).seconds)
                start = _save(file, f"{source}\n{_EDITS[what].format(number)}\n")
                browser.wait_for(str(number))
                times[what].append(time.perf_counter() - start)
                _reported(process.stdout, "wrote ")
                if what == "a step changed":
                    times[written].append(time.perf_counter() - start)
    timings = {what: Timing(median(own), 0, "", len(own)) for what, own in times.items()}
    for what in _EDITS:
        yield ratio(f"`linear_model.py`, save to preview, {what}", timings[what], timings["base"], 0.5)
    yield ratio(written, timings[written], timings["base"])


def edits(bench: Bench) -> Iterator[Row]:
    folder = _course(bench)
    chapters = sorted(folder.glob("[!_]*.py"))[:: 16 if bench.quick else 6]
    (base,) = bench.side_by_side(IMPORT_SYMPY, allowance=3)
    watched = {"a chapter": [(each, [(each, factor) for factor in (1, 2, 1, 2)]) for each in chapters]}
    if not bench.quick:  # the first check of the book takes long
        watched["the course"] = [(folder, [(each, 1 + turn % 2) for turn, each in enumerate(chapters)])]
    for what, sessions in watched.items():
        times = sorted(seconds for source, changes in sessions for seconds in _edits(bench, source, changes))
        for name, seconds in (("median", median(times)), ("95th percentile", percentile(times, 95))):
            yield ratio(f"watching {what}, a changed step, {name}", Timing(seconds, 0, "", len(times)), base, 0.3)


def _edits(bench: Bench, source: Path, changes: list[tuple[Path, int]]) -> Iterator[float]:
    """In each file a link that is picked at random gets the factor. The edit is timed until its first verdict."""
    command, done = derive("watch", source, "--force"), rf"^{re.escape(str(source))}: \d+ proved"
    chance, originals = random.Random(source.name), {file: file.read_text(encoding="utf-8") for file, _ in changes}
    with bench.started(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        assert process.stdout
        _reported(process.stdout, done)
        for file, factor in changes:
            text = file.read_text(encoding="utf-8")
            at = chance.choice([link.end() for link in re.finditer(r"\.eq\((?!0|zeros)", text)])
            wait_until_idle(process.pid)
            before, start = cpu_seconds(process.pid), _save(file, f"{text[:at]}{factor} * {text[at:]}")
            first = _reported(process.stdout, rf"^edit at |({done})", proved=False)
            yield cpu_seconds(process.pid) - before if bench.cpu else time.perf_counter() - start
            if not first[1]:
                _reported(process.stdout, done, proved=False)
    for file, text in originals.items():
        file.write_text(text, encoding="utf-8")
