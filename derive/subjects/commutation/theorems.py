"""The commutation matrix."""

from derive.subjects.blocks.syntax import ones
from derive.subjects.commutation.syntax import commutation as K  # noqa: N812
from derive.subjects.kronecker.syntax import kron, vec
from derive.terms.operators import I, tr
from derive.terms.statements import Eq
from derive.terms.theorems import Theorem, fixed, sizes

m, n, p, q = sizes("m n p q")
A, B, C = fixed("A", m, n), fixed("B", p, q), fixed("C", n, m)

vec_is_injective = Theorem("vec_is_injective", given=[Eq(vec(A), 0)], then=Eq(A, 0))
commutation_transposes = Theorem("commutation_transposes", then=Eq(K(m, n) * vec(A), vec(A.T)))
commutation_is_orthogonal = Theorem("commutation_is_orthogonal", then=Eq(K(n, m) * K(m, n), I(m * n)))
commutation_permutes = Theorem("commutation_permutes", then=Eq(K(m, n) * ones(m * n), ones(m * n)))
commutation_exchanges = Theorem("commutation_exchanges", then=Eq(K(p, m) * kron(A, B), kron(B, A) * K(q, n)))
trace_with_commutation = Theorem("trace_with_commutation", then=Eq(tr(K(n, m) * kron(A, C)), tr(A * C)))
