import pytest

NAMES = 'n = doc.dims("n"); A = doc.matrix("A", n, n); u = doc.random("u", n); doc.claim(Eq(A, A))\n'


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("doc.claim(Eq(A + I, A))", "write I(n)"),
        ("doc.claim(Eq(E[u], 0))", "Write E(u)"),
        ("doc.claim(Eq(trace(A), 0))", "Write tr."),
        ("doc.claim(symmetric(A))", "Write Symmetric."),
        ("doc.claim(Eq(A', A))", "Write A.T"),
        ("doc.claim(Eq(2A, A))", "Write 2 * a"),
        ("doc.claim(Eq(A, A) & Eq(u, u))", "Write All(s, t)"),
        ("doc.claim(Eq(A, A), Eq(u, u))", "join several with All"),
        ("total = sum(u[i] for i in range(n))", "write Sum(term, i)"),
        ("doc.matrix('S', n, n, symmetric=True)", "doc.assume"),
        ("doc.matrix('S', n)", "doc.matrix() missing"),
        ("doc.asume(Eq(A, 0))", "Write doc.assume."),
        ("doc.section()", "takes a title"),
        # Each of these would print something other than was meant, or nothing.
        ("doc.chain(A)", "has no link"),
        ("doc.given(Symmetric(A))", "write doc.assume"),
        ("doc.lemma('Forgotten')", "`with doc.lemma(...):`"),
    ],
)
def test_the_right_spelling_is_named(workspace, line, advice):
    last = workspace.check(NAMES + line)[-1]
    assert (last["line"], last["verdict"]) == (4, "error")
    assert advice in last["message"]


@pytest.mark.parametrize("line", ["doc.claim(Eq(I(A.shape[0]), I(n)))", "doc.claim(Eq(u, u), why=Eq(A.T.T, A))"])
def test_what_can_only_mean_one_thing_is_accepted(workspace, line):
    assert {row["verdict"] for row in workspace.check(NAMES + line)} == {"proved"}


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_file_in_another_encoding_is_told_to_be_utf_8(workspace, encoding):
    (workspace.path / "proof.py").write_text('from derive import *\ndoc = Handout("Cramér")\n', encoding=encoding)
    assert "Save the file as UTF-8" in workspace.rows("proof.py")[0]["message"]
