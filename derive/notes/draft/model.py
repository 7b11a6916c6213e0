"""The draft is tried on the notes. A guess is no ground for an alarm, so one that raises any becomes a comment."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator
from os import PathLike, fspath
from pathlib import Path
from tempfile import TemporaryDirectory

from derive.document.files.loading import LoadError, load
from derive.notes.argument.passages import passages
from derive.notes.argument.reporting import Reporter
from derive.notes.check import alarms_of_the_model
from derive.notes.draft.guesses import Guess, declared_name, guesses
from derive.notes.inference.names import Names, shown
from derive.notes.local.expressions import Expr
from derive.notes.local.facts import as_definition
from derive.notes.local.survey import Survey
from derive.notes.local.usage import words_in
from derive.notes.results import NoteStep
from derive.notes.source.notes import Notes
from derive.notes.source.structure import pieces
from derive.terms.errors import UsageError
from derive.terms.namespace import Namespace
from derive.terms.nodes import Symbol

_FAULTS = ("refuted", "invalid", "error")


def draft_model(path: str | PathLike[str]) -> str:
    draft = _Draft(fspath(path))
    if not draft.guesses:
        raise UsageError(f"{path}: no equation with symbols was found, so there is nothing to declare")
    sparing = True
    while draft.leave_out(draft.false_alarms(), sparing):
        sparing = False
    return draft.text()


class _Draft:
    def __init__(self, path: str) -> None:
        self.path, self.notes = path, Notes(path)
        layout = pieces(self.notes)
        names = Names(Namespace(), words=set(words_in(layout)))
        survey = Survey(Reporter(self.notes), passages(self.notes, layout, names.words))
        self.guesses, self.defined = guesses(survey, names)
        self.links = [link for links in survey.links.values() for link in links]
        self.left_out: dict[Guess, str] = {}  # each with the reason

    @property
    def kept(self) -> list[Guess]:
        return [guess for guess in self.guesses if guess not in self.left_out]

    def text(self) -> str:
        lines = ["from derive import *", "", "# Inferred from the notes: correct each shape and hypothesis."]
        lines.append(f"doc = Handout({json.dumps(Path(self.path).stem, ensure_ascii=False)})")
        for guess in self.guesses:
            lines.append(f"# {guess.python}  # {self.left_out[guess]}" if guess in self.left_out else guess.python)
        lines += [f"# Left for the notes to define: {', '.join(map(shown, self.defined))}."] * bool(self.defined)
        return "\n".join(lines) + "\n"

    def false_alarms(self) -> list[NoteStep]:
        """Only our own guesses are run, never the notes."""
        opening, kept = ["from derive import *", "doc = Handout('Draft')"], self.kept
        with TemporaryDirectory() as folder:
            file = Path(folder, "draft.py")
            file.write_text("\n".join([*opening, *(guess.python for guess in kept)]), encoding="utf-8")
            try:
                model = load(file)
                faults = [each.place.line for each in model.check() if each.verdict in _FAULTS]
            except LoadError as problem:
                faults = [problem.place.line]
        if faults:
            self.drop(kept[faults[0] - len(opening) - 1], "it cannot stand beside the lines above")
            return self.false_alarms()
        return alarms_of_the_model(self.notes, model)

    def leave_out(self, alarms: list[NoteStep], sparing: bool) -> bool:
        """If `sparing`, only one letter of each alarm: an array before a number, and the one in most alarms."""
        suspects = [(step, self.suspects(step)) for step in alarms]
        times = Counter(guess for _, each in suspects for guess in each)
        before = len(self.left_out)
        for step, each in suspects:
            if each and self.left_out.keys().isdisjoint(each):
                likeliest = max(reversed(each), key=lambda guess: (not guess.about.is_scalar, times[guess]))
                for guess in [likeliest] if sparing else each:
                    self.drop(guess, f"line {step.line} fails with it")
        return len(self.left_out) > before

    def drop(self, guess: Guess, reason: str) -> None:
        self.left_out.setdefault(guess, reason)
        if guess is self.declaration(guess.about):
            for other in (each for each in self.kept if guess.about in each.needs):
                self.drop(other, f"it needs {guess.about.name}")

    def declaration(self, symbol: Symbol) -> Guess:
        return next(guess for guess in self.guesses if guess.about is symbol)

    def suspects(self, step: NoteStep) -> list[Guess]:
        """The declarations of its letters, and of those that they are defined by."""
        atoms = {
            atom
            for link in self.links
            if self.notes.spot(self.notes.offset(link.sign.at)) == (step.file, step.line, step.column)
            for part in filter(None, (link.statement, link.left, link.right))
            for atom in part.walk()
        }
        written = set(_names(self.beneath(atoms)))
        return [each for each in self.kept if each.about.name in written and each is self.declaration(each.about)]

    def beneath(self, atoms: set[Expr]) -> set[Expr]:
        keys, found = {atom.key for atom in atoms}, set(atoms)
        for left, body in filter(None, (as_definition(each.statement) for each in self.links[::-1] if each.statement)):
            if left.key in keys:
                keys |= body.keys
                found.update(body.walk())
        return found


def _names(atoms: set[Expr]) -> Iterator[str | None]:
    """An x_i may be an entry of x, or a row of X."""
    for atom in (each for each in atoms if each.op == "name"):
        yield declared_name(atom)
        yield from (atom.letter, atom.letter.upper()) if atom.args else ()
