"""Every call in a trusted rule that checks a side condition, found in the source, and a way to switch one off."""

import ast
import sys
from contextlib import contextmanager
from functools import cache
from itertools import islice
from typing import NamedTuple

import pytest

from derive.kernel import facts
from derive.kernel.context import Context, provided
from derive.kernel.lowering import Lowering
from derive.kernel.polynomials import require
from tests.kernel.bench import MODULES
from tests.kernel.trusted import PACKAGE

FUNCTIONS = {check.__name__: check for check in (require, provided, facts.read, facts.subject, facts._take_as_positive)}
METHODS = {Context: ("need", "need_equal", "need_at_least"), Lowering: ("need", "condition", "meet")}
_NAMES = {*FUNCTIONS, *(name for names in METHODS.values() for name in names)}


class Site(NamedTuple):
    key: tuple[str, int, int]  # the file, and where the call ends
    title: str
    own_fact: bool  # it reads a fact that the function made or chose itself, or of any kind, so only to rest on it


def _called(expression):
    if isinstance(expression, ast.IfExp):
        return _called(expression.body) | _called(expression.orelse)
    return {getattr(expression, "id", None) or getattr(expression, "attr", None)}


def all_sites(*, of_limits=False):
    """The rules about limits need a whole search, so tests/subjects/limits tests theirs."""
    found = {}
    for path in (path for path in MODULES if ("limits" in path.relative_to(PACKAGE).parts) == of_limits):
        for function in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if not isinstance(function, ast.FunctionDef):
                continue
            nodes = list(ast.walk(function))
            results = [node for node in nodes if isinstance(node, ast.Assign | ast.NamedExpr | ast.For)]
            targets = [name for node in results for name in getattr(node, "targets", None) or [node.target]]
            local = {name.id for name in targets if isinstance(name, ast.Name)}
            for call in nodes:
                if isinstance(call, ast.Call) and call.args and _called(call.func) & _NAMES:
                    first, key = call.args[0], (str(path), call.end_lineno, call.end_col_offset)
                    own = isinstance(first, ast.Call) or getattr(first, "id", None) in local
                    own |= getattr(call.args[-1], "attr", None) == "kind"
                    found[key] = Site(key, f"{path.relative_to(PACKAGE)}:{call.lineno} {ast.unparse(call)}", own)
    return list(found.values())


@cache
def _key(code, offset):
    _, line, _, column = next(islice(code.co_positions(), offset // 2, None))
    return code.co_filename, line, column


class Switchboard:
    def __init__(self):
        self.off = None
        self.reached = set()

    def guarded(self, name, check):
        def guard(*args, **keywords):
            caller = sys._getframe(1)
            key = _key(caller.f_code, caller.f_lasti)
            self.reached.add(key)
            if self.off is None or key != self.off.key:
                return check(*args, **keywords)
            if name not in ("read", "subject"):
                return None
            fact = args[0]
            return facts.aside(check, *args) if self.off.own_fact else check(fact, fact.kind, **keywords)

        return guard


@contextmanager
def switchboard():
    board = Switchboard()
    guards = {name: board.guarded(name, check) for name, check in FUNCTIONS.items()}
    with pytest.MonkeyPatch.context() as patch:
        for module in MODULES.values():
            for name in guards.keys() & vars(module).keys():
                patch.setattr(module, name, guards[name])
        for owner, names in METHODS.items():
            for name in names:
                patch.setattr(owner, name, board.guarded(name, getattr(owner, name)))
        yield board
