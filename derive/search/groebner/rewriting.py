"""Reducing a polynomial with the rules, to a certificate for the kernel."""

from heapq import heappop, heappush

from derive.kernel.facts import Fact, Use, combination
from derive.kernel.polynomials import Key, Poly, alphabet, constant, term_order, weighed
from derive.search.base import Search
from derive.search.groebner.pairs import add_rules_for
from derive.search.rewrite_rules import Index, Step, quotient, uses_on
from derive.terms.sizes import Shape


def step_on(s: Search, key: Key, shape: Shape) -> Step | None:
    rules, entry = s.basis.rules, key if key[1] else (key[0], (), shape[0])
    if entry in rules.steps:
        return rules.steps[entry]
    may_apply = rules.index and (key[0] or not rules.index.keys().isdisjoint(key[1]))
    step = _first_step(key, shape, rules.index) if may_apply else None
    if step is None and add_rules_for(s, key):
        step = _first_step(key, shape, rules.index)
    rules.steps[entry] = step
    if step is not None:
        s.introduce(step[1])
    return step


def _first_step(key: Key, shape: Shape, index: Index) -> Step | None:
    swaps = []
    for rule, use in uses_on(key, shape, index):
        if rule.level and use.traced:
            swaps.append(use)
        elif key in (value := use.times(rule.fact.poly)).terms:
            return use, value
    # A trace reads both ways, so a swap is made only if it leads down, or to a rule that does.
    for use in swaps:
        value = use.times(use.zero.poly)
        others = [other for other in value.terms if term_order(other) > term_order(key)]
        if key in value.terms and all(any(not rule.level for rule, _ in uses_on(x, shape, index)) for x in others):
            return use, value
    return None


def reduction(s: Search, poly: Poly) -> Fact | None:
    basis = s.basis
    if poly.letters.difference(basis.introduced):
        s.introduce(poly)
    steps, size = basis.rules.steps, poly.shape[0]
    for key in poly.terms:
        if steps.get(key if key[1] else (key[0], (), size), True) is not None:
            return _by_rules(s, poly)
    return None


def _by_rules(s: Search, poly: Poly) -> Fact | None:
    rules = s.basis.rules
    if rules.reductions and poly in rules.reductions:
        return rules.reductions[poly]
    shape, terms, uses = poly.shape, dict(poly.terms), []
    spend, version = alphabet.get().spend, -1
    waiting: list[tuple[int, Key]] = []
    while version != rules.version:
        if version >= 0:
            s.introduce(Poly(shape, dict(terms)))
        version = rules.version
        for key in terms:
            if step_on(s, key, shape):
                heappush(waiting, (-term_order(key)[0], key))
        while waiting:
            key = heappop(waiting)[1]
            if key not in terms or (step := step_on(s, key, shape)) is None:
                continue
            use, value = step
            spend(5 + len(value.terms))
            times = weighed(quotient(terms[key], value.terms[key]))
            uses.append(use if times == 1 else Use((use.left or constant(1)) * times, use.zero, use.right, use.traced))
            for other, c in value.terms.items():
                is_new = other not in terms
                if left := terms.get(other, 0) - c * times:
                    terms[other] = left
                    if is_new and step_on(s, other, shape):
                        heappush(waiting, (-term_order(other)[0], other))
                else:
                    del terms[other]
    if not uses:
        return None
    fact = rules.reductions[poly] = combination(shape, uses)
    return fact
