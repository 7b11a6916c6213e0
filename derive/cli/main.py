import json
import sys

from derive.document.findings import error
from derive.document.loading import LoadError, load


def main() -> int:
    status = 0
    for file in [a for a in sys.argv[2:] if not a.startswith("-")]:
        try:
            findings = list(load(file).check())
        except LoadError as problem:
            findings = [error(problem.place, problem.message)]
        for f in findings:
            row = {"file": f.place.file, "line": f.place.line, "verdict": f.verdict, "message": f.message}
            print(json.dumps(row | {"warnings": f.outcome.warnings}, ensure_ascii=False))
            status |= f.verdict != "proved"
    return status
