"""What a counterexample says."""

from collections.abc import Sequence, Set
from contextlib import suppress

from derive.refute.describe import Names, atom_names, listed, show_instance, show_matrix, show_scalar
from derive.refute.evaluate import Environment
from derive.refute.forms import law_in
from derive.refute.judge import PREDICATE_VALUES, Failure
from derive.refute.logic import Undefined, Unknown
from derive.refute.numbers import matrices, scalars
from derive.refute.numbers.polynomials import Atom, random_roots, substitute
from derive.refute.numbers.ring import FREE, RANDOM, Matrix, Scalar, level
from derive.refute.numbers.signs import points, zero
from derive.refute.relevance import relevant
from derive.terms.nodes import Node, Symbol, Term
from derive.terms.statements import RELATIONS, Law, Statement

_MAX_FORMULA = 60


def _setting(symbols: Set[Symbol], env: Environment) -> tuple[str, Names]:
    values = {s: _plain(env.values[s]) for s in sorted(symbols, key=lambda s: s.serial) if s in env.values}
    names = atom_names(values.values(), symbols)
    whole = {s: value for s, value in env.whole.items() if getattr(s, "family", s) in symbols}
    text = show_instance(whole, values, names)
    return f" at {text}" if text else "", names


def _plain(matrix: Matrix) -> Matrix:
    return [[scalars.primal(x) for x in row] for row in matrix]


def _result(value: Matrix, names: Names) -> str:
    is_random = any(level(x) == RANDOM for x in matrices.entries(value))
    return show_matrix(value, len(value) == len(value[0]) == 1, names if is_random else None)


def missing(fault: Undefined) -> str:
    node, env = fault.node, fault.env
    assert node is not None
    assert env is not None
    setting, names = _setting(node.symbols, env)
    why = fault.reason
    if "{}" in why:
        culprit = node.args[1] if node.op == "div" else node.args[0]
        why = why.format(culprit)
        if culprit.op != "symbol" or culprit.kind == "defined":
            value = _result(_plain(env.value(culprit)), names)
            why += f" (it is {value})" if len(value) < _MAX_FORMULA and not why.endswith(f" {value}") else ""
    elif isinstance(node, Law) and all(parameter.is_scalar for parameter in node.args):
        why += f" (its parameters are {', '.join(show_matrix(env.value(p), True) for p in node.args)})"
    return f"{node} does not exist{setting}: {why}."


def broken(claim: Node, failure: Failure, assumptions: Sequence[Statement]) -> str:
    statement, env = failure.statement, failure.env
    while claim.op in ("outcomes", "almost_surely"):
        claim = claim.args[1] if claim.op == "outcomes" else claim.args[0]
    compound = claim.op in ("implies", "iff")
    shown = claim.symbols | statement.symbols if compound else relevant(statement, env, assumptions)
    setting, names = _setting(shown, env)
    why = reason(failure, names)
    if compound:
        other = claim.args[1] if claim.op == "iff" and _within(statement, claim.args[0]) else claim.args[0]
        return f"It is true that {other}{setting}, but not that {statement}: {why}."
    if statement.op in RELATIONS or (law_in(statement) and not statement.indices):
        return f"{statement} fails{setting}: {why}."
    return f"It is not true that {statement}{setting}: {why}."


def _within(part: Node, statement: Node) -> bool:
    return part is statement or any(_within(part, arg) for arg in statement.args if not isinstance(arg, Term))


def reason(failure: Failure, names: Names | None = None) -> str:
    statement, names = failure.statement, names or {}
    if failure.reason:
        return failure.reason()
    values = failure.env.all_values(statement.args)
    lead = ""
    if any(len(text := _result(value, names)) > _MAX_FORMULA or "⁻" in text for value in values):
        lead, values = _one_outcome(statement.op, values, names)
    shown = [_result(value, names) for value in values]
    if statement.op in RELATIONS:
        return f"{lead}the left side is {shown[0]}, the right side {shown[1]}{_gap(values, shown, names)}"
    if statement.op == "in_span":
        return f"{lead}{shown[0]} is not a combination of the columns of {shown[1]}"
    if len(values) > 1:
        return f"{lead}its terms are {listed(shown)}"
    value = values[0]
    if statement.op in ("idempotent", "orthogonal"):
        square = matrices.product(value, value) if statement.op == "idempotent" else matrices.gram(value)
        what = "its square" if statement.op == "idempotent" else "its transpose times itself"
        return f"{lead}it is {shown[0]}, and {what} is {_result(square, names)}"
    if statement.op in ("definite", "semidefinite") and matrices.is_symmetric(value) is False:
        return f"{lead}it is {shown[0]}, which is not symmetric"
    return f"{lead}it is {shown[0]}"


def _gap(values: list[Matrix], shown: list[str], names: Names) -> str:
    """Where the sides are rounded or abridged until they look alike."""
    if shown[0].replace("≈", "") != shown[1].replace("≈", "") or values[0] == values[1]:
        return ""
    gaps = [x for x in matrices.entries(matrices.subtract(*values)) if zero(x) is False]
    return f", and they differ by {_result([gaps[:1]], names)}" if gaps else ""


def _one_outcome(op: str, values: list[Matrix], names: Names) -> tuple[str, list[Matrix]]:
    """Long formulas say less than their values at one point."""
    cells = [x for value in values for x in matrices.entries(value)]
    atoms, test = random_roots(cells), PREDICATE_VALUES[op].test
    if not atoms or test is None or any(level(x) == FREE for x in cells):
        return "", values
    for point in points(atoms):
        with suppress(Undefined, Unknown):
            there = [_at(point, value) for value in values]
            if test(*there) is False:
                return f"at {', '.join(f'{names[a]} = {show_scalar(point[a])}' for a in atoms)} ", there
    return "", values


def _at(point: dict[Atom, Scalar], value: Matrix) -> Matrix:
    return [[substitute(x, point) if level(x) == RANDOM else x for x in row] for row in value]
