"""Finds the general entry that written dots stand for. Written entries that do not fit it are kept as they are."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from derive.notes.syntax.grammar import DOTS, Syntax
from derive.notes.syntax.tokens import Unread

MAX_WRITTEN = 12  # entries before the dots that are searched for a pattern


def is_dots(item: Syntax) -> bool:
    if item.kind in ("row", "product"):
        return all(arg == DOTS or arg.kind == "sign" for arg in item.args)
    return item == DOTS or (item.kind == "minus" and item.args[0] == DOTS)


def collapsed(items: Sequence[Syntax], counter: str) -> tuple[list[Syntax], str | None]:
    """The items with the dots, and the entries that they continue, as one `run`; and any doubt about that.

    A run has args (general entry, first, last), and its text is the name that counts in the general entry.
    """
    places = [at for at, item in enumerate(items) if is_dots(item)]
    if not places:
        return list(items), None
    before, after = list(items[: places[0]]), list(items[places[-1] + 1 :])
    if not before or not after or places[-1] - places[0] >= len(places):
        raise Unread("dots need written entries before and after them")
    variable = Syntax("name", text=counter)
    for written, last in ((before, after[0]), (list(map(_split_subscripts, before)), _split_subscripts(after[0]))):
        if found := _run(written, last, variable):
            kept, run, is_plain = found
            return [*before[:kept], run, *after[1:]], None if is_plain else "the dots follow no plain pattern"
    raise Unread("the entries around the dots fit no general entry")


def _run(written: list[Syntax], last: Syntax, variable: Syntax) -> tuple[int, Syntax, bool] | None:
    """How many written entries come before the run, the run, and whether its pattern is plain."""
    for distance, partner in enumerate(reversed(written[-MAX_WRITTEN:])):
        pairs = set(differences(partner, last))
        if len(pairs) != 1:
            continue
        start, end = pairs.pop()
        if start.kind != "number" or not start.text.isdigit():
            continue
        general, first = _general(partner, last, variable), int(start.text) + distance + 1
        kept = len(written)
        while kept and first and _instance(general, variable, first - 1) == written[kept - 1]:
            kept, first = kept - 1, first - 1
        skips = kept and _differ_by_number(written[kept - 1], general, variable)
        alternates = kept == len(written) and (written[-1].kind == "minus") != (last.kind == "minus")
        run = Syntax("run", (general, Syntax("number", text=str(first)), end), variable.text)
        return kept, run, not (skips or alternates)
    return None


def differences(first: Syntax, second: Syntax) -> Iterator[tuple[Syntax, Syntax]]:
    if _alike(first, second):
        for one, other in zip(first.args, second.args, strict=True):
            yield from differences(one, other)
    else:
        yield first, second


def _alike(first: Syntax, second: Syntax) -> bool:
    return (first.kind, first.text, len(first.args)) == (second.kind, second.text, len(second.args))


def _general(first: Syntax, second: Syntax, variable: Syntax) -> Syntax:
    if not _alike(first, second):
        return variable
    return first.changed(args=tuple(_general(a, b, variable) for a, b in zip(first.args, second.args, strict=True)))


def _instance(general: Syntax, variable: Syntax, value: int) -> Syntax:
    if general == variable:
        return Syntax("number", text=str(value))
    return general.changed(args=tuple(_instance(arg, variable, value) for arg in general.args))


def _differ_by_number(item: Syntax, general: Syntax, variable: Syntax) -> bool:
    """Whether the item is the general entry at some number, so that the entries may not go up in ones."""
    pairs = set(differences(item, general))
    return len(pairs) == 1 and all(one.kind == "number" and other == variable for one, other in pairs)


def places(script: Syntax) -> tuple[Syntax, ...]:
    """The two subscripts in `i,j`, `ij`, `i1` or `12`, or else the one."""
    if script.kind == "number" and len(script.text) == 2:
        return tuple(Syntax("number", text=digit) for digit in script.text)
    return script.args if script.kind in ("list", "product") else (script,)


def _split_subscripts(item: Syntax) -> Syntax:
    if item.kind == "sub" and len(parts := places(item.args[1])) == 2:
        return item.changed(args=(item.args[0], Syntax("list", parts, ",")))
    return item.changed(args=tuple(map(_split_subscripts, item.args)))
