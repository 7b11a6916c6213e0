"""The chain between two equal terms: work from both ends until they meet."""

from __future__ import annotations

from itertools import pairwise

from derive.narrate.exploring import LONGEST_LINE, Exploration, Reached, rules
from derive.narrate.moves import Line, Setting, burden, length
from derive.terms.nodes import Term

LONGEST_CHAIN = 24
_ROOM = 35  # a line that is much longer than both ends explains nothing
_SECOND_THOUGHTS = 25  # more lines to look at once the ends have met, for a better chain
_BACKWARDS = 1.2  # a line from the right end is read against its rule, which is a little harder
UNEXPLAINED = ("simplify",)


def chain(setting: Setting, left: Term, right: Term) -> list[Line]:
    """The lines after `left`, of which the last is `right` as it was written."""
    if max(length(left), length(right)) > LONGEST_LINE:
        return [Line(right, UNEXPLAINED)]
    ahead, behind = Exploration(left, rules(setting, left, right)), Exploration(right, rules(setting, right, left))
    met = [each for each in ahead.lines if each in behind.lines]
    turns = 0 if met else _SECOND_THOUGHTS
    while turns and (new := [each for each in (ahead.advance(), behind.advance()) if each is not None]):
        met += [each for each in new if each in ahead.lines and each in behind.lines]
        turns -= bool(met)
    best = min(met, key=lambda each: ahead.lines[each].cost + _BACKWARDS * behind.lines[each].cost, default=None)
    lines = [] if best is None else _forwards(ahead.lines[best]) + _backwards(behind.lines[best])
    room = _ROOM + 2 * (length(left) + length(right))
    if best is None or len(lines) > LONGEST_CHAIN or any(length(line.term) > room for line in lines):
        near, far = (min(side.lines.values(), key=lambda x: burden(x.term) + 2 * x.cost) for side in (ahead, behind))
        lines = [*_forwards(near), Line(far.term, UNEXPLAINED), *_backwards(far)]
    return [*lines[:-1], Line(right, lines[-1].why if lines else ("rearrange",))]


def _forwards(end: Reached) -> list[Line]:
    moves = [line.move for line in end.path if line.move]
    return [line for move in moves for line in (move.via, Line(move.term, move.why)) if line]


def _backwards(end: Reached) -> list[Line]:
    lines = []
    for line, before in pairwise(reversed(end.path)):
        assert line.move is not None
        why = line.move.back or line.move.why
        if line.move.via:
            lines.append(Line(line.move.via.term, why))
            why = ("collect terms",)
        lines.append(Line(before.term, why))
    return lines
