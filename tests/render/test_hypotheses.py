"""Whatever a step takes for granted is on the page before it."""

import re
import subprocess

import pytest

from derive import *
from derive.render.output import TEMPLATES


@pytest.fixture
def page(doc, printed):
    def run():
        assert doc.check().proved
        body = re.sub(r"(?m)^%.*", "", printed(doc).read_text().split(r"\end{center}", 1)[1])
        return " ".join(re.sub(r"\\boldsymbol\{(.*?)\}|\$", r"\1", body).split())

    return run


@pytest.mark.parametrize("template", TEMPLATES)
def test_every_template_tells_them_in_every_format(doc, printed, pandoc, browse, template):
    n, p = doc.dims("n p")
    doc.index("j", 0, 1)
    chain = doc.chain(2 * n).eq(n + n)
    doc.matrix("Z", n, n - p)
    chain.gt(n + p)
    doc.claim(Eq(block([[1, 2], [3, 4]])[1, 1], 4))
    with doc.theorem():
        u, c = doc.random("u"), doc.scalar("c", positive=True)
        doc.state(Ge(c * E(u**2), c * E(u) ** 2))
    pdf = printed(doc, "out.pdf", template)
    texts = [
        subprocess.run(["pdftotext", pdf, "-"], capture_output=True, text=True).stdout,
        re.sub("<.*?>", "", pandoc(printed(doc, "out.md", template))),
        browse(printed(doc, "out.html", template))["text"],
    ]
    for text in ("".join(each.split()).replace("ﬁ", "fi") for each in texts):
        for told in ("positive integer", "≥ 1", "numbered from 0", "with finite moments", "fixed positive number"):
            assert told.replace(" ", "") in text
        assert text.index("≥1") < text.index("(1)")


def test_a_t_law_takes_finite_moments_away(doc, page):
    u, v, w = doc.random("u v w")
    doc.assume(Dist(u, StudentT(1)), Eq(v, 2 * u))
    doc.consistent(source="any table")
    doc.claim(Eq(v + w, 2 * u + w))
    assert page().startswith("Let u and v be random variables and w a random variable with finite moments. Assume")


def test_moments_that_are_finite_only_in_part_of_a_handout(doc, page):
    u = doc.random("u")
    doc.claim(Ge(Var(u), 0))
    with doc.lemma():
        doc.assume(Dist(u, FDist(1, 1)))
        doc.claim(Eq(u + u, 2 * u))
    assert page().startswith("Let u be a random variable with finite moments (except under a t or F law).")


def test_a_symbol_under_a_moment_is_said_to_be_fixed(doc, page):
    doc.claim(Eq(Var(doc.vector("x", 2)), 0))
    assert page().startswith("Let x be a fixed vector of length 2.")


def test_a_size_is_a_positive_integer_unless_a_shape_says_so(doc, page):
    n, p, m = doc.dims("n p m")
    X = doc.matrix("X", n, p + 1)
    doc.claim(Ge(m**2 * p + rank(X), m))
    assert page().startswith(r"Let p and m be positive integers and X an n \times (p + 1) matrix.")


def test_a_size_that_is_assumed_in_a_theorem(doc, page):
    with doc.theorem():
        n, p = doc.dims("n p")
        doc.vector("v", n - p)
        doc.state(Gt(n, 1))
    assert r"Let n and p be positive integers and v a vector of length n - p, with n - p \ge 1." in page()


@pytest.mark.parametrize("place", ["section", "lemma", "cite"])
def test_a_statement_in_a_title_or_a_source_has_its_symbols_introduced(doc, page, place):
    statement = Gt(doc.scalar("c", positive=True), 0)
    if place == "section":
        doc.section("Why", statement)
    elif place == "cite":
        doc.cite(Gt(pi, 3), source=("Tables, as", statement))
    else:
        with doc.lemma(statement):
            doc.claim(Gt(2, 1))
    assert page().startswith("Let c be a positive number.")


def test_a_table_tells_as_much_as_a_sentence_and_only_what_follows_it(doc, page):
    doc.index("j", 0, 2)
    c, u = doc.scalar("c", positive=True), doc.random("u", 3)
    doc.claim(Gt(c, 0))
    doc.symbols()
    doc.claim(Eq(E(u[0] - u[0]), 0))
    assert page().startswith("Let c be a fixed positive number.")
    assert r"3 \times 1 (numbered from 0), random with finite moments" in page()


def test_the_origin_of_a_defined_name(doc, page):
    doc.index("j", 0, 2)
    doc.claim(Eq(doc.define("M", I(3))[0, 0], 1))
    assert "Wherever there are 3 rows, columns or entries, they are numbered from 0." in page()


def test_a_range_that_is_part_of_an_axis_is_repeated(doc, page):
    n = doc.dims("n")
    x, k = doc.vector("x", n), doc.index("k", 2, n)
    doc.assume(Ge(n, 2), Eq(x[k], 0))
    doc.text("So", Eq(2 * x[k], 0), ".")
    with doc.theorem():
        doc.state(Gt(2, 1))
        doc.claim(Eq(3 * x[k], 0))
    assert page().count(r"k = 2, \dots, n") == 3


def test_for_all_and_an_optimum_say_that_their_variable_is_positive(doc, page):
    c = doc.scalar("c", positive=True)
    doc.claim(ForAll(c, Gt(c + 1, 1)))
    doc.claim(Minimises(1, doc.function("f", c, (c - 1) ** 2)))
    assert r"\text{for all } c > 0" in page()
    assert r"\text{ on the positive numbers}" in page()


def test_an_identity_or_a_block_of_zeros_has_its_size_where_nothing_else_tells_it(doc, page):
    n, p = doc.dims("n p")
    i, a, A = doc.index("i", 1, n), doc.scalar("a"), doc.matrix("A", n, n)
    doc.text(tr(Sum(I(p), i)), tr(at(a * I(p), a, 1)), rank(without_row(I(p), 1)), block([[zeros(n, p), A]]))
    assert page().count("I_{p}") == 3
    assert r"\mathbf{0}_{n \times p}" in page()


def test_values_are_said_to_be_those_of_the_data(doc, page):
    a = doc.scalar("a")
    doc.data(a=2)
    doc.text("That ends the argument.")
    doc.values(a**2)
    assert "On the data," in page()


def test_parameters_on_which_books_differ_are_told_once(doc, page):
    u, s = doc.random("u"), doc.scalar("s", positive=True)
    doc.claim(Gt(density(Exponential(s), 1), 0))
    doc.assume(Dist(u, GammaDist(2, s)))
    doc.claim(Dist(2 * u, GammaDist(2, s / 2)))
    text = page()
    assert text.count("given by its shape and its rate") == text.count("given by its rate") == 1
    assert text.index("given by its rate") < text.index("Exponential") and "chi-squared" not in text


def test_indices_that_a_premise_picks_out_range_over_the_whole_implication(doc, page):
    n = doc.dims("n")
    (i, j), w = doc.index("i j", 1, n), doc.vector("w", n)
    doc.claim(Implies(Lt(w[i], w[j]), Lt(2 * w[i], 2 * w[j])))
    assert page().count(r"\dots") == 1 and page().index(r"\dots") > page().index("Longrightarrow")


@pytest.mark.parametrize("in_a_table", [False, True])
def test_what_a_limit_holds_fixed(doc, page, in_a_table):
    n, m = doc.dims("n m")
    u, c, x = doc.random("u"), doc.scalar("c"), doc.scalar("x", over=n)
    if in_a_table:
        doc.symbols()
    doc.assume(Lt(m, n), Converges(x(n), 0, n))
    doc.claim(Converges(c + x(n) + u * m / n, c, n))
    assert page().count("Limits in n are taken with no change in m and u.") == 1
