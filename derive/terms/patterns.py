"""The LaTeX of a `Pattern` taken apart into pieces, which each printer sets in its own way."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple, NoReturn

from derive.terms.signs import SIGNS
from derive.terms.spelling import GREEK

SLOT = re.compile(r"#([1-9])(\.\.\.)?")
OPERATOR_NAME = re.compile(r"\\name\{(\w+)\}")

_TOKEN = re.compile(r"\\(?:text|name|operatorname|math[a-z]+)\{[^{}]*\}|#[1-9](?:\.\.\.)?|[0-9]+|\\[A-Za-z]+|\\\S|\S")
_WORDS = re.compile(r"\\text\{([A-Za-z0-9 ,.'()-]+)\}")
_LETTERS = re.compile(r"\\(?:operatorname|mathrm)\{([A-Za-z]+)\}|\\math(?:cal|bb|sf)\{([A-Z])\}|([A-Za-z])")
_FENCES = {"(": (")", "()"), "[": ("]", "[]"), r"\{": (r"\}", "{}")}
_BIG = {r"\sum": "Σ", r"\prod": "Π"}
_SEPARATORS = (",", ";")


class Piece(NamedTuple):
    """
    kind                                tex                     plain
    slot, list                          its number
    name                                the operator's name
    letters, digits, big                as typed                in Unicode
    relation, operation, mark, space    as typed                its character; a relation's note is `above`
    words                               the words
    fence                               its two brackets
    """

    kind: str
    tex: str
    plain: str = ""
    inside: Pieces = ()
    below: Pieces = ()
    above: Pieces = ()
    place: str = ""  # of a slot, for `brackets.py`: see `_place`

    @property
    def is_slot(self) -> bool:
        return self.kind in ("slot", "list")


Pieces = tuple[Piece, ...]


def pieces_of(tex: str) -> Pieces:
    parser = _Parser(tex)
    return parser.up_to("", enclosed=False)


def every_piece(pieces: Pieces) -> Iterator[Piece]:
    for piece in pieces:
        yield piece
        yield from every_piece(piece.inside + piece.below + piece.above)


def is_call(pieces: Pieces) -> bool:
    """Whether they are a name and, after it, something in brackets."""
    return len(pieces) == 2 and pieces[0].kind in ("letters", "name", "slot") and pieces[1].kind == "fence"


class _Parser:
    def __init__(self, tex: str) -> None:
        self.tex, self.tokens = tex, ["", *reversed(_TOKEN.findall(tex))]

    def refuse(self, cause: str) -> NoReturn:
        raise TypeError(f"the pattern {self.tex} {cause}")

    def take(self) -> str:
        return self.tokens.pop() if self.tokens[-1] else self.refuse("ends too soon")

    def up_to(self, closer: str, *, enclosed: bool = True) -> Pieces:
        pieces = []
        while self.tokens[-1] != closer:
            pieces.append(self.scripted(self.piece()))
        if closer:
            self.take()
        return _with_places(pieces, enclosed)

    def argument(self) -> Pieces:
        if self.tokens[-1] != "{":
            return _with_places([self.piece()], enclosed=True)
        self.take()
        return self.up_to("}")

    def scripted(self, piece: Piece) -> Piece:
        while self.tokens[-1] in ("_", "^"):
            if piece.kind in ("relation", "operation", "words", "space", "list"):
                self.refuse(f"has a script on {piece.tex}: put a note over a relation with \\overset")
            is_below = self.take() == "_"
            piece = piece._replace(below=self.argument()) if is_below else piece._replace(above=self.argument())
        return piece

    def piece(self) -> Piece:
        token = self.take()
        if token in _FENCES:
            closer, pair = _FENCES[token]
            return Piece("fence", pair, inside=self.up_to(closer))
        if token == r"\xrightarrow":
            return Piece("relation", token, "→", above=self.argument())
        if token == r"\overset":
            note, under = self.argument(), self.argument()
            if [each.kind for each in under] != ["relation"]:
                self.refuse("has \\overset on something that is not a relation")
            return under[0]._replace(above=note)
        return _single(token) or self.refuse(f"has {token}, which is not a letter or a sign of terms/signs.py")


def _single(token: str) -> Piece | None:
    if token in SIGNS:
        kind, character = SIGNS[token]
        return Piece(kind, token, character)
    if token in _BIG:
        return Piece("big", token, _BIG[token])
    if token.isdecimal():
        return Piece("digits", token, token)
    if found := SLOT.fullmatch(token):
        return Piece("list" if found[2] else "slot", found[1])
    if found := OPERATOR_NAME.fullmatch(token):
        return Piece("name", found[1])
    if found := _WORDS.fullmatch(token):
        return Piece("words", found[1], found[1])
    if found := _LETTERS.fullmatch(token):
        return Piece("letters", token, "".join(found.groups("")))
    return Piece("letters", token, GREEK[token[1:]]) if token[1:] in GREEK else None


def _with_places(pieces: list[Piece], enclosed: bool) -> Pieces:
    placed = []
    for at, piece in enumerate(pieces):
        before = [each for each in pieces[:at] if each.kind != "space"][-1:]
        after = [each for each in pieces[at + 1 :] if each.kind != "space"][:1]
        placed.append(piece._replace(place=_place(piece, before, after, enclosed)) if piece.is_slot else piece)
    return tuple(placed)


def _place(slot: Piece, before: list[Piece], after: list[Piece], enclosed: bool) -> str:
    """The operator whose argument the slot is like; else whether it is `enclosed`, or `free` between words."""
    if slot.below or slot.above:
        return "entry" if slot.below else "power"
    if all(each.kind in ("relation", "words") or each.tex in _SEPARATORS for each in before + after):
        return "enclosed" if enclosed else "free"
    if before and before[0].kind == "big" and not after:
        return "sum" if before[0].tex == r"\sum" else "product"
    return "infix"
