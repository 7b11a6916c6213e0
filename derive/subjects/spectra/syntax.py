"""Eigenvalues, eigenvectors and the singular value decomposition.

Vectors are a choice: any measurable function of the matrix's value that makes a decomposition.
"""

from collections.abc import Callable, Sequence
from typing import Any

from derive.terms.nodes import Term, size_term
from derive.terms.notation import Named, Notation, Pattern
from derive.terms.operators import applied
from derive.terms.registry import BY_RULE, Growth, Operator
from derive.terms.shapes import like_first, need_square
from derive.terms.sizes import ONE, Shape
from derive.terms.statements import Ge, Statement, Symmetric

__all__ = ["eigenvalues", "eigenvectors", "svd"]


def eigenvalues(matrix: Any) -> Term:
    """The column of a symmetric matrix's eigenvalues, largest first."""
    return applied("eigenvalues", matrix)


def eigenvectors(matrix: Any) -> Term:
    """An orthogonal U with A = U diag(λ) U', for a symmetric A."""
    return applied("eigenvectors", matrix)


def svd(matrix: Any) -> tuple[Term, Term, Term]:
    """U, d and V with X = U diag(d) V', for an X with no more columns than rows."""
    return applied("left_vectors", matrix), applied("singular_values", matrix), applied("right_vectors", matrix)


def decomposition(spectrum: Term) -> tuple[Term, Term, Term]:
    """The left vectors, the values and the right vectors that these values belong to."""
    matrix = spectrum.args[0]
    return (eigenvectors(matrix), spectrum, eigenvectors(matrix)) if spectrum.op == "eigenvalues" else svd(matrix)


def _symmetric(matrix: Term) -> Sequence[Statement]:
    return [Symmetric(matrix)]


def _tall(matrix: Term) -> Sequence[Statement]:
    return [Ge(*map(size_term, matrix.shape))]


# What each part of a decomposition asks of its matrix.
SPECTRAL = {
    **dict.fromkeys(("eigenvalues", "eigenvectors"), _symmetric),
    **dict.fromkeys(("left_vectors", "singular_values", "right_vectors"), _tall),
}


def _part(
    name: str,
    shape: Callable[[Term], Shape],
    notation: Notation,
    *,
    has_derivative: bool = False,
) -> Operator:
    def derivative(d: Any, matrix: Term) -> Term:
        return applied("spectral_slopes", applied(name, matrix), d(matrix), d.variable)

    return Operator(
        name=name,
        shape=shape,
        exists=SPECTRAL[name],
        binds=None,
        linear=(),
        derivative=derivative if has_derivative else None,
        growth=Growth.BOUNDED_BY_POLYNOMIAL,
        continuous=name == "singular_values",
        notation=notation,
        sympy=None,
    )


def _of_svd(letter: str) -> Pattern:
    return Pattern(rf"\operatorname{{svd}}_{{\mathrm{{{letter}}}}}(#1)", read=None)


EIGENVALUES = _part(
    "eigenvalues",
    lambda A: (need_square(A, "eigenvalues")[0], ONE),
    Named("eigenvalues"),
    has_derivative=True,
)
EIGENVECTORS = _part("eigenvectors", lambda A: need_square(A, "eigenvectors"), Named("eigenvectors"))
LEFT_VECTORS = _part("left_vectors", like_first, _of_svd("U"))
SINGULAR_VALUES = _part("singular_values", lambda X: (X.shape[1], ONE), _of_svd("d"), has_derivative=True)
RIGHT_VECTORS = _part("right_vectors", lambda X: (X.shape[1], X.shape[1]), _of_svd("V"))
# Only a differential holds it: how fast these values move, when their matrix moves at this rate with this variable.
SLOPES = Operator(
    name="spectral_slopes",
    shape=like_first,
    exists=BY_RULE,
    binds=None,
    linear=(),
    derivative=None,
    growth=Growth.UNBOUNDED,
    continuous=False,
    notation=Pattern(r"\operatorname{slopes}(#1, #2, #3)", read=None),
    sympy=None,
)
