"""Where a claim is most likely to break: extra assumptions that steer an instance there."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache

from derive.refute.instances.reading import core, declared, in_order
from derive.refute.numbers.ring import Scalar
from derive.terms.nodes import MAX_DEPTH, Node, Symbol, Term, number, size_term, unwrapped, walk
from derive.terms.outcomes import varies
from derive.terms.registry import MOMENTS
from derive.terms.sizes import Size
from derive.terms.statements import RELATIONS, Eq, Gt, Law, Lt, Ne, Statement, conjuncts

_MAX_AIMS = 9
_RUNGS = (9, 17, 40, 100, 1000, 10**6)
_MAY_NOT_EXIST = {"sqrt", "log", "delete", "stack"}


def risks(claim: Node, assumptions: tuple[Statement, ...]) -> list[Node]:
    """The parts of the claim that may not exist. Leaving one out costs only some search, never a wrong verdict."""
    parts = list(walk(claim, unfold=True))
    facts = conjuncts(assumptions, almost_sure=True)
    heavy = any(s.op in ("dist", "iid") and s.args[1].op in ("t", "f") for s in map(core, facts))
    ops = {part.op for part in parts}
    heavy |= any(part.op == "exp" and part.random for part in parts)
    kinked = "norm" in ops and not ops.isdisjoint(("grad", "hessian", "jacobian"))
    regular = {unwrapped(s.args[0]) for s in facts if s.op in ("definite", "invertible")}
    regular |= {unwrapped(s.args[0]) for s in facts if s.op in ("gt", "ne") and s.args[1] is number(0)}
    independent = {unwrapped(s.args[0]) for s in facts if s.op == "column_rank"}
    gaps = {s.args[0].size - s.args[1].size for s in facts if s.op == "gt" and all(a.size for a in s.args)}

    def is_regular(term: Term) -> bool:
        term = unwrapped(term)
        if term.op == "mul" and unwrapped(term.args[1]) in independent and term.args[0].op == "transpose":
            return term.args[0].args[0] is term.args[1]
        return term in regular or term.size in gaps or _is_evidently_positive(term)

    def is_risky(node: Node) -> bool:
        op, args = node.op, node.args
        if op in ("inv", "div"):
            return not is_regular(args[-1])
        if op in ("power", "identity", "ones", "zeros"):
            return not all(a.size and a.size.at_least(op != "power") for a in args[op == "power" :])
        if op == "entry":
            return not all(
                _covers(at, args[0].shape[axis], origin) for at, (axis, origin) in zip(args[1:], node.data, strict=True)
            )
        if op == "norm":
            return kinked
        return op in _MAY_NOT_EXIST or isinstance(node, Law) or (heavy and op in MOMENTS)

    return list(filter(is_risky, parts))


def _covers(position: Term, length: Size, origin: int) -> bool:
    if not isinstance(position, Symbol) or position.kind != "index":
        return False
    return position.low is number(origin) and position.count is length


@lru_cache(maxsize=1024)
def _is_evidently_positive(term: Term) -> bool:
    term = unwrapped(term)
    if term.op in ("mul", "add", "div", "power"):
        return all(map(_is_evidently_positive, term.args[: 1 if term.op == "power" else 2]))
    return term.size.at_least(1) if term.size else isinstance(term, Symbol) and term.positive


def may_depend(claim: Node, assumptions: tuple[Statement, ...]) -> bool:
    """Whether the claim is about random symbols whose joint law is not evidently fixed as normal."""
    about = set(in_order(claim.symbols, "random"))
    for statement in conjuncts(assumptions, almost_sure=True):
        if statement.op == "iid" or (statement.op == "dist" and not statement.indices):
            subject = statement.args[0]
            if about == {declared(subject.args[0] if subject.op == "entry" and statement.op == "iid" else subject)}:
                return False
    return bool(about)


def singular_corners(claim: Node, risky: list[Node]) -> list[Statement]:
    """Equations that make a divisor 0 or a matrix singular."""
    found = []
    for node in risky:
        if node.op not in ("inv", "div", "log", "norm", "power"):
            continue
        term: Term = node.args[node.op == "div"]
        if not term.symbols or not term.symbols <= claim.symbols or term.indices or _is_evidently_positive(term):
            continue
        if term.is_scalar or node.op == "norm":
            found.append(Eq(term, 0))
        elif term.depth < MAX_DEPTH - 4:
            column = Term("ones", (size_term(term.shape[1]),))
            found += [Eq(term * column, 0), Eq(column.T * term * column, 0), Eq(Term("det", (term,)), 0)]
    return list(dict.fromkeys(found))[-_MAX_AIMS:]


def premises(claim: Node) -> list[tuple[tuple[Statement, ...], bool]]:
    """For each implication in it: what to assume to meet its premise, and whether an outcome is then to be found."""
    found: list[tuple[tuple[Statement, ...], bool]] = []
    for part in conjuncts([claim], almost_sure=True) if isinstance(claim, Statement) else ():
        implication = part.args[0] if part.op == "outcomes" else part
        for premise in implication.args[: {"implies": 1, "iff": 2}.get(implication.op, 0)]:
            inner = [more for more, _ in premises(implication.args[1])] if implication.op == "implies" else []
            wanted = conjuncts([premise, *(inner[0] if inner else ())], almost_sure=True)
            if part.op == "outcomes":
                found.append((tuple(each for each in wanted if not varies(each)), True))
            found.append((tuple(wanted), False))
    return list(dict.fromkeys(found))[:_MAX_AIMS]


def tight_spots(claim: Node) -> list[Statement]:
    """The boundary of an inequality, and its other side."""
    if not isinstance(claim, Statement):
        return []
    return list(dict.fromkeys(aim for part in conjuncts([claim], almost_sure=True) for aim in _tight(part)))[:_MAX_AIMS]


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
        shared = node.args[0].symbols & node.args[1].symbols if node.op == "mul" else node.symbols
        return node.op in ("mul", "power", "rank", "det", "norm") and not constants.isdisjoint(shared)

    equations = (s for s in conjuncts(assumptions, almost_sure=True) if s.op == "eq" and not s.random)
    if not any(is_curved(node) for equation in equations for node in walk(equation)):
        return None
    first = claim.args[0]
    if first.depth >= MAX_DEPTH - 4:
        return None
    return Ne(first, claim.args[1] if claim.op == "eq" else first.T if claim.op == "symmetric" else first * first)


def large_sizes(marks: tuple[Scalar, ...], *, far: bool) -> list[int]:
    """Sizes at the numbers that are mentioned, or their reciprocals; if `far`, also well past them."""
    near = {int(max(mark, 1 / Fraction(mark))) for mark in marks} - {1, 2, 3}
    beyond = {size for mark in near for size in (mark + 1, 2 * mark, mark * mark + 1)} | {*_RUNGS}
    return sorted({_RUNGS[0], *near, *(beyond if far else ())})


def landmarks(*nodes: Node) -> tuple[Scalar, ...]:
    """The unusual numbers that the statements mention, and their neighbours."""
    numbers = {abs(n.data) for node in nodes for n in walk(node, unfold=True) if n.op == "number"} - {0, 1, 2}
    return tuple(x + step for x in sorted(numbers)[-4:] for step in (0, 1))
