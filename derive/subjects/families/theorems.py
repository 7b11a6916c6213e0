"""One term of a sum of squares, against the whole."""

from derive.terms.operators import pinv
from derive.terms.statements import Ge, Le
from derive.terms.theorems import Theorem, fixed, sizes

n = sizes("n")
A, v = fixed("A", n, n), fixed("v", n)

share_at_most_one = Theorem("share_at_most_one", given=[Ge(A, v * v.T)], then=Le(v.T * pinv(A) * v, 1))
