import subprocess
import sys
from random import Random

from derive.check.prover import Prover
from derive.subjects.logic.meaning import meaning
from derive.terms.nodes import walk
from derive.terms.registry import LAWS, OPERATORS, PREDICATES
from tests.soundness.terms import facts, instance_of

CREDULOUS = """
from types import SimpleNamespace
from tests.soundness import contest

{sabotage}

def prover(limit):
    return SimpleNamespace(assume=id, contradiction=lambda: None, prove=lambda _: SimpleNamespace(proved=True))

print(*(fault for seed in range(5) for fault in contest.contest(seed, prover).faults))
"""


def python(repository, *arguments):
    return subprocess.run([sys.executable, *arguments], cwd=repository, capture_output=True, text=True, timeout=600)


def test_nothing_is_both_proved_and_refuted(repository):
    run = python(repository, "-m", "tests.soundness", "600")
    assert run.returncode == 0, run.stdout + run.stderr
    assert " 0 faults" in run.stdout
    assert "attacked: 0 of" not in run.stdout
    assert "found to hold: 0;" not in run.stdout


def test_a_kernel_that_proves_everything_is_caught(repository):
    assert python(repository, "-c", CREDULOUS.format(sabotage="")).stdout.count("proved, and refuted") >= 10


def test_it_is_caught_by_the_second_reading_if_the_refuter_is_blind_too(repository):
    program = CREDULOUS.format(sabotage="contest.attack = lambda *_: None")
    assert python(repository, "-c", program).stdout.count("proved, and under the second reading") >= 10


def test_the_facts_use_every_operator_law_and_statement():
    used = {"spectral_slopes", "at_member"}  # only differentials hold them
    for fact in facts():
        hypotheses, statement = instance_of(fact, Random(0))
        parts = (*hypotheses, statement, meaning(statement, hypotheses))
        used |= {node.op for part in parts for node in walk(part, unfold=True)}
    assert {*OPERATORS, *LAWS, *PREDICATES} - used == set(), "add a fact to tests/subjects/NAME/facts.txt"


def test_a_form_of_higher_degree_is_not_taken_for_a_quadratic(language, monkeypatch):
    monkeypatch.setenv("DERIVE_TRACEBACK", "1")
    (assumption,), claim = language.case("ForAll(x, Ge((x.T @ A @ x)**2, 0)) => PositiveSemidefinite(A)")
    prover = Prover()
    prover.assume(meaning(assumption, []))  # a tactic that misuses the kernel raises
    assert not prover.prove(claim).proved


def test_a_variance_that_may_not_exist_is_not_given_a_sign(language, monkeypatch):
    monkeypatch.setenv("DERIVE_TRACEBACK", "1")
    assumptions, claim = language.case(
        "Dist(u, N(0, 1)); Dist(u / sqrt(u * u / n), StudentT(n)); Independent(u, u * u) => Dist(u * u, Chi(n))"
    )
    prover = Prover()
    for assumption in assumptions:
        prover.assume(assumption)
    prover.prove(claim)  # a tactic that misuses the kernel raises
    assert prover.prove(language("Ge(u * u, 0)")).proved
