"""Operators that are not polynomials, on matrices of series."""

from collections.abc import Callable
from fractions import Fraction
from math import factorial, lcm

from derive.refute.logic import Undefined, Unknown
from derive.refute.numbers import matrices, reals, scalars
from derive.refute.numbers.polynomials import natural_power
from derive.refute.numbers.ring import Element, Matrix, Scalar
from derive.refute.numbers.signs import nonzero, positive
from derive.subjects.limits.refuting import asymptotic
from derive.subjects.limits.refuting.asymptotic import STEADY, Asymptotic, TooRough, greatest

_MAX_DEGREE = 3


def series_in(*values: Matrix) -> list[Asymptotic]:
    return [x for value in values for row in value for x in row if isinstance(x, Asymptotic)]


def power(x: Scalar, exponent: Scalar) -> Scalar:
    if isinstance(exponent, Element):
        return exp(log(x) * exponent)
    if not isinstance(x, Asymptotic):
        return scalars.power(x, exponent)
    is_natural = exponent >= 0 and exponent.denominator == 1
    return natural_power(x, int(exponent)) if is_natural else asymptotic.power(x, exponent)


def exp(x: Scalar) -> Scalar:
    return asymptotic.exp(x) if isinstance(x, Asymptotic) else scalars.exp(x)


def log(x: Scalar) -> Scalar:
    return asymptotic.log(x) if isinstance(x, Asymptotic) else scalars.log(x)


def inverse(matrix: Matrix) -> Matrix:
    determinant, adjugate = matrices.characteristic(matrix)[-1]
    try:
        return matrices.scale(adjugate, power(determinant, -1))
    except Undefined:
        raise Undefined("{} is singular" if len(matrix) > 1 else "{} is 0") from None


def _is_zero(x: Scalar) -> bool:
    found = x.leading() if isinstance(x, Asymptotic) else (STEADY, x) if x else None
    if found is not None and not nonzero(found[1]):
        raise Unknown
    return found is None


def _last_minors(matrix: Matrix) -> tuple[int, Scalar, Matrix]:
    found = list(enumerate(matrices.characteristic(matrices.gram(matrix)), 1))
    return next(((k, minors, rest) for k, (minors, rest) in found[::-1] if not _is_zero(minors)), (0, 1, []))


def pseudo_inverse(matrix: Matrix) -> Matrix:
    rank, minors, adjugate = _last_minors(matrix)
    if not rank:
        return matrices.filled(len(matrix[0]), len(matrix))
    return matrices.scale(matrices.product(adjugate, matrices.transpose(matrix)), power(minors, -1))


def root(matrix: Matrix, of_steady: Callable[[Matrix], Matrix]) -> Matrix:
    if len(matrix) == 1:
        return [[power(matrix[0][0], scalars.HALF)]]
    (centre,), rest = _centres([matrix])
    gaps = matrices.entries(matrices.subtract(matrix, matrices.transpose(matrix)))
    if not all(map(_is_zero, gaps)):
        raise Undefined("{} is not symmetric")
    if not matrices.is_definite(centre, strictly=True):
        raise Unknown
    some = series_in(matrix)[0]
    return [[some.with_terms({STEADY: x}, rest) for x in row] for row in of_steady(centre)]


def _centres(args: list[Matrix]) -> tuple[list[Matrix], asymptotic.Rate | None]:
    """The limits of bounded series, and the order of the rest."""
    every = series_in(*args)
    if any((x.leading(STEADY) or (STEADY,))[0] > STEADY for x in every):
        raise Unknown
    if any(x.rest is not None and x.rest >= STEADY for x in every):
        raise TooRough
    centres = [[[x.terms.get(STEADY, 0) if isinstance(x, Asymptotic) else x for x in row] for row in a] for a in args]
    return centres, greatest(x.below(STEADY).size for x in every)


def by_derivatives(function: Callable[..., Matrix], args: list[Matrix]) -> Matrix:
    """Taylor's series along the path that the arguments take, in a power of 1/n."""
    every, small = series_in(*args), _centres(args)[1]
    rates = [rate for x in every for rate in x.below(STEADY).terms]
    if any(rate[1] for rate in rates):
        raise Unknown
    unit = Fraction(-1, lcm(*(Fraction(rate[0]).denominator for rate in rates)))
    degree = min(_MAX_DEGREE, int(every[0].length * small[0] / unit) - 1) if small and rates else 0
    directions = [scalars.Direction() for _ in range(max(degree, bool(small)))]
    step = sum(scalars.Dual(direction, 0, 1) for direction in directions)

    def along(x: Scalar) -> Scalar:
        if not isinstance(x, Asymptotic):
            return x
        powers = ((int(rate[0] / unit), c) for rate, c in x.terms.items() if rate <= STEADY)
        moved = sum(c * natural_power(step, k) for k, c in powers if k <= len(directions))
        return _as_dual(moved, directions[0]) if directions else moved

    try:
        value = function(*([[along(x) for x in row] for row in arg] for arg in args))
    except Undefined:
        if small is None:
            raise
        raise Unknown from None
    if any(direction.kinked for direction in directions):
        raise Unknown
    rest = greatest([*(x.rest for x in every), (unit * (degree + 1), 0) if rates else None])

    def series(y: Scalar) -> Scalar:
        terms = {(unit * k, 0): _coefficient(y, directions, k) for k in range(degree + 1)}
        return every[0].with_terms(dict(terms.items()), rest)

    return [[series(y) for y in row] for row in value]


def _as_dual(x: Scalar, direction: scalars.Direction) -> Scalar:
    """So that the function must be differentiable there, even if this entry has no slope."""
    return x + scalars.Dual(direction, 0, 0)


def _coefficient(y: Scalar, directions: list[scalars.Direction], degree: int) -> Scalar:
    for k, direction in reversed(list(enumerate(directions))):
        y = direction.split(y)[k < degree]
    return y * reals.reciprocal(factorial(degree))


def geometric(base: Scalar, exponent: Asymptotic, parity: Callable[[], Scalar]) -> Scalar | None:
    """A whole power that grows, of a number that is not positive."""
    if isinstance(base, Element) or base > 0 or not positive((exponent.leading() or (0, 0))[1]):
        return None
    return 0 if base == 0 else parity() * power(-base, exponent)


OF_MATRICES: dict[str, Callable[..., Matrix]] = {
    "inv": inverse,
    "pinv": pseudo_inverse,
    "rank": lambda matrix: [[_last_minors(matrix)[0]]],
    "det": lambda matrix: [[matrices.determinant(matrix)]],
    "div": lambda above, below: matrices.scale(above, power(below[0][0], -1)),
    "norm": lambda matrix: [[power(scalars.squared_length(matrices.entries(matrix)), scalars.HALF)]],
    "log": lambda matrix: [[log(matrix[0][0])]],
    "exp": lambda matrix: [[exp(matrix[0][0])]],
}
