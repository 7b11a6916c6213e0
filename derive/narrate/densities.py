"""Densities, entropies and divergences, written out by their formulas."""

from __future__ import annotations

from collections.abc import Iterator

from derive.narrate.forms import tidy
from derive.narrate.moves import Move, moved, rewritten
from derive.subjects.densities.formulas import divergence_formula, entropy_formula, log_density
from derive.subjects.densities.syntax import law_and_point, two_laws
from derive.subjects.powers.syntax import exp
from derive.terms.nodes import Term
from derive.terms.statements import Law


def _density(factor: Term) -> Term | None:
    height = factor.args[0] if factor.op == "log" else factor
    formula = log_density(*law_and_point(*height.args, data=height.data)) if height.op == "density" else None
    return formula and tidy(exp(formula) if height is factor else formula)


def _entropy(factor: Term) -> Term | None:
    formula = entropy_formula(Law(factor.data, factor.args)) if factor.op == "entropy" else None
    return formula and tidy(formula)


def _divergence(factor: Term) -> Term | None:
    formula = divergence_formula(*two_laws(*factor.args, data=factor.data)) if factor.op == "divergence" else None
    return tidy(formula.value) if formula else None


def write_out(term: Term) -> Iterator[Move]:
    yield from moved(term, rewritten(term, factors=_density), "the formula for the density")
    yield from moved(term, rewritten(term, factors=_entropy), "the formula for the entropy")
    yield from moved(term, rewritten(term, factors=_divergence), "the formula for the divergence")
