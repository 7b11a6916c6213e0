"""The assumptions that are met afterwards, by giving one of their terms a new value made from the old."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from derive.refute.chance.atoms import Supply
from derive.refute.evaluate import Environment
from derive.refute.instances.solutions import linear_solution
from derive.refute.judge import cases, holds
from derive.refute.numbers import matrices
from derive.refute.numbers.polynomials import Atom, random_roots
from derive.refute.numbers.ring import Matrix
from derive.terms.nodes import Symbol, Term
from derive.terms.statements import Statement


class Adjustment(NamedTuple):
    turn: int  # a later one keeps what an earlier one has done to the same symbol
    symbol: Symbol  # it is solved for
    term: Term
    target: Callable[[Environment, Supply], Matrix]  # the term's new value, at one value of the indices
    implied: tuple[Statement, ...]  # what follows for means and covariances, which are solved for first
    heavy_tailed: bool


# A subject's function gives the adjustment that meets a statement, if it knows one.
READERS: list[Callable[[Statement], Adjustment | None]] = []


def adjustment_for(statement: Statement) -> Adjustment | None:
    return next(filter(None, (reader(statement) for reader in READERS)), None)


def adjusted(
    statement: Statement, adjustment: Adjustment, env: Environment, supply: Supply, rng: Random
) -> Environment:
    old = matrices.entries(env.value(adjustment.symbol))
    if any(atom.kind == "pending" for atom in random_roots(old)) or holds(statement, env):
        return env
    defaults, width = {Atom("free"): x for x in old}, len(env.value(adjustment.symbol)[0])
    unknown = env.given({adjustment.symbol: matrices.reshaped([atom.poly for atom in defaults], width)})
    residuals = []
    for before, after in zip(cases(statement, env), cases(statement, unknown), strict=True):
        gaps = matrices.subtract(after.value(adjustment.term), adjustment.target(before, supply))
        residuals += matrices.entries(gaps)
    return env.given({adjustment.symbol: matrices.reshaped(linear_solution(residuals, defaults, rng), width)})
