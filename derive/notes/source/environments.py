"""Environments, headings, captions and footnotes: the commands that give the notes their structure."""

from __future__ import annotations

import re

from derive.notes.source.blocks import ASIDE, DISPLAYS, INNER, LAYOUT, OPENS_A_CASE, kind_of
from derive.notes.source.expansion import Expander, Group, Handler
from derive.notes.source.macros import Macro, Primitive, command_named
from derive.notes.source.stream import Malformed
from derive.notes.source.text import PARAGRAPH, Text

_LEVELS = {"\\part": -1, "\\chapter": 0, "\\section": 1, "\\subsection": 2, "\\subsubsection": 3}
_PICTURES = ("tikzpicture", "tikzcd", "pspicture")
_LABEL = re.compile(r"\$[^$]*\$")
_RELATION = re.compile(r"[=<>]|\\(?:[lgn]eq?|sim)(?![a-zA-Z])")
_HIDDEN = Primitive("\\comment")


class Environments:
    def __init__(self, tex: Expander, on_document_end: Handler) -> None:
        self.tex, self.stream = tex, tex.stream
        self._kinds: dict[str, str] = {}  # of the theorem-like environments that the notes declare
        self._on_document_end = on_document_end
        tex.add_commands({
            "begin": self._begin, "end": self._end, "ensuremath": self._ensure_math,
            "begingroup": lambda: tex.groups.append(Group("\\begingroup", tex.math)), "endgroup": self._end_group,
            "bgroup": lambda: tex.push("{"), "egroup": lambda: tex.push("}"), "par": lambda: tex.push(PARAGRAPH),
            " ".join(name[1:] for name in _LEVELS): self._heading, "paragraph subparagraph": self._run_in,
            "caption subcaption captionof footnote footnotetext marginpar marginnote sidenote thanks": self._caption,
            "newtheorem spnewtheorem newtcbtheorem newmdtheoremenv declaretheorem": self._new_theorem,
            "comment verbatim": self._hide_rest, "item": self._item,
            "excludecomment excludeversion lstnewenvironment DefineVerbatimEnvironment": self._exclude,
            "includecomment includeversion": lambda: tex.assign(command_named(tex.word()), Macro("")),
        })  # fmt: skip

    def _begin(self) -> None:
        tex = self.tex
        if self.stream.peek() != "{":
            return
        name = tex.word()
        bare, opener = name.rstrip("*"), f"\\begin{{{name}}}"
        meaning = tex.meaning(command_named(name))
        if bare in DISPLAYS or bare in INNER or bare == "math":
            self._begin_math(bare, opener)
        elif bare in _PICTURES:
            self._picture(self._skip_to_end(name))
        elif meaning in (_HIDDEN, Primitive("\\verbatim")):
            self._skip_to_end(name)
        elif name == "document":
            tex.in_document = True
        else:
            kind = None if tex.in_formula or bare in LAYOUT else self._kinds.get(bare) or kind_of(bare) or ASIDE
            tex.groups.append(Group(opener, tex.math, block=kind is not None))
            if kind:
                tex.mark("begin", kind)
            if command_named(name) in tex.meanings:
                tex.push(command_named(name))
            elif tex.in_formula:
                tex.write(opener)

    def _begin_math(self, name: str, opener: str) -> None:
        tex = self.tex
        if tex.math and name in DISPLAYS and tex.groups[-1].opener == opener:
            tex.abandon_formula()
        if name == "empheq":
            self.stream.optional()
        if name == "empheq" or name.endswith("alignat") or name == "IEEEeqnarray":
            self.stream.argument()
        tex.open_math(opener, display=name != "math")
        if name in INNER:
            tex.write(opener)

    def _end(self) -> None:
        tex = self.tex
        if self.stream.peek() != "{":
            return
        name = tex.word()
        bare, ending = name.rstrip("*"), command_named(f"end{name}")
        if name == "document":
            self._on_document_end()
            return
        own = bare not in DISPLAYS and bare not in INNER and ending in tex.meanings
        if own and not self.stream.accept("\\@ended"):
            tex.push(ending, f"\\end{{{name}}}\\@ended")
            return
        depth = tex.find_group(f"\\begin{{{name}}}")
        if bare in INNER or (tex.in_formula and not own and bare not in (*DISPLAYS, "math")):
            tex.write(f"\\end{{{name}}}")
        if depth is not None:
            tex.close_groups(depth)
        elif bare in DISPLAYS:
            tex.mark("gap", f"this \\end{{{name}}} closes no formula")

    def _item(self) -> None:
        tex, frame = self.tex, self.stream.top()
        if tex.groups[-1].opener == "\\item":
            tex.close_groups(len(tex.groups) - 1)
        tex.write("\\item ")
        if OPENS_A_CASE.match(frame.text.chars, frame.at):
            tex.groups.append(Group("\\item", tex.math, block=True))
            tex.mark("begin", ASIDE)

    def _end_group(self) -> None:
        if (depth := self.tex.find_group("\\begingroup")) is not None:
            self.tex.close_groups(depth)

    def _skip_to_end(self, name: str) -> Text:
        """What it holds is not TeX, so its braces need not balance."""
        closer = re.compile(rf"\\end\s*\{{{re.escape(name)}\}}")
        while not (found := closer.search((frame := self.stream.top()).text.chars, frame.at)):
            if frame.on_end:
                raise Malformed(f"\\begin{{{name}}} is never closed by \\end{{{name}}}", self.tex.origin)
            frame.at = len(frame.text.chars)
        skipped, frame.at = frame.text.part(frame.at, found.start()), found.end()
        return skipped

    def _hide_rest(self) -> None:
        """`\\comment` in the opening of an environment hides its body. Anywhere else it is some other command."""
        group = self.tex.groups[-1]
        if group.opener.startswith("\\begin{"):
            self._skip_to_end(group.opener[7:-1])
            self.tex.close_groups(len(self.tex.groups) - 1)
        else:
            self.tex.write(self.tex.name)

    def _exclude(self) -> None:
        self.tex.assign(command_named(self.tex.word()), _HIDDEN)

    def _picture(self, body: Text) -> None:
        for label in _LABEL.finditer(body.chars):
            if _RELATION.search(label[0]):
                self.tex.origin = body.origins[label.start()]
                self.tex.mark("gap", "it is a label in a picture")

    def _ensure_math(self) -> None:
        body = self.stream.argument()
        self.tex.push(*(("{", body, "}") if self.tex.math else ("\\begin{math}", body, "\\end{math}")))

    def _titled(self) -> Text:
        self.stream.accept("*")
        self.stream.optional("<", ">")
        self.stream.optional()
        return self.stream.argument()

    def _heading(self) -> None:
        level = _LEVELS[self.tex.name]
        if self.stream.peek() in ("{", "*", "[", "<"):  # else it is a part of an exam question, or only mentioned
            title = self._titled()
            self.tex.push(PARAGRAPH, self.tex.marks.add("heading", title.chars, level), title, PARAGRAPH)

    def _run_in(self) -> None:
        self.tex.push(self.tex.marks.add("break"), PARAGRAPH, "\\textbf{", self._titled(), "} ")

    def _caption(self) -> None:
        tex = self.tex
        if tex.name == "\\captionof":
            self.stream.argument()
        body = self._titled()
        if tex.in_formula:
            tex.push("\\quad\\text{(", body, ")}")
        else:
            tex.push(tex.marks.add("begin", "caption"), "{", body, "}", tex.marks.add("end"))

    def _new_theorem(self) -> None:
        self.stream.accept("*")
        options, name = self.stream.optional(), self.tex.word()
        options = self.stream.optional() or options
        title = self.stream.argument() if self.stream.peek() == "{" else options
        self._kinds[name] = kind_of(title.chars if title else "") or kind_of(name) or "result"
