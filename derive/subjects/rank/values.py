"""The rank, on an instance."""

from derive.refute.evaluate import Degree, Environment, OperatorValue
from derive.refute.forms import declared
from derive.refute.instances import reading
from derive.refute.numbers import matrices
from derive.refute.numbers.ring import Matrix
from derive.refute.operators import size_of_identity
from derive.refute.risks import never
from derive.terms.nodes import Term, unwrapped
from derive.terms.statements import Statement


def _rank(term: Term, env: Environment) -> Matrix:
    return [[size_of_identity(term.args[0], env) or matrices.rank(env.value(term.args[0]))]]


def _note_rank(notes: reading.Reading, equation: Statement, side: Term, other: Term) -> None:
    symbol, rank = declared(side.args[0]), unwrapped(other).size
    if symbol and rank and not other.indices:
        notes.ranks[symbol] = rank
        notes.traits[symbol].add("ranked")


OperatorValue(
    name="rank",
    value=_rank,
    degree=Degree.OTHER,
    may_not_exist=never,
    slow_on_unknowns=True,
    on_data=lambda term, env: [[env.low_rank(term.args[0]).rank()]],
)
reading.EQUATED["rank"] = _note_rank
