"""Whether exact random values have a normal law, or one of those that are built from it."""

from collections import Counter

from derive.refute.chance.gaussian import Quadratic, as_chi_squared, is_gaussian
from derive.refute.chance.independence import mixtures
from derive.refute.chance.laws import Finding, compared, components, unless_continuous
from derive.refute.chance.moments import covariance, covariances, expectation
from derive.refute.chance.ratios import has_ratio_law
from derive.refute.logic import Truth, each
from derive.refute.numbers import matrices, scalars
from derive.refute.numbers.polynomials import natural_power, random_roots
from derive.refute.numbers.ring import RANDOM, Matrix, Scalar, level
from derive.refute.numbers.signs import equal, nonnegative, nonzero, positive


def _first_moments(xs: list[Scalar], mean: Matrix, variance: Matrix | None) -> Finding:
    found = compared("mean", [[expectation(x)] for x in xs], mean)
    if callable(found) or variance is None:
        return found
    spread = compared("variance", covariances(xs, xs), variance)
    return spread if callable(spread) else found and spread


def has_normal_law(value: Matrix, mean: Matrix, variance: Matrix) -> Finding:
    xs = matrices.entries(value)
    found = _first_moments(xs, mean, variance)
    if callable(found) or all(is_gaussian(x, 1) for x in xs):
        return found
    if all(level(x) != RANDOM or x.is_plain for x in xs) and (mixed := _as_mixture(xs, mean, variance)) is not False:
        return mixed
    if len(xs) == 1 and _is_signed_modulus(xs[0] - mean[0][0]):
        return found
    if any(map(_has_other_moments, mixtures(xs))):
        return lambda: "its third or fourth moments are not those of a normal law"
    return None


def _as_mixture(xs: list[Scalar], mean: Matrix, variance: Matrix) -> Finding:
    """A finite mixture of normal laws determines its components. False if it is no such mixture."""
    answers: list[Finding] = []
    for part, _ in components(xs):
        if not all(is_gaussian(x, 1) for x in part):
            return False
        answers.append(_first_moments(part, mean, variance))
        if callable(answers[-1]) and all(atom.kind == "finite" for atom in random_roots(xs)):
            return lambda: "it takes only finitely many values"
    if any(map(callable, answers)):
        return lambda: "it is a mixture of different normal laws"
    return all(answers) or None


def _has_other_moments(x: Scalar) -> bool:
    centred, spread = x - expectation(x), covariance(x, x)
    usual = ((3, 0), (4, 3 * spread * spread))
    return any(equal(expectation(natural_power(centred, order)), wanted) is False for order, wanted in usual)


def _is_signed_modulus(x: Scalar) -> bool:
    """Whether x is ±|z| for a normal z, with a fair sign."""
    chances: Counter[Scalar] = Counter()
    for [part], p in components([x]):
        chances[part] += p
    if len(chances) != 2 or any(chances[-part] != p for part, p in chances.items()):
        return False
    part = next(iter(chances))
    law = as_chi_squared(part * part)
    return law is not None and law[1] == 1 and bool(nonnegative(part) or nonnegative(-part))


def _continuous(x: Scalar, *, signed: bool) -> Finding:
    if found := unless_continuous(x):
        return found
    if signed and (nonnegative(x) or nonnegative(-x)):
        return lambda: "it never changes sign"
    if not signed and nonnegative(x) is False:
        return lambda: "it is negative with positive probability"
    return None


def has_chi_squared_law(x: Scalar, degrees: Scalar, shift: Scalar = 0) -> Finding:
    def component(part: Scalar) -> Truth:
        form = Quadratic.of(part)
        return None if form is None else form.is_chi_squared(degrees, shift)

    exact = component(x)
    if exact or each(component(part) for [part], _ in components([x])):
        return True
    if callable(found := _continuous(x, signed=False)):
        return found
    if callable(found := _first_moments([x], [[degrees + shift]], [[2 * degrees + 4 * shift]])):
        return found
    if exact is False:
        return lambda: "its mean and variance fit, but its higher moments do not"
    third = expectation(natural_power(x - degrees - shift, 3))
    found = compared("third central moment", [[third]], [[8 * degrees + 24 * shift]])
    return found if callable(found) else None


def has_t_or_f_law(x: Scalar, top: Scalar | None, bottom: Scalar) -> Finding:
    """F(top, bottom), or t(bottom) if there is no top."""
    if callable(found := _continuous(x, signed=top is None)):
        return found
    if all(atom.kind in ("normal", "finite") for atom in random_roots([x])) and (found := _as_ratio(x, top, bottom)):
        return found
    if not positive(bottom - 2):
        return None
    factor = bottom * scalars.reciprocal(bottom - 2)
    found = _first_moments([x], [[0]], [[factor]]) if top is None else _first_moments([x], [[factor]], None)
    return found if callable(found) else None


def _as_ratio(x: Scalar, top: Scalar | None, bottom: Scalar) -> Finding:
    """For a function of normal and finite variables."""
    parts = [part for [part], _ in components([x])]
    answers = [has_ratio_law(part, top, bottom) for part in parts]
    if all(answers):
        return True
    if answers == [False] or all(part.is_plain for part in parts):
        return lambda: _ratio_reason(x)
    invertible = top is not None and len(parts) == 1 and nonzero(x)
    if invertible and has_ratio_law(scalars.reciprocal(x), bottom, top) is False:
        return lambda: "it is close to 0 with the wrong probability"
    return None


def _ratio_reason(x: Scalar) -> str:
    if x.is_plain:
        return "all its moments exist, and this law has heavy tails"
    return "as a ratio it has the wrong scale, centre or degrees of freedom, or its two parts are dependent"
