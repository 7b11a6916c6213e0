"""The sentences that we write ourselves, and the spaces in those that the author wrote."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise

from derive.document.items import Markup, Phrase
from derive.document.words import Words
from derive.render.formula.printer import Printer
from derive.render.formula.statements import formula
from derive.render.page.blocks import Footnote, Mark, Piece, Prose
from derive.terms.lexicon import is_phrase, property_words
from derive.terms.statements import Statement

_CLOSES = (*",.;:!?)]}’”–—/-", "'s")
_OPENS = tuple("([{‘“–—/-")
# "If we expand, we get" and "Let us expand:" announce a result, and so does "By assumption,".
_ANNOUNCEMENT = re.compile(
    r"(?i)\b(assum(e|ing)|suppos(e|ing)|requir(e|ing)|provided|let\b(?! us\b|['’]s)|if\W*$"
    r"|(assumption|hypothes[ie]|requirement)s? (is|are|that)\b)"
)
# So does "Assuming this, we get".
_CONSEQUENCE = re.compile(
    r"(?i)\b(then|hence|thus|therefore|follows|gives|we (\w+ )?(get|have|obtain|find|see|conclude|show|deduce))\b"
)
# And "Since we assume normality,", where what is assumed has been said already; and "We need not assume that".
_ALREADY_SAID = re.compile(r"(?i)(?!( (now|also|further|next|first|instead|again))*( that\b|,| in addition)).*,\s*$")
_DENIAL = re.compile(r"(?i)(\b(not|never|without|no need to|no longer)|n['’]t)\s+$")
# Each has a list or a clause of its own, which must not run into the list of clauses.
_OPEN_ENDED = ("independent", "forall", "all", "where", "almost_surely", "implies", "iff")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u00ad\u200b-\u200f\u202a-\u202e\ufeff\ud800-\udfff]")


def _tidy(text: str) -> str:
    """On one line, without the characters that no page can show."""
    if text.isprintable() and "  " not in text:
        return text
    return re.sub(r"[^\S\u00a0]+", " ", _CONTROL.sub("", text))


def spaced(pieces: Iterable[Piece]) -> Prose:
    """With a space between neighbours, except before closing punctuation and after an opening bracket."""
    prose = Prose()
    for piece in pieces:
        if type(piece) is str and not (piece := _tidy(piece)):
            continue
        if prose and _needs_space(prose[-1], piece):
            _append(prose, " ")
        _append(prose, piece if prose or type(piece) is not str else piece.lstrip())
    if prose and type(prose[-1]) is str:
        prose[-1] = prose[-1].rstrip()
    return Prose(piece for piece in prose if piece != "")


def _needs_space(before: Piece, piece: Piece) -> bool:
    if isinstance(before, Markup) or isinstance(piece, Markup | Footnote):
        return False  # in Markdown, the author has typed the spaces
    opened = isinstance(before, str) and before.endswith((*_OPENS, " "))
    return not opened and not (isinstance(piece, str) and piece.startswith((*_CLOSES, " ")))


def _append(prose: Prose, piece: Piece) -> None:
    """Plain words join those before them. A `Mark` is a string too, and stays apart."""
    if prose and type(prose[-1]) is str and type(piece) is str:
        prose[-1] += piece
    else:
        prose.append(piece)


def is_finished(prose: Prose) -> bool:
    """Whether it ends a sentence, rather than leading into a formula."""
    last = next((piece for piece in reversed(prose) if not isinstance(piece, Markup | Footnote)), ".")
    return isinstance(last, str) and not isinstance(last, Mark) and last.rstrip(")]’”\"'").endswith((".", "!", "?"))


def is_continuation(prose: Prose) -> bool:
    """Whether it goes on with a sentence that a formula has interrupted."""
    first = re.match(r"(?:[,;(] ?)?([a-zà-ž])", prose[0]) if prose and isinstance(prose[0], str) else None
    return first is not None and first[1].islower()


def announces_assumption(prose: Prose) -> bool:
    sentence = re.split(r"[.!?] ", " ".join(piece if isinstance(piece, str) else "…" for piece in prose))[-1]
    if not (found := list(_ANNOUNCEMENT.finditer(sentence))):
        return False
    before, after = sentence[: found[-1].start()], sentence[found[-1].end() :]
    said = found[-1][0].lower() != "let" and _ALREADY_SAID.match(after)
    return not (said or _DENIAL.search(before) or _CONSEQUENCE.search(after))


def series(words: Words, items: Sequence[Sequence[Piece]], last: str = "and", between: str = ",") -> list[Piece]:
    """a, b and c."""
    pieces: list[Piece] = []
    for position, item in enumerate(items):
        joint = last if position == len(items) - 1 else between
        if joint == "and" and item and isinstance(item[0], str) and re.match("(?i)h?i(?![aeiou])", item[0]):
            joint = "and (before i)"  # Spanish has another word there
        pieces += [*[words(joint)] * bool(position), *item]
    return pieces


def translated(words: Words, phrase: str | tuple[str, ...]) -> str:
    if isinstance(phrase, tuple):
        return "".join(map(str, spaced(series(words, [[translated(words, each)] for each in phrase]))))
    if not isinstance(phrase, Phrase):
        return str(phrase)
    return words(phrase.key, *(translated(words, slot) for slot in phrase.slots))


def in_words(printer: Printer, statements: Sequence[Statement], *, after_that: bool = False) -> list[Piece]:
    """A list of statements. What is said of one matrix goes together, as in "H is symmetric and idempotent"."""
    words, clauses = printer.words, list[list[Piece]]()
    verb = words("is ")
    for subject, alike in groupby(statements, lambda each: each.args[0] if property_words(each) else each):
        if isinstance(subject, Statement):
            clauses.append([formula(printer, subject)])
            continue
        said = [words(str(property_words(each))) for each in alike]
        said[1:] = [new.removeprefix(verb) if old.startswith(verb) else new for old, new in pairwise(said)]
        clauses.append([printer.alone(subject)(subject), *series(words, [[each] for each in said])])
    if any(statement.op in _OPEN_ENDED or is_phrase(statement) for statement in statements):
        return series(words, clauses, *((", and that", ", that") if after_that else ("; and", ";")))
    return series(words, clauses, ", and" if any(words("and") in clause for clause in clauses) else "and")
