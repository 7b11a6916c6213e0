"""Evaluation on a data set, whose columns are long: no n×n matrix is written out unless it has to be."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress

from derive.refute.evaluate import OPERATOR_VALUES, Environment, OperatorValue, within_bounds
from derive.refute.logic import NoShortcut, Truth, Undefined, spend
from derive.refute.numbers import matrices, rounding
from derive.refute.numbers.low_rank import LowRankUpdate
from derive.refute.numbers.ring import Matrix, Scalar
from derive.refute.numbers.rounding import manageable
from derive.terms.errors import LimitError, UsageError
from derive.terms.nodes import Node, Symbol, Term
from derive.terms.operators import as_index
from derive.terms.statements import Statement

SMALL = 20  # up to this many rows, a square matrix is written out and a sum is added up as it stands
MAX_ENTRIES = 2_000_000


class DataEnvironment(Environment):
    """An operator with no shortcut has its arguments written out, if they are not too large for that."""

    __slots__ = ("_low_ranks",)

    def __init__(self, whole: Mapping[Symbol, int], values: Mapping[Symbol, Matrix]) -> None:
        super().__init__(whole, values)
        self._low_ranks: dict[Term, LowRankUpdate | None] = {}

    def test(self, statement: Statement) -> Truth:
        """The truth of a statement about large matrices. Raises NoShortcut for any other."""
        if statement.op not in _TESTS or statement.indices:
            raise NoShortcut
        first = statement.args[0]
        rows, columns = self.shape(first)
        if statement.op == "column_rank" and rows > max(columns, SMALL):
            return matrices.has_independent_columns(self.value(first.T * first))
        return _TESTS[statement.op](*map(self.low_rank, statement.args))

    def _applied(self, operator: OperatorValue, term: Term) -> Matrix:
        rows, columns = self.shape(term)
        if rows * columns > MAX_ENTRIES:
            raise LimitError(
                f"{term} is {rows:,}×{columns:,} on these data, and at most {MAX_ENTRIES:,} entries can be written "
                "out: ask for an entry, its trace or its product with a column, or bind fewer rows"
            )
        if operator.on_data:
            with suppress(NoShortcut):
                return manageable(operator.on_data(term, self))
        return within_bounds(manageable(operator.value(term, self)), term)

    def _outermost(self, term: Term) -> DataEnvironment:
        env = self
        while isinstance(env.parent, DataEnvironment) and env.bound.isdisjoint(term.symbols):
            env = env.parent
        return env

    def _unfolded(self, term: Term) -> Term:
        while term.op == "bracket" or (isinstance(term, Symbol) and term.kind == "defined" and term not in self.values):
            term = term.body if isinstance(term, Symbol) else term.args[0]
        return term

    # What follows is for operators' shortcuts, and raises NoShortcut where it does not apply.

    def low_rank(self, term: Term) -> LowRankUpdate:
        """A large square term, as a diagonal matrix plus one of low rank."""
        term = self._unfolded(term)
        env = self._outermost(term)
        if term not in env._low_ranks:
            try:
                env._low_ranks[term] = env._new_low_rank(term)
            except NoShortcut:
                env._low_ranks[term] = None
            except Undefined as fault:
                if fault.node is not None:
                    raise
                raise UsageError(f"{term} does not exist on the data: {fault.reason.format(term.args[0])}") from None
        if (found := env._low_ranks[term]) is None:
            raise NoShortcut
        return found

    def _new_low_rank(self, term: Term) -> LowRankUpdate:
        rows, columns = self.shape(term)
        rule = None if isinstance(term, Symbol) else OPERATOR_VALUES[term.op].as_low_rank
        if rule is None or rows != columns or rows <= SMALL:
            raise NoShortcut
        found: LowRankUpdate = rule(term, self)
        return found

    @staticmethod
    def diagonal(entries: list[Scalar]) -> LowRankUpdate:
        return LowRankUpdate(entries)

    def low_rank_product(self, left: Term, right: Term) -> LowRankUpdate:
        if left.is_scalar or right.is_scalar:
            factor, matrix = (left, right) if left.is_scalar else (right, left)
            return self.low_rank(matrix).scale(self.value(factor)[0][0])
        rows, inner = self.shape(left)
        if inner < rows:
            return LowRankUpdate([0] * rows, matrices.transpose(self.value(left)), self.value(right))
        return self.low_rank(left).times(self.low_rank(right))

    def product(self, left: Term, right: Term) -> Matrix:
        if left.is_scalar or right.is_scalar:
            raise NoShortcut
        if regrouped := self._regrouped(left, right):
            return self.value(regrouped)
        if self.shape(right)[0] <= SMALL:
            raise NoShortcut
        with suppress(NoShortcut):
            return matrices.transpose(self.low_rank(left).transpose().after(matrices.transpose(self.value(right))))
        with suppress(NoShortcut):
            return self.low_rank(right).after(self.value(left))
        return rounding.product(self.value(left), self.value(right))

    def _regrouped(self, left: Term, right: Term) -> Term | None:
        """A(BC) for (AB)C, where that takes fewer multiplications."""
        left = self._unfolded(left)
        if left.op != "mul" or any(factor.is_scalar for factor in left.args):
            return None
        (a, b), (c, d) = self.shape(left.args[0]), self.shape(right)
        if max(a, b, c, d) > SMALL and b * d * (a + c) < a * c * (b + d):
            return left.args[0] * (left.args[1] * right)
        return None

    def many_cases(self, index: Term) -> list[Environment]:
        """One for each value of an index with a long range."""
        bound = as_index(index)
        if len(positions := self.range(bound)) <= SMALL:
            raise NoShortcut
        spend(len(positions))
        return [self.at(bound, position) for position in positions]

    @staticmethod
    def long_sum(parts: list[Matrix]) -> Matrix:
        return matrices.entrywise(rounding.long_sum, parts)

    @staticmethod
    def long_product(factors: list[Matrix]) -> Matrix:
        return matrices.entrywise(rounding.long_product, factors)

    @staticmethod
    def sum_of_outer_products(columns: Matrix, rows: Matrix) -> Matrix:
        return rounding.product(manageable(matrices.transpose(columns)), manageable(rows))


def refuse_too_many_cases(nodes: Iterable[Node], env: Environment) -> None:
    """Two indices over the rows, free or summed, make n² cases."""
    for node in nodes:
        cases = 1
        for index in node.indices:
            cases *= len(env.range(index)) if index.count.symbols <= env.whole.keys() else 1
        if cases > MAX_ENTRIES:
            raise LimitError(
                f"{node} has {cases:,} cases on these data, and at most {MAX_ENTRIES:,} can be worked through: "
                "write it with matrices, or bind fewer rows"
            )


_TESTS: dict[str, Callable[..., Truth]] = {
    "eq": lambda a, b: a.minus(b).is_zero(),
    "ne": lambda a, b: None if (same := a.minus(b).is_zero()) is None else not same,
    "ge": lambda a, b: a.minus(b).is_definite(strictly=False),
    "gt": lambda a, b: a.minus(b).is_definite(strictly=True),
    "le": lambda a, b: b.minus(a).is_definite(strictly=False),
    "lt": lambda a, b: b.minus(a).is_definite(strictly=True),
    "symmetric": LowRankUpdate.is_symmetric,
    "idempotent": lambda a: a.times(a).minus(a).is_zero(),
    "orthogonal": lambda a: a.transpose().times(a).minus(LowRankUpdate([1] * len(a.diagonal))).is_zero(),
    "definite": lambda a: a.is_definite(strictly=True),
    "semidefinite": lambda a: a.is_definite(strictly=False),
    **dict.fromkeys(("invertible", "column_rank", "row_rank"), lambda a: a.rank() == len(a.diagonal)),
}
