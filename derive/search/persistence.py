"""What to try when a claim does not yield at once: more instances, more lemmas, completion, entry by entry."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from derive.kernel.facts import Claim, Fact
from derive.kernel.lemmas import order
from derive.kernel.polynomials import Letter, Poly
from derive.kernel.statements import Assumed, by_cases
from derive.search import determinants, hints, ranks, schemas
from derive.search.completion import complete, resolve_short_overlaps
from derive.search.equations import take_again
from derive.search.learning import cancel_again, learn_moments
from derive.search.partitions import small_count
from derive.search.quotients import cleared
from derive.search.zeros import polys_of

if TYPE_CHECKING:
    from derive.search.knowledge import Knowledge

MAX_CASES = 8
ROUNDS = (6, 20, 60)  # how many equations completion adds between tries


class Goal(NamedTuple):
    claim: Claim
    polys: list[Poly]  # its arguments, reduced
    about: frozenset[Letter]

    @property
    def needs_lemmas(self) -> bool:
        """Whether a long search would be wasted until lemmas about its letters are in hand."""
        return any(letter.kind in ("log", "exp", "det", "rank") for poly in self.polys for letter in poly.letters)


def _goal(s: Knowledge, claim: Claim) -> Goal:
    polys = [s.reduced(poly) for poly in polys_of(claim)]
    return Goal(claim, polys, frozenset[Letter]().union(*(poly.inside for poly in polys)))


def persist(s: Knowledge, claim: Claim) -> Fact | None:
    with s.at_effort(0):
        if fact := s.search_for(claim):
            return fact
    s.labour[0] += 1
    if _is_about_sizes_alone(s, claim):
        with s.at_effort(1):
            return s.search_for(claim)
    with s.share(0.3):
        s.restudy(_goal(s, claim).about)
        resolve_short_overlaps(s)
    goal = _goal(s, claim)
    with s.share(0.4), s.at_effort(1):
        if fact := s.search_for(claim):
            return fact
    # From here on the search makes letters and rules on speculation, so it works in a copy.
    work = s.scratch()
    if claim[0] == "zero" and not goal.needs_lemmas:
        with work.share(0.2), work.at_effort(1):
            if fact := _with_completion(work, goal, ROUNDS[:1]):
                return fact
        work = s.scratch()
    with work.share(0.4):
        if not goal.needs_lemmas and (fact := work.search_for(claim)):
            return fact
    for stage in (_with_hints, _with_completion, _entry_by_entry, _size_by_size):
        with work.share(0.7):
            if fact := stage(work, goal):
                return fact
        work.queue.clear()
        # A premise that cannot hold proves anything. Assumptions that cannot are reported instead.
        if work.clash and not all(isinstance(token, Assumed) for token in work.clash.uses):
            return order.explosion(order.absurd(work.k, work.clash), claim)
    return None


def _is_about_sizes_alone(s: Knowledge, claim: Claim) -> bool:
    """Whether linear arithmetic is all that can bear on it."""
    if claim[0] != "semidefinite" or any(letter.kind != "size" for letter in claim[1].letters):
        return False
    kinds = [{letter.kind for letter in known.letters} for known in s.signs if known.is_scalar]
    return all(each == {"size"} for each in kinds if "size" in each)


def _again(s: Knowledge, claim: Claim) -> Fact | None:
    s.failed.clear()
    for effort in dict.fromkeys((1, s.effort)):
        with s.share(0.4), s.at_effort(effort):
            if fact := s.search_for(claim):
                return fact
    return None


def _with_hints(s: Knowledge, goal: Goal) -> Fact | None:
    known = () if goal.needs_lemmas else (s.rules.version, len(s.signs), len(s.injectives), len(s.laws))
    schemas.use_conditionals(s, goal.about)
    learn_moments(s)
    cancel_again(s)
    ranks.as_traces(s)
    if any(letter.kind == "det" for letter in goal.about):
        with s.share(0.3), s.at_effort(3):
            if any(list(map(s.add, determinants.of_partitioned(s)))) and (fact := _again(s, goal.claim)):
                return fact
    done: set[object] = set()
    for _ in range(3):
        for poly in goal.polys:
            hints.add_for(s, s.reduced(poly), done)
        if known == (known := (s.rules.version, len(s.signs), len(s.injectives), len(s.laws))):
            break
        if fact := _again(s, goal.claim):
            return fact
    return None


def _with_completion(s: Knowledge, goal: Goal, rounds: tuple[int, ...] = ROUNDS) -> Fact | None:
    steps = complete(s, goal.about, sum(rounds))
    for length in rounds:
        version = s.rules.version
        with s.share(0.6):
            for _ in zip(range(length), steps, strict=False):
                if goal.claim[0] == "zero" and not cleared(s, s.reduced(goal.claim[1]))[0]:
                    break
        s.queue.clear()
        if version == s.rules.version:
            break
        s.restudy(goal.about)
        if fact := _again(s, goal.claim):
            return fact
    return None


def _entry_by_entry(s: Knowledge, goal: Goal) -> Fact | None:
    if not any(small_count(s, size) for poly in (*(x.poly for x in goal.about), *goal.polys) for size in poly.shape):
        return None
    s.expanding = True
    s.unsettled += [letter for letter in sorted(goal.about) if letter.kind == "det"]
    s.met.clear()
    s.rules.changed()
    s.restudy(goal.about)
    with s.at_effort(1):
        if fact := _again(s, goal.claim):
            return fact
    old = [rule for rule in s.rules if any(small_count(s, size) for letter in rule.letters for size in letter.shape)]
    longer = [rule for rule in old if len(rule.lead[1]) != 1]
    take_again(s, [rule for rule in longer if not all(x.kind in ("selector", "trace") for x in rule.letters)])
    s.restudy(goal.about)
    return _again(s, goal.claim) or _with_hints(s, goal) or _with_completion(s, goal)


def _size_by_size(s: Knowledge, goal: Goal) -> Fact | None:
    """Split on a size that the assumptions hold to a few values."""
    for size in dict.fromkeys(size for letter in sorted(goal.about) for size in letter.shape if size.number is None):
        with s.at_effort(1):
            bounded = s.k.at_least(-size + MAX_CASES)
            most = next(n for n in range(1, MAX_CASES + 1) if s.k.at_least(-size + n)) if bounded else None
        if most and not small_count(s, size):
            s.open, s.expanding = [], False
            return s.attempt(by_cases, s.k, size, most, goal.claim)
    return None
