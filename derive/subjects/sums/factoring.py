"""Taking out of a sum or a mean as much as a product can: Σ (a'xᵢ)(xᵢ'b) yᵢ is a' (Σ yᵢxᵢxᵢ') b."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from derive.kernel.polynomials import Letter, Poly, Word, constant, flipped, monomial, multiplied, trace
from derive.subjects.coefficients.rules import closed, opened
from derive.terms.sizes import ONE, Size

Linear = Callable[[Poly], Poly]


class Varying(NamedTuple):
    """What a linear operation acts on. All else passes through it."""

    letter: Callable[[Letter], object]
    size: Callable[[Size], object]


class _Cut(NamedTuple):
    """A scalar as tr(inside × outside), where nothing outside varies."""

    inside: Word
    outside: Word

    @property
    def sides(self) -> int:
        """How many axes of the result it takes up."""
        return (self.inside[0].shape[0] is not ONE) + (self.inside[-1].shape[1] is not ONE)


def _cuts(atom: Letter, varies: Varying) -> Iterator[_Cut]:
    word: Word = atom.data if atom.kind == "trace" else ()
    for start, first in enumerate(word):
        if varies.letter(first) and not varies.size(first.shape[0]):
            turned = word[start:] + word[:start]
            end = max(place for place, letter in enumerate(turned) if varies.letter(letter)) + 1
            if (cut := _Cut(turned[:end], turned[end:])).sides:
                yield cut
    for reading in (word, flipped(word)) if word and word[0].shape[0] is ONE else ():
        if start := next(place for place, letter in enumerate(reading) if varies.letter(letter)):
            yield _Cut(reading[start:], reading[:start])


def _product(word: Word) -> Poly:
    return multiplied(letter.poly for letter in word)


def linear_image(term: Poly, varies: Varying, operation: Linear) -> Poly:
    """L(A M B) = A L(M) B, and L(tr AM) = tr(A L(M)). The same term always gives the same M."""
    (((mono, word), c),) = term.terms.items()
    fixed = monomial(tuple(atom for atom in mono if not varies.letter(atom)), c)
    mono = tuple(atom for atom in mono if varies.letter(atom))
    if not any(map(varies.letter, word)):
        return fixed * _of_scalar(mono, set(), varies, operation) * Poly(term.shape, {((), word): 1})
    scalar, left, right = closed(Poly(term.shape, {(mono, word): 1}), [])
    ((mono, _),) = scalar.terms
    ends = {end.letter for end in (left, right) if end.letter}
    return fixed * opened(_of_scalar(mono, ends, varies, operation), left, right)


def _of_scalar(mono: Word, ends: set[Letter], varies: Varying, operation: Linear) -> Poly:
    """The ends, and then any other probes, are the first to be left outside."""
    moving = [atom for atom in mono if varies.letter(atom)]
    widest = 1 if sum(not ends.isdisjoint(atom.spelling) for atom in moving) > 1 else 2

    def urgency(option: tuple[int, _Cut]) -> tuple[object, ...]:
        place, cut = option
        outside = [letter.base for letter in cut.outside]
        probes = sum(letter.kind == "probe" for letter in outside)
        return -len(ends.intersection(outside)), -probes, -len(outside), moving[place], cut

    taken: dict[int, _Cut] = {}
    options = ((place, cut) for place, atom in enumerate(moving) for cut in _cuts(atom, varies) if cut.sides <= widest)
    for place, cut in sorted(options, key=urgency):
        if place not in taken and cut.sides + sum(each.sides for each in taken.values()) <= 2:
            taken[place] = cut
    weight = monomial(tuple(atom for place, atom in enumerate(moving) if place not in taken))
    return monomial(tuple(x for x in mono if x not in moving)) * _around(list(taken.values()), weight, operation)


def _around(cuts: list[_Cut], weight: Poly, operation: Linear) -> Poly:
    if cuts and cuts[0].sides == 2:
        return trace(operation(weight * _product(cuts[0].inside)) * _product(cuts[0].outside))
    columns = [_as_columns(cut) for cut in cuts] + [(constant(1), constant(1))] * 2
    (first, before), (second, after) = columns[:2]
    return before.T * operation(weight * (first * second.T)) * after


def _as_columns(cut: _Cut) -> tuple[Poly, Poly]:
    inside, outside = _product(cut.inside), _product(cut.outside)
    return (inside, outside.T) if inside.shape[1] is ONE else (inside.T, outside)
