"""A subject is printed and read from its declarations alone."""

import os
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from derive.render.formula import printer, statements
from derive.terms.lexicon import declared
from derive.terms.notation import HAND_WRITTEN, OWN, Infix, Named, Own, Pattern, Property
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


def test_only_what_is_written_by_hand_has_code_in_the_printer():
    assert {*printer.LAYOUTS, *statements.LAYOUTS} == HAND_WRITTEN | {"placed"}


def test_an_operator_may_not_take_a_letter_for_itself():
    with pytest.raises(TypeError, match="write it as a Pattern"):
        replace(OPERATORS["tr"], name="odd", notation=Named("σ", r"\sigma"))


@pytest.mark.parametrize(
    ("tex", "cause"),
    [
        (r"\unheard(#1)", "not a letter or a sign"),
        ("f(#1", "ends too soon"),
        ("f(#2)", "number its slots from #1"),
        ("f(#1, #1...)", "one kind for each"),
        (r"#1 \to_p #2", "overset"),
        (r"#1 \text{ 100% of } #2", "not a letter or a sign"),
    ],
)
def test_a_pattern_that_cannot_be_set_is_refused(tex, cause):
    with pytest.raises(TypeError, match=cause):
        Pattern(tex, read=None)


def test_the_patterns_of_the_manual_can_be_set(repository):
    table = (repository / "docs/layouts.md").read_text().split("| for | pattern |")[1].split("\n\n")[0]
    patterns = [Pattern(tex, read=None) for tex in re.findall(r"`(.*)` \|", table)]
    assert len(patterns) > 3
    assert all(pattern.slots for pattern in patterns)
