"""Implications between statements about random terms, which are read outcome by outcome.

`outcomes` has args (implication, the same at one outcome, *relations) and data ((random symbol, its value), ...).
Each value is a new fixed symbol, which stands wherever the random one is not under a moment or a law. It says: at all
values that the random symbols can take together, and at which the relations hold and the terms exist, the second
argument holds. A conditional moment counts as one more random symbol.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from derive.terms.errors import UsageError
from derive.terms.nodes import Function, Node, Symbol, Term, rough_arguments, walk
from derive.terms.registry import BINDERS, CONDITIONAL, DERIVATIVES, LAWS, OPERATORS, PREDICATES
from derive.terms.statements import Law, Statement, conjuncts
from derive.terms.variables import varied


def varies(statement: Statement) -> bool:
    """Whether it may be true at one outcome and false at another."""
    if PREDICATES[statement.op].of_laws:
        return False
    parts = [part for part in statement.args if isinstance(part, Statement)]
    # Beside a statement, a symbol is one that it binds.
    beside = (term.random for term in statement.args if isinstance(term, Term) and not isinstance(term, Symbol))
    return any(map(varies, parts)) or any(beside) if parts else statement.random


def is_closed(statement: Statement) -> bool:
    """Whether the values at which it holds form a closed set. Then if it is almost sure, it holds at all outcomes."""
    return PREDICATES[statement.op].closed and all(map(_is_continuous, statement.args))


def may_jump(statement: Statement, assumptions: Sequence[Statement]) -> bool:
    """Whether a relation may give one of its symbols a value that it has at no outcome nearby, as u = I{v = 0} does."""
    relations = linked(statement, list(_relations(assumptions)))
    sides = (side for each in relations for node in walk(each) if isinstance(node, Statement) for side in node.args)
    return not all(_is_continuous(side) for side in sides if isinstance(side, Term))


def _is_continuous(term: Term) -> bool:
    def is_tame(node: Node) -> bool:
        if isinstance(node, Symbol) or OPERATORS[node.op].continuous:
            return True
        return (
            node.op != "apply" and node.op not in DERIVATIVES and not any(arg.random for arg in rough_arguments(node))
        )

    return all(is_tame(node) for node in walk(term, unfold=True) if node.random)


class _AtOutcome:
    """Puts its value at one outcome for each random symbol."""

    def __init__(self) -> None:
        self.values: dict[Term, Symbol] = {}
        self._done: dict[Node | Function, Any] = {}

    def __call__(self, node: Any) -> Any:
        if node not in self._done:
            self._done[node] = self._fixed(node)
        return self._done[node]

    def _fixed(self, node: Any) -> Any:
        if isinstance(node, Function):
            return Function(node.name, self(node.parameter), self(node.body), node.tex)
        if not (varies(node) if isinstance(node, Statement) else node.random):
            return node
        if isinstance(node, Symbol) and node.kind == "defined":
            return Symbol(node.name, "defined", body=self(node.body), tex=node.tex, home=node.home)
        if isinstance(node, Symbol):
            return self.values.setdefault(node, node.twin("constant"))
        if (moment := _conditional_moment(node)) is not None:
            return self._whole(node, moment)
        args = tuple(map(self, node.args))
        if node.op == "apply":
            return Term("apply", args, self(node.data))
        if node.op == "every":
            self.values.pop(node.args[0], None)
            moved = tuple((self(symbol), self(term)) for symbol, term in node.data if symbol.random)
            return Statement("every", args, node.data + moved)
        return node.with_args(args)

    def _whole(self, node: Node, moment: Node) -> Symbol:
        if node.indices or not isinstance(node, Term):
            raise UsageError(f"{moment} is defined only almost surely: write AlmostSurely around the part that has it")
        return self.values.setdefault(node, Symbol(f"[{node}]", "constant", node.shape))


def _conditional_moment(node: Node) -> Node | None:
    """The node if it is one, or one inside it that depends on what the node binds."""
    if node.op == "every":
        bound = {node.args[0], *(symbol for symbol, _ in node.data)}
    elif node.op in DERIVATIVES:
        bound = set(varied(node))
    elif node.op == "apply" or node.op in BINDERS:
        bound = {node.data.parameter if node.op == "apply" else node.args[1]}
    else:
        return node if node.op in CONDITIONAL else None
    return next((part for part in walk(node, unfold=True) if part.op in CONDITIONAL and bound & part.symbols), None)


def _relations(assumptions: Sequence[Statement]) -> Iterator[Statement]:
    """What these say of every outcome."""
    for part in conjuncts(assumptions):
        if part.op == "in_support" and (meaning := PREDICATES[part.op].meaning):
            yield from _relations([meaning(*part.args)])
        elif len(part.args) > 1 and isinstance(law := part.args[1], Law):
            yield from filter(is_closed, LAWS[law.op].support(part.args[0], *law.args))
        elif varies(part) and all(_is_plain(node) for node in walk(part) if isinstance(node, Statement)):
            has_no_value = part.indices and any(node.op in CONDITIONAL for node in walk(part, unfold=True))
            yield from [] if has_no_value else [part]


def _is_plain(statement: Statement) -> bool:
    return statement.op not in ("forall", "every", "almost_surely") and PREDICATES[statement.op].meaning is None


def linked(statement: Statement, others: Sequence[Statement]) -> list[Statement]:
    """Those of the others that share a random symbol with the statement, or with one that does."""
    random = {symbol for symbol in statement.symbols if symbol.random}
    while True:
        found = [other for other in others if not random.isdisjoint(other.symbols)]
        if not (more := {symbol for other in found for symbol in other.symbols if symbol.random} - random):
            return found
        random |= more


def outcome_by_outcome(implication: Statement, assumptions: Sequence[Statement]) -> Statement:
    if not varies(implication):
        return implication
    fixed = _AtOutcome()
    relations = linked(implication, list(_relations(assumptions)))
    args = (implication, fixed(implication), *map(fixed, relations))
    return Statement("outcomes", args, tuple(fixed.values.items()))
