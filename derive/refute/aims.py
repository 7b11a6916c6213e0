"""Where a claim is most likely to break: extra assumptions that steer an instance there."""

from collections.abc import Iterator

from derive.refute.evaluate import bare
from derive.refute.instances.reading import flattened, in_order
from derive.refute.values.ring import Scalar
from derive.terms.nodes import MOMENTS, Node, Term, size_term, walk
from derive.terms.operators import det, ones
from derive.terms.statements import RELATIONS, Eq, Gt, Law, Lt, Statement

_MAX_AIMS = 6
_MAY_NOT_EXIST = {"inv", "sqrt", "log", "entry", "delete", "stack", "grad", "hessian", "jacobian"}


def may_not_exist(claim: Node, assumptions: tuple[Statement, ...]) -> bool:
    heavy = any(node.op in ("t", "f") for statement in assumptions for node in walk(statement))
    for node in walk(claim, unfold=True):
        if node.op in _MAY_NOT_EXIST or isinstance(node, Law) or (heavy and node.op in MOMENTS):
            return True
        if node.op in ("div", "power") and (node.args[1].op != "number" or node.args[1].size is None):
            return True
        if node.op in ("identity", "ones", "zeros") and not all(size.at_least(1) for size in node.shape):
            return True
    return False


def singular_corners(claim: Node) -> list[Statement]:
    """Equations that make a divisor 0 or a matrix singular."""
    found = []
    for node in walk(claim, unfold=True):
        if node.op in ("inv", "div", "log", "norm") or (node.op == "power" and bare(node.args[1]).op != "number"):
            risky: Term = node.args[node.op == "div"]
            if risky.symbols <= claim.symbols and not risky.indices and _varies(risky):
                square = node.op == "inv" and not risky.is_scalar
                found.append(Eq(risky * ones(size_term(risky.shape[1])) if square else risky, 0))
                found += [Eq(det(risky), 0)] if square and not risky.random else []
    return list(dict.fromkeys(found))[-_MAX_AIMS:]


def _varies(term: Term) -> bool:
    return any(not s.positive or bare(term) is not s for s in in_order(term.symbols, "constant", "random", "size"))


def tight_spots(claim: Node) -> list[Statement]:
    """Premises, the boundary of an inequality, and its other side."""
    if not isinstance(claim, Statement):
        return []
    return list(dict.fromkeys(aim for part in flattened([claim]) for aim in _tight(part)))[:_MAX_AIMS]


def _tight(claim: Statement) -> Iterator[Statement]:
    if claim.op in ("implies", "iff"):
        yield from claim.args[: 1 if claim.op == "implies" else 2]
    elif claim.op in RELATIONS and claim.op != "eq":
        if claim.op in ("ne", "gt", "lt"):
            yield Eq(*claim.args)
        if claim.op != "ne" and claim.args[0].is_scalar and not claim.random:
            yield (Lt if claim.op[0] == "g" else Gt)(*claim.args)


def landmarks(*nodes: Node) -> tuple[Scalar, ...]:
    """The unusual numbers that the statements mention, and their neighbours."""
    numbers = {abs(n.data) for node in nodes for n in walk(node, unfold=True) if n.op == "number"} - {0, 1, 2}
    return tuple(x + step for x in sorted(numbers)[-4:] for step in (0, 1))
