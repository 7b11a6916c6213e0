"""One line of a report: a step with its verdict, or something else that is at fault."""

from dataclasses import dataclass
from typing import Literal

from derive.document.items import Place
from derive.document.outcome import Outcome
from derive.terms.nodes import Node

Kind = Literal["step", "assumption", "definition", "citation", "prose", "error"]


@dataclass(eq=False)
class Finding:
    place: Place
    kind: Kind
    outcome: Outcome
    subject: Node | None = None

    @property
    def verdict(self) -> str:
        return "error" if self.kind == "error" else self.outcome.verdict

    @property
    def message(self) -> str:
        return self.outcome.message


def error(place: Place, message: str) -> Finding:
    return Finding(place, "error", Outcome("invalid", message))


class Findings(list[Finding]):
    """What `Handout.check` found, in reading order."""

    @property
    def proved(self) -> bool:
        return all(finding.verdict == "proved" for finding in self)
