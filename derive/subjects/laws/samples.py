"""Independence over an index, with the laws left open."""

from collections.abc import Sequence
from typing import Any

from derive.terms.errors import UsageError
from derive.terms.nodes import Symbol, Term, as_term, need_bindable
from derive.terms.notation import Cases, Pattern
from derive.terms.operators import as_index
from derive.terms.registry import Predicate, unchecked
from derive.terms.shapes import Misfit, described, in_rows
from derive.terms.statements import Statement

SAMPLES = ("iid", "identical", "mutual")  # the statements that bind indices, over which terms are independent
Group = tuple[Term, ...]


def _cells(group: Any) -> Group:
    cells = tuple(as_term(cell) for cell in (group if isinstance(group, list | tuple) else [group]))
    if not cells:
        raise UsageError("a list of terms is needed here, and this one is empty")
    return cells


def identically_distributed(group: Any) -> Statement:
    """`IID` with the law left open."""
    statement = Statement("identical", _cells(group))
    if not statement.indices and not statement.fault:
        raise UsageError("IID takes a general member or entry, as in IID(x(i)) or IID(eps[i])")
    return statement


def independent_over(groups: Sequence[Any], over: Any) -> Statement:
    """Each term, or list of terms, at each value of those of the indices that it has: all are mutually independent."""
    listed = {as_index(each) for each in (over if isinstance(over, list | tuple) else [over])}
    rows = [_cells(group) for group in groups]
    if not rows or not listed:
        raise UsageError("write Independent(term, over=i), with a term and an index")
    cells, indices = [cell for row in rows for cell in row], sorted(listed, key=lambda index: index.serial)
    if len(cells) > len(rows) > 1:
        raise UsageError("Independent with over= takes one list of terms, or several terms and no list")
    statement = Statement("mutual", (*cells, *indices), tuple(map(len, rows)))
    for index in indices if not statement.fault else ():
        if all(index not in cell.symbols for cell in cells):
            raise UsageError(f"no term here varies with {index}")
        try:
            need_bindable(index, statement.symbols - listed)
        except Misfit as misfit:
            raise UsageError(f"{misfit}: put both in over=, or stack the terms") from None
    return statement


def groups_of(sample: Statement) -> list[Group]:
    """The lists of terms that it is about."""
    if sample.op == "mutual":
        return in_rows(sample.args, sample.data)
    return [sample.args if sample.op == "identical" else sample.args[:1]]


def running_indices(sample: Statement) -> list[Symbol]:
    """Those over which it says that the lists are independent. It holds at each value of any others."""
    return list(sample.args[sum(sample.data) :]) if sample.op == "mutual" else sample.indices


def indices_of(sample: Statement, group: Group) -> list[Symbol]:
    """Those of them that this list varies with."""
    return [index for index in running_indices(sample) if any(index in cell.symbols for cell in group)]


def need_one_shape(*cells: Term) -> None:
    for cell in cells:
        if any(length.indices for length in cell.shape):
            raise Misfit(f"terms with one law need one shape, and {described(cell)}")


def _over(terms: str, together: bool = False, **more: Any) -> Pattern:
    def parts(*args: Term, data: tuple[int, ...]) -> list[Any]:
        return [args[: sum(data)], args[sum(data) :]]

    def read(cells: list[Term], indices: list[Symbol]) -> Statement:
        return independent_over([cells] if together else cells, indices)

    return Pattern(terms + " #2...", read=read, parts=parts, **more)


_ALIKE = r"\text{ are independent and identically distributed}"
IDENTICAL = Predicate(
    name="identical",
    fits=need_one_shape,
    of_laws=True,
    closed=False,
    meaning=None,
    notation=Cases(
        Pattern(f"#1 {_ALIKE}", read=identically_distributed, when=lambda *cells: len(cells) == 1),
        otherwise=Pattern(f"(#1...) {_ALIKE}", read=identically_distributed),
    ),
)
# Its arguments are the terms and then the indices, and its data the number of terms in each list.
MUTUAL = Predicate(
    name="mutual",
    fits=unchecked,
    of_laws=True,
    closed=False,
    meaning=None,
    notation=Cases(
        _over(r"#1... \text{ are independent over }", when=lambda *args, data: data == (1,)),
        _over(r"(#1...) \text{ are independent over }", together=True, when=lambda *args, data: len(data) == 1),
        otherwise=_over(r"#1... \text{ are independent of each other, and over }"),
    ),
)
