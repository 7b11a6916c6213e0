"""The gamma law, and the gamma function."""

from typing import Any

from derive.subjects.laws.syntax import all_positive, all_scalars, not_negative
from derive.terms.nodes import Term, as_term
from derive.terms.notation import Named, Pattern
from derive.terms.operators import applied
from derive.terms.registry import Growth, LawFamily, Operator
from derive.terms.shapes import scalar_of_scalar
from derive.terms.statements import Law

__all__ = ["GammaDist", "digamma", "gamma_function", "trigamma"]


def GammaDist(shape: Any, rate: Any) -> Law:
    """The gamma law, with mean `shape / rate`."""
    return Law("gamma", (as_term(shape), as_term(rate)))


def gamma_function(scalar: Any) -> Term:
    """Γ(s), for s > 0."""
    return applied("gamma_function", scalar)


def digamma(scalar: Any) -> Term:
    """ψ(s), the derivative of log Γ(s), for s > 0."""
    return applied("digamma", scalar)


def trigamma(scalar: Any) -> Term:
    """The derivative of ψ(s), for s > 0."""
    return applied("trigamma", scalar)


def _of_positive(name: str, **fields: Any) -> Operator:
    return Operator(
        name=name,
        shape=scalar_of_scalar(name),
        exists=all_positive,
        binds=None,
        linear=(),
        growth=Growth.UNBOUNDED,
        continuous=False,
        **fields,
    )


GAMMA = LawFamily(
    name="gamma",
    fits=all_scalars,
    exists=all_positive,
    support=not_negative,
    has_all_moments=True,
    notation=Named("Gamma", also=("Ga", "Gam")),
)
GAMMA_FUNCTION = _of_positive(
    "gamma_function",
    derivative=lambda d, s: gamma_function(s) * digamma(s) * d(s),
    notation=Pattern(r"\Gamma(#1)", read=gamma_function, instead=r"\operatorname{gamma}(#1)"),
    sympy="gamma",
)
DIGAMMA = _of_positive(
    "digamma",
    derivative=lambda d, s: trigamma(s) * d(s),
    notation=Pattern(r"\psi(#1)", read=digamma, instead=r"\operatorname{digamma}(#1)"),
    sympy=None,
)
TRIGAMMA = _of_positive("trigamma", derivative=None, notation=Named("trigamma"), sympy=None)
