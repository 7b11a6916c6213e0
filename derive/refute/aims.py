"""Where a claim is most likely to break: extra assumptions that steer an instance there."""

from collections.abc import Iterator
from functools import lru_cache

from derive.refute.evaluate import bare
from derive.refute.instances.reading import declared, flattened, in_order
from derive.refute.values.ring import Scalar
from derive.terms.nodes import MAX_DEPTH, MOMENTS, Node, Symbol, Term, size_term, walk
from derive.terms.operators import det, ones
from derive.terms.statements import RELATIONS, Eq, Gt, Law, Lt, Statement

_MAX_AIMS = 9
_MAY_NOT_EXIST = {"inv", "sqrt", "log", "entry", "delete", "stack", "grad", "hessian", "jacobian"}


def may_not_exist(claim: Node, assumptions: tuple[Statement, ...]) -> bool:
    heavy = any(node.op in ("t", "f") for statement in assumptions for node in walk(statement))
    for node in walk(claim, unfold=True):
        if node.op in _MAY_NOT_EXIST or isinstance(node, Law) or (heavy and node.op in MOMENTS):
            return True
        if node.op == "div" and not _is_evidently_positive(node.args[1]):
            return True
        if node.op == "power" and not (node.args[1].size and node.args[1].size.at_least(0)):
            return True
        if node.op in ("identity", "ones", "zeros") and not all(arg.size.at_least(1) for arg in node.args):
            return True
    return False


@lru_cache(maxsize=1024)
def _is_evidently_positive(term: Term) -> bool:
    term = bare(term)
    if term.op in ("mul", "add", "div", "power"):
        return all(map(_is_evidently_positive, term.args[: 1 if term.op == "power" else 2]))
    return term.size.at_least(1) if term.size else isinstance(term, Symbol) and term.positive


def may_depend(claim: Node, assumptions: tuple[Statement, ...]) -> bool:
    """Whether the claim is about random symbols whose joint law is not evidently fixed as normal."""
    about = set(in_order(claim.symbols, "random"))
    for statement in flattened(assumptions):
        if statement.op == "iid" or (statement.op == "dist" and not statement.indices):
            subject = statement.args[0]
            if about == {declared(subject.args[0] if subject.op == "entry" and statement.op == "iid" else subject)}:
                return False
    return bool(about)


def singular_corners(claim: Node) -> list[Statement]:
    """Equations that make a divisor 0 or a matrix singular."""
    found = []
    for node in walk(claim, unfold=True):
        if node.op in ("inv", "div", "log", "norm") or (
            node.op == "power" and not (node.args[1].size and node.args[1].size.at_least(0))
        ):
            risky: Term = node.args[node.op == "div"]
            if (
                risky.symbols
                and risky.depth < MAX_DEPTH - 5
                and risky.symbols <= claim.symbols
                and not risky.indices
                and not _is_evidently_positive(risky)
            ):
                if node.op != "inv" or risky.is_scalar:
                    found.append(Eq(risky, 0))
                else:
                    column = ones(size_term(risky.shape[1]))
                    found += [Eq(risky * column, 0), Eq(column.T * risky * column, 0), Eq(det(risky), 0)]
    return list(dict.fromkeys(found))[-_MAX_AIMS:]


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
