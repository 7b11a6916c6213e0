"""Conditional moments, laws and independence, on an instance."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from derive.refute.chance.conditioning import Cell, Point, cells, conditional_mean, few_outcomes, put
from derive.refute.chance.independence import independent
from derive.refute.chance.laws import LAW_VALUES, Finding
from derive.refute.chance.mixed import is_mixed_as
from derive.refute.describe import show_matrix
from derive.refute.evaluate import Degree, Environment, OperatorValue
from derive.refute.judge import Failure, PredicateValue, Verdict, at_each_index, together
from derive.refute.logic import Undefined, Unknown
from derive.refute.numbers import matrices
from derive.refute.numbers.polynomials import Atom, random_roots
from derive.refute.numbers.ring import RANDOM, Matrix, Scalar, level
from derive.refute.numbers.signs import points
from derive.subjects.conditioning import instances  # noqa: F401  (it enters its own readers)
from derive.subjects.laws.values import parameters_of
from derive.subjects.moments.values import averaged, may_diverge
from derive.terms.nodes import Term
from derive.terms.statements import Statement

_POINTS_TRIED = 3
Test = Callable[[list[Matrix]], Finding]


def _partition(given: list[Matrix]) -> list[Cell]:
    return cells([x for value in given for x in matrices.entries(value)])


def _means(value: Matrix, partition: list[Cell]) -> Matrix:
    return [[conditional_mean(x, partition) for x in row] for row in value]


def _mean(term: Term, value: Matrix, *given: Matrix) -> Matrix:
    return _means(value, _partition(list(given)))


def _covariance(term: Term, *values: Matrix) -> Matrix:
    partition, left, right = _partition(list(values[term.data :])), values[0], values[term.data - 1]
    centres = matrices.product(_means(left, partition), matrices.transpose(_means(right, partition)))
    return matrices.subtract(_means(matrices.product(left, matrices.transpose(right)), partition), centres)


def _moment(name: str, of_values: Callable[..., Matrix], degree: Degree) -> None:
    def value(term: Term, env: Environment) -> Matrix:
        return averaged(partial(of_values, term), term, env)

    OperatorValue(name=name, value=value, degree=degree, may_not_exist=may_diverge)


_moment("mean_given", _mean, Degree.LINEAR)
_moment("var_given", _covariance, Degree.POLYNOMIAL)
_moment("cov_given", _covariance, Degree.POLYNOMIAL)


# Statements about conditional laws


def _each(change: Callable[[Scalar], Scalar], values: list[Matrix]) -> list[Matrix]:
    return [[[change(x) for x in row] for row in value] for value in values]


def _roots(values: list[Matrix]) -> list[Atom]:
    return random_roots([x for value in values for x in matrices.entries(value)])


def _conditional_values(values: list[Matrix], given: list[Matrix]) -> Iterator[tuple[list[Matrix], list[Atom]]]:
    """For each case of what is given: the values and then those terms, with the known variables that are left."""
    for cell in _partition(given):
        there = _each(cell.conditional, values) + _each(partial(put, point=cell.points[0]), given)
        known = [atom for atom in _roots(there) if atom in cell.known]
        for point, _ in few_outcomes(known):
            yield _each(partial(put, point=point), there), [atom for atom in known if atom not in point]


def _in_one_case(
    statement: Statement, env: Environment, test: Test, count: int, values: list[Matrix], known: list[Atom]
) -> Verdict:
    """Laws are continuous in the known variables, so what fails at one of their values fails near it."""
    anywhere: Point = {atom: Atom("free", atom.strict).poly for atom in known}
    with suppress(Undefined, Unknown):
        if known and test(_each(partial(put, point=anywhere), values[:count])) is True:
            return True
    for point in islice(points(known), _POINTS_TRIED if known else 1):
        with suppress(Undefined, Unknown):
            there = _each(partial(put, point=point), values)
            if callable(found := test(there[:count])):
                return Failure(statement, env, partial(_reason, statement, there[count:], found))
            if not known:
                return found
    return None


def _reason(statement: Statement, given: list[Matrix], why: Callable[[], str]) -> str:
    pairs = zip(statement.args[-len(given) :], given, strict=True)
    return f"given {', '.join(f'{term} = {show_matrix(value, term.is_scalar)}' for term, value in pairs)}, {why()}"


def _given(statement: Statement, env: Environment, test: Test, values: list[Matrix], given: list[Matrix]) -> Verdict:
    cases = _conditional_values(values, given)
    return together(partial(_in_one_case, statement, env, test, len(values), *case) for case in cases)


def _conditional(statement: Statement, env: Environment) -> Verdict:
    subject, law, *terms = statement.args
    value, *given = env.all_values([subject, *terms])
    parameters = parameters_of(law, env)
    partition = _partition(given)
    for term, parameter in zip(law.args, parameters, strict=True):
        is_known = matrices.same(_means(parameter, partition), parameter) if _roots([parameter]) else True
        if is_known is False:
            return Failure(statement, env, lambda: f"{term} is not a function of what is given")  # noqa: B023
        if is_known is None:
            return None
    if is_mixed_as(value[0][0], law.op, [parameter[0][0] for parameter in parameters]):
        return True

    def test(values: list[Matrix]) -> Finding:
        if any(level(x) == RANDOM for each in values[1:] for x in matrices.entries(each)):
            raise Unknown
        return LAW_VALUES[law.op].finding(values[0], values[1:])

    return _given(statement, env, test, [value, *(_means(each, partition) for each in parameters)], given)


def _are_independent(values: list[Matrix]) -> Finding:
    answer = independent([matrices.entries(value) for value in values])
    return (lambda: "their joint law is not the product of their own laws") if answer is False else answer


def _independent(statement: Statement, env: Environment) -> Verdict:
    values = env.all_values(statement.args)
    return _given(statement, env, _are_independent, values[: statement.data], values[statement.data :])


PredicateValue(name="conditional", judge=at_each_index(_conditional))
PredicateValue(name="independent_given", judge=at_each_index(_independent))
