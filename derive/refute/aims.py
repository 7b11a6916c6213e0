"""Where a claim is most likely to break: extra assumptions that steer an instance there."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

from derive.refute.evaluate import OPERATOR_VALUES, Degree
from derive.refute.forms import in_order
from derive.refute.judge import described_symbol
from derive.refute.numbers.ring import Scalar
from derive.refute.risks import Circumstances
from derive.refute.tables import load_values
from derive.terms.nodes import MAX_DEPTH, Node, Symbol, Term, walk
from derive.terms.outcomes import varies
from derive.terms.statements import RELATIONS, Eq, Gt, Law, Lt, Ne, Statement, conjuncts

# By op: from such a term in a claim, assumptions under which it takes a value that usual instances do not give it.
EDGES: dict[str, Callable[[Any], list[Statement]]] = {}
_MAX_AIMS = 9
_RUNGS = (9, 17, 40, 100, 1000, 10**6)


def _is_operation(node: Node) -> bool:
    return isinstance(node, Term) and not isinstance(node, Symbol)


def risks(claim: Node, assumptions: tuple[Statement, ...]) -> list[Node]:
    """The parts of the claim that may not exist. Leaving one out costs only some search, never a wrong verdict."""
    load_values()
    known = Circumstances(claim, assumptions)

    def is_risky(part: Node) -> bool:
        if isinstance(part, Term) and not isinstance(part, Symbol):
            return OPERATOR_VALUES[part.op].may_not_exist(part, known)
        return isinstance(part, Law)

    return list(filter(is_risky, known.parts))


def may_depend(claim: Node, assumptions: tuple[Statement, ...]) -> bool:
    """Whether the claim is about random symbols whose joint law is not evidently fixed."""
    about = in_order(claim.symbols, "random")
    described = map(described_symbol, conjuncts(assumptions, almost_sure=True))
    return bool(about) and all([symbol] != about for symbol in described)


def singular_corners(claim: Node, risky: list[Node]) -> list[Statement]:
    """Equations that make a divisor 0 or a matrix singular."""
    found: list[Statement] = []
    for part in filter(_is_operation, risky):
        if corners := OPERATOR_VALUES[part.op].corners:
            found += [aim for aim in corners(*part.args) if aim.symbols <= claim.symbols]
    return list(dict.fromkeys(found))[-_MAX_AIMS:]


def is_bounded(claim: Node, risky: list[Node]) -> bool:
    """Whether it is an inequality, or has a term that needs one."""
    needs = {OPERATOR_VALUES[part.op].needs for part in filter(_is_operation, risky)}
    return bool(tight_spots(claim)) or not needs.isdisjoint(("definite", "semidefinite"))


def premises(claim: Node) -> list[tuple[tuple[Statement, ...], bool]]:
    """For each implication in it: what to assume to meet its premise, and whether an outcome is then to be found."""
    if not isinstance(claim, Statement):
        return []
    found: list[tuple[tuple[Statement, ...], bool]] = []
    for part in conjuncts([claim], almost_sure=True):
        at_outcome = part.op == "outcomes"
        for wanted in _ways_in(part.args[0] if at_outcome else part):
            if at_outcome:
                found.append((tuple(each for each in wanted if not varies(each)), True))
            found.append((tuple(wanted), False))
    return list(dict.fromkeys(found))[:_MAX_AIMS]


def _ways_in(statement: Statement) -> list[list[Statement]]:
    """Either side of an equivalence; or the premise of an implication, with the first one of its conclusion."""
    if statement.op == "iff":
        return [conjuncts([side], almost_sure=True) for side in statement.args]
    if statement.op != "implies":
        return []
    premise, conclusion = statement.args
    inner = premises(conclusion)
    return [conjuncts([premise, *(inner[0][0] if inner else ())], almost_sure=True)]


def tight_spots(claim: Node) -> list[Statement]:
    """The boundary of an inequality, and its other side."""
    if not isinstance(claim, Statement):
        return []
    found = [aim for part in conjuncts([claim], almost_sure=True) for aim in _tight(part)]
    found += [aim for node in walk(claim, unfold=True) if node.op in EDGES for aim in EDGES[node.op](node)]
    return list(dict.fromkeys(found))[:_MAX_AIMS]


def _tight(claim: Statement) -> Iterator[Statement]:
    if claim.op in RELATIONS and claim.op != "eq":
        if claim.op in ("ne", "gt", "lt"):
            yield Eq(*claim.args)
        if claim.op != "ne" and claim.args[0].is_scalar and not claim.random:
            yield (Lt if claim.op[0] == "g" else Gt)(*claim.args)


def opposite(claim: Node, assumptions: tuple[Statement, ...]) -> Statement | None:
    """The denial of an equation, where others that are not linear leave few values, and most of them trivial."""
    if claim.random or claim.indices or claim.op not in ("eq", "symmetric", "idempotent"):
        return None
    constants = set(in_order(claim.symbols, "constant"))

    def is_curved(node: Node) -> bool:
        if not _is_operation(node) or OPERATOR_VALUES[node.op].degree is Degree.LINEAR:
            return False
        if node.op == "mul":
            return not constants.isdisjoint(node.args[0].symbols & node.args[1].symbols)
        return not constants.isdisjoint(node.args[1].symbols if node.op == "div" else node.symbols)

    equations = (s for s in conjuncts(assumptions, almost_sure=True) if s.op == "eq" and not s.random)
    if not any(is_curved(node) for equation in equations for node in walk(equation)):
        return None
    first = claim.args[0]
    if first.depth >= MAX_DEPTH - 4:
        return None
    if claim.op == "eq":
        return Ne(*claim.args)
    return Ne(first, first.T if claim.op == "symmetric" else first * first)


def large_sizes(marks: tuple[Scalar, ...], *, far: bool) -> list[int]:
    """Sizes at the numbers that are mentioned, or their reciprocals; if `far`, also well past them."""
    near = {int(max(mark, 1 / Fraction(mark))) for mark in marks} - {1, 2, 3}
    beyond = {size for mark in near for size in (mark + 1, 2 * mark, mark * mark + 1)} | {*_RUNGS}
    return sorted({_RUNGS[0], *near, *(beyond if far else ())})


def landmarks(*nodes: Node) -> tuple[Scalar, ...]:
    """The unusual numbers that the statements mention, and their neighbours."""
    numbers = {abs(n.data) for node in nodes for n in walk(node, unfold=True) if n.op == "number"} - {0, 1, 2}
    return tuple(x + step for x in sorted(numbers)[-4:] for step in (0, 1))
