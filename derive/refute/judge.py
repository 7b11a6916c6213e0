"""The truth of a statement on an instance."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from derive.refute import outcomes
from derive.refute.chance.independence import independent
from derive.refute.chance.laws import check_parameters, has_law
from derive.refute.evaluate import Environment, anything
from derive.refute.logic import Truth, Undefined, Unknown
from derive.refute.numbers import matrices, scalars
from derive.refute.numbers.polynomials import random_roots, substitute
from derive.refute.numbers.ring import Matrix, Scalar
from derive.refute.numbers.signs import nonzero
from derive.terms.nodes import Node, Symbol, Term, walk
from derive.terms.statements import Statement, conjuncts

Conditions = tuple[Statement, ...]  # from `where`
_MAX_EDGES = 4
_TRIED = (1, 2, -1, 3, -2, Fraction(1, 2), -3)


@dataclass
class Failure:
    """The innermost statement that is false, and where."""

    statement: Statement
    env: Environment
    reason: Callable[[], str] | None = None
    whole: bool = True  # every term of the statement that was asked about is known to exist
    negligible: bool = False  # it fails at an outcome that may have probability 0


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
    if op == "almost_surely":
        found = judge(args[0], env, conditions)
        return None if isinstance(found, Failure) and found.negligible else found
    if op == "outcomes":
        return None if conditions else _at_every_outcome(statement, env)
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


def _at_every_outcome(statement: Statement, env: Environment) -> Verdict:
    almost_sure, fixed, *relations = statement.args
    for premise in almost_sure.args[: 1 + (almost_sure.op == "iff")]:
        judge(premise, env)  # its terms must exist
    laws = {outcome: env.value(symbol) for symbol, outcome in statement.data}
    atoms = random_roots([x for law in laws.values() for x in matrices.entries(law)])
    certain = outcomes.is_exhaustive(atoms)
    for point in outcomes.aimed(atoms, _aims(almost_sure, env)):
        try:
            there = env.given({s: [[substitute(x, point) for x in row] for row in law] for s, law in laws.items()})
            admitted = _together(partial(judge, relation, there) for relation in relations) is True
        except (Undefined, Unknown):
            admitted = False
        found = _at_outcome(statement, there) if admitted else None
        if isinstance(found, Failure):
            found.negligible = any(atom.kind != "finite" for atom in atoms)
            return found
        certain = certain and found is True
    if not certain and fixed.op == "implies":
        return holds(fixed.args[1], env.given({outcome: anything(outcome, env) for outcome in laws})) or None
    return certain or None


def _at_outcome(statement: Statement, there: Environment) -> Verdict:
    """An outcome at which a term does not exist is passed over, if the term exists almost surely."""
    almost_sure, fixed = statement.args[:2]
    try:
        return _together([partial(judge, fixed, there)])
    except Undefined as fault:
        if fixed.op == "implies" and holds(fixed.args[0], there):
            try:
                judge(almost_sure.args[1], there)
            except Undefined:
                raise fault from None
        return None


def _aims(implication: Statement, env: Environment) -> list[list[Scalar]]:
    """The equations of each premise; and with them, the edge of each inequality on either side."""

    def gaps(statement: Statement, ops: tuple[str, ...]) -> list[list[Scalar]]:
        found = []
        for part in conjuncts([statement]):
            if part.op in ops and part.random:
                with suppress(Undefined, Unknown):
                    sides = (inner.all_values(part.args) for inner in cases(part, env))
                    found.append([x for pair in sides for x in matrices.entries(matrices.subtract(*pair))])
        return found

    edges = [[], *(gap for side in implication.args for gap in gaps(side, ("ge", "gt", "le", "lt", "ne")))]
    premises = implication.args[: 1 + (implication.op == "iff")]
    equations = [[x for gap in gaps(premise, ("eq",)) for x in gap] for premise in premises]
    return [[*needed, *edge] for edge in edges[:_MAX_EDGES] for needed in equations]


def moved(statement: Statement, env: Environment, value: Matrix) -> Environment:
    """Where the body of `every` is read, for this value of its variable."""
    outer = env.given({statement.args[0]: value})
    try:
        return outer.given({symbol: outer.value(term) for symbol, term in statement.data})
    except Undefined:
        raise Unknown from None  # these terms only carry a law along, and are no part of what the author wrote


def _every(statement: Statement, env: Environment, conditions: Conditions) -> Verdict:
    variable, body = statement.args

    def at(value: Matrix) -> Verdict:
        return judge(body, moved(statement, env, value), conditions)

    def everywhere() -> bool:
        with suppress(Undefined, Unknown):  # a particular value shows it better
            return at(anything(variable, env)) is True
        return False

    # Free variables do not stand for random values, so those are tried first.
    if not variable.random and everywhere():
        return True
    found = _together(partial(at, value) for value in _particular(statement, env))
    if isinstance(found, Failure):
        found.whole = False
        return found
    return (variable.random and everywhere()) or None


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
    if variable.random:
        alike = (n for n in walk(statement.args[1], unfold=True) if isinstance(n, Term) and n.shape == variable.shape)
        for term in [t for t in alike if t.random and t.symbols <= statement.symbols and not t.indices][:_MAX_EDGES]:
            with suppress(Undefined, Unknown):
                tried.append(env.value(term))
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
