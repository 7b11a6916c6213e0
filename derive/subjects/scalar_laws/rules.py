"""Whole numbers, the moments of any order, and the law of a sample's total.

whole    P    a fact that P is a whole number
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from math import comb

from derive.kernel.context import Context, Values, provided
from derive.kernel.facts import Claim, Fact, read, rule
from derive.kernel.letters import inverse
from derive.kernel.lowering import CLAIM_RULES, Lowering, value
from derive.kernel.polynomials import Poly, added, constant, multiplied
from derive.kernel.statements import show
from derive.subjects.gamma.syntax import GammaDist
from derive.subjects.laws.syntax import Dist, Independent
from derive.subjects.moments.syntax import E
from derive.subjects.scalar_laws.syntax import Bernoulli, Binomial, Poisson
from derive.subjects.sums.syntax import Sum
from derive.terms.nodes import Symbol, Term, size_term
from derive.terms.registry import LAWS
from derive.terms.sizes import SCALAR
from derive.terms.statements import All, Law, Statement

# From the number of terms and the parameters of each, the law of their sum.
TOTALS: dict[str, Callable[..., Law]] = {
    "bernoulli": Binomial,
    "binomial": lambda n, trials, chance: Binomial(n * trials, chance),
    "poisson": lambda n, mean: Poisson(n * mean),
    "exponential": GammaDist,
    "gamma": lambda n, shape, rate: GammaDist(n * shape, rate),
}


def _whole(lowering: Lowering, statement: Statement, values: Values) -> Iterator[Claim]:
    yield "whole", lowering.value(statement.args[0], values)


CLAIM_RULES["whole"] = _whole


@rule
def whole_polynomial(k: Context, poly: Poly, *known: Fact) -> Claim:
    """Sums and products of whole numbers are whole. Sizes are, and so is what differs from a whole number by one."""
    rest = added(SCALAR, [poly, *(-read(fact, "whole")[0] for fact in known)])
    provided(all(c.denominator == 1 for c in rest.terms.values()), "a whole number with a fraction in it")
    for atom in sorted({atom for mono, _ in rest.terms for atom in mono if atom.kind != "size"}):
        k.need("whole", atom.poly)
    return "whole", poly


@rule
def total_of_sample(k: Context, known: Fact) -> Claim:
    """Independent Bernoulli or binomial terms add up to a binomial one, and so with Poisson and gamma terms."""
    statement, values = read(known, "holds")
    provided(statement.op == "iid" and statement.args[1].op in TOTALS, "the total of such a sample")
    (entry, law), index = statement.args, statement.indices[-1]
    k.need_at_least(index.count, 1)
    return "holds", Dist(Sum(entry, index), TOTALS[law.op](size_term(index.count), *law.args)), values


@rule
def total_of_independent(k: Context, total: Term, values: Values, family: str, shared: Poly) -> Claim:
    """Independent Poisson terms add up, and so do gamma terms of one rate, and Bernoulli terms of one chance."""
    provided(total.op == "sum" and len(total.args) == 2 and not shared.random, "such a total")
    (entry, index), given = total.args, Symbol("shared", "constant")
    values = {**values, given: shared}
    laws = {
        "poisson": (Poisson(E(entry)), Poisson(E(total))),
        "gamma": (GammaDist(given * E(entry), given), GammaDist(given * E(total), given)),
        "binomial": (Bernoulli(given), Binomial(size_term(index.count), given)),
    }
    each, whole = laws[family]
    show(k, All(Dist(entry, each), Independent(entry, over=index), *LAWS[family].exists(*whole.args)), values)
    return family, *(value(k, term, values) for term in (total, *whole.args))


def _rising(start: Poly, count: int, step: int = 1) -> Poly:
    return multiplied(start + step * j for j in range(count))


def _partitions(things: int, groups: int) -> Fraction:
    """Stirling's number of the second kind, which turns factorial moments into moments."""
    onto = sum((-1) ** j * comb(groups, j) * (groups - j) ** things for j in range(groups + 1))
    return Fraction(onto, _rising(constant(1), groups).number or 1)


@rule
def raw_moment(law: Fact, order: int) -> Claim:
    """The mean of a whole power of a gamma, beta, uniform, binomial or Poisson term, by the formula for its law."""
    poly, *parameters = read(law, "gamma", "beta", "uniform", "binomial", "poisson")
    a, b, orders = parameters[0], parameters[-1], range(order + 1)
    provided(order > 0, "a moment whose order is not positive")
    match law.kind:
        case "gamma":
            moment = _rising(a, order) * inverse(b) ** order
        case "beta":
            moment = multiplied((a + j) * inverse(a + b + j) for j in range(order))
        case "uniform":
            moment = added(SCALAR, (a**j * b ** (order - j) for j in orders)) * Fraction(1, order + 1)
        case "binomial":
            moment = added(SCALAR, (_rising(a, j, -1) * b**j * _partitions(order, j) for j in orders))
        case _:
            moment = added(SCALAR, (a**j * _partitions(order, j) for j in orders))
    return "mean", poly**order, moment
