"""The classical bounds on eigenvalues, as hints. The other files enter their own tactics."""

from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from itertools import permutations

from derive.kernel.facts import Fact
from derive.kernel.polynomials import Letter, Poly, constant, identity, spelled, trace
from derive.search.arithmetic.linear import by_linear_arithmetic
from derive.search.base import Search
from derive.search.consequences import follow
from derive.search.escalation import Goal
from derive.search.forms import beside_projection, two_factors
from derive.search.hooks import HINT, LAST_RESORT, PREPARE
from derive.search.inference import plus, sandwich, times
from derive.search.quotients import by_powers
from derive.search.zeros import multiple
from derive.subjects.blocks.partitions import is_unit, partition, small_count
from derive.subjects.blocks.rules import ones, unit
from derive.subjects.determinants.rules import leibniz_formula
from derive.subjects.determinants.tactics import MAX_LEIBNIZ
from derive.subjects.determinants.theorems import singular_determinant
from derive.subjects.order.gram import of_trace, sign_of_trace
from derive.subjects.order.pivots import by_stripping
from derive.subjects.order.signs import SIGN
from derive.subjects.roots.rules import root
from derive.subjects.spectra import theorems
from derive.subjects.spectra.decomposing import Decompositions, as_an_earlier_one, read_off
from derive.subjects.spectra.entries import Entries, take_entry_by_entry, value_at
from derive.subjects.spectra.forms import VALUES, VECTORS, is_orthonormal, projection_sign, rotated_form, spectra_in
from derive.subjects.spectra.rules import part
from derive.subjects.sums.tactics import general_place
from derive.subjects.sums.totals import diagonal, moved
from derive.terms.sizes import ONE, Size

MAX_SPECTRA = 4


def _as_diagonal(s: Search, spectrum: Letter) -> Poly:
    point, column = general_place(s, spectrum.poly)
    return s.reduced(diagonal(s.k, point, column.T * spectrum.poly))


def _bounds(s: Search, matrix: Poly) -> Iterator[Fact]:
    """A diagonal matrix lies between its first entry and its last, if the others do."""
    if (letter := matrix.letter) is None or letter.kind != "diagonal":
        return
    for end in (ONE, matrix.shape[0]):
        gap = s.reduced(moved(s.k, letter.args[0], letter.data, end)) * identity(matrix.shape[0]) - matrix
        sides = (gap, -gap) if end is ONE else (-gap, gap)
        yield from filter(None, [s.find(("semidefinite", sides[0]), 2) or s.find(("semidefinite", sides[1]), 2)])


@HINT(turn=10)
def _decompositions_again(s: Search, goal: Poly, letters: list[Letter]) -> None:
    """More may be known now than when they were met."""
    made = s.own(Decompositions).made
    for spectrum in [x for x in made if any(y.args == x.args for y in letters if y.kind in (*VALUES, *VECTORS))]:
        if not as_an_earlier_one(s, spectrum, 1) and s.reduced(spectrum.poly) == spectrum.poly:
            read_off(s, spectrum)


def _rayleigh_bounds(s: Search, goal: Poly) -> Iterator[Fact]:
    """tr DK lies between the ends of D times tr K, for K ⪰ 0. A quadratic form is such a trace."""
    for atom in (x for x in sorted(goal.letters) if x.kind == "trace"):
        for j, letter in enumerate(atom.data):
            if letter.kind == "diagonal" and spectra_in(letter.poly):
                size = letter.shape[0]
                weight = s.find(("semidefinite", spelled(atom.data[j + 1 :], size) * spelled(atom.data[:j], size)), 2)
                yield from (sign_of_trace(bound, weight) for bound in _bounds(s, letter.poly)) if weight else ()


@SIGN(turn=38, effort=1)
def _by_rayleigh(s: Search, poly: Poly, kind: str) -> Fact | None:
    if not poly.is_scalar or len(s.goals.open) > 2 or not s.own(Decompositions).made:
        return None
    return by_linear_arithmetic(s, poly, kind, list(_rayleigh_bounds(s, poly)))


@HINT(turn=40)
def _between_the_ends(s: Search, goal: Poly, letters: list[Letter]) -> Iterator[Fact | None]:
    if not goal.is_square or not any(x.kind in VALUES for x in letters):
        return
    yield from _rayleigh_bounds(s, goal)
    for spectrum in spectra_in(goal)[:MAX_SPECTRA]:
        matrix = _as_diagonal(s, spectrum)
        for bound in _bounds(s, matrix):
            yield of_trace(bound)
            if spectrum.kind == "eigenvalues":
                whole = sandwich(bound, part("eigenvectors", spectrum.args[0]).T)
                yield from (whole, *_on_known_columns(s, whole, [x for x in letters if is_unit(x)]))
        yield from _partial_sums(s, matrix, [x for x in letters if x.kind == "selector"])


def _on_known_columns(s: Search, bound: Fact, units: list[Letter]) -> Iterator[Fact | None]:
    """If Av = cv for a v that is not 0, then c is within the bound."""
    size = bound.poly.shape[0]
    known = [x for x in s.known.injectives if x.shape[0] is size and x.letter and x.letter.kind == "symbol"]
    known = known[-MAX_SPECTRA:]
    single = (x * picked.poly for x in known for picked in units if picked.shape[0] is x.shape[1])
    for columns in (ones(size), *known, *single):
        yield s.find(("definite", trace(columns.T * columns)), 1)
        yield of_trace(sandwich(bound, columns))


def _partial_sums(s: Search, matrix: Poly, selectors: list[Letter]) -> Iterator[Fact | None]:
    """Some of the values, or of their squares, add up to at most all of them."""
    whole = identity(matrix.shape[0])
    for power in (matrix, s.reduced(matrix * matrix)):
        if sign := s.find(("semidefinite", power), 1):
            for columns in (x.poly for x in selectors if x.shape[0] is matrix.shape[0]):
                yield sign_of_trace(sign, projection_sign(whole - columns * columns.T))


def _positions(s: Search, goal: Poly, spectrum: Letter) -> list[Size]:
    met = s.own(Entries).positions.get(spectrum, ())
    return [position for position in met if value_at(spectrum, position).letters <= goal.letters]


@HINT(turn=41)
def _weyl_inequalities(s: Search, goal: Poly, letters: list[Letter]) -> Iterator[Fact | None]:
    spectra = [x for x in letters if x.kind == "eigenvalues" and x in goal.letters][:MAX_SPECTRA]
    for first, second in permutations(spectra, 2):
        if first.shape != second.shape:
            continue
        others = [x for x in spectra if x not in (first, second) and x.shape == first.shape]
        shifts = [constant(0), *(end for x in others for end in (value_at(x, ONE), -value_at(x, x.shape[0])))]
        shifts += [x.poly for x in sorted(goal.letters) if x.kind == "symbol" and x.poly.is_scalar]
        for position in set(_positions(s, goal, first)).intersection(_positions(s, goal, second)):
            with s.at_effort(2):
                given = {"A": first.args[0], "B": second.args[0]}
                yield from [s.by(theorems.weyl_inequality, i=position, c=c, **given) for c in shifts]


@LAST_RESORT(turn=1)
def _below_a_mixture(s: Search, goal: Goal) -> Iterator[Fact | None]:
    """λ(A) ≤ c if A ⪯ cI, where c is the rest of the goal: a combination of the ends of other spectra."""
    poly, spectra = goal.polys[0], [x for x in sorted(goal.polys[0].letters) if x.kind == "eigenvalues"]
    if goal.claim[0] != "semidefinite" or not poly.is_scalar or not 1 < len(spectra) <= MAX_SPECTRA:
        return
    last, others = spectra[-1], spectra[:-1]
    for position in _positions(s, poly, last):
        level, parts = poly + value_at(last, position), []
        for spectrum in (x for x in others if x.shape == last.shape and last not in level.inside):
            weight = by_powers(level, max(value_at(spectrum, ONE).terms)[0][0]).get(1)
            sign = s.find(("semidefinite", weight), 2) if weight else None
            bound = next(_bounds(s, _as_diagonal(s, spectrum)), None)
            parts += [times(sign, sandwich(bound, part("eigenvectors", spectrum.args[0]).T))] if sign and bound else []
        if parts:
            s.record(s.reduced_fact(reduce(plus, parts)))
            nothing = Poly(last.args[0].shape, {})
            bound = s.by(theorems.weyl_inequality, i=position, c=level, A=last.args[0], B=nothing)
            yield s.recast(bound, goal.claim[1], effort=2)


@HINT(turn=39)
def _on_subspaces(s: Search, goal: Poly, letters: list[Letter]) -> Iterator[Fact | None]:
    """What a symmetric matrix can do on the span of orthonormal columns, or away from its leading vectors."""
    for spectrum in [x for x in spectra_in(goal) if x.kind == "eigenvalues" and x in letters][:MAX_SPECTRA]:
        matrix, size = spectrum.args[0], spectrum.shape[0]
        for other in (x.poly for x in letters if x.kind in ("symbol", "selector") and x.shape[0] is size):
            if other.shape[1] is ONE:
                later = (at for at in _positions(s, goal, spectrum) if at is not ONE and not other.points)
                yield from (s.by(theorems.rayleigh_past_the_leading, A=matrix, v=other, a=at - 1) for at in later)
            elif not other.is_square and is_orthonormal(s, other):
                yield from _compressed(s, goal, matrix, other)


def _compressed(s: Search, goal: Poly, matrix: Poly, columns: Poly) -> Iterator[Fact | None]:
    yield from (s.by(theorem, A=matrix, W=columns) for theorem in (theorems.ky_fan_maximum, theorems.ky_fan_minimum))
    for inner in (x for x in spectra_in(goal) if x.kind == "eigenvalues" and x.shape[0] is columns.shape[1]):
        for position in _positions(s, goal, inner):
            for theorem in (theorems.interlacing_above, theorems.interlacing_below):
                yield s.by(theorem, A=matrix, W=columns, j=position)


@HINT(turn=37)
def _from_the_other_gram_matrix(s: Search, goal: Poly, letters: list[Letter]) -> Iterator[Fact | None]:
    for spectrum in [x for x in spectra_in(goal) if x.kind == "eigenvalues" and x in letters][:MAX_SPECTRA]:
        matrix = spectrum.args[0]
        halves = [left for left, right in two_factors(matrix) if left == right.T and not left.is_square]
        if (form := rotated_form(s, matrix)) and not form.left.is_square:
            halves.append(form.left * s.reduced(root(form.middle)))
        for half in halves if len(spectra_in(goal)) > 1 else ():
            with s.at_effort(2):
                positions = _positions(s, goal, spectrum)
                yield from [s.by(theorems.both_gram_matrices, A=matrix, X=half, a=at) for at in positions]


@HINT(turn=15)
def _of_small_matrices(s: Search, goal: Poly, letters: list[Letter]) -> Iterator[Fact | None]:
    """Sums and products of a few values are written out."""
    for spectrum in (x for x in letters if x.kind in VALUES):
        size = spectrum.shape[0]
        if not 0 < (count := small_count(s, size)) <= MAX_LEIBNIZ or not (units := partition(s, [ONE] * count, size)):
            continue
        yield from (multiple(spectrum.T.poly, units.whole, other) for other in (ones(size), spectrum.poly))
        matrices = (x.args[0] for x in letters if x.kind == "det" and x.args[0].shape[0] is size)
        yield from (s.attempt(leibniz_formula, s.k, matrix, count) for matrix in matrices)
        if size.number == 3 and spectrum.kind == "eigenvalues" and goal.shape == spectrum.shape:
            claimed = [rest for rest in (spectrum.poly - goal, spectrum.poly + goal) if spectrum not in rest.inside]
            yield from (s.by(theorems.three_eigenvalues, T=spectrum.args[0], u=column) for column in claimed)


@PREPARE(turn=60)
def _in_an_assumed_basis(s: Search, goal: Goal) -> bool | None:
    """Where a product is assumed to be UDU', write it so. If it is a Gram matrix, D is not negative."""
    turned = False
    for rule in [rule for rule in s.basis.rules if len(rule.fact.poly.terms) == 2 and len(rule.lead[1]) > 2]:
        zero = multiple(constant(1 / Fraction(rule.fact.poly.terms[rule.lead])), rule.fact)
        term = Poly(zero.poly.shape, {rule.lead: 1})
        product = term - zero.poly
        (key,) = product.terms
        is_wanted = key[1] and not key[0] and not goal.about.isdisjoint(zero.poly.inside) and not spectra_in(term)
        if not is_wanted or not any(x.kind == "diagonal" for x in rule.lead[1]):
            continue
        s.basis.rules.remove(rule)
        s.basis.rules.changed()
        is_decomposition = rotated_form(s, term) is not None and term.letters.isdisjoint(product.letters)
        sign = by_stripping(s, product) if is_decomposition and product.is_square else None
        s.add(zero, key if is_decomposition else rule.lead)
        follow(s, sign)
        turned |= is_decomposition
    return turned or None


@HINT(turn=43)
def _signs_again(s: Search, goal: Poly, letters: list[Letter]) -> None:
    """A basis may have been assumed to be orthonormal only after the sign was."""
    for sign in [fact for fact, inside in s.known.signs.values() if not inside.isdisjoint(letters)]:
        if any(x.kind == "diagonal" for x in sign.poly.letters):
            take_entry_by_entry(s, sign)


@HINT(turn=19)
def _determinants_with_a_zero_value(s: Search, goal: Poly, letters: list[Letter]) -> Iterator[Fact | None]:
    for matrix in (x.args[0] for x in letters if x.kind == "det"):
        for spectrum in (x for x in spectra_in(matrix) if x.shape[0] is matrix.shape[0]):
            for position in s.own(Entries).positions.get(spectrum, ()):
                if not s.reduced(matrix * (column := unit(matrix.shape[0], position))):
                    yield s.by(singular_determinant, A=matrix, U=column)


@HINT(turn=44)
def _determinants_beside_projections(s: Search, goal: Poly, letters: list[Letter]) -> Iterator[Fact | None]:
    for letter in letters if any(x.kind in ("exp", "log", "power") for x in letters) else ():
        if letter.kind == "det" and (split := beside_projection(s, letter.args[0])) and split[0].number == 1:
            yield s.by(theorems.det_beside_projection, A=letter.args[0], c=split[1], Q=split[2])
