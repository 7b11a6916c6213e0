"""Densities, entropies and divergences, written out by their formulas. A normal law's are those of the textbooks."""

from __future__ import annotations

from collections.abc import Iterator

from derive.narrate.forms import tidy
from derive.narrate.moves import Move, moved, rewritten
from derive.subjects.densities.formulas import divergence_formula, entropy_formula, log_density
from derive.subjects.densities.syntax import law_and_point, two_laws
from derive.subjects.determinants.syntax import det
from derive.subjects.powers.syntax import exp, log, pi
from derive.terms.nodes import Term, number, size_term
from derive.terms.operators import inv, tr
from derive.terms.statements import Law


def _log_determinant(variance: Term) -> Term:
    if variance.op == "identity" or variance is number(1):
        return number(0)
    return log(variance if variance.is_scalar else det(variance))


def _density(factor: Term) -> Term | None:
    height = factor.args[0] if factor.op == "log" else factor
    formula = log_density(*law_and_point(*height.args, data=height.data)) if height.op == "density" else None
    return formula and tidy(exp(formula) if height is factor else formula)


def _entropy(factor: Term) -> Term | None:
    if factor.op == "entropy" and factor.data == "normal":
        variance = factor.args[1]
        return tidy((size_term(variance.shape[0]) * (1 + log(2 * pi)) + _log_determinant(variance)) / 2)
    formula = entropy_formula(Law(factor.data, factor.args)) if factor.op == "entropy" else None
    return formula and tidy(formula)


def _divergence(factor: Term) -> Term | None:
    if factor.op == "divergence" and factor.data[::2] == ("normal", "normal"):
        mean, variance, centre, spread = factor.args
        ratio = variance / spread if variance.is_scalar else tr(inv(spread) * variance)
        distance = (
            (mean - centre) ** 2 / spread if mean.is_scalar else (mean - centre).T * inv(spread) * (mean - centre)
        )
        volumes = _log_determinant(spread) - _log_determinant(variance)
        return tidy((ratio + distance - size_term(variance.shape[0]) + volumes) / 2)
    formula = divergence_formula(*two_laws(*factor.args, data=factor.data)) if factor.op == "divergence" else None
    return tidy(formula.value) if formula else None


def write_out(term: Term) -> Iterator[Move]:
    yield from moved(term, rewritten(term, factors=_density), "the formula for the density")
    yield from moved(term, rewritten(term, factors=_entropy), "the formula for the entropy")
    yield from moved(term, rewritten(term, factors=_divergence), "the formula for the divergence")
