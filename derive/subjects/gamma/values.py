"""The gamma law and the gamma function, on an instance."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial

from derive.refute.chance.atoms import Infinite, Supply
from derive.refute.chance.gaussian import as_chi_squared
from derive.refute.chance.scalar_laws import affine_form, scalar_law
from derive.refute.evaluate import Degree, OperatorValue, of_arguments
from derive.refute.logic import Unknown, each, require
from derive.refute.numbers import reals, scalars
from derive.refute.numbers.ring import Scalar
from derive.refute.numbers.signs import positive
from derive.refute.numbers.supports import Support
from derive.refute.risks import anywhere, where_zero
from derive.subjects.gamma.functions import gamma, polygamma, rising
from derive.terms.statements import Gt


def distribution(shape: Scalar, rate: Scalar) -> Infinite:
    def tilted_moment(order: Scalar, t: Scalar) -> Scalar:
        """The mean of u^order · exp(tu)."""
        require(each(map(positive, (shape + order, rate - t))), "its integral diverges")
        tilt = scalars.power(rate * scalars.reciprocal(rate - t), shape)
        return rising(shape, order) * scalars.power(rate - t, -order) * tilt

    return Infinite(Support(0, None, continuous=True), lambda order: tilted_moment(order, 0), tilted_moment)


def recognise(x: Scalar) -> tuple[Scalar, Scalar] | None:
    """A multiple of a χ², or a sum of positive multiples that have one rate."""
    if chi_squared := as_chi_squared(x):
        return Fraction(chi_squared[1], 2), scalars.reciprocal(2 * chi_squared[0])
    constant, parts = affine_form(x) or (1, [])
    if constant or not all(atom.law in ("gamma", "exponential") and positive(factor) for factor, atom in parts):
        return None
    rates = {atom.parameters[-1] * scalars.reciprocal(factor) for factor, atom in parts}
    shapes = (atom.parameters[0] if atom.law == "gamma" else 1 for _, atom in parts)
    return (sum(shapes), rates.pop()) if len(rates) == 1 else None


def from_normals(supply: Supply, shape: Scalar, rate: Scalar) -> Scalar:
    if not reals.is_whole(2 * shape):
        raise Unknown
    return scalars.squared_length(supply.normals(int(2 * shape))) * scalars.reciprocal(2 * rate)


scalar_law(
    "gamma",
    requires=lambda shape, rate: {Gt(shape, 0): "its shape is not positive", Gt(rate, 0): "its rate is not positive"},
    heavy_tailed=False,
    distribution=distribution,
    recognise=recognise,
    from_normals=from_normals,
)


def _of_positive(name: str, function: Callable[[Scalar], Scalar]) -> None:
    value = of_arguments(lambda s: [[function(s[0][0])]])
    OperatorValue(
        name=name, value=value, degree=Degree.OTHER, may_not_exist=anywhere, corners=where_zero, needs="definite"
    )


_of_positive("gamma_function", gamma)
_of_positive("digamma", partial(polygamma, 0))
_of_positive("trigamma", partial(polygamma, 1))
