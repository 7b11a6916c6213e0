"""Advice on a limit that fails: the right one, and the hypotheses that are usually missing."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from derive.check.scope import FIRST_TRY, Scope
from derive.subjects.laws.syntax import IID
from derive.subjects.limits.growth import varies_with
from derive.subjects.limits.solving import replaced
from derive.subjects.limits.syntax import Converges
from derive.subjects.moments.syntax import E
from derive.terms.nodes import Symbol, Term, walk
from derive.terms.statements import All, Eq, Invertible, Law, Ne, PositiveDefinite, Statement


def right_limit(scope: Scope, limit: Statement) -> Statement | None:
    from derive.subjects.limits.outline import outline  # only a handout with limits pays for it

    term, n = limit.args[:2]
    found = scope.prover.consult(partial(outline, term=term, n=n))
    for target in found.targets if found else ():
        right = Converges(term, _in_own_names(scope, target, limit), n)
        if right is not limit and scope.proves(right, budget=FIRST_TRY):
            return right
    return None


def same_target(limit: Statement, right: Statement) -> Statement:
    """What the limit needs, given the right one, since a term has at most one."""
    stated, found = limit.args[2], right.args[2]
    if isinstance(stated, Term) and isinstance(found, Term):
        return Eq(stated, found)
    is_alike = stated.op == found.op and len(stated.args) == len(found.args)
    return All(*map(Eq, stated.args, found.args)) if is_alike else limit


def _in_own_names(scope: Scope, target: Term | Law, limit: Statement) -> Term | Law:
    defined = (each for each in limit.args[1].home.names.values() if getattr(each, "kind", None) == "defined")
    moments = (name for name in defined if name.body.op in ("mean", "var", "cov") and not name.indices)
    return replaced(target, {scope.prover.simplest(name, FIRST_TRY): name for name in moments if not name.random})


def usual_for_limits(limit: Statement, assumptions: Sequence[Statement]) -> Iterator[Statement]:
    n, nodes = limit.args[1], [node for node in walk(limit.args[0], unfold=True) if isinstance(node, Term)]
    members = [node for node in nodes if node.op == "member" and node.random and len(node.indices) == 1]
    rows = list({each.args[0]: each for each in members if varies_with(each.indices[0], n)}.values())
    rows = [each for each in rows if each.indices == rows[0].indices]
    if rows and not any(each.op in ("identical", "iid") for each in assumptions):
        yield IID(rows)
    for error in (each for each in rows[::-1] if each.is_scalar):
        yield from (Eq(E(other * error), 0) for other in rows if other is not error)
    named = (
        each for each in n.home.names.values() if isinstance(each, Symbol) and each.kind in ("defined", "constant")
    )
    for name in (each for each in named if not each.fault and not varies_with(each, n) and not each.random):
        if name.shape[0] is name.shape[1] and not name.positive and name.kind == "defined":
            yield from [Ne(name, 0)] if name.is_scalar else [PositiveDefinite(name), Invertible(name)]
