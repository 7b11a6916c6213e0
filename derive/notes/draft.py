"""Writes down, as a model, what is inferred of the letters of the notes. The author then corrects it."""

from __future__ import annotations

import json
import keyword
from collections.abc import Iterator
from contextlib import suppress
from os import PathLike, fspath
from pathlib import Path

from derive.notes.argument.passages import Passage, passages
from derive.notes.argument.reporting import Reporter
from derive.notes.inference.claims import claims
from derive.notes.inference.names import Names, shown
from derive.notes.local.expressions import Expr
from derive.notes.local.facts import as_definition
from derive.notes.local.fitting import fitted_kinds, misfit, stated_sizes
from derive.notes.local.survey import Survey
from derive.notes.local.terms.axes import Misfit
from derive.notes.local.terms.building import Builder
from derive.notes.local.terms.symbols import Reading
from derive.notes.local.usage import words_in
from derive.notes.source.notes import Notes
from derive.notes.source.structure import pieces
from derive.terms.errors import UsageError
from derive.terms.namespace import Namespace
from derive.terms.nodes import Node, Symbol, size_term
from derive.terms.sizes import ONE, Shape, Size
from derive.terms.spelling import ACCENTS

MAX_STATEMENTS = 60  # whose shapes are fitted together
_CALLS = {
    "eq": "Eq", "dist": "Dist", "normal": "Normal", "identity": "I", "ones": "ones", "zeros": "zeros",
    "inv": "inv", "neg": "-", "mean": "E", "var": "Var", "cov": "Cov",
}  # fmt: skip
_SIGNS = {"add": " + ", "sub": " - ", "mul": " * ", "power": "**"}
_TAKEN = frozenset(("doc", "E", "I", "pi", "Eq", "Var", "Cov", "Sum", "at", "tr"))


def draft_model(path: str | PathLike[str]) -> str:
    notes = Notes(fspath(path))
    layout = pieces(notes)
    names = Names(Namespace(), words=set(words_in(layout)))
    survey = Survey(Reporter(notes), passages(notes, layout, names.words))
    symbols, defined = _symbols(survey, names.home)
    if not symbols:
        raise UsageError(f"{path}: no equation with symbols was found, so there is nothing to declare")
    names.declare(symbols)
    lines = ["from derive import *", "", "# Inferred from the notes: correct each shape and hypothesis."]
    lines.append(f"doc = Handout({json.dumps(Path(path).stem, ensure_ascii=False)})")
    lines += [f"{_variable(symbol.name)} = doc.{_declaration(symbol, names)}" for symbol in symbols]
    lines += [f"doc.assume({hypothesis})" for hypothesis in _hypotheses(names, survey.passages)]
    lines += [f"# Left for the notes to define: {', '.join(map(shown, defined))}."] * bool(defined)
    return "\n".join(lines) + "\n"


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
        defined |= {} if is_data or not body.atoms else dict.fromkeys(left.keys)
    builder.size_letters.update("n" * ("n" in atoms))
    spare = (letter for letter in "npmkqrstuvw" if letter not in atoms and letter not in builder.size_letters)
    sizes: dict[Symbol, Size] = {}
    arrays = []
    for key, atom in atoms.items():
        is_entry = [arg.key for arg in atom.args] == ["i"] and not reading.kinds[key] and atom.text not in atoms
        whole = atom.with_args(()) if is_entry else atom
        if key not in defined and key not in builder.size_letters and (name := _declared_name(whole)):
            with suppress(Misfit):
                typed = builder.atom(atom)
                rows = builder.axis(Expr("name", (), "n")) if is_entry else typed.rows
                shape = builder.length(rows), builder.length(typed.columns)
                for size in sorted(shape[0].symbols | shape[1].symbols, key=lambda each: each.serial):
                    letter = (
                        size.name
                        if size.name.isalpha()
                        else next(spare, f"n_{len(sizes)}")
                        if size not in sizes
                        else ""
                    )
                    sizes.setdefault(size, Symbol(letter, "size", home=home).size or ONE)
                arrays.append(_symbol(name, (shape[0].replaced(sizes), shape[1].replaced(sizes)), key in random, home))
    return [*(size.symbol for size in sizes.values() if size.symbol), *arrays], list(defined)


def _symbol(name: str, shape: Shape, random: bool, home: Namespace) -> Symbol:
    positive = name.startswith("sigma") and shape == (ONE, ONE) and not random
    return Symbol(name, "random" if random else "constant", shape, positive=positive, home=home)


def _declared_name(atom: Expr) -> str | None:
    """None for an entry, and for an estimate or an average, which the notes should define."""
    *accents, base = atom.text.split(":")
    name = "_".join([base, *accents, *(arg.text for arg in atom.args)])
    general = any(arg.key in "ijt" or arg.op not in ("name", "number") for arg in atom.args)
    return name if name.isidentifier() and not general and set(accents) <= set(ACCENTS) - {"hat", "bar"} else None


def _declaration(symbol: Symbol, names: Names) -> str:
    order = 2 if symbol.shape[1] is not ONE else int(symbol.shape[0] is not ONE)
    call = {"size": "dims", "random": "random"}.get(symbol.kind) or ("scalar", "vector", "matrix")[order]
    sizes = [str(_python(size_term(size), names)) for size in symbol.shape[:order]]
    return f"{call}({', '.join([json.dumps(symbol.name), *sizes, *['positive=True'] * symbol.positive])})"


def _variable(name: str) -> str:
    return f"{name}_" if keyword.iskeyword(name) or name in _TAKEN else name


def _hypotheses(names: Names, formulas: list[Passage]) -> Iterator[str]:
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
        if getattr(symbol, "kind", "") != "random" or {(symbol, "all"), (symbol, aspect)} & described:
            continue
        if text := _python(statement, names):
            described.add((symbol, aspect))
            yield text


def _python(node: Node, names: Names) -> str | None:
    """The node in the proof language, if it is made of the few things that hypotheses usually are."""
    if isinstance(node, Symbol):
        return _variable(node.name) if node in names.declared else None
    parts = [_python(arg, names) or "" for arg in node.args]
    if not all(parts):
        return None
    if node.op in _CALLS:
        return f"{_CALLS[node.op]}({', '.join(parts)})"
    loose = () if node.op == "add" else ("add", "sub", *["mul"] * (node.op not in ("mul", "sub")))
    parts = [f"({part})" if arg.op in loose else part for arg, part in zip(node.args, parts, strict=True)]
    if node.op in _SIGNS:
        return _SIGNS[node.op].join(parts)
    if node.op == "entry" and len(parts) == 2 and node.args[0].shape[1].number == 1:
        return f"{parts[0]}[{parts[1]}]"
    return f"{parts[0]}.T" if node.op == "transpose" else str(node.data) if node.op == "number" else None
