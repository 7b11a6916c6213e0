"""What `ForAll`, `Minimises` and a conditional law say, in the statements that are checked.

`every` has args (t, statement), with t a new symbol, and data ((symbol, term), ...). It says: for each value of t
(each positive one, if t is positive), evaluate all the terms, give the symbols those values, and the statement holds.
"""

from collections.abc import Sequence

from derive.terms.errors import UsageError
from derive.terms.nodes import BINDERS, Symbol, Term, walk
from derive.terms.operators import at, block, inv, sqrt, vec
from derive.terms.statements import All, Dist, Ge, Gt, Independent, Le, Normal, Statement

_BINDING = BINDERS | {"grad", "hessian", "jacobian"}
_COMPOUND = ("all", "implies", "iff", "where")


def meaning(statement: Statement, assumptions: Sequence[Statement]) -> Statement:
    """The statement with no `forall`, `minimises`, `maximises` or `conditional` left in it."""
    op, args = statement.op, statement.args
    if statement.fault:
        return statement
    if op in _COMPOUND:
        # The parts of a conjunction tie symbols for each other, and a premise for its conclusion.
        beside = {"all": [args] * len(args), "implies": [(), args[:1]]}.get(op, [(), ()])
        return statement.with_args(
            tuple(meaning(x, [*assumptions, *more]) for x, more in zip(args, beside, strict=True))
        )
    if op == "forall":
        other = args[0].twin()
        values = _tied_values(args[0], other, args[1], assumptions)
        return Statement("every", (other, meaning(args[1], assumptions)), tuple(values.items()))
    if op in ("minimises", "maximises"):
        function, point = args[0].data, args[0].args[0]
        other = function.parameter.twin()
        best = Statement("every", (other, (Le if op == "minimises" else Ge)(args[0], function(other))), ())
        return All(Gt(point, 0), best) if other.positive else best
    if op == "conditional":
        return _conditional(args[0], args[1].args[0], args[1].args[1], args[2:])
    return statement


def _conditional(subject: Term, mean: Term, variance: Term, given: Sequence[Term]) -> Statement:
    def known(term: Term) -> bool:
        if term in given or not term.random:
            return True
        if isinstance(term, Symbol):
            return term.kind == "defined" and known(term.body)
        bound = term.data.parameter if term.op == "apply" else term.args[-1] if term.op in _BINDING else None
        if any(bound in each.symbols for each in given):
            return False
        return all(map(known, term.args)) and (term.op != "apply" or known(term.data.body))

    if not known(mean):
        raise UsageError(f"the conditional mean {mean} must be written as a function of what is given")
    together = given[0] if len(given) == 1 else block([[vec(term)] for term in given])
    return All(Dist(subject - mean, Normal(0, variance)), Independent(subject - mean, together))


def _tie(assumption: Statement) -> tuple[Symbol, str, tuple[Term, ...]] | None:
    """The random symbol that the assumption describes, how, and by which terms."""
    if assumption.op == "dist":
        options = [(assumption.args[0], assumption.args[1].op, assumption.args[1].args)]
    elif assumption.op == "eq":
        options = [
            (side.args[0], "mean", (other,)) if side.op == "mean" else (side, "value", (other,))
            for side, other in (assumption.args, assumption.args[::-1])
        ]
    else:
        return None
    return next(((y, how, by) for y, how, by in options if isinstance(y, Symbol) and y.kind == "random"), None)


def _tied_values(
    variable: Symbol, other: Symbol, statement: Statement, assumptions: Sequence[Statement]
) -> dict[Symbol, Term]:
    """The value that the variable, and each random symbol that moves with it, takes when it moves to `other`."""
    ties = [tie for part in _flattened(assumptions) if (tie := _tie(part))]
    moving = {variable}
    while more := {y for y, _, by in ties if any(moving & term.symbols for term in by)} - moving:
        moving |= more

    _refuse_loose_ties(statement, assumptions, moving)

    def moved(term: Term, pending: frozenset[Symbol]) -> Term:
        # Through new symbols, so that the values are put in all at once.
        spare = {symbol: symbol.twin() for symbol in sorted(moving & term.symbols, key=lambda s: s.serial)}
        for symbol, twin in spare.items():
            term = at(term, symbol, twin)
        for symbol, twin in spare.items():
            term = at(term, twin, value(symbol, pending))
        return term

    def value(symbol: Symbol, pending: frozenset[Symbol]) -> Term:
        if symbol is variable:
            return other
        own = [(how, by) for y, how, by in ties if y is symbol and any(moving & term.symbols for term in by)]
        if len(own) > 1 or symbol in pending:
            raise UsageError(f"more than one assumption ties {symbol} to {variable}, so ForAll cannot unfold it")
        (how, by), pending = own[0], pending | {symbol}
        if how == "value":
            return moved(by[0], pending)
        if how not in ("mean", "normal"):
            raise UsageError(f"ForAll can move {symbol} with {variable} only if its law is normal")
        noise = symbol - by[0]
        if how == "normal" and moving & by[1].symbols:
            noise = sqrt(moved(by[1], pending)) * (inv(sqrt(by[1])) * noise)
        return moved(by[0], pending) + noise

    return {s: value(s, frozenset()) for s in sorted(moving & (statement.symbols | {variable}), key=lambda s: s.serial)}


def _refuse_loose_ties(statement: Statement, assumptions: Sequence[Statement], moving: set[Symbol]) -> None:
    """A mean that is tied to a moving symbol in some other way would silently stay where it is."""
    averaged = {s for node in walk(statement, unfold=True) if node.op in ("mean", "dist") for s in node.symbols}
    for part in (each.args[0] if each.op == "where" else each for each in _flattened(assumptions)):
        if part.op not in ("eq", "dist", "iid") or any(side.op in ("var", "cov") for side in part.args):
            continue
        means = part.symbols if part.op == "eq" else part.args[0].symbols | part.args[1].args[0].symbols
        stays = any(s.kind == "random" and s in averaged and s not in moving for s in part.symbols)
        if stays and not moving.isdisjoint(means) and not _is_unfolded(part, moving):
            raise UsageError(
                f"ForAll cannot unfold the assumption {part}: "
                "write it for a whole random symbol, as Eq(Y, term), Eq(E(Y), term) or Dist(Y, law)"
            )


def moving_symbols(statement: Statement) -> list[Symbol]:
    """The symbols that the ForAlls in a meant statement give new values."""
    own = [symbol for symbol, _ in statement.data] if statement.op == "every" else []
    return own + [symbol for part in statement.args if isinstance(part, Statement) for symbol in moving_symbols(part)]


def unfolded_in(statements: Sequence[Statement], assumptions: Sequence[Statement]) -> list[Statement]:
    """The assumptions that tie a random symbol which these meant statements move."""
    moving = {symbol for statement in statements for symbol in moving_symbols(statement)}
    return [each for each in assumptions if moving and any(_is_unfolded(part, moving) for part in _flattened([each]))]


def _is_unfolded(assumption: Statement, moving: set[Symbol]) -> bool:
    tie = _tie(assumption)
    return tie is not None and tie[0] in moving and any(moving & term.symbols for term in tie[2])


def _flattened(statements: Sequence[Statement]) -> list[Statement]:
    parts = (part for s in statements for part in (_flattened(s.args) if s.op == "all" else [s]))
    return list(dict.fromkeys(parts))
