"""Words that change what a formula says. Each case is flagged without its words, and must not be with them."""

import pytest

FLAGS = {"refuted", "invalid"}
FIT = r"$$ \hat\beta = (X^T X)^{-1} X^T y, \quad \hat\varepsilon = y - X \hat\beta $$ "
LINE = r"$$ \hat\beta_1 = s_{xy} / s_x^2, \quad \hat\beta_0 = \bar y - \hat\beta_1 \bar x $$ "
SPREAD = FIT + r"$$ \hat\sigma^2 = \hat\varepsilon^T \hat\varepsilon / n $$ "
LIKELIHOOD = r"$$ \mathrm{LL}(\beta) = -n \log(2\pi) - \|y - X\beta\|^2 $$ "
CASES = [
    ("regression", FIT, "The design has a constant column. Hence", r"\sum_{i=1}^n \hat\varepsilon_i = 0"),
    ("regression", FIT, "Our columns are orthonormal. Hence", r"\hat\beta = X^T y"),
    ("vectors", "", "Our matrix is square. Hence", r"n B^T B \mu = m B^T B \mu"),
    ("weighted", "", "For OLS this is easy. Hence", r"\mathrm{Cov}(X^T y) = \sigma^2 X^T X"),
    ("weighted", "", "We whiten, and keep the symbols. Hence", r"\mathrm{Cov}(X^T y) = \sigma^2 X^T X"),
    ("regression", FIT, "Treating the fit as fixed,", r"\mathrm{Var}(y - X \hat\beta) = \mathrm{Var}(y)"),
    ("regression", "", "For the standard model,", r"\mathrm{Cov}(X^T y) = X^T X"),
    ("regression", FIT, "The residual sum is", r"\varepsilon^T \varepsilon = \hat\varepsilon^T \hat\varepsilon"),
    ("regression", SPREAD, "An unbiased one is", r"\hat\sigma^2 = \hat\varepsilon^T \hat\varepsilon / (n-p)"),
    ("regression", LIKELIHOOD, "Ignoring constants, this is", r"\mathrm{LL}(\beta) = -\|y - X\beta\|^2"),
    ("regression", "", "The best fit fulfills", r"X^T X \beta = X^T y"),
    ("regression", "", "In the absence of effects,", r"y^T y / \sigma^2 \sim \chi^2(n)"),
    ("regression", "", "Take $p = 1$. Hence", r"\beta^T X^T y = \beta X^T y"),
    ("regression", "", "That takes a unit design, because then", r"X^T X \beta = X^T X X^T X \beta"),
    ("weighted", r"$$ e = V y $$ ", "The data of the whitened model are", r"e = V^{-1/2} y"),
    ("weighted", "", r"Here $\varepsilon_i \sim N(0, \sigma^2)$. Hence", r"\mathrm{Cov}(X^T y) = \sigma^2 X^T X"),
    ("line", LINE, "The covariate has been centred. Hence", r"\hat\beta_0 = \bar y"),
    ("vectors", "", "Our vector has zero mean. Hence", r"\Sigma = \mathrm{E}(X X^T)"),
    ("vectors", "", "We work with a symmetric matrix. Hence", r"\mathrm{tr}(A A \Sigma) = \mathrm{tr}(A A^T \Sigma)"),
]


@pytest.mark.parametrize(("given", "before", "words", "formula"), CASES)
def test_words_stop_a_false_alarm(verdicts, given, before, words, formula):
    assert verdicts(f"{before}\n\nHence $$ {formula} $$", given, ".md")[-1] in FLAGS
    assert not FLAGS & set(verdicts(f"{before}\n\n{words} $$ {formula} $$", given, ".md"))


@pytest.mark.parametrize(
    ("words", "slip"),
    [
        ("The design has a constant column.", r"X^T X \hat\beta = 2 X^T y"),
        ("The residual sum follows.", r"\sum_{i=1}^n \varepsilon_i^2 = 2 \varepsilon^T \varepsilon"),
        ("Both $n = p + 1$ and $n \\neq p + 1$ can occur.", r"X \hat\beta = X X y"),
        (r"Write $y = \{ y_1, \ldots, y_n \}$.", r"X^T X \hat\beta = 2 X^T y"),
        (r"Define $\mathrm{h}(y) = \int q(y)$.", r"X^T X \hat\beta = 2 X^T y"),
        (r"Then $$ y = X\beta + \varepsilon_0 + Z u $$ is another matter.", r"\|X\beta\|^2 = \beta^T X X \beta"),
        (
            r"We show $$ \hat\beta \sim N(0, \sigma^2 (X^T X)^{-1}) $$ under the null hypothesis $$ H_0: \beta = 0. $$",
            r"\mathrm{Cov}(\hat\beta) = \sigma (X^T X)^{-1}",
        ),
    ],
)
def test_words_do_not_hide_a_slip_that_they_cannot_mend(verdicts, words, slip):
    *earlier, last = verdicts(f"{FIT}\n\n{words}\n\nHence $$ {slip} $$", "regression", ".md")
    assert last in FLAGS
    assert not FLAGS & set(earlier)


def test_a_row_before_an_arrow_is_a_claim_if_it_goes_on_from_a_proved_one(verdicts):
    rows = r"\hat\beta_1 &= s_{xy} s_x^{-2} \\ \hat\beta_1 &= s_{xy} / s_x \\ \iff s_{xy} &= s_x \hat\beta_1"
    assert verdicts(LINE + rf"$$ \begin{{split}} {rows} \end{{split}} $$", "line", ".md")[2:4] == ["proved", "refuted"]


@pytest.mark.parametrize(
    ("given", "text"),
    [
        ("regression", r"$$ (X\beta)_i = \sum_{j=1}^p x_{ij} \beta_j $$"),
        ("regression", FIT + r"$$ X\beta \perp \hat\varepsilon $$"),
        ("regression", r"$$ \left\langle y \right\rangle_{p(y)} = X\beta $$"),
        ("regression", r"$$ 2 \sigma_{y_i}^2 = 2 \mathrm{Var}(\varepsilon_i) $$"),
        ("weighted", r"$$ W V W = I_n \iff W = V^{-1/2} $$ Hence $$ X^T W W X = X^T V^{-1} X $$"),
    ],
)
def test_customary_notation_is_read(verdicts, given, text):
    assert verdicts(text, given, ".md")[-1] == "proved"
