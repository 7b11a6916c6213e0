"""What to try when a claim does not yield at once: more instances, more lemmas, completion, entry by entry."""

from __future__ import annotations

from typing import TYPE_CHECKING

from derive.kernel.facts import Claim, Fact
from derive.kernel.lemmas import order
from derive.kernel.polynomials import Letter, Poly
from derive.kernel.statements import Assumed, by_cases
from derive.search import determinants, hints, ranks, schemas
from derive.search.completion import complete, resolve_short_overlaps
from derive.search.equations import Equation, settle
from derive.search.learning import cancel_again, learn_moments
from derive.search.partitions import small_count
from derive.search.quotients import cleared

if TYPE_CHECKING:
    from derive.search.knowledge import Knowledge

MAX_CASES = 8
_NEED_LEMMAS = ("log", "exp", "det", "rank")  # a long search without lemmas about these is wasted
ROUNDS = (6, 20, 60)  # how many equations completion adds between tries


def persist(s: Knowledge, claim: Claim) -> Fact | None:
    from derive.search.knowledge import polys_of

    with s.at_effort(0):
        if fact := s.search_for(claim):
            return fact
    s.labour[0] += 1
    if claim[0] == "semidefinite" and all(letter.kind == "size" for letter in claim[1].letters):
        with s.at_effort(1):
            fact = s.search_for(claim)
        if fact or not any(
            x.kind != "size" for known in s.signs if known.is_scalar and _has_size(known) for x in known.letters
        ):
            return fact
    with s.share(0.3):
        s.restudy(frozenset[Letter]().union(*(poly.inside for poly in polys_of(claim))))
        resolve_short_overlaps(s)
    polys = [s.reduced(poly) for poly in polys_of(claim)]
    about = frozenset[Letter]().union(*(poly.inside for poly in polys))
    needs_lemmas = any(letter.kind in _NEED_LEMMAS for poly in polys for letter in poly.letters)
    with s.share(0.4), s.at_effort(1):
        if fact := s.search_for(claim):
            return fact
    # From here on the search makes letters and rules on speculation, so it works in a copy.
    work = s.scratch()
    if claim[0] == "zero" and not needs_lemmas:
        with work.share(0.2), work.at_effort(1):
            if fact := _with_completion(work, claim, polys, about, ROUNDS[:1]):
                return fact
        work = s.scratch()
    with work.share(0.4):
        if not needs_lemmas and (fact := work.search_for(claim)):
            return fact
    for stage in (_with_hints, _with_completion, _entry_by_entry, _size_by_size):
        with work.share(0.7):
            if fact := stage(work, claim, polys, about):
                return fact
        work.queue.clear()
        # A premise that cannot hold proves anything. Assumptions that cannot are reported instead.
        if work.clash and not all(isinstance(token, Assumed) for token in work.clash.uses):
            return order.explosion(order.absurd(work.k, work.clash), claim)
    return None


def _has_size(poly: Poly) -> bool:
    return any(letter.kind == "size" for letter in poly.letters)


def _again(s: Knowledge, claim: Claim) -> Fact | None:
    s.failed.clear()
    for effort in dict.fromkeys((1, s.effort)):
        with s.share(0.4), s.at_effort(effort):
            if fact := s.search_for(claim):
                return fact
    return None


def _with_hints(s: Knowledge, claim: Claim, polys: list[Poly], about: frozenset[Letter]) -> Fact | None:
    needs_lemmas = any(letter.kind in _NEED_LEMMAS for poly in polys for letter in poly.letters)
    known = () if needs_lemmas else (s.rules.version, len(s.signs), len(s.injectives), len(s.laws))
    schemas.use_conditionals(s, about)
    learn_moments(s)
    cancel_again(s)
    ranks.as_traces(s)
    if any(letter.kind == "det" for letter in about):
        with s.share(0.3), s.at_effort(3):
            if any(list(map(s.add, determinants.of_partitioned(s)))) and (fact := _again(s, claim)):
                return fact
    done: set[object] = set()
    for _ in range(3):
        for poly in polys:
            hints.add_for(s, s.reduced(poly), done)
        if known == (known := (s.rules.version, len(s.signs), len(s.injectives), len(s.laws))):
            break
        if fact := _again(s, claim):
            return fact
    return None


def _with_completion(
    s: Knowledge, claim: Claim, polys: list[Poly], about: frozenset[Letter], rounds: tuple[int, ...] = ROUNDS
) -> Fact | None:
    steps = complete(s, about, sum(rounds))
    for length in rounds:
        version = s.rules.version
        with s.share(0.6):
            for _ in zip(range(length), steps, strict=False):
                if claim[0] == "zero" and not cleared(s, s.reduced(claim[1]))[0]:
                    break
        s.queue.clear()
        if version == s.rules.version:
            break
        s.restudy(about)
        if fact := _again(s, claim):
            return fact
    return None


def _entry_by_entry(s: Knowledge, claim: Claim, polys: list[Poly], about: frozenset[Letter]) -> Fact | None:
    if not any(small_count(s, size) for poly in (*(x.poly for x in about), *polys) for size in poly.shape):
        return None
    s.expanding = True
    s.unsettled += [letter for letter in sorted(about) if letter.kind == "det"]
    s.met.clear()
    s.rules.changed()
    s.restudy(about)
    with s.at_effort(1):
        if fact := _again(s, claim):
            return fact
    old = [rule for rule in s.rules if any(small_count(s, size) for letter in rule.letters for size in letter.shape)]
    for rule in old:
        if len(rule.lead[1]) != 1 and not all(x.kind in ("selector", "trace") for x in rule.letters):
            s.rules.remove(rule)
            s.queue.append(Equation(rule.fact))
    s.rules.changed()
    settle(s)
    s.restudy(about)
    return _again(s, claim) or _with_hints(s, claim, polys, about) or _with_completion(s, claim, polys, about)


def _size_by_size(s: Knowledge, claim: Claim, polys: list[Poly], about: frozenset[Letter]) -> Fact | None:
    """Split on a size that the assumptions hold to a few values."""
    for size in dict.fromkeys(size for letter in sorted(about) for size in letter.shape if size.number is None):
        with s.at_effort(1):
            bounded = s.k.at_least(-size + MAX_CASES)
            most = next(n for n in range(1, MAX_CASES + 1) if s.k.at_least(-size + n)) if bounded else None
        if most and not small_count(s, size):
            s.open, s.expanding = [], False
            return s.attempt(by_cases, s.k, size, most, claim)
    return None
