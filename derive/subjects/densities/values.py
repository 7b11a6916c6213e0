"""Densities, entropies, divergences and proportion, on an instance."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial

from derive.refute.chance.laws import LAW_VALUES
from derive.refute.describe import show_matrix
from derive.refute.evaluate import Degree, Environment, OperatorValue, anything
from derive.refute.judge import Failure, PredicateValue, Verdict, at_each_index, truth
from derive.refute.logic import Undefined, Unknown, require
from derive.refute.numbers import matrices, scalars
from derive.refute.numbers.ring import RANDOM, Matrix, Scalar, level
from derive.refute.numbers.signs import nonzero, zero
from derive.refute.risks import anywhere, where_singular
from derive.subjects.densities import heights
from derive.subjects.densities.syntax import has_density_of_variable, law_and_point, two_laws
from derive.terms.nodes import Function, Symbol, Term
from derive.terms.statements import Law, Statement

Seen = list[tuple[Matrix, tuple[Scalar, Scalar]]]  # values of a variable, with those of two functions there
_SCALARS: tuple[Scalar, ...] = (
    1,
    Fraction(1, 2),
    2,
    Fraction(1, 3),
    0,
    -1,
    3,
    Fraction(3, 4),
    10,
    Fraction(-1, 2),
    100,
)


def parameters_of(law: Law, env: Environment) -> list[Matrix]:
    """Raises Undefined if they are out of range. They may be random, or be differentiated."""
    values = env.all_values(law.args)
    plain = {
        term: [[scalars.primal(x) for x in row] for row in value] for term, value in zip(law.args, values, strict=True)
    }
    names = [Symbol("parameter", "constant", term.shape) for term in law.args]
    there = env.given({name: plain[term] for name, term in zip(names, law.args, strict=True)})
    for condition, otherwise in LAW_VALUES[law.op].requires(*names).items():
        require(truth(condition, there), f"the law does not, since {otherwise}")
    return values


def scalar_law_of(law: Law, env: Environment) -> heights.ScalarLaw:
    return heights.scalar_law(law.op, *(value[0][0] for value in parameters_of(law, env)))


def _density(term: Term, env: Environment) -> Matrix:
    law, _ = law_and_point(*term.args, data=term.data)
    *_, x = env.all_values(term.args)
    if law.op == "normal":
        mean, variance = parameters_of(law, env)
        return [[heights.normal_density(mean, variance, x)]]
    return [[heights.density(scalar_law_of(law, env), x[0][0])]]


def _entropy(term: Term, env: Environment) -> Matrix:
    law = Law(term.data, term.args)
    if law.op == "normal":
        return [[heights.normal_cross_entropy(*parameters_of(law, env) * 2)]]
    return [[heights.cross_entropy(*[scalar_law_of(law, env)] * 2)]]


def _divergence(term: Term, env: Environment) -> Matrix:
    law, other = two_laws(*term.args, data=term.data)
    if law.op == other.op == "normal":
        own, theirs = parameters_of(law, env), parameters_of(other, env)
        return [[heights.normal_cross_entropy(*own, *theirs) - heights.normal_cross_entropy(*own, *own)]]
    return [[heights.divergence(scalar_law_of(law, env), scalar_law_of(other, env))]]


def corners(*args: Term) -> list[Statement]:
    """A parameter or a point that is 0, or a variance that is singular."""
    return [aim for arg in args if arg.shape[0] is arg.shape[1] for aim in where_singular(arg)]


for _name, _value in (("density", _density), ("entropy", _entropy), ("divergence", _divergence)):
    OperatorValue(name=_name, value=_value, degree=Degree.OTHER, may_not_exist=anywhere, corners=corners)


# Proportion


def _trial_points(variable: Symbol, env: Environment) -> Iterator[Matrix]:
    rows, columns = env.shape(variable)
    own = env.value(variable)
    if all(level(x) < RANDOM for x in matrices.entries(own)):
        yield own
    for turn, x in enumerate(_SCALARS):
        if not variable.positive or x > 0:
            cells = [[x + (turn % 2) * (r + 2 * c) for c in range(columns)] for r in range(rows)]
            yield matrices.diagonal([cells[r][0] for r in range(rows)]) if rows == columns and turn % 3 else cells


def _at(function: Function, point: Matrix, env: Environment) -> list[Scalar]:
    return matrices.entries(env.given({function.parameter: point}).value(function.body))


def _shown(point: Matrix) -> str:
    return show_matrix(point, len(point) == len(point[0]) == 1)


def _disagree(first: tuple[Scalar, Scalar], second: tuple[Scalar, Scalar]) -> bool:
    return zero(first[0] * second[1] - second[0] * first[1]) is False


def _ratio(pair: tuple[Scalar, Scalar]) -> str:
    is_plain = level(pair[0]) < RANDOM and level(pair[1]) < RANDOM and nonzero(pair[1])
    return _shown([[pair[0] * scalars.reciprocal(pair[1])]]) if is_plain else ""


def _two_ratios(variable: Symbol, *seen: tuple[Matrix, tuple[Scalar, Scalar]]) -> str:
    places, ratios = [f"{variable} = {_shown(point)}" for point, _ in seen], [_ratio(pair) for _, pair in seen]
    if all(ratios):
        return f"the ratio of the two sides is {ratios[0]} at {places[0]}, and {ratios[1]} at {places[1]}"
    return f"the ratio of the two sides is not the same at {places[0]} as at {places[1]}"


def _only_one_vanishes(left: Scalar, right: Scalar) -> bool:
    return {nonzero(left), nonzero(right)} == {True, False}


def _objection(variable: Symbol, point: Matrix, pair: tuple[Scalar, Scalar], seen: Seen) -> Callable[[], str] | None:
    if _only_one_vanishes(*pair):
        return lambda: f"only one side can be 0 at {variable} = {_shown(point)}"
    other = next((each for each in seen if _disagree(each[1], pair)), None)
    return other and partial(_two_ratios, variable, other, (point, pair))


def _where_it_exists(function: Function, point: Matrix, env: Environment) -> list[Scalar] | None:
    """A part that does not exist whatever the variable is, is a fault of the statement."""
    try:
        return _at(function, point, env)
    except Undefined as fault:
        if fault.node is not None and function.parameter not in fault.node.symbols:
            raise
        return None


def _only_on_left(variable: Symbol, point: Matrix) -> str:
    return f"at {variable} = {_shown(point)} the left side exists, and the right side does not"


def _only_on_right(variable: Symbol, point: Matrix) -> str:
    return f"at {variable} = {_shown(point)} the right side has a density, and the left side does not exist"


def _proportional(statement: Statement, env: Environment) -> Verdict:
    f, g = (side.data for side in statement.args)
    seen: Seen = []
    for point in _trial_points(f.parameter, env):
        with suppress(Unknown):
            if (left := _where_it_exists(f, point, env)) is None:
                if has_density_of_variable(g) and _where_it_exists(g, point, env) is not None:
                    return Failure(statement, env, partial(_only_on_right, f.parameter, point))
                continue
            if (right := _where_it_exists(g, point, env)) is None:
                return Failure(statement, env, partial(_only_on_left, f.parameter, point))
            for pair in zip(left, right, strict=True):
                if reason := _objection(f.parameter, point, pair, seen):
                    return Failure(statement, env, reason)
                seen += [(point, pair)] * (len(seen) < 2)
    return _is_multiple(f, g, seen[0][1], env) if seen else None


def _is_multiple(f: Function, g: Function, pair: tuple[Scalar, Scalar], env: Environment) -> Verdict:
    """Whether the ratio is identically what it is at one point."""
    with suppress(Undefined, Unknown):
        point = anything(f.parameter, env)
        gaps = (x * pair[1] - y * pair[0] for x, y in zip(_at(f, point, env), _at(g, point, env), strict=True))
        if all(map(nonzero, pair)) and not any(gaps):
            return True
    return None


PredicateValue(name="proportional", judge=at_each_index(_proportional))
