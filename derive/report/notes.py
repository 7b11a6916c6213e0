"""The report on notes: the few lines that need the author, and on request what was not read."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from derive.document.reports.rows import Line, Row
from derive.report.checking import FAULTS

_PLACES_SHOWN = 8


def needing_the_author(rows: Sequence[Row], *, strict: bool) -> list[Row]:
    """Faults, then doubts. Under `strict` every step that fails the run."""
    ranks = {**dict.fromkeys(FAULTS, 0), "doubtful": 1, **({"undecided": 2, "unread": 2} if strict else {})}
    return sorted(
        (row for row in rows if row.verdict in ranks or row.warnings), key=lambda row: ranks.get(row.verdict, 3)
    )


def by_cause(rows: Sequence[Row]) -> dict[str, list[Row]]:
    """The steps that were not checked, the largest group first."""
    groups: dict[str, list[Row]] = {}
    for row in rows:
        if row.verdict in ("unread", "undecided"):
            cause = "read, but neither proved nor refuted" if row.verdict == "undecided" else row.cause or row.message
            groups.setdefault(cause, []).append(row)
    return dict(sorted(groups.items(), key=lambda group: -len(group[1])))


def best_directive(rows: Sequence[Row]) -> tuple[str, int] | None:
    return next(iter(Counter(row.directive for row in rows if row.directive).most_common(1)), None)


def unread_report(rows: Sequence[Row]) -> Iterator[Line]:
    for cause, group in by_cause(rows).items():
        yield f"{len(group)} {group[0].verdict}: {cause}", "bold"
        for file in dict.fromkeys(row.file for row in group):
            lines = list(dict.fromkeys(str(row.line) for row in group if row.file == file))
            more = f" and {len(lines) - _PLACES_SHOWN} more" * (len(lines) > _PLACES_SHOWN)
            yield f"  {file}:{', '.join(lines[:_PLACES_SHOWN])}{more}", "dim"
        if best := best_directive(group):
            yield f"  `derive: {best[0]}` would help with {best[1]}.", ""
