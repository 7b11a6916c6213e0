"""A name taken apart into its letter, accents and scripts, so that bold and subscripts can go where they belong."""

from __future__ import annotations

import re
from functools import cache
from typing import Literal, NamedTuple

from derive.render.formula import boxes
from derive.render.formula.boxes import NOTHING, Box
from derive.render.formula.tex_text import latex_text, math_characters
from derive.terms.lexicon import infix_commands
from derive.terms.spelling import GREEK, LATIN_TWINS, spelling

_BOLD_FONTS = ("mathbf", "boldsymbol", "bm")
_FONTS = (*_BOLD_FONTS, "mathrm", "mathcal", "mathbb", "mathsf", "operatorname")
_ACCENTS = {"hat": "hat", "widehat": "hat", "bar": "bar", "overline": "bar", "tilde": "tilde", "widetilde": "tilde"}
_LOOSE = ("+", "-", "/", r"\frac", r"\tfrac", r"\sum", r"\prod", r"\log", r"\ln")
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\S")
# TeX has no command for a Greek letter that looks like a Latin one.
_LOOK_ALIKES = {spelling(letter).base: latin for letter, latin in LATIN_TWINS.items()} | {"lamda": "lambda"}


class Glyph(NamedTuple):
    core: str  # a letter, the name of a Greek one, or a word; LaTeX if the font is "snippet"
    font: str = ""
    accents: tuple[str, ...] = ()
    below: Box = NOTHING
    above: Box = NOTHING

    def box(self, bold: str | None = None) -> Box:
        """In this style of bold, if any. With `""`, not bold even if it was spelt so."""
        box = self._core(bold)
        for accent in self.accents:
            box = boxes.accented(box, accent)
        return boxes.scripted(box, self.below, self.above) if self.below.tex or self.above.tex else box

    def _core(self, bold: str | None) -> Box:
        core, font = self.core, "" if bold == "" and self.font in _BOLD_FONTS else self.font
        if font == "snippet":
            return _snippet(core, bold)
        if core.isdigit() and not (bold or font):
            return boxes.digits(core)
        if (len(core) > 1 and core not in GREEK) or font == "operatorname":
            return boxes.word(core, "mathbf" if bold or font in _BOLD_FONTS else font or "mathrm")
        return boxes.letter(core, _font_of_letter(core, font, bold))


def _snippet(tex: str, bold: str | None) -> Box:
    if bold == "":
        tex = re.sub(r"\\(?:mathbf|boldsymbol)(?![A-Za-z])", "", tex)
    return boxes.snippet(rf"\boldsymbol{{{tex}}}" if bold and "\\bold" not in tex else tex)


def _font_of_letter(letter: str, font: str, bold: str | None) -> str:
    if bold and font in ("", "mathrm"):
        font = "mathbf" if bold == "upright" or font or letter.isdigit() else "boldsymbol"
    return "boldsymbol" if font in _BOLD_FONTS and (letter in GREEK or font == "bm") else font


@cache
def glyph_of_name(name: str) -> Glyph:
    base, accents, subscripts = spelling(name)
    below = boxes.listed(map(_subscript, subscripts)) if subscripts else NOTHING
    return _plain(base)._replace(accents=accents, below=below)


def _subscript(text: str) -> Box:
    """Two small letters, as in S_xy, are two symbols; more are a word."""
    if re.fullmatch("[a-z]{2}", text) and text not in GREEK:
        return boxes.row(*map(boxes.letter, text), kind="tight")
    return _plain(text).box()


def _plain(text: str) -> Glyph:
    if not text.isascii():
        return Glyph(rf"\text{{{latex_text(text)}}}", "snippet")
    return Glyph(_LOOK_ALIKES.get(text, text))


@cache
def glyph_of_latex(tex: str) -> Glyph:
    """What is not a decorated letter or word stays one piece."""
    tex = math_characters(tex.strip())
    tokens = _TOKEN.findall(tex)
    try:
        glyph = _decorated(tokens)
    except IndexError:
        glyph = None
    if glyph is not None and not tokens:
        return glyph
    return Glyph(f"{{{tex}}}" if re.search(r"[_^']", tex) else tex, "snippet")


@cache
def looks_like(tex: str) -> Literal["letter", "product", "sum"]:
    """How loosely LaTeX that the author wrote holds together, as X'X and I - H do not. A/B and log A are as sums."""
    tokens = _TOKEN.findall(tex)
    while tokens and tokens[0] in ("{", r"\boldsymbol"):
        rest = tokens[tokens[0] != "{" :]
        inner = _argument(rest) if rest[:1] == ["{"] else tokens
        if rest or inner is tokens:
            break
        tokens = inner
    letters, depth, script = 0, 0, False
    for token, following in zip(tokens, [*tokens[1:], ""], strict=True):
        if not depth and not script:
            if token in _LOOSE or token in infix_commands().values():
                return "sum"
            letters += token not in ("_", "^", "'") and not (following == "{" and token[0] == "\\")
        script = not depth and token in ("_", "^")
        depth += (token in ("{", "(", "[")) - (token in ("}", ")", "]"))
    return "product" if letters > 1 else "letter"


def box_of_latex(tex: str) -> Box:
    return boxes.mark(tex) if tex in boxes.MARKS else glyph_of_latex(tex).box()


def _decorated(tokens: list[str]) -> Glyph | None:
    """Read a letter with its scripts from the front of the tokens."""
    glyph = _letter(tokens)
    while glyph and tokens and tokens[0] in "_^'":
        sign = tokens.pop(0)
        side = "below" if sign == "_" else "above"
        if getattr(glyph, side).tex:
            return None
        script = boxes.mark("'") if sign == "'" else _script(_argument(tokens))
        glyph = glyph._replace(below=script) if sign == "_" else glyph._replace(above=script)
    return glyph


def _letter(tokens: list[str]) -> Glyph | None:
    if tokens[0] == "{":
        return _whole(_argument(tokens))
    first = tokens.pop(0)
    name = first.removeprefix("\\")
    if first == name:
        return Glyph(first) if first.isalnum() and first.isascii() else None
    if name in GREEK or name in ("det", "log", "ln", "exp"):
        return Glyph(_LOOK_ALIKES.get(name, name), "" if name in GREEK else "operatorname")
    if name in _ACCENTS:
        inner = _whole(_argument(tokens))
        return (
            inner._replace(accents=(*inner.accents, _ACCENTS[name])) if inner and inner[3:] == (NOTHING,) * 2 else None
        )
    if name not in _FONTS:
        return None
    argument = _argument(tokens)
    if re.fullmatch("[A-Za-z0-9]{2,}", text := "".join(argument)):
        return Glyph(text, name) if text not in GREEK else None
    inner = _whole(argument)
    return inner._replace(font=name) if inner and not inner.font else None


def _whole(tokens: list[str]) -> Glyph | None:
    glyph = _decorated(tokens)
    return None if tokens else glyph


def _argument(tokens: list[str]) -> list[str]:
    taken = [tokens.pop(0)]
    if taken != ["{"]:
        return taken
    while taken.count("{") > taken.count("}"):
        taken.append(tokens.pop(0))
    return taken[1:-1]


def _script(tokens: list[str]) -> Box:
    signs = all(token in boxes.MARKS or (token.isascii() and token.isalpha()) for token in tokens)
    if len(tokens) > 1 and signs and not re.search("[A-Za-z]{3}", "".join(t if len(t) == 1 else " " for t in tokens)):
        return boxes.row(*map(box_of_latex, tokens), kind="tight")
    tex = (
        "".join(token + " " * (token[0] == "\\" and token[1].isalpha()) for token in tokens).replace(" {", "{").strip()
    )
    return boxes.digits(tex) if tex.isdigit() else box_of_latex(tex)
