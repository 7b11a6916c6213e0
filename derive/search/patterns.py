"""Matching a term with variables in it against a polynomial."""

from collections.abc import Iterator, Sequence
from math import prod

from derive.kernel.context import Values
from derive.kernel.instances import with_sizes
from derive.kernel.polynomials import Poly, constant, factored, flipped, monomial, sized, spelled
from derive.search.base import Search
from derive.search.forms import two_factors
from derive.search.hooks import LETTER_OF, MATCH
from derive.search.written import products, written_as
from derive.terms.nodes import Symbol, Term
from derive.terms.sizes import ONE, Size


def _arguments(s: Search, op: str, poly: Poly) -> Iterator[Sequence[Poly]]:
    """Arguments at which the operator has this value."""
    letter = poly.letter
    if letter and letter is letter.base and letter.kind == LETTER_OF.get(op, op):
        yield letter.args
    yield from MATCH.results(s, poly, key=op)
    yield from written_as(s, poly, op)


def matches(s: Search, patterns: Sequence[Term], polys: Sequence[Poly], bound: Values) -> Iterator[Values]:
    """Values for the variables, beyond those that are bound, that make each pattern its polynomial."""
    if len(patterns) != len(polys):
        return
    if not patterns:
        yield bound
        return
    for more in match(s, patterns[0], polys[0], bound):
        yield from matches(s, patterns[1:], polys[1:], more)


def match(s: Search, pattern: Term, poly: Poly, bound: Values) -> Iterator[Values]:
    if pattern.op == "number":
        yield from [bound] * (poly.is_scalar and poly.number == pattern.data)
    elif pattern.size is not None:
        size = as_size(poly)
        if isinstance(pattern, Symbol) and size is not None and bound.get(pattern, size) is size:
            yield {**bound, pattern: size}
    elif isinstance(pattern, Symbol):
        if bound.get(pattern, poly) == poly and with_sizes(more := {**bound, pattern: poly}) is not None:
            yield more
    else:
        for args in _arguments(s, pattern.op, poly):
            yield from matches(s, pattern.args, args, bound)


def as_size(poly: Poly) -> Size | None:
    whole = poly.is_scalar and all(c.denominator == 1 for c in poly.terms.values())
    if not whole or any(letter.kind != "size" for letter in poly.letters):
        return None
    return sum((prod((x.data for x in mono), start=Size.of(int(c))) for (mono, _), c in poly.terms.items()), Size.of(0))


@MATCH("transpose")
def _transposes(s: Search, poly: Poly) -> list[Poly]:
    return [poly.T]


@MATCH("neg")
def _negatives(s: Search, poly: Poly) -> list[Poly] | None:
    return [-poly] if all(c < 0 for c in poly.terms.values()) else None


@MATCH("add")
def _differences(s: Search, poly: Poly) -> Iterator[list[Poly]]:
    yield from ([left, -right] for left, right in written_as(s, poly, "sub"))
    if len(sources := poly.random) > 1:
        first = Poly(
            poly.shape, {k: c for k, c in poly.terms.items() if Poly(poly.shape, {k: c}).random == {min(sources)}}
        )
        yield from [[first, poly - first]] if first else []


@MATCH("identity")
def _identities(s: Search, poly: Poly) -> list[Poly] | None:
    return [sized(poly.shape[0])] if poly.number == 1 else None


@MATCH("div")
def _reciprocals(s: Search, poly: Poly) -> list[Poly] | None:
    letter = poly.letter
    return [constant(1), letter.args[0]] if letter and letter.kind == "inverse" and poly.is_scalar else None


@MATCH("mul")
def _factors(s: Search, poly: Poly) -> Iterator[Sequence[Poly]]:
    yield from ((left, right) for left, right in two_factors(poly) if right.number is None)
    if (letter := poly.letter) and letter.kind == "trace" and letter.data[0].shape[0] is ONE:
        for word in dict.fromkeys((letter.data, flipped(letter.data))):
            yield from ((spelled(word[:cut], ONE), spelled(word[cut:], ONE)) for cut in range(1, len(word)))
    if poly.random:
        scale, core = factored(poly)
        (((mono, _), c),) = scale.terms.items()
        fixed = monomial(tuple(x for x in mono if not x.random), c)
        yield from [(fixed, monomial(tuple(x for x in mono if x.random)) * core)] if fixed.number != 1 else []
    yield from (parts for parts in products(s, poly) if len(parts) == 2)


@MATCH("tr")
def _cycles(s: Search, poly: Poly) -> Iterator[list[Poly]]:
    if (letter := poly.letter) and letter.kind == "trace" and letter.data[0].shape[0] is not ONE:
        for word in dict.fromkeys((letter.data, flipped(letter.data))):
            yield from ([spelled(word[turn:] + word[:turn], ONE)] for turn in range(len(word)))
