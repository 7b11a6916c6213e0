"""The theorems that hold for each of several laws, and the tables behind the refuter."""

import sys
from fractions import Fraction

import mpmath
import pytest

from derive import *
from derive.refute.evaluate import Environment
from derive.refute.numbers.intervals import enclose
from derive.subjects.probability import tables, theorems  # noqa: F401  (it enters the theorems)
from derive.subjects.probability.families import FOR_EACH_LAW
from tests.kernel.contest import objection


@pytest.mark.parametrize("schema", FOR_EACH_LAW, ids=lambda schema: schema.name)
def test_it_is_refuted_for_no_law(schema):
    from derive.refute.attack import attack

    for theorem in map(schema.of, schema.laws.values()):
        found = attack(theorem.given, theorem.then, 4_000)
        assert not found, found.message


def test_a_theorem_of_continuous_laws_is_refuted_for_a_discrete_one():
    given, then = theorems.cdf_of_quantile.statement(Poisson(theorems.a))
    assert objection(given, then)


DENSITIES = {
    "normal": (Normal(1, 4), -mpmath.inf, lambda x: mpmath.exp(-((x - 1) ** 2) / 8)),
    "t": (StudentT(3), -mpmath.inf, lambda x: (3 + x * x) ** -2),
    "chi2": (ChiSquared(5), 0, lambda x: x**1.5 * mpmath.exp(-x / 2)),
    "f": (FDist(4, 6), 0, lambda x: x / (4 * x + 6) ** 5),
    "gamma": (GammaDist(3, 2), 0, lambda x: x * x * mpmath.exp(-2 * x)),
    "beta": (BetaDist(2, 3), 0, lambda x: x * (1 - x) ** 2),
}


def value(term):
    near = enclose(Environment({}, {}).value(term)[0][0])
    assert near.high - near.low < 1e-12
    return float(near.low)


@pytest.mark.parametrize(("law", "low", "shape"), DENSITIES.values(), ids=DENSITIES)
def test_the_tables_against_quadrature(law, low, shape):
    whole = mpmath.quad(shape, [low, 1 if law.op == "beta" else mpmath.inf])
    for level in (Fraction(1, 40), Fraction(7, 10)):
        point = value(quantile(law, level))
        assert mpmath.quad(shape, [low, point]) / whole == pytest.approx(float(level))
    assert value(cdf(law, Fraction(2, 3))) == pytest.approx(mpmath.quad(shape, [low, 2 / 3]) / whole)
    assert value(density(law, Fraction(2, 3))) == pytest.approx(shape(2 / 3) / whole)


def verdicts(workspace):
    rows = workspace.check(
        'x = doc.scalar("x")\n'
        "doc.claim(Eq(cdf(Normal(0, 1), x), 1 - cdf(Normal(0, 1), -x)))\n"
        "doc.claim(Lt(quantile(StudentT(7), 0.975), 2.3))\n"
        "doc.claim(Eq(cdf(Exponential(1), 1), 1 / 2))"
    )
    return [row["verdict"] for row in rows]


def test_without_ball_arithmetic_a_step_that_needs_it_is_undecided(workspace, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "flint", None)
        tables._remembered_quantile.cache_clear()
        assert verdicts(workspace) == ["proved", "undecided", "refuted"]
    assert verdicts(workspace) == ["proved", "refuted", "refuted"]
