"""Probabilities of events, distribution functions and quantiles.

An event is held by its indicator, whose arguments are the sides of its relations, two by two. A probability is the
mean of that.
"""

from typing import Any, NamedTuple

from derive.subjects.densities.formulas import DISCRETE, as_gamma
from derive.subjects.densities.syntax import as_law, density, law_and_point, of_law, scalar_at_point
from derive.subjects.moments.syntax import given_terms
from derive.subjects.scalar_laws.syntax import is_chance
from derive.terms.errors import UsageError
from derive.terms.nodes import Term, as_term, number
from derive.terms.notation import Cases, Pattern
from derive.terms.operators import Differential
from derive.terms.registry import LAWS, Growth, Operator, always
from derive.terms.shapes import Misfit, need_scalar
from derive.terms.sizes import SCALAR, Shape
from derive.terms.statements import CHAINED, RELATIONS, All, Law, Statement, as_statement, conjuncts, relation

__all__ = ["Between", "Prob", "cdf", "indicator", "quantile"]
_STRICT = {False: ("le", "le"), True: ("lt", "lt"), "left": ("lt", "le"), "right": ("le", "lt")}


class Event(NamedTuple):
    relations: tuple[str, ...]
    is_chained: bool  # whether it prints as a ≤ x ≤ b


def Between(low: Any, middle: Any, high: Any, *, strict: bool | str = False) -> Statement:
    """low ≤ middle ≤ high. `strict` is True for < on both sides, and "left" or "right" for one."""
    if not isinstance(strict, bool | str) or strict not in _STRICT:
        raise UsageError(f"strict= is True, False, 'left' or 'right', not {strict!r}")
    first, second = _STRICT[strict]
    return Statement("all", (relation(first, low, middle), relation(second, middle, high)), CHAINED)


def indicator(event: Any) -> Term:
    """1 where the relation holds, or `All` of several, and otherwise 0."""
    statement = as_statement(event)
    parts = statement.args if statement.data == CHAINED else conjuncts([statement])
    for part in parts:
        if part.op not in RELATIONS:
            raise UsageError(f"an event is a relation between scalars, or All of several, and “{part}” is not one")
    sides = tuple(side for part in parts for side in part.args)
    return Term("indicator", sides, Event(tuple(part.op for part in parts), statement.data == CHAINED))


def Prob(event: Any, *, given: Any = None) -> Term:
    """The probability of a relation between scalars, or of `All` of several; with `given`, the conditional one."""
    if given is None:
        return Term("chance", (indicator(event),))
    return Term("chance_given", (indicator(event), *given_terms(given)), 1)


def cdf(law: Any, point: Any) -> Term:
    """The probability that a variable of this scalar law is at most the point."""
    law = as_law(law)
    return Term("cdf", (*law.args, as_term(point)), law.op)


def quantile(law: Any, chance: Any) -> Term:
    """The least point at which the `cdf` reaches this chance, which is strictly between 0 and 1."""
    law = as_law(law)
    return Term("quantile", (*law.args, as_term(chance)), law.op)


def relations_of(event: Term) -> list[Statement]:
    return _relations(*event.args, data=event.data)


def _relations(*sides: Term, data: Event) -> list[Statement]:
    return [Statement(op, sides[2 * k : 2 * k + 2]) for k, op in enumerate(data.relations)]


def _written(*sides: Term, data: Event) -> list[Statement]:
    parts = _relations(*sides, data=data)
    return [Statement("all", tuple(parts), CHAINED)] if data.is_chained else parts


def _event_shape(*sides: Term, data: Event) -> Shape:
    for side in sides:
        need_scalar(side, "each side of a relation in an event")
    return SCALAR


def _chance_shape(event: Term, *_: Term, **__: int) -> Shape:
    if event.op != "indicator":
        raise Misfit(f"a probability needs an event, and {event} is not one")
    return SCALAR


def _scalar_law_shape(*args: Term, data: str) -> Shape:
    need_scalar(args[0], "the mean of a law with a cdf or a quantile")
    need_scalar(args[-1], "the argument of a cdf or a quantile")
    return scalar_at_point(*args, data=data)


def _drift(d: Differential, law: Law, point: Term) -> Term | None:
    """How fast a point must move to keep its `cdf`, if the law only shifts and stretches."""
    if law.op in DISCRETE:
        return None
    if not any(map(d.varies, law.args)):
        return number(0)
    law = as_gamma(law)
    a, b = law.args[0], law.args[-1]
    match law.op:
        case "normal":
            return d(a) + (point - a) * d(b) / (2 * b)
        case "uniform":
            return ((b - point) * d(a) + (point - a) * d(b)) / (b - a)
        case "gamma" if not d.varies(a):
            return -point * d(b) / b
    return None


def _cdf_rule(d: Differential, *args: Term, data: str) -> Term | None:
    law, point = law_and_point(*args, data=data)
    drift = _drift(d, law, point)
    return drift and density(law, point) * (d(point) - drift)


def _quantile_rule(d: Differential, *args: Term, data: str) -> Term | None:
    law, chance = law_and_point(*args, data=data)
    drift = _drift(d, law, quantile(law, chance))
    return drift and drift + d(chance) / density(law, quantile(law, chance))


def _is_standard(*args: Term, data: str) -> bool:
    return data == "normal" and args[:2] == (number(0), number(1))


def _distribution_notation(mark: str, make: Any, word: str) -> Cases:
    standard = Pattern(
        rf"\Phi{mark}(#1)",
        parts=lambda *args, data: args[-1:],
        when=_is_standard,
        read=lambda point: make(Law("normal", (number(0), number(1))), point),
        instead=rf"\operatorname{{{word}}}_{{N(0, 1)}}(#1)",
    )
    instead = rf"\operatorname{{{word}}}_{{#1}}(#2)"
    return Cases(standard, otherwise=Pattern(rf"F_{{#1}}{mark}(#2)", parts=law_and_point, read=make, instead=instead))


def _probability(name: str, binds: Any, notation: Pattern) -> Operator:
    return Operator(
        name=name,
        shape=_chance_shape,
        exists=always,
        binds=binds,
        linear=(),
        derivative=None,
        growth=Growth.UNBOUNDED,  # its rule knows better
        continuous=False,
        notation=notation,
        sympy=None,
    )


INDICATOR = of_law(
    "indicator",
    shape=_event_shape,
    exists=always,
    derivative=None,
    growth=Growth.BOUNDED_BY_POLYNOMIAL,
    notation=Pattern(
        r"\mathbb{I}\{#1...\}",
        parts=lambda *sides, data: [_written(*sides, data=data)],
        read=lambda parts: indicator(All(*parts)),
    ),
)
CHANCE = _probability(
    "chance",
    "chance",
    Pattern(
        r"\operatorname{Pr}(#1...)",
        parts=lambda event: [_written(*event.args, data=event.data)],
        read=lambda parts: Prob(All(*parts)),
        also=(r"P(#1...)", r"\mathbb{P}(#1...)", r"\Pr(#1...)"),
    ),
)
CHANCE_GIVEN = _probability(
    "chance_given",
    "chance given",
    Pattern(
        r"\operatorname{Pr}(#1... \mid #2...)",
        parts=lambda event, *given, data: (_written(*event.args, data=event.data), given),
        read=lambda parts, given: Prob(All(*parts), given=given),
    ),
)
CDF = of_law(
    "cdf",
    shape=_scalar_law_shape,
    exists=lambda *args, data: LAWS[data].exists(*args[:-1]),
    derivative=_cdf_rule,
    growth=Growth.BOUNDED_BY_POLYNOMIAL,
    notation=_distribution_notation("", cdf, "cdf"),
)
QUANTILE = of_law(
    "quantile",
    shape=_scalar_law_shape,
    exists=lambda *args, data: [*LAWS[data].exists(*args[:-1]), *is_chance(args[-1])],
    derivative=_quantile_rule,
    growth=Growth.UNBOUNDED,
    notation=_distribution_notation("^{-1}", quantile, "quantile"),
)
