"""Making sure that `ForAll` has followed every tie to its variable."""

from collections.abc import Sequence

from derive.check.holding import moved_unfollowed
from derive.check.limits import within_limits
from derive.check.prover import Prover
from derive.subjects.logic.meaning import Quantifier, meaning
from derive.subjects.logic.ties import Move, cannot_follow, summands
from derive.terms.nodes import Symbol, walk
from derive.terms.outcomes import linked
from derive.terms.statements import RELATIONS, Statement


def need_followed(quantifier: Quantifier, prover: Prover, assumptions: Sequence[Statement]) -> None:
    """Each assumption about random symbols must hold after the move, unless it is only a condition on the variable."""
    move = quantifier.move
    # Another ForAll speaks of all the models at once.
    known = [each for each in quantifier.ties if not any(node.op == "forall" for node in walk(each))]
    laws = linked(move.body, known)
    followed = {tie.source for ties in move.followed.values() for tie in ties}
    for symbol, source in moved_unfollowed(move, known).items():
        if symbol in move.body.symbols and not symbol.random and source.args[0].op in ("member", "entry"):
            raise cannot_follow(move.variable, source)
    if quantifier.beside:
        prover = prover.fork()
        for part in (each for each in quantifier.beside if each in known):
            prover.assume(meaning(part, assumptions))
    for assumption in known:
        if move.followed.keys().isdisjoint(assumption.symbols):
            continue
        if assumption in laws:
            meant = meaning(assumption, known)
            moved = Statement("every", (quantifier.other, meant), move.values(meant.symbols))
            if (attempt := within_limits(prover.prove, moved, False)) and attempt.proved:
                continue
            if not _is_condition(assumption, move, known):
                raise cannot_follow(move.variable, assumption)
        elif assumption in followed or any(symbol.random for symbol in assumption.symbols):
            continue
        if assumption.op in ("eq", "where") and _hidden_ties(assumption, quantifier, laws):
            raise cannot_follow(move.variable, assumption)


def _is_condition(assumption: Statement, move: Move, known: Sequence[Statement]) -> bool:
    """Whether the other assumptions make it a relation between fixed symbols, as E(c′Y) = l′β is."""
    describes = any(tie.source is assumption and tie.symbol.random for tie in move.ties)
    if assumption.op not in RELATIONS or assumption.random or describes:
        return False
    others = Prover()
    for other in known:
        if other is not assumption:
            others.assume(meaning(other, known))
    gap = within_limits(others.simplest, assumption.args[0] - assumption.args[1])
    return gap is not None and not any(symbol.random for symbol in gap.symbols)


def _hidden_ties(equation: Statement, quantifier: Quantifier, laws: Sequence[Statement]) -> set[Symbol]:
    """The fixed symbols that the equation may be meant to move, and that it would be wrong to hold still."""
    move = quantifier.move
    # To show a statement with a symbol held still is to show more, and to grant it is to grant more.
    watched = set(move.body.symbols) if quantifier.granted else set()
    for tie in move.ties:
        if tie.source in laws and tie.source is not equation:
            alone = {part for _, part in summands(tie.term) if isinstance(part, Symbol)}
            watched |= tie.term.symbols if move.followed.keys().isdisjoint(tie.term.symbols) else alone
    return {s for s in equation.symbols & watched if s.kind == "constant" and s not in move.followed}
