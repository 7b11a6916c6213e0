"""The ways of writing one thing. Each formula is true, and false once its right side is doubled."""

import pytest

G = r"X^\top X"
SAME = [
    (r"X^T X", G), (r"X^{\mathrm{T}} X", G), (r"X^\intercal X", G), (r"X^{\prime} X", G), ("X′X", G), ("XᵀX", G),
    (r"X^{\mathsf T} X", G), (r"X^t X", G), (r"\boldsymbol{X'X}", G), (r"{\bf X}'\mathbf X", G),
    (r"\bm{(X'X)^{-1}}", "(X'X)⁻¹"), (r"(X'X)^{-\top}", "(X'X)^{-1}"), (r"X^+", "(X'X)^{-1}X'"),
    (r"E[y]", r"X\beta"), (r"\mathbb{E}\{y\}", "Xβ"), (r"\operatorname{E} y", r"X \cdot \beta"),
    (r"Var(y)", r"\sigma^2 I"), (r"\text{Cov}[y, \epsilon]", r"σ² \mathbf{I}_{n \times n}"),
    (r"\Sigma(y)", r"\sigma^2 I_n"), (r"\mathrm{Tr}\, X'X", r"\|X\|_F^2"), (r"\lvert X'X \rvert", r"\det(X'X)"),
    (r"||y − X\beta||^2", r"\langle \varepsilon, \varepsilon \rangle"),
    (r"y \cdot y", r"\left\lVert y \right\rVert_2^2"),
    (r"\sum_i y_i", r"\mathbf{1}' y"), (r"\sum y_i^2", "y'y"), (r"y_1 + y_2 + \dots + y_n", "1_n' y"),
    (r"\sum_{j=1}^p X_{ij} \beta_j", r"y_i - \varepsilon_i"), (r"X_{i\cdot} \beta", r"(X\beta)_i"),
    (r"\begin{pmatrix} y_1 \\ \vdots \\ y_n \end{pmatrix}", "y"), (r"(y_1, \ldots, y_n)'", "y"),
    (r"\begin{bmatrix} X_{11} & \cdots & X_{1p} \\ \vdots & & \vdots \\ X_{n1} & \cdots & X_{np} \end{bmatrix}", "X"),
    (r"\frac12 y'y", r"y'y / 2"), (r"X \beta\, y'y", r"y'y X\beta"), (r"X\, y'y", r"\|y\|^2 X"),
    (r"\frac{\partial}{\partial \beta} \beta' X'y", "X'y"), (r"\nabla_\beta^2 \beta'X'X\beta", "2X'X"),
    (r"\frac{d \log \sigma^2}{d\sigma^2}", r"\sigma^{-2}"), (r"e^{\log \sigma}", r"\sqrt{\sigma^2}"),
    (r"\left. \frac{\partial \beta'\beta}{\partial \beta} \right|_{\beta = X'y}", "2X'y"),
]  # fmt: skip


@pytest.mark.parametrize(("left", "right"), SAME)
def test_spelling(verdicts, left, right):
    assert verdicts(rf"\[ {left} = {right} \]") == ["proved"]
    assert verdicts(rf"\[ {left} = 2 \cdot {right} \]") != ["proved"]


@pytest.mark.parametrize(
    "law",
    [
        r"y \sim \mathcal{N}_n(X\beta, \sigma^2 I)", r"\varepsilon_i \stackrel{iid}{\sim} N(0, \sigma^2)",
        r"\varepsilon_1, \dots, \varepsilon_n ∼ N(0, \sigma^2)", r"\varepsilon'\varepsilon \sim \sigma^2 \chi^2_n",
        r"\|\varepsilon\|^2 / \sigma^2 \sim \chi^2(n)", r"y \mid X \sim N(X\beta, \sigma^2 I_n)",
    ],
)  # fmt: skip
def test_law(verdicts, law):
    assert verdicts(rf"\[ {law} \]") == ["proved"]


def test_written_entries_that_break_the_pattern_are_checked(verdicts):
    row = r"\[ (X\beta)_i = \beta_1 X_{i1} + \beta_%d X_{i2} + \dots + \beta_p X_{ip} \]"
    assert verdicts(row % 2) == ["proved"]
    assert verdicts(row % 1) == ["refuted"]


def test_a_scalar_is_added_to_a_column_and_nothing_else_is(verdicts):
    assert verdicts(r"\[ y - \varepsilon = \beta_0 + \beta_1 x \]", "line") == ["proved"]
    assert verdicts(r"\[ 2 X'y = X'y + X\beta \]") == ["invalid"]
