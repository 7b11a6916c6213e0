"""The usual slips, as small changes to a written formula. Each is its own repair."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

from derive.notes.local.expressions import INDICES, Expr, joined, number
from derive.notes.local.kinds import SCALAR

SIGN, TRANSPOSE, INVERSE, POWER, FACTOR = "a sign", "a transpose", "an inverse", "a power", "a factor"
ORDER, DEGREES, LETTER, RELATION = "an order of factors", "degrees of freedom", "a letter", "a relation"
NUMBER, INDEX = "a number", "an index"
# No proof stands behind the repairs of these.
SHAPES, NUMBERING, PATTERN = "shapes", "numbering", "pattern"
_OPPOSITE = {"ge": "le", "le": "ge", "gt": "lt", "lt": "gt"}
_SIGNED = ("relation", "add", "moment", "apply", "law", "row", "sum")
SIZES = frozenset("nNTpkKmdqr")
_ONE, _TWO = number(1), number(2)
_MINUS_ONE = Expr("neg", [_ONE])


class Slip(NamedTuple):
    whole: Expr  # once it is repaired
    before: Expr
    after: Expr
    kind: str


class Change(NamedTuple):
    """A repair that has not been made yet. Most are ruled out before they are."""

    path: tuple[int, ...]  # to the part, by the numbers of arguments
    before: Expr
    after: Expr
    kind: str
    scale: tuple[Expr, Expr] | None = None  # a numerator and a denominator, if all it does is to multiply by that

    def made_in(self, whole: Expr) -> Slip:
        return Slip(_replaced(whole, self.path, self.after), self.before, self.after, self.kind)

    def doubling(self) -> Change:
        return Change(self.path, self.before, Expr("mul", (_TWO, *self.before.factors)), FACTOR)


def _replaced(whole: Expr, path: tuple[int, ...], part: Expr) -> Expr:
    return whole.with_arg(path[0], _replaced(whole.args[path[0]], path[1:], part)) if path else part


class Letters(NamedTuple):
    kinds: Mapping[str, int]
    others: Sequence[Expr] = ()  # names that may have been meant
    shared: frozenset[str] = frozenset()  # parts that both sides have, which are taken to be right
    indices: Sequence[Expr] = ()

    def is_array(self, expr: Expr) -> bool:
        return any(self.kinds.get(atom.key) != SCALAR for atom in expr.atoms) or "block" in expr.ops


def changes(
    expr: Expr, letters: Letters, only: str = "", parent: Expr | None = None, path: tuple[int, ...] = ()
) -> Iterator[Change]:
    """The last parts first, and small parts before those around them."""
    if expr.op == "relation" and expr.text in _OPPOSITE and not only:
        yield Change(path, expr, Expr("relation", expr.args, _OPPOSITE[expr.text]), RELATION)
    for at in reversed(range(_open_to_change(expr, letters))):
        yield from changes(expr.args[at], letters, only, expr, (*path, at))
    if parent is None or expr.op in ("given", "row", "law", "relation"):
        return
    if only or parent.op in ("identity", "ones"):
        yield from (Change(path, expr, *each) for each in _of_shape(expr, parent, letters))
        return
    if parent.op in _SIGNED and not expr.is_zero and (expr.op != "add" or parent.op == "relation"):
        yield Change(path, expr, _toggled("neg", expr), SIGN, (_MINUS_ONE, _ONE))
    yield from (Change(path, expr, *each) for each in _variants(expr, parent, letters))
    yield from (Change(path, expr, after, FACTOR, scale) for after, scale in _scalings(expr, parent, letters))


def _open_to_change(expr: Expr, letters: Letters) -> int:
    """How many of its arguments are."""
    if expr.op == "given" or (expr.key in letters.shared and expr.args):
        return 0
    if expr.op in ("identity", "ones"):
        return len(expr.args)
    if expr.op == "power" and expr.args[1].op == "add":
        return 2
    return 2 if expr.op == "relation" else 1 if expr.op in ("power", "derivative", "at") else len(expr.operands)


def _toggled(op: str, expr: Expr) -> Expr:
    return expr.args[0] if expr.op == op else Expr(op, [expr])


def _variants(expr: Expr, parent: Expr, letters: Letters) -> Iterator[tuple[Expr, str]]:
    yield from _of_shape(expr, parent, letters)
    yield from _powers(expr, parent, letters)
    yield from _numbers(expr)
    yield from _sizes(expr, parent, letters)
    yield from ((moved, POWER) for moved in _with_power_moved(expr))
    yield from _indices(expr, letters)
    if expr.op == "mul":
        arrays = [at for at, factor in enumerate(expr.args) if letters.is_array(factor)]
        if arrays[1:] and parent.op != "inv":
            inverted = Expr("inv", [joined("mul", expr.args[arrays[0] : arrays[-1] + 1])])
            yield joined("mul", (*expr.args[: arrays[0]], inverted, *expr.args[arrays[-1] + 1 :])), INVERSE
        if len(arrays) > 2:
            yield from ((expr.with_args((*expr.args[cut:], *expr.args[:cut])), ORDER) for cut in (1, -1))
    if expr.op == "name":
        kind = letters.kinds.get(expr.key)
        yield from (
            (other, LETTER)
            for other in letters.others
            if letters.kinds.get(other.key) == kind and other.op == "name" and _is_mistakable(expr, other)
        )


def _of_shape(expr: Expr, parent: Expr, letters: Letters) -> Iterator[tuple[Expr, str]]:
    if parent.op in ("identity", "ones"):
        yield from ((other, DEGREES) for other in letters.others if other.key in SIZES - {expr.key})
    if parent.op in ("identity", "ones") or not letters.is_array(expr):
        return
    if parent.op not in ("transpose", "inv", "power") and (
        expr.op in ("name", "transpose") or (parent.op == "mul" and expr.op in ("add", "mul", "block", "call", "sum"))
    ):
        yield _toggled("transpose", expr), TRANSPOSE
    if expr.op == "mul":
        arrays = [at for at, factor in enumerate(expr.args) if letters.is_array(factor)]
        for one, other in pairwise(arrays):
            yield expr.with_arg(one, expr.args[other]).with_arg(other, expr.args[one]), ORDER
            if expr.args[one].op == "transpose" != expr.args[other].op:  # A′B for B′A
                first, second = _toggled("transpose", expr.args[other]), expr.args[one].args[0]
                yield expr.with_arg(one, first).with_arg(other, second), TRANSPOSE
        if len(arrays) == len(expr.args) == 2:
            yield expr.with_args((_toggled("transpose", expr.args[1]), expr.args[0])), TRANSPOSE
        for (one, first), (other, second) in combinations(enumerate(expr.args), 2):
            if _toggled("transpose", first).key == second.key:
                yield expr.with_arg(one, second).with_arg(other, first), TRANSPOSE
        if (
            len(expr.args) > 2
            and parent.op in ("relation", "add")
            and "transpose" in (expr.args[0].op, expr.args[-1].op)
        ):
            first, last = _toggled("transpose", expr.args[-1]), _toggled("transpose", expr.args[0])
            yield expr.with_args((first, *expr.args[1:-1], last)), TRANSPOSE


def _indices(expr: Expr, letters: Letters) -> Iterator[tuple[Expr, str]]:
    positions = range(len(expr.args)) if expr.op == "name" else (1,) if expr.op == "sum" else ()
    for at in (each for each in positions if expr.args[each].key in INDICES):
        yield from ((expr.with_arg(at, other), INDEX) for other in letters.indices if other.key != expr.args[at].key)


def _powers(expr: Expr, parent: Expr, letters: Letters) -> Iterator[tuple[Expr, str]]:
    op, base = expr.op, expr.args[0] if expr.args else expr
    if op == "inv":
        yield from ((base, INVERSE), (Expr("power", (base, Expr("neg", [number(2)]))), POWER))
    elif op == "sqrt":
        yield base, POWER
    elif op == "div":
        yield expr.with_args(expr.args[::-1]), INVERSE
    elif op == "power":
        exponent = expr.args[1]
        yield from ((expr.with_arg(1, _toggled("neg", exponent)), INVERSE), (base, POWER), (Expr("inv", [base]), POWER))
        if exponent.op == "number" and exponent.text.isdigit():
            yield from (
                (expr.with_arg(1, number(value)), POWER)
                for value in {int(exponent.text) + 1, int(exponent.text) - 1, 2, 4} - {0, 1}
            )
    bracketed = op in ("add", "mul", "div") and parent.op in ("mul", "dot", "sum", "moment")
    if (op in ("name", "call", "norm") or bracketed or (op == "add" and parent.op == "add")) and parent.op not in (
        "inv",
        "power",
        "transpose",
    ):
        yield Expr("power", (expr, number(2))), POWER
        if letters.is_array(expr):
            yield Expr("inv", [expr]), INVERSE
        elif op != "call":
            yield Expr("sqrt", [expr]), POWER


def _with_power_moved(expr: Expr) -> Iterator[Expr]:
    """Into or out of a sum or a mean."""
    inner = expr.args[0] if expr.args else expr
    if {expr.op, inner.op} in ({"power", "sum"}, {"power", "moment"}):
        yield inner.with_arg(0, expr.with_arg(0, inner.args[0]))
    elif expr.op == "inv" and inner.op == "add":
        yield inner.with_args([_inverted(term) for term in inner.args])
    elif expr.op == "add" and len(expr.args) == 2 and inner.op == "inv":
        yield Expr("inv", [expr.with_args([_inverted(term) for term in expr.args])])
    elif expr.op == "add" and len(expr.args) == 2 and inner.op == "power":
        negative = expr.args[1].op == "neg"
        second = _toggled("neg", expr.args[1]) if negative else expr.args[1]
        if second.op == "power" and second.args[1].key == inner.args[1].key:
            yield inner.with_arg(
                0, Expr("add", (inner.args[0], Expr("neg", second.args[:1]) if negative else second.args[0]))
            )


def _inverted(term: Expr) -> Expr:
    return term.with_arg(0, _inverted(term.args[0])) if term.op == "neg" else _toggled("inv", term)


def _numbers(expr: Expr) -> Iterator[tuple[Expr, str]]:
    if expr.op == "number" and expr.text.isdigit() and not expr.is_zero:
        value = int(expr.text)
        nearby = dict.fromkeys((value + 1, value - 1, 2 * value, value // 2, value + 2, 3 * value))
        yield from ((number(each), FACTOR) for each in nearby if each > 0)


def _scalings(expr: Expr, parent: Expr, letters: Letters) -> Iterator[tuple[Expr, tuple[Expr, Expr]]]:
    if expr.op == "mul":
        for at, factor in enumerate(expr.args):
            if not letters.is_array(factor):
                yield joined("mul", (*expr.args[:at], *expr.args[at + 1 :])), (_ONE, factor)
    if parent.op in ("relation", "add", "neg", "law", "row", "sum", "integral") and expr.op not in ("neg", "number"):
        for factor in (_TWO, *(each for each in letters.others if each.op == "name" and not letters.is_array(each))):
            yield Expr("mul", (factor, *expr.factors)), (factor, _ONE)
            yield Expr("div", (expr, factor)), (_ONE, factor)


def _sizes(expr: Expr, parent: Expr, letters: Letters) -> Iterator[tuple[Expr, str]]:
    if expr.op == "add" and expr.keys and expr.keys <= SIZES and expr.ops <= {"add", "neg", "name", "number"}:
        for at in range(1, len(expr.args)):
            yield joined("add", (*expr.args[:at], *expr.args[at + 1 :])), DEGREES
    if (
        expr.keys
        and expr.keys <= SIZES
        and expr.op in ("name", "add")
        and parent.op in ("div", "mul", "law", "relation")
    ):
        for less in (number(1), *(other for other in letters.others if other.key in SIZES - expr.keys)):
            yield Expr("add", (*expr.terms, Expr("neg", [less]))), DEGREES


def _is_mistakable(name: Expr, other: Expr) -> bool:
    """X_k may well equal X, and an estimate its target, for a reason that was not read."""
    if name.text == other.text and [each.key for each in name.args] == [each.key for each in other.args[::-1]]:
        return False  # entries of a matrix that may be symmetric
    alike = name.text == other.text and (len(name.args) == len(other.args) or name.text in SIZES)
    sizes = name.text in SIZES or other.text not in SIZES
    return name.key != other.key and sizes and (name.letter != other.letter or alike)
