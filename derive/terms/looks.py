"""What a piece of LaTeX looks like on the page, whichever of the many ways of typing it was used."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache, partial
from itertools import groupby
from typing import Any, NamedTuple

from derive.terms.lexicon import infix_commands
from derive.terms.spelling import ACCENTS, GREEK, LATIN_TWINS, spelling


class Sign(NamedTuple):
    """A letter, a number, an upright word or any other mark; or several signs in brackets or under one accent."""

    core: str
    font: str = ""  # "upright", or an alphabet of its own such as "cal"
    bold: bool = False
    accents: tuple[str, ...] = ()
    below: Look = ()
    above: Look = ()
    inside: Look = ()  # the core is then the pair of brackets, or empty


Look = tuple[Sign, ...]

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\S")
_BOLD = ("mathbf", "boldsymbol", "bm", "pmb", "textbf")
_FONTS = dict.fromkeys(("mathrm", "operatorname", "text", "textrm", "textup", "textnormal", "mbox"), "upright")
_FONTS |= dict.fromkeys(("mathit", "textit", "mathnormal", "mathop", "mathord"), "")
_FONTS |= {"mathcal": "cal", "mathscr": "cal", "mathbb": "bb", "mathfrak": "frak", "mathsf": "sans", "mathtt": "type"}
_ACCENTS = {name: name for name in (*ACCENTS, "dot", "ddot", "check", "breve", "vec", "underline")}
_ACCENTS |= {"widehat": "hat", "overline": "bar", "widetilde": "tilde"}
_COMBINING = {character: name for name, character in ACCENTS.items()} | {"\u0305": "bar", "\u0307": "dot"}
_WORDS = ("det", "log", "ln", "exp", "min", "max")
_UNSEEN = re.compile(r"\\([,;:! ]|q?quad|left|right|[bB]igg?[lr]?|(display|text|script)style)|~")
_SAME = {rf"\{name}": LATIN_TWINS.get(letter, letter) for name, letter in GREEK.items()} | LATIN_TWINS
_SAME |= {r"\epsilon": "ϵ", r"\phi": "ϕ", "−": "-", "′": "'", r"\prime": "'", r"\ast": "*", "µ": "μ"}
_SAME |= {r"\intercal": r"\top", "⊤": r"\top", "†": r"\dagger", "·": r"\cdot", "‖": r"\|"}
_SAME |= dict.fromkeys((r"\vert", r"\lvert", r"\rvert"), "|") | dict.fromkeys((r"\Vert", r"\lVert", r"\rVert"), r"\|")
_CLOSING = {"(": ")", "[": "]", r"\{": r"\}", "|": "|", r"\|": r"\|"}


@lru_cache(maxsize=4096)
def look(tex: str) -> Look:
    spelt = "".join(map(_typed, unicodedata.normalize("NFD", tex)))
    same = _SAME if spelt.isascii() else _SAME | infix_commands()
    tokens = [same.get(token, token) for token in _TOKEN.findall(spelt) if not _UNSEEN.fullmatch(token)]
    return _signs(tokens[::-1], None)


def latex_of_name(name: str) -> str:
    """LaTeX that looks as a declared name does."""
    base, accents, subscripts = spelling(name)
    tex = _letters(base, 1)
    for accent in accents:
        tex = rf"\{accent}{{{tex}}}"
    below = ",".join(_letters(part, 2 if part.isalpha() and part.islower() else 1) for part in subscripts)
    return tex + f"_{{{below}}}" * bool(below)


def latex_fault(tex: Any) -> str | None:
    """Why this cannot stand inside a formula, if it cannot."""
    if not isinstance(tex, str) or not tex.strip():
        return "takes LaTeX in quotes"
    if re.search(r"[\x00-\x1f\x7f]", tex):
        return "holds a control character: write '\\top' in single quotes in TOML, and r'\\top' in Python"
    bare = re.sub(r"\\.", "", tex)
    if stray := re.search(r"[$%#&\\]", bare):
        return f"is part of a formula, and cannot hold a bare {stray[0]}"
    depth = 0
    for character in bare:
        depth += (character == "{") - (character == "}")
        if depth < 0:
            break
    return "has unbalanced braces" if depth else None if outline(look(tex)) else "prints nothing"


@lru_cache(maxsize=4096)
def outline(signs: Look) -> str:
    """The same for two looks that differ only in being bold or upright."""
    return "".join(
        (f"{sign.font}:" if sign.font not in ("", "upright") else "")
        + sign.core
        + "".join(f"<{accent}>" for accent in sign.accents)
        + "".join(f"{mark}{{{outline(part)}}}" for mark, part in zip("_^ ", sign[4:], strict=True) if part)
        for sign in signs
    )


def every_sign(signs: Look) -> Iterator[Sign]:
    for sign in signs:
        yield sign
        yield from every_sign(sign.below + sign.above + sign.inside)


def spelt_indices(signs: Look, indices: Collection[str], *, scripts: bool = False) -> Iterator[str]:
    """Those of these outlines that stand in the scripts or the brackets of a name. The i of "ridge" is not one."""
    for is_letter, run in groupby(signs, _is_letter):
        letters = list(run)
        if scripts and (not is_letter or len(letters) < 3 or are_indices([sign.core for sign in letters], indices)):
            yield from (index for sign in letters for index in _as_indices(sign, indices))
        for sign in letters:
            yield from spelt_indices(sign.below + sign.above, indices, scripts=True)
            yield from spelt_indices(sign.inside, indices, scripts=scripts or bool(sign.core))


def _as_indices(sign: Sign, indices: Collection[str]) -> list[str]:
    if (whole := outline((sign._replace(above=()),))) in indices:
        return [whole]
    if sign.font != "upright" or sign.accents:
        return []
    letters = [letter for letter in sign.core if not letter.isdigit()]
    two_symbols = len(letters) == 2 and letters[0].islower() != letters[1].islower()
    return [letter for letter in letters if letter in indices] if two_symbols or are_indices(letters, indices) else []


def are_indices(letters: Sequence[str], indices: Collection[str]) -> bool:
    """Rather than a word: all of them are, or two are and it cannot be pronounced, as with ijt."""
    found = [letter for letter in letters if letter in indices]
    return len(found) == len(letters) or (len(set(found)) > 1 and set(letters[1:]).isdisjoint("aeiouy"))


def _is_letter(sign: Sign) -> bool:
    return sign.core.isalpha() and sign.core.isascii() and not sign.font


def _letters(text: str, most_in_italic: int) -> str:
    if text in GREEK:
        return rf"\{text} "
    return text if len(text) <= most_in_italic or text.isdigit() else rf"\mathrm{{{text}}}"


def _typed(character: str) -> str:
    """ᵢ and ² as they would be typed."""
    mark = {"<sub>": "_", "<super>": "^"}.get(unicodedata.decomposition(character).partition(" ")[0])
    return f"{mark}{{{unicodedata.normalize('NFKC', character)}}}" if mark else character


def _signs(tokens: list[str], closing: str | None) -> Look:
    """Read up to the closing token. The next token is the last of the list."""
    signs: list[Sign] = []
    while tokens and tokens[-1] not in (closing, "}"):
        if tokens[-1] in ("_", "^") or (signs and tokens[-1] in ("'", *_COMBINING)):
            signs.append(_decorated(signs.pop() if signs else Sign(""), tokens))
        elif signs and tokens[-1].isdigit() and signs[-1].core.isdigit() and signs[-1] == Sign(signs[-1].core):
            signs[-1] = Sign(signs[-1].core + tokens.pop())
        else:
            signs += _piece(tokens)
    if tokens and tokens[-1] == closing:
        tokens.pop()
    return tuple(signs)


def _decorated(sign: Sign, tokens: list[str]) -> Sign:
    mark = tokens.pop()
    if mark in _COMBINING:
        return sign._replace(accents=(*sign.accents, _COMBINING[mark]))
    script = (Sign("'"),) if mark == "'" else _piece(tokens)
    return sign._replace(below=sign.below + script) if mark == "_" else sign._replace(above=sign.above + script)


def _piece(tokens: list[str]) -> Look:
    """One token with its arguments, or one group."""
    token = tokens.pop() if tokens else ""
    command = token[1:] if token.startswith("\\") else ""
    if token == "{":
        return _signs(tokens, "}")
    if token in _CLOSING and _CLOSING[token] in tokens:
        return (Sign(token + _CLOSING[token], inside=_signs(tokens, _CLOSING[token])),)
    if command in ("bf", "rm"):
        return (_emboldened if command == "bf" else partial(_in_font, font="upright"))(_signs(tokens, None))
    if command in _BOLD:
        return _emboldened(_piece(tokens))
    if command in _FONTS:
        return _in_font(_piece(tokens), _FONTS[command])
    if command in _ACCENTS:
        under = _piece(tokens)
        sign = under[0] if len(under) == 1 else Sign("", inside=under)
        return (sign._replace(accents=(*sign.accents, _ACCENTS[command])),)
    if command in ("frac", "tfrac", "dfrac"):
        return (Sign("{}", inside=(Sign("{}", inside=_piece(tokens)), Sign("/"), Sign("{}", inside=_piece(tokens)))),)
    if command == "sqrt":
        return Sign("sqrt", "upright"), Sign("{}", inside=_piece(tokens))
    return (Sign(command, "upright") if command in _WORDS else Sign(token),)


def _emboldened(signs: Look) -> Look:
    return tuple(sign._replace(bold=sign.core.isalnum(), inside=_emboldened(sign.inside)) for sign in signs)


def _in_font(signs: Look, font: str) -> Look:
    text = "".join(sign.core for sign in signs)
    if font and text.isalnum() and len(signs) > 1 and all(sign == Sign(sign.core) for sign in signs[:-1]):
        signs = (signs[-1]._replace(core=text),)
    return tuple(sign._replace(font=sign.font or font) if sign.core[:1].isalpha() else sign for sign in signs)
