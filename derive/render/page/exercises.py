"""Which steps a worksheet blanks, and which it gets wrong on purpose. Its solutions make the same choice."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from random import Random
from typing import TYPE_CHECKING

from derive.document.items import Item, Step, Theorem, steps_of
from derive.render.page.answers import Survey, Withheld
from derive.render.page.references import References

if TYPE_CHECKING:
    from derive.document.handout import Handout
    from derive.document.page.mistakes import Mistake

STEPS_TO_A_BLANK = 4
STEPS_TO_A_MISTAKE = 25
MOST_MISTAKES = 2
SPARE_TRIES = 3


class Exercises:
    def __init__(self, handout: Handout, seed: int, *, solved: bool) -> None:
        from derive.document.page.mistakes import mistake

        self.solved = solved
        self.mistakes: dict[Step, Mistake] = {}
        self.names: dict[Step, str] = {}  # "Exercise 1" and so on, once they are numbered
        self.withheld: Withheld | None = None
        self._survey = survey = Survey(handout.items)
        random = Random(seed)
        displays = list(_displays(handout.items)) or list(_displays(handout.items, statements=True))
        total = sum(map(len, displays))
        fair = {step for steps in displays for step in steps if not survey.gives_away(step, first=step is steps[0])}
        # A chain with a wrong line has no other exercise, and later text does not refer to that line.
        free = [steps for steps in displays if not any(step.blank for step in steps)] if len(displays) > 1 else []
        free = [steps for steps in free if not fair.isdisjoint(steps[:-1] or steps)]
        random.shuffle(free)
        free.sort(key=lambda steps: len(steps) == 1)
        wanted = min(1 + total // STEPS_TO_A_MISTAKE, MOST_MISTAKES, len(displays) - 1)
        for steps in free[: wanted + SPARE_TRIES]:
            step = random.choice([step for step in steps[:-1] or steps if step in fair])
            if len(self.mistakes) < wanted and not step.label and (slip := mistake(handout, step, seed)):
                self.mistakes[step] = slip
        self.blanks = {step for step in handout.namespace.steps if step.blank}
        if not self.blanks:
            rest = [steps for steps in displays if not any(step in self.mistakes for step in steps)]
            inner = [step for steps in rest for step in steps[:-1][len(steps) > 2 and random.randrange(2) :: 2]]
            last = [steps[-1] for steps in rest if steps[-1].statement.op != "all"]
            pool = random.sample(inner, len(inner)) + random.sample(last, len(last))
            self.blanks = set([step for step in pool if step in fair][: max(1, total // STEPS_TO_A_BLANK)] or pool[:1])

    def number(self, references: References, chapter: int, earlier: Sequence[Withheld]) -> None:
        """Before anything is printed, since a theorem may have to speak of an exercise in its proof."""
        for step in self._survey.steps:
            if step in self.blanks or step in self.mistakes:
                self.names[step] = "Exercise " + references.numbered(chapter, "exercise", None).number
        if not self.solved:
            blanks = {step: name for step, name in self.names.items() if step in self.blanks}
            self.withheld = Withheld(self._survey, blanks, earlier)


def _displays(items: Sequence[Item], *, statements: bool = False) -> Iterator[list[Step]]:
    for item in items:
        if isinstance(item, Theorem):
            yield from _displays(item.opening if statements else item.proof, statements=statements)
        elif steps := steps_of(item):
            yield steps
