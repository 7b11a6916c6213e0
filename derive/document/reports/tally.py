"""Counting verdicts."""

from collections import Counter
from collections.abc import Iterable

from derive.check.findings import Finding


def tally(findings: Iterable[Finding]) -> str:
    verdicts = [each.verdict for each in findings]
    return counted(verdicts) if verdicts else "no steps"


def counted(verdicts: Iterable[str], always: tuple[str, ...] = ("proved",)) -> str:
    counts = Counter(verdicts)
    order = ("proved", "assumed", "refuted", "invalid", "doubtful", "undecided", "unread", "error")
    names = {"error": "errors" if counts["error"] > 1 else "error"}
    return ", ".join(f"{counts[each]} {names.get(each, each)}" for each in order if counts[each] or each in always)
