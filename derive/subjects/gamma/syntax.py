"""The gamma law."""

from typing import Any

from derive.subjects.laws.syntax import all_positive, all_scalars, not_negative
from derive.terms.nodes import as_term
from derive.terms.notation import Named
from derive.terms.registry import LawFamily
from derive.terms.statements import Law

__all__ = ["GammaDist"]


def GammaDist(shape: Any, rate: Any) -> Law:
    """The gamma law, with mean `shape / rate`."""
    return Law("gamma", (as_term(shape), as_term(rate)))


GAMMA = LawFamily(
    name="gamma",
    fits=all_scalars,
    exists=all_positive,
    support=not_negative,
    has_all_moments=True,
    notation=Named("Gamma", also=("Ga",)),
)
