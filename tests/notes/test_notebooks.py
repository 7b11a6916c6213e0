"""Jupyter notebooks: only Markdown cells are read, and places are those of the saved file."""

import json

import pytest

from derive.terms.errors import UsageError

CELLS = [
    {"cell_type": "markdown", "metadata": {"source": "$A = 2A$"}, "source": ["$\\def\\tp{^\\top}$ é 𝔼\n"]},
    {"cell_type": "code", "outputs": [{"text": ["$A = 3A$"]}], "source": ["x = '$A = 4A$'"]},
    {"source": ['Say "so", é 𝔼:\n', "$$(AB)\\tp\n", "  = A\\tp B\\tp$$"], "cell_type": "markdown"},
    {"cell_type": "markdown", "source": "One string.\n\n$(AB)\\tp = B\\tp A\\tp$"},
]


@pytest.mark.parametrize("layout", [{"indent": 1, "ensure_ascii": False}, {"indent": 2}, {}])
def test_a_step_is_placed_at_its_sign_in_the_saved_file(check, layout):
    saved = json.dumps({"cells": CELLS, "nbformat": 4}, **layout)
    steps = check(saved, "square", ".ipynb")
    assert [(step.verdict, step.cell) for step in steps] == [("refuted", 3), ("proved", 4)]
    found = [saved.split("\n")[step.line - 1][step.column - 1 :][:3] for step in steps]
    assert found == ["= A", "= B"]


@pytest.mark.parametrize(("saved", "words"), [('{"cells": [\n{]', ":2:2: this is not valid JSON"), ("[]", "no list")])
def test_a_damaged_notebook_is_refused(check, saved, words):
    with pytest.raises(UsageError, match=words):
        check(saved, "square", ".ipynb")


def test_the_report_names_the_cell(workspace):
    cells = [{"cell_type": "markdown", "source": "<!-- derive: declare\na: scalar\n-->\n$$a + a = a + a + a$$"}]
    notes = workspace.write("notes.ipynb", json.dumps({"cells": cells}))
    assert "(cell 1)" in workspace.run("check", notes).stdout
    assert json.loads(workspace.run("check", "--json", notes).stdout)["cell"] == 1
