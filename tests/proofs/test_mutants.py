"""Whatever is still proved after a slip must be true under the tests' own reading.

This is a seeded sample. All the mutants: python -m tests.proofs.mutate
"""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.proofs.mutate import CAUGHT, CHAPTERS, FALSE_PROOF, FAULTS, SURVIVED, UNEXPLAINED, Chapter

ROOT = Path(__file__).parents[2]
CREDULOUS = """
from tests.proofs import mutate

ask = mutate.Engine.ask

def prove_everything(*trial):
    ran, findings = ask(*trial)
    return ran, [(line, "proved", "") for line, _, _ in findings]

mutate.Engine.ask = prove_everything
raise SystemExit(mutate.main())
"""


def mutate(*arguments, program=("-m", "tests.proofs.mutate")):
    command = [sys.executable, *program, "--json", *map(str, arguments)]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=1800)
    results = [json.loads(line) for line in run.stdout.splitlines()]
    assert results, run.stderr
    assert run.returncode == any(each["outcome"] in FAULTS for each in results), run.stderr
    return results


@pytest.fixture(scope="module")
def sample():
    return mutate("--sample", 4, "--lines", 3)


@pytest.mark.parametrize("chapter", [file.name for file in CHAPTERS])
def test_no_mutant_survives_unless_it_is_true(sample, chapter):
    own = [each for each in sample if each["file"] == chapter]
    assert own
    assert [each for each in own if each["outcome"] in FAULTS] == []


def test_the_normal_equations_need_their_inverse():
    results = mutate(ROOT / "proofs" / "linear_model.py", "--only", r"^drop .* in iff: inv\(")
    assert {each["outcome"] for each in results} == {CAUGHT}


def test_there_are_slips_in_every_kind_of_statement():
    slips = [slip for file in CHAPTERS for _, slip in Chapter(file).mutants]
    assert {slip.site for slip in slips} >= {"given", "iff", "assume", "state", "apply", "eq", "dist", "claim", "text"}
    assert {slip.kind for slip in slips} >= {"a wrong variable in ForAll", "leave out a hypothesis", "change a size"}


def test_an_engine_that_proves_everything_is_found_out(tmp_path):
    (file := tmp_path / "chapter.py").write_text(
        "from derive import *\n"
        "doc = Handout('A')\n"
        "a, b = doc.scalar('a b')\n"
        "doc.assume(Gt(a, 0))\n"
        "doc.given(Eq(a * b, a)).implies(Ge(b, 1))\n"
    )
    patterns = "⇒ made ⇔|leave out|strengthen .* in implies: .* Eq|reverse .* in given|symbol in assume"
    results = mutate(file, "--only", patterns, program=("-c", CREDULOUS))
    assert {each["kind"]: each["outcome"] for each in results} == {
        "⇒ made ⇔": FALSE_PROOF,
        "leave out a hypothesis": FALSE_PROOF,
        "strengthen a relation": SURVIVED,
        "reverse a relation": FALSE_PROOF,
        "a wrong symbol": FALSE_PROOF,
    }
    file.write_text(file.read_text().replace("Eq(a * b, a)", "Gt(a, 0)").replace("Ge(b, 1)", "Ge(a, 0)"))
    results = mutate(file, "--only", "reverse a relation in given", program=("-c", CREDULOUS))
    assert [each["outcome"] for each in results] == [UNEXPLAINED]  # its premise has no instance
