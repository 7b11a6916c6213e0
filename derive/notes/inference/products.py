"""Juxtaposition: products, and the operators, sums and functions that are written like them."""

from __future__ import annotations

from collections.abc import Iterator

from derive import manifest as op
from derive.notes.inference import calls, derivatives, patterns
from derive.notes.inference.reader import Reader
from derive.notes.syntax.ellipses import collapsed
from derive.notes.syntax.grammar import BLANK, DOTS, Syntax, flat, product, stem
from derive.notes.syntax.spellings import INFIXES
from derive.notes.syntax.tokens import Unread
from derive.terms.nodes import Symbol, Term, walk
from derive.terms.sizes import ONE

Factors = tuple[Syntax, ...]
Operands = Iterator[tuple[list[Term], int]]  # readings, and how many factors they take up
# The factors so far. There are several where a scalar such as x'y is still being put together, as in A x'y.
Pending = tuple[Term, ...]
MAX_PENDING = 48
MAX_FACTORS = 300
MAX_MIXED_SIGNS = 4

put = calls.put


def read(reader: Reader, factors: Factors) -> list[Term]:
    if len(factors) > MAX_FACTORS:
        raise Unread(f"a product has more than {MAX_FACTORS} factors")
    if not factors or "sign" in (factors[0].kind, factors[-1].kind):
        raise Unread("a sign lacks its term")
    cuts = [at for at, factor in enumerate(factors) if factor.kind == "sign" and factor.text in INFIXES]
    if cuts and not any(factor.kind == "big" for factor in factors[: cuts[-1]]):
        return _infixed(reader, factors, cuts)
    if DOTS in factors:
        return _with_dots(reader, factors)
    states: dict[int, list[Pending]] = {0: [()]}
    failure = Unread("a term is missing")
    for at in range(len(factors)):
        if pending := _pruned(reader, states.pop(at, [])):
            try:
                for new, end in _advance(reader, pending, factors, at):
                    states.setdefault(end, []).extend(new)
            except Unread as problem:
                failure = problem
    if not states.get(len(factors)):
        raise failure
    return reader.best(map(_joined, states[len(factors)]))


def _infixed(reader: Reader, factors: Factors, cuts: list[int]) -> list[Term]:
    """One sign groups from the left. Between different signs no order is agreed, so each may be the outermost."""
    last_of_each = {factors[at].text: at for at in cuts}
    if len(last_of_each) > 1 and len(cuts) > MAX_MIXED_SIGNS:
        raise Unread(f"{' and '.join(last_of_each)} need brackets to say which comes first")
    if len(last_of_each) > 1:
        reader.suspect(f"{' and '.join(last_of_each)} have no brackets to say which comes first")
    outermost = sorted(last_of_each.values(), reverse=True)
    return reader.best(term for at in outermost for term in _split(reader, factors, at))


def _split(reader: Reader, factors: Factors, at: int) -> list[Term]:
    left, sign, right = factors[:at], factors[at].text, factors[at + 1 :]
    doubt = f"{sign} may bind more tightly than the product next to it"
    if any(stem(part[edge]).kind == "group" and len(part) > 1 for part, edge in ((left, -1), (right, 0))):
        reader.suspect(doubt)
    seconds = read(reader, right)
    terms = reader.best(Term(INFIXES[sign], (first, second)) for first in read(reader, left) for second in seconds)
    if any(_fits_if_tighter(term, len(left) > 1, len(right) > 1) for term in terms):
        reader.suspect(doubt)
    return terms


def _fits_if_tighter(term: Term, open_left: bool, open_right: bool) -> bool:
    """Whether AB ⊙ C could be A(B ⊙ C). A side is open if it is not in brackets."""
    left, right = term.args
    others = []
    if open_left and left.op == "mul" and not left.args[0].is_scalar:
        others.append(left.args[0] * term.with_args((left.args[1], right)))
    if open_right and right.op == "mul" and not any(factor.is_scalar for factor in right.args):
        others.append(term.with_args((left, right.args[0])) * right.args[1])
    return any(not other.fault and other.shape == term.shape for other in others)


def _with_dots(reader: Reader, factors: Factors) -> list[Term]:
    if any(factor.text == "/" for factor in factors):
        raise Unread("dots in a quotient are not something that derive reads")
    parts, doubt = collapsed([factor for factor in factors if factor.kind != "sign"], reader.counter())
    reader.suspect(doubt or "dots in a product may stand for several factors at a time")
    totals: list[Pending] = [()]
    for part in parts:
        terms = reader.run(part, op.Product) if part.kind == "run" else reader.read(part)
        totals = _pruned(reader, [_pushed(total, term) for total in totals for term in terms])
    return reader.best(map(_joined, totals))


def _pruned(reader: Reader, states: list[Pending]) -> list[Pending]:
    if len(states) > MAX_PENDING:
        states = sorted(dict.fromkeys(states), key=len)
        if len(states) > MAX_PENDING and len(states[MAX_PENDING]) == 1:
            reader.suspect("it can be read in too many ways")
    return states[:MAX_PENDING]


def _pushed(pending: Pending, term: Term) -> Pending:
    while pending and (pending[-1].is_scalar or term.is_scalar or pending[-1].shape[1] is term.shape[0]):
        pending, term = pending[:-1], pending[-1] * term
    return (*pending, term)


def _joined(pending: Pending) -> Term:
    total = pending[0]
    for term in pending[1:]:
        # The fault names the first two factors that do not fit, as they were written.
        total = total * term
    return total


def _advance(reader: Reader, states: list[Pending], factors: Factors, at: int) -> Iterator[tuple[list[Pending], int]]:
    sign = factors[at].text if factors[at].kind == "sign" else None
    start = at + (sign is not None)
    if sign == "/":
        for terms, taken in _denominators(reader, factors[start:]):
            yield [(*state[:-1], state[-1] / term) for state in states for term in terms], start + taken
        return
    if sign in ("×", "*") and any(not state[-1].is_scalar for state in states):
        reader.suspect(f"{sign} between vectors or matrices may not be the matrix product")
    for terms, taken in _operands(reader, factors[start:]):
        if sign == "×" and getattr(terms[0], "kind", "") == "size" and states[0][-1].size is not None:
            reader.suspect("× between sizes may give a shape")
        if len(factors) > 1:
            terms = _with_zero_matrices(reader, terms)
        new = [_pushed(state, term) for state in states for term in terms]
        yield new + (_inner_products(states, terms) if sign == "·" else []), start + taken


def _with_zero_matrices(reader: Reader, terms: list[Term]) -> list[Term]:
    if terms[0].op != "number" or terms[0].data:
        return terms
    reader.suspect("a 0 in a product does not say what shape it has")
    return [*terms, *reader.sized(op.zeros), *reader.sized(lambda size: op.zeros(size, size))]


def _inner_products(states: list[Pending], terms: list[Term]) -> list[Pending]:
    columns = [term for term in terms if term.shape[1] is ONE and not term.is_scalar]
    pairs = ((state, column) for state in states for column in columns if state[-1].shape == column.shape)
    return [_pushed(state[:-1], state[-1].T * column) for state, column in pairs]


def _denominators(reader: Reader, factors: Factors) -> Operands:
    """`a/b c` is `(a/b) c`, or `a/(b c)`."""
    reach = next((at for at, factor in enumerate(factors) if factor.kind == "sign"), len(factors))
    shortest = reach
    for terms, taken in _operands(reader, factors):
        shortest = min(shortest, taken)
        yield terms, taken
    if shortest < reach:
        yield read(reader, factors[:reach]), reach


def _operands(reader: Reader, factors: Factors) -> Operands:
    """The readings of what starts here."""
    yield from patterns.beside(reader, patterns.operands(reader, factors), lambda: _usual_operands(reader, factors))


def _usual_operands(reader: Reader, factors: Factors) -> Operands:
    first = factors[0]
    if first.kind == "big":
        yield from (_big(reader, first, factors[1 : reach + 1]) for reach in _reaches(first, factors[1:]))
    elif found := derivatives.read(reader, factors):
        yield found
    elif first.kind == "frac":
        below = reader.read(first.args[1])
        yield reader.best(above / term for above in reader.read(first.args[0]) for term in below), 1
    elif len(factors) > 1 and (options := calls.read(reader, factors)):
        yield from options
    else:
        yield reader.read(first), 1


def _reaches(big: Syntax, rest: Factors) -> list[int]:
    """A sum reaches over one product, or only up to the next sum with the same limits."""
    again = next((at for at, factor in enumerate(rest) if at and factor == big), len(rest))
    again -= 0 < again < len(rest) and rest[again - 1].kind == "sign"
    return [again, len(rest)] if again < len(rest) and sum(factor.kind == "big" for factor in rest) < 3 else [again]


def _big(reader: Reader, big: Syntax, rest: Factors) -> tuple[list[Term], int]:
    if big.text == "integral":
        raise Unread("\\int is not something that derive reads")
    lower, upper = big.args
    letters, start = (
        (lower.args[0], lower.args[1]) if lower.kind == "relation" and lower.text == "eq" else (lower, BLANK)
    )
    reach = len(rest)
    if not reach or any(letter.kind not in ("name", "blank") for letter in letters.items):
        raise Unread("the limits of this sum are not something that derive reads")
    body, build = product(rest), op.Sum if big.text == "sum" else op.Product
    if letters.kind == "list":
        inner = Syntax("list", letters.args[1:], ",") if len(letters.args) > 2 else letters.args[1]
        limits = inner if start == BLANK else lower.changed(args=(inner, start))
        body, letters = product((big.changed(args=(limits, upper)), *body.factors)), letters.args[0]
    if build is op.Product and reach > 1:
        reader.suspect("a product may not reach over all the factors after it")
    if start != BLANK and upper != BLANK:
        index = reader.index(letters.text, start, upper)
        with reader.binding(letters.text, index):
            return reader.each(body, lambda term: build(term, index)), reach + 1
    outer, reader.bound = reader.bound, {key: term for key, term in reader.bound.items() if key != letters.text}
    try:
        return reader.each(body, lambda term: build(term, _running(reader, term, letters))), reach + 1
    finally:
        reader.bound = outer


def _running(reader: Reader, term: Term, letter: Syntax) -> Symbol:
    """The index of a sum that is written without its limits."""
    free = [index for index in term.indices if index not in reader.bound.values()]
    if letter != BLANK:
        declared = reader.names.declared_index(flat(letter))
        free = [index for index in free if index.name == letter.text or index is declared] or (
            [declared] if declared else []
        )
    elif not free:
        inside = (node.args[1] for node in walk(term, unfold=True) if node.op == "sum")
        free = list(dict.fromkeys(inside))
        reader.suspect("the sum does not say what it runs over")
    if len(free) != 1:
        raise Unread("the sum does not say what it runs over")
    return free[0]
