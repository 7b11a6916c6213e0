"""The limit of a probability, by the portmanteau theorem."""

from derive.kernel.context import provided
from derive.kernel.facts import cite
from derive.subjects.limits.proving.conclusion import in_the_limit, leading_part
from derive.subjects.limits.proving.series import CONSTANT, Series, exactly, largest
from derive.subjects.limits.proving.setting import Setting
from derive.terms.nodes import Term, number
from derive.terms.statements import Ne


def of_probability(x: Setting, term: Term) -> Series:
    """It tends to the probability in the limit, if the two sides of each relation are then almost never equal."""
    (event,) = term.args
    x.exists(term)
    pairs = zip(event.args[::2], event.args[1::2], strict=True)
    event = event.with_args(tuple(side for pair in pairs for side in _at_their_scale(x, *pair)))
    event = event if x.is_settled(event) else in_the_limit(x, event)
    provided(event.op == "indicator", "the limit of such a probability")
    for left, right in zip(event.args[::2], event.args[1::2], strict=True):
        x.show(Ne(left, right))
    cite("portmanteau_theorem")
    return exactly(x.tending_to(term.with_args((event,))))


def _at_their_scale(x: Setting, left: Term, right: Term) -> list[Term]:
    """A relation is the same with both sides over the order of their difference."""
    order, sides = x.stripped(x.expand(left - right)).order or CONSTANT, [x.expand(left), x.expand(right)]
    if largest(x.stripped(side).order for side in sides) != order:
        sides = [x.expand(left - right), exactly(number(0))]
    return [leading_part(x, side.shifted(order.to(-1))) for side in sides]
