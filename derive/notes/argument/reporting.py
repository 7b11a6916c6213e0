"""Rulings as steps, each with its place in the files that the author wrote."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from operator import itemgetter

from derive.check.cancelling import stop_if_cancelled
from derive.check.limits import TOO_LARGE, refusal
from derive.check.places import Span
from derive.notes.argument.rows import Ruling
from derive.notes.memory.forms import Written
from derive.notes.results import NoteStep
from derive.notes.source.notes import Notes
from derive.notes.syntax.clauses import Clause
from derive.notes.syntax.grammar import NOWHERE, Place

# What a token leaves out before it: the opening of a font, or the size of a bracket.
_OPENING = re.compile(r"(?:\\[a-zA-Z]+\*?\s*)?\{(?:\s*\\(?:bf|rm|cal)\b)?\s*\Z")
_FONT = re.compile(r"(?:\\(?:math[a-z]+|b[a-z]*symbol|bm|pmb|text[a-z]*)\s*\{|\{\s*\\(?:bf|rm|cal)\b)\s*\Z")
_SIZER = re.compile(r"\\(?:left|[bB]igg?l?|math[a-z]+|bm|boldsymbol)\s*\Z")
_CLOSING = re.compile(r"\s*\}")
_BRACES = re.compile(r"\\.|[{}]", re.S)
_LAYOUT = re.compile(
    r"(\\begin\{\w*(?:matrix|array|cases)\}.*\\end\{\w+\})|\\\\|(?<!\\)&|\\(?:label|tag)\{[^{}]*\}|\\nonumber|\0[^\0]*\0",
    re.S,
)
_CAUSES = (
    ("is not declared", "a name that is not declared"),
    ("fails as it was read|was not proved", "it may rest on something that was not read"),
    ("in the model, but", "the notes part from the model"),
    ("kind of relation", "a relation that derive does not check"),
    ("no relation|ranges over", "no claim"),
    ("unbalanced|never closed", "brackets that do not match"),
    ("no file|cannot be read", "a missing file"),
    ("", "notation that derive does not read"),
)


class Reporter(Written):
    def __init__(self, notes: Notes) -> None:
        self.notes = notes
        self.steps: list[tuple[int, NoteStep]] = []  # each with its place in the text

    def form(self, placed: bool) -> None:
        """The text at a place in a formula never changes: an edited formula has other places."""

    @property
    def faulty(self) -> dict[int, NoteStep]:
        return {at: step for at, step in self.steps if step.verdict in ("refuted", "invalid")}

    def in_order(self) -> list[NoteStep]:
        return [step for _, step in sorted(self.steps, key=itemgetter(0))]

    def line(self, at: int) -> int:
        return self.notes.spot(self.notes.offset(at)).line

    def report(self, place: int, ruling: Ruling, clause: Clause | None = None) -> None:
        stop_if_cancelled()
        at = self.notes.offset(place)
        step = NoteStep(*self.notes.spot(at), ruling.verdict, ruling.message, [*ruling.warnings], self.notes.cell(at))
        step.repair, step.directive, step.shapes = ruling.repair, ruling.directive, dict(ruling.shapes or {})
        step.rests_on = list(ruling.lines)
        if ruling.verdict == "unread":
            step.cause = ruling.cause or next(cause for words, cause in _CAUSES if re.search(words, ruling.message))
        if clause is not None:
            self._place(step, place, clause)
        self.steps.append((at, step))

    def _place(self, step: NoteStep, place: int, clause: Clause) -> None:
        if found := self.notes.memory.recall(Reporter._as_a_step, self, place, clause):
            step.tex, step.span = found[0], self.notes.span(*map(self.notes.offset, found[1]))

    def _as_a_step(self, place: int, clause: Clause) -> tuple[str, Place] | None:
        """The TeX of the sign there with both its sides, and what to underline."""
        link = next((k for k, sign in enumerate(clause.relations) if sign.at == place), None)
        if link is None:
            return None
        offset, text, sides = self.notes.offset, self.notes.text, clause.sides[link : link + 2]
        left, right = (self.whole(side.place) for side in sides)
        if not (left and right and offset(place) < right[0]):
            return None
        sign = text[offset(place) : offset(clause.relations[link].end)]
        parts = (text[slice(*left)], sign if sign.count("{") == sign.count("}") else "=", text[slice(*right)])
        tex = " ".join(_LAYOUT.sub(lambda match: match[1] or " ", " ".join(parts)).split())
        first, last = sides[0].place[0], sides[1].place[1]
        start = place if link or clause.resumed else first + left[0] - offset(first)
        return tex, (start, last + right[1] - offset(last))

    def whole(self, place: Place) -> Place | None:
        """With the braces and fonts that belong to it, as offsets; None if it starts or ends inside another's."""
        text, start, end = self.notes.text, self.notes.offset(place[0]), self.notes.offset(place[1])
        if place == NOWHERE or start >= end:
            return None
        depth = lowest = 0
        for brace in _BRACES.findall(text, start, end):
            depth += (brace == "{") - (brace == "}")
            lowest = min(lowest, depth)
        for _ in range(-lowest):
            if not (opening := _OPENING.search(text, max(start - 30, 0), start)):
                return None
            start = opening.start()
        for _ in range(depth - lowest):
            if not (closing := _CLOSING.match(text, end)):
                return None
            end = closing.end()
        while (opening := _FONT.search(text, max(start - 30, 0), start)) and (closing := _CLOSING.match(text, end)):
            start, end = opening.start(), closing.end()
        sizer = _SIZER.search(text, max(start - 15, 0), start)
        return sizer.start() if sizer else start, end

    def typed(self, place: Place) -> Span | None:
        """Where it stands just so in a file, so that other text can be put there."""
        return self.notes.span(*place) if self.notes.is_as_typed(*place) else None

    @contextmanager
    def guarding(self, at: int) -> Iterator[None]:
        """A formula that is too much for derive costs only its own verdicts."""
        try:
            yield
        except TOO_LARGE as problem:
            self.report(at, Ruling("unread", f"Not read: {refusal(problem)}.", cause="a formula that is too large"))
        except Exception as problem:
            if os.environ.get("DERIVE_TRACEBACK"):
                raise
            fault = f"{type(problem).__name__}: {problem}"
            message = f"derive itself failed here ({fault}); DERIVE_TRACEBACK=1 shows where."
            self.report(at, Ruling("unread", message, cause="a fault in derive"))
