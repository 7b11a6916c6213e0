"""The notation file and the template in the manual work, and its lists are complete."""

import re
from dataclasses import fields
from typing import get_args

from derive.render.notation import Notation, presets
from derive.render.page import blocks


def example(repository, name, language):
    return re.search(f"```{language}\n(.*?)```", (repository / "docs" / name).read_text(), re.DOTALL)[1]


def test_the_examples_work(repository, sampler, printed, typeset, tmp_path):
    (tmp_path / "own.toml").write_text(example(repository, "notation.md", "toml"))
    (tmp_path / "own.j2").write_text(example(repository, "templates.md", "jinja"))
    file = printed(sampler, template=tmp_path / "own.j2", notation=tmp_path / "own.toml")
    assert r"P_{X} &:= X (X^{\top} X)^{-1}" in file.read_text()
    assert "STAT 501: Least squares" in typeset(file)


def test_every_key_preset_and_field_is_documented(repository):
    def named(name):
        return set(re.findall(r"`\[?([\w-]+)\]?`", (repository / "docs" / name).read_text()))

    assert {*presets(), *(key.name for key in fields(Notation))} - named("notation.md") == {"files"}
    kinds = (*get_args(blocks.Block), blocks.Row, blocks.Target)
    assert {field.name for kind in kinds for field in fields(kind)} <= named("templates.md")
