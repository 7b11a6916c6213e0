"""Definiteness, from its definition."""

from collections.abc import Callable

from derive.kernel.context import Context, provided
from derive.kernel.facts import Claim, Fact, aside, rule
from derive.kernel.letters import declared
from derive.kernel.polynomials import Poly, require
from derive.terms.nodes import Symbol
from derive.terms.sizes import ONE


@rule
def positive_form(k: Context, poly: Poly, show: Callable[[Context, Poly], Fact]) -> Claim:
    """A constant symmetric A is definite if x'Ax > 0 for a new symbol x, of which only x ≠ 0 is supposed."""
    provided(not poly.random, "a random matrix, which may fail each x on a different null set")
    k.need_equal(poly, poly.T)
    column = declared(Symbol("x", "constant", (poly.shape[0], ONE)))
    fact = k.supposing(("injective", column), lambda inner: aside(show, inner, column))
    require((fact.kind, *fact.args) == ("definite", column.T * poly * column), "it must be shown that x'Ax > 0")
    return "definite", poly
