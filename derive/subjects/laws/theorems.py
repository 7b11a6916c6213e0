"""The χ², t and F laws, and what independence gives."""

from collections.abc import Container
from math import prod
from typing import Any

from derive.subjects.laws.syntax import ChiSquared, Dist, FDist, Independent, Normal, StudentT
from derive.subjects.moments.syntax import E, Var
from derive.subjects.powers.syntax import exp
from derive.subjects.roots.syntax import sqrt
from derive.terms.nodes import Term
from derive.terms.operators import bracket, tr
from derive.terms.statements import Eq, Ge, Gt, Ne, Statement, Symmetric
from derive.terms.theorems import Theorem, fixed, random, sizes

m, n = sizes("m n")
j, k, a, c = fixed("j k a c")
A, S = fixed("A S", n, n)
b = fixed("b", n)
u, v = random("u v")
w, y, U = random("w", n), random("y", m), random("U", m, n)
NORMAL = Dist(u, Normal(E(u), Var(u)))
CHI_SQUARED, STUDENT, FISHER = Dist(u, ChiSquared(k, a)), Dist(u, StudentT(k)), Dist(u, FDist(j, k))

independent_are_uncorrelated = Theorem(
    "independent_are_uncorrelated", given=[Independent(w, y)], then=Eq(E(w * y.T), E(w) * E(y).T)
)
mean_of_product = Theorem("mean_of_product", given=[Independent(U, v)], then=Eq(E(U * v), E(U) * E(v)), shows_mean=True)
bounded_normal = Theorem("bounded_normal", given=[NORMAL, Ge(u, 0)], then=Eq(Var(u), 0))
moment_generating_function = Theorem(
    "moment_generating_function", given=[NORMAL], then=Eq(E(exp(u)), exp(bracket(E(u) + Var(u) / 2))), shows_mean=True
)

_STEP = bracket(S * A)
quadratic_form = Theorem(
    "quadratic_form",
    given=[
        Dist(w, Normal(0, Var(w))),
        Eq(S, Var(w)),
        Symmetric(A),
        Eq(bracket(_STEP * _STEP) * S, _STEP * S),
        Eq(bracket(_STEP * S) * b, S * b),
        Gt(tr(_STEP), 0),
    ],
    then=Dist(w.T * A * w + 2 * (b.T * w) + bracket(b.T * S) * b, ChiSquared(tr(_STEP), bracket(b.T * S) * b)),
)
sum_of_chi_squares = Theorem(
    "sum_of_chi_squares",
    given=[CHI_SQUARED, Dist(v, ChiSquared(j, c)), Independent(u, v)],
    then=Dist(u + v, ChiSquared(k + j, a + c)),
)
student_ratio = Theorem(
    "student_ratio",
    given=[Dist(u, Normal(0, 1)), Dist(v, ChiSquared(k)), Independent(u, v)],
    then=Dist(u / bracket(sqrt(bracket(v / k))), StudentT(k)),
)
fisher_ratio = Theorem(
    "fisher_ratio",
    given=[Dist(u, ChiSquared(j)), Dist(v, ChiSquared(k)), Independent(u, v)],
    then=Dist(u / j / v * k, FDist(j, k)),
)

chi_squared_is_positive = Theorem("chi_squared_is_positive", given=[CHI_SQUARED], then=Gt(u, 0), use="forward")
fisher_is_positive = Theorem("fisher_is_positive", given=[FISHER], then=Gt(u, 0), use="forward")
student_is_nonzero = Theorem("student_is_nonzero", given=[STUDENT], then=Ne(u, 0), derived=True)
related_laws = {
    "t": (
        Theorem("student_is_symmetric", given=[STUDENT], then=Dist(-u, StudentT(k))),
        Theorem("square_of_student", given=[STUDENT], then=Dist(u * u, FDist(1, k))),
    ),
    "f": (Theorem("reciprocal_of_fisher", given=[FISHER], then=Dist(1 / u, FDist(k, j))),),
}


def _moments(
    law: str, given: Statement, orders: list[tuple[list[Statement], Any]], derived: Container[int] = ()
) -> list[Theorem]:
    """Those of order 1, 2 and so on, each with its conditions."""
    return [
        Theorem(
            f"{law}_moment_{order}",
            given=[given, *needs],
            then=Eq(E(prod([u] * (order - 1), start=u)), value),
            shows_mean=True,
            derived=order in derived,
        )
        for order, (needs, value) in enumerate(orders, 1)
    ]


def _fisher_moment(order: int) -> Term:
    factors = (k * (j + even) / (j * (k - (even + 2))) for even in range(2, 2 * order, 2))
    moment: Term = prod(factors, start=k / (k - 2))
    return moment


# The first four cumulants of a χ².
k1, k2, k3, k4 = k + a, 2 * (k + 2 * a), 8 * (k + 3 * a), 48 * (k + 4 * a)
moments = {
    "chi2": _moments(
        "chi_squared",
        CHI_SQUARED,
        [
            ([], k1),
            ([], k2 + k1 * k1),
            ([], k3 + 3 * k1 * k2 + k1 * k1 * k1),
            ([], k4 + 4 * k1 * k3 + 3 * k2 * k2 + 6 * k1 * k1 * k2 + k1 * k1 * k1 * k1),
        ],
    ),
    "t": _moments(
        "student",
        STUDENT,
        [([Gt(k, 1)], 0), ([Gt(k, 2)], k / (k - 2)), ([Gt(k, 3)], 0), ([Gt(k, 4)], 3 * k / (k - 2) * k / (k - 4))],
        derived=(2, 4),
    ),
    "f": _moments("fisher", FISHER, [([Gt(k, 2 * order)], _fisher_moment(order)) for order in range(1, 5)]),
}
mean_of_reciprocal = Theorem(
    "mean_of_reciprocal", given=[Dist(u, ChiSquared(k)), Gt(k, 2)], then=Eq(E(1 / u), 1 / (k - 2)), shows_mean=True
)
mean_of_reciprocal_root = Theorem(
    "mean_of_reciprocal_root",
    given=[Dist(u, ChiSquared(k)), Gt(k, 1)],
    then=Eq(E(bracket(1 / sqrt(u))), E(sqrt(u)) / (k - 1)),
    shows_mean=True,
)
