"""Every shipped proof file, in every format, template and preset. They go through together, as the book."""

import re
from functools import cache

import pytest

from derive.document import exercises
from derive.document.loading import Folder
from derive.render.notation import presets
from derive.render.output import TEMPLATES


@pytest.fixture(scope="module")
def course(repository):
    files = sorted((repository / "proofs").glob("[!_]*.py"))
    with Folder(repository / "proofs").imports() as folder:
        handouts = [folder.load(str(file)) for file in files]
    assert len(handouts) >= 3
    # Each worksheet and each set of solutions would look for the same slips again.
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(exercises, "mistake", cache(exercises.mistake))
        yield handouts


@pytest.mark.parametrize(
    ("template", "preset"),
    [*(("handout", preset) for preset in presets()), *zip(TEMPLATES[1:], presets(), strict=False)],
)
def test_tex_sets_the_course(course, printed, typeset, template, preset):
    file = printed(course, template=template, notation=preset)
    if template == "fragment":
        file.write_text(in_own_document(file.read_text()))
    text = typeset(file, passes=1 if template == "slides" else 2)
    assert "Theorem" in text
    assert "[U+" not in text


def in_own_document(fragment):
    preamble = r"\documentclass[12pt]{article}\usepackage{amsmath,amssymb,amsthm}"
    return f"{preamble}\\begin{{document}}\n{fragment}\\end{{document}}"


@pytest.mark.parametrize("template", TEMPLATES)
def test_chromium_shows_the_course(course, printed, browse, template):
    assert browse(printed(course, "course.html", template))["click"] == [False, True]


@pytest.mark.parametrize("template", TEMPLATES)
@pytest.mark.parametrize("name", ["course.md", "course.qmd"])
def test_pandoc_reads_the_course(course, printed, pandoc, name, template):
    html = pandoc(printed(course, name, template))
    assert "<math" in html
    assert "$" not in html
    assert set(re.findall('href="#(.*?)"', html)) <= set(re.findall('id="(.*?)"', html))
