"""A subject is printed and read from its declarations alone."""

import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from derive import manifest  # noqa: F401
from derive.terms.lexicon import declared
from derive.terms.notation import HAND_WRITTEN, OWN, Infix, Named, Own, Property
from derive.terms.registry import LAWS, OPERATORS, PREDICATES

TRIAL = Path(__file__).with_name("trial")


@pytest.mark.parametrize("checks", sorted(TRIAL.glob("check_*.py")), ids=lambda path: path.stem)
def test_a_trial_subject(checks):
    """In a process of its own, since a declaration cannot be taken back."""
    command = [sys.executable, "-m", "pytest", "-p", "trial_subject", "-p", "no:cacheprovider", checks]
    done = subprocess.run(command, env=os.environ | {"PYTHONPATH": str(TRIAL)}, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize(
    ("like", "notation"),
    [
        (OPERATORS["tr"], OWN),
        (OPERATORS["tr"], Property("is odd")),
        (LAWS["t"], OWN),
        (LAWS["t"], Infix("⊞", r"\boxplus")),
        (PREDICATES["symmetric"], OWN),
        (PREDICATES["symmetric"], Named("odd")),
    ],
)
def test_a_declaration_with_no_layout_is_refused(like, notation):
    with pytest.raises(TypeError, match="odd has no layout"):
        replace(like, name="odd", notation=notation)
    assert "odd" not in OPERATORS | LAWS | PREDICATES


def test_only_what_is_declared_so_is_written_by_hand():
    assert set(declared(Own)) == HAND_WRITTEN
