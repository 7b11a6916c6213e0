"""The CPU time of each step of some proof files, as JSON: `python -m benchmarks.per_chapter FILE...`."""

import gc
import json
import sys
from pathlib import Path
from time import process_time
from unittest.mock import patch

from derive import manifest
from derive.check.commands import Command, Prove, Remark
from derive.check.findings import Result
from derive.check.performing.checker import Checker
from derive.check.performing.dispatch import perform
from derive.document.files.loading import load


def seconds_of_steps(file: str) -> list[float]:
    """Those too that are checked while the file runs, as the ones before a `doc.fill` are."""
    times = []

    def timed(checker: Checker, command: Command) -> Result:
        start = process_time()
        result = perform(checker, command)
        if isinstance(command, Prove | Remark) and Path(command.place.file).name == Path(file).name:
            times.append(process_time() - start)
        return result

    with patch("derive.check.service.perform", timed):
        if not load(file).check().proved:
            raise SystemExit(f"{file} is not proved")
    gc.collect(0)
    return times


if __name__ == "__main__":
    gc.disable()  # a collection would be charged to whichever step happened to be running
    for part in ("rules", "theorems", "tactics", "values"):
        manifest.load(part)
    print(json.dumps({Path(file).stem: seconds_of_steps(file) for file in sys.argv[1:]}))
