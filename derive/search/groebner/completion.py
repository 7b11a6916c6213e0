"""Noncommutative Buchberger completion, lightest overlap first, as far as a counted budget allows."""

from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count, filterfalse

from derive.kernel.facts import Use, combination
from derive.kernel.polynomials import Key, Letter, Poly, Word, alphabet, constant, monomial, spelled, trace, without
from derive.search.base import Search
from derive.search.ordering import HEAVY
from derive.search.rewrite_rules import Rule, quotient, uses_on
from derive.terms.sizes import ONE

MAX_OVERLAP = 11
MAX_SHORT_OVERLAP = 5
MAX_SHORT_RULES = 40
Overlap = tuple[Word, Word, Word, Word, Word]  # a common monomial; what goes left and right of each of the two rules


def _common_multiple(left: Word, right: Word) -> Word:
    extra = list(right)
    for atom in left:
        if atom in extra:
            extra.remove(atom)
    return tuple(sorted(left + tuple(extra)))


def _overlaps(first: Rule, second: Rule) -> Iterator[Overlap]:
    (mono, word), (other_mono, other) = first.lead, second.lead
    common = _common_multiple(mono, other_mono)
    if not other:
        if len(common) < len(mono) + len(other_mono) and first is not second:
            yield common, (), (), word, ()
        return
    for j, letter in enumerate(word):
        if letter is not other[0]:
            continue
        if j + len(other) <= len(word):
            if first is not second and word[j : j + len(other)] == other:
                yield common, (), (), word[:j], word[j + len(other) :]
        elif j and word[j:] == other[: len(word) - j]:
            yield common, (), other[len(word) - j :], word[:j], ()


def _use(rule: Rule, common: Word, left: Word, right: Word, sign: int) -> Use:
    scale = monomial(without(common, rule.lead[0]) or (), quotient(sign, rule.fact.poly.terms[rule.lead]))
    return Use(scale * spelled(left, ONE), rule.fact, spelled(right, ONE))


def _around_traces(s: Search, rule: Rule) -> Iterator[list[Use]]:
    """Overlaps that close up into a trace, and those inside the traces of a lead."""
    shape, lead = rule.fact.poly.shape, rule.lead
    if lead[1] and shape[0] is shape[1]:
        closed = trace(Poly(shape, {lead: 1}))
        (key,) = closed.terms
        own = Use(constant(quotient(-1, rule.fact.poly.terms[lead])), rule.fact, None, True)
        for other, use in uses_on(key, closed.shape, s.basis.rules.index):
            if other is not rule and (c := use.times(other.fact.poly).terms.get(key)):
                yield [own, Use((use.left or constant(1)) * quotient(1, c), *use[1:])]


def _length(key: Key) -> int:
    return sum(letter.weight for letter in key[0] + key[1]) // HEAVY


def _uses(first: Rule, second: Rule, overlap: Overlap) -> list[Use]:
    return [_use(first, *overlap[:3], 1), _use(second, overlap[0], *overlap[3:], -1)]


def _resolve(s: Search, uses: list[Use]) -> None:
    first, second = (use.times(use.zero.poly) for use in uses)
    if s.reduced(first + second):
        s.add(combination(first.shape, uses))


def resolve_short_overlaps(s: Search) -> None:
    """The overlaps of a rule about a column or a row. They are few, and what they give is nearly always wanted."""
    paired, listed = s.basis.paired, None
    for _ in range(MAX_SHORT_RULES):
        if listed != s.basis.rules.index:
            listed, rules = s.basis.rules.index.copy(), [rule for rule in s.basis.rules if rule.lead[1]]
            about_vectors = [rule for rule in rules if ONE in rule.fact.poly.shape]
        if (rule := next(filterfalse(paired.__contains__, rules), None)) is None:
            return
        paired.add(rule)
        others = rules if rule in about_vectors else about_vectors
        for other in [other for other in others if other in paired and not other.letters.isdisjoint(rule.letters)]:
            for first, second in dict.fromkeys([(rule, other), (other, rule)]):
                for overlap in _overlaps(first, second):
                    if _length((overlap[0], first.lead[1] + overlap[2])) <= MAX_SHORT_OVERLAP:
                        _resolve(s, _uses(first, second, overlap))


def complete(s: Search, about: frozenset[Letter], limit: int, focus: Letter | None = None) -> Iterator[None]:
    """Yield after each new equation. Rules in the letters that the goal is about go first, those with `focus` most."""
    waiting: list[tuple[int, int, Rule, Rule, Overlap | list[Use]]] = []
    seen: dict[Rule, int] = {}
    order, spend = count(), alphabet.get().spend
    with_traces = any(x.kind == "trace" and x.data[0].shape[0] is not ONE for x in about)
    for _ in range(limit):
        current = list(s.basis.rules)
        alive = set(current)
        for rule in current:
            if rule in seen:
                continue
            seen[rule] = len(rule.fact.poly.terms) // 4 + any(x.kind != "trace" for x in rule.letters - about)
            seen[rule] -= 2 * (focus in rule.letters)
            spend(len(seen))
            for other in [other for other in seen if other in alive and not other.letters.isdisjoint(rule.letters)]:
                for first, second in dict.fromkeys([(rule, other), (other, rule)]):
                    for overlap in _overlaps(first, second):
                        length = _length((overlap[0], first.lead[1] + overlap[2]))
                        if length <= MAX_OVERLAP:
                            heappush(waiting, (length + seen[rule] + seen[other], next(order), first, second, overlap))
            for uses in _around_traces(s, rule) if with_traces else ():
                heappush(waiting, (_length(rule.lead), next(order), rule, rule, uses))
        version = s.basis.rules.version
        while version == s.basis.rules.version:
            if not waiting:
                return
            _, _, first, second, found = heappop(waiting)
            if first in alive and second in alive:
                _resolve(s, found if isinstance(found, list) else _uses(first, second, found))
        yield
