"""The reading against the model-labelled cases. All of them: python -m tests.reading tests/cases/*.toml"""

import random
from collections import Counter
from pathlib import Path

import pytest

from tests.reading.corpus import load

FILES = sorted((Path(__file__).parents[1] / "cases").glob("*.toml"))
EACH = 2  # true cases from each file, and as many that fail


@pytest.fixture(scope="module")
def grades():
    graded = {}
    for file in FILES:
        cases, rng = load(file), random.Random(file.name)
        for labels in ({"true"}, {"false", "ill-formed"}):
            pool = [case for case in cases if case.label in labels]
            graded |= {case.id: case.grade(case.reading()) for case in rng.sample(pool, min(EACH, len(pool)))}
    return graded


def test_no_true_case_is_called_false(grades):
    assert [name for name, grade in grades.items() if grade == "wrongly false"] == []


def test_nine_in_ten_agree(grades):
    assert Counter(grades.values())["agrees"] >= 0.9 * len(grades), grades
