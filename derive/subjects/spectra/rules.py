"""Reading values off a sorted diagonal, and the derivatives of simple values."""

from collections.abc import Callable

from derive.kernel.context import Context, Values
from derive.kernel.facts import Claim, identity_rule, rule
from derive.kernel.letters import declared, generic_point, is_generic
from derive.kernel.lowering import VALUE_RULES, operator_letter, points_of, value
from derive.kernel.polynomials import Letter, Poly, identity, require, sized
from derive.subjects.blocks.rules import ENTRY_RULES, unit, unit_at
from derive.subjects.spectra.syntax import decomposition
from derive.subjects.sums.totals import diagonal, moved, total
from derive.terms.nodes import Symbol, Term
from derive.terms.sizes import ONE, Size, place


def part(op: str, matrix: Poly) -> Poly:
    """The letter for one part of the matrix's decomposition."""
    rows, columns = matrix.shape
    height = rows if op == "left_vectors" else columns
    return operator_letter(op, (height, ONE if op.endswith("values") else columns), [matrix])


@rule
def sorted_diagonal(
    k: Context, spectrum: Letter, basis: Poly, point: Symbol, entry: Poly, *, backwards: bool = False
) -> Claim:
    """If V is orthogonal and d descends, V diag(d) V' has the eigenvalues d. If d rises, it is read `backwards`.

    If d is not negative either, and X'X = V diag(d)² V', then X has the singular values d.
    """
    require(spectrum.kind in ("eigenvalues", "singular_values") and spectrum is spectrum.base, "a column of values")
    matrix, count = spectrum.args[0], spectrum.shape[0]
    require(point not in matrix.points | basis.points and is_generic(point), "the point must be new")
    require(entry.is_scalar and point.count is count, "there must be one value for each place")
    k.need_equal(basis.T * basis, identity(count))
    if spectrum.kind == "eigenvalues":
        k.need_equal(matrix, basis * diagonal(k, point, entry) * basis.T)
    else:
        k.need_equal(matrix.T * matrix, basis * diagonal(k, point, entry * entry) * basis.T)
        k.need("semidefinite", entry)
        k.need_at_least(matrix.shape[0] - count)
    if backwards:
        entry = moved(k, entry, point, count + 1 - place(point))
    gap = generic_point(count - 1, entry.points)

    def descent(inner: Context) -> Poly:
        return moved(inner, entry, point, place(gap)) - moved(inner, entry, point, place(gap) + 1)

    _unless_empty(k, count - 1, "semidefinite", descent)
    return "zero", spectrum.poly - total(k, point, entry * unit_at(point))


def _unless_empty(k: Context, count: Size, kind: str, poly: Callable[[Context], Poly]) -> None:
    """A sign is needed only if this count is at least 1."""
    require(not sized(count).points, "the count must not depend on a point")
    if not k.at_least(-count):
        k.supposing(("semidefinite", sized(count - 1)), lambda inner: _signed(inner, kind, poly(inner)))


@rule
def _signed(k: Context, kind: str, poly: Poly) -> Claim:
    """A sign holds if the search shows it."""
    k.need(kind, poly)
    return kind, poly


def _need_simple(k: Context, spectrum: Term, values: Values, position: Size | None) -> None:
    """The value at this position differs from its neighbours; with no position, each does."""
    column = value(k, spectrum, values)
    count = column.shape[0]

    def gap_after(at: Size) -> Callable[[Context], Poly]:
        return lambda _: (unit(count, at) - unit(count, at + 1)).T * column

    if position is not None and not sized(position).points:
        _unless_empty(k, position - 1, "definite", gap_after(position - 1))
        _unless_empty(k, count - position, "definite", gap_after(position))
    else:
        _unless_empty(k, count - 1, "definite", gap_after(place(generic_point(count - 1, column.points))))


@identity_rule
def slope_of_simple_value(k: Context, slopes: Term, values: Values, position: Size | None) -> Poly:
    """dλ = u'(dA)u if λ is simple and A stays symmetric; dσ = u'(dX)v if σ is simple and positive."""
    spectrum, change, variable = slopes.args
    left, column, right = (value(k, term, values) for term in decomposition(spectrum))
    count = column.shape[0]
    if spectrum.op == "eigenvalues":
        # The variable of a function, or a step, may be what moves in a derivative further out.
        moving = [variable, *(symbol for symbol, bound in values.items() if isinstance(bound, Poly))]
        anywhere = {s: declared(s.twin("constant")) for s in moving if isinstance(s, Symbol)}
        nearby = value(k, spectrum.args[0], {**values, **anywhere})
        k.need_equal(nearby, nearby.T)
    else:
        k.need("definite", unit(count, count if position is None else position).T * column)
    _need_simple(k, spectrum, values, position)
    rates = left.T * value(k, change, values) * right
    if position is not None:
        return unit(count, position).T * rates * unit(count, position)
    point = generic_point(count, points_of(values) | rates.points)
    return total(k, point, unit_at(point) * (unit_at(point).T * rates * unit_at(point)))


VALUE_RULES["spectral_slopes"] = lambda lowering, term, values: slope_of_simple_value(lowering.k, term, values, None)
ENTRY_RULES["spectral_slopes"] = slope_of_simple_value
