"""The scalar laws and whole numbers, on an instance."""

from collections.abc import Callable
from functools import partial
from math import comb, floor
from typing import Any

from derive.refute.chance.atoms import Infinite, Supply
from derive.refute.chance.laws import components, point_masses
from derive.refute.chance.scalar_laws import Finite, affine_form, scalar_law
from derive.refute.judge import decided_by
from derive.refute.logic import Truth, Undefined, Unknown, each, require
from derive.refute.numbers import reals, scalars
from derive.refute.numbers.intervals import enclose
from derive.refute.numbers.polynomials import Poly
from derive.refute.numbers.ring import FREE, RANDOM, Element, Scalar, level
from derive.refute.numbers.signs import equal, nonzero, positive
from derive.refute.numbers.supports import Support
from derive.refute.numbers.surds import Surd
from derive.subjects.gamma import values as gamma
from derive.subjects.gamma.functions import rising
from derive.terms.nodes import Term
from derive.terms.statements import Ge, Gt, Lt, Statement

_DIVERGES = "its integral diverges"
_MAX_TRIALS = 60
Parameters = tuple[Scalar, ...] | None


def is_whole(x: Scalar) -> Truth:
    """Almost surely, if it is random."""
    if not isinstance(x, Element):
        return reals.is_whole(x)
    if level(x) < FREE:
        near = enclose(x)
        return False if isinstance(x, Surd) or (floor(near.low) == floor(near.high) < near.low) else None
    if not isinstance(x, Poly) or x.level != RANDOM:
        return None
    if any(atom.kind == "finite" for atom in x.roots):
        return each(is_whole(part) for [part], _ in components([x]))
    return _is_whole_function(x)


def _is_whole_function(x: Poly) -> Truth:
    counts = all(atom.has_support and not atom.is_continuous for atom in x.atoms)
    if counts and all(map(reals.is_whole, x.terms.values())):
        return True
    if all(atom.is_continuous for atom in x.atoms) and any(nonzero(c) for powers, c in x.terms.items() if powers):
        return False
    return False if any(is_whole(value) is False for value in point_masses(x)) else None


decided_by("whole", lambda value: is_whole(value[0][0]))


def _binomial(trials: Scalar, chance: Scalar) -> Finite:
    if trials > _MAX_TRIALS:
        raise Unknown

    def mass(k: int) -> Scalar:
        return comb(trials, k) * scalars.power(chance, k) * scalars.power(1 - chance, trials - k)

    return Finite(0, trials, mass)


def _poisson(mean: Scalar) -> Infinite:
    def tilted_moment(order: Scalar, t: Scalar) -> Scalar:
        if not reals.is_whole(order) or order < 0:
            raise Unknown
        tilted, moments = mean * scalars.exp(t), [1]
        for k in range(order):
            moments.append(tilted * sum(comb(k, j) * moments[j] for j in range(k + 1)))
        return scalars.exp(tilted - mean) * moments[order]

    return Infinite(Support(0, None, continuous=False), lambda order: tilted_moment(order, 0), tilted_moment)


def sum_of_poissons(x: Scalar) -> Parameters:
    constant, parts = affine_form(x) or (1, [])
    is_sum = not constant and all(factor == 1 and atom.law == "poisson" for factor, atom in parts)
    return (sum(atom.parameters[0] for _, atom in parts),) if is_sum else None


def _gamma_of_shape_one(x: Scalar) -> Parameters:
    found = gamma.recognise(x)
    return found[1:] if found and equal(found[0], 1) else None


def _beta(first: Scalar, second: Scalar) -> Infinite:
    def moment(order: Scalar) -> Scalar:
        require(positive(first + order), _DIVERGES)
        return rising(first, order) * scalars.reciprocal(rising(first + second, order))

    return Infinite(Support(0, 1, continuous=True), moment)


def _image(x: Scalar) -> tuple[Scalar, Scalar, Scalar, Scalar] | None:
    """The ends of its range, and the parameters of the beta law that it has across that."""
    match affine_form(x):
        case (shift, [(factor, atom)]) if atom.law in ("uniform", "beta") and (sign := reals.sign(factor)):
            ends = [shift + factor * end for end in atom.support[:2]]
            shapes = atom.parameters if atom.law == "beta" else (1, 1)
            return ends[::sign][0], ends[::sign][1], shapes[::sign][0], shapes[::sign][1]
    return None


def _as_beta(x: Scalar) -> Parameters:
    return image[2:] if (image := _image(x)) and image[:2] == (0, 1) else None


def _as_uniform(x: Scalar) -> Parameters:
    return image[:2] if (image := _image(x)) and image[2:] == (1, 1) else None


def _uniform(low: Scalar, high: Scalar) -> Infinite:
    def moment(order: Scalar) -> Scalar:
        if order <= -1 and not positive(low * high):
            raise Undefined(_DIVERGES) if positive(low * high) is False else Unknown
        if order == -1:
            return scalars.log(high * scalars.reciprocal(low)) * scalars.reciprocal(high - low)
        area = scalars.power(high, order + 1) - scalars.power(low, order + 1)
        return area * scalars.reciprocal((order + 1) * (high - low))

    def tilted_moment(order: Scalar, t: Scalar) -> Scalar:
        """By parts."""
        if not reals.is_whole(order) or order < 0:
            raise Unknown
        at_ends = [scalars.power(end, order) * scalars.exp(t * end) for end in (low, high)]
        rest = order * tilted_moment(order - 1, t) if order else 0
        return ((at_ends[1] - at_ends[0]) * scalars.reciprocal(high - low) - rest) * scalars.reciprocal(t)

    return Infinite(Support(low, high, continuous=True), moment, tilted_moment)


def _chance_requires(chance: Term) -> dict[Statement, str]:
    return {Gt(chance, 0): "its chance is not positive", Lt(chance, 1): "its chance is not below 1"}


def _positive(words: str) -> Callable[..., dict[Statement, str]]:
    return lambda *parameters: {Gt(each, 0): f"{words} is not positive" for each in parameters}


def _exponential_from_normals(supply: Supply, rate: Scalar) -> Scalar:
    return gamma.from_normals(supply, 1, rate)


def _law(name: str, requires: Any, distribution: Any, **more: Any) -> None:
    scalar_law(name, requires=requires, heavy_tailed=False, distribution=distribution, **more)


_law("bernoulli", _chance_requires, partial(_binomial, 1))
_law("binomial", lambda trials, chance: {Ge(trials, 1): "it has no trials"} | _chance_requires(chance), _binomial)
_law("poisson", _positive("its mean"), _poisson, recognise=sum_of_poissons)
_law(
    "exponential",
    _positive("its rate"),
    partial(gamma.distribution, 1),
    recognise=_gamma_of_shape_one,
    from_normals=_exponential_from_normals,
)
_law("beta", _positive("a parameter"), _beta, recognise=_as_beta)
_law("uniform", lambda low, high: {Lt(low, high): "its interval is empty"}, _uniform, recognise=_as_uniform)
