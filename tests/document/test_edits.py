"""After any edits, a session gives the report of a fresh run. EDITS=100 makes a long run of it."""

import ast
import os
import random
import shutil
from contextlib import suppress
from itertools import count

import pytest

from derive.check import service
from derive.check.cancelling import Cancelled, cancelled_when
from derive.document.files.session import Session
from derive.document.files.settings import Settings
from derive.document.files.sources import loaded_source
from derive.report.proofs import rows_of

EDITS = int(os.environ.get("EDITS", "5"))
QUICK = ["gauss_markov", "ols_distributions", "simple_regression"]
SLIPS = [
    (" + ", " - "),
    (" - ", " + "),
    (".T @", " @"),
    ("**2", ""),
    ("inv(", "("),
    (".eq(", ".eq(2 * "),
    ("Ge(", "Gt("),
]


def slip(text, choose):
    old, new = choose([pair for pair in SLIPS if pair[0] in text])
    at = choose([start for start in range(len(text)) if text.startswith(old, start)])
    return text[:at] + new + text[at + len(old) :]


def rearrange(text, choose):
    """Drop, repeat or put off a call to the handout, or move it down the page."""
    lines = text.splitlines(keepends=True)
    calls = [node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Expr)]
    hypotheses = [call for call in calls if "doc.assume" in lines[call.lineno - 1]]
    call = choose(choose([calls, calls, hypotheses or calls]))
    start, end, indent = call.lineno - 1, call.end_lineno, lines[call.lineno - 1].partition("doc")[0].rstrip("(")
    before, own, after = lines[:start], lines[start:end], lines[end:]
    nothing, clash = [f"{indent}pass\n"], [f"{indent}doc.assume(Gt(pi, 4))\n"]
    declared = [f"{indent}doc.index('extra{start}', 1, 3)\n"]
    return "".join(before + choose([nothing, own + own, ["\n", *own], clash + own, declared + own]) + after)


def report(file, session=None):
    source = loaded_source(file, Settings(), session)
    early = source.on_edit()
    source.check()
    final = {(each.place, each.subject, each.verdict) for each in source.findings}
    for each in early:
        # A step that is false on one instance may have a term that does not exist on another.
        possible = {each.verdict, "invalid"} if each.verdict == "refuted" else {each.verdict}
        assert any((each.place, each.subject, verdict) in final for verdict in possible)
    return [row for chapter in source.chapters for row in rows_of(chapter, explain=True, spans=True)]


def chapters():
    proofs = os.listdir(os.path.join(os.path.dirname(__file__), "../../proofs"))
    every = sorted(name.removesuffix(".py") for name in proofs if name.endswith(".py"))
    return every if "EDITS" in os.environ else QUICK


@pytest.mark.parametrize("chapter", chapters())
def test_a_session_agrees_with_a_fresh_run(workspace, repository, monkeypatch, chapter):
    shutil.copytree(repository / "proofs", workspace.path, dirs_exist_ok=True)
    chance, session, file = random.Random(chapter), Session(), f"{chapter}.py"
    originals = {path: path.read_text(encoding="utf-8") for path in sorted(workspace.path.glob("*.py"))}
    own = workspace.path / file
    edited = [own, own, *(path for path in originals if f"from {path.stem} import" in originals[own])]
    reports = [report(file, session)]
    for _ in range(EDITS):
        monkeypatch.setattr(service, "SNAPSHOT_SPACING", chance.choice([0, 40, 400]))
        path = chance.choice(edited)
        text = chance.choice([originals[path], path.read_text(encoding="utf-8")])
        path.write_text(chance.choice([slip, slip, rearrange])(text, chance.choice), encoding="utf-8")
        if chance.random() < 0.3:
            looks = count(-chance.randrange(150))
            with suppress(Cancelled), cancelled_when(lambda looks=looks: next(looks) >= 0):
                report(file, session)
        reports.append(report(file, session))
        assert reports[-1] == report(file)
    assert len({str(each) for each in reports}) > EDITS // 2
