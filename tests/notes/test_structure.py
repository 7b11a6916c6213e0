"""Finding formulas in files, with their places."""

import pytest

from derive.notes.source import files
from derive.terms.errors import UsageError

TRUE, FALSE = "(X'X)' = X'X", "(X'X)' = 2X'X"


@pytest.mark.parametrize(
    "text",
    [
        "$%s$", "$$%s$$", r"\(%s\)", r"\[%s\]", r"\begin{equation}\label{a} %s \tag{1}.\end{equation}",
        r"\begin{align*} %s \\ \end{align*}", r"\begin{gather} %s, \nonumber \end{gather}",
        r"\[\begin{matrix*}[l] %s \end{matrix*}\]", r"\[\begin{array}{rl} %s \end{array}\]",
        r"\begin{alignat}{2} %s && \text{(by symmetry)} \end{alignat}", r"\[\boxed{%s}\]",
        "\\def\\be{\\begin{equation}}\\def\\ee{\\end{equation}}\n\\be %s \\ee",
        r"\newcommand{\eq}[2][x]{\[#2\]} \eq{%s}", r"\newenvironment{eq}{\[}{\]} \begin{eq} %s \end{eq}",
        r"\let\a\[ \a %s \]",
    ],
)  # fmt: skip
@pytest.mark.parametrize("suffix", [".tex", ".md"])
def test_each_way_of_setting_a_formula(verdicts, text, suffix):
    assert verdicts(text % TRUE, suffix=suffix) == ["proved"]
    assert verdicts(text % FALSE, suffix=suffix) == ["refuted"]


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (".tex", "%% $%s$"), (".tex", "\\begin{verbatim}\n$%s$\n\\end{verbatim}"), (".tex", r"\verb|$%s$|"),
        (".tex", r"\iffalse $%s$ \fi"), (".md", "```\n$%s$\n```"), (".md", "`$%s$`"), (".md", "<!-- $%s$ -->"),
        (".md", "Code:\n\n    a $%s$"), (".Rmd", "```{r}\nd$x <- d$y # $%s$\n```"), (".qmd", "---\ntitle: $%s$\n---"),
    ],
)  # fmt: skip
def test_comments_and_code_are_skipped(verdicts, suffix, text):
    assert verdicts(f"{text % FALSE}\n\n${TRUE}$", suffix=suffix) == ["proved"]


def test_markdown_habits(verdicts):
    text = f"It costs $5, or $6.\n\n$$\n{TRUE}\n$$ {{#eq-a}}\n\n```math\n{TRUE}\n```\n\n- 100% of $ {TRUE} $\n"
    assert verdicts(text, suffix=".qmd") == ["proved"] * 3


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_the_place_is_that_of_the_sign(check, ending):
    text = "\ufeff\\newcommand{\\G}{X'X}\n% note\n\\begin{align}\n\\G &= \\G \\\\\n  &= 2\\G\n\\end{align}"
    steps = check(text.replace("\n", ending))
    assert [(s.line, s.column, s.verdict) for s in steps] == [(4, 5, "proved"), (5, 4, "refuted")]


def test_input_is_followed(check, tmp_path):
    (tmp_path / "part.tex").write_text(f"\n${FALSE}$")
    steps = check(f"${TRUE}$ \\input{{part}} \\input{{absent}}")
    assert [step.verdict for step in steps] == ["proved", "refuted", "unread"]
    assert (steps[1].file, steps[1].line) == (str(tmp_path / "part.tex"), 2)
    assert "absent.tex" in steps[2].message


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (r"\[ X = {X \]", "braces are unbalanced"), (r"\[ X = (X \]", "brackets are unbalanced"),
        (r"\[ X = X", "never closed"), ("$X = X", "never closed"), (r"\[ X = \int X \]", r"\int"),
        ("$y = " + "E(y + " * 30 + "y" + ")^2" * 30 + "$", "too many ways"),
        (r"\[ X'X \]", "no relation"), ("$X = " + "(" * 5000 + "X" + ")" * 5000 + "$", "nested"),
        ("$X = " + "{" * 5000 + "X" + "}" * 5000 + "$", "nested"), ("$X = X" + " + X" * 5000 + "$", "nested"),
    ],
    ids=lambda value: value[:20],
)  # fmt: skip
def test_no_formula_vanishes(check, text, cause):
    first, second = check(f"{text}\n\n${TRUE}$")
    assert (first.verdict, second.verdict) == ("unread", "proved")
    assert cause in first.message


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n\\input{notes}", r"notes.tex:2:1: .* includes itself"),
        (r"\def\a{\a x} $\a$", "expands without end"),
        (r"\def\a{\b}\def\b{\a} $\a$", "expands without end"),
        (r"\newcommand{\a}[1]{\a{#1#1}} $\a x$", "expands without end"),
        (r"\newcommand{\a}{x", "never closed"),
        (b"\n\0", r"notes.tex:2: .* NUL"),
        ("% derive: asume", "not a directive"),
        ("% derive: end", "has no `derive: begin`"),
        ("% derive: theorem 3", "no theorem 3"),
        ("% derive: declare\n% Z: matrix n", "takes 2 sizes"),
    ],
)
def test_bad_input_gets_a_message(check, text, message):
    with pytest.raises(UsageError, match=message):
        check(text)


def test_size_limit(check, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 100)
    with pytest.raises(UsageError, match="larger than"):
        check("x" * 101)
