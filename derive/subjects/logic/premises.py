"""The conditions under which a statement says anything. One whose conditions never hold is true, and says nothing."""

from functools import reduce
from operator import add

from derive.subjects.calculus.domains import at_point, conditions, wherever
from derive.subjects.limits.syntax import LIMITS, never_large
from derive.terms.nodes import Symbol, size_term
from derive.terms.statements import RELATIONS, All, Eq, Ge, Implies, Lt, Statement, conjuncts
from derive.terms.substitute import substitute

_NEVER = Eq(0, 1)


def vacuities(statement: Statement) -> list[Statement]:
    """For each premise of a statement as it is meant, one that says that it never holds.

    A counterexample to that is an example of the premise. A range of indices, with its `where`, is a premise too.
    """
    op, args = statement.op, statement.args
    match op:
        case "all" | "almost_surely":
            return [each for part in args for each in vacuities(part)]
        case "every":
            return [statement.with_args((args[0], each)) for each in vacuities(args[1])]
        case "implies" | "iff":
            return [Implies(args[0], All(each, args[1])) for each in vacuities(args[1]) or [_NEVER]]
        case "convex" | "concave" if args[1:]:
            return [_never_in_set(args[0].data.parameter, args[1])]
        case "outcomes":
            pairs = zip(vacuities(args[0]), vacuities(args[1]), strict=True)
            return [statement.with_args((*pair, *args[2:])) for pair in pairs]
    if op in LIMITS:
        return [never_large(args[1])]
    if op == "where" or not all(index.count.at_least(1) for index in statement.indices):
        return [_never_at_indices(statement)]
    return []


def premises(vacuity: Statement) -> list[Statement]:
    """What a statement from `vacuities` says never holds together, if that can be said without a quantifier."""
    op, args = vacuity.op, vacuity.args
    if op == "implies":
        return [args[0], *premises(args[1].args[0])]
    if op == "outcomes":
        # An outcome counts only where the terms of the conclusion exist too.
        sides = (side for part in conjuncts(args[1].args[1:]) if part.op in RELATIONS for side in part.args)
        return [*args[2:], *premises(args[1]), *(Eq(side, side) for side in sides)]
    if op == "every" and len(vacuity.data) == 1:
        return premises(substitute(args[1], dict(vacuity.data)))
    return [] if op == "every" else [Ge(size_term(index.count), 1) for index in vacuity.indices]


def _never_in_set(variable: Symbol, constraint: Statement) -> Statement:
    other, own = (variable.twin("random" if constraint.random else "constant") for _ in range(2))
    inside = [at_point(each, variable, own) for each in conditions([constraint], variable)]
    return Statement("every", (other, vacuities(wherever(inside, _NEVER))[0]), ((own, other),))


def _never_at_indices(statement: Statement) -> Statement:
    if statement.op == "where":
        return statement.with_args((_never_at_indices(statement.args[0]), statement.args[1]))
    if not statement.indices:
        return _NEVER
    total = reduce(add, statement.indices)
    return Lt(total, total)
