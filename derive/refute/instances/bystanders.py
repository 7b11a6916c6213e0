"""Assumptions that share nothing but sizes with a claim. An instance must meet them too, but any values will do."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from derive.refute.evaluate import CHOICES, Environment
from derive.refute.instances.builder import Builder, Trial
from derive.refute.logic import allowance
from derive.refute.numbers.ring import Matrix, Scalar
from derive.terms.nodes import Symbol, walk
from derive.terms.statements import Statement

_ONE_GROUP = 50_000
_TRIALS = (Trial("plain", 0, 0), Trial("corner", 0, 0), Trial("plain", 0, 0))
Group = tuple[Statement, ...]


def builder_for(assumptions: Sequence[Statement], symbols: frozenset[Symbol], marks: tuple[Scalar, ...]) -> Builder:
    """One whose instances vary these symbols, and all that the assumptions tie to them."""
    groups = bystanders(tuple(assumptions), symbols)
    return _Focused(assumptions, symbols, marks, groups) if groups else Builder(assumptions, symbols, marks)


def tied_to(assumptions: Group, symbols: frozenset[Symbol]) -> frozenset[Symbol]:
    """These symbols, and those of every assumption that is no bystander: claims with the same can share instances."""
    apart = {each for group in bystanders(assumptions, symbols) for each in group}
    return symbols.union(*(each.symbols for each in assumptions if each not in apart))


def _valued(symbols: Iterable[Symbol]) -> set[object]:
    """The random symbols count as one, since they are given one joint law."""
    return {"random" if s.kind == "random" else s for s in symbols if s.kind in ("constant", "random")}


def bystanders(assumptions: Group, symbols: frozenset[Symbol]) -> list[Group]:
    if any(symbol.over for symbol in symbols.union(*(each.symbols for each in assumptions))):
        return []
    linked = [_valued(symbols) | {"claim"}]
    for own in filter(None, (_valued(each.symbols) for each in assumptions)):
        near = [group for group in linked if group & own]
        linked = [*(group for group in linked if not group & own), own.union(*near)]
    apart = (group for group in linked if "claim" not in group)
    groups = (tuple(each for each in assumptions if group & _valued(each.symbols)) for group in apart)
    return [group for group in groups if not any(map(_has_choice, group))]


@lru_cache(maxsize=512)
def _has_choice(assumption: Statement) -> bool:
    return any(node.op in CHOICES for node in walk(assumption, unfold=True))


@lru_cache(maxsize=512)
def _values(group: Group, sizes: frozenset[tuple[Symbol, int]]) -> dict[Symbol, Matrix] | None:
    """They depend on nothing else, and are charged to nobody, so that it cannot matter who asked first."""
    builder = Builder(group, frozenset())
    with allowance(_ONE_GROUP):
        for trial in _TRIALS:
            builder.failures += 1
            if env := builder.at(Environment(dict(sizes), {}), trial):
                return dict(env.values)
    return None


class _Focused(Builder):
    def __init__(
        self,
        assumptions: Sequence[Statement],
        symbols: frozenset[Symbol],
        marks: tuple[Scalar, ...],
        apart: list[Group],
    ) -> None:
        super().__init__(assumptions, symbols, marks)
        self.apart = [(group, frozenset().union(*(each.symbols for each in group))) for group in apart]
        self.core = Builder([each for each in assumptions if not any(each in group for group in apart)], symbols)
        self.core.rng, self.core.draw = self.rng, self.draw

    def at(self, start: Environment, trial: Trial) -> Environment | None:
        values: dict[Symbol, Matrix] = {}
        for group, symbols in self.apart:
            sizes = frozenset(item for item in start.whole.items() if item[0] in symbols)
            if (found := _values(group, sizes)) is None:
                return super().at(start, trial)
            values.update(found)
        self.core.failures = self.failures
        env = self.core.at(start, trial)
        return env and Environment(start.whole, {**values, **env.values}).choosing(start.choice)
