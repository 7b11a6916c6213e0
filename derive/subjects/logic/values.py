"""Statements about every value and every outcome, on an instance."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial

from derive.refute import outcomes
from derive.refute.evaluate import Environment, anything
from derive.refute.instances import equations
from derive.refute.instances.proposals import Proposer
from derive.refute.judge import Conditions, Failure, PredicateValue, Verdict, cases, holds, judge, together
from derive.refute.logic import Undefined, Unknown
from derive.refute.numbers import matrices
from derive.refute.numbers.polynomials import random_roots, substitute
from derive.refute.numbers.ring import Matrix, Scalar
from derive.subjects.calculus.syntax import grad
from derive.subjects.families.values import value_for
from derive.subjects.logic.feasible import holds_where_feasible
from derive.terms.nodes import Symbol, Term, is_zero, walk
from derive.terms.statements import Statement, conjuncts

_MAX_EDGES = 4
_MAX_RANDOM_VALUES = 4
_TRIED = (1, 2, -1, 3, -2, Fraction(1, 2), -3)


def _almost_surely(statement: Statement, env: Environment, conditions: Conditions) -> Verdict:
    found = judge(statement.args[0], env, conditions)
    return None if isinstance(found, Failure) and found.negligible else found


# Implications, outcome by outcome


def _at_every_outcome(statement: Statement, env: Environment, conditions: Conditions) -> Verdict:
    if conditions:
        return None
    almost_sure, fixed = statement.args[:2]
    for premise in _premises(almost_sure):
        judge(premise, env)  # its terms must exist
    laws = {outcome: env.value(symbol) for symbol, outcome in statement.data}
    atoms = random_roots([x for law in laws.values() for x in matrices.entries(law)])
    certain = outcomes.is_exhaustive(atoms)
    for point in outcomes.aimed(atoms, _aims(almost_sure, env)):
        there = _admitted(statement, laws, point, env)
        found = _at_outcome(statement, there) if there else None
        if isinstance(found, Failure):
            found.negligible = any(atom.kind != "finite" for atom in atoms)
            return found
        certain = certain and found is True
    if not certain and fixed.op == "implies":
        return holds(fixed.args[1], env.given({outcome: anything(outcome, env) for outcome in laws})) or None
    return certain or None


def _premises(implication: Statement) -> tuple[Statement, ...]:
    return implication.args if implication.op == "iff" else implication.args[:1]


def _admitted(
    statement: Statement, laws: dict[Symbol, Matrix], point: outcomes.Point, env: Environment
) -> Environment | None:
    """The outcome at this point, if the assumed relations certainly hold there."""
    try:
        there = env.given({s: [[substitute(x, point) for x in row] for row in law] for s, law in laws.items()})
        return there if together(partial(judge, relation, there) for relation in statement.args[2:]) is True else None
    except (Undefined, Unknown):
        return None


def _at_outcome(statement: Statement, there: Environment) -> Verdict:
    """An outcome at which a term does not exist is passed over, if the term exists almost surely."""
    almost_sure, fixed = statement.args[:2]
    try:
        return together([partial(judge, fixed, there)])
    except Undefined as fault:
        if fixed.op == "implies" and holds(fixed.args[0], there):
            try:
                judge(almost_sure.args[1], there)
            except Undefined:
                raise fault from None
        return None


def _aims(implication: Statement, env: Environment) -> list[list[Scalar]]:
    """The equations of each premise; and with them, the edge of each inequality on either side."""
    edges = [[], *(gap for side in implication.args for gap in _gaps(side, ("ge", "gt", "le", "lt", "ne"), env))]
    needs = [[x for gap in _gaps(premise, ("eq",), env) for x in gap] for premise in _premises(implication)]
    return [[*needed, *edge] for edge in edges[:_MAX_EDGES] for needed in needs]


def _gaps(statement: Statement, relations: tuple[str, ...], env: Environment) -> list[list[Scalar]]:
    """For each random part that is one of these relations, the differences of its two sides."""
    found = []
    for part in conjuncts([statement]):
        if part.op in relations and part.random:
            with suppress(Undefined, Unknown):
                sides = (inner.all_values(part.args) for inner in cases(part, env))
                found.append([x for pair in sides for x in matrices.entries(matrices.subtract(*pair))])
    return found


# Every value of a variable


def _moved(statement: Statement, env: Environment, value: Matrix) -> Environment:
    """Where the body of `every` is read, for this value of its variable."""
    outer = env.given({statement.args[0]: value})
    try:
        return outer.given({symbol: value_for(symbol, term, outer) for symbol, term in statement.data})
    except Undefined:
        raise Unknown from None  # these terms only carry a law along, and are no part of what the author wrote


def _every(statement: Statement, env: Environment, conditions: Conditions) -> Verdict:
    variable, body = statement.args

    def at(value: Matrix) -> Verdict:
        return judge(body, _moved(statement, env, value), conditions)

    def everywhere() -> bool:
        with suppress(Undefined, Unknown):  # a particular value shows it better
            if at(anything(variable, env)) is True or (not conditions and _is_definite_form(statement, env)):
                return True
            has_premise = not conditions and any(part.op == "implies" for part in conjuncts([body]))
            return has_premise and holds_where_feasible(body, anything(variable, env), partial(_moved, statement, env))
        return False

    # Free variables do not stand for random values, so those are tried first.
    if not variable.random and everywhere():
        return True
    found = together(partial(at, value) for value in _particular_values(statement, env))
    if isinstance(found, Failure):
        found.whole = False
        return found
    return (variable.random and everywhere()) or None


def _is_definite_form(statement: Statement, env: Environment) -> bool:
    """Whether it says that a quadratic form is positive away from 0, and the matrix of that form is definite."""
    variable, body = statement.args
    if body.op != "implies" or variable.random or body.random or body.indices or variable.shape[1].number != 1:
        return False
    premise, conclusion = body.args
    if premise.op != "ne" or not is_zero(premise.args[1]) or conclusion.op not in ("gt", "lt"):
        return False
    column, units = anything(variable, env), matrices.identity(env.shape(variable)[0])
    if _moved(statement, env, column).value(premise.args[0]) != column or not conclusion.args[0].is_scalar:
        return False
    larger, smaller = conclusion.args[:: 1 if conclusion.op == "gt" else -1]

    def form(value: Matrix) -> Scalar:
        return _moved(statement, env, value).value(larger - smaller)[0][0]

    def polarised(u: list[Scalar], v: list[Scalar]) -> Scalar:
        total, gap = (form(matrices.transpose(how([u], [v]))) for how in (matrices.add, matrices.subtract))
        return (total - gap) * Fraction(1, 4)

    matrix = [[polarised(u, v) for v in units] for u in units]
    quadratic = matrices.product(matrices.transpose(column), matrices.product(matrix, column))
    return matrices.same(quadratic, [[form(column)]]) is True and matrices.is_definite(matrix, strictly=True) is True


def _particular_values(statement: Statement, env: Environment) -> Iterator[Matrix]:
    variable = statement.args[0]
    small = _small_values(*env.shape(variable))
    tried = [*small, *_near_the_optimum(statement, small[1:3], env)]
    if variable.random:
        tried += _random_values(statement, env)
    return (value for value in tried if not variable.positive or matrices.is_definite(value, strictly=True))


def _small_values(rows: int, columns: int) -> list[Matrix]:
    found = [matrices.filled(rows, columns)]
    for turn in range(5):
        entries = [_TRIED[(turn + (turn + 1) * place) % len(_TRIED)] for place in range(rows * columns)]
        found.append(matrices.reshaped(entries, columns))
    return found


def _near_the_optimum(statement: Statement, directions: list[Matrix], env: Environment) -> Iterator[Matrix]:
    variable, body = statement.args
    centres = [side.args[0] for side in body.args if side.op == "apply" and variable not in side.symbols]
    for centre in centres:
        if centre.shape == variable.shape and not centre.random and not centre.indices:
            steps = [matrices.scale(direction, Fraction(sign, 1000)) for direction in directions for sign in (1, -1)]
            with suppress(Unknown):
                yield from [matrices.add(env.value(centre), step) for step in steps]


def _random_values(statement: Statement, env: Environment) -> Iterator[Matrix]:
    """Those of the random terms of the variable's shape that the statement mentions."""
    variable, body = statement.args
    alike = (part for part in walk(body, unfold=True) if isinstance(part, Term) and part.shape == variable.shape)
    usable = [term for term in alike if term.random and term.symbols <= statement.symbols and not term.indices]
    for term in usable[:_MAX_RANDOM_VALUES]:
        with suppress(Undefined, Unknown):
            yield env.value(term)


def _unread(statement: Statement, env: Environment, conditions: Conditions) -> Verdict:
    raise TypeError(f"{statement} means nothing until `meaning` has followed the ties to its variable")


PredicateValue(name="almost_surely", judge=_almost_surely)
PredicateValue(name="outcomes", judge=lambda *args: together([partial(_at_every_outcome, *args)]))
PredicateValue(name="every", judge=_every)
PredicateValue(name="forall", judge=_unread)


# Finding instances


def _wishes_of_first(
    statement: Statement, env: Environment, draw: Proposer, conditions: Conditions
) -> list[equations.Wish]:
    return equations.wishes(statement.args[0], env, draw, conditions)


def _wishes_at_every_value(
    statement: Statement, env: Environment, draw: Proposer, conditions: Conditions
) -> list[equations.Wish]:
    variable, body = statement.args
    found = equations.wishes(body, _moved(statement, env, anything(variable, env)), draw, conditions)
    is_optimum = body.op in ("le", "ge") and not statement.data and all(side.op == "apply" for side in body.args)
    if is_optimum:
        function, best = body.args[0].data, body.args[0].args[0]
        there = env.given({function.parameter: env.value(best)})
        found.append(("zero", there.value(grad(function.body, function.parameter))))
    return found


equations.WISHES["almost_surely"] = equations.WISHES["outcomes"] = _wishes_of_first
equations.WISHES["every"] = _wishes_at_every_value
