"""One line of a report: a step with its verdict, or something else that is at fault."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from derive.check.outcome import Outcome
from derive.document.items import Place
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

    @property
    def is_notable(self) -> bool:
        return self.verdict != "proved" or bool(self.outcome.warnings or self.outcome.cited)


def error(place: Place, message: str) -> Finding:
    return Finding(place, "error", Outcome("invalid", message))


class Findings(list[Finding]):
    """What `Handout.check` found, in reading order."""

    @property
    def proved(self) -> bool:
        return all(finding.verdict == "proved" for finding in self)

    def __repr__(self) -> str:
        return tally(self)

    def _repr_markdown_(self) -> str:
        from derive.document.reports.markdown import findings_as_markdown

        return findings_as_markdown(self)


def tally(findings: Iterable[Finding]) -> str:
    verdicts = [each.verdict for each in findings]
    return counted(verdicts) if verdicts else "no steps"


def counted(verdicts: Iterable[str], always: tuple[str, ...] = ("proved",)) -> str:
    counts = Counter(verdicts)
    order = ("proved", "assumed", "refuted", "invalid", "undecided", "unread", "error")
    names = {"error": "errors" if counts["error"] > 1 else "error"}
    return ", ".join(f"{counts[each]} {names.get(each, each)}" for each in order if counts[each] or each in always)
