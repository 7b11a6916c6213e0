"""The set that `subject_to=` describes: where a statement's terms exist and it holds."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import Any

from derive.subjects.functions.syntax import OF_SCALARS, at_each_entry, one_at_a_time
from derive.terms.errors import UsageError
from derive.terms.functions import Multivariate
from derive.terms.nodes import Function, Node, Symbol, Term, unwrapped, walk
from derive.terms.operators import at
from derive.terms.registry import BINDERS, BY_RULE, OPERATORS, PREDICATES, on_parts
from derive.terms.shapes import Misfit
from derive.terms.statements import Ge, Gt, Implies, Invertible, Statement, as_statement, conjuncts, where
from derive.terms.substitute import substitute

_NOT_PLAIN = ("forall", "implies", "iff", "convex", "concave")
_OF_FUNCTIONS = ("minimises", "maximises", "convex", "concave", "proportional", "in_support")


def scalar_function(value: Any) -> Function:
    if isinstance(value, Multivariate):
        raise UsageError(f"{value.name} has several variables: say which one varies, with a doc.function of that one")
    if not isinstance(value, Function) or not value.body.is_scalar:
        raise UsageError("this takes a scalar function from doc.function, such as RSS rather than RSS(b)")
    return value


def restricted(op: str, value: Term, subject_to: Any) -> Statement:
    """A statement about a function, which `value` is at some point."""
    if subject_to is None:
        return Statement(op, (value,))
    if isinstance(subject_to, list | tuple):
        raise UsageError("subject_to= takes one statement: join several with All")
    return Statement(op, (value, as_statement(subject_to)))


def need_function(value: Term, *constraints: Statement) -> None:
    if value.op != "apply" or not value.is_scalar:
        raise Misfit(f"{value} is not a value of a scalar function")
    for part in (node for each in constraints for node in walk(each) if isinstance(node, Statement)):
        if part.op in _NOT_PLAIN or PREDICATES[part.op].of_laws or PREDICATES[part.op].meaning:
            raise Misfit(f"subject_to= takes equations, inequalities and properties of matrices, not {part}")
        if shared := [index for index in value.indices if index in part.symbols]:
            raise Misfit(f"subject_to= holds at every {shared[0]}, which is free beside it too: use another index")


def variable_of(function: Function) -> Node:
    """As it is printed where the function has no name, and so no definition that shows it."""
    return Gt(function.parameter, 0) if function.parameter.positive else function.parameter


def at_point(statement: Statement, variable: Symbol, point: Term) -> Statement:
    """What a plain statement says of this value of the variable."""

    def put(part: Node) -> Node:
        if isinstance(part, Statement):
            return part.with_args(tuple(map(put, part.args)))
        if variable not in part.symbols:
            return part
        # With nothing to capture the point, substitution gives what is easier to read.
        nodes = walk(part, unfold=True)
        is_plain = not any(n.op == "apply" or (n.op in OPERATORS and OPERATORS[n.op].binds) for n in nodes)
        return substitute(part, {variable: point}) if is_plain else at(part, variable, point)

    return statement.with_args(tuple(map(put, statement.args)))


def conditions(constraints: Sequence[Statement], variable: Symbol) -> list[Statement]:
    """The constraints, each after what its terms need of the variable in order to exist."""
    parts = conjuncts(constraints)
    return list(dict.fromkeys(each for part in parts for each in (*needs(part, variable), part)))


def wherever(premises: Sequence[Statement], conclusion: Statement) -> Statement:
    return reduce(lambda inner, premise: Implies(premise, inner), reversed(premises), conclusion)


def membership(constraints: Sequence[Statement], variable: Symbol, point: Term) -> Iterator[Statement]:
    """That the point lies in the set. Where a term does not exist this is false, and not ill-formed."""
    earlier: list[Statement] = []
    for each in conditions(constraints, variable):
        yield wherever(earlier, there := at_point(each, variable, point))
        earlier += [there] * any(each in needs(part, variable) for part in constraints)


def all_needs(statement: Statement) -> list[Statement]:
    """As `needs`, of any symbol, for the relations and properties of matrices in it."""
    parts = (part for part in conjuncts([statement]) if all(isinstance(arg, Term) for arg in part.args))
    plain = (part for part in parts if not PREDICATES[part.op].of_laws and part.op not in _OF_FUNCTIONS)
    return list(dict.fromkeys(each for part in plain for each in _needs(part)))


def needs(node: Node, variable: Symbol) -> list[Statement]:
    """Innermost first. Each is necessary. One that is left out must then be shown at every value of the variable."""
    return [each for each in _needs(node) if variable in each.symbols]


def _needs(node: Node) -> Iterator[Statement]:
    if node.op == "where":
        yield from (Statement("where", (each, node.args[1])) for each in _needs(node.args[0]))
    elif isinstance(node, Statement):
        yield from _at_all(node.indices, (each for arg in node.args for each in _needs(arg)))
    elif isinstance(node, Term) and not isinstance(term := unwrapped(node), Symbol):
        yield from _of_term(term)


def _at_all(indices: Sequence[Symbol], found: Iterator[Statement]) -> Iterator[Statement]:
    """Over an empty range nothing need exist, so each condition must mention the index."""
    for each in found:
        lacking = (Ge(i, i.low) for i in indices if i not in each.symbols and not i.count.at_least(1))
        yield reduce(where, lacking, each)


def _of_term(term: Term) -> Iterator[Statement]:
    operator, args = OPERATORS[term.op], term.args
    if term.op in ("entrywise", "mapped"):
        yield from _needs(at_each_entry(args[1].data if args[1:] else OF_SCALARS[term.data], args[0]))
    elif term.op == "call":
        yield from _needs(one_at_a_time(*args))
    elif term.op in BINDERS and isinstance(args[1], Symbol):  # any later arguments are the tests of its where=
        yield from (reduce(where, args[2:], each) for each in _at_all([args[1]], _needs(args[0])))
    elif not operator.binds:
        yield from (each for arg in args for each in _needs(arg))
        if term.op == "apply":
            inner = (each for each in _needs(term.data.body) if args[0].symbols.isdisjoint(each.indices))
            yield from (at_point(each, term.data.parameter, args[0]) for each in inner)
        elif term.op == "power":
            yield from _of_power(*args)
        elif operator.exists is not BY_RULE:
            yield from on_parts(operator.exists, term)


def _of_power(base: Term, exponent: Term) -> Iterator[Statement]:
    if exponent.op == "number" and exponent.data.denominator > 1:
        yield (Ge if exponent.data > 0 else Gt)(base, 0)
    elif exponent.op == "number" and exponent.data < 0:
        yield Invertible(base)
