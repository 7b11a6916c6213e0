import os
import subprocess
import sys

import pytest

from derive.refute.attack import attack, witness
from derive.refute.judge import holds


def satisfies(instance, assumptions):
    return all(holds(assumption, instance.environment()) for assumption in assumptions)


def test_a_false_claim_is_refuted(language, false_case):
    assumptions, claim = language.case(false_case)
    found = attack(assumptions, claim)
    assert found.verdict == "refuted"
    assert satisfies(found.instance, assumptions)


def test_a_term_that_may_not_exist_is_invalid(language, undefined_case):
    assumptions, claim = language.case(undefined_case)
    found = attack(assumptions, claim)
    assert found.verdict == "invalid"
    assert satisfies(found.instance, assumptions)


def test_a_true_claim_stands(language, true_case):
    assumptions, claim = language.case(true_case)
    assert witness(assumptions)
    assert attack(assumptions, claim, budget=30_000) is None


def test_usual_hypotheses_have_a_witness(language, satisfiable_case):
    assumptions = language.assumptions(satisfiable_case)
    assert satisfies(witness(assumptions), assumptions)


def test_contradictory_hypotheses_have_none(language, contradictory_case):
    assert witness(language.assumptions(contradictory_case), budget=30_000) is None


def test_a_missing_term_comes_before_a_false_claim(language):
    assert attack(*language.case("Eq(inv(A), 2 * inv(A))")).verdict == "invalid"


@pytest.mark.parametrize("ratio", ["Dist(u / v, StudentT(1))", "Dist(u / v, FDist(n, 2))"])
def test_the_parts_of_a_heavy_tailed_ratio_keep_their_moments(language, ratio):
    assert attack(*language.case(f"{ratio} => Eq(E(u), E(u))")) is None


def test_a_witness_is_kept_while_it_still_fits(language):
    first = witness(language.assumptions("Rank(U); Gt(n, p)"))
    assert witness(language.assumptions("Rank(U); Gt(n, p); PD(U.T @ U)")) is first
    wider = witness(language.assumptions("Rank(U); Gt(n, p); Gt(p, 3)"))
    assert wider.sizes[language("p")] > 3


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (
            "Rank(X); white => Eq(Var(fit), sigma * K)",
            "fails at n = p = 1, σ = 2, X = [1]: the left side is 4, the right side 2.",
        ),
        ("inv(A)", "A⁻¹ does not exist at n = 1, A = [0]: A is singular."),
        ("Eq(log(sigma + tau / 10**90), log(sigma))", "and they differ by ≈"),
        ("Dist(u, N(0, 4)) => Dist(u, N(0, 1))", "u = z₁, where z₁ ~ N(0, 4): its variance is 4, not 1."),
        ("Orthogonal(A) => Le(tr(A), 9)", "at n = 10, A = a 10×10 matrix with 1 on its diagonal and 0 elsewhere"),
        ("Eq(a, log(3)) => Eq(a, 1)", "at a = log(3): the left side is ≈1.09861, the right side 1."),
        ("Implies(Eq(a**2, 1), Eq(a, 1))", "It is true that a² = 1 at a = −1, but not that a = 1"),
    ],
)
def test_messages(language, line, message):
    assert message in attack(*language.case(line)).message


@pytest.mark.parametrize(
    ("line", "verdict"),
    [
        ("Eq((A + B)**60, A**60 + B**60)", "refuted"),
        ("Eq((A + B)**60, (B + A)**60)", None),
        ("Eq(a**10**9, a)", "refuted"),
        ("Eq(A**10**9, A**10**9 @ I(n))", None),
        ("Eq(E(u**10**9), E(u**10**9) + 0 * a)", None),
        ("Eq(exp(exp(exp(exp(sigma)))), exp(exp(exp(exp(sigma)))) * 1)", None),
        ("Eq(tr(I(10**9)), 1)", "refuted"),
        ("Eq(ones(10**9).T @ ones(10**9), 10**9)", None),
        ("Eq(n, 10**9); white; PD(A) => Eq(Sum(x[i], i), J.T @ x)", None),
        ("Dist(u, Chi(10**9)) => Eq(E(u), 10**9)", None),
    ],
)
def test_huge_inputs_end_within_the_budget(language, line, verdict):
    found = attack(*language.case(line))
    assert (found and found.verdict) == verdict


def test_numbers_that_double_in_length_at_each_level_end_within_the_budget(language):
    term = language("a + sigma")
    for _ in range(150):
        term = term * term + 1
    assert attack([], language("Gt")(term, 0)) is None


def test_results_do_not_depend_on_the_hash_seed(repository):
    script = """
import sys
from tests.refute.conftest import Language, lines_of
from derive.refute.attack import attack
language = Language()
for line in lines_of("false")[::9]:
    print(attack(*language.case(line)).message)
assert "sympy" not in sys.modules and "numpy" not in sys.modules
"""
    command = [sys.executable, "-c", script]
    first, second = (
        subprocess.run(command, cwd=repository, env=os.environ | {"PYTHONHASHSEED": s}, capture_output=True, check=True)
        for s in "12"
    )
    assert first.stdout == second.stdout != b""
