"""A proved repair as an edit of the proof file. It is offered only if the edited call makes the repaired statement."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from derive.check.findings import Finding
from derive.check.outcome import Repair
from derive.check.places import Span
from derive.document.reports.rows import Fix
from derive.terms.nodes import Node, Term, as_term
from derive.terms.statements import Statement

_SIGNS = {"add": ("+", 1), "sub": ("-", 1), "mul": ("*", 2), "div": ("/", 2), "power": ("**", 4)}
_SUM, _PRODUCT, _NEGATIVE, _POWER, _ATOM = range(1, 6)
_CALLS = {"mean": "E", "var": "Var", "cov": "Cov", "identity": "I", "chi2": "ChiSquared", "t": "StudentT", "f": "FDist"}
_Written = tuple[str, int]  # Python, and how tightly it binds


def fix_for(finding: Finding, lines: list[str], names: Mapping[str, Any]) -> Fix | None:
    """`names` are the file's globals."""
    span = finding.span
    if span is None or not isinstance(finding.subject, Statement):
        return None
    call = _Call(span, lines, names)
    fixes = [fix for repair in finding.repairs if (fix := call.fix(finding.subject, repair))]
    return min(fixes, key=lambda fix: len(fix.text), default=None)


class _Call:
    def __init__(self, span: Span, lines: list[str], names: Mapping[str, Any]) -> None:
        self._span, self._lines, self._names = span, lines, dict(names)
        tree = ast.parse("\n".join(lines))
        ends = (node for node in ast.walk(tree) if isinstance(node, ast.Call) and node.end_lineno == span.end_line)
        call = next((node for node in ends if self._place(node)[3:] == span[3:]), None)
        self._arguments = call.args if call else []
        self._known: dict[Node, _Written] = {v: (k, _ATOM) for k, v in self._names.items() if isinstance(v, Term)}

    def fix(self, statement: Statement, repair: Repair) -> Fix | None:
        if repair.after is None or repair.before is None:
            return None
        for argument in self._arguments:
            value = self._value(argument)
            wanted = repair.statement if value is statement else _changed_side(statement, repair.statement, value)
            if wanted is not None and (fix := self._edit(argument, wanted, repair)):
                return fix
        return None

    def _edit(self, argument: ast.expr, wanted: Node, repair: Repair) -> Fix | None:
        parts = [(node, self._value(node)) for node in ast.walk(argument) if isinstance(node, ast.expr)]
        for node, value in parts:
            if isinstance(value, Term) and value.op != "number":
                self._known.setdefault(value, (self._text(self._place(node)), _binding(node)))
        whole = self._place(argument)
        changes = [(node, repair.after) for node, value in reversed(parts) if value is repair.before]
        for node, new in (*changes, (argument, wanted)):
            inner = self._place(node)
            before, after = (
                self._text(whole._replace(end_line=inner.line, end_column=inner.column)),
                self._text(whole._replace(line=inner.end_line, column=inner.end_column)),
            )
            for text in self._spellings(new):
                if self._value(f"({before}{text}{after})") is wanted:
                    return Fix(f"write {text} for {self._text(inner)}", inner, text)
        return None

    def _spellings(self, node: Node | None) -> Iterator[str]:
        if node is not None and (written := self._python(node)):
            yield from (written[0], f"({written[0]})")

    def _python(self, node: Node) -> _Written | None:
        if node in self._known:
            return self._known[node]
        if node.op == "number":
            number = Fraction(node.data)
            return str(number), _PRODUCT if number.denominator > 1 else _NEGATIVE if number < 0 else _ATOM
        parts = [written for part in node.args if (written := self._python(part))]
        if len(parts) < len(node.args) or not parts:
            return None
        if node.op in _SIGNS:
            return _infix(node, *parts)
        if node.op in ("neg", "transpose"):
            return (
                (f"-{_within(parts[0], _NEGATIVE)}", _NEGATIVE)
                if node.op == "neg"
                else (f"{_within(parts[0], _ATOM)}.T", _ATOM)
            )
        name = _CALLS.get(node.op) or (node.op if node.op in self._names else node.op.capitalize())
        return f"{name}({', '.join(text for text, _ in parts)})", _ATOM

    def _value(self, source: ast.expr | str) -> Node | None:
        """Only the language's own functions are called, so that nothing of the author's runs a second time."""
        try:
            tree = ast.parse(source, mode="eval") if isinstance(source, str) else ast.Expression(source)
            if not all(self._is_ours(node.func) for node in ast.walk(tree) if isinstance(node, ast.Call)):
                return None
            value = eval(compile(tree, "<repair>", "eval"), dict(self._names))
            return value if isinstance(value, Node) else as_term(value)
        except Exception:
            return None

    def _is_ours(self, function: ast.expr) -> bool:
        called = self._names.get(function.id) if isinstance(function, ast.Name) else None
        return str(getattr(called, "__module__", "")).startswith(("derive.terms", "derive.subjects"))

    def _place(self, node: ast.expr) -> Span:
        def column(line: int, offset: int) -> int:
            return len(self._lines[line - 1].encode()[:offset].decode()) + 1

        last = node.end_lineno or node.lineno
        return Span(
            self._span.file,
            node.lineno,
            column(node.lineno, node.col_offset),
            last,
            column(last, node.end_col_offset or 0),
        )

    def _text(self, span: Span) -> str:
        lines = self._lines[span.line - 1 : span.end_line]
        lines[-1] = lines[-1][: span.end_column - 1]
        return "\n".join(lines)[span.column - 1 :]


def _changed_side(old: Statement, new: Statement, side: Node | None) -> Node | None:
    """What takes the place of a link's right side, if that is all that changes."""
    return new.args[-1] if old.op == new.op and old.args[:-1] == new.args[:-1] and side is old.args[-1] else None


def _infix(node: Node, left: _Written, right: _Written) -> _Written:
    sign, binding = _SIGNS[node.op]
    if node.op == "power":
        return f"{_within(left, _ATOM)}**{_within(right, _NEGATIVE)}", binding
    if node.op == "mul" and not any(part.is_scalar for part in node.args):
        sign = "@"
    return f"{_within(left, binding)} {sign} {_within(right, binding + 1)}", binding


def _within(written: _Written, binding: int) -> str:
    return written[0] if written[1] >= binding else f"({written[0]})"


def _binding(node: ast.expr) -> int:
    if isinstance(node, ast.BinOp):
        return _SUM if isinstance(node.op, ast.Add | ast.Sub) else _POWER if isinstance(node.op, ast.Pow) else _PRODUCT
    return _NEGATIVE if isinstance(node, ast.UnaryOp) else _ATOM
