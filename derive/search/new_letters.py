"""What to learn about a letter when it is first met."""

from derive.kernel.letters import KINDS, sizes_in
from derive.kernel.polynomials import Letter
from derive.kernel.rules import congruence, declared_sign, end_of_range
from derive.search.base import Search
from derive.search.groebner.rewriting import step_on
from derive.search.hooks import NEW_LETTER, OPAQUE
from derive.search.matching import rewritten_by_matching
from derive.terms.sizes import place

EFFORT = 3


def consider(s: Search, letter: Letter, *, again: bool = False) -> None:
    if letter.args and KINDS[letter.kind].role == "binder":
        s.notice_subscript(place(letter.data))
    settled, before, effort = False, s.basis.introducing, s.effort
    s.basis.introducing, s.effort = letter, min(effort, EFFORT) if again else EFFORT
    try:
        replaced = letter.args and letter.kind not in OPAQUE and _reduce_arguments(s, letter)
        replaced = replaced or rewritten_by_matching(s, letter)
        settled = bool(replaced) or NEW_LETTER.first(s, letter, key=letter.kind) is not False
    finally:
        s.basis.introducing, s.effort = before, effort
        if not settled:
            s.basis.unsettled.append(letter)


def _reduce_arguments(s: Search, letter: Letter) -> bool:
    """Replace the letter by the same function of its reduced arguments; whether that was done."""
    if step_on(s, next(iter(letter.poly.terms)), letter.shape):
        return True
    zeros = [s.reduction(arg) for arg in letter.args]
    if not any(zeros):
        return False
    zero = s.attempt(congruence, s.k, letter, zeros)
    if zero is None or not zero.poly:
        return False
    s.define(letter, zero)
    return letter.T not in [word[0] for _, word in zero.poly.terms if len(word) == 1 and letter.T is not letter]


@NEW_LETTER("symbol")
def _symbol(s: Search, letter: Letter) -> None:
    if letter.data[0].positive:
        s.record(declared_sign(letter))
    for position in sizes_in(letter.data):
        s.notice_subscript(position)


@NEW_LETTER("size")
def _size(s: Search, letter: Letter) -> None:
    s.record(declared_sign(letter))
    for position in getattr(letter.data.symbol, "positions", ()):
        s.notice_subscript(position)
    if not letter.data.is_length:
        s.record(s.attempt(end_of_range, s.k, letter))
