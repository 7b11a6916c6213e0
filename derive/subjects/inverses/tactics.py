"""What full rank and spans give, and equalities that have inverses in them."""

from derive.kernel import theorems
from derive.kernel.facts import Fact
from derive.kernel.letters import inverse
from derive.kernel.polynomials import Key, Letter, Poly, identity, monomial, term_order
from derive.kernel.rules import evident
from derive.search.base import Search
from derive.search.consequences import follow
from derive.search.equalities import either_way
from derive.search.escalation import Goal
from derive.search.forms import by_left_inverse, square_letters
from derive.search.groebner.equations import take_again
from derive.search.hooks import EQUALITY, HINT, LEARN, OPAQUE, PREPARE, SOLVABLE
from derive.search.inference import by, sandwich
from derive.search.quotients import coefficient
from derive.search.zeros import cancelled, joined, multiple, nothing
from derive.subjects.inverses import injectivity, penrose  # noqa: F401  (they enter their own tactics)
from derive.subjects.inverses.rules import solution
from derive.subjects.inverses.theorems import inverse_is_unique, projection_fixes
from derive.terms.sizes import ONE

MAX_NESTED = 3
MAX_TERMS = 8

OPAQUE.update(("null", "solution"))
SOLVABLE.add("solution")


@LEARN("spanned")
def _learn_span(s: Search, fact: Fact) -> None:
    s.add(by(projection_fixes, fact) if s.find(("injective", fact.args[1]), 1) else solution(fact))


@LEARN("injective", turn=10)
def _learn_rank(s: Search, fact: Fact) -> None:
    poly = fact.poly
    s.record(fact)
    if not poly.is_square:
        s.record(by(theorems.tall, fact))
        follow(s, sandwich(evident(identity(poly.shape[0])), poly, fact))
    elif not poly.is_scalar:
        poly = s.reduced(poly)
        # The inverse of a product of letters is written in theirs, if it is ever needed.
        for part in square_letters(poly) or [poly]:
            s.introduce(inverse(part))


@LEARN("zero", turn=90)
def _learn_one_sided(s: Search, zero: Fact) -> None:
    """From AB = I B has full column rank, and if it is square, BA = I."""
    has_identity = zero.poly.is_square and not zero.poly.is_scalar and ((), ()) in zero.poly.terms
    for poly in (zero.poly, zero.poly.T) if has_identity and not s.known.keeping else ():
        rest = poly - identity(poly.shape[0]) * poly.terms[(), ()]
        ends = {word[-1] if word else None for _, word in rest.terms}
        if len(ends) == 1 and (end := ends.pop()) and end.shape[0] is not ONE:
            left = Poly(end.shape[::-1], {(mono, word[:-1]): c for (mono, word), c in rest.terms.items()})
            witness = left * inverse(monomial((), -poly.terms[(), ()]))
            if end.poly not in s.known.injectives and (fact := by_left_inverse(s, witness, end.poly)):
                s.record(fact)
                s.record(by(theorems.tall, fact))
                if end.poly.is_square:
                    s.introduce(inverse(end.poly))
                    s.add(s.by(inverse_is_unique, A=end.T.poly, B=witness.T))


@PREPARE(turn=30)
def _cancel_again(s: Search, goal: Goal) -> None:
    """Divide out of the rules what has since been shown not to be 0, scalars and columns alike."""
    if scaled := [rule for rule in s.basis.rules if rule.lead[0] and rule.owner is None]:
        take_again(s, scaled)
    for fact in [fact for fact, _ in s.known.injectives.values() if fact.poly.shape[1] is ONE and fact.poly.letter]:
        column = fact.poly
        for rule in [rule for rule in s.basis.rules if rule.fact.poly.shape[0] is column.shape[0] is not ONE]:
            if column.letter and column.letter in rule.fact.poly.letters and rule.owner is None:
                scale = coefficient(rule.fact.poly, (column.letter,))
                s.add(
                    cancelled(rule.fact, fact, scale)
                    if rule.fact.poly == column * scale
                    else multiple(column.T, rule.fact)
                )
        for sign in [sign for sign, _ in s.known.signs.values() if sign.poly.shape[0] is column.shape[0] is not ONE]:
            s.record(sandwich(sign, column, fact))


@HINT(turn=70)
def _inverses_of_symbols(s: Search, goal: Poly, letters: list[Letter]) -> None:
    for letter in letters:
        if letter.kind in ("symbol", "symmetric") and letter.poly in s.known.injectives and letter.poly.is_square:
            s.introduce(inverse(letter.poly))


@EQUALITY(turn=20)
def _times_either_denominator(s: Search, poly: Poly) -> Fact | None:
    return either_way(s, poly, _times_denominator)


def _times_denominator(s: Search, poly: Poly) -> Fact | None:
    """Multiply on the left by a matrix whose inverse starts a term."""
    for head in sorted({word[0] for _, word in _with_denominators(poly)}, reverse=True)[:2]:
        injective = _is_invertible(s, head)
        if injective and (fact := s.find(("zero", injective.poly * poly), s.effort // 2)):
            return cancelled(fact, injective, poly)
    return None


def _with_denominators(poly: Poly) -> list[Key]:
    return [key for key in poly.terms if key[1] and key[1][0].kind == "inverse" and key[1][0].poly.is_square]


def _is_invertible(s: Search, head: Letter) -> Fact | None:
    """Of the matrix that this is the inverse of."""
    return s.find(("injective", head.args[0] if head is head.base else head.args[0].T), 0)


@EQUALITY(turn=19)
def _without_denominators(s: Search, poly: Poly) -> Fact | None:
    """An inverse within an inverse takes one multiplication each. Only the heaviest term's is tried."""
    return _multiplied_out(s, poly, MAX_NESTED) if len(s.goals.open) == 1 else None


def _multiplied_out(s: Search, poly: Poly, times: int) -> Fact | None:
    keys = _with_denominators(poly) if times and len(poly.terms) <= MAX_TERMS else []
    if not keys or not (injective := _is_invertible(s, max(keys, key=term_order)[1][0])):
        return None
    product = injective.poly * poly
    zero = s.reduction(product) or nothing(product.shape)
    if rest := product - zero.poly:
        more = _multiplied_out(s, rest, times - 1)
        return more and cancelled(joined(zero, more), injective, poly)
    return cancelled(zero, injective, poly)
