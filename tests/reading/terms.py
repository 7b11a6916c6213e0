"""Terms: symbols, numbers, functions of a symbol, and operators applied to these."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from math import inf
from numbers import Real

import numpy as np

from tests.reading.errors import Beyond, Misfit
from tests.reading.sizes import SCALAR, Size, constant
from tests.reading.vocabulary import lookup


class Node:
    """A term or a statement. Nodes compare by identity; those that are written alike have one `key`."""

    def __init__(self, head, *parts):
        self.parts = parts
        self.key = hash((head, *(part.key for part in parts)))
        self.symbols = frozenset().union(*(part.symbols for part in parts))  # the free ones
        self.random = any(part.random for part in parts)  # whether it can differ between outcomes
        self.fault = next((part.fault for part in parts if part.fault), None)  # why its shapes do not fit

    def walk(self):
        """Each node in this one, once."""
        seen, waiting = set(), [self]
        while waiting:
            if (node := waiting.pop()) not in seen:
                seen.add(node)
                waiting += node.parts
                yield node

    def rebuilt(self, *parts):
        return type(self)(*parts)

    def substitute(self, mapping):
        """With terms for symbols. The mapping also keeps what has been rebuilt."""
        if self not in mapping:
            mapping[self] = self.rebuilt(*(part.substitute(mapping) for part in self.parts)) if self.parts else self
        return mapping[self]

    @property
    def indices(self):
        return sorted(symbol for symbol in self.symbols if isinstance(symbol, Index))


def _operation(name, reflected=False):
    def method(*operands):
        return lookup(f"term.{name}")(*(operands[::-1] if reflected else operands))

    return method


class Term(Node):
    shape = SCALAR
    size = None  # the polynomial, if the term is a size
    operator = None
    is_named = False  # by a definition

    __add__, __radd__ = _operation("add"), _operation("add", True)
    __sub__, __rsub__ = _operation("subtract"), _operation("subtract", True)
    __mul__, __rmul__ = _operation("multiply"), _operation("multiply", True)
    __matmul__, __rmatmul__ = __mul__, __rmul__
    __truediv__, __rtruediv__ = _operation("divide"), _operation("divide", True)
    __pow__, __rpow__ = _operation("power"), _operation("power", True)
    __neg__, __abs__, __getitem__ = _operation("negate"), _operation("abs"), _operation("entry")
    __call__ = _operation("at_positions")
    __iter__ = None
    T = property(_operation("transpose"))

    def tie(self, plan, other):
        """Make this term equal to the other by construction, if that can be done."""
        return False


class Number(Term):
    def __init__(self, number):
        super().__init__(repr(float(number)))
        self.number = number
        self.size = constant(int(number)) if number == int(number) else None

    def value(self, world):
        if self.number and not 1e-5 < abs(self.number) < 1e5:
            raise Beyond("a number is too large or too small for floating point")
        return np.full((1, 1), float(self.number))


class Symbol(Term):
    serials = count()
    is_given = False  # whether anything is conditioned on it

    def __init__(self, name, shape=SCALAR, *, random=False, positive=False):
        super().__init__((type(self).__name__, name, shape, random, positive))
        self.name, self.shape, self.random, self.positive = name, shape, random, positive
        self.serial = next(self.serials)
        self.symbols = frozenset({self}).union(*(atom.symbols for size in shape for atom in size.symbols))

    def __lt__(self, other):
        return self.serial < other.serial

    def value(self, world):
        return world.symbol(self)

    def tie(self, plan, other):
        return plan.define(self, other)

    def copy(self, mapping):
        """A new symbol like this one, with the mapping applied to its shape."""
        shape = tuple(size_of(as_term(size).substitute(mapping)) for size in self.shape)
        return Symbol(self.name + "′", shape, random=self.random, positive=self.positive)


class Whole(Symbol):
    """A symbol that may occur in a size."""

    def __init__(self, name):
        super().__init__(name)
        self.size = Size({(self,): 1})

    def tie(self, plan, other):
        return False


class Dimension(Whole):
    pass


class Index(Whole):
    def __init__(self, name, first, last):
        super().__init__(name)
        self.first, self.last = as_term(first), as_term(last)
        self.key = hash((self.key, self.first.key, self.last.key))
        self.symbols |= self.first.symbols | self.last.symbols
        self.length = size_of(self.last) - size_of(self.first) + constant(1)

    def copy(self, mapping):
        return Index(self.name + "′", self.first.substitute(mapping), self.last.substitute(mapping))


class Lambda(Node):
    """A term as a function of a symbol or an index. Every binder is an operator on one of these."""

    def __init__(self, variable, body):
        if not isinstance(variable, Symbol):
            raise TypeError("a variable must be a declared symbol")
        self.variable, self.body = variable, as_term(body)
        super().__init__("lambda", variable, self.body)
        self.symbols -= {variable}
        if any(isinstance(each, Index) and variable in each.symbols for each in self.symbols):
            self.fault = "an index is bound before one whose range depends on it"
        self.shape, self.random = self.body.shape, self.body.random

    def __call__(self, point):
        return lookup("term.call")(self, point)

    def substitute(self, mapping):
        variable = self.variable.copy(mapping)
        inner = {old: new for old, new in mapping.items() if isinstance(old, Symbol)}
        return Lambda(variable, self.body.substitute(inner | {self.variable: variable}))


def not_polynomial(degree, *parts):
    return inf if any(map(degree, parts)) else 0


def linear(degree, *parts):
    return max(map(degree, parts))


def multilinear(degree, *parts):
    return sum(map(degree, parts))


@dataclass(frozen=True)
class Operator:
    value: Callable  # (world, *parts) -> array. It raises Missing where the term does not exist
    shape: Callable  # (*parts) -> (rows, columns). It raises Misfit
    degree: Callable = not_polynomial  # (degree, *parts) -> at least its degree as a polynomial in the noise
    size: Callable | None = None  # (*sizes) -> Size
    tie: Callable | None = None  # (plan, other, *parts), as in Term.tie
    singular: Callable | None = None  # (*parts) -> a square term, at whose singular values this may not exist
    logarithm: Callable | None = None  # (*parts) -> its logarithm, where taking it of the value would lose digits
    averages: bool = False  # whether it integrates the noise out

    def __call__(self, *parts):
        return Application(self, *(part if isinstance(part, Node) else as_term(part) for part in parts))

    @property
    def __name__(self):
        return self.value.__name__


def operator(shape, **properties):
    return lambda value: Operator(value, shape, **properties)


class Application(Term):
    def __init__(self, operator, *parts):
        super().__init__(operator.__name__, *parts)
        self.operator = operator
        self.random &= not operator.averages
        try:
            self.shape = SCALAR if self.fault else operator.shape(*parts)
        except Misfit as misfit:
            self.fault = f"{operator.__name__}: {misfit}"
        if operator.size and all(part.size for part in parts):
            self.size = operator.size(*(part.size for part in parts))

    def value(self, world):
        return self.operator.value(world, *self.parts)

    def rebuilt(self, *parts):
        return self.operator(*parts)

    def tie(self, plan, other):
        return bool(self.operator.tie) and self.operator.tie(plan, other, *self.parts)


def as_term(thing):
    if isinstance(thing, Term):
        return thing
    if isinstance(thing, Size):
        return as_term(thing.at(lambda symbol: symbol))
    if isinstance(thing, Real):
        return Number(thing)
    raise TypeError(f"not a term: {type(thing).__name__}")


def size_of(thing):
    size = as_term(thing).size
    require(size, "not a size")
    return size


def require(condition, fault):
    if not condition:
        raise Misfit(fault)


def same(*terms):
    require(len({term.shape for term in terms}) == 1, "the shapes differ")
    return terms[0].shape


def square(term):
    require(term.shape[0] == term.shape[1], "not square")
    return term.shape


def scalar(*terms):
    require(all(term.shape == SCALAR for term in terms), "not a scalar")
    return SCALAR


def column(term):
    """The length of a column."""
    require(term.shape[1] == SCALAR[1], "not a column")
    return term.shape[0]


def averaged_symbols(node):
    """The symbols that occur under a mean."""
    means = (each for each in node.walk() if isinstance(each, Application) and each.operator.averages)
    return frozenset().union(*(mean.symbols for mean in means))
