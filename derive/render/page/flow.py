"""Running text: sentences and displays joined, with the punctuation between them."""

from __future__ import annotations

from collections.abc import Sequence

from derive.document.items import Markup
from derive.render.formula.boxes import Box, mark, row
from derive.render.page.blocks import Block, Display, Measure, Paragraph, Piece, Prose, Row
from derive.render.page.displays import fit, fit_together, pack
from derive.render.page.wording import is_continuation, is_finished, spaced

_TALLEST_INLINE = 2.0
_WIDEST_INLINE = 26.0


def fits_inline(box: Box) -> bool:
    return box.height <= _TALLEST_INLINE and box.width <= _WIDEST_INLINE


def _stays_inline(box: Box) -> bool:
    """In a display, a formula that is not checked would look as if it were."""
    return fits_inline(box) or box.kind == "unchecked"


class Flow:
    """`compact` keeps our own sentences and the author's in one paragraph, as in the statement of a theorem."""

    def __init__(self, *, compact: bool = False) -> None:
        self.blocks: list[Block] = []
        self.compact = compact
        self._ours: Paragraph | None = None  # the last sentence that we ended ourselves

    @property
    def lead(self) -> Prose | None:
        """The unfinished sentence that the next formula completes."""
        last = self.blocks[-1] if self.blocks else None
        return last.prose if isinstance(last, Paragraph) and not is_finished(last.prose) else None

    @property
    def last_words(self) -> str:
        """Of the author's paragraph just before, if there is one."""
        last = self.blocks[-1] if self.blocks else None
        theirs = last.prose if isinstance(last, Paragraph) and last is not self._ours else []
        return " ".join(piece for piece in theirs if isinstance(piece, str))

    def text(self, prose: Prose) -> None:
        """The author's paragraph. A formula too large for a line is displayed."""
        last = self.blocks[-1] if self.blocks else None
        continues = is_continuation(prose) and isinstance(last, Display | Paragraph)
        if continues and self._ours is not None and last is self._ours:
            self._ours.prose[-1] = str(self._ours.prose[-1])[:-1] + ","
        continues |= (self.compact and last is not None) or getattr(last, "role", "") == "declaration"
        pieces: list[Piece] = []
        depth = 0
        for piece in (*prose, None):
            if isinstance(piece, Markup) and piece.kind in ("emphasis", "strong", "link"):
                depth += 1 if piece.opens else -1
            if piece is not None and (depth or not isinstance(piece, Box) or _stays_inline(piece)):
                pieces.append(piece)
                continue
            if pieces and isinstance(pieces[0], str) and self.blocks and isinstance(self.blocks[-1], Display):
                pieces[0] = pieces[0].lstrip(" ,;.")
            if words := spaced(pieces):
                self.blocks.append(Paragraph(words, continues=continues))
            if isinstance(piece, Box):
                self.blocks.append(Display([Row(None, [piece])], "formula"))
            pieces, continues = [], True

    def say(self, pieces: Sequence[Piece], role: str = "text") -> None:
        """Words of our own, in the paragraph that is running."""
        last = self.blocks[-1] if self.blocks else None
        opens = role == "declaration" and not self.compact and last is not self._ours
        continues = isinstance(last, Display | Paragraph) and not opens
        self._ours = Paragraph(spaced(pieces), role, continues)
        self.blocks.append(self._ours)

    def finished(self, measure: Measure, *, proof: bool = False) -> list[Block]:
        blocks: list[Block] = []
        for block in self.blocks:
            last = blocks[-1] if blocks else None
            if isinstance(block, Display):
                pack(block, measure)
                if isinstance(last, Display) and fit_together(last, block, measure):
                    last.rows += block.rows
                    continue
            blocks.append(block)
        for block, following in zip(blocks, [*blocks[1:], None], strict=False):
            if isinstance(block, Display):
                block.ends_proof = proof and following is None and not block.numbered
                fit(block, measure)
                goes_on = isinstance(following, Paragraph) and is_continuation(following.prose)
                if block.role != "unchecked":
                    _punctuate(block.rows, "," if goes_on else ".")
        return blocks


def _punctuate(rows: list[Row], end: str) -> None:
    for each, following in zip(rows, [*rows[1:], None], strict=True):
        if following is None or not following.goes_on:
            each.lines[-1] = row(each.lines[-1], mark("," if following else end))
