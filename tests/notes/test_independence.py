"""With no model, a page gets the same verdicts whatever the process has checked before it."""

import subprocess
import sys
from pathlib import Path

from derive.notes.check import check_notes
from derive.notes.local.sieve import Sieve

PAGES = sorted(map(str, (Path(__file__).parent / "pages").iterdir()))


def report(pages):
    command = [sys.executable, "-m", "derive", "check", "--json", *pages]
    return sorted(subprocess.run(command, capture_output=True, text=True, check=False).stdout.splitlines())


def test_the_order_of_files_changes_no_verdict():
    forwards = report(PAGES)
    assert sum('"proved"' in row for row in forwards) > 50
    assert forwards == report(PAGES[::-1])


def test_a_factor_that_is_ruled_out_by_arithmetic_does_fail(monkeypatch):
    rules_out, answers = Sieve.rules_out, []

    def checked(self, change):
        if ruled_out := rules_out(self, change):
            answers.append(self.breaks(change.made_in(self.goal)))
        return ruled_out

    monkeypatch.setattr(Sieve, "rules_out", checked)
    for page in PAGES:
        check_notes(page)
    assert len(answers) > 100
    assert False not in answers
