"""From a written term to a polynomial, innermost first, showing on the way that each part exists."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import product
from operator import add, mul, neg, sub
from typing import Any

from derive.kernel.context import Context, Values
from derive.kernel.facts import Claim, Fact, _along_the_way, aside, cite, identity_rule, read, rule, subject
from derive.kernel.letters import KINDS, LetterKind, declared, inverse, made
from derive.kernel.polynomials import Poly, added, constant, identity, multiplied, require, sized, trace
from derive.terms.families import doubtful_sizes
from derive.terms.nodes import Symbol, Term, is_zero, unwrapped
from derive.terms.operators import inv
from derive.terms.registry import BY_RULE, OPERATORS, Growth, on_parts
from derive.terms.sizes import ONE, Shape, Size
from derive.terms.statements import Eq, Statement


@identity_rule
def trace_identities(poly: Poly) -> Poly:
    """The trace is linear; tr AB = tr BA, tr A' = tr A, and tr Iₙ = n."""
    return trace(poly)


# An operator's value is a total function of its arguments' values; or it has a rule; or else it becomes a letter.
FUNCTIONS: dict[str, Callable[..., Poly]] = {
    "add": add,
    "sub": sub,
    "mul": mul,
    "neg": neg,
    "transpose": lambda poly: poly.T,
    "bracket": lambda poly: poly,
    "div": lambda poly, divisor: poly * inverse(divisor),
    "inv": inverse,
    "pinv": inverse,
    "tr": trace_identities,
}
VALUE_RULES: dict[str, Callable[[Lowering, Term, Values], Poly]] = {
    "number": lambda lowering, term, values: constant(term.data),
    "zeros": lambda lowering, term, values: Poly(shape_of(term, values), {}),
    "identity": lambda lowering, term, values: identity(shape_of(term, values)[0]),
    "apply": lambda lowering, term, values: lowering.value(
        term.data.body, {**values, term.data.parameter: lowering.value(term.args[0], values)}
    ),
}
SHORTCUTS: dict[str, Callable[..., Poly | None]] = {}  # the same as a function, where it can be had more quickly
CLAIM_RULES: dict[str, Callable[[Lowering, Statement, Values], Iterator[Claim]]] = {}
_OF_DIFFERENCE = {"eq": "zero", "ge": "semidefinite", "gt": "definite", "le": "semidefinite", "lt": "definite"}
_OF_MATRIX = {
    "invertible": "injective",
    "column_rank": "injective",
    "semidefinite": "semidefinite",
    "definite": "definite",
}


def size_of(term: Term, values: Values) -> Size:
    assert term.size is not None
    require(all(index in values for index in term.indices), "each free index must have a value")
    return term.size.replaced(values)


def shape_of(term: Term, values: Values) -> Shape:
    return (term.shape[0].replaced(values), term.shape[1].replaced(values)) if values else term.shape


def points_of(values: Values) -> set[Symbol]:
    return {point for v in values.values() for point in (v.indices if isinstance(v, Size) else v.points)}


def polys_in(values: Values) -> list[Poly]:
    return [value for value in values.values() if isinstance(value, Poly)]


def value(k: Context, term: Term, values: Values) -> Poly:
    """The term's value, once it is shown to exist."""
    return Lowering(k, None).value(term, values)


def worked_out(op: str, *args: Poly) -> Poly:
    quick = SHORTCUTS[op](*args) if op in SHORTCUTS else None
    return FUNCTIONS[op](*args) if quick is None else quick


def operator_letter(op: str, shape: Shape, args: list[Poly]) -> Poly:
    """An operator that has no rule, with sums and scalars taken out of the arguments in which it is linear."""
    linear, bounded = OPERATORS[op].linear, OPERATORS[op].growth in (Growth.POLYNOMIAL, Growth.BOUNDED_BY_POLYNOMIAL)
    kind = KINDS.setdefault(op, LetterKind("function", bounded, _operator_again))
    require(kind.rebuild is _operator_again and op != "trace", "an operator must not have the name of another letter")
    parts = [
        arg.scaled_words() if isinstance(linear, tuple) and place in linear else [(constant(1), arg)]
        for place, arg in enumerate(args)
    ]
    if any(part != [(constant(1), arg)] for part, arg in zip(parts, args, strict=True)):
        cite(f"{op}_is_linear")
    choices = (list(zip(*choice, strict=True)) or [(), ()] for choice in product(*parts))
    return added(shape, (multiplied(scales) * made(op, shape, *words).poly for scales, words in choices))


@lru_cache(maxsize=4096)
def _conditions(term: Term) -> tuple[Statement, ...]:
    exists = OPERATORS[term.op].exists
    require(exists is not BY_RULE or term.op in VALUE_RULES, "an operator must say when it exists")
    sizes = [Eq(size, size) for size in doubtful_sizes(term)] if term.op in VALUE_RULES else []
    return (*sizes, *(() if exists is BY_RULE else on_parts(exists, term)))


@lru_cache(maxsize=1024)
def _difference(relation: Statement) -> Term:
    left, right = relation.args[::-1] if relation.op in ("le", "lt") else relation.args
    gap: Term = left if is_zero(right) else left - right
    return gap


@rule
def _definition(lowering: Lowering, term: Term, values: Values) -> Claim:
    """A term whose parts exist, and meet its operator's conditions, has the value that the language gives it."""
    require(term.fault is None, "the shapes in a term must fit")
    return "value", lowering.k.tidy(lowering.computed(term, values))


class Lowering:
    def __init__(self, k: Context, grant: Fact | None) -> None:
        self.k, self.grant = k, grant  # `grant` is the true statement, if any, that these terms are part of

    def ungranted(self) -> Lowering:
        return self if self.grant is None else Lowering(self.k, None)

    def need(self, *claim: Any) -> None:
        """Something that is enough for the term in hand to exist."""
        self.k.need(*claim)

    def condition(self, *claim: Any) -> None:
        """Something without which the term in hand would not exist."""
        if self.grant is None:
            self.need(*claim)
        else:
            # The terms of a true statement exist. What that asks depends on what was used to get this far.
            read(self.grant, "holds")
            aside(self.k.search.learn, _along_the_way(claim))

    def meet(self, condition: Statement, values: Values) -> None:
        if condition.op in ("ge", "le") and all(side.size is not None for side in condition.args):
            first, second = (size_of(side, values) for side in condition.args)
            if not self.k.at_least(gap := first - second if condition.op == "ge" else second - first):
                self.condition("semidefinite", sized(gap))
        else:
            for claim in self.claims(condition, values):
                self.condition(*claim)

    def value(self, term: Term, values: Values) -> Poly:
        values = values and {symbol: value for symbol, value in values.items() if symbol in term.symbols}
        key = (term, *values.items()) if values else term
        if (fact := self.k.values.get(key)) is None:
            fact = self.k.values[key] = _definition(self, term, values)
            aside(self.k.search.notice_term, term, values, fact.poly)
            return subject(fact, "value")
        if (poly := self.k.tidy(subject(fact, "value"))) is not fact.poly:
            aside(self.k.search.notice_term, term, values, poly)
        return poly

    def computed(self, term: Term, values: Values) -> Poly:
        op = term.op
        if isinstance(term, Symbol):
            return self._of_symbol(term, values)
        if op in ("inv", "div"):
            above = [self.value(term.args[0], values)] if op == "div" else []
            return multiplied([*above, self.reciprocal(term.args[-1], values)])
        args = [] if op in VALUE_RULES else [self.value(arg, values) for arg in term.args]
        for condition in _conditions(term):
            self.meet(condition, values)
        if op in VALUE_RULES:
            return VALUE_RULES[op](self, term, values)
        if op in FUNCTIONS:
            return worked_out(op, *args)
        require(term.data is None and OPERATORS[op].binds is None, "such an operator needs a rule")
        return operator_letter(op, shape_of(term, values), args)

    def _of_symbol(self, symbol: Symbol, values: Values) -> Poly:
        if symbol.kind == "defined":
            return self.value(symbol.body, values)
        if symbol.size is not None:
            return sized(size_of(symbol, values))
        if symbol in values:
            bound: Poly = values[symbol]
            return bound
        for size in symbol.shape:
            self.k.need_at_least(size, 1)
        return declared(symbol, has_moments=not self.k.may_lack_moments(symbol))

    def reciprocal(self, term: Term, values: Values) -> Poly:
        """The inverse of a square term. A product of scalars is inverted factor by factor, to keep it factored."""
        poly, term = self.value(term, values), unwrapped(term)
        if term.op in ("mul", "div") and term.args[0].is_scalar and term.args[1].shape == term.shape:
            first, last = term.args
            other = self.reciprocal(last, values) if term.op == "mul" else self.value(last, values)
            return self.reciprocal(first, values) * other
        if term.op == "power" and term.is_scalar and (size := term.args[1].size) and (size.number or 0) > 0:
            return self.reciprocal(term.args[0], values) ** (size.number or 0)
        for condition in _conditions(inv(term)):
            self.meet(condition, values)
        return worked_out("inv", self.k.tidy(poly))

    def claims(self, statement: Statement, values: Values) -> Iterator[Claim]:
        """What a plain statement with no unbound index says. The last claim is the main one."""
        op, first = statement.op, statement.args[0]
        if op in _OF_MATRIX:
            yield _OF_MATRIX[op], self.value(first, values)
        elif op in _OF_DIFFERENCE or op == "ne":
            poly = self.value(_difference(statement), values)
            column = op != "ne" or poly.shape[1] is ONE
            yield _OF_DIFFERENCE.get(op, "injective"), poly if column else trace(worked_out("mul", poly.T, poly))
        elif op == "in_span":
            yield "spanned", self.value(first, values), self.value(statement.args[1], values)
        elif op in CLAIM_RULES:
            yield from CLAIM_RULES[op](self, statement, values)
        else:
            yield from self._property(op, self.value(first, values))

    def _property(self, op: str, poly: Poly) -> Iterator[Claim]:
        require(op in ("symmetric", "idempotent", "orthogonal", "row_rank"), "a statement must be one that has a rule")
        if op == "orthogonal":
            for left, right in [(poly.T, poly), (poly, poly.T)][: 1 + bool(self.grant)]:
                yield "zero", worked_out("mul", left, right) - identity(poly.shape[0])
        elif op == "row_rank":
            yield "injective", poly.T
        else:
            yield "zero", (poly.T if op == "symmetric" else worked_out("mul", poly, poly)) - poly


def _operator_again(k: Context, letter: Any, args: list[Poly], data: None) -> Poly:
    return operator_letter(letter.kind, letter.shape, args)
