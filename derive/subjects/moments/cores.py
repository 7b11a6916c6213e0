"""The part of a term that a mean must be taken of, with as much left outside as a matrix has sides for."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from derive.kernel.polynomials import Letter, Poly, Word, spelled, trace
from derive.subjects.coefficients.rules import trimmed
from derive.terms.sizes import ONE

Linear = Callable[[Poly], Poly]
Varies = Callable[[Letter], object]


class _Cut(NamedTuple):
    """The scalar at this place of a monomial as tr(inside × outside), where nothing outside varies."""

    place: int
    inside: Word
    outside: Word

    @property
    def sides(self) -> int:
        return (self.inside[0].shape[0] is not ONE) + (self.inside[-1].shape[1] is not ONE)

    @property
    def rank(self) -> tuple[object, ...]:
        """Probes go outside first, where a derivative can be read off."""
        return -sum(x.kind == "probe" for x in self.outside), -self.sides, -len(self.outside), self.outside, self.inside


def _cuts(mono: Word, varies: Varies) -> Iterator[_Cut]:
    for place, atom in enumerate(mono):
        word: Word = atom.data if atom.kind == "trace" else ()
        places = [j for j, letter in enumerate(word) if varies(letter)]
        for start in places[:1] if word and word[0].shape[0] is ONE else places:
            turned = word[start:] + word[:start]
            end = max(j for j, letter in enumerate(turned) if varies(letter)) + 1
            if end < len(turned):
                yield _Cut(place, turned[:end], turned[end:])


def _product(word: Word) -> Poly:
    product = word[0].poly
    for letter in word[1:]:
        product *= letter.poly
    return product


def _with_cut(core: Poly, cut: _Cut) -> tuple[Poly, Linear]:
    ((mono, word),) = core.terms
    rest = Poly(core.shape, {(mono[: cut.place] + mono[cut.place + 1 :], word): 1})
    inside, outside = spelled(cut.inside, ONE), _product(cut.outside)
    if cut.sides == 2:
        return rest * inside, lambda value: trace(value * outside)
    column, row = (inside, outside) if inside.shape[1] is ONE else (inside.T, outside.T)
    if core.shape[0] is ONE:
        return column * rest, lambda value: row * value
    return rest * column.T, lambda value: value * row.T


def isolated(term: Poly, varies: Varies) -> tuple[Poly, Linear]:
    """One term as a core with all that varies, and the linear map that gives the term from it."""
    left, core, right = trimmed(term, varies)
    free = sum(size is ONE for size in core.shape)
    cuts = [cut for cut in _cuts(next(iter(core.terms))[0], varies) if cut.sides <= free]
    if not cuts:
        return core, lambda value: left * value * right
    wider, closing = _with_cut(core, min(cuts, key=lambda cut: cut.rank))
    inner, around = isolated(wider, varies)
    return inner, lambda value: left * closing(around(value)) * right
