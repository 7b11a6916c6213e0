"""Terms as immutable trees that keep the written form. The registry says what each operator is."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import compress, count
from opcode import opname
from operator import add, neg, sub
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NoReturn, Protocol, Self
from weakref import WeakValueDictionary

from derive.terms.errors import LimitError, UsageError
from derive.terms.literals import exact
from derive.terms.namespace import Namespace, active, home_of
from derive.terms.registry import BINDERS, CONDITIONAL, MOMENTS, OPERATORS, PREDICATES, Growth, on_parts
from derive.terms.shapes import Misfit, described
from derive.terms.size_atoms import MemberSize, total_size
from derive.terms.sizes import MAX_DEGREE, SCALAR, Atom, Shape, Size, modest_product, place

MAX_DEPTH = 100 if sys.platform == "emscripten" else 400  # a browser ends a program whose stack grows too deep
# Every pass over a term recurses, a few frames to a level.
sys.setrecursionlimit(max(sys.getrecursionlimit(), 25 * MAX_DEPTH))

Kind = Literal["size", "constant", "random", "index", "defined"]

_made: WeakValueDictionary[tuple[Any, ...], Any] = WeakValueDictionary()
_serials = count()
_bits = {"symbol": 1}  # one for each op that has been used


class Outside(Protocol):
    """What nodes need of the packages above this one. The manifest supplies it."""

    def show(self, node: Any) -> str: ...
    def load(self, part: Literal["values"]) -> None: ...
    def to_sympy(self, term: Any) -> Any: ...
    def from_sympy(self, value: Any) -> Any: ...
    def statement_from_sympy(self, value: Any) -> Any: ...


class Node:
    """A term, law or statement. Equal trees are one object, so `==` and hashing cost nothing."""

    __slots__ = ("__weakref__", "args", "data", "depth", "fault", "op", "op_bits", "random", "symbols")
    op: str
    args: tuple[Any, ...]
    data: Any
    depth: int  # counted through definitions
    fault: str | None  # why the shapes do not fit, here or below; such a node means nothing
    op_bits: int  # see `ops_in`
    random: bool
    symbols: frozenset[Symbol]  # free symbols with definitions unfolded: sizes and indices too

    outside: ClassVar[Outside]
    typeset: ClassVar[Callable[[Node], str] | None] = None  # for a notebook; `language.py` supplies it

    def __new__(cls, op: str, args: tuple[Any, ...] = (), data: Any = None) -> Self:
        key = (op, args, data)
        node = _made.get(key)
        if node is None:
            node = object.__new__(cls)
            node.op, node.args, node.data = key
            node._inherit()
            node._settle()
            _made[key] = node
        return node

    def _inherit(self) -> None:
        depth, fault, random = 0, None, False
        symbols: frozenset[Symbol] = frozenset()
        self.op_bits = _bits.get(self.op) or _bits.setdefault(self.op, 1 << len(_bits))
        for arg in self.args:
            depth, fault, random = arg.depth if arg.depth > depth else depth, fault or arg.fault, random or arg.random
            self.op_bits |= arg.op_bits
            if not arg.symbols <= symbols:
                symbols = arg.symbols if symbols <= arg.symbols else symbols | arg.symbols
        if self.op in BINDERS:
            symbols -= {self.args[1]}
        elif self.op == "member":
            fault = next((position.fault for position in self.args[1:] if position.fault), None)
        elif self.op == "apply":
            body = self.data.body
            depth, fault, random = depth + body.depth, fault or body.fault, random or body.random
            symbols |= body.symbols - {self.data.parameter}
            self.op_bits |= body.op_bits
        if depth >= MAX_DEPTH:
            raise LimitError(f"this term is nested more than {MAX_DEPTH} deep, definitions included; split it")
        self.depth, self.fault, self.symbols = depth + 1, fault, symbols
        if self.op in MOMENTS:
            random = self.op in CONDITIONAL and any(given.random for given in self.args[self.data :])
        self.random = random

    def _settle(self) -> None:
        """Check that the arguments fit."""

    @property
    def indices(self) -> list[Symbol]:
        """The free indices, in order of declaration."""
        return [*_indices_among(self.symbols)]

    def with_args(self, args: tuple[Any, ...]) -> Self:
        return self if args == self.args else type(self)(self.op, args, self.data)

    def __repr__(self) -> str:
        return Node.outside.show(self)

    def _repr_latex_(self) -> str | None:
        return Node.typeset(self) if Node.typeset else None


@lru_cache(maxsize=2048)
def _indices_among(symbols: frozenset[Symbol]) -> list[Symbol]:
    return sorted([s for s in symbols if s.kind == "index"], key=lambda s: s.serial)


def _near_miss(advice: str) -> Callable[..., NoReturn]:
    def refuse(*_: object) -> NoReturn:
        raise UsageError(advice)

    return refuse


_ATTRIBUTE_ADVICE = {
    "I": "inv(A)", "inv": "inv(A)", "inverse": "inv(A)", "t": "A.T", "transpose": "A.T", "H": "A.T",
    "dot": "A @ B", "trace": "tr(A)", "det": "det(A)", "rank": "rank(A)", "norm": "norm(v)", "pinv": "pinv(A)",
    "sum": "Sum(v[i], i)", "mean": "E(u)", "var": "Var(u)", "diff": "grad(f, b)", "sqrt": "sqrt(A)",
}  # fmt: skip


def _size_power(base: Size, exponent: Size) -> Size | None:
    times = exponent.number
    return modest_product(*[base] * times) if times is not None and 0 <= times <= MAX_DEGREE else None


_OF_SIZES: dict[str, Callable[..., Size | None]] = {
    "add": add,
    "sub": sub,
    "neg": neg,
    "mul": modest_product,
    "power": _size_power,
    "bracket": lambda size: size,
}


class Term(Node):
    __slots__ = ("shape", "size")
    args: tuple[Term, ...]
    shape: Shape
    size: Size | None  # its value, if it is a polynomial with integer coefficients in sizes and indices

    # SymPy and NumPy both yield to a right operand that has these.
    _op_priority = 1000.0
    __array_ufunc__ = None
    _iterable = False

    def _settle(self) -> None:
        self.shape, self.size = SCALAR, None
        if self.fault is None:
            try:
                self.shape = on_parts(OPERATORS[self.op].shape, self)
                if self.op in BINDERS:
                    _need_closed(self)
            except Misfit as misfit:
                self.fault = str(misfit)
            else:
                self.size = self._as_size() if self.shape == SCALAR else None

    def _as_size(self) -> Size | None:
        if self.op == "number":
            return Size.of(self.data.numerator) if self.data.denominator == 1 else None
        if self.op == "member" and self.args[0].kind == "size":
            return place(MemberSize(self.args[0], *(position.size for position in self.args[1:])))
        if self.op == "sum" and (general := self.args[0].size) and general.atoms != general.symbols:
            return total_size(general, self.args[1])
        if self.op not in _OF_SIZES:
            return None  # and its arguments may be statements or laws, which have no size
        sizes = [arg.size for arg in self.args if arg.size is not None]
        return _OF_SIZES[self.op](*sizes) if len(sizes) == len(self.args) else None

    @property
    def is_scalar(self) -> bool:
        return self.shape == SCALAR

    @property
    def T(self) -> Term:  # noqa: N802
        return Term("transpose", (self,))

    @property
    def sympy(self) -> Any:
        """This term in SymPy: a `MatrixSymbol` or `Symbol` for a declared symbol, else an expression in them."""
        return Node.outside.to_sympy(self)

    if TYPE_CHECKING:  # a term is often known to be a symbol, by its op

        def __getattr__(self, name: str) -> Any: ...

    @property
    def _sympy_(self) -> Callable[[], Any]:
        # Only a size may turn into SymPy unasked: any other term would lose its written form.
        if self.size is None:
            raise AttributeError("only a size turns into SymPy unasked")
        return lambda: self.sympy

    def __add__(self, other: Any) -> Term:
        return Term("add", (self, as_term(other)))

    def __radd__(self, other: Any) -> Term:
        # Python's `sum` starts from a 0 that nobody wrote, and unlike a written + it is a call.
        caller = sys._getframe(1)
        is_start = type(other) is int and not other and opname[caller.f_code.co_code[caller.f_lasti]] != "BINARY_OP"
        return self if is_start else as_term(other) + self

    def __sub__(self, other: Any) -> Term:
        return Term("sub", (self, as_term(other)))

    def __rsub__(self, other: Any) -> Term:
        return as_term(other) - self

    def __mul__(self, other: Any) -> Term:
        return Term("mul", (self, as_term(other)))

    def __rmul__(self, other: Any) -> Term:
        return as_term(other) * self

    __matmul__, __rmatmul__ = __mul__, __rmul__

    def __truediv__(self, other: Any) -> Term:
        return Term("div", (self, as_term(other)))

    def __rtruediv__(self, other: Any) -> Term:
        return as_term(other) / self

    def __pow__(self, other: Any) -> Term:
        return Term("power", (self, as_term(other)))

    def __rpow__(self, other: Any) -> Term:
        return as_term(other) ** self

    def __neg__(self) -> Term:
        return Term("neg", (self,))

    def __pos__(self) -> Term:
        return self

    def __abs__(self) -> Term:
        if not self.is_scalar:
            raise UsageError("abs takes a scalar: write norm(v) for a length, or det(A) for a determinant")
        return Term("norm", (self,))

    def __getitem__(self, key: Any) -> Term:
        picks = dict(enumerate(key)) if isinstance(key, tuple) else {int(self.shape[1] is not SCALAR[1]): key}
        if not isinstance(key, tuple) and SCALAR[0] not in self.shape:
            raise UsageError("a matrix takes two subscripts: write A[i, j], A[i, :] for a row or A[:, j] for a column")
        picks = {axis: at for axis, at in picks.items() if not (isinstance(at, slice) and at == slice(None))}
        if any(axis > 1 for axis in picks):
            raise UsageError("a term takes at most two subscripts: write v[i], A[i, j], A[:, j] or A[:, :k]")
        if any(isinstance(at, slice) for at in picks.values()):
            return _sliced(self, picks)
        positions = tuple(as_term(at) for at in picks.values())
        home = home_of(self)
        axes = tuple((axis, home.origin(self.shape[axis])) for axis in picks)
        return Term("entry", (self, *positions), axes) if picks else self

    __xor__ = __rxor__ = _near_miss("^ is not a power in Python: write A**2, A.T or inv(A)")
    __invert__ = _near_miss("~ means nothing here: write inv(A), or Dist(term, law) for a law")
    __floordiv__ = __rfloordiv__ = _near_miss("// means nothing here: write a / b")
    __lt__ = _near_miss(
        "write Lt(a, b), or .lt(b) in a chain, for a < b; and Between(a, x, b, strict=True) for a < x < b"
    )
    __le__ = _near_miss("write Le(a, b), or .le(b) in a chain, for a <= b; and Between(a, x, b) for a <= x <= b")
    __gt__ = _near_miss("write Gt(a, b), or .gt(b) in a chain, for a > b")
    __ge__ = _near_miss("write Ge(a, b), or .ge(b) in a chain, for a >= b; and Between(a, x, b) for a <= x <= b")
    __iter__ = _near_miss("a term is not a list: declare several names as 'a b', and add entries with Sum(v[i], i)")
    __call__ = _near_miss("a term is not a function: write a * (b + c) or A.T, or declare it with doc.function")


def _missing(name: str, advice: str) -> property:
    def refuse(term: Term) -> NoReturn:
        raise AttributeError(f"a term has no .{name}: write {advice}")

    return property(refuse)


# A `__getattr__` would do this too, and make every read of a term's attributes several times slower.
for _name, _advice in _ATTRIBUTE_ADVICE.items():
    setattr(Term, _name, _missing(_name, _advice))


def _sliced(whole: Term, picks: dict[int, Any]) -> Term:
    """Its arguments are the first and the last place kept on each axis that is cut, with data as for an entry."""
    ends, axes = [], []
    for axis, at in picks.items():
        origin = home_of(whole).origin(whole.shape[axis])
        first, last, step = (at.start, at.stop, at.step) if isinstance(at, slice) else (at, at, None)
        first = as_term(origin if first is None else first)
        last = size_term(whole.shape[axis] + origin - 1) if last is None else as_term(last)
        if step is not None or any(end.size and (-end.size).at_least(1) for end in (first, last)):
            raise UsageError("a slice has no step and no negative end: a:b runs from a to b, so write v[n - k + 1:]")
        ends += [first, last]
        axes += [(axis, origin)] * 2
    return Term("slice", (whole, *ends), tuple(axes))


class Symbol(Term):
    """A declared or defined name. Each one is distinct, whatever it is called."""

    __slots__ = (
        "body", "high", "home", "kind", "low", "meaning", "moments", "name", "original", "positive", "serial", "tex",
    )  # fmt: skip
    name: str
    kind: Kind
    positive: bool
    moments: bool  # whether it is declared to have them all, if it is random
    tex: str | None
    meaning: str | None
    body: Term  # of a definition only
    low: Term  # of an index only, as is `high`
    high: Term
    home: Namespace
    serial: int
    original: Symbol  # of a twin only
    over: tuple[Symbol, ...] = ()  # of a family only

    def __new__(
        cls,
        name: str,
        kind: Kind,
        shape: Shape = SCALAR,
        *,
        positive: bool = False,
        moments: bool = True,
        body: Term | None = None,
        bounds: tuple[Term, Term] | None = None,
        tex: str | None = None,
        meaning: str | None = None,
        home: Namespace | None = None,
    ) -> Self:
        self = object.__new__(cls)
        self.op, self.args, self.data, self.op_bits = "symbol", (), None, _bits["symbol"]
        self.name, self.kind, self.positive, self.tex, self.meaning = name, kind, positive, tex, meaning
        self.home, self.serial, self.moments = home or active.get(), next(_serials), moments
        if body is not None:
            self.body, self.shape, self.size, self.symbols = body, body.shape, body.size, body.symbols
            self.depth, self.fault, self.random = body.depth + 1, body.fault, body.random
            self.op_bits |= body.op_bits
            return self
        self.shape, self.depth, self.fault, self.random = shape, 1, None, kind == "random"
        self.symbols = frozenset({self}) | shape[0].symbols | shape[1].symbols
        if bounds:
            self.low, self.high = bounds
            self.symbols |= self.low.symbols | self.high.symbols
        self.size = Size({(self,): 1}) if kind in ("size", "index") else None
        return self

    @property
    def count(self) -> Size:
        """How many values this index takes, unless that is negative."""
        assert self.low.size is not None
        assert self.high.size is not None
        return self.high.size - self.low.size + 1

    def twin(self, kind: Kind | None = None) -> Symbol:
        """A new symbol with the same declaration, or one of another kind, of which nothing is assumed."""
        bounds = (self.low, self.high) if self.kind == "index" else None
        kind = kind or self.kind
        twin = Symbol(self.name, kind, self.shape, positive=self.positive, bounds=bounds, tex=self.tex, home=self.home)
        twin.original, twin.moments = self, self.moments
        return twin


class Function:
    """`body` as a function of the declared symbol `parameter`. Without a name it prints as `body` at a point."""

    def __init__(
        self, name: str | None, parameter: Symbol, body: Term, tex: str | None = None, meaning: str | None = None
    ) -> None:
        self.name, self.parameter, self.body, self.tex, self.meaning = name, parameter, body, tex, meaning

    def __call__(self, argument: Any) -> Term:
        return Term("apply", (fitted(as_term(argument), self.parameter.shape),), self)


def unnamed_function(parameter: Symbol, body: Term) -> Function:
    """Equal ones are one object, as nodes are."""
    function: Function = _made.setdefault(("function", parameter, body), Function(None, parameter, body))
    return function


@lru_cache(maxsize=256)
def number(value: int | Fraction) -> Term:
    return Term("number", (), Fraction(value))


def is_from_sympy(value: object, package: str = "sympy") -> bool:
    """Told without importing it. The class of an undefined function, as `Function("f")` makes, has no module."""
    return any(str(kind.__module__).startswith(f"{package}.") for kind in type(value).__mro__)


def as_term(value: Any) -> Term:
    if isinstance(value, Term):
        return value
    if type(value) is int:
        return number(value)
    if is_from_sympy(value):
        term: Term = Node.outside.from_sympy(value)
        return term
    if isinstance(value, Size):
        return size_term(value)
    if isinstance(value, Function):
        raise UsageError(f"{value.name} is a function: write {value.name}({value.parameter.name})")
    if isinstance(value, Node):
        raise UsageError(f"a term is needed here, and {value} is a {type(value).__name__.lower()}")
    return number(exact(value))


def size_term(size: Size) -> Term:
    """The size written out, positive parts first."""
    total = None
    for powers, coefficient in sorted(size.parts, key=lambda part: part[1] < 0):
        factors = [number(abs(coefficient))] if abs(coefficient) != 1 or not powers else []
        factors += [atom.written() if isinstance(atom, Atom) else atom for atom in powers]
        part = factors[0]
        for factor in factors[1:]:
            part = part * factor
        if total is None:
            total = part if coefficient > 0 else -part
        else:
            total = total + part if coefficient > 0 else total - part
    return number(0) if total is None else total


def fitted(term: Term, shape: Shape) -> Term:
    """The term, except that a literal 0 takes this shape."""
    if term.op == "number" and term.data == 0 and shape != SCALAR:
        return Term("zeros", (size_term(shape[0]), size_term(shape[1])))
    return term


def need_bindable(index: Term, free: frozenset[Symbol]) -> None:
    for other in free:
        if other.kind == "index" and other is not index and index in other.symbols:
            raise Misfit(f"{other} runs from {other.low} to {other.high}, so it must be bound before {index} is")


def _need_closed(binder: Term) -> None:
    general, index = binder.args[:2]
    need_bindable(index, binder.symbols)
    if any(index in length.symbols for length in binder.shape):
        raise Misfit(f"the terms for each {index} need one shape, and {described(general)}")


def need_free_to_vary(variable: Term, within: Node) -> None:
    """Under a moment or a law, a random symbol stands for all its values at once."""
    if variable.random:
        for node in walk(within, unfold=True):
            of_laws = node.op in MOMENTS or (node.op in PREDICATES and PREDICATES[node.op].of_laws)
            if of_laws and variable in node.symbols:
                raise Misfit(f"{variable} cannot vary, since it is random in {node}: use a fixed symbol")


def is_zero(term: Term) -> bool:
    """Whether it is a literal 0."""
    return term.op == "zeros" or (term.op == "number" and term.data == 0)


def unwrapped(term: Term) -> Term:
    """The term without brackets or a name around it."""
    while term.op == "bracket" or (isinstance(term, Symbol) and term.kind == "defined"):
        term = term.body if isinstance(term, Symbol) else term.args[0]
    return term


def growth(node: Node) -> Growth:
    declared = OPERATORS[node.op].growth
    return declared if isinstance(declared, Growth) else on_parts(declared, node)


def rough_arguments(node: Node) -> list[Term]:
    """Those that it is not a polynomial in."""
    if node.op not in OPERATORS or growth(node) is Growth.POLYNOMIAL:
        return []
    linear = OPERATORS[node.op].linear
    return [arg for place, arg in enumerate(node.args) if isinstance(linear, tuple) and place not in linear]


def walk(node: Node, *, unfold: bool = False) -> Iterator[Node]:
    """Each distinct node once, innermost first; with `unfold`, those inside definitions and functions too."""
    seen, stack = {node}, [(node, iter(_below(node) if unfold else node.args))]
    while stack:
        for part in stack[-1][1]:
            if part not in seen:
                seen.add(part)
                if below := _below(part) if unfold else part.args:
                    stack.append((part, iter(below)))
                    break
                yield part
        else:
            yield stack.pop()[0]


def ops_in(node: Node) -> frozenset[str]:
    """The ops that `walk` meets if it unfolds, without the walk."""
    return _ops_of(node.op_bits)


@lru_cache(maxsize=1024)
def _ops_of(bits: int) -> frozenset[str]:
    return frozenset(compress(_bits, map("1".__eq__, bin(bits)[:1:-1])))


def _below(node: Node) -> tuple[Any, ...]:
    if node.op == "apply":
        return (*node.args, node.data.body)
    return (*node.args, node.body) if isinstance(node, Symbol) and node.kind == "defined" else node.args
