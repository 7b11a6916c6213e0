"""Finds the subjects' patterns of statements among the clauses of a formula."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import inf
from typing import NamedTuple

from derive.notes.syntax.clauses import Clause, Side, clauses
from derive.notes.syntax.grammar import Syntax
from derive.notes.syntax.patterns import Slots, matches, slot_number, spellings, unreadable
from derive.notes.syntax.tokens import Token
from derive.terms.notation import Pattern
from derive.terms.registry import PREDICATES


class Phrase(NamedTuple):
    """One spelling of a pattern: a relation or a term, and the clauses that words join to it."""

    pattern: Pattern
    parts: list[Clause]


class Match(NamedTuple):
    phrase: Phrase
    slots: Slots
    followers: list[Clause]  # the later clauses that it takes in
    doubt: str | None


def _phrases() -> Iterator[Phrase]:
    for pattern, spelt in spellings(dict(PREDICATES)):
        parts = clauses(spelt)
        if len(parts[0].relations) > 1:
            raise unreadable(pattern, "it starts with a chain of relations")
        for side in (side for part in parts for side in part.sides):
            if _has_slots(side) and side.syntax.kind == "unreadable":
                raise unreadable(pattern, side.syntax.text)
        yield Phrase(pattern, parts)


def _has_slots(side: Side) -> bool:
    return any(map(slot_number, side.tokens))


# The longest first, so that no words that qualify a statement are left over.
PHRASES = sorted(_phrases(), key=lambda phrase: -len(phrase.parts))


def found_at(clause: Clause, link: int, formula: list[Clause]) -> Iterator[Match]:
    """The phrases that start at this link of a chain, or at a clause that has no relation."""
    if not PHRASES:
        return
    start = Clause(clause.sides[link : link + 2], clause.relations[link : link + 1], clause.before, clause.after)
    end = next((sign.at for sign in clause.relations[link + 1 :]), inf)
    following = formula[formula.index(clause) + 1 :]
    later = [each for each in following if start.at <= each.at < end]
    for phrase in PHRASES:
        if match := _match(phrase, start, later):
            yield match


def _match(phrase: Phrase, start: Clause, later: list[Clause]) -> Match | None:
    count = len(phrase.parts)
    written, followers = [start, *later[: count - 1]], later[: count - 1]
    if len(written) < count:
        return None
    last_slot = slot_number(phrase.parts[-1].sides[-1].tokens[-1])
    if last_slot and phrase.pattern.slots[last_slot - 1] == "list" and not phrase.parts[-1].after:
        written[-1], items = _with_rest_of_list(written[-1], later[count - 1 :])
        followers += items
    slots: Slots = {}
    if not _has_the_words(phrase.parts, written):
        return None
    if not all(_clause_matches(part, each, slots) for part, each in zip(phrase.parts, written, strict=True)):
        return None
    doubts = (side.doubt for each in written for side in each.sides)
    return Match(phrase, slots, followers, next(filter(None, doubts), None))


def _with_rest_of_list(clause: Clause, later: Sequence[Clause]) -> tuple[Clause, list[Clause]]:
    """A comma ends a clause, so the other items of a list at the end are clauses of their own."""
    tokens, items = list(clause.sides[-1].tokens), []
    for each in later:
        if each.before or each.arrow or each.starts_row or each.aside:
            break
        if each.relations:
            if each.sides[0].syntax.kind == "list":
                tokens.append(Token("unknown", "a list that runs into the next statement", each.at))
            break
        tokens += [Token(",", "", each.at), *each.sides[0].tokens]
        items.append(each)
    sides = [*clause.sides[:-1], Side(tokens, clause.sides[-1].doubt)]
    return Clause(sides, clause.relations, clause.before), items


def _has_the_words(parts: list[Clause], written: list[Clause]) -> bool:
    def words(text: str) -> list[str]:
        return text.lower().replace(",", " ").split()

    opening, closing = words(parts[0].before), words(parts[-1].after)
    return (
        (not opening or words(written[0].before)[-len(opening) :] == opening)
        and all(words(part.before) == words(each.before) for part, each in zip(parts[1:], written[1:], strict=True))
        and (not closing or words(written[-1].after) == closing)
    )


def _clause_matches(part: Clause, written: Clause, slots: Slots) -> bool:
    if not part.relations and written.relations:
        return bool(slot_number(part.sides[0].syntax)) and matches(part.sides[0].syntax, _chain(written), slots)
    if _signs(part.relations) != _signs(written.relations):
        return False
    return all(
        matches(form.syntax, side.syntax, slots) if _has_slots(form) else _signs(form.tokens) == _signs(side.tokens)
        for form, side in zip(part.sides, written.sides, strict=True)
    )


def _signs(tokens: list[Token]) -> list[tuple[str, str, str]]:
    return [(token.kind, token.text, token.sign) for token in tokens]


def _chain(clause: Clause) -> Syntax:
    """As the grammar has one in brackets."""
    syntax = clause.sides[0].syntax
    for sign, side in zip(clause.relations, clause.sides[1:], strict=True):
        syntax = Syntax("relation", (syntax, side.syntax), sign.text)
    return syntax
