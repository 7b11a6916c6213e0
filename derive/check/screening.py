"""One example of some assumptions, on which many guesses can be tried before any is given to the kernel."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from random import Random
from typing import NamedTuple

from derive.check.limits import TOO_LARGE, within_limits
from derive.refute.evaluate import Environment
from derive.refute.instances.builder import Builder, Instance, Trial
from derive.refute.judge import Failure, holds, judge
from derive.refute.logic import Undefined, Unknown, allowance
from derive.refute.numbers.matrices import entries, subtract
from derive.refute.numbers.ring import Matrix, Scalar
from derive.refute.numbers.signs import zero
from derive.terms.nodes import Symbol, Term
from derive.terms.statements import Statement

# A size of 1 would hide a transpose, and lets xx′ have an inverse.
_TRIALS = (
    (Trial("plain", 1, 1), Trial("plain", 1, 2)),
    (Trial("shaped", 2, 2), Trial("wide", 1, 2), Trial("plain", 2, 2)),
    (Trial("plain", 1, 1, ("signs", "repeat")), Trial("plain", 1, 1, ("normal", "repeat entries"))),
)
KINDS_OF_EXAMPLE = len(_TRIALS)
_SMALLEST = Trial("plain", 0, 1)  # where equations are hard to meet
_ONE_EXAMPLE = 4_000
_ONE_EVALUATION = 15_000
_DRAWS = 4
_OPEN = ("invertible", "ne", "gt", "ge", "lt", "le", "symmetric", "definite", "semidefinite")

Gaps = list[Scalar]  # between the sides of an equation, entry by entry


class Example:
    """Its numbers are as unlike each other as the assumptions allow, so that little holds on it by accident."""

    def __init__(
        self, assumptions: tuple[Statement, ...], symbols: frozenset[Symbol], kind: int = 0, small: bool = False
    ) -> None:
        """With `small`, free numbers are near 1, so that exponentials of their products can be worked out."""
        self.assumptions, self._kind, self.small = assumptions, kind, small
        self.symbols = symbols.union(*(each.symbols for each in assumptions))
        self._random = Random(kind)
        self._environment = within_limits(self._found)

    @property
    def exists(self) -> bool:
        return self._environment is not None

    def _found(self) -> Environment | None:
        symbols = sorted(self.symbols, key=lambda symbol: symbol.serial)
        tied = {symbol for each in self.assumptions if each.op not in _OPEN for symbol in each.symbols}
        free = [symbol for symbol in symbols if symbol.kind == "constant" and symbol not in tied]
        sizes = [symbol for symbol in symbols if symbol.kind == "size"]
        if not tied and not any(symbol.kind == "random" for symbol in symbols):
            for draw in range(_DRAWS):
                lengths = [(3, 2, 4)[k % 3] if draw == 0 else self._random.randint(2, 4) for k in range(len(sizes))]
                if found := self._redrawn(Instance(dict(zip(sizes, lengths, strict=True)), {}), free):
                    return found
        builder = Builder(self.assumptions, self.symbols)
        units = _ONE_EXAMPLE * (1 + any(symbol.kind == "random" for symbol in symbols))
        trials = [*_TRIALS[self._kind], *[_SMALLEST] * bool(tied and not self._kind)]
        while trials:
            with allowance(units) as bill:
                if instance := builder.build(trials.pop(0)):
                    return self._redrawn(instance, free) or instance.environment()
            if bill.spent >= units:
                trials = [each for each in trials if each is _SMALLEST]  # the others cost as much again
        return None

    def _redrawn(self, instance: Instance, free: list[Symbol]) -> Environment | None:
        with allowance(_ONE_EXAMPLE):
            values = {
                symbol: self._drawn(symbol, *(size.at(instance.sizes) for size in symbol.shape)) for symbol in free
            }
            found = Environment(instance.sizes, {**instance.values, **values, **self._mixed(instance)})
            if all(values.values()) and all(holds(each, found) for each in self.assumptions):
                return found
        return None

    def _mixed(self, instance: Instance) -> dict[Symbol, Matrix]:
        """Random symbols of which nothing is assumed are made to depend on each other."""
        tied = {symbol for each in self.assumptions for symbol in each.symbols}
        free = sorted(
            (each for each in instance.values if each.kind == "random" and each not in tied),
            key=lambda each: each.serial,
        )
        first = instance.values[free[0]][0][0] if free else 0
        return {
            each: [
                [x + first * self._random.randint(2, 9) + self._random.randint(2, 9) for x in row]
                for row in instance.values[each]
            ]
            for each in free
        }

    def _drawn(self, symbol: Symbol, rows: int, columns: int) -> Matrix:
        traits = {each.op for each in self.assumptions if each.args[0] is symbol}
        drawn: Matrix = [
            [self._random.randint(3, 40) for _ in range(columns)] for _ in range(rows if columns > 0 else 0)
        ]
        if traits & {"symmetric", "definite", "semidefinite"} and rows == columns:
            return [[drawn[min(r, c)][max(r, c)] + 40 * rows * (r == c) for c in range(rows)] for r in range(rows)]
        return [[Fraction(entry, 23) for entry in row] for row in drawn] if self.small else drawn

    def breaks(self, statement: Statement) -> bool | None:
        """Whether it is false here, or has a term that does not exist; None if that could not be worked out."""
        return within_limits(self._breaks, statement) if self._environment else None

    def _breaks(self, statement: Statement) -> bool | None:
        assert self._environment
        with allowance(_ONE_EVALUATION):
            try:
                found = judge(statement, self._environment)
            except Undefined:
                return True
            return None if found is None else isinstance(found, Failure)
        return None

    def miss(self, equation: Statement) -> Miss | None:
        """How it fails here, if it does."""
        with allowance(_ONE_EVALUATION), suppress(Undefined, Unknown, *TOO_LARGE):
            found = judge(equation, self._environment) if self._environment and equation.op == "eq" else None
            return Miss(found.env, _gaps(equation, found.env)) if isinstance(found, Failure) else None
        return None


class Miss(NamedTuple):
    """An equation that fails, at some values of its indices."""

    environment: Environment
    gaps: Gaps

    def share(self, doubled: Statement) -> Gaps | None:
        """What one part adds to each gap, from the equation with that part doubled. It must be linear in the part."""
        with allowance(_ONE_EVALUATION), suppress(Undefined, Unknown, *TOO_LARGE):
            gaps = _gaps(doubled, self.environment)
            return (
                [new - old for new, old in zip(gaps, self.gaps, strict=True)] if len(gaps) == len(self.gaps) else None
            )
        return None

    def remains(self, share: Gaps, numerator: Term, denominator: Term) -> bool:
        """Whether it certainly still fails, once that part is multiplied by this quotient of constants."""
        with allowance(_ONE_EVALUATION), suppress(Undefined, Unknown, *TOO_LARGE):
            above, below = (self.environment.value(each)[0][0] for each in (numerator, denominator))
            gaps = (below * gap + (above - below) * part for gap, part in zip(self.gaps, share, strict=True))
            return any(zero(gap) is False for gap in gaps)
        return False


def _gaps(equation: Statement, environment: Environment) -> Gaps:
    return entries(subtract(*environment.all_values(equation.args)))


example_of = lru_cache(maxsize=256)(Example)
