"""Notes with no model: what is proved, what is never proved, what is doubted and what is not."""

# ruff: noqa: E501
import re

import pytest

from derive.notes.check import check_notes

# A letter for each step: proved, doubtful or assumed; "?" is neither proved nor doubtful, and "+" is not doubtful.
STEPS = [
    ("appp", r"Let $\mathbf{P}$ be an orthogonal projection matrix and $\mathbf{e} = (\mathbf{I} - \mathbf{P})\mathbf{Y}$. $$\mathbf{e}^T\mathbf{e} = \mathbf{Y}^T(\mathbf{I} - \mathbf{P})^T(\mathbf{I} - \mathbf{P})\mathbf{Y} = \mathbf{Y}^T(\mathbf{I} - \mathbf{P})\mathbf{Y} = \|\mathbf{Y}\|^2 - \|\mathbf{P}\mathbf{Y}\|^2$$"),
    ("aap", r"$P = P^2$ and $P = P^T$. $$(I-P)^T(I-P) = I - P$$"),
    ("p", r"$$\frac{\partial}{\partial \theta_j} \frac12 (\theta^T x - y)^2 = (\theta^T x - y) x_j$$"),
    ("p", r"$$\frac{\partial}{\partial \theta} \frac{1}{2m} \sum_{i=1}^m (\theta^T x^{(i)} - y^{(i)})^2 = \frac1m \sum_{i=1}^m (\theta^T x^{(i)} - y^{(i)}) x^{(i)}$$"),
    ("p", r"$$\prod_{i=1}^n \frac{1}{\sqrt{2\pi\sigma^2}} e^{-(y_i-\mu)^2/(2\sigma^2)} = (2\pi\sigma^2)^{-n/2} \exp\left(-\frac{1}{2\sigma^2}\sum_{i=1}^n (y_i-\mu)^2\right)$$"),
    ("p", r"$$\log \prod_{i=1}^n p^{y_i}(1-p)^{1-y_i} = \sum_{i=1}^n y_i \log p + (1-y_i)\log(1-p)$$"),
    ("p", r"$$\mbox{E}\{ (\hat{Y} - Y)^2 \} = \mbox{E}\{\hat{Y}^2\} - 2\mbox{E}\{\hat{Y} Y\} + \mbox{E}\{Y^2\}$$"),
    ("ap", r"$\rho = \frac{Cov(X,Y)}{\sqrt{Var(X)Var(Y)}}$ $$Corr(X,Y) = \rho$$"),
    ("p", r"$$\begin{pmatrix} 1 & x_1 \\ \vdots & \vdots \\ 1 & x_n \end{pmatrix}^T \begin{pmatrix} 1 & x_1 \\ \vdots & \vdots \\ 1 & x_n \end{pmatrix} = \begin{pmatrix} n & \sum x_i \\ \sum x_i & \sum x_i^2 \end{pmatrix}$$"),
    ("p", r"Let $X$ have mean $m$ and variance $v$. $$E[X^2] = v + m^2$$"),
    ("p", r"Let $u_1, \dots, u_n$ be i.i.d. with zero mean and variance $s^2$. $$E[(\sum_{i=1}^n u_i)^2] = n s^2$$"),
    ("p", r"Let $u_1, \dots, u_n$ be independent. $$Var(\sum_{i=1}^n u_i) = \sum_{i=1}^n Var(u_i)$$"),
    ("p", r"$$E[D Y + W \mid D = 1] = E[Y \mid D = 1] + E[W \mid D = 1]$$"),
    ("d", r"$$Var(X) = E[X^2] - E[X^2]$$"),
    ("ad", r"$$b = (X'X)^{-1}X'y$$ and $$c = (X'X)^{-1}Xz$$"),
    ("aad", r"With $U'U = I$ and $V'V = I$, $$U S V'V = S U$$"),
    ("d", r"$$ (AB)^T = A^T B^T $$"),
    ("?", r"$$ AB = BA $$"),
    ("?", r"$$ (A+B)^2 = A^2 + 2AB + B^2 $$"),
    ("p", r"$$ Var(X+Y) = Var(X) + Var(Y) + 2 Cov(X,Y) $$"),
    ("d", r"$$ Var(X+Y) = Var(X) + Var(Y) + Cov(X,Y) $$"),
    ("?", r"$$ E[XY] = E[X]E[Y] $$"),
    ("?", r"$$ Var(X+Y) = Var(X) + Var(Y) $$"),
    ("p", r"$$ Var(aX+b) = a^2 Var(X) $$"),
    ("d", r"$$ Var(aX+b) = a Var(X) $$"),
    ("pp", r"$$ Var(X) = E[(X - E[X])^2] = E[X^2] - (E[X])^2 $$"),
    ("app", r"Let $\mu = E[X]$. $$ E[(X-\mu)^2] = E[X^2 - 2\mu X + \mu^2] = E[X^2] - \mu^2 $$"),
    ("app", r"Let $E[X] = \mu$. $$ E[(X-\mu)^2] = E[X^2] - 2\mu E[X] + \mu^2 = E[X^2] - \mu^2 $$"),
    ("pp", r"$$ \sum_{i=1}^n (x_i - \bar x)^2 = \sum_{i=1}^n x_i^2 - 2\bar x \sum_{i=1}^n x_i + n \bar x^2 = \sum x_i^2 - n\bar{x}^2 $$"),
    ("p", r"$$ \sum_{i=1}^n (x_i - \bar x)(y_i - \bar y) = \sum_{i=1}^n (x_i - \bar x) y_i $$"),
    ("p", r"$$ \sum_{i=1}^n (x_i - \bar x) = 0 $$"),
    ("aappp", r"Let $X_1, \dots, X_n$ be independent with $E[X_i] = \mu$ and $Var(X_i) = \sigma^2$. $$ E\left[\frac1n \sum_{i=1}^n X_i\right] = \frac1n \sum_{i=1}^n E[X_i] = \frac1n n\mu = \mu $$"),
    ("aa+pp", r"Let $E[X_i] = \mu$ and $Var(X_i) = \sigma^2$. $$ Var(\frac1n \sum_{i=1}^n X_i) = \frac1{n^2} \sum_{i=1}^n Var(X_i) = \frac1{n^2} n\sigma^2 = \frac{\sigma^2}{n} $$"),
    ("appp", r"Let $H = X(X^TX)^{-1}X^T$. Then $H^2 = H$ and $(I-H)X = 0$, $$ (I-H)^T(I-H) = I - H $$"),
    ("app", r"Let $X$ be an $n \times p$ matrix and $H = X(X^TX)^{-1}X^T$. $$ tr(I_n - H) = n - tr(H) = n - p$$"),
    ("apd", r"Let $X$ be an $n \times p$ matrix and $H = X(X^TX)^{-1}X^T$. $$ tr(I_n - H) = n - tr(H) = n - p - 1$$"),
    ("apappp", r"$$ L(\theta) = \|y - X\theta\|^2 $$ $$\nabla_\theta L(\theta) = -2X^T(y - X\theta)$$ Setting this to zero, $$ X^T(y - X\theta) = 0 $$ $$X^T y - X^TX\theta = 0$$ $$X^TX\theta = X^Ty$$ $$\hat\theta = (X^TX)^{-1}X^Ty$$"),
    ("apd", r"The normal equations $$ X^T(y - X\hat\theta) = 0 $$ give $$X^TX\hat\theta = X^Ty$$ and so $$\hat\theta = (X^TX)X^Ty$$"),
    ("ppd?", r"$2/3 = 0.67$, $\sqrt{2} \approx 1.41$, $12 \cdot 4 = 46$ and $2/3 = 0.66$."),
    ("ap", r"$$\sigma(x) = \frac{1}{1+e^{-x}}$$ $$\frac{d}{dx}\sigma(x) = \sigma(x)(1-\sigma(x))$$"),
    ("ap", r"$$\sigma(x) = \frac{1}{1+e^{-x}}$$ $$\sigma'(x) = \sigma(x)(1-\sigma(x))$$"),
    ("app", r"$$ L(\lambda) = \prod_{i=1}^n \lambda e^{-\lambda x_i} $$ $$ \log L(\lambda) = \sum_{i=1}^n (\log\lambda - \lambda x_i) = n \log\lambda - \lambda\sum_{i=1}^n x_i$$"),
    ("aaap", r"$Y = X\beta + \epsilon$, with $\epsilon \sim N(0, \sigma^2 I)$. $$\hat\beta = (X'X)^{-1}X'Y$$ $$\hat\beta \sim N(\beta, \sigma^2 (X'X)^{-1})$$"),
    ("aaad", r"$Y = X\beta + \epsilon$, with $\epsilon \sim N(0, \sigma^2 I)$. $$\hat\beta = (X'X)^{-1}X'Y$$ $$\hat\beta \sim N(\beta, \sigma^2 (X'X))$$"),
    ("aap", r"$Y \sim N(X\beta, \sigma^2 I)$ $$\hat\beta = (X'X)^{-1}X'Y$$ $$Var(\hat\beta) = \sigma^2 (X'X)^{-1}$$"),
    ("pp", r"$$ \sum_{i=1}^n (y_i - x_i^T\beta)^2 = (y - X\beta)^T(y - X\beta) = \|y - X\beta\|^2$$"),
    ("p", r"$$ (A \otimes B)(C \otimes D) = AC \otimes BD $$"),
    ("p", r"$$ E[E[Y \mid X]] = E[Y] $$"),
    ("?", r"$$ E[Y \mid X] = E[Y] $$"),
    ("p", r"$$ E[g(X) Y \mid X] = g(X) E[Y \mid X] $$"),
    ("p", r"$$ p(y \mid \theta) p(\theta) / p(y) \cdot p(y) = p(\theta) p(y \mid \theta) $$"),
    ("app", r"$$p(\theta \mid y) \propto \exp(-\frac12 (\theta^2 - 2\theta y + y^2)) = \exp(-\frac12 (\theta - y)^2) \propto \exp(-\frac12 \theta^2 + \theta y)$$"),
    ("+p", r"$$\hat\beta = \arg\min_b (y - Xb)'(y - Xb) = \arg\min_b y'y - 2b'X'y + b'X'Xb$$"),
    ("aapp", r"$y = \beta_0 + \beta_1 x + u$ where $Cov(x, u) = 0$. $$Cov(x, y) = \beta_1 Var(x) + Cov(x, u) = \beta_1 Var(x)$$"),
    ("aap", r"$y_i = \beta_0 + \beta_1 x_i + u_i$. $$\hat\beta_1 = \frac{\sum_i (x_i - \bar x) y_i}{\sum_i (x_i - \bar x)^2} = \beta_1 + \frac{\sum_i (x_i - \bar x) u_i}{\sum_i (x_i - \bar x)^2}$$"),
    ("p", r"$$\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix} \begin{pmatrix} 1 \\ 1 \end{pmatrix} = \begin{pmatrix} 3 \\ 7 \end{pmatrix}$$"),
    ("d", r"$$\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix} \begin{pmatrix} 1 \\ 1 \end{pmatrix} = \begin{pmatrix} 3 \\ 8 \end{pmatrix}$$"),
    ("ap", r"Let $\mathbf{v}$ be an eigenvector, $A\mathbf{v} = \lambda \mathbf{v}$. Then $$A^2 \mathbf{v} = \lambda^2 \mathbf{v}$$"),
    ("aapp", r"$$\hat\beta = (\sum_{i=1}^n x_i x_i')^{-1} \sum_{i=1}^n x_i y_i$$ With $y_i = x_i'\beta + e_i$, $$\hat\beta - \beta = (\sum_{i=1}^n x_i x_i')^{-1} \sum_{i=1}^n x_i e_i = (\frac1n \sum_{i=1}^n x_i x_i')^{-1} \frac1n \sum_{i=1}^n x_i e_i$$"),
    ("aapp", r"Assume $y_i = x_i'\beta + e_i$ and $E[x_i e_i] = 0$. $$E[x_i y_i] = E[x_i x_i']\beta$$ so $$\beta = (E[x_i x_i'])^{-1} E[x_i y_i]$$"),
    ("app", r"Let $X_1, \dots, X_n$ be i.i.d. with $Var(X_i) = \sigma^2$. $$ Var(\frac1n \sum_{i=1}^n X_i) = \frac1{n^2} \sum_{i=1}^n Var(X_i) = \frac{\sigma^2}{n} $$"),
    ("p", r"If $X$ and $Y$ are independent, then $$Var(X - Y) = Var(X) + Var(Y)$$"),
    ("d", r"If $X$ and $Y$ are independent, then $$Var(X - Y) = Var(X) - Var(Y)$$"),
    ("?p", r"$$g \sim N(C C^{-1} g, C - C C^{-1} C) \sim N(g, 0)$$ with $C$ a matrix"),
    ("aap", r"$$W = a + b \text{Rent} + c \text{Total cost}$$ $$\text{Total cost} = \text{Rent} + \text{Food},$$ so $$W = a + (b + c) \text{Rent} + c \text{Food}$$"),
    ("p", r"$$\sum_{g \in G} \sum_{j=1}^{m_g} (u_{jg} + c_g) = \sum_{g \in G} \sum_{j=1}^{m_g} u_{jg} + \sum_{g \in G} m_g c_g$$"),
    ("p", r"$$\frac{\partial}{\partial w_2} \sum_i w_i^2 = 2 w_2$$"),
    ("p", r"$$\int q(z) \log \frac{r(z)}{q(z)} dz = \int q(z) \log r(z) dz - \int q(z) \log q(z) dz$$"),
]  # fmt: skip
FALSE = [
    r"$$E[Y \mid D = 1] = E[Y \mid D = 0]$$",
    r"Assume $E[u \mid D = 1] = 0$. $$E[2u] = 0$$",
    r"$$E[E[Y \mid D = 1]] = E[Y]$$",
    r"$$A \mathbf{y} = \mathbf{y} A$$",
    r"$$Q Q^T x = x$$ but note that it is not true that $Q Q^T = I$.",
    r"$x \sim N(m, S)$, so $$Ax \sim N(Am, A^T S A)$$",
    r"Let $A$ be a block diagonal matrix. $$A^T x = Ax$$",
    r"Let $U$ be an $n \times k$ orthogonal matrix. $$U U^T x = x$$",
    r"$$\int f(x) g(x) dx = \int f(x) dx \int g(x) dx$$",
    r"$$\int f(x) g(x) dx = g(x) \int f(x) dx$$",
    r"$$\int_0^1 f(x) dx = \int_0^2 f(x) dx$$",
    r"$$\sum_{i=1}^n x_i y_i = y_i \sum_{i=1}^n x_i$$",
    r"$$\sum_{i=1}^n x_i = n x_i$$",
    r"$$\sum_{i=1}^{n-1} x_i^2 = x^T x$$",
    r"$$\frac1n \sum_{i=1}^n x_i = \frac1m \sum_{i=1}^m x_i$$",
    r"$$(\sum_i x_i)^2 = \sum_i x_i^2$$",
    r"$$\sum_i \sum_j a_{ij} = \sum_i \sum_j a_{ii}$$",
    r"$$\sum_{i \in S} x_i = \sum_{i \in T} x_i$$",
    r"$$\sum x = n x$$",
    r"$$E[\log X] = \log E[X]$$",
    r"$$E[1/X] = 1/E[X]$$",
    r"$$E[X^2] = E[X]^2$$",
    r"$$E[x^T A x] = x^T A x$$",
    r"$$E_p[f(x)] = E_q[f(x)]$$",
    r"$$E[Y \mid X] = E[Y \mid Z]$$",
    r"$$E[g(X)] = g(E[X])$$",
    r"$$Var(Y \mid X) = Var(Y)$$",
    r"$$f(a + b) = f(a) + f(b)$$",
    r"$$\frac{\partial L}{\partial w} = 0$$",
    r"$$\frac{d}{dx} (x f(x)) = f(x)$$",
    r"$$\frac{d}{dx} (x + y^2) \cdot z = \frac{dz}{dx}$$",
    r"$$\|x\|_1^2 = x^T x$$",
    r"$$k(x, x') = k(x', x)$$",
    r"$$\mathbf{x}\mathbf{x}^T = \mathbf{x}^T\mathbf{x}$$",
    r"$$(\mathbf{x}\mathbf{x}^T)^{-1}\mathbf{x}\mathbf{x}^T = I$$",
    r"$$tr(AB) = tr(A) tr(B)$$",
    r"$$\max_x (f(x) + g(x)) = \max_x f(x) + \max_x g(x)$$",
    r"$$\sqrt{x^2} = x$$",
    r"$$\exp(A + B)^T = (\exp(A) \exp(B))^T$$",
    r"Let $X$ be an $n \times p$ matrix. $$(X^TX)^{-1}X^TX = I_n$$",
    r"Let $X$ be an $n \times p$ matrix. $$(X^TX)^{-1}X^T = X^{-1}$$",
    r"$p(x) = 2x$. Then $$p(y) = 2y$$",
    r"The matrix $X$ is random. $$E[(X'X)^{-1}] = (E[X'X])^{-1}$$",
    r"Assume $E[e] = 0$. Then $$E[e \mid X] = 0$$",
    r"It is easy if $A^TA = I$. In general $$A^TAx = x$$",
    'Suppose $A^TA = I$.\n\n# Next\n\n$$A^TAx = x$$',
    '::: example\nLet $B = I$.\n:::\n\n$$AB = BA$$',
    r"Suppose $a + b = 1$ and $a + b = 2$. Then $$(a + b)^2 = 7$$",
    r"We want to show that $(A+B)^T C = C^T A$. $$((A+B)^T C)^T = A^T C$$",
    r"Assume $Var(u) = \sigma^2 I$. Now suppose $Var(u) = \Omega$. $$Var(Au) = \sigma^2 A A^T$$",
    r"Let $b = A y$. Now let $b = \begin{cases} y \\ 0 \end{cases}$. $$b^T b = y^T A^T A y$$",
    r"$u_i^T u_j = 0$ if $i \neq j$. $$2 u_i^T u_j = 0$$",
    r"$$p(\theta \mid y) \propto \theta^2 y \propto \theta y$$",
]  # fmt: skip
LOOSE = [
    r"$$E[\mathbf{b}] = \mathbf{T} E[\mathbf{u}]$$",
    r"Let $X$ be an $n \times p$ matrix and $U$ a $p \times p$ matrix. The rotated data are $X' = XU$.",
    r"$X \sim N(\mu, \sigma)$. We get $$Var(2X) = 4\sigma^2$$",
    r"$X \sim \text{Exp}(\theta)$. We get $$E[X] = \theta$$",
    r"$X \sim \text{Gamma}(a, b)$. We get $$E[2X] = 2ab$$",
    r"$$Var(X\beta) = 0$$",
    r"$$(UDV^T)^T(UDV^T) = VDU^TUDV^T = VD^2V^T$$",
    r"$$\nabla_x x^T A x = 2 A x$$",
    r"$$e^T M^T M e = e^T M e$$",
    r"$$\sum_{i=1}^n (x_i - \bar x)^2 = \sum_{i=1}^n x_i^2$$",
    r"$$\sum_i x_i x_i^T = X X^T$$",
    r"$$\frac{\partial}{\partial \mathbf{x}} \mathbf{A}\mathbf{x} = \mathbf{A}^T$$",
    r"It is not true that $$(AB)^T = A^T B^T$$",
    r"$$E[X - \mu]^2 = E[X^2] - 2\mu E[X] + \mu^2$$",
    r"$$\theta = \theta - \alpha \nabla L(\theta)$$",
    r"$$(a + b)^2 = a^2 + 2ab + o(b) = a^2 + 2ab - o(b)$$",
    r"$0.05 \cdot 100 = 500$, $1/3 \cdot 0.33 = 0.1$, $1000/3 = 333$",
    '$$s = e^Te/n$$\n\n# Unbiased\n\n$$s = e^Te/(n-1)$$',
    r"$$H_0: (a + b)^2 = a^2 + ab + b^2$$",
    r"$$k(x, x') = (x - x')^2 = (x' - x)^2$$ with $A^T$, $B^T$, $C^T$, $D^T$, $U^T$, $V^T$, $W^T$, $A^T$, $B^T$, $C^T$",
]  # fmt: skip


def checked(text, name="unsaved.md"):
    steps = check_notes(name, text=text)
    assert not [step.message for step in steps if "itself failed" in step.message]
    return steps


@pytest.mark.parametrize(("expected", "text"), STEPS)
def test_verdicts(expected, text):
    found = "".join(step.verdict[0] for step in checked(text))
    assert re.fullmatch(expected.replace("?", "[au]").replace("+", "[aup]"), found)


@pytest.mark.parametrize("text", FALSE)
def test_what_a_reader_would_call_false_is_not_proved(text):
    assert [step for step in checked(text) if text[step.column - 1 :].count("$$") or step.line > 1][
        -1
    ].verdict != "proved"


@pytest.mark.parametrize("text", LOOSE)
def test_what_may_be_meant_is_not_doubted(text):
    assert not {step.verdict for step in checked(text)} & {"doubtful", "refuted", "invalid"}


@pytest.mark.parametrize(
    "line",
    [
        r"(\mathbf{A}\mathbf{B})^\top = \mathbf{A}^\top \mathbf{B}^\top", r"(a - b)^2 = a^2 + 2ab + b^2",
        r"(a + b)^2 = a^2 - 2ab + b^2", r"(a + b)^2 = a^2 + ab + b^2", r"Var(aX) = a Var(X)", r"Var(X) = E[X^2] - E[X^2]", r"12 \cdot 4 = 46",
        r"((A + B) D)^{-1} = D^{-1} \left( A + B \right)", r"\nabla_b \|y - Xb\|^2 = 2X'(y - Xb)",
        r"\frac{a}{b} + \frac{a}{c} = \frac{bc}{a(b + c)}", r"(u + v)'A(u + v) = (u + v)A u + (u + v)'A v",
    ],
)  # fmt: skip
def test_a_repair_put_in_its_span_is_proved(line):
    text = rf"\[ {line} \]"
    (step,) = checked(text, "unsaved.tex")
    span = step.repair.span
    mended = text[: span.column - 1] + step.repair.text + text[span.end_column - 1 :]
    assert (step.verdict, [each.verdict for each in checked(mended, "unsaved.tex")]) == ("doubtful", ["proved"])


def test_a_repair_of_what_a_macro_wrote_has_no_span():
    (step,) = checked(r"\newcommand{\sq}{a^2 + ab + b^2} \[ (a + b)^2 = \sq \]", "unsaved.tex")
    assert (step.verdict, step.repair.span) == ("doubtful", None)


def test_a_step_has_its_place_its_text_its_shapes_and_what_it_rests_on():
    text = "Let $X$ be an $n \\times p$ matrix, and $G = X'X$.\n\\begin{align} G' &= (X'X)' \\\\\n &= X'X \\end{align}"
    _, first, second = checked(text, "unsaved.tex")
    assert (first.tex, first.span[1:], first.rests_on) == ("G' = (X'X)'", (2, 15, 2, 27), [1])
    assert (second.tex, second.span[1:], second.shapes) == ("(X'X)' = X'X", (3, 3, 3, 8), {"X": "n × p matrix"})


def test_an_unread_step_has_its_cause_and_the_directive_that_helps():
    text = r"$$(UDV^T)^T = VDU^T$$"
    (step,) = checked(text)
    assert (step.verdict, step.cause) == ("unread", "it may hold if a matrix is symmetric")
    assert checked(f"<!-- derive: {step.directive} -->\n{text}")[-1].verdict == "proved"


def test_a_missing_transpose_is_found_by_shapes_alone():
    *_, step = checked(r"With $(b - c)'X'y$ known, $$q = (b - c)X'X(b - c)$$")
    assert (step.verdict, step.repair.text) == ("doubtful", "(b - c)'")


def test_a_slip_is_reported_once_and_later_steps_go_on_from_its_repair():
    steps = checked(r"$$f = (a + b)^2 = a^2 + ab + b^2 = a(a + 2b) + b^2$$")
    assert [step.verdict for step in steps] == ["assumed", "doubtful", "undecided"]
