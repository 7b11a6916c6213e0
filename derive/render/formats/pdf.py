"""Compiling LaTeX with the installed pdflatex."""

import os
import re
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from derive.document.system.signals import HeldSignals
from derive.terms.errors import UsageError

MAX_RUNS = 4
MAX_SECONDS = 600  # a template of the user's own can loop for ever
_COMMAND = ["pdflatex", "-no-shell-escape", "-interaction=batchmode", "-halt-on-error", "-recorder", "./handout.tex"]
_READ_BACK = (".aux", ".toc", ".out", ".nav")


def compiled(source: str, inputs: Path | None = None) -> bytes:
    """The PDF, the same for the same source. TeX also looks for files in `inputs`."""
    environment = os.environ | {"SOURCE_DATE_EPOCH": os.environ.get("SOURCE_DATE_EPOCH", "0"), "max_print_line": "1000"}
    if inputs:
        environment["TEXINPUTS"] = f"{inputs.resolve()}{os.pathsep}{os.environ.get('TEXINPUTS', '')}"
    with HeldSignals() as signals, TemporaryDirectory() as folder:
        environment["TMPDIR"] = folder  # for the scripts that make fonts
        file = Path(folder, "handout.tex")
        file.write_text(source, encoding="utf-8")
        before = None
        for _ in range(MAX_RUNS):
            failed = _run(folder, environment, signals) or not file.with_suffix(".pdf").exists()
            log = _text(file.with_suffix(".log"))
            _announce_inputs(_text(file.with_suffix(".fls")), log, inputs)
            if failed:
                raise UsageError(_failure(log))
            state = [path.read_bytes() for path in map(file.with_suffix, _READ_BACK) if path.exists()]
            if state == before:
                break
            before = state
        return file.with_suffix(".pdf").read_bytes()


def _run(folder: str, environment: dict[str, str], signals: HeldSignals) -> int:
    """One pass, in a process group of its own, so that whatever it starts can be ended with it."""
    pipe = subprocess.PIPE
    with subprocess.Popen(
        _COMMAND, cwd=folder, env=environment, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
    ) as process:
        try:
            with signals.interruptible():
                process.communicate(timeout=MAX_SECONDS)
        except subprocess.TimeoutExpired:
            raise UsageError(f"pdflatex had not finished after {MAX_SECONDS} seconds") from None
        finally:
            if process.returncode is None:
                _end(process)
    if process.returncode < 0:
        raise UsageError(f"pdflatex was ended by a signal: {signal.strsignal(-process.returncode)}")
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


def _failure(text: str) -> str:
    error, line = re.search(r"^! (.*)", text, re.MULTILINE), re.search(r"^l\.\d+ (.*)", text, re.MULTILINE)
    if error is None:
        return "pdflatex wrote no pages; write a .tex file and compile that to see why"
    if "not found" in error[1]:
        return f"pdflatex stopped: {error[1]} Install the TeX package that has it."
    where = f" at: {line[1].strip()}" if line else ""
    return f"pdflatex stopped: {error[1].rstrip('.')}{where}. Check each tex=, the notation and the template."
