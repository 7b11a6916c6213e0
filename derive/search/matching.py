"""Finding the instances of theorems by matching their terms against polynomials."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from math import prod

from derive.kernel.context import Values
from derive.kernel.facts import Fact
from derive.kernel.instances import instance, with_sizes
from derive.kernel.polynomials import Letter, Poly, flipped, spelled
from derive.search.base import Search
from derive.search.forms import two_factors
from derive.search.hooks import HINT, LETTER_OF, MATCH
from derive.search.inference import definite_is_invertible
from derive.search.written import products, written_as
from derive.terms.nodes import Node, Symbol, Term
from derive.terms.sizes import ONE, Size
from derive.terms.statements import Statement
from derive.terms.theorems import THEOREMS, Theorem

MAX_MATCHES = 12  # of one theorem, for one goal
_RING = (
    "add",
    "sub",
    "mul",
    "neg",
    "div",
    "transpose",
    "tr",
    "bracket",
    "number",
    "symbol",
    "identity",
    "zeros",
    "entry",
)
_CLAIMED = {
    "ge": "semidefinite", "semidefinite": "semidefinite", "gt": "definite", "definite": "definite",
    "ne": "injective", "invertible": "injective", "column_rank": "injective",
}  # fmt: skip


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
    for more in _matches(s, patterns[0], polys[0], bound):
        yield from matches(s, patterns[1:], polys[1:], more)


def _matches(s: Search, pattern: Term, poly: Poly, bound: Values) -> Iterator[Values]:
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
    return ([left, -right] for left, right in written_as(s, poly, "sub"))


@MATCH("mul")
def _factors(s: Search, poly: Poly) -> Iterator[Sequence[Poly]]:
    yield from ((left, right) for left, right in two_factors(poly) if right.number is None)
    if (letter := poly.letter) and letter.kind == "trace" and letter.data[0].shape[0] is ONE:
        for word in dict.fromkeys((letter.data, flipped(letter.data))):
            yield from ((spelled(word[:cut], ONE), spelled(word[cut:], ONE)) for cut in range(1, len(word)))
    yield from (parts for parts in products(s, poly) if len(parts) == 2)


@MATCH("tr")
def _cycles(s: Search, poly: Poly) -> Iterator[list[Poly]]:
    if (letter := poly.letter) and letter.kind == "trace" and letter.data[0].shape[0] is not ONE:
        for word in dict.fromkeys((letter.data, flipped(letter.data))):
            yield from ([spelled(word[turn:] + word[:turn], ONE)] for turn in range(len(word)))


def _functions(node: Node) -> list[Term]:
    """Its outermost parts that are not sums, products or entries."""
    if isinstance(node, Term) and node.op not in _RING:
        return [node]
    return [part for arg in node.args for part in _functions(arg)]


def _kind(function: Term) -> str:
    return LETTER_OF.get(function.op, function.op)


@cache
def _index(use: str, known: int) -> dict[str, list[Theorem]]:
    """The theorems of this use, under the kind of letter that sets each off. `known` is how many there are."""
    found: dict[str, list[Theorem]] = {}
    for theorem in THEOREMS:
        left = theorem.then.args[0]
        own = "product" if theorem.use == "rewrite" and left.op == "mul" else theorem.use
        if own == use and use == "forward":
            found.setdefault(theorem.given[0].args[1].op, []).append(theorem)
        elif own == use and (functions := _functions(theorem.then if use == "hint" else left)):
            found.setdefault(_kind(functions[0]), []).append(theorem)
    return found


def _set_off(use: str, kinds: Iterable[str]) -> Iterator[Theorem]:
    index = _index(use, len(THEOREMS))
    return (theorem for kind in sorted(index.keys() & kinds) for theorem in index[kind])


def product_theorems() -> dict[str, list[Theorem]]:
    return _index("product", len(THEOREMS))


def _instances(s: Search, theorem: Theorem, found: Iterable[Values], *premises: Fact) -> Iterator[Fact]:
    distinct = {tuple(values.items()): values for values in islice(found, MAX_MATCHES)}
    return filter(None, (s.attempt(instance, s.k, theorem, values, premises) for values in distinct.values()))


def by_matching(s: Search, kind: str, poly: Poly) -> Iterator[Fact]:
    """Facts about the polynomial, from the theorems whose conclusions match it."""
    written = (_kind(term) for term, _ in s.written.origins.get(poly, ()))
    for theorem in _set_off("backward", {*written, *(letter.kind for letter in poly.letters)}):
        claimed = _CLAIMED.get(theorem.then.op)
        if claimed == kind or (claimed == "definite" and not theorem.given):
            for fact in _instances(s, theorem, _matches(s, theorem.then.args[0], poly, {})):
                yield definite_is_invertible(fact) if kind == "injective" and claimed != kind else fact


def laws_by_matching(s: Search, kind: str, poly: Poly) -> Iterator[Fact]:
    """The laws of this family that theorems give the polynomial. Their other variables come from known laws."""
    for theorem in THEOREMS:
        if theorem.use == "backward" and theorem.then.op == "dist" and theorem.then.args[1].op == kind:
            for values in islice(_matches(s, theorem.then.args[0], poly, {}), MAX_MATCHES):
                yield from _instances(s, theorem, _with_known_laws(s, theorem.given, values))


def _law_terms(statement: Statement) -> list[Term]:
    return [statement.args[0], *statement.args[1].args]


def _with_known_laws(s: Search, hypotheses: Sequence[Statement], bound: Values) -> Iterator[Values]:
    if not hypotheses:
        yield bound
    elif hypotheses[0].op != "dist" or hypotheses[0].args[1].op == "normal":
        yield from _with_known_laws(s, hypotheses[1:], bound)
    else:
        terms = _law_terms(hypotheses[0])
        for law in [law for law in s.known.laws if law.kind == hypotheses[0].args[1].op]:
            for more in matches(s, terms, list(map(s.reduced, law.args[: len(terms)])), bound):
                yield from _with_known_laws(s, hypotheses[1:], more)


def consequences_of_law(s: Search, law: Fact) -> Iterator[Fact]:
    for theorem in _set_off("forward", [law.kind]):
        terms = _law_terms(theorem.given[0])
        yield from _instances(s, theorem, matches(s, terms, law.args[: len(terms)], {}), law)


def rewritten_by_matching(s: Search, letter: Letter) -> bool:
    """Whether a theorem has replaced the letter."""
    kinds = {part.kind for part in letter.spelling}
    for use in ("rewrite", "equation"):
        for theorem in _set_off(use, kinds):
            for side in dict.fromkeys((letter, letter.T)):
                for zero in _instances(s, theorem, _matches(s, theorem.then.args[0], side.poly, {})):
                    if use == "rewrite" and letter in zero.poly.letters:
                        return s.define(side, zero)
                    s.add(zero)
    return False


def product_rewritten(s: Search, a: Letter, b: Letter) -> Fact | None:
    for theorem in _set_off("product", (a.kind, b.kind)):
        for zero in _instances(s, theorem, matches(s, theorem.then.args[0].args, (a.poly, b.poly), {})):
            return zero
    return None


@HINT(turn=30)
def _hints_by_matching(s: Search, goal: Poly, letters: list[Letter]) -> Iterator[Fact]:
    for theorem in _set_off("hint", {letter.kind for letter in letters}):
        functions = sorted(dict.fromkeys(_functions(theorem.then)), key=lambda term: -len(term.symbols))
        yield from _instances(s, theorem, _among(s, theorem, functions, letters, {}))


def _among(
    s: Search, theorem: Theorem, functions: list[Term], letters: list[Letter], bound: Values
) -> Iterator[Values]:
    """The first functions of the theorem, as many as it takes to bind its variables, as letters of the goal."""
    if all(variable in bound or variable.kind == "size" for variable in theorem.variables.values()):
        yield bound
    elif functions:
        for letter in letters:
            for more in _matches(s, functions[0], letter.poly, bound) if letter.kind == _kind(functions[0]) else ():
                yield from _among(s, theorem, functions[1:], letters, more)
