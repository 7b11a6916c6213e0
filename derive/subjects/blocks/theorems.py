"""Columns of ones, and the identity without a row."""

from derive.subjects.blocks.syntax import ones, without_row
from derive.terms.operators import I
from derive.terms.statements import Eq, Ge
from derive.terms.theorems import Theorem, indices, sizes

n = sizes("n")
i = indices("i", n)
D, e = without_row(I(n), i), I(n)[:, i]

count_of_ones = Theorem("count_of_ones", then=Eq(ones(n).T * ones(n), n))
deleted_row_theorems = (
    Theorem("deleted_row_projects", given=[Ge(n, 2)], then=Eq(D.T * D + e * e.T, I(n))),
    Theorem("deleted_row_is_orthonormal", given=[Ge(n, 2)], then=Eq(D * D.T, I(n - 1))),
    Theorem("deleted_row_is_gone", given=[Ge(n, 2)], then=Eq(D * e, 0), derived=True),
    Theorem("deleted_row_of_ones", given=[Ge(n, 2)], then=Eq(D * ones(n), ones(n - 1))),
)
