"""Rules for neighbouring selectors, diagonals and Kronecker products, made when the pair is first met."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING

from derive.kernel.facts import Fact, transposed
from derive.kernel.lemmas import blocks, entries, scalars
from derive.kernel.letters import kron_sides, ones
from derive.kernel.polynomials import Key, Letter, Poly, Word, constant
from derive.search.partitions import entry_by_entry
from derive.search.rules import Rule
from derive.search.zeros import is_unit, multiple
from derive.terms.sizes import ONE, SCALAR

if TYPE_CHECKING:
    from derive.search.knowledge import Knowledge

STRUCTURED = frozenset({"selector", "ones", "others", "diagonal", "kron", "vec"})
_PAIRED = STRUCTURED | {"exp"}


def add_rules_for(s: Knowledge, key: Key) -> bool:
    mono, word = key
    if not s.expanding and not any(x.kind in _PAIRED for letter in mono + word for x in letter.spelling):
        return False
    stretches: list[Word] = list(pairwise(word))
    for atom in mono:
        if atom.kind == "trace" and len(atom.data) == 1:
            stretches.append((atom,))
        elif atom.kind == "trace":
            stretches += zip(atom.data, atom.data[1:] + atom.data[:1], strict=True)
    if len(exponentials := tuple(atom for atom in mono if atom.kind == "exp")) > 1:
        stretches.append(exponentials[:2])
    found = False
    for stretch in stretches:
        first, last = stretch[0], stretch[-1]
        if s.expanding or first.kind in STRUCTURED or last.kind in STRUCTURED or first.shape == SCALAR:
            found |= add_rule(s, stretch)
    return found


def add_rule(s: Knowledge, stretch: Word) -> bool:
    if stretch in s.met:
        return False
    s.met.add(stretch)
    first, last = stretch[0], stretch[-1]
    with s.at_effort(1):
        fact = _of_trace(s, first) if len(stretch) == 1 else _of_pair(s, first, last)
        if fact is None and len(stretch) == 2 and (fact := _of_pair(s, last.T, first.T)):
            fact = transposed(fact)
    (lead,) = (first.poly if len(stretch) == 1 else first.poly * last.poly).terms
    if fact is None or lead not in fact.poly.terms:
        return False
    s.rules.add(Rule(fact, lead, forced=True))
    s.study(fact.poly)
    return True


def _of_trace(s: Knowledge, atom: Letter) -> Fact | None:
    (letter,) = atom.data
    if letter.kind == "kron" and letter.args[0].is_square:
        return s.attempt(scalars.trace_of_kron, *letter.args)
    if letter.kind == "diagonal":
        return s.attempt(entries.sum_outside, s.k, atom.poly, letter)
    if units := entry_by_entry(s, letter.shape[0]):
        return multiple(None, units.whole, letter.poly, traced=True)
    return None


def _of_pair(s: Knowledge, a: Letter, b: Letter) -> Fact | None:
    k, upright = s.k, (a is a.base, b is b.base)
    match a.kind, b.kind:
        case "exp", "exp":
            return scalars.exp_of_sum(a.args[0], b.args[0])
        case "selector", "selector" if upright == (False, True):
            return s.attempt(blocks.selectors_meet, k, a.base, b)
        case "selector", "selector" if upright == (True, True):
            return s.attempt(blocks.selectors_compose, k, a, b)
        case "selector", "ones" if upright == (False, True):
            return s.attempt(blocks.selected_ones, k, a.base)
        case "ones", "ones" if upright == (False, True):
            return s.attempt(blocks.count_of_ones, k, b.shape[0])
        case "diagonal", "selector" if upright[1] and is_unit(b):
            return s.attempt(entries.diagonal_entry, k, a, b)
        case ("diagonal", "diagonal") | ("diagonal", "ones"):
            return s.attempt(entries.sum_outside, k, a.poly * b.poly, a)
        case "kron", "vec" if upright[1] and (fact := s.attempt(blocks.vec_of_product, *kron_sides(a), b.args[0])):
            return fact
        case "vec", "vec" if upright == (False, True):
            return s.attempt(blocks.vec_inner_product, a.args[0], b.args[0])
        case "vec", "kron" if not upright[0] and b.shape[1] is ONE:
            left, right = kron_sides(b)
            return s.attempt(blocks.vec_inner_product, a.args[0], right * left.T)
        case "kron", _ if a.shape[1] is not ONE and (sides := _as_kron(b, *kron_sides(a))):
            return s.attempt(blocks.mixed_product, *kron_sides(a), *sides)
    if not is_unit(a) and not is_unit(b) and (units := entry_by_entry(s, a.shape[1])):
        return multiple(a.poly, units.whole, b.poly)
    return None


def _as_kron(letter: Letter, left: Poly, right: Poly) -> tuple[Poly, Poly] | None:
    """The letter as a Kronecker product that can follow left ⊗ right."""
    if letter.kind == "kron" and kron_sides(letter)[0].shape[0] is left.shape[1]:
        return kron_sides(letter)
    if letter.kind == "ones":
        return ones(left.shape[1]), ones(right.shape[1])
    if right.shape[1] is ONE:
        return letter.poly, constant(1)
    return (constant(1), letter.poly) if left.shape[1] is ONE else None
