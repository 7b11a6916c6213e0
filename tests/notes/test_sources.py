"""No formula is lost or misread in silence: other files, projects, dialects, encodings, and text inside formulas."""

import pytest

from derive.notes.check import check_notes
from derive.notes.draft.model import draft_model
from derive.terms.errors import UsageError

TRUE, FALSE = "(A+B)' = B' + A'", "(AB)' = A'B'"
MACRO, USE = r"\newcommand{\tp}[1]{#1^\top}", r"$\tp{(AB)} = \tp{A}\tp{B}$"
DOCUMENT = r"\documentclass{book}%s\begin{document}%s\end{document}"


@pytest.fixture
def folder(tmp_path, model):
    """Writes the files, and checks the first."""

    def run(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        return check_notes(tmp_path / next(iter(files)), model("square"))

    return run


MACROS_ELSEWHERE = {
    "package": {"n.tex": r"\usepackage{amsmath, mine}" + USE, "mine.sty": MACRO + "$a = 2a + 1$"},
    "package of a package": {"n.tex": r"\usepackage{s/a}" + USE, "s/a.sty": r"\RequirePackage{b}", "b.sty": MACRO},
    "class": {"n.tex": r"\documentclass{mine}" + USE, "mine.cls": MACRO},
    "option": {
        "n.tex": r"\usepackage[t]{mine}" + USE,
        "mine.sty": rf"\newif\ift\DeclareOption{{t}}{{\ttrue}}\ProcessOptions\ift{MACRO}\fi",
    },
    "input of a package": {"n.tex": r"\input{mine.sty}" + USE, "mine.sty": MACRO},
    "name in a macro": {"n.tex": r"\def\dir{s}\input{\dir/v1.2}" + USE, "s/v1.2.tex": MACRO},
    "named root": {
        "c/n.tex": "% !TeX root = ../book.tex\n" + USE,
        "book.tex": DOCUMENT % (r"\input{m}", rf"${FALSE}$\include{{c/n}}\def\tp#1{{#1}}${FALSE}$"),
        "m.tex": MACRO,
    },
    "root that is not named": {"c/n.tex": USE, "book.tex": DOCUMENT % (MACRO, r"\input{c/n}")},
    "root that leaves it out": {"n.tex": "%!TEX root=book\n" + USE, "book.tex": DOCUMENT % (MACRO, "")},
    "subfile": {
        "n.tex": rf"\documentclass[book.tex]{{subfiles}}\begin{{document}}{USE}\end{{document}}",
        "book.tex": DOCUMENT % (MACRO, r"\subfile{n}"),
    },
    "front matter": {"n.qmd": f"---\nheader-includes: |\n  ```{{=latex}}\n  {MACRO}\n  ```\n---\n{USE}"},
    "quoted front matter": {"n.md": '---\nheader-includes:\n  - "\\\\def\\\\tp#1{#1^\\\\top}"\n---\n' + USE},
    "header file": {
        "n.Rmd": "---\noutput:\n  pdf_document:\n    includes:\n      in_header: m.tex\n---\n" + USE,
        "m.tex": MACRO,
    },
    "quarto and MathJax": {
        "c/n.qmd": USE,
        "_quarto.yml": "format:\n  html:\n    include-in-header:\n      - file: m.html",
        "m.html": r"""<script>MathJax = {tex: {macros: {R: '{\\bf R}', // reals
                      "tp": ["#1^\\top", 1]}}};</script>""",
    },
    "quarto and HTML": {"n.qmd": USE, "_quarto.yml": "include-before-body: m.html", "m.html": rf"<p>\({MACRO}\)</p>"},
    "bookdown": {"n.Rmd": USE, "index.Rmd": f"---\nsite: bookdown::bookdown_site\n---\n$${MACRO}$$ ${FALSE}$"},
    "myst": {"n.md": USE, "myst.yml": "project:\n  math:\n    '\\tp': '#1^\\top'"},
    "sphinx": {"n.md": USE, "conf.py": r'mathjax3_config = {"tex": {"macros": {"tp": [r"#1^\top", 1]}}}'},
    "raw block": {"n.qmd": f"```{{=latex}}\n{MACRO} % {{\n```\n\n{USE}"},
}
INCLUDED = {
    "import": {"n.tex": r"\import{s/}{a}", "s/a.tex": r"\subimport{t/}{b}", "s/t/b.tex": r"\input{c}"},
    "subfile": {"n.tex": DOCUMENT % ("", r"\subfile{a}\input{s/t/c}"), "a.tex": DOCUMENT % ("$a = a$", "")},
    "if it exists": {"n.tex": r"\InputIfFileExists{no}{}{}\IfFileExists{s/t/c.tex}{\input{s/t/c}}{}"},
    "quarto": {"n.qmd": '{{< include "s/a.qmd" >}}', "s/a.qmd": "{{< include s/t/c.tex >}}"},
    "quarto project": {"d/n.qmd": "{{< include /s/t/c.tex >}}", "_quarto.yml": ""},
    "child": {"n.Rmd": "```{r, child=c('s/a.Rmd')}\n```", "s/a.Rmd": "```{r}\n#| child: t/c.tex\n```"},
    "myst": {"n.md": "```{include} s/t/c.tex\n```"},
    "sweave": {"n.Rnw": "<<a, child='s/t/c.tex'>>=\nfit$coef\n@\n"},
}


@pytest.mark.parametrize("name", MACROS_ELSEWHERE)
def test_macros_from_elsewhere(folder, name):
    assert [step.verdict for step in folder(MACROS_ELSEWHERE[name])] == ["refuted"]


@pytest.mark.parametrize("name", INCLUDED)
def test_included_formulas_are_reported_in_their_own_file(folder, name):
    (step,) = folder({**INCLUDED[name], "s/t/c.tex": f"\n${FALSE}$"})
    assert (step.verdict, step.file[-5:], step.line) == ("refuted", "c.tex", 2)


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (".md", "$`%s`$"), (".md", "{math}`%s`"), (".md", "```{math}\n:label: a\n\n%s\n```"),
        (".md", ":::{math}\n%s\n:::"), (".md", "````{note}\n```{prf:lemma} Title\n:label: a\n$%s$\n```\n````"),
        (".md", "!!! note\n\n    $%s$"), (".md", r"\begin{aligned} %s \end{aligned}"), (".md", r"\\(%s\\)"),
        (".md", '<script type="math/tex">%s</script>'), (".qmd", "`\\(%s\\)`{=latex}"),
        (".qmd", "```{r}\n#| fig-cap: $%s$\nd$x\n```"), (".Rmd", "```{r, fig.cap=\"$%s$\"}\n```"),
        (".Rmd", "```{lemma, name='x'}\n$%s$\n```"), (".Rmd", "$$ %s (\\#eq:a-1) $$"),
        (".tex", r"\begin{empheq}[box=\fbox]{align} %s \end{empheq}"), (".tex", "$(%s)$"),
        (".tex", r"\NewEnviron{eq}{\[\BODY\]}\begin{eq}%s\end{eq}"), (".tex", r"\ifsolutions $%s$ \fi"),
        (".tex", r"\newenvironment{eq}{\equation}{\endequation}\begin{eq}%s\end{eq}"), (".tex", r"\[\alert<2>{%s}\]"),
    ],
)  # fmt: skip
def test_more_ways_of_setting_a_formula(verdicts, suffix, text):
    assert verdicts(text % TRUE, "square", suffix) == ["proved"]
    assert verdicts(text % FALSE, "square", suffix) == ["refuted"]


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (".md", "```{code-cell} python\n$%s$\n```"), (".md", "```{note}\n```\n%% $%s$"),
        (".qmd", "Text.\n\n---\ntitle: $%s$\n---"), (".tex", r"\excludecomment{a}\begin{a} $%s$ \end{a}"),
        (".tex", r"\lstnewenvironment{R}{}{}\begin{R} $%s$ \end{R}"), (".tex", r"\lstinline{$%s$}"),
    ],
)  # fmt: skip
def test_what_is_not_printed_is_not_checked(verdicts, suffix, text):
    assert verdicts(f"{text % FALSE}\n\n${TRUE}$", "square", suffix) == ["proved"]


@pytest.mark.parametrize(
    ("suffix", "text", "cause"),
    [
        (".Rmd", "$a + `r fit$b` = a$", "inline code"), (".qmd", "$a = a {{< var b >}}$", "inline code"),
        (".Rnw", r"$a = a \Sexpr{b}$", "inline code"), (".tex", r"$a = a \ifdraft + b\fi$", r"\ifdraft"),
        (".tex", r"$a = a \only<1>{+ b}$", r"\only"),
        (".tex", r"\ifdraft\def\c{b}\else\def\c{a}\fi $a = \c$", "more than one way"),
        (".tex", r"\NewDocumentCommand{\c}{v}{a} $a = \c|x|$", "type v"),
        (".tex", r"\begin{tikzpicture}\node {$a = b$};\end{tikzpicture}", "picture"),
        (".tex", r"\includeonly{a}\include{b}", "leaves out b"), (".tex", "% !TEX root = gone.tex", "gone.tex"),
        (".qmd", "---\nheader-includes: [\n---", "YAML"), (".Rmd", "```{r child=parts}\n```", "parts"),
        (".tex", "$((AB)' = A'B'$", "unbalanced"), (".tex", r"$AB \equals BA$", r"\equals"),
        (".tex", r"$a \ngeq a$", "relation"), (".tex", "$a <> a + 1$", "relation"),
        (".tex", r"$a = a\,\text{scale}$", "scale"), (".tex", r"$\text{cof } A = A$", "cof"),
        (".tex", r"$a = a \text{ plus } b$", "apart"), (".tex", r"$a = a \quad b$", "apart"),
        (".tex", r"\begin{multline} a = a \\ b \end{multline}", "apart"), (".tex", "$a.b = b$", "full stop"),
        (".tex", r"\begin{align} a &= a \intertext{and more} &+ b \end{align}", "apart"),
        (".tex", r"$a = a \square$", r"\square"), (".tex", r"$2\,3 = 6$", "two numbers"),
    ],
)  # fmt: skip
def test_what_cannot_be_read_says_so(check, suffix, text, cause):
    first, last = check(f"{text}\n\nAlso ${TRUE}$", "square", suffix)
    assert (first.verdict, last.verdict) == ("unread", "proved")
    assert cause in first.message


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        (r"$Ab = A\mbox{\boldmath $b$}$", r"$A = A\mbox{\boldmath $b$}$"),
        (r"$a + b = a \text{\small$+ b$}$", r"$a = a \text{\small$+ b$}$"),
        (r"$ab = a\hbox{\bf b}$", r"$a = a\hbox{\bf b}$"),
        (r"$ab = a\text{\ensuremath{b}}$", r"$a = a\text{\ensuremath{b}}$"),
        (r"$2AB = \text{2}AB$", r"$AB = \text{2}AB$"),
        (r"$A^{\text{-1}}A = I$", r"$A^{\text{-1}}B = A^{\mbox{\tiny T}}B$"),
        ("$.5 a = a/2$", "$.5 a = 5a$"),
        (r"$1\,000 = 10^3$", r"$1\,000 = 0$"),
        (r"$a^2 = \smash[b]{a^2}$", r"$a^2 b = \smash[b]{a^2}$"),
        ("$(AB)'$ = $B'A'$", "$(AB)'$ = $A'B'$"),
        ("$(a+1)^2 = a^2 + 1$ $+ 2a$", "$a^3 = a^3$ $+ 2a$"),
        (r"\[ (a+1)^2 = a^2 + 1 \] \[ + 2a \]", r"\[ a^3 = a^3 \] \[ + 2a \]"),
    ],
)
def test_no_part_of_a_formula_is_dropped(verdicts, right, wrong):
    assert verdicts(right, "square") == ["proved"]
    assert verdicts(wrong, "square") == ["refuted"]


@pytest.mark.parametrize("encoding", ["latin-1", "cp1252", "utf-16", "utf-8-sig"])
def test_encodings(check, encoding):
    steps = check("Größe\r\n$a × a = a²$, é $(a+b)² = a² + b²$".encode(encoding), "square")
    assert [(step.line, step.column, step.verdict) for step in steps] == [(2, 8, "proved"), (2, 25, "refuted")]


def test_a_package_that_cannot_be_followed_costs_only_its_macros(folder):
    package = MACRO + r"\renewcommand{\section}{\@startsection$}\def\a{\a\a}\a"
    steps = folder({"n.tex": r"\usepackage{mine}\section{A}" + USE, "mine.sty": package})
    assert [(step.file[-3:], step.verdict) for step in steps] == [("sty", "unread"), ("tex", "refuted")]


@pytest.mark.parametrize(
    ("suffix", "text", "message"),
    [
        (".tex", "\n\\iffalse \\ifx ab \\fi", r"notes.tex:2:1: \\iffalse is never closed"),
        (".tex", r"\def\m(#1){} $\m a$", r"not followed by \("),
        (".tex", r"\def\m{\csname\m\endcsname}\m", "without end"),
        (".tex", r"\def\m{\expandafter\m\m}\m", "without end"),
        (".md", ">" * 100 + " a", "nested more than 50"),
    ],
)
def test_what_its_own_tools_refuse_gets_a_message(check, suffix, text, message):
    with pytest.raises(UsageError, match=message):
        check(text, "square", suffix)


def test_a_row_defined_by_its_entries(verdicts):
    text = r"Here $x_i = (x_{i1}, \ldots, x_{ip})'$. \[ \sum_{i=1}^n x_i x_i' = X'X \]"
    assert verdicts(text) == ["assumed", "proved"]


@pytest.mark.parametrize(
    "text", ["$u_i = u_i + 1$", "$u_i = v_i$, $v_i = u_{i1}$", "$u_{ij} = u_i u_j$, $u_i = u_{ii}$"]
)
def test_a_general_entry_may_mention_itself(check, text):
    steps = check(text + r" $\sum_i u_i = u'u$")
    assert steps
    assert not [step for step in steps if step.verdict == "proved" or "nested" in step.message]


@pytest.mark.parametrize("space", [r"\mathbb{R}^+", r"\mathbb{R}^*", r"\mathbb{R}^{++}", r"\mathbb{R}^{n \times}"])
def test_a_draft_takes_any_set(tmp_path, space):
    (tmp_path / "notes.tex").write_text(rf"$s \in {space}$, and $y = X\beta$.")
    assert 'doc.matrix("X"' in draft_model(tmp_path / "notes.tex")
