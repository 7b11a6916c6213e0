"""Each line of true.txt is proved as written. A line that starts with @ declares the symbols for those after it."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

DECLARES = re.compile(r"\b(dims|matrix|vector|scalar|random|index|define|function|assume)\(")


def sources():
    setup = ""
    for number, line in enumerate(Path(__file__).with_name("true.txt").read_text(encoding="utf-8").splitlines(), 1):
        if line.startswith("@"):
            setup = line[1:].strip()
        elif line and not line.startswith("#"):
            given, _, claim = line.rpartition("|-")
            calls = [*f"{setup}; {given}".split("; "), f"doc.claim({claim.strip()})"]
            yield number, DECLARES.sub(r"doc.\1(", "\n".join(call.strip() for call in calls))


@pytest.mark.parametrize("source", [pytest.param(source, id=f"line {number}") for number, source in sources()])
def test_is_proved(workspace, source):
    assert [row["message"] for row in workspace.check(source) if row["verdict"] != "proved"] == []


def test_reports_depend_on_neither_the_hash_seed_nor_the_order_of_files(workspace):
    # Without their assumptions most of these are false, so the refuter and the diagnosis run too.
    chosen = [source for _, source in list(sources())[::16]]
    chosen += [re.sub(r"(?m)^doc\.assume.*$", "", source) for source in chosen[::2]]
    files = [workspace.proof(source, f"case_{k}.py") for k, source in enumerate(chosen)]

    def report(seed, names):
        command = [sys.executable, "-m", "derive", "check", "--json", "--explain", *names]
        run = subprocess.run(command, capture_output=True, text=True, env={**os.environ, "PYTHONHASHSEED": seed})
        return sorted(run.stdout.splitlines())

    first = report("1", files)
    assert len(first) >= len(files)
    assert first == report("2", files[::-1])
