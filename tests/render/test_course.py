"""Every shipped proof file, in every format, template and preset. They go through together, as the book."""

import re
from pathlib import Path

import pytest

from derive.document.files.settings import settings_for
from derive.document.files.sources import loaded_source
from derive.document.items import Theorem
from derive.render.notation import presets
from derive.render.output import TEMPLATES
from derive.render.page.exercises import Exercises


@pytest.fixture(scope="module")
def course(repository):
    folder = repository / "proofs"
    source = loaded_source(str(folder), settings_for(folder))
    source.check()
    return source.handouts


def test_the_book_holds_every_file_and_is_proved_whole(course, repository):
    assert {Path(handout.place.file) for handout in course} == set(repository.glob("proofs/[!_]*.py"))
    findings = [finding for handout in course for finding in handout.check()]
    assert [(each.place, each.message) for each in findings if each.verdict != "proved" or each.outcome.cited] == []
    assert len(findings) >= 500
    assert sum(isinstance(item, Theorem) for handout in course for item in handout.items) >= 60


def test_every_chapter_has_a_mistake_to_find(course):
    assert [handout.title for handout in course if not Exercises(handout, 0, 1, solved=False).mistakes] == []


@pytest.mark.parametrize(
    ("template", "preset"),
    [*(("handout", preset) for preset in presets()), *zip(TEMPLATES[1:], presets(), strict=False)],
)
def test_tex_sets_the_course(course, printed, typeset, template, preset):
    file = printed(course, template=template, notation=preset)
    if template == "fragment":
        file.write_text(in_own_document(file.read_text()))
    if template == "slides":
        # A frame is laid out alike at every click, so one page of each shows any overflow.
        file.write_text(r"\PassOptionsToClass{handout}{beamer}" + file.read_text())
    assert "Theorem" in typeset(file, passes=1 if template == "slides" else 2)


def in_own_document(fragment):
    preamble = r"\documentclass[12pt]{article}\usepackage{amsmath,amssymb,amsthm,graphicx}"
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
