"""How a polynomial was written, as a hint to its structure."""

from collections.abc import Container, Iterator

from derive.kernel.context import Values
from derive.kernel.lowering import value
from derive.kernel.polynomials import Letter, Poly
from derive.search.base import Search
from derive.terms.nodes import Term, unwrapped

MAX_RECENT = 200


def values_of(s: Search, terms: list[Term], values: Values) -> list[Poly] | None:
    return s.attempt(lambda: [value(s.k, term, values) for term in terms])


def written_as(s: Search, poly: Poly, *ops: str) -> Iterator[list[Poly]]:
    """The values of the arguments, each time that the polynomial was written with one of these operators."""
    for term, values in s.written.origins.get(poly, ()):
        if term.op in ops and (args := values_of(s, list(term.args), values)):
            yield args


def _factors(term: Term) -> list[Term]:
    if term.op == "mul":
        return _factors(term.args[0]) + _factors(term.args[1])
    if term.op == "transpose":
        return [part.T for part in _factors(term.args[0])[::-1]]
    return [term]


def products(s: Search, poly: Poly) -> Iterator[list[Poly]]:
    """The factors, each time that the polynomial was written as a product or a small power."""
    for term, values in s.written.origins.get(poly, ()):
        is_power = term.op == "power" and unwrapped(term.args[0]).op not in ("norm", "sqrt")
        times = term.args[1].size.number if is_power and term.args[1].size else None
        terms = _factors(term) if term.op == "mul" else [term.args[0]] * times if times and 1 < times < 9 else None
        if terms and (found := values_of(s, terms, values)):
            yield found


def signed_parts(term: Term, sign: int) -> list[tuple[int, Term]]:
    if term.op in ("add", "sub"):
        return signed_parts(term.args[0], sign) + signed_parts(term.args[1], sign if term.op == "add" else -sign)
    return signed_parts(term.args[0], -sign) if term.op == "neg" else [(sign, term)]


def summands(s: Search, poly: Poly) -> Iterator[list[Poly]]:
    """The parts that do not cancel, each time that the polynomial was written as a sum with no minus left in it."""
    for term, values in s.written.origins.get(poly, ()):
        signed = signed_parts(term, 1) if term.op in ("add", "sub") else []
        found = values_of(s, [part for _, part in signed], values) or []
        above = [part for (sign, _), part in zip(signed, found, strict=False) if sign > 0]
        for part in (part for (sign, _), part in zip(signed, found, strict=False) if sign < 0 and part):
            if part not in above:
                break
            above.remove(part)
        else:
            yield from [above] if above else []


def lately_written(s: Search, ops: Container[str], about: frozenset[Letter] | None = None) -> list[Poly]:
    """The arguments that these operators were lately written with, latest first."""
    found: list[Poly] = []
    for poly, origins in list(s.written.origins.items())[:-MAX_RECENT:-1]:
        for term, values in origins if about is None or not about.isdisjoint(poly.inside) else ():
            found += (values_of(s, list(term.args), values) or []) if term.op in ops else []
    return found
