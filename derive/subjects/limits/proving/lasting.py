"""Assumptions that hold at one n, and cannot hold at every large one."""

from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from operator import add

from derive.kernel.context import Unproved, provided
from derive.kernel.facts import aside, read
from derive.subjects.limits.growth import grows, is_long, size_of, varies_with
from derive.subjects.limits.proving.conclusion import leading_part
from derive.subjects.limits.proving.expansion import Expansion
from derive.subjects.limits.proving.series import CONSTANT
from derive.subjects.limits.proving.setting import Setting
from derive.subjects.limits.solving import replaced
from derive.subjects.moments.syntax import E, Var
from derive.terms.nodes import Node, Symbol, Term, number, size_term, unwrapped, walk
from derive.terms.registry import BINDERS, MOMENTS
from derive.terms.reindexing import Reindexing
from derive.terms.statements import RELATIONS, Eq, Ge, Gt, Statement


def need_clash(x: Expansion) -> None:
    """Suppose what follows from the assumptions holding at every large n, and find that it is absurd."""
    statements = [fact.args[0] for fact in x.hypotheses]
    x.suppose(Gt(x.n, _largest(x, statements)))
    for fact, statement in zip(x.hypotheses, statements, strict=True):
        if statement.op == "converges" and statement.args[1] is x.n and isinstance(statement.args[2], Term):
            read(fact, "holds")
            _same_limit(x, statement)
        for relation in _relations(x, statement):
            read(fact, "holds")
            with suppress(Unproved):
                _at_the_size_before(x, relation)
            with suppress(Unproved):
                _in_the_limit(x, relation)
    clash = aside(x.guide.clash, x.k)
    provided(clash is not None, "this limit")
    assert clash is not None
    x.k.admitted(clash, "absurd")


def _largest(x: Setting, statements: list[Statement]) -> Term:
    """Something that n passes, and that is above the sizes which stay the same."""
    nodes = (node for statement in statements for node in walk(statement, unfold=True) if isinstance(node, Term))
    sizes = {size for node in nodes for size in (*node.shape, node.size) if size is not None}
    steady = (size for size in sizes if size.at_least(1) and all(s.kind == "size" for s in size.symbols))
    return size_term(reduce(add, (size for size in steady if x.n not in size.symbols), size_of(number(2))))


def _relations(x: Expansion, statement: Statement) -> Iterator[Statement]:
    """What it says of numbers that change with n, at the first value of each free index."""
    if statement.op in ("dist", "iid") and statement.args[1].op == "normal":
        term, law = statement.args
        yield from _relations(x, Eq(E(term), law.args[0]))
        yield from _relations(x, Eq(Var(term), law.args[1]))
    elif statement.op in RELATIONS and not is_long(statement.args[0], x.n):
        statement = _with_moments_named(x, statement)
        for index in statement.indices[::-1]:
            if not (index.count.at_least(1) or grows(index.count, x.n)):
                return
            statement = Reindexing({index: index.low})(statement)
        if varies_with(statement, x.n):
            yield statement


def _with_moments_named(x: Expansion, statement: Statement) -> Statement:
    """A moment of one row of a sample is the same at every n, so it is the value of some fixed symbol."""
    names: dict[Term, Term] = {}
    for node in walk(statement, unfold=True):
        if isinstance(node, Term) and node.op in MOMENTS and not node.random and len(node.indices) == 1:
            for sample in x.samples:
                if node.indices == [sample.index] and sample.lags(node, sample.index) == frozenset({0}):
                    names[node] = Symbol("c", "constant", node.shape)
                    for fact in sample.facts:
                        read(fact, "holds")
    return replaced(statement, names)


def _in_the_limit(x: Expansion, relation: Statement) -> None:
    """An equation holds order by order, and an inequality of the leading order."""
    left, right = relation.args[::-1] if relation.op in ("le", "lt") else relation.args
    for _, c in x.stripped(x.expand(left - right)).parts:
        provided(x.is_settled(c) and relation.op != "ne", "this limit")
        x.suppose(Eq(x.limit(c), 0) if relation.op == "eq" else Ge(x.limit(c), 0))
        if relation.op != "eq" or x.limit(c) is not c:
            return


def _same_limit(x: Expansion, limit: Statement) -> None:
    """Each way to work out the term must lead to its target."""
    term, _, target = limit.args
    term = unwrapped(term)
    for way in [term, *(alias.value for alias in x.aliases.get(term, ()))]:
        with suppress(Unproved):
            series = x.stripped(x.expand(way - target))
            if (series.order or CONSTANT) < CONSTANT:
                x.suppose(Eq(x.dominant(series)[1], 0))
            elif x.is_settled(lead := leading_part(x, series)):
                x.suppose(Eq(lead, 0))


def _at_the_size_before(x: Setting, relation: Statement) -> None:
    """Fixed symbols and members are the same at n − 1, where each sum lacks its last term."""

    def earlier(node: Node) -> Node:
        if not varies_with(node, x.n):
            return node
        if node is x.n:
            return x.n - 1
        provided(isinstance(node, Term) and not is_long(node, x.n), "this limit")
        assert isinstance(node, Term)
        node = unwrapped(node)
        if node.op in BINDERS and varies_with(node.args[1], x.n):
            body, index = node.args
            assert isinstance(index, Symbol)
            ends = (size_of(index.low), size_of(index.high) - size_of(x.n))
            provided(node.op == "sum" and all(x.n not in end.symbols for end in ends), "this limit")
            provided(not varies_with(body, x.n, frozenset({index})), "this limit")
            return node - Reindexing({index: index.high})(body)
        provided(not isinstance(node, Symbol) and node.op not in ("apply", "member"), "this limit")
        return node.with_args(tuple(map(earlier, node.args)))

    x.suppose(relation.with_args(tuple(map(earlier, relation.args))))
