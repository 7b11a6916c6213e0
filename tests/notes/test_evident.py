"""With a model, a step that one usual slip parts from a theorem is refuted, whatever else might have excused it."""

import pytest

FIT = r"$$ \hat\beta = (X'X)^{-1} X'y $$ "
EXCUSES = [
    "Assume the design is balanced. Hence", "Assuming that the design is balanced, we have",
    "The columns are orthonormal. Hence", r"It is easy if $\beta = 0$. In general,", "It does so when we multiply:",
    r"Suppose $X \perp X$. Hence", "The estimate satisfies",
]  # fmt: skip
STEPS = [
    (r"(y - X\beta)'(y - X\beta) = y'y - 2y'X\beta + \beta'X'X\beta", "- 2", "+ 2"),
    (r"Var(\hat\beta) = \sigma^2 (X'X)^{-1}", "^{-1}", ""),
    (r"Var(X'y) = \sigma^2 X'X", "^2", ""),
    (r"\|y - X\hat\beta\|^2 / \sigma^2 \sim \chi^2(n - p)", "n - p", "n"),
    (r"\varepsilon'\varepsilon + y'\varepsilon = (\varepsilon + y)'\varepsilon", r"y)'\varepsilon", "y)'y"),
    (r"\varepsilon'\varepsilon = \sum_{i=1}^n \varepsilon_i^2", "_i^2", "_i"),
]


@pytest.mark.parametrize("words", EXCUSES)
@pytest.mark.parametrize(("step", "right", "wrong"), STEPS)
def test_no_words_excuse_it(verdicts, words, step, right, wrong):
    assert verdicts(f"{FIT}\n\n{words} $$ {step} $$")[-1] == "proved"
    assert verdicts(f"{FIT}\n\n{words} $$ {step.replace(right, wrong)} $$")[-1] == "refuted"


@pytest.mark.parametrize(
    ("given", "text"),
    [
        ("square", r"Assuming that they commute, we have $$(AB)' = A'B'$$"),
        ("square", r"Assuming symmetry, we have $$(AB)' = B'A$$"),
        ("square", r"Assuming a projection, we have $$tr(A^2 B) = tr(BA)$$"),
        ("regression", r"Assuming unit variance, we have $$Var(X'y) = X'X$$"),
        ("regression", r"It is not so that $$Var(X'y) = \sigma X'X$$"),
        ("regression", r"$$s = y'y/n$$ One also uses $$t = 2s$$ where $s = y'y/(n - 1)$."),
        ("regression", r"$$G = X'X$$ Now let $$G = (X'X)^{-1}$$"),
    ],
)
def test_a_difference_that_may_be_meant_is_not_evident(verdicts, given, text):
    assert "refuted" not in verdicts(text, given)


@pytest.mark.parametrize("stated", [r"y = X\beta - \varepsilon", r"\varepsilon \sim N(0, \sigma I)"])
@pytest.mark.parametrize("words", ["Consider the model", r"\begin{theorem} Assume the model"])
def test_the_model_is_restated_with_a_slip(verdicts, words, stated):
    assert verdicts(f"{words} $${stated}$$" + r"\end{theorem}" * ("theorem" in words)) == ["refuted"]


@pytest.mark.parametrize(
    "text",
    [
        r"$$G = X'X + \sigma I$$ It is $$G\beta = X'X\beta + \sigma\beta$$ with $$G = X'X - \sigma I$$",
        r"$$p(y) = \exp(-\|y - X\beta\|^2)$$ So $$p(y) = \exp(-y'y - 2y'X\beta - \beta'X'X\beta)$$",
    ],
)
def test_a_definition_is_restated_with_a_slip(verdicts, text):
    assert verdicts(text)[-1] == "refuted"


@pytest.mark.parametrize("line", [1, 3, 4])
def test_of_a_result_and_its_proof_the_line_that_the_rest_disagrees_with_is_refuted(check, line):
    lines = [
        r"\begin{theorem} $$b = (X'X)^{-1} X'y$$ \end{theorem}",
        r"\begin{proof} The equation $$X'Xb = X'y$$ holds, so",
        r"$$b = (X'X)^{-1} X'y$$",
        r"and $$Var(b) = \sigma^2 (X'X)^{-1}$$ \end{proof}",
    ]
    lines[line - 1] = lines[line - 1].replace("^{-1}", "")
    assert [step.line for step in check("\n".join(lines)) if step.verdict == "refuted"] == [line]


def test_a_penalty_is_no_unknown_of_a_system(verdicts):
    declared = "% derive: declare\n% t: positive\n\n" + r"$$\hat\beta = (X'X + tI)^{-1} X'y$$ Setting it to zero, "
    assert verdicts(declared + r"$$X'y = X'X\hat\beta + t\hat\beta$$")[-1] == "proved"
    assert verdicts(declared + r"$$0 = 2X'X\hat\beta - 2X'y + t\hat\beta$$")[-1] == "refuted"


def test_an_operator_that_is_not_read_does_not_make_the_letters_foreign(verdicts):
    assert verdicts(FIT + r"So $$\hat\beta = X'X X'y = \arg\min_b f(b)$$")[1] == "refuted"


def test_a_condition_that_we_assume_is_for_its_sentence(verdicts):
    text = r"If we assume that $AB = BA$, then $A^2B = BA^2$. We always have $$(A+B)^2 = A^2 + 2AB + B^2$$"
    assert verdicts(text, "square") == verdicts(text, None) == ["assumed", "proved", "unread"]


def test_a_missing_transpose_has_a_quick_fix(check):
    (step,) = check("$$(A+B)^T A = A^T A + B A$$", "square")
    assert (step.verdict, step.repair.text) == ("refuted", "B^T")


def test_what_the_words_give_is_not_taken_for_granted(check):
    claim = r"Then $$(B'B)^{-1} B'B a = a$$"
    assert check(claim, "vectors")[-1].warnings == ["Taken for granted: B′B is invertible."]
    assert check(f"Assume that $B$ has full column rank. {claim}", "vectors")[-1].warnings == []
