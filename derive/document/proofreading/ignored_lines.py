"""Lines such as `Eq(a, b)` or `a == b`: they read like steps, and Python throws their value away.

They are found in the source, since a script or a cell has been compiled before it first imports us.
"""

from __future__ import annotations

import ast
import builtins
import re
import sys
from collections.abc import Iterator, Mapping
from inspect import getattr_static
from types import FunctionType, ModuleType
from typing import Any

from derive.check.places import Place
from derive.terms.statements import Statement

_STATEMENT = "this statement is neither checked nor printed: pass it to doc.claim(...) or doc.assume(...)"
_COMPARISON = "this comparison is neither checked nor printed: write doc.claim(Eq(a, b)), or Ne, Ge, Gt, Le or Lt"
_BLOCKS = ("body", "handlers", "cases", "orelse", "finalbody")
_OPERANDS = ("elts", "elt", "values", "operand", "body", "orelse")  # of what only gathers or picks values
_UNKNOWN = object()


class IgnoredLines:
    """Give it each file after those that it imports, with its global names as they were at its end."""

    def __init__(self) -> None:
        self._helpers: set[tuple[str, str]] = set()  # the author's functions that only make a statement, by module
        self._names: Mapping[str, Any] = {}

    def find(self, lines: list[ast.stmt], file: str, names: Mapping[str, Any]) -> list[tuple[Place, str]]:
        self._names = names
        every = list(_nested(lines))
        for line in every:
            self._note_helper(line)
        bare = [line for line in every if isinstance(line, ast.Expr)]
        return [(Place(file, line.lineno), fault) for line in bare if (fault := self._fault(line.value))]

    def _note_helper(self, line: ast.AST) -> None:
        match line:
            case ast.Assign(targets=[ast.Name(name)], value=ast.Lambda(body=result)):
                results = [result]
            case ast.FunctionDef(name=name, body=body):
                inner = list(_nested(body))
                acts = any(isinstance(each, ast.Expr) and isinstance(each.value, ast.Call) for each in inner)
                results = [each.value for each in inner if isinstance(each, ast.Return) and each.value and not acts]
            case _:
                return
        key = self._names.get("__name__", ""), name
        self._helpers.discard(key)
        if any(isinstance(each, ast.Call) and self._fault(each) for each in results):
            self._helpers.add(key)

    def _fault(self, value: ast.expr) -> str | None:
        if isinstance(value, ast.Compare):
            names = (self._value(each) for each in ast.walk(value) if isinstance(each, ast.Name))
            return _COMPARISON if any(each is _UNKNOWN or _is_mathematics(each) for each in names) else None
        if isinstance(value, ast.Call):
            return _STATEMENT if self._makes_statement(value.func) else None
        if isinstance(value, ast.Name | ast.Attribute):
            return _STATEMENT if _is_statement(self._value(value)) else None
        operands = (getattr(value, field, []) for field in _OPERANDS)
        flat = (each for group in operands for each in (group if isinstance(group, list) else [group]))
        return next(filter(None, map(self._fault, flat)), None)

    def _makes_statement(self, callee: ast.expr) -> bool:
        if isinstance(callee, ast.Name) and (self._names.get("__name__"), callee.id) in self._helpers:
            return True
        function = self._value(callee)
        if isinstance(function, FunctionType) and (function.__module__, function.__name__) in self._helpers:
            return True
        return _returns_statement(function) or _is_sympy_relation(function)

    def _value(self, name: ast.expr) -> Any:
        """What a dotted name stands for, found without running any of the author's code."""
        language = vars(sys.modules.get("derive.language", builtins))
        if isinstance(name, ast.Name):
            return next(
                (each[name.id] for each in (self._names, language, vars(builtins)) if name.id in each), _UNKNOWN
            )
        if not isinstance(name, ast.Attribute):
            return _UNKNOWN
        owner = self._value(name.value)
        if owner is sys.modules["derive"]:
            return language.get(name.attr, _UNKNOWN)
        # An owner that is local to a function may be a model.
        owners = [each for each in language.values() if isinstance(each, type)] if owner is _UNKNOWN else [owner]
        found = (getattr_static(each, name.attr, _UNKNOWN) for each in owners)
        return next((each for each in found if each is not _UNKNOWN), _UNKNOWN)


def _nested(lines: list[Any]) -> Iterator[ast.AST]:
    for line in lines:
        yield line
        for block in _BLOCKS:
            yield from _nested(getattr(line, block, []))


def _is_statement(value: Any) -> bool:
    if isinstance(value, property):
        return _returns_statement(value.fget)
    return isinstance(value, Statement) or _is_sympy_relation(type(value))


def _returns_statement(function: Any) -> bool:
    ours = isinstance(function, FunctionType) and _package(function) == "derive"
    return ours and bool(re.search(r"\bStatement\b", str(function.__annotations__.get("return"))))


def _is_sympy_relation(kind: Any) -> bool:
    return _package(kind) == "sympy" and getattr(kind, "is_Relational", None) is True


def _is_mathematics(value: Any) -> bool:
    return _package(value) in ("derive", "sympy")


def _package(value: Any) -> str:
    if isinstance(value, ModuleType):
        return value.__name__.partition(".")[0]
    return str((value if isinstance(value, type | FunctionType) else type(value)).__module__).partition(".")[0]
