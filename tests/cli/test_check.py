import os
import pty
import subprocess
import sys

import pytest

from derive import __version__
from derive.cli import progress

GOOD = 'a = doc.scalar("a")\ndoc.claim(Ge(a**2, 0))\n'
BAD = 'a = doc.scalar("a")\ndoc.claim(Eq(a + a, a))\n'
MODEL = 'n = doc.dims("n")\nA, B = doc.matrix("A B", n, n)\n'


def test_a_failure_shows_its_line_and_evidence(workspace):
    result = workspace.run("check", workspace.proof(BAD + "doc.claim(Eq(a, a))"))
    lines = result.stdout.splitlines()
    assert result.returncode == 1
    assert lines[:2] == ["proof.py:4: refuted", "    doc.claim(Eq(a + a, a))"]
    assert "a = " in lines[2]
    assert lines[-1] == "proof.py: 1 proved, 1 refuted"


def test_files_are_independent(workspace):
    files = [workspace.proof(GOOD + "1 / 0", "a.py"), workspace.write("b.py", "def ("), workspace.proof(GOOD, "c.py")]
    rows = workspace.rows(*files, "missing.py", workspace.proof("", "empty.py"), workspace.write("none.py", "x = 1"))
    assert [(row["file"], row["line"], row["verdict"]) for row in rows] == [
        ("a.py", 4, "proved"),
        ("a.py", 5, "error"),
        ("b.py", 1, "error"),
        ("c.py", 4, "proved"),
        ("missing.py", 1, "error"),
        ("empty.py", 1, "error"),
        ("none.py", 1, "error"),
    ]
    assert rows[1]["message"] == "ZeroDivisionError: division by zero"


def test_siblings_of_the_same_name_are_kept_apart(workspace):
    for folder, value in (("one", 1), ("two", 2)):
        workspace.write(f"{folder}/shared.py", f"VALUE = {value}")
        workspace.proof("from shared import VALUE\ndoc.claim(Eq(VALUE, 1))", f"{folder}/proof.py")
    assert [row["verdict"] for row in workspace.rows("one/proof.py", "two/proof.py")] == ["proved", "refuted"]


def test_an_error_in_a_sibling_is_reported_there(workspace):
    workspace.write("course/shared.py", "x = 1\nx.missing")
    (row,) = workspace.rows(workspace.proof("import shared", "course/proof.py"))
    assert (row["file"], row["line"], row["verdict"]) == ("course/shared.py", 2, "error")


def test_a_file_can_go_on_with_a_siblings_handout(workspace):
    workspace.proof('a = doc.scalar("a")', "start.py")
    rows = workspace.rows(workspace.write("rest.py", "from start import *\ndoc.claim(Ge(a**2, 0))"))
    assert [(row["file"], row["verdict"]) for row in rows] == [("rest.py", "proved")]


def test_what_a_file_prints_stays_out_of_the_json(workspace):
    result = workspace.run("check", "--json", workspace.proof(GOOD + "print('hello')"))
    assert (result.returncode, len(result.stdout.splitlines()), result.stderr) == (0, 1, "hello\n")


def test_a_file_from_windows_is_read(workspace):
    file = workspace.path / workspace.proof(BAD)
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    assert "proof.py:4: refuted\n    doc.claim(Eq(a + a, a))\n" in workspace.run("check", "proof.py").stdout


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["check"],
        ["missing.py"],
        ["check", "missing.py"],
        ["proof.py", "--bogus"],
        ["check", "proof.py", "--given", "x.py"],
    ],
)
def test_a_wrong_call_exits_with_2(workspace, arguments):
    workspace.proof(GOOD)
    assert workspace.run(*arguments).returncode == 2


def test_explain_shows_what_is_used_and_unused(workspace):
    file = workspace.proof("""
        a, b = doc.scalar("a b")
        doc.assume(Gt(a, 1), Gt(b, 1))
        with doc.theorem("Positive"):
            doc.claim(Gt(a, 0))
    """)
    (row,) = workspace.rows(file, "--explain")
    assert (row["rests_on"], row["unused"], row["theorem"]) == (["a > 1"], ["b > 1"], "theorem “Positive”")
    text = workspace.run("check", file, "--explain").stdout
    assert "Rests on: a > 1\n" in text
    assert "The theorem “Positive” never uses: b > 1" in text


def test_a_report_marks_what_rests_on_a_citation(workspace):
    body = 'a = doc.scalar("a")\ndoc.cite(Ge(exp(a) + exp(-a), 2 + a**2), source="Taylor")\n'
    result = workspace.run("check", workspace.proof(body + "doc.claim(Ge(exp(a) + exp(-a), 1 + a**2))"))
    assert result.returncode == 0
    assert "proof.py:5: proved, from a citation" in result.stdout
    assert "1 of them rests on a citation" in result.stdout


def test_github_annotations(workspace):
    result = workspace.run("check", "--github", workspace.proof(BAD, "a,b.py"))
    annotation, _summary = result.stdout.splitlines()
    assert annotation.startswith("::error file=a%2Cb.py,line=4,title=refuted::")


@pytest.mark.parametrize(
    ("mathematics", "status", "strict_status"),
    [
        ("$$(AB)^T = B^T A^T$$", 0, 0),
        ("$$(AB)^T = A^T B^T$$", 1, 1),
        ("$$(AB)^T = B^T A^T$$\n\nAlso\n\n$$A = \\oint B$$", 0, 1),
        ("No mathematics.", 0, 0),
    ],
)
def test_the_exit_status_for_notes(workspace, mathematics, status, strict_status):
    call = "check", workspace.write("notes.md", mathematics), "--given", workspace.proof(MODEL, "model.py")
    assert (workspace.run(*call).returncode, workspace.run(*call, "--strict").returncode) == (status, strict_status)


def test_notes_are_reported_with_a_column_and_counts(workspace):
    workspace.write("pyproject.toml", f'[tool.derive]\ngiven = "{workspace.proof(MODEL, "model.py")}"')
    lines = workspace.run("check", workspace.write("notes.md", "So\n\n$$(AB)^T = A^T B^T$$")).stdout.splitlines()
    assert lines[0].startswith("notes.md:3:")
    assert lines[-1] == "notes.md: 0 proved, 0 assumed, 1 refuted, 0 undecided, 0 unread"


@pytest.mark.parametrize(
    "step",
    [
        "doc.claim(Eq((A + B)**60, (B + A)**60 + A))",
        "doc.claim(Eq(tr(I(10**9)), 10**9 + 1))",
        "for _ in range(5000): A = A.T\ndoc.claim(Eq(A, B))",
        "doc.claim(Eq(tr(A)**10**10, 1))",
        "def f(): f()\nf()",
    ],
)
def test_huge_input_gets_a_verdict_or_a_refusal(workspace, step):
    result = workspace.spawn("check", workspace.proof(MODEL + step))
    assert (result.returncode, result.stderr) == (1, "")
    assert "derive itself failed" not in result.stdout


@pytest.mark.parametrize("option", ["--help", "--version"])
def test_help_imports_none_of_the_machinery(workspace, option):
    result = workspace.spawn(option, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert result.stdout.startswith(("usage: derive", f"derive {__version__}"))
    assert [name for name in ("sympy", "derive.terms", "jinja2", "rich") if name in result.stderr] == []


def test_a_terminal_gets_colour_and_keeps_square_brackets(workspace):
    file = workspace.proof('v = doc.vector("v", 2); i = doc.index("i", 1, 2)\ndoc.claim(Eq(v[i], 0))')
    reader, terminal = pty.openpty()
    environment = {key: value for key, value in os.environ.items() if key != "NO_COLOR"} | {"TERM": "xterm"}
    subprocess.run([sys.executable, "-m", "derive", "check", file], stdout=terminal, env=environment, timeout=60)
    shown = os.read(reader, 10_000).decode()
    os.close(reader)
    os.close(terminal)
    assert "\x1b[1;31mproof.py:4: refuted" in shown
    assert "Eq(v[i], 0)" in shown


def test_a_long_run_shows_progress_on_a_terminal_only(workspace, monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setenv("TERM", "xterm")
    assert workspace.run("check", workspace.proof(GOOD)).stderr == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert "100%" in workspace.run("check", "proof.py").stderr
