"""The series of an operator from those of its arguments: Slutsky's lemma, continuous mapping and the delta method."""

from collections.abc import Callable
from fractions import Fraction
from math import factorial

from derive.kernel.context import Unproved, provided
from derive.kernel.facts import cite
from derive.kernel.instances import _Stated
from derive.kernel.polynomials import Poly
from derive.subjects.calculus.differentials import Differential, direction, moments_in
from derive.subjects.calculus.syntax import grad
from derive.subjects.limits.growth import is_long
from derive.subjects.limits.proving.series import (
    CONSTANT,
    NEGLIGIBLE,
    ONE,
    Order,
    Series,
    added,
    exactly,
    jointly_linear,
    multilinear,
    multiplied,
)
from derive.subjects.limits.proving.setting import Setting, put
from derive.subjects.powers.syntax import exp, log, without_norm
from derive.subjects.roots.syntax import norm, sqrt
from derive.subjects.sums.syntax import Sum
from derive.terms.nodes import Node, Symbol, Term, number, unwrapped, walk
from derive.terms.operators import inv, tr
from derive.terms.registry import DERIVATIVES, JOINTLY, MOMENTS, OPERATORS, always
from derive.terms.sizes import SCALAR
from derive.terms.statements import Eq, FullColumnRank, Gt, Invertible, Lt, PositiveDefinite

MAX_POWER = 12
_ELEMENTARY = ("inv", "sqrt", "power", "log", "exp", "norm")
_FUNCTION_PLACE = {"call": 0, "mapped": 1}  # of the argument that only carries a function
HALF = Fraction(1, 2)
Expander = Callable[[Term], Series]
Unary = Callable[[Term], Term]


def by_form(x: Setting, term: Term) -> Series:
    if term is x.n:
        return exactly(ONE, Order(-1))
    if term.op in _RULES:
        return _RULES[term.op](x, term)
    moving = [arg for arg in term.args if x.moves(arg)]
    if not moving or not all(isinstance(arg, Term) and not is_long(arg, x.n) for arg in moving):
        raise Unproved(f"the limit of {term}")
    if (series := as_polynomial(x, term, x.moves, x.expand, x.guide.length)) is not None:
        return series
    function_moves = term.op in _FUNCTION_PLACE and term.args[_FUNCTION_PLACE[term.op]] in moving
    if OPERATORS[term.op].binds or term.op == "member" or function_moves:
        raise Unproved(f"the limit of {term}")
    if len(set(moving)) > 1:
        return _continuous(x, lambda *new: _replaced(term, dict(zip(moving, new, strict=True))), *map(x.expand, moving))
    return _mapped(x, lambda new: _replaced(term, {moving[0]: new}), x.expand(moving[0]))


def _replaced(term: Term, new: dict[Term, Term]) -> Term:
    return term.with_args(tuple(new.get(arg, arg) for arg in term.args))


def as_polynomial(
    x: Setting, term: Term, moves: Callable[[Node], bool], expand: Expander, length: int | None
) -> Series | None:
    """Sums and products of series, and any other operator that is linear in what moves."""
    op, args = term.op, term.args
    if op == "mul":
        return multiplied(expand(args[0]), expand(args[1]), length)
    if op == "div":
        return multiplied(expand(args[0]), expand(inv(args[1])), length)
    if op == "power" and args[1].op == "number" and args[1].data in range(1, MAX_POWER + 1):
        base, times = without_norm(args[0], int(args[1].data))
        return expand(base if times == 1 else base ** (times - 1) * base if times > 2 else base * base)
    operator = OPERATORS.get(op)
    if operator is None or operator.binds not in (None, "index"):
        return None
    places = range(len(args)) if operator.linear is JOINTLY else operator.linear
    if not places or any(moves(arg) for place, arg in enumerate(args) if place not in places):
        return None

    def function(*new: Term) -> Term:
        chosen = dict(zip(places, new, strict=True))
        return term.with_args(tuple(chosen.get(place, arg) for place, arg in enumerate(args)))

    if operator.exists is not always or len(places) < len(args):
        x.exists(function(*(Symbol("a", "constant", args[place].shape) for place in places)))
    each = [expand(args[place]) for place in places]
    if operator.linear is not JOINTLY:
        return multilinear(function, term.shape, each, length)
    series = jointly_linear(function, term.shape, each)
    may_cancel = length is not None and each[0].order == each[-1].order
    return (x.stripped(series) if may_cancel else series).cut(length)


def _centred(series: Series) -> tuple[Term, Series]:
    """A series that is Oₚ(1), as its leading coefficient and a rest that tends to 0."""
    is_small = series.error is None or series.error > CONSTANT
    provided(is_small and (series.order or CONSTANT) >= CONSTANT, "a function of what may not be bounded")
    return series.at(CONSTANT), series.after(CONSTANT)


def _mapped(x: Setting, function: Unary, series: Series) -> Series:
    series = x.stripped(series) if series.order is not None and series.order < CONSTANT else series
    try:
        return _smooth(x, function, series)
    except Unproved:
        if not OPERATORS[function(Symbol("a", "constant", series.shape)).op].continuous:
            raise
    return _continuous(x, function, series)


def _smooth(x: Setting, function: Unary, series: Series) -> Series:
    """Taylor's theorem. An operator's differential exists on an open set, where it has derivatives of all orders."""
    centre, rest = _centred(series)
    provided(x.is_settled(centre), "a function of a term that has no limit in probability")
    point = Symbol("a", "constant", series.shape)
    general, steps = function(point), [direction(point)]
    differential = Differential(point, steps[0], through_moments=False)(general)
    x.need_closed(general)
    x.need_closed(centre)
    if general.op not in _ELEMENTARY:
        # The rule for a derivative may ask more than that the differential exists.
        weights = Symbol("w", "constant", general.shape)
        x.exists(put(grad(tr(weights.T * general), point), {point: x.limit(centre)}))
    for term in [general] if general.op == "inv" else [general, differential]:  # that of A⁻¹ is a product of it
        x.exists(put(term, {point: x.limit(centre)}))
        if x.limit(centre) is not centre:
            there = put(term, {point: centre})
            x.suppose(Eq(there, there))
    cite("continuous_mapping")
    total = exactly(function(centre))
    if rest.order is None:
        return total
    for degree in range(1, x.guide.length):
        if degree > 1:
            steps.append(direction(point))
            differential = Differential(point, steps[-1], through_moments=False)(differential)
        form = differential if degree == 1 else differential / factorial(degree)
        along = _along(put(form, {point: centre}), steps.copy())
        total = added(total, multilinear(along, general.shape, [rest] * degree, x.guide.length))
    return added(total, Series(general.shape, (), rest.order.to(x.guide.length))).cut(x.guide.length)


def _along(form: Term, steps: list[Symbol]) -> Callable[..., Term]:
    return lambda *moves: put(form, dict(zip(steps, moves, strict=True)))


def _continuous(x: Setting, function: Callable[..., Term], *args: Series, on_its_domain: bool = False) -> Series:
    """A continuous function is uniformly so on bounded sets. With `on_its_domain`, the arguments stay in that."""
    centres = [_centred(x.stripped(series))[0] for series in args]
    value = function(*map(x.limit, centres))
    provided(on_its_domain or OPERATORS[value.op].continuous, f"the limit of {value.op}")
    x.need_closed(value)
    x.exists(value)
    cite("continuous_mapping")
    if all(x.limit(c) is c and series == exactly(c) for c, series in zip(centres, args, strict=True)):
        return exactly(value)
    return exactly(x.tending_to(value) if x.is_settled(value) else value + x.vanishing(value.shape))


def _homogeneous(x: Setting, series: Series, degree: Fraction | int, at_unit: Callable[[Series], Series]) -> Series:
    """f(cA) = c**degree * f(A) for c > 0, and f(1) = 1."""
    series = x.stripped(series)
    if not series.parts:
        provided(degree > 0, "a division by what may be 0")
        return Series(at_unit(Series(series.shape, ())).shape, (), series.error and series.error.to(degree))
    order = series.parts[0][0]
    if series == exactly(ONE, order):
        return exactly(ONE, order.to(degree))
    return at_unit(series.shifted(order.to(-1))).shifted(order.to(degree))


def _wherever_it_exists(x: Setting, term: Term) -> Poly:
    x.need_closed(term)
    return _Stated(x.k, None).value(term, x.values)


def _inverse(x: Setting, term: Term) -> Series:
    inner = unwrapped(term.args[0])
    if inner.op == "exp":
        return x.expand(exp(-inner.args[0]))
    if inner.op == "power" and inner.is_scalar and inner.args[1].op != "number":
        return x.expand(inner.args[0] ** -inner.args[1])
    return _homogeneous(x, x.expand(inner), -1, lambda unit: _smooth(x, inv, unit))


def _pseudo_inverse(x: Setting, term: Term) -> Series:
    """It is continuous where the rank is full."""
    (matrix,) = term.args
    lead = x.dominant(x.expand(matrix))[1]
    if lead.shape[0] is lead.shape[1] and x.shows(Invertible(lead)):
        return x.expand(inv(matrix))
    if x.shows(FullColumnRank(lead)):
        return x.expand(inv(matrix.T * matrix) * matrix.T)
    return x.expand(matrix.T * inv(matrix * matrix.T))


def _root(x: Setting, term: Term, exponent: Fraction = HALF) -> Series:
    base = term.args[0]

    def function(new: Term) -> Term:
        return sqrt(new) if term.op == "sqrt" else new ** number(exponent)

    def at_unit(unit: Series) -> Series:
        is_inside = unit.parts and x.is_settled(unit.parts[0][1])
        is_inside = is_inside and x.shows(PositiveDefinite(x.limit(unit.parts[0][1])))
        if is_inside and base.is_scalar:
            return _smooth(x, function, unit)
        poly = _wherever_it_exists(x, base)
        if is_inside:
            x.k.need_equal(poly, poly.T)
        else:
            x.k.need("semidefinite", poly)
        return _continuous(x, function, unit, on_its_domain=True)

    return _homogeneous(x, x.expand(base), exponent, at_unit)


def _eigenvalues(x: Setting, term: Term) -> Series:
    """They are continuous among symmetric matrices."""
    poly = _wherever_it_exists(x, term.args[0])
    x.k.need_equal(poly, poly.T)

    def at_unit(unit: Series) -> Series:
        return _continuous(x, lambda matrix: term.with_args(((matrix + matrix.T) / 2,)), unit, on_its_domain=True)

    return _homogeneous(x, x.expand(term.args[0]), 1, at_unit)


def _norm(x: Setting, term: Term) -> Series:
    if is_long(term.args[0], x.n):
        return x.expand(sqrt(term**2))
    return _homogeneous(x, x.expand(term.args[0]), 1, lambda unit: _mapped(x, norm, unit))


def _power(x: Setting, term: Term) -> Series:
    base, exponent = term.args
    if (series := as_polynomial(x, term, x.moves, x.expand, x.guide.length)) is not None:
        return series
    power = None if x.moves(exponent) else x.value(exponent).number
    if power is not None and power < 0:
        return x.expand(inv(base ** number(-power)))
    if power is not None and power.denominator == 1 and exponent.op != "number":
        return x.expand(base ** number(power))
    provided(base.is_scalar, "the limit of such a power of a matrix")
    if power is not None and power.denominator > 1 and unwrapped(base).op != "product":
        return _root(x, term, Fraction(power))
    if exponent.size is not None and x.moves(exponent) and _is_geometric(x, base, exponent):
        return Series(SCALAR, (), NEGLIGIBLE)
    if exponent.size is not None and not x.moves(exponent) and exponent.size.at_least(0):
        return _mapped(x, lambda new: new**exponent, x.expand(base))
    return x.expand(exp(exponent * log(base)))


def _is_geometric(x: Setting, base: Term, exponent: Term) -> bool:
    """A growing power of what tends to less than 1 in size."""
    order, lead = x.dominant(x.expand(exponent))
    series = x.expand(base)
    if order.power >= 0 or (series.order or CONSTANT) < CONSTANT or not x.shows(Gt(lead, 0)):
        return False
    limit = x.limit(_centred(series)[0])
    return x.is_settled(limit) and (x.shows(Lt(limit * limit, 1)) or x.shows(Lt(norm(limit), 1)))


def _logarithm(x: Setting, term: Term) -> Series:
    inner = unwrapped(term.args[0])
    if inner.op == "exp":
        return x.expand(inner.args[0])
    if inner.op == "product":
        return x.expand(Sum(log(inner.args[0]), inner.args[1]))
    if inner.op == "power" and inner.args[1].op != "number":
        return x.expand(inner.args[1] * log(inner.args[0]))
    series = x.stripped(x.expand(inner))
    order = series.order or CONSTANT
    provided(not order.logs, "the logarithm of a logarithm")
    growth = exactly(number(-order.power), Order(0, -1))
    return x.stripped(added(growth, _smooth(x, log, series.shifted(order.to(-1)))))


def _exponential(x: Setting, term: Term) -> Series:
    series = x.stripped(x.expand(term.args[0]))
    if (series.order or CONSTANT) >= CONSTANT:
        return _mapped(x, exp, series)
    order, lead = x.dominant(series)
    x.show(Lt(lead, 0))
    if order.power < 0:
        return Series(SCALAR, (), NEGLIGIBLE)
    return exactly(x.vanishing(SCALAR))


def _application(x: Setting, term: Term) -> Series:
    (argument,), function = term.args, term.data
    if not any(node.op in MOMENTS | DERIVATIVES | {"apply"} for node in walk(function.body, unfold=True)):
        x.expand(argument)
        if (plain := put(function.body, {function.parameter: argument})).op != "apply":
            return x.expand(plain)
    provided(not x.moves(function.body) and not moments_in(function.body), "the limit of such a function")
    return _smooth(x, function, x.expand(argument))


_RULES: dict[str, Callable[[Setting, Term], Series]] = {
    "inv": _inverse,
    "pinv": _pseudo_inverse,
    "sqrt": _root,
    "norm": _norm,
    "eigenvalues": _eigenvalues,
    "power": _power,
    "log": _logarithm,
    "exp": _exponential,
    "apply": _application,
}
