"""Statements from a graduate course, through the command line. Their labels are model-labelled."""

import tomllib
from pathlib import Path

import pytest

FOLDER = Path(__file__).parent / "cases"
RIGHT = {"true": {"proved"}, "false": {"refuted"}, "ill-formed": {"invalid", "refuted"}, "vacuous": {"invalid"}}
RIGHT["unprovable"] = {"refuted", "invalid", "undecided"}
WORST_FIRST = ["error", "invalid", "refuted", "undecided", "proved"]
UNDECIDED = set((FOLDER / "undecided.txt").read_text().split())


def cases():
    for file in sorted(FOLDER.glob("*.toml")):
        data = tomllib.loads(file.read_text(encoding="utf-8"))
        for case in data["case"]:
            setup = data["setups"][case["setup"]] if "setup" in case else ""
            source = "\n".join([setup, case.get("given", ""), f"doc.claim({case['claim']})"])
            yield pytest.param(source, case["truth"], case["id"] in UNDECIDED, id=case["id"])


@pytest.mark.parametrize(("source", "truth", "is_open"), list(cases()))
def test_verdict(workspace, source, truth, is_open):
    worst = min(workspace.check(source), key=lambda row: WORST_FIRST.index(row["verdict"]))
    if not is_open:
        assert worst["verdict"] in RIGHT[truth], worst["message"]
    else:
        assert worst["verdict"] == "undecided"
