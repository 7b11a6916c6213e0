"""Each format, read by the real program that is meant to read it."""

import re
from html import unescape

import pytest

from derive import *
from derive.render.output import TEMPLATES
from derive.terms.errors import UsageError

HOSTILE = [
    "</script><script>alert(1)</script>",
    r"\input{x}",
    "{{ 1 }} {% raw %}",
    "$x$ 5% & #1 a_b ^ ~",
    "*a* `b` [c](d) <b>e</b> @f",
    "--> a--b &amp; ] |",
]


@pytest.fixture(scope="module")
def hostile():
    doc = Handout(" ".join(HOSTILE[:2]))
    a = doc.scalar("a", meaning=" ".join(HOSTILE[4:]))
    doc.symbols()
    for number, text in enumerate(HOSTILE):
        doc.section(text)
        doc.text(text)
        with doc.theorem(text, label=text):
            doc.chain(a + a).eq(2 * a, why=text).eq(a * 2, why=ref(text))
        doc.cite(Ge(exp(a) + number, 0), source=text)
    doc.text("1. Not a list")
    doc.text("# Not a heading\n\n    nor code")
    return doc


def times_shown(text):
    """The fewest times that any hostile string is there, whatever the line breaks."""
    return min(re.sub(r"\s", "", text).count(re.sub(r"\s", "", each)) for each in HOSTILE)


@pytest.mark.parametrize("template", ["handout", "slides"])
def test_hostile_text_stays_text_in_latex(hostile, printed, typeset, template):
    assert times_shown(typeset(printed(hostile, template=template))) >= 5


def test_hostile_text_stays_text_in_html(hostile, printed, browse):
    assert times_shown(browse(printed(hostile, "out.html"))["text"]) >= 5


@pytest.mark.parametrize("name", ["out.md", "out.qmd"])
def test_hostile_text_stays_text_in_markdown(hostile, printed, pandoc, name):
    html = pandoc(printed(hostile, name))
    assert not re.search("<(script|b|code|ol|pre)[ >]", html)
    assert times_shown(unescape(re.sub("<.*?>", "", html))) >= 5
    assert "<p>1. Not a list</p>\n<p># Not a heading nor code</p>" in html


def test_unicode_compiles(printed, typeset):
    doc = Handout("Cramér–Rao and Šidák")
    doc.section("The χ² law of β̂")
    doc.text("Erdős, Łęski, Gauß: “x ≤ y” ⇒ ½ ∈ ℝ, xᵢ⁻¹ × X′X — « oui » … a\u200bb", doc.scalar("é_λ"))
    text = typeset(printed(doc))
    assert "Cramér–Rao and Šidák" in text


@pytest.mark.parametrize("template", ["handout", "slides", "fragment"])
def test_html_needs_nothing_and_fits_a_phone(sampler, printed, browse, template):
    seen = browse(printed(sampler, "out.html", template))
    assert seen["formulas"] > 100
    assert seen["click"] == [False, True]


def test_every_kind_of_formula_is_good_mathml_and_good_markdown(random_terms, printed, browse, pandoc):
    doc, terms = random_terms(40, 7)
    odd = doc.vector("odd", 2, tex=r"\underline{\mathfrak{g}}^{\text{<b>}}")
    for number, term in enumerate([*terms, odd[1] * odd]):
        doc.define(f"D_{number}", term)
    doc.check = list
    assert "<b>" in browse(printed(doc, "out.html"))["text"]
    assert "<math" in pandoc(printed(doc, "out.md"))


@pytest.mark.parametrize("template", TEMPLATES)
@pytest.mark.parametrize("name", ["out.md", "out.qmd"])
def test_pandoc_reads_every_template(sampler, printed, pandoc, name, template):
    html = pandoc(printed(sampler, name, template))
    assert html.count("<math") > 50
    assert set(re.findall('href="#(.*?)"', html)) <= set(re.findall('id="(.*?)"', html))


def test_slides_reveal_a_chain_line_by_line(sampler, printed, typeset):
    slides = [
        page
        for page in typeset(printed(sampler, template="slides")).split("\f")
        if "is not random" in " ".join(page.split())
    ]
    assert len(slides) == 3


def test_the_same_input_gives_the_same_pdf(sampler, printed):
    first, second = (printed(sampler, name).read_bytes() for name in ("a.pdf", "b/c.pdf"))
    assert first.startswith(b"%PDF")
    assert first == second


def test_without_tex_the_latex_is_still_written(sampler, printed, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(UsageError, match="TeX Live"):
        printed(sampler, "out.pdf")
    assert [file.name for file in tmp_path.iterdir()] == ["out.tex"]


def test_a_failed_run_leaves_the_earlier_file_whole(printed, tmp_path):
    doc = Handout("Broken")
    doc.text(doc.scalar("a", tex=r"\nosuchcommand"))
    (tmp_path / "out.pdf").write_text("earlier")
    with pytest.raises(UsageError, match=r"test_formats.py:\d+: LaTeX does not know \\nosuchcommand"):
        printed(doc, "out.pdf")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("out.pdf", "earlier")]


@pytest.mark.parametrize(
    ("name", "template", "message"),
    [("out.docx", None, "one of .tex"), ("out.tex", "poster", "one of handout"), ("file/a.tex", None, "cannot write")],
)
def test_a_wrong_output_gets_one_line(sampler, printed, tmp_path, name, template, message):
    (tmp_path / "file").touch()
    with pytest.raises(UsageError, match=message):
        printed(sampler, name, template)


def test_a_template_extends_ours_even_under_the_same_name(sampler, printed, typeset, tmp_path):
    own = tmp_path / "handout.tex.j2"
    own.write_text('{% extends "handout.tex.j2" %}{% block title %}{{ "STAT_501:" }} {{ title }}{% endblock %}')
    assert "STAT_501: Least squares" in typeset(printed(sampler, template=own))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("\n{% if %}", r"own.j2:2: Expected an expression"),
        ("\n\n{{ titel }}", r"own.j2:3: 'titel' is undefined"),
        ('{% extends "gone.j2" %}', r"own.j2:1: there is no template gone.j2"),
    ],
)
def test_a_fault_in_a_template_has_its_line(sampler, printed, tmp_path, source, message):
    (tmp_path / "own.j2").write_text(source)
    with pytest.raises(UsageError, match=message):
        printed(sampler, template=tmp_path / "own.j2")
