"""Cutting a chain down: detours go, and neighbouring lines are joined until it fits on a board."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from math import inf

from derive.narrate.asides import is_whole
from derive.narrate.definitions import exchanged, is_by_definition, names_in
from derive.narrate.forms import key, parts_of
from derive.narrate.gaps import CHECK, FOLLOWS, UNEXPLAINED, difference
from derive.narrate.moves import Line, Reason, Setting, factors_in, has_binder, length, listed
from derive.narrate.routine import Routine
from derive.terms.nodes import Term
from derive.terms.registry import BINDERS
from derive.terms.statements import Eq

LONGEST_CHAIN = 12
_ROUTINE = 3.2  # in lines: three lines of bookkeeping are shown, and four are joined
_ASIDE = 4.5
_LONGEST_ASIDE = 20
_LARGEST_SHARE = 0.65  # of a line, that a side calculation may be about
_MOST_JOINED = 3
_BRIEF = 6  # a chain with no more lines is shown in full
_LEAPS = {UNEXPLAINED[0]: 40, FOLLOWS: 20, CHECK: 8}


def returns(terms: Sequence[Term]) -> int:
    """How often a name goes and comes back."""
    shown = [set(names_in(term)) for term in terms]
    return sum(sum(there for there, _ in groupby(name in each for each in shown)) - 1 for name in set().union(*shown))


def price(left: Term, lines: Sequence[Line]) -> float:
    """What a chain asks of its reader."""
    terms = [left, *(line.term for line in lines)]
    nested = sum(f.op in BINDERS and has_binder(f.args[0]) for term in terms[1:-1] for f in factors_in(term))
    leaps = sum(_LEAPS.get(piece, 0) for line in lines for piece in line.why if isinstance(piece, str))
    return sum(line.weight + length(line.term) / 12 for line in lines) + 4 * returns(terms) + 2 * nested + leaps


def shortened(setting: Setting, routine: Routine, left: Term, lines: Sequence[Line]) -> list[Line]:
    terms = [left, *(line.term for line in lines)]

    def joins(start: int, stop: int) -> Iterator[tuple[float, Reason | None]]:
        """None stands for the reason of routine algebra, which takes a while to find."""
        run = lines[start:stop]
        if len(run) == 1:
            yield run[0].weight, run[0].why
        elif all(is_by_definition(line.why) for line in run):
            yield (
                len(run) + 0.5 - bool(returns(terms[start : stop + 1])) * len(run),
                exchanged(terms[start], terms[stop]),
            )
        elif len(lines) > _BRIEF and not any(piece in _LEAPS for line in run for piece in line.why):
            whys = list(dict.fromkeys(line.why for line in run))
            if len(whys) <= _MOST_JOINED:
                yield sum(line.weight for line in run) + 3 * (len(whys) - 1) ** 2, listed(whys)
            if routine.in_place(terms[start]) == routine.in_place(terms[stop]):
                yield _ROUTINE + max(0, len(run) - 4) / 2, None
            elif len(run) > 2 and (aside := _aside(setting, terms[start], terms[stop])):
                yield _ASIDE, aside

    @cache
    def cheapest_join(start: int, stop: int) -> tuple[float, Reason | None]:
        return min(joins(start, stop), key=lambda each: each[0], default=(inf, None))

    @cache
    def best(start: int, room: int) -> tuple[float, tuple[tuple[int, int], ...]]:
        start = max(k for k, term in enumerate(terms) if key(term) == key(terms[start]))
        if start == len(lines) or not room:
            return 0 if start == len(lines) else inf, ()
        options = []
        for stop in range(start + 1, len(terms)):
            if (cost := cheapest_join(start, stop)[0]) < inf:
                rest, spans = best(stop, room - 1)
                options.append((cost + length(terms[stop]) / 24 + rest, ((start, stop), *spans)))
        return min(options)

    cost, spans = best(0, LONGEST_CHAIN)
    if cost == inf or not spans:
        return list(lines)
    found = [(terms[a], terms[b], *cheapest_join(a, b)) for a, b in spans]
    return [Line(after, why or routine.reason(before, after), weight) for before, after, weight, why in found]


def _aside(setting: Setting, before: Term, after: Term) -> Reason | None:
    old, new = difference(before, after)
    if length(old) + length(new) > _LONGEST_ASIDE or is_whole(before, old) or is_whole(after, new):
        return None
    if max(length(old) / length(before), length(new) / length(after)) > _LARGEST_SHARE:
        return None
    return (Eq(old, new) if parts_of(old) else Eq(new, old),) if setting.equal(old, new) else None
