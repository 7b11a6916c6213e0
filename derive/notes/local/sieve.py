"""Tries the repairs of a step on the example where it fails, so that the kernel is given only those that pass."""

from __future__ import annotations

from dataclasses import replace

from derive.check.screening import KINDS_OF_EXAMPLE, Gaps, example_of
from derive.notes.local import slips as usual
from derive.notes.local.expressions import INDICES, Expr
from derive.notes.local.plainer import plainer
from derive.notes.local.proving import Attempt, attempt
from derive.notes.local.slips import Change, Slip
from derive.notes.local.terms.symbols import Reading
from derive.notes.local.unfolding import Problem
from derive.terms.nodes import Term

_RESHAPING = (usual.TRANSPOSE, usual.ORDER, usual.INDEX)
_LINEAR = ("relation", "add", "neg", "mul", "dot", "transpose", "block", "row", "sum", "integral")


class Sieve:
    def __init__(self, goal: Expr, failing: Attempt) -> None:
        self.goal, self.failing = goal, failing
        self._miss = failing.example.miss(failing.goal) if goal.text == "eq" else None
        self._shares: dict[tuple[int, ...], Gaps | None] = {}
        self._constants: dict[str, Term | None] = {}

    def rules_out(self, change: Change) -> bool:
        """Half of all repairs put a factor on a part. One more evaluation for each part rules out nearly all."""
        if not (change.scale and self._miss):
            return False
        numerator, denominator = map(self._constant, change.scale)
        if numerator is None or denominator is None:
            return False
        if change.path not in self._shares:
            linear = _is_linear_in(self.goal, change.path)
            doubled = self.failing.beside(self._unfolded(change.doubling().made_in(self.goal))) if linear else None
            self._shares[change.path] = None if doubled is None else self._miss.share(doubled)
        share = self._shares[change.path]
        return share is not None and self._miss.remains(share, numerator, denominator)

    def _constant(self, factor: Expr) -> Term | None:
        """Its term, if that has one value under any sum, integral or mean."""
        if factor.key not in self._constants:
            failing = self.failing
            unfolded = failing.problem.unfolded(factor)
            varies = unfolded.letters & INDICES or (unfolded.atoms and failing.reading.pointwise)
            term = None if varies else failing.beside(unfolded, goal=False)
            self._constants[factor.key] = None if term is None or term.random or not term.is_scalar else term
        return self._constants[factor.key]

    def _unfolded(self, slip: Slip) -> Expr:
        return plainer(self.failing.problem.unfolded(slip.whole))

    def breaks(self, slip: Slip) -> bool | None:
        """Whether it still fails; None if that could not be worked out."""
        failing, goal = self.failing, self._unfolded(slip)
        example = failing.example
        if slip.kind not in _RESHAPING and (built := failing.beside(goal)) is not None:
            breaks = example.breaks(built)
            # Small numbers that meet the hypotheses often make it hold by accident.
            kinds = range(1, KINDS_OF_EXAMPLE) if breaks is False and failing.hypotheses else ()
            others = (example_of(example.assumptions, built.symbols, kind, example.small) for kind in kinds)
            return any(each.breaks(built) for each in others) or breaks
        reading = _with_member(failing.reading, slip) if slip.kind == usual.INDEX else failing.reading
        if slip.kind not in (*_RESHAPING, usual.DEGREES) or not goal.keys <= reading.kinds.keys():
            return True
        changed = attempt(Problem(goal, hypotheses=failing.problem.hypotheses), reading)
        if changed is None:
            return True
        alike = changed.goal.symbols <= example.symbols and changed.hypotheses.keys() == failing.hypotheses.keys()
        return example.breaks(changed.goal) if alike else not changed.example.exists or changed.fails


def _with_member(reading: Reading, slip: Slip) -> Reading:
    """The x_j that is put for x_i is of its kind."""
    old, new = slip.before.key, slip.after.key
    if old not in reading.kinds:
        return reading
    random = reading.random | {new} if old in reading.random else reading.random
    return replace(reading, kinds={new: reading.kinds[old], **reading.kinds}, random=random)


def _is_linear_in(whole: Expr, path: tuple[int, ...]) -> bool:
    for at in path:
        if not (whole.op in _LINEAR or (not at and (whole.op == "div" or whole.text in ("mean", "tr")))):
            return False
        whole = whole.args[at]
    return True
