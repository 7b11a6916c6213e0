"""Where a supposition ends, and where the notes part from the model."""

import pytest

SUPPOSE, SQUARE = "Suppose $AB = BA$.", "We have $$(A+B)^2 = A^2 + 2AB + B^2.$$"
FIT = r"Let $b = (X'X)^{-1}X'y$."

BLOCKS = [
    (".tex", r"\begin{theorem}%s\end{theorem}"), (".tex", r"\begin{example*}%s\end{example*}"),
    (".tex", r"\newtheorem{satz}{Satz}\begin{satz}%s\end{satz}"), (".tex", r"\begin{proof}%s\end{proof}"),
    (".tex", r"\begin{definition}%s\end{definition}"), (".tex", r"\caption[short]{%s}"), (".tex", r"\footnote{%s}"),
    (".tex", r"\noindent{\bf Example 2.} %s \hfill$\square$"), (".tex", r"\section{A}%s\section{B}"),
    (".qmd", "::: {#thm-a}\n## Title\n%s\n:::"), (".qmd", "::: example\n%s\n:::"), (".qmd", "![%s](a.png)"),
    (".qmd", "[^a]: %s"), (".Rmd", "```{example}\n%s\n```"), (".md", "```{prf:lemma}\n%s\n```"),
    (".md", "```{figure} a.png\n%s\n```"), (".md", '<div class="theorem">\n%s\n</div>'),
    (".md", "> **Theorem.** %s"), (".md", "**Example 1:** %s\n\n**Theorem 2.**"),
    (".md", "<h2>A</h2>\n\n%s\n\n<h2>B</h2>"),
    (".md", "A\n---\n%s\n\nB\n==="),
]  # fmt: skip


@pytest.mark.parametrize(("suffix", "block"), BLOCKS)
def test_a_supposition_holds_in_its_block_and_ends_with_it(verdicts, suffix, block):
    inside = block % f"{SUPPOSE} Then $A^2B = BA^2$."
    assert verdicts(f"{inside}\n\n{SQUARE}", "square", suffix) == ["assumed", "proved", "refuted"]


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (".tex", r"\begin{lemma}%s\end{lemma} It is easy. \begin{proof}%s\end{proof}"),
        (".tex", r"\begin{exercise}%s\end{exercise}\begin{solution}%s\end{solution}"),
        (".tex", r"%s \begin{theorem}%s\end{theorem}"), (".tex", r"\begin{assumption}%s\end{assumption} %s"),
        (".tex", r"%s A note\footnote{on nothing}. %s"), (".qmd", "%s\n\n::: {#thm-a}\n## Title\n%s\n:::"),
        (".md", "## Theorem\n%s\n\n## Proof\n%s"), (".md", "**Theorem:** %s\n\n**Proof:** %s"),
    ],
)  # fmt: skip
def test_where_it_still_holds(verdicts, suffix, text):
    assert verdicts(text % (SUPPOSE, SQUARE), "square", suffix) == ["assumed", "proved"]


@pytest.mark.parametrize(
    "text",
    [
        "They commute if $AB = BA$. %s", "It is easy when $B = I$. %s", "For $B = I$ it is easy. %s",
        rf"{SUPPOSE} That is rare. Otherwise it is harder. %s", rf"{SUPPOSE} Now drop this assumption. %s",
        rf"\begin{{frame}}{SUPPOSE}\end{{frame}} %s", rf"\section{{A}}{SUPPOSE}\subsection{{B}} %s",
        r"\begin{frame}Take $n = 1$.\end{frame} %s", "For example, take $B = I$. It is easy. %s",
        "It can happen (take $n = 1$). %s", rf"\paragraph{{A}}{SUPPOSE}\paragraph{{B}} %s",
        rf"\begin{{enumerate}}\item {SUPPOSE} \item %s\end{{enumerate}}",
        r"\section{A}Throughout we assume $AB = BA$.\section{B} %s",
        rf"\begin{{lemma}}{SUPPOSE}\end{{lemma}}\begin{{proof}}[Proof of Theorem 1] %s\end{{proof}}",
        rf"\begin{{lemma}}{SUPPOSE}\end{{lemma}}\begin{{corollary}} %s\end{{corollary}}",
    ],
)  # fmt: skip
def test_where_a_reader_might_keep_it_in_mind_it_excuses_and_does_not_prove(verdicts, text):
    assert verdicts(text % SQUARE, "square") == ["assumed", "unread"]


@pytest.mark.parametrize(
    "words", ["They are numbers if $n = 1$.", "The plot has $n = 1$.", "When $n = 1$, all is easy."]
)
def test_a_size_given_in_passing_is_forgotten(verdicts, words):
    assert verdicts(f"{words} {SQUARE}", "square") == ["assumed", "refuted"]


def test_a_condition_reaches_its_consequence(verdicts):
    claim = "$(A+B)^2 = A^2 + 2AB + B^2$"
    for text in ("If $n = 1$, then %s.", "It is easy if $n = 1$. In this case %s.", "Let $n = 1$. It is easy. So %s."):
        assert verdicts(text % claim, "square") == ["assumed", "proved"]


def test_a_special_value_of_a_new_name_ends_too(verdicts):
    example, claim = r"\begin{example}Let $C = I$. Then $AC = CA$.\end{example}", " So $$AC = CA$$ "
    assert verdicts(example + claim, "square") == ["assumed", "proved", "unread"]
    assert verdicts(claim + example, "square") == ["unread", "assumed", "proved"]
    assert verdicts("It is easy if $C = I$." + claim, "square") == ["assumed", "unread"]
    assert verdicts(r"\begin{theorem}Let $C = A^2$.\end{theorem}" + claim, "square") == ["assumed", "proved"]


def test_a_letter_gets_its_meaning_back_after_an_example(verdicts):
    example = r"\begin{example}Let $A = \begin{pmatrix} 1 & 2 \\ 2 & 1 \end{pmatrix}$. So $A'A = AA'$.\end{example}"
    assert verdicts(example + " So $$A'A = AA'$$", "square") == ["assumed", "proved", "refuted"]


def test_a_second_estimator_under_the_same_name(verdicts):
    ridge = r"\section{Ridge} The solution is $$b = (X'X + \sigma I)^{-1}X'y.$$"
    claims = r" So $$E(b) = (X'X + \sigma I)^{-1}X'X\beta$$ and $$E(b) = (X'X + \sigma I)^{-1}\beta$$"
    assert verdicts(FIT + ridge + claims) == ["assumed", "assumed", "proved", "refuted"]


@pytest.mark.parametrize(
    ("words", "claim"),
    [
        (r"Ridge gives $$b = (X'X + \lambda I)^{-1}X'y.$$", r"E(b) = \beta"),
        (r"\section{Lasso} $$b = \arg\min_c f(c).$$", r"E(b) = \beta"),
        (r"Let $X$ be an $n \times p$ random matrix.", "E[(X'X)^{-1}] = (E[X'X])^{-1}"),
        (r"The stochastic matrix $X$ is observed. \section{Next}", r"Var(y \mid X) = Var(y)"),
        ("We turn to a random design.", r"E(y) = X\beta"),
        ("The rows $x_i$ are i.i.d.", "E(X'X) = X'X"),
        (r"The prior is $\beta \sim N(0, I)$.", r"E(\beta) = \beta"),
        (r"Now suppose $Var(\varepsilon) = 2\sigma^2 I$.", r"Var(y) = \sigma^2 I"),
        (r"Now suppose $\varepsilon \sim N(0, V)$.", r"Var(y) = \sigma^2 I"),
        (r"Suppose $y = X\beta + Z\gamma + \varepsilon$.", r"E(y) = X\beta"),
        ("Now the errors are heteroskedastic.", r"Var(y) = \sigma^2 I"),
        ("Suppose $n < p$.", r"\mathrm{rank}(X'X) = p"),
    ],
)
def test_the_model_proves_nothing_that_the_notes_have_taken_back(verdicts, words, claim):
    assert verdicts(f"{FIT} So $${claim}$$")[-1] == "proved"
    *_, taken_back, algebra = verdicts(f"{FIT} {words} So $${claim}.$$ Also $$(X'X)' = X'X$$")
    assert (taken_back, algebra) == ("unread", "proved")


@pytest.mark.parametrize(
    "words",
    [
        "Here $X$ is not random.", "The regressors are non-stochastic.", "There is no autocorrelation.",
        r"\begin{example}Let $X$ be random.\end{example}", "First $X$ is random. Now $X$ is fixed.",
    ],
)  # fmt: skip
def test_words_that_leave_the_model_as_it_is(verdicts, words):
    assert verdicts(rf"{words} So $$Var(y) = \sigma^2 I$$") == ["proved"]


@pytest.mark.parametrize("link", [r" $$\implies %s$$", " so that $$%s$$", " and hence $%s$.", ". Hence $%s$."])
def test_what_is_drawn_from_an_equation_must_follow_from_it(verdicts, link):
    text = r"Setting the gradient to zero, $$X'X\beta = X'y$$" + link
    assert verdicts(text % r"\beta = (X'X)^{-1}X'y") == ["assumed", "proved"]
    assert verdicts(text % r"\beta = X'y") == ["assumed", "refuted"]


def test_one_stray_letter_is_a_slip_and_no_condition(verdicts):
    assert verdicts("$$AB = BB$$", "square") == verdicts("$$A = Aa$$", "square") == ["refuted"]
    assert verdicts("Suppose $$AB = BB$$", "square") == ["assumed"]


def test_a_restated_model_excuses_no_later_slip(verdicts):
    model = r"Assume $y = X\beta - \varepsilon$."
    square = r"\[ (y - X\beta)'(y - X\beta) = -(y - X\beta)'(y - X\beta) \]"
    assert verdicts(f"{model} {square}")[-1] == verdicts(rf"{model} \subsection{{Later}} {square}")[-1] == "refuted"


def test_a_slip_is_not_taken_as_a_hypothesis_for_its_look(verdicts):
    assert verdicts(r"Let $W = V^{-1}$. Substituting $W = V$ eases the notation.", "weighted")[-1] == "refuted"
    assert verdicts(r"Let $W = V^{-1}$. Substituting $W = I$ eases the notation.", "weighted")[-1] == "assumed"


def test_a_premise_on_indices_qualifies_what_it_implies(check):
    (step,) = check(r"\[ i \ne j \Longrightarrow \mathrm{Cov}(\varepsilon_i, \varepsilon_j) = 0 \]")
    assert step.verdict == "proved"
