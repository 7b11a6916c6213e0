"""The normal form of a root, and squaring roots away."""

from collections.abc import Iterator
from functools import reduce

from derive.kernel.facts import Fact, Use, combination, transposed
from derive.kernel.letters import inverse
from derive.kernel.lowering import worked_out
from derive.kernel.polynomials import Letter, Poly, constant, factored, identity, term_order
from derive.kernel.rules import evident
from derive.search.base import Search
from derive.search.consequences import follow
from derive.search.forms import beside_projection
from derive.search.hooks import EQUALITY, HINT, LEARN, LETTER_OF, NEW_LETTER, SOLVABLE, STOP, Hook
from derive.search.inference import by, injective_product, inverse_cancels, is_strict, sign_of_inverse, times, weakened
from derive.search.quotients import Factors, by_powers, factors, primes, square_root, whole_power
from derive.search.zeros import MINUS, difference, multiple
from derive.subjects.inverses.injectivity import FULL_RANK_OF_LETTER, NONZERO, plainly_inverted
from derive.subjects.inverses.penrose import solved_for
from derive.subjects.numbers.rules import array
from derive.subjects.order.signs import SIGN, SIGN_OF_LETTER
from derive.subjects.order.squares import difference_of
from derive.subjects.order.theorems import by_squares, strictly_by_squares
from derive.subjects.roots.rules import root, root_is_semidefinite
from derive.subjects.roots.theorems import monotone_root, root_is_unique, root_squares, strictly_monotone_root
from derive.subjects.sums.tactics import diagonal_entry_of, is_diagonal
from derive.subjects.sums.totals import diagonal
from derive.terms.sizes import SCALAR

ROOT = Hook()  # a semidefinite matrix → guesses at its root
LETTER_OF["sqrt"] = "root"
SOLVABLE.add("root")


def positive_factors(s: Search, poly: Poly, kind: str) -> Factors | None:
    """A scalar as powers of parts that each have this sign; a part of unknown sign stays squared."""
    number, found = factors(s, poly)
    result: Factors = {}
    unsigned = constant(1)
    for piece, count in found.items():
        signs = (s.find((kind, side), effort) for effort in (0, 1, 3) for side in (piece, -piece))
        if sign := next(filter(None, signs), None):
            result[sign.poly] = count
            number = -number if sign.poly != piece and count % 2 else number
        elif count % 2 == 0:
            result[piece * piece] = count // 2
        else:
            unsigned *= whole_power(piece, count)
    if unsigned.number is None:
        result[s.reduced(unsigned * (1 if number > 0 else -1))], number = 1, max(number, -number)
    if number <= 0:
        return None
    return {constant(prime): count for prime, count in primes(number).items()} | result


@NEW_LETTER("root")
def _new_root(s: Search, letter: Letter) -> bool:
    poly = letter.args[0]
    sign = s.find(("semidefinite", poly))
    if sign is None:
        return False
    for candidate in ROOT.results(s, poly):
        if letter not in candidate.inside and s.define(letter, s.by(root_is_unique, A=poly, B=candidate)):
            return True
    square = by(root_squares, sign)
    s.add(square, next(iter((letter.poly * letter.poly).terms)))
    if poly.is_scalar:
        _bound_by_modulus(s, letter)
        return True
    if array(poly) is not None:
        return True  # to commute it with each entry would take long, and lead nowhere
    commutes = difference(multiple(None, square, letter.poly), multiple(letter.poly, square))
    s.add(commutes, max((letter.poly * poly).terms, key=term_order))
    if (regular := s.find(("injective", poly), 1)) is None:
        return False
    # So the root commutes with the inverse too.
    other, cancels = inverse(poly), inverse_cancels(regular)
    uses = [
        Use(-other, commutes, other),
        Use(MINUS, cancels, letter.poly * other),
        Use(other * letter.poly, transposed(cancels)),
    ]
    return s.add(combination(poly.shape, uses), max((letter.poly * other).terms, key=term_order))


def _bound_by_modulus(s: Search, letter: Letter) -> None:
    """|a| ≥ a and |a| ≥ −a."""
    if (inner := square_root(letter.args[0])) is not None:
        for side in (inner, -inner):
            gap = s.recast(evident(constant(0)), letter.poly * letter.poly - side * side, effort=0)
            s.record(gap and by(by_squares, root_is_semidefinite(letter), gap, b=side))


@ROOT(turn=20)
def _root_of_scalar(s: Search, poly: Poly) -> Iterator[Poly]:
    if not poly.is_scalar:
        return
    if found := positive_factors(s, poly, "semidefinite"):
        parts = [(whole_power(piece, count // 2), root(piece) ** (count % 2)) for piece, count in found.items()]
        signs = [s.find(("semidefinite", part)) for pair in parts for part in pair]
        if all(signs):
            product = reduce(times, filter(None, signs[::-1]), evident(constant(1)))
            s.goals.proved["semidefinite", product.poly] = weakened(product)
            yield product.poly
    yield STOP


@ROOT(turn=30)
def _root_of_matrix(s: Search, poly: Poly) -> Iterator[Poly]:
    letter, (scale, core) = poly.letter, factored(poly)
    if scale.number != 1 and s.find(("semidefinite", scale), 1):
        yield root(scale) * root(core)
    if letter and letter.kind == "inverse" and (inner := root(letter.args[0]).letter):
        s.record(sign := sign_of_inverse(root_is_semidefinite(inner)))
        yield sign.poly
    if is_diagonal(poly):
        point, entry = diagonal_entry_of(s, poly)
        yield diagonal(s.k, point, s.reduced(root(entry)))
    if split := beside_projection(s, poly):
        level, high, part = split
        yield root(level) * (identity(poly.shape[0]) - part) + root(high) * part


@ROOT(turn=60)
def _root_of_square(s: Search, poly: Poly) -> Iterator[Poly]:
    if not s.reduced(worked_out("mul", poly, poly) - poly):
        yield poly
    word = next(iter(poly.terms))[1]
    if len(poly.terms) == 1 and len(word) == 2 and word[0] is word[1]:
        yield word[0].poly


@SIGN_OF_LETTER("root")
def _sign_of_root(s: Search, letter: Letter, kind: str) -> Fact:
    return root_is_semidefinite(letter)


@FULL_RANK_OF_LETTER("root")
def _root_is_invertible(s: Search, letter: Letter) -> Fact | None:
    regular = s.find(("injective", letter.args[0]))
    return regular and plainly_inverted(s, inverse(letter.args[0]) * letter.poly, letter.poly)


@SIGN(turn=61, effort=2)
def _by_monotony(s: Search, poly: Poly, kind: str) -> Fact | None:
    pair = None if poly.is_scalar else difference_of(poly, "root")
    return pair and s.recast(_in_order(s, pair[0].args[0], pair[1].args[0]), poly)


def _in_order(s: Search, larger: Poly, smaller: Poly) -> Fact | None:
    weak = s.by(monotone_root, A=larger, B=smaller)
    return weak and (s.by(strictly_monotone_root, A=larger, B=smaller) or weak)


@HINT(turn=59)
def _roots_of_ordered_squares(s: Search, goal: Poly, letters: list[Letter]) -> Iterator[Fact | None]:
    for known in [poly for poly in s.known.signs if len(poly.terms) == 2 and not poly.is_scalar]:
        if known.letters <= set(letters) and all(len(word) == 2 and word[0] is word[1] for _, word in known.terms):
            top, bottom = sorted(known.summands(), key=lambda term: min(term.terms.values()) < 0)
            yield _in_order(s, top, -bottom)


@SIGN(turn=80, effort=2)
def _by_squaring(s: Search, poly: Poly, kind: str) -> Fact | None:
    """a ≥ b if a ≥ 0 and a² ≥ b²."""
    roots = sorted(letter for letter in poly.letters if letter.kind == "root" and letter.poly.is_scalar)
    if not poly.is_scalar or not roots or len(poly.terms) == 1 or len(poly.terms) > 12:
        return None
    splits = [Poly(SCALAR, {key: c for key, c in poly.terms.items() if c > 0})]
    if (parts := by_powers(poly, roots[-1])).keys() == {0, 1}:
        splits = [parts[1] * roots[-1].poly, parts[0], *splits][:: 1 if len(roots) < 3 else -1]
    for larger in dict.fromkeys(splits):
        smaller = larger - poly
        if not (top := s.find(("semidefinite", larger), 1)):
            continue
        if gap := s.find((kind, larger * larger - smaller * smaller), s.effort - 1):
            return s.recast(by(strictly_by_squares if is_strict(gap) else by_squares, top, gap, b=smaller), poly)
    return None


@LEARN("zero", turn=10)
def _square_away_root(s: Search, zero: Fact) -> None:
    poly = zero.poly
    if poly.is_scalar and len(poly.terms) == 2 and any(letter.kind == "root" for letter in poly.letters):
        left, right = poly.summands()
        if not any(x.kind == "root" for x in s.reduced((left - right) * poly).letters):
            follow(s, multiple(left - right, zero))


@EQUALITY(turn=31, effort=2)
def _by_uniqueness(s: Search, poly: Poly) -> Iterator[Fact | None]:
    """Solve for a root, and check what defines it."""
    for matrix, value, scale in solved_for(poly, "root"):
        with s.at_effort(s.effort - 1):
            fact = s.by(root_is_unique, A=matrix, B=value)
        yield fact and s.recast(multiple(scale, fact), poly)
    roots = sorted((x for x in poly.letters if x.kind == "root" and x.poly.is_scalar), reverse=True)
    if poly.is_scalar and roots and (parts := by_powers(poly, roots[0])).keys() == {0, 1}:
        yield s.recast(_by_root_of_square(s, parts[1] * roots[0].poly, -parts[0]), poly)
    if poly.is_scalar:
        yield s.recast(_by_opposite_signs(s, poly), poly)


def _by_root_of_square(s: Search, left: Poly, right: Poly) -> Fact | None:
    """Two scalars of one sign are equal if their squares are."""
    square = s.reduced(left * left)
    if not s.find(("zero", square - right * right), s.effort - 1):
        return None
    for sign in (1, -1):
        first, second = (s.by(root_is_unique, A=square, B=side * sign) for side in (left, right))
        if first and second:
            return multiple(constant(sign), difference(second, first))
    return None


def _by_opposite_signs(s: Search, poly: Poly) -> Fact | None:
    """From a² = b² with a and b of one sign, a = b."""
    if len(poly.terms) != 2:
        return None
    left, right = poly.summands()
    squares = left * left - right * right
    return _by_root_of_square(s, left, -right) if s.reduced(squares) != squares else None


@NONZERO(turn=22)
def _under_a_nonzero_root(s: Search, poly: Poly) -> Fact | None:
    for known, (fact, _) in list(s.known.injectives.items()):
        if (letter := known.letter) and letter.kind == "root" and letter.args[0] == poly:
            return s.recast(injective_product(fact, fact), poly)
    return None
