"""Means, variances and covariances."""

from typing import Any

from derive.terms.errors import UsageError
from derive.terms.nodes import Term, as_term, number
from derive.terms.notation import OWN, Named, Pattern
from derive.terms.operators import Differential, applied
from derive.terms.registry import BY_LINEARITY, BY_RULE, Growth, Operator, Predicate
from derive.terms.shapes import Misfit, like_first, need_column, need_scalar
from derive.terms.sizes import Shape
from derive.terms.statements import Statement, about

__all__ = ["Cov", "E", "HasMoments", "Var"]


def E(term: Any, *, given: Any = None) -> Term:
    """The expectation; with `given`, a term or a list of terms, the conditional one."""
    return _maybe_given("mean", [term], given)


def Var(column: Any, *, given: Any = None) -> Term:
    """The variance of a number, the covariance matrix of a column."""
    return _maybe_given("var", [column], given)


def Cov(left: Any, right: Any = None, *, given: Any = None) -> Term:
    """The covariance of two columns, or of one with itself."""
    return _maybe_given("cov", [left] if right is None else [left, right], given)


def HasMoments(term: Any, order: Any) -> Statement:
    """The mean of its norm to this power is finite."""
    return about("has_moments", term, order)


def given_terms(given: Any) -> tuple[Term, ...]:
    """What `given=` holds: a term, or a list of them."""
    listed = given if isinstance(given, list | tuple) else [given]
    if not listed or any(isinstance(each, Statement | bool) for each in listed):
        raise UsageError("given= takes a term or a list of terms, as in given=[X, z]; it does not take an event")
    return tuple(map(as_term, listed))


def _maybe_given(op: str, terms: list[Any], given: Any) -> Term:
    if given is None:
        return applied(op, *terms)
    return Term(f"{op}_given", (*map(as_term, terms), *given_terms(given)), len(terms))


def covariance_shape(*columns: Term) -> Shape:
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
    shape=covariance_shape,
    linear=(),
    derivative=_covariance_rule,
    notation=Named("Var", also=("var", "V", r"\mathbb{V}")),
    sympy=OWN,
)
# It takes one column or two.
COVARIANCE = _moment(
    "cov",
    shape=covariance_shape,
    linear=(),
    derivative=_covariance_rule,
    notation=Named("Cov", also=("cov",)),
    sympy=OWN,
)


def _order_fits(term: Term, order: Term) -> None:
    need_scalar(order, "the order of a moment")
    if order.random or (order.op == "number" and order.data <= 0):
        raise Misfit(f"the order of a moment must be fixed and positive, and {order} is not")


def absolute_power(term: Term, order: Term) -> Term:
    """What has a mean if the term has moments of this order."""
    length = applied("norm", term)
    return length if order is number(1) else length**order


HAS_MOMENTS = Predicate(
    name="has_moments",
    fits=_order_fits,
    of_laws=True,
    closed=False,
    meaning=None,
    notation=Pattern(r"\name{mean}(#1) < \infty", parts=lambda *terms: [absolute_power(*terms)], read=None),
)
