"""Words, unchecked formulas, lists, tables and pictures as blocks of the page."""

from __future__ import annotations

from derive.document import items
from derive.render.formula import boxes
from derive.render.formula.statements import formula
from derive.render.formula.tex_text import latex_text
from derive.render.formula.typed import typed
from derive.render.page import extents
from derive.render.page.blocks import Code, Display, Grid, Listing, Measure, Picture, Row
from derive.render.page.flow import Flow
from derive.render.page.pictures import Pictures
from derive.render.page.rows import Rows
from derive.render.page.wording import spaced
from derive.terms.nodes import Node

INDENT = 2.6  # of a list
_BETWEEN_COLUMNS = 1.2


class Lecture:
    def __init__(self, rows: Rows, pictures: Pictures) -> None:
        self.rows, self.pictures = rows, pictures

    def add(self, item: items.Item, flow: Flow, measure: Measure) -> None:
        match item:
            case items.Text():
                flow.text(self.rows.prose(item.prose, footnotes=not measure.framed))
            case items.Shown():
                flow.blocks.append(self._display(item))
            case items.Picture():
                target = self.rows.references.numbered(self.rows.chapter, "figure", item.label)
                flow.blocks.append(
                    Picture(self.pictures.source(item), self.rows.prose(item.caption), target, item.width)
                )
            case items.Listing():
                flow.blocks.append(
                    self._listing(item, measure._replace(width=measure.width - INDENT * (1 + item.quoted)))
                )
            case items.Grid():
                flow.blocks.append(self._grid(item, measure))
            case items.Code():
                flow.blocks.append(Code(item.text.split("\n")))

    def _display(self, item: items.Shown) -> Display:
        parts = []
        for piece in item.prose:
            if isinstance(piece, items.Tex):
                parts.append(typed(piece.source, inline=False))
            elif isinstance(piece, str):
                parts.append(typed(rf"\text{{{latex_text(piece)}}}", inline=True))
            elif isinstance(piece, items.Mentioned | Node):
                parts.append(formula(self.rows.printer, piece if isinstance(piece, Node) else piece.statement))
        only_a_term = len(item.prose) == 1 and isinstance(item.prose[0], Node)
        reason = spaced([] if only_a_term else [self.rows.mark("not checked")])
        line = Row(None, [boxes.joined(parts, boxes.space(r"\;"))], reason, self.rows.equation(item.label))
        return Display([line], "formula" if only_a_term else "unchecked")

    def _listing(self, item: items.Listing, measure: Measure) -> Listing:
        flows = [Flow() for _ in item.entries]
        for entry, flow in zip(item.entries, flows, strict=True):
            for inner in entry:
                self.add(inner, flow, measure)
        return Listing([flow.finished(measure) for flow in flows], item.first_number, item.quoted)

    def _grid(self, item: items.Grid, measure: Measure) -> Grid:
        rows = [[self.rows.prose(cell) for cell in row] for row in item.rows]
        columns = list(zip(*rows, strict=True))
        whole = [1.1 * max(map(extents.width, column)) for column in columns]
        room = measure.width - _BETWEEN_COLUMNS * len(columns)
        if sum(whole) <= room:
            return Grid(rows, item.alignments, [])
        # Each column gets its longest word, and a share of what is left.
        least = [
            min(width, max(map(extents.widest_piece, column))) for width, column in zip(whole, columns, strict=True)
        ]
        share = max(room - sum(least), 0) / (sum(whole) - sum(least) or 1)
        widths = [low + share * (high - low) for low, high in zip(least, whole, strict=True)]
        return Grid(rows, item.alignments, [round(width / sum(widths) * room / measure.width, 3) for width in widths])
