"""The verdict on one claim, in its place in the argument. It is refuted only if it fails in every reasonable role."""

from __future__ import annotations

from collections.abc import Sequence

from derive.document.outcome import Outcome
from derive.notes import habits
from derive.notes.claims import EQUALITIES, Claim, joined
from derive.notes.context import Context, Line, mentioned
from derive.notes.definitions import is_name
from derive.notes.grammar import flat
from derive.notes.names import Names, key_of
from derive.notes.rows import Ruling, Setting
from derive.terms.nodes import Symbol
from derive.terms.statements import Eq, Statement


class Judge:
    def __init__(self, claim: Claim, setting: Setting, context: Context, names: Names) -> None:
        self.claim, self.setting, self.context, self.names = claim, setting, context, names
        self.stance = setting.stance
        self.slip: int | None = None
        self.rebound = self.solved = False

    def ruling(self) -> Ruling:
        claim, context = self.claim, self.context
        if claim.clause.label == "H":
            return self.tested()
        readings = [each for each in claim.readings if not each.fault]
        if not readings and (dummy := habits.dummy_reading(claim, self.names)) and not dummy[0].fault:
            readings, claim.doubt = dummy, "its argument may be the function's own parameter"
        if not readings:
            return self.without_reading()
        if claim.clause.arrow and claim.head and (ruling := self.by_arrow(readings)):
            return ruling
        outcomes = []
        for statement in readings:
            outcomes.append(context.prove(statement))
            if outcomes[-1].verdict == "proved":
                return Ruling("proved", "", outcomes[-1].warnings)
        if all(outcome.verdict == "invalid" for outcome in outcomes):
            return self.flagged(readings[0], "invalid", f"Its terms cannot exist. {outcomes[0].message}")
        return self.from_hypotheses(readings) or self.as_hypothesis(readings[0]) or self.failing(readings, outcomes[0])

    def tested(self) -> Ruling:
        statement = self.claim.statement
        cause = f"it may hold under the hypothesis on line {self.setting.line}"
        self.context.distrust(mentioned(statement) if statement is not None else [None], cause)
        return Ruling("assumed", "A hypothesis under test is not a claim.")

    def by_arrow(self, readings: list[Statement]) -> Ruling | None:
        above, arrow = self.setting.above, self.claim.clause.arrow
        if not (above and arrow) or above.slip or (premise := above.claim.statement) is None:
            return None
        for statement in readings:
            outcome = self.context.prove(joined(arrow.text, premise, statement))
            if outcome.verdict == "proved":
                self.solved = above.solved
                return Ruling("proved", f"It follows from line {above.line}.", outcome.warnings)
        if arrow.text != "implies" and above.verdict != "proved" and self.context.follows([premise], readings[0]):
            return Ruling("undecided", f"It follows from line {above.line}; the converse was not shown.")
        return None

    def from_hypotheses(self, readings: list[Statement]) -> Ruling | None:
        lines = self.context.bearing(self.context.hypotheses, readings[0])
        for chosen in [lines[-1:], lines][: len(lines)]:
            if any(self.context.follows([line.statement for line in chosen], each) for each in readings):
                self.solved = not chosen[-1].supposed
                numbers = list(dict.fromkeys(str(line.number) for line in chosen))
                return Ruling("proved", f"It follows from line{'s' * (len(numbers) > 1)} {', '.join(numbers)}.")
        return None

    def as_hypothesis(self, statement: Statement) -> Ruling | None:
        """The words or the signs around it say that it is imposed."""
        claim, setting, stance = self.claim, self.setting, self.stance
        derived = (setting.above is not None and not stance.several) or claim.clause.arrow
        first = claim.head and not derived
        if claim.sign == "define" and (ruling := self.redefined()):
            return ruling
        if claim.sign in ("impose", "define") or (setting.premise and claim.head and not claim.clause.arrow):
            return self.imposed(statement)
        if (stance.supposed and not derived) or (first and (stance.imposed or stance.solving)):
            return self.imposed(statement) if not habits.subject(claim) or stance.supposed else None
        return None

    def imposed(self, statement: Statement) -> Ruling:
        if self.claim.doubt:
            self.context.distrust(mentioned(statement), f"line {self.setting.line} was not read beyond doubt")
        self.solved = not self.stance.supposed
        self.context.suppose(Line(statement, self.setting.line, self.stance.supposed))
        return Ruling("assumed", f"Taken as a hypothesis: {statement}.")

    def redefined(self) -> Ruling | None:
        claim, right = self.claim, self.claim.sides[1]
        if not (claim.head and claim.sign in EQUALITIES and is_name(claim.left) and right and claim.sides[0]):
            return None
        old, new = claim.sides[0].terms[0], right.terms[0]
        if new.fault or not isinstance(old, Symbol) or (old.kind != "defined" and old.shape == new.shape):
            return None
        if old.shape == new.shape and habits.is_constant(new):
            return None  # a special case, in which the old definition still holds
        self.context.distrust([old], f"line {self.setting.line} reuses {old}, which other names were defined by")
        symbol = self.names.define(key_of(claim.left), new, right.doubt)
        self.rebound = True
        return Ruling("assumed", f"Defines {symbol} anew.")

    def without_reading(self) -> Ruling:
        claim, stance = self.claim, self.stance
        if stance.binding and (ruling := self.redefined()):
            return ruling
        cause = claim.trouble or claim.doubt
        own = any(side and side.terms[0].fault for side in claim.sides)
        if claim.misfit and (own or not habits.subject(claim) or not claim.head):
            return self.flagged(None, "invalid", f"Ill-formed: {claim.misfit}.")
        cued = stance.imposed or stance.binding or stance.solving or habits.subject(claim)
        if claim.head and cued and not (self.setting.premise or claim.clause.arrow):
            self.lose_track(whole=stance.imposed or stance.solving)
        aside = self.setting.inline and (stance.binding or stance.placed) and not self.setting.foreign
        if not (self.setting.premise or claim.clause.arrow) and (aside or claim.sign in ("sim", "iid", "perp")):
            self.lose_track(whole=True, only_random=not aside)
        if not cause and not claim.head and self.setting.chain and self.setting.chain[-1].slip:
            return self.after_slip() or self.inherited(self.setting.chain[-1].slip)
        return Ruling("unread", f"Not read: {cause or claim.readings[0].fault}.")

    def lose_track(self, whole: bool, only_random: bool = False) -> None:
        """Something was said here that was not understood."""
        claim, cause = self.claim, f"line {self.setting.line} says something of its symbols that was not read"
        if not whole and (symbol := habits.subject(claim)) is not None:
            if claim.readings or self.stance.binding or symbol.kind != "defined":
                self.context.distrust([symbol], cause)
            return
        sides = [claim.left] if claim.sign in ("sim", "iid") else [claim.left, claim.right]
        keys = [flat(part) for side in sides for part in side.walk() if is_name(part)]
        keys += [token.text for side in claim.clause.sides if side.syntax.kind == "unreadable" for token in side.tokens]
        symbols = (each for key in keys for each in self.names.find(key) if isinstance(each, Symbol))
        chosen = (each for each in symbols if (each.kind == "random" if only_random else each.size is None))
        self.context.distrust(chosen if whole else [], cause)

    def failing(self, readings: list[Statement], unproved: Outcome) -> Ruling:
        claim, context, setting, stance = self.claim, self.context, self.setting, self.stance
        if ruling := self.after_slip():
            return ruling
        first, left = readings[0], Ruling("undecided", unproved.message)
        for statement in readings:
            if not context.fails(statement):
                return left
        if stance.binding and (ruling := self.redefined()):
            return ruling
        above = setting.above if claim.head else None
        if habits.follows_a_derivative(claim, first, setting.previous):
            return self.imposed(first)
        if not habits.rearranges(claim, first, setting, context) and habits.constrains(claim, first, context):
            return self.imposed(first)
        if habits.is_another_equation(claim, first, setting, context):
            return self.imposed(first)
        if above and above.verdict == "unread":
            return self.excused(f"it may follow from line {above.line}")
        if claim.head and setting.inline and (stance.placed or stance.binding):
            return self.imposed(first)
        if habits.is_reused(claim, first, context) or habits.restates_a_law(first, context):
            self.lose_track(whole=False)
            context.distrust(
                [first.args[0]] if isinstance(first.args[0], Symbol) else [], f"line {setting.line} reuses a letter"
            )
            return self.excused("its left side may have another meaning here than before")
        if first.op in ("dist", "iid", "conditional") and not context.has_law(first):
            return self.excused("the model gives its symbols no law")
        for line in context.bearing(context.lapsed, first):
            if not context.fails(first, [line.statement]):
                return self.excused(f"the hypothesis on line {line.number} may still be in force")
        premises = [line.statement for line in context.bearing(context.hypotheses, first)]
        if above and above.slip and above.claim.statement is not None:
            premises.append(above.claim.statement)
        if premises and not all(context.fails(each, premises) for each in readings):
            return self.inherited(above.slip) if above and above.slip else left
        for line in context.bearing(context.slips, first):
            if line.statement is first or context.follows([line.statement], first):
                return self.inherited(line.number)
        return self.flagged(first, "refuted", "", premises)

    def after_slip(self) -> Ruling | None:
        """A chain that is right again after a slip, or wrong in the same way, has not slipped a second time."""
        claim, chain = self.claim, self.setting.chain
        if not (chain and (slip := chain[-1].slip)):
            return None
        statement, last = claim.statement, chain[-1].claim.statement
        if statement is not None and last is not None and statement.op == last.op == "dist":
            pairs = zip(statement.args[1].args, last.args[1].args, strict=False)
            same = all(self.context.prove(Eq(*pair)).verdict == "proved" for pair in pairs)
            return self.inherited(slip) if same else None
        start = next(row for row in chain if row.slip == slip).claim.sides[0]
        if start and claim.sides[1] and claim.sign in EQUALITIES:
            whole = Eq(start.terms[0], claim.sides[1].terms[0])
            if not whole.fault and not self.context.fails(whole):
                return Ruling("undecided", f"Its left side has the slip of line {slip}, and its right side does not.")
        return None

    def inherited(self, slip: int) -> Ruling:
        self.slip = slip
        return Ruling("undecided", f"It inherits the slip of line {slip}.")

    def excused(self, cause: str) -> Ruling:
        return Ruling("unread", f"It fails as it was read, but {cause}.")

    def flagged(
        self, statement: Statement | None, verdict: str, message: str, premises: Sequence[Statement] = ()
    ) -> Ruling:
        claim, setting, context = self.claim, self.setting, self.context
        terms = [side.terms[0] for side in claim.sides if side]
        about = statement if statement is not None else (claim.readings or [Eq(terms[0], terms[0])])[0]
        if statement is not None and self.stance.hedged:
            context.distrust(mentioned(statement), f"it may rest on what the words around line {setting.line} assume")
            return self.excused(self.stance.hedged)
        whole = claim.head or claim.sign in ("sim", "iid") or claim.clause.arrow or setting.premise
        foreign = setting.foreign if whole else None
        if cause := (statement is not None and claim.doubt) or foreign or self.distrusted(about, statement is None):
            return self.excused(str(cause))
        if claim.head and not setting.above and habits.is_lemma(claim, self.names):
            return self.excused("it is a true rule if its letters are its own")
        if statement is None:
            if (line := context.faults.setdefault(message, setting.line)) != setting.line:
                return self.inherited(line)
        elif not setting.announced:
            context.slips = [*context.slips[-5:], Line(statement, setting.line)]
        self.slip = setting.line
        if statement is not None and not message:
            outcome = context.refute(statement, premises, diagnose=True)
            verdict, message = outcome.verdict, outcome.message
        return Ruling(verdict, message)

    def distrusted(self, statement: Statement, shapes_only: bool) -> str | None:
        """An unread hypothesis cannot mend a shape, but an unread definition can."""
        if not shapes_only:
            return self.context.doubt(statement)
        causes = (self.context.unsure.get(symbol, "") for symbol in mentioned(statement))
        return next((cause for cause in causes if "not read" in cause or "reuses" in cause), None)
