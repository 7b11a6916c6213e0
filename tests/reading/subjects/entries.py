"""Entries, sums and products over an index, and displays with dots."""

import numpy as np

from tests.reading.errors import Missing
from tests.reading.scope import origin
from tests.reading.sizes import ONE, constant
from tests.reading.subjects.matrices import joined
from tests.reading.terms import Index, Lambda, as_term, column, linear, operator, require, scalar, size_of
from tests.reading.vocabulary import public


def position(world, A, k, first):
    place = world.whole(k) - first.number
    if not 0 <= place < world.length(A.shape[0]):
        raise Missing("an entry outside the matrix")
    return place


def row_shape(A, k, first):
    size_of(k)
    return ONE, A.shape[1]


def spans(index, A, first):
    """Whether this is an index that runs over all the rows."""
    return isinstance(index, Index) and index.length == A.shape[0] and index.first.size == constant(first.number)


def tie_rows(plan, other, A, k, first):
    return spans(k, A, first) and A.tie(plan, rows(Lambda(k, other)))


@operator(row_shape, degree=linear, tie=tie_rows)
def row(world, A, k, first):
    place = position(world, A, k, first)
    return world(A)[..., place : place + 1, :]


def stretch_shape(A, a, b, first):
    length = size_of(b) - size_of(a) + ONE
    require(not any(isinstance(symbol, Index) for symbol in length.symbols), "a length that depends on an index")
    return length, A.shape[1]


@operator(stretch_shape, degree=linear)
def stretch(world, A, a, b, first):
    """Rows a to b, both included."""
    start, end = position(world, A, a, first), position(world, A, b, first)
    if start > end:
        raise Missing("a slice with nothing in it")
    return world(A)[..., start : end + 1, :]


def take(A, k):
    if k == slice(None):
        return A
    first = origin(A.shape[0])
    if not isinstance(k, slice):
        return row(A, k, first)
    last = as_term(A.shape[0]) + first - 1
    return stretch(A, first if k.start is None else k.start, last if k.stop is None else k.stop, first)


@operator(lambda v: (column(v), ONE), degree=linear)
def as_column(world, v):
    return world(v)


@public("term.entry")
def entry(A, key):
    if isinstance(key, tuple):
        i, j = key
        return take(take(A, i).T, j).T
    if A.shape[1] == ONE:
        return take(A, key)
    return take(A.T if A.shape[0] == ONE else as_column(A), key)


@operator(lambda A, k, first: (A.shape[0] - ONE, row_shape(A, k, first)[1]), degree=linear)
def other_rows(world, A, k, first):
    world.need(world.length(A.shape[0]) > 1, "no row is left")
    return np.delete(world(A), position(world, A, k, first), axis=-2)


@public()
def without_row(A, i):
    return other_rows(A, i, origin(A.shape[0]))


def over_index(f):
    require(isinstance(f.variable, Index), "not an index")
    require(not any(f.variable in atom.symbols for size in f.shape for atom in size.symbols), "the shapes differ")
    return f.shape


def members(world, f):
    return [at(f.body) for at in world.each(f.variable)]


@operator(over_index, degree=linear)
def total(world, f):
    values, zero = members(world, f), np.zeros(world.shape(f))
    return world.cancel(sum(values, zero), lambda: sum(map(np.abs, values), zero))


@operator(lambda f: over_index(f) and scalar(f))
def product(world, f):
    result = np.ones((1, 1))
    for value in members(world, f):
        result = result * value
    return result


def rows_shape(f):
    require(over_index(f)[0] == ONE, "a general entry is a scalar")
    return f.variable.length, f.shape[1]


@operator(rows_shape, degree=linear)
def rows(world, f):
    world.length(f.variable.length)
    return joined([np.zeros((0, world.length(f.shape[1]))), *members(world, f)], -2)


@public()
def Sum(term, index, dots=False):
    return total(Lambda(index, term))


@public()
def Product(term, index, dots=False):
    return product(Lambda(index, term))


@public()
def dots(term, i=None, columns=None):
    if columns is not None:
        term = rows(Lambda(columns, term)).T
    return term if i is None else rows(Lambda(i, term))
