import pytest

from derive.check.prover import Attempt, Prover

GOOD = 'n = doc.dims("n"); A = doc.matrix("A", n, n)\ndoc.claim(Symmetric(A + A.T))\ndoc.claim(Eq(A.T.T, A))\n'


def written(workspace):
    return sorted(str(path.relative_to(workspace.path)) for path in workspace.path.glob("*/*") if path.suffix != ".py")


def test_a_failed_run_leaves_the_earlier_handout(workspace):
    assert workspace.run(workspace.proof(GOOD)).returncode == 0
    before = (workspace.path / "build/proof.tex").read_bytes()
    assert workspace.run(workspace.proof(GOOD + "doc.claim(Symmetric(A))")).returncode == 1
    assert workspace.run("proof.py", "--draft").returncode == 1
    assert (workspace.path / "build/proof.tex").read_bytes() == before
    assert written(workspace) == ["build/proof.tex"]


def test_a_draft_has_a_name_of_its_own(workspace, monkeypatch):
    monkeypatch.setattr(Prover, "prove", lambda *_, **__: Attempt(False))
    workspace.proof(GOOD)
    assert (workspace.run("proof.py").returncode, written(workspace)) == (1, [])
    assert workspace.run("proof.py", "--draft").returncode == 1
    workspace.run("proof.py", "--draft", "-o", "out/week.md")
    assert written(workspace) == ["build/proof.draft.tex", "out/week.draft.md"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-o", "proof.py/out.tex"], "proof.py/out.tex"),
        (["-o", "out.docx"], "must end in .tex, .pdf"),
        (["--notation", "klingon"], "klingon"),
        (["--template", "poster"], "poster"),
    ],
)
def test_a_wrong_option_gets_one_line(workspace, options, message):
    result = workspace.run(workspace.proof(GOOD), *options)
    assert (result.returncode, len(result.stderr.splitlines())) == (2, 1)
    assert message in result.stderr


def test_a_course_sets_defaults_and_the_command_line_wins(workspace):
    workspace.write("course/mine.toml", r"transpose = '\dagger'")
    workspace.write("course/pyproject.toml", '[tool.derive]\nnotation = "mine.toml"\nformat = "md"\nbuild = "out"')
    workspace.run(workspace.proof(GOOD, "course/proofs/one.py"))
    workspace.run(
        "course/proofs/one.py", "--notation", workspace.write("top.toml", r"transpose = '\top'"), "-o", "a.md"
    )
    assert r"\dagger" in (workspace.path / "course/out/one.md").read_text()
    assert r"\dagger" not in (workspace.path / "a.md").read_text()


@pytest.mark.parametrize(
    ("line", "message"), [("notaton = 'x'", "no key 'notaton'"), ("seed = 'x'", "a whole number"), ("=", "line 2")]
)
def test_a_wrong_setting_is_named(workspace, line, message):
    workspace.write("pyproject.toml", f"[tool.derive]\n{line}")
    result = workspace.run(workspace.proof(GOOD))
    assert result.returncode == 2
    assert message in result.stderr


@pytest.fixture
def course(workspace):
    lemma = 'print("ran")\nwith doc.lemma() as lemma:\n    doc.state(Ge(doc.scalar("a")**2, 0))'
    user = "from zeta import lemma\ndoc.apply(lemma, a=2)"
    for name, body in {"alpha": user, "beta": user, "zeta": lemma, "_scrap": "1 / 0"}.items():
        workspace.write(f"course/{name}.py", f'from derive import *\ndoc = Handout("About {name}")\n{body}')
    return workspace


def chapter_order(course):
    result = course.run("course/")
    assert (result.returncode, result.stderr) == (0, "ran\n")
    page = (course.path / "build/course.tex").read_text()
    return sorted(
        (name for name in ("alpha", "beta", "zeta") if f"{{About {name}}}" in page),
        key=lambda n: page.rindex(f"{{About {n}}}"),
    )


def test_a_book_puts_imported_chapters_first_and_runs_each_once(course):
    assert chapter_order(course) == ["zeta", "alpha", "beta"]
    assert len(course.rows("course")) == 3


def test_a_book_follows_its_list_of_chapters(course):
    course.write("pyproject.toml", '[tool.derive]\nchapters = ["course/zeta.py", "course/beta.py"]')
    assert chapter_order(course) == ["zeta", "beta"]


def test_new_starts_a_working_file_and_never_replaces_one(workspace):
    assert workspace.run("new", "week").returncode == 0
    assert workspace.run("week.py").returncode == 0
    workspace.write("week.py", "mine")
    assert workspace.run("new", "week.py").returncode == 2
    assert (workspace.path / "week.py").read_text() == "mine"


def test_init_drafts_a_model_that_can_be_used(workspace):
    workspace.write("notes.md", "$$(A + B)^T = A^T + B^T$$")
    assert workspace.run("init", "notes.md").returncode == 0
    assert [row["verdict"] for row in workspace.rows("notes.md", "--given", "notes_model.py")] == ["proved"]
    assert workspace.run("init", "notes.md").returncode == 2


def test_a_book_takes_its_title_from_the_call_or_the_settings_or_its_folder(course):
    def page(*options):
        assert course.run("course", "-o", "book.md", *options).returncode == 0
        return (course.path / "book.md").read_text()

    assert page().startswith("# Course\n")
    course.write("pyproject.toml", '[tool.derive]\ntitle = "STAT 501"')
    assert page().startswith("# STAT 501\n")
    assert page("--title", "Q & A").startswith("# Q \\& A\n")
    assert course.run("course/zeta.py", "--title", "Alone").returncode == 2


def test_symbols_that_would_print_alike_are_reported_at_their_line(workspace):
    result = workspace.run(workspace.proof(GOOD + 'doc.matrix("B", n, n, tex="A")'))
    assert "proof.py:6: error" in result.stdout
    assert "A and B would both print as" in result.stdout
