"""What to try when a claim does not yield at once: more instances, more theorems, and completion."""

from typing import NamedTuple

from derive.kernel.facts import Claim, Fact
from derive.kernel.gate import Assumed
from derive.kernel.polynomials import Letter, Poly
from derive.kernel.rules import absurd, explosion
from derive.search.base import Search
from derive.search.doubt import before_escalating
from derive.search.groebner.completion import complete, resolve_short_overlaps
from derive.search.hooks import HINT, LAST_RESORT, NEEDS_HINTS, PREPARE
from derive.search.quotients import cleared
from derive.search.zeros import polys_of
from derive.terms.sizes import Size

ROUNDS = (6, 20, 60)  # how many equations completion adds between tries


class Goal(NamedTuple):
    claim: Claim
    polys: list[Poly]  # its arguments, reduced
    about: frozenset[Letter]

    @property
    def needs_hints(self) -> bool:
        """Whether a long search would be wasted until theorems about its letters are in hand."""
        return any(letter.kind in NEEDS_HINTS for poly in self.polys for letter in poly.letters)


def _goal(s: Search, claim: Claim) -> Goal:
    polys = [s.reduced(poly) for poly in polys_of(claim)]
    return Goal(claim, polys, frozenset[Letter]().union(*(poly.inside for poly in polys)))


def escalate(s: Search, claim: Claim) -> Fact | None:
    if _is_about_sizes_alone(s, claim):
        with s.at_effort(1):
            return s.search_for(claim)
    before_escalating()
    with s.share(0.3):
        s.reconsider(_goal(s, claim).about)
        resolve_short_overlaps(s)
    goal = _goal(s, claim)
    with s.share(0.4), s.at_effort(1):
        if fact := s.search_for(claim):
            return fact
    # From here on the search makes letters and rules on speculation, so it works in a copy.
    work = s.scratch()
    if claim[0] == "zero" and not goal.needs_hints:
        with work.share(0.2), work.at_effort(1):
            if fact := with_completion(work, goal, ROUNDS[:1]):
                return fact
        work = s.scratch()
    with work.share(0.4):
        if not goal.needs_hints and (fact := work.search_for(claim)):
            return fact
    for stage in (with_hints, with_completion, LAST_RESORT.first):
        with work.share(0.7):
            if fact := stage(work, goal):
                return fact
        work.basis.queue.clear()
        # A premise that cannot hold proves anything. Assumptions that cannot are reported instead.
        if work.known.clash and not all(isinstance(token, Assumed | Size) for token in work.known.clash.uses):
            return explosion(absurd(work.known.clash), claim)
    return None


def _is_about_sizes_alone(s: Search, claim: Claim) -> bool:
    """Whether linear arithmetic is all that can bear on it."""
    if claim[0] != "semidefinite" or any(letter.kind != "size" for letter in claim[1].letters):
        return False
    kinds = [{letter.kind for letter in known.letters} for known in s.known.signs if known.is_scalar]
    return all(each == {"size"} for each in kinds if "size" in each)


def try_again(s: Search, claim: Claim) -> Fact | None:
    s.goals.failed.clear()
    for effort in dict.fromkeys((1, s.effort)):
        with s.share(0.4), s.at_effort(effort):
            if fact := s.search_for(claim):
                return fact
    return None


def with_hints(s: Search, goal: Goal) -> Fact | None:
    known = (
        ()
        if goal.needs_hints
        else (s.basis.rules.version, len(s.known.signs), len(s.known.injectives), len(s.known.laws))
    )
    for _ in PREPARE.results(s, goal):
        with s.share(0.3), s.at_effort(3):
            if fact := try_again(s, goal.claim):
                return fact
    done: set[Letter] = set()
    for _ in range(3):
        for poly in goal.polys:
            _add_hints(s, s.reduced(poly), done)
        if known == (known := (s.basis.rules.version, len(s.known.signs), len(s.known.injectives), len(s.known.laws))):
            break
        if fact := try_again(s, goal.claim):
            return fact
    return None


def with_completion(s: Search, goal: Goal, rounds: tuple[int, ...] = ROUNDS) -> Fact | None:
    steps = complete(s, goal.about, sum(rounds))
    for length in rounds:
        version = s.basis.rules.version
        with s.share(0.6):
            for _ in zip(range(length), steps, strict=False):
                if goal.claim[0] == "zero" and not cleared(s, s.reduced(goal.claim[1]))[0]:
                    break
        s.basis.queue.clear()
        if version == s.basis.rules.version:
            break
        s.reconsider(goal.about)
        if fact := try_again(s, goal.claim):
            return fact
    return None


def _add_hints(s: Search, poly: Poly, done: set[Letter]) -> None:
    letters = sorted(poly.inside - done)
    done.update(letters)
    with s.at_effort(3), s.share(0.5):
        for fact in HINT.results(s, poly, letters):
            if fact.kind == "zero":
                s.add(fact)
            else:
                s.record(fact)
