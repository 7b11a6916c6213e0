"""Means keep order."""

from derive.subjects.moments.syntax import E, Var
from derive.terms.operators import bracket, tr
from derive.terms.statements import Eq, Ge, Gt, Le
from derive.terms.theorems import Theorem, random, sizes

m, n = sizes("m n")
U, S = random("U", m, n), random("S", n, n)
u = random("u", n)

mean_of_zero = Theorem("mean_of_zero", given=[Eq(U, 0)], then=Eq(E(U), 0), derived=True)
mean_of_semidefinite = Theorem("mean_of_semidefinite", given=[Ge(S, 0)], then=Ge(E(S), 0), use="backward")
mean_of_definite = Theorem("mean_of_definite", given=[Gt(S, 0)], then=Gt(E(S), 0), use="backward")
variance_is_semidefinite = Theorem("variance_is_semidefinite", then=Ge(Var(u), 0))
vanishing_mean_square = Theorem("vanishing_mean_square", given=[Le(E(bracket(tr(U.T * U))), 0)], then=Eq(U, 0))
