"""Conditional means and variances."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from derive.narrate.forms import added, flipped, parts_of, times
from derive.narrate.moments import changed_moments, pieces
from derive.narrate.moves import Move, Setting
from derive.subjects.moments.syntax import E, Var
from derive.terms.nodes import Symbol, Term, walk
from derive.terms.registry import CONDITIONAL


def _varies(given: tuple[Term, ...], term: Term) -> bool:
    """Whether it is not written as a function of what is given."""
    if term in given or not term.random:
        return False
    if isinstance(term, Symbol):
        return term.kind != "defined" or _varies(given, term.body)
    parts = term.args[term.data :] if term.op in CONDITIONAL else term.args
    return term.op in ("apply", "member") or any(_varies(given, part) for part in parts if isinstance(part, Term))


def _mean(term: Term, given: tuple[Term, ...]) -> Term:
    varies, means = partial(_varies, given), []
    for part in parts_of(term):
        left, core, right = pieces(part, varies)
        means.append(times(left, E(core, given=given), right) if varies(part.term) else part.term)
    return added(means, term.shape)


def _variance(column: Term, given: tuple[Term, ...]) -> Term | None:
    varies = partial(_varies, given)
    parts = [part for part in parts_of(column) if varies(part.term)]
    if len(parts) != 1:
        return None
    left, core, right = pieces(parts[0], varies)
    return times(left, Var(times(core, right), given=given), left if left.is_scalar else flipped(left))


def take_out_known(term: Term) -> Iterator[Move]:
    def taken_out(moment: Term) -> Term | None:
        return (_mean if moment.op == "mean_given" else _variance)(moment.args[0], moment.args[1:])

    return changed_moments(term, ("mean_given", "var_given"), taken_out, "taking out what is known")


def condition_first(setting: Setting, term: Term) -> Iterator[Move]:
    """On whatever a hypothesis conditions on."""
    moments = (node for statement in setting.hypotheses for node in walk(statement) if node.op in CONDITIONAL)
    for given in dict.fromkeys(moment.args[moment.data :] for moment in moments):

        def iterated(mean: Term, given: tuple[Term, ...] = given) -> Term | None:
            return E(E(mean.args[0], given=given)) if _varies(given, mean.args[0]) else None

        yield from changed_moments(term, ("mean",), iterated, "iterated means")
