import pytest

from derive import *
from derive.check.diagnosis.slips import slips
from derive.document.page.mistakes import mistake


@pytest.fixture
def names():
    doc = Handout("Diagnosis")
    model = LinearModel(doc, full_rank=False)
    n, p, X, Y, beta, eps, sigma = model.symbols
    A, B = doc.matrix("A B", n, n)
    x = doc.vector("x", n)
    return globals() | locals()


def message(names, step, given=None):
    doc = names["doc"]
    if given:
        doc.assume(eval(given, names))
    doc.claim(eval(step, names))
    (finding,) = doc.check()
    assert finding.verdict != "proved"
    return finding.message


@pytest.mark.parametrize(
    ("given", "step", "right_side"),
    [
        (None, "Eq(grad(norm(x - X @ beta)**2, beta), 2 * X.T @ (x - X @ beta))", "-2 * X.T @ (x - X @ beta)"),
        (None, "Eq((A @ B).T, A.T @ B.T)", "B.T @ A.T"),
        (None, "Eq(Var(A @ Y), sigma**2 * A @ A)", "sigma**2 * A @ A.T"),
        (None, "Eq(Var(X.T @ Y), sigma**2 * X @ X)", "sigma**2 * X.T @ X"),
        ("model.full_rank", "Eq(Var(model.beta_hat), sigma * inv(X.T @ X))", "sigma**2 * inv(X.T @ X)"),
        ("model.full_rank", "Eq(Var(model.beta_hat), sigma**2 * (X.T @ X))", "sigma**2 * inv(X.T @ X)"),
        ("model.full_rank", "Eq(tr(I(n) - model.H), n - p - 1)", "n - p"),
    ],
)
def test_a_slip_is_repaired(names, given, step, right_side):
    assert f" {eval(right_side, names)}." in message(names, step, given).partition("\n")[2]


@pytest.mark.parametrize(
    ("given", "step", "hypothesis"),
    [
        (None, "Eq(grad(x.T @ A @ x, x), 2 * A @ x)", "Symmetric(A)"),
        (None, "Eq(inv(A) @ A, I(n))", "Invertible(A)"),
        (None, "Eq(inv(X.T @ X) @ X.T @ X, I(p))", "FullColumnRank(X)"),
        (None, "Dist(Y, Normal(X @ beta, sigma**2 * I(n)))", "Dist(eps, Normal(0, sigma**2 * I(n)))"),
        ("model.full_rank", "Eq(tr(I(n) - model.H) / (n - p), 1)", "Gt(n, p)"),
    ],
)
def test_a_missing_hypothesis_is_named(names, given, step, hypothesis):
    assert f"if you also assume: {eval(hypothesis, names)}." in message(names, step, given)


def test_a_hypothesis_that_contradicts_the_others_is_not_suggested(names):
    assert "also assume" not in message(names, "Eq(inv(X.T @ X) @ X.T @ X, I(p))", "Gt(p, n)")


def test_a_gradient_that_vanishes_by_a_definition_is_explained(names):
    names["Z"] = names["doc"].define("Z", eval("X @ beta + eps", names))
    text = message(names, "Eq(grad(norm(Z - X @ beta)**2, beta), -2 * X.T @ (Z - X @ beta))")
    assert "Z is defined as Xβ + " in text


@pytest.mark.parametrize(
    ("step", "warning"),
    [
        ("Ge(Var(x.T @ Y), Var(x.T @ X @ beta))", "is not random"),
        ("Eq(doc.function('f', beta, x.T @ x)(beta), x.T @ x)", "f does not depend on β"),
        ("Eq(doc.define('z', A @ x - (x.T @ A.T).T), 0)", "z is identically 0"),
    ],
)
def test_a_degenerate_step_gets_a_warning(names, step, warning):
    names["doc"].claim(eval(step, names))
    (finding,) = names["doc"].check()
    assert finding.verdict == "proved"
    assert [warning in each for each in finding.outcome.warnings] == [True]


def test_slips_are_distinct_and_well_shaped(names):
    statement = eval("Eq(E(norm(Y - model.H @ Y)**2), (n - p) * sigma**2)", names)
    slipped = [each.statement for each in slips(statement)]
    assert len({statement, *slipped}) == len(slipped) + 1
    assert not any(each.fault for each in slipped)
    right_sides = {each.args[1] for each in slipped}
    assert right_sides >= {eval(side, names) for side in ("(n - p) * sigma", "(n - p - 1) * sigma**2", "n * sigma**2")}


def test_an_exercise_has_a_refuted_slip_that_its_seed_fixes(names):
    doc = names["doc"]
    (step,) = doc.claim(eval("Eq(Var(A @ Y), sigma**2 * A @ A.T)", names)).steps
    exercises = [mistake(doc.namespace, step, seed) for seed in range(6)]
    assert exercises[0] == mistake(doc.namespace, step, 0)
    assert len({exercise.statement for exercise in exercises}) > 1
    for exercise in exercises:
        assert exercise.statement.args[0] is step.statement.args[0]
        assert doc.scope.decide(exercise.statement).verdict == "refuted"


def test_an_exercise_is_false_under_the_hypotheses_of_its_theorem(names):
    doc, A, B = names["doc"], names["A"], names["B"]
    with doc.theorem() as theorem:
        doc.assume(Symmetric(A), Symmetric(B))
        (step,) = doc.claim(Eq((A @ B).T, B @ A)).steps
    doc.check()
    for seed in range(6):
        assert theorem.scope.decide(mistake(doc.namespace, step, seed).statement).verdict == "refuted"


@pytest.mark.parametrize(("end", "same"), [("2 * A", True), ("4 * A", False)])
def test_a_wrong_middle_term_is_one_slip(names, end, same):
    A = names["A"]
    names["doc"].chain(A + A).eq(3 * A).eq(eval(end, names))
    first, second = names["doc"].check()
    assert (first.verdict, second.verdict) == ("refuted", "refuted")
    assert second.message.startswith(f"The same slip as on line {first.place.line}") == same
    assert " fails at " in second.message


def test_an_undecided_step_says_only_what_is_left(names):
    doc, x = names["doc"], names["x"]
    outcome = doc.scope.attempt(Ge(names["Y"].T @ x * (x.T @ x), 0), refute=False)
    assert outcome.message.startswith("It is left to show")
    assert "\n" not in outcome.message


@pytest.mark.parametrize(
    ("step", "left"),
    [
        ("Eq(v[0], 0)", "v₀ = 0"),
        ("Eq(v[k], 0)", "vₖ = 0"),
        ("Eq(A[r, s], 0)", "Aᵣₛ = 0"),
        ("Eq(A[s, r], 0)", "Aₛᵣ = 0"),
        ("Eq(Sum(x[s]**3, s), 0)", "Σₛ xₛ³ = 0"),
        ("Eq(tr(A @ diag(x)), 0)", "Σᵣ "),
        ("Eq(A @ diag(x), 0)", "A diag(x) = 0"),
        ("Eq(diag(x) @ diag(x), 0)", "diag(xᵣ², r = 1, …, n) = 0"),
    ],
)
def test_what_is_left_is_in_the_authors_indices(names, step, left):
    doc, p = names["doc"], names["p"]
    names["r"], names["s"] = doc.index("r s", 1, names["n"])
    names["k"], names["v"] = doc.index("k", 0, p), doc.vector("v", p + 1)
    assert f"show that {left}" in doc.scope.attempt(eval(step, names), refute=False).message
