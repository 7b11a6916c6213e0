"""What is known of single values: their order, and what each fact about their matrix says of them."""

from collections.abc import Iterator
from functools import reduce
from itertools import permutations

from derive.kernel.facts import Fact
from derive.kernel.letters import generic_point
from derive.kernel.polynomials import Letter, Poly
from derive.search.base import Search
from derive.search.consequences import follow
from derive.search.forms import by_left_inverse
from derive.search.hooks import LEARN, NEW_LETTER
from derive.search.inference import injective_factor, injective_product, sandwich, times
from derive.search.quotients import cleared, divided
from derive.search.state import Part
from derive.search.zeros import multiple
from derive.subjects.blocks.partitions import is_unit
from derive.subjects.blocks.rules import fits, unit
from derive.subjects.order.signs import SIGN
from derive.subjects.spectra.forms import VALUES, Form, any_form, rotated_form, spectra_in
from derive.subjects.spectra.theorems import eigenvalues_descend, singular_values_descend
from derive.terms.sizes import ONE, Size, place


class Entries(Part):
    def __init__(self) -> None:
        self.positions: dict[Letter, tuple[Size, ...]] = {}  # those that have been met, in each column of values
        self.facts: dict[tuple[str, Poly], tuple[Fact, Form]] = {}  # by their kind and their diagonal matrix


def value_at(spectrum: Letter, position: Size) -> Poly:
    return unit(spectrum.shape[0], position).T * spectrum.poly


def _entry_of(letter: Letter) -> tuple[Letter, Size] | None:
    """The column of values and the position, if the trace is one value."""
    if len(letter.data) != 2 or not any(x.kind in VALUES for x in letter.data):
        return None
    spectrum, other = sorted((x.base for x in letter.data), key=lambda x: x.kind not in VALUES)
    return (spectrum, other.data + 1) if is_unit(other) else None


@NEW_LETTER("trace")
def _new_entry(s: Search, letter: Letter) -> bool | None:
    entry = _entry_of(letter)
    return entry and note_position(s, *entry)


def note_position(s: Search, spectrum: Letter, position: Size) -> bool:
    entries, count = s.own(Entries), spectrum.shape[0]
    if position in (earlier := entries.positions.get(spectrum, ())):
        return True
    with s.at_effort(1):
        if not fits(s.k, count, position - 1, ONE):
            return False
    entries.positions[spectrum] = (*earlier, position)
    for fact, form in list(entries.facts.values()):
        if spectrum in spectra_in(form.middle):
            _at_position(s, fact, form, position)
    for other in earlier:
        s.record(_in_order(s, spectrum, other, position) or _in_order(s, spectrum, position, other))
    s.notice_subscript(position)
    for end in (ONE, count):
        note_position(s, spectrum, end)
    return True


def _in_order(s: Search, spectrum: Letter, first: Size, second: Size) -> Fact | None:
    with s.at_effort(0):
        if not s.k.at_least(second - first):
            return None
    with s.at_effort(1):
        if spectrum.kind == "eigenvalues":
            return s.by(eigenvalues_descend, A=spectrum.args[0], a=first, b=second)
        return s.by(singular_values_descend, X=spectrum.args[0], a=first, b=second)


@LEARN("zero", turn=45)
@LEARN("semidefinite", "definite", "injective", turn=5)  # before an inverse is sought, which goes value by value
def take_entry_by_entry(s: Search, fact: Fact) -> None:
    """A fact about a matrix that is diagonal in some basis holds of each of its values."""
    if fact.poly.is_scalar or not any(x.kind == "diagonal" for x in s.basis.introduced):
        return
    poly, entries = fact.poly if fact.kind == "zero" else s.reduced(fact.poly), s.own(Entries)
    form = any_form(s, poly) if spectra_in(poly) else rotated_form(s, poly)
    if form is None or (fact.kind, form.middle) in entries.facts:
        return
    entries.facts[fact.kind, form.middle] = fact, form
    general = place(generic_point(form.middle.shape[0], poly.points))
    met = (position for spectrum in spectra_in(form.middle) for position in entries.positions.get(spectrum, ()))
    for position in dict.fromkeys([general, *met]):
        _at_position(s, fact, form, position)


def _at_position(s: Search, fact: Fact, form: Form, position: Size) -> None:
    column = unit(form.middle.shape[0], position)
    left, right = form.left * column, form.right * column
    if fact.kind == "zero":
        follow(s, multiple(left.T, fact, right))
        return
    with s.at_effort(1):
        nonzero = by_left_inverse(s, right.T, right)
    if fact.kind != "injective":
        s.record(sandwich(fact, right, nonzero))
    elif nonzero and (entry := s.reduced(column.T * form.middle * column)):
        image = s.recast(injective_product(fact, nonzero), left * entry)
        s.record(image and injective_factor(image, left, entry))


@SIGN(turn=35, effort=1)
def _by_the_gap(s: Search, poly: Poly, kind: str) -> Iterator[Fact | None]:
    """f(a) − f(b), for a rational function f and two values in order, is a multiple of a − b."""
    if not poly.is_scalar or not s.own(Entries).positions:
        return
    values = [x.poly for x in sorted(poly.inside) if x.kind == "trace" and _entry_of(x)]
    for larger, smaller in permutations(values) if len(values) == 2 else ():
        if (gap := s.known.signs.get(larger - smaller)) and poly != larger - smaller:
            numerator, steps = cleared(s, poly)
            if not numerator or not (ratio := divided(numerator, larger - smaller)):
                continue
            factors = [ratio, *(reciprocal.poly**power for _, reciprocal, power, _ in steps)]
            if all(signs := [s.find(("semidefinite", factor)) for factor in factors]):
                yield s.recast(reduce(times, filter(None, signs), gap[0]), poly)
