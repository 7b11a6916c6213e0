"""Whole pages. A page's name starts with that of its model. All are correct, until a slip is put in."""

import random
import re
from pathlib import Path

import pytest

from derive.document.files.loading import load
from derive.notes.check import check_notes
from derive.notes.draft.model import draft_model
from derive.terms.errors import UsageError

PAGES = sorted((Path(__file__).parent / "pages").iterdir())
FLAGS = ("refuted", "invalid")


@pytest.fixture
def check_page(check):
    return lambda page, text: check(text, page.name.split(".")[0], page.suffix)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_correct_page_raises_no_alarm(check_page, page):
    steps = check_page(page, page.read_text())
    assert [(step.line, step.message) for step in steps if step.verdict in (*FLAGS, "undecided")] == []
    assert len(steps) > 5


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("weighted.whitening.md", r"(WX)^\mathrm{T} Wy", r"(WX)^\mathrm{T} y"),
        ("weighted.whitening.md", r"y + 2 X^\mathrm{T} V", r"y + X^\mathrm{T} V"),
        ("weighted.residuals.md", r"X^\mathrm{T} W W y", r"X^\mathrm{T} W y"),
        ("line.blocks.md", r"\sum_{i=1}^n \bar{x}^2", r"\sum_{i=1}^n \bar{x}"),
        ("regression.matrices.md", "I_n - 2 P + P^2", "I_n - 2 P - P^2"),
        ("regression.matrices.md", r"\chi^2(n-p)", r"\chi^2(n)"),
        ("regression.likelihood.md", r"{2\sigma^4}", r"{\sigma^4}"),
        ("line.moments.md", r"\sum_{i=1}^n c_i^2", r"\sum_{i=1}^n c_i"),
        ("vectors.forms.md", r"\left[ \Sigma + \mu \mu^\mathrm{T}", r"\left[ \Sigma + \mu^\mathrm{T} \mu"),
        ("regression.course.tex", r"\[ = (n-p)", r"\[ = (n-1)"),
        ("regression.course.tex", r"&=& (X\T X)^{-1}X\T y", r"&=& (X\T X)X\T y"),
    ],
)
def test_a_slip_is_flagged_on_its_line_and_no_other(check_page, name, right, wrong):
    page = next(page for page in PAGES if page.name == name)
    text = page.read_text()
    line = text[: text.index(right)].count("\n") + 1
    assert [step.line for step in check_page(page, text.replace(right, wrong, 1)) if step.verdict in FLAGS] == [line]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_drafted_model_runs(page, tmp_path):
    (tmp_path / "model.py").write_text(draft_model(page))
    handout = load(str(tmp_path / "model.py"))
    assert handout.check().proved
    assert any(not symbol.is_scalar for symbol in handout.declared)


def test_a_draft_finds_shapes_and_hypotheses(tmp_path):
    notes = tmp_path / "notes.tex"
    notes.write_text(r"$X \in \mathbb{R}^{n \times p}$, $y = X\beta + u$, $u \sim N(0, \sigma^2 I_n)$, $H = XX'$")
    draft = draft_model(notes)
    for line in (
        'matrix("X", n, p)',
        'vector("beta", p)',
        'random("y", n)',
        "Dist(u, Normal(zeros(n, 1), sigma**2 * I(n)))",
    ):
        assert line in draft
    assert '"H"' not in draft
    (tmp_path / "model.py").write_text(draft)
    notes.write_text(r"$E(y) = X\beta$")
    assert [step.verdict for step in check_notes(notes, load(str(tmp_path / "model.py")))] == ["proved"]


def drafted(tmp_path, text):
    (tmp_path / "notes.md").write_text(text)
    (tmp_path / "model.py").write_text(draft := draft_model(tmp_path / "notes.md"))
    return draft, [step.verdict for step in check_notes(tmp_path / "notes.md", load(tmp_path / "model.py"))]


def test_a_draft_has_the_properties_that_the_words_give(tmp_path):
    text = r"The matrix $X$ has full column rank, and $S$ is symmetric. If $S$ is idempotent, stop. $$z = SX'Xb$$"
    draft, _ = drafted(tmp_path, text)
    assert "\ndoc.assume(FullColumnRank(X))" in draft
    assert "Idempotent" not in draft


def test_a_draft_assumes_nothing_that_cannot_hold(tmp_path):
    draft, _ = drafted(tmp_path, r"Let $X$ be a $2 \times 3$ matrix. Here $X$ has full column rank. $$z = X'Xb$$")
    assert 'doc.matrix("X", 2, 3)' in draft
    assert "FullColumnRank" not in draft


def test_a_guess_that_raises_an_alarm_is_left_as_a_comment(tmp_path):
    text = r"Let $x \in \mathbb{R}^n$ and $A \in \mathbb{R}^{m \times n}$. $$(Ax)^T = x^TA^T$$"
    draft, found = drafted(tmp_path, text + "\n\n# One variable\n\n" + r"$$\frac{df}{dx} = 12x^2 - 24x = 12x(x - 2)$$")
    assert '# x = doc.vector("x", n)  # line 5 fails with it' in draft
    assert '\nA = doc.matrix("A", m, n)' in draft
    assert found[0] == "proved"
    assert not set(found) & set(FLAGS)


def test_a_draft_keeps_the_guesses_that_refute_a_slip(tmp_path):
    assert drafted(tmp_path, "$$(a + b)^2 = a^2 + ab + b^2$$")[1] == ["refuted"]


def test_a_draft_runs_though_a_variable_is_named_like_an_operator(tmp_path):
    draft, _ = drafted(tmp_path, r"$$\text{wage}_i + a = b + c\, exp_i + u_i$$")
    assert "# exp = " in draft


def test_the_values_of_one_example_refute_nothing_in_the_next(verdicts):
    text = r"An image has $k = 36 \times 64$ pixels. \section{Next} This graph shows $k = 50$ points."
    assert verdicts(text) == ["assumed", "unread"]


SCRAPS = [*"{}()[]$^_&|=,'%0", r"\\", r"\left", r"\right.", r"\dots", r"\sum", r"\frac", r"\sim", r"\hat", r"\text{"]
SCRAPS += [
    r"\begin{bmatrix}",
    r"\end{split}",
    r"\Rightarrow",
    r"\partial",
    r"\nabla",
    r"\mid",
    "\n\n",
    "²",
    "−",
    "E",
    "I",
]


def mangled(text, rng):
    formulas = re.findall(r"\$\$.*?\$\$|\\\[.*?\\\]", text, re.S)
    pieces = re.findall(r"\\[a-zA-Z]+|.", " ".join(rng.sample(formulas, 2)), re.S)
    for _ in range(rng.randint(1, 5)):
        at = rng.randrange(len(pieces))
        pieces[at : at + rng.randint(0, 2)] = rng.choice([[], [rng.choice(SCRAPS)], [rng.choice(pieces)]])
    return "".join(pieces)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_mangled_formulas_get_verdicts_or_a_message(check_page, page, tmp_path):
    rng, reported = random.Random(page.name), 0
    for _ in range(25):
        try:
            reported += bool(check_page(page, mangled(page.read_text(), rng)))
            draft_model(tmp_path / f"notes{page.suffix}")
        except UsageError as problem:
            assert "notes" in str(problem)
    assert reported > 20


def test_the_examples_of_the_manual_get_the_verdicts_in_their_comments(tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "notes.md").read_text()
    (tmp_path / "model.py").write_text(re.findall(r"```python\n(.*?)```", manual, re.S)[0])
    examples = re.findall(r"```latex\n(.*?)```", manual, re.S)
    for example, given in zip(examples, [None, load(str(tmp_path / "model.py")), None], strict=True):
        (tmp_path / "notes.tex").write_text(example)
        found = {step.line: step.verdict for step in check_notes(tmp_path / "notes.tex", given)}
        lines = enumerate(example.split("\n"), 1)
        stated = {number: line.rpartition("  % ")[2] for number, line in lines if "  % " in line}
        assert stated
        assert stated.items() <= found.items()
