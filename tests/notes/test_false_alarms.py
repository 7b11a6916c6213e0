"""Correct mathematics, loosely written. None of it may be flagged."""

# ruff: noqa: E501
import pytest

B = r"$$ \hat{\beta} = (X^T X)^{-1} X^T y $$ "
LINE = r"$$ \hat\beta_1 = s_{xy} / s_x^2, \quad \hat\beta_0 = \bar y - \hat\beta_1 \bar x $$ "
LOOSE = {
    "regression": [
        r"$$ \frac{\partial}{\partial \beta} \varepsilon^T \varepsilon = -2 X^T (y - X\beta) $$",
        r"$$ \frac{\partial \varepsilon}{\partial \beta} = -X $$",
        r"$$ \frac{\partial}{\partial \beta} (y^T \varepsilon + \beta^T \beta) = -X^T y + 2\beta $$",
        r"$$ p(y) = p(y|\beta) p(\beta) $$ $$ p(\beta) = \exp(-\beta^T\beta) $$ $$ p(\beta) = \exp(-2\beta^T\beta) $$",
        B + r"Without an intercept to spare, $\mathrm{Var}(y) = \frac{1}{n-1} \sum_{i=1}^n (y_i - \bar{y})^2$.",
        B
        + r"The estimated covariance is $$ \mathrm{Cov}(\hat\beta) = \hat\sigma^2 (X^T X)^{-1} $$ with $\hat\sigma^2 = y^T y / n$.",
        B + r"$$ \hat\beta = (X^T X + \sigma^2 I)^{-1} X^T y $$ is the ridge estimate.",
        B + r"$$ t = \frac{\hat\beta_i}{\sigma \sqrt{(X^T X)^{-1}_{ii}}} \sim \mathcal{N}(0, 1) $$ under the null.",
        r"$$ \frac{1}{n} X^T \varepsilon \to 0, \quad \sqrt{n} \, \bar\varepsilon \overset{a}{\sim} N(0, 1) $$",
        r"$$ \log L = -\frac{1}{2\sigma^2} \varepsilon^T \varepsilon - n \log\sigma = -\frac{1}{2\sigma^2} \varepsilon^T \varepsilon + C $$",
        r"$$ \log L = -\frac{\varepsilon^T \varepsilon}{2\sigma^2} - n \log\sigma = -\frac{\varepsilon^T \varepsilon}{2\sigma^2} + \text{const.} $$",
        r"$X$ is an $n \times p = (n_1 + n_2) \times p$ matrix, so $X^T X = p \times p$.",
        r"$$ X^T X = \sum_{i=1}^n X_i X_i^T, \quad X^T y = \sum_{i=1}^n X_i^T y_i $$",
        r"$$ \underset{n \times 1}{y} = \underset{n \times p}{X} \beta + \varepsilon $$",
        r"$$ \sum_{i=1}^n y_i - X_i \beta = \sum_{i=1}^n \varepsilon_i $$",
        r"$$ \begin{aligned} \mathrm{E}(y) &= X\beta \\ \text{or} \quad & X\beta + 0 \end{aligned} $$",
        r"$$ \mathrm{E}(y) = X\beta \;\; \mathrm{Var}(y) = \sigma^2 I $$",
        r"$$ \mathrm{E}(y) = X\beta \ (2.1) $$ $$ \mathrm{E}(y) = X\beta \; (3) $$",
        r"$$ \mathrm{E}(\varepsilon_i) = 0 \; \forall i, \; \mathrm{E}(\varepsilon_i \varepsilon_j) = \sigma^2 \delta_{ij} $$",
        r"Off the diagonal, $$ \mathrm{E}(y_i y_j) = \mathrm{E}(y_i) \mathrm{E}(y_j) $$",
        r"The model is now $$ y = X\beta + 2\varepsilon $$ so that $$ \mathrm{Var}(y) = 4 \sigma^2 I $$",
        r"The errors follow a t law with five degrees of freedom: $\varepsilon_i \sim t(5)$, and $$ 3 \mathrm{Var}(y) = 5 I $$",
        r"With one regressor ($p = 1$), $$ (X^T X)^{-1} X^T y = \frac{X^T y}{X^T X} $$",
        r"$$ \mathrm{Var}(X\beta + \varepsilon) = \mathrm{Var}(X\beta) + \mathrm{Var}(\varepsilon) = 0 + \sigma^2 $$",
        r"$$ \max_\beta \; -\|y - X\beta\|^2 = -\|y - X (X^T X)^{-1} X^T y\|^2 $$",
        r"At the minimum, $$ \|y - X\beta\|^2 = y^T y - \beta^T X^T y $$",
        r"By the chain rule, $$ \mathrm{d}(y^T X \beta) = y^T X \, \mathrm{d}\beta $$",
        r"$$ (X^T X)_{ij} = X_i^T X_j, \qquad |X^T X|^{-1/2} = 1/\sqrt{|X^T X|} $$",
    ],
    "line": [
        LINE + r"$$ \hat{y} = \hat\beta_0 + \hat\beta_1 x $$ $$ \hat{y}(\bar x) = \bar y $$",
        LINE + r"$$ \sum_{i=1}^n (x_i - \bar x)(y_i - \bar y) / \sum_{i=1}^n (x_i - \bar x)^2 = \hat\beta_1 $$",
        LINE + r"In standard units, $s_x = 1$ and $$ \hat\beta_1 = s_{xy} / s_x^2 = s_{xy} $$",
        LINE + r"$$ \mathrm{Cov}(x, y) / \mathrm{Var}(x) = \hat\beta_1 $$",
        LINE + r"$$ \mathrm{E}(y|x) = \beta_0 + \beta_1 x, \quad \mathrm{Var}(y|x) = \sigma^2 $$",
        r"$$ y \sim \mathcal{N}(\beta_0 + \beta_1 x, \sigma^2) $$",
        r"$$ \sum_{i=1}^n (y_i - \beta_0 - \beta_1 x_i) = n \bar y - n\beta_0 - n\beta_1 \bar x = 0 $$ $$ \bar y = \beta_0 + \beta_1 \bar x $$",
        r"$$ 1/n \sum_{i=1}^n x_i = \bar x, \quad \sum_{i=1}^n x_i / n = \bar x, \quad x^2 = x \cdot x $$",
    ],
    "vectors": [
        r"$$ \mathrm{E}(X)^T \mathrm{E}(X) = \|\mathrm{E} X\|^2 \leq \mathrm{E} \|X\|^2 $$",
        r"A symmetric matrix satisfies $$ A^T = A $$ and so $$ \nabla_a \, a^T A a = 2 A a $$",
        r"Because $A$ is symmetric, $$ X^T A a = a^T A X $$",
        r"By symmetry of $A$, $$ \mathrm{tr}(A \Sigma A) = \mathrm{tr}(A \Sigma A^T) $$",
        r"For idempotent matrices, $$ \mathrm{tr}(A A) = \mathrm{tr}(A) $$",
        r"$$ \mathrm{tr}(AB) = \mathrm{tr}(BA), \quad (AB)^{-1} = B^{-1} A^{-1}, \quad |AB| = |A| \, |B| $$",
        r"$$ \mathrm{Var}(X) = \mathrm{E}\left[ (X - \mu)^2 \right], \quad \mathrm{E}(aX) = a \mathrm{E}(X) $$",
        r"For independent numbers, $$ \mathrm{E}(aX) = \mathrm{E}(a) \mathrm{E}(X) $$",
        r"The entries are independent, hence $$ \mathrm{Var}\left( \sum_i X_i \right) = \sum_i \mathrm{Var}(X_i) $$",
    ],
}


@pytest.mark.parametrize(("given", "text"), [(given, text) for given, texts in LOOSE.items() for text in texts])
def test_not_flagged(check, given, text):
    steps = check(text, given, ".md")
    assert steps
    assert [step.message for step in steps if step.verdict in ("refuted", "invalid")] == []
