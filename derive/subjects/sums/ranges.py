"""Rules that change the range of a sum, and that settle comparisons of indices."""

from derive.kernel.context import Context, Unproved
from derive.kernel.facts import Claim, Fact, rule, subject
from derive.kernel.letters import generic_point, is_generic
from derive.kernel.polynomials import Letter, Poly, added, constant, monomial, multiplied, require, sized
from derive.subjects.sums.indicators import INDICATORS, solutions
from derive.subjects.sums.members import as_delta
from derive.subjects.sums.moving import all_moved
from derive.subjects.sums.totals import summand, total
from derive.terms.nodes import Symbol
from derive.terms.sizes import Size, place


def _over(k: Context, letter: Letter, before: Size, count: Size) -> Poly:
    """The sum of this many of the letter's terms, after so many. A term has a value at any position."""
    require(letter.kind == "sum" and letter is letter.base, "the letter must be a sum")
    if count.number is not None:
        require(count.number >= 0, "a number of terms")
        return added(letter.shape, (summand(k, letter, before + step + 1) for step in range(count.number)))
    point = generic_point(count, letter.points | before.indices)
    return total(k, point, summand(k, letter, before + place(point)))


def _between(k: Context, letter: Letter, start: Size, steps: int) -> Poly:
    """The terms after `start` up to `start + steps`; or less those, going back."""
    return _over(k, letter, start + min(steps, 0), Size.of(abs(steps))) * (1 if steps > 0 else -1)


@rule
def sum_shifted(k: Context, letter: Letter, before: int, after: int) -> Claim:
    """A sum is that over a range whose ends are a few places away, with the terms between the ends put right."""
    count = letter.data.count
    k.need_at_least(count)  # the letter may come from a branch in which more is known of its range
    inner = _over(k, letter, Size.of(before), count + after - before)
    return "zero", letter.poly - inner - _between(k, letter, Size.of(0), before) + _between(k, letter, count, after)


@rule
def sum_recounted(k: Context, letter: Letter, count: Size) -> Claim:
    """A sum is the same over a range of equal length."""
    k.need_equal(sized(letter.data.count), sized(count))
    return "zero", letter.poly - _over(k, letter, Size.of(0), count)


@rule
def sum_split(k: Context, letter: Letter, head: Size) -> Claim:
    """A sum is that of its first terms plus that of the rest."""
    return "zero", letter.poly - _over(k, letter, Size.of(0), head) - _over(k, letter, head, letter.data.count - head)


@rule
def at_position(k: Context, zero: Fact, point: Symbol, position: Size) -> Claim:
    """What is 0 at every position of a range is 0 at any one."""
    require(is_generic(point), "the point must be arbitrary")
    k.need_at_least(position, 1)
    k.need_at_least(point.count - position)
    return "zero", all_moved(k, subject(zero, "zero"), {point: position})


@rule
def comparison_holds(k: Context, letter: Letter, *, truth: bool) -> Claim:
    """A comparison counts 1 where it holds, and 0 where it does not."""
    require(letter.kind in INDICATORS, "the letter must be a comparison")
    gap = sized(letter.data)
    if letter.kind == "delta":
        k.need("zero" if truth else "injective", gap)
    else:
        k.need("semidefinite", gap if truth else -gap - 1)
    return "zero", letter.poly - int(truth)


@rule
def comparison_is_bounded(letter: Letter, *, above: bool) -> Claim:
    """A comparison counts between 0 and 1."""
    require(letter.kind in INDICATORS, "the letter must be a comparison")
    return "semidefinite", constant(1) - letter.poly if above else letter.poly


@rule
def beside_comparisons(k: Context, poly: Poly) -> Claim:
    """δ(i − a) P(i) = δ(i − a) P(a), and the square of a comparison is itself."""
    return "zero", poly - added(poly.shape, (_settled(k, term) for term in poly.summands()))


def _settled(k: Context, term: Poly) -> Poly:
    (((mono, word), c),) = term.terms.items()
    tests = [as_delta(k, atom) for atom in mono]
    letters = {test.letter: None for test in tests if test.letter and test.letter.kind in INDICATORS}
    rest = multiplied(test for test in tests if test.letter not in letters) * Poly(term.shape, {((), word): c})
    for letter in (letter for letter in sorted(letters) if letter.kind == "delta"):
        for point, position in list(solutions(letter))[:1]:
            others = rest * monomial(tuple(sorted(x for x in letters if x is not letter)))
            if point in others.points and (there := _moved(k, others, {point: position})) is not None:
                return letter.poly * added(term.shape, (_settled(k, part) for part in there.summands()))
    return rest * monomial(tuple(sorted(letters)))


def _moved(k: Context, poly: Poly, moves: dict[Symbol, Size]) -> Poly | None:
    try:
        there = all_moved(k, poly, moves)
    except Unproved:
        return None
    return there if there.shape == poly.shape else None
