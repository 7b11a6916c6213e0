"""Square roots and lengths."""

from fractions import Fraction
from typing import Any

from derive.terms.nodes import Term, unwrapped
from derive.terms.notation import OWN
from derive.terms.operators import Differential, applied, tr
from derive.terms.registry import Growth, Operator, always
from derive.terms.shapes import need_square, scalar
from derive.terms.statements import PositiveSemidefinite

__all__ = ["norm", "sqrt"]


def sqrt(term: Any) -> Term:
    """The symmetric positive semidefinite root."""
    return applied("sqrt", term)


def norm(term: Any) -> Term:
    """The Euclidean norm of a column, the Frobenius norm of a matrix."""
    return applied("norm", term)


def squared_norm(term: Term) -> Term:
    return tr(term.T * term)


def _rational(term: Term) -> Fraction | None:
    """The number, if the term is written as one: a numeral, with a sign or over another."""
    term = unwrapped(term)
    if term.op == "number":
        return Fraction(term.data)
    parts = [_rational(arg) for arg in term.args] if term.op in ("neg", "div") else []
    if not parts or not (parts[0] and parts[-1]):
        return None
    return -parts[0] if term.op == "neg" else parts[0] / parts[-1]


def as_power_of_root(base: Term, exponent: Term) -> Term | None:
    """A^(k/2), for an odd k, is the kth power of the root."""
    number = _rational(exponent)
    return sqrt(base) ** number.numerator if number and number.denominator == 2 else None


def _norm_rule(d: Differential, term: Term) -> Term:
    """A squared length is its own norm, so that is smooth even at 0."""
    inner = unwrapped(term)
    is_square = inner.op == "mul" and inner.is_scalar and unwrapped(inner.args[0]) is unwrapped(inner.args[1]).T
    return d(term) if is_square else tr(term.T * d(term)) / norm(term)


ROOT = Operator(
    name="sqrt",
    shape=lambda A: need_square(A, "sqrt"),
    exists=lambda A: [PositiveSemidefinite(A)],
    binds=None,
    linear=(),
    derivative=lambda d, s: d(s) / (2 * sqrt(s)) if s.is_scalar else None,
    growth=Growth.BOUNDED_BY_POLYNOMIAL,
    continuous=False,
    notation=OWN,
    sympy=OWN,
)
NORM = Operator(
    name="norm",
    shape=scalar,
    exists=always,
    binds=None,
    linear=(),
    derivative=_norm_rule,
    growth=Growth.BOUNDED_BY_POLYNOMIAL,
    continuous=True,
    notation=OWN,
    sympy=OWN,
)
