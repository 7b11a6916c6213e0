"""The values of powers and products, and of π.

log, exp    log is 0 off the positive numbers
power       a square matrix to a whole exponent; a negative one is a power of the Moore–Penrose inverse
"""

from fractions import Fraction

from derive.kernel.context import Context, Values
from derive.kernel.facts import Claim, identity_rule, rule
from derive.kernel.letters import KINDS, LetterKind, inverse, made, of_arguments
from derive.kernel.lowering import FUNCTIONS, VALUE_RULES, Lowering, size_of, worked_out
from derive.kernel.polynomials import Letter, Poly, constant, identity, require
from derive.subjects.powers.syntax import without_norm
from derive.subjects.roots.rules import root
from derive.subjects.roots.syntax import as_power_of_root
from derive.subjects.sums.restricted import restricted_total
from derive.subjects.sums.rules import count_of, general_term
from derive.subjects.sums.totals import diagonal, moved, total
from derive.terms.nodes import Symbol, Term
from derive.terms.sizes import SCALAR, Size, place


def logarithm(poly: Poly) -> Poly:
    require(poly.is_scalar, "a logarithm needs a scalar")
    return constant(0) if poly.number == 1 else made("log", SCALAR, poly).poly


def exponential(poly: Poly) -> Poly:
    require(poly.is_scalar, "an exponential needs a scalar")
    return made("exp", SCALAR, poly).poly if poly else constant(1)


def power(base: Poly, exponent: Size) -> Poly:
    require(base.is_square, "a power needs a square matrix")
    if exponent.number is not None:
        result: Poly = (base if exponent.number >= 0 else inverse(base)) ** abs(exponent.number)
        return result
    if base.T.sort_key < base.sort_key:
        return power_of_transpose(base, exponent)
    return base if base.number == 1 else made("power", base.shape, base, data=exponent, symmetric=base == base.T).poly


@identity_rule
def power_of_transpose(base: Poly, exponent: Size) -> Poly:
    """(A')ᵏ = (Aᵏ)'."""
    return power(base.T, exponent).T


@identity_rule
def inverse_of_exp(letter: Letter) -> Poly:
    """1/exp a = exp(−a)."""
    return exponential(-letter.args[0])


KINDS["pi"] = LetterKind("function", bounded=True, rebuild=None)
KINDS["log"] = LetterKind("function", False, of_arguments(logarithm))
KINDS["exp"] = LetterKind("function", False, of_arguments(exponential), inverse_of_exp)
KINDS["power"] = LetterKind("function", False, lambda k, letter, args, data: power(args[0], data))
FUNCTIONS.update(log=logarithm, exp=exponential, pi=lambda: made("pi", SCALAR).poly)


def _power(lowering: Lowering, term: Term, values: Values) -> Poly:
    base, exponent = term.args
    if not base.is_scalar and (of_root := as_power_of_root(base, exponent)):
        return lowering.value(of_root, values)
    raised = lowering.value(exponent, values)
    if raised.number is not None and raised.number.denominator == 1:
        return _repeated(lowering, *without_norm(base, int(raised.number)), values)
    poly = lowering.value(base, values)
    if exponent.size is None:
        return real_power(lowering, poly, raised)
    result = power(poly, size_of(exponent, values))
    if not lowering.k.at_least(size_of(exponent, values)):
        lowering.need("injective", poly)
    return result


def _repeated(lowering: Lowering, base: Term, times: int, values: Values) -> Poly:
    factor = lowering.value(base, values) if times >= 0 else lowering.reciprocal(base, values)
    if len(factor.terms) == 1 and not any(word for _, word in factor.terms):
        return factor ** abs(times)
    result = identity(factor.shape[0])
    for _ in range(abs(times)):
        result = lowering.k.tidy(worked_out("mul", result, factor))
    return result


@identity_rule
def real_power(lowering: Lowering, base: Poly, exponent: Poly) -> Poly:
    """aᵇ = exp(b log a) for a > 0, and 0ᵇ = 0 for b > 0."""
    k, number = lowering.k, exponent.number
    # An exponent that may be whole lets the power exist at other bases too, so nothing is granted.
    condition = k.need if number is None else lowering.condition
    if k.ask("definite", base) or not (k.ask("definite", exponent) if number is None else number > 0):
        condition("definite", base)
        return exponential(k.tidy(exponent * k.tidy(logarithm(base))))
    condition("semidefinite", base)
    if number is not None and number.denominator == 2:
        return root(base) ** number.numerator
    return base * inverse(base) * exponential(k.tidy(exponent * k.tidy(logarithm(base))))


@identity_rule
def product_over_index(lowering: Lowering, term: Term, values: Values) -> Poly:
    """Π a = aⁿ; Π aᵢ = exp Σ log aᵢ for positive factors, and det diag(a) for any."""
    k = lowering.k
    k.need_at_least(count_of(term, values), 1)
    return product_of(k, *general_term(lowering, term, values))


def product_of(k: Context, point: Symbol, poly: Poly) -> Poly:
    if point not in poly.points:
        return power(poly, point.count)
    if not k.ask("definite", poly):
        return FUNCTIONS["det"](k.tidy(diagonal(k, point, poly)))
    return exponential(k.tidy(total(k, point, k.tidy(logarithm(poly)))))


def _logarithm_of_factor(k: Context, poly: Poly) -> Poly:
    k.need("definite", poly)
    return k.tidy(logarithm(poly))


def _restricted_product(lowering: Lowering, term: Term, values: Values) -> Poly:
    return exponential(lowering.k.tidy(restricted_total(lowering, term, values, _logarithm_of_factor)))


VALUE_RULES.update(power=_power, product=product_over_index, product_where=_restricted_product)


@rule
def machin_series(terms: int, *, upper: bool) -> Claim:
    """π = 16 arctan(1/5) − 4 arctan(1/239), and the partial sums of each series lie on alternate sides of it."""
    require(terms > 0, "a partial sum needs a term")

    def arctan(over: int, *, above: bool) -> Fraction:
        return sum(
            (Fraction((-1) ** j, (2 * j + 1) * over ** (2 * j + 1)) for j in range(2 * terms - above)), Fraction(0)
        )

    gap = made("pi", SCALAR).poly - (16 * arctan(5, above=upper) - 4 * arctan(239, above=not upper))
    return "definite", -gap if upper else gap


@rule
def reversed_sum(k: Context, letter: Letter) -> Claim:
    """A sum is the same from its last term to its first."""
    require(letter.kind == "sum" and letter is letter.base, "the letter must be a sum")
    point = letter.data
    return "zero", letter.poly - total(k, point, moved(k, letter.args[0], point, point.count + 1 - place(point)))
