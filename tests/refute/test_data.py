from fractions import Fraction

import pytest

from derive.refute.data import values_on
from derive.terms.errors import UsageError
from derive.terms.nodes import Symbol

DESIGN, RESPONSE = [[1, 0], [1, 1], [1, 2]], [[1], [2], [4]]


@pytest.fixture
def compute(language):
    def compute(term, given="", **data):
        return values_on(
            {language(name): rows for name, rows in data.items()}, language.assumptions(given), [language(term)]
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
