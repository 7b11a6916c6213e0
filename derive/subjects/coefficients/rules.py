"""How a polynomial depends on one of its letters, and comparing coefficients in an arbitrary one."""

from collections.abc import Callable, Iterator

from derive.kernel.context import Context, provided
from derive.kernel.facts import Claim, Fact, read, rule, subject
from derive.kernel.letters import probe, replaced
from derive.kernel.polynomials import Letter, Poly, Word, added, constant, flipped, monomial, require, spelled
from derive.terms.sizes import ONE


def is_polynomial_in(poly: Poly, letter: Letter) -> bool:
    return all(x is letter or x.kind == "trace" or letter not in x.inside for x in poly.letters)


def spread(mono: Word, word: Word) -> list[Letter]:
    """The base letters of a term with their repeats, traces opened."""
    return [x.base for part in mono + word for x in (part.data if part.kind == "trace" else (part,))]


def occurrences(mono: Word, letter: Letter) -> Iterator[tuple[Word, Poly]]:
    """Each way of writing the monomial as (the rest) × tr(letter × W): the rest, and W."""
    for k, atom in enumerate(mono):
        rest = mono[:k] + mono[k + 1 :]
        if atom is letter:
            yield rest, constant(1)
        elif atom.kind == "trace":
            for j, found in enumerate(atom.data):
                if found.base is letter:
                    around = atom.data[j + 1 :] + atom.data[:j]
                    yield rest, spelled(around if found is letter else flipped(around), letter.shape[0])


def gradient(poly: Poly, letter: Letter) -> Poly:
    require(poly.is_scalar and is_polynomial_in(poly, letter), "a gradient is read off a scalar polynomial")
    found = ((c, *way) for (mono, _), c in poly.terms.items() for way in occurrences(mono, letter))
    return added(letter.shape, (monomial(rest, c) * around.T for c, rest, around in found))


def jacobian(column: Poly, letter: Letter) -> Poly:
    """The derivative of a column in the letter's own occurrences, other letters held fixed."""
    require(column.shape[1] is letter.shape[1] is ONE, "a Jacobian is of a column, in a column")
    parts = []
    for (mono, word), c in column.terms.items():
        parts += [monomial(rest, c) * spelled(word, ONE) * around for rest, around in occurrences(mono, letter)]
        if word and word[-1] is letter:
            parts.append(monomial(mono, c) * spelled(word[:-1], letter.shape[0]))
    return added((column.shape[0], letter.shape[0]), parts)


def closed(poly: Poly, avoid: list[Poly]) -> tuple[Poly, Poly, Poly]:
    """The scalar a'Pb, with a and b. Each is a new probe, or 1 on an axis of length 1."""
    ends: list[Poly] = []
    for size in poly.shape:
        ends.append(constant(1) if size is ONE else probe((size, ONE), [poly, *avoid, *ends]).poly)
    return ends[0].T * poly * ends[1], ends[0], ends[1]


def opened(scalar: Poly, left: Poly, right: Poly) -> Poly:
    """P, from a'Pb."""
    ends = [end.letter for end in (left, right) if end.letter]
    provided(all(is_polynomial_in(scalar, end) for end in ends), "probes that are inside a function")
    column = gradient(scalar, left.letter) if left.letter else scalar
    matrix = jacobian(column, right.letter) if right.letter else column
    require(matrix.inside.isdisjoint(ends), "the form must be linear in each probe")
    return matrix


def trimmed(term: Poly, varies: Callable[[Letter], object]) -> tuple[Poly, Poly, Poly]:
    """One term as left × core × right, with all that varies in the core."""
    (((mono, word), c),) = term.terms.items()
    fixed = monomial(tuple(x for x in mono if not varies(x)), c)
    moving = monomial(tuple(x for x in mono if varies(x)))
    places = [k for k, letter in enumerate(word) if varies(letter)]
    if not places:
        return fixed * spelled(word, term.shape[0]), moving, constant(1)
    start, end = places[0], places[-1] + 1
    return fixed * spelled(word[:start], ONE), moving * spelled(word[start:end], ONE), spelled(word[end:], ONE)


@rule
def derivative_of_zero(zero: Fact, letter: Letter) -> Claim:
    """A polynomial that is 0 at every value of a variable has gradient 0."""
    require(letter.kind == "probe" and letter is letter.base, "the variable must be arbitrary")
    return "zero", gradient(subject(zero, "zero"), letter)


@rule
def at_origin(zero: Fact, letter: Letter) -> Claim:
    """A polynomial that is 0 at every value of a variable is 0 at the origin."""
    poly = subject(zero, "zero")
    require(letter.kind == "probe", "the variable must be arbitrary")
    provided(is_polynomial_in(poly, letter), "a variable that is inside a function")
    return "zero", replaced(poly, lambda x: Poly(x.shape, {}) if x is letter else None)


@rule
def every_quadratic_form(k: Context, letter: Letter, poly: Poly) -> Claim:
    """If A is symmetric and x'Ax ≥ 0 for every x, then A ⪰ 0."""
    require(letter.kind == "probe" and letter.base not in poly.inside, "x must be arbitrary, and new")
    require(poly.is_square and letter.shape == (poly.shape[0], ONE), "x must be a column that fits")
    k.need_equal(poly, poly.T)
    k.need("semidefinite", letter.T.poly * poly * letter.poly)
    return "semidefinite", poly


@rule
def coefficients(zero: Fact, left: Poly, right: Poly) -> Claim:
    """If a'Pb = 0 for all a and b, then P = 0."""
    ends = [end.letter for end in (left, right) if end.number != 1 or not end.is_scalar]
    arbitrary = all(end and end.kind == "probe" and end is end.base and end.shape[1] is ONE for end in ends)
    require(arbitrary and len(set(ends)) == len(ends), "a and b must be distinct arbitrary columns")
    return "zero", opened(read(zero, "zero")[0], left, right)
