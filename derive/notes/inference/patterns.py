"""Reads what has the form of a subject's pattern, by the subject's own function."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from itertools import product as combinations
from typing import Any

from derive.notes.inference.reader import MAX_READINGS, Reader
from derive.notes.inference.scripts import scripted
from derive.notes.syntax.grammar import BLANK, Syntax, flat, stem
from derive.notes.syntax.operators import OPERATORS
from derive.notes.syntax.patterns import (
    LAW_FORMS,
    TERM_FORMS,
    Factors,
    Form,
    Slots,
    leading,
    listed,
    matches,
    products_opening_with,
)
from derive.notes.syntax.tokens import Unread
from derive.terms.errors import UsageError
from derive.terms.lexicon import layout_of
from derive.terms.nodes import Function, Term
from derive.terms.notation import Pattern
from derive.terms.statements import RELATIONS, All, Law, Statement, relation

Option = tuple[list[Term], int]  # readings, and how many factors they take up


def built(reader: Reader, pattern: Pattern, slots: Slots, form: Syntax = BLANK) -> list[Any]:
    """The nodes that the subject makes of what is in the slots, and would print by this pattern."""
    assert pattern.read
    choices: list[Iterable[Any]] = []
    for number, written in sorted(slots.items()):
        if pattern.slots[number - 1] == "list":
            items = [_meanings(reader, item) for item in listed(form, number, written)]
            choices.append(map(list, islice(combinations(*items), MAX_READINGS)))
        else:
            choices.append(_meanings(reader, written))
    nodes = []
    for values in islice(combinations(*choices), MAX_READINGS**2):
        with suppress(UsageError):
            nodes.append(pattern.read(*values))
    nodes = reader.best(node for node in nodes if layout_of(node) is pattern)
    if nodes:
        reader.suspect(pattern.doubt)
    return nodes


def _meanings(reader: Reader, syntax: Syntax) -> list[Any]:
    """All that a slot could hold. The subject's function refuses the kinds that it does not take."""
    if all(item.kind == "relation" for item in syntax.items):
        return [All(*parts) for parts in combinations(*(_statements(reader, item) for item in syntax.items))]
    others: list[Any] = list(reader.laws(syntax))
    if stem(syntax).kind == "name":
        functions = [each for each in reader.names.find(flat(syntax)) if isinstance(each, Function)]
        if functions:
            return functions
        others += filter(None, [OPERATORS.get(flat(syntax))])
    doubt = reader.doubt
    try:
        return [*others, *reader.read(syntax)]
    except Unread:
        if not others:
            raise
        reader.doubt = doubt
        return others


def _statements(reader: Reader, syntax: Syntax) -> list[Statement]:
    if syntax.text not in RELATIONS:
        raise Unread("this kind of relation is not one that derive checks")
    left, right = syntax.args
    chained = left.kind == "relation"
    pairs = combinations(reader.read(left.args[1] if chained else left), reader.read(right))
    last = reader.best(relation(syntax.text, *pair) for pair in pairs)
    return reader.best(All(*pair) for pair in combinations(_statements(reader, left), last)) if chained else last


def _tried(reader: Reader, form: Form, slots: Slots) -> list[Any]:
    """Only readings that fit. What merely looks like the pattern leaves no doubt behind."""
    doubt = reader.doubt
    with suppress(Unread):
        if nodes := [node for node in built(reader, form.pattern, slots, form.syntax) if not node.fault]:
            return nodes
    reader.doubt = doubt
    return []


def laws(reader: Reader, syntax: Syntax) -> list[Law]:
    found = []
    for form in LAW_FORMS:
        slots: Slots = {}
        if matches(form.syntax, syntax, slots):
            found += _tried(reader, form, slots)
    return found


def terms(reader: Reader, syntax: Syntax) -> Iterator[Option]:
    """Patterns that are not products, such as a name with subscripts."""
    for form in TERM_FORMS:
        slots: Slots = {}
        fits = form.syntax.kind == syntax.kind != "product" and matches(form.syntax, syntax, slots)
        if fits and (found := _tried(reader, form, slots)):
            yield found, 1


def operands(reader: Reader, factors: Factors) -> Iterator[Option]:
    """Patterns at the start of these factors. Scripts after a closing bracket are on the whole."""
    for form in products_opening_with(factors[0]) if factors else ():
        slots: Slots = {}
        if taken := leading(form.syntax, factors, slots):
            found = _tried(reader, form, slots)
        else:
            found, taken = _under_scripts(reader, form, factors)
        if found:
            yield found, taken


def _under_scripts(reader: Reader, form: Form, factors: Factors) -> Option:
    at = next((at for at, factor in enumerate(factors) if at and stem(factor).kind == "group"), 0)
    slots: Slots = {}
    if not at or leading(form.syntax, (*factors[:at], stem(factors[at])), slots) != at + 1:
        return [], 0
    found = _tried(reader, form, slots)
    return found and scripted(reader, found, factors[at]), at + 1


def beside(reader: Reader, declared: Iterable[Option], usual: Callable[[], Iterable[Option]]) -> Iterable[Option]:
    """The readings by patterns, after any usual ones that fit: σ(a + b) is a product too, if σ is declared."""
    options = list(declared)
    if not options:
        return usual()
    doubt = reader.doubt
    with suppress(Unread):
        if fitting := [(found, taken) for found, taken in usual() if not found[0].fault]:
            return fitting + options
    reader.doubt = doubt
    return options
