"""Indicators, probabilities, distribution functions and quantiles, on an instance."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from operator import eq, ge, gt, le, lt, ne

from derive.refute.aims import EDGES
from derive.refute.chance.conditioning import Cell, cells, few_outcomes, indicator, put
from derive.refute.chance.laws import components
from derive.refute.chance.moments import expectation
from derive.refute.evaluate import Degree, Environment, OperatorValue
from derive.refute.forms import in_order
from derive.refute.logic import Unknown
from derive.refute.numbers import matrices
from derive.refute.numbers.polynomials import Atom, in_powers_of, random_roots, total
from derive.refute.numbers.ring import DUAL, Matrix, Scalar, level
from derive.refute.numbers.signs import positive
from derive.refute.risks import anywhere, never
from derive.subjects.densities.heights import ScalarLaw
from derive.subjects.densities.syntax import law_and_point
from derive.subjects.densities.values import corners, scalar_law_of
from derive.subjects.moments.syntax import Var
from derive.subjects.probability import tables
from derive.subjects.probability.measures import patterns
from derive.subjects.probability.regions import Boundaries
from derive.terms.nodes import Term
from derive.terms.statements import All, Eq, Statement

_HOLDS = {"eq": eq, "ne": ne, "ge": ge, "gt": gt, "le": le, "lt": lt}


def _gaps(event: Term, env: Environment) -> list[Scalar]:
    sides = [value[0][0] for value in env.all_values(event.args)]
    gaps = [left - right for left, right in zip(sides[::2], sides[1::2], strict=True)]
    if any(level(gap) >= DUAL for gap in gaps):
        raise Unknown
    return gaps


def _continuous_part(relations: Sequence[str], gaps: list[Scalar]) -> Scalar:
    """The probability, where no finite variable is left."""
    boundaries = Boundaries()
    signs = [boundaries.sign(gap) for gap in gaps]
    found = patterns(boundaries.polynomials)
    holds = [(all(_HOLDS[op](sign(at), 0) for op, sign in zip(relations, signs, strict=True)), p) for at, p in found]
    return 1 if all(is_in for is_in, _ in holds) else total([chance for is_in, chance in holds if is_in])


def probability(relations: Sequence[str], gaps: list[Scalar]) -> Scalar:
    """That each gap stands in its relation to 0."""
    return total([chance * _continuous_part(relations, part) for part, chance in components(gaps)])


def _indicator(term: Term, env: Environment) -> Matrix:
    gaps, parts = _gaps(term, env), []
    for point, _ in few_outcomes(random_roots(gaps)):
        chance = _continuous_part(term.data.relations, [put(gap, point) for gap in gaps])
        if chance not in (0, 1):
            raise Unknown
        parts.append(indicator(point) * chance)
    return [[total(parts)]]


def _chance(term: Term, env: Environment) -> Matrix:
    return [[probability(term.args[0].data.relations, _gaps(term.args[0], env))]]


def _holding(relations: Sequence[str], gaps: list[Scalar], known: frozenset[Atom]) -> Scalar:
    """The probability over the variables that are not known."""
    roots = random_roots(gaps)
    if known.isdisjoint(roots):
        return probability(relations, gaps)
    if finite := [atom for atom in roots if atom.kind == "finite"]:
        parts = []
        for point, _ in few_outcomes(finite):
            held, chance = (
                {a: x for a, x in point.items() if a in known},
                {a: x for a, x in point.items() if a not in known},
            )
            weight = indicator(held) * expectation(indicator(chance))
            parts.append(weight * _holding(relations, [put(gap, point) for gap in gaps], known))
        return total(parts)
    return _in_normal_noise(relations, gaps, [atom for atom in roots if atom not in known])


def _in_normal_noise(relations: Sequence[str], gaps: list[Scalar], noise: list[Atom]) -> Scalar:
    """One inequality, which is linear in normal noise."""
    if len(gaps) > 1 or relations[0] in ("eq", "ne") or any(atom.kind != "normal" for atom in noise):
        raise Unknown
    centre = put(gaps[0], dict.fromkeys(noise, 0))
    slopes = [in_powers_of(gaps[0], atom).get(1, 0) for atom in noise]
    is_linear = gaps[0] == total([centre, *(slope * atom.poly for slope, atom in zip(slopes, noise, strict=True))])
    variance = total([slope * slope * atom.variance for slope, atom in zip(slopes, noise, strict=True)])
    if not is_linear or set(random_roots(slopes)) & set(noise) or not positive(variance):
        raise Unknown
    return tables.cdf(ScalarLaw("normal", (0, variance)), centre if relations[0][0] == "g" else -centre)


def _in_cell(relations: Sequence[str], gaps: list[Scalar], cell: Cell) -> Scalar:
    there = ([put(put(gap, point), cell.regression) for gap in gaps] for point in cell.points)
    return total(
        [expectation(c) * _holding(relations, part, cell.known) for c, part in zip(cell.choices, there, strict=True)]
    )


def _chance_given(term: Term, env: Environment) -> Matrix:
    event, *given = term.args
    gaps, partition = _gaps(event, env), cells([x for value in env.all_values(given) for x in matrices.entries(value)])
    chances = [_in_cell(event.data.relations, gaps, cell) for cell in partition]
    if all(chance == chances[0] for chance in chances):
        return [[chances[0]]]
    weights = (total([*map(indicator, cell.points)]) for cell in partition)
    return [[total([weight * chance for weight, chance in zip(weights, chances, strict=True)])]]


def _of_law(function: Callable[[ScalarLaw, Scalar], Scalar]) -> Callable[[Term, Environment], Matrix]:
    def value(term: Term, env: Environment) -> Matrix:
        law, _ = law_and_point(*term.args, data=term.data)
        *_, [[x]] = env.all_values(term.args)
        return [[function(scalar_law_of(law, env), x)]]

    return value


def _quantile_corners(*args: Term) -> list[Statement]:
    return [*corners(*args), *[Eq(args[-1], 1)] * bool(args[-1].symbols and not args[-1].indices)]


def _near_thresholds(event: Term) -> list[Statement]:
    """A spread and a threshold that are alike, and are below 1."""
    random = [symbol for symbol in in_order(event.symbols, "random") if symbol.is_scalar and not symbol.over]
    fixed = [side for side in event.args if not side.random and side.symbols and not side.indices]
    small = [*(Eq(Var(u), Fraction(1, 4)) for u in random), *(Eq(side, Fraction(1, 2)) for side in fixed[:1])]
    return [All(*small)] if event.random and small else []


EDGES["indicator"] = _near_thresholds
OperatorValue(name="indicator", value=_indicator, degree=Degree.OTHER, may_not_exist=never)
OperatorValue(name="chance", value=_chance, degree=Degree.OTHER, may_not_exist=never)
OperatorValue(name="chance_given", value=_chance_given, degree=Degree.OTHER, may_not_exist=never)
OperatorValue(name="cdf", value=_of_law(tables.cdf), degree=Degree.OTHER, may_not_exist=anywhere, corners=corners)
OperatorValue(
    name="quantile",
    value=_of_law(tables.quantile),
    degree=Degree.OTHER,
    may_not_exist=anywhere,
    corners=_quantile_corners,
)
