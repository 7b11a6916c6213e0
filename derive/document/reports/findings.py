"""What `Handout.check` gives."""

from derive.check.findings import Finding
from derive.document.reports.tally import tally


class Findings(list[Finding]):
    """In reading order."""

    @property
    def proved(self) -> bool:
        return all(finding.verdict == "proved" for finding in self)

    def __repr__(self) -> str:
        return tally(self)

    def _repr_markdown_(self) -> str:
        from derive.document.reports.markdown import findings_as_markdown

        return findings_as_markdown(self)
