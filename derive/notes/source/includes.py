"""Other files: `\\input` and its like, and the packages and classes that lie beside the notes."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field

from derive.notes.source.expansion import Expander
from derive.notes.source.files import MAX_NESTING, File
from derive.notes.source.standard import PACKAGES
from derive.notes.source.stream import Frame, Malformed
from derive.notes.source.text import Text

_BARE_NAME = re.compile(r"\s*([^\s{}\\]+)")
_DOCUMENT = re.compile(r"\\begin\s*\{document\}")


@dataclass
class Reading:
    """A file that is open."""

    path: str
    frame: Frame
    folders: tuple[str, ...]  # where the files that it names are looked for
    whole: bool = False  # it is a document of its own, whose \end{document} ends nothing else
    options: list[str] = field(default_factory=list)  # that a package was given
    declared: dict[str, Text] = field(default_factory=dict)  # what each of its options does


class Includes:
    def __init__(self, tex: Expander, prepared: Callable[[File], Text]) -> None:
        self.tex, self.stream, self._prepared = tex, tex.stream, prepared
        self.open: list[Reading] = []
        self.awaited: File | None = None  # while its root file is read for definitions
        self._only: set[str] | None = None
        self._loaded: set[str] = set()
        tex.on_include = lambda path: self._read_first([path], self.open[-1].folders)
        tex.add_commands({
            "input include subfile subfileinclude includestandalone": self._input, "endinput": self._end_input,
            "import subimport inputfrom subinputfrom includefrom subincludefrom": self._import,
            "InputIfFileExists": self._input_if_there, "includeonly": self._include_only,
            "usepackage RequirePackage documentclass LoadClass": self._packages,
            "DeclareOption": self._declare_option, "ProcessOptions ExecuteOptions": self._run_options,
        })  # fmt: skip

    def read(self, path: str, text: Text, folders: tuple[str, ...], quiet: bool) -> Reading:
        tex, was_quiet, depth = self.tex, self.tex.quiet, len(self.tex.groups)

        def on_end() -> None:
            self.open.pop()
            if quiet:
                tex.abandon_formula()
                del tex.groups[depth:]  # a misread package must not take its definitions with it
            tex.quiet = was_quiet

        frame = Frame(text, on_end=on_end)
        self.stream.frames.append(frame)
        self.open.append(Reading(os.path.realpath(path), frame, folders))
        tex.quiet = quiet
        return self.open[-1]

    def leave(self, reading: Reading) -> None:
        """Drop the rest of this file, and of all that it has led to."""
        for frame in reversed(self.stream.frames):
            frame.at = len(frame.text.chars)
            if frame is reading.frame:
                break

    def end_document(self) -> None:
        self.leave(next((each for each in reversed(self.open) if each.whole), self.open[0]))

    def _found(self, names: list[str]) -> str | None:
        return next((os.path.normpath(name) for name in names if os.path.isfile(name)), None)

    def _candidates(self, name: str, folders: tuple[str, ...]) -> list[str]:
        name = name.strip('"')
        endings = ("",) if name.endswith(".tex") else (".tex", "")
        return [os.path.join(folder, name + ending) for folder in folders for ending in endings]

    def _read_first(self, names: list[str], folders: tuple[str, ...]) -> None:
        tex, path = self.tex, self._found(names)
        if path is None:
            named = (
                names[1] if names[1:] and names[0] == f"{names[1]}.tex" and os.path.splitext(names[1])[1] else names[0]
            )
            tex.mark("hole" if tex.in_formula else "gap", f"there is no file {os.path.normpath(named)}")
        elif any(os.path.realpath(path) == each.path for each in self.open):
            raise Malformed(f"{path} includes itself", tex.origin)
        elif len(self.open) >= MAX_NESTING:
            raise Malformed(f"files include each other more than {MAX_NESTING} deep", tex.origin)
        elif self.awaited and os.path.samefile(path, self.awaited.name):
            self.read_awaited(folders)
        else:
            self._read_file(tex.files.open(path), folders, tex.quiet or path.endswith((".sty", ".cls")))

    def read_awaited(self, folders: tuple[str, ...]) -> None:
        file, self.awaited = self.awaited, None
        assert file
        if self.open:
            self.leave(self.open[0])
        self._read_file(file, tuple(dict.fromkeys((*folders, file.folder))), quiet=False)

    def _read_file(self, file: File, folders: tuple[str, ...], quiet: bool) -> None:
        text, inner = self._prepared(file), bool(self.open)
        document = _DOCUMENT.search(text.chars) if inner and "\\documentclass" in text.chars else None
        reading = self.read(file.name, text, folders, quiet)
        if document and self.tex.in_document:
            reading.whole, reading.frame.at = True, document.end()

    def _input(self) -> None:
        command, frame, folders = self.tex.name, self.stream.top(), self.open[-1].folders
        self.stream.optional()
        if self.stream.peek() != "{" and (bare := _BARE_NAME.match(frame.text.chars, frame.at)):
            name, frame.at = bare[1], bare.end()
        else:
            name = self.tex.word()
        if command == "\\include" and self._only is not None and name not in self._only and not self.awaited:
            self.tex.mark("gap", f"\\includeonly leaves out {name}")
            return
        inner = (os.path.join(folders[0], os.path.dirname(name)),) if "subfile" in command else ()
        self._read_first(self._candidates(name, folders), (*inner, *folders))

    def _import(self) -> None:
        folders, relative = self.open[-1].folders, self.tex.name.startswith("\\sub")
        self.stream.accept("*")
        folder = os.path.join(folders[0] if relative else self.open[0].folders[0], self.tex.word())
        self._read_first(self._candidates(self.tex.word(), (folder,)), (folder, *folders))

    def _input_if_there(self) -> None:
        name, then, otherwise = self.tex.word(), self.stream.argument(), self.stream.argument()
        there = self._found(self._candidates(name, self.open[-1].folders))
        self.tex.push(*((then, f"\\input{{{name}}}") if there else (otherwise,)))

    def _include_only(self) -> None:
        self._only = set(_listed(self.tex.word()))

    def _end_input(self) -> None:
        """TeX reads to the end of the line first."""
        frame = self.open[-1].frame
        end = frame.text.chars.find("\n", frame.at)
        frame.text = frame.text.part(0, end + 1) if end >= 0 else frame.text

    def _packages(self) -> None:
        tex, folders = self.tex, self.open[-1].folders
        command, options, names = tex.name, self.stream.optional(), _listed(tex.word())
        if len(names) > 1:
            given = f"[{options.chars}]" if options else ""
            tex.push(*(f"{command}{given}{{{name}}}" for name in names))
            return
        ending = ".cls" if command.lower().endswith("class") else ".sty"
        path = self._found([os.path.join(each, name + ending) for name in names for each in folders])
        if path and names[0] not in PACKAGES and os.path.realpath(path) not in self._loaded:
            self._loaded.add(os.path.realpath(path))
            reading = self.read(path, self._prepared(tex.files.open(path)), folders, quiet=True)
            reading.options = _listed(options.chars if options else "")
            reading.options += self.open[0].options
        if command == "\\documentclass" and options:
            self.open[0].options = _listed(options.chars)

    def _declare_option(self) -> None:
        name = "*" if self.stream.accept("*") else self.tex.word()
        self.open[-1].declared[name] = self.stream.argument()

    def _run_options(self) -> None:
        reading = self.open[-1]
        chosen = _listed(self.tex.word()) if self.tex.name == "\\ExecuteOptions" else reading.options
        self.tex.push(*(code for name, code in reading.declared.items() if name in chosen))


def _listed(names: str) -> list[str]:
    return [name.strip() for name in names.split(",") if name.strip()]
