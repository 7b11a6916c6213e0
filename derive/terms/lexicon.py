"""The registry's notations, as the printers and the reader of notes look them up."""

from typing import TypeVar

from derive.terms.notation import OWN, Infix, Named, Notation, Property
from derive.terms.registry import LAWS, OPERATORS, PREDICATES

_Kind = TypeVar("_Kind", bound=Notation)


def notation_of(op: str) -> Notation:
    """A symbol is declared by no subject, and nor is a node that a printer makes for itself."""
    declaration = OPERATORS.get(op) or PREDICATES.get(op) or LAWS.get(op)
    return declaration.notation if declaration else OWN


def declared(kind: type[_Kind]) -> dict[str, _Kind]:
    """Every notation of this kind, by the name of what it prints."""
    every = {op: notation_of(op) for op in (*OPERATORS, *LAWS, *PREDICATES)}
    return {op: notation for op, notation in every.items() if isinstance(notation, kind)}


def is_infix(op: str) -> bool:
    return isinstance(notation_of(op), Infix)


def property_words(op: str) -> str | None:
    notation = notation_of(op)
    return notation.words if isinstance(notation, Property) else None


def doubt_of(op: str) -> str | None:
    notation = notation_of(op)
    return notation.doubt if isinstance(notation, Named) else None


def infix_commands() -> dict[str, str]:
    """The LaTeX of each infix sign, by its character."""
    return {each.sign: each.tex for each in declared(Infix).values()}


def operator_words() -> dict[str, str]:
    """The operators that print as a word of several letters, by that word."""
    return {each.word: op for op, each in declared(Named).items() if op in OPERATORS and len(each.word) > 1}
