"""How an operator, a law or a statement is printed, and so how it is read back."""

from enum import Enum
from typing import Final, NamedTuple


class Named(NamedTuple):
    """A word before the arguments of an operator or a law, as in tr(A)."""

    word: str
    tex: str | None = None  # if it is not the word set upright
    also: tuple[str, ...] = ()  # other words and commands that notes use for it
    doubt: str | None = None  # what else a writer may mean by it; such a step in notes is never refuted


class Infix(NamedTuple):
    """An operator's sign between its two arguments, which binds more loosely than a product, as in A ⊗ B."""

    sign: str
    tex: str
    also: tuple[str, ...] = ()


class Property(NamedTuple):
    """Words after the one argument of a statement, as in "A is symmetric"."""

    words: str
    also: tuple[str, ...] = ()


class Own(Enum):
    """The printers and the reader, or the SymPy border, have code of their own for it."""

    OWN = "own"


OWN: Final = Own.OWN
Notation = Named | Infix | Property | Own

# Those that may be OWN: each has a layout in `plain.py` and in `render`.
HAND_WRITTEN = frozenset((
    "number", "pi", "identity", "zeros", "ones", "add", "sub", "neg", "mul", "div", "bracket", "norm",
    "transpose", "inv", "pinv", "power", "sqrt", "entry", "delete", "block", "stack", "sum", "product",
    "apply", "grad", "jacobian", "hessian",
    "eq", "ne", "ge", "gt", "le", "lt", "in_span", "dist", "iid", "conditional", "independent",
    "minimises", "maximises",
    "all", "implies", "iff", "where", "forall", "every", "almost_surely", "outcomes",
))  # fmt: skip
_SUITED = {"Operator": (Named, Infix), "LawFamily": (Named,), "Predicate": (Property,)}


def need_layout(name: str, notation: Notation, declared_as: str) -> None:
    """Refuse a declaration that the printers could not print."""
    suited = _SUITED[declared_as]
    if not isinstance(notation, suited) and not (notation is OWN and name in HAND_WRITTEN):
        kinds = " or ".join(kind.__name__ for kind in suited)
        raise TypeError(f"{name} has no layout: give it a notation of the kind {kinds}")
