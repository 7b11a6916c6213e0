"""That a subject's values.py is all that the refuter needs, and that it keeps to its own side."""

import ast
import runpy
from fractions import Fraction
from pathlib import Path

import mpmath
import pytest

from derive import manifest
from derive.refute import aims
from derive.refute.attack import attack, witness
from derive.refute.chance.laws import LAW_VALUES
from derive.refute.data import values_on
from derive.refute.evaluate import OPERATOR_VALUES, OperatorValue, polynomial
from derive.refute.judge import PREDICATE_VALUES, holds
from derive.refute.numbers.intervals import enclose
from derive.terms.errors import LimitError, UsageError
from derive.terms.registry import LAWS, OPERATORS, PREDICATES
from tests.refute.conftest import Language

TABLES = (OPERATORS, LAWS, PREDICATES, OPERATOR_VALUES, LAW_VALUES, PREDICATE_VALUES)


@pytest.fixture(scope="module")
def language():
    manifest.load("values")
    before = [set(table) for table in TABLES]
    extended = Language()
    extended.names |= runpy.run_path(str(Path(__file__).with_name("trial_subject.py")))["WORDS"]
    yield extended
    for table, names in zip(TABLES, before, strict=True):
        for name in table.keys() - names:
            del table[name]


def test_a_false_claim_is_refuted(language, new_false_case):
    assumptions, claim = language.case(new_false_case)
    found = attack(assumptions, claim)
    assert found.verdict == "refuted"
    assert all(holds(assumption, found.instance.environment()) for assumption in assumptions)


def test_a_term_that_may_not_exist_is_invalid(language, new_undefined_case):
    assert attack(*language.case(new_undefined_case)).verdict == "invalid"


def test_a_true_claim_stands(language, new_true_case):
    assumptions, claim = language.case(new_true_case)
    assert witness(assumptions)
    assert attack(assumptions, claim, budget=30_000) is None


@pytest.mark.parametrize(
    "assumptions",
    [
        "Dist(u, Gam(a, c)); Le(u, 10**6)",
        "Dist(u, Gam(1, 1)); Dist(u, Gam(2, 2))",
        "Dist(u, Gam(1, 1)); Dist(u, Count(1))",
        "Dist(u, Flat(0, 1)); Gt(u, 1 / 10**9)",
        "Dist(u, Flat(0, 1)); Lt(u, 1 - 1 / 10**9)",
        "Dist(u, Count(a)); Ne(u, 100)",
        "Dist(u, Count(a)); Gt(u, 0)",
        "Dist(u, Pareto(1)); Eq(E(u), a)",
        "Dist(u, Flat(0, 1)); Dist(v, Flat(0, 1)); Eq(u, v); Independent(u, v)",
        "Dist(u, Flat(-2, 2)); Ge(u, -1)",
        "Dist(u, Below(0)); Ge(u, -10**6)",
        # In these, v would lack the moments that its declaration gives it.
        "Dist(u, Gam(1, 1)); Eq(v, exp(u))",
        "Dist(u, Gam(1, 1)); Eq(v, 1 / u)",
        "Dist(u, Pareto(1)); Eq(v, 2 * u)",
    ],
)
def test_contradictory_assumptions_have_no_witness(language, assumptions):
    assert witness(language.assumptions(assumptions), budget=20_000) is None


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("Dist(u, Gam(3, 2)) => Dist(u, Gam(3, 1))", "at u = w₁, where w₁ ~ Gam(3, 2): its mean is 3/2, not 3."),
        ("Dist(u, N(0, 1)) => Dist(u, Gam(3, 1))", "it is below 0 with positive probability."),
        ("Dist(u, Trials(1, 1 / 3)) => Dist(u, Trials(1, 1 / 4))", "its chance of 0 is 2/3, not 3/4."),
        ("Dist(u, Flat(a, 0))", "its range is empty (its parameters are"),
    ],
)
def test_messages(language, line, message):
    assert message in attack(*language.case(line)).message


@pytest.mark.parametrize(
    ("term", "integrand"),
    [
        ("(u - 1)**3 / u", lambda u: (u - 1) ** 3 / u),
        ("u**2 * exp(1 - u / 2) + exp(u)", lambda u: u**2 * mpmath.exp(1 - u / 2) + mpmath.exp(u)),
        ("exp(u / 3)**2 * (u + v)**2", lambda u: mpmath.exp(2 * u / 3) * ((u + 1) ** 2 + 4)),
        ("u * exp(v - u)", lambda u: u * mpmath.exp(3 - u)),
    ],
)
def test_means_agree_with_quadrature(language, term, integrand):
    instance = witness(language.assumptions("Dist(u, Gam(5 / 2, 3)); Dist(v, N(1, 4)); Independent(u, v)"))
    [[mean]] = instance.environment().value(language(f"E({term})"))
    expected = mpmath.quad(lambda u: integrand(u) * u**1.5 * mpmath.exp(-3 * u), [0, 1, mpmath.inf])
    assert float(enclose(mean).low) == pytest.approx(float(expected * 3**2.5 / mpmath.gamma(2.5)))


def test_numbers_that_a_new_operator_doubles_in_length_end_within_the_budget(language):
    term = language("a + sigma")
    for _ in range(150):
        term = language("schur")(term, term) + 1
    assert attack([], language("Gt")(term, 0)) is None


def test_a_new_operator_works_on_data(language):
    column = [[Fraction(k, 7)] for k in range(1, 2001)]

    def value(term, given=""):
        return values_on({language("x"): column}, language.assumptions(given), [language(term)])[0]

    assert value("J.T @ schur(x, x)", "Nonnegative(x)") == [[Fraction(2000 * 2001 * 4001, 6 * 49)]]
    assert value("J.T @ reciprocals(schur(x, x))") == [[pytest.approx(49 * sum(k**-2 for k in range(1, 2001)))]]
    with pytest.raises(LimitError, match="is 2,000×2,000 on these data"):
        value("tr(schur(I(n), diag(x)))")
    with pytest.raises(UsageError, match="does not exist"):
        value("reciprocals(x - J)")
    with pytest.raises(UsageError, match="the data break the assumption"):
        value("n", "Nonnegative(x - J)")


@pytest.mark.parametrize(
    ("table", "name"), [(OPERATOR_VALUES, "schur"), (LAW_VALUES, "Gam"), (PREDICATE_VALUES, "Nonnegative")]
)
def test_a_name_with_no_value_is_an_error_at_load(language, monkeypatch, table, name):
    monkeypatch.delitem(table, name)
    with pytest.raises(TypeError, match=f"no value on an instance is given for {name}:"):
        manifest.load.__wrapped__("values")


def test_a_name_has_one_value(language):
    with pytest.raises(TypeError, match="twice"):
        polynomial("schur", max)


def test_an_operator_must_say_where_it_may_not_exist():
    with pytest.raises(TypeError, match="may_not_exist"):
        OperatorValue(name="silent", value=max, degree=None)


def test_what_does_not_exist_was_among_the_risks(language, undefined_case):
    assumptions, claim = language.case(undefined_case)
    assert aims.risks(claim, tuple(assumptions))


def nodes_of(repository, *patterns):
    files = [file for pattern in patterns for file in repository.glob(f"derive/{pattern}")]
    assert len(files) > 30
    return [(file.name, node) for file in files for node in ast.walk(ast.parse(file.read_text(encoding="utf-8")))]


def test_what_the_kernel_takes_on_trust_is_not_read(repository):
    """So a wrong declaration shows up as a conflict between the two."""
    fields = {"exists", "linear", "derivative", "growth", "has_all_moments"}
    readers = {"OPERATORS", "LAWS", "growth", "rough_arguments", "is_closed", "on_parts"}
    found = set()
    for file, node in nodes_of(repository, "refute/**/*.py", "subjects/*/values.py"):
        if isinstance(node, ast.Attribute) and node.attr in fields | readers:
            found.add((file, node.attr))
        elif isinstance(node, ast.alias) and node.name in readers:
            found.add((file, node.name))
    assert found == {("vocabulary.py", "OPERATORS"), ("vocabulary.py", "LAWS"), ("describe.py", "LAWS")}


def test_the_engine_names_few_words_of_subjects(repository):
    """Those that it does name are built by `terms` itself."""

    def words(*patterns):
        files = (file for pattern in patterns for file in repository.glob(f"derive/{pattern}"))
        trees = (ast.parse(file.read_text(encoding="utf-8")) for file in files)
        return {node.value for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Constant)}

    of_subjects = {*OPERATORS, *LAWS, *PREDICATES} - words("refute/operators.py", "refute/statements.py")
    # Kinds of variable and of noise, a word of messages, a format of numbers, and an attribute.
    namesakes = {"whole", "normal", "log", "exp", "ones", "product", "mean", "f"}
    named = of_subjects & words("refute/**/*.py") - namesakes
    assert named == {"entry", "power", "sum", "every", "outcomes", "almost_surely"}
