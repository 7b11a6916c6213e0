"""Exact expectations."""

from collections import defaultdict
from fractions import Fraction
from itertools import combinations
from math import prod

from derive.refute.chance.atoms import GeneralAtom, normal
from derive.refute.chance.gaussian import Quadratic, as_chi_squared, directions, is_gaussian, orthogonal
from derive.refute.chance.mixed import averaged_over_mixed, has_mixed
from derive.refute.logic import Undefined, Unknown, spend
from derive.refute.numbers import matrices, reals, scalars
from derive.refute.numbers.elimination import squares
from derive.refute.numbers.polynomials import (
    Atom,
    Monomial,
    Poly,
    collect,
    outcomes,
    random_roots,
    substitute,
    terms_of,
    total,
)
from derive.refute.numbers.ring import FREE, RANDOM, SURD, Matrix, Scalar, level, ratio
from derive.refute.numbers.signs import zero

_MAX_ORDER = 200
_DIVERGES = "its integral diverges"


def expectation(x: Scalar) -> Scalar:
    if isinstance(x, scalars.Dual):
        if any(isinstance(part, Poly) and not part.is_plain for part in _parts(x)):
            raise Unknown  # the derivative may not pass under the integral
        return scalars.Dual(x.direction, expectation(x.value), expectation(x.slope))
    if level(x) != RANDOM:
        return x
    spend(3 * len(x.terms))
    if not x.is_plain:
        return expectation(averaged_over_mixed(x)) if has_mixed([x]) else _of_functions(x)
    if any(atom.kind == "mixed" for atom in x.atoms):
        return expectation(averaged_over_mixed(x))
    if general := _general_atom(x.atoms):
        return _integrating_first(general, x)
    return total([c * m for monomial, c in x.terms.items() if (m := _moment(monomial))])


def _of_functions(x: Poly) -> Scalar:
    roots = x.roots
    if any(root.kind == "pending" for root in roots):
        raise Unknown
    inner = sorted({root for atom in x.atoms if atom.is_function for root in atom.roots if root.kind == "finite"})
    if inner:
        return total([p * expectation(substitute(x, values)) for values, p in outcomes(inner)])
    if general := _general_atom(roots):
        return _integrating_first(general, x)
    return _with_functions(x)


def _general_atom(atoms: list[Atom]) -> GeneralAtom | None:
    return next((atom for atom in atoms if isinstance(atom, GeneralAtom)), None)


def _integrating_first(atom: GeneralAtom, x: Poly) -> Scalar:
    """The functions uᵏ exp(tu) are linearly independent, so x has a mean only if each of their coefficients does."""
    groups = _by_order_and_rate(atom, x)
    parts = []
    for (order, rate), coefficient in groups.items():
        try:
            moment = _general_moment(atom, order, rate)
        except Undefined:
            # Far out, no two of them grow alike. At 0, those of one order do, and may cancel.
            may_cancel = order < 0 and any(other != rate for _, other in groups)
            if may_cancel or zero(coefficient) is not False:
                raise Unknown from None
            raise Undefined(_DIVERGES) from None
        parts.append(moment * expectation(coefficient))
    return total(parts)


def _by_order_and_rate(atom: Atom, x: Poly) -> dict[tuple[Scalar, Scalar], Scalar]:
    """The coefficient of each uᵏ exp(tu), by k and t. Unknown if the atom u occurs in any other way."""
    groups: dict[tuple[Scalar, Scalar], list[Scalar]] = defaultdict(list)
    for monomial, c in x.terms.items():
        spend(4)
        order, rate, others = 0, 0, []
        for factor, k in monomial:
            if factor is atom:
                order = k
            elif atom in factor.roots:
                slope, rest = _in_exponent(atom, factor)
                rate, c = rate + slope * k, c * scalars.exp(rest * k)
            else:
                others.append((factor, k))
        groups[order, rate].append(collect({tuple(others): 1}, RANDOM) * c)
    return {key: total(terms) for key, terms in groups.items()}


def _in_exponent(atom: Atom, function: Atom) -> tuple[Scalar, Scalar]:
    """The number t, and the r that is free of the atom u, for which the function is exp(tu + r)."""
    slope = function.arg.terms.get(((atom, 1),), 0)
    rest = function.arg - slope * atom.poly
    if function.kind != "exp" or level(slope) > SURD or atom in random_roots([rest]):
        raise Unknown
    return slope, rest


def _general_moment(atom: GeneralAtom, order: Scalar, rate: Scalar) -> Scalar:
    law = atom.distribution
    if abs(order) > _MAX_ORDER or (rate and law.tilted_moment is None):
        raise Unknown
    order = ratio(order.numerator, order.denominator)
    spend(4 + int(order * order))
    if rate and law.tilted_moment:
        return law.tilted_moment(order, rate)
    return law.moment(order) if order else 1


def _parts(x: Scalar) -> list[Scalar]:
    return _parts(x.value) + _parts(x.slope) if isinstance(x, scalars.Dual) else [x]


def _moment(monomial: Monomial) -> Scalar:
    result: Scalar = 1
    pending: list[Atom] = []
    for atom, k in monomial:
        if k > _MAX_ORDER:
            raise Unknown
        if atom.kind == "pending":
            pending += [atom] * k
        elif atom.kind == "normal":
            result = 0 if k % 2 else result * prod(range(1, k, 2)) * reals.power(atom.variance, k // 2)
        else:
            if k not in atom.moments:
                atom.moments[k] = sum(reals.power(value, k) * p for value, p in atom.outcomes)
            result = result * atom.moments[k] if atom.moments[k] else 0
        if not result:
            return 0
    if len(pending) > 2:
        raise Unknown
    if len(pending) == 2:
        return result * pending[0].covariances[pending[1]]
    return 0 if pending else result


class _Diverges(Undefined):
    def __init__(self, order: Scalar) -> None:
        super().__init__(_DIVERGES)
        self.order = order  # the power of the distance to the pole


def _with_functions(x: Poly) -> Scalar:
    """Term by term in the functions of normal atoms."""
    groups: dict[Monomial, dict[Monomial, Scalar]] = defaultdict(dict)
    for monomial, c in x.terms.items():
        functions = tuple(pair for pair in monomial if pair[0].is_function)
        groups[functions][tuple(pair for pair in monomial if pair not in functions)] = c
    parts, orders, poles = [], [], set()
    for functions, terms in groups.items():
        try:
            parts.append(_weighted(collect(terms, RANDOM), functions))
        except _Diverges as fault:
            orders.append(fault.order)
            poles.add(tuple(atom for atom, _ in functions))
    if not orders:
        return total(parts)
    # At one pole, the worst order cannot cancel against milder ones; anything else might.
    if len(orders) > 1 and (len(poles) > 1 or len(poles.pop()) > 1 or orders.count(min(orders)) > 1):
        raise Unknown
    raise Undefined(_DIVERGES)


def _weighted(factor: Scalar, functions: Monomial) -> Scalar:
    if not functions:
        return expectation(factor)
    if any(level(c) >= FREE for atom, _ in functions for c in atom.arg.terms.values()):
        raise Unknown
    if all(atom.kind == "exp" and is_gaussian(atom.arg, 2) for atom, _ in functions):
        is_linear = all(atom.arg.degree == 1 for atom, _ in functions)
        exponent = total([atom.arg * k for atom, k in functions])
        return _tilted(factor, exponent) if is_linear else _squeezed(factor, exponent)
    if any(atom.kind != "base" for atom, _ in functions) or zero(factor) is not False:
        raise Unknown
    return _with_powers(factor, functions)


def _with_powers(factor: Scalar, functions: Monomial) -> Scalar:
    spans = [directions([part]) for part in (factor, *(atom.arg for atom, _ in functions))]
    if all(orthogonal(*pair) for pair in combinations(spans, 2)):
        return prod((_power_mean(atom.arg, k) for atom, k in functions), start=expectation(factor))
    if len(functions) > 1:
        raise Unknown
    return _radial(factor, functions[0][0].arg, functions[0][1])


def _radial(factor: Poly, square: Poly, exponent: Scalar) -> Scalar:
    """The mean of factor·squareᵉ, where square is a squared length: length and direction are independent."""
    law, form = as_chi_squared(square), Quadratic.of(square)
    if law is None or form is None or max(map(level, factor.terms.values())) > SURD:
        raise Unknown
    (scale, degrees), stretch = law, Atom("free")
    inside = matrices.product(matrices.product(form.d, form.a), [[atom.poly] for atom in form.atoms])
    longer = (stretch.poly - 1) * reals.reciprocal(scale)
    stretched = substitute(factor, {a: a.poly + x * longer for a, [x] in zip(form.atoms, inside, strict=True)})
    by_degree: dict[int, dict[Monomial, Scalar]] = defaultdict(dict)
    for monomial, c in terms_of(stretched, RANDOM).items():
        for power, value in terms_of(c, FREE).items():
            by_degree[power[0][1] if power else 0][monomial] = value
    parts = []
    for degree in sorted(by_degree):
        part = collect(by_degree[degree], RANDOM)
        if degrees + degree + 2 * exponent <= 0:
            raise _Diverges(degree + 2 * exponent) if zero(part) is False else Unknown
        parts.append(expectation(part) * chi_squared_moment(degrees + degree, exponent))
    return total(parts) * reals.power(scale, exponent)


def _tilted(factor: Scalar, exponent: Scalar) -> Scalar:
    """The mean of factor·exp(exponent): a linear exponent shifts the normal atoms."""
    linear = {monomial[0][0]: c for monomial, c in terms_of(exponent, RANDOM).items() if monomial}
    shifts = {atom: atom.poly + c * atom.variance for atom, c in linear.items()}
    cumulant = expectation(exponent) + covariance(exponent, exponent) * scalars.HALF
    return scalars.exp(cumulant) * expectation(substitute(factor, shifts) if level(factor) == RANDOM else factor)


def _squeezed(factor: Scalar, exponent: Scalar) -> Scalar:
    """The mean of factor·exp(exponent): a quadratic exponent changes the precision of the normal atoms as well."""
    form = Quadratic.of(exponent)
    if form is None or max(map(level, exponent.terms.values())) > SURD:
        raise Unknown
    precision = matrices.subtract(matrices.inverse(form.d), matrices.scale(form.a, 2))
    parts = squares(precision)
    if parts is None or len(parts) < len(precision):
        raise _Diverges(0) if zero(factor) is False else Unknown
    variance = matrices.inverse(precision)
    centre = matrices.product(variance, matrices.scale(form.b, 2))
    noise = [(normal(spread), column) for _, spread, column in squares(variance) or ()]
    moved = {a: total([centre[r][0], *(z * column[r] for z, column in noise)]) for r, a in enumerate(form.atoms)}
    height = scalars.exp(form.c + matrices.product(matrices.transpose(form.b), centre)[0][0])
    volume = reals.power(matrices.determinant(matrices.product(form.d, precision)), -scalars.HALF)
    return height * volume * expectation(substitute(factor, moved) if level(factor) == RANDOM else factor)


def _power_mean(base: Poly, exponent: Scalar) -> Scalar:
    if is_gaussian(base, 1) and exponent <= -1 and zero(base) is False:
        raise _Diverges(exponent)
    law = as_chi_squared(base)
    if law is None:
        raise Unknown
    return reals.power(law[0], exponent) * chi_squared_moment(law[1], exponent)


def chi_squared_moment(degrees: Scalar, order: Scalar) -> Scalar:
    """E(χ²ʳ) = 2ʳ Γ(k/2 + r) / Γ(k/2), for a whole k and a whole 2r."""
    if not (reals.is_whole(degrees) and reals.is_whole(2 * order)) or max(degrees, abs(order)) > _MAX_ORDER:
        raise Unknown
    top, bottom = int(degrees + 2 * order), int(degrees)
    if top <= 0:
        raise _Diverges(2 * order)

    def gamma_of_half(k: int) -> Fraction:  # without the √π of an odd k
        return prod((Fraction(j, 2) for j in range(k - 2, 0, -2)), start=Fraction(1))

    roots_of_pi = reals.power(reals.pi(), Fraction(top % 2 - bottom % 2, 2)) if (top - bottom) % 2 else 1
    return reals.power(2, order) * (gamma_of_half(top) / gamma_of_half(bottom)) * roots_of_pi


def covariance(x: Scalar, y: Scalar) -> Scalar:
    return covariances([x], [y])[0][0]


def covariances(xs: list[Scalar], ys: list[Scalar]) -> Matrix:
    spend(len(xs) * len(ys))
    left, right = ([x - expectation(x) for x in part] for part in (xs, ys))
    return [[_mean_of_product(x, y) for y in right] for x in left]


def _mean_of_product(x: Scalar, y: Scalar) -> Scalar:
    """For centred x and y."""
    if not (level(x) == level(y) == RANDOM and x.is_plain and y.is_plain):
        return expectation(x * y)
    if any(atom.kind == "mixed" for atom in y.atoms):
        return expectation(x * y)
    if x.degree != 1 or y.degree != 1 or any(atom.kind not in ("normal", "finite") for atom in x.atoms):
        return expectation(x * y)
    shared = [(m[0][0], c * y.terms[m]) for m, c in x.terms.items() if m and m in y.terms]
    return total([c * _variance(atom) for atom, c in shared])


def _variance(atom: Atom) -> Scalar:
    return _moment(((atom, 2),)) - reals.power(_moment(((atom, 1),)), 2)


def has_every_moment(x: Scalar) -> bool:
    """Whether its form shows that it has."""
    return level(x) != RANDOM or all(_power_has_moments(atom, k) for monomial in x.terms for atom, k in monomial)


def _power_has_moments(atom: Atom, exponent: Scalar) -> bool:
    if isinstance(atom, GeneralAtom):
        return exponent > 0 and not atom.heavy_tailed
    if not atom.is_function or all(root.kind == "finite" for root in atom.roots):
        return True
    if exponent < 0 or not atom.arg.is_plain or atom.kind == "special":
        return False
    if _general_atom(atom.arg.atoms) or has_mixed([atom.arg]):
        return atom.kind == "base" and has_every_moment(atom.arg)
    return atom.kind != "exp" or atom.arg.degree == 1
