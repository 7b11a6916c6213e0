from derive import I, dots, rank, without_row
from derive.subjects.blocks import syntax
from derive.terms.nodes import Symbol, number, size_term


def ones(letter):
    return syntax.ones(size_term(letter.shape[0]))


def selector(letter):
    rows, columns = map(size_term, letter.shape)
    row, column = (Symbol("c", "index", bounds=(number(1), last)) for last in (rows, columns))
    if columns is number(1):  # it may be out of range, and then it is 0
        return dots(1 - rank(row - size_term(letter.data) - 1), row)
    return dots(I(rows)[:, size_term(letter.data) + column], columns=column)


def others(letter):
    return without_row(I(size_term(letter.shape[0])), size_term(letter.data)).T
