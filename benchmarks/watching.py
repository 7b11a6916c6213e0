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

import psutil

from benchmarks.commands import LINEAR_MODEL, PROOFS
from benchmarks.measure import IMPORT_SYMPY, Bench, Timing, Unmeasured, derive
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
    for what, sources in (("a chapter", {each: [each] for each in chapters}), ("the course", {folder: chapters})):
        times: dict[str, list[float]] = {"right": [], "wrong": [], "base": []}
        for source, files in sources.items():
            for kind, seconds in _edits(bench, source, files):
                times[kind].append(seconds)
        base = Timing(median(times.pop("base")), 0, "")
        for kind, own in times.items():
            for name, seconds in (("median", median(own)), ("90th percentile", sorted(own)[len(own) * 9 // 10])):
                yield ratio(f"watching {what}, a {kind} step, {name}", Timing(seconds, 0, "", len(own)), base, 0.3)


def _edits(bench: Bench, source: Path, files: list[Path]) -> Iterator[tuple[str, float]]:
    """Links that are picked at random get a factor of 1 or 2. Each edit is timed until its verdict, and then undone."""
    command, done = derive("watch", source, "--force"), rf"^{re.escape(str(source))}: \d+ proved"
    with bench.started(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        assert process.stdout
        watcher = psutil.Process(process.pid)
        clock = (lambda: sum(watcher.cpu_times()[:2])) if bench.cpu else time.perf_counter
        _reported(process.stdout, done)
        for file in files:
            text = file.read_text(encoding="utf-8")
            links = [link.end() for link in re.finditer(r"\.eq\((?!0)", text)]
            for turn, at in enumerate(random.Random(file.name).sample(links, 4 if len(files) == 1 else 2)):
                yield "base", bench.run(IMPORT_SYMPY).seconds  # this also gives the watcher time to fall idle
                start = clock()
                _save(file, f"{text[:at]}{1 + turn % 2} * {text[at:]}")
                first = _reported(process.stdout, rf"^edit at .*, (\w+)$|{done}", proved=False)
                yield "right" if first[1] == "proved" else "wrong", clock() - start
                if first[1]:
                    _reported(process.stdout, done, proved=False)
                _save(file, text)
                _reported(process.stdout, done, proved=False)
