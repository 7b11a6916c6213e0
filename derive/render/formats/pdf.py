"""Compiling LaTeX with the installed pdflatex or LuaLaTeX."""

import os
import re
import signal
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from shutil import copyfile
from tempfile import TemporaryDirectory

from derive.document.system.signals import HeldSignals
from derive.render.formats.faults import Misspelt
from derive.terms.errors import UsageError

MAX_RUNS = 4
MAX_SECONDS = 600  # a template of the user's own can loop for ever
_OPTIONS = ["-no-shell-escape", "-interaction=batchmode", "-halt-on-error", "-recorder", "./handout.tex"]
_READ_BACK = (".aux", ".toc", ".out", ".nav")


def engine_for(source: str) -> str:
    """As editors choose it."""
    return "lualatex" if re.search(r"(?im)^% *!TeX +(TS-)?program *= *lualatex", source[:1000]) else "pdflatex"


def compiled(source: str, inputs: Path | None, pictures: Mapping[str, Path]) -> bytes:
    """The PDF, the same for the same source. TeX also looks for files in `inputs`."""
    environment = os.environ | {"SOURCE_DATE_EPOCH": os.environ.get("SOURCE_DATE_EPOCH", "0"), "max_print_line": "1000"}
    if inputs:
        environment["TEXINPUTS"] = f"{inputs.resolve()}{os.pathsep}{os.environ.get('TEXINPUTS', '')}"
    with HeldSignals() as signals, TemporaryDirectory() as folder:
        environment["TMPDIR"] = folder  # for the scripts that make fonts
        file = Path(folder, "handout.tex")
        file.write_text(source, encoding="utf-8")
        for name, picture in pictures.items():
            copyfile(picture, Path(folder, name))
        before, engine = None, engine_for(source)
        for _ in range(MAX_RUNS):
            failed = _run(engine, folder, environment, signals) or not file.with_suffix(".pdf").exists()
            log = _text(file.with_suffix(".log"))
            _announce_inputs(_text(file.with_suffix(".fls")), log, inputs)
            if failed:
                raise _failure(engine, log, pictures)
            state = [path.read_bytes() for path in map(file.with_suffix, _READ_BACK) if path.exists()]
            if state == before:
                break
            before = state
        return file.with_suffix(".pdf").read_bytes()


def _run(engine: str, folder: str, environment: dict[str, str], signals: HeldSignals) -> int:
    """One pass, in a process group of its own, so that whatever it starts can be ended with it."""
    pipe = subprocess.PIPE
    with subprocess.Popen(
        [engine, *_OPTIONS], cwd=folder, env=environment, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
    ) as process:
        try:
            with signals.interruptible():
                process.communicate(timeout=MAX_SECONDS)
        except subprocess.TimeoutExpired:
            raise UsageError(f"{engine} had not finished after {MAX_SECONDS} seconds") from None
        finally:
            if process.returncode is None:
                _end(process)
    if process.returncode < 0:
        raise UsageError(f"{engine} was ended by a signal: {signal.strsignal(-process.returncode)}")
    return process.returncode


def _end(process: subprocess.Popen[bytes]) -> None:
    if hasattr(os, "killpg"):
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()


def _text(file: Path) -> str:
    return file.read_text(encoding="utf-8", errors="replace") if file.exists() else ""


def _announce_inputs(recorded: str, log: str, folder: Path | None) -> None:
    """Tell whoever watches the build of the author's files that TeX read, or could not find."""
    read = [Path(name) for name in re.findall(r"^INPUT (.*)", recorded, re.MULTILINE) if "texmf" not in name]
    missing = [folder / name for name in re.findall(r"File `(.*?)' not found", log)] if folder else []
    for file in {*filter(Path.is_absolute, read), *missing}:
        sys.audit("derive.read", file)


def _failure(engine: str, log: str, pictures: Mapping[str, Path]) -> UsageError:
    error, line = re.search(r"^! ?(.*)\n(.*)", log, re.MULTILINE), re.search(r"^l\.\d+ (.*)", log, re.MULTILINE)
    if error is None:
        return UsageError(f"{engine} wrote no pages; write a .tex file and compile that to see why")
    if picture := next((file for name, file in pictures.items() if name in error[1]), None):
        return UsageError(f"{picture}: {engine} cannot read this picture; save it again")
    if missing := re.search(r"Missing character: There is no (\S+)", log) if engine == "lualatex" else None:
        return Misspelt(missing[1], f"no installed font has {missing[1]!r}. Install the Noto fonts, or write .html")
    # TeX shows what it has read so far, and so ends on the command that it does not know.
    if error[1].startswith("Undefined control") and (command := re.search(r"(\\[A-Za-z@]+)\s*$", error[2])):
        return Misspelt(command[1], f"LaTeX does not know {command[1]}. Mend it, or define it in a template's preamble")
    if absent := re.search(r"File `(.*?)(\.\w+)?' not found", error[1]):
        return Misspelt(absent[1], f"{engine} stopped: {error[1]} Install the TeX package that has it.")
    where = line[1].strip().removeprefix("...") if line else ""
    at = f" at: {where}" * bool(where)
    message = f"{engine} stopped: {error[1].rstrip('.')}{at}. Check each tex=, the notation and the template."
    return Misspelt(where or "\0", message)
