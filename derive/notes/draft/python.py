"""Symbols and hypotheses in the proof language."""

from __future__ import annotations

import json
import keyword

from derive.notes.inference.names import Names
from derive.terms.nodes import Node, Symbol, size_term
from derive.terms.sizes import ONE

_CALLS = {
    "eq": "Eq", "dist": "Dist", "normal": "Normal", "identity": "I", "ones": "ones", "zeros": "zeros",
    "inv": "inv", "neg": "-", "mean": "E", "var": "Var", "cov": "Cov",
    "symmetric": "Symmetric", "idempotent": "Idempotent", "orthogonal": "Orthogonal", "invertible": "Invertible",
    "definite": "PositiveDefinite", "semidefinite": "PositiveSemidefinite",
    "column_rank": "FullColumnRank", "row_rank": "FullRowRank",
}  # fmt: skip
_SIGNS = {"add": " + ", "sub": " - ", "mul": " * ", "power": "**"}
_TAKEN = frozenset(("doc", "pi", "Sum", "at", "tr", *_CALLS.values()))


def declaration(symbol: Symbol, names: Names) -> str:
    order = 2 if symbol.shape[1] is not ONE else int(symbol.shape[0] is not ONE)
    call = {"size": "dims", "random": "random"}.get(symbol.kind) or ("scalar", "vector", "matrix")[order]
    sizes = [str(python(size_term(size), names)) for size in symbol.shape[:order]]
    arguments = [json.dumps(symbol.name), *sizes, *["positive=True"] * symbol.positive]
    return f"{_variable(symbol.name)} = doc.{call}({', '.join(arguments)})"


def _variable(name: str) -> str:
    return f"{name}_" if keyword.iskeyword(name) or name in _TAKEN else name


def python(node: Node, names: Names) -> str | None:
    """The node in the proof language, if it is made of the few things that hypotheses usually are."""
    if isinstance(node, Symbol):
        return _variable(node.name) if node in names.declared else None
    parts = [python(arg, names) or "" for arg in node.args]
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
