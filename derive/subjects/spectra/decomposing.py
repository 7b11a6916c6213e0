"""Putting a matrix's decomposition in its place, once any part of that has been met."""

from typing import NamedTuple

from derive.kernel.facts import Fact
from derive.kernel.letters import inverse
from derive.kernel.polynomials import Key, Letter, Poly, monomial, term_order
from derive.kernel.rules import congruence, end_of_range
from derive.search import schemas
from derive.search.base import Search
from derive.search.consequences import follow
from derive.search.hooks import LEARN, NEW_LETTER, OPAQUE
from derive.search.rewrite_rules import Equation
from derive.search.state import Part
from derive.search.zeros import multiple
from derive.subjects.blocks.partitions import quarters
from derive.subjects.roots.rules import root
from derive.subjects.spectra import theorems
from derive.subjects.spectra.entries import take_entry_by_entry
from derive.subjects.spectra.forms import VALUES, VECTORS, any_form
from derive.subjects.spectra.projections import note_two_values
from derive.subjects.spectra.rules import part, sorted_diagonal
from derive.subjects.sums.tactics import diagonal_entry_of

# The matrix inside such a letter stays as it was, while outside it is written in terms of the letter.
OPAQUE.update(VALUES, VECTORS)
_PARTS = {
    "eigenvalues": ("eigenvectors", "eigenvalues", "eigenvectors"),
    "singular_values": ("left_vectors", "singular_values", "right_vectors"),
}
_ORTHONORMAL = {
    "eigenvalues": (theorems.eigenvectors_are_orthonormal, theorems.eigenvectors_are_complete),
    "singular_values": (
        theorems.left_vectors_are_orthonormal,
        theorems.right_vectors_are_orthonormal,
        theorems.right_vectors_are_complete,
    ),
}


class Decomposition(NamedTuple):
    spectrum: Letter
    zero: Fact  # the matrix, less the product of its parts
    replaced: Key | None = None  # the term of the matrix that is rewritten by it

    @property
    def matrix(self) -> Poly:
        return self.spectrum.args[0]

    @property
    def vectors(self) -> tuple[Poly, Poly]:
        left, _, right = _PARTS[self.spectrum.kind]
        return part(left, self.matrix), part(right, self.matrix)


class Decompositions(Part):
    def __init__(self) -> None:
        self.made: dict[Letter, Decomposition] = {}
        self.started: set[Letter] = set()


@NEW_LETTER(*VALUES, *VECTORS)
def _new_part(s: Search, letter: Letter) -> bool:
    kind, matrix = "eigenvalues" if letter.kind.startswith("eigen") else "singular_values", letter.args[0]
    spectrum, state = part(kind, matrix).letter, s.own(Decompositions)
    assert spectrum is not None
    if spectrum in state.started:
        return True
    state.started.add(spectrum)
    if as_an_earlier_one(s, spectrum, 0):
        return True
    if kind == "eigenvalues" and matrix.shape[0].number == 2 and quarters(s, matrix):
        s.define(spectrum, s.by(theorems.two_eigenvalues, S=matrix))
    theorem = theorems.spectral_theorem if kind == "eigenvalues" else theorems.singular_value_decomposition
    given = {"A" if kind == "eigenvalues" else "X": matrix}
    if (zero := s.by(theorem, **given)) is None:
        state.started.discard(spectrum)
        return False
    # That it is a Gram matrix, say, is plain only before it is rewritten.
    sign = s.find(("semidefinite", matrix), 2) if kind == "eigenvalues" else None
    for each in _ORTHONORMAL[kind]:
        s.add(s.by(each, **given))
    if kind == "singular_values":
        sign = s.by(theorems.singular_values_are_not_negative, **given)
    more = note_two_values(s, spectrum, zero) if kind == "eigenvalues" else []
    _put_in_place(s, Decomposition(spectrum, zero), sign)
    for fact in more:
        follow(s, fact)
    return True


def as_an_earlier_one(s: Search, spectrum: Letter, effort: int) -> bool:
    """Equal matrices have the same decomposition."""
    matrix = spectrum.args[0]
    for other in list(s.own(Decompositions).made):
        alike = other.kind == spectrum.kind and other.args[0].shape == matrix.shape and other < spectrum
        if alike and (same := s.find(("zero", matrix - other.args[0]), effort)):
            for letter in (part(kind, matrix).letter for kind in dict.fromkeys(_PARTS[spectrum.kind])):
                assert letter is not None
                s.define(letter, congruence(s.k, letter, [same]))
            return True
    return False


def _put_in_place(s: Search, new: Decomposition, sign: Fact | None = None) -> None:
    made, matrix = s.own(Decompositions).made, s.reduced(new.matrix)
    lead = None if read_off(s, new.spectrum) else _term_to_replace(s, matrix)
    later = _withdrawn(s, Poly(matrix.shape, {lead: 1}).letters) if lead else []
    made[new.spectrum] = new._replace(replaced=lead)
    if lead is None:
        s.add(new.zero)
        s.add(multiple(None, new.zero, new.vectors[1]))
        s.add(multiple(None, new.zero, traced=True) if matrix.is_square else None)
    else:
        zero = s.recast(new.zero, new.zero.poly - new.matrix + matrix)
        scaled = s.reduced_fact(multiple(inverse(monomial(lead[0])), zero)) if zero and lead[0] else zero
        s.add(scaled, ((), lead[1]))
    s.record(sign)
    _take_known_facts(s, new.spectrum)
    for old in later:
        _put_in_place(s, old)


def _withdrawn(s: Search, letters: frozenset[Letter]) -> list[Decomposition]:
    """A function of these letters that was decomposed first is better decomposed after them."""
    made, found = s.own(Decompositions).made, []
    for old in list(made.values()):
        if old.replaced and letters <= Poly(old.matrix.shape, {old.replaced: 1}).inside:
            found.append(old)
            made[old.spectrum] = old._replace(replaced=None)
            for rule in [rule for rule in s.basis.rules if _is_from(rule.fact.poly, rule.lead, old)]:
                s.basis.rules.remove(rule)
                s.basis.queue.extend([] if rule.forced else [Equation(rule.fact)])
            s.basis.rules.changed()
    return found


def _is_from(poly: Poly, lead: Key, old: Decomposition) -> bool:
    """Whether it is a rule that writes an older term with these vectors."""
    vectors = {x for each in old.vectors for x in each.letters}
    return not vectors.isdisjoint(poly.letters) and vectors.isdisjoint(Poly(poly.shape, {lead: 1}).letters)


def _term_to_replace(s: Search, matrix: Poly) -> Key | None:
    """The heaviest term that is not decomposed already, and whose coefficient can be divided by."""
    for mono, word in sorted(matrix.terms, key=lambda key: (not key[0], term_order(key)), reverse=True):
        is_plain = word and not any(x.kind in (*VECTORS, "diagonal", "selector") for x in word)
        is_alone = sum(other == word for _, other in matrix.terms) == 1
        if is_plain and is_alone and s.find(("injective", monomial(mono)), 1):
            return mono, word
    return None


def read_off(s: Search, spectrum: Letter) -> bool:
    """Replace the values by the diagonal of their matrix in another basis, if that runs down or up."""
    matrix, is_squared = spectrum.args[0], spectrum.kind == "singular_values"
    form = any_form(s, s.reduced(matrix.T * matrix if is_squared else matrix))
    if form is None or not form.is_symmetric or not form.right.is_square or spectrum in form.middle.inside:
        return False
    point, entry = diagonal_entry_of(s, form.middle)
    entry = s.reduced(root(entry)) if is_squared else entry
    for backwards in (False, True):
        with s.share(0.2), s.at_effort(2):
            zero = s.attempt(sorted_diagonal, s.k, spectrum, form.right, point, entry, backwards=backwards)
            if s.define(spectrum, zero):
                return True
    return False


def _take_known_facts(s: Search, spectrum: Letter) -> None:
    known = [fact for filed in (s.known.signs, s.known.injectives) for fact, _ in filed.values()]
    known += [rule.fact for rule in s.basis.rules if any(x.kind == "diagonal" for x in rule.lead[1])]
    for fact in known:
        if not fact.poly.is_scalar and spectrum in fact.poly.inside:
            take_entry_by_entry(s, fact)


@LEARN("semidefinite", turn=60)
def _instances_in_a_longer_range(s: Search, fact: Fact) -> None:
    """Once there are two values, what is assumed of neighbours has an instance."""
    if s.own(Decompositions).started and fact.rule == "hypothesis" and all(x.kind == "size" for x in fact.poly.letters):
        for point in [x for x in s.basis.introduced if x.kind == "size" and x.points]:
            s.record(s.attempt(end_of_range, s.k, point))
        schemas.retry(s)
