"""Means, variances and covariances."""

from typing import Any

from derive.terms.nodes import Term
from derive.terms.notation import OWN, Named
from derive.terms.operators import Differential, applied
from derive.terms.registry import BY_LINEARITY, BY_RULE, Growth, Operator
from derive.terms.shapes import like_first, need_column
from derive.terms.sizes import Shape

__all__ = ["Cov", "E", "Var"]


def E(term: Any) -> Term:
    """The expectation."""
    return applied("mean", term)


def Var(column: Any) -> Term:
    """The variance of a number, the covariance matrix of a column."""
    return applied("var", column)


def Cov(left: Any, right: Any = None) -> Term:
    """The covariance of two columns, or of one with itself."""
    return applied("cov", left) if right is None else applied("cov", left, right)


def _covariance_shape(*columns: Term) -> Shape:
    lengths = [need_column(column, "a variance or covariance") for column in columns]
    return lengths[0], lengths[-1]


def _covariance_rule(d: Differential, *columns: Term) -> Term:
    return Cov(d(columns[0]), columns[-1]) + Cov(columns[0], d(columns[-1]))


def _moment(name: str, **fields: Any) -> Operator:
    """It exists if its integral converges, which is the rule's to show."""
    return Operator(name=name, exists=BY_RULE, binds="chance", growth=Growth.POLYNOMIAL, continuous=False, **fields)


MEAN = _moment(
    "mean",
    shape=like_first,
    linear=(0,),
    derivative=BY_LINEARITY,
    notation=Named("E", also=(r"\mathbb{E}", r"\mathcal{E}")),
    sympy=OWN,
)
VARIANCE = _moment(
    "var",
    shape=_covariance_shape,
    linear=(),
    derivative=_covariance_rule,
    notation=Named("Var", also=("var", "V", r"\mathbb{V}")),
    sympy=OWN,
)
# It takes one column or two.
COVARIANCE = _moment(
    "cov",
    shape=_covariance_shape,
    linear=(),
    derivative=_covariance_rule,
    notation=Named("Cov", also=("cov",)),
    sympy=OWN,
)
