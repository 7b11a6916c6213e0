"""Three-valued answers, and the counted budget. `None` and `Unknown` are never evidence."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from derive.terms.nodes import Node

Truth = bool | None
USUAL_DIGITS = 40


class Unknown(Exception):  # noqa: N818
    """A value that cannot be computed exactly, or is not known to exist."""


class Exhausted(Exception):  # noqa: N818
    """The budget is spent."""


class NoShortcut(Exception):  # noqa: N818
    """On data, an answer needs the entries of a large matrix after all."""


class Undefined(Exception):  # noqa: N818
    """Something certainly does not exist. The evaluator adds which term, and where."""

    def __init__(self, reason: str) -> None:
        self.reason = reason  # "{}" stands for the argument at fault
        self.node: Node | None = None
        self.env: Any = None  # the `Environment` in which it does not


@dataclass(eq=False, repr=False)
class Meter:
    left: int = 10**18  # a unit is about one operation on small integers, with its overhead
    digits: int = USUAL_DIGITS
    blurred: bool = False  # an interval was too wide to decide a sign


meter = Meter()


def spend(units: int) -> None:
    meter.left -= units
    if meter.left < 0:
        raise Exhausted


@dataclass(eq=False, repr=False)
class Bill:
    spent: int = 0
    blurred: bool = False


@contextmanager
def allowance(units: int, digits: int = USUAL_DIGITS) -> Iterator[Bill]:
    """Run the block until it ends or has spent this much."""
    before, bill = (meter.left, meter.digits, meter.blurred), Bill()
    meter.left, meter.digits, meter.blurred = units, digits, False
    try:
        yield bill
    except Exhausted:
        pass
    finally:
        bill.spent, bill.blurred = units - max(meter.left, 0), meter.blurred
        meter.left, meter.digits, meter.blurred = before


def each(answers: Iterable[Truth]) -> Truth:
    result: Truth = True
    for answer in answers:
        if answer is False:
            return False
        if answer is None:
            result = None
    return result


def require(answer: Truth, otherwise: str) -> None:
    """Go on only if a condition for existence certainly holds."""
    if answer is None:
        raise Unknown
    if not answer:
        raise Undefined(otherwise)
