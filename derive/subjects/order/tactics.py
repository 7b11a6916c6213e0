"""What a sign gives, and equalities that follow from signs."""

from collections.abc import Iterator
from functools import partial, reduce
from itertools import permutations
from typing import cast

from derive.kernel import theorems
from derive.kernel.context import Context, Unproved
from derive.kernel.facts import Fact, rewritten, transposed
from derive.kernel.letters import inverse
from derive.kernel.polynomials import Letter, Poly, Word, constant, flipped, identity, term_order, trace
from derive.kernel.rules import SIGNS, evident
from derive.search.arithmetic.linear import by_linear_arithmetic, combination_of
from derive.search.base import Search
from derive.search.consequences import follow
from derive.search.doubt import before_a_long_shot
from derive.search.escalation import Goal, try_again
from derive.search.forms import by_left_inverse
from derive.search.hooks import CLASH, EQUALITY, FIND, HINT, LAST_RESORT, LEARN
from derive.search.inference import by, definite_is_invertible, plus, sandwich, times
from derive.search.quotients import coefficient
from derive.search.zeros import MINUS, multiple
from derive.subjects.blocks.partitions import quarters
from derive.subjects.blocks.rules import ones
from derive.subjects.order import signs
from derive.subjects.order.gram import of_trace, sign_of_trace, vanishes, vanishing_parts
from derive.subjects.order.inequalities import MAX_LINKS
from derive.subjects.order.rules import positive_form
from derive.subjects.order.theorems import antisymmetry, cauchy_schwarz
from derive.terms.sizes import ONE, SCALAR

MAX_PAIRED = 5


@LEARN("semidefinite", "definite", turn=10)
def _learn_sign(s: Search, fact: Fact) -> None:
    if not fact.poly.is_scalar:
        s.add(by(theorems.symmetry, fact))
    s.record(fact)
    learn_blocks(s, fact)


@LEARN("definite", turn=40)
def _learn_invertible(s: Search, fact: Fact) -> None:
    follow(s, definite_is_invertible(fact))


def learn_blocks(s: Search, fact: Fact) -> None:
    """The diagonal blocks of a matrix with a sign, and their Schur complements, have that sign."""
    parts = quarters(s, s.reduced(fact.poly))
    for q in (parts, parts.swapped()) if parts else ():
        corner = sandwich(fact, q.first, by_left_inverse(s, q.first.T, q.first))
        s.record(corner)
        if not q.a.is_scalar:
            s.add(by(theorems.symmetry, corner))
        if s.find(("injective", q.a), 1):
            outer = s.reduced(q.second - q.first * inverse(q.a) * q.b)
            s.record(sandwich(fact, outer, by_left_inverse(s, q.second.T, outer)))


@LEARN("zero", turn=40)
def _learn_squares(s: Search, zero: Fact) -> None:
    """A sum of squares that is 0 has each of them 0."""
    if s.known.keeping:
        return
    poly = zero.poly
    mono, word = lead = max(poly.terms, key=term_order)
    parts = [atom.data for atom in mono if atom.kind == "trace"] or [word or mono[-2:]]
    is_likely = any(_may_be_square(s, part) for part in parts)
    if not poly.is_square or not (is_likely or (poly.is_scalar and poly in s.written.origins)):
        return
    zero = zero if poly.terms[lead] > 0 else multiple(MINUS, zero)
    opposite = multiple(MINUS, zero)
    tries = ((zero, 0), (opposite, 0), (zero, 1), (opposite, 1), (zero, 2 * poly.is_scalar))
    for side, effort in tries if is_likely else tries[:2]:
        with s.share(0.1):
            if sign := s.find(("semidefinite", side.poly), effort):
                vanishing_parts(s, sign, side)
                return


def _may_be_square(s: Search, word: Word) -> bool:
    if len(word) == 1:
        return word[0].poly in s.known.signs and not word[0].poly.is_scalar and word[0].kind != "covariance"
    return bool(word) and sorted(word) == sorted(flipped(word)) and (word[0].shape != SCALAR or word[0] is word[1])


@EQUALITY(turn=60, effort=3)
def _between_signs(s: Search, poly: Poly) -> Iterator[Fact | None]:
    if len(s.goals.open) == 1:
        before_a_long_shot()
    yield _by_squaring(s, poly) if not poly.is_scalar or len(poly.terms) < 4 else None
    if poly.is_square and (above := s.find(("semidefinite", poly), 2)):
        yield (below := s.find(("semidefinite", -poly), 2)) and by(antisymmetry, above, below)
    if ONE not in poly.shape and poly != poly.T:
        yield (fact := _by_squaring(s, poly.T)) and transposed(fact)


def _by_squaring(s: Search, poly: Poly) -> Fact | None:
    """R = 0 if tr R'AR ≤ 0 for some A ≻ 0."""
    if poly.shape[0] is ONE and not poly.is_scalar:
        return (fact := _by_squaring(s, poly.T)) and transposed(fact)
    size = poly.shape[0]
    if len(poly.terms) > 12 or (poly.is_scalar and not s.known.signs):
        return None
    centres = [evident(identity(size))]
    centres += [
        f for f, _ in s.known.signs.values() if f.kind == "definite" and f.poly.shape == (size, size) != (ONE, ONE)
    ]
    for centre in centres[:5]:
        if fact := vanishes(s, centre, poly):
            return fact
    return None


@EQUALITY(turn=80, effort=3)
def _by_trace(s: Search, poly: Poly) -> Fact | None:
    """A semidefinite matrix is 0 if its trace is."""
    for side in (poly, -poly) if poly.is_square and not poly.is_scalar and len(poly.terms) <= 8 else ():
        if not s.reduced(trace(side)) and (sign := s.find(("semidefinite", side), 1)):
            fact = vanishes(s, sign, identity(poly.shape[0]))
            return fact and multiple(None if side is poly else MINUS, fact)
    return None


@EQUALITY(turn=85, effort=4)
def _by_gram_matrix(s: Search, poly: Poly) -> Fact | None:
    if len(poly.terms) > 1 or not (square := s.find(("zero", poly.T * poly), 3)):
        return None
    traced = multiple(None, square, traced=True)
    s.goals.proved["semidefinite", -trace(square.poly)] = rewritten(evident(constant(0)), 0, traced)
    return vanishes(s, evident(identity(poly.shape[0])), poly)


@HINT(turn=60)
def _nested_projections(s: Search, goal: Poly, letters: list[Letter]) -> Iterator[Fact | None]:
    """Of two projections in order, the larger absorbs the smaller."""
    projections = [
        x.poly for x in letters if x.T is x and x.shape != SCALAR and not s.reduced(x.poly * x.poly - x.poly)
    ]
    for larger, smaller in permutations(projections[:MAX_PAIRED], 2):
        if larger.shape == smaller.shape and larger - smaller in s.known.signs:
            yield s.find(("zero", larger * smaller - smaller))


@CLASH(turn=90)
def _opposite_signs(s: Search) -> Fact | None:
    known = [fact for fact, _ in s.known.signs.values()]
    forms = [sandwich(fact, ones(fact.poly.shape[0])) for fact in known if not fact.poly.is_scalar]
    for fact in [*map(of_trace, known), *forms]:
        if s.known.clash is not None:
            break
        with s.share(0.2):
            if opposite := s.find(("semidefinite" if fact.kind == "definite" else "definite", -fact.poly), 3):
                return plus(fact, opposite)
    return None


@LAST_RESORT(turn=15)
def _by_quadratic_form(s: Search, goal: Goal) -> Fact | None:
    """Definiteness or full rank, from a statement about every column."""
    kind, poly = goal.claim[0], goal.polys[0]
    if kind not in ("definite", "injective") or poly.is_scalar or not poly.is_square:
        return None
    variables = [known.args[0].args[0] for known in s.schemas.statements if known.args[0].op == "every"]
    if not any(variable.shape == (poly.shape[0], ONE) for variable in variables):
        return None
    sign = s.recast(s.attempt(positive_form, s.k, poly, partial(_form_is_positive, poly)), goal.claim[1])
    return sign and (sign if kind == "definite" else definite_is_invertible(sign))


@LAST_RESORT(turn=9)
def _entries_below_the_norm(s: Search, goal: Goal) -> Fact | None:
    """(u′Av)² ≤ ‖A‖²‖u‖²‖v‖², by Cauchy–Schwarz. An entry is such a form."""
    if goal.claim[0] not in SIGNS or not goal.polys[0].is_scalar:
        return None
    words = (x.data for x in sorted(goal.about) if x.kind == "trace" and len(x.data) == 3 and x.data[0].shape[0] is ONE)
    if not (forms := [word for word in words if trace(word[1].T.poly * word[1].poly).letters <= goal.about]):
        return None
    work = s.scratch()
    for left, middle, right in forms[:MAX_PAIRED]:
        unit = evident(identity(middle.shape[0]))
        work.record(work.reduced_fact(by(cauchy_schwarz, unit, U=middle.poly, V=left.T.poly * right.T.poly)))
    return try_again(work, goal.claim)


@LAST_RESORT(turn=10)
def _by_tangents_to_inverses(s: Search, goal: Goal) -> Iterator[Fact | None]:
    """A⁻¹ ⪰ 2M − MAM. So the inverse is convex, and tr A⁻¹B + tr B⁻¹A is at least twice the size."""
    poly = goal.polys[0] if goal.claim[0] == "semidefinite" else None
    inverses = [x for x in sorted(goal.about) if x.kind == "inverse" and x.poly.is_square and not x.poly.is_scalar]
    if poly is None or not 1 < len(inverses) <= MAX_PAIRED:
        return
    definite = {x: sign for x in inverses if (sign := s.find(("definite", x.args[0]), 2))}
    for centre, own in definite.items():
        point = centre.poly if poly.is_scalar else -coefficient(poly, (centre,)) * centre.poly
        tangents = {x: sandwich(f, x.poly - point) for x, f in definite.items() if x.shape == centre.shape}
        del tangents[centre]
        if poly.is_scalar:
            traces = [s.reduced_fact(sign_of_trace(own, tangent)) for tangent in tangents.values()]
            yield s.recast(by_linear_arithmetic(s, poly, "semidefinite", traces), goal.claim[1])
            continue
        weights = {x: s.find(("semidefinite", coefficient(poly, (x,))), 2) for x in tangents}
        if parts := [times(weight, tangents[x]) for x, weight in weights.items() if weight and weight.poly]:
            whole = reduce(plus, parts)
            rest = s.find(("semidefinite", poly - whole.poly), 2)
            yield rest and s.recast(plus(whole, rest), goal.claim[1])


def _form_is_positive(poly: Poly, k: Context, column: Poly) -> Fact:
    claim = "definite", column.T * poly * column
    if (fact := cast(Search, k.search).escalate(claim)) is None:
        raise Unproved(*claim)
    return fact


@signs.SIGN(turn=45, effort=1)
def _along_a_chain(s: Search, poly: Poly, kind: str) -> Fact | None:
    """A sum of any number of known inequalities, between scalars or between matrices."""
    links = [fact for fact, _ in s.known.signs.values() if fact.poly.shape == poly.shape and len(fact.poly.terms) > 1]
    if not 1 < len(links) <= MAX_LINKS or len(poly.terms) < 2:
        return None
    return combination_of(poly, [evident(identity(poly.shape[0])), *links], strict=kind == "definite")


@FIND("definite", turn=20, effort=1)
def _strictly_along_a_chain(s: Search, poly: Poly) -> Fact | None:
    return None if poly.is_scalar else _along_a_chain(s, poly, "definite")
