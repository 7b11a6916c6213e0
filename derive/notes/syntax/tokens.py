"""A formula as tokens. Fonts, spacing and braces that do not show are gone; each argument is between "{" and "}"."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Container
from typing import NamedTuple

from derive.notes.source.expansion import FENCE, closing_brace
from derive.notes.syntax import spellings as table

MAX_NESTING = 100
MAX_FORMULA = 100_000  # characters

_ITEM = re.compile(
    rf"(?:\s|%.*|{FENCE}[^{FENCE}]*{FENCE})*(\\not\s*=|\\(?:operatorname|tag|hspace)\*|\\[a-zA-Z]+|\\[\s\S]|[a-zA-Z]+"
    r"|[0-9]+(?:\.[0-9]+)?|:=|=:|[<>]=|\.\.\.|\|\||\S|\Z)"
)
_ROW_OPTION = re.compile(r"\*?(?:\[\s*-?[\d.]+\s*[a-z]{2}\s*\])?")
_OPTION = re.compile(r"\[[a-z]{1,9}\]")
_MARKUP = re.compile(r"\\parbox(?:\[\w\])?\{[^{}]*\}|\\[a-zA-Z]*|[{}~]")
_SHORT_WORDS = table.each_of("and or for if iff all as by is are so of in on to let set but ind iid i.e. s.t.")
_NOTES_ON_SIGNS = (
    (r"i\.?i\.?d", "sim", "iid"), (r"ind", "sim", "sim"), (r"\bdef|\\triangle|\\Delta", "eq", "define"),
    (r"!|\bset\b", "eq", "impose"),
    (r"\?|H_|^\W*(?:text|mathrm|mathcal)?\W*(?:[adDpP]|a\.s\.)\W*$|approx|asy|cdot", "", "other"),
)  # fmt: skip


class Unread(Exception):  # noqa: N818
    """Why something could not be read."""

    def __init__(self, cause: str, unknown: str | None = None) -> None:
        super().__init__(cause)
        self.unknown = unknown  # the name that was not declared


class Token(NamedTuple):
    kind: str  # "name", "number", "relation", "arrow", "words", "accent", "begin", "end", "unknown", or a sign
    text: str
    at: int
    bold: bool = False
    upright: bool = False


def tokens(text: str, start: int, end: int, words: Container[str]) -> list[Token]:
    """`words` are the runs of letters that are one name even in italics."""
    if end - start > MAX_FORMULA:
        raise Unread(f"this formula is longer than {MAX_FORMULA} characters")
    lexer = _Lexer(text[start:end], start, words)
    lexer.group(frozenset(), 0, "")
    return lexer.out


class _Lexer:
    def __init__(self, text: str, offset: int, words: Container[str]) -> None:
        self.text, self.offset, self.words = text, offset, words
        self.at = self.start = self.bars = self.scripts = 0
        self.out: list[Token] = []

    def next(self, single: bool = False, words: bool = False) -> str:
        match = _ITEM.match(self.text, self.at)
        assert match
        item, self.start = match[1], match.start(1)
        if single and item[:1].isalnum() and not (words and item in self.words):
            item = item[0]
        self.at = self.start + len(item)
        return item

    def emit(self, kind: str, text: str = "", font: frozenset[str] = frozenset()) -> None:
        self.out.append(Token(kind, text, self.offset + self.start, "bold" in font, "upright" in font))

    def group(self, font: frozenset[str], depth: int, closer: str) -> None:
        while (item := self.next()) != closer:
            if item in ("", "}"):
                raise Unread("its braces are unbalanced")
            if item in table.SWITCHES:
                font |= {table.SWITCHES[item]}
            else:
                self.item(item, font, depth)

    def argument(self, font: frozenset[str], depth: int, words: bool = False) -> None:
        self.emit("{")
        self.item(self.next(single=True, words=words), font, depth + 1)
        self.emit("}")

    def raw(self) -> str:
        item = self.next(single=True)
        if item != "{":
            return item
        end = closing_brace(self.text, self.start)
        if end is None:
            raise Unread("its braces are unbalanced")
        self.at = end + 1
        return self.text[self.start + 1 : end]

    def item(self, item: str, font: frozenset[str], depth: int) -> None:
        if depth > MAX_NESTING:
            raise Unread(f"it is nested more than {MAX_NESTING} deep")
        if item in ("", "}"):
            raise Unread("a command lacks its argument")
        if item.isascii() and item.isalpha():
            self.letters(item, font)
        elif item in table.SIGNS:
            self.sign(table.SIGNS[item])
        elif item == "{":
            self.group(font, depth + 1, "}")
        elif item in ("^", "_", "\\_"):
            self.emit(item[-1])
            self.scripts += 1
            self.argument(font - {"upright"}, depth)
            self.scripts -= 1
        elif item in table.LETTERS:
            self.emit("name", table.LETTERS[item], font)
        elif "0" <= item[0] <= "9":
            self.emit("number", item, frozenset() if self.scripts else font | {"bold"} if "bb" in font else font)
        elif item in table.FONTS:
            self.item(self.next(single=True), font | {table.FONTS[item]}, depth + 1)
        elif item in table.RELATIONS or (item.startswith("\\not") and item[-1] == "="):
            self.relation(table.RELATIONS.get(item, "ne"))
        elif item in table.ARROWS:
            self.emit("arrow", table.ARROWS[item])
        elif item[0] == "\\":
            self.command(item, font, depth)
        else:
            self.character(item, font, depth)

    def letters(self, run: str, font: frozenset[str]) -> None:
        prefix = "cal:" if "cal" in font else "bb:" if "bb" in font else ""
        if "upright" in font or "italic" in font:
            if len(run) > 1 and run[0] == "d" and run[1:] in self.words:
                self.emit("name", "d", font)
                run = run[1:]
            self.emit("name", run, font)
            return
        while run:
            length = next((k for k in range(min(len(run), 12), 1, -1) if run[:k] in self.words), 1)
            self.emit("name", prefix + run[:length], font)
            run, self.start = run[length:], self.start + length

    def sign(self, kind: str) -> None:
        self.bars += kind == "|"
        if kind == "row" and (option := _ROW_OPTION.match(self.text, self.at)):
            self.at = option.end()
        if kind == "space" and self.out and self.out[-1].kind in ("space", "gap"):
            self.out[-1] = self.out[-1]._replace(kind="gap")
        else:
            self.emit(kind)

    def relation(self, name: str) -> None:
        last = self.out[-1] if self.out else None
        if name == "perp" and last and last.text == "perp":
            self.out[-1] = last._replace(text="independent")
        elif name == "eq" and last and last.kind == ":":
            self.out[-1] = last._replace(kind="relation", text="define")
        else:
            self.emit("relation", name)
        if name == "sim" and (
            note := re.compile(r"\s*[\^_]\s*\{\s*(\\\w+\{)?[iI.d ]{3,}(?(1)\})\}").match(self.text, self.at)
        ):
            self.at, self.out[-1] = note.end(), self.out[-1]._replace(text="iid")

    def command(self, name: str, font: frozenset[str], depth: int) -> None:
        if name in table.SIZERS:
            self.delimiter(name, font, depth)
        elif name[1:].isspace():
            self.sign("space")
        elif name in table.SILENT:
            pass
        elif name in table.SILENT_WITH_ARGUMENT:
            self.raw()
            if name.startswith("\\hspace"):
                self.emit("gap")
        elif name in table.ACCENTS:
            self.emit("accent", table.ACCENTS[name])
            self.argument(font, depth, words=True)
        elif name in table.FRACTIONS:
            self.emit("frac")
            self.argument(font, depth)
            self.argument(font, depth)
        elif name == "\\sqrt" and not self.text.startswith("[", self.at):
            self.emit("sqrt")
            self.argument(font, depth)
        elif name in table.TEXTS:
            self.prose(font | {"bold"} if name == "\\textbf" else font, depth)
        elif name in ("\\begin", "\\end"):
            self.environment(name[1:])
        elif name in ("\\overset", "\\stackrel", "\\underset"):
            self.annotated(font, depth)
        elif name in ("\\underbrace", "\\overbrace"):
            self.item(self.next(single=True), font, depth + 1)
            if label := re.compile(r"\s*[\^_]").match(self.text, self.at):
                self.at = label.end()
                while self.raw() in (*table.TEXTS, *table.FONTS):
                    pass
        elif name == "\\forall":
            self.emit("words", "for all")
        elif name[1:] in table.COMMAND_WORDS or name[1:] in self.words:
            self.emit("name", name[1:], font | {"upright"})
        else:
            self.emit("unknown", name)

    def delimiter(self, sizer: str, font: frozenset[str], depth: int) -> None:
        item = self.next(single=True)
        kind = table.SIGNS.get(item)
        opens, closes = sizer.endswith(("left", "l")), sizer.endswith(("right", "r"))
        if kind in ("|", "‖") and (opens or closes):
            self.emit(f"({kind}" if opens else f"{kind})")
        elif kind == "|" and sizer.endswith(("middle", "m")):
            self.emit("mid")
        elif item != ".":
            self.item(item, font, depth + 1)

    def environment(self, kind: str) -> None:
        start, name = self.start, self.raw().strip().rstrip("*")
        if kind == "begin":
            if option := _OPTION.match(self.text, self.at):
                self.at = option.end()
            if name in ("array", "alignat", "alignedat"):
                self.raw()
        self.start = start
        if name not in table.ALIGNMENTS:
            self.emit(kind, name)

    def annotated(self, font: frozenset[str], depth: int) -> None:
        note, first = self.raw(), len(self.out)
        self.item(self.next(single=True), font, depth + 1)
        if len(self.out) != first + 1 or self.out[-1].kind not in ("relation", "arrow"):
            self.emit("unknown", "\\overset")
        elif "ref" not in note:
            sign = self.out[-1]
            meant = (to for pattern, of, to in _NOTES_ON_SIGNS if of in ("", sign.text) and re.search(pattern, note))
            self.out[-1] = sign._replace(text=next(meant, sign.text)) if sign.kind == "relation" else sign

    def prose(self, font: frozenset[str], depth: int) -> None:
        start, content = self.start, self.raw()
        offset, word = self.start + 1, content.strip()
        self.start = start
        if self.scripts or (word.isalpha() and (word in self.words or _looks_like_a_name(content))):
            self.emit("name", re.sub(r"\W", "", word), font | {"upright"})
            return
        for number, part in enumerate(re.split(r"((?<!\\)\$|\\\(|\\\))", content)):
            if number % 4 == 2:
                inner = _Lexer(part, self.offset + offset, self.words)
                inner.group(font, depth + 1, "")
                self.emit("$(")
                self.out += inner.out
                self.emit("$)")
            elif number % 4 == 0 and part.strip():
                self.emit("words", " ".join(_MARKUP.sub(" ", part).split()))
            offset += len(part)

    def character(self, item: str, font: frozenset[str], depth: int) -> None:
        parts = unicodedata.normalize("NFKD", item)
        if item == "||":
            for kind in ("|", "|") if self.bars % 2 else ("‖",):
                self.sign(kind)
        elif item == "∀":
            self.emit("words", "for all")
        elif item in table.ACCENTS and self.out and self.out[-1].kind == "name":
            self.out[-1] = self.out[-1]._replace(text=f"{table.ACCENTS[item]}:{self.out[-1].text}")
        elif script := re.match(r"<(sub|super)>", unicodedata.decomposition(item)):
            self.small_script(script[0], font, depth)
        elif parts != item:
            for part in parts.strip():
                self.item(part, font, depth + 1)
        elif unicodedata.category(item) != "Cf":
            self.emit("unknown", item)

    def small_script(self, style: str, font: frozenset[str], depth: int) -> None:
        """A run of Unicode superscripts or subscripts."""
        self.at -= 1
        self.emit("_" if style == "<sub>" else "^")
        self.emit("{")
        while self.at < len(self.text) and unicodedata.decomposition(self.text[self.at]).startswith(style):
            self.at += 1
            self.item(unicodedata.normalize("NFKD", self.text[self.at - 1])[0], font, depth + 1)
        self.emit("}")


def _looks_like_a_name(content: str) -> bool:
    word = content.strip()
    return word.isupper() or (word == content and len(word) <= 3 and word.lower() not in _SHORT_WORDS)
