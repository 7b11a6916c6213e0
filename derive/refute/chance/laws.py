"""Whether exact random values have a given law. A string is a reason why they certainly do not."""

from collections import Counter
from collections.abc import Callable, Iterator

from derive.refute.chance.gaussian import Quadratic, as_chi_squared, is_gaussian
from derive.refute.chance.independence import mixtures
from derive.refute.chance.moments import covariance, covariances, expectation
from derive.refute.chance.ratios import has_ratio_law
from derive.refute.describe import show_matrix
from derive.refute.logic import Truth, Undefined, Unknown, each, require
from derive.refute.numbers import matrices, scalars
from derive.refute.numbers.polynomials import natural_power, outcomes, random_roots, substitute
from derive.refute.numbers.ring import RANDOM, Matrix, Scalar, level
from derive.refute.numbers.signs import equal, nonnegative, nonzero, positive

Finding = bool | None | Callable[[], str]  # never False: a failure carries its reason, worded only if it is shown


def check_parameters(law: str, parameters: list[Matrix]) -> None:
    if law == "normal":
        require(matrices.is_definite(parameters[1], strictly=False), "its variance is not positive semidefinite")
        return
    for k, [[value]] in enumerate(parameters):
        if (law, k) == ("chi2", 1):
            require(nonnegative(value), "its noncentrality is negative")
        else:
            require(positive(value), "its degrees of freedom are not positive")


def has_law(subject: Matrix, law: str, parameters: list[Matrix]) -> Finding:
    xs = matrices.entries(subject)
    try:
        if law == "normal":
            return _normal(xs, *parameters)
        numbers = [matrix[0][0] for matrix in parameters]
        return _chi_squared(xs[0], *numbers) if law == "chi2" else _ratio(xs[0], law, numbers)
    except Undefined:
        # Only a mean raises this here, and only one that the law has.
        return lambda: "it lacks a moment that this law has"
    except Unknown:
        return None


def _components(xs: list[Scalar]) -> Iterator[tuple[list[Scalar], Scalar]]:
    for values, p in outcomes(random_roots(xs)):
        yield [substitute(x, values) if values and level(x) == RANDOM else x for x in xs], p


def _differs(what: str, found: Matrix, wanted: Matrix) -> Finding:
    agrees = matrices.same(found, wanted)
    if agrees is not False:
        return agrees
    plain = len(found) == 1
    return lambda: f"its {what} is {show_matrix(found, plain)}, not {show_matrix(wanted, plain)}"


def _first_moments(xs: list[Scalar], mean: Matrix, variance: Matrix | None) -> Finding:
    found = _differs("mean", [[expectation(x)] for x in xs], mean)
    if callable(found) or variance is None:
        return found
    spread = _differs("variance", covariances(xs, xs), variance)
    return spread if callable(spread) else found and spread


def _normal(xs: list[Scalar], mean: Matrix, variance: Matrix) -> Finding:
    found = _first_moments(xs, mean, variance)
    if callable(found) or all(is_gaussian(x, 1) for x in xs):
        return found
    if all(level(x) != RANDOM or x.is_plain for x in xs):
        answers: list[Finding] = []
        for part, _ in _components(xs):
            if not all(is_gaussian(x, 1) for x in part):
                break
            answers.append(_first_moments(part, mean, variance))
            if callable(answers[-1]) and not any(atom.kind == "normal" for atom in random_roots(xs)):
                return lambda: "it takes only finitely many values"
        else:
            # A finite mixture of normal laws determines its components.
            if any(map(callable, answers)):
                return lambda: "it is a mixture of different normal laws"
            return all(answers) or None
    if len(xs) == 1 and _is_signed_modulus(xs[0] - mean[0][0]):
        return found
    for x in mixtures(xs):
        centred, spread = x - expectation(x), covariance(x, x)
        for order, wanted in ((3, 0), (4, 3 * spread * spread)):
            if equal(expectation(natural_power(centred, order)), wanted) is False:
                return lambda: "its third or fourth moments are not those of a normal law"
    return None


def _is_signed_modulus(x: Scalar) -> bool:
    """Whether x is ±|z| for a normal z, with a fair sign."""
    chances: Counter[Scalar] = Counter()
    for [part], p in _components([x]):
        chances[part] += p
    if len(chances) != 2 or any(chances[-part] != p for part, p in chances.items()):
        return False
    part = next(iter(chances))
    law = as_chi_squared(part * part)
    return law is not None and law[1] == 1 and bool(nonnegative(part) or nonnegative(-part))


def _continuous(x: Scalar, *, signed: bool) -> Finding:
    if any(level(part) != RANDOM for [part], _ in _components([x])):
        return lambda: "it takes a single value with positive probability"
    if signed and (nonnegative(x) or nonnegative(-x)):
        return lambda: "it never changes sign"
    if not signed and nonnegative(x) is False:
        return lambda: "it is negative with positive probability"
    return None


def _chi_squared(x: Scalar, degrees: Scalar, shift: Scalar = 0) -> Finding:
    def component(part: Scalar) -> Truth:
        form = Quadratic.of(part)
        return None if form is None else form.is_chi_squared(degrees, shift)

    exact = component(x)
    if exact or each(component(part) for [part], _ in _components([x])):
        return True
    if callable(found := _continuous(x, signed=False)):
        return found
    if callable(found := _first_moments([x], [[degrees + shift]], [[2 * degrees + 4 * shift]])):
        return found
    if exact is False:
        return lambda: "its mean and variance fit, but its higher moments do not"
    third = expectation(natural_power(x - degrees - shift, 3))
    return (
        found if callable(found := _differs("third central moment", [[third]], [[8 * degrees + 24 * shift]])) else None
    )


def _ratio(x: Scalar, law: str, degrees: list[Scalar]) -> Finding:
    top, bottom = None if law == "t" else degrees[0], degrees[-1]
    if callable(found := _continuous(x, signed=law == "t")):
        return found
    parts = [part for [part], _ in _components([x])]
    answers = [has_ratio_law(part, top, bottom) for part in parts]
    if all(answers):
        return True
    if answers == [False] or all(part.is_plain for part in parts):
        return lambda: _ratio_reason(x)
    invertible = top is not None and len(parts) == 1 and nonzero(x)
    if invertible and has_ratio_law(scalars.reciprocal(x), bottom, top) is False:
        return lambda: "it is close to 0 with the wrong probability"
    if not positive(bottom - 2):
        return None
    factor = bottom * scalars.reciprocal(bottom - 2)
    found = _first_moments([x], [[0]], [[factor]]) if top is None else _first_moments([x], [[factor]], None)
    return found if callable(found) else None


def _ratio_reason(x: Scalar) -> str:
    if x.is_plain:
        return "all its moments exist, and this law has heavy tails"
    return "as a ratio it has the wrong scale, centre or degrees of freedom, or its two parts are dependent"
