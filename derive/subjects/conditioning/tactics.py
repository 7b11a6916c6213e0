"""Conditional moments, read back as terms."""

from derive.kernel.polynomials import Letter
from derive.search.hooks import READ
from derive.terms.nodes import Term


@READ("mean_given", "var_given", "cov_given")
def _as_term(reader: object, letter: Letter, args: list[Term]) -> Term:
    return Term(letter.kind, tuple(args), letter.data)
