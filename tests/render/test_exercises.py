import re

from derive import *
from derive.render.exercises import Exercises


def test_a_worksheet_and_its_solutions_have_the_same_numbers(sampler, printed, typeset):
    sheet, solutions = (typeset(printed(sampler, f"{name}.tex", name)) for name in ("worksheet", "solutions"))
    for pattern in (r"Exercise \d+", r"\(\d+\)", r"Theorem \d+"):
        assert set(re.findall(pattern, sheet)) == set(re.findall(pattern, solutions)) != set()
    assert "Find the mistake" in sheet
    assert "The worksheet has" in solutions


def test_the_slip_is_on_the_worksheet_and_its_counterexample_in_the_solutions(sampler, printed, browse):
    (slip,) = Exercises(sampler, 0, solved=False).mistakes.values()
    sheet, solutions = (browse(printed(sampler, f"{name}.html", name))["text"] for name in ("worksheet", "solutions"))
    counterexample = slip.message[slip.message.rindex(":") :]
    assert counterexample in solutions
    assert counterexample not in sheet


def test_the_seed_picks_the_blanks(sampler, printed):
    first, again, other = (printed(sampler, template="worksheet", seed=seed).read_text() for seed in (1, 1, 2))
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
