"""The formulas that are found are those that pdflatex prints, and those that Pandoc parses."""

# ruff: noqa: E501
import json
import random
import re
import subprocess

import pytest

from derive.notes.source.notes import Notes
from derive.notes.source.structure import Formula, pieces

# Each case prints nothing but its formulas, so that their letters and digits are all that is on its page.
TEX = {
    "comment before a body": "\\newcommand{\\m}[1]%\n{#1x}$\\m a$",
    "comment between arguments": "\\newcommand{\\m}[2]{#2#1}$\\m{a}% no\n  {b}$",
    "comment holds a brace": "\\newcommand{\\m}{a% }\nb}$\\m$ $c\\%d$ % $e$",
    "delimiters": r"\def\m(#1,#2){#2#1}\def\n#1\stop{#1#1}$\m(a,{b,c})\n de\stop$",
    "space as a delimiter": r"\def\m#1 #2{#2#1}$\m ab c$",
    "inner definition": r"\newcommand{\mk}[1]{\def#1##1{##1z}}\mk\m$\m{ab}$",
    "arguments after the body": r"\newcommand{\m}[2]{#2#1}\newcommand{\n}{x\m a}$\n b$",
    "optional argument": r"\newcommand{\m}[2][d]{#2#1}$\m a\m[b]{c}\m [{]e}]f$",
    "let takes the meaning": r"\def\m{a}\let\n = \m\def\m{b}$\n\m$",
    "let keeps a built-in": r"\let\old\mathrm\renewcommand{\mathrm}[1]{\old{#1x}}$\mathrm a$",
    "edef": r"\def\m{a}\edef\n{\m\noexpand\m}\def\m{b}$\n$",
    "groups": r"\def\m{a}{\def\m{b}$\m$}$\m$\begingroup\def\m{c}\endgroup$\m\def\m{d}\m$ $\m$",
    "environments are groups": r"\def\m{a}\begin{center}\renewcommand{\m}{b}$\m$\end{center}$\m$",
    "global": r"\def\ga{a}\def\gb{a}{\gdef\ga{b}{\global\def\gb{c}}}$\ga\gb$",
    "provide": r"\def\m{a}\providecommand{\m}{b}\providecommand{\n}{c}\providecommand{\mathbf}{d}$\m\n\mathbf e$",
    "else": r"\iffalse$a$\else$b$\fi\iftrue$c$\else$d$\fi",
    "nested conditionals": r"\iffalse\ifx ab\else$a$\fi$b\iff c$\else\iftrue\iffalse$d$\fi$e$\fi\fi",
    "switch": r"\newif\ifm\ifm$a$\fi\mtrue\ifm$b$\fi{\mfalse}\ifm$c$\else$d$\fi\unless\ifm$e$\fi",
    "ifx": r"\def\m{a}\def\n{a}$\ifx\m\n b\else c\fi\ifx\m\undefined d\else e\fi\ifx\nosuch\undefined f\fi$",
    "ifdefined": r"\def\m{}$\ifdefined\m a\fi\ifdefined\nosuch b\else c\fi\ifcsname m\endcsname d\fi$",
    "numbers": r"\def\m{12}$\ifnum\m>3 a\else b\fi\ifodd\m c\fi\ifcase2 d\or e\or f\else g\fi\ifcase5 h\else i\fi$",
    "counters": r"\newcounter{k}\setcounter{k}{2}\stepcounter{k}$\ifnum\value{k}=3 a\else b\fi$",
    "empty argument": r"\newcommand{\m}[1]{\if\relax\detokenize{#1}\relax a\else b\fi\ifx&#1&c\fi}$\m{}\m{x}$",
    "math mode": r"\def\m{\ifmmode a\else$b$\fi}\m $\m\mbox{\m}$",
    "ensuremath": r"\newcommand{\m}{\ensuremath{a}}\m, $\m b$",
    "ifthen": r"\newboolean{t}\setboolean{t}{true}$\ifthenelse{\boolean{t}}{a}{b}\ifthenelse{\not\equal{x}{x}}{c}{d}\ifthenelse{1<2}{e}{f}$",
    "etoolbox": r"\newtoggle{t}$\iftoggle{t}{a}{b}\toggletrue{t}\iftoggle{t}{c}{d}\ifstrempty{}{e}{f}\ifdef{\nosuch}{g}{h}$",
    "star": r"\makeatletter\def\m{\@ifstar{a}{b}}\def\n{\@ifnextchar[{c}{d}}\makeatother$\m*\m x\n[]\n y$",
    "alphabet": r"\def\each#1{\ifx\each#1\else\expandafter\def\csname v#1\endcsname{#1#1}\expandafter\each\fi}\each ABC\each$\vA\vC$",
    "xparse": r"\NewDocumentCommand{\m}{s O{d} m o}{\IfBooleanT{#1}{s}#3#2\IfNoValueTF{#4}{n}{#4}}$\m a\m*[b]{c}[e]$",
    "xparse brackets": r"\NewDocumentCommand{\m}{r() d<> t+}{#1\IfValueT{#2}{#2}\IfBooleanF{#3}{z}}$\m(a(b))<c>+\m(d)$",
    "paired": r"\DeclarePairedDelimiter\m{(}{)}\DeclarePairedDelimiterX\n[2]{(}{)}{#2#1}$\m[\big]{a}\m*{b}\n{c}{d}$",
    "environment": r"\newenvironment{ea}[1]{$#1}{z$}\begin{ea}{a}b\end{ea}\NewDocumentEnvironment{eb}{m}{$}{#1$}\begin {eb}{c}d\end {eb}",
    "environment with a body": r"\NewDocumentEnvironment{ec}{+b}{}{}\begin{ec}$a$\end{ec}$b$",
    "hidden": "\\newenvironment{ed}{\\comment}{\\endcomment}\n\\begin{ed}\n$a$ {\n\\end{ed}\n\\begin{comment}\n$b$\n\\end{comment}\n$c$",
    "lines left blank": "\\def\\m{}\\begin{align*}\na\n\\m\n% note\n\\iffalse x\n\\fi\nb\\end{align*}",
    "touching dollars": r"$a$$b$ $$c$$ $d\mbox{$e$}f$",
    "endinput": "$a$\\endinput $b$\n$c$",
}
PREAMBLE = (
    r"\documentclass{article}\usepackage{mathtools,ifthen,etoolbox,xparse,verbatim}\pagestyle{empty}\begin{document}"
)

PANDOC = [
    "(a) One\n\n    $a=b$\n\n        $c=d$",
    "i.  One\n\n    $a=b$\n\n    ii. Two\n\n        $c=d$",
    "Text[^n].\n\n[^n]: $a=b$\n\n    $c=d$\n\n        $e=f$",
    "Term\n:   $a=b$\n\n    $c=d$",
    "(@) One\n\n    $a=b$",
    "-\tOne\n\n\t$a=b$\n\n\t\t$c=d$",
    "> One\n> $$\n> a =\n> b\n> $$\nlazy $c=d$",
    "> > $$a\n> > = b$$\n>\n>     $c=d$",
    "> ```\n> $a=b$\n> ```\n> $c=d$",
    "1. One\n\n   ~~~ r\n   x$a = y$b\n   ~~~\n\n   $c=d$",
    "````\n```\n$a=b$\n```\n````\n\n$c=d$",
    "One\n    $a=b$",
    "$$\na\n> 0\n$$",
    "$$ a\n=\nb $$",
    "$$ a\n- b = c\n$$",
    "From $5 to $6, or US$ 7 and $a=b$.",
    r"\$a=b\$ and $c=\text{$d$}$ and 5% of $e=f$",
    "`$a=b$` and ``x ` $c=d$`` and $e=f$",
    "<!-- $a=b$\n\n```\n-->\n\n$c=d$",
    "<pre>$a=b$</pre>\n\n[$c=d$](http://x.org/$e=f$)",
    "::: {#thm-a}\n## On $a=b$\n\n$c=d$\n:::",
    "$a=b$\n=====",
    "| x | y |\n|---|---|\n| $a=b$ | $|c|=d$ |",
    "-------------\n head   two\n-----   -----\n    x   $a=b$\n\n    y   $c=d$\n-------------",
    "![$a=b$](x.png)\n\nText^[$c=d$].",
    "\\newcommand{\\m}[1]{#1z}\n\n$\\m{a}=b$",
]


def found(path):
    return [piece.tex for piece in pieces(Notes(str(path))) if isinstance(piece, Formula)]


def letters(text):
    return re.sub(r"\\[a-zA-Z]+|[^a-zA-Z0-9]", "", text)


@pytest.fixture(scope="module")
def printed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pdflatex")
    for number, case in enumerate(TEX.values()):
        (folder / f"case{number}.tex").write_text(case)
    pages = "".join(rf"{{\input{{case{number}}}}}\null\newpage " for number in range(len(TEX)))
    (folder / "all.tex").write_text(PREAMBLE + pages + r"\end{document}")
    run = subprocess.run(["pdflatex", "-halt-on-error", "all"], cwd=folder, capture_output=True, text=True, input="")
    assert run.returncode == 0, run.stdout[-1000:]
    text = subprocess.run(["pdftotext", "-raw", "all.pdf", "-"], cwd=folder, capture_output=True, text=True).stdout
    return dict(zip(TEX, text.split("\f"), strict=False))


@pytest.mark.parametrize("name", TEX)
def test_tex_is_read_as_pdflatex_prints_it(printed, name, tmp_path):
    (tmp_path / "notes.tex").write_text(TEX[name])
    assert letters(" ".join(found(tmp_path / "notes.tex"))) == letters(printed[name]) != ""


def parsed_by_pandoc(path):
    formulas = []
    tree = subprocess.run(["pandoc", "-f", "markdown", "-t", "json", path], capture_output=True, check=True).stdout
    json.loads(tree, object_hook=lambda node: formulas.append(node["c"][1]) if node.get("t") == "Math" else node)
    return formulas


def compared(formulas):
    """Pandoc has a caption twice, and a footnote where it is cited."""
    return {"".join(formula.split()) for formula in formulas}


@pytest.mark.parametrize("case", PANDOC)
def test_markdown_is_read_as_pandoc_parses_it(case, tmp_path):
    (path := tmp_path / "notes.qmd").write_text(case + "\n")
    assert compared(found(path)) == compared(parsed_by_pandoc(path)) != set()


def random_markdown(rng, numbers, depth):
    def formula():
        return f"x={next(numbers)}"

    kind = rng.randrange(9 if depth < 3 else 5)
    if kind < 5:
        a, b = formula(), formula()
        leaves = [f"Text ${a}$ and `${b}$`.", f"$$\n{a}\n$$", f"```\n${a}$\n```", f"Text\n${a}$ <!-- ${b}$ -->"]
        return [*leaves, f"Code:\n\n    ${a}$"][kind]
    inner = "\n\n".join(["Words.", *(random_markdown(rng, numbers, depth + 1) for _ in range(rng.randint(1, 3)))])
    if kind == 5:
        return "> " + inner.replace("\n", "\n> ")
    if kind == 6:
        return f"::: note\n{inner}\n\n:::"
    marker = rng.choice(["- ", "1. ", "(a) ", "iv. ", "*   "])
    return marker + inner.replace("\n", "\n" + " " * len(marker))


def test_nested_blocks_are_read_as_pandoc_parses_them(tmp_path):
    rng, numbers = random.Random(0), iter(range(10**6))
    (path := tmp_path / "notes.md").write_text("\n\n".join(random_markdown(rng, numbers, 0) for _ in range(150)))
    assert compared(found(path)) == compared(parsed_by_pandoc(path))
    assert len(found(path)) > 150
