"""What the printers write for each kind of term and statement."""

from fractions import Fraction

import pytest

import derive
from derive import *
from derive.render.latex import latex
from derive.render.notation import load_notation
from derive.subjects.logic.meaning import meaning
from derive.terms.errors import LimitError
from derive.terms.statements import where


@pytest.fixture(scope="module")
def term():
    doc = Handout("Formulas")
    n, p = doc.dims("n p")
    i, _ = doc.index("i k", 1, n)
    doc.index("j", 1, p)
    doc.index("t", 1, 3)
    doc.matrix("A B", n, n)
    doc.matrix("X X_1", n, p)
    x, y = doc.vector("x y", n)
    doc.vector("beta beta_hat", p)
    doc.vector("z", 3)
    doc.scalar("a b c sigma SSE y_1")
    doc.scalar("s2", tex=r"\hat\sigma^2")
    doc.random("u v", n)
    doc.define("e", x[i] - y[i])
    doc.define("h_ii", x[i] ** 2)
    doc.define("m", y[i] ** 2, tex=r"\hat m_{(i)}")
    doc.function("f", x, x.T @ x)
    names = vars(derive) | {name: getattr(derive, name) for name in derive.__all__}
    return lambda source: eval(source, names | {"Fraction": Fraction, "where": where}, dict(doc.namespace.names))


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    file = tmp_path_factory.mktemp("notation") / "plain.toml"
    file.write_text("bold = false")
    return load_notation(file)


def squeezed(tex):
    return tex.replace(" ", "").replace(r"\operatorname", "")


@pytest.mark.parametrize(
    ("source", "unicode", "tex"),
    [
        ("a - (b + c)", "a − (b + c)", "a - (b + c)"),
        ("a - b + c", "a − b + c", "a - b + c"),
        ("a + -b * c", "a + (−bc)", "a + (-bc)"),
        ("-(-a)", "−(−a)", "-(-a)"),
        ("-(a - b) * c", "−(a − b)c", "-(a - b)c"),
        ("a * -b", "a(−b)", "a(-b)"),
        ("(-a) ** 2", "(−a)²", "(-a)^{2}"),
        ("a * -2", "a(−2)", "a(-2)"),
        ("a * 2", "a·2", r"a \cdot 2"),
        ("2 * (a / 3)", "2(a/3)", r"2 \cdot \frac{a}{3}"),
        ("2 * ones(n)", "2·1ₙ", r"2 \cdot 1_{n}"),
        ("a / (b * c)", "a/(bc)", r"\frac{a}{bc}"),
        ("a / b * c", "(a/b)c", r"\frac{a}{b} c"),
        ("a + -b / c", "a + (−b/c)", r"a + \frac{-b}{c}"),
        ("(a / b) ** 2", "(a/b)²", r"\left(\frac{a}{b}\right)^{2}"),
        ("a ** (n / 2)", "a^(n/2)", "a^{n/2}"),
        ("(a**2) ** n", "(a²)ⁿ", "(a^{2})^{n}"),
        ("A * (x.T @ y)", "A(x′y)", "A(x'y)"),
        ("x.T @ y * A", "(x′y)A", "(x'y)A"),
        ("x.T @ y * a * A", "(x′ya)A", "(x'ya)A"),
        ("x.T @ y @ x.T @ y", "x′yx′y", "x'yx'y"),
        ("(A @ B).T", "(AB)′", "(AB)'"),
        ("inv(A.T)", "(A′)⁻¹", "(A')^{-1}"),
        ("A.T**2", "(A′)²", "(A')^{2}"),
        ("A.T.T", "(A′)′", "(A')'"),
        ("inv(sqrt(A))", "(A^(1/2))⁻¹", "A^{-1/2}"),
        ("E(u[1] - a) ** 2", "(E(u₁ − a))²", "({E}(u_{1} - a))^{2}"),
        ("norm(A) + norm(x)", "‖A‖ + ‖x‖", r"\|A\|_{\mathrm{F}} + \|x\|"),
        ("log(a) ** 2", "(log(a))²", r"(\log(a))^{2}"),
        ("kron(A @ B, A + B)", "(AB) ⊗ (A + B)", r"(AB) \otimes (A + B)"),
        ("Sum(x[i] + a, i)", "Σᵢ (xᵢ + a)", r"\sum_{i=1}^{n} (x_{i} + a)"),
        ("Sum(x[i], i) * a", "(Σᵢ xᵢ) a", r"\left(\sum_{i=1}^{n} x_{i}\right) a"),
        ("Sum(x[i], i) + y[i]", "(Σᵢ xᵢ) + yᵢ", r"\left(\sum_{i=1}^{n} x_{i}\right) + y_{i}"),
        ("(A @ B)[i, k]", "(AB)ᵢₖ", "(AB)_{ik}"),
        ("(A - B)[i, k] ** 2", "((A − B)ᵢₖ)²", "((A - B)_{ik})^{2}"),
        ("X_1[i, j]", "(X₁)ᵢⱼ", "(X_{1})_{ij}"),
        ("A[n - 1, 1]", "Aₙ₋₁,₁", "A_{n-1,1}"),
        ("X[i, :].T", "Xᵢ.′", r"X_{i\cdot}'"),
        ("X[:, j]", "X.ⱼ", r"X_{\cdot j}"),
        ("without_row(X, i)", "X₍₋ᵢ₎", "X_{(-i)}"),
        ("y[1] + y_1", "y₁ + y₁", "(y)_{1} + y_{1}"),
        ("s2**2", "s2²", r"(\hat{\sigma}^{2})^{2}"),
        ("a * SSE", "a SSE", r"a \, \mathrm{SSE}"),
        ("SSE * SSE", "SSE SSE", r"\mathrm{SSE} \cdot \mathrm{SSE}"),
        ("e**2 + h_ii + m", "eᵢ² + hᵢᵢ + mᵢ", r"e_{i}^{2} + h_{ii} + \hat{m}_{(i)}"),
        ("tr(a * I(n)) * (A + I(n))", "tr(aIₙ)(A + Iₙ)", r"{tr}(a I_{n})(A + I)"),
        ("bracket(A - B, '[]') @ x", "[A − B]x", "[A - B]x"),
        ("hessian(f(x), x)", "∂²f(x)/∂x∂x′", r"\frac{\partial^{2} f(x)}{\partial x \, \partial x'}"),
        ("at(a + b, a, c)", "[a + b at a = c]", r"\left.(a + b)\right|_{a = c}"),
        ("Eq(Var(u), sigma**2 * inv(A))", "Var(u) = σ²A⁻¹", r"{Var}(u) = \sigma^{2} A^{-1}"),
        ("Ge(A, B)", "A ⪰ B", r"A \succeq B"),
        ("Dist(a, ChiSquared(n, b))", "a ~ χ²(n, b)", r"a \sim \chi_{n}^{2}(b)"),
        ("Dist(u, Normal(v, A), given=v)", "u | v ~ N(v, A)", r"u \mid v \sim N(v, A)"),
        ("Minimises(y, f)", "y minimises f", r"y \text{minimises} f"),
        ("InColumnSpace(y, X)", "y is in the column space of X", r"y \in \mathcal{C}(X)"),
        (
            "where(Eq(A[i, k], 0), Ne(i, k))",
            "Aᵢₖ = 0 where i ≠ k",
            r"A_{ik} = 0, \quad i \ne k, \quad i, k = 1, \dots, n",
        ),
        (
            "Implies(Eq(x[i], 0), ForAll(y, Eq(x.T @ y, 0)))",
            "xᵢ = 0 ⇒ (x′y = 0 for every y)",
            r"(x_{i} = 0, \quad i = 1, \dots, n) \; \Longrightarrow \; (x'y = 0 \quad \text{for all} y)",
        ),
        (
            "Iff(Eq(Var(u), 0), AlmostSurely(Eq(u, E(u))))",
            "Var(u) = 0 ⇔ (u = E(u), almost surely)",
            r"{Var}(u) = 0 \; \Longleftrightarrow \; (u = {E}(u), \text{almost surely})",
        ),
        (
            "AlmostSurely(Implies(Eq(u, 0), Eq(v, 0)))",
            "(u = 0 ⇒ v = 0), almost surely",
            r"(u = 0 \; \Longrightarrow \; v = 0), \text{almost surely}",
        ),
        (
            "ForAll(a, AlmostSurely(Ne(u[i], a)))",
            "(uᵢ ≠ a, almost surely) for every a",
            r"(u_{i} \ne a, \text{almost surely}) \quad \text{for all} a, \quad i = 1, \dots, n",
        ),
        (
            "AlmostSurely(ForAll(a, Ne(u[1], a)))",
            "(u₁ ≠ a for every a), almost surely",
            r"(u_{1} \ne a \quad \text{for all} a), \text{almost surely}",
        ),
    ],
)
def test_the_written_form_is_printed_with_the_brackets_that_it_needs(term, plain, source, unicode, tex):
    assert str(term(source)) == unicode
    assert squeezed(latex(term(source), plain)) == squeezed(tex)


@pytest.mark.parametrize(
    ("source", "cells"),
    [
        ("dots(x[i], i)", r"x_{1} \\ x_{2} \\ \vdots \\ x_{n}"),
        ("dots(z[t], columns=t)", "z_{1} & z_{2} & z_{3}"),
        ("dots(e * h_ii, i)", r"e_{1} h_{11} \\ e_{2} h_{22} \\ \vdots \\ e_{n} h_{nn}"),
        ("dots(X[i, :], i)", r"X_{1\cdot} \\ X_{2\cdot} \\ \vdots \\ X_{n\cdot}"),
        ("dots(x[n + 1 - i], i)", r"x_{n} \\ x_{n-1} \\ \vdots \\ x_{1}"),
        (
            "dots(diag(x)[i, k] + b, i, k)",
            r"x_{1}+b & b & \cdots & b \\ b & x_{2}+b & \cdots & b \\"
            r"\vdots & \vdots & \ddots & \vdots \\ b & b & \cdots & x_{n}+b",
        ),
        (
            "block([[ones(n), dots(X[i, j], i, j)]])",
            r"1 & X_{11} & X_{12} & \cdots & X_{1p} \\ 1 & X_{21} & X_{22} & \cdots & X_{2p} \\"
            r"\vdots & \vdots & \vdots & \ddots & \vdots \\ 1 & X_{n1} & X_{n2} & \cdots & X_{np}",
        ),
        ("block([[a], [dots(beta[j], j)]])", r"a \\ \beta_{1} \\ \beta_{2} \\ \vdots \\ \beta_{p}"),
        ("block([[A, X], [X.T, I(p)]])", r"A & X \\ X' & I_{p}"),
        (
            "block([[A, X], [X, B]])",
            r"\begin{bmatrix} A & X \end{bmatrix} \\ \begin{bmatrix} X & B \end{bmatrix}",
        ),
    ],
)
def test_a_matrix_with_dots_comes_from_its_general_entry(term, plain, source, cells):
    assert squeezed(latex(term(source), plain)) == squeezed(rf"\begin{{bmatrix}}{cells}\end{{bmatrix}}")


@pytest.mark.parametrize(
    ("source", "tex"),
    [
        ("a * Sum(x[i] - b, i, dots=True)", r"a((x_{1} - b) + (x_{2} - b) + \cdots + (x_{n} - b))"),
        ("a + Sum(z[t], t, dots=True)", "a + z_{1} + z_{2} + z_{3}"),
        ("a - Sum(z[t], t, dots=True)", "a - (z_{1} + z_{2} + z_{3})"),
        ("Product(x[i], i, dots=True) ** 2", r"(x_{1} \cdot x_{2} \cdots x_{n})^{2}"),
        ("Sum(m, i, dots=True)", r"\hat{m}_{(1)} + \hat{m}_{(2)} + \cdots + \hat{m}_{(n)}"),
    ],
)
def test_a_sum_or_product_with_dots(term, plain, source, tex):
    assert squeezed(latex(term(source), plain)) == squeezed(tex)


def test_vectors_and_rows_are_bold_and_entries_are_not(term):
    tex = latex(term("X[i, :] @ beta_hat + beta_hat[j]"), load_notation())
    assert squeezed(tex) == squeezed(r"\boldsymbol{X}_{i\cdot} \hat{\boldsymbol{\beta}} + \hat{\beta}_{j}")


def test_what_a_statement_means_can_be_shown(term):
    assert str(meaning(term("Minimises(y, f)"), ())) == "f(y) ≤ f(x) for every x"


def test_a_huge_shared_tree_is_cut_short_in_messages_and_refused_on_the_page(term, plain):
    huge = term("A")
    for _ in range(100):
        huge = huge @ huge + huge
    assert len(str(huge)) < 3000
    assert str(term("a + 10**5000")) == "a + (about 10⁵⁰⁰⁰)"
    with pytest.raises(LimitError, match=r"doc\.define"):
        latex(huge, plain)


@pytest.mark.parametrize(
    ("tex", "written", "expected"),
    [
        ("X'X", "inv(G)", "({X'X})^{-1}"),
        ("X'X", "G[1, 1]", "({X'X})_{11}"),
        ("X'X", "G @ G - G", "{X'X} {X'X} - {X'X}"),
        ("2H", "3 * G", r"3 \cdot 2H"),
        (r"\frac{H}{n}", "G**2", r"(\frac{H}{n})^{2}"),
        ("I - H", "G @ G", "(I - H) (I - H)"),
        ("I - H", "G - G.T - G", "I - H - (I - H)' - (I - H)"),
        (r"\mathfrak{G}_{a-b}", "inv(G) @ G", r"{\mathfrak{G}_{a-b}}^{-1} {\mathfrak{G}_{a-b}}"),
    ],
)
def test_a_name_spelt_as_a_term_gets_that_terms_brackets(tex, written, expected):
    doc = Handout("Spellings")
    G = doc.matrix("G", 2, 2, tex=tex)
    term = eval(written, globals(), {"G": G})
    assert latex(term, load_notation("statproofbook")).replace(r"^{\mathrm{T}}", "'") == expected
    assert latex(term, load_notation()).count("(") == expected.count("(")


def test_the_absolute_value_of_a_determinant_is_not_a_norm():
    A = Handout("Bars").matrix("A", 2, 2)
    assert latex(abs(det(A)), load_notation("statproofbook")) == r"\left| \det(A) \right|"


def test_a_diagonal_with_dots_is_told_by_its_general_entry(term):
    assert str(term("diag(dots(x[i], i))")) == "diag(xᵢ, i = 1, …, n)"
