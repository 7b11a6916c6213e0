"""The truth of a statement on an instance."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from derive.refute.chance.independence import independent
from derive.refute.chance.laws import check_parameters, has_law
from derive.refute.evaluate import Environment, is_averaged
from derive.refute.logic import Truth, Undefined, Unknown, spend
from derive.refute.values import matrices, scalars
from derive.refute.values.polynomials import Atom
from derive.refute.values.ring import Matrix
from derive.refute.values.signs import nonzero
from derive.terms.nodes import Node, Symbol, Term
from derive.terms.statements import Statement

Conditions = tuple[Statement, ...]  # from `where`
_TRIED = (1, 2, -1, 3, -2, Fraction(1, 2), -3)


@dataclass
class Failure:
    """The innermost statement that is false, and where."""

    statement: Statement
    env: Environment
    reason: Callable[[], str] | None = None
    whole: bool = True  # every term of the statement that was asked about is known to exist


Verdict = bool | None | Failure  # never False


def holds(statement: Statement, env: Environment) -> bool:
    """Whether its terms certainly exist and it is certainly true."""
    try:
        return judge(statement, env) is True
    except Undefined:
        return False


def judge(statement: Statement, env: Environment, conditions: Conditions = ()) -> Verdict:
    """Raises Undefined if a term does not exist, even if another part is false."""
    op, args = statement.op, statement.args
    if op == "all":
        return _together(partial(judge, part, env, conditions) for part in args)
    if op == "where":
        return judge(args[0], env, (*conditions, args[1]))
    if op == "every":
        return _every(statement, env, conditions)
    if op in ("implies", "iff"):
        return None if conditions else (_implies if op == "implies" else _iff)(args[0], args[1], env)
    if op == "iid":
        return _together([partial(_iid, statement, env, conditions)])
    return _together(partial(_simple, statement, inner) for inner in cases(statement, env, conditions))


def exists(term: Term, env: Environment) -> None:
    """Raises Undefined if it does not, at some value of its indices."""
    _together(partial(lambda inner: bool(inner.value(term)), inner) for inner in cases(term, env))


def cases(node: Node, env: Environment, conditions: Conditions = ()) -> Iterator[Environment]:
    """An environment for each value of the free indices that meets the conditions."""
    indices = node.indices
    if conditions:
        indices = sorted({i for part in (node, *conditions) for i in part.indices}, key=lambda i: i.serial)

    def spread(inner: Environment, rest: list[Symbol]) -> Iterator[Environment]:
        if rest:
            for position in inner.range(rest[0]):
                yield from spread(inner.at(rest[0], position), rest[1:])
        elif all(_simple(condition, inner) is True for condition in conditions):
            yield inner

    return spread(env, indices)


def _together(parts: Iterable[Callable[[], Verdict]]) -> Verdict:
    failure, certain = None, True
    for part in parts:
        try:
            found = part()
        except Unknown:
            found = None
        if isinstance(found, Failure):
            failure, certain = failure or found, certain and found.whole
        else:
            certain = certain and found is True
    if failure:
        failure.whole = certain
    return failure or certain or None


def _implies(premise: Statement, conclusion: Statement, env: Environment) -> Verdict:
    given = judge(premise, env)
    if isinstance(given, Failure):
        return given.whole or None
    return judge(conclusion, env) if given else None


def _iff(left: Statement, right: Statement, env: Environment) -> Verdict:
    first, second = judge(left, env), judge(right, env)
    if first is None or second is None:
        return None
    if isinstance(first, Failure) and isinstance(second, Failure):
        return (first.whole and second.whole) or None
    return second if first is True else first


def anything(variable: Symbol, env: Environment) -> Matrix:
    """A value whose entries are free variables."""
    rows, columns = env.shape(variable)
    spend(8 * rows * columns)
    return [[Atom("free", variable.positive).poly for _ in range(columns)] for _ in range(rows)]


def moved(statement: Statement, env: Environment, value: Matrix) -> Environment:
    """Where the body of `every` is read, for this value of its variable."""
    outer = env.given({statement.args[0]: value})
    try:
        return outer.given({symbol: outer.value(term) for symbol, term in statement.data})
    except Undefined:
        raise Unknown from None  # these terms only carry a law along, and are no part of what the author wrote


def _every(statement: Statement, env: Environment, conditions: Conditions) -> Verdict:
    variable, body = statement.args
    if variable.kind == "random" and any(is_averaged(s, body) for s in (variable, *dict(statement.data))):
        return None

    def at(value: Matrix) -> Verdict:
        return judge(body, moved(statement, env, value), conditions)

    try:
        if at(anything(variable, env)) is True:
            return True
    except (Undefined, Unknown):
        pass  # a particular value shows it better
    found = _together(partial(at, value) for value in _particular(statement, env))
    if isinstance(found, Failure):
        found.whole = False
        return found
    return None


def _particular(statement: Statement, env: Environment) -> Iterator[Matrix]:
    """Small values of the variable, then some close to each value of its shape that the statement mentions."""
    variable = statement.args[0]
    rows, columns = env.shape(variable)
    tried: list[Matrix] = [matrices.filled(rows, columns)]
    for turn in range(5):
        tried.append(
            [[_TRIED[(turn + (turn + 1) * (r * columns + c)) % 7] for c in range(columns)] for r in range(rows)]
        )
    centres = [side.args[0] for side in statement.args[1].args if side.op == "apply" and variable not in side.symbols]
    for centre in centres:
        if centre.shape == variable.shape and not centre.random and not centre.indices:
            steps = [matrices.scale(tried[turn], Fraction(sign, 1000)) for turn in (1, 2) for sign in (1, -1)]
            try:
                tried += [matrices.add(env.value(centre), step) for step in steps]
            except Unknown:
                continue
    return (value for value in tried if not variable.positive or matrices.is_definite(value, strictly=True))


def _parameters(law: Node, env: Environment) -> list[Matrix]:
    parameters = env.all_values(law.args)
    try:
        check_parameters(law.op, parameters)
    except Undefined as fault:
        fault.node, fault.env = law, env
        raise
    return parameters


def _dist(statement: Statement, env: Environment) -> Verdict:
    subject, law = statement.args
    parameters = _parameters(law, env)
    found = has_law(env.value(subject), law.op, parameters)
    return Failure(statement, env, found) if callable(found) else found


def _iid(statement: Statement, env: Environment, conditions: Conditions) -> Verdict:
    entry, places = statement.args[0], list(cases(statement, env, conditions))
    marginals = _together(partial(_dist, statement, inner) for inner in places)
    if isinstance(marginals, Failure):
        return marginals
    indices = entry.indices
    values = {tuple(inner.whole[i] for i in indices): inner.value(entry)[0] for inner in places}
    answer = independent(list(values.values()))
    if answer is False:
        return Failure(statement, env, lambda: "the entries are not independent", marginals is True)
    return marginals and answer


def _simple(statement: Statement, env: Environment) -> Verdict:
    if statement.op == "dist":
        return _dist(statement, env)
    answer = TESTS[statement.op](*env.all_values(statement.args))
    return Failure(statement, env) if answer is False else answer


def _differ(left: Matrix, right: Matrix) -> Truth:
    gaps = matrices.entries(matrices.subtract(left, right))
    return any(map(nonzero, gaps)) or nonzero(scalars.squared_length(gaps))


def _in_span(columns: Matrix, spanning: Matrix) -> Truth:
    return matrices.same(matrices.off_span(columns, spanning), matrices.filled(len(columns), len(columns[0])))


TESTS: dict[str, Callable[..., Truth]] = {
    "eq": matrices.same,
    "ne": _differ,
    "ge": lambda a, b: matrices.is_definite(matrices.subtract(a, b), strictly=False),
    "gt": lambda a, b: matrices.is_definite(matrices.subtract(a, b), strictly=True),
    "le": lambda a, b: matrices.is_definite(matrices.subtract(b, a), strictly=False),
    "lt": lambda a, b: matrices.is_definite(matrices.subtract(b, a), strictly=True),
    "symmetric": matrices.is_symmetric,
    "idempotent": lambda a: matrices.same(matrices.product(a, a), a),
    "orthogonal": lambda a: matrices.same(matrices.gram(a), matrices.identity(len(a))),
    "invertible": matrices.has_independent_columns,
    "definite": partial(matrices.is_definite, strictly=True),
    "semidefinite": partial(matrices.is_definite, strictly=False),
    "column_rank": matrices.has_independent_columns,
    "row_rank": lambda a: matrices.has_independent_columns(matrices.transpose(a)),
    "in_span": _in_span,
    "independent": lambda *groups: independent([matrices.entries(group) for group in groups]),
}
