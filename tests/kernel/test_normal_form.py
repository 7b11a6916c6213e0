"""The normal form against exact matrices, on seeded random terms. Shapes with a 1 in them are the delicate ones."""

from functools import reduce
from itertools import pairwise, product
from operator import mul
from random import Random

import pytest
import sympy

from derive.kernel.letters import declared, inverse
from derive.kernel.polynomials import Alphabet, alphabet, identity, trace
from derive.subjects.blocks.rules import ones
from derive.subjects.determinants.rules import determinant
from derive.subjects.kronecker.rules import kron, vec
from derive.subjects.rank.rules import rank
from derive.terms.nodes import Symbol
from derive.terms.sizes import ONE

SEEDS = range(30)


def times(left, right):
    return left[0] * right if left.shape == (1, 1) else left * right[0] if right.shape == (1, 1) else left * right


def one_by_one(number):
    return sympy.Matrix([[number]])


FUNCTIONS = {
    "inverse": lambda matrix: matrix.pinv() if any(matrix) else matrix.T,
    "det": lambda matrix: one_by_one(matrix.det()),
    "rank": lambda matrix: one_by_one(matrix.rank()),
    "kron": sympy.kronecker_product,
    "vec": lambda matrix: matrix.vec(),
}


class World:
    """Random polynomials, each with the matrix that it should stand for. Entries are small, so many are singular."""

    def __init__(self, seed):
        self.random = Random(seed)
        self.lengths = {Symbol("n", "size"): 2, Symbol("m", "size"): 3}
        self.sizes = [ONE, *(symbol.size for symbol in self.lengths)]
        self.values, self.symbols = {}, {}
        for shape, name in product(product(self.sizes, repeat=2), "AB"):
            poly = declared(Symbol(name, "constant", shape))
            self.values[poly.letter] = sympy.Matrix(*self.dimensions(shape), lambda *_: self.random.randint(-1, 2))
            self.symbols.setdefault(shape, []).append(poly)

    def dimensions(self, shape):
        return [size.at(self.lengths) for size in shape]

    def size(self):
        return self.random.choice(self.sizes)

    def term(self, rows, columns, depth=2):
        move = self.random.choice(["product", "product", "sum", "transpose", "multiple"]) if depth else None
        if move == "product":
            inner = self.size()
            (p, a), (q, b) = self.term(rows, inner, depth - 1), self.term(inner, columns, depth - 1)
            return p * q, a * b
        if move == "sum":
            (p, a), (q, b) = self.term(rows, columns, depth - 1), self.term(rows, columns, depth - 1)
            return p - q * 2, a - b * 2
        if move == "transpose":
            p, a = self.term(columns, rows, depth - 1)
            return p.T, a.T
        if move == "multiple":
            (p, a), (q, b) = self.term(rows, columns, depth - 1), self.term(ONE, ONE, depth - 1)
            return p * q, a * b[0]
        if self.random.random() < 0.2 and rows is columns:
            return identity(rows), sympy.eye(rows.at(self.lengths))
        if self.random.random() < 0.2 and columns is ONE:
            return ones(rows), sympy.ones(rows.at(self.lengths), 1)
        poly = self.random.choice(self.symbols[rows, columns])
        return poly, self.values[poly.letter]

    def chain(self, length, *, closed=False):
        sizes = [self.size() for _ in range(length + 1)]
        return [self.term(*shape)[0] for shape in pairwise([*sizes[:-1], sizes[0]] if closed else sizes)]

    def of_letter(self, letter):
        if letter is not letter.base:
            return self.of_letter(letter.base).T
        if letter not in self.values:
            if letter.kind == "trace":
                value = one_by_one(reduce(mul, map(self.of_letter, letter.data)).trace())
            elif letter.kind == "size":
                value = one_by_one(letter.data.at(self.lengths))
            elif letter.kind == "ones":
                value = sympy.ones(*self.dimensions(letter.shape))
            else:
                value = FUNCTIONS[letter.kind](*map(self.value, letter.args))
            assert letter.T is not letter or value == value.T
            self.values[letter] = value
        return self.values[letter]

    def value(self, poly):
        rows, columns = self.dimensions(poly.shape)
        total = sympy.zeros(rows, columns)
        for (mono, word), c in poly.terms.items():
            matrix = reduce(mul, map(self.of_letter, word), sympy.eye(rows))
            total += reduce(times, map(self.of_letter, mono), matrix) * sympy.Rational(c)
        return total


@pytest.fixture(params=SEEDS)
def world(request):
    token = alphabet.set(Alphabet())
    yield World(request.param)
    alphabet.reset(token)


def test_ring_laws_hold_letter_for_letter(world):
    for _ in range(5):
        p, q, r = world.chain(3)
        other, _ = world.term(*q.shape)
        assert (p * q) * r == p * (q * r)
        assert p * (q + other) == p * q + p * other
        assert (p * q).T == q.T * p.T
        assert p == p.T.T


def test_trace_is_the_same_under_rotation_and_transposition(world):
    for length in (2, 3):
        factors = world.chain(length, closed=True)
        rotations = [reduce(mul, factors[k:] + factors[:k]) for k in range(length)]
        assert len({trace(side) for each in rotations for side in (each, each.T)}) == 1


def test_constructors_keep_the_value(world):
    size = world.size()
    (p, a), (q, b) = (world.term(world.size(), world.size(), depth) for depth in (2, 1))
    square, c = world.term(size, size)
    exact_kron = FUNCTIONS["kron"]
    for poly, matrix in [
        (p, a),
        (inverse(p), FUNCTIONS["inverse"](a)),
        (inverse(inverse(q)), b),
        (rank(p), FUNCTIONS["rank"](a)),
        (vec(p), a.vec()),
        (kron(p, q), exact_kron(a, b)),
        (kron(kron(q, q.T), q), exact_kron(b, b.T, b)),
        (trace(square), one_by_one(c.trace())),
        (determinant(square), FUNCTIONS["det"](c)),
    ]:
        assert world.value(poly) == matrix
