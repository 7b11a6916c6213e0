"""Recording steps, alone and in chains."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Self

from derive.check.scope import FIRST_TRY
from derive.document.calls.prose import as_prose, check_prose
from derive.document.findings import Finding
from derive.document.items import Argument, Chain, Step
from derive.document.proofreading.reader import proofread_verdict
from derive.document.recording.frames import here
from derive.document.recording.record import Record
from derive.subjects.laws.syntax import Dist
from derive.terms.errors import UsageError
from derive.terms.nodes import Node, Term, as_term, walk
from derive.terms.outcomes import is_closed
from derive.terms.registry import BY_RULE, OPERATORS, on_parts
from derive.terms.statements import Eq, Iff, Implies, Statement, as_statement, relation, where

if TYPE_CHECKING:
    from derive.document.checker import Checker
    from derive.document.handout import Handout


def statement_of(value: Any, record: Record, condition: Any = None) -> Statement:
    record.resume()
    statement = as_statement(value)
    if condition is not None:
        for each in condition if isinstance(condition, tuple | list) else [condition]:
            statement = where(statement, each)
    record.need_in_scope(statement)
    return statement


def new_step(
    statement: Statement,
    record: Record,
    why: Any,
    label: str | None,
    blank: bool = False,
    kind: Callable[..., Step] = Step,
) -> Step:
    place = here()
    reason = tuple(_restricted(piece, statement, record) for piece in as_prose(why, record, place))
    step = kind(statement, place, reason, record.label(label, place), blank=bool(blank))
    record.steps.append(step)
    return step


def _restricted(piece: Any, step: Statement, record: Record) -> Any:
    """A statement in a reason takes on its step's conditions on the indices that it has."""
    if step.op != "where" or not isinstance(piece, Statement) or piece in record.assumptions:
        return piece
    if any(isinstance(part, Statement) for part in piece.args):
        return piece
    restricted, condition = _restricted(piece, step.args[0], record), step.args[1]
    return where(restricted, condition) if set(condition.indices) <= set(piece.indices) else restricted


def check_later(step: Step, record: Record, after: Step | None = None) -> None:
    record.later(step.place, lambda checker: checker.step(step, after=after))
    proofread_verdict(step, record)
    reasons = [piece for piece in step.why if isinstance(piece, Statement) and step.statement.op == "implies"]
    for reason in reasons:
        record.steps.append(remark := Step(reason, step.place))
        record.later(step.place, partial(_check_reason, remark, step.statement.args[0]))
    check_prose(tuple(piece for piece in step.why if piece not in reasons), record, step.place)


def _check_reason(reason: Step, premise: Statement, checker: Checker) -> None:
    """The reason for an implication may draw on its premise."""
    statement, scope = reason.statement, checker.scope
    if statement in scope.assumptions or scope.proves(statement, budget=FIRST_TRY):
        checker.remark(reason, keep=False)
    else:
        reason.outcome = checker.step(Step(Implies(premise, statement), reason.place), keep=False)


def ends(steps: Sequence[Step]) -> Statement | None:
    """What the links of a chain or an argument say of its two ends, if anything."""
    links = [step.statement for step in steps]
    first, last, kinds = links[0].args[0], links[-1].args[1], {link.op for link in links}
    if len(links) == 1:
        return links[0]
    if kinds <= {"implies", "iff"}:
        return Implies(first, last) if "implies" in kinds else Iff(first, last)
    if kinds <= {"eq", "dist"} and "dist" in kinds:
        return Dist(first, next(link.args[1] for link in reversed(links) if link.op == "dist"))
    for weak, strict in (("ge", "gt"), ("le", "lt")):
        if kinds <= {"eq", weak, strict}:
            return relation(strict if strict in kinds else weak if weak in kinds else "eq", first, last)
    return None


class Recorded:
    """Steps that a notebook shows when they end a cell, with their verdicts and all the others of that cell."""

    def __init__(self, handout: Handout, steps: Sequence[Step] = ()) -> None:
        self._handout, self.steps = handout, list(steps)

    def _repr_markdown_(self) -> str:
        from derive.document.reports.markdown import steps_as_markdown

        return steps_as_markdown(self._findings())

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        from derive.document.reports.markdown import steps_as_text

        printer.text(steps_as_text(self._findings()))

    def _findings(self) -> list[Finding]:
        checking, running = self._handout.checking, self._handout.namespace.running
        found, outcomes = checking.by_part(), {id(step.outcome) for step in self.steps}
        checking.mark_told([running] if running else [])
        in_cell = running if running and running.cell.id is not None else None
        return [each for part, own in found.items() for each in own if part is in_cell or id(each.outcome) in outcomes]


class _Links(Recorded):
    _item: Chain | Argument | None = None

    def __init__(self, handout: Handout, lacking: str) -> None:
        super().__init__(handout)
        self._unfinished = handout.namespace.resume().errors
        self._unfinished[self] = here(), lacking

    def _new_item(self, start: Any) -> Chain | Argument:
        raise NotImplementedError

    def _link(self, statement: Statement, why: Any, label: str | None, blank: bool) -> Self:
        record = self._handout.namespace
        step = new_step(statement_of(statement, record), record, why, label, blank)
        items = record.current_items
        # After an interruption the links go on in a new display, so that the page keeps the order of the checks.
        if self._item is None or not items or items[-1] is not self._item:
            self._item = self._new_item(statement.args[0])
            record.add(self._item)
        self._item.steps.append(step)
        check_later(step, record, self.steps[-1] if self.steps else None)
        self.steps.append(step)
        self._unfinished.pop(self, None)
        record.on_next_entry = self._end
        return self

    def _end(self) -> None:
        steps = self.steps.copy()
        if len(steps) > 1 and (result := ends(steps)) is not None:
            self._handout.namespace.later(steps[-1].place, lambda checker: _keep(checker, steps, result))


def _keep(checker: Checker, steps: list[Step], result: Statement) -> None:
    if all(step.outcome and step.outcome.verdict == "proved" for step in steps):
        checker.scope.conclude(result)


class TermChain(_Links):
    """Each link is a step between the term before it and its own."""

    def __init__(self, handout: Handout, start: Term) -> None:
        super().__init__(handout, "this chain has no link: go on with .eq(...), with the whole chain in brackets")
        self._last = start

    def _new_item(self, start: Term) -> Chain:
        return Chain(start)

    def _relate(self, op: str, term: Any, why: Any, label: str | None, blank: bool) -> Self:
        self._handout.namespace.resume()
        statement = relation(op, self._last, as_term(term))
        self._link(statement, why, label, blank)
        self._last = statement.args[1]
        return self

    def eq(self, term: Any, why: Any = None, *, label: str | None = None, blank: bool = False) -> Self:
        return self._relate("eq", term, why, label, blank)

    def ge(self, term: Any, why: Any = None, *, label: str | None = None, blank: bool = False) -> Self:
        return self._relate("ge", term, why, label, blank)

    def gt(self, term: Any, why: Any = None, *, label: str | None = None, blank: bool = False) -> Self:
        return self._relate("gt", term, why, label, blank)

    def le(self, term: Any, why: Any = None, *, label: str | None = None, blank: bool = False) -> Self:
        return self._relate("le", term, why, label, blank)

    def lt(self, term: Any, why: Any = None, *, label: str | None = None, blank: bool = False) -> Self:
        return self._relate("lt", term, why, label, blank)

    def fill(self, term: Any, *, label: str | None = None, blank: bool = False) -> Self:
        """An `.eq` link, with the lines on the way to it written in."""
        from derive.document.calls.narrating import filled

        record = self._handout.namespace
        equality = statement_of(relation("eq", self._last, self._handout.term(term)), record)
        if not self.steps:
            record.end_chain()
        *between, (last, why) = filled(self._handout, equality)
        for line, reason in between:
            self.eq(line, reason, blank=blank)
        return self.eq(last, why, label=label, blank=blank)

    def dist(self, law: Any, why: Any = None, *, label: str | None = None, blank: bool = False) -> Self:
        return self._link(Dist(self._last, law), why, label, blank)

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"a chain has no .{name}: its links are .eq, .ge, .gt, .le, .lt, .dist and .fill")


class StatementChain(_Links):
    """Each link is a step from the statement before it to its own. None of the statements is assumed."""

    def __init__(self, handout: Handout, start: Statement) -> None:
        super().__init__(handout, "doc.given assumes nothing: go on with .implies(...), or write doc.assume")
        self._last = start

    def _new_item(self, start: Statement) -> Argument:
        return Argument(start)

    def _follow(self, op: str, statement: Any, why: Any, label: str | None, blank: bool) -> Self:
        following = statement_of(statement, self._handout.namespace)
        self._link(Statement(op, (self._last, following)), why, label, blank)
        self._last = following
        if bridges := _bridges(self.steps):
            self._handout.namespace.later(self.steps[-1].place, partial(_check_bridges, self.steps.copy(), bridges))
        return self

    def implies(self, statement: Any, why: Any = None, *, label: str | None = None, blank: bool = False) -> Self:
        return self._follow("implies", statement, why, label, blank)

    def iff(self, statement: Any, why: Any = None, *, label: str | None = None, blank: bool = False) -> Self:
        return self._follow("iff", statement, why, label, blank)

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"an argument has no .{name}: its links are .implies and .iff")


def _bridges(steps: Sequence[Step]) -> list[Statement]:
    """What an argument says of its last statement and each earlier one, where the links between do not show it.

    A link is silent on the outcomes at which its terms do not exist, so dividing by u and cancelling loses u = 0.
    """
    bridges, between = [], set[Node]()
    for start in reversed(range(len(steps) - 1)):
        between |= _at_risk(steps[start].statement.args[1])
        if between and (bridge := ends(steps[start:])) is not None and not between <= _at_risk(bridge):
            bridges.append(bridge)
    return bridges


def _at_risk(statement: Statement) -> set[Node]:
    """What its terms need in order to exist, and may lack at some outcomes; a term itself, where only a rule tells."""
    needs: set[Node] = set()
    for node in walk(statement, unfold=True):
        operator = OPERATORS.get(node.op)
        if not operator or operator.continuous or not node.random or node.fault:
            continue
        if operator.exists is not BY_RULE:
            needs.update(on_parts(operator.exists, node))
        elif not is_closed(Eq(node, node)):
            needs.add(node)
    return {each for each in needs if each.random}


def _check_bridges(steps: list[Step], bridges: list[Statement], checker: Checker) -> None:
    if not all(step.outcome and step.outcome.verdict == "proved" for step in steps):
        return
    for bridge in bridges:
        if not checker.scope.proves(bridge):
            reason = f"Each link holds where its terms exist, but together they also say that {bridge}."
            checker.require(bridge, steps[-1].place, reason)
            return


def refuse_statement(value: Any) -> None:
    if isinstance(value, Statement):
        raise UsageError("doc.chain starts from a term; from a statement, write doc.given(statement).implies(...)")
