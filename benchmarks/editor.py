"""From a keystroke or a save to its diagnostics, with a real `derive lsp`."""

import json
import random
import re
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from pathlib import Path
from shutil import copytree
from typing import Any

from benchmarks.commands import PROOFS
from benchmarks.inputs import pages
from benchmarks.measure import IMPORT_SYMPY, Bench, Timing, Unmeasured, derive
from benchmarks.table import Row, ratio

PAGES = 30
_PAUSE = 0.15  # seconds between keystrokes


class _Client:
    def __init__(self, process: subprocess.Popen[str]) -> None:
        assert isinstance(process.stdin, TextIOWrapper) and isinstance(process.stdout, TextIOWrapper)
        self._input, self._output = process.stdin.buffer, process.stdout.buffer
        self._version = 0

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

    def open(self, file: Path, text: str) -> None:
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
        client = _Client(process)
        client.send("initialize", {"capabilities": {}}, id=0)
        client.receive()
        yield client


def editor(bench: Bench) -> Iterator[Row]:
    (base,) = bench.side_by_side(IMPORT_SYMPY)
    for what, times in ((f"a keystroke in {PAGES} pages of notes", _typing(bench)), ("a saved step", _saving(bench))):
        ordered = sorted(times)
        for name, part, goal in (("median", 0.5, None), ("95th percentile", 0.95, 0.3)):
            yield ratio(f"{what}, {name}", Timing(ordered[int(part * len(ordered))], 0, "", len(ordered)), base, goal)


def _typing(bench: Bench) -> Iterator[float]:
    """At places picked at random, a factor is typed after an equals sign, and a word into a sentence."""
    text, file = pages.notes(PAGES, ".tex"), bench.folder / "typed.tex"
    chance, count = random.Random(0), 1 if bench.quick else 3
    places = [
        (found.end(), keys)
        for pattern, keys in (("&= ", "2 "), (r"\. (?=[A-Z])", "So "))
        for found in chance.sample(list(re.finditer(pattern, text)), count)
    ]
    with _client(bench) as client:
        client.open(file, text)
        client.diagnostics()
        for at, keys in places:
            for typed in range(1, len(keys) + 1):
                time.sleep(_PAUSE)
                start = time.perf_counter()
                client.change(file, text[:at] + keys[:typed] + text[at:])
                client.diagnostics()
                yield time.perf_counter() - start


def _saving(bench: Bench) -> Iterator[float]:
    """In some chapters, links that are picked at random get a factor of 2. Each is timed to its first verdict."""
    chapters = sorted(Path(copytree(PROOFS, bench.folder / "edited")).glob("[!_]*.py"))
    for file in random.Random(0).sample(chapters, 1 if bench.quick else 6):
        text = file.read_text(encoding="utf-8")
        links = [link.end() for link in re.finditer(r"\.eq\((?!0|zeros)", text)]
        for at in random.Random(file.name).sample(links, min(2, len(links))):
            with _client(bench) as client:
                client.open(file, text)
                client.save(file, text)
                client.diagnostics()
                time.sleep(_PAUSE)
                start = time.perf_counter()
                client.save(file, f"{text[:at]}2 * {text[at:]}")
                client.diagnostics()
                yield time.perf_counter() - start
