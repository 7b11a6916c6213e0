"""Quick fixes in proof files."""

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
    *_, checked = Editing().proof(str(file))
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
    *_, checked = Editing().proof(str(file))
    assert [(row.verdict, row.repair) for row in checked.rows] == [("refuted", None)]
