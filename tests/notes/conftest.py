from pathlib import Path

import pytest

from derive.document.files.loading import load
from derive.notes.check import check_notes

HERE = Path(__file__).parent


@pytest.fixture
def model():
    return lambda name: load(str(HERE / "models" / f"{name}.py"))


@pytest.fixture
def check(tmp_path, model):
    """Checks a text as a file of notes, against one of the models beside the tests."""

    def run(text, given="regression", suffix=".tex"):
        path = tmp_path / f"notes{suffix}"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return check_notes(str(path), model(given) if given else None)

    return run


@pytest.fixture
def verdicts(check):
    return lambda *args, **kwargs: [step.verdict for step in check(*args, **kwargs)]
