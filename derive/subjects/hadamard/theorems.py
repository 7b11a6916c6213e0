"""The entrywise product. Of columns, rows and matrices of rank one it is an ordinary product."""

from derive.subjects.hadamard.syntax import hadamard
from derive.subjects.kronecker.syntax import vec
from derive.subjects.rank.syntax import rank
from derive.subjects.sums.syntax import Sum, diag, dots
from derive.terms.operators import I, tr
from derive.terms.statements import Eq, Ge, Gt, Le
from derive.terms.theorems import Theorem, fixed, indices, sizes

m, n = sizes("m n")
i = indices("i", n)
A, B, C = fixed("A B C", m, n)
S, T = fixed("S T", n, n)
u, w = fixed("u w", m)
v = fixed("v", n)

hadamard_of_columns = Theorem("hadamard_of_columns", then=Eq(hadamard(u, w), diag(u) * w), use="rewrite")
hadamard_of_rows = Theorem("hadamard_of_rows", then=Eq(hadamard(u.T, w.T), w.T * diag(u)), use="rewrite")
hadamard_by_outer_product = Theorem(
    "hadamard_by_outer_product", then=Eq(hadamard(A, u * v.T), diag(u) * A * diag(v)), use="rewrite"
)
outer_product_by_hadamard = Theorem(
    "outer_product_by_hadamard", then=Eq(hadamard(u * v.T, A), diag(u) * A * diag(v)), use="rewrite"
)
hadamard_by_identity = Theorem(
    "hadamard_by_identity", then=Eq(hadamard(S, I(n)), diag(dots(S[i, i], i))), use="rewrite"
)
identity_by_hadamard = Theorem(
    "identity_by_hadamard", then=Eq(hadamard(I(n), S), diag(dots(S[i, i], i))), use="rewrite"
)
trace_of_hadamard = Theorem("trace_of_hadamard", then=Eq(tr(hadamard(S, T)), Sum(S[i, i] * T[i, i], i)), use="rewrite")
hadamard_form = Theorem(
    "hadamard_form", then=Eq(u.T * (hadamard(A, B) * v), tr(diag(u) * A * diag(v) * B.T)), use="rewrite"
)

hadamard_commutes = Theorem("hadamard_commutes", then=Eq(hadamard(A, B), hadamard(B, A)), use="equation")
hadamard_transposes = Theorem("hadamard_transposes", then=Eq(hadamard(A, B).T, hadamard(A.T, B.T)), use="equation")
hadamard_associates = Theorem(
    "hadamard_associates", then=Eq(hadamard(hadamard(A, B), C), hadamard(A, hadamard(B, C))), use="equation"
)
hadamard_under_trace = Theorem(
    "hadamard_under_trace", then=Eq(tr(A.T * hadamard(B, C)), tr(B.T * hadamard(A, C))), use="equation"
)

schur_product = Theorem("schur_product", given=[Ge(S, 0), Ge(T, 0)], then=Ge(hadamard(S, T), 0), use="backward")
strict_schur_product = Theorem(
    "strict_schur_product", given=[Gt(S, 0), Gt(T, 0)], then=Gt(hadamard(S, T), 0), use="backward"
)
rank_of_hadamard = Theorem("rank_of_hadamard", then=Le(rank(hadamard(A, B)), rank(A) * rank(B)), use="hint")
vec_of_hadamard = Theorem("vec_of_hadamard", then=Eq(vec(hadamard(A, B)), hadamard(vec(A), vec(B))), use="rewrite")
