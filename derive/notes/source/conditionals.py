"""Conditionals: those of TeX, and the tests of LaTeX, ifthen, etoolbox and xparse.

Where the outcome cannot be known, both branches are read, each as a block of its own.
"""

from __future__ import annotations

import operator
import os
import re
from collections.abc import Callable
from functools import partial

from derive.notes.source.blocks import ASIDE
from derive.notes.source.expansion import Expander, Handler
from derive.notes.source.macros import NO_VALUE, TRUE, Macro, Meaning, Primitive, Unknown, command_named
from derive.notes.source.standard import DEFINED
from derive.notes.source.stream import Malformed
from derive.notes.source.text import COMMAND, Text, closing_brace

Test = Callable[[], bool | None]
_COMMANDS = re.compile(rf"({COMMAND})(\s*\{{)?|\\.", re.S)
_COMPARISONS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
_COMPARISON = re.compile(r"\s*(-?\d{1,18})\s*([<=>])\s*(-?\d{1,18})\s*")
_NEGATION = re.compile(r"\s*\\(?:not|NOT)(?![a-zA-Z])")
_CALL = re.compile(r"\s*\\(boolean|equal|isempty|isundefined)\s*(?=\{)")
_SWITCHES: dict[Meaning, bool] = {Primitive("\\iftrue"): True, Primitive("\\iffalse"): False}


class Conditionals:
    def __init__(self, tex: Expander) -> None:
        self.tex, self.stream = tex, tex.stream
        self.open: list[bool] = []  # for each conditional that is being read, whether its outcome is known
        self.counters: dict[str, int] = {}
        self._primitives: dict[str, Test] = {
            "iftrue": lambda: True, "iffalse": lambda: False, "ifmmode": lambda: tex.math,
            "ifx": lambda: self._identity(self.stream.token().chars) == self._identity(self.stream.token().chars),
            "if": self._same_character, "ifnum": self._comparison, "ifodd": self._odd,
            "ifdefined": lambda: self.is_defined(self.stream.token().chars),
            "ifcsname": lambda: self.is_defined(self._built_name()),
        }  # fmt: skip
        tests: dict[str, Test] = {
            "ifthenelse": lambda: self._expression(self._raw()), "ifbool": lambda: self._switch(tex.word()),
            "ifdef": lambda: self.is_defined(self._raw().strip()),
            "ifcsdef": lambda: self.is_defined(command_named(tex.word())),
            "ifblank IfBlankTF": lambda: not self._raw().strip(), "ifstrempty": lambda: not self._raw(),
            "ifstrequal": lambda: self._raw() == self._raw(), "ifdefempty": lambda: not tex.word(),
            "IfNoValueTF": lambda: self._raw().strip() == NO_VALUE, "IfBooleanTF": lambda: self._raw().strip() == TRUE,
            "IfFileExists": self._file_exists, "@ifpackageloaded @ifclassloaded": self._unknowable,
        }  # fmt: skip
        tex.add_commands({name: partial(self._branch, test) for name, test in self._primitives.items()}, True)
        tex.add_commands({names: partial(self._choose, test) for names, test in tests.items()}, True)
        tex.add_commands(
            {
                "else or": self._else, "fi": self._fi, "unless": self._unless, "ifcase": self._case,
                "expandafter": self._expand_after, "csname": lambda: tex.push(self._built_name()), "value": self._value,
            },
            expandable=True,
        )  # fmt: skip
        tex.add_commands({"@ifnextchar": self._next_character, "only": self._only, "relax": lambda: tex.write(" ")})
        tex.add_commands({"newcounter setcounter addtocounter stepcounter refstepcounter": self._count})
        tex.other_command = self._unknown_conditional

    @property
    def undecided(self) -> bool:
        return not all(self.open)

    def is_defined(self, name: str) -> bool:
        meaning = self.tex.meaning(name)
        return not isinstance(meaning, Primitive) or meaning.name in DEFINED or meaning.name in self.tex.commands

    def _raw(self) -> str:
        return self.stream.argument().chars

    def _identity(self, token: str) -> Meaning | None:
        """`\\csname` makes an undefined command `\\relax`, which notes rely on; so the two are not told apart."""
        meaning = self.tex.meaning(token)
        if isinstance(meaning, Macro):
            return meaning._replace(body=meaning.body.strip())
        return (
            None if token[:1] == "\\" and (meaning == Primitive("\\relax") or not self.is_defined(token)) else meaning
        )

    def _is_conditional(self, token: str, before_brace: bool) -> bool:
        meaning = self.tex.meaning(token)
        name = meaning.name if isinstance(meaning, Primitive) else token
        if name[1:] in self._primitives or name == "\\ifcase":
            return True
        if isinstance(meaning, Macro) or not name.startswith("\\if") or name == "\\iff" or name in self.tex.commands:
            return False
        return isinstance(meaning, Unknown) or not before_brace

    def _unknown_conditional(self, token: str) -> Handler | None:
        known = self.tex.name.startswith("\\if") and self._is_conditional(token, self.stream.peek() == "{")
        return partial(self._branch, lambda: None) if known else None

    def _branch(self, test: Test) -> None:
        name, origin = self.tex.name, self.tex.origin
        outcome = test()
        if outcome is None:
            self.open.append(False)
            self.tex.push(self._both(name))
        elif outcome or self._skip(name, origin, "\\else") == "\\else":
            self.open.append(True)

    def _both(self, name: str) -> str:
        marks = self.tex.marks
        return marks.add("hole", f"the conditional {name}") if self.tex.in_formula else marks.add("begin", ASIDE)

    def _skip(self, name: str, origin: int, *stops: str) -> str:
        """Pass over a branch, with the conditionals inside it, and say what ended it."""
        depth = 0
        while True:
            frame = self.stream.top()
            for match in _COMMANDS.finditer(frame.text.chars, frame.at):
                meaning = self.tex.meaning(match[1] or "")
                found = meaning.name if isinstance(meaning, Primitive) else ""
                if not depth and found in (*stops, "\\fi"):
                    frame.at = match.end(1)
                    return found
                depth += self._is_conditional(match[1] or "", bool(match[2])) - (found == "\\fi")
            if frame.on_end:
                raise Malformed(f"{name} is never closed by \\fi", origin)
            frame.at = len(frame.text.chars)

    def _else(self) -> None:
        if self.open and self.open[-1]:
            self.open.pop()
            self._skip(self.tex.name, self.tex.origin)
        elif self.open:
            self.tex.push(self._ended(), self._both(self.tex.name))

    def _fi(self) -> None:
        if self.open and not self.open.pop():
            self.tex.push(self._ended())

    def _ended(self) -> str:
        return "" if self.tex.in_formula else self.tex.marks.add("end")

    def _unless(self) -> None:
        meaning = self.tex.meaning(self.stream.token().chars)
        test = self._primitives.get(meaning.name[1:]) if isinstance(meaning, Primitive) else None
        self._branch(lambda: _negated(test()) if test else None)

    def _case(self) -> None:
        origin, count = self.tex.origin, self._number()
        if count is None:
            self._branch(lambda: None)
            return
        stop = "\\or"
        while count and stop == "\\or":
            stop, count = self._skip("\\ifcase", origin, "\\or", "\\else"), count - 1
        if stop != "\\fi":
            self.open.append(True)

    def _unexpandable(self) -> str:
        """The next token, which is left in place, once what can expand has done so."""
        while (token := self.stream.peek())[:1] == "\\" and token not in ("\\else", "\\fi", "\\or"):
            taken = self.stream.token()
            if token in ("\\detokenize", "\\unexpanded"):
                self.tex.push(self.stream.argument().chars.replace("\\", "/"))
            elif not self.tex.expand(token):
                self.tex.push(taken)
                break
        return token

    def _same_character(self) -> bool:
        first, second = (self._unexpandable() and self.stream.token().chars for _ in range(2))
        return first == second or first[:1] == second[:1] == "\\"

    def _number(self) -> int | None:
        digits = "-" if self._unexpandable() == "-" and self.stream.token() else ""
        while self._unexpandable().isdecimal() and len(digits) < 18:
            digits += self.stream.token().chars
            frame = self.stream.top()
            if frame.text.chars[frame.at : frame.at + 1].isspace():
                break
        return int(digits) if digits.strip("-") else None

    def _comparison(self) -> bool | None:
        first = self._number()
        if first is None or self._unexpandable() not in _COMPARISONS:
            return None
        compare, second = _COMPARISONS[self.stream.token().chars], self._number()
        return None if second is None else bool(compare(first, second))

    def _odd(self) -> bool | None:
        number = self._number()
        return None if number is None else number % 2 == 1

    def _count(self) -> None:
        """Only the counters that the notes make are followed, since LaTeX steps its own."""
        command, name = self.tex.name, self.tex.word()
        written = self.tex.word() if command in ("\\setcounter", "\\addtocounter") else "1"
        if command == "\\newcounter":
            if self.stream.optional() is None:
                self.counters[name] = 0
        elif (old := self.counters.pop(name, None)) is not None and re.fullmatch(r"-?\d{1,18}", written):
            self.counters |= {} if self.undecided else {name: int(written) + old * (command != "\\setcounter")}

    def _value(self) -> None:
        self.tex.push(f"{self.counters.get(self.tex.word(), '?')} ")

    def _built_name(self) -> str:
        inside = self.stream.until("\\endcsname", self.tex.origin, "\\csname")
        return command_named(self.tex.expanded(inside))

    def _expand_after(self) -> None:
        first, second = self.stream.token(), self.stream.token()
        if second.chars[:1] != "\\" or not self.tex.expand(second.chars):
            self.tex.push(second)
        self.tex.push(first)

    def _choose(self, test: Test) -> None:
        name, outcome = self.tex.name, test()
        self._take(name, outcome, self.stream.argument(), self.stream.argument())

    def _take(self, name: str, outcome: bool | None, first: Text, second: Text | str) -> None:
        if outcome is None:
            self.open.append(False)
            self.tex.push(self._both(name), first, "\\else", second, "\\fi")
        else:
            self.tex.push(first if outcome else second)

    def _next_character(self) -> None:
        wanted, first, second = self._raw().strip(), self.stream.argument(), self.stream.argument()
        self.tex.push(first if self.stream.peek() == wanted.replace("\\bgroup", "{") else second)

    def _only(self) -> None:
        """Beamer's. What stays to the last slide is there; what does not may be an alternative to its neighbour."""
        before, body = self.stream.optional("<", ">"), self.stream.argument()
        slides = before or self.stream.optional("<", ">")
        self._take("\\only", True if slides is None or slides.chars.endswith("-") else None, body, "")

    def _switch(self, name: str) -> bool | None:
        return _SWITCHES.get(self.tex.meaning(command_named(f"if{name}")))

    def _unknowable(self) -> None:
        self._raw()

    def _file_exists(self) -> bool | None:
        """A package that is not beside the notes may be in the TeX installation."""
        name = self.tex.word()
        path = os.path.join(self.tex.files.at(0).folder, name)
        return os.path.isfile(path) or os.path.isfile(f"{path}.tex") or (None if name.endswith(".sty") else False)

    def _expression(self, test: str) -> bool | None:
        """One test of ifthen, perhaps negated."""
        if negation := _NEGATION.match(test):
            return _negated(self._expression(test[negation.end() :]))
        test = test.strip()
        if test.startswith("{") and closing_brace(test, 0) == len(test) - 1:
            return self._expression(test[1:-1])
        call = _CALL.match(test)
        if not call:
            numbers = _COMPARISON.fullmatch(self.tex.expanded(test))
            return bool(_COMPARISONS[numbers[2]](int(numbers[1]), int(numbers[3]))) if numbers else None
        given: list[str] = []
        rest = test[call.end() :]
        while rest.startswith("{") and (end := closing_brace(rest, 0)):
            given, rest = [*given, rest[1:end].strip()], rest[end + 1 :].lstrip()
        if rest or len(given) != 1 + (call[1] == "equal"):
            return None
        if call[1] == "equal":
            return self.tex.expanded(given[0]).strip() == self.tex.expanded(given[1]).strip()
        if call[1] == "boolean":
            return self._switch(given[0])
        return not given[0] if call[1] == "isempty" else not self.is_defined(given[0])


def _negated(outcome: bool | None) -> bool | None:
    return None if outcome is None else not outcome
