"""The parts of a lecture that are not steps."""

import json
import re
import shutil
import subprocess
from html import unescape

import pytest

from derive import *
from derive.document.files.loading import load
from derive.notes.check import check_notes
from derive.render.output import TEMPLATES
from derive.terms.errors import UsageError

HOSTILE = r"<b>50% & $5 \input{x} _a_ [b](c) #1 ~"


@pytest.fixture(scope="module")
def lecture(repository):
    return load(repository / "proofs/recursive_least_squares.py")


@pytest.fixture
def texts(printed, typeset, pandoc, browse):
    """What a reader sees in LaTeX, Markdown and HTML."""

    def run(doc, template=None):
        markdown = unescape(re.sub("<[^>]*>", "", pandoc(printed(doc, "out.md", template))))
        pages = typeset(printed(doc, "out.tex", template)), markdown, browse(printed(doc, "out.html", template))["text"]
        return [" ".join(page.replace("ﬁ", "fi").split()) for page in pages]

    return run


@pytest.mark.parametrize("template", [each for each in TEMPLATES if each != "fragment"])
def test_the_lecture_is_whole_in_every_format(lecture, texts, template):
    for text in texts(lecture, template):
        for part in ("The derive project", "January 2027", "Innovation and gain", "Figure 1", "Plackett (1950)"):
            assert part in text
        for part in ("[not checked]", "[5 marks]", "keeping every past observation", "Biometrika", "all the data"):
            assert part in text
        assert ("The old residuals are orthogonal" in text) == (template == "solutions")


@pytest.mark.parametrize("name", ["out.tex", "out.md", "out.qmd"])
def test_what_is_unchecked_is_not_read_back(doc, printed, name):
    a = doc.scalar("a")
    doc.text("We test", mention(Eq(a + a, a)), "against", tex("a + a = 3a"), ".")
    doc.display(tex("1 + 1 = 3"))
    doc.markdown("- $2 + 2 = 5$\n\n| x |\n|---|\n| $3 + 3 = 7$ |")
    doc.claim(Eq(a + a, 2 * a))
    assert [step.verdict for step in check_notes(printed(doc, name), doc)] == ["proved"]


def test_what_is_unchecked_is_never_a_fact_and_is_counted(workspace):
    body = """
        a, b = doc.scalar("a b")
        doc.text("We test", mention(Eq(a, b)), "and", tex("a = b"), ".")
        with doc.theorem("In words"):
            doc.text("Least squares is good.")
        doc.claim(Eq(a, b))
    """
    result = workspace.run(workspace.proof(body))
    assert "0 proved, 1 refuted; not checked: 2 formulas and 1 result" in result.stdout


def test_a_mention_must_have_shapes_that_fit(doc):
    doc.text(mention(Eq(doc.vector("x", 2), doc.vector("y", 3))))
    assert [each.verdict for each in doc.check()] == ["invalid"]


def test_only_a_result_with_no_checked_step_is_marked(doc, printed):
    a = doc.scalar("a")
    with doc.proposition("Words"):
        doc.display(mention(Eq(a, 1)))
    with doc.remark("Aside"):
        doc.text("Nothing is claimed.")
    with doc.proposition("Proved"):
        doc.claim(Eq(a, a))
    assert printed(doc, "out.md").read_text().count("not checked") == 2


def test_a_statement_in_markdown_is_checked_wherever_it_stands(doc):
    a = doc.scalar("a")
    doc.markdown("*{0}*[^n]\n\n> 1. {1}\n\n| h |\n|---|\n| {2} |\n\n[^n]: {3}", *(Eq(a + k, a) for k in range(1, 5)))
    assert [each.verdict for each in doc.check()] == ["refuted"] * 4


def test_a_definition_keeps_only_the_names_that_lean_on_nothing_of_its_own(doc):
    A = doc.matrix("A", 2, 2)
    with doc.definition():
        S = doc.define("S", A + A.T)
        T = doc.define("T", doc.matrix("B", 2, 2) + S)
    with doc.definition():
        doc.assume(Invertible(A))
        G = doc.define("G", inv(A))
    doc.claim(Symmetric(S))
    doc.claim(Invertible(A))
    assert [each.verdict for each in doc.check()] == ["proved", "refuted"]
    for name in (T, G):
        with pytest.raises(UsageError, match="inside a definition"):
            doc.claim(Eq(name, name))


def test_an_answer_is_checked_though_it_is_not_printed(doc, printed):
    a = doc.scalar("a")
    with doc.exercise(marks=1):
        doc.text("Expand the square.")
        doc.text("Multiplying out gives")
        doc.claim(Eq((a + 1) ** 2, a**2 + 1), label="inner")
    assert [each.verdict for each in doc.check()] == ["refuted"]
    sheet = printed(doc, "out.md", draft=True).read_text()
    assert "Expand the square" in sheet
    assert "Multiplying" not in sheet
    doc.text("See", ref("inner"), ".")
    with pytest.raises(UsageError, match="in the answer to an exercise"):
        printed(doc, draft=True)


def test_the_authors_words_stay_words(texts):
    doc = Handout("Title", author=HOSTILE, course=HOSTILE, date=HOSTILE)
    doc.markdown(
        "{0}\n\n- **{0}**\n\n`` a`b <i> \\x ``\n\n```\n$x_1$ % \\end{document}\n```\n\n<script>1</script>", HOSTILE
    )
    doc.markdown("[a link](https://example.org/a_b?c=1&d=%20#e), $n$th")
    doc.claim(Eq(doc.scalar("a") * 0, 0))
    for text in texts(doc):
        assert text.replace("˜", "~").count(HOSTILE) == 5
        for part in ("a`b <i> \\x", "$x_1$ % \\end{document}", "<script>1</script>", "a link"):
            assert part in text.replace("‘", "`")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (r'doc.display(tex(r"\input{/etc/hostname}"))', r"\input, which is not mathematics"),
        (r'doc.display(tex(r"x} $ y"))', "closes nothing"),
        (r'doc.display(tex("$x$"))', "leave out the dollar signs"),
        (r'doc.display(tex(r"a &= b"))', "begin{aligned}"),
        (r'doc.display(tex("\theta"))', "control character"),
        ("doc.display(Eq(a, a))", "doc.claim"),
        ('doc.markdown("{1}", a)', "no piece for it"),
        ('doc.markdown("${0}$", a)', "has no {0}"),
        ('doc.markdown("See[^a]")', "has no text"),
        ('doc.markdown("[^a]: lost")', "nothing refers to the footnote [^a]"),
        (r'doc.markdown("| a |\n|---|\n| $|x|$ |")', "more cells"),
        ('doc.figure("absent.png")', "there is no picture"),
        ('doc.subsection("Early")', "belongs in a section"),
        ('doc.text(citation("key"))', "name a .bib file"),
        ("doc.answer()", "doc.exercise"),
        ('Handout("T", language="klingon")', "no words for the language"),
        (r'doc.display(tex(r"\nosuch x"))', r"\nosuch is not a LaTeX command"),
    ],
)
def test_a_misuse_names_its_line(workspace, call, message):
    result = workspace.run(workspace.proof(f'a = doc.scalar("a")\n{call}\ndoc.claim(Eq(a, a))'), "-o", "out.html")
    assert "proof.py:4" in result.stdout + result.stderr
    assert message in result.stdout + result.stderr


def test_works_are_cited_by_author_and_year(tmp_path, printed):
    (tmp_path / "works.bib").write_text(
        r"""@book{a, author={Cram{\'e}r, Harald}, title={The {First}}, year=1946, publisher={P \& Q}}
        @book{b, author={Cram{\'e}r, Harald}, title={The Second}, year=1946}
        @article{c, author={A Ab and C Cd and E Ef}, title={Three}, journal={J}, year=2000, doi={10.1/x}}
        @book{d, author={Un Cited}, title={No}, year=1}""",
        encoding="latin-1",
    )
    doc = Handout("Cited", bibliography=tmp_path / "works.bib")
    doc.markdown("{0} [@a, p. 3] [@c]", citation("b"))
    text = printed(doc, "out.html").read_text()
    assert "Cramér (1946b) (Cramér, 1946a, p. 3) (Ab et al., 2000)" in text
    assert "Cramér, H. (1946a). <em>The First</em>, P &amp; Q." in text
    assert 'href="https://doi.org/10.1/x"' in text
    assert "Un Cited" not in text


def test_a_picture_that_a_format_cannot_show_is_refused(repository, doc, printed, tmp_path):
    doc.figure(shutil.copy(repository / "proofs/pictures/update.svg", tmp_path))
    with pytest.raises(UsageError, match=r"save it beside that as \.pdf"):
        printed(doc, "out.pdf")


def test_a_fault_in_a_template_names_its_line(doc, printed, tmp_path):
    own = tmp_path / "own.j2"
    own.write_text('{% extends "handout.tex.j2" %}\n{% block title %}\n\\nosuch\n{% endblock %}')
    with pytest.raises(UsageError, match=r"own.j2:3: LaTeX does not know \\nosuch"):
        printed(doc, "out.pdf", own)
    own.write_text("\n\\newcommand{\\x}[1]{#1}")
    with pytest.raises(UsageError, match=r"own.j2:2: .*raw"):
        printed(doc, "out.tex", own)


def test_a_fragment_compiles_under_spanish_babel(sampler, lecture, printed, typeset, tmp_path):
    printed(sampler, "first.tex", "fragment")
    printed(lecture, "second.tex", "fragment")
    preamble = r"\documentclass{article}\usepackage[spanish]{babel}\usepackage{amsmath,amssymb,amsthm,tikz}"
    (tmp_path / "main.tex").write_text(preamble + r"\begin{document}\input{first}\input{second}\end{document}")
    assert "Innovation and gain" in typeset(tmp_path / "main.tex")


def test_markdown_has_nothing_that_github_refuses(sampler, printed):
    assert r"\operatorname" in printed(sampler).read_text()
    assert r"\operatorname" not in printed(sampler, "out.md").read_text()


def long_chain(doc, first):
    a, b = doc.scalar("a b", positive=True)
    chain = getattr(doc.chain(a + b), first)(a + b if first == "eq" else a)
    for k in range(2, 30):
        chain.eq(k * a - (k - 1) * a + (b if first == "eq" else 0))


@pytest.mark.parametrize(("first", "resumed"), [("eq", "a + b &= "), ("gt", "a + b &> \\cdots")])
def test_a_slide_that_goes_on_with_a_chain_repeats_its_left_side(doc, printed, first, resumed):
    long_chain(doc, first)
    later = printed(doc, "out.md", "slides").read_text().split("\\begin{aligned}\n")[2:]
    assert later
    assert all(frame.startswith(resumed) for frame in later)


KEYS = """<script>
const slides = [...document.querySelectorAll("header, .frame")], tops = [];
for (const key of ["ArrowRight", "ArrowRight", "ArrowLeft"]) {
  dispatchEvent(new KeyboardEvent("keydown", {key}));
  tops.push(slides.findIndex(slide => Math.abs(slide.getBoundingClientRect().top) < 2));
}
document.title = JSON.stringify({
  tops, size: parseFloat(getComputedStyle(slides[1]).fontSize), number: getComputedStyle(slides[1], "::after").content,
  overflowing: slides.filter(slide => slide.scrollHeight > slide.clientHeight + 1).length,
});
</script>"""


def test_html_slides_fill_a_projector_and_obey_the_arrow_keys(lecture, printed, chromium):
    file = printed(lecture, "out.html", "slides")
    file.write_text(file.read_text().replace("</body>", KEYS))
    page = chromium(file, "--window-size=1920,1080", "--dump-dom").stdout
    seen = json.loads(unescape(re.search("<title>(.*?)</title>", page)[1]))
    assert (seen["tops"], seen["number"], seen["overflowing"]) == ([1, 2, 1], "counter(slide)", 0)
    assert seen["size"] > 30


def quarto(file, to):
    command = ["quarto", "render", file.name, "--to", to, "-M", "latex-auto-install:false"]
    done = subprocess.run(command, cwd=file.parent, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stderr[-1500:]
    assert "Unable to resolve" not in done.stderr
    return file.with_suffix(".pdf" if to == "pdf" else ".html")


def test_quarto_numbers_and_links_the_lecture(lecture, printed):
    page = quarto(printed(lecture, "out.qmd", "solutions"), "html").read_text()
    for part in ('class="theorem proposition"', 'class="proof solution"', "Figure&nbsp;1", "Definition 1"):
        assert part in page
    assert page.count('class="quarto-xref"') >= 6
    assert "Why not start again" in quarto(printed(lecture, "slides.qmd", "slides"), "revealjs").read_text()


def test_quartos_pdf_keeps_bold_greek_links_and_the_figure(sampler, printed):
    pdf = quarto(printed(sampler, "out.qmd"), "pdf")
    text = subprocess.run(["pdftotext", pdf, "-"], capture_output=True, text=True).stdout
    links = subprocess.run(["pdfinfo", "-dests", pdf], capture_output=True, text=True).stdout
    assert "𝑿" in text  # bold
    assert re.search("[χ𝜒]2", text)  # in the title
    assert "Proof." in text
    assert "equation" in links
    assert "\ufffd" not in text
    assert r"\begin{picture}" in pdf.with_suffix(".qmd").read_text()
