"""Statements about every value and every outcome. `meaning.py` says what they mean."""

from typing import Any

from derive.terms.nodes import need_free_to_vary
from derive.terms.notation import OWN
from derive.terms.operators import as_variable
from derive.terms.registry import Predicate, unchecked
from derive.terms.statements import Statement, as_statement, of_values

__all__ = ["AlmostSurely", "ForAll"]


def ForAll(variable: Any, statement: Any) -> Statement:
    """The statement holds at every value of the declared symbol."""
    return Statement("forall", (as_variable(variable), as_statement(statement)))


def AlmostSurely(statement: Any) -> Statement:
    """The statement holds with probability 1, which is true at every outcome or at none."""
    return Statement("almost_surely", (as_statement(statement),))


FOR_ALL = of_values("forall", need_free_to_vary, OWN, closed=False)
EVERY = of_values("every", unchecked, OWN, closed=False)
ALMOST_SURELY = Predicate(name="almost_surely", fits=unchecked, of_laws=True, closed=False, meaning=None, notation=OWN)
OUTCOMES = Predicate(name="outcomes", fits=unchecked, of_laws=True, closed=False, meaning=None, notation=OWN)
