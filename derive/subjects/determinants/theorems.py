"""Determinants."""

from derive.subjects.blocks.syntax import without_row
from derive.subjects.determinants.syntax import adjugate, det
from derive.subjects.powers.syntax import exp, log
from derive.subjects.sums.syntax import Sum, diag
from derive.terms.operators import I, bracket, inv, tr
from derive.terms.statements import Eq, FullColumnRank, Ge, Gt, Invertible, Le, Ne
from derive.terms.theorems import Theorem, fixed, indices, sizes, whole

m, n = sizes("m n")
i, j = indices("i j", n)
r = whole("r")
c, (v, w) = fixed("c"), fixed("v w", n)
A, B, C = fixed("A B C", n, n)
U, V = fixed("U", n, m), fixed("V", m, n)

det_of_product = Theorem("det_of_product", given=[Eq(C, A * B)], then=Eq(det(C), det(A) * det(B)))
det_of_multiple = Theorem("det_of_multiple", given=[Eq(C, c * A)], then=Eq(det(C), c**n * det(A)))
sylvester_determinant = Theorem("sylvester_determinant", then=Eq(det(I(n) + U * V), det(I(m) + V * U)))
det_of_diagonal = Theorem("det_of_diagonal", given=[Gt(diag(v), 0)], then=Eq(det(diag(v)), exp(Sum(log(v[i]), i))))
det_of_power = (
    Theorem("det_of_natural_power", given=[Ge(r, 0)], then=Eq(det(A**r), det(A) ** r)),
    Theorem("det_of_power", given=[Invertible(A)], then=Eq(det(A**r), det(A) ** r)),
)

laplace_expansion = Theorem("laplace_expansion", then=Eq(A * adjugate(A), det(A) * I(n)))
cofactor = Theorem(
    "cofactor",
    given=[Ge(n, 2)],
    then=Eq(det(without_row(without_row(A, i).T, j)), (-1) ** (i + j) * adjugate(A)[j, i]),
)
adjugate_of_invertible = Theorem(
    "adjugate_of_invertible", given=[Invertible(A)], then=Eq(adjugate(A), det(A) * inv(A)), derived=True
)
adjugate_of_product = Theorem(
    "adjugate_of_product", given=[Eq(C, A * B)], then=Eq(adjugate(C), adjugate(B) * adjugate(A))
)
adjugate_of_multiple = Theorem("adjugate_of_multiple", then=Eq(adjugate(c * A), c ** (n - 1) * adjugate(A)))
small_adjugates = {
    2: Theorem("adjugate_of_order_two", given=[Eq(n, 2)], then=Eq(adjugate(A), tr(A) * I(n) - A)),
    3: Theorem(
        "adjugate_of_order_three",
        given=[Eq(n, 3)],
        then=Eq(adjugate(A), (tr(A) * tr(A) - tr(A * A)) / 2 * I(n) - tr(A) * A + A * A),
    ),
}
det_of_adjugate = Theorem("det_of_adjugate", then=Eq(det(adjugate(A)), det(A) ** (n - 1)), use="rewrite")
det_of_rank_one_update = Theorem("det_of_rank_one_update", then=Eq(det(A + v * w.T), det(A) + w.T * adjugate(A) * v))

nonzero_determinant = Theorem("nonzero_determinant", given=[Ne(det(A), 0)], then=Invertible(A))
determinant_is_nonzero = Theorem(
    "determinant_is_nonzero", given=[Invertible(A)], then=Ne(det(A), 0), use="backward", derived=True
)
singular_determinant = Theorem(
    "singular_determinant", given=[Eq(A * U, 0), FullColumnRank(U)], then=Eq(det(A), 0), derived=True
)
deficient_determinant = Theorem("deficient_determinant", given=[Ge(n - m, 1)], then=Eq(det(U * V), 0), derived=True)

det_of_semidefinite = Theorem("det_of_semidefinite", given=[Ge(A, 0)], then=Ge(det(A), 0), use="backward", derived=True)
det_of_definite = Theorem("det_of_definite", given=[Gt(A, 0)], then=Gt(det(A), 0), use="backward", derived=True)
monotone_determinant = Theorem("monotone_determinant", given=[Ge(B, 0), Ge(A, B)], then=Ge(det(A), det(B)))
strictly_monotone_determinant = Theorem(
    "strictly_monotone_determinant", given=[Ge(B, 0), Gt(A, B)], then=Gt(det(A), det(B))
)
tangent_to_log_det = Theorem(
    "tangent_to_log_det",
    given=[Gt(A, 0), Gt(B, 0)],
    then=Le(log(bracket(det(A))) - log(bracket(det(B))), tr(inv(B) * A) - n),
)
det_below_mean = Theorem("det_below_mean", given=[Ge(A, 0)], then=Le(det(A), (tr(A) / n) ** n))
hadamard_inequality = Theorem("hadamard_inequality", given=[Gt(A, 0)], then=Le(det(A), exp(Sum(log(A[i, i]), i))))
det_above_trace = Theorem("det_above_trace", given=[Ge(A, 0)], then=Ge(det(I(n) + A), 1 + tr(A)))
det_of_sum = Theorem("det_of_sum", given=[Ge(A, 0), Ge(B, 0)], then=Ge(det(A + B), det(A) + det(B)))
