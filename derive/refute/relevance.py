"""Which symbols a reader needs, to check a counterexample by hand."""

from collections.abc import Sequence

from derive.refute.chance.atoms import normal
from derive.refute.chance.moments import covariances, expectation
from derive.refute.evaluate import OPERATOR_VALUES, Degree, Environment, anything
from derive.refute.forms import declared, in_order, without_where
from derive.refute.judge import described_symbol
from derive.refute.logic import Undefined, Unknown, allowance
from derive.refute.numbers import matrices
from derive.refute.numbers.elimination import squares
from derive.refute.numbers.polynomials import total
from derive.refute.numbers.ring import Matrix
from derive.terms.nodes import Symbol, unwrapped
from derive.terms.registry import MOMENTS
from derive.terms.statements import RELATIONS, Statement, conjuncts

_BUDGET = 3000


def relevant(statement: Statement, env: Environment, assumptions: Sequence[Statement]) -> frozenset[Symbol]:
    """Those that the two sides depend on, and the constants and sizes that an equation ties to them."""
    shown = _used(statement, env, assumptions)
    constants = set(in_order(shown, "constant"))
    equations = [s for s in conjuncts(assumptions, almost_sure=True) if without_where(s).op == "eq"]
    ties = [equation for equation in equations if not equation.random and constants & equation.symbols]
    return shown.union(*(in_order(tie.symbols, "constant", "size") for tie in ties))


def _used(statement: Statement, env: Environment, assumptions: Sequence[Statement]) -> frozenset[Symbol]:
    """Leaves out constants that cancel, and a random symbol of which only the assumed moments are used."""
    if statement.op not in RELATIONS or statement.random:
        return statement.symbols
    sides, shown = env.all_values(statement.args), statement.symbols
    changes: dict[Symbol, Matrix] = {}

    randoms = in_order(shown, "random")
    described = _description(randoms[0], assumptions) if len(randoms) == 1 else []
    for symbol in (*(randoms if described else ()), *in_order(shown, "constant")):
        with allowance(_BUDGET):
            try:
                other = _normal_like(env.value(symbol)) if symbol.random else anything(symbol, env)
                if env.given({**changes, symbol: other}).all_values(statement.args) == sides:
                    changes[symbol] = other
            except (Undefined, Unknown):
                continue
    hidden = changes.keys()
    parameters = [s.symbols - {*s.indices, *randoms} for s in described if randoms[0] in hidden]
    return (shown - hidden).union(*parameters)


def _description(symbol: Symbol, assumptions: Sequence[Statement]) -> list[Statement]:
    """The assumptions that give the symbol's mean and variance, if both are given."""
    by_degree: dict[Degree, Statement] = {}
    for statement in conjuncts(assumptions, almost_sure=True):
        if in_order(statement.symbols, "random") != [symbol]:
            continue
        if described_symbol(statement):
            return [statement]
        first = unwrapped(statement.args[0]) if statement.op == "eq" else None
        if first is not None and first.op in MOMENTS and all(map(declared, first.args)):
            by_degree[OPERATOR_VALUES[first.op].degree] = statement
    return list(by_degree.values()) if by_degree.keys() == {Degree.LINEAR, Degree.POLYNOMIAL} else []


def _normal_like(value: Matrix) -> Matrix:
    xs = matrices.entries(value)
    parts = [(normal(variance), column) for _, variance, column in squares(covariances(xs, xs)) or ()]
    return [[total([expectation(x), *(z * column[r] for z, column in parts)])] for r, x in enumerate(xs)]
