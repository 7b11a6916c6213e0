"""The theorems about rank and sign that the search needs whatever the subject."""

from derive.terms.operators import I, pinv
from derive.terms.statements import Eq, FullColumnRank, Ge, Gt, Invertible, Ne, Symmetric
from derive.terms.statements import PositiveDefinite as Definite
from derive.terms.statements import PositiveSemidefinite as Semidefinite
from derive.terms.theorems import Theorem, fixed, sizes

m, n, p = sizes("m n p")
c = fixed("c")
A, B = fixed("A B", n, n)
X, L, Z = fixed("X", m, n), fixed("L", n, m), fixed("Z", n, p)

left_inverse = Theorem("left_inverse", given=[Eq(L * X, I(n))], then=FullColumnRank(X), derived=True)
inverse_cancels = Theorem("inverse_cancels", given=[FullColumnRank(X)], then=Eq(pinv(X) * X, I(n)))
two_sided = Theorem("two_sided", given=[Invertible(A)], then=Invertible(A.T), derived=True)
tall = Theorem("tall", given=[FullColumnRank(X)], then=Ge(m, n), derived=True)
injective_product = Theorem(
    "injective_product", given=[FullColumnRank(X), FullColumnRank(Z)], then=FullColumnRank(X * Z), derived=True
)
injective_multiple = Theorem(
    "injective_multiple", given=[Ne(c, 0), FullColumnRank(X)], then=FullColumnRank(c * X), derived=True
)
injective_factor = Theorem("injective_factor", given=[FullColumnRank(X * Z)], then=FullColumnRank(Z), derived=True)
injective_unscaled = Theorem("injective_unscaled", given=[FullColumnRank(c * X)], then=FullColumnRank(X), derived=True)
nonzero_scale = Theorem("nonzero_scale", given=[FullColumnRank(c * X)], then=Ne(c, 0), derived=True)

weakened = Theorem("weakened", given=[Definite(A)], then=Semidefinite(A))
sharpened = Theorem("sharpened", given=[Semidefinite(A), Invertible(A)], then=Definite(A))
definite_is_invertible = Theorem("definite_is_invertible", given=[Definite(A)], then=Invertible(A))
symmetry = Theorem("symmetry", given=[Semidefinite(A)], then=Symmetric(A))
semidefinite_sum = Theorem(
    "semidefinite_sum", given=[Semidefinite(A), Semidefinite(B)], then=Semidefinite(A + B), derived=True
)
definite_sum = Theorem("definite_sum", given=[Definite(A), Semidefinite(B)], then=Definite(A + B), derived=True)
semidefinite_multiple = Theorem(
    "semidefinite_multiple", given=[Ge(c, 0), Semidefinite(A)], then=Semidefinite(c * A), derived=True
)
definite_multiple = Theorem("definite_multiple", given=[Gt(c, 0), Definite(A)], then=Definite(c * A), derived=True)
semidefinite_sandwich = Theorem("semidefinite_sandwich", given=[Semidefinite(A)], then=Semidefinite(Z.T * A * Z))
definite_sandwich = Theorem(
    "definite_sandwich", given=[Definite(A), FullColumnRank(Z)], then=Definite(Z.T * A * Z), derived=True
)
semidefinite_by_square = Theorem(
    "semidefinite_by_square", given=[Semidefinite(A)], then=Semidefinite(c * A * c), derived=True
)
definite_by_square = Theorem(
    "definite_by_square", given=[Definite(A), Ne(c, 0)], then=Definite(c * A * c), derived=True
)
semidefinite_inverse = Theorem(
    "semidefinite_inverse", given=[Semidefinite(A)], then=Semidefinite(pinv(A)), derived=True
)
definite_inverse = Theorem("definite_inverse", given=[Definite(A)], then=Definite(pinv(A)), derived=True)
