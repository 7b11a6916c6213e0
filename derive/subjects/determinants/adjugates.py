"""Writing an adjugate in simpler terms, and a minor as one of its entries."""

from collections.abc import Iterator

from derive.kernel.facts import Fact, transposed
from derive.kernel.polynomials import Letter, Poly, factored
from derive.search.base import Search
from derive.search.escalation import Goal
from derive.search.forms import rank_one_update, square_factors
from derive.search.hooks import HINT, NEW_LETTER, PREPARE
from derive.search.inference import by
from derive.subjects.blocks.partitions import small_count
from derive.subjects.determinants.theorems import (
    adjugate_of_invertible,
    adjugate_of_multiple,
    adjugate_of_product,
    cofactor,
    det_of_rank_one_update,
    laplace_expansion,
    small_adjugates,
)


@NEW_LETTER("adjugate")
def _new_adjugate(s: Search, letter: Letter) -> bool:
    poly = letter.args[0]
    for zero in _simpler(s, poly):
        if zero and letter in zero.poly.letters:
            return s.define(letter, zero)
    s.add(by(laplace_expansion, A=poly))
    s.add(transposed(by(laplace_expansion, A=poly.T)))
    return False


def _simpler(s: Search, poly: Poly) -> Iterator[Fact | None]:
    if regular := s.find(("injective", poly), 2):
        yield by(adjugate_of_invertible, regular)
    if theorem := small_adjugates.get(small_count(s, poly.shape[0])):
        yield s.by(theorem, A=poly)
    scale, core = factored(poly) if poly else (None, poly)
    if scale and scale.number != 1 and (scale.number != -1 or len(core.terms) == 1):
        yield s.by(adjugate_of_multiple, c=scale, A=core)
    yield from (s.by(adjugate_of_product, C=poly, A=left, B=right) for left, right in square_factors(poly))


@PREPARE(turn=45)
def _invertible_after_all(s: Search, goal: Goal) -> bool | None:
    """With more effort than a new letter gets."""
    found = False
    for letter in [letter for letter in sorted(goal.about) if letter.kind == "adjugate"]:
        with s.share(0.2):
            if regular := s.find(("injective", letter.args[0]), s.effort - 1):
                found = s.define(letter, by(adjugate_of_invertible, regular))
    return found or None


def as_cofactor(s: Search, letter: Letter) -> Iterator[Fact | None]:
    """The determinant of a matrix without one row and one column."""
    poly = letter.args[0]
    ends = {(word[0].T, word[-1]) if len(word) > 1 else None for _, word in poly.terms}
    if len(ends) != 1 or (pair := ends.pop()) is None or not all(x.kind == "others" and x is x.base for x in pair):
        return
    rows, columns = pair
    whole = Poly((rows.shape[0], columns.shape[0]), {(mono, word[1:-1]): c for (mono, word), c in poly.terms.items()})
    yield s.by(cofactor, A=whole, i=rows.data, j=columns.data)


@HINT(turn=21)
def _by_minors_and_updates(s: Search, goal: Poly, letters: list[Letter]) -> Iterator[Fact | None]:
    matrices = [letter.args[0] for letter in letters if letter.kind == "adjugate"]
    for letter in letters if matrices else ():
        if letter.kind == "det" and (update := rank_one_update(letter.args[0])):
            yield by(det_of_rank_one_update, A=update[0], v=update[1], w=update[2].T)
