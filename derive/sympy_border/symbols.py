"""Which of the handout's symbols a SymPy symbol stands for, and the other way round. They are matched by name."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Literal
from weakref import WeakKeyDictionary, WeakValueDictionary

import sympy

from derive.sympy_border.assumptions import (
    ANY_SIGN,
    POSITIVE,
    Domain,
    declared_domain,
    domain_in_sympy,
    need_agreement,
    need_no_global_assumption,
)
from derive.terms.errors import UsageError
from derive.terms.namespace import Namespace, active
from derive.terms.nodes import Kind, Symbol, Term, is_from_sympy
from derive.terms.shapes import dimensions
from derive.terms.sizes import ONE, SCALAR, Shape

# Where a symbol stands, which decides what it becomes if it is new. A "shape" is that of a MatrixSymbol.
Role = Literal["value", "size", "shape", "index"]

_originals: WeakKeyDictionary[Symbol, Any] = WeakKeyDictionary()  # of the symbols that first appeared in SymPy
_unfolded: WeakKeyDictionary[Symbol, Any] = WeakKeyDictionary()  # what each defined name went out as
_names_by_identity: WeakValueDictionary[int, Symbol] = WeakValueDictionary()


class Placeholders(Namespace):
    """The symbols of a formula that is on no page, and is read only to have terms put in their place."""

    def __init__(self, known: Mapping[str, Symbol] = {}) -> None:
        super().__init__()
        self.names.update(known)

    @contextmanager
    def in_use(self) -> Iterator[dict[str, Symbol]]:
        outer = active.set(self)
        try:
            yield self.names
        finally:
            active.reset(outer)


def symbol_from_sympy(
    value: Any, role: Role = "value", shape: Shape = SCALAR, bounds: tuple[Term, Term] | None = None
) -> Symbol:
    random, home = _is_random(value), active.get()
    name, plain = _name(value), value.symbol if random else value
    if not isinstance(home, Placeholders):
        need_no_global_assumption(plain)
    domain = domain_in_sympy(plain)
    known = home.names.get(name)
    if known is None:
        kind = _random_kind(name, domain, shape) if random else _kind(name, domain, role)
        positive = kind == "constant" and domain.signs == POSITIVE
        known = Symbol(name, kind, shape, positive=positive, bounds=bounds, home=home)
        if kind == "index":
            need_agreement(domain, known)
        adopted: Symbol = home.adopt(known, value)
        _originals[adopted] = value
        return adopted
    if not isinstance(known, Symbol):
        raise UsageError(f"{name} is a function in this handout, and a symbol in this SymPy expression")
    if known.shape != shape:
        raise UsageError(f"{name} is {dimensions(known.shape)} in this handout, and {dimensions(shape)} in SymPy")
    if random and not known.random:
        raise UsageError(f"{name} is random in SymPy, and fixed in this handout: use another name")
    if known not in _originals or known.kind == "index":
        need_agreement(domain, known)
    elif _originals[known] != value:
        raise namesakes(value, _originals[known])
    return known


def namesakes(first: Any, second: Any) -> UsageError:
    return UsageError(
        f"SymPy's {sympy.srepr(first)} and {sympy.srepr(second)} are different symbols, and a page has one "
        f"{_name(first)}: use the same symbol throughout, or another name"
    )


def need_range_declared(value: Any) -> None:
    """Outside its sum, SymPy's variable of summation may have any value."""
    for symbol in sorted(value.free_symbols, key=str):
        known = active.get().names.get(_name(symbol))
        if isinstance(known, Symbol) and known.kind == "index" and known in _originals:
            raise UsageError(
                f"{symbol} is the variable of a SymPy sum, and has no range outside it: "
                "use another name here, or declare it with doc.index before the sum"
            )


def _name(symbol: Any) -> str:
    name = str(symbol.name).removeprefix("\\")
    if not (name[:1].isalpha() and name.isidentifier()):
        raise UsageError(f"{symbol.name!r} cannot be a name: use letters, digits and _, as in beta_hat")
    return name


def _is_random(value: Any) -> bool:
    """Only SymPy's four plain kinds of symbol pass: a subclass, such as Dummy or Pauli, means something else."""
    if type(value) in (sympy.Symbol, sympy.MatrixSymbol):
        return False
    if is_from_sympy(value, "sympy.stats"):
        from sympy.stats.rv import PSpace, RandomMatrixSymbol, RandomSymbol

        if value.pspace != PSpace():
            raise UsageError(
                f"{value} has a law in SymPy, which a page would not show: declare it with doc.random, "
                "give its law with doc.assume(Dist(...)), and use its .sympy"
            )
        if type(value) in (RandomSymbol, RandomMatrixSymbol) and type(value.symbol) is sympy.Symbol:
            return True
    raise UsageError(f"SymPy's {value} is a {type(value).__name__}: use a plain Symbol, or a MatrixSymbol")


def _random_kind(name: str, domain: Domain, shape: Shape) -> Kind:
    if shape[1] is not ONE:
        raise UsageError(f"{name} is a random matrix, and a random symbol is a number or a column")
    if domain != Domain():
        raise UsageError(f"{name} is {domain} in SymPy: declare it first with doc.random, and say so with doc.assume")
    return "random"


def _kind(name: str, domain: Domain, role: Role) -> Kind:
    if role == "index":
        return "index"
    if domain == Domain(POSITIVE, integer=True) or (role == "shape" and domain.signs == ANY_SIGN):
        return "size"
    if domain in (Domain(), Domain(POSITIVE)):
        return "constant" if role == "value" else "size"
    if role != "value":
        raise UsageError(f"{name} is {domain} in SymPy, and a size is at least 1: make it positive and integer")
    raise UsageError(f"{name} is {domain} in SymPy: {domain.advice(name)}")


def symbol_to_sympy(symbol: Symbol, rows: Any, columns: Any) -> Any:
    """A declared symbol. One that came from SymPy goes back as it came, so that SymPy knows it again."""
    if symbol in _originals:
        return _originals[symbol]
    plain = sympy.Symbol(symbol.name, **declared_domain(symbol).keywords)
    if symbol.kind != "random":
        return plain if symbol.is_scalar else sympy.MatrixSymbol(symbol.name, rows, columns)
    from sympy.stats.rv import RandomMatrixSymbol, RandomSymbol

    return RandomSymbol(plain) if symbol.is_scalar else RandomMatrixSymbol(symbol.name, rows, columns)


def named(symbol: Symbol, definition: Any) -> Any:
    """The definition in SymPy, as an object by which `name_of` finds the name again."""
    if definition.is_Atom or definition.is_symbol:
        return definition
    if symbol not in _unfolded:
        _unfolded[symbol] = _own_copy(definition)
        _names_by_identity[id(_unfolded[symbol])] = symbol
    return _unfolded[symbol]


def _own_copy(value: Any) -> Any:
    """SymPy's cache would give the same object to whoever writes the definition out, and it must then stay so."""
    if value.is_Matrix or not isinstance(value, sympy.Add | sympy.Mul | sympy.Pow | sympy.Function):
        return value
    copy = sympy.Basic.__new__(type(value), *value.args)
    if isinstance(value, sympy.Function):
        copy.__dict__.update(value.__dict__)
    else:
        copy.is_commutative = value.is_commutative
    return copy


def name_of(value: Any) -> Symbol | None:
    """The name in scope whose `.sympy` is this very object."""
    symbol = _names_by_identity.get(id(value))
    return symbol if symbol is not None and active.get().names.get(symbol.name) is symbol else None
