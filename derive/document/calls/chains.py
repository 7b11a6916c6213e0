"""Recording chains of terms, and arguments from statement to statement."""

from __future__ import annotations

from typing import Any, Self

from derive.check.commands import Bridge, EndChain
from derive.check.links import bridges_over
from derive.document.calls.questions import filled
from derive.document.calls.steps import Recorded, check_later, new_step, shown_by, statement_of
from derive.document.items import Argument, Chain
from derive.document.recording.frames import here
from derive.document.recording.verdicts import Verdicts
from derive.subjects.laws.syntax import Dist
from derive.subjects.limits.syntax import Converges
from derive.terms.errors import UsageError
from derive.terms.implications import CONTINUED, picked_indices
from derive.terms.nodes import Term, as_term
from derive.terms.statements import Statement, relation


class _Links(Recorded):
    _item: Chain | Argument | None = None

    def __init__(self, verdicts: Verdicts, lacking: str) -> None:
        super().__init__(verdicts)
        self._unfinished = self._record.resume().errors
        self._unfinished[self] = here(), lacking

    def _new_item(self, start: Any) -> Chain | Argument:
        raise NotImplementedError

    def _link(self, statement: Statement, why: Any, label: str | None, blank: bool) -> Self:
        record = self._record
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
        if len(self.steps) > 1 and shown_by(self.steps) is not None:
            self._record.later(EndChain(self.steps[-1].place, self._statements()))

    def _statements(self) -> tuple[Statement, ...]:
        return tuple(step.statement for step in self.steps)


class TermChain(_Links):
    """Each link is a step between the term before it and its own."""

    def __init__(self, verdicts: Verdicts, start: Term) -> None:
        super().__init__(verdicts, "this chain has no link: go on with .eq(...), with the whole chain in brackets")
        self._last = start

    def _new_item(self, start: Term) -> Chain:
        return Chain(start)

    def _relate(self, op: str, term: Any, why: Any, label: str | None, blank: bool) -> Self:
        self._record.resume()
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
        record = self._record
        equality = statement_of(relation("eq", self._last, record.term(term)), record)
        if not self.steps:
            record.end_chain()
        *between, (last, why) = filled(self._verdicts, equality)
        for line, reason in between:
            self.eq(line, reason, blank=blank)
        return self.eq(last, why, label=label, blank=blank)

    def dist(self, law: Any, why: Any = None, *, label: str | None = None, blank: bool = False) -> Self:
        return self._link(Dist(self._last, law), why, label, blank)

    def to(
        self, target: Any, size: Any = None, why: Any = None, *, label: str | None = None, blank: bool = False
    ) -> Self:
        """A limit, as the size grows. The chain goes on from a target that is a term."""
        self._record.resume()
        limit = Converges(self._last, target, size)
        self._link(limit, why, label, blank)
        self._last = limit.args[2] if isinstance(limit.args[2], Term) else self._last
        return self

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"a chain has no .{name}: its links are .eq, .ge, .gt, .le, .lt, .dist, .to and .fill")


class StatementChain(_Links):
    """Each link is a step from the statement before it to its own. None of the statements is assumed."""

    def __init__(self, verdicts: Verdicts, start: Statement) -> None:
        super().__init__(verdicts, "doc.given assumes nothing: go on with .implies(...), or write doc.assume")
        self._last = start

    def _new_item(self, start: Statement) -> Argument:
        return Argument(start)

    def _follow(self, op: str, statement: Any, why: Any, label: str | None, blank: bool) -> Self:
        following = statement_of(statement, self._record)
        goes_on = any(step.statement.op == "implies" for step in self.steps)
        link = Statement(op, (self._last, following), CONTINUED if goes_on else None)
        if not link.fault and picked_indices(link):
            raise UsageError(
                "each line of doc.given is read at all values of its indices, so it cannot pick some out: "
                "write doc.claim(Implies(...)), or use where="
            )
        self._link(link, why, label, blank)
        self._last = following
        if bridges := bridges_over(links := self._statements()):
            self._record.later(Bridge(self.steps[-1].place, links, bridges))
        return self

    def implies(self, statement: Any, why: Any = None, *, label: str | None = None, blank: bool = False) -> Self:
        return self._follow("implies", statement, why, label, blank)

    def iff(self, statement: Any, why: Any = None, *, label: str | None = None, blank: bool = False) -> Self:
        return self._follow("iff", statement, why, label, blank)

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"an argument has no .{name}: its links are .implies and .iff")


def refuse_statement(value: Any) -> None:
    if isinstance(value, Statement):
        raise UsageError("doc.chain starts from a term; from a statement, write doc.given(statement).implies(...)")
