"""Every operator of the language, and the shape that it gives.

op                                      args                    data
number, pi, symbol                      none                    a number's Fraction
identity, ones, zeros                   sizes, as terms
add, sub, mul, div, power, kron         two terms
neg, transpose, inv, pinv, sqrt, diag,  one term
  vec, tr, det, rank, norm, log, exp
bracket                                 the term it encloses    "()", "[]" or "{}"
entry                                   a term, its positions   (axis, origin) for each position; axis 0 is rows
delete                                  a term, a row number    the origin of its rows
sum, product                            a term, an index        whether it prints with dots
stack                                   a term, an index        the axis along which its values are laid
block                                   the cells, row by row   the number of cells in each row
mean, var                               one term
cov                                     one or two terms
grad, hessian, jacobian                 a term, a symbol
apply                                   the argument            the Function
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from derive.terms.sizes import ONE, SCALAR, Shape, Size

if TYPE_CHECKING:
    from derive.terms.nodes import Term

MAX_SIZE_DEGREE = 8


class Misfit(Exception):  # noqa: N818
    """Shapes that do not fit. It becomes a node's `fault`, so that one run can report every step."""


def dimensions(shape: Shape) -> str:
    return "×".join(f"({size})" if len(size.parts) > 1 else str(size) for size in shape)


def described(term: Term) -> str:
    return f"{term} is {dimensions(term.shape)}"


def need_square(term: Term, use: str) -> None:
    if term.shape[0] is not term.shape[1]:
        raise Misfit(f"{use} needs a square matrix, and {described(term)}")


def need_scalar(term: Term, use: str) -> None:
    if not term.is_scalar:
        raise Misfit(f"{use} must be a scalar, and {described(term)}")


def need_column(term: Term, use: str) -> None:
    if term.shape[1] is not ONE:
        raise Misfit(f"{use} needs a column, and {described(term)}")


def need_size(term: Term) -> Size:
    if term.size is None or term.indices:
        raise Misfit(f"{term} is not a size: a size is a polynomial in declared sizes, with whole coefficients")
    return term.size


def block_rows(term: Term) -> list[tuple[Term, ...]]:
    cells = iter(term.args)
    return [tuple(next(cells) for _ in range(width)) for width in term.data]


def shape_of(term: Term) -> Shape:
    op, args = term.op, term.args
    if not args:
        return SCALAR
    first, last = args[0], args[-1]
    rows, columns = first.shape
    match op:
        case "mul":
            if first.is_scalar or last.is_scalar:
                return last.shape if first.is_scalar else first.shape
            if columns is not last.shape[0]:
                raise Misfit(f"the product does not fit: {described(first)} and {described(last)}")
            return rows, last.shape[1]
        case "add" | "sub":
            if first.shape != last.shape:
                raise Misfit(f"a sum needs equal shapes: {described(first)} and {described(last)}")
        case "transpose" | "pinv":
            return columns, rows
        case "div":
            need_scalar(last, "a divisor (write inv for a matrix)")
        case "power":
            need_square(first, "a power")
            need_scalar(last, "an exponent")
            if not first.is_scalar and last.size is None:
                raise Misfit(f"a matrix takes only a whole power, not {last}: write sqrt(A) for its root")
        case "inv" | "sqrt":
            need_square(first, op)
        case "tr" | "det":
            need_square(first, op)
            return SCALAR
        case "rank" | "norm":
            return SCALAR
        case "log" | "exp" | "product":
            need_scalar(first, f"the argument of {op}")
        case "identity" | "zeros":
            return need_size(first), need_size(last)
        case "ones":
            return need_size(first), ONE
        case "diag":
            need_column(first, "diag")
            return rows, rows
        case "vec":
            return rows * columns, ONE
        case "kron":
            return rows * last.shape[0], columns * last.shape[1]
        case "var" | "cov":
            for arg in args:
                need_column(arg, "a variance or covariance")
            return rows, last.shape[0]
        case "grad" | "hessian" | "jacobian":
            return _derivative_shape(op, first, last)
        case "entry" | "delete" | "stack":
            return _indexed_shape(term)
        case "block":
            return _block_shape(block_rows(term))
        case "apply":
            if first.shape != term.data.parameter.shape:
                raise Misfit(f"the argument does not fit: {described(term.data.parameter)} and {described(first)}")
            result: Shape = term.data.body.shape
            return result
    return first.shape


def _derivative_shape(op: str, function: Term, variable: Term) -> Shape:
    if op == "jacobian":
        need_column(function, op)
    else:
        need_scalar(function, f"the function in {op} (write jacobian for a column)")
    if op == "grad":
        return variable.shape
    need_column(variable, op)
    return (function if op == "jacobian" else variable).shape[0], variable.shape[0]


def _indexed_shape(term: Term) -> Shape:
    whole, *positions = term.args
    shape = list(whole.shape)
    if unfit := [position for position in positions if position.size is None]:
        raise Misfit(f"a subscript is an index, a whole number or a size, and {unfit[0]} is none of these")
    if term.op == "entry":
        for axis, _ in term.data:
            shape[axis] = ONE
    elif term.op == "delete":
        shape[0] -= 1
    elif shape[term.data] is ONE:
        shape[term.data] = positions[0].count
    else:
        raise Misfit(
            f"dots needs a general entry, {('row', 'column')[term.data]} by {positions[0]}: {described(whole)}"
        )
    return shape[0], shape[1]


def _block_shape(rows: list[tuple[Term, ...]]) -> Shape:
    widths = []
    for row in rows:
        for cell in row:
            if cell.shape[0] is not row[0].shape[0]:
                raise Misfit(f"blocks side by side need equal heights: {described(row[0])} and {described(cell)}")
        widths.append(sum((cell.shape[1] for cell in row), Size.of(0)))
        if widths[-1] is not widths[0]:
            raise Misfit(f"rows of blocks need equal widths, and these have {widths[0]} and {widths[-1]} columns")
    return sum((row[0].shape[0] for row in rows), Size.of(0)), widths[0]


def size_of(term: Term) -> Size | None:
    if term.op == "number":
        return Size.of(term.data.numerator) if term.data.denominator == 1 else None
    sizes = [arg.size for arg in term.args if arg.size is not None]
    if not sizes or len(sizes) < len(term.args):
        return None
    first, last = sizes[0], sizes[-1]
    match term.op:
        case "add":
            return first + last
        case "sub":
            return first - last
        case "neg":
            return -first
        case "bracket":
            return first
        case "mul":
            return _modest_product([first, last])
        case "power" if last.number is not None and 0 <= last.number <= MAX_SIZE_DEGREE:
            return _modest_product([first] * last.number)
    return None


def _modest_product(factors: list[Size]) -> Size | None:
    """Nested powers would otherwise grow a polynomial, or a number, without bound."""
    total = ONE
    for factor in factors:
        total *= factor
        if len(total.parts) > 100 or any(len(p) > MAX_SIZE_DEGREE or c.bit_length() > 4000 for p, c in total.parts):
            return None
    return total
