"""Matrices with two values at most: a multiple of the identity, and one of a projection."""

from collections.abc import Iterator

from derive.kernel.facts import Fact, Use, combination
from derive.kernel.polynomials import Letter, Poly, identity, term_order
from derive.search.base import Search
from derive.search.hooks import HINT
from derive.search.quotients import coefficient, divided
from derive.search.state import Part
from derive.search.zeros import multiple
from derive.subjects.order.signs import SIGN
from derive.subjects.spectra.entries import Entries
from derive.subjects.spectra.forms import projection_sign, spectra_in
from derive.subjects.spectra.theorems import higher_of_two_values, lower_of_two_values
from derive.terms.sizes import Size


class TwoValues(Part):
    def __init__(self) -> None:
        self.found: dict[Letter, list[tuple[Poly, Poly, Fact]]] = {}  # b, c and (A − bI)² = c(A − bI), from either end


def note_two_values(s: Search, spectrum: Letter, decomposed: Fact) -> list[Fact]:
    """What its square and its trace say, which is plain only before it is rewritten. `decomposed` is A − UΛU' = 0."""
    matrix, whole = spectrum.args[0], identity(spectrum.shape[0])
    level = coefficient(reduced := s.reduced(matrix), ())
    if not (rest := reduced - level * whole) or len(rest.terms) > 4 or spectra_in(rest):
        return []
    lead = max(rest.terms, key=term_order)[1]
    top = coefficient(s.reduced(rest * rest), lead)
    if not top or not (gap := divided(top, coefficient(rest, lead))):
        return []
    ends = [(level, gap), (level + gap, -gap)]
    shifted = matrix - level * whole
    if (zero := s.find(("zero", shifted * shifted - gap * shifted), 0)) is None:
        return []
    s.own(TwoValues).found[spectrum] = [(b, c, zero) for b, c in ends]
    uses = [Use(None, zero), Use(-shifted, decomposed), Use(None, decomposed, decomposed.poly - shifted)]
    square = combination(matrix.shape, [*uses, Use(gap, decomposed)])
    return [s.reduced_fact(multiple(None, decomposed, traced=True)), square]


@HINT(turn=38)
def _by_the_trace(s: Search, goal: Poly, letters: list[Letter]) -> Iterator[Fact | None]:
    """The trace tells how many of the values are the higher one."""
    for spectrum in (x for x in letters if x in s.own(TwoValues).found):
        for b, c, zero in s.own(TwoValues).found[spectrum]:
            positions = s.own(Entries).positions.get(spectrum, ()) if s.find(("semidefinite", c), 2) else ()
            for position in positions:
                with s.at_effort(2):
                    given: dict[str, Poly | Size] = {"A": spectrum.args[0], "level": b, "c": c, "a": position}
                    yield s.by(higher_of_two_values, zero, **given) or s.by(lower_of_two_values, zero, **given)


@SIGN(turn=36, effort=1)
def _as_its_own_square(s: Search, poly: Poly, kind: str) -> Fact | None:
    if poly.is_scalar and s.own(Entries).facts and len(poly.terms) < 3 and s.reduced(poly * poly) == poly:
        return s.recast(projection_sign(poly), poly)
    return None
