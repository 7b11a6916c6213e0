"""Pages whose every step is true, and which a reader could still take for something false."""

import re

import pytest

from derive import *
from derive.render.latex import latex
from derive.render.notation import load_notation
from derive.render.page.exercises import Exercises
from derive.terms.errors import UsageError

SETUP = (
    'n = doc.dims("n"); i, k = doc.index("i k", 1, n); A, B = doc.matrix("A B", n, n); x = doc.vector("x", n); '
    'a, c = doc.scalar("a c"); u, v = doc.random("u v"); e = doc.random("e", n)\n'
)
NORMAL = "doc.assume(Dist(u, Normal(0, 1)))\n"


@pytest.fixture
def page(doc, printed):
    def run(handouts=None, template=None):
        assert doc.check().proved
        text = printed(handouts or doc, "out.md", template).read_text()
        return " ".join(re.sub(r"\\boldsymbol\{(.*?)\}|\\text\{(.*?)\}|[$&]", r"\1\2", text).split())

    return run


@pytest.fixture
def verdicts(workspace):
    return lambda lines: [row["verdict"] for row in workspace.check(SETUP + lines)]


@pytest.mark.parametrize(
    "argument",
    [
        "doc.given(Eq(u * v, 0)).implies(Eq(u * v / u, 0)).implies(Eq(v, 0))",
        "doc.given(Eq(u * v, u)).iff(Eq(inv(u) * u * v, 1)).iff(Eq(v, 1))",
        "doc.given(Eq(u * v, 0)).implies(Eq(u**-1 * u * v, 0)).implies(Eq(v, 0))",
        'r = doc.define("r", u * v / u); doc.given(Eq(u * v, 0)).implies(Eq(r, 0)).implies(Eq(v, 0))',
        "doc.given(Eq(u * v, 0)).implies(Eq(u * v / u, 0)).implies(Eq(v, 0)).implies(Eq(u * v, 0))",
    ],
)
def test_an_argument_cannot_lose_an_outcome_by_dividing_and_cancelling(verdicts, argument):
    assert "refuted" in verdicts(NORMAL + argument)


@pytest.mark.parametrize(
    "argument",
    [
        "doc.given(Eq(v, 0)).implies(Eq(v / u, 0)).implies(Eq(u * v, 0))",
        "doc.given(Eq(u * v, u)).iff(Eq(u * v / u, 1)).iff(Eq(v / u, 1 / u))",
    ],
)
def test_an_argument_may_divide_where_its_ends_are_true(verdicts, argument):
    assert verdicts(NORMAL + argument) == ["proved", "proved"]


@pytest.mark.parametrize(
    ("link", "reason", "verdict"),
    [("implies", "Gt(a, 0)", "proved"), ("implies", "Gt(a, 2)", "refuted"), ("iff", "Gt(a, 0)", "refuted")],
)
def test_a_reason_may_draw_on_the_premise_of_an_implication(verdicts, link, reason, verdict):
    assert verdicts(f'doc.given(Eq(a, 1)).{link}(Eq(2 * a, 2), why=("as", {reason}))') == ["proved", verdict]


def test_a_reason_that_draws_on_a_premise_still_shows_a_citation(doc, page):
    a, c = doc.scalar("a c")
    doc.cite(Ge(exp(a), 1 + a), source="A book")
    doc.given(Eq(c, exp(a))).implies(Eq(2 * c, 2 * exp(a)), why=("as", Ge(c, 1 + a)))
    assert "uses a cited result" in page()


def test_a_reason_takes_on_and_shows_the_condition_of_its_step(doc, page):
    n = doc.dims("n")
    (i, k), e = doc.index("i k", 1, n), doc.random("e", n)
    doc.assume(Eq(Cov(e[i], e[k]), 0), where=Ne(i, k))
    doc.claim(Eq(E(e[i] * e[k]), E(e[i]) * E(e[k])), where=Ne(i, k), why=("since", Eq(Cov(e[i], e[k]), 0)))
    assert re.search(r"since \S*Cov[^=]*= 0, \\quad i \\ne k", page())


def test_an_assumed_implication_does_not_run_into_the_next_assumption(doc, page):
    a, c, t = doc.scalar("a c t")
    doc.assume(Implies(Eq(a, 1), Eq(c, 1)), Eq(t, 1))
    doc.claim(Eq(t**2, 1))
    assert "c = 1, and that t = 1" in page()


@pytest.mark.parametrize(
    ("lead", "marked"),
    [
        ("Since we assume normality,", True),
        ("Assuming normality,", True),
        ("We need not assume that", True),
        ("We don't require", True),
        ("Suppose, in addition,", False),
        ("Assume now that, for simplicity,", False),
        ("Let there be one unit,", False),
        ("We assume the following:", False),
        ("If it is not so, suppose", False),
    ],
)
def test_a_lead_that_only_speaks_of_assuming_does_not_announce_a_hypothesis(doc, page, lead, marked):
    a = doc.scalar("a")
    doc.text(lead)
    doc.assume(Eq(a, 1))
    doc.claim(Eq(a**2, 1))
    assert ("(assumed)" in page()) == marked


def test_a_variable_that_leaves_its_assumptions_shows_its_range(doc, page, printed, typeset, browse):
    n = doc.dims("n")
    (A, B), (a, c), x = doc.matrix("A B", n, n), doc.scalar("a c"), doc.vector("x", n)
    doc.assume(Symmetric(A), Ge(a, 1), Ne(x, 0), ForAll(c, Ge(a * c**2, 0)))
    doc.claim(Implies(ForAll(A, Eq(tr(A @ B), 0)), Eq(B, 0)))
    doc.claim(Minimises(0, doc.function("f", a, a**2)))
    doc.claim(Minimises(0, doc.function("g", x, x.T @ x)))
    text = page()
    assert r"for all A \in \mathbb{R}^{n \times n}" in text
    assert re.findall(r"minimises (\w) on all of (\S*R\}(?:\^\{n\})?)", text) == [
        ("f", r"\mathbb{R}"),
        ("g", r"\mathbb{R}^{n}"),
    ]
    assert r"c \in" not in text
    assert "on all of" in typeset(printed(doc))
    assert "ℝ" in browse(printed(doc, "out.html"))["text"]


def test_an_optimum_of_a_function_with_no_name_tells_its_variable(doc, page):
    a, c, t = doc.scalar("a c t")
    with doc.theorem() as theorem:
        doc.state(Minimises(c, doc.function("f", a, (a - c) ** 2 - c**2)))
    doc.apply(theorem, c=t)
    assert "t minimises (a - t)^{2} - t^{2} over all a" in page()


def test_the_bar_of_an_evaluation_does_not_take_in_a_sum(doc):
    a = doc.scalar("a")
    assert latex(a + at(a, a, 1), load_notation(None)) == latex(a + bracket(at(a, a, 1)), load_notation(None))


def test_a_hypothesis_is_never_printed_inside_a_proof(doc, page):
    a = doc.scalar("a")
    with doc.theorem():
        doc.claim(Ge(a**2, 0))
        doc.assume(Eq(a, 1))
        doc.chain(a**3).eq(a**2).eq(1)
    statement, proof = page().split("Proof")
    assert "a = 1" in statement
    assert "a^{3} = 1" in statement
    assert "Assume" not in proof


@pytest.mark.parametrize(
    ("name", "step"),
    [
        *((f'"{name}"', "Eq(Sum(q, i), n * q)") for name in ("w_iminus1", "w_iplus1", "w_im1", "w_noti", "yi")),
        ('"q", tex="i w"', "Eq(Sum(q, i), n * q)"),
        ('"q", tex="f(a)"', "Eq(grad(q * a, a), q)"),
        ('"q", tex="f(a)"', "Eq(at(q, a, 0), q)"),
        ('"q", tex="f(a^2)"', "ForAll(a, Eq(q + a, a + q))"),
        ('"q", tex="g(u)"', "Eq(E(q * u), q * E(u))"),
    ],
)
def test_a_name_that_seems_to_vary_is_refused_where_that_matters(verdicts, name, step):
    assert "error" in verdicts(f"q = doc.scalar({name})\ndoc.claim({step})")
    assert verdicts(f"q = doc.scalar({name})\ndoc.claim(Eq(grad(q * c, c), q))") == ["proved"]


@pytest.mark.parametrize(
    "lines",
    [
        *(f'q = doc.scalar("{name}")' for name in ("w_min", "xi", "psi", "w_prior", "sigma_a", "mu_u")),
        r'q = doc.scalar("q", tex=r"\Delta i")',
    ],
)
def test_other_names_are_constants_to_a_reader_too(verdicts, lines):
    step = "\ndoc.claim(Eq(grad(E(Sum(q * a * u, i)), a), n * q * E(u)))"
    assert verdicts(lines + step) == ["proved"]


def test_steps_that_show_a_name_unequal_to_its_spelling_are_not_proved(verdicts):
    lines = """q = doc.define("q", a + 1, tex="a^2")
doc.claim(Eq(q, a + 1))
doc.text("So", Gt(q, a), ".")
with doc.theorem() as theorem:
    doc.state(Eq(q - 1, a))
doc.apply(theorem)
doc.claim(Eq(a + a, 2 * a))"""
    assert verdicts(lines) == ["error", "invalid", "invalid", "invalid", "invalid", "proved"]


@pytest.mark.parametrize("elsewhere", [False, True])
def test_a_worksheet_withholds_the_instances_of_an_answer(doc, page, elsewhere):
    a = doc.scalar("a")
    with doc.theorem() as theorem:
        doc.state(Eq(7 * (a + 11), 7 * a + 77), Eq(5 * (a + 11), 5 * a + 55))
        doc.claim(Eq(7 * (a + 11), 7 * a + 77), blank=True)
    later = Handout("Later") if elsewhere else doc
    t = later.scalar("t")
    later.apply(theorem, a=t)
    later.apply(theorem, a=t, part=1, shows=Eq(7 * (11 + t), 77 + 7 * t))
    later.claim(Eq(t + t, 2 * t), blank=True)
    assert not Exercises(later, 0, 1, solved=False).mistakes
    handouts = [doc, later][: 1 + elsewhere]
    text = page(handouts, "worksheet").rsplit("<!--", 1)[0]
    assert text.count("[answer to Exercise") == 3
    assert "77" not in text
    assert "5 t + 55" in text
    assert "7 t + 77" in page(handouts, "solutions")


def test_the_title_of_a_book_has_no_control_character(doc, printed):
    doc.claim(Eq(1, 1))
    with pytest.raises(UsageError, match="control character"):
        printed([doc, Handout("Second")], title="Estimating \theta")
