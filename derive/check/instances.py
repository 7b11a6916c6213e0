"""A theorem's symbols, read as those of the place where it is applied."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from functools import lru_cache
from typing import Any

from derive.terms.errors import UsageError
from derive.terms.families import Family, Variant, free_variant, general
from derive.terms.functions import Smooth, Unknown
from derive.terms.namespace import Namespace
from derive.terms.nodes import Function, Node, Symbol, Term, fitted, size_term, walk
from derive.terms.reindexing import OfMembers
from derive.terms.shapes import described, dimensions
from derive.terms.sizes import Size
from derive.terms.substitute import Substitution

_LONGEST_REGROUPED = 60


class Instance(OfMembers):
    """A symbol takes the value that is given for it, or else the symbol of the same name here."""

    def __init__(
        self,
        given: Mapping[Symbol, Term],
        results: Sequence[Node],
        home: Namespace,
        names: Iterable[Symbol | Function] | None = None,
    ) -> None:
        """`names` are those in scope, if they are no longer those that `home` has."""
        super().__init__(given)
        self._home, self._names = home, dict(home.names) if names is None else {each.name: each for each in names}
        self._lenient = False
        used = {s: None for node in results for s in walk(node, unfold=True) if isinstance(s, Symbol)}
        given = {**dict(self._smooth_namesakes(used)), **given}
        namesakes = {s: self._names.get(s.name) for s in used if s.kind in ("constant", "random") and s not in given}
        self._infer_sizes({symbol: value for symbol, value in given.items() if not _is_zero(value)})
        self._infer_sizes({symbol: value for symbol, value in namesakes.items() if isinstance(value, Symbol)})
        for symbol, value in given.items():
            self.values[symbol] = self._fitted(symbol, value)

    def _smooth_namesakes(self, used: Iterable[Symbol]) -> Iterator[tuple[Symbol, Term]]:
        for unknown in (symbol for symbol in used if isinstance(symbol, Unknown)):
            here = self._names.get(unknown.name)
            if not isinstance(here, Smooth):
                raise UsageError(f"the theorem's {unknown} has no counterpart here: declare it with doc.smooth")
            yield from ((unknown.function.parameter, here.parameter), (unknown, here.unknown))

    @contextmanager
    def leniently(self) -> Iterator[None]:
        """Within this, a symbol with no counterpart becomes a new one, of the shape that it would have here."""
        self._lenient = True
        try:
            yield
        finally:
            self._lenient = False

    def _infer_sizes(self, values: Mapping[Symbol, Term]) -> None:
        equations = [pair for s, value in values.items() for pair in zip(s.shape, value.shape, strict=True)]
        for symbol, value in values.items():
            indices = value.running if isinstance(value, Family) else value.indices
            if isinstance(symbol, Family) and len(indices) == len(symbol.running):
                equations += [(there.count, here.count) for there, here in zip(symbol.running, indices, strict=True)]
        while any(self._solve(there, here) for there, here in equations):
            pass

    def _solve(self, there: Size, here: Size) -> bool:
        unknown = [symbol for symbol in there.symbols if symbol not in self.values]
        parts = [part for part in there.parts if unknown and unknown[0] in part[0]]
        if len(unknown) != 1 or len(parts) != 1 or len(parts[0][0]) != 1:
            return False
        multiple = here - self.size(there - Size(dict(parts)))
        factor = parts[0][1]
        if any(coefficient % factor for _, coefficient in multiple.parts):
            return False
        self.values[unknown[0]] = size_term(Size({powers: c // factor for powers, c in multiple.parts}))
        return True

    def own_indices(self, family: Family) -> list[Term]:
        return [self(index) for index in family.over]

    def _fitted(self, symbol: Symbol, value: Term) -> Term:
        if isinstance(value, Family):
            return self._family_for(symbol, value)
        shape = self.size(symbol.shape[0]), self.size(symbol.shape[1])
        value = fitted(value, shape)
        if value.fault or value.shape != shape:
            problem = value.fault or described(value)
            raise UsageError(f"the theorem's {symbol} must be {dimensions(shape)} here, and {problem}")
        return value

    def _family_for(self, symbol: Symbol, value: Family) -> Family:
        if not isinstance(symbol, Family) or len(symbol.over) != len(value.over):
            raise UsageError(f"the theorem's {general(symbol)} and {general(value)} here differ in their indices")
        self._fitted(symbol, value(*self.own_indices(symbol)))
        return value

    def other(self, symbol: Symbol) -> Term:
        namesake = self._names.get(symbol.name)
        if symbol.kind == "defined":
            body = self(symbol.body)
            definitions = (s for s in self._symbols(namesake) if s.kind == "defined" and s.symbols == body.symbols)
            return next((s for s in definitions if _unfolded(s) is _unfolded(body)), body)
        if isinstance(symbol, Variant):
            original: Symbol = self(symbol.original)
            taken = frozenset({original} if symbol.name != symbol.original.name else ())
            return free_variant(original, self(symbol.low), self(symbol.high), taken)
        if symbol.kind == "index":
            return self._index(symbol, namesake)
        if isinstance(namesake, Symbol):
            try:
                self.values[symbol] = self._fitted(symbol, namesake)
                return self.values[symbol]
            except UsageError:
                if not self._lenient:
                    raise
        if not self._lenient:
            raise UsageError(f"the theorem's {symbol} has no counterpart here: give one, as in {symbol.name}=...")
        shape = self.size(symbol.shape[0]), self.size(symbol.shape[1])
        more: dict[str, Any] = {"positive": symbol.positive, "moments": symbol.moments, "home": self._home}
        if symbol.over:
            return Family(symbol.name, symbol.kind, shape, tuple(map(self, symbol.over)), **more)
        return Symbol(symbol.name, symbol.kind, shape, **more)

    def _symbols(self, first: Symbol | Function | None) -> list[Symbol]:
        return [each for each in (first, *self._names.values()) if isinstance(each, Symbol)]

    def _index(self, index: Symbol, namesake: Symbol | Function | None) -> Symbol:
        low, high = self(index.low), self(index.high)
        taken = {symbol for key, value in self.values.items() if not key.over for symbol in value.indices}
        for found in self._symbols(namesake):
            if (
                found.kind == "index"
                and (found.low.size, found.high.size) == (low.size, high.size)
                and found not in taken
            ):
                break
        else:
            if not self._lenient:
                raise UsageError(
                    f"the theorem's {index} has no counterpart here: declare an index from {low} to {high}"
                )
            found = Symbol(index.name, "index", bounds=(low, high), home=self._home)
        self.values[index] = found
        return found

    def function(self, function: Function) -> Function:
        """A function here that is the same one keeps its name."""
        for here in self._names.values():
            if (
                isinstance(here, Function)
                and function.name
                and _unfolded(self._body_at(function, here.parameter)) is _unfolded(here.body)
            ):
                return here
        return super().function(function)

    def _body_at(self, function: Function, parameter: Symbol) -> Term:
        trial = copy(self)
        Substitution.__init__(trial, self.values | {function.parameter: parameter})
        trial._lenient = True
        return trial(function.body)


@lru_cache(maxsize=4096)
def _unfolded(term: Term) -> Term:
    """With no defined names or brackets, and its products grouped from the left."""
    if isinstance(term, Symbol):
        return _unfolded(term.body) if term.kind == "defined" else term
    args = tuple(map(_unfolded, term.args))
    if term.op == "mul":
        return _times(*args)
    return args[0] if term.op == "bracket" else term.with_args(args)


def _times(left: Term, right: Term) -> Term:
    if right.op == "mul" and left.depth + right.depth < _LONGEST_REGROUPED:
        regrouped = _times(left, right.args[0]) * right.args[1]
        if not regrouped.fault:
            return regrouped
    return left * right


def _is_zero(term: Term) -> bool:
    return term.op == "number" and term.data == 0
