"""A function at a point, and derivatives by central differences."""

from operator import is_

import numpy as np

from tests.reading.errors import Beyond, Missing, Unclear
from tests.reading.numerics import transposed
from tests.reading.terms import (
    Index,
    Lambda,
    Symbol,
    Whole,
    as_term,
    averaged_symbols,
    column,
    operator,
    require,
    same,
    scalar,
)
from tests.reading.vocabulary import public

OFFSETS = np.arange(-4, 5)
SLOPE = np.array([3, -32, 168, -672, 0, 672, -168, 32, -3]) / 840  # exact to degree 8
ROUGHNESS = np.array([1, -8, 28, -56, 70, -56, 28, -8, 1]) / 70  # the eighth difference: at a kink, about the step
STEPS = (4e-3, 4e-4, 4e-5)


def call_shape(f, point):
    same(f.variable, point)
    return f.shape


def call_degree(degree, f, point):
    return degree.of_call(f, degree(point))


def body(f):
    if f.variable.random and f.variable in averaged_symbols(f.body):
        raise Beyond("a random variable of a function is under a mean")
    return f.body


@public("term.call")
@operator(call_shape, degree=call_degree)
def call(world, f, point):
    """The point is evaluated first, so a random one never goes under a mean in the function."""
    if isinstance(f.variable, Index):
        world.need(world.whole(f.variable.first) <= world.whole(point) <= world.whole(f.variable.last), "out of range")
    return world.child({f.variable: world(point)})(body(f))


@public()
def at(term, variable, point):
    return call(Lambda(variable, term), point)


def differences(world, f, point, step):
    """The slopes in each entry of the point, on a new first axis, and how far the function is from smooth."""
    rows, columns = world.shape(point)
    count = rows * columns
    shifts = step * OFFSETS[:, None, None] * np.eye(count)
    nearby = world(point) + world.spread(shifts.reshape(len(OFFSETS) * count, rows, columns))
    if world.strict and nearby.size > 30_000:
        raise Unclear("a derivative at too large a size")
    values = world.gather(world.child({f.variable: nearby}, depth=world.depth + 1)(body(f)), len(OFFSETS) * count)
    values = values.reshape(len(OFFSETS), count, *values.shape[1:])
    size = np.abs(values).max(axis=0)
    roughness = np.abs(np.tensordot(ROUGHNESS, values, 1)) / (step * (1 + size))
    slopes = world.cancel(np.tensordot(SLOPE, values, 1) / step, lambda: 1e-4 * size / step)
    return slopes, roughness.max(initial=0)


def slopes(world, f, point):
    call.value(world, f, point)
    for step in STEPS:
        try:
            result, roughness = differences(world, f, point, step)
        except Missing:
            if step == STEPS[-1]:
                raise
            continue
        if roughness < 1e-8 or not world.strict:
            return result
    if roughness > 0.05:
        raise Missing("a derivative at a kink")
    raise Unclear("differences do not settle")


def gradient_shape(f, point):
    require(not isinstance(f.variable, Whole), "a derivative in a size")
    scalar(f)
    return same(f.variable, point)


@operator(gradient_shape, degree=call_degree)
def gradient(world, f, point):
    result = np.moveaxis(slopes(world, f, point)[..., 0, 0], 0, -1)
    return result.reshape(*result.shape[:-1], *world.shape(point))


def jacobian_shape(f, point):
    require(not isinstance(f.variable, Whole), "a derivative in a size")
    return column(f), column(point)


@operator(jacobian_shape, degree=call_degree)
def derivative(world, f, point):
    return transposed(np.moveaxis(slopes(world, f, point)[..., 0], 0, -2))


def as_function(term, variable):
    """Of a symbol, or of a defined term wherever that very term is used."""
    if isinstance(variable, Symbol):
        return Lambda(variable, term)
    free = Symbol(f"defined {variable.key}", variable.shape, random=variable.random)
    freed = with_symbol(as_term(term), {variable: free})
    own = {symbol for symbol in variable.symbols if not isinstance(symbol, Whole)}
    function = Lambda(free, freed)
    binders = (each for each in freed.walk() if isinstance(each, Lambda) and free in each.symbols)
    if free not in freed.symbols or own <= freed.symbols or any(each.variable in variable.symbols for each in binders):
        function.fault = "the function is not written in that name"
    return function


def with_symbol(node, done):
    if node not in done:
        parts = [with_symbol(part, done) for part in node.parts]
        done[node] = node if all(map(is_, parts, node.parts)) else node.rebuilt(*parts)
    return done[node]


def whole_of(variable):
    """What an entry, a row or a column is taken from."""
    while not variable.is_named and variable.operator and variable.operator.__name__ in ("row", "transpose", "member"):
        variable = variable.parts[0]
    return variable


@public()
def grad(term, variable):
    whole = whole_of(variable)
    return with_symbol(variable, {whole: gradient(as_function(term, whole), whole)})


@public()
def jacobian(term, variable):
    if (whole := whole_of(variable)) is variable:
        return derivative(as_function(term, variable), variable)
    step, free = Symbol("step"), Symbol("whole", whole.shape)
    unit = at(grad(with_symbol(variable, {whole: free}), free), free, whole)
    return derivative(Lambda(step, as_function(term, whole)(whole + step * unit)), 0)


@public()
def hessian(term, variable):
    return jacobian(grad(term, variable), variable)
