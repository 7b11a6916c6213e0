"""Which moments a term has.

moments    P, r    a fact that if r > 0, the mean of ‖P‖ʳ is finite
"""

from collections.abc import Iterator
from fractions import Fraction

from derive.kernel.context import Context, Values, provided
from derive.kernel.facts import Claim, Fact, read, rule
from derive.kernel.letters import inverse, replaced
from derive.kernel.lowering import CLAIM_RULES, Lowering
from derive.kernel.polynomials import Letter, Poly, added, constant, factored, require, trace
from derive.subjects.coefficients.rules import spread
from derive.subjects.moments.rules import mean, mean_letter
from derive.subjects.sums.totals import BINDING
from derive.terms.sizes import SCALAR
from derive.terms.statements import Statement


def _has_moments(lowering: Lowering, statement: Statement, values: Values) -> Iterator[Claim]:
    poly, order = (lowering.value(arg, values) for arg in statement.args)
    yield "definite", order
    yield "moments", poly, order


CLAIM_RULES["has_moments"] = _has_moments


@rule
def holder_and_minkowski(k: Context, form: Poly, parts: dict[Letter, Fact], order: Poly) -> Claim:
    """A sum has the moments that each term has. A product has order r if Σ 1/rᵢ ≤ 1/r over its factors."""
    orders = {letter: read(fact, "moments")[1] for letter, fact in parts.items()}
    for each in orders.values():
        k.need("definite", each)
    for key in form.terms:
        letters = spread(*key)
        others = [letter for letter in letters if letter not in parts and letter.random]
        provided(all(letter.has_moments for letter in others), "a factor whose moments are not known")
        if shares := [inverse(orders[letter]) for letter in letters if letter in parts]:
            k.need("definite" if others else "semidefinite", constant(1) - order * added(SCALAR, shares))
    return "moments", replaced(form, lambda letter: parts[letter].poly if letter in parts else None), order


@rule
def moments_of_base(power: Fact, base: Poly, exponent: int) -> Claim:
    """If uʲ has moments of order r, u has those of order jr. So has U, for j = 2, if UU' or its trace has."""
    poly, order = read(power, "moments")
    squares = [base * base.T, base.T * base, trace(base.T * base)] * (exponent == 2)
    require(poly in squares or (base.is_scalar and poly == base**exponent), "the term must be that power")
    return "moments", base, order * exponent


@rule
def moments_of_function(k: Context, letter: Letter, order: Poly) -> Claim:
    """√A has the moments of twice the order that A has. A finite sum has those that each of its terms has."""
    provided(letter.kind in ("root", "name", "vec", *BINDING), "such a function")
    k.need("moments", letter.args[0], order * Fraction(1, 2) if letter.kind == "root" else order)
    return "moments", letter.poly, order


@rule
def moments_by_bound(k: Context, poly: Poly, bound: Poly, order: Poly) -> Claim:
    """If 0 ⪯ A ⪯ B, then A has the moments that B has."""
    k.need("semidefinite", poly)
    k.need("semidefinite", bound - poly)
    k.need("moments", bound, order)
    return "moments", poly, order


@rule
def integrable(k: Context, poly: Poly) -> Claim:
    """What has a mean has moments of order 1."""
    mean(k, poly)
    return "moments", poly, constant(1)


@rule
def mean_exists(k: Context, poly: Poly) -> Claim:
    """What has moments of order 1 has a mean."""
    k.need("moments", poly, constant(1))
    fixed = added(poly.shape, (term for term in poly.summands() if not term.random))
    scale, core = factored(poly - fixed)
    return "mean", poly, fixed + (mean_letter(poly - fixed) if scale.random else scale * mean_letter(core))
