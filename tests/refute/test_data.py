from fractions import Fraction

import numpy as np
import pytest

from derive import *
from derive.refute.data import values_on
from derive.refute.numbers.intervals import around
from derive.refute.numbers.rounding import product
from derive.subjects.laws.support import of_support
from derive.terms.errors import LimitError, UsageError
from derive.terms.nodes import Symbol

DESIGN, RESPONSE = [[1, 0], [1, 1], [1, 2]], [[1], [2], [4]]


@pytest.fixture
def compute(language):
    def compute(term, given="", **data):
        return values_on(
            {language(name): rows for name, rows in data.items()},
            language.assumptions(given),
            [language(term)],
            of_support,
        )[0]

    return compute


def test_values_are_exact_where_they_can_be(compute):
    assert compute("K @ X.T @ y", "Rank(X)", X=DESIGN, y=RESPONSE) == [[Fraction(5, 6)], [Fraction(3, 2)]]
    assert compute("n - p", X=DESIGN) == [[1]]
    assert compute("norm(y)", y=RESPONSE) == [[pytest.approx(21**0.5)]]


def test_observed_values_are_not_held_to_their_law(compute):
    assert compute("Y.T @ M @ Y", "model; white; Eq(Y, X @ beta + eps)", X=DESIGN, Y=RESPONSE) == [[Fraction(1, 6)]]


def test_data_may_stand_in_for_a_definition(language):
    response = Symbol("R", "defined", body=language("X @ beta + eps"))
    data = {language("X"): DESIGN, response: RESPONSE}
    assert values_on(data, [], [response.T @ language("M") @ response]) == [[[Fraction(1, 6)]]]


@pytest.mark.parametrize(
    ("term", "given", "data", "message"),
    [
        ("X", "Rank(X)", {"X": [[1, 2], [2, 4]]}, "break the assumption X has full column rank"),
        ("X", "Gt(n, p + 1)", {"X": DESIGN}, "break the assumption n > p + 1"),
        ("X", "Eq(X[i, 2], 1)", {"X": DESIGN}, "break the assumption"),
        ("Y", "Eq(Y, 2 * eps)", {"Y": RESPONSE, "eps": RESPONSE}, "break the assumption Y = 2ε"),
        ("Y", "IID(Y[i], Bernoulli(1 / 2))", {"Y": RESPONSE}, "break the assumption"),
        ("Y", "Dist(Y[i] / 2, Poisson(sigma))", {"Y": RESPONSE}, "break the assumption"),
        ("Y", "Dist(-Y[1], Exponential(1))", {"Y": RESPONSE}, "break the assumption"),
        ("y", "", {"X": DESIGN, "y": [[1], [2]]}, "they are 2×1, and it is n×1 with n = 3"),
        ("X", "", {"X": [[1, 2], [3]]}, "all of one length"),
        ("sigma", "", {"sigma": [[0]]}, "declared positive"),
        ("X @ beta", "", {"X": DESIGN}, "needs data for β"),
        ("E(Y)", "", {"Y": RESPONSE}, "do not give the moments"),
        ("y[i]", "", {"y": RESPONSE}, "free index i"),
        ("inv(X @ X.T)", "", {"X": DESIGN}, "does not exist"),
    ],
)
def test_data_that_do_not_suit_are_refused(compute, term, given, data, message):
    with pytest.raises(UsageError) as refusal:
        compute(term, given, **data)
    assert message in str(refusal.value)


class Long:
    """A regression with weights, in derive's terms and in NumPy's."""

    def __init__(self, rows):
        doc = Handout("Long columns")
        n, p = doc.dims("n p")
        X, y, w = doc.matrix("X", n, p), doc.vector("y", n), doc.vector("w", n)
        i, k = doc.index("i k", 1, n)
        H = doc.define("H", X @ inv(X.T @ X) @ X.T)
        self.terms = {"n": n, "i": i, "k": k, "X": X, "y": y, "w": w, "H": H, "M": I(n) - H, "W": diag(w)}
        chance = np.random.default_rng(rows)
        whole = {X: chance.integers(-999, 999, (rows, 3)), y: chance.integers(-999, 999, (rows, 1))}
        whole[w] = chance.integers(1, 10**6, (rows, 1))
        self.data = {s: [[Fraction(int(x), 100) for x in row] for row in cells] for s, cells in whole.items()}
        self.arrays = {symbol.name: cells / 100 for symbol, cells in whole.items()}

    def ours(self, term, *assumptions):
        term, *assumptions = (eval(text, globals() | self.terms) for text in (term, *assumptions))
        return values_on(self.data, assumptions, [term])[0]

    def numpy(self, text):
        X, w = self.arrays["X"], self.arrays["w"]
        n, H, la = len(X), X @ np.linalg.pinv(X), np.linalg
        names = {"np": np, "n": n, "H": H, "M": np.eye(n) - H, "W": np.diagflat(w), "I": np.eye, "tr": np.trace}
        names |= {"inv": la.inv, "det": la.det, "rank": la.matrix_rank, "norm": la.norm, "power": la.matrix_power}
        return np.atleast_2d(eval(text, names | self.arrays | {"ones": lambda n: np.ones((n, 1))}))


LONG_TERMS = [
    "y.T @ M @ y / tr(M)",
    "M @ (W @ H - H.T @ W / 3) @ y",
    "y.T @ (-(I(n) - ones(n) @ ones(n).T / n) @ (W + H))",
    "inv(X.T @ inv(W) @ X) @ X.T @ inv(W) @ y",
    "inv(W + X @ X.T @ W) @ y",
    "tr((W + H) @ W @ H) + norm(W @ M)",
    "det(2 * I(n) - y @ w.T / 1000) + det(I(n) + H)",
    "rank(M) + 1000 * rank(H + y @ y.T)",
    ("(W + H) ** -2 @ y", "power(W + H, -2) @ y"),
    ("sqrt(W) @ y", "np.sqrt(w) * y"),
    ("(W @ M)[2, :] + (W @ M)[:, 3].T", "(W @ M)[1, :] + (W @ M)[:, 2]"),
    ("Sum(((M @ y)[i] / (1 - H[i, i])) ** 2, i)", "(((M @ y)[:, 0] / np.diag(M)) ** 2).sum()"),
    ("Sum(y[i] ** 2 / w[i] * X[i, :].T @ X[i, :], i)", "X.T @ (y**2 / w * X)"),
    ("Sum(w[i] * (X[i, :].T @ X[i, :]), i)", "X.T @ W @ X"),
    ("log(Product(w[i], i)) - Sum(log(w[i]), i) / 2", "np.log(w).sum() / 2"),
]


@pytest.mark.parametrize("rows", [25, 400])
@pytest.mark.parametrize("term", LONG_TERMS, ids=str)
def test_long_columns_agree_with_numpy(rows, term):
    ours, theirs = (term, term) if isinstance(term, str) else term
    long = Long(rows)
    assert np.array(long.ours(ours), dtype=float) == pytest.approx(long.numpy(theirs), rel=1e-6, abs=0)


@pytest.fixture(scope="module")
def too_long_to_write_out():
    return Long(1500)


@pytest.mark.parametrize(
    ("holds", "fails"),
    [
        ("Idempotent(M)", "Idempotent(I(n) + H)"),
        ("Symmetric(W + H)", "Symmetric(W @ H)"),
        ("Eq(M @ H, 0)", "Eq(M @ M, H)"),
        ("Ne(M, H)", "Ne(H @ H, H)"),
        ("Orthogonal(M - H)", "Orthogonal(M)"),
        ("Invertible(I(n) + H)", "Invertible(M)"),
        ("PositiveDefinite(W)", "PositiveDefinite(diag(y))"),
        ("PositiveDefinite(2 * I(n) - H)", "PositiveDefinite(M)"),
        ("PositiveSemidefinite(H)", "PositiveSemidefinite(H - y @ y.T)"),
        ("Le(H, I(n))", "Le(2 * H, I(n))"),
        ("Lt(H[i, i], 1)", "Gt(y[i], 0)"),
        ("FullColumnRank(block([[X, y]]))", "FullColumnRank(block([[X, H @ y]]))"),
    ],
)
def test_assumptions_on_large_matrices_are_checked(too_long_to_write_out, holds, fails):
    assert too_long_to_write_out.ours("n", holds) == [[1500]]
    with pytest.raises(UsageError, match="the data break the assumption"):
        too_long_to_write_out.ours("n", fails)


@pytest.mark.parametrize(
    ("term", "assumptions"), [("H", []), ("Sum(Sum(H[i, k], k), i)", []), ("n", ["Le(H[i, k], 1)"])]
)
def test_work_that_grows_with_the_square_of_the_rows_is_refused(too_long_to_write_out, term, assumptions):
    with pytest.raises(LimitError, match="at most 2,000,000"):
        too_long_to_write_out.ours(term, *assumptions)


def test_a_large_singular_matrix_has_no_inverse(too_long_to_write_out):
    with pytest.raises(UsageError, match="singular"):
        too_long_to_write_out.ours("inv(M) @ y")


def test_digits_that_rounding_would_lose_are_recovered(compute):
    assert compute("(exp(sigma) - 1) * 10**35", sigma=[[Fraction(1, 7 * 10**35)]]) == [
        [pytest.approx(1 / 7, rel=1e-14)]
    ]


def test_a_value_may_be_too_small_for_a_float(compute):
    [[value]] = compute("exp(-sigma)", sigma=[[1000]])
    assert float(value * 10**435) == pytest.approx(5.0759589)


def test_a_long_product_of_intervals_holds_every_possible_value():
    [[total]] = product([[around(2, 1)] * 300], [[around(-4, 1)]] * 300)
    assert total.low <= 300 * 3 * -5
    assert total.high >= 300 * 1 * -3
