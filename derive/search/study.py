"""What to learn about a letter when it is first met."""

from __future__ import annotations

from collections.abc import Callable
from itertools import islice
from typing import TYPE_CHECKING

from derive.kernel.lemmas import laws, matrices, order
from derive.kernel.lemmas.blocks import deleted_row, kron_of_selector
from derive.kernel.letters import kron_sides, ones, place
from derive.kernel.polynomials import Letter, heft
from derive.search import determinants, inverses, pairs, powers, ranks
from derive.search.equations import OPAQUE
from derive.search.forms import common_start
from derive.search.partitions import complete_partition
from derive.search.rewriting import step_on

if TYPE_CHECKING:
    from derive.search.knowledge import Knowledge

STUDY_EFFORT = 3


def meet(s: Knowledge, letter: Letter, *, again: bool = False) -> None:
    if letter.kind in ("diagonal", "sum"):
        s.notice_subscript(place(letter.data))
    settled, before = False, s.studying
    s.studying = letter
    try:
        with s.at_effort(min(s.effort, STUDY_EFFORT) if again else STUDY_EFFORT):
            replaced = letter.args and letter.kind not in OPAQUE and reduce_arguments(s, letter)
            settled = bool(replaced) or letter.kind not in _METHODS or _METHODS[letter.kind](s, letter) is not False
    finally:
        s.studying = before
        if not settled:
            s.unsettled.append(letter)


def reduce_arguments(s: Knowledge, letter: Letter) -> bool:
    """Replace the letter by the same function of its reduced arguments; whether that was done."""
    if step_on(s, next(iter(letter.poly.terms)), letter.shape):
        return True
    zeros = [s.excess(arg) for arg in letter.args]
    if not any(zeros):
        return False
    zero = s.attempt(matrices.congruence, s.k, letter, zeros)
    if zero is None or not zero.poly:
        return False
    s.define(letter, zero)
    return letter.T not in [word[0] for _, word in zero.poly.terms if len(word) == 1 and letter.T is not letter]


def _symbol(s: Knowledge, letter: Letter) -> None:
    if letter.data[0].positive:
        s.record(order.sign_of_letter(letter))


def _size(s: Knowledge, letter: Letter) -> None:
    s.record(order.sign_of_letter(letter))
    if letter.points:
        s.record(s.attempt(order.end_of_range, s.k, letter))


def _pi(s: Knowledge, letter: Letter) -> None:
    for upper in (False, True):
        s.record(order.bounds_of_pi(letter, upper=upper))


def _covariance(s: Knowledge, letter: Letter) -> bool:
    left, right = letter.args
    if left != right:
        with s.at_effort(0):
            return s.define(letter, s.attempt(laws.independent_are_uncorrelated, s.k, left, right))
    s.record(order.sign_of_letter(letter))
    return True


def _mean(s: Knowledge, letter: Letter) -> bool:
    """A higher moment may reduce once normality or independence is known."""
    if letter.args[0].letter in letter.args[0].random:
        return True
    zero = s.attempt(matrices.congruence, s.k, letter, [None])
    return bool(zero and zero.poly) and s.define(letter, zero)


def _others(s: Knowledge, letter: Letter) -> None:
    for which in range(4):
        if zero := s.attempt(deleted_row, s.k, letter.shape[0], letter.data, which):
            s.add(
                zero,
                max((key for key in zero.poly.terms if any(letter in x.spelling for x in key[0] + key[1])), key=heft),
            )


def _diagonal(s: Knowledge, letter: Letter) -> None:
    if column := ones(letter.shape[0]).letter:
        pairs.add_rule(s, (letter, column))
        pairs.add_rule(s, (column.T, letter))


def _kron(s: Knowledge, letter: Letter) -> None:
    for side in (letter, letter.T):
        left, right = kron_sides(side)
        for start, rest in islice(common_start(left), 1):
            if (head := start.letter) and head.kind == "selector" and head is head.base:
                s.define(side, s.attempt(kron_of_selector, s.k, head, rest, right))
                return


_METHODS: dict[str, Callable[[Knowledge, Letter], bool | None]] = {
    "symbol": _symbol,
    "size": _size,
    "pi": _pi,
    "covariance": _covariance,
    "mean": _mean,
    "kron": _kron,
    "others": _others,
    "diagonal": _diagonal,
    "selector": complete_partition,
    "inverse": inverses.study,
    "root": powers.study_root,
    "log": powers.study_log,
    "exp": powers.study_exp,
    "power": powers.study_power,
    "det": determinants.study,
    "rank": ranks.study,
}
