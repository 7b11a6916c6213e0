"""Indicators, probabilities, distribution functions and quantiles as letters.

event            1 if its argument is positive, and otherwise 0
cdf, quantile    their arguments are the law's parameters and then the point; their data is the family
"""

from fractions import Fraction
from math import factorial, isqrt

from derive.kernel.context import Context, Values, provided
from derive.kernel.facts import Claim, identity_rule, rule
from derive.kernel.letters import KINDS, LetterKind, made, of_arguments
from derive.kernel.lowering import VALUE_RULES, Lowering
from derive.kernel.polynomials import Poly, constant, multiplied, require
from derive.kernel.statements import proof, show, under_premise
from derive.subjects.densities.formulas import DISCRETE, regular
from derive.subjects.laws.syntax import Dist
from derive.subjects.moments.syntax import E
from derive.subjects.probability.syntax import relations_of
from derive.terms.nodes import Symbol, Term, number, unwrapped
from derive.terms.sizes import SCALAR
from derive.terms.statements import All, Eq, Law, Ne, Statement

MAX_TABULATED = 9
_DIGITS = 10**30
_PI = Fraction(3_141592653589793238462643383279, _DIGITS)  # rounded down


def _bounded(kind: str, *args: Poly, data: str | None = None) -> Poly:
    letter = made(kind, SCALAR, *args, data=data)
    letter.has_moments = True
    return letter.poly


def step(poly: Poly) -> Poly:
    return _bounded("event", poly) if poly.number is None else constant(int(poly.number > 0))


def distribution_letter(kind: str, family: str, args: list[Poly]) -> Poly:
    if family == "chi2" and len(args) == 3 and not args[1]:
        args = [args[0], args[2]]
    return _bounded(kind, *args, data=family) if kind == "cdf" else made(kind, SCALAR, *args, data=family).poly


@identity_rule
def indicator_of_event(lowering: Lowering, term: Term, values: Values) -> Poly:
    """The indicator of a complement is 1 less that of the event, and that of an intersection is the product."""
    factors = []
    for relation in relations_of(term):
        left, right = (lowering.value(side, values) for side in relation.args)
        above = step(left - right) if relation.op in ("gt", "le", "eq", "ne") else constant(0)
        below = step(right - left) if relation.op in ("lt", "ge", "eq", "ne") else constant(0)
        factors.append(above + below if relation.op in ("gt", "lt", "ne") else -above - below + 1)
    return multiplied(factors)


@identity_rule
def probability_is_a_mean(lowering: Lowering, term: Term, values: Values) -> Poly:
    """The probability of an event is the mean of its indicator."""
    return lowering.value(E(term.args[0], given=list(term.args[1:]) or None), values)


def _distribution(lowering: Lowering, term: Term, values: Values) -> Poly:
    return distribution_letter(term.op, term.data, [lowering.value(arg, values) for arg in term.args])


KINDS["event"] = LetterKind("function", True, of_arguments(step))
KINDS["cdf"] = KINDS["quantile"] = LetterKind(
    "function", False, lambda k, letter, args, data: distribution_letter(letter.kind, data, args)
)
VALUE_RULES.update(indicator=indicator_of_event, cdf=_distribution, quantile=_distribution)
VALUE_RULES.update(chance=probability_is_a_mean, chance_given=probability_is_a_mean)


@rule
def normal_table(point: Fraction, *, upper: bool) -> Claim:
    """√(2π)(Φ(x) − 1/2) = Σ (−1)ʲ x²ʲ⁺¹ / (2ʲ j! (2j + 1)), and late partial sums lie on alternate sides of it."""
    require(0 < point <= MAX_TABULATED, "the point must be positive, and small enough for the terms to fall")
    terms = range(200 + upper)
    series = sum(((-1) ** j * point ** (2 * j + 1) / (2**j * factorial(j) * (2 * j + 1)) for j in terms), Fraction(0))
    root = isqrt(int(2 * _PI * _DIGITS**2)) + (0 if upper else 2)  # √(2π), rounded outwards
    bound = Fraction(int(series * _DIGITS**2 / root) + upper, _DIGITS) + Fraction(1, 2)
    gap = distribution_letter("cdf", "normal", [constant(0), constant(1), constant(point)]) - bound
    return "definite", -gap if upper else gap


def _varying_side(event: Term) -> Term:
    """The first random side, without a modulus around it."""
    side = unwrapped(next((side for side in event.args if side.random), event.args[0]))
    return side.args[0] if side.op == "norm" and side.args[0].is_scalar else side


@rule
def portmanteau(k: Context, limit: Statement, values: Values, law: Law | None) -> Claim:
    """The probability of fixed bounds on T or |T| passes to the limit, if that has no mass on a bound."""
    chance, size, target = unwrapped(limit.args[0]), limit.args[1], limit.args[-1]
    is_continuous = law is None or law.op not in DISCRETE
    provided((limit.op, chance.op) == ("converges", "chance") and isinstance(target, Term) and is_continuous, "a limit")
    term, last = _varying_side(chance.args[0]), number(0) if law is None else Symbol("Z", "random")
    forms = {term: last, abs(term): abs(last)}
    sides = [forms.get(unwrapped(side)) or forms.get(side) for side in chance.args[0].args]
    pairs = zip(sides[::2], sides[1::2], strict=True)
    provided(all((left is None) != (right is None) for left, right in pairs), "bounds on more than one term")
    bounds = [side for side, form in zip(chance.args[0].args, sides, strict=True) if form is None]
    provided(not any(each.random or size in each.symbols for each in (*bounds, target)), "a bound that varies")
    event = chance.args[0].with_args(tuple(form or side for side, form in zip(chance.args[0].args, sides, strict=True)))
    show(k, All(Eq(chance, chance), limit.with_args((term, size, law or last))), values)
    if law is None:
        show(k, All(*(Ne(bound, 0) for bound in bounds), Eq(event, target)), values)
    else:
        show(k, All(*regular(law)), values)
        same = Eq(chance.with_args((event,)), target)
        under_premise(k, Dist(last, law), values, lambda inner: proof(inner, same, values))
    return "holds", limit, values
