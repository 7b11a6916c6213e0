"""A symbol that is the same at every n, and is assumed equal to something that seems to change with n.

With S = Σxᵢ² for a plain S, all but a few xᵢ are 0. Then S/n → 0 is true, and the page reads as if S grew.
"""

from collections.abc import Sequence

from derive.subjects.limits.growth import varies_with
from derive.subjects.limits.syntax import LIMITS
from derive.terms.nodes import Node, Symbol, ops_in, walk
from derive.terms.statements import Statement, conjuncts


def frozen(step: Statement, assumptions: Sequence[Statement]) -> str | None:
    """The objection to a step that has such a symbol in a limit."""
    if ops_in(step).isdisjoint(LIMITS):
        return None
    for limit in (node for node in walk(step) if node.op in LIMITS):
        n = limit.args[1]
        for part in conjuncts(assumptions, almost_sure=True):
            symbol = _described(part)
            if symbol and symbol in limit.symbols and not varies_with(symbol, n) and varies_with(part.args[1], n):
                return (
                    f"{symbol} is the same at every {n}, though the assumption {part} seems to change it. "
                    f"If it changes, define it with doc.define, or declare a sequence with over={n.name}."
                    + " If it does not, write it on the right of the equation."
                    * (part.op == "eq")
                )
    return None


def _described(assumption: Statement) -> Symbol | None:
    """The symbol whose value, law, mean or variance stands alone on the left."""
    if assumption.op not in ("eq", "dist") or assumption.indices:
        return None
    left: Node = assumption.args[0]
    left = left.args[0] if left.op in ("mean", "var") else left
    return left if isinstance(left, Symbol) and left.kind != "defined" else None
