"""How much room TeX gives to letters, in ems of Latin Modern, rounded up."""

import re

BOLD = 1.17
SCRIPT = 0.8  # script fonts are 70% as tall, but wider in proportion
SMALL = 0.93
LINE = 1.25
AXIS = 0.25

_ITALIC = {
    0.35: "iltι", 0.45: "bcℓϵ", 0.5: "egjopqrszδζθξε", 0.55: "adkvyIηρτ", 0.6: "fhnuxγκλμνπσυϕ", 0.65: "JαβχφΓ",
    0.7: "LSψωΛ", 0.75: "wATZΣΦΩ", 0.8: "CEFGOPQRUYΘ", 0.85: "BDVΔ", 0.9: "mHNX", 0.95: "K", 1.1: "MW",
}  # fmt: skip
_ROMAN = {
    0.28: "ijl.,:;!'’[]|", 0.34: "f -", 0.39: "Irst()", 0.45: "cez", 0.5: "ago0123456789/–", 0.53: "Jkqvxy",
    0.56: "bdhnpuSZ", 0.65: "FL", 0.71: "BEP", 0.76: "wACDHNRTUVXY", 0.79: "GKOQ", 0.84: "m%", 0.92: "M", 1.03: "W—…@",
}  # fmt: skip
_ITALIC_WIDTHS = {letter: width for width, letters in _ITALIC.items() for letter in letters}
_ROMAN_WIDTHS = {letter: width for width, letters in _ROMAN.items() for letter in letters}


def italic_width(letter: str) -> float:
    return _ITALIC_WIDTHS.get(letter, 0.8)


def text_width(text: str) -> float:
    return sum([_ROMAN_WIDTHS.get(letter, 0.78) for letter in text])


def snippet_width(tex: str) -> float:
    """Of LaTeX that the author wrote: a command with an argument is taken for a font or an accent."""
    return 0.8 * len(re.sub(r"\\[A-Za-z]+", "x", re.sub(r"\\[A-Za-z]+\{|[{}_^ ]", "", tex)))
