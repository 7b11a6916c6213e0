"""The commands that define commands and environments."""

from __future__ import annotations

import re
from collections.abc import Iterator

from derive.notes.source.conditionals import Conditionals
from derive.notes.source.expansion import Expander
from derive.notes.source.macros import (
    NO_VALUE,
    PLAIN,
    STAR,
    Macro,
    Meaning,
    Parameter,
    Primitive,
    Unknown,
    command_named,
)
from derive.notes.source.stream import TOKEN
from derive.notes.source.text import closing_brace

# However the notes restyle these, they still mark the same structure.
_STRUCTURAL = re.compile(
    r"\\(?:part|chapter|(?:sub){0,2}section|(?:sub)?paragraph|caption|footnote(?:text)?|item|par|label|begin|end"
    r"|input|include|maketitle|ensuremath|(?:re)?newcommand|usepackage|newtheorem)"
)
_MAX_PARAMETER_TEXT = 100  # tokens
# The letters of xparse: the kind of each, its brackets, and how many more items it is given in the specification.
_LETTERS: dict[str, tuple[Parameter, str]] = {
    "m": (PLAIN, ""), "s": (STAR, ""), "t": (STAR, "opener"),
    "o": (Parameter("nesting", "[", "]"), ""), "O": (Parameter("nesting", "[", "]"), "default"),
    "d": (Parameter("nesting"), "opener closer"), "D": (Parameter("nesting"), "opener closer default"),
    "r": (Parameter("nesting"), "opener closer"), "R": (Parameter("nesting"), "opener closer default"),
    "g": (Parameter("braced"), ""), "G": (Parameter("braced"), "default"), "u": (Parameter("delimited"), "closer"),
    "e": (Parameter("script"), "opener"),
}  # fmt: skip


class Definers:
    def __init__(self, tex: Expander, conditionals: Conditionals) -> None:
        self.tex, self.stream, self.conditionals = tex, tex.stream, conditionals
        self._global = False
        documents = [
            f"{verb}{how}Document" for verb in ("New", "Renew", "Provide", "Declare") for how in ("", "Expandable")
        ]
        tex.add_commands({
            "def gdef edef xdef": self._def, "let": self._let, "global": self._prefix, "newif": self._new_switch,
            "newcommand renewcommand providecommand DeclareRobustCommand newrobustcmd renewrobustcmd": self._command,
            " ".join(f"{each}Command" for each in documents): self._document_command,
            " ".join(f"{each}Environment" for each in documents): self._document_environment,
            "newenvironment renewenvironment": self._environment, "NewEnviron RenewEnviron": self._collecting,
            "DeclareMathOperator": self._operator,
            "DeclarePairedDelimiter DeclarePairedDelimiterX DeclarePairedDelimiterXPP": self._paired,
        })  # fmt: skip

    def define(self, name: str, meaning: Meaning, everywhere: bool = False) -> None:
        everywhere, self._global = everywhere or self._global, False
        if name[:1] != "\\" or _STRUCTURAL.fullmatch(name):
            return
        if self.tex.name.lower().startswith("\\provide") and self.conditionals.is_defined(name):
            return
        if self.conditionals.undecided and self.tex.meanings.get(name, meaning) != meaning:
            meaning = Unknown("is defined in more than one way, under a condition that derive cannot decide")
        self.tex.assign(name, meaning, everywhere)

    def _raw(self) -> str:
        return self.stream.argument().chars

    def _name(self) -> str:
        self.stream.accept("*")
        return self._raw().strip()

    def _prefix(self) -> None:
        self._global = self.stream.peek() not in ("\\advance", "\\setbox", "\\multiply", "\\divide")

    def _def(self) -> None:
        command, name = self.tex.name, self.stream.token().chars
        written = self._parameter_text() if name[:1] == "\\" else None
        if written is None:
            return
        prefix, *delimiters = re.split(r"#[1-9]", written.lstrip().removesuffix("#"))
        parameters = tuple(Parameter("delimited", closer=each) if each else PLAIN for each in delimiters)
        body = self.tex.expanded(self._raw()) if command in ("\\edef", "\\xdef") else self._raw()
        self.define(name, Macro(body, parameters, prefix), everywhere=command in ("\\gdef", "\\xdef"))

    def _parameter_text(self) -> str | None:
        written = ""
        for _ in range(_MAX_PARAMETER_TEXT):
            frame = self.stream.top()
            # A space is a delimiter. The end of a line is most often that of a comment, which is none.
            written += " " * frame.text.chars.startswith(" ", frame.at)
            if self.stream.peek() in ("{", ""):
                return written
            written += self.stream.token().chars
        return None

    def _let(self) -> None:
        name = self.stream.token().chars
        self.stream.accept("=")
        meant = self.stream.token().chars
        self.define(name, self.tex.meaning(meant) if meant[:1] == "\\" else Macro(meant))

    def _new_switch(self) -> None:
        name = self.stream.token().chars
        self.define(name, Primitive("\\iffalse"))
        for value in ("true", "false"):
            self.define(f"\\{name[3:]}{value}", Macro(f"\\let{name}\\if{value}"))

    def _counted(self) -> tuple[Parameter, ...]:
        """`[2][default]`."""
        count, default = self.stream.optional(), self.stream.optional()
        digit = count.chars.strip() if count else "0"
        parameters = (PLAIN,) * (int(digit) if digit in tuple("123456789") else 0)
        return parameters if default is None else (Parameter("optional", "[", "]", default.chars), *parameters[1:])

    def _command(self) -> None:
        if (name := self._name())[:1] == "\\":
            parameters = self._counted()
            self.define(name, Macro(self._raw(), parameters))

    def _operator(self) -> None:
        name = self._name()
        self.define(name, Macro(f"\\operatorname{{{self._raw()}}}"))

    def _paired(self) -> None:
        command, name = self.tex.name, self._name()
        parameters = self._counted() if "X" in command else (PLAIN,)
        before = self._raw() if "XPP" in command else ""
        left, right = self._raw().strip() or ".", self._raw().strip() or "."
        after = self._raw() if "XPP" in command else ""
        inside = self._raw().replace("\\delimsize", "\\middle") if "X" in command else "#1"
        # The star and the size come first, and are not used.
        body = f"{before}\\left{left} {inside}\\right{right} {after}"
        body = re.sub(r"(?<!#)#([1-7])", lambda place: f"#{int(place[1]) + 2}", body)
        self.define(name, Macro(body, (STAR, Parameter("optional", "[", "]"), *parameters)))

    def _document_command(self) -> None:
        name, specification = self._name(), self._raw()
        self.define(name, _specified(self._raw(), specification))

    def _environment(self) -> None:
        name, parameters = self._name(), self._counted()
        self._define_environment(name, Macro(self._raw(), parameters), self._raw())

    def _collecting(self) -> None:
        name, parameters = self._name(), self._counted()
        body = re.sub(r"\\BODY(?![a-zA-Z])", f"#{len(parameters) + 1}", self._raw())
        self.stream.optional()
        self._define_environment(name, Macro(f"{body}\\end{{{name}}}", (*parameters, _body_of(name))), "")

    def _document_environment(self) -> None:
        name, specification, opening, ending = self._name(), self._raw().strip(), self._raw(), self._raw()
        # Its ending may use the arguments, so the opening defines it.
        opening = f"\\def{command_named(f'end{name}')}{{{ending}}}{opening}"
        macro = _specified(opening, specification.removesuffix("b"))
        if isinstance(macro, Macro) and specification.endswith("b"):
            macro = Macro(f"{opening}\\end{{{name}}}", (*macro.parameters, _body_of(name)))
        self._define_environment(name, macro, "")

    def _define_environment(self, name: str, opening: Meaning, ending: str) -> None:
        self.define(command_named(name), opening)
        self.define(command_named(f"end{name}"), Macro(ending))


def _body_of(environment: str) -> Parameter:
    return Parameter("delimited", f"\\begin{{{environment}}}", f"\\end{{{environment}}}")


def _specified(body: str, specification: str) -> Macro | Unknown:
    items, parameters = _items(specification), []
    for letter in items:
        if letter in ("+", "!"):
            continue
        if letter not in _LETTERS:
            return Unknown(f"has an argument of type {letter}")
        parameter, fields = _LETTERS[letter]
        given = {field: next(items, "") for field in fields.split()}
        opener, closer = given.get("opener", parameter.opener), given.get("closer", parameter.closer)
        openers = TOKEN.findall(opener) if parameter.kind == "script" else [opener]
        parameters += [Parameter(parameter.kind, each, closer, given.get("default", NO_VALUE)) for each in openers]
    return Macro(body, tuple(parameters))


def _items(specification: str) -> Iterator[str]:
    at = 0
    while token := TOKEN.search(specification, at):
        end = closing_brace(specification, token.start()) if token[0] == "{" else None
        yield token[0] if end is None else specification[token.end() : end]
        at = token.end() if end is None else end + 1
