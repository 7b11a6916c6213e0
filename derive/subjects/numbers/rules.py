"""Matrices of rational numbers, which are simply worked out."""

from fractions import Fraction
from functools import partial
from operator import mul

from derive.kernel.facts import Claim, cite, rule
from derive.kernel.lowering import SHORTCUTS
from derive.kernel.polynomials import Letter, Poly, added, alphabet, constant, require, weighed
from derive.subjects.blocks.rules import unit
from derive.terms.sizes import Shape, Size

Array = list[list[Fraction]]
MAX_SIDE = 30


def array(poly: Poly) -> Array | None:
    """Its entries, if it is made of numbers, selectors and ones."""
    rows, columns = poly.shape[0].number, poly.shape[1].number
    if not rows or not columns or not all(map(_is_numeric, poly.letters)) or max(rows, columns) > MAX_SIDE:
        return None
    result = [[Fraction(0)] * columns for _ in range(rows)]
    for (_, word), c in poly.terms.items():
        cells = _cells(word[0]) if word else [(r, r) for r in range(rows)]
        for letter in word[1:]:
            cells = [(r, last) for r, inner in cells for first, last in _cells(letter) if first == inner]
        alphabet.get().spend(len(cells))
        for r, column in cells:
            result[r][column] += c
    return result


def _is_numeric(letter: Letter) -> bool:
    small = all(size.number is not None and size.number <= MAX_SIDE for size in letter.shape)
    placed = letter.kind in ("selector", "others") and letter.data.number is not None
    return small and (placed or letter.kind == "ones")


def _cells(letter: Letter) -> list[tuple[int, int]]:
    """Where it has a 1."""
    if letter is not letter.base:
        return [(c, r) for r, c in _cells(letter.base)]
    rows, columns = (size.number or 0 for size in letter.shape)
    if letter.kind == "ones":
        return [(r, 0) for r in range(rows)]
    offset = letter.data.number
    if letter.kind == "others":
        return [(c + (c + 1 >= offset), c) for c in range(columns)] if 1 <= offset <= rows else []
    return [(offset + c, c) for c in range(columns)] if 0 <= offset <= rows - columns else []


def _poly(shape: Shape, values: Array) -> Poly:
    rows, columns = ([unit(size, Size.of(k + 1)) for k in range(size.number or 0)] for size in shape)
    cells = ((u * v.T * x for v, x in zip(columns, row, strict=True) if x) for u, row in zip(rows, values, strict=True))
    return added(shape, (cell for row in cells for cell in row))


def _product(left: Array, right: Array) -> Array:
    columns = _transposed(right)
    alphabet.get().spend(len(left) * len(right) * len(columns) // 2)
    return [[Fraction(weighed(sum(map(mul, row, column)))) for column in columns] for row in left]


def _transposed(values: Array) -> Array:
    return [list(column) for column in zip(*values, strict=True)]


def _echelon(values: Array) -> tuple[Array, list[int], Fraction]:
    """The rows of the reduced echelon form that are not 0, its pivot columns, and the factor taken out."""
    rows, pivots, factor = [row[:] for row in values], list[int](), Fraction(1)
    for column in range(len(rows[0])):
        top = len(pivots)
        found = next((r for r in range(top, len(rows)) if rows[r][column]), None)
        if found is None:
            continue
        rows[top], rows[found] = rows[found], rows[top]
        factor *= rows[top][column] * (1 if found == top else -1)
        lead = [x / rows[top][column] for x in rows[top]]
        alphabet.get().spend(len(rows) * len(lead) // 2)
        rows = [[Fraction(weighed(x - row[column] * y)) for x, y in zip(row, lead, strict=True)] for row in rows]
        rows[top] = lead
        pivots.append(column)
    return rows[: len(pivots)], pivots, factor


def _rank(values: Array) -> int:
    return len(_echelon(values)[1])


def _pseudo_inverse(values: Array) -> Array:
    """If A = CR is a rank factorisation, then A⁺ = R′(C′AR′)⁻¹C′."""
    rows, pivots, _ = _echelon(values)
    if not pivots:
        return _transposed(values)
    left = [[row[column] for row in values] for column in pivots]
    if len(pivots) == len(values):
        left = [[Fraction(r == c) for c in range(len(values))] for r in range(len(values))]
    middle = _product(_product(left, values), _transposed(rows))
    solved = _echelon([first + second for first, second in zip(middle, left, strict=True)])[0]
    return _product(_transposed(rows), [row[len(pivots) :] for row in solved])


def _is_semidefinite(values: Array) -> bool:
    """By Schur complements."""
    while values:
        (pivot, *edge), *rest = values
        if pivot < 0 or edge != [row[0] for row in rest] or (not pivot and any(edge)):
            return False
        values = [[x - (row[0] * y / pivot if y else 0) for x, y in zip(row[1:], edge, strict=True)] for row in rest]
    return True


def product(left: Poly, right: Poly) -> Poly | None:
    if min(len(left.terms), len(right.terms)) < 4 or left.is_scalar or right.is_scalar:
        return None
    if (first := array(left)) is None or (second := array(right)) is None:
        return None
    return _poly((left.shape[0], right.shape[1]), _product(first, second))


def _by_elimination(op: str, poly: Poly) -> Poly | None:
    if len(poly.terms) < 2 or (values := array(poly)) is None:
        return None
    cite("by_arithmetic")
    if op in ("inv", "pinv"):
        return _poly(poly.shape[::-1], _pseudo_inverse(values))
    _, pivots, factor = _echelon(values)
    return constant(len(pivots) if op == "rank" else factor * (len(pivots) == len(values)))


SHORTCUTS.update({op: partial(_by_elimination, op) for op in ("inv", "pinv", "rank", "det")}, mul=product)


def is_true(claim: Claim) -> bool | None:
    """None unless it is about matrices of numbers."""
    kind, *polys = claim
    if kind not in ("zero", "injective", "semidefinite", "definite", "spanned") or polys[0].number is not None:
        return None
    arrays = [values for poly in polys if (values := array(poly)) is not None]
    if len(arrays) < len(polys):
        return None
    values = arrays[0]
    if kind == "zero":
        return not any(map(any, values))
    if kind == "spanned":
        return _rank([first + second for first, second in zip(*arrays, strict=True)]) == _rank(arrays[1])
    regular = kind == "semidefinite" or _rank(values) == len(values[0])
    return regular and (kind == "injective" or (polys[0].is_square and _is_semidefinite(values)))


@rule
def by_arithmetic(claim: Claim) -> Claim:
    """A claim about matrices of rational numbers holds if elimination shows it."""
    require(is_true(claim), "the claim must be true of these numbers")
    return claim
