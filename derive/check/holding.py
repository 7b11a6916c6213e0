"""A derivative or a function holds the other symbols still. That is misread where an assumption moves them."""

from collections.abc import Iterator, Sequence, Set

from derive.check.limits import within_limits
from derive.check.prover import Prover
from derive.subjects.calculus.differentials import moments_in
from derive.subjects.logic.ties import Move, summands
from derive.terms.errors import UsageError
from derive.terms.nodes import Node, Symbol, Term, ops_in, unwrapped, walk
from derive.terms.operators import at
from derive.terms.registry import DERIVATIVES, MOMENTS
from derive.terms.statements import Eq, Law, Statement, conjuncts
from derive.terms.variables import varied


def need_held(statement: Statement, prover: Prover, assumptions: Sequence[Statement]) -> None:
    """An observed value may stay while its law moves, as in a likelihood. A moment or a fixed symbol may not."""
    if ops_in(statement).isdisjoint([*DERIVATIVES, "apply"]):
        return
    nodes = list(walk(statement, unfold=True))
    premises = [node.args[0] for node in nodes if node.op == "implies"]
    for variable, body in dict.fromkeys(_variations(nodes)):
        known = [each for each in conjuncts([*assumptions, *premises], almost_sure=True) if each is not statement]
        if not any(variable in each.symbols for each in known):
            continue
        move = Move(variable, variable.twin(), Eq(body, body), known)
        described = moved_unfollowed(move, known)
        for part in (node for node in walk(body, unfold=True) if isinstance(node, Term)):
            if (tie := _moving(part, move, described, prover)) is not None:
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


def _moving(part: Term, move: Move, described: dict[Symbol, Statement], prover: Prover) -> Statement | None:
    """The assumption that moves this moment or fixed symbol with the variable."""
    if part.op in MOMENTS:
        symbols = sorted((symbol for symbol in part.symbols if symbol.random), key=lambda symbol: symbol.serial)
    else:
        symbols = [part] if isinstance(part, Symbol) and not part.random else []
    if unfollowed := [described[symbol] for symbol in symbols if symbol in described]:
        return unfollowed[0]
    ties = [tie.source for symbol in symbols for tie in move.followed.get(symbol, ())]
    return ties[0] if ties and not _is_still(part, move, prover) else None


def moved_unfollowed(move: Move, known: Sequence[Statement]) -> dict[Symbol, Statement]:
    """The symbols that move in a way that `Move` cannot follow, each with the assumption that says so."""
    links = [(each, *link) for each in known for link in _descriptions(each, move.variable)]
    found = {
        symbol: source
        for source, subjects, causes in reversed(links)
        if subjects.isdisjoint(move.followed) and not causes.isdisjoint(move.followed)
        for symbol in subjects
    }
    links += [(tie.source, {tie.symbol}, tie.term.symbols) for tie in move.ties if tie.aspect == "value"]
    for _ in links if found else ():
        for source, subjects, causes in links:
            if not causes.isdisjoint(found):
                found = dict.fromkeys(subjects - {move.variable}, source) | found
    return found


def _descriptions(assumption: Statement, variable: Symbol) -> Iterator[tuple[set[Symbol], Set[Symbol]]]:
    """The symbols of which it gives a law, a moment or a part; and those in terms of which it does."""
    args = assumption.args
    if assumption.op == "where":
        yield from _descriptions(args[0], variable)
    elif law := next((arg for arg in args if isinstance(arg, Law)), None):
        yield _random(args[:1]), law.symbols | {symbol for symbol in args[0].symbols if not symbol.random}
    elif assumption.op == "eq" and (moments := {node for side in args for node in moments_in(side)}):
        # Any other equation in moments is a condition on the variable, as E(x(y − x′b)) = 0 is.
        moment, *more = moments
        inner = [part for arg in moment.args[: moment.data] for _, part in summands(arg)]
        if not more and not any(part.random and variable in part.symbols for part in inner):
            outer = [part for side in args for _, part in summands(side) if part is not moment]
            causes = [*outer, *(part for part in inner if not part.random)]
            yield _random(inner), {symbol for part in causes for symbol in part.symbols}
    elif assumption.op == "eq" and not isinstance(args[0], Symbol) and (whole := _whole_of(args[0])):
        yield {whole}, args[1].symbols


def _whole_of(term: Term) -> Symbol | None:
    """The declared symbol or family that it is made from, by taking entries or members and stacking them."""
    while (term := unwrapped(term)).op in ("member", "entry", "stack", "stacked"):
        term = term.args[0]
    return term if isinstance(term, Symbol) and term.kind in ("constant", "random") else None


def _random(terms: Sequence[Node]) -> set[Symbol]:
    return {symbol for term in terms for symbol in term.symbols if symbol.kind == "random"}


def _is_still(part: Term, move: Move, prover: Prover) -> bool:
    """Whether following the ties changes nothing, as it does not for a mean when only a variance moves."""
    if not any(symbol.random and symbol in move.followed for symbol in part.symbols):
        return False
    values = move.values(part.symbols)
    other, held = dict(values)[move.variable], Symbol("held", "constant", part.shape)
    moved = Statement("every", (other, Eq(part, held)), (*values, (held, at(part, move.variable, other))))
    attempt = within_limits(prover.prove, moved, False)
    return attempt is not None and attempt.proved
