import pytest

from derive import *
from derive.check.consistency import NO_EXAMPLE
from derive.document.calls.steps import shown_by
from derive.document.items import Assumption, Chain, Claim, Text
from derive.refute import attack
from derive.terms.errors import UsageError


@pytest.fixture
def doc():
    return Handout("T")


def verdicts(doc):
    return [finding.verdict for finding in doc.check()]


def test_each_link_is_reported_on_its_own_line(workspace):
    rows = workspace.check("""
        a, b = doc.scalar("a b")
        (doc.chain((a + b)**2)
            .eq(a**2 + 2 * a * b + b**2)
            .eq(a**2 + b**2,
                why="wrong")
            .ge(0))
        doc.claim(Eq(ones(2), ones(3)))
    """)
    assert [(row["line"], row["verdict"]) for row in rows] == [
        (5, "proved"),
        (6, "refuted"),
        (8, "proved"),
        (9, "invalid"),
    ]


def test_a_failed_step_is_not_a_fact(doc):
    a = doc.scalar("a")
    doc.claim(Eq(a, 1))
    doc.claim(Eq(2 * a, 2))
    assert verdicts(doc) == ["refuted", "refuted"]


def test_checking_goes_on_from_where_it_stopped(doc):
    a = doc.scalar("a")
    doc.claim(Ge(a**2, 0))
    first = doc.check()
    doc.claim(Gt(a**2, 0))
    assert doc.check()[0] is first[0]
    assert verdicts(doc) == ["proved", "refuted"]


@pytest.mark.parametrize(
    ("links", "relation"),
    [("eq eq", "eq"), ("eq ge", "ge"), ("gt ge", "gt"), ("le eq lt", "lt"), ("ge le", None), ("lt gt", None)],
)
def test_the_ends_of_a_chain(doc, links, relation):
    terms = doc.scalar("a b c d")
    chain = doc.chain(terms[0])
    for link, term in zip(links.split(), terms[1:], strict=False):
        getattr(chain, link)(term)
    assert getattr(shown_by(chain.steps), "op", None) == relation


def test_the_ends_of_a_chain_become_a_fact(doc):
    a, b = doc.scalar("a b")
    doc.chain(a**2 + b**2 + 1).gt(a**2 + b**2).ge(2 * a * b)
    assert doc.scope.facts[-1] is Gt(a**2 + b**2 + 1, 2 * a * b)


def test_an_interrupted_chain_goes_on_after_the_interruption(doc):
    a, b = doc.scalar("a b")
    chain = doc.chain(a + a).eq(2 * a)
    doc.assume(Eq(a, b))
    chain.eq(2 * b)
    assert [type(item) for item in doc.items] == [Chain, Assumption, Chain]
    assert doc.items[2].start is 2 * a
    assert verdicts(doc) == ["proved", "proved"]


def test_an_argument_assumes_nothing(doc):
    a = doc.scalar("a")
    doc.given(Eq(2 * a, 2)).iff(Eq(a, 1)).implies(Eq(a**2, 1)).iff(Eq(a, 1))
    doc.claim(Eq(a, 1))
    assert verdicts(doc) == ["proved", "proved", "refuted", "refuted"]


def test_where_leaves_the_diagonal_out(doc):
    n = doc.dims("n")
    i, j = doc.index("i j", 1, n)
    doc.claim(Eq(I(n)[i, j], 0), where=Ne(i, j))
    doc.claim(Eq(I(n)[i, j], 0))
    assert verdicts(doc) == ["proved", "refuted"]


def test_statements_among_words_are_checked(doc):
    a, b = doc.scalar("a b")
    doc.assume(Gt(a, b))
    c = doc.define("c", a - b)
    doc.text("Since", Gt(a, b), "and", Eq(c, a - b))
    assert verdicts(doc) == []
    doc.text("we have", Gt(c, 0), "but not", Gt(b, 0))
    doc.claim(Ge(c, 0), why=("since", Eq(c, 0)))
    assert verdicts(doc) == ["proved", "refuted", "proved", "refuted"]


def test_assumptions_and_facts_end_with_their_theorem(doc):
    a = doc.scalar("a")
    with doc.theorem("Inside"):
        doc.assume(Eq(a, 1))
        doc.claim(Eq(a**2, 1))
    doc.claim(Eq(a**2, 1))
    assert verdicts(doc) == ["proved", "refuted"]


def test_a_conclusion_is_stated_first_and_checked_last(doc):
    a = doc.scalar("a")
    with doc.theorem("Squares") as theorem:
        doc.assume(Gt(a, 1))
        doc.state(Gt(a**2, 0))
        doc.text("Clearly")
        doc.claim(Gt(a, 0))
        with pytest.raises(UsageError, match="a proof cannot add a hypothesis"):
            doc.assume(Eq(a, 2))
    assert [type(item) for item in theorem.opening + theorem.proof] == [Assumption, Text, Claim]
    assert [step.statement for step in doc.steps] == [Gt(a, 0), Gt(a**2, 0)]


def test_a_proof_cannot_assume_a_size_by_declaring_it(doc):
    n, p = doc.dims("n p")
    with doc.theorem("Sizes"):
        doc.state(Gt(n, p))
        doc.vector("z", n - p)
    assert verdicts(doc) == ["refuted", "refuted"]


@pytest.mark.parametrize("late_hypothesis", [False, True])
def test_a_theorem_with_no_statement_concludes_from_its_last_display(doc, late_hypothesis):
    a = doc.scalar("a")
    with doc.theorem("Squares") as theorem:
        doc.claim(Eq(a + a, 2 * a))
        if late_hypothesis:
            doc.assume(Gt(a, 0))
        doc.chain(a**2 + 2 * a + 1).eq((a + 1) ** 2).ge(0)
    assert verdicts(doc) == ["proved"] * 3
    assert [step.statement for step in theorem.conclusions] == [Ge(a**2 + 2 * a + 1, 0)]


def test_nothing_is_proved_from_a_contradiction(doc):
    a, b = doc.scalar("a b")
    doc.assume(Gt(b, 0), Gt(a, 1))
    doc.claim(Gt(a, 0))
    doc.assume(Lt(a, 0))
    doc.claim(Gt(a, 0))
    before, after = doc.check()
    assert (before.verdict, after.verdict) == ("proved", "invalid")
    assert after.outcome.rests_on == (Gt(a, 1), Lt(a, 0))


def test_assumptions_with_no_example_prove_nothing(doc, monkeypatch):
    monkeypatch.setattr(attack, "witness", lambda assumptions: None)
    a = doc.scalar("a")
    doc.assume(Gt(a, 1))
    doc.claim(Gt(a, 0))
    assert [(finding.verdict, finding.message) for finding in doc.check()] == [("undecided", NO_EXAMPLE)]


def test_one_example_serves_all_earlier_assumptions(doc, monkeypatch):
    asked, witness = [], attack.witness
    monkeypatch.setattr(attack, "witness", lambda assumptions: asked.append(assumptions) or witness(assumptions))
    for symbol in doc.scalar("a b c"):
        doc.assume(Gt(symbol, 1))
        doc.claim(Gt(symbol, 0))
    assert doc.check().proved
    assert list(map(len, asked)) == [3]


def test_a_citation_is_usable_and_marked_unless_it_is_false(doc):
    a = doc.scalar("a")
    doc.cite(Ge(exp(a), 3 + a), source="a misprint")
    doc.cite(Ge(exp(a) + exp(-a), 2 + a**2), source="Taylor's series")
    doc.claim(Ge(exp(a) + exp(-a) - a**2, 1))
    doc.claim(Ge(a**2, 0))
    false, resting, free = doc.check()
    assert (false.verdict, resting.verdict) == ("refuted", "proved")
    assert (resting.outcome.cited, free.outcome.cited) == ((Ge(exp(a) + exp(-a), 2 + a**2),), ())


def test_the_simplest_form_is_found_and_proved(doc):
    model = LinearModel(doc)
    assert doc.simplest(E(model.beta_hat)) is model.beta
    with pytest.raises(UsageError, match="not known to exist"):
        doc.simplest(inv(model.X @ model.X.T))


def test_a_theorem_that_is_cut_short_concludes_nothing(doc):
    with pytest.raises(ZeroDivisionError), doc.theorem("Unfinished") as theorem:
        doc.state(Eq(1, 1 + doc.scalar("a")))
        doc.claim(Eq(1 / 0, 0))
    assert theorem.conclusions == []


def test_an_earlier_step_does_not_put_a_later_one_out_of_reach(doc):
    model = LinearModel(doc, errors=None)
    X, Y, b = model.X, model.Y, model.b
    doc.assume(model.more_rows_than_columns)
    doc.claim(Eq(sqrt(model.MSE) ** 2, model.MSE))
    doc.given(Eq(X.T @ X @ b, X.T @ Y)).iff(Eq(b, inv(X.T @ X) @ X.T @ Y))
    assert verdicts(doc) == ["proved", "proved"]


@pytest.mark.parametrize(
    "lines",
    [
        'l = doc.index("l", n + 1, n); doc.claim(Eq(x[l], 5))',
        'l = doc.index("l", n, p); doc.assume(Gt(n, p)); doc.claim(Eq(x[l], 5))',
        'l = doc.index("l", 2, n); doc.assume(Eq(n, 1)); doc.text(Eq(x[l], 5))',
        'l = doc.index("l", 2, n); doc.assume(Eq(n, 1)); doc.claim(Eq(x[l], x[l]))',
        'l = doc.index("l", 2, n); doc.assume(Eq(n, 1)); doc.claim(All(Eq(n, 1), Eq(x[l], 5)))',
        'l = doc.index("l", 2, n); doc.assume(Eq(n, 1)); doc.claim(Implies(Gt(p, 1), Eq(x[l], 5)))',
        'l = doc.index("l", 2, n); doc.assume(Eq(n, 1)); doc.claim(ForAll(x, Eq(x[l], 5)))',
    ],
)
def test_a_step_over_an_empty_range_is_invalid(workspace, lines):
    (row,) = workspace.check(f'n, p = doc.dims("n p"); x = doc.vector("x", n); {lines}')
    assert (row["verdict"], "says nothing" in row["message"]) == ("invalid", True)
