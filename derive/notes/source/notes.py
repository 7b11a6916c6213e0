"""A file of notes as one text, with all that it includes, its macros expanded and its structure marked."""

from __future__ import annotations

import os
from functools import cache

from derive.check.places import Span
from derive.notes.memory.recalling import NO_MEMORY, SPAN, Memory
from derive.notes.source.conditionals import Conditionals
from derive.notes.source.defining import Definers
from derive.notes.source.environments import Environments
from derive.notes.source.expansion import Expander
from derive.notes.source.files import File, Files, Spot
from derive.notes.source.includes import Includes
from derive.notes.source.macros import Meaning
from derive.notes.source.markdown import from_markdown
from derive.notes.source.project import Source, definitions_for, root_of
from derive.notes.source.standard import PRELUDE
from derive.notes.source.stream import Malformed
from derive.notes.source.tex import from_tex
from derive.notes.source.text import Marks, Text, placed
from derive.terms.errors import UsageError


class Notes:
    def __init__(self, path: str, text: str | None = None) -> None:
        self.path, self.files, self.marks = path, Files({} if text is None else {os.path.abspath(path): text}), Marks()
        main = self.files.open(path)
        reader = _Reader(self.files, self.marks, scoped=not main.markdown)
        reader.tex.meanings.update(_prelude())
        self.text, self._origins = reader.whole(main)
        self.memory: Memory = NO_MEMORY
        self._starts = {0: 0}

    def address(self, start: int, end: int) -> int:
        """What the places in this formula are counted from. With a memory, that stays when an edit moves it."""
        address = self.memory.address(self.text[start:end]) or start
        if address >= SPAN:
            self._starts[address // SPAN] = start
        return address

    def offset(self, place: int) -> int:
        """In the text, of a place in a formula. An offset is its own."""
        return self._starts[place // SPAN] + place % SPAN

    def spot(self, offset: int) -> Spot:
        return self.files.spot(self._origins[offset])

    def span(self, start: int, end: int) -> Span | None:
        """None if it starts and ends in different files."""
        first, last = self.spot(start), self.spot(end - 1)
        return Span(*first, last.line, last.column + 1) if first.file == last.file and first <= last else None

    def is_as_typed(self, start: int, end: int) -> bool:
        """Whether no macro had a part in it, and no notebook has it in escapes."""
        file = self.files.at(origin := self._origins[start])
        typed = file.text.chars[origin - file.start :][: end - start]
        return (
            file.cells is None and typed == self.text[start:end] and self._origins[end - 1] == origin + end - 1 - start
        )

    def cell(self, offset: int) -> int | None:
        return self.files.cell(self._origins[offset])


@cache
def _prelude() -> dict[str, Meaning]:
    reader = _Reader(Files(), Marks(), scoped=False)
    reader.includes.read("", placed(PRELUDE, 0), (), quiet=True)
    reader.run()
    return reader.tex.meanings


class _Reader:
    def __init__(self, files: Files, marks: Marks, scoped: bool) -> None:
        self.files, self.marks = files, marks
        self.tex = Expander(files, marks, scoped)
        self.includes = Includes(self.tex, self.prepared)
        self.conditionals = Conditionals(self.tex)
        Definers(self.tex, self.conditionals)
        Environments(self.tex, self.includes.end_document)

    def prepared(self, file: File) -> Text:
        if file.markdown:
            return from_markdown(file, self.files, self.marks)
        return from_tex(file.text, self.files, self.marks)

    def whole(self, main: File) -> Text:
        tex, includes, folder = self.tex, self.includes, main.folder
        for source in definitions_for(main, self.files) if main.markdown else ():
            self.learn(source)
        includes.awaited = main
        if not main.markdown and (root := root_of(main)):
            missing = not os.path.isfile(root)
            self.learn(Source(main, trouble=f"there is no file {root}") if missing else Source(self.files.open(root)))
            folder = os.path.dirname(root)
        if includes.awaited:
            includes.read_awaited((folder,))
            self.run()
        tex.close_groups(1, properly=False)
        tex.write("\n")
        return tex.output.text()

    def learn(self, source: Source) -> None:
        if source.trouble:
            self.tex.origin = source.file.start
            self.tex.mark("gap", source.trouble)
            return
        text = self.prepared(source.file) if source.text is None else from_tex(source.text, self.files, self.marks)
        self.includes.read(source.file.name, text, (source.file.folder,), quiet=True)
        self.run()

    def run(self) -> None:
        tex = self.tex
        while tex.stream.frames:
            try:
                tex.step()
            except RecursionError:
                self.give_up(Malformed("macros are nested too deeply here", tex.origin))
            except Malformed as problem:
                self.give_up(problem)

    def give_up(self, problem: Malformed) -> None:
        """A fault in a file that is read only for its definitions costs the rest of that file, and no more."""
        if not self.tex.quiet:
            raise UsageError(f"{self.files.spot(problem.origin)}: {problem}") from None
        cause = f"{problem}, so the macros in the rest of this file are missing"
        self.tex.output.put(self.marks.add("gap", cause), problem.origin)
        self.includes.leave(self.includes.open[-1])
