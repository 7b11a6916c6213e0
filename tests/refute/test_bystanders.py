"""A counterexample meets the assumptions that have nothing to do with its claim, too."""

from derive import Eq, FullColumnRank, Gt, Handout, PositiveDefinite, tr
from derive.refute.attack import attack
from derive.refute.judge import holds


def declared():
    doc = Handout("A test")
    n, p = doc.dims("n p")
    return n, p, *doc.matrix("A B U", n, n), doc.matrix("X", n, p)


def test_a_counterexample_meets_every_assumption():
    n, p, A, B, U, X = declared()
    assumptions = [PositiveDefinite(U), Eq(tr(U), 7), FullColumnRank(X), Gt(p, 2)]
    found = attack(assumptions, Eq(A @ B, B @ A))
    assert found.verdict == "refuted" and found.instance.sizes[n] >= 3
    assert all(holds(each, found.instance.environment()) for each in assumptions)


def test_an_assumption_about_other_matrices_can_fix_a_size():
    n, _, A, B, U, _ = declared()
    only_if_n_is_one = [Eq(U, U @ U), PositiveDefinite(U), Eq(tr(U), 1)]
    assert attack(only_if_n_is_one, Eq(A @ B, B @ A)) is None
