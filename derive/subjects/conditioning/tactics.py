"""When to condition, and on what."""

from derive.kernel.polynomials import Letter
from derive.search.hooks import READ
from derive.subjects.conditioning import averaging, finding, goals  # noqa: F401  (they enter their own tactics)
from derive.subjects.conditioning.fields import (
    UNCONDITIONAL,
)
from derive.terms.nodes import Term


@READ(*UNCONDITIONAL)
def _as_term(reader: object, letter: Letter, args: list[Term]) -> Term:
    if letter.data == 2 and args[0] is args[1]:
        return Term("var_given", tuple(args[1:]), 1)
    return Term("cov_given" if letter.data == 2 else "mean_given", tuple(args), letter.data)
