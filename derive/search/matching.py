"""Firing theorems: each use that a theorem can declare, and what sets it off."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from typing import cast

from derive.kernel.context import Values
from derive.kernel.facts import Fact
from derive.kernel.instances import instance
from derive.kernel.polynomials import Letter, Poly
from derive.search.base import Search
from derive.search.hooks import HINT, LETTER_OF, MEAN, SOME_LAW
from derive.search.inference import definite_is_invertible
from derive.search.patterns import match, matches
from derive.terms.nodes import Node, Symbol, Term
from derive.terms.origins import place_of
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


def _functions(node: Node) -> list[Term]:
    """Its outermost parts that are not sums, products or entries."""
    if isinstance(node, Term) and node.op not in _RING:
        return [node]
    return [part for arg in node.args for part in _functions(arg)]


def _kind(function: Term) -> str:
    return LETTER_OF.get(function.op, function.op)


@cache
def _index(use: str, dormant: frozenset[str], known: int) -> dict[str, list[Theorem]]:
    """The theorems of this use, under the kind of letter that sets each off. `known` is how many there are."""
    found: dict[str, list[Theorem]] = {}
    awake = (theorem for theorem in THEOREMS if theorem.use != "by name" and theorem.subject not in dormant)
    for theorem in sorted(awake, key=lambda theorem: place_of(theorem.subject)):
        left = theorem.then.args[0]
        own = "product" if theorem.use == "rewrite" and left.op == "mul" and not left.is_scalar else theorem.use
        if own == use and use == "forward":
            found.setdefault(theorem.given[0].args[1].op, []).append(theorem)
        elif own == "backward" and (theorem.shows_mean or theorem.then.op == "dist"):
            if use == ("mean" if theorem.shows_mean else "law"):
                found.setdefault("mean" if theorem.shows_mean else theorem.then.args[1].op, []).append(theorem)
        elif own == use and (functions := _functions(theorem.then if use == "hint" else left)):
            found.setdefault(_kind(functions[0]), []).append(theorem)
    return found


def _set_off(s: Search, use: str, kinds: Iterable[str]) -> list[Theorem]:
    index = _index(use, s.dormant, len(THEOREMS))
    found = index.keys() & kinds
    return [theorem for kind in sorted(found) for theorem in index[kind]] if found else []


def product_theorems(dormant: frozenset[str]) -> dict[str, list[Theorem]]:
    return _index("product", dormant, len(THEOREMS))


def _instances(s: Search, theorem: Theorem, found: Iterable[Values], *premises: Fact) -> Iterator[Fact]:
    distinct = {tuple(values.items()): values for values in islice(found, MAX_MATCHES)}
    return filter(None, (s.attempt(instance, s.k, theorem, values, premises) for values in distinct.values()))


def by_matching(s: Search, kind: str, poly: Poly) -> Iterator[Fact]:
    """Facts about the polynomial, from the theorems whose conclusions match it."""
    written = (_kind(term) for term, _ in s.written.origins.get(poly, ()))
    for theorem in _set_off(s, "backward", {*written, *(letter.kind for letter in poly.letters)}):
        claimed = _CLAIMED.get(theorem.then.op)
        if claimed == kind or (claimed == "definite" and (kind == "injective" or not theorem.given)):
            for fact in _instances(s, theorem, match(s, theorem.then.args[0], poly, {})):
                yield definite_is_invertible(fact) if kind == "injective" and claimed != kind else fact


def laws_of(s: Search, kind: str, poly: Poly) -> Iterator[Fact]:
    """The laws of this family that the polynomial is found to have, whatever their parameters."""
    for law in [law for law in s.known.laws if law.kind == kind]:
        if s.reduced(law.poly) == poly:
            yield s.reduced_fact(law)
    yield from SOME_LAW.results(s, poly, key=kind)
    for theorem in _set_off(s, "law", [kind]) if s.effort else ():
        with s.at_effort(s.effort - 1):
            found = list(_from_laws(s, theorem, theorem.then.args[0], poly))
        yield from filter(None, (s.recast(s.reduced_fact(fact), poly) for fact in found))


@MEAN(turn=50)
def _means_by_matching(s: Search, core: Poly) -> Iterator[Fact]:
    for theorem in _set_off(s, "mean", ["mean"]):
        yield from _from_laws(s, theorem, theorem.then.args[0].args[0], core)


def _from_laws(s: Search, theorem: Theorem, pattern: Term, poly: Poly) -> Iterator[Fact]:
    """The variables that the pattern leaves open are the parameters of laws in the hypotheses."""
    laws = [each for each in theorem.given if each.op == "dist" and each.args[1].op != "normal"]
    for values in islice(match(s, pattern, poly, {}), MAX_MATCHES):
        for more, premises in _with_laws(s, laws, values):
            yield from _instances(s, theorem, [more], *premises)


def _law_terms(statement: Statement) -> list[Term]:
    return [statement.args[0], *statement.args[1].args]


def _with_laws(s: Search, hypotheses: Sequence[Statement], bound: Values) -> Iterator[tuple[Values, list[Fact]]]:
    if not hypotheses:
        yield bound, []
        return
    terms, kind = _law_terms(hypotheses[0]), hypotheses[0].args[1].op
    subject = bound.get(cast(Symbol, terms[0]))
    known = [s.reduced_fact(law) for law in s.known.laws if law.kind == kind]
    for law in known if subject is None else islice(laws_of(s, kind, subject), 1):
        for more in matches(s, terms, law.args[: len(terms)], bound):
            yield from ((values, [law, *rest]) for values, rest in _with_laws(s, hypotheses[1:], more))


def consequences_of_law(s: Search, law: Fact) -> Iterator[Fact]:
    for theorem in _set_off(s, "forward", [law.kind]):
        terms = _law_terms(theorem.given[0])
        yield from _instances(s, theorem, matches(s, terms, law.args[: len(terms)], {}), law)


def rewritten_by_matching(s: Search, letter: Letter) -> bool:
    """Whether a theorem has replaced the letter."""
    kinds = {part.kind for part in letter.spelling}
    for use in ("rewrite", "equation"):
        for theorem in _set_off(s, use, kinds):
            for side in dict.fromkeys((letter, letter.T)):
                for zero in _instances(s, theorem, match(s, theorem.then.args[0], side.poly, {})):
                    if use == "rewrite" and letter in zero.poly.letters:
                        return s.define(side, zero)
                    s.add(zero)
    return False


def product_rewritten(s: Search, a: Letter, b: Letter) -> Fact | None:
    for theorem in _set_off(s, "product", (a.kind, b.kind)):
        for zero in _instances(s, theorem, matches(s, theorem.then.args[0].args, (a.poly, b.poly), {})):
            return zero
    return None


@HINT(turn=30)
def _hints_by_matching(s: Search, goal: Poly, letters: list[Letter]) -> Iterator[Fact]:
    for theorem in _set_off(s, "hint", {letter.kind for letter in letters}):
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
            for more in match(s, functions[0], letter.poly, bound) if letter.kind == _kind(functions[0]) else ():
                yield from _among(s, theorem, functions[1:], letters, more)
