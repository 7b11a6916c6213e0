"""The verdict on one claim, in its place in the argument. It is refuted only if it fails in every reasonable role."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from derive.check.outcome import Outcome
from derive.notes.argument import departures, habits
from derive.notes.argument.context import Context, Line, Slip, mentioned
from derive.notes.argument.rows import Ruling, Setting
from derive.notes.inference.calls import HAS_DENSITY
from derive.notes.inference.claims import EQUALITIES, Claim, joined
from derive.notes.inference.definitions import Definitions, is_call, is_name
from derive.notes.inference.names import key_of
from derive.notes.syntax.grammar import flat
from derive.terms.nodes import Symbol
from derive.terms.statements import All, Eq, Statement


class Judge:
    def __init__(self, claim: Claim, setting: Setting, context: Context, definitions: Definitions) -> None:
        self.claim, self.setting, self.context = claim, setting, context
        self.definitions, self.names = definitions, definitions.names
        self.stance = setting.stance
        self.slip: int | None = None
        self.rebound = self.solved = False

    def ruling(self) -> Ruling:
        ruling, statement = self.by_the_model(), self.claim.statement
        if statement is None or ruling.verdict not in ("proved", "refuted"):
            return ruling
        symbol = habits.subject(self.claim)
        if ruling.verdict == "proved" and self.claim.sign in EQUALITIES and symbol is not None:
            self.context.superseded.pop(symbol, None)  # it has its old meaning after all
        if cause := departures.objection(statement, self.context, ruling.verdict == "refuted"):
            self.slip = None
            return Ruling(
                "unread", f"It {'holds' if ruling.verdict == 'proved' else 'fails'} in the model, but {cause}."
            )
        return ruling

    def premises(self, statement: Statement) -> list[Statement]:
        return [line.statement for line in self.context.bearing(self.context.hypotheses, statement)]

    @cached_property
    def evident(self) -> bool:
        """Whether it is an evident slip, which is neither a condition by its look nor excused from afar."""
        statement, claim = self.claim.statement, self.claim
        if statement is None or claim.doubt not in (None, HAS_DENSITY) or self.stance.denied:
            return False
        valued = claim.head and statement.op == "eq" and any(map(habits.is_constant, statement.args))
        valued &= all(symbol.kind != "defined" for symbol in mentioned(statement))  # as a - a² = 0 may be
        return not valued and self.context.is_slip(statement, self.premises(statement), is_call(claim.left))

    def by_the_model(self) -> Ruling:
        claim, context = self.claim, self.context
        if claim.clause.label == "H":
            return self.tested()
        readings = [each for each in claim.readings if not each.fault]
        if not readings:
            return self.without_reading()
        if claim.clause.arrow and claim.head and (ruling := self.by_arrow(readings)):
            return ruling
        outcomes = []
        for statement in readings:
            outcomes.append(context.prove(statement))
            if outcomes[-1].verdict == "proved":
                if context.slips and statement.op == "eq" and statement.args[0] in context.slips[-1].forms:
                    context.slips[-1].forms.append(statement.args[1])
                return Ruling("proved", "", outcomes[-1].warnings)
        if all(outcome.verdict == "invalid" for outcome in outcomes):
            return self.flagged(readings[0], "invalid", f"Its terms cannot exist. {outcomes[0].message}")
        return self.from_hypotheses(readings) or self.as_hypothesis(readings[0]) or self.failing(readings, outcomes[0])

    def tested(self) -> Ruling:
        statement = self.claim.statement
        if statement is None or self.claim.doubt:
            self.context.distrust([None], f"it may hold under the hypothesis on line {self.setting.line}")
        else:
            self.context.lapse([Line(statement, self.setting.line, extent=self.setting.extent)])
        return Ruling("assumed", "A hypothesis under test is not a claim.")

    def by_arrow(self, readings: list[Statement]) -> Ruling | None:
        above, arrow = self.setting.above, self.claim.clause.arrow
        if not (above and arrow) or above.slip or (premise := above.claim.statement) is None:
            return None
        follows, message = self.context.follows, f"It follows from line {above.line}"
        if any(joined(arrow.text, premise, each) in self.context.firm.facts for each in readings):
            return Ruling("proved", f"{message}.")
        if above.verdict == "proved" and not above.solved:
            return None
        for statement in readings:
            if arrow.text == "because" or follows([premise], statement):
                self.solved = above.solved
                if arrow.text == "implies" or follows([statement], premise):
                    return Ruling("proved", f"{message}.", self.context.granted(All(premise, statement)))
                return Ruling("undecided", f"It was not shown to imply line {above.line}.")
        return None

    def from_hypotheses(self, readings: list[Statement]) -> Ruling | None:
        lines = self.context.bearing(self.context.hypotheses, readings[0])
        for chosen in [lines[-1:], lines][: len(lines)]:
            premises = [line.statement for line in chosen]
            if any(self.context.follows(premises, each) for each in readings):
                self.solved = not chosen[-1].supposed
                numbers = list(dict.fromkeys(str(line.number) for line in chosen))
                return Ruling("proved", f"It follows from line{'s' * (len(numbers) > 1)} {', '.join(numbers)}.")
        return None

    def as_hypothesis(self, statement: Statement) -> Ruling | None:
        """The words or the signs around it say that it is imposed."""
        claim, setting, stance = self.claim, self.setting, self.stance
        derived = self.is_derived(statement)
        if claim.sign == "define" and (ruling := self.redefined()):
            return ruling
        if setting.premise and claim.head and not claim.clause.arrow:
            return self.imposed(statement)._replace(message="What an arrow leads on from is not a claim.")
        sizes = not (claim.head or mentioned(statement)) and setting.chain and setting.chain[-1].verdict == "assumed"
        if claim.sign in ("impose", "define") or (sizes and setting.inline):
            return self.imposed(statement)
        if self.is_solved(statement):
            return None
        if stance.passing and stance.supposed and (line := self.restated_condition(statement)):
            self.imposed(statement)
            return Ruling("proved", f"As a condition, it follows from that of line {line.number}.")
        return self.imposed(statement) if not derived and self.words_impose() else None

    def is_derived(self, statement: Statement) -> bool:
        """Whether it is laid out, or spoken of, as following from the line before."""
        below_another = self.setting.above is not None and not self.stance.several
        if below_another or self.claim.clause.arrow is not None:
            return True
        return habits.is_drawn(self.claim, statement, self.setting, self.context)

    def words_impose(self) -> bool:
        claim, stance = self.claim, self.stance
        cued = stance.supposed or (claim.head and (stance.imposed or stance.solving) and not habits.subject(claim))
        return cued and ((stance.lasting and not self.setting.announced) or not self.evident)

    def restated_condition(self, statement: Statement) -> Line | None:
        """The condition of the sentence before, which "..., that is, when B" puts in another way."""
        context, thought = self.context, self.setting.extent.thought
        lines = [line for line in context.lapsed if line.extent.passing and line.extent.thought == thought - 1]
        last = context.bearing(lines, statement)[-1:]
        return last[0] if last and context.follows([last[0].statement], statement) else None

    def is_solved(self, statement: Statement) -> bool:
        solving = self.stance.solving and not self.stance.supposed
        return solving and habits.tests_an_estimate(self.claim, statement, self.names, self.context)

    def may_be_imposed(self, statement: Statement) -> bool:
        """No word says so, but it has the look of a condition."""
        claim, setting, context = self.claim, self.setting, self.context
        if claim.clause.arrow and setting.above and setting.above.solved:
            return False  # it says that it follows
        return not self.is_solved(statement) and (
            habits.follows_a_derivative(claim, statement, setting.previous)
            or habits.is_another_equation(claim, statement, setting, context)
            or (claim.head and setting.inline and (self.stance.placed or self.stance.binding))
            or (
                habits.constrains(claim, statement, context)
                and not habits.rearranges(claim, statement, setting, context)
            )
        )

    def imposed(self, statement: Statement) -> Ruling:
        symbol = habits.subject(self.claim)
        if self.claim.doubt:
            cause = f"line {self.setting.line} was not read beyond doubt"
            self.context.distrust(mentioned(statement), cause)
            if symbol is not None:
                self.context.reuse(symbol, cause)
        remodels = statement.random and (self.stance.supposed or (symbol is not None and symbol.random))
        clashes = remodels and not self.context.can_hold((statement,))
        for each in mentioned(statement) if clashes else ():
            self.context.unsure_laws.setdefault(each, f"line {self.setting.line} changes the model")
        extent = self.setting.extent
        # A value that is given with no word to keep it, as in "the plot has n = 5", is for its sentence.
        valued = statement.op == "eq" and (not mentioned(statement) or (self.stance.placed and symbol is not None))
        extent = extent._replace(passing=extent.passing or (extent.incidental and valued))
        self.solved = not (self.stance.supposed or (valued and (extent.passing or extent.inline)))
        displaces = departures.displaced_by(statement, self.context) if self.stance.supposed else frozenset()
        self.context.suppose(Line(statement, self.setting.line, self.stance.supposed, extent, displaces))
        return Ruling(
            "assumed", f"Taken as a hypothesis: {statement}.", ["No instance of the model meets it."] * clashes
        )

    def redefined(self) -> Ruling | None:
        claim, right = self.claim, self.claim.sides[1]
        if not (claim.head and claim.sign in EQUALITIES and is_name(claim.left) and right and claim.sides[0]):
            return None
        old, new = claim.sides[0].terms[0], right.terms[0]
        if new.fault or not isinstance(old, Symbol) or (old.kind != "defined" and old.shape == new.shape):
            return None
        if old.shape == new.shape and habits.is_constant(new):
            return None  # a special case, in which the old definition still holds
        self.context.reuse(old, f"line {self.setting.line} reuses {old}, which other names were defined by")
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
            ruling = self.flagged(None, "invalid", f"Ill-formed: {claim.misfit}.")
            if stance.supposed and claim.head:
                self.lose_track(whole=True)  # later steps may rest on what it was meant to say
            return ruling
        self.may_depart()
        if not (self.setting.premise or claim.clause.arrow):
            self.may_assume()
        if not cause and not claim.head and self.setting.chain and self.setting.chain[-1].slip:
            return self.after_slip() or self.inherited(self.setting.chain[-1].slip)
        return Ruling("unread", f"Not read: {cause or claim.readings[0].fault}.")

    def may_assume(self) -> None:
        """It was not read, and its words or its sign say that it may be a hypothesis."""
        claim, stance = self.claim, self.stance
        cued = stance.imposed or stance.binding or stance.solving or habits.subject(claim)
        if claim.head and cued:
            self.lose_track(whole=stance.imposed or stance.solving)
        aside = self.setting.inline and (stance.binding or stance.placed) and not self.setting.foreign
        if aside or claim.sign in ("sim", "iid", "perp", "phrase"):
            self.lose_track(whole=True, only_random=not aside)

    def restated_name(self) -> Symbol | None:
        """The defined name that this sets equal to something, as the first thing that its formula does."""
        claim, symbol = self.claim, habits.subject(self.claim)
        first = claim.head and claim.sign in EQUALITIES and not self.setting.above and not claim.clause.arrow
        defined = symbol is not None and symbol.kind == "defined" and not self.definitions.is_ahead(symbol)
        return symbol if first and defined else None

    def may_depart(self) -> None:
        """It was not read, and may define a name anew, or change what the model says of a random symbol."""
        claim, stance, line, symbol = self.claim, self.stance, self.setting.line, self.restated_name()
        new_letter = habits.has_new_letter(claim)
        if symbol is not None and (
            symbol in self.definitions.earlier or stance.binding or stance.another or new_letter
        ):
            self.context.superseded.setdefault(symbol, f"line {line} may give {symbol} another meaning")
        if stance.supposed and claim.head and new_letter and not self.setting.premise:
            for term in habits.described(claim, self.names):
                self.context.relaxed.setdefault(term, f"line {line} may change what the model assumes of {term}")

    def lose_track(self, whole: bool, only_random: bool = False) -> None:
        """Something was said here that was not understood."""
        claim, cause = self.claim, f"line {self.setting.line} says something of its symbols that was not read"
        symbol = habits.subject(claim)
        if habits.names_something_new(claim, self.names) and not self.stance.supposed:
            return
        if symbol is not None and habits.adds_noise(claim, symbol, self.names):
            self.context.unsure_laws.setdefault(symbol, cause)
            return
        if symbol is not None and (whole or claim.readings or self.stance.binding or symbol.kind != "defined"):
            self.context.reuse(symbol, cause)
        if not whole:
            return
        # A letter among unknown ones may have been taken over with them.
        taken_over = symbol is None and claim.trouble and claim.trouble.unknown and self.stance.binding
        for each in self.symbols_written(only_random):
            if taken_over:
                self.context.reuse(each, cause)
            self.context.distrust([each], cause)

    def symbols_written(self, only_random: bool) -> list[Symbol]:
        claim = self.claim
        sides = [claim.left] if claim.sign in ("sim", "iid") else [claim.left, claim.right]
        keys = [flat(part) for side in sides for part in side.walk() if is_name(part)]
        keys += [token.text for side in claim.clause.sides if side.syntax.kind == "unreadable" for token in side.tokens]
        symbols = (each for key in keys for each in self.names.find(key) if isinstance(each, Symbol))
        return [each for each in symbols if (each.kind == "random" if only_random else each.size is None)]

    def failing(self, readings: list[Statement], unproved: Outcome) -> Ruling:
        claim, context = self.claim, self.context
        if ruling := self.after_slip():
            return ruling
        message = (
            "It was not shown to follow from the lines before it."
            if unproved.verdict == "refuted"
            else unproved.message
        )
        first, left = readings[0], Ruling("undecided", message)
        # Where the reading is in doubt, a counterexample could only tell an imposed equation from an identity.
        moot = claim.doubt and not habits.constrains(claim, first, context) and not habits.subject(claim)
        if (moot and not self.evident) or not all(map(context.fails, readings)):
            return Ruling("unread", f"It was not proved as it was read, and {claim.doubt}.") if claim.doubt else left
        return self.in_another_role(first) or self.under_hypotheses(readings, left)

    def under_hypotheses(self, readings: list[Statement], undecided: Ruling) -> Ruling:
        """It fails in the model. It is refuted if it also fails with all that the notes have supposed or got wrong."""
        claim, context, first = self.claim, self.context, readings[0]
        above = self.setting.above if claim.head else None
        premises = self.premises(first)
        if not self.evident and (line := context.excusing(first, premises)):
            return self.excused(f"it may hold under the hypothesis on line {line.number}")
        if not self.evident and (number := context.hinted(first, premises)):
            return self.excused(f"it may hold under a condition that the words before line {number} mention")
        if above and above.slip and above.claim.statement is not None:
            premises.append(above.claim.statement)
        if premises and not all(context.fails(each, premises) for each in readings):
            if above and above.slip:
                return self.inherited(above.slip)
            if any(context.may_hold(each, premises) for each in readings):
                return undecided
            premises = []
        for slip in context.slips:
            if habits.repeats(claim, first, slip) and (
                slip.statement is first or context.follows([slip.statement], first)
            ):
                return self.inherited(slip.number)
        return self.flagged(first, "refuted", "", premises)

    def in_another_role(self, statement: Statement) -> Ruling | None:
        """It fails as an identity, and may be a definition, a condition, or about something else."""
        claim, context, setting, stance = self.claim, self.context, self.setting, self.stance
        reused, earlier = habits.is_reused(claim, statement, context), self.definitions.earlier
        anew = reused and self.restated_name() in earlier and not stance.supposed
        bound = stance.binding and (stance.lasting or self.restated_name() in earlier or not self.evident)
        if (anew or bound or (stance.another and not setting.above)) and (ruling := self.redefined()):
            return ruling
        if claim.head and setting.inline and habits.compares_values(statement):
            return self.excused("the values that its letters were given may be those of another example")
        if self.evident:
            return None
        symbol = habits.subject(claim)
        renamed = reused and symbol is not None and not habits.is_constant(statement.args[-1])
        if not renamed and self.may_be_imposed(statement):
            return self.imposed(statement)
        if claim.head and setting.above and setting.above.verdict == "unread":
            return self.excused(f"it may follow from line {setting.above.line}")
        if reused or habits.restates_a_law(statement, context):
            return self.with_letter_reused(statement, symbol if renamed else None)
        return self.about_something_else(statement)

    def with_letter_reused(self, statement: Statement, renamed: Symbol | None) -> Ruling:
        line = self.setting.line
        self.lose_track(whole=False)
        letter = statement.args[0].args[0] if statement.args[0].op == "entry" else statement.args[0]
        if isinstance(letter, Symbol):
            self.context.reuse(letter, f"line {line} reuses a letter")
        if renamed is not None:
            self.context.superseded.setdefault(renamed, f"line {line} may give {renamed} another meaning")
        return self.excused("its left side may have another meaning here than before")

    def about_something_else(self, statement: Statement) -> Ruling | None:
        claim, context = self.claim, self.context
        if cause := habits.said_in_words(claim, statement, self.stance, context):
            return self.excused(cause)
        if self.stance.residual and habits.means_residuals(claim, statement, self.names, context):
            return self.excused("the letter of the errors may stand for the residuals")
        if statement.op in ("dist", "iid", "conditional") and not context.has_law(statement):
            return self.excused("the model gives its symbols no law")
        return None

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
        if statement is not None and self.stance.hedged and not (self.evident and self.stance.conditional):
            if not (self.stance.null and context.states_null):  # then `tested` takes note of what is assumed
                cause = f"it may rest on what the words around line {setting.line} assume"
                context.distrust(mentioned(statement), cause)
            return self.excused(self.stance.hedged)
        if self.stance.denied and self.stance.hedged:
            return self.excused(self.stance.hedged)
        if doubt := self.doubt_of_reading(about, statement is None) or self.doubt_of_letters():
            return self.excused(doubt)
        if statement is None:
            if case := context.size_fixed():
                return self.excused(f"its shapes may fit in the case of line {case.number}")
            if (line := context.faults.setdefault(message, setting.line)) != setting.line:
                return self.inherited(line)
        elif not setting.announced:
            context.slips = [*context.slips[-5:], Slip(statement, setting.line, [statement.args[-1]])]
        self.slip = setting.line
        if statement is not None and not message:
            outcome = context.refutation(statement, premises)
            verdict, message = outcome.verdict, outcome.message
        return Ruling(verdict, message)

    def doubt_of_reading(self, statement: Statement, shapes_only: bool) -> str | None:
        claim = self.claim
        whole = claim.head or claim.sign in ("sim", "iid") or claim.clause.arrow or self.setting.premise
        foreign = self.setting.foreign if whole else None
        doubt = None if shapes_only or self.evident else claim.doubt
        return doubt or foreign or self.distrusted(statement, shapes_only)

    def doubt_of_letters(self) -> str | None:
        claim = self.claim
        if claim.misfit and (self.stance.hedged or self.stance.reasoned) and habits.is_about_numbers(claim):
            return "it may be a rule for numbers, under the condition in its words"
        for restated in (each for side in (claim.left, claim.right) for each in self.definitions.restated_next(side)):
            if restated.fault or self.context.fails(restated):
                return f"{restated.args[0]} is about to be given another meaning"
        return None

    def distrusted(self, statement: Statement, shapes_only: bool) -> str | None:
        """An unread hypothesis cannot mend a shape, but an unread definition can."""
        if not (shapes_only or self.evident):
            return self.context.doubt(statement)
        return next(filter(None, map(self.context.reused.get, mentioned(statement))), None)
