"""A subject's `Pattern`, with its slots filled."""

from __future__ import annotations

from typing import Any

from derive.render.formula import boxes
from derive.render.formula.arithmetic import raised
from derive.render.formula.boxes import NOTHING, Box, call, fence, listed, row, scripted
from derive.render.formula.calls import brackets_of, name_box
from derive.render.formula.glyphs import box_of_latex
from derive.render.formula.subscripts import lowered
from derive.render.formula.typesetter import Typesetter, kept_together
from derive.terms.brackets import slot_needs_brackets
from derive.terms.lexicon import slot_values
from derive.terms.looks import look, outline
from derive.terms.nodes import Function, Node, Symbol, Term
from derive.terms.notation import Pattern
from derive.terms.patterns import Piece, Pieces, is_call
from derive.terms.statements import Statement


def filled(printer: Typesetter, pattern: Pattern, node: Node) -> Box:
    return _Filling(printer, slot_values(pattern, node)).row(_chosen(printer, pattern))


def filled_sides(printer: Typesetter, pattern: Pattern, statement: Node) -> tuple[Box, Box]:
    """The right side starts with the first words, or the first relation other than the bar of "given"."""
    pieces, filling = _chosen(printer, pattern), _Filling(printer, slot_values(pattern, statement))
    starts = (k for k, each in enumerate(pieces) if each.kind in ("words", "relation") and each.tex != r"\mid")
    start = next(starts, 0)
    return filling.row(pieces[:start]), filling.row(pieces[start:])


def _chosen(printer: Typesetter, pattern: Pattern) -> Pieces:
    first = pattern.pieces[0]
    if pattern.instead and first.kind == "letters" and outline(look(first.tex)) in map(outline, printer.names.taken):
        return pattern.spare_pieces
    return pattern.pieces


class _Filling:
    def __init__(self, printer: Typesetter, values: tuple[Any, ...]) -> None:
        self.printer, self.values = printer, values

    def row(self, pieces: Pieces) -> Box:
        parts: list[Box] = []
        for at, piece in enumerate(pieces):
            if at and is_call(pieces[at - 1 : at + 1]):
                parts[-1] = self._call(pieces[at - 1], piece)
            else:
                parts.append(self._scripted(piece, self._bare(piece)))
        return row(*parts) if parts else NOTHING

    def _call(self, head: Piece, group: Piece) -> Box:
        name = self._bare(head)
        if head.kind == "letters" and not (head.below or head.above):
            name = self.printer.operator(name)
        pair = brackets_of(self.printer, head.tex) if head.kind == "name" and group.tex == "()" else group.tex
        return call(self._scripted(head, name), self._scripted(group, fence(self.row(group.inside), pair)))

    def _small(self) -> _Filling:
        return _Filling(self.printer.variant(inline=True), self.values)

    def _bare(self, piece: Piece) -> Box:
        match piece.kind:
            case "slot" | "list":
                return listed(self._items(piece))
            case "name":
                return name_box(self.printer, piece.tex)
            case "letters":
                return box_of_latex(piece.tex)
            case "digits":
                return boxes.digits(piece.tex)
            case "words":
                return self.printer.say(piece.tex)
            case "space":
                return boxes.space(piece.tex)
            case "fence":
                return fence(self.row(piece.inside), piece.tex)
            case "big":
                below, above = self._small().row(piece.below), self._small().row(piece.above)
                return boxes.large(piece.tex[1:], below, above, inline=self.printer.inline)
        sign = boxes.sign(piece.kind, piece.tex, piece.plain)
        return boxes.noted(sign, self._small().row(piece.above)) if piece.kind == "relation" and piece.above else sign

    def _scripted(self, piece: Piece, box: Box) -> Box:
        if piece.kind in ("big", "relation"):
            return box
        small = self._small()
        if piece.below and piece.is_slot:
            is_list = [each.kind for each in piece.below] == ["list"]
            places = small._items(piece.below[0]) if is_list else [small.row(piece.below)]
            box = lowered(self.printer.names, box, places)
        elif piece.below:
            box = scripted(box, small.row(piece.below))
        return raised(box, small.row(piece.above)) if piece.above else box

    def _items(self, slot: Piece) -> list[Box]:
        value = self.values[int(slot.tex) - 1]
        return [self._item(slot.place, each) for each in (value if slot.kind == "list" else [value])]

    def _item(self, place: str, value: Node | Function | str) -> Box:
        printer = self.printer
        if isinstance(value, str):
            return name_box(printer, value)
        if isinstance(value, Function):
            return printer.name(value, {index: index for index in value.body.indices})
        if isinstance(value, Symbol):
            return printer(value) if place in ("enclosed", "free") else kept_together(printer(value), place, 0)
        if isinstance(value, Term):
            # At the top of a statement, another slot of its shape tells the size of an I or a 0.
            others = [each for each in self.values if isinstance(each, Term) and each.shape == value.shape]
            printer = printer.alone(value, *(others if place == "free" else ()))
        elif isinstance(value, Statement) and place == "enclosed":
            printer = printer.variant(inline=True)
        box = printer(value)
        return fence(box) if slot_needs_brackets(place, value, slash=printer.is_on_the_line(value)) else box
