"""Evaluation on a data set, whose columns are long: no n×n matrix is written out unless it has to be."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress

from derive.refute.evaluate import Environment
from derive.refute.logic import Truth, Undefined, spend
from derive.refute.numbers import matrices, scalars
from derive.refute.numbers.low_rank import LowRankUpdate, NoShortcut
from derive.refute.numbers.ring import Matrix
from derive.refute.numbers.rounding import long_product, long_sum, manageable, product
from derive.terms.errors import LimitError, UsageError
from derive.terms.nodes import Node, Symbol, Term
from derive.terms.sizes import ONE
from derive.terms.statements import Statement

SMALL = 20  # up to this many rows, a square matrix is written out and a sum is added up as it stands
MAX_ENTRIES = 2_000_000
_MAX_POWER = 8


class DataEnvironment(Environment):
    __slots__ = ("_updates",)

    def __init__(self, whole: Mapping[Symbol, int], values: Mapping[Symbol, Matrix]) -> None:
        super().__init__(whole, values)
        self._updates: dict[Term, LowRankUpdate | None] = {}

    def given(self, values: Mapping[Symbol, Matrix]) -> Environment:
        return self._below(DataEnvironment(self.whole, {**self.values, **values}), values)

    def at(self, index: Symbol, position: int) -> Environment:
        return self._below(DataEnvironment({**self.whole, index: position}, self.values), (index,))

    def value(self, term: Term) -> Matrix:
        if not term.args or term.size is not None:
            return super().value(term)
        env = self._outermost(term)
        if term not in env.known:
            env.known[term] = manageable(env._computed(term))
        return env.known[term]

    def test(self, statement: Statement) -> Truth:
        """The truth of a statement about large matrices. Raises NoShortcut for any other."""
        if statement.op not in _TESTS or statement.indices:
            raise NoShortcut
        first = statement.args[0]
        rows, columns = self.shape(first)
        if statement.op == "column_rank" and rows > max(columns, SMALL):
            return matrices.has_independent_columns(self.value(first.T * first))
        return _TESTS[statement.op](*map(self._update, statement.args))

    def _outermost(self, term: Term) -> DataEnvironment:
        env = self
        while isinstance(env.parent, DataEnvironment) and env.bound.isdisjoint(term.symbols):
            env = env.parent
        return env

    def _computed(self, term: Term) -> Matrix:
        rows, columns = self.shape(term)
        if rows * columns > MAX_ENTRIES:
            raise LimitError(
                f"{term} is {rows:,}×{columns:,} on these data, and at most {MAX_ENTRIES:,} entries can be written "
                "out: ask for an entry, its trace or its product with a column, or bind fewer rows"
            )
        try:
            return _SHORTCUTS[term.op](self, term) if term.op in _SHORTCUTS else super().value(term)
        except NoShortcut:
            return super().value(term)

    def _unfolded(self, term: Term) -> Term:
        while term.op == "bracket" or (isinstance(term, Symbol) and term.kind == "defined" and term not in self.values):
            term = term.body if isinstance(term, Symbol) else term.args[0]
        return term

    # Large square matrices

    def _update(self, term: Term) -> LowRankUpdate:
        """The term as a diagonal matrix plus one of low rank. Raises NoShortcut if it is small, or has no such form."""
        term = self._unfolded(term)
        env = self._outermost(term)
        if term not in env._updates:
            try:
                env._updates[term] = env._new_update(term)
            except NoShortcut:
                env._updates[term] = None
            except Undefined as fault:
                if fault.node is not None:
                    raise
                raise UsageError(f"{term} does not exist on the data: {fault.reason.format(term.args[0])}") from None
        if (found := env._updates[term]) is None:
            raise NoShortcut
        return found

    def _new_update(self, term: Term) -> LowRankUpdate:
        rows, columns = self.shape(term)
        if rows != columns or rows <= SMALL:
            raise NoShortcut
        if term.op in _OF_UPDATES:
            return _OF_UPDATES[term.op](*map(self._update, term.args))
        match term.op:
            case "identity" | "zeros":
                return LowRankUpdate([int(term.op == "identity")] * rows)
            case "diag":
                return LowRankUpdate(matrices.entries(self.value(term.args[0])))
            case "div":
                return self._update(term.args[0]).scale(self.value(1 / term.args[1])[0][0])
            case "mul":
                return self._product_update(*term.args)
            case "power" if 1 <= abs(exponent := self.number(term.args[1])) <= _MAX_POWER:
                result = base = self._update(term.args[0]) if exponent > 0 else self._update(term.args[0]).inverse()
                for _ in range(abs(exponent) - 1):
                    result = result.times(base)
                return result
        raise NoShortcut

    def _product_update(self, left: Term, right: Term) -> LowRankUpdate:
        if left.is_scalar or right.is_scalar:
            factor, matrix = (left, right) if left.is_scalar else (right, left)
            return self._update(matrix).scale(self.value(factor)[0][0])
        rows, inner = self.shape(left)
        if inner < rows:
            return LowRankUpdate([0] * rows, matrices.transpose(self.value(left)), self.value(right))
        return self._update(left).times(self._update(right))

    # Shortcuts: each raises NoShortcut where it does not apply.

    def _product(self, term: Term) -> Matrix:
        left, right = term.args
        if left.is_scalar or right.is_scalar:
            raise NoShortcut
        if regrouped := self._regrouped(left, right):
            return self.value(regrouped)
        if self.shape(right)[0] <= SMALL:
            raise NoShortcut
        with suppress(NoShortcut):
            return matrices.transpose(self._update(left).transpose().after(matrices.transpose(self.value(right))))
        with suppress(NoShortcut):
            return self._update(right).after(self.value(left))
        return product(self.value(left), self.value(right))

    def _regrouped(self, left: Term, right: Term) -> Term | None:
        """A(BC) for (AB)C, where that takes fewer multiplications."""
        left = self._unfolded(left)
        if left.op != "mul" or any(factor.is_scalar for factor in left.args):
            return None
        (a, b), (c, d) = self.shape(left.args[0]), self.shape(right)
        if max(a, b, c, d) > SMALL and b * d * (a + c) < a * c * (b + d):
            return left.args[0] * (left.args[1] * right)
        return None

    def _entry(self, term: Term) -> Matrix:
        whole = self._update(term.args[0])
        picks = {axis: self.number(at) - origin for at, (axis, origin) in zip(term.args[1:], term.data, strict=True)}
        if not all(0 <= place < len(whole.diagonal) for place in picks.values()):
            raise NoShortcut
        if len(picks) == 2:
            return [[whole.entry(picks[0], picks[1])]]
        return [whole.row(picks[0])] if 0 in picks else matrices.transpose([whole.transpose().row(picks[1])])

    def _summary(self, term: Term) -> Matrix:
        return [[_SUMMARIES[term.op](self._update(term.args[0]))]]

    def _over_index(self, term: Term) -> Matrix:
        body, index = term.args
        assert isinstance(index, Symbol)
        if len(positions := self.range(index)) <= SMALL:
            raise NoShortcut
        cases = [self.at(index, position) for position in positions]
        # A sum of outer products is one product.
        if body.op == "mul" and body.args[0].shape[1] is ONE is body.args[1].shape[0] and ONE not in body.shape:
            columns = [matrices.entries(case.value(body.args[0])) for case in cases]
            rows = [case.value(body.args[1])[0] for case in cases]
            return product(manageable(matrices.transpose(columns)), manageable(rows))
        parts = [case.value(body) for case in cases]
        combine = long_sum if term.op == "sum" else long_product
        spend(len(parts))
        return [[combine(list(cell)) for cell in zip(*rows, strict=True)] for rows in zip(*parts, strict=True)]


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


_SHORTCUTS: dict[str, Callable[[DataEnvironment, Term], Matrix]] = {
    "mul": DataEnvironment._product,
    "entry": DataEnvironment._entry,
    **dict.fromkeys(("tr", "det", "rank", "norm"), DataEnvironment._summary),
    **dict.fromkeys(("sum", "product"), DataEnvironment._over_index),
}
_OF_UPDATES: dict[str, Callable[..., LowRankUpdate]] = {
    "add": LowRankUpdate.plus,
    "sub": LowRankUpdate.minus,
    "neg": lambda a: a.scale(-1),
    "transpose": LowRankUpdate.transpose,
    "inv": LowRankUpdate.inverse,
    "sqrt": LowRankUpdate.root,
}
_SUMMARIES: dict[str, Callable[[LowRankUpdate], object]] = {
    "tr": LowRankUpdate.trace,
    "det": LowRankUpdate.determinant,
    "rank": LowRankUpdate.rank,
    "norm": lambda a: scalars.root(a.squared_norm()),
}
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
