"""The letter `commutation`. Its data is the shape of the matrices that it transposes."""

from __future__ import annotations

from derive.kernel.facts import identity_rule
from derive.kernel.letters import KINDS, LetterKind, made
from derive.kernel.lowering import VALUE_RULES, size_of
from derive.kernel.polynomials import Poly, identity
from derive.terms.sizes import ONE, Size


@identity_rule
def commutation_identities(rows: Size, columns: Size) -> Poly:
    """K(m, 1) = K(1, m) = I, and K(m, n)' = K(n, m)."""
    if ONE in (rows, columns):
        return identity(rows * columns)
    if repr(columns) < repr(rows):
        return commutation_identities(columns, rows).T
    return made("commutation", (rows * columns,) * 2, data=(rows, columns), symmetric=rows is columns).poly


KINDS["commutation"] = LetterKind("function", bounded=True, rebuild=None)
VALUE_RULES["commutation"] = lambda lowering, term, values: commutation_identities(
    *(size_of(size, values) for size in term.args)
)
