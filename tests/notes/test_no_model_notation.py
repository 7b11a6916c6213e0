"""Notes with no model: notation that goes without saying, and its near misses."""

# ruff: noqa: E501
import re

import pytest

from tests.notes.test_no_model import checked

PROVED = [
    r"$$\frac{\Gamma(\alpha+1)}{\Gamma(\alpha)} = \alpha$$",
    r"Let $\Omega^{-1} = P'P$. $$(PX)'(PX) = X'\Omega^{-1}X$$",
    r"Take noises, with $u$ and $v$ uncorrelated. $$Var(u + v) = Var(u) + Var(v)$$",
    r"Observe $x_1, \dots, x_n$. $$\sum_i x_i = n \bar x$$",
    r"$$\frac1n \sum_{i=1}^n (x_i - \bar x)(y_i - \bar y) = \overline{xy} - \bar x \bar y$$",
    r"$$\sum_{t=1}^T (x_{it} - \bar x_i) = 0$$",
    r"$$MSE(\hat\theta) = Var(\hat\theta) + Bias(\hat\theta)^2$$",
    r"$$\mathrm{logit}(p) = \log p - \log(1-p)$$",
    r"$$E[(X - \mu_X)(Y - \mu_Y)] = E[XY] - \mu_X \mu_Y$$",
    r"$$Var(X + Y) = \sigma_X^2 + \sigma_Y^2 + 2\sigma_{XY}$$",
    r"$$\log N(x \mid m, s^2) = -\frac12 \log(2\pi s^2) - \frac{(x-m)^2}{2s^2}$$",
    r"Let $y_t = y_{t-1} + u_t$. $$\Delta y_t = u_t$$",
    r"$$\Phi(z) - \Phi(-z) = 2\Phi(z) - 1$$",
    r"$$P(X > c) = 1 - P(X \le c)$$",
    r"Let $X \perp Y$. $$E[XY] = E[X]E[Y]$$",
    r"Let $X$ be independent of $Y$. $$Var(X + Y) = Var(X) + Var(Y)$$",
    r"Let $u_t \sim WN(0, \sigma^2)$. $$Var(u_t + c u_{t-1}) = (1 + c^2)\sigma^2$$",
    r"Let $u \sim (0, \sigma^2)$. $$E[u^2] = \sigma^2$$",
    r"Let $v$ be a unit vector. $$(vv^T)(vv^T) = vv^T$$",
    r"$$\|Qx\|^2 = \|x\|^2$$ with $Q$ orthogonal.",
    r"$$(x - m)^T \Sigma^{-1} (x - m) = x^T\Sigma^{-1}x - 2m^T\Sigma^{-1}x + m^T\Sigma^{-1}m$$",
    r"$$\left(\sum_{i=1}^n x_i\right)^2 = \sum_{i=1}^n x_i^2 + \sum_{i \ne j} x_i x_j$$",
    r"$$\sum_1^N (x_i + 1) = N + \sum_1^N x_i$$",
    r"$$\prod_{i=1}^n a_i b_i = \prod_{i=1}^n a_i \prod_{i=1}^n b_i$$",
    r"$$\sum_{i=1}^{n+1} x_i = \sum_{i=1}^n x_i + x_{n+1}$$",
    r"$$\sum_{j=0}^p b_j = b_0 + \sum_{j=1}^p b_j$$",
    r"$$\sum_{j=0}^\infty s r^{2j} = \frac{s}{1 - r^2}$$",
    r"$$\arg\max_w -\frac{1}{2\sigma^2} \|y - Xw\|^2 = \arg\min_w \|y - Xw\|^2$$",
    r"$$\arg\max_\theta p(x \mid \theta) = \arg\max_\theta \log p(x \mid \theta)$$",
    r"$$P(-z \le \frac{m - \mu}{\sigma} \le z) = P(m - z\sigma \le \mu \le m + z\sigma)$$",
    r"$$\sum_{i=1}^k \sum_{j=1}^{n_i} (y_{ij} - \bar y_i) = 0$$",
    r"$$\frac{\partial}{\partial \theta} \log f(\theta) = \frac{1}{f(\theta)} \frac{\partial f(\theta)}{\partial \theta}$$",
    r"$$\int q(z) (\log r(z) + c) dz = E_q[\log r(z)] + c$$",
    r"Suppose $A_n \to_p A$ and $z_n \to_d N(0, V)$. $$A_n z_n \to_d N(0, AVA')$$",
    r"Let $\mathrm{plim}\, a_n = a$ and $\mathrm{plim}\, b_n = b$. $$\mathrm{plim}\, (a_n b_n) = ab$$",
    r"$$M = I - \frac1n \mathbf{1}\mathbf{1}^T$$ $$M^2 = M$$",
    r"Let $X_i \sim N(\mu, \sigma^2)$, where $X_1, \dots, X_n$ are independent. $$\sum_{i=1}^n X_i \sim N(n\mu, n\sigma^2)$$",
    r"Suppose $\frac1n X'X \to_p Q$ and $\frac1n X'e \to_p 0$. $$(X'X/n)^{-1} (X'e/n) \to_p 0$$",
    r"Let $X_1, \dots, X_n \overset{iid}{\sim} N(\mu, \sigma^2)$. $$\bar X \sim N(\mu, \sigma^2/n)$$",
    r"$$w \to_d A \cdot N(0, V) = N(0, AVA')$$",
]  # fmt: skip
NOT_PROVED = [
    r"$$\frac1n \sum_{i=1}^n x_i y_i = \bar x \bar y$$",
    r"$$\sum_{i=1}^n (x_{it} - \bar x_i) = 0$$",
    r"$$P(X > c) = 1 - P(X < c)$$",
    r"Let $u_t \sim WN(0, \sigma^2)$. $$E(u_t^2 u_{t-1}^2) = \sigma^4$$",
    r"$$\sum_{j=0}^p b_j = \sum_{j=1}^p b_j$$",
    r"$$\sum_{j=1}^\infty r^{j} = \frac{1}{1 - r}$$",
    r"$$\arg\max_w \|y - Xw\|^2 = \arg\min_w \|y - Xw\|^2$$",
    r"$$\arg\min_w c \|y - Xw\|^2 = \arg\min_w \|y - Xw\|^2$$",
    r"$$P(-z \le \frac{m - \mu}{\sigma} \le z) = P(m + z\sigma \le \mu \le m - z\sigma)$$",
    r"$$P(aX \le a c) = P(X \le c)$$",
    r"Suppose $A_n \to_p A$ and $z_n \to_d N(0, V)$. $$A_n z_n \to_d N(0, A'VA)$$",
    r"Let $X_i \sim N(\mu, \sigma^2)$. $$\sum_{i=1}^n X_i \sim N(n\mu, n\sigma^2)$$",
    r"Let $E[X_i] = \mu$. $$E[X_{(1)}] = \mu$$",
    r"$$E[E[D] Y \mid D = 1] = E[Y \mid D = 1]$$",
    r"Let $X$ and $Y$ be independent given $Z$. $$E[XY] = E[X]E[Y]$$",
    r"Let $X_1, \dots, X_n$ be drawn without replacement, with mean $m$ and variance $v$. $$Var(\sum_{i=1}^n X_i) = nv$$",
    r"Let $X_1, \dots, X_n$ be pairwise independent. $$E[X_1 X_2 X_3] = E[X_1]E[X_2]E[X_3]$$",
    r"Let $A$ be a nearly symmetric matrix. $$A^T x = Ax$$",
    r"$$E[\hat\beta Y] = \hat\beta E[Y]$$",
    r"$$E_t[y_{t+1}] = E[y_{t+1}]$$",
    r"Let $Var(u \mid X) = s$. $$Var(u) = s$$",
    r"$$\det(cA) = c \det(A)$$",
    r"$$|\sigma^2 V| = \sigma^2 |V|$$",
    r"$$\frac12 AB = \frac12 BA$$",
    r"$$\|x + y\|^2 = \|x\|^2 + \|y\|^2 + 2xy$$",
    r"$$\|x\| \|y\| = \|xy\|$$",
    r"$$(X'X)^{-1} = X^{-1} X^{-T}$$",
    r"Let $u = x^2$. $$\frac{d}{dx} (u x) = u$$",
    r"Let $A$ be an $n \times p$ matrix. $$\|A\|_2^2 = tr(A^TA)$$",
    r"$A^TA = I$ is false. $$A^TAx = x$$",
    r"Let $x_i$ be random. $$E[\bar x u] = \bar x E[u]$$",
    r"Suppose $\frac1n X'X \to_p Q$. $$(X'X/n)^{-1} (X'e/n) \to_p 0$$",
]  # fmt: skip
RIGHT_OR_SLIPPED = [
    r"For a Bernoulli variable $X \sim \text{Bernoulli}(p)$, $$\mathrm{Var}(X) = «p(1-p)¦p(1+p)»$$",
    r"Let $Y \sim \text{Poisson}(\lambda)$. $$E[Y^2] = «\lambda + \lambda^2¦\lambda - \lambda^2»$$",
    r"$$\ell(\theta) = \sum_{i=1}^n y_i \log \sigma(\theta^T x_i) + (1-y_i)\log(1-\sigma(\theta^T x_i))$$ where $\sigma(z) = 1/(1+e^{-z})$. Then $$\nabla_\theta \ell(\theta) = \sum_{i=1}^n (y_i «-¦+» \sigma(\theta^T x_i)) x_i$$",
    r"$$\bar R^2 = 1 - \frac{RSS/(n-k)}{TSS/(n-1)}$$ With $R^2 = 1 - RSS/TSS$, $$\bar R^2 = 1 - «\frac{n-1}{n-k}¦\frac{n-k}{n-1}»(1-R^2)$$",
    r"$$\mathrm{Cov}(aX + b, cY + d) = «ac¦a^2c»\,\mathrm{Cov}(X, Y)$$",
    r"$$\mathrm{Var}\left(\sum_{i=1}^n a_i X_i\right) = \sum_{i=1}^n\sum_{j=1}^n «a_i a_j¦a_i a_i» \mathrm{Cov}(X_i, X_j)$$",
    r"$$M_X(t) = e^{\mu t + \sigma^2t^2/2}$$ $$M_X'(t) = (\mu + «\sigma^2 t¦\sigma^2 t^2») e^{\mu t + \sigma^2 t^2/2}$$",
    r"$$\binom{n}{y}\pi^y(1-\pi)^{n-y} = \exp\left\{y\log\frac{\pi}{1-\pi} «+¦-» n\log(1-\pi) + \log\binom ny\right\}$$",
    r"Let $w_i = (x_i - \bar x)/\sum_j (x_j - \bar x)^2$. $$\sum_i w_i x_i = «1¦0»$$",
    r"$$\frac{d}{dx}\log\Phi(x) = «\frac{\phi(x)}{\Phi(x)}¦\frac{\Phi(x)}{\phi(x)}»$$",
    r"$$x^TAx = \sum_{i=1}^n\sum_{j=1}^n «A_{ij}x_ix_j¦A_{ij}x_ix_i»$$",
]  # fmt: skip


@pytest.mark.parametrize(("version", "verdict"), [(r"\1", "proved"), (r"\2", "doubtful")])
@pytest.mark.parametrize("text", RIGHT_OR_SLIPPED)
def test_a_step_is_proved_and_its_slip_doubted(text, version, verdict):
    assert checked(re.sub("«(.*)¦(.*)»", version, text))[-1].verdict == verdict


@pytest.mark.parametrize("text", PROVED)
def test_the_last_step_is_proved(text):
    assert checked(text)[-1].verdict == "proved"


@pytest.mark.parametrize("text", NOT_PROVED)
def test_the_last_step_does_not_follow(text):
    assert checked(text)[-1].verdict != "proved"


@pytest.mark.parametrize(("words", "warned"), [("has full column rank", False), ("has full row rank", True)])
def test_an_inverse_is_taken_for_granted_unless_the_words_give_it(words, warned):
    assert bool(checked(f"Assume that $X$ {words}. $$H = X(X'X)^{{-1}}X'$$ $$HX = X$$")[-1].warnings) == warned


@pytest.mark.parametrize("words", ["is wrong in general", "is false", "does not hold", "is not always true"])
def test_a_statement_that_is_called_false_raises_no_alarm(verdicts, words):
    assert verdicts("$(X'X)^{-1} = X^{-1} X^{-T}$.") == ["invalid"]
    assert verdicts(f"$(X'X)^{{-1}} = X^{{-1}} X^{{-T}}$ {words}.") == ["unread"]
    assert "doubtful" not in verdicts(f"$(AB)^T = A^T B^T$ {words}.", given=None)
