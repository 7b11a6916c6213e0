"""Ways of seeing a polynomial as a product, or as a small change to another."""

from collections.abc import Iterator

from derive.kernel import theorems
from derive.kernel.facts import Fact
from derive.kernel.letters import inverse
from derive.kernel.polynomials import Letter, Poly, added, factored, identity, monomial, spelled, term_order
from derive.search.base import Search
from derive.search.quotients import coefficient, divided
from derive.terms.sizes import ONE


def beside_projection(s: Search, poly: Poly) -> tuple[Poly, Poly, Poly] | None:
    """Scalars a and b and an idempotent Q, with poly = a(I − Q) + bQ."""
    level = coefficient(poly, ())
    if not level or not (rest := poly - level * identity(poly.shape[0])) or len(rest.terms) > 8:
        return None
    lead = max(rest.terms, key=term_order)[1]
    scale = coefficient(rest, lead)
    core = divided(rest, scale)
    ratio = core and coefficient(s.reduced(core * core), lead)
    if core and ratio and not s.reduced(core * core - ratio * core) and s.find(("injective", ratio), 1):
        return level, s.reduced(level + scale * ratio), s.reduced(core * inverse(ratio))
    return None


def common_start(poly: Poly) -> Iterator[tuple[Poly, Poly]]:
    """Each way of writing the polynomial as a word times the rest."""
    words = [word for _, word in poly.terms]
    for j in range(1, min(map(len, words), default=0) + 1):
        if any(word[:j] != words[0][:j] for word in words):
            return
        rest = {(mono, word[j:]): c for (mono, word), c in poly.terms.items()}
        yield spelled(words[0][:j], ONE), Poly((words[0][j - 1].shape[1], poly.shape[1]), rest)


def two_factors(poly: Poly) -> Iterator[tuple[Poly, Poly]]:
    yield from common_start(poly)
    if len(poly.terms) > 1:
        yield from ((right.T, left.T) for left, right in common_start(poly.T))


def square_factors(poly: Poly) -> Iterator[tuple[Poly, Poly]]:
    return (
        (left, right) for left, right in two_factors(poly) if left.is_square and None is left.number is right.number
    )


def square_letters(poly: Poly) -> list[Poly]:
    """Its factors, if it is one word of square letters."""
    (mono, word), c = next(iter(poly.terms.items()), (((), ()), 0))
    is_word = len(poly.terms) == 1 and c == 1 and not mono and all(letter.poly.is_square for letter in word)
    return [letter.poly for letter in word] if is_word else []


def rank_one_update(poly: Poly) -> tuple[Poly, Poly, Poly] | None:
    """A, u and v' with poly = A + uv', where u gathers every column that goes with the row v'."""
    rows: dict[tuple[Letter, ...], Poly] = {}
    for (mono, word), c in poly.terms.items():
        cut = next((j for j, letter in enumerate(word) if letter.shape[0] is ONE), None)
        if cut is not None:
            column = monomial(mono, c) * spelled(word[:cut], ONE)
            rows[word[cut:]] = rows[word[cut:]] + column if word[cut:] in rows else column
    if not rows:
        return None
    column = factored(rows[max(rows)])[1]
    alike = {word: factored(other)[0] for word, other in rows.items() if factored(other)[1] == column}
    row = added((ONE, poly.shape[1]), (scale * spelled(word, ONE) for word, scale in alike.items()))
    rest = poly - column * row
    return (rest, column, row) if rest else None


def by_left_inverse(s: Search, left: Poly, poly: Poly) -> Fact | None:
    """That the matrix has full column rank, if this is its left inverse."""
    return s.by(theorems.left_inverse, L=left * identity(poly.shape[0]) if left.is_scalar else left, X=poly)
