"""What the refuter must be told of a law, and what judging any law needs."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from derive.refute.describe import show_matrix
from derive.refute.logic import Undefined, Unknown
from derive.refute.numbers import matrices
from derive.refute.numbers.polynomials import countable_outcomes, outcomes, random_roots, substitute
from derive.refute.numbers.ring import RANDOM, Matrix, Scalar, level
from derive.refute.tables import Table
from derive.terms.statements import Statement

Finding = bool | None | Callable[[], str]  # never False: a failure carries its reason, worded only if it is shown
LAW_VALUES: Table[LawValue] = Table()


@dataclass(kw_only=True, eq=False, repr=False)
class LawValue:
    name: str
    # From its parameters as terms: the conditions under which it exists, each with what to say if it fails.
    requires: Callable[..., dict[Statement, str]]
    heavy_tailed: bool  # at some parameters it lacks a moment
    # From a `Supply` and scalar parameters: a value with this law. None if normal noise gives one.
    draw: Callable[..., Scalar] | None
    # From a value and parameters, as matrices. It may let through the Undefined of a mean that the law has.
    judge: Callable[..., Finding]
    # From random parameters: a value that has this law given them.
    mix: Callable[..., Scalar] | None = None

    def __post_init__(self) -> None:
        LAW_VALUES.enter(self.name, self)

    def finding(self, value: Matrix, parameters: list[Matrix]) -> Finding:
        try:
            return self.judge(value, *parameters)
        except Undefined:
            return lambda: "it lacks a moment that this law has"
        except Unknown:
            return None


def of_scalars(judge: Callable[..., Finding]) -> Callable[..., Finding]:
    return lambda *values: judge(*(value[0][0] for value in values))


def compared(what: str, found: Matrix, wanted: Matrix) -> Finding:
    agrees = matrices.same(found, wanted)
    if agrees is not False:
        return agrees
    plain = len(found) == 1
    return lambda: f"its {what} is {show_matrix(found, plain)}, not {show_matrix(wanted, plain)}"


def components(xs: list[Scalar]) -> Iterator[tuple[list[Scalar], Scalar]]:
    """The values given each outcome of the finite variables, with its probability."""
    for values, p in outcomes(random_roots(xs)):
        yield [substitute(x, values) if values and level(x) == RANDOM else x for x in xs], p


def point_masses(x: Scalar) -> Iterator[Scalar]:
    """Some of the values that it takes with positive probability."""
    for [part], _ in components([x]):
        if level(part) != RANDOM:
            yield part
            continue
        given = (substitute(part, values) for values in countable_outcomes(part.roots))
        yield from (value for value in given if level(value) != RANDOM)


def unless_continuous(x: Scalar) -> Finding:
    if next(point_masses(x), None) is None:
        return None
    return lambda: "it takes a single value with positive probability"
