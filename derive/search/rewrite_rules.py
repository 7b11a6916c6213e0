"""Rewriting rules, and where they apply."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import chain
from typing import NamedTuple, cast

from derive.kernel.facts import Fact, Use
from derive.kernel.polynomials import (
    Key,
    Letter,
    Poly,
    Rational,
    Word,
    flipped,
    letters_of,
    monomial,
    spelled,
    term_order,
    without,
)
from derive.terms.sizes import ONE, Shape, Size

MAX_SIFTED = 1500  # beyond this, finding the steps again is quicker than sifting them


Step = tuple[Use, Poly]  # a use of a rule, and its value


Entry = Key | tuple[Word, Word, Size]  # a term; with the size of its identity, if it has no word
Index = Mapping[Letter, tuple["Rule", ...]]


class Rule:
    """A known zero, read as: its lead term may be replaced by the others."""

    __slots__ = ("fact", "forced", "head", "lead", "letters", "level", "owner")

    def __init__(self, fact: Fact, lead: Key, *, forced: bool) -> None:
        self.fact, self.lead, self.forced = fact, lead, forced
        self.owner: Letter | None = None
        self.letters = letters_of([lead])
        # Such a rule may only swap letters about inside a trace, so its uses there are checked for progress.
        weight = term_order(lead)[0]
        self.level = weight in [term_order(key)[0] for key in fact.poly.terms if key != lead]
        self.head = lead[1][0] if lead[1] else lead[0][-1]


def quotient(a: Rational, b: Rational) -> Rational:
    if b in (1, -1):
        return a * b
    if type(a) is int and type(b) is int:
        return Fraction(a, b) if a % b else a // b
    ratio = cast(Fraction, a / b)
    return ratio.numerator if ratio.denominator == 1 else ratio


def _part(word: Word) -> Poly | None:
    return spelled(word, ONE) if word else None


def uses_on(key: Key, shape: Shape, index: Index) -> Iterator[tuple[Rule, Use]]:
    """Each way in which a rule's lead occurs in the term."""
    mono, word = key
    for j, letter in enumerate(word):
        for rule in index.get(letter, ()):
            factor, part = rule.lead
            if word[j : j + len(part)] == part and (rest := without(mono, factor)) is not None:
                left = Poly((shape[0], letter.shape[0]), {(rest, word[:j]): 1}) if j else monomial(rest)
                yield rule, Use(left, rule.fact, _part(word[j + len(part) :]))
    for j, atom in enumerate(mono) if mono else ():
        for rule in index.get(atom, ()):
            if (rest := without(mono, rule.lead[0])) is not None:
                yield rule, Use(Poly(shape, {(rest, word): 1}), rule.fact)
        if atom.kind != "trace":
            continue
        length = len(atom.data)
        for reading in (atom.data, flipped(atom.data)):
            cycle = reading * 2
            for at, letter in enumerate(reading):
                for rule in index.get(letter, ()):
                    factor, part = rule.lead
                    if len(part) > length or cycle[at : at + len(part)] != part:
                        continue
                    if (rest := without(mono[:j] + mono[j + 1 :], factor)) is not None:
                        around = _part(cycle[at + len(part) : at + length])
                        yield rule, Use(Poly(shape, {(rest, word): 1}), rule.fact, around, True)


class Equation(NamedTuple):
    """A known zero that is waiting to become a rule."""

    zero: Fact
    lead: Key | None = None  # the term that it defines, if that is not left to the order of terms
    mirrored: bool = False  # whether its transpose is known already
    owner: Letter | None = None  # the letter whose introduction gave it


AS_IT_IS: Key = ((), ())  # a lead that defines nothing: the equation is not divided, split or cleared


class Rules:
    def __init__(self) -> None:
        self.index: dict[Letter, tuple[Rule, ...]] = {}
        self.steps: dict[Entry, Step | None] = {}
        self.reductions: dict[Poly, Fact | None] = {}
        self.version = 0

    def __iter__(self) -> Iterator[Rule]:
        return chain.from_iterable(self.index.values())

    def copy(self) -> Rules:
        other = Rules()
        other.index, other.steps, other.version = self.index.copy(), self.steps.copy(), self.version
        return other

    def add(self, rule: Rule) -> None:
        self.index[rule.head] = (*self.index.get(rule.head, ()), rule)

    def remove(self, rule: Rule) -> None:
        self.index[rule.head] = tuple(other for other in self.index[rule.head] if other is not rule)

    def changed(self, added: Rule | None = None, removed: bool = True) -> None:
        """Forget the steps that may no longer be the right ones."""
        if added is None or len(self.steps) > MAX_SIFTED:
            self.steps = {}
        else:
            head, base = added.head, added.head.base
            outdated = [
                entry
                for entry, step in self.steps.items()
                if (removed if step else head in entry[1] or (entry[0] and _is_spelt_in(base, entry[0])))
            ]
            for entry in outdated:
                del self.steps[entry]
        self.reductions = {}
        self.version += 1


def _is_spelt_in(letter: Letter, mono: Word) -> bool:
    for atom in mono:  # noqa: SIM110  (a generator takes three times as long)
        if letter in atom.spelling:
            return True
    return False
