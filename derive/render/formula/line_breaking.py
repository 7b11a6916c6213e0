"""Breaking a formula that is wider than its line."""

from __future__ import annotations

from typing import NamedTuple

from derive.render.formula import boxes
from derive.render.formula.boxes import DELIMITERS, NOTHING, Box, digits, fence, mark, operation, row, scripted, space

# What it costs to start a line at each kind of place, and to do so inside one more pair of brackets.
_RELATION, _CLAUSE, _OPERATION, _FACTOR, _NESTING, _NEVER = 1.0, 0.0, 2.0, 7.0, 6.0, 1e9
_COMMA = -3.0  # between arguments, which is better than inside one
_WASTE = 9.0  # the cost of a line that is left empty
_INDENT = 2.0
_SQUEEZE = 1.25  # a matrix up to this much too wide is set in smaller type, and a wider one has its cells broken


class _Atom(NamedTuple):
    box: Box
    cost: float  # of breaking before it
    factor: bool = False  # it multiplies what comes before


def lines(box: Box, room: float, *, flowing: bool = False) -> list[Box]:
    """Lines no wider than `room`, where possible. Flowing ones may end up side by side, so nothing is added to them."""
    if box.width <= room:
        return [box]
    atoms: list[_Atom] = []
    _take_apart(box, room - _INDENT - 3, 0, _NEVER, False, atoms)
    found: list[Box] = []
    start = 0
    while start < len(atoms):
        lead: list[Box] = []
        if start and not flowing:
            lead = [space(r"\qquad"), space("{}"), *[operation(r"\times")] * atoms[start].factor]
        end = _line_end(atoms, start, room - sum(each.width for each in lead))
        found.append(row(*lead, *(atom.box for atom in atoms[start:end])))
        start = end
    return found


def _line_end(atoms: list[_Atom], start: int, room: float) -> int:
    width, best, lowest = 0.0, None, _NEVER
    for end in range(start + 1, len(atoms) + 1):
        width += atoms[end - 1].box.width
        if width > room and best is not None:
            return best
        if end < len(atoms) and (cost := atoms[end].cost + _WASTE * (1 - width / room) ** 2 * 2) < min(
            lowest, _NEVER / 2
        ):
            best, lowest = end, cost
    return len(atoms)


def _take_apart(box: Box, room: float, depth: int, cost: float, factor: bool, atoms: list[_Atom]) -> None:
    """Append the pieces of the box; `cost` and `factor` are those of the first."""
    if box.width > room:
        box = _narrower(box, room)
    if box.kind in ("row", "factors", "tight", "call", "unchecked") and box.parts:
        before = None
        for part in box.parts:
            if part is NOTHING:
                continue
            if before is not None:
                factor = box.kind == "factors"
                cost = depth * _NESTING + (_FACTOR if factor else _cost(before, part))
            _take_apart(part, room, depth, cost, factor, atoms)
            before = part
        return
    inner = box.parts[0] if box.kind == "scripted" else box
    if inner.kind != "fence" or box.width < room / 2:
        atoms.append(_Atom(box, cost, factor))
        return
    opening, closing = (_delimiter(inner, side) for side in (0, 1))
    atoms.append(_Atom(opening, cost, factor))
    _take_apart(inner.parts[0], room, depth + 1, _NEVER, False, atoms)
    atoms.append(_Atom(closing if inner is box else scripted(closing, *box.parts[1:]), _NEVER))


def _cost(before: Box, box: Box) -> float:
    while box.kind == "row" and box.parts:
        box = next(part for part in box.parts if part is not NOTHING)
    if before.kind in ("relation", "operation", "space") and before.width != 1:
        return _NEVER
    if box.kind == "clause":  # of a typed formula, from one relation to the next
        return _RELATION
    if box.kind in ("relation", "operation"):
        return _RELATION if box.kind == "relation" else _OPERATION
    if box.text == ",":
        return _NEVER
    if before.text == ",":
        return _COMMA
    if box.kind == "words" or box.tex in (r"\quad", r"\;"):
        return _CLAUSE if box.kind == "space" else _RELATION
    return _FACTOR if before.text == "/" else _NEVER


def _delimiter(enclosed: Box, side: int) -> Box:
    """One bracket of a pair, at a fixed size so that the other can be on another line."""
    character, body = enclosed.text[side], enclosed.parts[0]
    size = "" if not body.is_tall else "\\Bigg" if body.height > 2.6 else "\\bigg"
    tex = "" if character == "." else (size and size + "lr"[side]) + DELIMITERS[character]
    up, down = (1.75, 1.25) if size else (0.75, 0.25)
    return Box("delimiter", tex, 0.8 if size else 0.45, character.strip("."), (), up, down)


def _narrower(box: Box, room: float) -> Box:
    """The same value in a form that can break."""
    if box.kind == "fraction":
        above, below = (fence(part) if part.parts else part for part in box.parts)
        return fence(row(above, mark("/"), below), "[]")
    if box.kind == "root":
        return scripted(fence(box.parts[0]), above=row(digits("1"), mark("/"), digits("2"), kind="tight"))
    if box.kind == "digits":
        step = max(int(room), 8)
        pieces = [digits(box.text[k : k + step]) for k in range(0, len(box.text), step)]
        return row(*[each for piece in pieces for each in (space(r"\;"), piece)][1:])
    if box.kind == "grid" and box.width > room * _SQUEEZE + 5:
        share = max(room / len(box.parts[0].parts) - 3, 9)
        cells = [[_folded(cell, share) for cell in line.parts] for line in box.parts]
        return boxes.grid(cells, box.text)
    return box


def _folded(cell: Box, room: float) -> Box:
    broken = lines(cell, room)
    return fence(boxes.grid([[line] for line in broken], "")) if len(broken) > 1 else broken[0]
