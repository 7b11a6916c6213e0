"""The Loewner order, beyond what `kernel/theorems.py` has."""

from derive.terms.operators import pinv, tr
from derive.terms.statements import Eq, Ge, Gt, Le
from derive.terms.theorems import Theorem, fixed, sizes

n, p = sizes("n p")
a, b = fixed("a b")
A, B = fixed("A B", n, n)
U, V = fixed("U V", n, p)

antisymmetry = Theorem("antisymmetry", given=[Ge(A, 0), Le(A, 0)], then=Eq(A, 0), derived=True)
vanishing_form = Theorem("vanishing_form", given=[Ge(A, 0), Le(tr(U.T * A * U), 0)], then=Eq(A * U, 0))
trace_of_semidefinites = Theorem("trace_of_semidefinites", given=[Ge(A, 0), Ge(B, 0)], then=Ge(tr(A * B), 0))
trace_of_definites = Theorem("trace_of_definites", given=[Gt(A, 0), Gt(B, 0)], then=Gt(tr(A * B), 0), derived=True)
bounded_by_trace = Theorem(
    "bounded_by_trace", given=[Ge(A, 0), Ge(B, 0), Eq(B * pinv(B) * A, A)], then=Le(A, tr(pinv(B) * A) * B)
)
by_squares = Theorem("by_squares", given=[Ge(a, 0), Ge(a * a, b * b)], then=Ge(a, b), derived=True)
strictly_by_squares = Theorem("strictly_by_squares", given=[Ge(a, 0), Gt(a * a, b * b)], then=Gt(a, b), derived=True)
cauchy_schwarz = Theorem(
    "cauchy_schwarz",
    given=[Ge(A, 0)],
    then=Le(tr(U.T * A * V) * tr(U.T * A * V), tr(U.T * A * U) * tr(V.T * A * V)),
    derived=True,
)
