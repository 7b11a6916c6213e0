"""Notes with no model: what their words, their numbering and the usual conventions tell a reader."""

# ruff: noqa: E501
import re

import pytest

from tests.notes.test_no_model import checked

SVD = r"Take the SVD $X = UDV^T$. "
ERRORS = r"Let $E(u_t) = 0$, $E(u_t^2) = \sigma^2$ and $E(u_t u_s) = 0$ for $t \neq s$. "
COST = r"$$J(w) = \|t - Aw\|^2 + a w^Tw$$ $$\nabla J = 2A^T(Aw - t) + 2aw$$ Setting this to zero gives "

# A letter for each step; "?" is neither proved nor doubtful, and "+" is not doubtful. Only the last steps are given.
STEPS = [
    # Factorisations
    ("p", SVD + r"$$X^TX = VD^2V^T$$"),
    ("d", SVD + r"$$X^TX = VDV^T$$"),
    ("?", SVD + r"$$UU^Ty = y$$"),
    ("?", r"Write $X = UDV^T$. $$X^TX = VD^2V^T$$"),
    ("p", r"By the spectral theorem $S = GLG^T$, so $$S^2 = GL^2G^T$$"),
    ("p", r"Let $V = AB$. " + SVD + r"$$XV = UD$$"),
    # Samples and their members
    ("p", r"Let $e_i \overset{iid}{\sim} N(0, \sigma^2)$. $$Var(A\mathbf{e}) = \sigma^2 AA^T$$"),
    ("?", r"Let $Var(e_i) = \sigma^2$. $$Var(A\mathbf{e}) = \sigma^2 AA^T$$"),
    ("p", r"Let $X_1, \dots, X_n$ be i.i.d. with mean μ and SD σ. $$Var(X_1 - X_2) = 2\sigma^2$$"),
    ("p", ERRORS + r"$$E\left(\sum_t w_t u_t\right)^2 = \sigma^2 \sum_t w_t^2$$"),
    ("d", ERRORS + r"$$E\left(\sum_t w_t u_t\right)^2 = \sigma^2 \sum_t w_t$$"),
    ("p", r"Let $\mathbf{e} = \mathbf{y} - \mathbf{f}$. $$\sum_i e_i = \sum_i y_i - \sum_i f_i$$"),
    ("p", r"$$(1, x_1, \dots, x_p) \begin{pmatrix} b_0 \\ b_1 \\ \vdots \\ b_p \end{pmatrix} = b_0 + \sum_{j=1}^p b_j x_j$$"),
    ("p", r"Let $u_t = r u_{t-1} + v_t$. $$u_t = r^2 u_{t-2} + r v_{t-1} + v_t$$"),
    ("p", r"Let $w_t = \nu_t + c\nu_{t-1}$, where $\nu_t$ is i.i.d. with variance $s$. $$Var(w_t) = (1 + c^2)s$$"),
    ("p", r"$$\frac{\partial}{\partial b_j} \sum_i (y_i - x_i^Tb)^2 = -2 \sum_i (y_i - x_i^Tb) x_{ij}$$"),
    ("?", r"$$a_i^T a_i + a_{ij} = a_i^T a_i + a_{ji} + 0 \cdot c$$"),
    # Likelihoods and optima
    ("ap", r"$$\log L(v) = -n\log v - s/v$$ $$\frac{\partial \log L(v)}{\partial v} = -n/v + s/v^2$$"),
    ("p", r"$$\log \prod_{i=1}^n r^{y_i} = \log r \sum_{i=1}^n y_i$$"),
    ("p", COST + r"$$w^* = (A^TA + aI)^{-1}A^Tt$$"),
    ("d", COST + r"$$w^* = (A^TA - aI)^{-1}A^Tt$$"),
    ("d", r"$$\frac{e^{x^Tb}}{1+e^{x^Tb}} = \frac{1}{1-e^{-x^Tb}}$$"),
    ("p", r"$$p(z \mid x) = \frac{p(x \mid z) p(z)}{p(x)}$$"),
    ("?", r"$$p(z \mid x) p(y) = p(x \mid z) p(y)$$"),
    # Definitions
    ("ap", r"$$s = t + X(X'X)^{-1}X'y = t + Hy$$ $$HX = X$$"),
    ("?", r"$$X'Xb = X'y$$ $$z'y = z'Xb + 0 \cdot z'z$$"),
    ("p", r"$y = Xb + u$, $f = Hy$ and $e = y - f$, so $$e = (I - H)(Xb + u)$$"),
    ("p", r"We have $x = s + v$, where $s$ and $v$ are uncorrelated. $$Var(x) = Var(s) + Var(v)$$"),
    ("p", r"$$\mathrm{tr} (y - m)^T A (y - m) = \mathrm{tr} A (y - m)(y - m)^T$$"),
    ("+", "Case 1: $c > 0$. Here $2b + k = 2c$.\n\nCase 2: $c < 0$. Here $2b = 2c + k$."),
    ("p", r"For a shared covariance $\Sigma$, $$x^T\Sigma^{-1}m = m^T\Sigma^{-1}x$$"),
    # Slips
    ("d", r"Let $y = X_1b_1 + X_2b_2$. $$X_1^Ty = X_1^TX_1b_1 + X_2^TX_1b_2$$"),
    ("d", r"$$\frac{1}{n-1}\sum_{i=1}^n (x_i^T a)^2 = \frac{1}{n} a^T \left(\sum_{i=1}^n x_i x_i^T\right) a$$"),
    ("dd", r"$$(a + b)^2 = a^2 + ab + b^2 = a(a + 2b) - b^2$$"),
    ("d", r"$$\sum_{i=1}^n (x_i - \bar x)^2 = \sum_{i=1}^n x_i^2 + n \bar x^2$$"),
    ("?", r"$$\sum_j a_{ij} x_j + \sum_j a_{ji} x_j = 2\sum_j a_{ij} x_j$$"),
    ("?", r"$$\sum_{i=1}^n \sum_{j=1}^n E[X_i X_j] = \sum_{i=1}^n E[X_i^2] \cdot n$$"),
    ("d", r"$$\sum_{t=1}^T (2z_{it})^2 = 4\sum_{i=1}^T z_{it}^2$$"),
    ("?", r"$$\sum_{i=1}^n E[X_i] = n E[X_1]$$"),
    ("pa", r"$$\frac{dL}{ds} = -n/s + q/s^2$$ Setting this to zero gives $\hat s = q/n$, unlike $\tilde s = q/(n-1)$."),
    ("+", r"The vectors $x$ and $M$ give $$p = \frac{1}{1 + e^{-xM}}$$ where $x$ is a vector and $M$ is a vector."),
]  # fmt: skip
MISNUMBERED = [
    (r"c \sum_{i=1}^p (b_j^2 + |b_j|)", r"c \sum_{j=1}^p (b_j^2 + |b_j|)"),
    (r"t = \sum_{j=1}^r d_r", r"t = \sum_{j=1}^r d_j"),
    (r"t = \sum_{i=1}^m \sum_{i=1}^n a_{ij}", r"t = \sum_{i=1}^m \sum_{j=1}^n a_{ij}"),
    (r"t = a_1 x_1 + a_2 x_2 + \dots + b_n x_n", r"t = a_1 x_1 + a_2 x_2 + \dots + a_n x_n"),
    (r"X = \begin{pmatrix} x_{n1} & x_{k2} & \cdots & x_{nk} \end{pmatrix}", r"X = \begin{pmatrix} x_{n1} & x_{n2} & \cdots & x_{nk} \end{pmatrix}"),
]  # fmt: skip
WELL_NUMBERED = [
    r"\sum_{i=1}^n m_k = n m_k", r"\sum_{i=1}^{n_k} 1/n_k", r"\sum_{i=1}^n \sum_{j=1}^n x_i", r"\sum_{i=1}^n \sigma_x^2", r"\sum_{i=1}^n \bar x_n",
    r"t = (a_1, b_1, \dots, a_n, b_n)", r"t = (x_1, \dots, x_n, y_1, \dots, y_m)",
    r"S = \begin{pmatrix} s_{1n} & s_{n2} & \cdots & s_{nn} \\ s_{kn} & s_{n2} & \cdots & s_{nn} \end{pmatrix}",
]  # fmt: skip


@pytest.mark.parametrize(("expected", "text"), STEPS)
def test_verdicts(expected, text):
    found = "".join(step.verdict[0] for step in checked(text))
    assert re.search(expected.replace("?", "[au]").replace("+", "[aup]") + "$", found)


@pytest.mark.parametrize(("written", "meant"), MISNUMBERED)
def test_a_slip_in_numbering_is_repaired_where_it_stands(written, meant):
    text = f"$${written}$$"
    (repair,) = (step.repair for step in checked(text) if step.verdict == "doubtful")
    assert text[: repair.span.column - 1] + repair.text + text[repair.span.end_column - 1 :] == f"$${meant}$$"


@pytest.mark.parametrize("written", WELL_NUMBERED)
def test_sound_numbering_is_not_doubted(written):
    assert "doubtful" not in [step.verdict for step in checked(f"$${written}$$")]
