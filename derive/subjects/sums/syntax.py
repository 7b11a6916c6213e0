"""Sums over an index, and matrices given by their general entry."""

from typing import Any

from derive.terms.errors import UsageError
from derive.terms.nodes import Symbol, Term, as_term, size_term
from derive.terms.notation import OWN, Named, Pattern
from derive.terms.operators import applied, as_index, at_least_one, polynomial
from derive.terms.registry import BY_LINEARITY, BY_RULE, Growth, Operator, always
from derive.terms.shapes import Misfit, described, like_first, need_column
from derive.terms.sizes import ONE, Shape
from derive.terms.statements import Statement, as_statement, comparison, conjuncts

__all__ = ["Sum", "diag", "dots"]


def Sum(term: Any, index: Any, *, dots: bool = False, where: Any = None) -> Term:
    """The sum over the index's range, or the part of it that meets `where`; with `dots` it prints term by term."""
    return over_index("sum", term, index, dots, where)


def over_index(op: str, term: Any, index: Any, dotted: bool, where: Any) -> Term:
    if where is None:
        return Term(op, (as_term(term), as_index(index)), dotted)
    if dotted:
        raise UsageError("dots cannot show which terms where= leaves out: give one or the other")
    tests = conjuncts([as_statement(each) for each in (where if isinstance(where, list | tuple) else [where])])
    if not tests:
        raise UsageError("where= takes a comparison, as in where=Ne(k, i)")
    return Term(f"{op}_where", (as_term(term), as_index(index), *map(comparison, tests)))


def restricted(sign: str) -> Pattern:
    """The layout of a sum or a product whose later arguments are the comparisons that its index must meet."""

    def parts(term: Term, index: Symbol, *tests: Statement) -> list[Any]:
        return [term, index, index.low, tests, index.high]

    return Pattern(sign + r"_{#2 = #3,\, #4...}^{#5} #1", parts=parts, read=None)


def dots(entry: Any, rows: Any = None, columns: Any = None) -> Term:
    """The column, row or matrix with this general entry, printed with dots."""
    term = as_term(entry)
    if rows is None and columns is None:
        raise UsageError("dots needs an index: dots(v[i], i), dots(A[i, j], i, j) or dots(v[j], columns=j)")
    for axis, index in ((1, columns), (0, rows)):
        if index is not None:
            term = Term("stack", (term, as_index(index)), axis)
    return term


def diag(column: Any) -> Term:
    """The diagonal matrix with this column on its diagonal."""
    return applied("diag", column)


def _stacked(entry: Term, index: Symbol, data: int) -> Shape:
    if entry.shape[data] is not ONE:
        raise Misfit(f"dots needs a general entry, {('row', 'column')[data]} by {index}: {described(entry)}")
    return (entry.shape[0], index.count) if data else (index.count, entry.shape[1])


# Its data says whether it prints with dots. If its range is empty, its terms need not exist.
SUM = Operator(
    name="sum",
    shape=like_first,
    exists=BY_RULE,
    binds="index",
    linear=(0,),
    derivative=BY_LINEARITY,
    growth=Growth.POLYNOMIAL,
    continuous=True,
    notation=OWN,
    sympy=OWN,
)
# Its terms need exist only where the comparisons hold.
SUM_WHERE = Operator(
    name="sum_where",
    shape=like_first,
    exists=BY_RULE,
    binds="index",
    linear=(0,),
    derivative=BY_LINEARITY,
    growth=Growth.POLYNOMIAL,
    continuous=True,
    notation=restricted(r"\sum"),
    sympy=None,
)
# Its data is the axis along which the values are laid.
STACK = Operator(
    name="stack",
    shape=_stacked,
    exists=lambda entry, index, data: at_least_one(size_term(index.count)),
    binds="index",
    linear=(0,),
    derivative=BY_LINEARITY,
    growth=Growth.POLYNOMIAL,
    continuous=True,
    notation=OWN,
    sympy=None,
)
DIAG = polynomial(
    "diag",
    shape=lambda v: (need_column(v, "diag"), v.shape[0]),
    exists=always,
    linear=(0,),
    derivative=BY_LINEARITY,
    notation=Named("diag", also=("Diag",)),
    sympy="DiagMatrix",
)
