"""What one cell says: a number, with either decimal mark, or that the value is missing."""

import re
from fractions import Fraction

MARKS = (".", ",")
_MISSING = frozenset({"", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", ".", "..", "-", "–", "—", "?"})
_TRUTH_VALUES = {"true": Fraction(1), "false": Fraction(0)}
_SPACES = " \u00a0\u2009\u202f'’"
_FRACTION = re.compile(r"[-+]?\d{1,30}/[1-9]\d{0,30}")
_SIGNS = str.maketrans("−–－．", "---.")


def _pattern(mark: str, other: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?P<gap>[{other}{_SPACES}])\d{{3}}(?:(?P=gap)\d{{3}}){{0,8}}"
    return re.compile(
        rf"(?P<sign>[-+]?)(?=[{mark}]?\d)(?P<whole>\d{{0,30}}|{grouped})"
        rf"(?:[{mark}](?P<decimals>\d{{0,30}}))?(?:[eE](?P<exponent>[-+]?\d{{1,3}}))?"
    )


_NUMBERS = {".": _pattern(".", ","), ",": _pattern(",", ".")}


def is_missing(cell: str) -> bool:
    return cell.casefold() in _MISSING


def number(cell: str, mark: str) -> Fraction | None:
    """The number, if the cell is one with this decimal mark. The other mark may then part the thousands."""
    text = cell if cell.isascii() else cell.translate(_SIGNS)
    if not (found := _NUMBERS[mark].fullmatch(text)):
        return Fraction(text) if _FRACTION.fullmatch(text) else _TRUTH_VALUES.get(text.casefold())
    sign, whole, gap, decimals, exponent = found.groups("")
    digits, shift = int(sign + whole.replace(gap, "") + decimals), int(exponent or 0) - len(decimals)
    return Fraction(digits * 10**shift) if shift >= 0 else Fraction(digits, 10**-shift)


def is_number(cell: str) -> bool:
    return any(number(cell, mark) is not None for mark in MARKS)


def possible_marks(cell: str) -> list[str]:
    """The decimal marks under which the cell is written as a number is: both for 12 and 1.250, one for 4,5."""
    return [mark for mark in MARKS if _NUMBERS[mark].fullmatch(cell.translate(_SIGNS))]
