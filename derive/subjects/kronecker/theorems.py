"""Kronecker products and vec."""

from derive.subjects.determinants.syntax import det
from derive.subjects.kronecker.syntax import kron, vec
from derive.subjects.moments.syntax import E
from derive.terms.operators import bracket, tr
from derive.terms.statements import Eq, Ge, Gt
from derive.terms.theorems import Theorem, fixed, random, sizes, whole

k, l, m, n, p, q = sizes("k l m n p q")
A, B, C, D = fixed("A", k, l), fixed("B", m, n), fixed("C", l, p), fixed("D", n, q)
X, Y = fixed("X Y", n, l)
F, U = fixed("F", m, n), random("U", n, m)
r = whole("r")
S, T = fixed("S", m, m), fixed("T", n, n)

mixed_product = Theorem("mixed_product", then=Eq(kron(A, B) * kron(C, D), kron(A * C, B * D)))
vec_of_product = Theorem("vec_of_product", then=Eq(kron(A, B) * vec(X), vec(B * X * A.T)), use="rewrite")
vec_inner_product = Theorem("vec_inner_product", then=Eq(vec(X).T * vec(Y), tr(X.T * Y)), use="rewrite")
trace_of_kron = Theorem("trace_of_kron", then=Eq(tr(kron(S, T)), tr(S) * tr(T)), use="rewrite")
mean_of_trace = Theorem("mean_of_trace", then=Eq(tr(F * E(U)), E(bracket(tr(F * U)))))
power_of_kron = Theorem("power_of_kron", given=[Ge(r, 0)], then=Eq(kron(S, T) ** r, kron(S**r, T**r)))
det_of_kron = Theorem("det_of_kron", then=Eq(det(kron(S, T)), det(S) ** n * det(T) ** m), use="rewrite")
kron_of_semidefinites = Theorem(
    "kron_of_semidefinites", given=[Ge(S, 0), Ge(T, 0)], then=Ge(kron(S, T), 0), use="backward", derived=True
)
kron_of_definites = Theorem(
    "kron_of_definites", given=[Gt(S, 0), Gt(T, 0)], then=Gt(kron(S, T), 0), use="backward", derived=True
)
