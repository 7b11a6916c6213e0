"""Independent random variables to build laws from."""

from derive.refute.values.polynomials import Atom, Poly
from derive.refute.values.ring import Scalar


def normal(variance: Scalar = 1) -> Poly:
    """Its variance is positive and its mean is 0."""
    atom = Atom("normal")
    atom.variance = variance
    return atom.poly


def finite(*outcomes: tuple[Scalar, Scalar]) -> Poly:
    """Values with their probabilities, which are positive and add up to 1."""
    atom = Atom("finite")
    atom.outcomes, atom.moments = list(outcomes), {}
    return atom.poly
