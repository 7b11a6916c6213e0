"""The semidefinite root."""

from derive.subjects.roots.syntax import sqrt
from derive.terms.statements import Eq, Ge, Gt
from derive.terms.theorems import Theorem, fixed, sizes

n = sizes("n")
A, B = fixed("A B", n, n)

root_squares = Theorem("root_squares", given=[Ge(A, 0)], then=Eq(sqrt(A) * sqrt(A), A))
root_is_unique = Theorem("root_is_unique", given=[Eq(B * B, A), Ge(B, 0)], then=Eq(sqrt(A), B))
monotone_root = Theorem("monotone_root", given=[Ge(B, 0), Ge(A, B)], then=Ge(sqrt(A), sqrt(B)))
strictly_monotone_root = Theorem(
    "strictly_monotone_root", given=[Ge(B, 0), Gt(A, B)], then=Gt(sqrt(A), sqrt(B)), derived=True
)
