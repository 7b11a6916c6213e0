"""Means, variances and covariances, on an instance."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from math import ceil

from derive.refute.chance.laws import LAW_VALUES
from derive.refute.chance.moments import covariances, expectation, has_every_moment
from derive.refute.evaluate import OPERATOR_VALUES, Degree, Environment, OperatorValue, free_matrix
from derive.refute.forms import declared, in_order
from derive.refute.instances import reading
from derive.refute.judge import Failure, PredicateValue, Verdict, at_each_index
from derive.refute.logic import Truth, Undefined, Unknown, each
from derive.refute.numbers import matrices, scalars
from derive.refute.numbers.polynomials import Atom, substitute
from derive.refute.numbers.ring import DUAL, RANDOM, Element, Matrix, Scalar, level
from derive.refute.numbers.signs import positive
from derive.refute.risks import Circumstances
from derive.terms.nodes import Node, Symbol, Term, number, walk
from derive.terms.statements import PositiveSemidefinite, Statement


def _mean(value: Matrix) -> Matrix:
    return [[expectation(x) for x in row] for row in value]


def _covariance(*columns: Matrix) -> Matrix:
    return covariances(matrices.entries(columns[0]), matrices.entries(columns[-1]))


def _is_random(value: Matrix) -> bool:
    return any(level(scalars.primal(x)) == RANDOM for x in matrices.entries(value))


def _with_symbols_held(term: Term, held: list[Symbol], env: Environment) -> Matrix:
    """A fixed symbol that has been given a random value is not averaged over: it takes that value afterwards."""
    stand_ins = {symbol: free_matrix(*env.shape(symbol)) for symbol in held}
    point: dict[Atom, Scalar] = {}
    for symbol, stand_in in stand_ins.items():
        variables = [x.atoms[0] for x in matrices.entries(stand_in)]
        point.update(zip(variables, matrices.entries(env.values[symbol]), strict=True))
    try:
        value = env.given(stand_ins).value(term)
    except Undefined:
        raise Unknown from None
    if _is_random(value) or any(level(x) >= DUAL for x in (*point.values(), *matrices.entries(value))):
        raise Unknown
    return [[substitute(x, point) for x in row] for row in value]


def may_diverge(term: Term, known: Circumstances) -> bool:
    heavy_tailed = any(LAW_VALUES[law.op].heavy_tailed for law in known.laws)
    heavy_tailed = heavy_tailed or not all(symbol.moments for symbol in term.symbols)
    return heavy_tailed or any(map(_may_outgrow_polynomials, walk(term, unfold=True)))


def _may_outgrow_polynomials(part: Node) -> bool:
    if part.op == "div":
        return bool(part.args[1].random)
    return part.random and not isinstance(part, Symbol) and OPERATOR_VALUES[part.op].degree is Degree.OTHER


def averaged(of_values: Callable[..., Matrix], term: Term, env: Environment) -> Matrix:
    """A moment, from the values of its arguments."""
    held = [s for s in in_order(term.symbols, "constant") if s in env.values and _is_random(env.values[s])]
    return _with_symbols_held(term, held, env) if held else of_values(*env.all_values(term.args))


def _moment(name: str, of_values: Callable[..., Matrix], degree: Degree) -> None:
    OperatorValue(name=name, value=partial(averaged, of_values), degree=degree, may_not_exist=may_diverge)
    reading.EQUATED[name] = _note_moment


def _note_moment(notes: reading.Reading, equation: Statement, moment: Term, other: Term) -> None:
    if len(set(moment.args)) == 2 and not moment.indices and declared(other):
        # Few values of a covariance would fit the two variances, so the symbol is read off the law.
        notes.about_laws.add(equation)
    elif all(map(_is_simple, moment.args)):
        notes.about_laws.add(equation)
        notes.parameters.update(in_order(equation.symbols, "constant"))


def _is_simple(term: Term) -> bool:
    """Whether it is made of named random terms or their entries, with at most one product."""
    if term.op in ("entry", "transpose", "bracket") or (term.op == "power" and term.args[1] is number(2)):
        return _is_simple(term.args[0])
    if term.op in ("mul", "block"):
        return all(arg.op != term.op and _is_simple(arg) for arg in term.args)
    return term.op == "symbol" and term.random


def _variance_is_semidefinite(statement: Statement, moment: Term) -> Iterator[Statement]:
    if statement.op == "eq" and len(set(moment.args)) == 1:
        yield from (PositiveSemidefinite(side) for side in statement.args)


_moment("mean", _mean, Degree.LINEAR)
_moment("var", _covariance, Degree.POLYNOMIAL)
_moment("cov", _covariance, Degree.POLYNOMIAL)
reading.CONSEQUENCES["var"] = reading.CONSEQUENCES["cov"] = _variance_is_semidefinite


def _converges(square: Scalar, power: Scalar) -> Truth:
    with suppress(Unknown):
        try:
            expectation(scalars.power(square, power))
        except Undefined:
            return False
        return True
    return None


def _has_moment(x: Scalar, order: Scalar) -> Truth:
    """The even orders on either side of it are the easiest to work out."""
    if has_every_moment(x):
        return True
    above = ceil(order * scalars.HALF)
    if (answer := _converges(x * x, above)) or 2 * above == order:
        return answer
    return False if above > 1 and _converges(x * x, above - 1) is False else _converges(x * x, order * scalars.HALF)


def _has_moments(statement: Statement, env: Environment) -> Verdict:
    value, [[order]] = env.all_values(statement.args)
    entries = matrices.entries(value)
    if (is_positive := positive(order)) is False:
        return Failure(statement, env, lambda: "its order is not positive")
    if not is_positive or any(level(x) >= DUAL for x in entries):
        return None
    if isinstance(order, Element):
        return all(map(has_every_moment, entries)) or None
    answer = each(_has_moment(x, order) for x in entries)
    return Failure(statement, env, lambda: "its integral diverges") if answer is False else answer


PredicateValue(name="has_moments", judge=at_each_index(_has_moments))
