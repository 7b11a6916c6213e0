"""What makes an inverse or a pseudo-inverse."""

from derive.terms.nodes import Term
from derive.terms.operators import I, inv, pinv
from derive.terms.statements import Eq, InColumnSpace, Statement, Symmetric
from derive.terms.theorems import Theorem, fixed, sizes

m, n, p = sizes("m n p")
A, B = fixed("A B", n, n)
X, G, V = fixed("X", m, n), fixed("G", n, m), fixed("V", m, p)


def _penrose(inverse: Term) -> list[Statement]:
    return [Eq(X * inverse * X, X), Eq(inverse * X * inverse, inverse), Symmetric(X * inverse), Symmetric(inverse * X)]


penrose_equations = [Theorem(f"penrose_{k}", then=equation) for k, equation in enumerate(_penrose(pinv(X)), 1)]
pseudo_inverse_is_unique = Theorem("pseudo_inverse_is_unique", given=_penrose(G), then=Eq(pinv(X), G), derived=True)
inverse_is_unique = Theorem("inverse_is_unique", given=[Eq(A * B, I(n))], then=Eq(inv(A), B), derived=True)
projection_fixes = Theorem("projection_fixes", given=[InColumnSpace(V, X)], then=Eq(X * pinv(X) * V, V), derived=True)
