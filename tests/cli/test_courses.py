"""`derive check` on a whole course: its report, its web page, and pre-commit."""

import os
import shutil
import subprocess
import sys

import pytest

SHAPES = "Let $A$ and $B$ be $n \\times n$ matrices.\n\n"
RIGHT, WRONG = "$$(A + B)^T = A^T + B^T$$\n", "$$(A + B)^T = A^T - B^T$$\n"


@pytest.fixture
def course(workspace):
    workspace.write(
        "notes/main.tex", "\\documentclass{article}\\input{macros}\\begin{document}\\input{a}\\end{document}"
    )
    workspace.write("notes/macros.tex", "\\newcommand{\\T}{^T}")
    workspace.write("notes/a.tex", SHAPES + RIGHT.replace("^T", "\\T"))
    workspace.write("notes/week 2/b.Rmd", SHAPES + RIGHT)
    workspace.write("notes/week 2/b.md", SHAPES + WRONG)  # made from the .Rmd
    workspace.write("notes/_site/c.md", SHAPES + WRONG)
    workspace.write("notes/README.md", "# A course\nIt costs $5.")
    workspace.write("notes/plot.py", 'open("script ran", "w")')
    (workspace.path / "notes/plot.png").write_bytes(b"\x89PNG\0")
    return workspace


def test_a_folder_is_checked_once_through_and_none_of_its_scripts_run(course):
    assert [(row["file"], row["verdict"]) for row in course.rows("notes")] == [
        ("notes/a.tex", "proved"),
        ("notes/week 2/b.Rmd", "proved"),
    ]
    result = course.run("check", "notes")
    assert (result.returncode, result.stdout) == (0, "notes: 2 proved, 0 assumed, 0 undecided, 0 unread\n")
    assert not list(course.path.rglob("script ran"))


def test_a_folder_may_hold_proof_files_and_their_handouts_too(course):
    course.proof("doc.claim(Eq(1, 1))", "notes/proof.py")
    assert course.run("notes/proof.py", "-o", "notes/handout.tex").returncode == 0
    assert [row["file"] for row in course.rows("notes")] == ["notes/proof.py", "notes/a.tex", "notes/week 2/b.Rmd"]


def test_the_report_has_only_what_needs_the_author(workspace):
    workspace.write("a.md", SHAPES + RIGHT + "\n$$x = \\frac{`r k`}{2}$$\n\n" + WRONG)
    *entry, counts = workspace.run("check", "a.md").stdout.splitlines()
    assert entry[0].startswith("a.md:7:")
    assert not any("unread" in line for line in entry)
    assert counts.endswith("1 unread")
    assert "1 unread: " in workspace.run("check", "a.md", "--unread").stdout
    assert workspace.rows("a.md")[-1]["repair"]["text"] == "+ B^T"


def test_a_file_with_no_mathematics_passes(course):
    assert course.run("check", "notes/README.md", "--strict").returncode == 0


def test_the_report_as_a_web_page(workspace):
    workspace.write("a.md", SHAPES + RIGHT + "\n" + WRONG + "\n$$\\text{<script>} = \\own{<b>}$$")
    workspace.run("check", "a.md", "-o", "report.html")
    page = (workspace.path / "report.html").read_text()
    assert page.index("To look at") < page.index('class="step proved"')
    assert page.count("<math") >= 3
    assert "<script" not in page
    assert "<b>" not in page
    workspace.write("mine.html", "Mine")
    assert workspace.run("check", "a.md", "-o", "mine.html").returncode == 2
    assert (workspace.path / "mine.html").read_text() == "Mine"


def test_pre_commit_on_an_ordinary_course(course, repository, tmp_path_factory):
    def git(*arguments, cwd=course.path):
        command = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", *arguments]
        return subprocess.run(command, cwd=cwd, capture_output=True, text=True, env=environment, timeout=1800)

    def commit():
        git("add", "--all")
        return git("commit", "--message", "Notes")

    home = tmp_path_factory.mktemp("hooks")
    environment = os.environ | {"PRE_COMMIT_HOME": str(home / "cache"), "PIP_NO_COMPILE": "0"}
    shutil.copytree(
        repository, home / "derive", ignore=shutil.ignore_patterns(".git", ".venv", ".*_cache", "tests", "__py*__")
    )
    for arguments in (["init", "--initial-branch=main"], ["add", "--all"], ["commit", "--message", "Copy"]):
        git(*arguments, cwd=home / "derive")
    manual = (repository / "docs/command-line.md").read_text(encoding="utf-8")
    course.write(".pre-commit-config.yaml", manual.split("```yaml\n")[1].split("```")[0].replace("../", f"{home}/"))
    shutil.rmtree(course.path / "notes/_site")
    model = 'n = doc.dims("n")\nA, B = doc.matrix("A B", n, n)\nC = doc.define("C", {})'
    course.proof(model.format("A + B"), "model.py")
    course.write("notes/c.md", "$$C^T = A^T + B^T$$")
    git("init")
    subprocess.run([sys.executable, "-m", "pre_commit", "install"], env=environment, check=True, capture_output=True)
    assert (done := commit()).returncode == 0, done.stderr

    course.proof(model.format("A - B"), "model.py")
    assert "notes/c.md:1" in commit().stderr
    git("reset", "--hard")
    course.write("notes/macros.tex", "\\newcommand{\\T}{^2}")
    assert "notes/a.tex:3" in commit().stderr
    git("reset", "--hard")
    course.write("notes/d.md", SHAPES + WRONG)
    assert "notes/d.md:3" in commit().stderr
