"""What can be read off the written form of a term or a statement."""

from collections.abc import Set

from derive.terms.nodes import Node, Symbol, Term, unwrapped
from derive.terms.statements import Law, Statement


def in_order(symbols: Set[Symbol], *kinds: str) -> list[Symbol]:
    """Those of these kinds, in order of declaration."""
    return sorted((s for s in symbols if s.kind in kinds), key=lambda s: s.serial)


def without_where(statement: Statement) -> Statement:
    return without_where(statement.args[0]) if statement.op == "where" else statement


def declared(term: Term) -> Symbol | None:
    """The fixed or random symbol that the term is."""
    term = unwrapped(term)
    return term if isinstance(term, Symbol) and term.kind in ("constant", "random") else None


def law_in(statement: Statement) -> Law | None:
    """The law that the statement gives to its first argument."""
    return next((arg for arg in without_where(statement).args if isinstance(arg, Law)), None)


def is_compound(node: Node) -> bool:
    return any(isinstance(arg, Statement) for arg in node.args)
