"""A running `derive watch` follows every file that a build reads."""

import os
import shutil
import time
from pathlib import Path

import pytest

NAMES = 'n = doc.dims("n"); A = doc.matrix("A", n, n)\n'
STEP = NAMES + "doc.claim(Eq(A.T.T, A))\n"
OUTPUT = Path("build/proof.tex")
MODEL = "from derive import *\ndef model(doc, A):\n    {}"


@pytest.mark.parametrize(
    ("module", "line"),
    [
        ("w1/shared.py", "from shared import model"),
        ("w1/lib/deep/shared.py", "from lib.deep.shared import model"),
        ("lib/shared.py", "import sys; sys.path.insert(0, 'w1/../lib')\nfrom shared import model"),
        ("on_path/shared.py", "from shared import model"),
        ("lib/shared.py", "import runpy; model = runpy.run_path('lib/shared.py')['model']"),
    ],
)
def test_a_module_in_any_folder_is_followed_and_no_old_proof_is_printed(workspace, watch, monkeypatch, module, line):
    monkeypatch.setenv("PYTHONPATH", str(workspace.path / "on_path"))
    proof = workspace.proof(f"{line}\n{NAMES}model(doc, A)\ndoc.claim(Eq(A.T, A))\n", "w1/proof.py")
    watcher = watch(proof)
    watcher.says("1 error")
    watcher.save(module, MODEL.format("doc.assume(Symmetric(A))"))
    watcher.says("wrote")
    before = OUTPUT.read_text()
    watcher.save(module, MODEL.format("pass"))
    watcher.says("1 refuted")
    watcher.save(proof, Path(proof).read_text() + "doc.text('More.')")
    assert "1 refuted" in watcher.says("w1/proof.py: .*")[0]
    assert OUTPUT.read_text() == before


# The file, the proof's lines, the options, and the file's text with its words left open.
INPUTS = {
    "data": ("data/d.csv", "v = doc.vector('v', n); doc.data('data/d.csv', v='x'); doc.values(v)", "", "x\n{}\n1\n"),
    "opened": ("words/intro.txt", "doc.text(open('words/intro.txt').read())", "", "{}"),
    "notation": ("style/own.toml", "", "--notation style/own.toml", "transpose = '{}'"),
    "extended notation": ("style/base.toml", "", "--notation child.toml", "transpose = '{}'"),
    "template": ("style/own.j2", "", "--template style/own.j2", "{}"),
    "included template": ("parts/head.j2", "", "--template outer.j2", "{}"),
}


@pytest.mark.parametrize("kind", INPUTS)
def test_an_input_is_followed_when_it_comes_changes_and_goes(workspace, watch, kind):
    file, lines, options, text = INPUTS[kind]
    workspace.write("child.toml", "extends = 'style/base.toml'")
    workspace.write("outer.j2", '{% include "parts/head.j2" %}')
    watcher = watch(workspace.proof(STEP + lines), *options.split())
    for words in ("417", "528"):
        watcher.says("derive: |1 error")
        for version in (words, words[::-1]):
            watcher.save(file, text.format(version))
            assert version in Path(watcher.says("wrote (.*)")[1]).read_text()
        shutil.rmtree(Path(file).parent)
    watcher.stop()


def test_settings_are_followed_in_any_folder_above(workspace, watch):
    watcher = watch(workspace.proof(STEP, "course/w1/proof.py"))
    watcher.says("wrote build/proof.tex")
    for file, text, result in [
        ("pyproject.toml", "format = 'md'", "wrote build/proof.md"),
        ("course/pyproject.toml", "format = ", "derive: "),
        ("course/pyproject.toml", "notation = 'style/own.toml'", "cannot read this notation"),
    ]:
        watcher.save(file, f"[tool.derive]\n{text}")
        watcher.says(result)
    watcher.save("course/style/own.toml", "bold = false")
    watcher.says("wrote build/proof.tex")


def test_a_book_gains_and_loses_chapters(workspace, watch):
    workspace.proof(STEP, "book/a.py")
    watcher = watch("book")
    watcher.says("1 proved")
    watcher.save("book/b.py", Path("book/a.py").read_text())
    watcher.says("2 proved")
    os.remove("book/a.py")
    watcher.says("1 proved")


def test_a_link_is_followed_when_its_target_changes_or_is_another(workspace, watch):
    for name in ("one", "two"):
        workspace.proof(STEP + f"doc.text('Words {name}')", f"{name}/real.py")
    os.symlink("one/real.py", "proof.py")
    watcher = watch("proof.py")
    watcher.says("wrote")
    watcher.save("one/real.py", Path("proof.py").read_text().replace("Words one", "Words new"))
    watcher.says("wrote")
    assert "Words new" in OUTPUT.read_text()
    os.symlink("two/real.py", "link")
    os.replace("link", "proof.py")
    watcher.says("wrote")
    assert "Words two" in OUTPUT.read_text()


def test_a_save_that_keeps_the_size_and_the_time_is_seen(workspace, watch):
    file = workspace.path / workspace.proof(STEP)
    os.utime(file, (1e9, 1e9))
    watcher = watch(file)
    watcher.says("wrote")
    file.write_text(file.read_text().replace("A.T.T", "2*A.T"))
    os.utime(file, (1e9, 1e9))
    watcher.says("1 refuted")


def test_a_file_that_only_tex_reads_is_followed(workspace, watch):
    workspace.write("style/own.j2", r"\documentclass{article}\begin{document}\input{words.tex}\end{document}")
    watcher = watch(workspace.proof(STEP), "--template", "style/own.j2", "-o", "a.pdf")
    watcher.says("not found")
    pages = set()
    for words in ("First", "Second"):
        watcher.save("style/words.tex", words)
        watcher.says("wrote")
        pages.add(Path("a.pdf").read_bytes())
    time.sleep(1.5)
    assert (len(pages), watcher.lines.empty()) == (2, True)


def test_what_a_build_writes_itself_starts_no_other(workspace, watch):
    body = """
        import pathlib, tempfile
        pathlib.Path("made.csv").write_text("x\\n1\\n2\\n")
        v = doc.vector("v", 2)
        doc.data("made.csv", v="x")
        with tempfile.TemporaryDirectory() as folder:
            pathlib.Path(folder, "scrap").write_text("")
            pathlib.Path(folder, "scrap").read_text()
        doc.claim(Eq(v, v))
    """
    watcher = watch(workspace.proof(body), "-o", "a.md")
    watcher.says("wrote")
    workspace.write("log.txt", "unrelated")
    time.sleep(1.5)
    assert watcher.lines.empty()


def test_an_edited_output_is_kept_even_after_force_and_written_once_it_has_gone(workspace, watch):
    workspace.write(OUTPUT, "From an earlier version.")
    watcher = watch(workspace.proof(STEP), "--force")
    watcher.says("wrote build")
    OUTPUT.write_text(edited := OUTPUT.read_text().replace("A test", "My title"))
    watcher.save("proof.py", Path("proof.py").read_text() + "doc.text('More.')")
    watcher.says("has been edited")
    assert OUTPUT.read_text() == edited
    assert "has been edited" in watcher.get().read().decode()
    OUTPUT.rename("kept.tex")
    watcher.says("wrote build")
    assert "More." in OUTPUT.read_text()
