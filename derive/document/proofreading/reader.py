"""What would be proved and yet read false on the page, under any notation."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Reversible
from functools import lru_cache
from itertools import takewhile
from typing import TypeVar

from derive.check.commands import NeedEqual, NeedRanges
from derive.check.places import Place
from derive.document.items import Step
from derive.document.proofreading.dependence import need_no_false_dependence, seems_to_vary
from derive.document.proofreading.lookalikes import RESPELL, Spelt, need_distinct, readings, spelt
from derive.document.recording.record import Named, Record
from derive.terms.brackets import has_dots
from derive.terms.errors import UsageError
from derive.terms.nodes import Node, Symbol, Term, walk
from derive.terms.sizes import ONE
from derive.terms.statements import RELATIONS

_Thing = TypeVar("_Thing", Named, Step)
_spelt = lru_cache(maxsize=4096)(spelt)


def proofread(record: Record, place: Place, mentioned: Iterable[Node] = ()) -> None:
    """Go over the names and the steps that are new since the last call."""
    proofread_names(record, place)
    done = record.proofread
    steps = _unread(record.steps, record)
    done.read.update(steps)
    for step in steps:
        if doubtful := tuple(_doubtful_ranges(step.statement, record)):
            record.later(NeedRanges(step.place, doubtful))
    nodes = [*(step.statement for step in steps), *mentioned]
    if nodes and any(subject in record.places for subject in done.like_constants):
        _need_constants_distinct(record, nodes)
    if nodes and (seeming := {subject for subject in done.seeming_to_vary if subject in record.places}):
        for node in (*nodes, *record.assumptions):
            need_no_false_dependence(node, seeming)


def proofread_names(record: Record, place: Place) -> None:
    """SymPy's names arrive with no declaration."""
    for subject in _unread(record.names.values(), record):
        vet_name(subject, record, place)


def _unread(things: Reversible[_Thing], record: Record) -> list[_Thing]:
    return list(takewhile(lambda each: each not in record.proofread.read, reversed(things)))[::-1]


def vet_name(subject: Named, record: Record, place: Place) -> None:
    """Against the other names in scope. One that is spelt like a term must be equal to that term."""
    new, done = _spelt(subject), record.proofread
    scope = [_spelt(each) for each in record.names.values() if each in done.read and each.name != subject.name]
    need_distinct(new, scope)
    for name, term in readings(new, scope):
        assert isinstance(name.subject, Symbol)
        if name.subject.kind != "defined" and name.subject not in term.symbols:
            raise UsageError(_unequal(name, term))
        if getattr(name.subject, "body", None) is not term:
            record.later(NeedEqual(place, name.subject, term, _unequal(name, term)))
    if seems_to_vary(subject):
        done.seeming_to_vary.add(subject)
    if constant := _constant_like(new):
        done.like_constants.add(subject)
        _refuse_constant(new, constant, [step.statement for step in record.steps], record)
    done.read.add(subject)


def _unequal(name: Spelt, term: Term) -> str:
    return (
        f"{name.subject.name} and the term {term} would both print as {name.tex}, and they are not known to be equal: "
        f"spell {name.subject.name} another way, or define it as that term"
    )


def _constant_like(name: Spelt) -> str | None:
    """π and I are free for other uses, in a handout that has no need of the constant."""
    symbol = name.subject
    if name.outline not in ("π", "I") or not isinstance(symbol, Symbol) or symbol.shape[0] is not symbol.shape[1]:
        return None
    if symbol.shape[0] is ONE:
        return "pi" if name.outline == "π" else None
    return "identity" if name.outline == "I" and getattr(symbol, "body", symbol).op != "identity" else None


def _need_constants_distinct(record: Record, nodes: list[Node]) -> None:
    for name in (_spelt(subject) for part in record.standing for subject in part.declared):
        if constant := _constant_like(name):
            _refuse_constant(name, constant, nodes, record)


def _refuse_constant(name: Spelt, constant: str, nodes: list[Node], record: Record) -> None:
    named = [name.subject, *(subject for part in record.standing for subject in part.declared)]
    bodies = [subject.body for subject in named if hasattr(subject, "body")]
    if any(part.op == constant for node in (*nodes, *bodies, *record.assumptions) for part in walk(node)):
        what = "the constant π" if constant == "pi" else "the identity"
        raise UsageError(f"{name.subject.name} and {what} would both print as {name.tex}: {RESPELL}")


def _doubtful_ranges(statement: Node, record: Record) -> Iterator[tuple[Symbol, bool]]:
    """Each index whose range may be shorter than the page suggests, and whether it is dots that suggest it."""
    yield from ((index, False) for index in statement.indices if not index.count.at_least(1))
    dotted = {node.args[1]: None for node in walk(statement) if has_dots(node) and node.args[1].count.number is None}
    if dotted:
        compared = {s for each in record.assumptions for node in walk(each) for s in _compared_sizes(node)}
        yield from ((index, True) for index in dotted if not compared.isdisjoint(index.count.symbols))


def _compared_sizes(node: Node) -> frozenset[Symbol]:
    return node.symbols if node.op in RELATIONS and any(side.size for side in node.args) else frozenset()
