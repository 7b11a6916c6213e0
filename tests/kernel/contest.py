"""Putting a statement to the refuter, together with the slightly stronger ones that show that it was in earnest."""

from fractions import Fraction

from derive import *
from derive.refute.attack import attack
from derive.terms.statements import Law

BUDGET = 20_000
LITTLE = Fraction(1, 10)


def objection(given, claim):
    """What the refuter finds against a statement, or against the existence of a term."""
    found = attack(given, claim, BUDGET)
    return found and f"{found.verdict}: {found.message}"


def _off_by_little(term):
    return term + LITTLE * ones(term.shape[0]) * ones(term.shape[1]).T


def _with_margin(larger, smaller):
    return Ge(larger, smaller + 10 * I(larger.shape[0]))


def _other_laws(term, law):
    *first, last = law.args
    return [Dist(term, Law(law.op, (*first, last + I(last.shape[0])))), Dist(2 * term, law)]


_STRONGER = {
    "eq": lambda left, right: [Eq(left, _off_by_little(right))],
    "ge": lambda left, right: [Gt(left, right)],
    "le": lambda left, right: [Lt(left, right)],
    "gt": lambda left, right: [_with_margin(left, right)],
    "lt": lambda left, right: [_with_margin(right, left)],
    "ne": lambda left, right: [_with_margin(norm(left - right) ** 2, 0)],
    "semidefinite": lambda A: [PositiveDefinite(A)],
    "definite": lambda A: [_with_margin(A, 0 * A)],
    "invertible": lambda A: [_with_margin(A.T * A, 0 * A)],
    "column_rank": lambda A: [_with_margin(A.T * A, 0 * A.T * A)],
    "row_rank": lambda A: [_with_margin(A * A.T, 0 * A * A.T)],
    "symmetric": lambda A: [Eq(A.T, _off_by_little(A))],
    "idempotent": lambda A: [Eq(A * A, _off_by_little(A))],
    "orthogonal": lambda A: [Orthogonal(_off_by_little(A))],
    "in_span": lambda V, A: [InColumnSpace(_off_by_little(V), A)],
    "whole": lambda a: [Whole(a + LITTLE)],
    "dist": _other_laws,
    "independent": lambda first, *rest: [Independent(first, block([[vec(each)] for each in (first, *rest)]))],
}


def stronger(statement):
    """Statements that say a little more, or something a little different. A compound one has none."""
    return _STRONGER[statement.op](*statement.args) if statement.op in _STRONGER else []
