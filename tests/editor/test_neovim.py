"""The language server, through a real client with the set-up that the manual gives."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

NOTES = "Let $A$ and $B$ be $n \\times n$ matrices. Then\n𝔸 é $(A + B)^T = A^T + B^T$.\n"
PROOF = """
A, B = doc.matrix("A B", 2, 2)
print("This must not reach the editor.")
doc.assume(Symmetric(A))
(doc.chain((A @ B).T)
    .eq(B.T @ A.T).eq(B @ A))
"""


@pytest.fixture
def neovim(workspace, repository):
    def run(steps):
        workspace.write("steps.lua", f"Run(function()\n{steps}\nend)")
        scripts = repository / "editors/neovim.lua", Path(__file__).with_name("session.lua"), "steps.lua"
        environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
        environment |= {f"XDG_{kind}_HOME": str(workspace.path / kind) for kind in ("CACHE", "DATA", "STATE")}
        command = ["nvim", "--headless", "--clean", "-n", *(f"+luafile {script}" for script in scripts)]
        done = subprocess.run(command, capture_output=True, text=True, env=environment, timeout=600, input="")
        seen = json.loads(done.stdout)
        assert "problem" not in seen, seen["problem"] + done.stderr
        return seen

    return run


def test_a_slip_typed_in_notes_is_underlined_and_mended(workspace, neovim):
    workspace.write("notes.tex", NOTES)
    seen = neovim("""
        Open("notes.tex")
        Seen.hover = Hover("= A")
        vim.cmd([[2s/A^T + B^T/A^T - B^T/]])
        Seen.slip = Underlined(1)
        Seen.fix = Mend("- B")
        Underlined(0)
    """)
    assert "proved" in seen["hover"]
    assert "n × n" in seen["hover"]
    assert [each["text"] for each in seen["slip"]] == ["(A + B)^T = A^T - B^T"]
    assert seen["text"] + "\n" == NOTES == (workspace.path / "notes.tex").read_text()


def test_what_a_true_step_takes_for_granted_is_told_on_hover_and_not_underlined(workspace, neovim):
    workspace.write("notes.tex", NOTES.replace("+ B^T", "- B^T") + "Also $A^{-1} A B = B$.\n")
    seen = neovim("""
        Open("notes.tex")
        Seen.hover = Hover("B = B")
        Underlined(1)
    """)
    assert seen["hover"].startswith("B: ")
    assert "Taken for granted: A is invertible" in seen["hover"]


def test_a_proof_file_is_checked_on_saving_and_mended(workspace, neovim):
    workspace.proof(PROOF)
    seen = neovim("""
        Open("proof.py")
        vim.cmd("write")
        Seen.slip = Underlined(1)
        Seen.shape = Hover("A, B")
        Seen.fix = Mend("B @ A))")
        vim.cmd("write")
        Underlined(0)
        Seen.hover = Hover([[eq(B.T @ A))]])
    """)
    assert [(each["text"], each["verdict"]) for each in seen["slip"]] == [("eq(B @ A)", "refuted")]
    assert seen["shape"].startswith("A: 2×2")
    assert seen["fix"] == "Write B.T @ A for B @ A"
    assert "Rests on: A is symmetric" in seen["hover"]


def test_python_runs_only_after_a_save(workspace, neovim):
    workspace.write("pyproject.toml", '[tool.derive]\ngiven = "model.py"')
    workspace.proof('open("model ran", "w")\nA = doc.matrix("A", 2, 2)\ndoc.assume(Symmetric(A))', "model.py")
    workspace.proof('open("proof ran", "w")\ndoc.claim(Eq(1, 1))')
    workspace.write("plot.py", 'open("script ran", "w")')
    workspace.write("notes.md", "$$1 + 1 = 2$$\n\n$$A^T + A = 2A$$")
    seen = neovim("""
        Open("proof.py")
        Open("notes.md")
        Hover("1 = 2")
        Seen.before = vim.fn.glob("* ran")
        Open("plot.py")
        vim.cmd("write")
        vim.wait(120000, function() return vim.fn.glob("* ran") ~= "" end, 10)
    """)
    assert seen["before"] == ""
    assert [file.name for file in workspace.path.glob("* ran")] == ["model ran"]


def test_a_save_ends_a_file_that_never_would(workspace, neovim):
    workspace.proof('open("started", "w")\nwhile True: pass\ndoc.claim(Eq(1, 2))')
    seen = neovim("""
        Open("proof.py")
        vim.cmd("write")
        vim.wait(120000, function() return vim.fn.filereadable("started") == 1 end, 10)
        vim.cmd("4delete | write")
        Seen.slip = Underlined(1)
    """)
    assert seen["slip"][0]["verdict"] == "refuted"
