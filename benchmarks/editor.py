"""From a keystroke or a save to its diagnostics, with a real `derive lsp`."""

import json
import random
import re
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from io import TextIOWrapper
from pathlib import Path
from shutil import copytree
from statistics import median
from typing import Any

from benchmarks.commands import PROOFS
from benchmarks.inputs import pages
from benchmarks.large import notes_in
from benchmarks.measure import IMPORT_SYMPY, Bench, Timing, Unmeasured, derive, percentile
from benchmarks.processes import cpu_seconds, wait_until_idle
from benchmarks.table import Row, ratio

PAGES = 30
_TYPED = ((r"&? ?= ", "2 x + "), (r"\. (?=[A-Z])", "So $n$ "))  # where, and what


class _Client:
    def __init__(self, process: subprocess.Popen[str], cpu: bool) -> None:
        assert isinstance(process.stdin, TextIOWrapper) and isinstance(process.stdout, TextIOWrapper)
        self._input, self._output = process.stdin.buffer, process.stdout.buffer
        self._version, self._pid = 0, process.pid
        self._clock = partial(cpu_seconds, process.pid) if cpu else time.perf_counter

    def send(self, method: str, params: object, **more: object) -> None:
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self._input.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self._input.flush()

    def receive(self) -> Any:
        header = b"".join(iter(lambda: self._output.readline().strip(), b""))
        if not (length := re.search(rb"Length: (\d+)", header)):
            raise Unmeasured("derive lsp stopped")
        return json.loads(self._output.read(int(length[1])))

    def diagnostics(self) -> list[Any]:
        while (message := self.receive()).get("method") != "textDocument/publishDiagnostics":
            pass
        found: list[Any] = message["params"]["diagnostics"]
        return found

    def timed(self, action: Callable[[], None]) -> float:
        """From an idle server, all of whose earlier messages have been read, to its next diagnostics."""
        wait_until_idle(self._pid)
        self.send(
            "textDocument/hover", {"textDocument": {"uri": self._uri}, "position": {"line": 0, "character": 0}}, id=1
        )
        while self.receive().get("id") != 1:
            pass
        start = self._clock()
        action()
        self.diagnostics()
        return self._clock() - start

    def open(self, file: Path, text: str) -> None:
        self._uri = file.as_uri()
        self.send(
            "textDocument/didOpen",
            {"textDocument": {"uri": file.as_uri(), "languageId": "", "version": 0, "text": text}},
        )

    def change(self, file: Path, text: str) -> None:
        self._version += 1
        document = {"uri": file.as_uri(), "version": self._version}
        self.send("textDocument/didChange", {"textDocument": document, "contentChanges": [{"text": text}]})

    def save(self, file: Path, text: str) -> None:
        self.change(file, text)
        file.write_text(text, encoding="utf-8")
        self.send("textDocument/didSave", {"textDocument": {"uri": file.as_uri()}})


@contextmanager
def _client(bench: Bench) -> Iterator[_Client]:
    with bench.started(derive("lsp"), stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        client = _Client(process, bench.cpu)
        client.send("initialize", {"capabilities": {}}, id=0)
        client.receive()
        yield client


def editor(bench: Bench) -> Iterator[Row]:
    (base,) = bench.side_by_side(IMPORT_SYMPY, allowance=3)
    generated = bench.write("typed/typed.tex", pages.notes(PAGES, ".tex"))
    timed = {f"a keystroke in {PAGES} pages of notes": _typing(bench, generated), "a saved step": _saving(bench)}
    if bench.chapters:
        typed = (file for file in notes_in(bench.chapters) if file.suffix != ".ipynb")
        timed["a keystroke in the longest of the chapters"] = _typing(
            bench, max(typed, key=lambda each: each.stat().st_size)
        )
    for what, timing in timed.items():
        times = list(timing)
        yield ratio(f"{what}, median", Timing(median(times), 0, "", len(times)), base)
        yield ratio(f"{what}, 95th percentile", Timing(percentile(times, 95), 0, "", len(times)), base, 0.3)


def _typing(bench: Bench, file: Path) -> Iterator[float]:
    """At places picked at random, a term is typed after an equals sign, and words into a sentence."""
    text, chance = file.read_text(encoding="utf-8"), random.Random(0)
    with _client(bench) as client:
        client.open(file, text)
        client.diagnostics()
        for pattern, keys in _TYPED * (1 if bench.quick else 4):
            at = chance.choice([found.end() for found in re.finditer(pattern, text)] or [len(text)])
            for key in keys:
                text, at = text[:at] + key + text[at:], at + 1
                yield client.timed(partial(client.change, file, text))


def _saving(bench: Bench) -> Iterator[float]:
    """In some chapters, links that are picked at random get a factor of 2. Each is timed to its first verdict."""
    chapters = sorted(Path(copytree(PROOFS, bench.folder / "edited")).glob("[!_]*.py"))
    for file in random.Random(0).sample(chapters, 1 if bench.quick else 7):
        text = file.read_text(encoding="utf-8")
        links = [link.end() for link in re.finditer(r"\.eq\((?!0|zeros)", text)]
        with _client(bench) as client:
            client.open(file, text)
            for at in random.Random(file.name).sample(links, min(3, len(links))):
                client.timed(partial(client.save, file, text))
                yield client.timed(partial(client.save, file, f"{text[:at]}2 * {text[at:]}"))
        file.write_text(text, encoding="utf-8")
