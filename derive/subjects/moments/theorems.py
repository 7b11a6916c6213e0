"""Means keep order."""

from derive.subjects.moments.syntax import E, Var
from derive.subjects.powers.syntax import exp, log
from derive.subjects.roots.syntax import norm, sqrt
from derive.terms.operators import bracket, inv, tr
from derive.terms.statements import Eq, Ge, Gt, Le
from derive.terms.theorems import Theorem, random, sizes

m, n = sizes("m n")
U, S = random("U", m, n), random("S", n, n)
u, v = random("u", n), random("v")

mean_of_zero = Theorem("mean_of_zero", given=[Eq(U, 0)], then=Eq(E(U), 0), derived=True)
mean_of_semidefinite = Theorem("mean_of_semidefinite", given=[Ge(S, 0)], then=Ge(E(S), 0), use="backward")
mean_of_definite = Theorem("mean_of_definite", given=[Gt(S, 0)], then=Gt(E(S), 0), use="backward")
variance_is_semidefinite = Theorem("variance_is_semidefinite", then=Ge(Var(u), 0))
vanishing_mean_square = Theorem("vanishing_mean_square", given=[Le(E(bracket(tr(U.T * U))), 0)], then=Eq(U, 0))

# Jensen's inequality, by the kind of letter under the mean.
jensen = {
    "exp": Theorem("jensen_for_exp", then=Ge(E(exp(v)), exp(bracket(E(v))))),
    "log": Theorem("jensen_for_log", given=[Gt(v, 0)], then=Le(E(log(v)), log(bracket(E(v))))),
    "root": Theorem("jensen_for_root", given=[Ge(v, 0)], then=Le(E(sqrt(v)), sqrt(bracket(E(v))))),
    "inverse": Theorem("jensen_for_inverse", given=[Gt(S, 0)], then=Ge(E(inv(S)), inv(bracket(E(S))))),
}
jensen_for_norm = Theorem("jensen_for_norm", then=Ge(E(norm(u)), norm(bracket(E(u)))))
