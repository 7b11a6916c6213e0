"""What a session checks again, what it keeps, and what a finding gives an editor."""

from contextlib import suppress
from itertools import count

import pytest

from derive import *
from derive.check import service
from derive.check.cancelling import Cancelled, cancelled_when
from derive.check.commands import Assume, Cite, Prove
from derive.check.places import Place
from derive.document.files.session import Session
from derive.document.files.settings import Settings
from derive.document.files.sources import edited_source, loaded_source

FILE = """
n, m = doc.dims("n m")
A = doc.matrix("A", n, n)
s = doc.scalar("s", positive=True)
u = doc.vector("u", n)
i = doc.index("i", 1, n)
doc.assume(Symmetric(A))
B = doc.define("B", A @ A)
f = doc.function("f", u, u.T @ B @ u)
doc.claim(Ge(f(u), 0))
doc.claim(Eq(at(u.T @ u, u, 2 * u), 4 * u.T @ u))
doc.fill(B @ (A + I(n)), A @ A @ A + A @ A)
with doc.theorem() as square:
    doc.state(Eq(B, A.T @ A))
doc.apply(square)
doc.claim(Gt(s, 0))
doc.claim(Eq(E(u), u))
doc.claim(Eq(Sum(u[i]**2, i), u.T @ u))
doc.claim(Eq(rank(A), rank(A.T)))
"""
SCALARS = 'a, b = doc.scalar("a b")\n'


class Editor:
    def __init__(self, workspace, performed):
        self.workspace, self.performed, self.session = workspace, performed, Session()

    def load(self, body, session):
        self.performed.clear()
        return loaded_source(self.workspace.proof(body), Settings(), session)

    def check(self, body, session):
        source = self.load(body, session)
        source.check()
        return source.findings

    def save(self, body):
        """The findings, once they have been compared with those of a fresh run."""
        fresh, found = self.check(body, None), self.check(body, self.session)
        assert list(map(gist, found)) == list(map(gist, fresh))
        return found

    def lines_checked(self):
        return sorted({command.place.line for command in self.performed})


def gist(finding):
    return finding.span, finding.verdict, finding.message, str(finding.rests_on), finding.outcome.warnings


def verdicts(findings):
    return [finding.verdict for finding in findings]


@pytest.fixture
def editor(workspace, monkeypatch):
    performed, perform = [], service.perform
    monkeypatch.setattr(service, "SNAPSHOT_SPACING", 0)
    monkeypatch.setattr(service, "perform", lambda checker, each: performed.append(each) or perform(checker, each))
    return Editor(workspace, performed)


def test_nothing_is_checked_again_when_only_words_and_lines_change(editor):
    assert set(verdicts(editor.save(FILE))) == {"proved"}
    editor.save(f'doc.text("A new first line.")\n{FILE}')
    assert editor.performed == []


def test_checking_goes_on_from_the_first_change(editor):
    editor.save(FILE)
    assert "refuted" in verdicts(editor.save(FILE.replace("Eq(E(u), u)", "Eq(E(u), -u)")))
    assert editor.lines_checked() == [18, 19, 20]


@pytest.mark.parametrize(
    ("step", "verdict", "performed"),
    [("Ge(s, 0)", "proved", [17]), ("Lt(s, 0)", "refuted", []), ("Eq(u, A)", "invalid", [])],
)
def test_the_verdict_on_an_edit_comes_before_the_rest_is_checked(editor, step, verdict, performed):
    editor.save(FILE)
    source = editor.load(FILE.replace("Gt(s, 0)", step), editor.session)
    assert [(each.place.line, each.verdict) for each in source.on_edit()] == [(17, verdict)]
    assert editor.lines_checked() == performed


def test_the_verdict_on_an_edit_comes_before_a_later_question_is_answered(editor):
    editor.save(FILE)
    editor.performed.clear()
    file, heard = editor.workspace.proof(FILE.replace("Ge(f(u), 0)", "Lt(f(u), 0)")), []
    source = edited_source(
        file, Settings(), editor.session, lambda found: heard.append((found, editor.lines_checked()))
    )
    assert [(verdicts(found), lines) for found, lines in heard] == [(["refuted"], [])]
    source.check()
    assert list(map(gist, source.findings)) == list(map(gist, editor.check(FILE.replace("Ge(f(u)", "Lt(f(u)"), None)))


def test_a_first_word_heeds_an_assumption_that_came_with_the_step(editor):
    editor.save(SCALARS + "doc.claim(Eq(a, a))")
    source = editor.load(SCALARS + "doc.assume(Eq(a, b))\ndoc.claim(Eq(b, a))", editor.session)
    assert verdicts(source.on_edit()) == ["proved"]


def test_a_verdict_that_later_lines_could_change_does_not_come_early(editor, monkeypatch):
    monkeypatch.setattr("derive.refute.attack.witness", lambda _: None)
    body = SCALARS + "doc.assume(Gt(a, 1))\ndoc.claim(Gt(a, {}))\ndoc.consistent(source='a book')"
    editor.save(body.format(0))
    assert editor.load(body.format(-1), editor.session).on_edit() == []
    assert verdicts(editor.save(body.format(-1))) == ["proved"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Symmetric(A)", "Idempotent(A)"),
        ("doc.assume(Symmetric(A))", "doc.cite(Symmetric(A), source='a book')"),
        ("positive=True", "positive=False"),
        ("doc.vector", "doc.random"),
        ('"i", 1, n', '"i", 2, n'),
        ('"A", n, n', '"A", m, m'),
        ('"B", A @ A', '"B", A'),
        ("u.T @ B @ u", "u.T @ A @ u"),
        ("u, 2 * u", "u, 3 * u"),
        ("doc.assume(Symmetric(A))", "with doc.theorem(): doc.assume(Symmetric(A))"),
        ("    doc.state(", "    doc.assume(Invertible(A)); doc.state("),
    ],
)
def test_no_proof_outlives_a_change_that_it_depends_on(editor, old, new):
    editor.save(FILE)
    assert set(verdicts(editor.save(FILE.replace(old, new)))) != {"proved"}
    assert set(verdicts(editor.save(FILE))) == {"proved"}


def test_symbols_from_sympy_are_kept_only_while_they_are_the_same(editor):
    body = "import sympy\nx = sympy.Symbol('x', {})\ndoc.claim(Gt(x, 0))\ndoc.claim(Ge(x**2, {}))"
    editor.save(body.format("positive=True", 0))
    assert verdicts(editor.save(body.format("positive=True", 1))) == ["proved", "refuted"]
    assert editor.lines_checked() == [6]
    assert verdicts(editor.save(body.format("real=True", 0))) == ["refuted", "proved"]


def test_an_example_that_came_from_a_later_line_goes_with_it(editor, monkeypatch):
    monkeypatch.setattr("derive.refute.attack.witness", lambda given: len(given) > 1 or None)
    body = SCALARS + "doc.assume(Gt(a, 1))\ndoc.claim(Gt(a, 0))\n"
    assert verdicts(editor.save(body + "doc.assume(Gt(b, a))\ndoc.claim(Gt(b, 0))")) == ["proved", "proved"]
    assert verdicts(editor.save(body)) == ["undecided"]


def test_an_example_from_a_theorem_still_serves_after_an_edit_below_it(editor, monkeypatch):
    monkeypatch.setattr("derive.refute.attack.witness", lambda given: len(given) > 1 or None)
    body = SCALARS + "doc.assume(Gt(a, 1))\nwith doc.theorem(): doc.assume(Gt(b, a)); doc.state(Gt(b, 0))\n"
    editor.save(body + "doc.claim(Gt(a, 0))")
    assert verdicts(editor.save(body + "doc.claim(Gt(a, -1))")) == ["proved", "proved"]


def test_a_message_follows_the_line_and_the_index_that_it_names(editor):
    body = SCALARS + "(doc.chain(a)\n.eq(b)\n.eq(a))"
    editor.save(body)
    assert "same slip as on line 6" in editor.save(f"# A comment\n{body}")[1].message
    body = "n = doc.dims('n')\nA, x = doc.matrix('A', n, n), doc.vector('x', n)\ndoc.claim(Eq(tr(A @ diag(x)), 0))\n"
    editor.save(body + "doc.index('r', 1, n)")
    assert "Σₛ" in editor.save(body + "doc.index('s', 1, n)")[0].message


def test_a_theorem_of_another_file_is_applied_again_only_when_it_changes(editor):
    lemma = SCALARS + "with doc.lemma() as lemma: doc.assume(Gt(a, {})); doc.state(Gt(a, 0))"
    body = "from other import lemma\n" + SCALARS + "doc.assume(Gt(a, 1))\ndoc.apply(lemma)"
    editor.workspace.proof(lemma.format(1), "other.py")
    editor.save(body)
    assert verdicts(editor.save(body)) == ["proved"]
    assert editor.performed == []
    editor.workspace.proof(lemma.format(2), "other.py")
    assert verdicts(editor.save(body)) == ["refuted", "proved"]


def test_two_handouts_may_apply_each_others_theorems():
    docs, lemmas = [Handout("One"), Handout("Two")], []
    for doc in docs:
        a = doc.scalar("a")
        with doc.lemma() as lemma:
            doc.state(Ge(a**2, 0))
        lemmas.append(lemma)
    for doc, lemma in zip(docs, lemmas[::-1], strict=True):
        doc.apply(lemma)
    assert [verdicts(doc.check()) for doc in docs] == [["proved", "proved"]] * 2


def test_a_check_can_be_cancelled_inside_a_step_and_taken_up_again(editor):
    body = "n = doc.dims('n')\nA, B = doc.matrix('A B', n, n)\ndoc.claim(Eq(tr((A + B)**7), tr((B.T + A.T)**7)))"
    looks = count()
    with cancelled_when(lambda: next(looks) > 0), pytest.raises(Cancelled):
        editor.check(body, editor.session)
    assert len(editor.performed) == 1
    assert verdicts(editor.save(body)) == ["proved"]


def test_a_check_that_is_cancelled_anywhere_loses_nothing(editor):
    for stop in range(0, 24, 3):
        edited, looks = FILE.replace("Ge(f(u), 0)", f"Ge(f(u), -{stop})"), count(-stop)
        with suppress(Cancelled), cancelled_when(lambda looks=looks: next(looks) >= 0):
            editor.check(edited, editor.session)
        assert set(verdicts(editor.save(edited))) == {"proved"}


def test_the_service_needs_no_handout():
    a, place = Handout("Names").scalar("a"), Place("notes.tex", 1)
    checking, step = service.Service(), Prove(place, Ge(a, 0))
    assert checking.check([Assume(place, Gt(a, 1)), step])[1].findings[0].rests_on == (Gt(a, 1),)
    assert [verdicts(each.findings) for each in checking.check([Cite(place, Gt(a, 1)), step])] == [["refuted"]] * 2


@pytest.mark.parametrize(
    ("step", "before", "after", "assumption"),
    [
        ("Eq((A @ B).T, A.T @ B.T)", "A′B′", "B′A′", "None"),
        ("Ge(-tr(A.T @ A), 0)", "−tr(A′A) ≥ 0", "−tr(A′A) ≤ 0", "None"),
        ("Eq(A.T @ B, A @ B)", "None", "None", "A is symmetric"),
    ],
)
def test_a_repair_is_data_that_the_kernel_proves(step, before, after, assumption):
    doc = Handout("Repairs")
    A, B = doc.matrix("A B", *[doc.dims("n")] * 2)
    doc.claim(eval(step))
    (finding,) = doc.check()
    assert (before, after, assumption) in [tuple(map(str, repair[1:])) for repair in finding.repairs]
    for repair in finding.repairs:
        with doc.theorem():
            if repair.assumption is not None:
                doc.assume(repair.assumption)
            doc.state(repair.statement)
    assert set(verdicts(doc.check()[1:])) == {"proved"}
