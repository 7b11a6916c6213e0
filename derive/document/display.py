"""Steps and verdicts as Markdown with mathematics, for notebooks."""

import re
from collections.abc import Sequence

from derive.document.findings import Finding, tally
from derive.document.items import Step
from derive.document.outcome import Outcome
from derive.terms.nodes import Node


def steps_as_markdown(steps: Sequence[Step]) -> str:
    return "\n".join(_entry(s.outcome.verdict, s.statement, s.outcome) for s in steps if s.outcome)


def findings_as_markdown(findings: Sequence[Finding]) -> str:
    notable = [each for each in findings if each.verdict != "proved" or each.outcome.warnings or each.outcome.cited]
    return "\n".join([f"{tally(findings)}.", "", *(_entry(f.verdict, f.subject, f.outcome) for f in notable)])


def _entry(verdict: str, subject: Node | None, outcome: Outcome) -> str:
    mathematics = subject._repr_latex_() if subject is not None and not subject.fault else None
    notes = [
        *outcome.message.splitlines(),
        *(f"Warning: {warning}" for warning in outcome.warnings),
        *(f"Rests on a citation: {cited}." for cited in outcome.cited),
    ]
    return "  \n  ".join(
        [f"- **{verdict}** {mathematics or ''}", *(re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", n) for n in notes)]
    )
