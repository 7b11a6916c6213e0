"""`--json` gives the exact call or link of each row."""

import os

import pytest

from derive import *

NAMES = 'a, b = doc.scalar("a b")\n'


def marked(workspace, rows):
    lines = (workspace.path / "proof.py").read_text(encoding="utf-8").split("\n")
    for row in rows:
        own = lines[row["line"] - 1 : row["end_line"]]
        own[-1] = own[-1][: row["end_column"] - 1]
        yield "\n".join(own)[row["column"] - 1 :]


@pytest.mark.parametrize(
    ("body", "calls"),
    [
        ("doc.claim(Eq(a, a)); doc.claim(Eq(a, b))", ["doc.claim(Eq(a, a))", "doc.claim(Eq(a, b))"]),
        ("doc.chain(a + b).eq(b + a).ge(a)", ["eq(b + a)", "ge(a)"]),
        ("(doc.chain(a + b)\n  .eq(b + a,\n      why='so')\n  .le(a))", ["eq(b + a,\n      why='so')", "le(a)"]),
        ("doc.text('β̂ — 𝛽'); σ = a; doc.chain(σ).eq(σ)", ["eq(σ)"]),
        ("with doc.theorem():\n\tdoc.state(Eq(a, a))\n\tdoc.text('So.')", ["doc.state(Eq(a, a))"]),
        ("with doc.lemma('Empty') as empty:\n    pass", ["doc.lemma('Empty')"]),
        ("def step(x):\n    return doc.claim(Eq(x, x))\nstep(a)", ["doc.claim(Eq(x, x))"]),
        ("c = doc.define('c', 1 / a)", ["doc.define('c', 1 / a)"]),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_row_has_the_columns_of_its_call(workspace, body, calls, line_end):
    file = workspace.path / workspace.proof(NAMES + body)
    file.write_bytes(file.read_bytes().replace(b"\n", line_end.encode()))
    assert list(marked(workspace, workspace.rows(file.name))) == calls


def test_a_byte_order_mark_is_no_column(workspace):
    line = "import derive; derive.Handout('T').claim(derive.Eq(1, 1))"
    (workspace.path / "proof.py").write_text(line, encoding="utf-8-sig")
    (row,) = workspace.rows("proof.py")
    assert line[row["column"] - 1 : row["end_column"] - 1] == "claim(derive.Eq(1, 1))"


def test_a_row_has_no_columns_where_python_keeps_none(workspace):
    file = workspace.proof(NAMES + "doc.claim(Eq(a, a))")
    environment = os.environ | {"PYTHONNODEBUGRANGES": "1", "PYTHONDONTWRITEBYTECODE": "1"}
    result = workspace.spawn("check", "--json", file, env=environment)
    assert (result.returncode, "column" in result.stdout) == (0, False)


def test_code_that_python_itself_compiled_has_spans_too():
    doc = Handout("Here")
    doc.chain(1).eq(1)
    span = doc.check()[0].span
    assert (span.file, span.column, span.end_column) == (__file__, 18, 23)
