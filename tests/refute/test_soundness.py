import subprocess
import sys

CREDULOUS = """
from types import SimpleNamespace
from tests.soundness.contest import contest

def prover(limit):
    return SimpleNamespace(assume=id, contradiction=lambda: None, prove=lambda _: SimpleNamespace(proved=True))

print(*(fault for seed in range(5) for fault in contest(seed, prover).faults))
"""


def python(repository, *arguments):
    return subprocess.run([sys.executable, *arguments], cwd=repository, capture_output=True, text=True, timeout=600)


def test_nothing_is_both_proved_and_refuted(repository):
    run = python(repository, "-m", "tests.soundness", "600")
    assert run.returncode == 0, run.stdout + run.stderr
    assert " 0 faults" in run.stdout
    assert "attacked: 0 of" not in run.stdout


def test_a_kernel_that_proves_everything_is_caught(repository):
    assert python(repository, "-c", CREDULOUS).stdout.count("proved, and refuted") >= 10
