"""No command replaces a file, unless it is an unchanged output of the same source."""

import os
import resource
import shutil
import subprocess

import pytest

from derive.document.files.loading import load
from derive.render.notation import load_notation
from derive.render.output import render

STEP = 'a = doc.scalar("a")\ndoc.text("{}")\ndoc.claim(Ge(a**2, 0))'
ENDINGS = [".tex", ".pdf", ".md", ".qmd", ".html"]


def build(workspace, words, *options, name="proof.py"):
    return workspace.run(workspace.proof(STEP.format(words), name), *options)


def text_of(file):
    if file.suffix != ".pdf":
        return file.read_text()
    done = subprocess.run(["pdftotext", file, "-"], capture_output=True, text=True, check=True)
    assert done.stderr == ""
    return done.stdout


@pytest.mark.parametrize("ending", ENDINGS)
def test_only_our_own_unchanged_output_is_replaced(workspace, ending):
    file = workspace.path / workspace.write(f"notes{ending}", "A term's work.")
    refused = build(workspace, "First", "-o", file.name)
    assert (refused.returncode, file.read_text()) == (2, "A term's work.")
    assert "--force" in refused.stderr
    assert "wrote" not in refused.stdout
    assert build(workspace, "First", "-o", file.name, "--force").returncode == 0
    assert build(workspace, "Second", "-o", file.name).returncode == 0
    assert "Second" in text_of(file)
    written = file.read_bytes()
    for edited in (written + b"One more remark.\n", written[:20] + b"?" + written[21:]):
        file.write_bytes(edited)
        assert "has been edited" in build(workspace, "Third", "-o", file.name).stderr
        assert file.read_bytes() == edited
    assert sorted(os.listdir()) == [file.name, "proof.py"]


@pytest.mark.parametrize(
    ("options", "output"),
    [
        ([], "build/proof.tex"),
        (["--template", "worksheet"], "build/proof-worksheet.tex"),
        (["--draft", "-o", "notes.md"], "notes.draft.md"),
    ],
)
def test_an_output_whose_name_we_choose_is_protected_too(workspace, options, output):
    file = workspace.path / workspace.write(output, "Mine.")
    assert (build(workspace, "Words", *options).returncode, file.read_text()) == (2, "Mine.")


@pytest.mark.parametrize(("first", "second"), [("w1/notes.py", "w2/notes.py"), ("notes.py", "build/notes.py")])
def test_two_sources_do_not_share_an_output(workspace, first, second):
    assert build(workspace, "First", name=first).returncode == 0
    assert "another source" in build(workspace, "Second", name=second).stderr
    assert "First" in (workspace.path / "build/notes.tex").read_text()


def test_a_book_is_one_source_whatever_its_chapters(workspace):
    for name in "ba":
        workspace.proof(STEP.format(name), f"notes/{name}.py")
        assert workspace.run("notes").returncode == 0
    assert "another source" in workspace.run("notes/a.py", "-o", "build/notes.tex").stderr


def test_a_source_is_the_same_from_any_folder(workspace, monkeypatch):
    build(workspace, "First", "-o", "out.tex", name="w1/notes.py")
    (workspace.path / "alias").symlink_to("w1")
    assert workspace.run(workspace.path / "alias/notes.py", "-o", "w1/../out.tex").returncode == 0
    monkeypatch.chdir("w1")
    assert workspace.run("notes.py", "-o", "../out.tex").returncode == 0


def test_the_mark_holds_in_a_clone_with_other_line_ends(workspace, monkeypatch):
    for ending in ENDINGS:
        build(workspace, "First", "-o", f"course/out/a{ending}", name="course/w1/a.py")
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "-C", "course"]
    for command in ("init", "add .", "commit -m Notes", "clone -c core.autocrlf=true . ../elsewhere/copy"):
        subprocess.run([*git, *command.split()], check=True, capture_output=True)
    shutil.rmtree("course")
    assert b"\r\n" in (workspace.path / "elsewhere/copy/out/a.tex").read_bytes()
    for ending in ENDINGS:
        result = build(workspace, "Second", "-o", f"elsewhere/copy/out/a{ending}", name="elsewhere/copy/w1/a.py")
        assert (result.returncode, result.stderr) == (0, "")


def test_the_mark_names_no_folder_and_is_not_printed(workspace):
    for ending in (".md", ".html", ".pdf"):
        file = workspace.path / f"out{ending}"
        build(workspace, "Words", "-o", file, name="private/a.py")
        assert b"Written by derive" in file.read_bytes()
        assert b"private" not in file.read_bytes()
        page = text_of(file) if ending == ".pdf" else subprocess.getoutput(f"pandoc --quiet --to=plain {file.name}")
        assert ("Words" in page, "derive" in page) == (True, False)


def test_an_output_without_a_mark_is_taken_over_only_if_nothing_in_it_would_change(workspace):
    unmarked = render([load(workspace.proof(STEP.format("First")))], ".tex", load_notation())
    workspace.write("build/proof.tex", unmarked)
    assert "derive 1.0" in build(workspace, "Second").stderr
    assert [build(workspace, words).returncode for words in ("First", "Second")] == [0, 0]


def test_the_mode_is_kept_and_a_read_only_file_is_left(workspace):
    build(workspace, "First")
    file = workspace.path / "build/proof.tex"
    file.chmod(0o640)
    assert (build(workspace, "Second").returncode, file.stat().st_mode & 0o777) == (0, 0o640)
    file.chmod(0o444)
    assert "read-only" in build(workspace, "Third").stderr
    assert "Second" in file.read_text()
    assert (build(workspace, "Third", "--force").returncode, file.stat().st_mode & 0o777) == (0, 0o444)
    assert "Third" in file.read_text()


def test_a_link_is_judged_by_its_target_and_stays_a_link(workspace):
    link, target = workspace.path / "out.tex", workspace.path / workspace.write("site/notes.tex", "Mine.")
    link.symlink_to("site/notes.tex")
    assert (build(workspace, "First", "-o", link).returncode, target.read_text()) == (2, "Mine.")
    target.unlink()
    assert [build(workspace, "Second", "-o", each).returncode for each in (link, target, link)] == [0, 0, 0]
    assert link.is_symlink()
    assert "Second" in target.read_text()


@pytest.mark.parametrize("make", [os.mkdir, os.mkfifo, lambda name: os.symlink(name, name)])
def test_not_even_force_replaces_what_is_not_a_file(workspace, make):
    make("out.tex")
    result = build(workspace, "Words", "-o", "out.tex", "--force")
    assert (result.returncode, len(result.stderr.splitlines()), os.path.isfile("out.tex")) == (2, 1, False)


def test_without_pdflatex_a_file_that_was_never_named_is_not_forced(workspace, monkeypatch):
    monkeypatch.setenv("PATH", str(workspace.path))
    file = workspace.path / workspace.write("lecture.tex", "Mine.")
    result = build(workspace, "First", "-o", "lecture.pdf", "--force")
    assert (result.returncode, file.read_text()) == (2, "Mine.")
    assert "needs pdflatex" in result.stderr
    assert "The LaTeX is in" not in result.stderr
    file.unlink()
    for words in ("First", "Second"):
        assert "The LaTeX is in lecture.tex" in build(workspace, words, "-o", "lecture.pdf").stderr
        assert words in file.read_text()


def test_compiling_touches_nothing_beside_the_pdf(workspace):
    files = [workspace.path / workspace.write(name, "Mine.") for name in ("a.tex", "a.log", "a.aux", "handout.tex")]
    assert build(workspace, "Words", "-o", "a.pdf").returncode == 0
    assert {file.read_text() for file in files} == {"Mine."}


@pytest.mark.parametrize("command", [["new", "model"], ["init", "notes.md", "-o", "model.py"]])
def test_a_first_file_is_not_written_through_a_broken_link(workspace, command):
    workspace.write("notes.md", "$$(A + B)^T = A^T + B^T$$")
    os.symlink("unmounted.py", "model.py")
    assert "exists already" in workspace.run(*command).stderr
    assert not os.path.exists("unmounted.py")


def test_a_full_disk_leaves_the_earlier_output_and_no_half_file(workspace):
    def no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    build(workspace, "First", "-o", "out.md")
    before = (workspace.path / "out.md").read_bytes()
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    for command in (["proof.py", "-o", "out.md"], ["new", "week"]):
        assert "cannot write" in workspace.spawn(*command, preexec_fn=no_room, env=environment).stderr
    assert (sorted(os.listdir()), (workspace.path / "out.md").read_bytes()) == (["out.md", "proof.py"], before)
