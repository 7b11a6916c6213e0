"""What `ForAll` and an implication say, in the statements that are checked.

`every` has args (t, statement), with t a new symbol, and data ((symbol, term), ...). It says: for each value of t
(each positive one, if t is positive), evaluate all the terms, give the symbols those values, and the statement holds.
If t is random, its values are all random terms. `terms/outcomes.py` describes `outcomes`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from derive.subjects.logic.guards import guarded
from derive.subjects.logic.indices import as_restriction, at_arbitrary_values
from derive.subjects.logic.ties import Move
from derive.terms.errors import UsageError
from derive.terms.implications import shared_indices
from derive.terms.nodes import Symbol
from derive.terms.outcomes import is_closed, linked, outcome_by_outcome, varies
from derive.terms.registry import PREDICATES
from derive.terms.statements import All, Statement, conjuncts, where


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
    all_at_once: bool = False  # under AlmostSurely, one set of outcomes must serve every value of a ForAll
    in_premise: bool = False

    def meaning(self, statement: Statement) -> Statement:
        """The statement with no `forall` and no abbreviation left in it."""
        op, args = statement.op, statement.args
        if statement.fault:
            return statement
        if shared_indices(statement):
            return self._at_each_index(statement)
        match op:
            case "where" if args[0].op == "all":
                return self.meaning(All(*(where(part, args[1]) for part in args[0].args)))
            case "all":
                # The parts of a conjunction tie symbols for each other.
                return statement.with_args(tuple(map(self._knowing(args).meaning, args)))
            case "where":
                return statement.with_args((self.meaning(args[0]), args[1]))
            case "almost_surely":
                return statement.with_args((replace(self, at_one_outcome=False, all_at_once=True).meaning(args[0]),))
            case "implies" | "iff":
                return self._implication(statement)
            case "forall":
                return self._every(*args)
        abbreviated = PREDICATES[op].meaning
        return statement if abbreviated is None else abbreviated(*args)

    def _at_each_index(self, implication: Statement) -> Statement:
        if (restricted := as_restriction(implication)) is not None:
            return self.meaning(restricted)
        if self.granted or self.in_premise:
            raise UsageError(
                f"{implication} speaks of each value of its indices by itself, so it can be claimed and not supposed"
            )
        return self.meaning(at_arbitrary_values(implication))

    def _knowing(self, statements: Sequence[Statement]) -> "Reader":
        parts = conjuncts(statements)
        passing = [part for part in parts if self.at_one_outcome and varies(part)]
        lasting = (part for part in parts if part not in passing)
        return replace(self, beside=(*self.beside, *lasting), passing=(*self.passing, *passing))

    def _implication(self, statement: Statement) -> Statement:
        premise, conclusion = statement.args
        inner = replace(self, at_one_outcome=True)
        if statement.op == "iff":
            parts = tuple(map(replace(inner, granted=True, in_premise=True).meaning, statement.args))
        else:
            first = replace(inner, granted=not self.granted, in_premise=True).meaning(premise)
            parts = first, inner._knowing([premise]).meaning(conclusion)
        ways = [guarded(*parts)] if statement.op == "implies" else [guarded(*parts), guarded(*parts[::-1])]
        if all(way.args[0] in parts for way in ways):
            ways = [statement.with_args(parts)]
        return All(*(way if self.at_one_outcome else self._by_outcome(way, parts) for way in ways))

    def _by_outcome(self, way: Statement, parts: Sequence[Statement]) -> Statement:
        """A guard that is the same at every outcome stays outside."""
        guard, rest = way.args
        if rest in parts or varies(guard):
            return outcome_by_outcome(way, self.assumptions)
        return way.with_args((guard, self._by_outcome(rest, parts)))

    def _every(self, variable: Symbol, body: Statement) -> Statement:
        start, meant = len(self.quantifiers), self.meaning(body)
        for inner in (each.move for each in self.quantifiers[start:]):
            if variable in inner.followed and variable is not inner.variable:
                raise UsageError(
                    f"{variable} moves with {inner.variable}, so it cannot take all its values around a ForAll over "
                    f"{inner.variable}: use a new symbol in its place"
                )
        # What holds almost surely at every random point holds almost surely at all points at once.
        at_once = self.all_at_once and varies(meant) and not all(map(is_closed, conjuncts([meant])))
        other = variable.twin("random" if at_once else "constant")
        known = tuple(conjuncts([*self.assumptions, *self.beside], almost_sure=True))
        move = Move(variable, other, body, known)
        for premise in linked(body, self.passing):
            if premise.op == "eq" and not move.followed.keys().isdisjoint(premise.symbols):
                raise UsageError(
                    f"ForAll cannot follow {variable} through {premise}, which as a premise holds at one outcome: "
                    "assume it, or write AlmostSurely around it"
                )
        values = move.values(meant.symbols)
        if at_once and any(symbol.random for symbol, _ in values if symbol is not variable):
            raise UsageError(f"the law changes with {variable}, so write AlmostSurely inside ForAll, not around it")
        self.quantifiers.append(Quantifier(move, other, known, self.beside, self.granted))
        return Statement("every", (other, meant), values)


def meaning(statement: Statement, assumptions: Sequence[Statement]) -> Statement:
    return Reader(assumptions).meaning(statement)
