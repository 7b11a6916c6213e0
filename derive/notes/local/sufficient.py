"""Statements from which a step follows: between the terms of its sums, its two objectives, or its two events."""

from __future__ import annotations

from collections.abc import Iterator

from derive.notes.local.expressions import PROBABILITIES, Expr, joined, less, number, relation
from derive.notes.local.unfolding import core

_COUNTS = frozenset(("n", "N", "m", "M", "T", "pi"))
_FLIPPED = {"ge": "le", "gt": "lt"}
Gap = tuple[Expr, str]  # a term, and how 0 compares with it


def sufficient(goal: Expr) -> Iterator[Expr]:
    if goal.op != "relation" or goal.text != "eq":
        return
    left, right = goal.args
    if (left.op, left.text) == (right.op, right.text) == ("call", "binds"):
        yield from _of_objectives(left, right)
    elif (inner := core(goal)[0]).args[0].op == inner.args[1].op == "opaque":
        yield from _of_events(*inner.args)
    else:
        yield from _termwise(goal)


def _termwise(goal: Expr) -> Iterator[Expr]:
    """Within one group, where each has a size of its own."""
    totals = [part for part in goal.parts if part.op == "sum"]
    outer = next((each for each in totals if _has_ragged_sum(each)), None)
    if outer is None:
        return

    def within(part: Expr) -> Expr | None:
        if part.is_zero:
            return part
        if part.op == "sum" and (part.text, repr(part.args[1:])) == (outer.text, repr(outer.args[1:])):
            return part.args[0]
        inner = list(map(within, part.args)) if part.op in ("relation", "add", "neg") else [None]
        if part.op == "mul" and all(each.op == "number" for each in part.args[:-1]):
            inner = [*part.args[:-1], within(part.args[-1])]
        return None if None in inner else part.with_args(list(filter(None, inner)))

    yield from filter(None, [within(goal)])


def _has_ragged_sum(total: Expr) -> bool:
    inner = (part for part in total.args[0].parts if part.op == "sum")
    return any(total.args[1].key in limit.letters for each in inner for limit in each.args[2:])


def _of_objectives(left: Expr, right: Expr) -> Iterator[Expr]:
    (kind, _, domain), (other_kind, _, other_domain) = (side.args[0].text.partition(" ") for side in (left, right))
    variables = {atom.letter for each in left.args[0].args for atom in each.atoms}
    if domain != other_domain or not {kind, other_kind} <= {"argmin", "argmax"} or not variables:
        return
    (one, falls), (other, also_falls) = (_bare(side.args[1], variables, whole=True) for side in (left, right))
    if (falls != also_falls) != (kind != other_kind):
        other = Expr("neg", [other])
    yield relation("eq", one, other)
    logged = [any(part.text == "log" for part in each.parts) for each in (one, other)]
    if logged[0] != logged[1] and kind == other_kind and not (falls or also_falls):
        yield relation(
            "eq",
            *(each if has else Expr("apply", [each], "log") for each, has in zip((one, other), logged, strict=True)),
        )


def _bare(objective: Expr, variables: set[str], whole: bool) -> tuple[Expr, bool]:
    """Without what cannot move its optimum, and whether that turned it over. Only the `whole` of it may lose a log."""

    def varies(part: Expr) -> bool:
        return any(each.op == "name" and each.letter in variables for each in part.walk())

    op, args = objective.op, objective.args
    if op == "add":
        # A letter that stands nowhere beside the variable may be a name for some function of it.
        known = _COUNTS.union(*(each.letters for each in args if varies(each)))
        kept = [each for each in args if varies(each) or not each.letters <= known]
        return _bare(kept[0], variables, whole) if len(kept) == 1 else (joined("add", kept), False)
    if op == "neg" or (op == "sum" and not any(map(varies, args[1:]))):
        inner, falls = _bare(args[0], variables, whole and op == "neg")
        return (inner, not falls) if op == "neg" else (objective.with_arg(0, inner), falls)
    if op in ("mul", "dot", "div"):
        kept = [each for each in args if varies(each) or not _is_positive(each)]
        if len(kept) == 1 and (op != "div" or kept[0] is args[0]):
            return _bare(kept[0], variables, whole)
        return joined("mul", kept) if op == "mul" else objective, False
    if whole and op == "apply" and objective.text in ("log", "exp"):
        return _bare(args[0], variables, whole)
    return objective, False


def _is_positive(factor: Expr) -> bool:
    """And the same for every observation."""
    if factor.op == "call":
        return factor.args[0].key in PROBABILITIES and factor.letters.isdisjoint("ijt")
    if factor.op in ("mul", "div", "sqrt", "inv", "power"):
        return all(map(_is_positive, factor.args[: 1 if factor.op == "power" else None]))
    return factor.key in (*_COUNTS, "sigma") or (factor.op == "number" and not factor.is_zero)


def _of_events(left: Expr, right: Expr) -> Iterator[Expr]:
    """Each inequality of one is a positive multiple of an inequality of the other."""
    ones, others = _gaps(left), _gaps(right)
    for matched in (others, others[::-1])[: len(others)] if ones and len(ones) == len(others) else ():
        pairs = list(zip(ones, matched, strict=True))
        parts = [each for (one, _), (other, _) in pairs for each in _multiples(one, other)]
        if len(parts) == 2 * len(pairs) and all(one[1] == other[1] for one, other in pairs):
            yield Expr("all", parts)


def _gaps(event: Expr) -> list[Gap]:
    kind, *signs = event.text.split() or [""]
    if kind != "relation" or not set(signs) <= {"le", "lt", *_FLIPPED} or len(signs) != len(event.args) - 1:
        return []
    steps = zip(event.args, event.args[1:], signs, strict=False)
    return [(less(a, b), _FLIPPED[sign]) if sign in _FLIPPED else (less(b, a), sign) for a, b, sign in steps]


def _multiples(one: Expr, other: Expr) -> list[Expr]:
    """By their slopes in a letter that is in no divisor."""
    divisors = [part.args[-1] for each in (one, other) for part in each.parts if part.op in ("div", "inv", "sqrt")]
    shared = (one.keys & other.keys).difference(*(each.letters for each in divisors))
    for letter in [atom.key for atom in reversed(one.atoms) if atom.key in shared and atom.op == "name"][:1]:
        a, b = (less(*(each.substituted({letter: number(at)}) for at in (1, 0))) for each in (one, other))
        equal = relation("eq", Expr("mul", (b, one)), Expr("mul", (a, other)))
        return [equal, relation("gt", Expr("mul", (a, b)), number(0))]
    return []
