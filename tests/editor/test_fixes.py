"""Quick fixes in proof files, and in notes that have a model."""

import pytest

from derive.report.editing import Editing

HEAD = """
n = doc.dims("n")
A, B = doc.matrix("A B", n, n)
x, é = doc.vector("x", n), doc.scalar("sigma", positive=True)
u = doc.random("u", n)
doc.assume(Invertible(A), Invertible(B), Eq(Var(u), é**2 * I(n)))
"""


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("doc.claim(Eq(Var(A @ u), é * A @ A.T))", "doc.claim(Eq(Var(A @ u), é**2 * A @ A.T))"),
        ("doc.chain(inv(A @ B)).eq(inv(A) @ inv(B))", "doc.chain(inv(A @ B)).eq(inv(B) @ inv(A))"),
        ("doc.claim(Eq(x - (x + A @ x),\n    A @ x))", "doc.claim(Eq(x - (x + A @ x),\n    -A @ x))"),
        ("doc.claim(Eq((A + B).T, A.T - B.T), why='sum')", "doc.claim(Eq((A + B).T, A.T + B.T), why='sum')"),
    ],
)
def test_a_fix_is_the_least_edit_and_leaves_the_step_proved(workspace, wrong, right):
    file = workspace.path / workspace.proof(HEAD + wrong)
    checked = Editing().proof(str(file))
    (row,) = checked.rows
    lines, (_, line, column, end_line, end_column) = file.read_text().split("\n"), row.repair.span
    lines[line - 1 : end_line] = [
        lines[line - 1][: column - 1] + row.repair.text + lines[end_line - 1][end_column - 1 :]
    ]
    assert "\n".join(lines).endswith(right)
    file.write_text("\n".join(lines))
    assert [row["verdict"] for row in workspace.rows(file)] == ["proved"]


def test_no_fix_is_offered_where_a_name_has_since_changed(workspace):
    file = workspace.path / workspace.proof(HEAD + "C = A\ndoc.claim(Eq((A + B).T, C.T - B.T))\nC = B")
    checked = Editing().proof(str(file))
    assert [(row.verdict, row.repair) for row in checked.rows] == [("refuted", None)]


@pytest.mark.parametrize(
    "wrong",
    ["(A + B)(A - B) = A^2 + AB + BA - B^2", "(AB)^T = A^T B^T", "(A + B)^T (A + B) = A^T A + A^T B + B A + B^T B"],
)
def test_a_refuted_step_of_notes_has_a_fix(wrong):
    def checked(formula):
        text = f"% derive: declare\n% n: size\n% A, B: matrix n, n\n\n\\[\n{formula}\n\\]"
        (row,) = Editing().notes("notes.tex", text, with_model=False).rows
        return row

    row = checked(wrong)
    assert row.verdict == "refuted"
    span = row.repair.span
    assert checked(wrong[: span.column - 1] + row.repair.text + wrong[span.end_column - 1 :]).verdict == "proved"
