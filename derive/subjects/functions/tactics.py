"""What is known of the logistic function and tanh, and when to look into the entries of a goal."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, permutations

from derive.kernel.facts import Fact
from derive.kernel.letters import is_generic
from derive.kernel.polynomials import Letter, Poly, constant
from derive.search.base import Search
from derive.search.escalation import Goal
from derive.search.hooks import EQUALITY, HINT, NEEDS_HINTS, NEW_LETTER, PREPARE, UNFOLDINGS
from derive.search.inference import by, times
from derive.search.state import Part
from derive.subjects.functions import theorems, weights, wholes  # noqa: F401  (they enter their own tactics)
from derive.subjects.functions.entries import equate_arrays, equate_sums, is_array
from derive.subjects.functions.exponentials import BY_EXP, Unfolding, can_unfold, is_negative, unfold
from derive.subjects.moments.theorems import mean_of_definite
from derive.subjects.powers.theorems import exp_is_positive, tangent_to_exp, tangent_to_log
from derive.subjects.sums.rules import term_below_sum
from derive.subjects.sums.totals import BINDING

MAX_ROUNDS = 4  # each goes one layer further out
MAX_POINTS = 4
MAX_EQUATIONS = 8

NEEDS_HINTS.update(BY_EXP)
UNFOLDINGS.update(theorem.name for theorem in BY_EXP.values())

_REFLECTION = {"sigmoid": theorems.sigmoid_reflects, "tanh": theorems.tanh_is_odd}
_BOUNDS = {
    "sigmoid": (theorems.sigmoid_is_positive, theorems.sigmoid_is_below_one),
    "tanh": (theorems.tanh_is_above_minus_one, theorems.tanh_is_below_one),
}
_IN_ORDER = {
    "sigmoid": (theorems.sigmoid_strictly_increases, theorems.sigmoid_increases, theorems.sigmoid_slope),
    "tanh": (theorems.tanh_strictly_increases, theorems.tanh_increases, theorems.tanh_slope),
}
_BACK_IN_ORDER = {
    "sigmoid": (theorems.sigmoid_keeps_strict_order, theorems.sigmoid_keeps_order),
    "tanh": (theorems.tanh_keeps_strict_order, theorems.tanh_keeps_order),
}
_CHORDS = {
    "sigmoid": (theorems.sigmoid_chord, theorems.sigmoid_contracts),
    "tanh": (theorems.tanh_chord, theorems.tanh_contracts),
}


class _Tried(Part):
    def __init__(self) -> None:
        self.goals: set[tuple[Poly, int]] = set()  # with the version of the rules


@NEW_LETTER(*BY_EXP)
def _new_squashed(s: Search, letter: Letter) -> bool:
    argument = letter.args[0]
    if not argument or any(inner.kind == "log" for inner in argument.letters):
        return s.define(letter, by(BY_EXP[letter.kind], a=argument))
    if is_negative(argument):
        return s.define(letter, by(_REFLECTION[letter.kind], a=argument))
    above, below = (by(bound, a=argument) for bound in _BOUNDS[letter.kind])
    for sign in (above, below, times(above, below)):
        s.record(sign)
    return True


def _bearing_on(s: Search, poly: Poly) -> frozenset[Letter]:
    """Its letters, and those of the latest equations in its symbols that rest on a hypothesis."""
    symbols = {letter for letter in poly.inside if letter.kind == "symbol"}
    assumed = (rule for rule in s.basis.rules if not rule.fact.uses.isdisjoint(s.k.hypotheses))
    known = [about for rule in assumed if any(map(can_unfold, about := rule.fact.poly.inside))]
    near = [about for about in known if {letter for letter in about if letter.kind == "symbol"} <= symbols]
    return poly.inside.union(*near[-MAX_EQUATIONS:])


def _compare_entries(s: Search, poly: Poly) -> None:
    done: set[Poly] = set()
    for _ in range(MAX_ROUNDS):
        version = s.basis.rules.version
        if poly := s.reduced(poly):
            equate_arrays(s, poly, done)
        if poly := s.reduced(poly):
            equate_sums(s, _bearing_on(s, poly))
        if not poly or version == s.basis.rules.version:
            return


@EQUALITY(turn=5, effort=1)
def _by_entries(s: Search, poly: Poly) -> Fact | None:
    if len(s.goals.open) > 1 or not any(can_unfold(letter) or is_array(letter) for letter in poly.inside):
        return None
    if (key := (poly, s.basis.rules.version)) in s.own(_Tried).goals:
        return None
    s.own(_Tried).goals.add(key)
    work = s.scratch()
    with work.share(0.7), work.at_effort(3):
        for _ in _ever_deeper(work, poly):
            work.goals.failed.clear()
            with work.at_effort(0):
                if fact := work.search_for(("zero", poly)):
                    return fact
    return None


def _ever_deeper(s: Search, poly: Poly) -> Iterator[bool]:
    """Compare the entries as they are, then with all written by exponentials."""
    if any(letter.kind in BINDING or is_array(letter) for letter in poly.inside):
        _compare_entries(s, poly)
        yield True
    if not s.own(Unfolding).is_on and any(map(can_unfold, letters := _bearing_on(s, s.reduced(poly)))):
        unfold(s, letters)
        yield True
        _compare_entries(s, poly)
        yield True


@PREPARE(turn=60)
def _prepare(s: Search, goal: Goal) -> Iterator[bool]:
    if not any(can_unfold(letter) or is_array(letter) for letter in goal.about):
        return
    if goal.claim[0] != "zero" and (signs := [*_chords(s, goal), *_shares(s, goal), *_means(s, goal)]):
        for fact in signs:
            s.record(fact)
        yield True
    for poly in goal.polys:
        yield from _ever_deeper(s, poly)


@PREPARE(turn=59)
def _arguments_in_order(s: Search, goal: Goal) -> bool | None:
    """What is known of the values of a function that increases holds of its arguments."""
    if not all(poly.is_scalar for poly in goal.polys):
        return None
    signs: list[Fact | None] = []
    free = frozenset().union(*(poly.points for poly in goal.polys))
    for kind, both in _BACK_IN_ORDER.items():
        known = [x for x in s.basis.introduced if x.kind == kind and not x.args[0].letters.isdisjoint(goal.about)]
        points = [letter.args[0] for letter in known if letter not in goal.about and letter.points <= free][
            -MAX_POINTS:
        ]
        with s.at_effort(1):
            signs += [s.by_any(both, a=a, b=b) for a, b in permutations([*points, constant(0)], 2)]
    for letter in [x for x in s.basis.introduced if x.kind == "log" and x not in goal.about][-MAX_POINTS:]:
        if (
            letter.args[0].letters
            and letter.args[0].letters <= goal.about
            and any(letter in known.letters for known in s.known.signs)
        ):
            with s.at_effort(1):
                signs += [s.by(tangent_to_log, a=a, b=b) for a, b in permutations([letter.args[0], constant(1)])]
    for fact in signs:
        s.record(fact)
    return any(signs) or None


@HINT(turn=11)
def _tangents_at_logarithms(s: Search, goal: Poly, letters: list[Letter]) -> Iterator[Fact]:
    exps, logs = ([x for x in letters if x.kind == kind and x in goal.letters][:MAX_POINTS] for kind in ("exp", "log"))
    return (by(tangent_to_exp, a=x.args[0], b=point.poly) for x in exps for point in logs if x not in point.inside)


def _means(s: Search, goal: Goal) -> Iterator[Fact | None]:
    """The bounds of a function are those of its mean."""
    for inner in (x.args[0].letter for x in sorted(goal.about) if x.kind == "mean"):
        if inner and inner.kind in BY_EXP:
            yield from (s.by(mean_of_definite, by(bound, a=inner.args[0])) for bound in _BOUNDS[inner.kind])


def _shares(s: Search, goal: Goal) -> Iterator[Fact | None]:
    """Each exponential that the goal has alone is at most the sum that it is a term of."""
    for letter in (x for x in sorted(goal.about) if x.kind == "exp" and any(x in poly.letters for poly in goal.polys)):
        for point in filter(is_generic, sorted(letter.points, key=lambda point: point.serial)):
            yield s.attempt(term_below_sum, s.k, by(exp_is_positive, a=letter.args[0]), point)


def _chords(s: Search, goal: Goal) -> Iterator[Fact | None]:
    """How each function changes between any two of the points that the goal has it at, or 0."""
    for kind in BY_EXP:
        points = [letter.args[0] for letter in sorted(goal.about) if letter.kind == kind][:MAX_POINTS]
        for a, b in combinations([*points, constant(0)], 2):
            for theorem in _IN_ORDER[kind]:
                with s.at_effort(1):
                    found = s.by(theorem, a=a, b=b) or s.by(theorem, a=b, b=a)
                yield found
            yield from (by(theorem, a=a, b=b) for theorem in _CHORDS[kind])
