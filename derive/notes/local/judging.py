"""The verdict on one step with no model. Nothing is refuted here, since every shape and role is only inferred."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from derive.notes.argument.rows import Ruling
from derive.notes.local.expressions import Expr, relation
from derive.notes.local.facts import Facts, as_definition, is_definable
from derive.notes.local.fitting import fitted_kinds
from derive.notes.local.kinds import Evidence
from derive.notes.local.links import Link
from derive.notes.local.repairs import Excuse
from derive.notes.local.roles import Chain, Role, Setting
from derive.notes.local.slips import Slip
from derive.notes.local.trial import Proved, Step, Unproved, reshaped, tried
from derive.notes.local.unfolding import Unfolder
from derive.notes.local.wording import Wording

_UNKNOWN = Excuse("it may rest on something that was not read")
_ILL_FITTING = Ruling("unread", "Its shapes do not fit, as the notes use its letters.", cause="shapes that do not fit")


class Judge:
    def __init__(
        self, link: Link, setting: Setting, facts: Facts, evidence: Evidence, wording: Wording, before: Judge | None
    ) -> None:
        """`before` judged the link before it in its chain."""
        self.link, self.setting, self.facts, self.evidence = link, setting, facts, evidence
        self.wording, self.before, self.role = wording, before, Role(link, setting, facts)
        self.memory = wording.source.notes.memory
        self.is_equality = link.sign.text in ("eq", "define", "impose")
        self.chain: Chain = replace(before.chain) if before and self.is_equality else Chain(link.left)
        self.statement = link.statement  # as repaired, once it is; None if its shapes do not fit
        self.slip: int | None = None  # its line, if it is doubtful
        self.verdict = ""

    def ruling(self) -> Ruling:
        ruling = self._ruling()
        self.verdict, right = ruling.verdict, self.link.right
        if not self.is_equality:
            self.chain.start = right
        elif self.statement is None and self.chain.defined and right and self.kinds(right) is not None:
            self.chain.add_body(right, frozenset(), self.facts)
        return ruling

    def _ruling(self) -> Ruling:
        goal = self.statement
        if self.link.clause.label == "H":
            self.statement = None
            return Ruling("assumed", "A hypothesis under test is not a claim.")
        if goal is None:
            self.lose_meaning()
            return Ruling("unread", f"Not read: {self.link.trouble}.")
        kinds = self.kinds(goal)
        if kinds is None and (other := self.link.otherwise) and (kinds := self.kinds(other)) is not None:
            goal = self.statement = other
        if kinds is None:
            self.statement = None
            self.lose_meaning()
            return self.ill_fitting(goal)
        self.evidence.note_kinds(goal, kinds, self.setting.at)
        ruling = self.fitting(goal, kinds) if self.setting.wanted and not self.setting.marked else self.unproved(goal)
        shapes = self.memory.recall(
            Wording.shapes, self.wording, goal, kinds, self.evidence, self.setting.at, placed=True
        )
        return ruling._replace(shapes=shapes)

    def kinds(self, expr: Expr) -> dict[str, int] | None:
        return self.memory.recall(fitted_kinds, [expr], self.evidence, self.setting.at, {})

    def unfolder(self, goal: Expr) -> Unfolder:
        return Unfolder(self.facts, self.role.nearby(goal))

    def lose_meaning(self) -> None:
        left = self.link.left
        if self.link.head and self.is_equality and left and is_definable(left):
            self.chain.defined = self.facts.hide(left, self.setting.fact)

    def fitting(self, goal: Expr, kinds: Mapping[str, int]) -> Ruling:
        before, mended = self.before.verdict if self.before else "unread", self.from_repaired(goal)
        law, left_too = self.link.law if before == "proved" else None, before in ("unread", "assumed")
        step = Step(goal, kinds, law, mended, self.link.otherwise, left_too, self.setting.stance.denied)
        outcome = self.memory.recall(tried, step, self.role, self.unfolder(goal), self.evidence, self.setting.at)
        if isinstance(outcome, Proved):
            return self.proved(goal, outcome)
        if isinstance(outcome, Unproved):
            return self.unproved(mended if mended and outcome.mended else goal, outcome.excuse, outcome.holds)
        if isinstance(outcome, Slip):
            return self.doubtful(outcome)
        self.chain.remember(outcome.mended, self.role, None)
        line = self.before and self.before.slip
        return Ruling("undecided", f"Its left side has the slip of line {line}, and its right side does not.")

    def ill_fitting(self, goal: Expr) -> Ruling:
        if self.link.doubt or self.setting.stance.denied or not self.setting.wanted:
            return _ILL_FITTING
        faulty = [side for side in goal.args[:2] if goal.op == "relation" and self.kinds(side) is None]
        if faulty == [goal.args[0]] and self.before:
            slip = self.before.slip
            return Ruling("undecided", f"Its left side has the slip of line {slip}.") if slip else _ILL_FITTING
        found, whole = self.memory.recall(reshaped, goal, faulty, self.unfolder(goal), self.evidence, self.setting.at)
        if found and whole:
            return self.doubtful(found)
        if found:
            self.slip = self.setting.fact.line
            return self.wording.doubted(found)
        return _ILL_FITTING

    def from_repaired(self, goal: Expr) -> Expr | None:
        """The step, with the side before it as repaired. A chain that is right again has not slipped a second time."""
        before = self.before
        if before and before.slip and before.statement and before.statement.op == goal.op == "relation":
            return goal.with_arg(0, before.statement.args[1])
        return None

    def doubtful(self, slip: Slip) -> Ruling:
        """Later steps go on from the line as repaired."""
        self.slip, self.statement = self.setting.fact.line, slip.whole
        self.chain.remember(slip.whole, self.role, None)
        return self.wording.doubted(slip)

    def proved(self, goal: Expr, proof: Proved) -> Ruling:
        if not proof.facts and self.spells_out(goal, proof):
            return self.unproved(goal)
        self.chain.remember(goal, self.role, proof.facts)
        lines = sorted({fact.line for fact in proof.facts})
        if not proof.facts and "stack" in goal.ops and (defined := as_definition(goal)):
            return Ruling("assumed", f"Defines {self.wording.tex(defined[0], {defined[0]})}.")
        equations = [fact for fact in proof.facts if fact.statement.op != "property"]
        for fact in equations if proof.trivial and self.link.head and len(equations) == 1 else ():
            if not fact.checked and (fact.defines is None or fact.defines.key == goal.args[0].key):
                return Ruling("assumed", f"It repeats line {fact.line}.", lines=lines)
        message = f"It follows from line{'s' * (len(lines) > 1)} {', '.join(map(str, lines))}." if lines else ""
        return Ruling("proved", message, proof.warnings, lines=lines)

    def spells_out(self, goal: Expr, proof: Proved) -> bool:
        """Whether it only says what its notation would be taken to mean anyway."""
        if not self.link.head or goal.args[0].key == goal.args[-1].key:
            return False
        if defined := as_definition(goal):
            return proof.trivial or defined[0].text.startswith("bar:")
        return proof.trivial and self.role.has_form_of_condition(goal)

    def unproved(self, goal: Expr, excuse: Excuse | None = None, holds: bool = False) -> Ruling:
        defined, imposed = self.role.definition(goal), self.role.is_imposed(goal, self.chain.start)
        if not imposed and (stated := self.role.moment_stated(goal)):
            self.chain.state(replace(self.setting.fact, statement=stated), self.role, imposed=True)
            return Ruling("assumed", "Taken as a hypothesis on the moment in it.")
        if not (imposed or defined) and (used := self.role.definition_used(goal)):
            self.chain.remember(goal, self.role, None)
            self.facts.add(
                replace(
                    self.setting.fact, statement=relation("eq", *used), defines=used[0], bodies=[used[1]], lasting=True
                )
            )
            return Ruling("assumed", f"Defines {self.wording.tex(used[0], {used[0]})}.")
        if self.chain.defined and is_definable(goal.args[0]) and goal.args[0].keys <= self.setting.new:
            defined = defined or as_definition(goal)  # a second name for it
        self.chain.remember(
            goal, self.role, None, imposed and not (self.chain.defined and self.link.sign.text == "define")
        )
        if defined and defined[1].text == "binds" and "arg" not in defined[1].key:
            return Ruling("unread", "Not read: an extreme value or a limit is not worked out.")
        if defined:
            return Ruling("assumed", f"Defines {self.wording.tex(defined[0], {defined[0]})}.")
        if imposed:
            return Ruling("assumed", "Taken as a hypothesis.")
        if holds:
            return Ruling("undecided", "It holds on an example, and no proof was found.")
        cause, about = excuse or _UNKNOWN
        letters = [self.wording.tex(atom, set()) for atom in about]
        directive = f"assume ${letters[0]}$ is symmetric" if letters else ""
        words = cause.replace("a matrix", " and ".join(letters)) if letters else cause
        return Ruling("unread", f"It was not proved, but {words}.", cause=cause, directive=directive)
