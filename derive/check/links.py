"""What the links of a chain or an argument say together."""

from collections.abc import Sequence

from derive.subjects.laws.syntax import Dist
from derive.subjects.limits.syntax import Converges
from derive.terms.nodes import Node, walk
from derive.terms.outcomes import is_closed
from derive.terms.registry import BY_RULE, OPERATORS, on_parts
from derive.terms.statements import Eq, Iff, Implies, Law, Statement, relation


def ends(links: Sequence[Statement]) -> Statement | None:
    """What the links of a chain or an argument say of its two ends, if anything."""
    first, last, kinds = links[0].args[0], links[-1].args[1], {link.op for link in links}
    if len(links) == 1:
        return links[0]
    if kinds <= {"implies", "iff"}:
        return Implies(first, last) if "implies" in kinds else Iff(first, last)
    if kinds <= {"eq", "dist"} and "dist" in kinds:
        return Dist(first, next(link.args[1] for link in reversed(links) if link.op == "dist"))
    if kinds == {"eq", "converges"}:
        return _limit_between(links)
    for weak, strict in (("ge", "gt"), ("le", "lt")):
        if kinds <= {"eq", weak, strict}:
            return relation(strict if strict in kinds else weak if weak in kinds else "eq", first, last)
    return None


def _limit_between(links: Sequence[Statement]) -> Statement | None:
    limit, *others = (link for link in links if link.op == "converges")
    if others or (isinstance(limit.args[2], Law) and limit is not links[-1]):
        return None
    whole = Converges(links[0].args[0], links[-1].args[-1], limit.args[1])
    return None if whole.fault else whole


def bridges_over(links: Sequence[Statement]) -> tuple[Statement, ...]:
    """What an argument says of its last statement and each earlier one, where the links between do not show it.

    A link is silent on the outcomes at which its terms do not exist, so dividing by u and cancelling loses u = 0.
    """
    bridges, between = [], set[Node]()
    for start in reversed(range(len(links) - 1)):
        between |= _at_risk(links[start].args[1])
        if between and (bridge := ends(links[start:])) is not None and not between <= _at_risk(bridge):
            bridges.append(bridge)
    return tuple(bridges)


def _at_risk(statement: Statement) -> set[Node]:
    """What its terms need in order to exist, and may lack at some outcomes; a term itself, where only a rule tells."""
    needs: set[Node] = set()
    for node in walk(statement, unfold=True):
        operator = OPERATORS.get(node.op)
        if not operator or operator.continuous or not node.random or node.fault:
            continue
        if operator.exists is not BY_RULE:
            needs.update(on_parts(operator.exists, node))
        elif not is_closed(Eq(node, node)):
            needs.add(node)
    return {each for each in needs if each.random}
