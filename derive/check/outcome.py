"""What checking one statement found."""

from dataclasses import dataclass, field
from typing import Literal

from derive.terms.statements import Statement

Verdict = Literal["proved", "refuted", "invalid", "undecided"]


@dataclass
class Outcome:
    verdict: Verdict
    message: str = ""
    rests_on: tuple[Statement, ...] = ()  # the assumptions and citations that the proof used, as they were written
    rules: tuple[str, ...] = ()  # the kernel's lemmas that it used
    warnings: list[str] = field(default_factory=list)
    cited: tuple[Statement, ...] = ()  # those of `rests_on` that are cited
