"""`derive FILE`, `python -m derive FILE` and `python FILE` agree on a file's imports and on its faults."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

NAMES = 'n = doc.dims("n"); A, B = doc.matrix("A B", n, n); doc.claim(Eq(A, A))\n'
FALSE = "doc.claim(Eq(A, B))\n"
COMMANDS = [[Path(sys.executable).with_name("derive")], [sys.executable, "-m", "derive"], [sys.executable]]


def python(*arguments):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, timeout=60)


def statuses(file, **options):
    return [subprocess.run([*each, file], capture_output=True, timeout=60, **options).returncode for each in COMMANDS]


@pytest.mark.parametrize(
    "body",
    [
        FALSE,
        FALSE + "doc.check()",
        FALSE + "doc.simplest(A.T.T)",
        FALSE + "raise SystemExit(0)",
        "assert doc.check().proved\n" + FALSE,
        FALSE + "doc = Handout('Another')\nimport gc; gc.collect()",
    ],
)
def test_a_script_with_a_false_step_says_so_and_fails(workspace, body):
    result = python(workspace.proof(NAMES + body))
    assert (result.returncode, result.stdout) == (1, "")
    assert f": refuted\n    {FALSE}" in result.stderr
    assert result.stderr.startswith("proof.py:")
    assert result.stderr.endswith("proof.py: 1 proved, 1 refuted\n")


def test_a_script_that_is_proved_says_so(workspace):
    result = python(workspace.proof(NAMES))
    assert (result.returncode, result.stderr, os.listdir()) == (0, "proof.py: 1 proved\n", ["proof.py"])


def test_a_handout_in_a_function_of_a_module_run_by_name_is_reported(workspace):
    body = "def main():\n    doc = Handout('T')\n    doc.claim(Gt(doc.scalar('a'), 0))\nmain()"
    workspace.write("week.py", f"from derive import *\n{body}")
    assert python("-m", "week").returncode == 1


@pytest.mark.parametrize(
    "reading", ["doc.check().proved", "doc.steps[1].outcome.verdict == 'proved'", "not doc.checked().top.facts"]
)
def test_a_program_that_reads_the_verdicts_decides_for_itself(workspace, reading):
    result = python(workspace.proof(NAMES + FALSE + f"print({reading})"))
    assert (result.returncode, result.stdout, result.stderr) == (0, "False\n", "")


def test_a_test_runner_decides_for_itself(workspace):
    case = "class Case(unittest.TestCase):\n    def test(self):\n        Handout('T').claim(Eq(1, 2))\nunittest.main()"
    assert python(workspace.write("own.py", f"import unittest\nfrom derive import *\n{case}")).returncode == 0


def test_failing_a_script_loses_nothing_that_it_wrote(workspace):
    start = "import atexit\natexit.register(print, 'goodbye')\nlog = open('log.txt', 'w')\nlog.write('kept')\n"
    file = workspace.path / workspace.proof(NAMES + FALSE)
    file.write_text(start + file.read_text())
    result = python(file)
    assert (result.returncode, result.stdout, Path("log.txt").read_text()) == (1, "goodbye\n", "kept")


BARE = [
    "Eq(A, B)",
    "A == B",
    "A.T != A",
    "Symmetric(A), 'by assumption'",
    "with doc.theorem():\n    doc.claim(Eq(B, B))\n    Invertible(A)",
    "for M in (A, B):\n    M.T == M",
    "def steps(M):\n    Idempotent(M)",
    "def steps(M):\n    if M is not None:\n        M @ M == M",
    "[Symmetric(M) for M in (A, B)]",
    "s = Eq(A, B)\ns",
    "import derive as d\nd.Eq(A, B)",
    "from derive import Eq as equal\nequal(A, B)",
    "def commute(M, N):\n    return Eq(M @ N, N @ M)\ncommute(A, B)",
    "commute = lambda M, N: Eq(M @ N, N @ M)\ncommute(A, B)",
    "model = LinearModel(doc)\nmodel.normal_equations",
    "def steps(model):\n    model.least_squares",
    "import sympy\nsympy.Eq(sympy.Symbol('x'), 1)",
    "import sympy\nx = sympy.Symbol('x')\nx > 0",
]


@pytest.mark.parametrize("lines", BARE)
def test_a_bare_statement_is_an_error_at_its_line(workspace, lines):
    rows = workspace.check(NAMES + lines + "\ndoc.claim(Eq(A.T.T, A))")
    (fault,) = [row for row in rows if row["verdict"] != "proved"]
    assert (fault["line"], fault["verdict"]) == (4 + lines.count("\n"), "error")
    assert "neither checked nor printed" in fault["message"]


def test_bare_statements_in_a_script_and_in_what_it_imports(workspace):
    helpers = "from derive import *\ndef commute(M, N):\n    return Eq(M @ N, N @ M)\ndef more(M):\n    Symmetric(M)"
    workspace.write("helpers.py", helpers)
    file = workspace.proof(NAMES + "from helpers import *\ncommute(A, B)\nassert doc.check()")
    for result in (python(file), workspace.spawn(file)):
        errors = [line for line in (result.stdout + result.stderr).splitlines() if line.endswith(": error")]
        assert (result.returncode, errors) == (1, ["helpers.py:5: error", "proof.py:5: error"])


@pytest.mark.parametrize(
    "lines",
    [
        "'''Words.'''\nA.T\nprint(Eq(A, B))",
        "model = LinearModel(doc)\nmodel.H\ndoc.given(Eq(A, B)).implies(Eq(B, A))",
        "def claim(M):\n    doc.claim(Eq(M, M))\n    return Eq(M, M)\nclaim(A)",
        "def claim(M):\n    return Eq(M, M)\ndoc.claim(claim(A))",
        "def Eq(a, b):\n    pass\nEq(A, B)",
        "k = 2\nk == 2",
    ],
)
def test_other_lines_are_left_alone(workspace, lines):
    assert {row["verdict"] for row in workspace.check(NAMES + lines)} == {"proved"}


@pytest.mark.parametrize(
    ("module", "line", "status"),
    [
        ("w1/shared.py", "from shared import ONE", 0),
        ("w1/lib/shared.py", "from lib.shared import ONE", 0),
        ("lib/shared.py", "import sys; sys.path.insert(0, 'lib')\nfrom shared import ONE", 0),
        ("on_path/shared.py", "from shared import ONE", 0),
        ("shared.py", "from shared import ONE", 1),
    ],
)
def test_every_way_to_run_a_file_finds_the_same_imports(workspace, module, line, status):
    workspace.write(module, "ONE = 1")
    file = workspace.proof(f"{line}\ndoc.claim(Eq(ONE, 1))", "w1/proof.py")
    assert statuses(file, env=os.environ | {"PYTHONPATH": str(workspace.path / "on_path")}) == [status] * 3


def test_a_file_in_the_working_folder_takes_the_place_of_no_library(workspace):
    for name in ("argparse", "jinja2", "fractions"):
        workspace.write(f"{name}.py", "1 / 0")
    assert statuses(workspace.proof(NAMES, "w1/proof.py")) == [0, 0, 0]


def test_modules_of_one_name_in_other_folders_are_kept_apart(workspace):
    for week, value in (("one", 1), ("two", 2)):
        workspace.write(f"{week}_lib/shared.py", f"VALUE = {value}")
        body = f"import sys; sys.path.append('{week}_lib')\nfrom shared import VALUE\ndoc.claim(Eq(VALUE, 1))"
        workspace.proof(body, f"{week}/proof.py")
    assert [row["verdict"] for row in workspace.rows("one/proof.py", "two/proof.py")] == ["proved", "refuted"]


def test_a_module_saved_twice_in_a_second_is_read_afresh(workspace, monkeypatch):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    file = workspace.proof("import sys; sys.path.append('lib')\nfrom shared import ONE\ndoc.claim(Eq(ONE, 1))")
    for value, status in ((1, 0), (2, 1)):
        os.utime(workspace.write("lib/shared.py", f"ONE = {value}"), (1e9, 1e9))
        assert workspace.spawn(file).returncode == status
        python(file)  # which leaves a compiled copy


def test_a_chapter_in_another_folder_can_be_applied(workspace):
    workspace.proof('with doc.lemma() as lemma:\n    doc.state(Ge(doc.scalar("a")**2, 0))', "w1/proof.py")
    body = "import sys; sys.path.append('.')\nfrom w1.proof import lemma\ndoc.apply(lemma, a=2)"
    assert statuses(workspace.proof(body, "w2/proof.py")) == [0, 0, 0]
