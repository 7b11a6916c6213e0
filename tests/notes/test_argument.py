"""Definitions, hypotheses, equations to solve, slips and directives."""

import pytest

ESTIMATE = r"\[ \hat\beta = (X'X)^{-1} X'y \]"


def test_a_name_can_be_used_before_it_is_defined(verdicts):
    assert verdicts(r"\[ HX = X \] where \[ H = X(X'X)^{-1}X' \]") == ["proved", "assumed"]


def test_a_name_is_bound_anew_only_after_words(verdicts):
    first = r"\[ G = X'X \] "
    assert verdicts(first + r"So \[ G = 2X'X \]") == ["assumed", "refuted"]
    assert verdicts(first + r"Now let \[ G = 2X'X \]. Then $G + G = 4X'X$.") == ["assumed", "assumed", "proved"]


@pytest.mark.parametrize(("solution", "verdict"), [("(X'X)^{-1} X'y", "proved"), ("X'X X'y", "refuted")])
def test_each_line_of_a_solution_follows_from_the_one_before(verdicts, solution, verdict):
    text = rf"Set the gradient to zero: \[ X'(y - X\beta) = 0. \] So \[ X'X\beta = X'y \] \[ \beta = {solution} \]"
    assert verdicts(text) == ["assumed", "proved", verdict]


def test_a_system_has_as_many_equations_as_unknowns(verdicts):
    rows = r"\sum (y_i - \beta_0 - \beta_1 x_i) &= 0 \\ \sum x_i y_i &= \sum x_i (\beta_0 + \beta_1 x_i)"
    assert verdicts(rf"\begin{{align}} {rows} \end{{align}}", "line") == ["assumed", "assumed"]


def test_a_derivative_may_be_set_to_zero_without_a_word(verdicts):
    text = r"\[ \nabla_\beta \|y - X\beta\|^2 = -2X'(y - X\beta) \] Hence \[ X'X\beta = X'y \]"
    assert verdicts(text) == ["proved", "assumed"]


def test_a_slip_is_reported_once(check):
    chain = r"\[ Var(\hat\beta) = (X'X)^{-1}X' Var(y) X(X'X)^{-1} = \sigma (X'X)^{-1} = (X'X)^{-1} \sigma \]"
    steps = check(f"{ESTIMATE}\n{chain}\nTo sum up, \\[ Var(\\hat\\beta) = \\sigma (X'X)^{{-1}} \\]")
    assert [step.verdict for step in steps] == ["assumed", "proved", "refuted", "proved", "undecided"]
    assert "slip of line 2" in steps[-1].message


def test_a_chain_runs_on_into_the_next_display(verdicts):
    assert (
        verdicts(r"\[ E(y) = E(X\beta + \varepsilon) = \] \[ = X\beta \] and so \[ = 2X\beta \]")[:2] == ["proved"] * 2
    )
    assert verdicts(r"\[ E(y) = X\beta \] \[ = 2X\beta \]") == ["proved", "refuted"]


def test_a_written_inverse_is_taken_to_exist_and_listed(check):
    (step,) = check(r"\[ A A^{-1} a = a \]", "vectors")
    assert (step.verdict, step.warnings) == ("proved", ["Taken for granted: A is invertible."])


def test_a_hypothesis_that_cannot_hold_proves_nothing(verdicts):
    assert verdicts(r"Suppose $n = p$. Then \[ X'X = 2X'X \]")[-1] != "proved"


def test_a_hypothesis_ends_with_its_section(verdicts):
    claim = r"\[ X'X\beta = X'XX'X\beta \]"
    assert verdicts(rf"Suppose $X'X = I$. Then {claim} \section{{Next}} {claim}") == ["assumed", "proved", "unread"]


@pytest.mark.parametrize(
    "words",
    [
        "If the columns are orthonormal, then %s", "Assume the columns are orthonormal. Now %s",
        "%s if the columns are orthonormal.", "In general we do not have %s", r"Suppose $X \perp X$. Now %s",
        "For an orthonormal design, we have %s", "For a matrix $X$ with orthonormal columns, %s",
        "For a matrix $X$, orthogonal, %s",
    ],
)  # fmt: skip
def test_an_unread_hypothesis_stops_refutation(verdicts, words):
    claim = r"\[ X'X\beta = X'XX'X\beta \]"
    assert verdicts(claim) == ["refuted"]
    assert verdicts(words % claim)[-1] == "unread"


@pytest.mark.parametrize("words", [r"For a matrix $X$ and a vector $\beta$, %s", r"For vectors $\beta$ we have %s"])
def test_bringing_in_letters_is_no_special_case(verdicts, words):
    assert verdicts(words % r"\[ X'X\beta = X'X\beta + 0 = X'XX'X\beta \]") == ["proved", "refuted"]


def test_the_variance_of_a_constant_is_warned_of(check):
    (step,) = check(r"\[ Var(X'y) \succeq Var(\beta) \]")
    assert step.verdict == "proved"
    assert "hat" in step.warnings[0]


@pytest.mark.parametrize(("suffix", "comment"), [(".tex", "%% derive: %s\n"), (".md", "<!-- derive: %s -->\n")])
def test_directives(verdicts, suffix, comment):
    claim = "$$ X'X\\beta = X'XX'X\\beta $$\n"

    def run(*parts):
        return verdicts("".join(part if part[0] == "$" else comment % part for part in parts), suffix=suffix)

    assert run("skip", claim, claim) == ["refuted"]
    assert run("off", claim, claim, "on", claim) == ["refuted"]
    assert run("assume", claim, claim) == ["assumed", "proved"]
    assert run(claim.strip(), "skip", claim) == ["refuted"]
    assert run("begin", "assume X'X = I", claim, "end", claim) == ["assumed", "proved", "refuted"]
    assert run("assume n = p") == ["invalid"]
    assert run("begin fresh", "$$ Var(y) = Var(\\varepsilon) $$\n") != ["proved"]


def test_a_directive_inside_a_display_is_about_its_row(verdicts):
    assert verdicts("\\begin{align}\nE(y) &= 2X\\beta % derive: skip\n\\\\ &= X\\beta + X\\beta\n\\end{align}") == [
        "proved"
    ]


def test_declarations_in_the_notes(verdicts):
    text = r"""
% derive: declare
% n, p: size
% X: matrix n, p + 1
% \beta: vector p + 1
% y, u: random n
% assume $X$ has full column rank
% assume y = X\beta + u, E(u) = 0
% assume b = (X'X)^{-1} X'y
\[ E(b) = \beta, \qquad E(X'y) = 2X'X\beta \]
"""
    assert verdicts(text, None) == ["assumed"] * 4 + ["proved", "refuted"]


def test_an_estimate_that_is_defined_must_solve_its_equation(verdicts):
    text = ESTIMATE + r" Setting the gradient to zero gives \[ X'(y %s X\hat\beta) = 0 \]"
    assert verdicts(text % "-") == ["assumed", "proved"]
    assert verdicts(text % "+") == ["assumed", "refuted"]


def test_a_null_hypothesis_excuses_only_what_it_makes_true(verdicts):
    text = r"\[ H_0: \beta = 0 \] The data have \[ y \sim N(0, %s I) \]"
    assert verdicts(text % r"\sigma^2") == ["assumed", "unread"]
    assert verdicts(text % r"\sigma") == ["assumed", "refuted"]


def test_a_name_is_not_refuted_just_before_it_is_bound_anew(verdicts):
    text = r"\[ G = XX' \] Later, \[ X'G = X' \] where \[ G = X(X'X)^{-1}X' \]"
    assert verdicts(text) == ["assumed", "unread", "assumed"]


def test_properties_in_words(verdicts):
    text = r"$X'X$ is symmetric and invertible. The columns of $X$ are orthogonal. Hence $XX'$ is invertible."
    assert verdicts(text) == ["proved", "unread"]
    assert verdicts(r"Let $A$ be symmetric. Then $A'a = Aa$.", "vectors") == ["assumed", "proved"]


def test_a_rule_in_its_own_letters_is_proved_there_and_defines_nothing(verdicts):
    rule = r"\[ x \sim N(\mu, \Sigma) \Rightarrow y = Ax + b \sim N(A\mu + b, %s) \] \[ E(y) = X\beta \]"
    assert verdicts(rule % r"A \Sigma A^T") == ["assumed", "assumed", "proved", "proved"]
    assert verdicts(rule % r"A^T \Sigma A") == ["assumed", "assumed", "doubtful", "proved"]
    assert verdicts(r"$tr(ABC) = tr(BCA)$, $AB = BA$, $Ay = yA$, $E(UZ) = E(U)E(Z)$") == ["proved"] + ["unread"] * 3


def test_arithmetic_is_a_hypothesis_only_if_it_can_hold(verdicts):
    assert verdicts(r"\[ n - (p + 1) = n - p + 1 \]") == ["refuted"]
    assert verdicts(r"\[ 2p + 1 = n \] \[ 1/3 = 0.33 \]") == ["assumed", "unread"]
