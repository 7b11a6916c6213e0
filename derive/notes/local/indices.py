"""Slips in how a formula is numbered, whatever it claims: in the index of a sum, or in the entries around dots."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from derive.notes.local.expressions import INDICES, Expr
from derive.notes.local.slips import NUMBERING, PATTERN, Slip
from derive.notes.syntax.ellipses import differences, is_dots, places
from derive.notes.syntax.grammar import DOTS, Syntax, flat, scripts_on, stem

_STATISTICS = ("bar:", "hat:", "tilde:")  # whose subscript may be the size of the sample


def idle_index(side: Expr, others: Sequence[Expr]) -> Slip | None:
    """A sum whose terms lack its index, and have another that nothing else in the formula has."""
    for total in (each for each in side.parts if each.op in ("sum", "product") and each.args[2:]):
        body, index, _, last = total.args
        if index.key in body.letters:
            continue
        outside = frozenset[str]().union(*(_letters_outside(each, total) for each in (side, *others)))
        strays = [
            subscript
            for atom in body.walk()
            for subscript in (atom.args if atom.op == "name" and not atom.text.startswith(_STATISTICS) else ())
            if subscript.key in body.letters - outside
        ]
        if len({each.key for each in strays}) != 1:
            continue
        if strays[0].key == last.key and len(strays) == 1:
            return Slip(side, strays[0], index, NUMBERING)
        if strays[0].key in INDICES - last.letters:
            again = body.op == total.op and body.args[1].key == index.key
            return Slip(side, body.args[1] if again else index, strays[0], NUMBERING)
    return None


def _letters_outside(expr: Expr, part: Expr) -> frozenset[str]:
    if expr is part:
        return frozenset()
    return frozenset[str]([expr.key] * (expr.op == "name")).union(*(_letters_outside(each, part) for each in expr.args))


def broken_pattern(side: Syntax) -> Slip | None:
    """One letter that is out of step with the entries around the dots."""
    for part in side.walk():
        lines = [row.args for row in part.args if DOTS in row.args] if part.kind == "matrix" else []
        for odd, usual in (*_out_of_run(part.args), *(pair for line in lines for pair in _out_of_row(line))):
            before, after = (Expr("name", (), each.text, each.place) for each in (odd, usual))
            return Slip(before, before, after, PATTERN)
    return None


def _out_of_run(items: Sequence[Syntax]) -> Iterator[tuple[Syntax, Syntax]]:
    """As in u_1, …, v_n."""
    dots = [at for at, item in enumerate(items) if is_dots(item)]
    if len(dots) != 1 or not 0 < dots[0] < len(items) - 1:
        return
    pairs = list(differences(items[dots[0] - 1], items[dots[0] + 1]))
    counted = {other for one, other in pairs if one.kind == "number"}
    renamed = [(other, one) for one, other in pairs if one.kind != "number"]
    if len(counted) == len(renamed) == 1 and all(each.kind == "name" for each in renamed[0]):
        written = {part.text for item in items[: dots[0]] for part in item.walk()}
        yield from [renamed[0]] * (renamed[0][0].text not in written)


def _out_of_row(cells: Sequence[Syntax]) -> Iterator[tuple[Syntax, Syntax]]:
    """As in x_{n1}, x_{k2}, …, x_{nk}. A symmetric matrix may have its subscripts either way round."""
    entries = [cell for cell in cells if cell.kind == "sub" and len(places(scripts_on(cell)["sub"])) == 2]
    if len(entries) < 3 or len({flat(stem(each)) for each in entries}) > 1:
        return
    subscripts = [places(scripts_on(each)["sub"]) for each in entries]
    (usual, count), *_ = Counter(row for row, _ in subscripts).most_common()
    if count == len(entries) - 1 and usual.kind == "name":
        yield from ((row, usual) for row, column in subscripts if row.kind == "name" and usual not in (row, column))
