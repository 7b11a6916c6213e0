"""Judge proof files, or the cases of corpus files, with the reading. docs/testing.md gives the method.

For a corpus it also asks `derive`, and exits 1 if that proves what the reading finds false.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests.reading.corpus import load
from tests.reading.files import read
from tests.reading.judge import TRUE, judge

WORST_FIRST = ["error", "invalid", "refuted", "undecided", "proved"]


def counts(counter):
    return ", ".join(f"{number} {name}" for name, number in counter.most_common())


def judge_proof(path):
    tally = Counter()
    for step in read(path.read_text(encoding="utf-8"), path.parent):
        verdict = judge(step)
        tally[verdict.truth] += 1
        if verdict.truth != TRUE:
            print(f"{path}:{step.line}: {verdict}", flush=True)
    print(f"{path}: {counts(tally)}")
    return set(tally) == {TRUE}


def engine_verdicts(cases):
    """The worst verdict that the command line gives in each case."""
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"case_{k}.py") for k in range(len(cases))]
        for file, case in zip(files, cases, strict=True):
            file.write_text(case.source, encoding="utf-8")
        command = [sys.executable, "-m", "derive", "check", "--json", *map(str, files)]
        output = subprocess.run(command, stdout=subprocess.PIPE, text=True).stdout
    verdicts = {str(file): [] for file in files}
    for row in map(json.loads, output.splitlines()):
        verdicts[row["file"]].append(row["verdict"])
    return [min(each, key=WORST_FIRST.index, default="error") for each in verdicts.values()]


def judge_corpus(path, only, grades, proofs):
    cases = [case for case in load(path) if only in case.id]
    for case, engine in zip(cases, engine_verdicts(cases) if cases else (), strict=True):
        verdict = case.reading()
        grades[case.grade(verdict)] += 1
        if engine == "proved":
            proofs["false" if verdict.fails else verdict.truth] += 1
        if engine == "proved" and verdict.fails:
            print(f"FALSE PROOF {case.id}: {verdict}", flush=True)
        elif case.grade(verdict) != "agrees":
            print(f"{case.id}: labelled {case.label}; derive: {engine}; the reading: {verdict}", flush=True)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.reading", description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help=".py or .toml")
    parser.add_argument("--only", default="", help="only the cases whose id contains this")
    options = parser.parse_args()
    grades, proofs, all_true = Counter(), Counter(), True
    for path in options.files:
        if path.suffix == ".toml":
            judge_corpus(path, options.only, grades, proofs)
        else:
            all_true &= judge_proof(path)
    if grades:
        print(f"the reading, against {grades.total()} labels: {counts(grades)}")
        print(f"the reading, on the {proofs.total()} cases that derive proves: {counts(proofs)}")
    return int(proofs["false"] > 0 or not all_true)


if __name__ == "__main__":
    sys.exit(main())
