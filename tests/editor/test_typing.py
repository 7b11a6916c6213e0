"""After any edits, notes get the very steps that a fresh check gives them."""

import re
from random import Random

import pytest

from derive.check.cancelling import Cancelled, cancelled_when
from derive.notes.check import check_notes
from derive.notes.memory.recalling import CHECKS_KEPT, LongMemory
from derive.report.editing import Editing
from derive.terms.errors import UsageError
from tests.notes.test_no_model_notation import PROVED

NOTES = r"""\newcommand{\tr}{\mathrm{tr}}
\section{Least squares}
Let $X$ be an $n \times p$ matrix and $y$ a vector. Suppose that $A$ is symmetric.
Define $H = X (X'X)^{-1} X'$ and $M = I - H$. Then
\begin{align*}
M X &= X - H X \\
&= 0, \\
(A B)' &= B' A.
\end{align*}
The residual is $e = M y$, so that $e'e = y' M y$ and $\tr(A B) = \tr(B A)$.
\[ (u + v)'(u + v) = u'u + 2 u'v + v'v \]
\[ = u'u + v'v - 2 v'u \]

\section{Moments}
Assume that $E(z) = m$. The scalar $c$ is fixed, and $f(t) = t^2$.
\[ E(c z) = c m \] % derive: skip
Hence $E(2 z) = 2 m$ and $f(a + b) = a^2 + 2 a b + b^2$.
\begin{example} If $a = 1$ then $a b = b$. \end{example}
Also $(C D)' = C' D'$, $\mathbf{w}'\mathbf{w} = \|\mathbf{w}\|^2$ and $H^2 = H$, where $k = 2 j$.
"""
TYPED = [
    *"2-'$\n{}=XAHa",
    *(
        "^{-1}",
        r"\mathbf{u}",
        " f g ",
        " $x$ ",
        "not ",
        "\n\n",
        r"\section{More}",
        "% derive: assume\n",
        r"$ab = \mathrm{AB}$",
    ),
    *(
        " Let $H = A$. ",
        " Now $B$ is symmetric. ",
        " Suppose $u'v = 0$. ",
        " Here $c$ is random. ",
        " $u$ is a matrix. ",
    ),
    *(r"\renewcommand{\tr}{\det}", r" $X^\top X^\top X^\top$ ", " $X$ is a $p \\times p$ matrix. "),
]


def steps(text, memory=None):
    try:
        return check_notes("typed.tex", text=text, memory=memory)
    except UsageError as problem:
        return str(problem)


def edited(text, chance):
    lines, kind = text.splitlines(keepends=True), chance.random()
    if kind < 0.2:
        line = lines.pop(chance.randrange(len(lines)))
        lines.insert(chance.randrange(len(lines)), line * chance.choice([0, 1, 2]))
        return "".join(lines)
    at = chance.choice([found.start() for found in re.finditer(r"\s", text)])
    return (
        text[:at] + text[at + chance.choice([2, 4]) :] if kind < 0.35 else text[:at] + chance.choice(TYPED) + text[at:]
    )


@pytest.mark.parametrize("seed", range(4))
def test_edited_notes_get_the_steps_of_a_fresh_check(seed):
    chance, memory, versions = Random(seed), LongMemory(), [NOTES]
    for _ in range(12):
        assert steps(versions[-1], memory) == steps(versions[-1]), versions[-2:]
        versions.append(edited(chance.choice([NOTES, versions[-1], versions[-1]]), chance))


@pytest.mark.parametrize(
    ("old", "new", "step"),
    [
        ("$A$ is symmetric", "$A$ is square", "B' A"),
        ("I - H", "I + H", "X - H X"),
        ("E(z) = m", "E(z) = 3 m", "2 m"),
        ("t^2", "t^3", "a^2 + 2 a b + b^2"),
        (r"{\mathrm{tr}}", r"{\mathrm{diag}}", "(B A)"),
        ("Define $H", r"\begin{example} $H", None),
        ("The residual", "Let $u$ be a matrix, and $v$ a matrix. The residual", "2 u'v + v'v"),
    ],
)
def test_a_proof_goes_with_what_it_rested_on(old, new, step):
    memory, text = LongMemory(), NOTES.replace(old, new)
    for version, is_proved in ((NOTES, True), (text, False), (NOTES, True)):
        found = steps(version, memory)
        assert found == steps(version)
        assert step is None or any(each.tex.endswith(step) and each.verdict == "proved" for each in found) == is_proved


def test_moved_formulas_are_not_worked_on_again():
    memory, moved = LongMemory(), "% A comment.\n\n" + NOTES
    steps(NOTES, memory)
    before = memory.worked
    assert steps(moved, memory) == steps(moved)
    assert memory.worked == before


def test_a_cancelled_check_leaves_the_memory_sound():
    memory, looks, text = LongMemory(), iter(range(8, -1, -1)), NOTES.replace("I - H", "I + H")
    steps(NOTES, memory)
    with pytest.raises(Cancelled), cancelled_when(lambda: not next(looks)):
        steps(text, memory)
    assert [steps(each, memory) for each in (NOTES, text)] == [steps(NOTES), steps(text)]


def test_old_versions_are_forgotten():
    memory, sizes = LongMemory(), []
    for number in range(10, 10 + 3 * CHECKS_KEPT):
        steps(f"Let $a = {number} b$. Then $2 a = {2 * number} b$.", memory)
        sizes.append(memory.size())
    assert sizes[0] < sizes[CHECKS_KEPT + 1] == sizes[-1]


@pytest.mark.parametrize("text", PROVED[::4])
def test_nothing_is_worked_on_again_in_notes_that_are_as_they_were(text):
    memory, text = LongMemory(), text + " $$b = (X'X)^{-1}X'y$$ $$X'Xb = X'y$$"
    steps(text, memory)
    before = memory.worked
    assert steps(text, memory) == steps(text)
    assert memory.worked == before


def test_the_slips_down_to_the_edited_line_are_told_early():
    editing, told, text = Editing(), [], NOTES.replace("+ 2 u'v", "+ 3 u'v")
    for version in (NOTES, text):
        whole = editing.notes("typed.tex", version, with_model=False, early=told.append)
    (early,) = told
    slips = [row for row in whole.rows if whole.is_underlined(row)]
    assert early.only_lines == range(1, 12)
    assert early.rows == [row for row in slips if row.line <= 11] != slips
    assert early.rows[-1].line == 11
