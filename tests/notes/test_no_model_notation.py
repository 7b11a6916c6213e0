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
    r"$$\sum_{i=1}^n (x_i - \bar x) w_i = 0 \cdot \sum_{i=1}^n w_i$$",
    r"$$\sum_{i=1}^{n_1} (x_i - \bar x) + \sum_{i=1}^{n} (x_i - \bar x)^2 = \sum_{i=1}^{n} (x_i - \bar x)^2$$",
    r"Let $\bar x = \sum_i w_i x_i$ be the weighted mean. $$\sum_{i=1}^n (x_i - \bar x) = 0$$",
    r"$$\sum_{i \in C_k} (x_i - \bar x) = 0$$",
    r"$$\sum_{j=1}^{n_i} (y_{ij} - \bar y) = 0$$",
    r"$$\sum_{t=2}^T (y_t - \bar y) = 0$$",
    r"$$\sum_{t=1}^T (y_{t-1} - \bar y) = 0$$",
    r"$$\sum_{t=1}^T y_{t-1} = \sum_{t=1}^T y_t$$",
    r"$$\sum_{j=1}^p \beta_j^2 = \beta^T\beta - \beta_0^2 + 1$$",
    r"Let $\beta \in \mathbb{R}^{p+1}$. $$\sum_{j=1}^p \beta_j^2 = \beta^T\beta$$",
    r"Let $x \in \mathbb{R}^{n}$ and $k < n$. $$\sum_{j=1}^k x_j^2 = \|x\|^2$$",
    r"$$\sum_{j=1}^k \lambda_j = \sum_{i=1}^p \lambda_i$$",
    r"$$\sum_{j=1}^k u_j u_j^T = UU^T + 0 \cdot \sum_{j=1}^p u_j u_j^T$$",
    r"$$E[\hat f(x) y] = \hat f(x) E[y]$$",
    r"$$E[\epsilon^T A \epsilon] = E[\epsilon]^T A E[\epsilon]$$",
    r"$$Var(\hat\beta^T x) = \hat\beta^T Var(x) \hat\beta$$",
    r"$$Var(x_0^T\hat\beta + \epsilon) = Var(\epsilon)$$",
    r"$$E[bY] = bE[Y]$$ where $b = (X'X)^{-1}X'Y$.",
    r"Let $b = (X'X)^{-1}X'y$ and $y = X\beta + \epsilon$. $$E[b'b] = b'b$$",
    r"Let $a = Y + Z$. $$E[aY] = aE[Y]$$",
    r"Let $w \sim N(0, I)$. $$E[w^Tx] = w^TE[x]$$",
    r"Let $\theta \sim N(0,1)$. $$Var(\theta + Y) = Var(Y)$$",
    r"The prior is $p(\theta)$. $$E[\theta^2] = E[\theta]^2$$",
    r"$$Var(\beta \mid y) = 0$$",
    r"$$E[\theta \mid y] = \theta$$",
    r"$$Var(\mu + e) = Var(e) + 0 \cdot Var(\mu) + Cov(\mu, e)$$",
    r"$$Var(\alpha_i + u_{it}) = Var(u_{it})$$ where $\alpha_i$ is a random effect.",
    r"Let $N$ be a random number of terms. $$E[\sum_{i=1}^N X_i] = \sum_{i=1}^N E[X_i]$$",
    r"$$E[S^2/\sigma^2] = S^2/\sigma^2$$",
    r"$$E[\bar X] = \bar X$$",
    r"$$Var(\bar X - \mu) = 0$$",
    r"$$E[s^2] = s^2$$",
    r"$$E[W] = W$$",
    r"$$E[g(X)Y \mid Z] = g(X)E[Y \mid Z]$$",
    r"$$E[E[Y \mid X] \mid Z] = E[Y \mid Z]$$",
    r"$$E[E[Y \mid X] \mid X, Z] = E[Y \mid X, Z]$$",
    r"$$E[XY \mid X > 0] = X E[Y \mid X > 0]$$",
    r"$$E[y_t y_{t-1} \mid y_{t-2}] = y_{t-1}E[y_t \mid y_{t-2}]$$",
    r"$$E[x_i u_j \mid x_j] = x_i E[u_j \mid x_j]$$",
    r"Assume $E[u_i \mid x_i] = 0$. $$E[u_i \mid X] = 0$$",
    r"Assume $E[u_i \mid x_i] = 0$. $$E[u_i x_j] = 0$$",
    r"Assume $E[u_t \mid x_t] = 0$. $$E[u_{t-1} x_t] = 0$$",
    r"Assume $E[x_i u_i] = 0$. $$E[u_i \mid x_i] = 0$$",
    r"Assume $E[u_i^2] = \sigma^2$. $$E[u_i^2 x_i^2] = \sigma^2 E[x_i^2]$$",
    r"Assume $E[u_i^2] = \sigma^2$. $$E[u_i u_j] = \sigma^2$$",
    r"Assume $Var(u_i) = \sigma^2$. $$E[u_i^2] = \sigma^2$$",
    r"Assume $Cov(u_i, u_j) = 0$. $$Var(u_i) = 0$$",
    r"$$\nabla_w (y - w^Tx)^2 \cdot y = 2 y(y - w^Tx) x$$",
    r"$$\frac{\partial}{\partial w} (\hat y - y) w = \hat y - y$$",
    r"$$\frac{\partial}{\partial \sigma} \sigma^2 = 1$$",
    r"$$\frac{\partial}{\partial \sigma^2} \log \sigma = \frac{1}{\sigma^2}$$",
    r"$$\frac{\partial}{\partial x_i} \sum_{j} x_j x_i = \sum_j x_j$$",
    r"$$\frac{\partial}{\partial \mu} \sum_i (x_i - \mu)^2 = -2(x_i - \mu)$$",
    r"$$\frac{\partial}{\partial x_1} \bar x \cdot x_1 = \bar x$$",
    r"$$\frac{\partial}{\partial \theta} E_\theta[X] \theta = E_\theta[X]$$",
    r"$$\nabla_\theta E_{x \sim p_\theta}[f(x) \theta] = E_{x \sim p_\theta}[f(x)]$$",
    r"$$\frac{\partial}{\partial \theta} \int p(x;\theta) \theta dx = \int p(x;\theta) dx$$",
    r"$$F(x+h) - F(x) = F h$$",
    r"$$L(\theta + \delta) = L(\theta) + L(\delta)$$",
    r"$$K(x - y) + K(y - x) = 0$$",
    r"$$\sigma(a + b) + \sigma(a - b) = \sigma(2a)$$",
    r"$$\sigma(-z) = -\sigma(z)$$",
    r"$$\psi(x - m) = -\psi(m - x)$$",
    r"$$G(x'\beta) + G(-x'\beta) = 0$$",
    r"$$\Lambda(x'\beta + c) = \Lambda(x'\beta) + \Lambda(c)$$",
    r"$$\gamma(h + 1) - \gamma(h - 1) = \gamma(2)$$",
    r"$$B(a + b) = B(b + a) + B(0) $$",
    r"$$\mathbb{1}(x > 0) + \mathbb{1}(x < 0) = 1$$",
    r"$$(x)_+ - (-x)_+ = 2(x)_+$$",
    r"$$\max(a, b) + c = \max(a + c, b)$$",
    r"$$\mathrm{sign}(ab) = a\,\mathrm{sign}(b)$$",
    r"$$\lfloor 2x \rfloor = 2\lfloor x \rfloor$$",
    r"$$\|2x\|_0 = 2\|x\|_0$$",
    r"$$\|x\|_A^2 = x^Tx$$",
    r"$$\langle x, y\rangle_A = x^Ty$$",
    r"$$A^{+}A = I$$",
    r"$$A^{-}A = I$$",
    r"$$(X^TX)^{-}X^TX = I$$",
    r"$$f^{-1}(x) f(x) = 1$$",
    r"$$F^{-1}(u) F(u) = 1$$",
    r"$$g^{-1}(\eta) g = \eta$$",
    r"$$\sin^{-1}(x) \sin(x) = 1$$",
    r"$$x^{(2)} = x \cdot x$$",
    r"$$a^{[l]} a^{[l]} = a^{[2l]}$$",
    r"$$w^{t+1} = w^t w$$ for the iterates of gradient descent.",
    r"$$\log_2 x = \log x$$",
    r"$$\log_{10} (e^x) = x$$",
    r"$$n! = n$$",
    r"$$1,000 - 1 = 0$$",
    r"$$5\% \cdot 100 = 500$$",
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
