"""Statements about every value and every outcome, and arguing by cases."""

from functools import partial

from derive.kernel.context import Context, Unproved, Values
from derive.kernel.facts import Claim, Fact, identity_rule, read, rule
from derive.kernel.gate import Assumed
from derive.kernel.letters import declared
from derive.kernel.lowering import polys_in
from derive.kernel.polynomials import Poly, require, sized
from derive.kernel.statements import EXISTENCE_RULES, PROOF_RULES, existence, show, show_each, under_premise
from derive.subjects.calculus.differentials import rough_operands
from derive.subjects.families.members import value_for
from derive.terms.outcomes import is_closed, may_jump
from derive.terms.sizes import Size
from derive.terms.statements import All, Eq, Statement


def _bound(k: Context, every: Statement, values: Values, poly: Poly) -> Values:
    """The values under which the body of an `every` is read, when its variable is this polynomial."""
    values = {**values, every.args[0]: poly}
    return {**values, **{symbol: value_for(k, symbol, term, values) for symbol, term in every.data}}


def _arbitrary(k: Context, every: Statement, values: Values) -> Poly:
    """An arbitrary value for the variable: the declared symbol if nothing ties it, so that earlier steps apply."""
    if every.args[0].random:
        return declared(every.args[0].twin(), has_moments=False)
    symbol = every.args[0].original
    free = all(isinstance(token, Assumed) and symbol not in token.statement.symbols for token in k.hypotheses)
    usable = free and not values and symbol not in every.symbols and not symbol.random
    return declared(symbol if usable else every.args[0].twin())


def _show_every(k: Context, every: Statement, values: Values) -> None:
    show(k, every.args[1], _bound(k, every, values, _arbitrary(k, every, values)))


def _every_exists(k: Context, every: Statement, values: Values) -> None:
    anywhere = declared(every.args[0].twin(), has_moments=False)
    read(existence(k, every.args[1], _bound(k, every, values, anywhere)), "value")


@rule
def at_value(k: Context, known: Fact, poly: Poly) -> Claim:
    """What holds for every value of a symbol holds at any constant of its shape, a positive one if it is positive."""
    statement, values = read(known, "holds")
    require(statement.op == "every", "only a statement about every value has such instances")
    variable = statement.args[0]
    require(poly.shape == variable.shape and not poly.random, "the value must be a constant of the right shape")
    if variable.positive:
        k.need("definite", poly)
    return "holds", statement.args[1], _bound(k, statement, values, poly)


def _prove_at_outcomes(k: Context, statement: Statement, values: Values) -> None:
    almost_sure, fixed, *relations = statement.args
    for side in range(1 + (fixed.op == "iff")):
        read(existence(k, almost_sure.args[side], values), "value")
        shown = partial(_at_outcome, whole=almost_sure.args[1 - side], fixed=fixed.args[1 - side], values=values)
        under_premise(k, All(*relations, fixed.args[side]), values, shown)


@rule
def _at_outcome(k: Context, whole: Statement, fixed: Statement, values: Values) -> Claim:
    """Terms that exist almost surely are taken to exist at the outcome in hand."""
    for part, there in zip(_parts(whole), _parts(fixed), strict=True):
        shown = partial(_each_at_outcome, part=part, there=there, values=values)
        if _exists_almost_surely(k, part, there, values):
            # Only this part is excused where its terms do not exist.
            under_premise(k, All(*(Eq(term, term) for term in there.args)), values, shown)
        else:
            read(shown(k), "holds")
    return "holds", fixed, values


def _exists_almost_surely(k: Context, part: Statement, there: Statement, values: Values) -> bool:
    """Whether it has a term that may not exist at some outcome, and is shown to at almost every one."""
    if part is there or part.op in (*PROOF_RULES, "where") or not any(t.random for _, t in rough_operands(part)):
        return False
    try:
        read(existence(k, part, values), "value")
    except Unproved:
        return False
    return True


@rule
def _each_at_outcome(k: Context, part: Statement, there: Statement, values: Values) -> Claim:
    """A part holds at the outcome in hand, or else is closed and holds almost surely."""
    assumed = [token.statement for token in k.hypotheses if isinstance(token, Assumed)]
    try:
        show(k, there, values)
    except Unproved as missing:
        if part is there or not is_closed(part) or polys_in(values) or may_jump(part, assumed):
            raise
        try:
            closed_condition(k, part, values)
        except Unproved:
            raise missing from None
    return "holds", there, values


@identity_rule
def closed_condition(k: Context, part: Statement, values: Values) -> None:
    """A closed condition that holds almost surely holds at every value that the random symbols can take."""
    show(k, part, values)


def _parts(statement: Statement) -> list[Statement]:
    return [part for each in statement.args for part in _parts(each)] if statement.op == "all" else [statement]


@rule
def almost_surely(known: Fact) -> Claim:
    """What holds at every outcome, or is said to hold almost surely, holds almost surely."""
    statement, values = read(known, "holds")
    require(statement.op in ("outcomes", "almost_surely"), "the statement must be one of these")
    return "holds", statement.args[0], values


PROOF_RULES.update(every=_show_every, outcomes=_prove_at_outcomes, almost_surely=show_each)
EXISTENCE_RULES["every"] = _every_exists
EXISTENCE_RULES["outcomes"] = lambda k, statement, values: read(existence(k, statement.args[0], values), "value")


@rule
def by_cases(k: Context, size: Size, most: int, claim: Claim) -> Claim:
    """What holds at each value that a bounded size can take holds."""
    require(not any(symbol.kind == "index" for symbol in size.symbols), "the size must not depend on a point")
    k.need_at_least(size, 1)
    k.need_at_least(-size + most)
    for case in range(1, most + 1):
        k.supposing(("zero", sized(size - case)), lambda inner: _found(inner, claim))
    return claim


@rule
def _found(k: Context, claim: Claim) -> Claim:
    """A claim holds if the search shows it."""
    k.need(*claim)
    return claim
