"""Proving and using statements: conjunction, implication and free indices, down to claims about polynomials."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from derive.kernel.context import Context, Values, heavy_symbols, provided
from derive.kernel.facts import Claim, Fact, aside, read, rule
from derive.kernel.letters import generic_point, is_generic, private_point
from derive.kernel.lowering import Lowering, points_of, polys_in, size_of
from derive.kernel.polynomials import require, sized
from derive.terms.nodes import Symbol
from derive.terms.registry import LAWS
from derive.terms.sizes import Size, place
from derive.terms.statements import All, Eq, Law, Statement

Rule = Callable[[Context, Statement, Values], None]
# For each kind of statement that binds its own indices: how it is shown, and how its terms are shown to exist.
PROOF_RULES: dict[str, Rule] = {}
EXISTENCE_RULES: dict[str, Rule] = {}


def unbound(statement: Statement, values: Values) -> list[Symbol]:
    return [index for index in statement.indices if index not in values]


def at_point(index: Symbol, point: Symbol, values: Values) -> Values:
    return {**values, index: place(point) + size_of(index.low, values) - 1}


def show(k: Context, statement: Statement, values: Values) -> None:
    read(proof(k, statement, values), "holds")


@rule
def proof(k: Context, statement: Statement, values: Values) -> Claim:
    """A statement holds if its terms exist and its claims hold, at arbitrary values of its indices."""
    require(statement.fault is None, "the shapes in a statement must fit")
    if statement.op in PROOF_RULES:
        PROOF_RULES[statement.op](k, statement, values)
    elif indices := unbound(statement, values):
        _show_for_index(k, statement, indices[0], values)
    elif statement.op == "where":
        restricted, condition = statement.args
        provided(restricted.op not in PROOF_RULES, "where= on such a statement")
        under_premise(k, condition, values, lambda inner: proof(inner, restricted, values))
    else:
        for claim in Lowering(k, None).claims(statement, values):
            k.need(*claim)
    return "holds", statement, values


@rule
def existence(k: Context, statement: Statement, values: Values) -> Claim:
    """A statement's terms and laws exist if they do at arbitrary values of its indices."""
    if statement.op in EXISTENCE_RULES:
        EXISTENCE_RULES[statement.op](k, statement, values)
        return ("value",)
    for part in statement.args:
        if isinstance(part, Statement):
            read(existence(k, part, values), "value")
        elif isinstance(part, Law):
            show(k, All(*(Eq(term, term) for term in part.args), *LAWS[part.op].exists(*part.args)), values)
        else:
            show(k, Eq(part, part), values)
    return ("value",)


def show_each(k: Context, statement: Statement, values: Values) -> None:
    for part in statement.args:
        show(k, part, values)


def _show_implication(k: Context, statement: Statement, values: Values) -> None:
    for premise, conclusion in [statement.args, statement.args[::-1]][: 1 + (statement.op == "iff")]:
        read(existence(k, premise, values), "value")
        under_premise(k, premise, values, lambda inner: proof(inner, conclusion, values))  # noqa: B023


PROOF_RULES.update({"all": show_each, "implies": _show_implication, "iff": _show_implication})


def _show_for_index(k: Context, statement: Statement, index: Symbol, values: Values) -> None:
    count = index.count.replaced(values)
    # Nothing may be supposed of a generic point, and so not that a range which depends on one has any values.
    fixed = statement.op == "where" or any(i.count.indices and not i.count.at_least(1) for i in statement.indices)
    point = private_point(count, index.name) if fixed else generic_point(count, points_of(values))
    values = at_point(index, point, values)
    if k.at_least(count, 1):
        show(k, statement, values)
    else:
        provided(not any(map(is_generic, count.indices)), "a range that may be empty for some groups")
        k.supposing(("semidefinite", sized(count - 1)), lambda inner: proof(inner, statement, values))


def under_premise(k: Context, premise: Statement, values: Values, work: Callable[[Context], Fact]) -> None:
    fixes_probe = any(letter.kind == "probe" for poly in polys_in(values) for letter in poly.inside)
    provided(not fixes_probe and not any(map(is_generic, points_of(values))), "a premise about what is arbitrary")
    provided(heavy_symbols([premise]) <= k.heavy, "a law without moments as a premise")
    k.supposing(("holds", premise, values), work)


@rule
def conjunct(known: Fact, place: int) -> Claim:
    """If all of several statements hold, each does."""
    statement, values = read(known, "holds")
    require(statement.op == "all", "only a conjunction has such parts")
    return "holds", statement.args[place], values


def claims_of(k: Context, known: Fact) -> Iterator[Fact]:
    """What a true plain statement says. Each claim is worked out only once those before it have been taken."""
    statement, values = aside(k.admitted, known, "holds")
    require(statement.op not in PROOF_RULES and not unbound(statement, values), "the statement must be a plain one")
    claims, earlier = Lowering(k, known).claims(statement, values), known
    while (earlier := _next_claim(earlier, claims)).kind != "value":
        yield earlier


@rule
def _next_claim(earlier: Fact, claims: Iterator[Claim]) -> Claim:
    """The claims of a true statement are true."""
    read(earlier, earlier.kind)
    return next(claims, ("value",))


@rule
def at_indices(k: Context, known: Fact, positions: dict[Symbol, Size]) -> Claim:
    """A statement holds at any values of its free indices that are in range and meet its `where`."""
    statement, values = read(known, "holds")
    require(set(positions) == set(unbound(statement, values)), "each free index takes one value")
    values = {**values, **positions}
    for index, position in positions.items():
        k.need_at_least(position - size_of(index.low, values))
        k.need_at_least(size_of(index.high, values) - position)
    while statement.op == "where":
        statement, condition = statement.args
        for claim in Lowering(k, None).claims(condition, values):
            k.need(*claim)
    provided(statement.op not in PROOF_RULES, "an instance of such a statement")
    return "holds", statement, values


@rule
def detached(k: Context, known: Fact, *, backwards: bool = False) -> Claim:
    """If A implies B, and A holds, then B holds."""
    statement, values = read(known, "holds")
    require(statement.op == "iff" or (statement.op == "implies" and not backwards), "an implication runs one way")
    premise, conclusion = statement.args[::-1] if backwards else statement.args
    show(k, premise, values)
    return "holds", conclusion, values
