"""Drafts a model from the symbols that the notes use. Every line of it is a guess, for the author to correct."""

from __future__ import annotations

import json
import keyword
from collections.abc import Iterator
from os import PathLike, fspath
from pathlib import Path

from derive.notes.argument.passages import Passage, learn_words, passages
from derive.notes.inference.claims import claims
from derive.notes.inference.declarations import declare
from derive.notes.inference.guesses import Guesses
from derive.notes.inference.names import Names, shown
from derive.notes.source.notes import Notes
from derive.notes.source.structure import pieces
from derive.notes.syntax.clauses import Clause
from derive.terms.errors import UsageError
from derive.terms.namespace import Namespace
from derive.terms.nodes import Node, Symbol, size_term

_CALLS = {
    "eq": "Eq", "dist": "Dist", "iid": "IID", "normal": "Normal", "identity": "I", "ones": "ones", "zeros": "zeros",
    "inv": "inv", "neg": "-", "mean": "E", "var": "Var", "cov": "Cov",
}  # fmt: skip
_SIGNS = {"add": " + ", "sub": " - ", "mul": " * ", "power": "**"}
_DECLARERS = {"size": "dims", "positive": "scalar"}
_TAKEN = frozenset(("doc", "E", "I", "pi", "Eq", "Var", "Cov", "Sum", "at", "tr"))


def draft_model(path: str | PathLike[str]) -> str:
    notes, names = Notes(fspath(path)), Names(Namespace())
    layout = pieces(notes)
    learn_words(layout, names)
    found = [each.clauses for each in passages(notes.text, layout, names.words) if isinstance(each, Passage)]
    formulas = [formula for formula in found if not any(clause.arrow for clause in formula)]
    guesses = Guesses([clause for formula in formulas for clause in formula])
    lines = ["from derive import *", "", "# Drafted from the notes. Each shape and hypothesis is a guess: correct it."]
    lines.append(f"doc = Handout({json.dumps(Path(path).stem, ensure_ascii=False)})")
    for name, word, sizes in guesses.declarations():
        try:
            declare(names, f"{name}: {word} {', '.join(sizes)}")
        except UsageError:
            continue
        symbol = names.declared[-1]
        assert isinstance(symbol, Symbol)
        terms = (symbol.low, symbol.high) if word == "index" else map(size_term, symbol.shape[: len(sizes)])
        more = [*(str(_python(term, names)) for term in terms), *["positive=True"] * (word == "positive")]
        arguments = ", ".join([f'"{name}"', *more])
        lines.append(f"{_variable(name)} = doc.{_DECLARERS.get(word, word)}({arguments})")
    if not names.declared:
        raise UsageError(f"{path}: no equation with symbols was found, so there is nothing to declare")
    lines += [f"doc.assume({hypothesis})" for hypothesis in _hypotheses(names, formulas)]
    if own := [shown(key) for key in guesses.uses if not names.find(key)]:
        lines.append(f"# Left for the notes to define: {', '.join(own)}.")
    return "\n".join(lines) + "\n"


def _variable(name: str) -> str:
    return f"{name}_" if keyword.iskeyword(name) or name in _TAKEN else name


def _hypotheses(names: Names, formulas: list[list[Clause]]) -> Iterator[str]:
    """The first thing that the notes say of each random symbol."""
    described: set[tuple[Node, str]] = set()
    for claim in (claim for formula in formulas for claim in claims(names, formula)):
        statement = claim.statement
        if statement is None or claim.doubt or not claim.head or statement.op not in ("eq", "dist", "iid"):
            continue
        side = statement.args[0]
        aspect = side.op if side.op in ("mean", "var", "cov") else "all"
        symbol = side.args[0] if aspect != "all" or (side.op == "entry" and statement.op != "eq") else side
        if len(side.args) > 1 and aspect != "all":
            continue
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
