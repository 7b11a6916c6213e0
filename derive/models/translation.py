"""The model's SymPy formulas as terms of a handout, in its letters and with the names that it defines.

Each formula crosses the border once, over placeholders. What is put in their place is up to `LinearModel`.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from derive.models import least_squares, linear
from derive.subjects.moments.syntax import Cov, E, Var
from derive.sympy_border.inward import from_sympy, statement_from_sympy
from derive.sympy_border.symbols import Placeholders
from derive.terms.errors import UsageError
from derive.terms.nodes import Node, Symbol, Term, is_from_sympy
from derive.terms.substitute import Substitution

# The parts that a handout writes as a letter or a name. X comes first, so that n and p are known as sizes.
_LETTERS = ("X", "n", "p", "Y", "beta", "epsilon", "sigma", "b")
_NAMES = ("RSS", "beta_hat", "H", "Y_hat", "e", "SSR", "degrees_of_freedom", "MSE")
_PLACEHOLDERS = Placeholders()
_MOMENTS: dict[str, Callable[..., Term]] = {"mean": E, "var": Var, "cov": Cov}


class Translation(Substitution):
    """`term_for` gives the handout's term for each role that it meets. With `given`, moments are conditional."""

    def __init__(self, term_for: Callable[[str], Term], given: Term | None = None) -> None:
        super().__init__({})
        self._term_for, self._roles, self._given = term_for, _roles(), given

    def formula(self, name: str) -> Any:
        """One of the model's own. If it has a name in the handout, this is the definition of that name."""
        return self._above(_general(name))

    def expression(self, value: Any) -> Any:
        """Any SymPy expression or relation in the model's symbols."""
        if not is_from_sympy(value):
            raise UsageError(f"translate takes a SymPy formula, such as least_squares.H, and {value!r} is not one")
        return self(_read(value, Placeholders(_PLACEHOLDERS.names)))

    def __call__(self, node: Any) -> Any:
        role = self._roles.get(node)
        found = self._term_for(role) if role else super().__call__(node)
        if self._given is None or role or node.op not in _MOMENTS:
            return found
        return _MOMENTS[node.op](*found.args, given=self._given)

    def other(self, symbol: Symbol) -> Term:
        raise UsageError(f"{symbol} is not one of the symbols in derive.models.linear, nor the b of least_squares")


@cache
def _roles() -> dict[Node, str]:
    return {_general(role): role for role in (*_LETTERS, *_NAMES)}


@cache
def _general(name: str) -> Node:
    formula = getattr(linear if hasattr(linear, name) else least_squares, name)
    return _read(formula() if name == "intercept" else formula, _PLACEHOLDERS)


def _read(value: Any, placeholders: Placeholders) -> Node:
    with placeholders.in_use():
        is_statement = getattr(value, "is_Relational", False) or getattr(value, "is_Boolean", False)
        return statement_from_sympy(value) if is_statement else from_sympy(value)
