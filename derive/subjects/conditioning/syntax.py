"""What `given=` makes of a moment. The data of each is the number of its arguments that stand before the bar."""

from typing import Any

from derive.subjects.moments.syntax import Cov, covariance_shape
from derive.terms.nodes import Term
from derive.terms.notation import Pattern
from derive.terms.operators import Differential
from derive.terms.registry import BY_RULE, Growth, Operator
from derive.terms.shapes import like_first
from derive.terms.sizes import Shape


def _covariance_shape(*terms: Term, data: int) -> Shape:
    return covariance_shape(*terms[:data])


def _mean_rule(d: Differential, term: Term, *given: Term, data: int) -> Term | None:
    return None if any(map(d.varies, given)) else Term("mean_given", (d(term), *given), data)


def _covariance_rule(d: Differential, *terms: Term, data: int) -> Term | None:
    left, right, given = terms[0], terms[data - 1], terms[data:]
    return None if any(map(d.varies, given)) else Cov(d(left), right, given=given) + Cov(left, d(right), given=given)


def _conditional(moment: str, **fields: Any) -> Operator:
    """It exists if its integral converges almost surely, which is the rule's to show."""
    notation = Pattern(
        rf"\name{{{moment}}}(#1... \mid #2...)", parts=lambda *terms, data: (terms[:data], terms[data:]), read=None
    )
    return Operator(
        name=f"{moment}_given",
        exists=BY_RULE,
        binds="chance given",
        growth=Growth.POLYNOMIAL,
        continuous=False,
        notation=notation,
        sympy=None,
        **fields,
    )


MEAN = _conditional("mean", shape=like_first, linear=(0,), derivative=_mean_rule)
VARIANCE = _conditional("var", shape=_covariance_shape, linear=(), derivative=_covariance_rule)
COVARIANCE = _conditional("cov", shape=_covariance_shape, linear=(), derivative=_covariance_rule)
