"""What stands on either side of ∼."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import product as combinations

from derive.notes.inference import calls, matrices, patterns
from derive.notes.inference.arities import takes
from derive.notes.inference.reader import Reader
from derive.notes.syntax.ellipses import places
from derive.notes.syntax.grammar import Syntax, flat, product, scripts_on, stem
from derive.notes.syntax.operators import LAWS
from derive.notes.syntax.patterns import LAW_FORMS, matches
from derive.notes.syntax.tokens import Unread
from derive.subjects.blocks.syntax import ones
from derive.subjects.calculus.syntax import Maximises, Minimises
from derive.subjects.laws.syntax import IID, Dist
from derive.terms.lexicon import doubt_of
from derive.terms.nodes import Term, size_term
from derive.terms.operators import I
from derive.terms.sizes import ONE
from derive.terms.statements import All, Law, Statement

_MOST_LETTERS = max(map(len, LAWS))


def named_law(syntax: Syntax) -> tuple[str, tuple[Syntax, ...], tuple[Syntax, ...]] | None:
    """The law, its parameters, and the factors before it."""
    factors = syntax.factors
    for at in range(len(factors))[-2:]:
        following = factors[at + 1 :]
        if stem(factors[at]).kind != "name" or (following and following[0].kind != "group"):
            continue
        for law, start in _spelt(factors[: at + 1]):
            written = _subscripted(law, factors[at]) + (following[0].args[0].items if following else ())
            if takes(law, len(written)):
                return law, written, factors[:start]
    return None


def _spelt(factors: tuple[Syntax, ...]) -> Iterator[tuple[str, int]]:
    """The laws whose names end these factors, and where each starts. In italics, a name is a factor for each letter."""
    *before, last = factors
    above = scripts_on(last).get("sup")
    name = stem(last).text + (f"^{flat(above)}" if above else "")
    for start in range(max(len(before) - _MOST_LETTERS, 0), len(factors)):
        letters = before[start:]
        if all(each.kind == "name" for each in letters) and (law := LAWS.get("".join(map(flat, letters)) + name)):
            yield law, start


def _subscripted(law: str, name: Syntax) -> tuple[Syntax, ...]:
    """The parameters below the name. What stands below N is a dimension."""
    below = scripts_on(name).get("sub")
    if below is None or law == "normal":
        return ()
    below = below.args[0] if below.kind == "group" else below
    return places(below) if law == "f" else below.items


def is_law(syntax: Syntax) -> bool:
    return named_law(syntax) is not None or any(matches(form.syntax, syntax, {}) for form in LAW_FORMS)


def alone(reader: Reader, syntax: Syntax) -> list[Law]:
    """The readings of a law with no factor before it."""
    try:
        laws, before = _laws(reader, syntax)
    except Unread:
        return []
    return [] if before else laws


def _laws(reader: Reader, syntax: Syntax) -> tuple[list[Law], tuple[Syntax, ...]]:
    """The readings, and the factors before the law."""
    if found := patterns.laws(reader, syntax):
        return found, ()
    if not (named := named_law(syntax)):
        raise Unread("this law is not one that derive reads")
    name, written, before = named
    values = [reader.read(part.args[1] if part.kind == "relation" else part) for part in written]
    reader.suspect(doubt_of(name))
    return [Law(name, parameters) for parameters in combinations(*values)], before


def read(reader: Reader, subject: Syntax, syntax: Syntax, iid: bool) -> list[Statement]:
    if syntax.kind == "unreadable":
        raise Unread(syntax.text)
    if syntax.factors[0].text == "iid" or flat(product(syntax.factors[:3])) == "iid":
        syntax, iid = product(syntax.factors[1 if syntax.factors[0].text == "iid" else 3 :]), True
    laws, before = _laws(reader, syntax)
    before = tuple(factor for factor in before if factor.kind != "sign" or factor.text == "/")
    scale = reader.read(product(before))[0] if before else None
    given = [reader.read(item)[0] for item in subject.args[1].items] if subject.kind == "given" else []
    given = [term for term in given if term.random]
    subject = subject.args[0] if subject.kind == "given" else subject

    def about(term: Term, law: Law) -> Statement:
        if not term.random or any(parameter.random for parameter in law.args[bool(given) :]):
            reader.suspect("what is random here is not what is random in the model")
        term = term / scale if scale is not None else term
        if law.op == "normal" and term.shape[1] is ONE and not term.is_scalar:
            law = Law(law.op, (_spread(law.args[0], ones, term), _spread(law.args[1], I, term)))
        if term.shape[1] is not ONE or (law.op != "normal" and not term.is_scalar):
            reader.suspect("this law is not one of a row or a matrix")
        return IID(term, law) if iid and term.indices and not given else Dist(term, law, given=given or None)

    return reader.best(statement for law in laws for statement in _subjects(reader, subject, law, about))


def _spread(parameter: Term, over: Callable[[Term], Term], column: Term) -> Term:
    """A number as the mean or variance of a column is that of each entry."""
    is_zero = parameter.op == "number" and not parameter.data
    return parameter * over(size_term(column.shape[0])) if parameter.is_scalar and not is_zero else parameter


def _subjects(
    reader: Reader, subject: Syntax, law: Law, about: Callable[[Term, Law], Statement]
) -> Iterator[Statement]:
    if subject.kind != "list":
        yield from (about(term, law) for term in reader.read(subject))
        return
    if any(item.kind == "dots" for item in subject.args):
        for column in reader.read(matrices.column_of(subject.args)):
            yield about(column.args[0] if column.op == "stack" else column, law)
        return
    # Several subjects have the law together, or each.
    yield from (about(column, law) for column in reader.read(matrices.column_of(subject.args)))
    yield All(*(about(reader.read(item)[0], law) for item in subject.args))


def optimum(
    reader: Reader, point: Syntax, function: Syntax, verb: str, subject_to: Statement | None
) -> list[Statement]:
    """`b minimises RSS`."""
    named = calls.function_named(reader, function.factors[0], 1)
    if not callable(named):
        raise Unread("only a function of the model can be minimised or maximised")
    build = Minimises if verb == "minimises" else Maximises
    return reader.best(build(term, named, subject_to=subject_to) for term in reader.read(point))
