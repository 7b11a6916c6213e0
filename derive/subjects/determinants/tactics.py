"""Writing a determinant in simpler ones."""

from collections.abc import Iterator
from itertools import chain, permutations

from derive.kernel.facts import Fact
from derive.kernel.letters import inverse
from derive.kernel.polynomials import Letter, Poly, constant, factored, identity, spelled
from derive.search.base import Search
from derive.search.consequences import follow
from derive.search.escalation import Goal
from derive.search.forms import rank_one_update, square_factors, two_factors
from derive.search.hooks import CLASH, HINT, LEARN, MATCH, NEEDS_HINTS, NEW_LETTER, PREPARE, SOLVABLE
from derive.search.inference import by
from derive.search.quotients import coefficient
from derive.search.written import lately_written, products
from derive.search.zeros import joined, multiple
from derive.subjects.blocks.partitions import Quarters, quarters, small_count
from derive.subjects.blocks.rules import ones
from derive.subjects.determinants import bounds  # noqa: F401  (it enters its own tactics)
from derive.subjects.determinants.adjugates import as_cofactor
from derive.subjects.determinants.rules import determinant, leibniz_formula
from derive.subjects.determinants.theorems import (
    deficient_determinant,
    det_of_diagonal,
    det_of_multiple,
    det_of_power,
    det_of_product,
    determinant_is_nonzero,
    monotone_determinant,
    nonzero_determinant,
    singular_determinant,
    strictly_monotone_determinant,
    sylvester_determinant,
    tangent_to_log_det,
)
from derive.subjects.inverses.injectivity import FULL_RANK
from derive.subjects.sums.tactics import is_diagonal
from derive.terms.sizes import ONE, Size

MAX_LEIBNIZ = 4
MAX_PAIRED = 5
SOLVABLE.add("det")
NEEDS_HINTS.add("det")


@NEW_LETTER("det")
def _new_determinant(s: Search, letter: Letter) -> bool:
    if known := s.known.injectives.get(letter.args[0]):
        s.record(by(determinant_is_nonzero, known[0]))
    with s.at_effort(2):
        for zero in chain(_by_factors(s, letter.args[0]), _by_entries(s, letter.args[0]), as_cofactor(s, letter)):
            if zero and letter in zero.poly.letters:
                return s.define(letter, zero)
    return False


def _product(s: Search, poly: Poly, left: Poly, right: Poly) -> Fact | None:
    return (
        s.by(det_of_multiple, C=poly, c=left, A=right)
        if left.is_scalar
        else s.by(det_of_product, C=poly, A=left, B=right)
    )


def _by_factors(s: Search, poly: Poly) -> Iterator[Fact | None]:
    size, inner = poly.shape[0], poly.letter
    if not poly:
        yield s.by(singular_determinant, A=poly, U=ones(size))
        return
    scale, core = factored(poly)
    if scale.number not in (1, -1) or core.number == 1 or (scale.number == -1 and len(core.terms) == 1):
        yield _product(s, poly, scale, core)
    diagonal = coefficient(poly, ())
    if diagonal.number is None and s.find(("injective", diagonal), 1):
        yield _product(
            s, poly, diagonal, identity(size) + s.reduced(inverse(diagonal) * (poly - diagonal * identity(size)))
        )
    if inner and inner.kind == "inverse" and s.find(("injective", inner.args[0])):
        one = _product(s, identity(size), poly, inverse(poly))
        yield one and multiple(s.reduced(inverse(s.reduced(determinant(inner.args[0])))), one)
        s.add(one)
    if inner and inner.kind == "power":
        yield s.by_any(det_of_power, A=inner.args[0], r=inner.data)
    if inner and inner.kind == "root":
        s.add(_product(s, inner.args[0], poly, poly))
    yield from (_product(s, poly, left, right) for left, right in square_factors(poly))
    yield _over_common_denominators(s, poly)


def _over_common_denominators(s: Search, poly: Poly) -> Fact | None:
    """A⁻¹ + B⁻¹ = A⁻¹(A + B)B⁻¹."""
    parts = [spelled(word, poly.shape[0]) for _, word in poly.terms]
    if len(parts) != 2 or not all(part.letter and part.letter.kind == "inverse" for part in parts):
        return None
    first, last = parts
    middle = s.reduced(inverse(first) * poly * inverse(last))
    outer = _product(s, poly, first, middle * last)
    return outer and joined(outer, multiple(determinant(first), by(det_of_product, C=middle * last, A=middle, B=last)))


def _by_entries(s: Search, poly: Poly) -> Iterator[Fact | None]:
    if is_diagonal(poly):
        yield s.by(det_of_diagonal, v=s.reduced(poly * ones(poly.shape[0])))
    if 0 < (count := small_count(s, poly.shape[0])) <= MAX_LEIBNIZ and (s.basis.expanding or quarters(s, poly)):
        yield s.attempt(leibniz_formula, s.k, poly, count)
    elif quarters(s, poly):
        yield from (_by_blocks(s, side, swap=swap) for swap in (False, True) for side in (poly, poly.T))
    elif update := rank_one_update(poly):
        yield _of_update(s, poly, *update)
    for left, right in two_factors(poly):
        yield s.by(deficient_determinant, U=left, V=right)


def _by_blocks(s: Search, poly: Poly, *, swap: bool) -> Fact | None:
    """[[A, B], [C, D]] = [[A, 0], [C, I]] [[I, Z], [0, D − CZ]] if AZ = B, and each factor is I + UV."""
    q = quarters(s, poly)
    q = q.swapped() if q and swap else q
    if q is None or (q.b and not s.find(("injective", q.a))):
        return None
    solved = s.reduced(inverse(q.a) * q.b) if q.b else q.b
    complement = s.reduced(q.d - q.c * solved)
    columns = [q.first * q.a - q.first + q.second * q.c, q.first * solved + q.second * complement - q.second]
    lower, upper = (identity(poly.shape[0]) + u * v.T for u, v in zip(columns, q[:2], strict=True))
    zero = _product(s, poly, lower, upper)
    if zero is None:
        return None
    first, second = (by(sylvester_determinant, U=u, V=v.T) for u, v in zip(columns, q[:2], strict=True))
    known = determinant(lower) - first.poly
    return joined(joined(zero, multiple(determinant(upper), first)), multiple(known, second))


def _of_update(s: Search, poly: Poly, base: Poly, left: Poly, right: Poly) -> Fact | None:
    """det(A + UV) = det A det(I + VA⁻¹U)."""
    if not s.find(("injective", base)):
        return None
    solved = s.reduced(inverse(base) * left)
    zero = _product(s, poly, base, identity(poly.shape[0]) + solved * right)
    return zero and joined(zero, multiple(determinant(base), by(sylvester_determinant, U=solved, V=right)))


def _updates(poly: Poly) -> Iterator[tuple[Poly, Poly, Poly]]:
    """Ways of writing the matrix as A + UV."""
    sizes: dict[Size, None] = dict.fromkeys(x.shape[1] for _, word in poly.terms for x in word[:-1])
    for size in sizes:
        through = {key: c for key, c in poly.terms.items() if any(x.shape[1] is size for x in key[1][:-1])}
        for part in dict.fromkeys([Poly(poly.shape, through), *Poly(poly.shape, through).summands()]):
            for left, right in two_factors(part) if part != poly else ():
                if left.shape[1] is size and right.number is None:
                    yield poly - part, left, right
    for part in poly.summands() if len(poly.terms) > 1 else ():
        yield part, identity(poly.shape[0]), poly - part


@PREPARE(turn=50)
def _of_partitioned(s: Search, goal: Goal) -> bool | None:
    """The determinant of a partitioned matrix by either corner, which relates its two Schur complements."""
    if any(letter.kind == "det" for letter in goal.about):
        with s.share(0.3), s.at_effort(3):
            wholes = [poly for poly in s.known.injectives if poly.is_square and quarters(s, poly)][:3]
            added = [s.add(_by_blocks(s, poly, swap=swap)) for poly in wholes for swap in (False, True)]
            return any(added) or None
    return None


def _equations(s: Search, letter: Letter) -> Iterator[Fact | None]:
    """Equations that may help, though neither side is plainly the simpler."""
    poly = letter.args[0]
    for base, left, right in _updates(poly):
        yield _of_update(s, poly, base, left, right)
    if not s.reduced(poly + poly.T):
        yield _product(s, poly.T, constant(-1), poly)
    for parts in products(s, poly):
        if len(parts) == 2 and all(part.shape == poly.shape for part in parts):
            yield _product(s, poly, *parts)
    for rule in list(s.basis.rules):
        word = rule.lead[1]
        if len(word) > 1 and rule.fact.poly.shape == poly.shape and not rule.letters.isdisjoint(poly.letters):
            whole = spelled(word, ONE)
            yield from (_product(s, s.reduced(whole), left, right) for left, right in square_factors(whole))
    if q := quarters(s, poly):
        yield _by_blocks(s, poly, swap=True)
        yield from _sheared(s, poly, q)
    for other in (ones(poly.shape[0]), *(x for x in s.known.injectives if x.shape[0] is poly.shape[1])):
        with s.at_effort(1):
            zero = s.by(singular_determinant, A=poly, U=other)
        yield zero


def _sheared(s: Search, poly: Poly, q: Quarters) -> Iterator[Fact | None]:
    """Add one row of blocks to the other and take one column from the other, if that leaves a block of zeros."""
    for sign in (1, -1) if q.a.shape == q.d.shape else ():
        shear = q.second * q.first.T * sign
        forth, back = identity(poly.shape[0]) + shear, identity(poly.shape[0]) - shear
        if not s.reduced(q.second.T * forth * poly * back * q.first):
            yield _product(s, forth * poly * back, forth, poly * back)
            yield _product(s, poly, poly * back, forth)


@MATCH("det")
def _transposed_argument(s: Search, poly: Poly) -> list[Poly] | None:
    return [poly.letter.args[0].T] if poly.letter and poly.letter.kind == "det" else None


@HINT(turn=20)
def _hints(s: Search, goal: Poly, letters: list[Letter]) -> Iterator[Fact | None]:
    if not (own := [letter for letter in letters if letter.kind == "det"]):
        return
    written = lately_written(s, ("det",), frozenset(own))
    matrices = [*dict.fromkeys([*written, *(letter.args[0] for letter in own)])][:MAX_PAIRED]
    with_logs = any(letter.kind == "log" for letter in letters)
    for a, b in permutations([*matrices, *dict.fromkeys(identity(poly.shape[0]) for poly in matrices)], 2):
        if a.shape == b.shape:
            with s.at_effort(2):
                weak = s.by(monotone_determinant, A=a, B=b)
                facts = [weak, weak and s.by(strictly_monotone_determinant, A=a, B=b)]
                facts.append(s.by(tangent_to_log_det, A=a, B=b) if with_logs else None)
            yield from facts
    for letter in own:
        yield from _equations(s, letter)


@LEARN("injective", turn=20)
def _learn_invertible(s: Search, fact: Fact) -> None:
    if fact.poly.is_scalar and (letter := s.reduced(fact.poly).letter) and letter.kind == "det":
        follow(s, by(nonzero_determinant, s.reduced_fact(fact), A=letter.args[0]))


@FULL_RANK(turn=80, effort=2)
def _by_determinant(s: Search, poly: Poly) -> Fact | None:
    if not poly.is_square or not any(letter.kind == "det" for letter in s.basis.introduced):
        return None
    with s.at_effort(1):
        return s.by(nonzero_determinant, A=poly)


@CLASH(turn=10)
def _determinants_of_invertibles(s: Search) -> None:
    with s.share(0.3), s.at_effort(3):
        for fact in [fact for fact, _ in s.known.injectives.values() if fact.poly.is_square]:
            s.record(by(determinant_is_nonzero, fact))
