from pathlib import Path

import pytest

from derive.document.files.loading import load

PROOFS = Path(__file__).parents[2] / "proofs"


@pytest.mark.parametrize("file", sorted(PROOFS.glob("*.py")), ids=lambda file: file.stem)
def test_every_step_is_proved_with_no_warning(file):
    findings = load(file).check()
    assert findings
    assert [(each.place.line, each.message) for each in findings if each.verdict != "proved"] == []
    assert [(each.place.line, each.outcome.warnings) for each in findings if each.outcome.warnings] == []


def test_gauss_markov_assumes_no_law():
    assumed = {each.op for step in load(PROOFS / "gauss_markov.py").steps for each in step.outcome.rests_on}
    assert assumed == {"eq", "column_rank", "forall"}
