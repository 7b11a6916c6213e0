"""The registry's notations, as the printers and the reader of notes look them up."""

from typing import Any, TypeVar

from derive.terms.nodes import Node
from derive.terms.notation import OWN, Cases, Infix, Layout, Named, Notation, Pattern, Property
from derive.terms.registry import LAWS, OPERATORS, PREDICATES, on_parts

_Kind = TypeVar("_Kind", bound=Layout)


def _notation(op: str) -> Notation:
    """A symbol is declared by no subject, and nor is a node that a printer makes for itself."""
    declaration = OPERATORS.get(op) or PREDICATES.get(op) or LAWS.get(op)
    return declaration.notation if declaration else OWN


def _usual(op: str) -> Layout:
    notation = _notation(op)
    return notation.otherwise if isinstance(notation, Cases) else notation


def layout_of(node: Node) -> Layout:
    notation = _notation(node.op)
    if not isinstance(notation, Cases):
        return notation
    return next((each for each in notation.patterns if each.when and on_parts(each.when, node)), notation.otherwise)


def slot_values(pattern: Pattern, node: Node) -> tuple[Any, ...]:
    """What fills each slot. Of the arguments themselves, a list in the last slot takes all that are left."""
    values = tuple(on_parts(pattern.parts, node)) if pattern.parts else node.args
    last = len(pattern.slots) - 1
    if not pattern.parts and pattern.slots[last:] == ("list",):
        values = (*values[:last], values[last:])
    if len(values) != len(pattern.slots):
        raise TypeError(f"the pattern {pattern.tex} of {node.op} has {last + 1} slots, for {len(values)} parts")
    return values


def declared(kind: type[_Kind]) -> dict[str, _Kind]:
    """Every usual layout of this kind, by the name of what it prints."""
    every = {op: _usual(op) for op in (*OPERATORS, *LAWS, *PREDICATES)}
    return {op: layout for op, layout in every.items() if isinstance(layout, kind)}


def patterns_of(op: str) -> list[Pattern]:
    notation = _notation(op)
    layouts = (*notation.patterns, notation.otherwise) if isinstance(notation, Cases) else (notation,)
    return [layout for layout in layouts if isinstance(layout, Pattern)]


def name_of(op: str) -> Named:
    layout = _usual(op)
    if not isinstance(layout, Named):
        raise TypeError(f"a pattern has the name of {op}, which is not declared with Named")
    return layout


def property_words(statement: Node) -> str | None:
    layout = layout_of(statement)
    return layout.words if isinstance(layout, Property) else None


def is_phrase(statement: Node) -> bool:
    """Whether it is a pattern with words, which may run into the words after it."""
    layout = layout_of(statement)
    return isinstance(layout, Pattern) and layout.has_words


def is_sentence(statement: Node) -> bool:
    """Whether it is a phrase whose verb is a word, and not a relation sign."""
    layout = layout_of(statement)
    pieces = layout.pieces if isinstance(layout, Pattern) else ()
    return next((each.kind for each in pieces if each.kind in ("words", "relation")), "") == "words"


def doubt_of(op: str) -> str | None:
    layout = _usual(op)
    return layout.doubt if isinstance(layout, Named) else None


def infix_commands() -> dict[str, str]:
    """The LaTeX of each infix sign, by its character."""
    return {each.sign: each.tex for each in declared(Infix).values()}


def operator_words() -> dict[str, str]:
    """The operators that print as a word of several letters, by that word."""
    return {each.word: op for op, each in declared(Named).items() if op in OPERATORS and len(each.word) > 1}
