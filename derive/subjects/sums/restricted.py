"""Sums over the values of an index that meet some comparisons. Their terms need exist only there."""

from collections.abc import Callable
from typing import Any

from derive.kernel.context import Context, Values
from derive.kernel.facts import Claim, identity_rule, rule
from derive.kernel.letters import generic_point
from derive.kernel.lowering import Lowering, points_of, shape_of, size_of
from derive.kernel.polynomials import Poly, multiplied
from derive.kernel.statements import at_point
from derive.subjects.sums.indicators import indicator
from derive.subjects.sums.moving import privately
from derive.subjects.sums.totals import total
from derive.terms.families import may_be_out_of_range
from derive.terms.nodes import Term, walk
from derive.terms.registry import OPERATORS, always
from derive.terms.sizes import Size
from derive.terms.statements import All, Le, Statement

Change = Callable[[Context, Poly], Poly]


@identity_rule
def restricted_total(lowering: Lowering, term: Term, values: Values, change: Change | None = None) -> Poly:
    """A sum under a condition is the whole sum, with each term multiplied by 1 or 0."""
    k, shape = lowering.k, shape_of(term, values)
    args: tuple[Any, ...] = term.args
    body, index, *tests = args
    count = index.count.replaced(values)
    for size in shape:
        k.need_at_least(size, 1)
    if not k.at_least(count, 1):
        count, tests = count + 1, [*tests, Le(index, index.high)]
    k.need_at_least(count, 1)
    point = generic_point(count, points_of(values))
    there = at_point(index, point, values)
    for side in (side for test in tests for side in test.args):
        lowering.ungranted().value(side, there)
    weight = multiplied(indicator(k, test.op, *(size_of(side, there) for side in test.args)) for test in tests)
    if not weight:
        return Poly(shape, {})
    if change is None and count is index.count.replaced(values) and _always_exists(body):
        return total(k, point, weight * lowering.value(body, there))

    def where_they_hold(own: Values) -> Poly:
        positions = {symbol: value for symbol, value in own.items() if isinstance(value, Size)}
        condition: Statement = All(*tests)
        work = lambda inner: _if_met(Lowering(inner, lowering.grant), body, own, change)  # noqa: E731
        return k.supposing(("holds", condition, positions), work).poly

    poly = privately(k, there, where_they_hold)
    for letter in sorted(poly.inside):
        k.need_at_least(letter.shape[0], 1)
        k.need_at_least(letter.shape[1], 1)
    return total(k, point, weight * poly)


@rule
def _if_met(lowering: Lowering, body: Term, values: Values, change: Change | None) -> Claim:
    """The terms of a sum need to exist only where its condition holds."""
    poly = lowering.value(body, values)
    return "value", poly if change is None else change(lowering.k, poly)


def _always_exists(body: Term) -> bool:
    """Whether it plainly does at every value of the index, so that nothing need be supposed."""

    def is_total(node: Any) -> bool:
        if node.op == "power":
            return node.args[1].size is not None and node.args[1].size.at_least(0)
        return node.op in ("symbol", "member") or (node.op in OPERATORS and OPERATORS[node.op].exists is always)

    return all(map(is_total, walk(body, unfold=True))) and not may_be_out_of_range(body)
