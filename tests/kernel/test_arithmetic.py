"""Matrices of numbers, against SymPy's exact ones."""

from fractions import Fraction
from random import Random

import pytest
import sympy

from derive import *
from derive.check.scope import FIRST_TRY, Scope


def term(matrix):
    return block([[Fraction(x.p, x.q) for x in row] for row in matrix.tolist()])


@pytest.mark.parametrize("seed", range(24))
def test_the_kernel_alone_decides_them_within_its_first_try(seed):
    rng = Random(seed)
    size = rng.choice([2, 3, 4, 7, 10])
    inner = rng.choice([size, size, rng.randint(1, size)])
    left, right = (sympy.Matrix(*s, lambda *_: rng.randint(-9, 9)) for s in ((size, inner), (inner, size)))
    exact = left * right
    symmetric = rng.choice([left * left.T, exact + exact.T])
    M, S = term(exact), term(symmetric)
    truths = {
        Eq(rank(M), exact.rank()): True,
        Eq(rank(M), exact.rank() - 1): False,
        Eq(det(M), int(exact.det())): True,
        Eq(det(M), -int(exact.det()) + 1): False,
        Invertible(M): exact.rank() == size,
        Eq(pinv(M), term(exact.pinv())): True,
        Eq(pinv(M), term(exact.pinv() + sympy.eye(size))): False,
        PositiveDefinite(S): symmetric.is_positive_definite,
        PositiveSemidefinite(S): symmetric.is_positive_semidefinite,
        InColumnSpace(ones(size), M): exact.row_join(sympy.ones(size, 1)).rank() == exact.rank(),
        Eq(rank(without_row(M, 2)), exact[[0, *range(2, size)], :].rank()): True,
    }
    assert {claim: Scope().proves(claim, budget=FIRST_TRY) for claim in truths} == truths
