"""What is inferred of the letters of the notes, as the declarations and hypotheses of a model."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from derive.check.scope import Scope
from derive.notes.argument import cues
from derive.notes.argument.context import inconsistency
from derive.notes.argument.passages import Passage
from derive.notes.draft.python import declaration, python
from derive.notes.inference.claims import claims
from derive.notes.inference.names import Names
from derive.notes.local.expressions import Expr
from derive.notes.local.facts import as_definition
from derive.notes.local.fitting import fitted_kinds, misfit, stated_sizes
from derive.notes.local.survey import Survey
from derive.notes.local.terms.axes import Misfit
from derive.notes.local.terms.building import Builder
from derive.notes.local.terms.symbols import Reading
from derive.terms.namespace import Namespace
from derive.terms.nodes import Node, Symbol, size_term
from derive.terms.operators import I
from derive.terms.sizes import ONE, Shape, Size
from derive.terms.spelling import ACCENTS
from derive.terms.statements import Eq, Statement

MAX_STATEMENTS = 60  # whose shapes are fitted together


class Guess(NamedTuple):
    python: str
    about: Symbol
    needs: frozenset[Symbol]  # the symbols that it declares or uses


def guesses(survey: Survey, names: Names) -> tuple[list[Guess], list[str]]:
    """The lines of the model; and the names that are left for the notes to define."""
    symbols, defined = _symbols(survey, names.home)
    names.declare(symbols)
    declared = [
        Guess(declaration(each, names), each, frozenset({each}).union(*(size.symbols for size in each.shape)))
        for each in symbols
    ]
    assumed = [
        Guess(f"doc.assume({text})", about, statement.symbols)
        for about, statement in _consistent([*_hypotheses(names, survey.passages), *_properties(survey, symbols)])
        if (text := python(statement, names))
    ]
    return [*declared, *assumed], defined


def _fitted_together(survey: Survey) -> tuple[list[Expr], Reading]:
    """The earliest statements whose shapes agree."""
    kept: list[Expr] = []
    reading = Reading({}, {})
    for passage in survey.passages:
        at = survey.positions[passage]
        for statement in (link.statement for link in survey.links[passage] if link.statement):
            kinds = (
                fitted_kinds([statement], survey.evidence, at, reading.kinds) if len(kept) < MAX_STATEMENTS else None
            )
            wider = Reading(
                {**(kinds or {}), **reading.kinds}, {**stated_sizes([statement], survey.evidence, at), **reading.sizes}
            )
            if kinds and not any(clause.arrow for clause in passage.clauses) and not misfit([*kept, statement], wider):
                kept, reading = [*kept, statement], wider
    return kept, reading


def _symbols(survey: Survey, home: Namespace) -> tuple[list[Symbol], list[str]]:
    """The symbols to declare, sizes first; and the names that the notes define."""
    statements, reading = _fitted_together(survey)
    builder = Builder(reading, statements)
    for statement in statements:
        builder.statement(statement)
    atoms = {atom.key: atom for each in statements for atom in each.atoms if atom.op == "name" and atom.key != "pi"}
    random = {key for key, atom in atoms.items() if survey.evidence.is_ever_random(atom)}
    defined: dict[str, None] = {}
    for left, body in filter(None, map(as_definition, statements)):
        is_data = left.text in ("y", "Y") and not random.isdisjoint(body.keys)
        random |= {left.key} if is_data else set()
        defined |= (
            {} if is_data or not body.atoms else dict.fromkeys(each.key for each in left.atoms if each.op == "name")
        )
    builder.size_letters.update("n" * ("n" in atoms))
    spare = (letter for letter in "npmkqrstuvw" if letter not in atoms and letter not in builder.size_letters)
    sizes: dict[Symbol, Size] = {}
    named: dict[str, Symbol] = {}
    arrays = []
    for key, atom in atoms.items():
        is_entry = [arg.key for arg in atom.args] == ["i"] and not reading.kinds[key] and atom.text not in atoms
        whole = atom.with_args(()) if is_entry else atom
        if key not in defined and key not in builder.size_letters and (name := declared_name(whole)):
            with suppress(Misfit):
                typed = builder.atom(atom)
                rows = builder.axis(Expr("name", (), "n")) if is_entry else typed.rows
                shape = builder.length(rows), builder.length(typed.columns)
                for size in sorted(shape[0].symbols | shape[1].symbols, key=lambda each: each.serial):
                    if size not in sizes:
                        letter = size.name if size.name.isalpha() else next(spare, f"n_{len(named)}")
                        sizes[size] = named.setdefault(letter, Symbol(letter, "size", home=home)).size or ONE
                arrays.append(_symbol(name, (shape[0].replaced(sizes), shape[1].replaced(sizes)), key in random, home))
    return [*named.values(), *arrays], list(defined)


def _symbol(name: str, shape: Shape, random: bool, home: Namespace) -> Symbol:
    positive = name.startswith("sigma") and shape == (ONE, ONE) and not random
    return Symbol(name, "random" if random else "constant", shape, positive=positive, home=home)


def declared_name(atom: Expr) -> str | None:
    """None for an entry, and for an estimate or an average, which the notes should define."""
    *accents, base = atom.text.split(":")
    name = "_".join([base, *accents, *(arg.text for arg in atom.args)])
    general = any(arg.key in "ijt" or arg.op not in ("name", "number") for arg in atom.args)
    return name if name.isidentifier() and not general and set(accents) <= set(ACCENTS) - {"hat", "bar"} else None


def _consistent(said: list[tuple[Symbol, Statement]]) -> Iterator[tuple[Symbol, Statement]]:
    """Without any that contradicts those before it."""
    scope = Scope()
    for about, statement in said:
        trial = scope.fork()
        trial.assume(statement)
        if inconsistency(trial) is None:
            scope = trial
            yield about, statement


def _properties(survey: Survey, symbols: list[Symbol]) -> Iterator[tuple[Symbol, Statement]]:
    """What the words say of a fixed matrix, unless they only suppose it."""
    matrices = {each.name: each for each in symbols if each.shape[1] is not ONE and not each.random}
    said = (
        (matrices.get(declared_name(each.args[0]) or ""), each.text)
        for passage, statements in survey.properties.items()
        if not (stance := cues.stance(passage.sentence)).passing and not stance.denied
        for each in statements
        if each.op == "property" and each.args[0].op == "name"
    )
    for matrix, word in dict.fromkeys(said):
        if matrix is not None:
            columns = I(size_term(matrix.shape[1]))
            statement = Eq(matrix.T @ matrix, columns) if word == "orthonormal" else Statement(word, (matrix,))
            yield from [(matrix, statement)] * (not statement.fault)


def _hypotheses(names: Names, formulas: list[Passage]) -> Iterator[tuple[Symbol, Statement]]:
    """The first thing that the notes say of each random symbol."""
    described: set[tuple[Node, str]] = set()
    plain = (each.clauses for each in formulas if not any(clause.arrow for clause in each.clauses))
    for claim in (claim for formula in plain for claim in claims(names, formula)):
        statement = claim.statement
        if statement is None or claim.doubt or not claim.head or statement.op not in ("eq", "dist"):
            continue
        side = statement.args[0]
        aspect = side.op if side.op in ("mean", "var", "cov") and len(side.args) == 1 else "all"
        symbol = side.args[0] if aspect != "all" else side
        if not isinstance(symbol, Symbol) or symbol.kind != "random":
            continue
        if described.isdisjoint({(symbol, "all"), (symbol, aspect)}) and python(statement, names):
            described.add((symbol, aspect))
            yield symbol, statement
