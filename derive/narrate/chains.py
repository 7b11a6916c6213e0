"""The chain between two equal terms: work from both ends until they meet."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from itertools import pairwise, product

from derive.narrate.asides import Asides
from derive.narrate.exploring import LONGEST_LINE, Exploration, Reached, rules
from derive.narrate.gaps import UNEXPLAINED, by_multiplying, grounds
from derive.narrate.indices import without_reuse
from derive.narrate.moves import Line, Setting, burden, length
from derive.narrate.routine import Routine
from derive.narrate.shortening import LONGEST_CHAIN, price, returns, shortened
from derive.terms.nodes import Term

_PLAIN_BUDGET, _BUDGET = 900, 2000  # the total length of the lines to look at from each end
_SHORT = 8  # a chain of the plain rules with no more lines needs no side calculation
_ROOM = 35  # a line that is much longer than both ends explains nothing
_SECOND_THOUGHTS = 20  # more lines to look at once the ends have met, for a better chain
_BACKWARDS = 1.2  # a line from the right end is read against its rule, which is a little harder
_TRIED = 3


def chain(setting: Setting, left: Term, right: Term) -> list[Line]:
    """The lines after `left`, of which the last is `right` as it was written."""
    if max(length(left), length(right)) > LONGEST_LINE:
        return [Line(right, UNEXPLAINED)]
    routine, room = Routine(setting, (left, right)), _ROOM + 2 * (length(left) + length(right))

    def cheapest(options: list[list[Line]]) -> list[Line] | None:
        options = sorted(options, key=lambda lines: price(left, lines))[:_TRIED]
        options = [shortened(setting, routine, left, lines) for lines in options]
        fitting = [x for x in options if len(x) <= LONGEST_CHAIN and all(length(line.term) <= room for line in x)]
        return min(fitting, key=lambda lines: price(left, lines), default=None)

    plain = Meeting(routine, *(Exploration(a, rules(setting, a, b), _PLAIN_BUDGET) for a, b in _both(left, right)))
    options = list(plain.chains())
    lines = cheapest(options)
    if lines is None or sum(line.weight for line in lines) > _SHORT or returns([left, *(x.term for x in lines)]):
        sides = (Exploration(a, rules(setting, a, b, Asides(setting, a, b)), _BUDGET) for a, b in _both(left, right))
        meeting = Meeting(routine, *sides)
        lines = cheapest([*options, *meeting.chains()])
        if lines is None:
            lines = cheapest([*meeting.leaps(setting), *plain.leaps(setting)])
        if lines is None:
            lines = [Line(right, grounds(setting, left, right))]
    lines = [line._replace(term=without_reuse(setting, line.term)) for line in lines]
    return [*lines[:-1], Line(right, lines[-1].why if lines else ("rearrange",))]


def _both(left: Term, right: Term) -> tuple[tuple[Term, Term], ...]:
    return (left, right), (right, left)


class Meeting:
    """Two explorations, taken on until they reach one line, or lines that routine algebra joins."""

    def __init__(self, routine: Routine, ahead: Exploration, behind: Exploration) -> None:
        self._routine, self._sides = routine, (ahead, behind)
        self._sketched: tuple[dict[Hashable, list[Reached]], ...] = ({}, {})
        self._met: list[Hashable] = []
        self._is_near = False
        for side in (0, 1):
            self._note(side, next(iter(self._sides[side].lines)))
        turns = 0 if self._met else _SECOND_THOUGHTS
        while turns and [self._note(k, new) for k in (0, 1) if (new := self._sides[k].advance()) is not None]:
            turns -= bool(self._met) or self._is_near

    def _note(self, side: int, new: Hashable) -> Hashable:
        line = self._sides[side].lines[new]
        sketch = self._routine.widest(line.term)
        self._sketched[side].setdefault(sketch, []).append(line)
        self._is_near |= sketch in self._sketched[1 - side]
        self._met += [new] * (new in self._sides[1 - side].lines)
        return new

    def chains(self) -> Iterator[list[Line]]:
        ahead, behind = self._sides
        exact = [(ahead.lines[each], behind.lines[each]) for each in self._met]
        for near, far in sorted(exact, key=_cost)[:_TRIED]:
            yield _forwards(near) + _backwards(far)
        mine, theirs = self._sketched
        close = [pair for sketch, lines in mine.items() for pair in product(lines, theirs.get(sketch, ()))]
        in_place = [(a, b) for a, b in close if self._routine.in_place(a.term) == self._routine.in_place(b.term)]
        for near, far in dict.fromkeys([*sorted(in_place, key=_cost)[:1], *sorted(close, key=_cost)[:2]]):
            yield _forwards(near) + self._routine.between(near.term, far.term) + _backwards(far)

    def leaps(self, setting: Setting) -> Iterator[list[Line]]:
        ahead, behind = (sorted(side.lines.values(), key=lambda x: burden(x.term) + 2 * x.cost) for side in self._sides)
        for near, far in product(ahead[:12], behind[:6]):
            for lines in by_multiplying(near.term, far.term):
                yield _forwards(near) + lines + _backwards(far)
            for lines in by_multiplying(far.term, near.term):
                yield _forwards(near) + _reversed(far.term, lines) + _backwards(far)
        near, far = ahead[0], behind[0]
        yield [*_forwards(near), Line(far.term, grounds(setting, near.term, far.term)), *_backwards(far)]


def _cost(pair: tuple[Reached, Reached]) -> float:
    return pair[0].cost + _BACKWARDS * pair[1].cost


def _reversed(start: Term, lines: list[Line]) -> list[Line]:
    opposite = {"the inverse cancels": "insert a matrix and its inverse"}
    opposite |= {back: why for why, back in opposite.items()}
    terms = [start, *(line.term for line in lines[:-1])]
    whys = [tuple(opposite.get(x, x) if isinstance(x, str) else x for x in line.why) for line in lines]
    return [Line(term, why) for term, why in zip(terms[::-1], whys[::-1], strict=True)]


def _forwards(end: Reached) -> list[Line]:
    moves = [line.move for line in end.path if line.move]
    return [line for move in moves for line in (move.via, Line(move.term, move.why, move.weight)) if line]


def _backwards(end: Reached) -> list[Line]:
    lines = []
    for line, before in pairwise(reversed(end.path)):
        assert line.move is not None
        why = line.move.back or line.move.why
        if line.move.via:
            lines.append(Line(line.move.via.term, why))
            why = ("collect terms",) if line.move.back else line.move.via.why
        lines.append(Line(before.term, why, _BACKWARDS * line.move.weight))
    return lines
