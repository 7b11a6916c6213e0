"""The wording, numbering and marks of a page."""

import re
from fractions import Fraction

import pytest

from derive import *
from derive.check.outcome import Outcome
from derive.render.page.blocks import Measure
from derive.render.page.values import value

FORMATS = ["out.tex", "out.md", "out.qmd", "out.html"]


def sentences(file):
    """The words of a LaTeX page, with ■ for a display and plain letters for formulas."""
    body = re.sub(r"(?m)^%.*", "", file.read_text().split(r"\end{center}", 1)[1])
    body = re.sub(r"(?s)\\begin\{(align|equation)\*?\}.*?\\end\{\1\*?\}", "■", body)
    return " ".join(re.sub(r"\\boldsymbol\{(.*?)\}|\$", r"\1", body).split())


def test_shapes_positivity_and_implicit_sizes_are_told(doc, printed):
    n, p = doc.dims("n p")
    A, a = doc.matrix("A", n, n), doc.scalar("a", positive=True)
    doc.vector("v", n - p)
    doc.assume(Symmetric(A), Idempotent(A))
    doc.claim(Eq(a * A @ A, a * A))
    assert sentences(printed(doc)).startswith(
        r"Let p be a positive integer, A an n \times n matrix, a a positive number, and v a vector of length n - p, "
        r"with n - p \ge 1. "
        "Assume that A is symmetric and idempotent. Then ■"
    )


def test_an_unfinished_sentence_leads_into_the_formula(doc, printed):
    a = doc.scalar("a")
    doc.text("Suppose that")
    doc.assume(Gt(a, 0))
    doc.text("as we may. The square is")
    doc.define("s", a**2)
    doc.text("and the model says")
    doc.assume(Lt(a, 1))
    page = printed(doc)
    assert "Suppose that a > 0, as we may. The square is ■ and the model says a < 1 (assumed)." in sentences(page)
    assert "s := a^{2}," in page.read_text()


def test_a_symbol_is_introduced_before_the_sentence_that_leads_into_it(doc, printed):
    a = doc.scalar("a", positive=True, meaning="the scale")
    doc.text("The square is")
    doc.define("s", a**2)
    assert "Let a (the scale) be a positive number. The square is ■" in sentences(printed(doc))


def test_claims_in_words_are_running_text(doc, printed):
    n = doc.dims("n")
    with doc.theorem():
        doc.state(Symmetric(I(n)), Idempotent(I(n)))
    assert r"\begin{theorem} I_{n} is symmetric and idempotent. \end{theorem}" in sentences(printed(doc))


def test_a_short_chain_takes_one_line_except_on_slides(doc, printed):
    a = doc.scalar("a")
    doc.chain(a + a).eq(2 * a).eq(a * 2)
    assert r"a + a = 2 a = a \cdot 2." in printed(doc).read_text()
    assert r"\uncover<2->{{}= a \cdot 2.}" in printed(doc, template="slides").read_text()


def test_a_proof_does_not_repeat_the_range_of_an_index(doc, printed):
    n = doc.dims("n")
    x, i = doc.vector("x", n), doc.index("i", 1, n)
    with doc.theorem():
        doc.state(Ge(x[i] ** 2, 0))
        doc.chain(x[i] ** 2).eq(x[i] * x[i]).ge(0)
    assert printed(doc).read_text().count(r"i = 1, \dots, n") == 1


def test_after_a_law_an_equation_repeats_its_left_side(doc, printed):
    u = doc.random("u")
    doc.assume(Dist(u, Normal(0, 1)))
    doc.chain(u + u).dist(Normal(0, 4)).eq(2 * u)
    assert "u + u &= 2 u" in printed(doc).read_text()


@pytest.mark.parametrize("name", FORMATS)
def test_cited_and_unproved_statements_are_marked(doc, printed, name):
    a = doc.scalar("a")
    doc.cite(Ge(exp(a), 1 + a), source="Euler")
    doc.claim(Eq(a + a, 2 * a))
    doc.text("Also", Eq(a - a, 0), ".")
    assert "not proved" not in printed(doc, name).read_text().replace("cited, not proved", "")
    for finding in doc.check():
        finding.outcome.verdict = "undecided"
    page = printed(doc, name, draft=True).read_text()
    assert "[cited]" in page
    assert len(re.findall(r"(\[|&#91;)not proved", page)) == 2
    assert "Draft" in page


def test_a_step_that_rests_on_a_citation_says_so(doc, printed):
    a = doc.scalar("a")
    cited = Ge(exp(a), 1 + a)
    doc.cite(cited, source="Euler")
    doc.claim(Ge(exp(a) - a, 1))
    doc.steps[0].outcome = Outcome("proved", rests_on=(cited,), cited=(cited,))
    page = printed(doc, "out.html").read_text()
    assert "[uses a cited result]" in page
    assert "cited, not proved:</p><ul><li><math" in page


def test_labels_stay_when_steps_are_added(printed):
    def labels(steps):
        doc = Handout("Labels")
        a = doc.scalar("a")
        for k in range(steps):
            doc.claim(Eq(k * a, a * k))
        doc.claim(Eq(a + a, 2 * a), label="twice a%")
        doc.claim(Eq(a - a, 0), label="twice_a%")
        return re.findall(r"\\label\{(.*?)\}", printed(doc, template="fragment").read_text())

    assert labels(0) == labels(3) == ["test-pages:twice.20.a.25.", "test-pages:twice.5f.a.25."]


def test_a_book_refers_across_chapters(printed, typeset):
    chapters = []
    for title in ("First", "Second"):
        doc = Handout(title)
        a = doc.scalar("a")
        doc.section("Sums of", a)
        with doc.theorem("Doubling", label="same") as theorem:
            doc.claim(Eq(a + a, 2 * a), label="twice")
        chapters.append((doc, theorem))
    (first, earlier), (second, _) = chapters
    second.text("Compare", earlier, "with", ref("same"), "and", ref("twice"), ".")
    text = typeset(printed([first, second]), passes=3)
    assert "Contents" in text
    assert "Compare Theorem 1.1 with Theorem 2.1 and (2.1)." in text
    assert "Compare [Theorem 1.1](#test-pages:same) with [Theorem 2.1]" in printed([first, second], "b.md").read_text()
    assert "Compare the theorem “Doubling” in “First” with" in printed(second, "alone.md").read_text()


@pytest.mark.parametrize(
    ("number", "tex"),
    [
        (Fraction(1234567), "= 1234567"),
        (Fraction(-5, 4), "= -1.25"),
        (Fraction(2, 3), r"\approx 0.6667"),
        (2**0.5, r"\approx 1.414"),
        (Fraction(3, 10**9), r"= 3 \times 10^{-9}"),
    ],
)
def test_a_rounded_value_is_never_called_equal(number, tex):
    assert value([[number]], 4, "[]", Measure(40)).tex == tex


@pytest.mark.parametrize("template", ["handout", "slides"])
def test_the_middle_of_a_large_value_is_left_out(doc, printed, typeset, template):
    X = doc.matrix("X", 60, 30)
    doc.data(X=[[Fraction(-r, c + 3) for c in range(30)] for r in range(60)])
    doc.values(X, X.T)
    assert "19.67" in typeset(printed(doc, template=template))


def test_a_size_that_a_declaration_assumes_is_told_before_it_is_relied_on(doc, printed):
    n, p = doc.dims("n p")
    doc.claim(Ge(n, 1))
    doc.section("Early")
    v = doc.vector("v", n - p)
    doc.claim(Gt(n, p))
    doc.section("Late")
    doc.claim(Ge(v.T @ v, 0))
    told = r"Let p be a positive integer and v a vector of length n - p, with n - p \ge 1."
    assert rf"■ \section{{Early}} {told}" in sentences(printed(doc))


@pytest.mark.parametrize(
    ("lead", "marked"),
    [
        ("If we multiply out, we find", True),
        ("Let us expand:", True),
        ("By assumption, it follows that", True),
        ("Assuming this, we get", True),
        ("Our assumptions are", False),
        ("This holds if", False),
        ("Let the scale satisfy", False),
    ],
)
def test_a_hypothesis_never_passes_for_a_result(doc, printed, lead, marked):
    doc.text(lead)
    doc.assume(Gt(doc.scalar("a"), 0))
    assert ("(assumed)" in sentences(printed(doc))) == marked


def test_a_statement_in_prose_that_rests_on_a_citation_says_so(doc, printed):
    a, b = doc.scalar("a b")
    doc.assume(Eq(a, 2))
    doc.cite(Ge(exp(a) * b**2, 7 * b**2), source="Tables")
    doc.text("Hence", Ge(exp(a) * b**2 + 1, 7 * b**2), ".")
    assert "[uses a cited result]" in sentences(printed(doc))


def test_an_axis_that_is_numbered_from_0_says_so(doc, printed):
    n, p = doc.dims("n p")
    doc.index("j", 0, p)
    X, b = doc.matrix("X", n, p + 1), doc.vector("b", p + 1)
    doc.claim(Eq((X @ b)[1], X[1, :] @ b))
    told = "matrix (columns numbered from 0), and b a vector of length p + 1 (numbered from 0)."
    assert told in sentences(printed(doc))


def test_a_number_that_people_write_in_decimals_is_printed_so(doc, printed):
    a = doc.scalar("a")
    doc.claim(Eq(1.96 * a - 0.05 * a + 0.25 * a, 2.16 * a))
    assert r"1.96 a - 0.05 a + \frac{1}{4} a = 2.16 a" in printed(doc).read_text()
