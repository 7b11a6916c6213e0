"""Steps and answers that `derive` writes for the author. They are suggestions until the kernel has proved them."""

from __future__ import annotations

from collections.abc import Collection
from operator import attrgetter
from typing import Any

from derive.check.commands import Fill, FillLimit, Question, Simplify
from derive.check.limits import within_limits
from derive.check.prover import BUDGET
from derive.check.scope import Scope
from derive.narrate.answers import answers
from derive.narrate.chains import chain
from derive.narrate.gaps import UNEXPLAINED
from derive.narrate.moves import Setting
from derive.terms.errors import UsageError
from derive.terms.families import declared_index
from derive.terms.functions import Unknown
from derive.terms.nodes import Function, Node, Symbol, Term, walk
from derive.terms.reindexing import Placed
from derive.terms.statements import Eq, Statement

_SIDE_CONDITION = 15_000  # the budget for a question whose answer may well be no


def answer(scope: Scope, question: Question) -> Any:
    if isinstance(question, Fill):
        return _filled(scope, question)
    if isinstance(question, FillLimit):
        return _argued(scope, question)
    assert isinstance(question, Simplify)
    return _simplest(scope, question)


def _argued(scope: Scope, question: FillLimit) -> Any:
    from derive.check.performing.limits import argument

    def polished(term: Term) -> Term:
        names = (*question.names, *term.symbols)
        try:
            return _simplest(scope, Simplify(question.place, names, question.links, term))
        except UsageError:
            return term

    return argument(scope, question.limit, polished, lambda node: _is_printable(node, question.names))


def _filled(scope: Scope, question: Fill) -> list[tuple[Term, tuple[Any, ...]]]:
    """An equality that is not proved is left as one step."""
    left, right = question.equality.args
    if scope.attempt(question.equality, keep=False).verdict != "proved":
        return [(right, ())]
    lines: list[tuple[Term, tuple[Any, ...]]] = []
    last, skipped = left, False
    for term, why, _ in within_limits(chain, _setting(scope, question), left, right) or []:
        if not _is_printable(term, question.names) or not scope.proves(Eq(last, term)):
            skipped = True
            continue
        if skipped or not all(scope.proves(piece) for piece in why if isinstance(piece, Statement)):
            why = UNEXPLAINED
        lines.append((term, why))
        last, skipped = term, False
    return lines if lines and last is right else [(right, UNEXPLAINED)]


def _simplest(scope: Scope, question: Simplify) -> Term:
    term = question.term
    reduced = within_limits(scope.prover.simplest, term) or term
    for each in dict.fromkeys(within_limits(answers, _setting(scope, question), term, reduced) or [reduced]):
        if _is_printable(each, question.names) and scope.proves(Eq(term, each)):
            return each
    if (outcome := scope.exists(term)).verdict != "proved":
        raise UsageError(f"{term} is not known to exist. {outcome.message}")
    return term


def _setting(scope: Scope, question: Question) -> Setting:
    names = set(question.names)
    return Setting(
        [each for each in scope.assumptions if _is_printable(each, names)],
        [each for each in scope.facts if each not in question.links and _is_printable(each, names)],
        [name for name in question.names if isinstance(name, Symbol)],
        lambda term: scope.prover.reduced(term, _SIDE_CONDITION),
        lambda statement: scope.proves(statement, budget=_SIDE_CONDITION),
        lambda statement: attrgetter("rests_on", "rules")(scope.briefly(statement, BUDGET)),
        lambda node: _is_printable(node, names),
    )


def _is_printable(node: Node, names: Collection[Symbol | Function]) -> bool:
    for part in walk(node):
        if isinstance(part, Symbol) and _declared(part) not in names:
            return False
        if part.op == "apply" and not (part.data in names if part.data.name else _is_printable(part.data.body, names)):
            return False
    return not node.fault


def _declared(symbol: Symbol) -> Symbol | Function:
    """The author's name, of which this may be a form."""
    if isinstance(symbol, Unknown):
        return symbol.function
    return symbol.original if isinstance(symbol, Placed) else declared_index(symbol)
