"""The author's characters, written so that TeX shows them as they are, in text or in a formula."""

import re
import unicodedata
from functools import cache

from derive import manifest  # noqa: F401  it fills the registry
from derive.terms.lexicon import infix_commands
from derive.terms.signs import SIGNS
from derive.terms.spelling import GREEK, LATIN_TWINS

LONGEST_WORD = 18  # past this, a line may break inside it

_TEXT = {character: "\\" + character for character in "&%_#${}"} | {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": r"\textless{}",
    ">": r"\textgreater{}", "|": r"\textbar{}", "`": r"\textasciigrave{}", "[": "{[}", "]": "{]}", '"': "''",
    "–": "--", "—": "---", "‘": "`", "’": "'", "“": "``", "”": "''", "…": r"\dots{}", "\u00a0": "~", "‐": "-", "‑": "-",
    "ß": r"\ss{}", "ø": r"\o{}", "Ø": r"\O{}", "æ": r"\ae{}", "Æ": r"\AE{}", "œ": r"\oe{}", "Œ": r"\OE{}", "ł": r"\l{}",
    "Ł": r"\L{}", "ı": r"\i{}", "§": r"\S{}", "†": r"\dag{}", "£": r"\pounds{}", "€": r"\texteuro{}",
    "©": r"\textcopyright{}", "•": r"\textbullet{}", "„": ",,", "¿": "?`", "¡": "!`",
}  # fmt: skip
_SIGNS = """
    ×:times ·:cdot ⋅:cdot ±:pm ≤:le ≥:ge ≠:ne ≈:approx ∼:sim ≡:equiv ∝:propto ∈:in ∉:notin ⊂:subset ⊆:subseteq
    ∪:cup ∩:cap ∅:emptyset →:to ←:leftarrow ↔:leftrightarrow ↦:mapsto ⇒:Rightarrow ⇐:Leftarrow ⇔:Leftrightarrow
    ∞:infty ∂:partial ∇:nabla ∑:sum ∏:prod ∫:int √:surd ⊕:oplus ⊥:perp ⊤:top ‖:| ∀:forall ∃:exists ¬:neg
    ⪰:succeq ⪯:preceq ≻:succ ≺:prec ⋯:cdots ÷:div ⟨:langle ⟩:rangle ≪:ll ≫:gg ✓:checkmark ϵ:epsilon ϕ:phi
"""
_MATH = {"−": "-"} | {pair[0]: "\\" + pair[2:] for pair in _SIGNS.split()} | infix_commands()
_MATH = {sign: tex for tex, (_, sign) in SIGNS.items() if not sign.isascii()} | _MATH
_MATH |= {letter: "\\" + name for name, letter in GREEK.items() if name != "lamda"}
_MATH |= LATIN_TWINS | {"′": "{}'", "°": r"{}^\circ"}
_MATH |= {sign: rf"\mathbb{{{name}}}" for sign, name in zip("ℝℕℤℚℂ𝔼", "RNZQCE", strict=True)}
# These are not in TeX's original fonts, which a document that takes in a fragment may use.
_T1 = {"«": "guillemotleft", "»": "guillemotright", "ð": "dh", "Ð": "DH", "þ": "th", "Þ": "TH", "đ": "dj", "Đ": "DJ"}
_T1 |= {letter: f"k{{{base}}}" for letter, base in zip("ąĄęĘ", "aAeE", strict=True)}
_TEXT |= {character: rf"{{\fontencoding{{T1}}\selectfont\{command}}}" for character, command in _T1.items()}
_TEXT_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0323", "`'^~=u.\"rHvcd", strict=True)
)
_MATH_ACCENTS = {"\u0302": "hat", "\u0303": "tilde", "\u0304": "bar", "\u0301": "acute", "\u0307": "dot"}
# One character that TeX would not show as it is, with the accents on it; or the first half of a ligature.
_SPECIAL = re.compile(r".[\u0300-\u036f]+|[^A-Za-z0-9 .,;:!?'()/+=*@-]|([-,])(?=\1)", re.DOTALL)
_GREEK_WORD = re.compile(r"[Ά-ώἀ-ῼ][άέήίόύώἀ-ῼ]|[άέήίόύώΆΈΉΊΌΎΏἀ-ῼ][Ά-ώἀ-ῼ]")
_LONG_WORD = re.compile(rf"(\S{{{LONGEST_WORD}}})(?=[^\s\u0300-\u036f]{{4}})")
_PLAIN = re.compile(rf"(?:[A-Za-z0-9.;:!?'()]{{0,{LONGEST_WORD - 1}}}+,? )*+[A-Za-z0-9.;:!?'()]{{0,{LONGEST_WORD}}}")


def latex_text(text: str) -> str:
    if _PLAIN.fullmatch(text):
        return text
    if not text.isascii() and _GREEK_WORD.search(text):  # prose in Greek, and not the letters of a formula
        return _SPECIAL.sub(lambda found: found[0] if re.match("[Ά-ώἀ-ῼ]", found[0]) else _character(found[0]), text)
    text = re.sub(r'(?<![^\s(\[])"(?=\S)', "“", text)
    pieces = _LONG_WORD.sub("\\1\0", text).split("\0")
    return r"\allowbreak{}".join(_SPECIAL.sub(lambda found: _character(found[0]), piece) for piece in pieces)


@cache
def _character(character: str) -> str:
    if character in "-,":
        return character + "{}"
    if character in _TEXT:
        return _TEXT[character]
    if character in _MATH:
        return rf"\ensuremath{{{_MATH[character]}}}"
    base, *accents = list(unicodedata.normalize("NFD", character))
    if accents and base.isalpha() and not (base.isascii() or base in _MATH):
        return character  # a letter of another script
    if accents and base in _MATH and all(accent in _MATH_ACCENTS for accent in accents):
        return rf"\ensuremath{{{math_characters(base + ''.join(accents))}}}"
    if accents and base.isascii() and base.isalpha():
        for accent in accents:
            base = f"\\{_TEXT_ACCENTS[accent]}{{{base}}}" if accent in _TEXT_ACCENTS else base
        return base
    if len(character) > 1:
        return latex_text(character[0])
    simpler = unicodedata.normalize("NFKC", character)
    if simpler == character:
        return character  # the preamble must bring a font for it
    form = unicodedata.decomposition(character).split()[0]
    command = {"<super>": r"\textsuperscript", "<sub>": r"\textsubscript"}.get(form, "")
    return f"{command}{{{latex_text(simpler.replace('⁄', '/'))}}}"


def as_formula(text: str) -> str | None:
    """LaTeX for these characters, if each is a Greek letter, a sign or a script that text fonts lack."""
    if _GREEK_WORD.search(text):
        return None
    parts = [_character(found[0]) for found in _SPECIAL.finditer(text)]
    if not any(part.startswith((r"\ensuremath", r"\textsu")) for part in parts):
        return None
    written = "".join(part if part.startswith((r"\ensuremath", r"\textsu")) else rf"\text{{{part}}}" for part in parts)
    for command, sign in ((r"\ensuremath", ""), (r"\textsuperscript", "{}^"), (r"\textsubscript", "{}_")):
        written = written.replace(command, sign)
    return written


def math_characters(tex: str) -> str:
    """LaTeX for a formula, with commands for the Unicode letters and signs in it."""

    def command(found: re.Match[str]) -> str:
        base, *accents = list(unicodedata.normalize("NFD", found[0]))
        if not (base in _MATH or base.isascii()) or not all(accent in _MATH_ACCENTS for accent in accents):
            return "^{2}" if found[0] == "²" else rf"\text{{{latex_text(found[0])}}}"
        base = _MATH.get(base, base)
        for accent in accents:
            base = f"\\{_MATH_ACCENTS[accent]}{{{base}}}"
        return base + " "

    return re.sub(r".[\u0300-\u036f]+|[^\x00-\x7f]", command, tex)
