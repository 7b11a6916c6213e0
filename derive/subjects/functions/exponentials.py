"""Writing the logistic function and tanh by exponentials, and bringing sums of those to one form."""

from __future__ import annotations

from functools import reduce

from derive.kernel.facts import Fact
from derive.kernel.letters import is_generic
from derive.kernel.polynomials import Letter, Poly, added
from derive.kernel.rules import congruence
from derive.search.base import Search
from derive.search.hooks import NEW_LETTER
from derive.search.inference import by
from derive.search.state import Part
from derive.search.zeros import multiple
from derive.subjects.functions.theorems import (
    above_an_exponential,
    sigmoid_by_exp,
    strictly_above_an_exponential,
    tanh_by_exp,
)
from derive.subjects.order.signs import SIGN
from derive.subjects.powers.rules import exponential
from derive.subjects.powers.theorems import exp_is_positive, exp_of_sum, log_of_product
from derive.subjects.sums.rules import term_below_sum
from derive.subjects.sums.totals import BINDING
from derive.terms.sizes import SCALAR

BY_EXP = {"sigmoid": sigmoid_by_exp, "tanh": tanh_by_exp}


class Unfolding(Part):
    """It spoils what is shown to the author, so it is done only in a copy of the search."""

    def __init__(self) -> None:
        self.is_on = False


def can_unfold(letter: Letter) -> bool:
    if letter.kind in (*BINDING, "log"):
        has_sum = letter.kind in BINDING or len(letter.args[0].terms) > 1
        return has_sum and any(inner.kind == "exp" for inner in letter.inside)
    return letter.kind in BY_EXP


def unfold(s: Search, letters: frozenset[Letter]) -> None:
    s.own(Unfolding).is_on = True
    for letter in filter(can_unfold, sorted(letters)):
        s.consider(letter, again=True)


def is_negative(poly: Poly) -> bool:
    """True of just one of a polynomial and its opposite, unless they are 0."""
    return bool(poly) and poly.terms[max(poly.terms)] < 0


@NEW_LETTER(*BY_EXP, turn=10)
def _by_exp(s: Search, letter: Letter) -> bool | None:
    return s.define(letter, by(BY_EXP[letter.kind], a=letter.args[0])) if s.own(Unfolding).is_on else None


@NEW_LETTER("log", turn=10)
def _least_exponent_outside(s: Search, letter: Letter) -> bool | None:
    """log(1 + exp(−a)) = log(exp a + 1) − a."""
    if not (s.own(Unfolding).is_on and can_unfold(letter)):
        return None
    poly = letter.args[0]
    exponents = [added(SCALAR, (x.args[0] for x in mono if x.kind == "exp")) for mono, _ in poly.terms]
    if not (least := reduce(lambda a, b: b if is_negative(b - a) else a, exponents)):
        return None
    rest = s.reduced(poly * exponential(-least))
    return s.define(letter, s.by(log_of_product, c=poly, a=exponential(least), b=rest)) or None


@NEW_LETTER(*BINDING, turn=10)
def _fixed_exponent_outside(s: Search, letter: Letter) -> bool | None:
    """diag(exp(vᵢ + c)) = exp(c) diag(exp vᵢ)."""
    split = _split_exponent(letter) if s.own(Unfolding).is_on else None
    return s.define(letter, split and s.attempt(congruence, s.k, letter, [split])) or None


def _split_exponent(letter: Letter) -> Fact | None:
    for (mono, word), c in letter.args[0].terms.items():
        for place, atom in enumerate(mono):
            terms = atom.args[0].summands() if atom.kind == "exp" else []
            if fixed := added(SCALAR, (term for term in terms if letter.data not in term.points)):
                others = Poly(letter.args[0].shape, {(mono[:place] + mono[place + 1 :], word): -c})
                return multiple(others, by(exp_of_sum, a=fixed, b=atom.args[0] - fixed))
    return None


@SIGN(turn=62, effort=2)
def _above_an_exponential(s: Search, poly: Poly, kind: str) -> Fact | None:
    """log a ≥ b if a ≥ exp b."""
    logs = [x for x in poly.letters if x.kind == "log" and any(inner.kind == "exp" for inner in x.inside)]
    if len(logs) != 1 or not poly.is_scalar or logs[0] in (bound := logs[0].poly - poly).inside:
        return None
    positive = by(exp_is_positive, a=bound)
    for point in filter(is_generic, sorted(bound.points, key=lambda point: point.serial)):
        s.record(s.attempt(term_below_sum, s.k, positive, point))
    gap = s.find((kind, logs[0].args[0] - positive.poly), 2)
    theorem = strictly_above_an_exponential if kind == "definite" else above_an_exponential
    return gap and s.by(theorem, gap, a=logs[0].args[0], b=bound)
