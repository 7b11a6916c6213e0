"""Writing systems that pdflatex has no font for. A page that has one is compiled by LuaLaTeX."""

import re
import unicodedata
from typing import NamedTuple


class Script(NamedTuple):
    language: str  # one of babel's, which tells it how lines break and which way they run
    fonts: tuple[str, ...]  # the first that is installed is used


_WIDE = ("Noto Serif", "FreeSerif", "DejaVu Serif", "Times New Roman")
_EASTERN = ("WenQuanYi Micro Hei", "Arial Unicode MS")
_SCRIPTS = {
    "CYRILLIC": Script("russian", _WIDE),
    "GREEK": Script("greek", _WIDE),
    "ARMENIAN": Script("armenian", ("Noto Serif Armenian", *_WIDE[1:])),
    "GEORGIAN": Script("georgian", ("Noto Serif Georgian", *_WIDE[1:])),
    "HEBREW": Script("hebrew", ("Noto Serif Hebrew", "FreeSerif", "DejaVu Sans", "Times New Roman")),
    "ARABIC": Script("arabic", ("Noto Naskh Arabic", "Amiri", "FreeSerif", "DejaVu Sans", "Times New Roman")),
    "DEVANAGARI": Script("hindi", ("Noto Serif Devanagari", "FreeSerif", "Nirmala UI")),
    "BENGALI": Script("bengali", ("Noto Serif Bengali", "FreeSerif", "Nirmala UI")),
    "TAMIL": Script("tamil", ("Noto Serif Tamil", "FreeSerif", "Nirmala UI")),
    "THAI": Script("thai", ("Noto Serif Thai", "FreeSerif", "Tahoma")),
    "CJK": Script("chinese", ("Noto Serif CJK SC", "FandolSong", "SimSun", *_EASTERN)),
    **dict.fromkeys(
        ("HIRAGANA", "KATAKANA"), Script("japanese", ("Noto Serif CJK JP", "Harano Aji Mincho", *_EASTERN))
    ),
    "HANGUL": Script("korean", ("Noto Serif CJK KR", "UnBatang", "Batang", *_EASTERN)),
}
# Latin letters and punctuation, which pdflatex reads as they are.
FOREIGN = re.compile(r"[^\x00-\x7f¡¿«»À-ÖØ-öø-ž–—‘’“”„\u00a0]")


def scripts_in(latex: str) -> list[Script] | None:
    """None if pdflatex will do. A character of no known script is left to LuaLaTeX's own font."""
    characters = set() if latex.isascii() else set(FOREIGN.findall(re.sub("(?m)^%.*", "", latex)))
    if not characters:
        return None
    names = {unicodedata.name(character, "").partition(" ")[0] for character in characters}
    found = dict.fromkeys(script for name, script in _SCRIPTS.items() if name in names)
    # Japanese has the Chinese characters too, in its own forms.
    return [script for script in found if script is not _SCRIPTS["CJK"] or _SCRIPTS["HIRAGANA"] not in found]
