"""A derivative or a function holds the other symbols still. That is misread where an assumption moves them."""

from collections.abc import Iterator, Sequence
from itertools import chain

from derive.check.limits import within_limits
from derive.check.prover import Prover
from derive.subjects.logic.ties import Move
from derive.terms.errors import UsageError
from derive.terms.nodes import Node, Symbol, Term, walk
from derive.terms.operators import at
from derive.terms.registry import DERIVATIVES, MOMENTS
from derive.terms.statements import Eq, Statement, conjuncts
from derive.terms.variables import varied


def need_held(statement: Statement, prover: Prover, assumptions: Sequence[Statement]) -> None:
    """An observed value may stay while its law moves, as in a likelihood. A moment or a fixed symbol may not."""
    nodes = list(walk(statement, unfold=True))
    premises = [node.args[0] for node in nodes if node.op == "implies"]
    for variable, body in dict.fromkeys(_variations(nodes)):
        known = [each for each in conjuncts([*assumptions, *premises], almost_sure=True) if each is not statement]
        if not any(variable in each.symbols for each in known):
            continue
        move = Move(variable, variable.twin(), Eq(body, body), known)
        for part in walk(body, unfold=True):
            tie = _moving(part, move, known) if isinstance(part, Term) else None
            if isinstance(part, Term) and tie is not None and not _is_still(part, move, prover):
                raise UsageError(
                    f"{part} would be held still as {variable} varies, though the assumption {tie} moves it. "
                    f"Write out what it equals; or, to hold it still, vary a new symbol in place of {variable}"
                )


def _variations(nodes: Sequence[Node]) -> Iterator[tuple[Symbol, Term]]:
    for node in nodes:
        if node.op in DERIVATIVES:
            moving = sorted(varied(node), key=lambda symbol: symbol.serial)
            yield from ((variable, node.args[0]) for variable in moving if not variable.random)
            continue
        if node.op == "apply" and node.args[0] is not node.data.parameter:
            variable, body = node.data.parameter, node.data.body
        elif node.op in ("minimises", "maximises", "convex", "concave"):
            variable, body = node.args[0].data.parameter, node.args[0].data.body
            constraints = (part for each in node.args[1:] for part in walk(each) if isinstance(part, Statement))
            sides = (side for part in constraints for side in part.args if isinstance(side, Term))
            yield from ((variable, side) for side in sides if not variable.random)
        else:
            continue
        if not variable.random:
            yield variable, body


def _moving(part: Term, move: Move, known: Sequence[Statement]) -> Statement | None:
    """The assumption that moves this moment or fixed symbol with the variable."""
    if part.op in MOMENTS:
        laws = (each for each in known if each.op in ("dist", "iid") and move.variable in each.args[1].symbols)
        ties = (tie.source for symbol in part.symbols if symbol.random for tie in move.followed.get(symbol, ()))
        return next(chain(ties, (each for each in laws if each.args[0].symbols & part.symbols)), None)
    own = move.followed.get(part, []) if isinstance(part, Symbol) and not part.random else []
    return own[0].source if own else None


def _is_still(part: Term, move: Move, prover: Prover) -> bool:
    """Whether following the ties changes nothing, as it does not for a mean when only a variance moves."""
    if not any(symbol.random and symbol in move.followed for symbol in part.symbols):
        return False
    values = move.values(part.symbols)
    other, held = dict(values)[move.variable], Symbol("held", "constant", part.shape)
    moved = Statement("every", (other, Eq(part, held)), (*values, (held, at(part, move.variable, other))))
    attempt = within_limits(prover.prove, moved, False)
    return attempt is not None and attempt.proved
