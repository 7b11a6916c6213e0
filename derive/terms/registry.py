"""Every operator, law and kind of statement, each declared once by its subject. No field has a default.

A function in a declaration takes the arguments of the node, and its data as `data=` if it has any.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, Final, Literal, TypeVar

from derive.terms.notation import Notation, Own, need_layout
from derive.terms.sizes import Shape

Conditions = Callable[..., Sequence[Any]]  # gives statements


class Growth(Enum):
    """How it depends on its arguments, which decides whether their having all moments passes to it."""

    POLYNOMIAL = auto()
    BOUNDED_BY_POLYNOMIAL = auto()
    UNBOUNDED = auto()


class Marker(Enum):
    BY_RULE = "its subject's rule decides, case by case"
    BY_LINEARITY = "it is linear in each argument that can vary"
    JOINTLY = "it is linear in all its arguments together, as a sum is"


BY_RULE: Final = Marker.BY_RULE
BY_LINEARITY: Final = Marker.BY_LINEARITY
JOINTLY: Final = Marker.JOINTLY

OPERATORS: dict[str, "Operator"] = {}
LAWS: dict[str, "LawFamily"] = {}
PREDICATES: dict[str, "Predicate"] = {}
BINDERS: set[str] = set()  # the second argument is an index that they bind
DERIVATIVES: set[str] = set()  # the second argument is what they vary: see `variables.py`
MOMENTS: set[str] = set()  # they average over the random symbols
CONDITIONAL: set[str] = set()  # the moments that hold still their later arguments; their data says where those start
_BINDING = {"index": [BINDERS], "variable": [DERIVATIVES], "chance": [MOMENTS], "chance given": [MOMENTS, CONDITIONAL]}
_Declaration = TypeVar("_Declaration", "Operator", "LawFamily", "Predicate")


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Operator:
    name: str
    shape: Callable[..., Shape]  # raises Misfit
    exists: Conditions | Literal[Marker.BY_RULE]  # just when these hold, given that its arguments exist
    binds: Literal["index", "variable", "chance", "chance given"] | None
    linear: tuple[int, ...] | Literal[Marker.JOINTLY]  # the arguments in each of which it is linear
    derivative: Callable[..., Any] | Literal[Marker.BY_LINEARITY] | None  # takes a `Differential` first
    growth: Growth | Callable[..., Growth]
    continuous: bool  # at all values of its arguments, where it must therefore exist
    notation: Notation
    sympy: str | Own | None  # SymPy's class for it, OWN if `sympy_border` has code for it, None if it cannot cross

    def __post_init__(self) -> None:
        _enter(OPERATORS, self)
        for table in _BINDING[self.binds] if self.binds else ():
            table.add(self.name)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class LawFamily:
    name: str
    fits: Callable[..., None]  # takes first the term that has the law, and raises Misfit
    exists: Conditions  # the range of its parameters
    support: Conditions  # takes the term first: closed conditions that hold at every value that it can take
    has_all_moments: bool
    notation: Notation

    def __post_init__(self) -> None:
        _enter(LAWS, self)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Predicate:
    name: str
    fits: Callable[..., None]  # raises Misfit
    of_laws: bool  # it is true at every outcome or at none, whatever its arguments
    closed: bool  # the values of its arguments at which it holds form a closed set
    meaning: Callable[..., Any] | None  # the statement that it abbreviates
    notation: Notation

    def __post_init__(self) -> None:
        _enter(PREDICATES, self)


def _enter(table: dict[str, _Declaration], declaration: _Declaration) -> None:
    if any(declaration.name in each for each in (OPERATORS, LAWS, PREDICATES)):
        raise TypeError(f"{declaration.name} is declared twice")
    need_layout(declaration.name, declaration.notation, type(declaration).__name__)
    table[declaration.name] = declaration


def on_parts(function: Callable[..., Any], node: Any, *first: Any) -> Any:
    """One of a declaration's functions, called on a node."""
    return function(*first, *node.args) if node.data is None else function(*first, *node.args, data=node.data)


def always(*_: object, **__: object) -> Sequence[Any]:
    """No condition."""
    return ()


def unchecked(*_: object, **__: object) -> None:
    """Any shapes fit."""
