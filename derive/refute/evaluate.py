"""The value of a term on an instance. Variables are bound in environments, and nothing is substituted."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from derive.refute.layouts import Layout
from derive.refute.logic import Undefined, Unknown, spend
from derive.refute.numbers import matrices
from derive.refute.numbers.polynomials import Atom
from derive.refute.numbers.ring import Matrix
from derive.refute.risks import Circumstances, never
from derive.refute.tables import Table, load_values
from derive.terms.families import Element, Family
from derive.terms.nodes import Symbol, Term
from derive.terms.size_atoms import NoSuchMember
from derive.terms.sizes import Size
from derive.terms.statements import Statement

_DEEP = 8  # below this depth, numbers cannot have grown without bound
OPERATOR_VALUES: Table[OperatorValue] = Table()


class Degree(Enum):
    """How entries depend on those of the arguments: whether numbers grow, and tails get heavier."""

    LINEAR = auto()
    POLYNOMIAL = auto()
    OTHER = auto()


@dataclass(kw_only=True, eq=False, repr=False)
class OperatorValue:
    name: str
    value: Callable[[Term, Environment], Matrix]  # raises Undefined if it certainly does not exist, else Unknown
    degree: Degree
    may_not_exist: Callable[[Term, Circumstances], bool]  # given that its arguments do

    # The rest only make a search shorter, or data quicker to work through.
    corners: Callable[..., list[Statement]] | None = None  # from its arguments: where it is likely not to exist
    needs: str | None = None  # the predicate that its first argument must meet
    slow_on_unknowns: bool = False  # so an equation is not solved for a matrix under it
    # These two take a `DataEnvironment`, and raise NoShortcut where they do not apply.
    on_data: Callable[[Term, Any], Matrix] | None = None  # its value, without writing out a large argument
    as_low_rank: Callable[[Term, Any], Any] | None = None  # a large square value, as a `LowRankUpdate`

    def __post_init__(self) -> None:
        OPERATOR_VALUES.enter(self.name, self)


def of_arguments(function: Callable[..., Matrix]) -> Callable[[Term, Environment], Matrix]:
    """A value that depends only on those of the arguments."""
    return lambda term, env: function(*env.all_values(term.args))


def linear(name: str, function: Callable[..., Matrix], **shortcuts: Any) -> OperatorValue:
    """An operator that exists everywhere, and is a linear function of its arguments together."""
    value = of_arguments(function)
    return OperatorValue(name=name, value=value, degree=Degree.LINEAR, may_not_exist=never, **shortcuts)


def polynomial(name: str, function: Callable[..., Matrix], **shortcuts: Any) -> OperatorValue:
    """An operator whose entries are polynomials in those of its arguments."""
    value = of_arguments(function)
    return OperatorValue(name=name, value=value, degree=Degree.POLYNOMIAL, may_not_exist=never, **shortcuts)


class Unbound(Unknown):
    """A symbol has no value."""

    def __init__(self, symbol: Symbol) -> None:
        self.symbol = symbol


CHOICES: set[str] = set()  # the operators whose value depends on an environment's `choice`


class Environment:
    """Values of symbols, with `whole` for sizes and indices. A term is kept in the outermost one that fixes it."""

    __slots__ = ("bound", "choice", "known", "layouts", "parent", "unknown", "values", "whole")

    def __init__(self, whole: Mapping[Symbol, int], values: Mapping[Symbol, Matrix]) -> None:
        load_values()
        self.whole, self.values = whole, values
        self.known: dict[Term, Matrix] = {}
        self.unknown: dict[Term, Unknown] = {}
        self.layouts: dict[Family, Layout] = {}
        self.parent: Environment | None = None
        self.bound: frozenset[Symbol] = frozenset()
        self.choice = 0  # which of its values a term takes, if it has several: the sign of an eigenvector, say

    def choosing(self, choice: int) -> Environment:
        self.choice = choice
        return self

    def _below(self, inner: Environment, bound: Iterable[Symbol]) -> Environment:
        spend(3)
        inner.parent, inner.bound, inner.choice = self, frozenset(bound), self.choice
        inner.layouts = self.layouts
        return inner

    def given(self, values: Mapping[Symbol, Matrix]) -> Environment:
        families = (symbol.family for symbol in values if isinstance(symbol, Element))
        return self._below(type(self)(self.whole, {**self.values, **values}), (*values, *families))

    def at(self, index: Symbol, position: int) -> Environment:
        return self._below(type(self)({**self.whole, index: position}, self.values), (index,))

    def shape(self, term: Term) -> tuple[int, int]:
        if isinstance(term, Family):
            return self.layout(term).length, 1
        return self._sized(term.shape[0]), self._sized(term.shape[1])

    def layout(self, family: Family) -> Layout:
        if family not in self.layouts:
            self.layouts[family] = Layout(family, self.whole)
        return self.layouts[family]

    def _sized(self, size: Size) -> int:
        try:
            return size.at(self.whole)
        except NoSuchMember as missing:
            raise Undefined(str(missing)) from None

    def number(self, term: Term) -> int:
        assert term.size is not None
        return self._sized(term.size)

    def range(self, index: Symbol) -> range:
        return range(self.number(index.low), self.number(index.high) + 1)

    def value(self, term: Term) -> Matrix:
        if term in self.values:
            return self.values[term]  # type: ignore[index]
        env = self
        while env.parent and env.bound.isdisjoint(term.symbols):
            env = env.parent
        found = env.known.get(term)
        if found is None:
            spend(4)
            if term in env.unknown:
                raise env.unknown[term].with_traceback(None)
            try:
                found = env.known[term] = env._compute(term)
            except Undefined as fault:
                if fault.node is None:
                    fault.node, fault.env = term, self
                raise
            except Unknown as doubt:
                env.unknown[term] = doubt
                raise
        return found

    def all_values(self, terms: Iterable[Term]) -> list[Matrix]:
        """A term that does not exist is reported even if an earlier one is unknown."""
        found, doubt = [], None
        for term in terms:
            try:
                found.append(self.value(term))
            except Unknown as unknown:
                doubt = unknown
        if doubt is not None:
            raise doubt
        return found

    def _compute(self, term: Term) -> Matrix:
        if term.size is not None:
            return [[self.number(term)]]
        if not isinstance(term, Symbol):
            return self._applied(OPERATOR_VALUES[term.op], term)
        if isinstance(term, Family) and all(element in self.values for element in self.layout(term).places):
            return self.layout(term).packed(self.values.__getitem__)
        if term.kind != "defined":
            raise Unbound(term)
        return self.value(term.body)

    def _applied(self, operator: OperatorValue, term: Term) -> Matrix:
        return within_bounds(operator.value(term, self), term)


def within_bounds(value: Matrix, term: Term) -> Matrix:
    """The term's value, unless its numbers have grown too long to go on with."""
    may_have_grown = term.depth > _DEEP and OPERATOR_VALUES[term.op].degree is not Degree.LINEAR
    return matrices.modest(value) if may_have_grown else value


def nonempty_shape(term: Term, env: Environment) -> tuple[int, int]:
    rows, columns = env.shape(term)
    if min(rows, columns) < 1:
        raise Undefined("its size is less than 1")
    return rows, columns


def anything(variable: Symbol, env: Environment) -> Matrix:
    """A value whose entries are free variables, positive if the variable is."""
    return free_matrix(*env.shape(variable), positive=variable.positive)


def free_matrix(rows: int, columns: int, *, positive: bool = False) -> Matrix:
    spend(8 * rows * columns)
    return [[Atom("free", positive).poly for _ in range(columns)] for _ in range(rows)]
