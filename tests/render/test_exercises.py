import re

import pytest

from derive import *
from derive.render.page.exercises import Exercises


def test_a_worksheet_and_its_solutions_have_the_same_numbers(sampler, printed, typeset):
    sheet, solutions = (
        typeset(printed(sampler, f"{name}.tex", name, mistakes=1)) for name in ("worksheet", "solutions")
    )
    for pattern in (r"Exercise \d+", r"\(\d+\)", r"Theorem \d+"):
        assert set(re.findall(pattern, sheet)) == set(re.findall(pattern, solutions)) != set()
    assert "Put it right" in sheet
    assert "The worksheet has" in solutions


def test_the_slip_is_on_the_worksheet_and_its_counterexample_in_the_solutions(sampler, printed, browse):
    (slip,) = Exercises(sampler, 0, 1, solved=False).mistakes.values()
    pages = (printed(sampler, f"{name}.html", name, mistakes=1) for name in ("worksheet", "solutions"))
    sheet, solutions = (browse(page)["text"] for page in pages)
    counterexample = slip.message[slip.message.rindex("the left side") : slip.message.rindex(", the right side")]
    assert counterexample in solutions
    assert counterexample not in sheet


def test_the_seed_picks_the_blanks(sampler, printed):
    first, again, other = (printed(sampler, template="worksheet", seed=seed).read_text() for seed in (1, 1, 3))
    assert first == again != other
    assert first.count(r"\underline") == 4


def test_the_author_can_pick_the_blanks(printed):
    doc = Handout("Blanks")
    a = doc.scalar("a")
    doc.chain(a + a + a).eq(2 * a + a, why="the hint", blank=True).eq(3 * a)
    sheet, solutions = (printed(doc, template=name).read_text() for name in ("worksheet", "solutions"))
    assert r"a + a + a &= \underline" in sheet
    assert "2 a + a" not in sheet
    assert "the hint" in sheet
    assert "a + a + a &= 2 a + a" in solutions


SQUARE = """
a, b = doc.scalar("a b")
start, answer = (a + b)**2, a**2 + 2 * a * b + b**2
def exercise(**more):
    return doc.chain(start).eq((a + b) * (a + b)).eq(answer, blank=True, **more)
"""


@pytest.mark.parametrize(
    "lines",
    [
        "with doc.theorem(): exercise()",
        "with doc.theorem(): doc.state(Eq(answer, start)); exercise()",
        "with doc.theorem(): doc.state(ForAll(a, All(Eq(start, answer), Ge(start, 0)))); exercise()",
        "with doc.theorem(('That', Eq(start, answer))): exercise()",
        "with doc.theorem() as square: exercise()\ndoc.apply(square)",
        "doc.section('On', answer); doc.text('We show', Eq(start, answer), '.'); exercise()",
        "chain = exercise(); doc.text('And so'); chain.ge(0)",
        "exercise().eq(answer + 0)",
        "exercise(); doc.claim(Ge(2 * answer, 0)); doc.define('S', answer); doc.symbols()",
        "exercise(why=('it is', answer))",
        "exercise(why=f'it is {answer}')",
    ],
)
@pytest.mark.parametrize("suffix", [".tex", ".md", ".html"])
def test_a_worksheet_never_shows_its_own_answer(workspace, lines, suffix):
    def page(template):
        name = template + suffix
        assert workspace.run(workspace.proof(SQUARE + lines), "-o", name, "--template", template).returncode == 0
        return re.sub(r"<[^>]*>|\s|&#160;", "", (workspace.path / name).read_text())

    sheet, solutions = page("worksheet"), page("solutions")
    assert "2ab" not in sheet
    assert "answertoExercise1" in sheet
    assert "2ab" in solutions
    assert "answerto" not in solutions


def test_answers_of_every_kind_are_withheld_and_hypotheses_are_not(printed, typeset):
    doc = Handout("Kinds")
    n = doc.dims("n")
    A, u, a = doc.matrix("A", n, n), doc.random("u"), doc.scalar("a")
    doc.assume(Dist(u, Normal(0, 1)), Eq(tr(A), 77))
    with doc.theorem():
        doc.state(Symmetric(A + A.T), Dist(3 * u, Normal(0, 9)), Iff(Eq(a - 55, 0), Eq(a, 55)), Eq(tr(A.T), 77))
        doc.claim(Symmetric(A + A.T), blank=True)
        doc.chain(3 * u).dist(Normal(0, 9), blank=True)
        doc.given(Eq(a - 55, 0)).iff(Eq(a, 55), blank=True)
        doc.chain(tr(A.T)).eq(tr(A)).eq(77, blank=True)
    text = "".join(typeset(printed(doc, template="worksheet")).split())
    assert re.findall(r"answertoExercise(\d)", text) == ["1", "2", "3", "4"]
    assert [text.count(answer) for answer in ("symmetric", "(0,9)", "a=55", "77")] == [0, 0, 0, 1]


@pytest.mark.parametrize("seed", range(6))
def test_the_seed_picks_no_step_whose_answer_is_on_the_page(seed):
    doc = Handout("Fair")
    a, b = doc.scalar("a b")
    for k in range(2, 6):
        with doc.theorem():
            doc.state(Eq(k * (a + b), k * b + k * a))
            doc.claim(Eq(k * (a + b), k * b + k * a))
    doc.claim(Eq(a * (a + b), a**2 + a * b))
    doc.claim(Eq(b * (a - b), a * b - b**2))
    exercises = Exercises(doc, seed, 1, solved=False)
    assert exercises.blanks | set(exercises.mistakes) == set(doc.steps[-2:])


def test_no_mistake_is_planted_unless_it_is_asked_for(sampler, printed):
    assert "Put it right" not in printed(sampler, template="worksheet").read_text()


def test_each_blank_asks_a_question(doc, printed):
    a = doc.scalar("a")
    doc.chain((a + 1) ** 2).eq(a**2 + 2 * a + 1, blank=True).ge(2 * a + 1, blank=True)
    sheet = printed(doc, "out.md", "worksheet").read_text()
    assert "Exercise 1&#93;** What does $(a + 1)^{2}$ equal?" in sheet
    assert "Exercise 2&#93;** What bounds the line before from below?" in sheet
