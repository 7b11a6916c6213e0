"""A backslash that Python has turned into a control character is an error, wherever the string goes."""

import pytest

SETUP = 'a = doc.scalar("a"); true = Eq(a + a, 2 * a)\n'


@pytest.mark.parametrize("command", ["alpha", "beta", "frac", "nabla", "neq", "nu", "rho", "tau", "top", "varphi"])
def test_each_letter_that_python_eats(workspace, command):
    (row,) = workspace.check(SETUP + f'doc.text("Take \\{command} as given."); doc.claim(true)')
    assert (row["verdict"], row["line"]) == ("error", 4)
    assert f"\\{command} as a control character" in row["message"]


@pytest.mark.parametrize(
    "call",
    [
        "Handout({})",
        "doc.section({})",
        "doc.text('A', a, {})",
        "doc.claim(true, why={})",
        "doc.chain(a).eq(a, why=('by', {}))",
        "doc.cite(true, source={})",
        "with doc.lemma({}): doc.claim(true)",
        "x = doc.vector('x', 2); doc.projection(x, x, x, caption={})",
        "doc.scalar('b', tex={})",
        "doc.scalar('b', meaning={})",
        "doc.define('b', a, meaning={})",
        "doc.function('f', a, a, tex={})",
        "doc.scalar({})",
        "doc.define({}, a)",
    ],
)
@pytest.mark.parametrize("text", [r'"\theta"', r'"\nu"'])
def test_each_string_that_reaches_the_page(workspace, call, text):
    last = workspace.check(SETUP + call.format(text))[-1]
    assert (last["verdict"], last["line"]) == ("error", 4)
    assert "control character" in last["message"]


def test_lines_indents_and_raw_strings_are_words(workspace, typeset):
    lines = 'doc.text("""The error\nu is small,\n\tthe rest\ne.g. not.\\nNor is""", r"\\theta")\ndoc.claim(true)'
    assert workspace.run(workspace.proof(SETUP + lines), "-o", "out.tex").returncode == 0
    assert r"The error u is small, the rest e.g. not. Nor is \theta" in typeset(workspace.path / "out.tex")
