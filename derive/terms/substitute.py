"""Putting terms in place of symbols. The caller sees to it that no bound symbol captures one of theirs."""

from collections.abc import Mapping
from typing import Any, TypeVar

from derive.terms.errors import UsageError
from derive.terms.namespace import home_of
from derive.terms.nodes import Function, Node, Symbol, Term, size_term, unnamed_function
from derive.terms.registry import BINDERS, DERIVATIVES
from derive.terms.sizes import Size

_Node = TypeVar("_Node", bound=Node)


def _variable_place(op: str) -> int | None:
    """The argument that it lets vary, and that must stay a symbol."""
    return 1 if op in BINDERS or op in DERIVATIVES else 0 if op == "forall" else None


def _can_vary_alike(before: Term, after: Term) -> bool:
    """Whether both are declared symbols, or both defined ones, or entries of such."""
    if before.op == after.op == "entry":
        before, after = before.args[0], after.args[0]
    if not isinstance(after, Symbol):
        return after is before or before.op == after.op == "member"
    return isinstance(before, Symbol) and (before.kind == "defined") == (after.kind == "defined")


class Substitution:
    """All the values are put in at once. A definition that they change is unfolded."""

    def __init__(self, values: Mapping[Symbol, Term]) -> None:
        self.values = dict(values)
        self._done: dict[Node, Any] = {}
        self._functions: dict[Function, Function] = {}

    def __call__(self, node: _Node) -> _Node:
        if node not in self._done:
            self._done[node] = (
                self.values.get(node) or self.other(node) if isinstance(node, Symbol) else self._above(node)
            )
        return self._done[node]  # type: ignore[no-any-return]

    def other(self, symbol: Symbol) -> Term:
        """What a symbol with no value of its own becomes."""
        if symbol.kind == "defined" and (body := self(symbol.body)) is not symbol.body:
            return body
        return symbol

    def size(self, size: Size) -> Size:
        term = self(size_term(size))
        if term.size is None:
            raise UsageError(f"{term} is not a size")
        return term.size

    def function(self, function: Function) -> Function:
        parameter: Term = self(function.parameter)
        body = self(function.body)
        if not isinstance(parameter, Symbol) or parameter.kind == "defined":
            raise UsageError(f"{function.parameter} is the variable of a function, so it must stay a declared symbol")
        unchanged = parameter is function.parameter and body is function.body
        return function if unchanged else unnamed_function(parameter, body)

    def _above(self, node: Node) -> Node:
        args = tuple(map(self, node.args))
        if (place := _variable_place(node.op)) is not None and not _can_vary_alike(node.args[place], args[place]):
            raise UsageError(f"{node.args[place]} varies in {node}, so it must stay a declared symbol")
        if node.op == "apply":
            if node.data not in self._functions:
                self._functions[node.data] = self.function(node.data)
            return Term("apply", args, self._functions[node.data])
        if node.op == "every":
            return type(node)("every", args, tuple((self(symbol), self(term)) for symbol, term in node.data))
        if node.op in ("entry", "slice", "delete") and not args[0].fault:
            return _renumbered(node, args)
        return node.with_args(args)


def _renumbered(node: Node, args: tuple[Term, ...]) -> Term:
    """The same entries, of a term whose axes may be numbered from another origin."""
    whole, *positions = args
    old = ((0, node.data),) if node.op == "delete" else node.data
    new = tuple((axis, home_of(whole).origin(whole.shape[axis])) for axis, _ in old)
    for k, ((_, was), (_, now)) in enumerate(zip(old, new, strict=True)):
        if was != now and (size := positions[k].size) is not None:
            positions[k] = size_term(size + (now - was))
    return Term(node.op, (whole, *positions), new[0][1] if node.op == "delete" else new)


def substitute(node: _Node, values: Mapping[Symbol, Term]) -> _Node:
    return Substitution(values)(node)
