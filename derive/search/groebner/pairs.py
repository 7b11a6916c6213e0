"""Rules for neighbouring letters, made when the pair is first met."""

from functools import cache
from itertools import islice, pairwise

from derive.kernel.facts import Fact, transposed
from derive.kernel.polynomials import Key, Letter, Word
from derive.search.base import Search
from derive.search.hooks import PAIR, TRACE
from derive.search.matching import product_rewritten, product_theorems
from derive.search.rewrite_rules import Rule
from derive.terms.theorems import THEOREMS


@cache
def _kinds_with_rules(dormant: frozenset[str], *known: int) -> frozenset[object]:
    """`known` is how many theorems and tactics there are."""
    return frozenset([*PAIR.tactics, *product_theorems(dormant)])


def _has_kind(letters: Word, kinds: frozenset[object]) -> bool:
    for letter in letters:
        for part in letter.spelling:
            if part.kind in kinds:
                return True
    return False


def add_rules_for(s: Search, key: Key) -> bool:
    mono, word = key
    kinds = _kinds_with_rules(s.dormant, len(THEOREMS), len(PAIR.tactics))
    if not s.basis.expanding and not _has_kind(mono + word, kinds):
        return False
    stretches: list[Word] = list(pairwise(word))
    for atom in mono:
        if atom.kind == "trace" and len(atom.data) == 1:
            stretches.append((atom,))
        elif atom.kind == "trace":
            stretches += zip(atom.data, atom.data[1:] + atom.data[:1], strict=True)
    stretches += islice(pairwise(atom for atom in mono if atom.kind in kinds), 1)
    found = False
    for stretch in stretches:
        if s.basis.expanding or len(stretch) == 1 or any(letter.kind in kinds for letter in stretch):
            found |= add_rule(s, stretch)
    return found


def add_rule(s: Search, stretch: Word) -> bool:
    if stretch in s.basis.met:
        return False
    s.basis.met.add(stretch)
    first, last = stretch[0], stretch[-1]
    with s.at_effort(1):
        fact = _of_trace(s, first) if len(stretch) == 1 else _of_pair(s, first, last)
        if fact is None and len(stretch) == 2 and (fact := _of_pair(s, last.T, first.T)):
            fact = transposed(fact)
    (lead,) = (first.poly if len(stretch) == 1 else first.poly * last.poly).terms
    if fact is None or lead not in fact.poly.terms:
        return False
    s.basis.rules.add(Rule(fact, lead, forced=True))
    s.introduce(fact.poly)
    return True


def _of_trace(s: Search, atom: Letter) -> Fact | None:
    (letter,) = atom.data
    found: Fact | None = TRACE.first(s, letter, atom, key=letter.kind) or TRACE.first(s, letter, atom, key="any")
    return found


def _of_pair(s: Search, a: Letter, b: Letter) -> Fact | None:
    found: Fact | None = product_rewritten(s, a, b)
    for kind in dict.fromkeys((a.kind, b.kind, *["any"] * s.basis.expanding)):
        found = found or PAIR.first(s, a, b, key=kind)
    return found
