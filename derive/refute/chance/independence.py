"""Whether groups of random values are mutually independent."""

from collections import Counter

from derive.refute.chance.gaussian import directions, is_gaussian, orthogonal
from derive.refute.chance.mixed import has_mixed
from derive.refute.chance.moments import covariance, covariances, expectation
from derive.refute.logic import Truth, Undefined, Unknown, each, spend
from derive.refute.numbers import matrices
from derive.refute.numbers.polynomials import natural_power, outcomes, random_roots, substitute, total
from derive.refute.numbers.ring import RANDOM, SURD, Scalar, level
from derive.refute.numbers.signs import zero

_MAX_FINITE = 5
_POWERS = ((1, 1), (1, 2), (2, 1), (2, 2), (1, 3), (3, 1))


def independent(groups: list[list[Scalar]]) -> Truth:
    answer: Truth = True
    earlier: list[Scalar] = []
    seen: set[int] = set()
    for group in groups:
        random = [x for x in group if level(x) == RANDOM]
        roots = random_roots(random)
        if not seen.isdisjoint(roots):
            found = _two(earlier, random)
            if found is False:
                return False
            answer = answer and found
        earlier += random
        seen.update(roots)
    return answer


def _two(left: list[Scalar], right: list[Scalar]) -> Truth:
    if all(is_gaussian(x, 1) for x in left + right):
        return each(map(zero, matrices.entries(covariances(left, right))))
    shared = set(random_roots(left)).intersection(random_roots(right))
    is_plain = all(atom.kind != "general" for atom in shared) and not has_mixed(left + right)
    apart = is_plain and orthogonal(directions(left), directions(right))
    if apart and (answer := _through_finite_atoms(left, right)) is not None:
        return answer
    return False if _correlated(left, right) else None


def _through_finite_atoms(left: list[Scalar], right: list[Scalar]) -> Truth:
    """Given the finite atoms that they share, they are independent; so it is enough that their forms then are."""
    first, second = ({atom for atom in random_roots(side) if atom.kind == "finite"} for side in (left, right))
    for given in (first & second, first | second):
        if len(given) > _MAX_FINITE:
            continue
        joint: Counter[tuple[tuple[Scalar, ...], ...]] = Counter()
        for values, p in outcomes(sorted(given)):
            joint[tuple(tuple(substitute(x, values) for x in side) for side in (left, right))] += p
        if _factorises(joint):
            return True
        if all(level(x) <= SURD for pair in joint for side in pair for x in side):
            return False
    return None


def _factorises(joint: Counter[tuple[tuple[Scalar, ...], ...]]) -> bool:
    first: Counter[tuple[Scalar, ...]] = Counter()
    second: Counter[tuple[Scalar, ...]] = Counter()
    for (x, y), p in joint.items():
        first[x] += p
        second[y] += p
    spend(4 * len(first) * len(second))
    return all(joint[x, y] == p * q for x, p in first.items() for y, q in second.items())


def mixtures(xs: list[Scalar]) -> list[Scalar]:
    """A few linear combinations, with weights that are unlikely to cancel."""
    if len(xs) == 1:
        return xs
    return [total([x * pow(base, k, 17) for k, x in enumerate(xs)]) for base in (3, -5)]


def _correlated(left: list[Scalar], right: list[Scalar]) -> bool:
    for j, k in _POWERS:
        for x in mixtures(left):
            for y in mixtures(right):
                try:
                    if zero(covariance(natural_power(x, j), natural_power(y, k))) is False:
                        return True
                except Undefined:
                    if j == k == 2 and (_tames(x, y) or _tames(y, x)):
                        return True
                except Unknown:
                    continue
    return False


def _tames(x: Scalar, y: Scalar) -> bool:
    """Whether x² has no mean and x²y² has one, which cannot be if they are independent and y is not 0."""
    try:
        expectation(x * x * y * y)
    except (Undefined, Unknown):
        return False
    try:
        expectation(x * x)
    except (Undefined, Unknown) as fault:
        return isinstance(fault, Undefined) and zero(y) is False
    return False
