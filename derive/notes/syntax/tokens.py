"""A formula as tokens. Fonts, spacing and braces that do not show are gone; each argument is between "{" and "}"."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Container
from typing import NamedTuple

from derive.notes.source.text import closing_brace
from derive.notes.syntax import spellings as table

MAX_NESTING = 100
MAX_FORMULA = 100_000  # characters

_ITEM = re.compile(
    r"\s*(\\not\s*=|\\(?:operatorname|tag|[hv]space)\*|\\[a-zA-Z]+|\\[\s\S]|[a-zA-Z]+"
    r"|[0-9]+(?:\.[0-9]+)?|(?<![.0-9])\.[0-9]+|:=|=:|[<>]=|\.\.\.|\|\||\S|\Z)"
)
_ROW_OPTION = re.compile(r"\*?(?:\[\s*-?[\d.]+\s*[a-z]{2}\s*\])?")
_OPTION = re.compile(r"(?:\s*<[^<>{}]{1,20}>)?(?:\s*\[[a-zA-Z0-9]{1,9}\])?")  # and any overlay before it
_POSITION = re.compile(r"\[[tbclr]{1,9}\]")
_POSITIONED = table.each_of("array aligned alignedat gathered multlined")
_MATH_IN_TEXT = re.compile(r"((?<!\\)\$|\\\(|\\\)|\\(?:begin|end)\{math\})")
_TEXT_SWITCHES = re.compile(
    r"\\(?:boldmath|bf|bfseries|rm|sf|it|upshape|normalfont|tiny|scriptsize|footnotesize|small|large|Large)(?![a-zA-Z])\s*"
)
_FILLER = "\x7f"  # keeps the places of what follows a command that was taken out
_TERM_ENDS = frozenset(("name", "number", ")", "]", "}", "'", "|", "‖", "|)", "‖)", "end"))
_TERM_STARTS = re.compile(r"(?:\s|\\[,:!])*(?:[A-Za-z0-9(\[^_]|(\\[a-zA-Z]+))")
_ARGUMENT = re.compile(r"\s*(?:[(\[^_]|\\left)")
_AT_THE_END = re.compile(r"[\s}.]*(?:\\\\|\\end|\Z)")
_IID = r"\s*(?:(?:[iI]\.? ?){2}[dD]\.?|WN)\s*"
_IID_NOTE = re.compile(
    rf"\s*[\^_]\s*\{{\s*(?:\\rm\b)?(\\\w+\{{)?{_IID}(?(1)\}})\}}|"
    rf"(?:\s|\\[,; ])*(\\(?:text|math|operatorname)\w*\{{)?{_IID}(?(2)\}})"
)
_SIGN_FOLLOWS = re.compile(r"[\s&]*[=+]")
_LIMITS_FOLLOW = re.compile(r"\s*_\s*\{\s*[a-z]\s*=\s*[01]\s*\}")
_THOUSANDS = re.compile(r"(?:\{,\}\d{3})+(?:\.\d+)?")
_SPLIT_WORDS = {("bb:V", "ar"): "Var", ("bb:C", "ov"): "Cov", ("bb:C", "or"): "Cor", ("bb:C", "orr"): "Corr"}
_BEFORE_A_TRANSPOSE = re.compile(r"(?:\*|\( (?:name|number) \)|- number|number / number) (?:'|⊤|T)")
_THIN_SPACE = re.compile(r"\s*\\[,:]")
_BELOW_ARROW = re.compile(r"\s*\[[^\]]*\]")
_SCRIPT = re.compile(r"\s*(?:[\^_]|([ₚᵖᵈ]))")
_MARKUP = re.compile(r"\\parbox(?:\[\w\])?\{[^{}]*\}|\\[a-zA-Z]*|[{}~]")
_NOTES_ON_SIGNS = (
    (r"i\.?i\.?d", "sim", "iid"), (r"ind", "sim", "sim"), (r"\bdef|\\triangle|\\Delta", "eq", "define"),
    (r"!|\bset\b", "eq", "impose"),
    (r"\?|H_|^(?!.*\()\W*(?:text|mathrm|mathcal)?\W*(?:[acdDpP]|a\.s\.)\W*$|approx|asy|cdot", "", "other"),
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
    sign: str = ""  # of a relation whose text is "other": its character, and the letters of any note on it
    end: int = 0
    spaced: bool = False  # inside brackets, a space comes before it


def tokens(text: str, words: Container[str], offset: int = 0) -> list[Token]:
    """`words` are the runs of letters that are one name even in italics."""
    if len(text) > MAX_FORMULA:
        raise Unread(f"this formula is longer than {MAX_FORMULA} characters")
    lexer = _Lexer(text, offset, words)
    lexer.group(frozenset(), 0, "")
    return lexer.out


def _letters_of(note: str) -> str:
    """The same for p and P, in any font."""
    return re.sub(r"\\(?:text|math|operatorname)[a-z]*|\W", "", unicodedata.normalize("NFKC", note)).lower()


class _Lexer:
    def __init__(self, text: str, offset: int, words: Container[str]) -> None:
        self.text, self.offset, self.words = text, offset, words
        self.at = self.start = self.bars = self.scripts = 0
        self.out: list[Token] = []

    def next(self, single: bool = False, words: bool = False) -> str:
        match = _ITEM.match(self.text, self.at)
        assert match
        item, self.start = match[1], match.start(1)
        if single and (item[:1].isalnum() or item[1:].isdigit()) and not (words and item in self.words):
            item = item[0]
        self.at = self.start + len(item)
        return item

    def emit(self, kind: str, text: str = "", font: frozenset[str] = frozenset()) -> None:
        start, end = self.offset + self.start, self.offset + self.at
        if kind == "name" and self.out and (word := _SPLIT_WORDS.get((self.out[-1].text, text))):
            start, text, font = self.out.pop().at, word, frozenset({"upright"})
        self.out.append(Token(kind, text, start, "bold" in font, "upright" in font, "", end))

    def group(self, font: frozenset[str], depth: int, closer: str) -> None:
        first, over = len(self.out), False
        while (item := self.next()) != closer:
            if item in ("", "}"):
                raise Unread("its braces are unbalanced")
            if item in table.SWITCHES:
                font |= {table.SWITCHES[item]}
            elif item == "\\over" and len(self.out) > first and not over:
                over, at = True, self.out[first].at
                self.out[first:first] = Token("frac", "", at), Token("{", "", at)
                self.emit("}")
                self.emit("{")
            else:
                self.item(item, font, depth)
        if over:
            self.emit("}")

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
            self.script(item[-1], font, depth)
        elif item == "\\Sigma" and _LIMITS_FOLLOW.match(self.text, self.at):
            self.sign("sum")
        elif item in table.LETTERS:
            self.emit("name", table.LETTERS[item], font)
        elif "0" <= item[0] <= "9" or (item[0] == "." and item[1:].isdigit()):
            self.number(item, frozenset() if self.scripts else font | {"bold"} if "bb" in font else font)
        elif item in table.FONTS:
            self.item(self.next(single=True), font | {table.FONTS[item]}, depth + 1)
        elif item in table.RELATIONS or (item.startswith("\\not") and item[-1] == "="):
            self.relation(table.RELATIONS.get(item, "ne"), table.OTHER_SIGNS.get(item, item))
        elif item in table.ARROWS:
            self.emit("arrow", table.ARROWS[item])
        elif item[0] == "\\":
            self.command(item, font, depth)
        else:
            self.character(item, font, depth)

    def script(self, mark: str, font: frozenset[str], depth: int) -> None:
        """`x^{(i)T}` has two."""
        self.emit(mark)
        first = len(self.out) + 1
        self.scripts += 1
        self.argument(font - {"upright"}, depth)
        self.scripts -= 1
        inside = self.out[first:-1]
        if mark == "^" and _BEFORE_A_TRANSPOSE.fullmatch(" ".join("T" if t.text == "T" else t.kind for t in inside)):
            self.out[-2:-2] = self.out[-1]._replace(end=0), *self.out[first - 2 : first]

    def number(self, digits: str, font: frozenset[str]) -> None:
        """The page shows `1 000` and `1\\,000` as one number, and never as a product."""
        if more := _THOUSANDS.match(self.text, self.at):
            self.at, digits = more.end(), digits + more[0].replace("{,}", "")
        last = self.out[-1] if self.out else None
        if not last or last.kind != "number" or last.bold or "bold" in font or self.scripts:
            self.emit("number", digits, font)
        elif re.fullmatch(r"\d{3}", digits) or self.text[last.at - self.offset + len(last.text) : self.start].isspace():
            self.out[-1] = last._replace(
                text=last.text + digits,
                kind="unknown" if "." in last.text and "." in digits else "number",
                end=self.offset + self.at,
            )
        else:
            self.emit("unknown", "a space between two numbers")

    def letters(self, run: str, font: frozenset[str]) -> None:
        prefix = "cal:" if "cal" in font else "bb:" if "bb" in font else ""
        if "upright" in font or "italic" in font or (self.out and (self.out[-1].text, run) in _SPLIT_WORDS):
            if len(run) > 1 and run[0] == "d" and run[1:] in self.words:
                self.emit("name", "d", font)
                run = run[1:]
            self.emit("name", run, font)
            return
        if "cal" in font and len(run) > 1 and run.isupper() and self.text[self.at : self.at + 1] == "}":
            self.emit("name", run, font)
            return
        end = self.at
        while run:
            length = next((k for k in range(min(len(run), 12), 1, -1) if run[:k] in self.words), 1)
            self.at = self.start + length
            self.emit("name", prefix * run[0].isupper() + run[:length], font)
            run, self.start = run[length:], self.at
        self.at = end

    def sign(self, kind: str) -> None:
        self.bars += kind == "|"
        if kind == "row" and (option := _ROW_OPTION.match(self.text, self.at)):
            self.at = option.end()
        if kind == "space" and self.out and self.out[-1].kind in ("space", "gap"):
            self.out[-1] = self.out[-1]._replace(kind="gap")
        else:
            self.emit(kind)

    def relation(self, name: str, sign: str) -> None:
        last = self.out[-1] if self.out else None
        if name == "perp" and last and last.text == "perp":
            self.out[-1] = last._replace(text="independent")
        elif name == "eq" and last and last.kind == ":":
            self.out[-1] = last._replace(kind="relation", text="define")
        else:
            self.emit("relation", name)
        if name == "other":
            self.out[-1] = self.out[-1]._replace(sign=sign + self.script_on_arrow(sign))
        elif name == "sim" and (note := _IID_NOTE.match(self.text, self.at)):
            self.at, self.out[-1] = note.end(), self.out[-1]._replace(text="iid", sign="WN" * ("WN" in note[0]))

    def script_on_arrow(self, sign: str) -> str:
        script = _SCRIPT.match(self.text, self.at) if sign == "→" else None
        if not script:
            return ""
        self.at = script.end()
        return _letters_of(script[1] or self.argument_as_typed())

    def argument_as_typed(self) -> str:
        while (typed := self.raw()) in (*table.TEXTS, *table.FONTS):
            pass
        return typed

    def is_silent(self, name: str) -> bool:
        """Pass over a command that shows nothing of the mathematics."""
        if name in table.WITH_OPTION and (option := _OPTION.match(self.text, self.at)):
            self.at = option.end()
        if name[1:].isspace() or (name in ("\\,", "\\:") and _THIN_SPACE.match(self.text, self.at)):
            self.sign("space")
        elif name in table.SILENT_WITH_ARGUMENT:
            self.raw()
            if name.startswith("\\hspace"):
                self.emit("gap")
        elif name in table.END_OF_PROOF:
            return bool(_AT_THE_END.match(self.text, self.at)) and (not self.out or self.out[-1].kind in (".", "gap"))
        return name[1:].isspace() or name in table.SILENT or name in table.SILENT_WITH_ARGUMENT

    def command(self, name: str, font: frozenset[str], depth: int) -> None:
        if self.is_silent(name):
            return
        if name in table.SIZERS:
            self.delimiter(name, font, depth)
        elif name in table.ACCENTS:
            self.emit("accent", table.ACCENTS[name])
            self.argument(font, depth, words=True)
        elif name in table.BINOMIALS:
            self.emit("name", "binom", frozenset({"upright"}))
            for bracket in "(,":
                self.emit(bracket)
                self.item(self.next(single=True), font, depth + 1)
            self.emit(")")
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
        elif name in ("\\overset", "\\stackrel", "\\underset", "\\xrightarrow"):
            self.annotated(name, font, depth)
        elif name in ("\\underbrace", "\\overbrace"):
            self.braced(font, depth)
        elif name == "\\forall":
            self.emit("words", "for all")
        elif name[1:] in table.COMMAND_WORDS or name[1:] in self.words:
            self.emit("name", name[1:], font | {"upright"})
        else:
            self.emit("unknown", name)

    def braced(self, font: frozenset[str], depth: int) -> None:
        self.item(self.next(single=True), font, depth + 1)
        if label := re.compile(r"\s*[\^_]").match(self.text, self.at):
            self.at = label.end()
            self.argument_as_typed()

    def delimiter(self, sizer: str, font: frozenset[str], depth: int) -> None:
        item = self.next(single=True)
        kind = table.SIGNS.get(item)
        opens, closes = sizer.endswith(("left", "l")), sizer.endswith(("right", "r"))
        if kind in ("|", "‖") and (opens or closes):
            self.emit(f"({kind}" if opens else f"{kind})")
        elif kind == "|" and sizer.endswith(("middle", "m")):
            self.emit("mid")
        elif item in ("<", ">"):
            self.emit("⟨" if item == "<" else "⟩")
        elif item != ".":
            self.item(item, font, depth + 1)

    def environment(self, kind: str) -> None:
        start, written = self.start, self.raw().strip()
        name = written.rstrip("*")
        if kind == "begin":
            if (name in _POSITIONED or name != written) and (option := _POSITION.match(self.text, self.at)):
                self.at = option.end()
            if name in ("array", "alignat", "alignedat"):
                self.raw()
        self.start = start
        if name not in table.ALIGNMENTS:
            self.emit(kind, name)

    def annotated(self, command: str, font: frozenset[str], depth: int) -> None:
        is_arrow = command == "\\xrightarrow"
        if is_arrow and (below := _BELOW_ARROW.match(self.text, self.at)):
            self.at = below.end()
        note, first = self.raw(), len(self.out)
        self.item("→" if is_arrow else self.next(single=True), font, depth + 1)
        if len(self.out) != first + 1 or self.out[-1].kind not in ("relation", "arrow"):
            self.note_below(note if command == "\\underset" else "", first, depth)
        elif "ref" not in note and (under := self.out[-1]).kind == "relation":
            meant = (to for pattern, of, to in _NOTES_ON_SIGNS if of in ("", under.text) and re.search(pattern, note))
            text = next(meant, under.text)
            sign = (under.sign or under.text) + _letters_of(note) if text == "other" else ""
            self.out[-1] = under._replace(text=text, sign=sign)

    def note_below(self, note: str, first: int, depth: int) -> None:
        """A shape under a term, or a variable under min, is a subscript. Any other note says nothing."""
        under = self.out[first:]
        is_operator = bool(under) and all(token.upright or token.kind == "space" for token in under)
        if not is_operator and not re.search(r"\\times|×", note):
            return
        if len(under) > 1 and not is_operator:
            self.out.insert(first, Token("(", "", under[0].at))
            self.emit(")")
        self.emit("_")
        self.emit("{")
        self.out += [token._replace(at=0, end=0) for token in tokens(note, self.words)] if depth < 9 else []
        self.emit("}")

    def prose(self, font: frozenset[str], depth: int) -> None:
        start, content = self.start, self.raw()
        offset, self.start = self.at - len(content) - (self.text[self.at - 1] == "}"), start
        font |= {"bold"} if re.search(r"\\(?:boldmath|bf)", content) else set()
        content = _TEXT_SWITCHES.sub(lambda switch: _FILLER * len(switch[0]), content)
        parts = _MATH_IN_TEXT.split(content)
        said = _MARKUP.sub("", " ".join(parts[::4])).replace(_FILLER, "")
        if not said.strip() and len(parts) > 1:
            self.embedded(parts, offset, font, depth, aside=False)
        elif len(parts) == 1 and said.strip() and not re.search(r"[^\W\d_]|[,;:.(]\s*$|^\s*[,;:(]", said):
            self.embedded(["", "", content], offset, font, depth, aside=False)  # digits and signs
        elif len(parts) == 1 and self.is_name(said):
            self.emit("name", re.sub(r"[\s.]", "", said), font | {"upright"})
        else:
            self.embedded(parts, offset, font, depth, aside=True)

    def is_name(self, said: str) -> bool:
        """Whether text in a formula is a symbol or a function, and not a remark or a word between statements."""
        word = said.strip()
        if self.scripts or (word.isalpha() and (word in self.words or word.isupper())) or word == "const.":
            return bool(word)
        if not re.fullmatch(r"[^\W\d_][\w -]*", word) or word.split()[0].lower() in table.CONNECTIVES:
            return False
        follows_term = bool(self.out) and self.out[-1].kind in _TERM_ENDS and not said[0].isspace()
        short = word == said and len(word) <= 3
        last = self.out[-1].kind if self.out else "row"
        operand = last in ("+", "-", "relation", "{") or (
            last in ("row", "(") and bool(_SIGN_FOLLOWS.match(self.text, self.at))
        )
        return short or follows_term or operand or (not said[0].isspace() and self.leads_term(said))

    def leads_term(self, said: str) -> bool:
        if not said.strip().isalpha():
            return not said[-1].isspace() and bool(_ARGUMENT.match(self.text, self.at))
        start = _TERM_STARTS.match(self.text, self.at)
        tables = (table.LETTERS, table.FONTS, table.ACCENTS, table.FRACTIONS, table.SIZERS)
        term = start is not None and (not start[1] or any(start[1] in each for each in tables))
        return term and (not said[-1].isspace() or said.islower())

    def embedded(self, parts: list[str], offset: int, font: frozenset[str], depth: int, aside: bool) -> None:
        """The words and the mathematics of a piece of text. With no words, it is a part of the formula around it."""
        for number, part in enumerate(parts):
            if number % 4 == 2:
                inner = _Lexer(part.replace(_FILLER, " "), self.offset + offset, self.words)
                inner.scripts = self.scripts
                inner.group(font - {"upright"}, depth + 1, "")
                self.out += [Token("$(", "", self.offset + self.start)] * aside + inner.out
                self.out += [Token("$)", "", self.offset + self.start)] * aside
            elif number % 4 == 0 and aside and (words := _MARKUP.sub(" ", part).replace(_FILLER, "").split()):
                self.emit("words", " ".join(words))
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
