"""The hypotheses about means that a failed step may lack."""

from collections.abc import Callable, Iterator

from derive.subjects.moments.syntax import E, HasMoments
from derive.terms.families import general
from derive.terms.nodes import Term, walk
from derive.terms.registry import CONDITIONAL, MOMENTS
from derive.terms.statements import All, Eq, Statement


def _moments(statement: Statement) -> list[Term]:
    return [node for node in walk(statement, unfold=True) if isinstance(node, Term) and node.op in MOMENTS]


def moment_conditions(statement: Statement, exists: Callable[[Term], bool]) -> Iterator[Statement]:
    """That the terms under its doubtful moments have them: each alone, since one may give the rest, and then all."""
    needed = []
    for moment in _moments(statement):
        if moment.op.removesuffix("_given") in ("mean", "var", "cov") and not exists(moment):
            order = 1 if moment.op.startswith("mean") else 2
            needed += [HasMoments(term, order) for term in moment.args[: moment.data] if term.random]
    needed = list(dict.fromkeys(needed))
    yield from needed
    if len(needed) > 1:
        yield All(*needed)


def exogeneity(statement: Statement) -> Iterator[Statement]:
    """That a random symbol has mean 0 given what the statement conditions on, or given its random matrices."""
    random = sorted((symbol for symbol in statement.symbols if symbol.kind == "random"), key=lambda s: s.serial)
    fields = [moment.args[moment.data :] for moment in _moments(statement) if moment.op in CONDITIONAL]
    fields += [(general(symbol),) for symbol in random if symbol.shape[1].number != 1]
    for given in dict.fromkeys(fields):
        others = (general(symbol) for symbol in random if not any(symbol in term.symbols for term in given))
        yield from (Eq(E(symbol, given=given), 0) for symbol in others)
