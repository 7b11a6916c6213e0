"""What `ForAll`, `Minimises`, an implication and a conditional law say, in the statements that are checked.

`every` has args (t, statement), with t a new symbol, and data ((symbol, term), ...). It says: for each value of t
(each positive one, if t is positive), evaluate all the terms, give the symbols those values, and the statement holds.
If t is random, its values are all random terms. `outcomes.py` describes `outcomes`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from derive.terms.errors import UsageError
from derive.terms.nodes import BINDERS, DERIVATIVES, Symbol, Term
from derive.terms.operators import block, vec
from derive.terms.outcomes import linked, outcome_by_outcome, varies
from derive.terms.statements import All, Dist, Ge, Gt, Independent, Le, Normal, Statement, conjuncts
from derive.terms.ties import Move


class Quantifier(NamedTuple):
    """One `ForAll`, as it was read."""

    move: Move
    other: Symbol
    ties: tuple[Statement, ...]  # all that might tie a symbol to its variable
    beside: tuple[Statement, ...]  # those of them that are parts of the same statement
    granted: bool  # whether it is taken to be true, rather than shown


@dataclass(frozen=True)
class Reader:
    """Reads statements under assumptions, which are as they were written."""

    assumptions: Sequence[Statement]
    granted: bool = False
    quantifiers: list[Quantifier] = field(default_factory=list)
    beside: tuple[Statement, ...] = ()
    passing: tuple[Statement, ...] = ()  # premises that hold at one outcome, and so tie no law
    at_one_outcome: bool = False

    def meaning(self, statement: Statement) -> Statement:
        """The statement with no `forall`, `minimises`, `maximises` or `conditional` left in it."""
        op, args = statement.op, statement.args
        if statement.fault:
            return statement
        match op:
            case "all":
                # The parts of a conjunction tie symbols for each other.
                return statement.with_args(tuple(map(self._knowing(args).meaning, args)))
            case "where":
                return statement.with_args((self.meaning(args[0]), args[1]))
            case "almost_surely":
                return statement.with_args((replace(self, at_one_outcome=False).meaning(args[0]),))
            case "implies" | "iff":
                return self._implication(statement)
            case "forall":
                return self._every(*args)
            case "minimises" | "maximises":
                return _optimum(args[0], least=op == "minimises")
            case "conditional":
                return _conditional(args[0], args[1].args[0], args[1].args[1], args[2:])
        return statement

    def _knowing(self, statements: Sequence[Statement]) -> "Reader":
        parts = conjuncts(statements)
        passing = [part for part in parts if self.at_one_outcome and varies(part)]
        lasting = (part for part in parts if part not in passing)
        return replace(self, beside=(*self.beside, *lasting), passing=(*self.passing, *passing))

    def _implication(self, statement: Statement) -> Statement:
        premise, conclusion = statement.args
        inner = replace(self, at_one_outcome=True)
        if statement.op == "iff":
            parts = tuple(map(replace(inner, granted=True).meaning, statement.args))
        else:
            first = replace(inner, granted=not self.granted).meaning(premise)
            parts = first, inner._knowing([premise]).meaning(conclusion)
        implication = statement.with_args(parts)
        return implication if self.at_one_outcome else outcome_by_outcome(implication, self.assumptions)

    def _every(self, variable: Symbol, body: Statement) -> Statement:
        other, meant = variable.twin("constant"), self.meaning(body)
        known = tuple(conjuncts([*self.assumptions, *self.beside], almost_sure=True))
        move = Move(variable, other, body, known)
        for premise in linked(body, self.passing):
            if premise.op == "eq" and not move.followed.keys().isdisjoint(premise.symbols):
                raise UsageError(
                    f"ForAll cannot follow {variable} through {premise}, which as a premise holds at one outcome: "
                    "assume it, or write AlmostSurely around it"
                )
        self.quantifiers.append(Quantifier(move, other, known, self.beside, self.granted))
        return Statement("every", (other, meant), move.values(meant.symbols))


def meaning(statement: Statement, assumptions: Sequence[Statement]) -> Statement:
    return Reader(assumptions).meaning(statement)


def _optimum(best: Term, *, least: bool) -> Statement:
    """What holds almost surely at every random point holds almost surely at all points at once."""
    function, point = best.data, best.args[0]
    other = function.parameter.twin("random" if best.random else "constant")
    everywhere = Statement("every", (other, (Le if least else Ge)(best, function(other))), ())
    return All(Gt(point, 0), everywhere) if other.positive else everywhere


def _conditional(subject: Term, mean: Term, variance: Term, given: Sequence[Term]) -> Statement:
    def known(term: Term) -> bool:
        if term in given or not term.random:
            return True
        if isinstance(term, Symbol):
            return term.kind == "defined" and known(term.body)
        binds = term.op in BINDERS or term.op in DERIVATIVES
        bound = term.data.parameter if term.op == "apply" else term.args[-1] if binds else None
        if any(bound in each.symbols for each in given):
            return False
        return all(map(known, term.args)) and (term.op != "apply" or known(term.data.body))

    if not known(mean):
        raise UsageError(f"the conditional mean {mean} must be written as a function of what is given")
    together = given[0] if len(given) == 1 else block([[vec(term)] for term in given])
    return All(Dist(subject - mean, Normal(0, variance)), Independent(subject - mean, together))
