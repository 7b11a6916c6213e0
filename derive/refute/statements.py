"""The truth of the statements of `terms/statements.py`, which belong to no subject."""

from functools import partial

from derive.refute.evaluate import Environment
from derive.refute.judge import Conditions, Failure, PredicateValue, Verdict, decided_by, judge, together
from derive.refute.logic import Truth
from derive.refute.numbers import matrices, scalars
from derive.refute.numbers.ring import Matrix
from derive.refute.numbers.signs import nonzero
from derive.terms.statements import Statement


def _differ(left: Matrix, right: Matrix) -> Truth:
    gaps = matrices.entries(matrices.subtract(left, right))
    return any(map(nonzero, gaps)) or nonzero(scalars.squared_length(gaps))


def _in_span(columns: Matrix, spanning: Matrix) -> Truth:
    return matrices.same(matrices.off_span(columns, spanning), matrices.filled(len(columns), len(columns[0])))


def _all(statement: Statement, env: Environment, conditions: Conditions) -> Verdict:
    return together(partial(judge, part, env, conditions) for part in statement.args)


def _where(statement: Statement, env: Environment, conditions: Conditions) -> Verdict:
    body, condition = statement.args
    return judge(body, env, (*conditions, condition))


def _implies(statement: Statement, env: Environment, conditions: Conditions) -> Verdict:
    if conditions:
        return None
    premise, conclusion = statement.args
    given = judge(premise, env)
    if isinstance(given, Failure):
        return given.whole or None
    return judge(conclusion, env) if given else None


def _iff(statement: Statement, env: Environment, conditions: Conditions) -> Verdict:
    if conditions:
        return None
    first, second = (judge(side, env) for side in statement.args)
    if first is None or second is None:
        return None
    if isinstance(first, Failure) and isinstance(second, Failure):
        return (first.whole and second.whole) or None
    return second if first is True else first


decided_by("eq", matrices.same)
decided_by("ne", _differ)
decided_by("ge", lambda a, b: matrices.is_definite(matrices.subtract(a, b), strictly=False))
decided_by("gt", lambda a, b: matrices.is_definite(matrices.subtract(a, b), strictly=True))
decided_by("le", lambda a, b: matrices.is_definite(matrices.subtract(b, a), strictly=False))
decided_by("lt", lambda a, b: matrices.is_definite(matrices.subtract(b, a), strictly=True))
decided_by("symmetric", matrices.is_symmetric)
decided_by("idempotent", lambda a: matrices.same(matrices.product(a, a), a))
decided_by("orthogonal", lambda a: matrices.same(matrices.gram(a), matrices.identity(len(a))))
decided_by("invertible", matrices.has_independent_columns)
decided_by("definite", partial(matrices.is_definite, strictly=True))
decided_by("semidefinite", partial(matrices.is_definite, strictly=False))
decided_by("column_rank", matrices.has_independent_columns)
decided_by("row_rank", lambda a: matrices.has_independent_columns(matrices.transpose(a)))
decided_by("in_span", _in_span)
PredicateValue(name="all", judge=_all)
PredicateValue(name="where", judge=_where)
PredicateValue(name="implies", judge=_implies)
PredicateValue(name="iff", judge=_iff)
