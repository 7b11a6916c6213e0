"""Each handout that is printed, under each preset, is proved whole when it is read back as notes."""

from functools import cache
from pathlib import Path

import pytest

from derive.document.files.loading import load
from derive.notes.check import check_notes
from derive.render.notation import load_notation, presets
from derive.render.output import write

PROOFS = sorted(path for path in (Path(__file__).parents[2] / "proofs").glob("*.py") if not path.name.startswith("_"))
# Notes search at length for why its inverses exist at each n, so it is read back in one notation only.
SLOW = next(path for path in PROOFS if path.stem == "method_of_moments")
PROOFS.remove(SLOW)
OUTPUTS = [*((preset, ".tex") for preset in presets()), ("default", ".md")]


@cache
def checked(path):
    handout = load(str(path))
    assert handout.check().proved
    return handout


@pytest.mark.parametrize(("preset", "suffix"), OUTPUTS)
@pytest.mark.parametrize("proof", PROOFS, ids=lambda path: path.stem)
def test_round_trip(proof, preset, suffix, tmp_path):
    handout, page = checked(proof), tmp_path / f"page{suffix}"
    write([handout], page, load_notation(preset))
    steps = check_notes(page, handout)
    lines = page.read_text().split("\n")
    doubtful = [step for step in steps if step.verdict not in ("proved", "assumed") or step.message.startswith("Taken")]
    assert [(step.verdict, step.message, lines[step.line - 1]) for step in doubtful] == []
    assert sum(step.verdict == "proved" for step in steps) >= len(handout.steps)


def test_round_trip_of_the_slowest_chapter(tmp_path):
    test_round_trip(SLOW, "default", ".tex", tmp_path)


def test_a_slip_typed_into_a_printed_handout_is_refuted(tmp_path):
    handout, page = checked(next(path for path in PROOFS if path.stem == "ols_distributions")), tmp_path / "page.tex"
    write([handout], page, load_notation("default"))
    before, _, after = page.read_text().rpartition(r"\sigma^{2}")
    page.write_text(before + r"\sigma" + after)
    flagged = [step.line for step in check_notes(page, handout) if step.verdict == "refuted"]
    assert flagged == [before.count("\n") + 1]


def test_the_command_line_passes_a_printed_handout_strictly_and_fails_an_unread_addition(workspace):
    proof = next(path for path in PROOFS if path.stem == "gauss_markov")
    assert workspace.run(proof, "-o", "page.tex").returncode == 0
    assert workspace.spawn("check", "page.tex", "--given", str(proof), "--strict").returncode == 0
    page = workspace.path / "page.tex"
    page.write_text(page.read_text().replace(r"\end{document}", r"\[ \int f = 1 \] \end{document}"))
    assert workspace.run("check", "page.tex", "--given", proof).returncode == 0
    assert workspace.run("check", "page.tex", "--given", proof, "--strict").returncode == 1
