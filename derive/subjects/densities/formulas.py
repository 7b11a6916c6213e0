"""What the textbook's table says of each law, as terms in its parameters. The kernel trusts these."""

from typing import Any, NamedTuple

from derive.subjects.determinants.syntax import det
from derive.subjects.gamma.syntax import GammaDist, digamma, gamma_function
from derive.subjects.powers.syntax import log, pi
from derive.subjects.scalar_laws.syntax import Whole
from derive.terms.nodes import Term, number, size_term
from derive.terms.operators import inv, tr
from derive.terms.registry import LAWS
from derive.terms.statements import Ge, Gt, Law, Le, Lt, PositiveDefinite, Statement

DISCRETE = ("bernoulli", "binomial", "poisson")


class Formula(NamedTuple):
    value: Term
    conditions: list[Statement]  # without which what it stands for is infinite


def regular(law: Law) -> list[Statement]:
    """When the law exists and has a density or a mass."""
    return [PositiveDefinite(law.args[1])] if law.op == "normal" else list(LAWS[law.op].exists(*law.args))


def ends(law: Law) -> tuple[Term | None, Term | None]:
    """Of its support. None stands for no end."""
    match law.op:
        case "normal" | "t":
            return None, None
        case "chi2" | "f" | "gamma" | "exponential" | "poisson":
            return number(0), None
        case "beta" | "bernoulli":
            return number(0), number(1)
        case "binomial":
            return number(0), law.args[0]
        case "uniform":
            return law.args[0], law.args[1]
    raise TypeError(f"{law.op} has no support in the table of densities")


def inside(law: Law, x: Term) -> list[Statement]:
    """When x is in the support, and for a continuous law not at its end."""
    (low, high), is_discrete = ends(law), law.op in DISCRETE
    above, below = (Ge, Le) if is_discrete else (Gt, Lt)
    bounds = [compare(x, end) for compare, end in ((above, low), (below, high)) if end is not None]
    return [*bounds, Whole(x)] if is_discrete else bounds


def as_gamma(law: Law) -> Law:
    """The same law, as a gamma law if it is one."""
    if law.op == "exponential":
        return GammaDist(1, law.args[0])
    return GammaDist(law.args[0] / 2, number(1) / 2) if law.op == "chi2" and len(law.args) == 1 else law


def _log_gamma(s: Any) -> Term:
    return log(gamma_function(s))


def _log_beta(a: Any, b: Any) -> Term:
    return _log_gamma(a) + _log_gamma(b) - _log_gamma(a + b)


def _log_volume(variance: Term) -> Term:
    """The logarithm of det(2πΣ)."""
    return size_term(variance.shape[0]) * log(2 * pi) + log(variance if variance.is_scalar else det(variance))


def log_density(law: Law, x: Term) -> Term | None:
    """None for a noncentral χ² law, whose density is a series."""
    law = as_gamma(law)
    a, b = law.args[0], law.args[-1]
    match law.op:
        case "normal":
            return -(_log_volume(b) + (x - a).T @ inv(b) @ (x - a)) / 2
        case "t":
            return a / 2 * log(a) - (a + 1) / 2 * log(a + x * x) - _log_beta(a / 2, number(1) / 2)
        case "f":
            above = a * log(a) + b * log(b) + (a - 2) * log(x)
            return (above - (a + b) * log(a * x + b)) / 2 - _log_beta(a / 2, b / 2)
        case "gamma":
            return a * log(b) - _log_gamma(a) + (a - 1) * log(x) - b * x
        case "beta":
            return (a - 1) * log(x) + (b - 1) * log(1 - x) - _log_beta(a, b)
        case "uniform":
            return -log(b - a)
        case "bernoulli":
            return x * log(a) + (1 - x) * log(1 - a)
        case "binomial":
            ways = _log_gamma(a + 1) - _log_gamma(x + 1) - _log_gamma(a - x + 1)
            return ways + x * log(b) + (a - x) * log(1 - b)
        case "poisson":
            return x * log(a) - a - _log_gamma(x + 1)
    return None


def mean_and_variance(law: Law) -> tuple[Term, Term] | None:
    """None for the t and F laws, which may have neither."""
    a, b = law.args[0], law.args[-1]
    match law.op:
        case "normal":
            return a, b
        case "chi2":
            return (a, 2 * a) if len(law.args) == 1 else (a + b, 2 * a + 4 * b)
        case "gamma":
            return a / b, a / b / b
        case "exponential":
            return 1 / a, 1 / a / a
        case "beta":
            return a / (a + b), a * b / (a + b) / (a + b) / (a + b + 1)
        case "uniform":
            return (a + b) / 2, (b - a) * (b - a) / 12
        case "bernoulli":
            return a, a * (1 - a)
        case "binomial":
            return a * b, a * b * (1 - b)
        case "poisson":
            return a, a
    return None


def entropy_formula(law: Law) -> Term | None:
    """Each of these laws has a finite entropy. None where it has no closed form here."""
    if law.op == "t":
        half, rest = law.args[0] / 2, number(1) / 2
        return (half + rest) * (digamma(half + rest) - digamma(half)) + log(law.args[0]) / 2 + _log_beta(half, rest)
    own = _cross_entropy(as_gamma(law), as_gamma(law))
    return own and own.value


def divergence_formula(law: Law, other: Law) -> Formula | None:
    law, other = as_gamma(law), as_gamma(other)
    a, b, c, d = law.args[0], law.args[-1], other.args[0], other.args[-1]
    if law.op == other.op == "poisson":
        return Formula(a * (log(a) - log(c)) + c - a, [])
    if law.op == other.op == "binomial" and a.size is c.size:
        return Formula(a * (b * (log(b) - log(d)) + (1 - b) * (log(1 - b) - log(1 - d))), [])
    cross, own = _cross_entropy(law, other), entropy_formula(law)
    return None if cross is None or own is None else Formula(cross.value - own, cross.conditions)


def _cross_entropy(law: Law, other: Law) -> Formula | None:
    """The mean, under the law, of minus the other's log-density."""
    a, b, c, d = law.args[0], law.args[-1], other.args[0], other.args[-1]
    if (law.op, other.op) == ("t", "normal"):
        return Formula((_log_volume(d) + (a / (a - 2) + c * c) / d) / 2, [Gt(a, 2)])
    if (moments := mean_and_variance(law)) is None:
        return None
    (mean, variance), (low, high) = moments, ends(law)
    if other.op == "normal":
        return Formula((_log_volume(d) + tr(inv(d) @ variance) + (mean - c).T @ inv(d) @ (mean - c)) / 2, [])
    if other.op == "uniform" and low is not None and high is not None:
        return Formula(log(d - c), [Ge(low, c), Le(high, d)])
    match law.op, other.op:
        case "gamma" | "beta", "gamma":
            mean_log = digamma(a) - (log(b) if law.op == "gamma" else digamma(a + b))
            return Formula(_log_gamma(c) - c * log(d) - (c - 1) * mean_log + d * mean, [])
        case "uniform", "gamma" if c is number(1):
            return Formula(d * mean - log(d), [Ge(a, 0)])
        case "beta", "beta":
            mean_logs = (c - 1) * digamma(a) + (d - 1) * digamma(b) - (c + d - 2) * digamma(a + b)
            return Formula(_log_beta(c, d) - mean_logs, [])
        case "bernoulli", "bernoulli":
            return Formula(-(a * log(c) + (1 - a) * log(1 - c)), [])
    return None
