"""Corpus files: TOML, with `setups`, and each `case` with `id`, `claim`, `truth`, and maybe `setup` and `given`."""

import tomllib
from dataclasses import dataclass

from tests.reading.errors import Beyond, Misfit
from tests.reading.files import read
from tests.reading.judge import FALSE, IF_MOMENTS, MISSING, NO_INSTANCE, TRUE, UNDECIDED, Verdict, judge, worst

HEAD = 'from derive import *\n\ndoc = Handout("A claim")'
AGREES = {
    "true": {TRUE},
    "false": {FALSE, MISSING},
    "ill-formed": {FALSE, MISSING},
    "unprovable": {FALSE, MISSING},
    "vacuous": {NO_INSTANCE},
}


@dataclass(frozen=True)
class Case:
    id: str
    label: str
    source: str

    def reading(self):
        try:
            steps = read(self.source)
        except Misfit as misfit:
            return Verdict(MISSING, str(misfit))
        except (Beyond, NameError, AttributeError, TypeError) as unread:
            return Verdict(UNDECIDED, f"not read: {unread}")
        return worst(map(judge, reversed(steps)))

    def grade(self, verdict):
        if verdict.truth in AGREES[self.label]:
            return "agrees"
        if verdict.truth in (UNDECIDED, NO_INSTANCE, IF_MOMENTS):
            return "undecided"
        return "wrongly true" if verdict.truth == TRUE else "wrongly false"


def load(path):
    data = tomllib.loads(path.read_text(encoding="utf-8"))
    cases = []
    for case in data["case"]:
        setup = data["setups"][case["setup"]] if "setup" in case else ""
        parts = [HEAD, setup, case.get("given", ""), f"doc.claim({case['claim']})"]
        cases.append(Case(case["id"], case["truth"], "\n".join(part.strip() for part in parts if part) + "\n"))
    return cases
