"""In "if a ≠ 0 and 1/a = b", the later part need exist only where the earlier holds."""

from collections.abc import Iterator, Sequence

from derive.terms.nodes import Node, Symbol, rough_arguments, walk
from derive.terms.registry import LAWS, MOMENTS, OPERATORS, always
from derive.terms.statements import All, Implies, Statement, conjuncts

# These can keep a random term from where it does not exist.
_BOUNDS = (
    "ne", "gt", "lt", "ge", "le", "invertible", "definite", "semidefinite", "symmetric", "column_rank", "row_rank",
    "has_moments", "almost_surely",
)  # fmt: skip


def guarded(premise: Statement, conclusion: Statement) -> Statement:
    """The implication, nested at each part of the premise that may exist only by those before it."""
    parts = conjuncts([premise])
    parts = list(dict.fromkeys(each for part in parts for each in (*_in_range(part), part)))
    starts = [place for place, part in enumerate(parts) if place and _leans_on(part, parts[:place])]
    if not starts:
        return Implies(premise, conclusion)
    for start, end in reversed(list(zip([0, *starts], [*starts, len(parts)], strict=True))):
        conclusion = Implies(All(*parts[start:end]), conclusion)
    return conclusion


def _in_range(part: Statement) -> list[Statement]:
    """To suppose a law is to suppose that it exists."""
    if part.op not in ("dist", "iid"):
        return []
    law = part.args[1]
    return [each for each in LAWS[law.op].exists(*law.args) if each.symbols]


def _leans_on(part: Statement, earlier: Sequence[Statement]) -> bool:
    sizes = {symbol for each in earlier if not _values(each) for symbol in each.symbols}
    bounded = {symbol for each in earlier for symbol in _values(each) if not symbol.random or each.op in _BOUNDS}
    return not sizes.isdisjoint(part.symbols) or any(not bounded.isdisjoint(each.symbols) for each in _at_risk(part))


def _values(node: Node) -> set[Symbol]:
    return {symbol for symbol in node.symbols if symbol.kind in ("constant", "random")}


def _at_risk(part: Statement) -> Iterator[Node]:
    """The terms on whose values it depends whether it exists."""
    for node in walk(part, unfold=True):
        if node.op in LAWS or (node.op in MOMENTS and not all(symbol.moments for symbol in node.symbols)):
            yield node
        elif node.op in OPERATORS and OPERATORS[node.op].exists is not always:
            yield from rough_arguments(node)
