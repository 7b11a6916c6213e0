"""The value of a family on an instance: one column, which holds the entries of each of its members in turn."""

from collections.abc import Callable, Mapping

from derive.refute.logic import spend
from derive.refute.numbers import matrices
from derive.refute.numbers.ring import Matrix
from derive.terms.families import Element, Family, settings
from derive.terms.nodes import Symbol


class Layout:
    def __init__(self, family: Family, whole: Mapping[Symbol, int]) -> None:
        self.places: dict[Element, tuple[int, int, int]] = {}  # where each member starts, and its shape
        end = 0
        for there in settings(family.running, whole):
            spend(5)
            rows, columns = (length.at(there) for length in family.shape)
            self.places[family.element(tuple(there[each] for each in family.over))] = end, rows, columns
            end += rows * columns
        self.length = max(end, 1)  # a matrix is never empty

    def member(self, packed: Matrix, element: Element) -> Matrix:
        start, rows, columns = self.places[element]
        return matrices.reshaped(matrices.entries(packed[start : start + rows * columns]), columns)

    def packed(self, value: Callable[[Element], Matrix]) -> Matrix:
        return [[x] for element in self.places for x in matrices.entries(value(element))] or [[1]]


def by_member(values: Mapping[Symbol, Matrix], whole: Mapping[Symbol, int]) -> dict[Symbol, Matrix]:
    """The values, with those of its members in place of each family's."""
    found: dict[Symbol, Matrix] = {}
    for symbol, value in values.items():
        if isinstance(symbol, Family):
            layout = Layout(symbol, whole)
            found.update((element, layout.member(value, element)) for element in layout.places)
        else:
            found[symbol] = value
    return found
