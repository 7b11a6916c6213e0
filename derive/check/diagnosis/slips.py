"""The usual slips, as small changes to a statement. Each is its own repair, so the same list serves both ways."""

from collections.abc import Iterator
from functools import cache, reduce
from itertools import chain, permutations
from operator import mul
from typing import Any, NamedTuple

from derive.terms.nodes import Node, Symbol, Term, number, size_term, walk
from derive.terms.operators import I, inv
from derive.terms.registry import BINDERS, DERIVATIVES
from derive.terms.sizes import Size
from derive.terms.statements import Law, Statement

# Arguments that are not values: sizes, subscripts, indices and variables.
_ONLY_FIRST = ("entry", "slice", "delete", "grad", "hessian", "jacobian", "power", "where")
_SIZED = ("identity", "ones", "zeros")
_OTHER_RELATIONS = {"ge": ("le",), "le": ("ge",), "gt": ("ge", "lt"), "lt": ("le", "gt"), "definite": ("semidefinite",)}
_OTHER_RELATIONS |= {
    "convex": ("concave",),
    "concave": ("convex",),
    "minimises": ("maximises",),
    "maximises": ("minimises",),
}

_Change = tuple[Node, Node, Node]  # the whole after it, the part before, the part after


class Slip(NamedTuple):
    statement: Statement
    before: Node
    after: Node

    def __str__(self) -> str:
        return "another relation" if isinstance(self.after, Statement) else f"{self.after} in place of {self.before}"


def slips(statement: Statement) -> Iterator[Slip]:
    """Each well-shaped statement one slip away: the last side first, and small parts first."""
    sizes = [size for s in sorted(statement.symbols, key=lambda s: s.serial) for size in s.shape if size.symbols]
    seen = {statement}
    for whole, before, after in chain(_identities(statement), _changes(statement, list(dict.fromkeys(sizes)), None)):
        if isinstance(whole, Statement) and not whole.fault and whole not in seen:
            seen.add(whole)
            yield Slip(whole, before, after)


def _identities(statement: Statement) -> Iterator[_Change]:
    """Every scalar that is added to a square matrix becomes that multiple of the identity."""
    changes: list[tuple[Node, Node]] = []

    @cache
    def mended(node: Any) -> Any:
        if not node.fault:
            return node
        args = tuple(map(mended, node.args))
        if node.op in ("add", "sub") and not any(arg.fault for arg in args):
            for k, (scalar, matrix) in enumerate((args, args[::-1])):
                if scalar.is_scalar and not matrix.is_scalar and matrix.shape[0] is matrix.shape[1]:
                    identity = I(size_term(matrix.shape[0]))
                    changes.append((scalar, multiple := identity if scalar is number(1) else scalar * identity))
                    args = (matrix, multiple) if k else (multiple, matrix)
        return node.with_args(args)

    whole = mended(statement)
    return ((whole, *change) for change in changes[:1])


def _changes(node: Node, sizes: list[Size], parent: Node | None) -> Iterator[_Change]:
    if isinstance(node, Statement):
        for op in _OTHER_RELATIONS.get(node.op, ()):
            yield Statement(op, node.args), node, Statement(op, node.args)
        if (
            node.op == "eq"
            and any(part.op in DERIVATIVES for part in walk(node.args[0]))
            and node.args[1].op in ("add", "sub")
        ):
            # A gradient's sign is the commonest slip, and a long side has many others to try first.
            yield Statement("eq", (node.args[0], turned := _negated(node.args[1]))), node.args[1], turned
    for k in _positions(node):
        for changed_arg, before, after in _changes(node.args[k], sizes, node):
            yield node.with_args((*node.args[:k], changed_arg, *node.args[k + 1 :])), before, after
    if isinstance(node, Term) and parent is not None:
        for changed in _variants(node, sizes, parent):
            yield changed, node, changed


def _positions(node: Node) -> list[int]:
    if node.op in (*_SIZED, "member", "mutual") or (isinstance(node, Term) and node.size is not None):
        return []
    if node.op in _ONLY_FIRST or node.op in BINDERS:
        return [0]
    return [1] if node.op == "forall" else list(reversed(range(len(node.args))))


def _variants(term: Term, sizes: list[Size], parent: Node) -> Iterator[Term]:
    if parent.op in ("minimises", "maximises", "convex", "concave"):
        return
    if term.size is not None and not term.indices:
        units = (number(1), number(-1)) if parent.op in ("mul", "div") else ()  # nobody writes 1x or x/1
        others = _other_sizes(term.size, sizes)
        if isinstance(parent, Law):  # degrees of freedom are observations less parameters, whatever was written
            others = chain(others, (size_term(a - b - k) for k in (0, 1) for a, b in permutations(sizes, 2)))
        yield from (other for other in others if other not in units)
        if term.op == "number" and parent.op in ("mul", "eq"):
            yield number(-term.data)
        return
    yield from _changed_operators(term)
    if parent.op in ("eq", "normal") and term is parent.args[-1] and term.op not in ("neg", "zeros"):
        yield from _rescaled(term)
    if term.fault or term.op in _SIZED or (term.op == "mul" and _factors(term)[0].is_scalar):
        return
    if not term.is_scalar and "transpose" not in (term.op, parent.op):
        yield term.T
    if not term.is_scalar and term.shape[0] is term.shape[1] and "inv" not in (term.op, parent.op):
        yield inv(term)
    if isinstance(term, Symbol) and term.is_scalar and term.kind != "index" and parent.op != "power":
        yield term**2


def _changed_operators(term: Term) -> Iterator[Term]:
    match term.op, term.args:
        case "add" | "sub", (left, right):
            yield left - right if term.op == "add" else left + right
        case "neg" | "transpose" | "inv" | "sqrt", (inner,):
            yield inner
        case "power", (base, exponent) if exponent.op == "number":
            yield base if exponent.data == 2 else base ** (exponent.data - 1)
            yield base ** (exponent.data * 2 if base.is_scalar else -exponent.data)
        case "div", (left, right):
            yield right * left
            yield left
        case "kron" | "cov", (left, right):
            yield term.with_args((right, left))
        case "mul", (left, right):
            yield from _rearranged(_factors(term))
            if left.is_scalar and not left.fault:
                yield right
                yield right / left


def _negated(term: Term) -> Term:
    """With the sign of every summand changed."""
    if term.op == "sub" and term.args[0].op not in ("add", "sub"):
        return term.args[1] - term.args[0]
    if term.op in ("add", "sub"):
        return _negated(term.args[0]) + term.args[1] if term.op == "sub" else _negated(term.args[0]) - term.args[1]
    first, *rest = _factors(term)
    return reduce(
        mul, rest, first.args[0] if first.op == "neg" else number(-first.data) if first.op == "number" else -first
    )


def _factors(term: Term) -> list[Term]:
    return [*_factors(term.args[0]), term.args[1]] if term.op == "mul" else [term]


def _rearranged(factors: list[Term]) -> Iterator[Term]:
    """The last two exchanged, as shorter products are met further down; all the matrices reversed, or inverted."""
    scalars = [factor for factor in factors if factor.is_scalar]
    matrices = [factor for factor in factors if not factor.is_scalar]
    if len(matrices) > 1:
        if scalars and not (product := reduce(mul, matrices)).fault and product.shape[0] is product.shape[1]:
            yield reduce(mul, [*scalars, inv(product)])
        yield reduce(mul, [*scalars, *matrices[:-2], matrices[-1], matrices[-2]])
        yield reduce(mul, [*scalars, *reversed(matrices)])


def _rescaled(side: Term) -> Iterator[Term]:
    first, *rest = _factors(side)
    if first.op != "number":
        yield reduce(mul, rest, first.args[0] if first.op == "neg" else -first)
        yield reduce(mul, [first, *rest], number(2))


def _other_sizes(size: Size, sizes: list[Size]) -> Iterator[Term]:
    if size.number is not None:
        yield from (number(value) for value in (size.number + 1, size.number - 1) if size.number)
        return
    for other in (size + 1, size - 1, *(size - each for each in sizes), *sizes):
        if other is not size and other.symbols and any(coefficient > 0 for _, coefficient in other.parts):
            yield size_term(other)
