import pytest
import sympy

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
    assert as_term(sympy.Sum(x.sympy[k - 1, 0], (k, 1, n))) is Sum(x[k], k)
    assert as_term((x.sympy.T * x.sympy)[0, 0]).op == "sum"


@pytest.mark.parametrize(
    ("expression", "advice"),
    [
        (lambda n: sympy.MatrixSymbol("A", n, 2), "A is n×n in this handout, and n×2 in SymPy"),
        (lambda n: sympy.Symbol("A"), "A is n×n in this handout, and 1×1 in SymPy"),
        (lambda n: sympy.sin(n), "SymPy's sin has no meaning"),
        (lambda n: sympy.Symbol("q", commutative=False), "does not commute"),
        (lambda n: sympy.Symbol("x_{1}"), "cannot be a name"),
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


@pytest.mark.parametrize("restriction", ["nonnegative", "nonzero", "negative", "integer"])
def test_what_sympy_assumes_of_a_symbol_is_not_dropped(doc, restriction):
    x = sympy.Symbol("x", **{restriction: True})
    with pytest.raises(UsageError, match=f"x is {restriction} in SymPy"):
        doc.claim(Ge(x, 0))
    declared = doc.scalar("x")
    assert as_term(x) is declared
