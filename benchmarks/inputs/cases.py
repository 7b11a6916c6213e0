"""Case files: each case is one claim, with its setup and its truth."""

import tomllib
from pathlib import Path
from typing import NamedTuple

HEAD = 'from derive import *\n\ndoc = Handout("A benchmark")\n'


class Case(NamedTuple):
    name: str
    setup: str  # a proof file with no step
    claim: str
    truth: str = "true"

    @property
    def source(self) -> str:
        return f"{self.setup}doc.claim({self.claim})\n"


def read_cases(folder: Path) -> list[Case]:
    cases = []
    for path in sorted(folder.glob("*.toml")):
        data = tomllib.loads(path.read_text(encoding="utf-8"))
        for case in data["case"]:
            shared = data["setups"][case["setup"]] if "setup" in case else ""
            setup = f"{HEAD}{shared.strip()}\n{case.get('given', '').strip()}\n"
            cases.append(Case(case["id"], setup, case["claim"], case["truth"]))
    return cases
