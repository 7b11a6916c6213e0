"""Follows notes from top to bottom, and gives each step its verdict from what has been stated before it."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator
from dataclasses import replace
from itertools import filterfalse

from derive.notes.argument import cues, retractions
from derive.notes.argument.extents import ILLUSTRATIONS, STATEMENTS
from derive.notes.argument.passages import Part, Passage, stance_of
from derive.notes.argument.reporting import Reporter
from derive.notes.argument.rows import Ruling
from derive.notes.local.conventions import has_two_readings
from derive.notes.local.expressions import INDICES, Expr
from derive.notes.local.facts import Fact, Facts, as_definition
from derive.notes.local.judging import Judge
from derive.notes.local.links import Link, is_range
from derive.notes.local.randomness import is_about_chance
from derive.notes.local.roles import Setting
from derive.notes.local.slips import Slip
from derive.notes.local.survey import Survey
from derive.notes.local.withdrawals import is_special, withdrawn_by
from derive.notes.local.wording import Wording
from derive.notes.results import Early
from derive.notes.source.blocks import ASIDE
from derive.notes.source.structure import Begin, Break, Directive, End, Gap, Heading

_REASON = re.compile(r"\b(?:where|with|since|because|as|using|that|used?|and)\b[^.]{0,40}$")
_CONSEQUENCE = re.compile(r"\b(?:so|thus|hence|therefore|then|follows|implies|get|obtain|find|see|gives?|that is)\b")
_ANNOUNCES = re.compile(r"\b(?:to (?:show|prove|verify|check)|(?:show|prove|verify|claim) that|whether)\b[^¶]*$", re.I)
_USING = re.compile(r"\W*(?:With|Using)\b[^.]*¶\s*,\s*$")  # the display is what comes of it
_PARAMETER = re.compile(r"[^.]{0,50}\b(?:scale|precision|standard deviation|with mean §(?! and))")
_CONDITION = re.compile(r"\b(?:if|for|when)\s*$")
MAX_AHEAD = 6  # formulas that the rest of a sentence is looked for in


class Follower:
    def __init__(self, reporter: Reporter, parts: list[Part], wanted: Container[int] | None = None) -> None:
        """With `wanted`, only the signs at those places are judged. The others are taken as they stand."""
        self.reporter, self.parts, self.wanted = reporter, parts, wanted
        self.survey = Survey(reporter, parts)
        self.facts = Facts(self.survey.samples.settled())
        self.wording = Wording(reporter, self.survey.usage.transpose)
        self.blocks: list[str] = []
        self.previous: list[Fact] = []  # the last equations, which the next may be another form of
        self.thought = 0

    def run(self, early: Early | None = None) -> None:
        notes = self.reporter.notes
        for part in self.parts:
            if early and isinstance(part, Passage):
                spot = notes.spot(part.formula.start)
                if spot.file == notes.path and spot.line > early.line:
                    early.tell(self.reporter.in_order())
                    early = None
            self.follow(part)

    def follow(self, part: Part) -> None:
        if isinstance(part, Passage) and not part.skipped:
            with self.reporter.guarding(part.formula.start):
                self.formula(part)
        elif isinstance(part, Gap):
            self.reporter.report(part.at, Ruling("unread", f"Not read: {part.cause}."))
        elif isinstance(part, Heading):
            self.previous = []
            self.facts.end(lambda fact: not fact.lasting)
        elif isinstance(part, Break):
            self.release()
        elif isinstance(part, Begin) or (isinstance(part, Directive) and part.words.startswith("begin")):
            self.begin(part.kind if isinstance(part, Begin) else "example")
        elif self.blocks and (isinstance(part, End) or (isinstance(part, Directive) and part.words == "end")):
            self.end()

    def release(self) -> None:
        """A case is over, and with it the equations that were stated in it."""
        cases = [fact for fact in self.facts.hypotheses if fact.supposed and not fact.lasting]
        within = self.facts.hypotheses[self.facts.hypotheses.index(cases[0]) :] if cases else []
        self.facts.end(lambda fact: (fact.supposed or fact in within) and not fact.lasting)
        self.previous = [fact for fact in self.previous if fact not in within]

    def begin(self, kind: str) -> None:
        self.blocks.append(kind)
        self.previous = self.previous if kind in (ASIDE, "caption") else []

    def end(self) -> None:
        depth, kind = len(self.blocks), self.blocks.pop()

        def is_over(fact: Fact) -> bool:
            case = fact.supposed and not (kind == ASIDE and fact.lasting)
            return fact.depth >= depth and kind != "assumption" and (kind in ILLUSTRATIONS or case)

        self.facts.end(is_over)
        self.facts.move_out(depth - 1)
        self.previous = self.previous if kind in (ASIDE, "caption") else []

    def formula(self, passage: Passage) -> None:
        formula, links = passage.formula, self.survey.links[passage]
        self.survey.evidence.move_on()
        if passage.thought != self.thought and "caption" not in self.blocks:
            self.thought = passage.thought
            self.facts.end_sentence()
            self.previous = [
                fact for fact in self.previous if all(each.thought is None for each in (fact, *fact.rests_on))
            ]
        if cues.releases(formula.before) and "caption" not in self.blocks:
            self.release()
        section = self.survey.positions[passage].section
        if is_over := withdrawn_by(passage, links, self.survey.subjects.get(passage), section):
            self.facts.end(is_over)
            self.previous = list(filterfalse(is_over, self.previous))
        if factors := {each.key for each, _ in self.survey.factors[passage]}:
            self.facts.end(lambda fact: fact.defines is not None and fact.defines.key in factors)
        for fact in self.properties(passage):
            self.facts.add(fact)
        if slip := self.misnumbered(passage):
            self.reporter.report(slip.before.place[0] or formula.start, self.wording.doubted(slip))
        if links:
            self.steps(passage, [link for link in links if passage.mark(link.sign.at) != "skip"])
        elif self.survey.properties[passage] and passage.mark(formula.start) == "assume":
            self.reporter.report(formula.start, Ruling("assumed", "Taken as a hypothesis."))
        elif formula.trouble or (formula.display and not slip):
            ranges = any(clause.relations for clause in passage.clauses)
            cause = formula.trouble or (
                "it only says what something ranges over" if ranges else "it states no relation"
            )
            self.reporter.report(formula.start, Ruling("unread", f"Not read: {cause}."))

    def misnumbered(self, passage: Passage) -> Slip | None:
        slips = self.survey.misnumbered.get(passage, [])
        return next((slip for slip in slips if not passage.mark(slip.before.place[0])), None)

    def steps(self, passage: Passage, links: list[Link]) -> None:
        judge: Judge | None = None
        with self.facts.borrowing(list(self.reasons(passage))):
            for link in links:
                setting, before = self.setting(passage, link), None if link.head else judge
                judge = Judge(link, setting, self.facts, self.survey.evidence, self.wording, before)
                self.reporter.report(link.sign.at, judge.ruling(), link.clause)
                if passage.formula.display or len(link.clause.sides[0].tokens) > 1:
                    self.previous = judge.chain.equations(self.previous, link.head)

    def fact(self, passage: Passage, statement: Expr, at: int, stance: cues.Stance) -> Fact:
        return Fact(
            statement,
            self.reporter.line(at),
            section=self.survey.positions[passage].section,
            depth=len(self.blocks),
            thought=passage.thought if stance.passing and stance.supposed else None,
            supposed=stance.supposed,
            in_a_case=retractions.is_in_a_case(passage),
        )

    def setting(self, passage: Passage, link: Link) -> Setting:
        at, introduced = self.survey.positions[passage], self.survey.introduced
        marked = passage.mark(link.sign.at) == "assume"
        stance = (
            cues.Stance(imposed=True) if marked else stance_of(passage, link.clause, self.blocks[-1:] == ["assumption"])
        )
        if announced := not marked and bool(_ANNOUNCES.search(passage.sentence)):
            stance = stance._replace(imposed=False, supposed=False)
        if passage.formula.display and _USING.match(passage.sentence):
            stance = stance._replace(binding=False)
        valued = link.statement and link.statement.args[0].op == "name" and is_special(link.statement)
        if valued and not marked and retractions.is_in_passing(passage):
            stance = stance._replace(supposed=True, passing=True)
        kinds = [kind for kind in self.blocks if kind in (*STATEMENTS, "proof")]
        following = passage.clauses[passage.clauses.index(link.clause) + 1 :][:1]
        keys = link.statement.keys if link.statement else ()
        return Setting(
            at,
            stance,
            self.fact(passage, Expr("all"), link.sign.at, stance),
            self.previous,
            inline=not passage.formula.display,
            announced=kinds[-1:] in (["result"], ["corollary"]) or announced,
            qualified=not marked and (_is_qualified(passage, link) or self.is_of_some_members(passage, link)),
            explained=bool(re.match(r"\W*where § ?(?:and|,)", passage.formula.onward)),
            premise=not link.clause.arrow and any(each.arrow for each in following),
            marked=marked,
            fresh={key for key in keys if introduced[key].section == at.section},
            new={key for key in keys if introduced[key] == at},
            wanted=self.wanted is None or link.sign.at in self.wanted,
        )

    def is_of_some_members(self, passage: Passage, link: Link) -> bool:
        if not (link.head and link.left and (indices := link.left.letters & INDICES)):
            return False
        if link.right and not link.right.atoms and "moment" not in link.left.ops and retractions.is_for_some(passage):
            return True
        number = self.survey.positions[passage].formula
        return not indices.isdisjoint(retractions.restricted_indices(self.survey.passages, number))

    def properties(self, passage: Passage) -> Iterator[Fact]:
        if not (statements := self.survey.properties[passage]):
            return
        marked = passage.mark(passage.formula.start) == "assume"
        stance = cues.stance(passage.sentence) if not marked else cues.Stance()
        is_rule = any(clause.arrow for clause in passage.clauses) or retractions.is_conditional(passage.formula.onward)
        if is_rule and not (marked or stance.lasting):
            stance = stance._replace(supposed=True, passing=True)
        for statement in () if stance.denied else statements:
            fact = self.fact(passage, statement, passage.formula.start, stance)
            if statement.op == "independent":
                kept = len(statement.args) == 1
            else:
                kept = is_about_chance(statement) or not stance.supposed
            if any(statement.args[0] is factor for factor, _ in self.survey.factors[passage]):
                fact, kept = replace(fact, supposed=False, thought=None), True
            yield replace(fact, lasting=fact.thought is None and kept)

    def reasons(self, passage: Passage) -> Iterator[Fact]:
        """What the rest of its sentence gives as a reason, or as the meaning of a letter."""
        start = self.survey.positions[passage].formula + 1
        own = {link.left.key for link in self.survey.links[passage] if link.head and link.left}
        for distance, later in enumerate(self.survey.passages[start : start + MAX_AHEAD]):
            words = later.formula.before
            joined = (
                _REASON.search(words) and not _CONSEQUENCE.search(words) and (distance or words.strip(" ,\n") != "and")
            )
            if (
                later.finished
                or cues.stance(later.sentence).denied
                or later.skipped
                or not joined
                or not later.sentence.strip()
            ):
                return
            yield from self.properties(later)
            for link in self.survey.links[later]:
                if link.head and (statement := link.statement) and statement.text == "eq":
                    if statement.args[0].key in own:
                        continue  # it says the step again, and is no reason for it
                    fact = Fact(statement, self.reporter.line(link.sign.at), ahead=True)
                    if defined := as_definition(statement):
                        yield replace(fact, defines=defined[0], bodies=[defined[1]])
                    elif not later.formula.display or is_about_chance(statement):
                        yield fact


def _is_qualified(passage: Passage, link: Link) -> bool:
    """Whether a condition follows it, in its formula or just after; or words on how its law is to be read."""
    if link.statement and has_two_readings(link.statement) and _PARAMETER.match(passage.formula.onward):
        return True
    following = passage.clauses[passage.clauses.index(link.clause) + 1 :][:1]
    for clause in (each for each in following if each.relations and not each.starts_row):
        if clause.relations[0].text == "ne" or (_CONDITION.search(clause.before) and not is_range(clause)):
            return True
    return bool(re.match(r"\W*(?:if|when|for (?=§ ?(?:and|,)))\s*§", passage.formula.onward))
