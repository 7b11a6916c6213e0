"""The refuter's arithmetic against NumPy's, mpmath's and moments from tables."""

import decimal
from fractions import Fraction
from random import Random

import mpmath
import numpy as np
import pytest

from derive.refute.chance.atoms import finite, normal
from derive.refute.chance.moments import expectation
from derive.refute.evaluate import Environment
from derive.refute.logic import Unknown, allowance
from derive.refute.numbers import matrices, reals, scalars
from derive.refute.numbers.intervals import context, enclose, outward_contexts
from derive.refute.numbers.roots import matrix_root
from derive.refute.numbers.signs import nonnegative, nonzero, zero


def drawn(rng, rows, columns):
    return [[Fraction(rng.randint(-2, 2), rng.randint(1, 2)) for _ in range(columns)] for _ in range(rows)]


def floats(matrix):
    return np.array([[float(enclose(x).low) for x in row] for row in matrix])


@pytest.mark.parametrize("factor", [1, 2, 3 + 10**40], ids=["rational", "surd", "closed form"])
@pytest.mark.parametrize("seed", range(12))
def test_linear_algebra(seed, factor):
    rng = Random(seed)
    size = rng.randint(1, 4)
    unit = scalars.root(factor) * Fraction(1, 10**20 if factor > 2 else 1)
    thin = matrices.scale(matrices.product(drawn(rng, 4, 2), drawn(rng, 2, size)), unit)
    square = matrices.scale(matrices.add(drawn(rng, size, size), matrices.diagonal([7] * size)), unit)
    assert matrices.rank(thin) == np.linalg.matrix_rank(floats(thin), 1e-9)
    assert np.allclose(floats(matrices.pseudo_inverse(thin)), np.linalg.pinv(floats(thin), 1e-9))
    assert np.allclose(floats(matrices.inverse(square)), np.linalg.inv(floats(square)))
    assert np.allclose(floats([[matrices.determinant(square)]]), np.linalg.det(floats(square)))
    shifted = matrices.subtract(matrices.gram(square), matrices.diagonal([40] * size))
    assert matrices.is_definite(shifted, strictly=True) == (np.linalg.eigvalsh(floats(shifted))[0] > 0)


@pytest.mark.parametrize("seed", range(10))
def test_the_root_of_a_matrix_encloses_the_true_one(seed):
    rng = Random(seed)
    matrix = matrices.gram(drawn(rng, rng.randint(1, 3), 3))
    with mpmath.workdps(120):
        values, vectors = mpmath.eigsy(
            mpmath.matrix([[mpmath.mpf(x.numerator) / x.denominator for x in r] for r in matrix])
        )
        root = vectors * mpmath.diag([mpmath.sqrt(abs(x)) for x in values]) * vectors.T
        for r, row in enumerate(matrix_root(matrix)):
            for c, x in enumerate(map(enclose, row)):
                assert mpmath.mpf(str(x.low)) - 1e-50 <= root[r, c] <= mpmath.mpf(str(x.high)) + 1e-50
                assert x.high - x.low < 1e-5


@pytest.mark.parametrize("digits", [40, 300])
def test_intervals_hold_the_true_value_tightly(digits):
    third, surd = Fraction(1, 3), scalars.root(2) + scalars.root(3) - 1
    with allowance(10**8, digits), mpmath.workdps(400):
        pairs = [
            (reals.pi(), +mpmath.pi),
            (reals.log(third) * reals.exp(-surd), -mpmath.log(3) * mpmath.exp(1 - mpmath.sqrt(2) - mpmath.sqrt(3))),
            (reals.power(5, -third), mpmath.cbrt(mpmath.mpf(1) / 5)),
            (reals.reciprocal(surd), 1 / (mpmath.sqrt(2) + mpmath.sqrt(3) - 1)),
            (reals.power(-3, 10**6 + 1), mpmath.mpf(-3) ** (10**6 + 1)),
        ]
        checks = [(mpmath.mpf(str(enclose(x).low)), true, mpmath.mpf(str(enclose(x).high))) for x, true in pairs]
    for low, true, high in checks:
        assert low < true < high
        assert (high - low) / abs(true) < mpmath.mpf(10) ** (10 - digits)


def test_intervals_ask_no_more_of_decimal_than_it_gives_on_32_bits():
    for way in (*outward_contexts(40), context(6, decimal.ROUND_HALF_EVEN)):
        assert -425_000_000 <= way.Emin < way.Emax <= 425_000_000


@pytest.mark.parametrize("exponent", [10**9, -(10**9)])
def test_a_number_past_the_range_of_decimal_is_unknown(exponent):
    assert reals.sign(reals.power(10, exponent // 10)) == 1
    with pytest.raises(Unknown):
        reals.power(10, exponent)


def test_equal_irrational_numbers_never_look_different():
    assert zero(scalars.root(8) - 2 * scalars.root(2)) is True
    assert zero(reals.log(6) - reals.log(2) - reals.log(3)) is None
    with pytest.raises(Unknown):
        reals.reciprocal(reals.log(6) - reals.log(2) - reals.log(3))


def test_almost_surely_differs_from_everywhere():
    z, coin = normal(), finite((0, Fraction(1, 2)), (1, Fraction(1, 2)))
    assert nonzero(z) is True
    assert nonzero(z * coin) is False
    assert zero(coin * coin - coin) is True
    assert nonnegative((z - coin) * (z - coin)) is True
    assert nonnegative(z * z - Fraction(1, 10**9)) is False


def test_moments():
    z, chi = normal(4), scalars.squared_length([normal() for _ in range(5)])
    assert expectation(scalars.power(z + 1, 4)) == 1 + 6 * 4 + 3 * 16
    assert expectation(chi * chi) == 35
    assert expectation(scalars.power(chi, -2)) == Fraction(1, 3)
    assert float(enclose(expectation(scalars.root(chi))).low) == pytest.approx(2.127692162)


@pytest.mark.parametrize(
    "function",
    ["log(det(A @ A.T + x @ x.T))", "norm(inv(A + x @ y.T) @ y)", "exp(x[1] / 9) * sqrt(x.T @ x)**3", "2**x[2]"],
)
def test_derivatives_agree_with_difference_quotients(language, function):
    n, a, x, y = language("n, A, x, y")
    point, step = [[1], [2]], Fraction(1, 10**12)
    env = Environment({n: 2}, {a: [[2, 1], [0, 3]], x: point, y: [[1], [-1]]})
    for term, derivative in [(function, f"grad({function}, x).T"), (f"grad({function}, x)", f"hessian({function}, x)")]:
        for k, move in enumerate(([[step], [0]], [[0], [step]])):
            change = matrices.subtract(
                env.given({x: matrices.add(point, move)}).value(language(term)), env.value(language(term))
            )
            assert np.allclose(floats(env.value(language(derivative)))[:, k], floats(change)[:, 0] / float(step))
