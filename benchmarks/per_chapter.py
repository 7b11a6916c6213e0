"""The CPU time of each step of some proof files, as JSON: `python -m benchmarks.per_chapter FILE...`."""

import gc
import json
import sys
from itertools import pairwise
from pathlib import Path
from time import process_time

from derive import manifest
from derive.check.commands import Prove, Remark
from derive.document.files.loading import load


def seconds_of_steps(file: str) -> list[float]:
    handout = load(file)
    clock = {0: process_time()}
    if not handout.check(lambda done, _: clock.setdefault(done, process_time())).proved:
        raise SystemExit(f"{file} is not proved")
    commands = [task.command for task in handout.namespace.tasks]
    # A file that asks `fill` for lines has had its first commands checked already.
    timed = ((commands[done - 1], end - start) for (_, start), (done, end) in pairwise(clock.items()))
    return [seconds for command, seconds in timed if isinstance(command, Prove | Remark)]


if __name__ == "__main__":
    gc.set_threshold(2_000_000)
    for part in ("rules", "theorems", "tactics", "values"):
        manifest.load(part)
    print(json.dumps({Path(file).stem: seconds_of_steps(file) for file in sys.argv[1:]}))
