"""What to try when a claim does not yield at once: more instances, more lemmas, completion, entry by entry."""

from __future__ import annotations

from typing import TYPE_CHECKING

from derive.kernel.facts import Claim, Fact
from derive.kernel.lemmas import order
from derive.kernel.polynomials import Letter, Poly
from derive.kernel.statements import Assumed
from derive.search import hints, schemas
from derive.search.completion import complete
from derive.search.equations import Equation, settle
from derive.search.pairs import is_small
from derive.search.quotients import cleared

if TYPE_CHECKING:
    from derive.search.knowledge import Knowledge

ROUNDS = (6, 20, 60)  # how many equations completion adds between tries


def persist(s: Knowledge, claim: Claim) -> Fact | None:
    from derive.search.knowledge import polys_of

    if claim[0] == "zero":
        with s.at_effort(0):
            if fact := s.search_for(claim):
                return fact
    s.labour[0] += 1
    with s.share(0.4):
        if fact := s.search_for(claim):
            return fact
    polys = [s.reduced(poly) for poly in polys_of(claim)]
    about = frozenset[Letter]().union(*(poly.inside for poly in polys))
    if all(letter.kind == "size" for letter in about) and claim[0] == "semidefinite" and not s.schemas:
        return None
    work = s.scratch()
    for stage in (_with_hints, _with_completion, _entry_by_entry):
        with work.share(0.7):
            if fact := stage(work, claim, polys, about):
                return fact
        work.queue.clear()
        # A premise that cannot hold proves anything. Assumptions that cannot are reported instead.
        if work.clash and not all(isinstance(token, Assumed) for token in work.clash.uses):
            return order.explosion(order.absurd(work.k, work.clash), claim)
    return None


def _again(s: Knowledge, claim: Claim) -> Fact | None:
    s.failed.clear()
    with s.share(0.4):
        return s.search_for(claim)
    return None


def _with_hints(s: Knowledge, claim: Claim, polys: list[Poly], about: frozenset[Letter]) -> Fact | None:
    known = (s.rules.version, len(s.signs), len(s.injectives), len(s.laws))
    schemas.use_conditionals(s, about)
    done: set[object] = set()
    for _ in range(3):
        for poly in polys:
            hints.add_for(s, s.reduced(poly), done)
        if known == (known := (s.rules.version, len(s.signs), len(s.injectives), len(s.laws))):
            break
        if fact := _again(s, claim):
            return fact
    return None


def _with_completion(s: Knowledge, claim: Claim, polys: list[Poly], about: frozenset[Letter]) -> Fact | None:
    steps = complete(s, about, sum(ROUNDS))
    for length in ROUNDS:
        version = s.rules.version
        with s.share(0.6):
            for _ in zip(range(length), steps, strict=False):
                if claim[0] == "zero" and not cleared(s, s.reduced(claim[1]))[0]:
                    break
        s.queue.clear()
        if version == s.rules.version:
            break
        s.restudy()
        if fact := _again(s, claim):
            return fact
    return None


def _entry_by_entry(s: Knowledge, claim: Claim, polys: list[Poly], about: frozenset[Letter]) -> Fact | None:
    if not any(is_small(size) for poly in (*(x.poly for x in about), *polys) for size in poly.shape):
        return None
    s.expanding = True
    s.met.clear()
    old = [rule for rule in s.rules if any(is_small(size) for letter in rule.letters for size in letter.shape)]
    for rule in old:
        if len(rule.lead[1]) != 1 and not all(x.kind in ("selector", "trace") for x in rule.letters):
            s.rules.remove(rule)
            s.queue.append(Equation(rule.fact))
    s.rules.changed()
    settle(s)
    s.restudy()
    return _again(s, claim) or _with_hints(s, claim, polys, about) or _with_completion(s, claim, polys, about)
