"""Checks a file of notes against a model, obeying the directives in its comments."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager
from os import PathLike, fspath
from typing import TYPE_CHECKING

from derive.check.scope import Scope
from derive.document.items import Item, Theorem
from derive.notes.argument.context import Context, inconsistency
from derive.notes.argument.extents import with_proofs_inside
from derive.notes.argument.following import Argument
from derive.notes.argument.passages import Part, assumed, learn_words, passages
from derive.notes.argument.reporting import Reporter
from derive.notes.inference.declarations import declare
from derive.notes.inference.names import Meaning, Names
from derive.notes.local.beside_a_model import excuse_rules, second_look
from derive.notes.local.following import Follower
from derive.notes.local.usage import words_in
from derive.notes.memory.recalling import Memory
from derive.notes.results import Early, NoteStep
from derive.notes.source.notes import Notes
from derive.notes.source.structure import Directive, Piece, pieces
from derive.terms.errors import UsageError
from derive.terms.namespace import Namespace, active
from derive.terms.nodes import Function, Symbol

if TYPE_CHECKING:
    from derive.document.handout import Handout

__all__ = ["NoteStep", "check_notes"]
_DIRECTIVES = "assume, skip, off, on, begin, begin fresh, end, declare, spell and theorem"
_UNOPENED = "this `derive: end` has no `derive: begin`"


def check_notes(
    path: str | PathLike[str],
    given: Handout | None = None,
    text: str | None = None,
    memory: Memory | None = None,
    early: Early | None = None,
) -> list[NoteStep]:
    """The steps of the notes, in reading order. `text` stands in for what is saved at the path, as an editor has it.

    With no model, a `memory` that has been through earlier versions of the notes saves time, and `early` is told.
    """
    notes = Notes(fspath(path), text)
    home = given.namespace if given else Namespace()
    token = active.set(home)
    try:
        reporter, layout = Reporter(notes), pieces(notes)
        if given or any(
            isinstance(each, Directive) and each.words.startswith(("declare", "spell", "theorem")) for each in layout
        ):
            run = _with_a_model(notes, layout, given, home)
            reporter = run.argument.reporter
            second_look(reporter, run.parts, run.names, run.argument.unread)
        else:
            notes.memory = memory or notes.memory
            with notes.memory.checking():
                Follower(reporter, list(_without_a_model(notes, layout))).run(early)
        return reporter.in_order()
    finally:
        active.reset(token)


def alarms_of_the_model(notes: Notes, given: Handout) -> list[NoteStep]:
    """The steps that it refutes, on lines that would not be doubted without it."""
    token = active.set(given.namespace)
    try:
        run, alone = _with_a_model(notes, pieces(notes), given, given.namespace), Reporter(notes)
        if faulty := run.argument.reporter.faulty:
            Follower(alone, run.parts, faulty.keys()).run()
    finally:
        active.reset(token)
    doubted = {(step.file, step.line) for step in alone.in_order() if step.verdict == "doubtful"}
    return [step for step in faulty.values() if (step.file, step.line) not in doubted]


def _with_a_model(notes: Notes, layout: list[Piece], given: Handout | None, home: Namespace) -> _Run:
    """Where a result and its proof give a name two values, the slip is in the one that fewer steps agree with."""
    run = _Run(Reporter(notes), given, home, disputed=())
    run.follow(layout)
    if run.argument.disputed:
        other = _Run(Reporter(notes), given, home, run.argument.disputed)
        other.follow(layout)
        before, after = run.argument.reporter.faulty, other.argument.reporter.faulty
        run = other if len(after) <= len(before) and after.keys() - before.keys() else run
    excuse_rules(run.argument.reporter, run.parts)
    return run


def _without_a_model(notes: Notes, layout: list[Piece]) -> Iterator[Part]:
    words, depth = words_in(layout), 0
    for part in with_proofs_inside(passages(notes, layout, words)):
        verb, _, rest = part.words.partition(" ") if isinstance(part, Directive) else ("begin", "", "")
        depth += isinstance(part, Directive) and (verb == "begin") - (verb == "end")
        if not isinstance(part, Directive) or (verb in ("begin", "end") and rest in ("", "fresh") and depth >= 0):
            yield part
        elif verb == "assume":
            with _at(notes, part):
                yield assumed(part.at, rest, words)
        else:
            with _at(notes, part):
                raise UsageError(
                    _UNOPENED if verb == "end" else f"`derive: {part.words}` is not a directive: they are {_DIRECTIVES}"
                )


@contextmanager
def _at(notes: Notes, directive: Directive) -> Iterator[None]:
    try:
        yield
    except UsageError as problem:
        raise UsageError(f"{notes.spot(directive.at)}: {problem}") from None


class _Run:
    def __init__(self, reporter: Reporter, given: Handout | None, home: Namespace, disputed: Container[int]) -> None:
        self.notes, self.names = reporter.notes, Names(home)
        self.argument = Argument(reporter, self.names, given.scope if given else Scope(), disputed)
        self.parts: list[Part] = []
        self.theorems = list(_theorems(given.items)) if given else []
        self.outer: list[tuple[Context, list[Symbol | Function], dict[str, Meaning | None]]] = []
        self.model = given.declared if given else []
        self.names.declare(home.names.values())
        if (why := inconsistency(self.argument.context.firm)) is not None:
            raise UsageError(f"{self.notes.path}: not checked, because of the model. {why}")

    def follow(self, layout: list[Piece]) -> None:
        argument = self.argument
        for early in layout:
            if isinstance(early, Directive) and early.words.startswith(("spell", "declare")):
                self.obey(early, early=True)
        for subject in self.model:
            self.names.learn_words(subject)
        self.names.declare(self.names.declared)
        learn_words(layout, self.names)
        self.parts = parts = with_proofs_inside(passages(self.notes, layout, self.names.words))
        argument.look_ahead(parts)
        for number, part in enumerate(parts):
            argument.definitions.move_to(argument.numbers[number])
            if isinstance(part, Directive):
                self.obey(part, early=False)
            else:
                argument.follow(part)

    def obey(self, directive: Directive, early: bool) -> None:
        """Spellings and declarations come `early`, since they decide how every formula is split into names."""
        verb, *rest = directive.words.split(maxsplit=1) or [""]
        words = "".join(rest)
        with _at(self.notes, directive):
            if verb == "declare":
                self.declare(directive, words, early)
            elif verb == "spell" and len(words.split()) > 1:
                name, tex = words.split(maxsplit=1)
                self.names.respelt[name] = tex
            elif verb == "assume":
                self.assume(directive.at, words)
            elif (verb == "begin" and words in ("", "fresh")) or (verb == "theorem" and words.isdecimal()):
                self.begin(words)
            elif verb == "end" and self.outer:
                self.argument.context, declared, self.names.own = self.outer.pop()
                self.names.declare(declared)
            elif verb == "end":
                raise UsageError(_UNOPENED)
            else:
                raise UsageError(f"`derive: {directive.words}` is not a directive: they are {_DIRECTIVES}")

    def declare(self, directive: Directive, lines: str, early: bool) -> None:
        for line in filter(None, map(str.strip, lines.split("\n"))):
            if line.startswith("assume "):
                if not early:
                    self.assume(directive.at, line.removeprefix("assume "))
            elif early:
                for statement in declare(self.names, line):
                    self.argument.context.assume(statement)

    def assume(self, at: int, words: str) -> None:
        passage = assumed(at, words, self.names.words)
        self.argument.definitions.offer(passage.clauses)
        self.argument.formula(passage)

    def begin(self, words: str) -> None:
        context = self.argument.context
        self.outer.append((context, self.names.declared, dict(self.names.own)))
        scope = context.firm
        if words == "fresh":
            scope = Scope()
            for size in context.firm.assumptions:
                if size.op == "ge" and size.args[0].size is not None and size.args[1].data == 1:
                    scope.assume(size)
        elif words:
            theorem = self.theorems[int(words) - 1] if 0 < int(words[:9]) <= len(self.theorems) else None
            if theorem is None or theorem.scope is None or theorem.names is None:
                raise UsageError(
                    f"the model has no theorem {words}: give the proof file that these notes were printed from"
                )
            scope = theorem.scope
            self.names.declare(theorem.names.values())
        self.argument.context = inner = Context(scope)
        if not words:
            inner.inherit(context)


def _theorems(items: Sequence[Item]) -> Iterator[Theorem]:
    for item in items:
        if isinstance(item, Theorem):
            yield item
            yield from _theorems([*item.opening, *item.proof])
