"""The spectral theorem, the singular value decomposition, and the classical bounds on eigenvalues."""

from derive.subjects.blocks.syntax import block, ones
from derive.subjects.determinants.syntax import det
from derive.subjects.powers.syntax import exp, log
from derive.subjects.roots.syntax import sqrt
from derive.subjects.spectra.syntax import eigenvalues, eigenvectors, svd
from derive.subjects.sums.syntax import diag, dots
from derive.terms.operators import I, bracket, tr
from derive.terms.statements import Eq, Ge, Gt, Idempotent, Le, Symmetric
from derive.terms.theorems import Theorem, fixed, indices, sizes, whole

n, p, a, b = sizes("n p a b")
i, j = indices("i", n), indices("j", p)
c, r = fixed("c"), whole("r")
A, B, Q = fixed("A B Q", n, n)
X, W = fixed("X W", n, p)
v = fixed("v", n)
lam, U = eigenvalues(A), eigenvectors(A)
L, d, R = svd(X)
_SYMMETRIC, _TALL = [Symmetric(A)], [Ge(n, p)]

spectral_theorem = Theorem("spectral_theorem", given=_SYMMETRIC, then=Eq(A, U * diag(lam) * U.T))
eigenvectors_are_orthonormal = Theorem("eigenvectors_are_orthonormal", given=_SYMMETRIC, then=Eq(U.T * U, I(n)))
eigenvectors_are_complete = Theorem("eigenvectors_are_complete", given=_SYMMETRIC, then=Eq(U * U.T, I(n)))
eigenvalues_descend = Theorem("eigenvalues_descend", given=[*_SYMMETRIC, Le(a, b), Le(b, n)], then=Ge(lam[a], lam[b]))

S = fixed("S", 2, 2)
_SPREAD = sqrt(bracket((S[1, 1] - S[2, 2]) ** 2 + 4 * S[1, 2] ** 2))
two_eigenvalues = Theorem(
    "two_eigenvalues",
    given=[Symmetric(S)],
    then=Eq(eigenvalues(S), block([[tr(S) + _SPREAD], [tr(S) - _SPREAD]]) / 2),
)

T, u = fixed("T", 3, 3), fixed("u", 3)
_POWER_SUMS = [Eq(tr(T**power), u[1] ** power + u[2] ** power + u[3] ** power) for power in (1, 2, 3)]
three_eigenvalues = Theorem(
    "three_eigenvalues",
    given=[Symmetric(T), Ge(u[1], u[2]), Ge(u[2], u[3]), *_POWER_SUMS],
    then=Eq(eigenvalues(T), u),
)
level = fixed("level")
_ABOVE = A - level * I(n)
_TWO_VALUES = [Eq(_ABOVE * _ABOVE, c * _ABOVE), *_SYMMETRIC, Ge(c, 0), Le(a, n)]
higher_of_two_values = Theorem(
    "higher_of_two_values", given=[*_TWO_VALUES, Ge(tr(_ABOVE), c * a)], then=Eq(lam[a], level + c)
)
lower_of_two_values = Theorem(
    "lower_of_two_values", given=[*_TWO_VALUES, Le(tr(_ABOVE), c * (a - 1))], then=Eq(lam[a], level)
)
both_gram_matrices = Theorem(
    "both_gram_matrices",
    given=[Eq(A, X * X.T), Le(a, n), Le(a, p)],
    then=Eq(lam[a], eigenvalues(X.T * X)[a]),
)

singular_value_decomposition = Theorem("singular_value_decomposition", given=_TALL, then=Eq(X, L * diag(d) * R.T))
left_vectors_are_orthonormal = Theorem("left_vectors_are_orthonormal", given=_TALL, then=Eq(L.T * L, I(p)))
right_vectors_are_orthonormal = Theorem("right_vectors_are_orthonormal", given=_TALL, then=Eq(R.T * R, I(p)))
right_vectors_are_complete = Theorem("right_vectors_are_complete", given=_TALL, then=Eq(R * R.T, I(p)))
singular_values_are_not_negative = Theorem("singular_values_are_not_negative", given=_TALL, then=Ge(diag(d), 0))
singular_values_descend = Theorem("singular_values_descend", given=[*_TALL, Le(a, b), Le(b, p)], then=Ge(d[a], d[b]))

_STRETCH = I(n)[:, a : a + p - 1]
diagonal_on_a_stretch = Theorem(
    "diagonal_on_a_stretch",
    given=[Le(a + p - 1, n)],
    then=Eq(diag(v) * _STRETCH, _STRETCH * diag(v[a : a + p - 1])),
)
power_in_another_basis = Theorem(
    "power_in_another_basis",
    given=[Eq(Q.T * Q, I(n)), Eq(A, Q * diag(v) * Q.T), Ge(r, 0)],
    then=Eq(A**r, Q * diag(dots(v[i] ** r, i)) * Q.T),
)
det_in_another_basis = Theorem(
    "det_in_another_basis", given=[Eq(Q.T * Q, I(n)), Eq(A, Q * B * Q.T)], then=Eq(det(A), det(B)), derived=True
)
det_beside_projection = Theorem(
    "det_beside_projection",
    given=[Idempotent(Q), Gt(c, 0), Eq(A, I(n) - Q + c * Q)],
    then=Eq(det(A), exp(bracket(tr(Q) * bracket(log(c))))),
)

weyl_inequality = Theorem(
    "weyl_inequality",
    given=[Symmetric(B), Le(A, B + c * I(n))],
    then=Le(lam[i], eigenvalues(B)[i] + c),
)
_COMPRESSED = [*_SYMMETRIC, Eq(W.T * W, I(p))]
ky_fan_maximum = Theorem("ky_fan_maximum", given=_COMPRESSED, then=Le(tr(W.T * A * W), ones(p).T * lam[:p]))
ky_fan_minimum = Theorem("ky_fan_minimum", given=_COMPRESSED, then=Ge(tr(W.T * A * W), ones(p).T * lam[n - p + 1 :]))
interlacing_above = Theorem("interlacing_above", given=_COMPRESSED, then=Le(eigenvalues(W.T * A * W)[j], lam[j]))
interlacing_below = Theorem(
    "interlacing_below", given=_COMPRESSED, then=Ge(eigenvalues(W.T * A * W)[j], lam[j + n - p])
)
rayleigh_past_the_leading = Theorem(
    "rayleigh_past_the_leading",
    given=[*_SYMMETRIC, Le(a + 1, n), Eq(U[:, :a].T * v, 0)],
    then=Le(v.T * A * v, lam[a + 1] * (v.T * v)),
)
