"""Warnings on steps that are true, but probably not what was meant."""

from collections.abc import Iterator

from derive.check.limits import within_limits
from derive.check.scope import Scope
from derive.terms.nodes import Symbol, Term, number, ops_in, walk
from derive.terms.operators import at
from derive.terms.registry import DERIVATIVES
from derive.terms.statements import Eq, Statement
from derive.terms.variables import is_declared

_BUDGET = 2_000  # these questions are asked of steps that are fine, so they must cost next to nothing


def warnings_on_definition(scope: Scope, symbol: Symbol) -> Iterator[str]:
    body = symbol.body
    # Only a sum can cancel, and whoever writes a plain 0 means it.
    if ops_in(body).isdisjoint(("add", "sub")):
        return
    # Reduction is cheap, and a search for a proof that is not there is not.
    simple = within_limits(scope.prover.simplest, body, _BUDGET)
    reduces_to_zero = simple is not None and (simple.op == "zeros" or simple is number(0))
    if reduces_to_zero and scope.proves(Eq(body, 0)):
        yield f"{symbol} is identically 0."


def warnings_on_step(scope: Scope, statement: Statement, vanishing: dict[Symbol, str]) -> list[str]:
    """Each warning in `vanishing` is given once, on the first step that uses its symbol."""
    found: list[str] = []
    if not vanishing and ops_in(statement).isdisjoint([*DERIVATIVES, "apply", "var", "cov"]):
        return found
    for node in walk(statement):
        if node.op in ("var", "cov") and (constant := next((arg for arg in node.args if not arg.random), None)):
            found.append(f"{node} is 0 only because {constant} is not random. Is a hat missing?")
        elif isinstance(node, Symbol) and node in vanishing:
            found.append(vanishing.pop(node))
        elif isinstance(node, Term) and (reason := constant_function(scope, node)):
            found.append(reason)
    return list(dict.fromkeys(found))


def constant_function(scope: Scope, node: Term) -> str | None:
    """Why this derivative is 0, or this function constant, if it is so because the variable drops out."""
    if node.op in DERIVATIVES and is_declared(node.args[1]):
        function, variable = node.args
    elif node.op == "apply":
        function, variable = node.data.body, node.data.parameter
    else:
        return None
    named = node if node.op == "apply" else function
    subject = named.data.name if named.op == "apply" and named.data.name else function
    assert isinstance(variable, Symbol)
    if variable not in function.symbols:
        return f"{subject} does not depend on {variable}."
    hiding = [s for s in walk(function, unfold=True) if isinstance(s, Symbol) and s.kind == "defined"]
    hiding = [symbol for symbol in hiding if variable in symbol.symbols]
    if (function, variable) in scope.varying:
        return None
    if hiding and scope.proves(Eq(at(function, variable, variable.twin()), function), budget=_BUDGET):
        symbol = hiding[0]
        return (
            f"{subject} does not depend on {variable}: {symbol} is defined as {symbol.body}, and once that is unfolded "
            f"{variable} cancels. To hold {symbol} fixed, declare it and assume the equation instead."
        )
    scope.varying.add((function, variable))
    return None
