"""Rank."""

from derive.subjects.rank.syntax import rank
from derive.terms.operators import I, tr
from derive.terms.statements import Eq, FullColumnRank, Ge, Gt, InColumnSpace, Le, Ne
from derive.terms.theorems import Theorem, fixed, sizes

m, n, p, q = sizes("m n p q")
c = fixed("c")
A, B = fixed("A B", m, n)
G, C, V = fixed("G", n, m), fixed("C", n, p), fixed("V", m, p)
D = fixed("D", p, q)

rank_bounds = (
    Theorem("rank_is_not_negative", then=Ge(rank(A), 0), use="backward", derived=True),
    Theorem("rank_within_rows", then=Le(rank(A), m), derived=True),
    Theorem("rank_within_columns", then=Le(rank(A), n), derived=True),
)
rank_as_trace = Theorem("rank_as_trace", given=[Eq(A * G * A, A)], then=Eq(rank(A), tr(A * G)))
rank_zero = Theorem("rank_zero", given=[Le(rank(A), 0)], then=Eq(A, 0), derived=True)
positive_rank = Theorem("positive_rank", given=[Ne(tr(A.T * A), 0)], then=Gt(rank(A), 0), derived=True)
full_rank = Theorem("full_rank", given=[Ge(rank(A), n)], then=FullColumnRank(A), derived=True)
rank_after_injection = Theorem(
    "rank_after_injection", given=[FullColumnRank(A)], then=Eq(rank(A * C), rank(C)), derived=True
)
rank_of_multiple = Theorem("rank_of_multiple", given=[Ne(c, 0)], then=Eq(rank(c * C), rank(C)), derived=True)
rank_by_span = Theorem("rank_by_span", given=[InColumnSpace(V, A)], then=Le(rank(V), rank(A)), derived=True)
rank_of_sum = Theorem("rank_of_sum", then=Le(rank(A + B), rank(A) + rank(B)), use="hint", derived=True)
sylvester_inequality = Theorem(
    "sylvester_inequality", then=Ge(rank(A * C), rank(A) + rank(C) - n), use="hint", derived=True
)
frobenius_inequality = Theorem("frobenius_inequality", then=Ge(rank(A * C * D) + rank(C), rank(A * C) + rank(C * D)))
S = fixed("S", n, n)
cochran_ranks = Theorem("cochran_ranks", given=[Le(rank(S) + rank(I(n) - S), n)], then=Eq(S * S, S))
