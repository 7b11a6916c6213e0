"""Going between a sum and its terms, and between a diagonal matrix and its entries."""

from collections.abc import Iterator
from functools import reduce
from operator import add

from derive.kernel.facts import Fact, transposed
from derive.kernel.letters import generic_point, inverse, is_generic
from derive.kernel.lowering import points_of
from derive.kernel.polynomials import Letter, Poly, constant, identity
from derive.kernel.rules import evident
from derive.kernel.statements import at_point
from derive.search.base import Search
from derive.search.consequences import follow
from derive.search.equalities import either_way
from derive.search.groebner.pairs import add_rule
from derive.search.hooks import EQUALITY, HINT, LEARN, NEW_LETTER, PAIR, STOP, TRACE
from derive.search.inference import sandwich, times
from derive.search.written import signed_parts, values_of
from derive.search.zeros import multiple
from derive.subjects.blocks.partitions import is_unit
from derive.subjects.blocks.rules import ones, unit_at
from derive.subjects.inverses.closed_forms import INVERSE
from derive.subjects.inverses.injectivity import FULL_RANK_OF_LETTER, plainly_inverted
from derive.subjects.order.gram import squares
from derive.subjects.order.signs import SIGN, SIGN_AS_WRITTEN, SIGN_OF_LETTER
from derive.subjects.sums import termwise  # noqa: F401  (it enters its own tactics)
from derive.subjects.sums.rules import diagonal_entry, kronecker_delta, row_by_row, sum_outside, summed, term_below_sum
from derive.subjects.sums.totals import BINDING, diagonal, total
from derive.terms.nodes import Symbol, Term, number, unwrapped
from derive.terms.sizes import ONE, place


def general_place(s: Search, poly: Poly) -> tuple[Symbol, Poly]:
    """A new point that runs over the rows, and its unit vector."""
    point = generic_point(poly.shape[0], poly.points)
    s.notice_subscript(place(point))
    return point, unit_at(point)


def is_diagonal(poly: Poly) -> bool:
    kinds = {letter.kind for _, word in poly.terms for letter in word}
    return kinds == {"diagonal"}


def diagonal_entry_of(s: Search, poly: Poly) -> tuple[Symbol, Poly]:
    point, column = general_place(s, poly)
    return point, s.reduced(column.T * poly * column)


def _generic_points(poly: Poly) -> list[Symbol]:
    return sorted(filter(is_generic, poly.points), key=lambda point: point.serial)


@NEW_LETTER("diagonal")
def _beside_ones(s: Search, letter: Letter) -> None:
    if column := ones(letter.shape[0]).letter:
        add_rule(s, (letter, column))
        add_rule(s, (column.T, letter))


@PAIR("diagonal")
def _after_diagonal(s: Search, a: Letter, b: Letter) -> Fact | None:
    if a.kind == "diagonal" and b is b.base and is_unit(b):
        return s.attempt(diagonal_entry, s.k, a, b)
    if a.kind == "diagonal" and b.kind in ("diagonal", "ones"):
        return s.attempt(sum_outside, s.k, a.poly * b.poly, a)
    return None


def _ends_in_place(letter: Letter) -> bool:
    """Whether it is a sum whose terms lie side by side, so that a product picks them out one at a time."""
    if letter.kind != "sum":
        return letter.kind == "diagonal"
    body = letter.args[0] if letter is letter.base else letter.args[0].T
    return all(word and _is_place(word[-1]) and letter.data in word[-1].points for _, word in body.terms)


def _is_place(letter: Letter) -> bool:
    """Whether it is the transpose of one of a series of selectors."""
    return letter is not letter.base and (letter.kind == "slot" or is_unit(letter))


@PAIR("sum")
def _after_stack(s: Search, a: Letter, b: Letter) -> Fact | None:
    picks = _ends_in_place(b.T) or _is_place(b.T) or (b.kind == "ones" and b is b.base)
    if a.shape[1] is not ONE and a.shape[1] is b.shape[0] and _ends_in_place(a) and picks:
        return s.attempt(sum_outside, s.k, a.poly * b.poly, a.base)
    return None


@TRACE("diagonal", "sum")
def _trace_of_diagonal(s: Search, letter: Letter, trace: Letter) -> Fact | None:
    return s.attempt(sum_outside, s.k, trace.poly, letter)


def _over_all_entries(s: Search, zero: Fact) -> list[Fact]:
    if not (points := _generic_points(zero.poly)):
        return []
    options = [zero]
    if ONE in zero.poly.shape:
        options.insert(0, multiple(unit_at(points[-1]), zero if zero.poly.shape[0] is ONE else transposed(zero)))
    return [fact for option in options if (fact := s.attempt(summed, s.k, option, points[-1]))]


@LEARN("zero", turn=30)
def _whole_matrix_first(s: Search, zero: Fact) -> None:
    for fact in _over_all_entries(s, zero)[:-1]:
        if not any(letter.kind in BINDING for letter in fact.poly.letters):
            follow(s, fact)


@LEARN("zero", turn=60)
def _summed_equations(s: Search, zero: Fact) -> None:
    for fact in _over_all_entries(s, zero):
        follow(s, fact)


@LEARN("semidefinite", "definite", turn=50)
def _summed_sign(s: Search, sign: Fact) -> None:
    for point in _generic_points(sign.poly)[:1]:
        s.record(s.attempt(summed, s.k, sign, point))


@EQUALITY(turn=40, effort=2)
def _by_rows(s: Search, poly: Poly) -> Iterator[Fact | None]:
    by_entries = any(x.kind in BINDING and x.data.count in poly.shape for x in poly.letters)
    signed = (known for known in s.known.signs if known.points and poly.letters <= known.letters)
    if by_entries or (not poly.is_scalar and any(signed)):
        yield _row_by_row(s, poly) if poly.shape[0] is not ONE else either_way(s, poly, _row_by_row)
        if by_entries:
            yield STOP


def _row_by_row(s: Search, poly: Poly) -> Fact | None:
    if poly.shape[0] is ONE:
        return None
    return s.attempt(row_by_row, s.k, poly, general_place(s, poly)[0])


@SIGN_OF_LETTER(*BINDING)
def _sign_of_sum(s: Search, letter: Letter, kind: str) -> Fact | None:
    wanted = kind if letter.kind == "sum" else "semidefinite"
    if not letter.args[0].is_square or not (sign := s.find((wanted, letter.args[0]))):
        return None
    term = sandwich(sign, unit_at(letter.data).T) if letter.kind == "diagonal" else sign
    return s.attempt(summed, s.k, term, letter.data)


@SIGN(turn=50, effort=1)
def _sign_of_diagonal(s: Search, poly: Poly, kind: str) -> Fact | None:
    if not is_diagonal(poly):
        return None
    point, column = general_place(s, poly)
    sign = s.find(("semidefinite", column.T * poly * column))
    return sign and s.recast(s.attempt(summed, s.k, sandwich(sign, column.T), point), poly, effort=2)


@SIGN_AS_WRITTEN(turn=60)
def _sign_of_general_term(s: Search, poly: Poly, kind: str, lower: int) -> Iterator[Fact | None]:
    for point, body in _general_terms(s, poly) if kind == "semidefinite" or not poly.random else ():
        if sign := s.find((kind, body), lower):
            yield _as_squared_length(s, sign, point)
            yield s.attempt(summed, s.k, sign, point)


def _as_squared_length(s: Search, sign: Fact, point: Symbol) -> Fact | None:
    """Σ tᵢ² as t't, which can be read back as a square."""
    if len(parts := squares(sign)) != 1:
        return None
    if (part := parts[0]).centre.poly != constant(1) or point in part.weight.poly.points:
        return None
    column = s.attempt(total, s.k, point, unit_at(point) * part.outer) if part.outer.is_scalar else None
    if column is None or any(letter.kind in BINDING for letter in column.letters):
        return None
    return times(part.weight, sandwich(evident(identity(point.count)), column))


def _general_terms(s: Search, poly: Poly) -> Iterator[tuple[Symbol, Poly]]:
    """The point and the general term, each time that the polynomial was written as sums over one range."""
    for term, values in s.written.origins.get(poly, ()):
        parts = [(sign, inner) for sign, part in signed_parts(term, 1) if (inner := unwrapped(part)) is not number(0)]
        index = next((part.args[1] for _, part in parts if part.op == "sum"), None)
        if not isinstance(index, Symbol) or not s.k.at_least(count := index.count.replaced(values), 1):
            continue
        entries = [_general_term(part, index) for _, part in parts]
        if all(entries):
            point = generic_point(count, points_of(values))
            whole = reduce(add, (e if sign > 0 else -e for (sign, _), e in zip(parts, entries, strict=True) if e))
            if body := values_of(s, [whole], at_point(index, point, values)):
                yield point, body[0]


def _general_term(term: Term, index: Symbol) -> Term | None:
    """Of a sum over the index, or of a squared length along its range."""
    if term.op == "sum":
        return term.args[0] if term.args[1] is index else None
    column = term.args[1] if term.op == "mul" and term.args[0] is term.args[1].T else None
    if term.op == "power" and term.args[1] is number(2) and term.args[0].op == "norm":
        column = term.args[0].args[0]
    if column is None or column.shape != (index.count, ONE) or index in column.symbols:
        return None
    return Term("entry", (column, index - index.low + 1), ((0, 1),)) ** 2


@FULL_RANK_OF_LETTER("diagonal")
def _diagonal_is_invertible(s: Search, letter: Letter) -> Fact | None:
    regular = s.find(("injective", letter.args[0]))
    return regular and plainly_inverted(s, diagonal(s.k, letter.data, inverse(letter.args[0])), letter.poly)


@INVERSE(turn=30)
def _inverse_of_diagonal(s: Search, poly: Poly, injective: Fact | None) -> Poly | None:
    if not is_diagonal(poly):
        return None
    point, entry = diagonal_entry_of(s, poly)
    return diagonal(s.k, point, s.reduced(inverse(entry))) if s.find(("injective", entry), 2) else None


def _symbols(poly: Poly) -> set[Letter]:
    return {letter for letter in poly.inside if letter.kind == "symbol"}


@HINT(turn=50)
def _terms_below_sums(s: Search, goal: Poly, letters: list[Letter]) -> Iterator[Fact | None]:
    for sign in [fact for fact, _ in s.known.signs.values() if fact.poly.points]:
        if set() < _symbols(sign.poly) <= goal.inside:
            yield from (s.attempt(term_below_sum, s.k, sign, point) for point in _generic_points(sign.poly))


@HINT(turn=51)
def _sums_outside(s: Search, goal: Poly, letters: list[Letter]) -> Iterator[Fact | None]:
    """Each sum in the one form that taking it outside gives."""
    words = [(atom.poly, atom.data) for atom in letters if atom.kind == "trace"]
    words += [(Poly(goal.shape, {((), word): 1}), word) for _, word in goal.terms]
    for term, word in words:
        yield from (s.attempt(sum_outside, s.k, term, inner.base) for inner in word if inner.kind in BINDING)


@HINT(turn=52)
def _beside_delta(s: Search, goal: Poly, letters: list[Letter]) -> Iterator[Fact | None]:
    for mono, word in goal.terms:
        for j, atom in enumerate(mono):
            if atom.kind == "trace" and len(atom.data) == 2 and all(map(is_unit, atom.data)):
                first, last = sorted(atom.data, key=lambda x: max((p.serial for p in x.points), default=-1))
                for point in (p for p in last.points if last.data + 1 is place(p)):
                    rest = Poly(goal.shape, {(mono[:j] + mono[j + 1 :], word): 1})
                    yield s.attempt(kronecker_delta, s.k, rest, point, first.data + 1)
