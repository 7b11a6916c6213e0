"""Steps and verdicts as Markdown with mathematics, for notebooks."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from derive.check.findings import Finding
from derive.document.reports.tally import tally
from derive.terms.nodes import Node

_ELSEWHERE = "In other cells, whatever their output still says:"


@dataclass
class Shown:
    markdown: str
    text: str

    def __repr__(self) -> str:
        return self.text

    def _repr_markdown_(self) -> str:
        return self.markdown


def steps_as_markdown(findings: Sequence[Finding]) -> str:
    """With the assumptions that they rest on, since those can be anywhere in a notebook."""
    used = dict.fromkeys(each for finding in findings for each in finding.outcome.rests_on)
    footer = ["", f"Rests on: {'; '.join(map(_mathematics, used))}."] if used else []
    return "\n".join([*map(_entry, findings), *footer])


def steps_as_text(findings: Sequence[Finding]) -> str:
    return "\n".join(
        "\n  ".join([each.verdict + ("" if each.subject is None else f": {each.subject}"), *_notes(each)])
        for each in findings
    )


def findings_as_markdown(findings: Sequence[Finding]) -> str:
    return "\n".join([f"{tally(findings)}.", "", *(_entry(each) for each in findings if each.is_notable)])


def news_as_markdown(here: Sequence[Finding], elsewhere: Sequence[Finding]) -> str:
    return "\n".join([*map(_entry, here), *(["", _ELSEWHERE, ""] if elsewhere else []), *map(_entry, elsewhere)])


def news_as_text(here: Sequence[Finding], elsewhere: Sequence[Finding]) -> str:
    return "\n".join([steps_as_text(here), *([_ELSEWHERE] if elsewhere else []), steps_as_text(elsewhere)]).strip()


def _entry(finding: Finding) -> str:
    notes = (re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", note) for note in _notes(finding))
    return "  \n  ".join([f"- **{finding.verdict}** {_mathematics(finding.subject)}", *notes])


def _mathematics(node: Node | None) -> str:
    return "" if node is None or node.fault else node._repr_latex_() or ""


def _notes(finding: Finding) -> list[str]:
    outcome = finding.outcome
    line = f"Line {finding.place.line}: " if finding.kind == "error" and finding.place.line else ""
    return [
        *(line + outcome.message).splitlines(),
        *(f"Warning: {warning}" for warning in outcome.warnings),
        *(f"Rests on a citation: {cited}." for cited in outcome.cited),
    ]
