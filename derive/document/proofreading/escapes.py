r"""Backslashes that Python has eaten: outside a raw string, "\theta" is a tab and then "heta"."""

import linecache
import re

from derive.check.places import Place
from derive.terms.errors import UsageError

_LETTERS = dict(zip("\a\b\t\n\v\f\r", "abtnvfr", strict=True))
# A tab that indents a line is white space, and so is a line break, unless the rest of a command follows.
_EATEN = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]|\r(?!\n)|(?<![\n\t])\t(?=[A-Za-z])|\t(?=(?:heta|imes|ilde|au|frac)\b|ext\w*\{)"
    r"|\n(?=(?:abla|eq|otin|mid|leq|geq|oindent|ewline|onumber|olimits)(?![A-Za-z.]))"
)
# These may also start a line of a long string, and only the source can tell.
_DOUBTFUL = re.compile(
    r"\n(u|e(?!\.g)|i(?!\.[ei])|eg|ot|orm|ewcommand|ewpage|parallel|sim|subseteq|exists)(?![A-Za-z])"
)
_ADVICE = 'pass mathematics as a term, or write r"..." to print the backslash itself'


def need_backslashes(text: str, place: Place, *, is_name: bool = False, advice: str = _ADVICE) -> None:
    if text.isprintable():
        return
    found = _EATEN.search(text) or next((each for each in _DOUBTFUL.finditer(text) if _was_typed(each[1], place)), None)
    if found is None:
        return
    character, rest = text[found.start()], re.split(r"[^A-Za-z]", text[found.start() + 1 :], maxsplit=1)[0]
    typed = "\\" + (_LETTERS[character] + rest if character in _LETTERS else f"{ord(character):o}")
    advice = f"a name has no backslash, as in {typed[1:]!r}" if is_name else advice
    raise UsageError(f"Python has read the start of {typed} as a control character: {advice}")


def _was_typed(rest: str, place: Place) -> bool:
    linecache.checkcache(place.file)
    source = "".join(linecache.getlines(place.file))
    return not source or re.search(rf"(?<!\\)\\n{rest}(?![A-Za-z])", source) is not None
