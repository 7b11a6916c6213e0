"""What checking one statement found."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from derive.terms.nodes import Node
from derive.terms.statements import Statement

Verdict = Literal["proved", "refuted", "invalid", "undecided"]


class Repair(NamedTuple):
    """A change after which the kernel proves the step: one part for another, or else one more assumption."""

    statement: Statement  # the step afterwards
    before: Node | None = None
    after: Node | None = None
    assumption: Statement | None = None


@dataclass
class Outcome:
    verdict: Verdict
    message: str = ""
    rests_on: tuple[Statement, ...] = ()  # the assumptions and citations that the proof used, as they were written
    rules: tuple[str, ...] = ()  # the kernel's lemmas that it used
    warnings: list[str] = field(default_factory=list)
    cited: tuple[Statement, ...] = ()  # those of `rests_on` that are cited
    repairs: tuple[Repair, ...] = ()  # those that the message words
