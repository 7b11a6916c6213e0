"""Sums, products, quotients and powers, and the functions of a scalar."""

from math import inf
from math import pi as PI
from operator import add as plus
from operator import mul, neg, sub

import numpy as np

from tests.reading.errors import Missing, Unclear
from tests.reading.numerics import FAILS, HOLDS, cancelled, distance, from_spectrum, largest, nonzero, symmetric_part
from tests.reading.sizes import SCALAR
from tests.reading.terms import Number, linear, multilinear, operator, require, same, scalar, square
from tests.reading.vocabulary import public

public("pi")(Number(PI))


def tie_summand(plan, other, A, B):
    return (A.random and A.tie(plan, other - B)) or (B.random and B.tie(plan, other - A))


def tie_difference(plan, other, A, B):
    return (A.random and A.tie(plan, other + B)) or (B.random and B.tie(plan, A - other))


@public("term.add")
@operator(same, degree=linear, size=plus, tie=tie_summand)
def add(world, A, B):
    return world.cancel(world(A) + world(B), lambda: np.abs(world(A)))


@public("term.subtract")
@operator(same, degree=linear, size=sub, tie=tie_difference)
def subtract(world, A, B):
    return world.cancel(world(A) - world(B), lambda: np.abs(world(A)))


@public("term.negate")
@operator(same, degree=linear, size=neg)
def negate(world, A):
    return -world(A)


def product_shape(A, B):
    if SCALAR in (A.shape, B.shape):
        return B.shape if A.shape == SCALAR else A.shape
    require(A.shape[1] == B.shape[0], "the inner sizes differ")
    return A.shape[0], B.shape[1]


@public("term.multiply")
@operator(product_shape, degree=multilinear, size=mul)
def multiply(world, A, B):
    left, right = world(A), world(B)
    if SCALAR in (A.shape, B.shape):
        return left * right
    return world.cancel(left @ right, lambda: np.abs(left) @ np.abs(right))


def quotient_shape(A, s):
    scalar(s)
    return A.shape


@public("term.divide")
@operator(quotient_shape, degree=lambda degree, A, s: inf if degree(s) else degree(A), singular=lambda A, s: s)
def divide(world, A, s):
    world.need(world(s) != 0, "division by 0")
    return world(A) / world(s)


def inverse(world, A):
    if A.shape[-1] == 1:
        world.need(A != 0, "the inverse of 0")
        return 1 / A
    if not world.strict:
        return np.linalg.inv(A) if np.linalg.det(A).all() else np.linalg.pinv(A)
    world.need(nonzero(np.linalg.svd(A, compute_uv=False)), "the inverse of a singular matrix")
    result = np.linalg.inv(A)
    return cancelled(result, 1e-3 * largest(result))


@public()
@operator(square, singular=lambda A: A)
def inv(world, A):
    return inverse(world, world(A))


@public()
@operator(square)
def sqrt(world, A):
    value = world(A)
    if value.shape[-1] == 1:
        if world.strict and -HOLDS < value.min() < 0:
            raise Unclear("the root of nearly 0")
        world.need(value >= 0, "the root of a negative number")
        return np.sqrt(np.abs(value))
    spectrum, vectors = np.linalg.eigh(symmetric_part(value))
    if world.strict:
        world.need(distance(value, symmetric_part(value)) < FAILS, "the root of a matrix that is not symmetric")
        spectrum = spectrum * nonzero(spectrum)
        world.need(spectrum >= 0, "the root of a matrix that is not semidefinite")
    root = from_spectrum(vectors, np.sqrt(np.abs(spectrum)))
    return world.cancel(root, lambda: 1e-3 * largest(root))


@public()
@operator(lambda A: SCALAR, singular=lambda A: A.T @ A)
def norm(world, A):
    return np.sqrt(np.square(world(A)).sum(axis=(-1, -2), keepdims=True))


@public("term.abs")
@operator(scalar, singular=lambda s: s)
def absolute(world, s):
    return np.abs(world(s))


def power_shape(A, k):
    scalar(k)
    return square(A)


def power_degree(degree, A, k):
    if not degree(A) and not degree(k):
        return 0
    if not isinstance(k, Number) or not k.size or k.number < 0:
        return inf
    if k.number % 2 == 0 and A.operator in (sqrt, norm, absolute):
        return degree(A.parts[0]) * k.number / (2 if A.operator is sqrt else 1) if k.number else 0
    return degree(A) * k.number if k.number else 0


def power_singular(A, k):
    return None if isinstance(k, Number) and k.number >= 0 else A


@public("term.power")
@operator(power_shape, degree=power_degree, singular=power_singular)
def power(world, A, k):
    if A.shape != SCALAR and world(k).item() % 1 == 0.5:
        return world(power(sqrt(A), 2 * k))
    if A.shape != SCALAR:
        times = world.whole(k)
        result = np.eye(world.length(A.shape[0]))
        factor = inverse(world, world(A)) if times < 0 else world(A)
        for _ in range(abs(times)):
            result = world.cancel(result @ factor, lambda before=result: np.abs(before) @ np.abs(factor))
        return result
    base, exponent = world(A), world(k)
    whole = np.abs(exponent - np.round(exponent)) < 1e-12
    if world.strict and np.any((base < 0) & ~whole | (base == 0) & (exponent < 0)):
        raise Missing("a power of a number that is not positive")
    return np.where(whole, base, np.abs(base)) ** np.where(whole, np.round(exponent), exponent)


@public()
def log(s):
    own = getattr(getattr(s, "operator", None), "logarithm", None)
    return (own and own(*s.parts)) or logarithm(s)


@operator(scalar, singular=lambda s: s)
def logarithm(world, s):
    world.need(world(s) > 0, "the logarithm of a number that is not positive")
    return world.cancel(np.log(np.abs(world(s))), lambda: 1e-3)


@public()
@operator(scalar)
def exp(world, s):
    if world.strict and np.abs(world(s)).max() > 150:
        raise Unclear("an exponential is out of range")
    return np.exp(world(s))


@public()
def bracket(term, kind="()"):
    return term
