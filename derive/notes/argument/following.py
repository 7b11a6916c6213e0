"""Follows the notes from top to bottom, and has each claim judged with what is in force there."""

from __future__ import annotations

import re
from collections.abc import Container

from derive.check.scope import Scope
from derive.notes.argument import cues, departures, habits, retractions
from derive.notes.argument.context import Context, Line, mentioned
from derive.notes.argument.extents import ILLUSTRATIONS, Extents
from derive.notes.argument.hints import hints_in
from derive.notes.argument.judge import Judge
from derive.notes.argument.passages import CONDITION, Part, Passage, Remark, stance_of
from derive.notes.argument.reporting import Reporter
from derive.notes.argument.rows import Row, Ruling, Setting
from derive.notes.inference.claims import Claim, claims
from derive.notes.inference.definitions import Definitions, is_name
from derive.notes.inference.names import Meaning, Names
from derive.notes.inference.readings import SideReader
from derive.notes.source.blocks import ASIDE
from derive.notes.source.structure import Begin, Break, End, Gap, Heading
from derive.notes.syntax.clauses import Clause
from derive.notes.syntax.grammar import Syntax, flat, stem
from derive.notes.syntax.properties import properties
from derive.notes.syntax.tokens import Unread
from derive.terms.errors import UsageError
from derive.terms.nodes import Symbol, Term
from derive.terms.statements import All, Statement


class Argument:
    def __init__(self, reporter: Reporter, names: Names, scope: Scope, disputed: Container[int]) -> None:
        self.notes, self.names = reporter.notes, names
        self.reporter, self.report = reporter, reporter.report
        self.context = Context(scope)
        self.definitions = Definitions(names, disputed)
        self.extents = Extents(names)
        self.numbers: list[int] = []  # for each part of the notes, how many formulas come before it
        self.unread: set[int] = set()  # the signs of claims that the model gives no reading
        self.disputed: set[int] = set()  # the formulas in which a result defines a name that a slip then has
        self._announced: dict[Meaning, int] = {}  # the names that a result defines, each with its formula
        self._passages: list[Passage] = []
        self._chain: list[Row] = []
        self._previous: Row | None = None
        self._interrupted: list[Row | None] = []  # the equation before each open block

    def look_ahead(self, parts: list[Part]) -> None:
        """Collect the definitions, so that a name can be used before its own; but not one of a later example."""
        starts = [0]
        for part in parts:
            self.numbers.append(number := len(self._passages))
            if isinstance(part, Begin):
                starts.append(number if part.kind in ILLUSTRATIONS else starts[-1])
            elif isinstance(part, End):
                starts.pop()
            elif isinstance(part, Passage):
                if part.states and not part.skipped:
                    stance = cues.stance(part.sentence)
                    passing = stance.supposed or not part.formula.display
                    self.definitions.collect(number, part.clauses, passing, stance.binding, starts[-1])
                self.context.states_null |= any(clause.label == "H" for clause in part.clauses)
                self._passages.append(part)

    def follow(self, part: Part) -> None:
        match part:
            case Passage():
                self.extents.move_to(part.thought, self.context)
                self._listen(part.formula.before, part.finished, part.formula.start)
                self.formula(part)
            case Remark():
                self._listen(part.prose.words, part.finished, part.prose.at)
            case Gap():
                self.report(part.at, Ruling("unread", f"Not read: {part.cause}."))
            case Break():
                self.extents.release(self.context)
            case Heading():
                self._previous = None
                self.extents.heading(part, self.context)
                self.definitions.new_part()
            case Begin():
                self._interrupted.append(self._previous)
                self._previous = self._previous if part.kind == ASIDE else None
                self.extents.begin(part, self.context)
            case End():
                before = self._interrupted.pop()
                self._previous = {ASIDE: self._previous, "caption": before}.get(part.kind)
                self.extents.end(self.context)

    def _listen(self, words: str, sentences: list[str], at: int) -> None:
        if not words.strip():
            return
        line = self.notes.spot(at).line
        if (any(map(cues.assumes_in_words, sentences)) and not self.extents.announced) or cues.renames(words):
            self.context.distrust([None], f"the words before line {line} make an assumption that was not read")
        if cues.releases(words):
            self.extents.release(self.context)
        for hint in hints_in(words):
            self.context.hints.setdefault(hint, line)
        departures.hear(words, line, self.names, self.context)

    def formula(self, passage: Passage) -> None:
        formula = passage.formula
        if passage.skipped:
            return
        with self.reporter.guarding(formula.start):
            self._note_chance(passage)
            self._take_back(passage)
            found = claims(self.names, passage.clauses) if passage.states else []
            if found:
                self._claims(passage, found)
            elif formula.trouble or (formula.display and not any(clause.relations for clause in passage.clauses)):
                self.report(formula.start, Ruling("unread", f"Not read: {formula.trouble or 'it states no relation'}."))
            elif formula.display:
                self.report(formula.start, Ruling("unread", "Not read: it only says what something ranges over."))
            elif not passage.states:
                self._term(passage)

    def _note_chance(self, passage: Passage) -> None:
        """The words may call a symbol random, or a formula give it a law, that the model holds fixed."""
        said = cues.calls_random(passage.sentence, passage.formula.onward)
        line = self.notes.spot(passage.formula.start).line
        for clause in passage.clauses:
            signs = [sign.text for sign in clause.relations]
            lawful = signs[:1] in (["sim"], ["iid"]) and not any(other.arrow for other in passage.clauses)
            if not lawful and (said is None or signs not in ([], ["in"])):
                continue
            subject = clause.sides[0].syntax
            for item in (subject.args[0] if subject.kind == "given" else subject).items:
                for symbol in _named_by(item, self.names):
                    if lawful or said:
                        departures.made_random(symbol, line, self.context)
                    else:
                        self.context.random.pop(symbol, None)

    def _take_back(self, passage: Passage) -> None:
        context, said = self.context, retractions.retraction(passage)
        turns = retractions.turns_to_another_case(passage.sentence)
        departs = (turns and retractions.departure(passage.sentence)) or retractions.is_under_the_alternative(passage)
        if turns or departs:
            context.lapse([line for line in context.hypotheses if departs or habits.is_special_value(line.statement)])
        for symbol in _named_by(passage.clauses[0].sides[0].syntax, self.names) if said and passage.clauses else ():
            about = [line for line in context.hypotheses if symbol in line.statement.symbols]
            alone = [line for line in about if mentioned(line.statement) in ([], [symbol])]
            context.lapse(about if said == "dependent" else alone)
            if said == "arbitrary" and symbol.kind == "defined":
                line = self.notes.spot(passage.formula.start).line
                context.superseded.setdefault(symbol, f"line {line} lets {symbol} be arbitrary")

    def _is_meant_in_full(self, passage: Passage, statement: Statement, stance: cues.Stance) -> bool:
        if stance.denied or not (indices := {str(index) for index in statement.indices}):
            return not stance.denied
        restricted = retractions.restricted_indices(self._passages, self.definitions.now)
        return indices.isdisjoint(restricted) and not retractions.is_for_some(passage)

    def _term(self, passage: Passage) -> None:
        """A term in prose matters only where the words say or assume something of it."""
        stance, after = cues.stance(passage.sentence), passage.formula.after
        letting = bool(re.search(r"\b[Ll]et\s*$", passage.sentence))
        stated = [] if cues.ends_in_preposition(passage.sentence) else properties(after)
        if len(passage.clauses) != 1 or not (stance.supposed or letting or stated):
            return
        try:
            terms = SideReader(self.names).side(passage.clauses[0].sides[0].syntax).terms
        except Unread:
            return
        at, term = passage.formula.start, terms[0]
        line = self.notes.spot(at).line
        if (statement := _with_properties(terms, stated)) is not None:
            plain = getattr(term, "kind", "") == "constant" and not retractions.is_conditional(after)
            may_assume = stance.supposed or letting or stance.binding or plain
            self.report(at, self._property(statement, line, stance, may_assume=may_assume))
        elif (letting and term.args) or (
            stance.supposed and (cues.describes(after) or term.args or not self.extents.announced)
        ):
            self.context.distrust(mentioned(term), f"the words on line {line} assume something of {term}")

    def _property(self, statement: Statement, line: int, stance: cues.Stance, *, may_assume: bool) -> Ruling:
        outcome = self.context.prove(statement)
        if outcome.verdict == "proved":
            return Ruling("proved", "", outcome.warnings)
        if not may_assume or stance.denied:
            return Ruling("unread", f"It was not proved that {statement}, and words are never refuted.")
        self.context.suppose(Line(statement, line, True, self.extents.here(stance, inline=True)))
        return Ruling("assumed", f"Taken as a hypothesis: {statement}.")

    def _claims(self, passage: Passage, found: list[Claim]) -> None:
        arrows = any(clause.arrow for clause in passage.clauses)
        if arrows:
            found = _with_conjunctions(found)
        unknown = next((claim.trouble for claim in found if habits.has_new_letter(claim)), None)
        foreign = f"its letters may be its own, since {unknown}" if unknown else None
        stances: dict[Clause, cues.Stance] = {}
        above: Row | None = None
        standing = list(self.context.hypotheses)
        for k in _conditions_first(found):
            claim = found[k]
            clause = claim.clause
            if clause not in stances:
                stances[clause] = stance_of(passage, clause, self.extents.in_assumption)
                self._chain = self._chain if clause.resumed else []
            setting = self._setting(passage, found, k, stances[clause], foreign, above)
            valued = claim.statement is not None and habits.is_special_value(claim.statement)
            if valued and retractions.is_in_passing(passage) and not setting.extent.standing:
                setting.extent = setting.extent._replace(passing=True)
            judge = Judge(claim, setting, self.context, self.definitions)
            ruling = self._ruling(passage, claim, judge)
            if ruling is None:
                continue
            if claim.statement is not None and not self._is_meant_in_full(passage, claim.statement, setting.stance):
                same = [line for line in self.context.hypotheses if line.statement is claim.statement]
                self.context.lapse([line for line in same if setting.stance.withdrawn or line not in standing])
            if ruling.verdict == "unread" and (claim.trouble or (foreign and arrows)):
                self.unread.add(claim.at)
            if judge.slip and claim.statement is not None:
                self.disputed |= {
                    self._announced[each] for each in mentioned(claim.statement) if each in self._announced
                }
            self.report(claim.at, ruling._replace(shapes=_shapes(claim)), clause)
            above = self._remember(Row(claim, setting.line, ruling.verdict, judge.slip, judge.solved)) or above
            if judge.rebound and not arrows:
                found = claims(self.names, passage.clauses)
        if arrows and not any(stance.imposed or stance.solving for stance in stances.values()):
            self.context.lapse([line for line in self.context.hypotheses if line not in standing])

    def _remember(self, row: Row) -> Row | None:
        """The row, if later ones can follow from it."""
        self._chain = [*self._chain[-20:], row]
        if (row.claim.head and not row.claim.clause.aside) or (row.solved and self._previous):
            self._previous = row
            return row
        return None

    def _setting(
        self, passage: Passage, found: list[Claim], k: int, stance: cues.Stance, foreign: str | None, above: Row | None
    ) -> Setting:
        """Of the claim `k` of a formula. `above` is the last one in it that started a chain."""
        claim, clause = found[k], found[k].clause
        arrows = any(each.arrow for each in passage.clauses)
        leading = arrows and not any(other.clause.arrow for other in found[: k + 1])
        if not foreign and arrows and _is_cited(found):
            foreign = "a statement with ⇒ may be in letters of its own"
        beside = above if claim.head and (clause.starts_row or clause.arrow) else None
        if beside is None and claim.head and passage.clauses[0] is clause and clause.arrow:
            beside = self._previous
        return Setting(
            self.notes.spot(claim.at).line,
            stance,
            self.extents.here(stance, not passage.formula.display),
            foreign,
            leading and not _develops(claim, above, found),
            self.extents.announced,
            beside,
            self._previous,
            self._chain,
        )

    def _ruling(self, passage: Passage, claim: Claim, judge: Judge) -> Ruling | None:
        mark = passage.mark(claim.at)
        if mark == "skip":
            return None
        if made := self.definitions.made_at(claim.at):
            key, name = made
            self.extents.defined(key, judge.stance, judge.setting.inline)
            if judge.setting.announced:
                self._announced |= dict.fromkeys(self.names.find(key), self.definitions.now)
            warnings = self.context.granted(claim.statement) if claim.statement is not None else []
            return Ruling("assumed", f"Defines {name}.", warnings)
        try:
            if mark == "assume":
                return self._assume(claim, judge)
            return judge.ruling()
        except UsageError as problem:
            return Ruling("unread", f"Not read: {problem}.")

    def _assume(self, claim: Claim, judge: Judge) -> Ruling:
        statement = claim.statement
        if statement is not None and self.context.firm.proves(statement):
            return Ruling("assumed", "The model has this already.")
        if ruling := judge.redefined():
            return ruling
        if statement is None:
            judge.lose_track(whole=True)
            return Ruling("unread", f"Not read: {claim.trouble or claim.readings[0].fault}.")
        trial = self.context.granting((statement,))
        outcome = trial.decide(statement, refute=False, keep=False)
        if outcome.verdict == "invalid":
            return Ruling("invalid", outcome.message)
        self.context.assume(statement)
        return Ruling("assumed", f"Taken as a hypothesis: {statement}.", outcome.warnings)


def _with_properties(readings: list[Term], stated: list[str]) -> Statement | None:
    """That the first reading whose shape allows it has them."""
    statements = (All(*(Statement(name, (term,)) for name in stated)) for term in readings if stated)
    return next((each for each in statements if not each.fault), None)


def _shapes(claim: Claim) -> dict[str, str]:
    symbols = mentioned(claim.readings[0]) if claim.readings else []
    return {each.tex or str(each): " × ".join(map(str, each.shape)) + ", random" * each.random for each in symbols}


def _conditions_first(found: list[Claim]) -> list[int]:
    """What a formula adds with "if" or "where" is in force for the rest of it."""
    return sorted(range(len(found)), key=lambda k: not CONDITION.search(found[k].clause.before))


def _named_by(syntax: Syntax, names: Names) -> list[Symbol]:
    """The symbol that it is, or is an entry or a row of."""
    letter = stem(syntax)
    if letter.kind != "name" or not is_name(syntax):
        return []
    found = names.find(flat(syntax)) or names.find(letter.text)
    found = found or (names.find(letter.text.upper()) if syntax.kind == "sub" else [])
    return [each for each in found if isinstance(each, Symbol)]


def _develops(claim: Claim, above: Row | None, found: list[Claim]) -> bool:
    """Whether it is the next form of a proved equation, with the arrow only on a later row."""
    if not (above and above.verdict == "proved" and claim.clause.starts_row):
        return False
    later = all(other.clause.starts_row for other in found if other.clause.arrow)
    return later and above.claim.sign == claim.sign == "eq" and above.claim.left == claim.left and is_name(claim.left)


def _is_cited(found: list[Claim]) -> bool:
    """Whether it may be a general rule, which has no estimate in it."""
    estimated = any(part.text.startswith("hat:") for claim in found for part in claim.left.walk())
    heads = (claim for claim in found if claim.head)
    return any(claim.sign in ("sim", "iid") or (claim.statement is None and not estimated) for claim in heads)


def _with_conjunctions(found: list[Claim]) -> list[Claim]:
    """Between two arrows, what "and" or a comma joins is one statement."""
    merged: list[Claim] = []
    for claim in found:
        last, clause = merged[-1] if merged else None, claim.clause
        beside = not (clause.arrow or clause.aside or (clause.starts_row and not clause.before))
        if last and last.head and claim.head and beside and last.statement is not None and claim.statement is not None:
            parts = last.statement.args if last.sign == "and" else (last.statement,)
            last.readings, last.sign = [All(*parts, claim.statement)], "and"
            last.doubt, last.sides = last.doubt or claim.doubt, (None, None)
        else:
            merged.append(claim)
    return merged
