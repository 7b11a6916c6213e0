"""Densities, entropies and divergences from the values of the parameters. It shares no formula with the kernel."""

from fractions import Fraction
from math import comb
from typing import NamedTuple

from derive.refute.logic import Unknown, each, require, spend
from derive.refute.numbers import matrices, reals
from derive.refute.numbers.polynomials import total
from derive.refute.numbers.ring import Matrix, Scalar
from derive.refute.numbers.scalars import HALF, Dual, exp, log, power, primal, reciprocal
from derive.refute.numbers.signs import nonnegative, positive, zero
from derive.subjects.gamma.functions import beta, gamma, polygamma
from derive.subjects.scalar_laws.values import is_whole

_OUTSIDE = "the point is outside the law's support"
_INFINITE = "the second law has no density where the first has"
_MAX_TRIALS = 60


class ScalarLaw(NamedTuple):
    """Exponential and central χ² laws are held as gamma laws, and a Bernoulli law as a binomial one."""

    family: str
    parameters: tuple[Scalar, ...]

    @property
    def is_discrete(self) -> bool:
        return self.family in ("binomial", "poisson")

    @property
    def ends(self) -> tuple[Scalar | None, Scalar | None]:
        if self.family == "uniform":
            return self.parameters[0], self.parameters[1]
        low = None if self.family in ("normal", "t") else 0
        return low, {"beta": 1, "binomial": self.parameters[0]}.get(self.family)


def scalar_law(family: str, *parameters: Scalar) -> ScalarLaw:
    if family == "chi2" and (len(parameters) == 1 or parameters[1] == 0):
        return ScalarLaw("gamma", (parameters[0] * HALF, HALF))
    if family in ("exponential", "bernoulli"):
        return ScalarLaw("gamma" if family == "exponential" else "binomial", (1, *parameters))
    return ScalarLaw(family, parameters)


def need_definite(variance: Matrix) -> None:
    """Nearby too, if it is being differentiated."""
    plain = [[primal(x) for x in row] for row in variance]
    require(matrices.is_definite(plain, strictly=True), "the law has no density, since its variance is singular")
    gaps = matrices.entries(matrices.subtract(variance, matrices.transpose(variance)))
    require(each(map(_vanishes, gaps)), "nearby the variance is not symmetric")


def _vanishes(x: Scalar) -> bool | None:
    return each(map(_vanishes, (x.value, x.slope))) if isinstance(x, Dual) else zero(x)


def _form(column: Matrix, variance: Matrix) -> Scalar:
    return matrices.product(matrices.transpose(column), matrices.product(matrices.inverse(variance), column))[0][0]


def _volume(variance: Matrix) -> Scalar:
    return power(2 * reals.pi(), len(variance)) * matrices.determinant(variance)


def normal_density(mean: Matrix, variance: Matrix, point: Matrix) -> Scalar:
    need_definite(variance)
    return power(_volume(variance), -HALF) * exp(_form(matrices.subtract(point, mean), variance) * -HALF)


def _need_inside(law: ScalarLaw, x: Scalar) -> None:
    (low, high), test = law.ends, nonnegative if law.is_discrete else positive
    gaps = [x - low if low is not None else 1, high - x if high is not None else 1]
    answers = [test(primal(gap)) for gap in gaps]
    require(each([*answers, is_whole(primal(x)) if law.is_discrete else True]), _OUTSIDE)
    if law.is_discrete and isinstance(x, Dual):
        require(_vanishes(x - primal(x)) and None, "a mass has no derivative in its point")


def density(law: ScalarLaw, x: Scalar) -> Scalar:
    a, b = law.parameters[0], law.parameters[-1]
    _need_inside(law, x)
    match law.family:
        case "normal":
            return normal_density([[a]], [[b]], [[x]])
        case "t":
            return power(1 + x * x * reciprocal(a), (a + 1) * -HALF) * reciprocal(power(a, HALF) * beta(HALF, a * HALF))
        case "f":
            share = a * x * reciprocal(a * x + b)
            return (
                power(share, a * HALF)
                * power(b * reciprocal(a * x + b), b * HALF)
                * reciprocal(x * beta(a * HALF, b * HALF))
            )
        case "gamma":
            return b * power(b * x, a - 1) * exp(-b * x) * reciprocal(gamma(a))
        case "beta":
            return power(x, a - 1) * power(1 - x, b - 1) * reciprocal(beta(a, b))
        case "uniform":
            return reciprocal(b - a)
        case "binomial":
            ways = 1 if a == 1 else gamma(a + 1) * reciprocal(gamma(x + 1)) * reciprocal(gamma(a - x + 1))
            return ways * power(b, x) * power(1 - b, a - x)
        case "poisson":
            return power(a, x) * exp(-a) * reciprocal(gamma(x + 1))
    raise Unknown


def normal_cross_entropy(mean: Matrix, variance: Matrix, other_mean: Matrix, other_variance: Matrix) -> Scalar:
    """Under any law with this mean and variance, the mean of minus the logarithm of a normal density."""
    need_definite(other_variance)
    spread = matrices.trace(matrices.product(matrices.inverse(other_variance), variance))
    return (log(_volume(other_variance)) + spread + _form(matrices.subtract(mean, other_mean), other_variance)) * HALF


def _mean_and_square(law: ScalarLaw) -> tuple[Scalar, Scalar]:
    a, b = law.parameters[0], law.parameters[-1]
    match law.family:
        case "gamma":
            return a * reciprocal(b), a * (a + 1) * power(b, -2)
        case "beta":
            return a * reciprocal(a + b), a * (a + 1) * reciprocal((a + b) * (a + b + 1))
        case "uniform":
            return (a + b) * HALF, (a * a + a * b + b * b) * Fraction(1, 3)
        case "t":
            require(positive(primal(a) - 2), "the first law has no variance, so the mean is infinite")
            return 0, a * reciprocal(a - 2)
    raise Unknown


def _mean_log(law: ScalarLaw, *, reflected: bool = False) -> Scalar:
    """Of the variable, or of 1 less it."""
    a, b = law.parameters[0], law.parameters[-1]
    if law.family == "gamma":
        return polygamma(0, a) - log(b)
    if law.family == "beta":
        return polygamma(0, b if reflected else a) - polygamma(0, a + b)
    if law.family != "uniform":
        raise Unknown
    low, high = (1 - b, 1 - a) if reflected else (a, b)
    return (high * log(high) - (0 if low == 0 else low * log(low))) * reciprocal(high - low) - 1


def _need_within(law: ScalarLaw, other: ScalarLaw) -> None:
    for sign, own, theirs in zip((1, -1), law.ends, other.ends, strict=True):
        if theirs is not None:
            gap = None if own is None else (own - theirs) * sign
            require(gap is not None and nonnegative(primal(gap)), _INFINITE)
            if isinstance(gap, Dual) and law != other and not positive(primal(gap)):
                require(_vanishes(gap) and None, f"nearby {_INFINITE}")


def cross_entropy(law: ScalarLaw, other: ScalarLaw) -> Scalar:
    """The mean, under the first law, of minus the logarithm of the other's density."""
    _need_within(law, other)
    c, d = other.parameters[0], other.parameters[-1]
    if law.family == "binomial" and (trials := law.parameters[0]) <= _MAX_TRIALS:
        spend(40 * trials)
        chance = law.parameters[1]
        masses = (comb(trials, k) * power(chance, k) * power(1 - chance, trials - k) for k in range(trials + 1))
        return -total([mass * log(density(other, k)) for k, mass in enumerate(masses)])
    match other.family:
        case "normal":
            mean, square = _mean_and_square(law)
            return normal_cross_entropy([[mean]], [[square - mean * mean]], [[c]], [[d]])
        case "uniform":
            return log(d - c)
        case "gamma":
            return (
                log(gamma(c)) - c * log(d) + d * _mean_and_square(law)[0] - (0 if c == 1 else (c - 1) * _mean_log(law))
            )
        case "beta":
            return log(beta(c, d)) - (c - 1) * _mean_log(law) - (d - 1) * _mean_log(law, reflected=True)
        case "t" if law == other:
            return log(power(c, HALF) * beta(HALF, c * HALF)) + (c + 1) * HALF * (
                polygamma(0, (c + 1) * HALF) - polygamma(0, c * HALF)
            )
    raise Unknown


def divergence(law: ScalarLaw, other: ScalarLaw) -> Scalar:
    if law.family == other.family == "poisson":
        (mean,), (theirs,) = law.parameters, other.parameters
        return theirs - mean + mean * log(mean * reciprocal(theirs))
    if law.family == "normal":
        need_definite([[law.parameters[1]]])
    return 0 if law == other else cross_entropy(law, other) - cross_entropy(law, law)
