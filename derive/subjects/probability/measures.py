"""The probability of each pattern of signs of some polynomials in independent variables."""

from collections.abc import Iterator
from functools import cmp_to_key
from itertools import pairwise, product
from math import prod
from typing import NamedTuple

from derive.refute.chance.gaussian import Quadratic, directions, orthogonal
from derive.refute.chance.moments import covariance
from derive.refute.logic import Unknown, spend
from derive.refute.numbers import matrices, reals, scalars
from derive.refute.numbers.closed import Closed
from derive.refute.numbers.polynomials import Atom, Poly, collect, terms_of, total
from derive.refute.numbers.ring import RANDOM, SURD, Matrix, Scalar, level
from derive.refute.numbers.scalars import HALF
from derive.subjects.densities.heights import ScalarLaw, density, scalar_law
from derive.subjects.gamma.values import recognise as as_gamma
from derive.subjects.probability.tables import cdf
from derive.subjects.scalar_laws.values import sum_of_poissons

Pattern = tuple[dict[Poly, int], Scalar]  # signs, and their probability
Curve = list[Scalar]  # a polynomial in the pivot: its coefficients, lowest first


def sign_of(x: Scalar) -> int:
    if (sign := reals.sign(x)) is None:
        raise Unknown
    return sign


def _are_independent(x: Poly, y: Poly) -> bool:
    shared = set(x.atoms) & set(y.atoms)
    return not shared or (all(a.kind == "normal" for a in shared) and orthogonal(directions([x]), directions([y])))


def patterns(polynomials: list[Poly]) -> Iterator[Pattern]:
    groups: list[list[Poly]] = []
    for x in polynomials:
        linked = [group for group in groups if not all(_are_independent(x, y) for y in group)]
        groups = [*(group for group in groups if group not in linked), [*(y for group in linked for y in group), x]]
    for choice in product(*(list(_of_group(group)) for group in groups)):
        spend(10)
        yield {x: sign for signs, _ in choice for x, sign in signs.items()}, prod(chance for _, chance in choice)


def _of_group(group: list[Poly]) -> Iterator[Pattern]:
    for pivot, law in _pivots(group):
        curves = [_in_terms_of(x, pivot) for x in group]
        if all(curves):
            return _along_line(law, dict(zip(group, filter(None, curves), strict=True)))
    return _by_ratio(group)


# One pivot


def _pivots(group: list[Poly]) -> Iterator[tuple[Poly, ScalarLaw]]:
    """Values whose laws are known, and of which the polynomials may be functions."""
    x = min(group, key=lambda each: each.degree)
    if all(atom.kind == "normal" for atom in x.atoms):
        line = _monic(total([atom.poly * c for atom, c in directions([x])[0].items()]))
        yield line, ScalarLaw("normal", (0, covariance(line, line)))
    elif len(x.atoms) == 1 and x.atoms[0].kind == "general":
        yield x.atoms[0].poly, scalar_law(x.atoms[0].law, *x.atoms[0].parameters)
    varying = _monic(x - x.terms.get((), 0))
    if found := as_gamma(varying):
        yield varying, ScalarLaw("gamma", found)
    if found := sum_of_poissons(varying):
        yield varying, ScalarLaw("poisson", found)


def _monic(x: Poly) -> Poly:
    lead = max(x.terms, key=lambda powers: (max((k for _, k in powers), default=0), powers))
    scale = reals.reciprocal(x.terms[lead])
    return Poly({powers: 1 if powers == lead else c * scale for powers, c in x.terms.items()}, RANDOM)


def _in_terms_of(x: Scalar, pivot: Poly) -> Curve | None:
    curve: Curve = []
    for part in (pivot * pivot, pivot):
        lead = next(powers for powers, c in part.terms.items() if c == 1 and _is_pure_power(powers, part))
        curve.insert(0, terms_of(x, RANDOM).get(lead, 0))
        x = x - curve[0] * part
    return None if level(x) == RANDOM else [x, *curve]


def _is_pure_power(powers: tuple[tuple[Atom, Scalar], ...], part: Poly) -> bool:
    return len(powers) == 1 and powers[0][1] == part.degree


def _roots(curve: Curve) -> list[Scalar]:
    c, b, a = curve
    if not a:
        return [-c * reals.reciprocal(b)]
    centre = -b * HALF * reals.reciprocal(a)
    square = centre * centre - c * reals.reciprocal(a)
    return [centre + side * _root(square) for side in (-1, 1)] if sign_of(square) >= 0 else []


def _root(x: Scalar) -> Scalar:
    """That of a product of even powers is written without one, so that a quantile is known again."""
    if isinstance(x, Closed) and len(x.parts) == 1:
        ((powers, c),) = x.parts.items()
        if all(k % 2 == 0 for _, k in powers):
            found = Closed({frozenset((name, k // 2) for name, k in powers): 1}) * scalars.root(c)
            return found * sign_of(found)
    return scalars.root(x)


def _compare(a: Scalar, b: Scalar) -> int:
    return sign_of(a - b)


def _along_line(law: ScalarLaw, curves: dict[Poly, Curve]) -> Iterator[Pattern]:
    roots = {x: _roots(curve) for x, curve in curves.items()}
    cuts = sorted({root for own in roots.values() for root in own}, key=cmp_to_key(_compare))
    below = [0, *(cdf(law, cut) for cut in cuts), 1]

    def signs(passed: list[Scalar]) -> dict[Poly, int]:
        """Each root that is still ahead turns the sign that it has in the end."""
        last = {x: sign_of(curve[2] or curve[1]) for x, curve in curves.items()}
        return {x: last[x] * (-1) ** sum(root not in passed for root in roots[x]) for x in curves}

    for place, (low, high) in enumerate(pairwise(below)):
        is_atom = law.is_discrete and place < len(cuts) and reals.is_whole(cuts[place]) and cuts[place] >= 0
        mass = density(law, cuts[place]) if is_atom else 0
        yield signs(cuts[:place]), high - low - mass
        if mass:
            yield {x: 0 if cuts[place] in roots[x] else sign for x, sign in signs(cuts[:place]).items()}, mass


# A ratio of independent gamma variables


class _Part(NamedTuple):
    value: Poly
    shape: Scalar
    rate: Scalar


def _by_closed_factor(x: Poly) -> list[Scalar]:
    """As a sum of closed forms times polynomials with algebraic coefficients: those polynomials."""
    found: dict[object, dict[tuple[tuple[Atom, Scalar], ...], Scalar]] = {}
    for powers, c in x.terms.items():
        for factor, plain in c.parts.items() if isinstance(c, Closed) else [(frozenset(), c)]:
            found.setdefault(factor, {})[powers] = plain
    return [collect(terms, RANDOM) for terms in found.values()]


def _by_eigenvalue(x: Poly) -> list[Scalar]:
    """A quadratic form with two eigenvalues other than 0, as its part for each."""
    form = Quadratic.of(x)
    if form is None or max(map(level, x.terms.values())) > SURD:
        return [collect({powers: c}, RANDOM) for powers, c in x.terms.items()]
    step = matrices.product(form.a, form.d)
    powers: list[Matrix] = [step]
    for _ in range(3):
        powers.append(matrices.product(powers[-1], step))
    t1, t2, t3, t4 = map(matrices.trace, powers)
    if not (scale := t1 * t3 - t2 * t2) or max(map(level, (t1, t2, t3, t4))):
        return []
    trace, determinant = (t1 * t4 - t2 * t3) * reals.reciprocal(scale), (t2 * t4 - t3 * t3) * reals.reciprocal(scale)
    column = [[atom.poly] for atom in form.atoms]
    parts = []
    for other in _roots([determinant, -trace, 1]):
        kept = matrices.subtract(matrices.product(step, form.a), matrices.scale(form.a, other))
        parts.append(matrices.product(matrices.transpose(column), matrices.product(kept, column))[0][0])
    return parts


def _two_parts(x: Poly) -> tuple[_Part, _Part] | None:
    for split in (_by_closed_factor, _by_eigenvalue):
        values = [_monic(part) for part in split(x) if level(part) == RANDOM]
        laws = [as_gamma(value) for value in values]
        if len(values) == 2 and laws[0] and laws[1] and _are_independent(*values):
            return _Part(values[0], *laws[0]), _Part(values[1], *laws[1])
    return None


def _weights(x: Scalar, first: Poly, second: Poly) -> tuple[Scalar, Scalar] | None:
    """The a and b with x = a·first + b·second, where the two are independent."""
    a, b = (covariance(x, part) * reals.reciprocal(covariance(part, part)) for part in (first, second))
    return None if x - a * first - b * second else (a, b)


def _by_ratio(group: list[Poly]) -> Iterator[Pattern]:
    """Each is aU + bV; or is normal, with a multiple of U or V for its square, and a sign independent of both."""
    lines = [x for x in group if x.degree == 1 and all(atom.kind == "normal" for atom in x.atoms)]
    forms = [x for x in group if x not in lines]
    parts = next(filter(None, map(_two_parts, forms)), None)
    if parts is None:
        raise Unknown
    (first, second), curves = parts, {}
    for x in forms:
        if (weights := _weights(x, first.value, second.value)) is None:
            raise Unknown
        # The ratio of the two, each over its mean, has an F law.
        curves[x] = [
            weights[1] * second.shape * reals.reciprocal(second.rate),
            weights[0] * first.shape * reals.reciprocal(first.rate),
            0,
        ]
    sides = {x: _side(x, lines[0]) for x in lines}
    if lines and _monic(lines[0] * lines[0]) not in (first.value, second.value):
        raise Unknown
    for signs, chance in _along_line(ScalarLaw("f", (2 * first.shape, 2 * second.shape)), curves):
        for turn in (1, -1) if lines else (1,):
            yield signs | {x: side * turn for x, side in sides.items()}, chance * HALF if lines else chance


def _side(x: Poly, line: Poly) -> int:
    if _monic(x) != _monic(line):
        raise Unknown
    return sign_of(covariance(x, line))
