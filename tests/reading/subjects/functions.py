"""The logistic function, tanh and softmax, a function at each entry, and unknown functions."""

import numpy as np

from tests.reading.errors import Unclear
from tests.reading.handout import matrix
from tests.reading.sizes import ONE
from tests.reading.terms import Lambda, Symbol, column, linear, operator, scalar, size_of, square
from tests.reading.vocabulary import public


def unsaturated(world, exponents):
    if world.strict and np.abs(exponents).max() > 12:
        raise Unclear("a probability is within rounding of 0 or 1")
    return exponents


@public()
@operator(scalar)
def sigmoid(world, s):
    return (1 + np.tanh(unsaturated(world, world(s)) / 2)) / 2


@public()
@operator(scalar)
def tanh(world, s):
    return np.tanh(unsaturated(world, 2 * world(s)) / 2)


@public()
@operator(lambda v: (column(v), ONE))
def softmax(world, v):
    weights = np.exp(unsaturated(world, world(v) - world(v).max(axis=-2, keepdims=True)))
    return weights / weights.sum(axis=-2, keepdims=True)


@public()
@operator(lambda A: (square(A)[0], ONE), degree=linear)
def diagonal(world, A):
    return np.diagonal(world(A), axis1=-2, axis2=-1)[..., None]


@operator(lambda f, A: scalar(f, f.variable) and A.shape)
def mapped(world, f, A):
    whole, (rows, columns) = world(A), world.shape(A)
    cells = [whole[..., r : r + 1, c : c + 1] for r in range(rows) for c in range(columns)]
    values = np.concatenate(np.broadcast_arrays(*(world.child({f.variable: x})(f.body) for x in cells)), axis=-1)
    return values.reshape(*values.shape[:-2], rows, columns)


@public()
def entrywise(f, A):
    return mapped(f if isinstance(f, Lambda) else Lambda(entry := Symbol("entry"), f(entry)), A)


@public()
@operator(lambda m, n: (size_of(m * n),) * 2)
def commutation(world, m, n):
    rows, columns = world.whole(m), world.whole(n)
    places = np.arange(rows * columns).reshape(rows, columns, order="F")
    return np.eye(rows * columns)[places.T.flatten(order="F")]


@public("doc.smooth")
def smooth(doc, names, inputs=1, outputs=1, **options):
    """A small network and a quadratic, whose weights are drawn as any other symbol is."""

    def declared(name):
        v = Symbol(f"{name}_variable", (size_of(inputs), ONE))
        shapes = {"inner": (2, inputs), "shift": (2, 1), "outer": (outputs, 2), "slope": (outputs, inputs)}
        inner, shift, outer, slope = (matrix(doc, f"{name}_{part}", *shape) for part, shape in shapes.items())
        bowl, level = (matrix(doc, f"{name}_{part}", outputs, 1) for part in ("bowl", "level"))
        return Lambda(v, outer @ entrywise(tanh, inner @ v + shift) + slope @ v + bowl * (v.T @ v) + level)

    doc.options(options)
    functions = tuple(map(declared, names.split()))
    return functions if len(functions) > 1 else functions[0]
