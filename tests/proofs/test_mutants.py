"""A slip in a proof file, or a hypothesis left out, must fail where it makes a step false."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

KINDS = {"drop a transpose", "flip a sign", "σ for σ²", "swap factors", "remove a hypothesis"}
FILES = {"linear_model": KINDS | {"n − p for n − p − 1"}, "gauss_markov": KINDS, "ols_distributions": KINDS}


@pytest.fixture(scope="module", params=FILES)
def name(request):
    return request.param


@pytest.fixture(scope="module")
def false_mutants(repository, name):
    command = [sys.executable, Path(__file__).with_name("mutate.py"), repository / "proofs" / f"{name}.py"]
    run = subprocess.run(command, capture_output=True, text=True, timeout=900)
    assert run.returncode == 0, run.stderr
    mutants = map(json.loads, run.stdout.splitlines())
    return [mutant for mutant in mutants if any(step["false"] for step in mutant["steps"])]


def test_every_kind_of_slip_makes_a_false_mutant(name, false_mutants):
    assert {mutant["kind"] for mutant in false_mutants} == FILES[name]


def test_no_false_step_is_proved(false_mutants):
    assert not [
        (mutant["source"], step)
        for mutant in false_mutants
        for step in mutant["steps"]
        if step["false"] and step["verdict"] not in ("refuted", "invalid")
    ]


def test_a_slip_is_blamed_on_its_own_line_and_no_other(false_mutants):
    for mutant in false_mutants:
        if mutant["lines"]:
            blamed = {step["line"] for step in mutant["steps"] if step["verdict"] != "proved"}
            assert mutant["lines"][0] in blamed, mutant
            assert blamed <= set(mutant["lines"]), mutant
