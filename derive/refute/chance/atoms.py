"""Independent random variables to build laws from."""

from derive.refute.logic import Unknown
from derive.refute.numbers.polynomials import Atom, Poly
from derive.refute.numbers.reals import sign
from derive.refute.numbers.ring import Scalar


def normal(variance: Scalar = 1) -> Poly:
    """Its mean is 0."""
    if sign(variance) != 1:
        raise Unknown
    atom = Atom("normal")
    atom.variance = variance
    return atom.poly


def finite(*outcomes: tuple[Scalar, Scalar]) -> Poly:
    """From values and their probabilities."""
    if sum(p for _, p in outcomes) != 1 or any(sign(p) != 1 for _, p in outcomes):
        raise Unknown
    atom = Atom("finite")
    atom.outcomes, atom.moments = list(outcomes), {}
    return atom.poly
