"""The benchmark times steps that are proved, not errors."""

from importlib import import_module

import pytest


@pytest.fixture
def inputs(repository, monkeypatch):
    monkeypatch.syspath_prepend(repository)
    return lambda name: import_module(f"benchmarks.inputs.{name}")


def test_a_generated_handout_has_as_many_proved_steps_as_were_asked_for(inputs, workspace):
    rows = workspace.rows(workspace.write("steps.py", inputs("handouts").generated(50)))
    assert [row["verdict"] for row in rows] == ["proved"] * 50


def test_the_links_of_a_generated_handout_are_its_equalities(inputs):
    handouts = inputs("handouts")
    links = list(handouts.links(10))
    assert len(links) == handouts.generated(10).count(".eq(")
    for link in links:
        exec(link.source, names := {})
        assert names["doc"].check().proved, link.claim


@pytest.mark.parametrize("ending", [".md", ".tex"])
def test_generated_notes_are_read_whole(inputs, workspace, ending):
    pages = inputs("pages")
    notes = workspace.write(f"notes{ending}", pages.notes(10, ending))
    rows = workspace.rows(notes, "--given", workspace.write("model.py", pages.MODEL))
    assert all(row["verdict"] == "proved" or row["message"].startswith("Defines") for row in rows)
    assert len(rows) > 150
