import pickle
import subprocess
import sys
from contextlib import nullcontext

import pytest
import sympy
from sympy import stats
from sympy.physics.paulialgebra import Pauli
from sympy.physics.quantum import Operator
from sympy.stats.rv import RandomMatrixSymbol, RandomSymbol
from sympy.vector import CoordSys3D

from derive import *
from derive.terms.errors import UsageError
from derive.terms.nodes import as_term


@pytest.fixture
def doc():
    return Handout("SymPy")


def test_a_step_in_plain_sympy(doc):
    n, p = sympy.symbols("n p")
    X = sympy.MatrixSymbol("X", n, p + 1)
    H = X * (X.T * X).I * X.T
    doc.assume(FullColumnRank(X))
    doc.claim(sympy.Eq(sympy.Trace(sympy.Identity(n) - H), n - p - 1))
    doc.claim(sympy.Eq(sympy.Trace(H), p))
    assert [finding.verdict for finding in doc.check()] == ["proved", "refuted"]
    assert [(symbol.name, symbol.kind) for symbol in doc.declared] == [("n", "size"), ("p", "size"), ("X", "constant")]


def test_one_operand_of_ours_keeps_the_written_form(doc):
    n = doc.dims("n")
    A, ours = sympy.MatrixSymbol("A", n, n), doc.matrix("A", n, n)
    assert A.I * ours is inv(ours) @ ours
    assert A @ ours - A is ours @ ours - ours
    assert A + ours is ours + ours
    doc.claim(Eq(A.I * ours, I(n)))
    assert doc.check()[0].verdict == "invalid"


def test_symbols_go_to_sympy_as_its_own(doc):
    n, p = doc.dims("n p")
    X = doc.matrix("X", n, p + 1)
    assert X.sympy == sympy.MatrixSymbol("X", n.sympy, p.sympy + 1)
    assert as_term(X.sympy) is X
    assert (X @ inv(X.T @ X)).sympy == X.sympy * (X.sympy.T * X.sympy).I


def test_a_term_comes_back_from_sympy_with_its_value(doc):
    n = doc.dims("n")
    A, B = doc.matrix("A B", n, n)
    x, s, i = doc.vector("x", n), doc.scalar("s", positive=True), doc.index("i", 1, n)
    doc.assume(Invertible(A))
    terms = [
        -2 * inv(A) / s**2 - B.T @ A + I(n),
        (x.T @ x) * B,
        x[i] * s + x.T @ A @ x - A[1, n],
        Sum(x[i] ** 2, i),
        norm(x) ** 2 + det(A) * tr(B) + log(s) + exp(s) * pi / sqrt(s),
        block([[A, x], [x.T, s]]),
        kron(A, x),
        diag(x) @ ones(n),
        at(x.T @ B @ x, x, A @ x),
    ]
    for term in terms:
        doc.claim(Eq(term, term.sympy))
    assert [finding.verdict for finding in doc.check()] == ["proved"] * len(terms)


def test_sympy_numbers_entries_from_zero(doc):
    n = doc.dims("n")
    x = doc.vector("x", n)
    k = sympy.Symbol("k")
    assert as_term(x.sympy[0, 0]) is x[1]
    assert as_term(x.sympy[-1, 0]) is x[n]
    assert str(as_term(sympy.Sum(x.sympy[k - 1, 0], (k, 1, n)))) == "Σₖ xₖ"
    assert as_term((x.sympy.T * x.sympy)[0, 0]).op == "sum"


def test_a_whole_row_or_column_comes_in(doc):
    n, p = doc.dims("n p")
    i, j = doc.index("i", 1, n), doc.index("j", 0, p)
    X = doc.matrix("X", n, p + 1)
    theirs = [X.sympy[0, :], X.sympy[:, 0], X.sympy[-1, :], X.sympy[i.sympy - 1, :], X.sympy[:, j.sympy]]
    assert list(map(as_term, theirs)) == [X[1, :], X[:, 0], X[n, :], X[i, :], X[:, j]]


def test_a_negative_factor_comes_in_as_python_reads_it(doc):
    A = doc.matrix("A", 2, 2)
    assert [as_term(term.sympy) for term in (-2 * A, -A, -2 * A / 3)] == [-2 * A, -A, -2 * A / 3]


@pytest.mark.parametrize(
    ("expression", "advice"),
    [
        (lambda n: sympy.MatrixSymbol("A", n, 2), "A is n×n in this handout, and n×2 in SymPy"),
        (lambda n: sympy.Symbol("A"), "A is n×n in this handout, and 1×1 in SymPy"),
        (lambda n: sympy.MatrixSymbol("A", n, n)[1:, :], "not a whole row or column"),
        (lambda n: sympy.MatrixSymbol("A", n, n)[::2, 0], "not a whole row or column"),
        (lambda n: sympy.sin(n), "SymPy's sin has no meaning"),
        (lambda n: sympy.Symbol("q", commutative=False), "does not commute"),
        (lambda n: sympy.Symbol("x_{1}"), "cannot be a name"),
        (lambda n: sympy.Dummy("x"), "is a Dummy"),
        (lambda n: sympy.Wild("x"), "is a Wild"),
        (lambda n: Pauli(1), "is a Pauli"),
        (lambda n: sympy.DeferredVector("v"), "is a DeferredVector"),
        (lambda n: sympy.Identity(sympy.Wild("m")), "is a Wild"),
        (lambda n: sympy.IndexedBase("x")[1], "has no meaning"),
        (lambda n: Operator("B") * Operator("C"), "has no meaning"),
        (lambda n: 2 * CoordSys3D("N").i, "has no meaning"),
        (lambda n: sympy.matrices.expressions.special.GenericIdentity(), "has no meaning"),
        (lambda n: sympy.Abs(sympy.MatrixSymbol("A", n, n), evaluate=False), "abs takes a scalar"),
        (lambda n: sympy.Float("1.00000000000000000001", 30), "is a rounded number"),
        (lambda n: stats.Normal("u", 0, 1), "has a law in SymPy"),
        (lambda n: stats.Variance(stats.Cauchy("u", 0, 1)), "has a law in SymPy"),
        (lambda n: stats.MatrixNormal("u", [[0], [0]], [[1, 0], [0, 1]], [[1]]), "has a law in SymPy"),
        (lambda n: stats.BernoulliProcess("B", 0.5)[1], "has a law in SymPy"),
        (lambda n: stats.Expectation(RandomSymbol("u"), RandomSymbol("u") > 0), "has a condition"),
        (lambda n: stats.Probability(RandomSymbol("u") > 0), "has no meaning"),
        (lambda n: RandomSymbol(sympy.Symbol("u", positive=True)), "u is positive in SymPy"),
        (lambda n: RandomMatrixSymbol("A", n, n), "random in SymPy, and fixed in this handout"),
        (lambda n: RandomMatrixSymbol("U", n, n), "is a random matrix"),
    ],
)
def test_what_cannot_cross_is_refused(doc, expression, advice):
    n = doc.dims("n")
    doc.matrix("A", n, n)
    with pytest.raises(UsageError, match=advice):
        as_term(expression(n))


@pytest.mark.parametrize(
    ("step", "advice"),
    [
        ("doc.claim(Eq(A, A.T))", "Here Eq came from SymPy"),
        ("doc.claim(Symmetric(I(n)))", "Here I came from SymPy"),
        ("doc.claim(Eq(n, n))", "already turned this statement into True"),
        ("simplify(A)", "pass term.sympy"),
    ],
)
def test_a_late_star_import_from_sympy_is_explained(workspace, step, advice):
    (row,) = workspace.check(f'n = doc.dims("n"); A = doc.matrix("A", n, n)\nfrom sympy import *\n{step}')
    assert (row["verdict"], row["line"]) == ("error", 5)
    assert advice in row["message"]


def verdicts(doc):
    return [finding.verdict for finding in doc.check()]


def test_no_assumption_of_a_new_symbol_is_dropped():
    from sympy.core.assumptions import _assume_defined

    accepted = set()
    for word in [*_assume_defined, "made_up"]:
        for holds in (True, False):
            for more in ({}, {"real": True}):
                try:
                    symbol = sympy.Symbol("x", **more | {word: holds})
                    Handout("Assumptions").term(symbol)
                except (UsageError, ValueError):  # the second if SymPy finds the assumptions inconsistent
                    continue
                accepted.add(symbol)
    assert accepted == {sympy.Symbol("x", **facts) for facts in ({}, {"real": True}, {"positive": True})}


def test_a_global_assumption_is_not_dropped(doc):
    z = sympy.Symbol("z")
    with sympy.assuming(sympy.Q.imaginary(z)), pytest.raises(UsageError, match="global assumption"):
        doc.claim(Ge(z**2, 0))


@pytest.mark.parametrize(
    ("word", "relation"),
    [("positive", Gt), ("negative", Lt), ("nonnegative", Ge), ("nonpositive", Le), ("nonzero", Ne)],
)
def test_sympy_may_assume_only_what_the_handout_does(doc, word, relation):
    theirs, x = sympy.Symbol("x", **{word: True}), doc.scalar("x")
    with pytest.raises(UsageError, match=f"x is {word} in SymPy"):
        as_term(sympy.sqrt(theirs**2))
    with doc.theorem():
        doc.assume(relation(x, 0))
        doc.state(relation(theirs, 0))
        assert as_term(theirs) is x
    with pytest.raises(UsageError, match="this handout does not assume it"):
        as_term(theirs)
    assert verdicts(doc) == ["proved"]


@pytest.mark.parametrize(
    ("assumption", "enough"), [("Lt(0, x)", True), ("Ge(x, 2)", True), ("Gt(x, -1)", False), ("Le(x, 2)", False)]
)
def test_a_bound_may_give_the_sign(doc, assumption, enough):
    doc.assume(eval(assumption, globals(), {"x": doc.scalar("x")}))
    with nullcontext() if enough else pytest.raises(UsageError):
        as_term(sympy.Symbol("x", positive=True))


@pytest.mark.parametrize(
    ("name", "facts"),
    [
        ("s", {"negative": True}),
        ("s", {"nonnegative": True}),
        ("s", {"positive": True, "integer": True}),
        ("n", {"nonnegative": True, "integer": True}),
        ("n", {"even": True}),
        ("j", {"positive": True, "integer": True}),
        ("x", {"imaginary": True}),
        ("x", {"integer": True}),
        ("d", {"positive": True}),
    ],
)
def test_a_symbol_that_differs_from_its_declaration_is_refused(doc, name, facts):
    doc.scalar("s", positive=True)
    doc.index("j", 0, doc.dims("n"))
    doc.define("d", doc.scalar("x") - 1)
    with pytest.raises(UsageError, match="in SymPy"):
        as_term(sympy.Symbol(name, **facts))


@pytest.mark.parametrize(
    "other", [sympy.Symbol("x"), sympy.Symbol("x", negative=True), sympy.Symbol(r"\x", positive=True)]
)
def test_two_sympy_symbols_of_one_name_are_not_merged(doc, other):
    doc.claim(Gt(sympy.Symbol("x", positive=True), 0))
    with pytest.raises(UsageError, match="different symbols"):
        doc.claim(Gt(other, 0))


def test_a_namesake_of_the_variable_is_not_differentiated(doc):
    x = doc.scalar("x")
    with pytest.raises(UsageError, match="different symbols"):
        as_term(sympy.Derivative(x.sympy**2, sympy.Symbol("x")))


@pytest.mark.parametrize("facts", [{"nonnegative": True, "integer": True}, {"nonnegative": True}, {"integer": True}])
def test_a_number_that_may_be_zero_does_not_become_a_size(doc, facts):
    n, k = sympy.Symbol("n", **facts), sympy.Symbol("k")
    for use in (
        lambda: as_term(sympy.Sum(1, (k, 1, n))),
        lambda: as_term(sympy.Identity(n)),
        lambda: doc.index("i", 1, n),
    ):
        with pytest.raises(UsageError, match="a size is at least 1"):
            use()


def test_the_variable_of_a_sum_has_its_range_only_there(doc):
    n, k = doc.dims("n"), sympy.Symbol("k")
    doc.claim(Gt(sympy.Sum(k, (k, 1, n)), 0))
    with pytest.raises(UsageError, match="has no range outside it"):
        doc.claim(Ge(k, 1))
    for variable in (sympy.Symbol("j", positive=True), sympy.Dummy(positive=True)):
        with pytest.raises(UsageError, match="is positive in SymPy"):
            as_term(sympy.Sum(abs(variable), (variable, -n.sympy, n)))


def test_a_range_that_may_be_empty_is_not_summed_backwards(doc):
    n = doc.dims("n")
    k = doc.index("k", 3, n)
    assert [Sum(k, k).sympy.subs(n.sympy, size).doit() for size in (1, 4)] == [0, 7]
    assert as_term(Sum(k, k).sympy) is Sum(k, k)


def test_a_symbol_from_sympy_goes_back_as_it_came(doc):
    x = sympy.Symbol("x")
    assert sympy.diff((as_term(x) ** 2).sympy, x) == 2 * x


def test_numbers_and_rows_mean_what_they_do_in_sympy(doc):
    x = doc.vector("x", doc.dims("n"))
    doc.claim(Gt(sympy.Float("1e-400"), 0))
    doc.claim(Eq(sympy.DiagMatrix(x.sympy.T), diag(x)))
    assert verdicts(doc) == ["proved", "proved"]


def test_a_random_symbol_comes_in_as_random(doc):
    u = RandomMatrixSymbol("u", doc.dims("n"), 1)
    doc.claim(Eq(stats.Expectation(u), u))
    doc.claim(Eq(E(RandomSymbol("v")), RandomSymbol("v")))
    doc.claim(Eq(stats.Variance(u.T), Var(u)))
    assert verdicts(doc) == ["refuted", "refuted", "proved"]


def test_sympy_sees_randomness_and_definitions(doc):
    model = LinearModel(doc)
    X, Y, b = model.X.sympy, model.Y.sympy, model.b.sympy
    doc.claim(Eq(stats.Variance(model.beta_hat.sympy).expand(), Var(model.beta_hat)))
    square = doc.define("square", model.sigma**2)
    assert sympy.diff(square.sympy, model.sigma.sympy) == 2 * model.sigma.sympy
    assert sympy.diff(doc.define("r", model.Y - model.X @ model.b).sympy, b) == -X.T
    assert model.beta_hat.sympy == (X.T * X).I * X.T * Y
    u = doc.random("u")
    assert stats.Variance((3 * u).sympy).expand() == 9 * stats.Variance(u.sympy) != 0
    assert verdicts(doc) == ["proved"]


def test_a_name_comes_back_as_itself_and_its_definition_as_written(doc):
    model = LinearModel(doc)
    s = model.sigma
    names = [model.H, model.Y, *(doc.define(f"c{k}", body) for k, body in enumerate([s + 1, 2 * s, s**2, log(s)]))]
    assert [as_term(name.sympy) for name in names] == names
    assert [as_term(x) for x in (s.sympy + 1, s.sympy**2, sympy.log(s.sympy))] == [s + 1, s**2, log(s)]
    assert sympy.diff(names[-1].sympy * names[-2].sympy, s.sympy).subs(s.sympy, 1) == 1


@pytest.fixture
def names(doc):
    n, p = doc.dims("n p")
    u, v = doc.random("u v", n)
    X, A, b = doc.matrix("X", n, p), doc.matrix("A", p, p), doc.vector("b", p)
    return {"n": n, "u": u, "v": v, "X": X, "A": A, "b": b, "s": doc.scalar("s"), "w": doc.random("w")}


@pytest.mark.parametrize(
    "text",
    [
        "E(w)",
        "Var(s * w)",
        "Cov(u, v)",
        "X.T @ Var(u) @ X",
        "X.T @ E(u @ E(v).T)",
        "E(u) - X @ b",
        "grad(s**3, s)",
        "hessian(s**3, s)",
        "grad(tr(A.T @ A), A)",
        "grad(det(A), A)",
        "hessian(tr(b @ b.T), b)",
        "jacobian(X @ b, b)",
        "jacobian(s * b, s)",
        "X @ grad(b[1], b) + u",
    ],
)
def test_moments_and_derivatives_cross_both_ways(names, text):
    term = eval(text, globals() | names)
    assert as_term(pickle.loads(pickle.dumps(term.sympy))) is term


@pytest.mark.parametrize(
    "text",
    [
        "grad((u - X @ b).T @ (u - X @ b), b)",
        "hessian(b.T @ A @ b, b)",
        "jacobian(X @ b, b)",
        "X @ grad(b.T @ A @ b, b) - u",
        "grad(tr(A @ A), A)",
        "grad(s**3, s)",
        "grad(b[1] ** 2 + s, b)",
    ],
)
def test_sympy_takes_a_derivative_to_our_value(doc, names, text):
    term = eval(text, globals() | names)
    taken = term.sympy.doit()
    assert taken.has(sympy.Derivative) == ("[1]" in text)
    doc.claim(Eq(2 * term, 2 * taken))
    assert verdicts(doc) == ["proved"]


@pytest.mark.parametrize(
    "text",
    [
        "sqrt(A @ A)",
        "b[0]",
        "rank(A)",
        "at(E(s * w), s, w)",
        "at(grad(s**2, s), s, 2)",
        "at(grad(s * b.T @ b, b), s, b[1])",
        "s.twin() - s",
    ],
)
def test_what_sympy_would_misread_does_not_go_out(names, text):
    with pytest.raises(UsageError, match="SymPy"):
        _ = eval(text, globals() | names).sympy


def test_a_function_inside_a_function_keeps_its_own_variable(names):
    s, b, A = names["s"], names["b"], names["A"]
    assert at(at(s * b, b, A @ b), s, b[1]).sympy.doit() == (b[1] * (A @ b)).sympy.doit()


def test_a_gradient_that_sympy_has_moved_in_a_product_is_refused(names):
    gradient = grad(names["b"].T @ names["b"], names["b"]).sympy
    with pytest.raises(UsageError, match="does not keep the place"):
        as_term(sympy.MatMul(names["b"].sympy.T, gradient))


def test_sympy_stats_is_imported_only_for_what_is_random():
    program = """if True:
        import sys
        from derive import *
        doc = Handout("Imports")
        n = doc.dims("n")
        A, b, y = doc.matrix("A", n, n), doc.vector("b", n), doc.random("y", n)
        doc.claim(Eq(grad(b.T @ A[1, 1] @ b, b).sympy, (A @ b).sympy))
        assert "sympy.stats" not in sys.modules
        y.sympy
        assert "sympy.stats" in sys.modules
    """
    subprocess.run([sys.executable, "-c", program], check=True, timeout=120)
