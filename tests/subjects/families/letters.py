from functools import reduce

from derive import Eq, Ge, Sum, dots, stack
from derive.kernel.letters import private_point
from derive.terms.nodes import Symbol, size_term
from derive.terms.sizes import ONE, place


def symbol(letter):
    own = letter.data[0]
    if letter.data[2:]:
        return own(*map(size_term, letter.data[2]))
    if own.over and own.random:
        return reduce(stack, reversed(own.over), own(*own.over))
    return Symbol(own.name, own.kind) if own.over else own


def _counted(test):
    return Sum(1, private_point(ONE, "once"), where=test)


def delta(letter):
    return _counted(Eq(size_term(letter.data), 0))


def step(letter):
    return _counted(Ge(size_term(letter.data), 0))


def slot(letter):
    series, position = letter.data
    block = private_point(series.count, "b")
    row, column = private_point(series.term(place(block)), "r"), private_point(letter.shape[1], "c")
    return stack(dots(_counted([Eq(block, size_term(position)), Eq(row, column)]), row, column), block)
