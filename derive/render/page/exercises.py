"""Which steps a worksheet blanks, and which it gets wrong on purpose. Its solutions make the same choice."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from random import Random
from typing import TYPE_CHECKING

from derive.document.items import Item, Step, Theorem, steps_of
from derive.document.page.mentions import blocks_in
from derive.render.page.answers import WITHHELD, Survey, Withheld
from derive.render.page.references import References

if TYPE_CHECKING:
    from derive.document.handout import Handout
    from derive.document.page.mistakes import Mistake

STEPS_TO_A_BLANK = 4
SPARE_TRIES = 8


class Exercises:
    def __init__(self, handout: Handout, seed: int, mistakes: int, *, solved: bool) -> None:
        self.solved, self._words = solved, handout.words
        self.names: dict[Step, str] = {}  # "Exercise 1" and so on, once they are numbered
        self.withheld: Withheld | None = None
        self._survey = Survey(handout.items)
        choice = _Choice(handout, self._survey, seed)
        self.mistakes = choice.mistakes(mistakes)
        own = [block for block in blocks_in(handout.items) if block.kind == "exercise"]
        # The author's exercises keep the numbers that they have in the handout.
        self._kind = "question" if own else "exercise"
        answers = set(Survey([item for block in own for item in block.proof]).steps)
        chosen = {step for step in handout.namespace.steps if step.blank and step not in answers}
        self.blanks = chosen or choice.blanks(self.mistakes)

    def number(self, references: References, chapter: int, earlier: Sequence[Withheld]) -> None:
        """Before anything is printed, since a theorem may have to speak of an exercise in its proof."""
        for step in self._survey.steps:
            if step in self.blanks or step in self.mistakes:
                self.names[step] = references.numbered(chapter, self._kind, None).text
        if not self.solved:
            blanks = {
                step: f"{self._words(WITHHELD)} {name}" for step, name in self.names.items() if step in self.blanks
            }
            self.withheld = Withheld(self._survey, blanks, earlier)


class _Choice:
    """A step is fair if its answer is nowhere else on the page."""

    def __init__(self, handout: Handout, survey: Survey, seed: int) -> None:
        self.handout, self.seed, self.random = handout, seed, Random(seed)
        self.displays = list(_displays(handout.items)) or list(_displays(handout.items, statements=True))
        self.total = sum(map(len, self.displays))
        self.fair = {
            step for steps in self.displays for step in steps if not survey.gives_away(step, first=step is steps[0])
        }

    def mistakes(self, asked: int) -> dict[Step, Mistake]:
        """A chain with a wrong line has no other exercise, and later text does not refer to that line."""
        from derive.document.page.mistakes import mistake

        wanted = min(asked, max(len(self.displays) - 1, 1))
        free = [steps for steps in self.displays if self._can_be_wrong(steps)] if wanted > 0 else []
        self.random.shuffle(free)
        free.sort(key=lambda steps: len(steps) == 1)
        found: dict[Step, Mistake] = {}
        for steps in free[: wanted + SPARE_TRIES]:
            step = self.random.choice(self._can_be_wrong(steps))
            if len(found) < wanted and not step.label and (slip := mistake(self.handout.namespace, step, self.seed)):
                found[step] = slip
        return found

    def _can_be_wrong(self, steps: list[Step]) -> list[Step]:
        if any(step.blank for step in steps):
            return []
        return [step for step in steps[:-1] or steps if step in self.fair]

    def blanks(self, mistakes: dict[Step, Mistake]) -> set[Step]:
        """Every other inner line of a chain comes first, then last lines."""
        rest = [steps for steps in self.displays if mistakes.keys().isdisjoint(steps)]
        inner = []
        for steps in rest:
            start = self.random.randrange(2) if len(steps) > 2 else 0
            inner += steps[start:-1:2]
        last = [steps[-1] for steps in rest if steps[-1].statement.op != "all"]
        pool = self.random.sample(inner, len(inner)) + self.random.sample(last, len(last))
        fair = [step for step in pool if step in self.fair]
        return set(fair[: max(1, self.total // STEPS_TO_A_BLANK)] or pool[:1])


def _displays(items: Sequence[Item], *, statements: bool = False) -> Iterator[list[Step]]:
    for item in items:
        if isinstance(item, Theorem) and item.kind == "exercise":
            continue
        if isinstance(item, Theorem):
            yield from _displays(item.opening if statements else item.proof, statements=statements)
        elif steps := steps_of(item):
            yield steps
