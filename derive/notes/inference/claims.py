"""The claims of a formula: one for each link of each chain, with every reading of it as a statement."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import takewhile

from derive.notes.inference import laws, patterns
from derive.notes.inference.names import Names
from derive.notes.inference.qualifiers import Qualifiers, main_clauses
from derive.notes.inference.reader import Reader, Reading
from derive.notes.inference.readings import SideReader
from derive.notes.syntax import phrases
from derive.notes.syntax.clauses import Clause, Side, clauses
from derive.notes.syntax.grammar import BLANK, Syntax, flat
from derive.notes.syntax.properties import properties
from derive.notes.syntax.tokens import Unread
from derive.subjects.laws.syntax import Independent
from derive.subjects.moments.syntax import HasMoments
from derive.terms.errors import UsageError
from derive.terms.nodes import Function, Term
from derive.terms.sizes import ONE
from derive.terms.statements import RELATIONS, All, Iff, Implies, InColumnSpace, Statement, relation

EQUALITIES = ("eq", "define", "impose")
_SPANS = ("cal:C", "C", "col", "Col", "span", "range", "cal:R", "im")
MAX_STATEMENTS = 8
_OTHER_RELATION = "this kind of relation is not one that derive checks"


@dataclass(eq=False)
class Claim:
    at: int
    clause: Clause
    sign: str
    left: Syntax = BLANK
    right: Syntax = BLANK
    head: bool = True  # it starts its chain
    readings: list[Statement] = field(default_factory=list)
    doubt: str | None = None
    trouble: Unread | None = None  # why it has no reading
    misfit: str | None = None  # the fault in a side that was read beyond doubt
    sides: tuple[Reading | None, Reading | None] = (None, None)

    @property
    def statement(self) -> Statement | None:
        return next((each for each in self.readings if not each.fault), None)


def claims(names: Names, found: list[Clause]) -> list[Claim]:
    main, made = dict(main_clauses(names, found)), list[Claim]()
    for clause in list(main):
        if clause in main:
            made += _Chain(names, clause, main, found).claims()
    return made


def whole_statement(names: Names, found: list[Clause]) -> Statement:
    """All that the clauses say, arrows included."""
    parts: list[list[Statement]] = [[]]
    arrows = []
    for claim in claims(names, found):
        if claim.trouble or claim.doubt:
            raise claim.trouble or Unread(str(claim.doubt))
        if claim.head and claim.clause.arrow:
            arrows.append(claim.clause.arrow.text)
            parts.append([])
        parts[-1].append(claim.readings[0])
    if not all(parts):
        raise Unread("a statement is missing")
    wholes = [All(*part) for part in parts]
    return All(*(map(joined, arrows, wholes, wholes[1:]) if arrows else wholes))


def joined(arrow: str, first: Statement, second: Statement) -> Statement:
    return Iff(first, second) if arrow == "iff" else Implies(*(first, second)[:: 1 if arrow == "implies" else -1])


class _Chain:
    """`main` has the clauses that make claims. One that turns out to be part of a phrase is taken out of it."""

    def __init__(self, names: Names, clause: Clause, main: dict[Clause, Qualifiers], neighbours: list[Clause]) -> None:
        self.names, self.clause, self.main, self.neighbours = names, clause, main, neighbours
        self.qualifiers = qualifiers = main[clause]
        self.dotted = any(token.kind == "…" for side in clause.sides for token in side.tokens)
        self._read: dict[Side, Reading | Unread] = {}
        self.bound = qualifiers.ranges | self.dummy()

    def dummy(self) -> dict[str, Term]:
        """`M(t) = ...` may use a declared letter of another shape as the function's own parameter."""
        head, *rest = self.clause.sides[0].syntax.factors
        letter = rest[0].args[0] if len(rest) == 1 and rest[0].kind == "group" else BLANK
        if letter.kind != "name" or head.kind not in ("name", "sub"):
            return {}
        functions = [each for each in self.names.find(flat(head)) if isinstance(each, Function)]
        shapes = [each.shape for each in self.names.find(letter.text) if isinstance(each, Term)]
        misfits = functions and functions[0].parameter.shape not in shapes and ":" not in letter.text
        return {letter.text: functions[0].parameter} if misfits else {}

    def reader(self) -> Reader:
        reader = SideReader(self.names, self.bound)
        reader.dotted = self.dotted
        return reader

    def side(self, side: Side) -> Reading | Unread:
        if side not in self._read:
            try:
                self._read[side] = self.reader().side(side.syntax, side.doubt)
            except Unread as problem:
                self._read[side] = problem
        return self._read[side]

    def claims(self) -> Iterator[Claim]:
        clause = self.clause
        subject: Side | None = None  # of the law that the chain has reached
        for at, sign in enumerate(clause.relations):
            if claim := self.phrase(at):
                subject = None
                yield claim
                continue
            left, right = clause.sides[at : at + 2]
            name = "sim" if subject and sign.text in EQUALITIES and laws.is_law(right.syntax) else sign.text
            subject = (subject or left) if name in ("sim", "iid") else None
            if name == "in" and not _span(right.syntax):
                continue
            claim = Claim(
                sign.at, clause, name, (subject or left).syntax, right.syntax, head=not (at or clause.resumed)
            )
            if right.tokens:
                yield self.filled(claim, left, right)
        if clause.relations:
            return
        if claim := self.phrase(0):
            yield claim
        elif verb := self.verb():
            side = clause.sides[0]
            yield self.filled(Claim(clause.at, clause, verb, side.syntax), side, side)

    def phrase(self, link: int) -> Claim | None:
        """The claim that a subject's pattern makes here. One with words is never read without them."""
        clause, failed = self.clause, None
        for match in phrases.found_at(clause, link, self.neighbours):
            if failed and len(match.followers) < len(failed[0].followers):
                break
            left, right = clause.sides[link], clause.sides[min(link + 1, len(clause.relations))]
            at = clause.relations[link].at if clause.relations else clause.at
            claim = Claim(at, clause, "phrase", left.syntax, right.syntax, head=not (link or clause.resumed))
            self.settled(claim, partial(self.phrased, match))
            if claim.statement is not None:
                return self.taking_in(match, claim)
            failed = failed or ((match, claim) if match.phrase.pattern.has_words else None)
        return self.taking_in(*failed) if failed else None

    def phrased(self, match: phrases.Match, reader: Reader) -> list[Statement]:
        if any(self.main[each].variables for each in match.followers if each in self.main):
            raise Unread('"for all" may be about the whole statement, or only its last part')
        reader.suspect(match.doubt)
        if statements := patterns.built(reader, match.phrase.pattern, match.slots):
            return statements
        raise Unread("its parts are not of the kinds that this statement takes")

    def taking_in(self, match: phrases.Match, claim: Claim) -> Claim:
        for each in match.followers:
            self.main.pop(each, None)
        return claim

    def verb(self) -> str | None:
        """What a clause with no relation says: in the words after it, or in brackets of its own."""
        words, tokens = self.clause.after, self.clause.sides[0].tokens
        if properties(words):
            return "property"
        if re.match(r"\s*(?:are )?(?:mutually )?ind(?:ependent|\.)", words):
            return "independent"
        if verb := re.fullmatch(r"\s*(minimi|maximi)[sz]es\s*", words):
            return f"{verb[1]}ses"
        enclosed = tokens[0].kind in ("(", "[") and tokens[-1].kind in (")", "]")
        kinds = {token.kind for token in tokens[1:-1]}
        return "enclosed" if enclosed and kinds & {"relation", "words"} and kinds != {"words"} else None

    def filled(self, claim: Claim, left: Side, right: Side) -> Claim:
        return self.settled(claim, lambda reader: self.statements(reader, claim, left, right))

    def settled(self, claim: Claim, read: Callable[[Reader], list[Statement]]) -> Claim:
        reader = self.reader()
        try:
            statements = read(reader)
            claim.readings = [self.qualifiers.applied(each) for each in statements[:MAX_STATEMENTS]]
        except Unread as problem:
            claim.trouble = problem
        except UsageError as problem:
            claim.trouble = Unread(str(problem))
        else:
            if len(statements) > MAX_STATEMENTS:
                reader.suspect("it can be read in too many ways")
            if claim.sign not in (*RELATIONS, *EQUALITIES) and not reader.doubt:
                claim.misfit = statements[0].fault
            claim.doubt = reader.doubt or self.qualifiers.doubt(claim.readings[0])
        return claim

    def statements(self, reader: Reader, claim: Claim, left: Side, right: Side) -> list[Statement]:
        sign, clause = claim.sign, self.clause
        if not left.tokens:
            raise Unread("the left side is missing")
        match sign:
            case "sim" | "iid":
                reader.doubt = left.doubt or right.doubt
                return laws.read(reader, claim.left, claim.right, sign == "iid")
            case "property":
                return self.with_properties(reader, claim)
            case "independent":
                items = (claim.left, claim.right) if clause.relations else self.subjects()
                return [Independent(*(reader.read(item)[0] for item in items))]
            case "perp":
                return _orthogonal(reader, claim)
            case "minimises" | "maximises":
                return self.optimum(reader, claim)
            case "enclosed":
                return [whole_statement(self.names, clauses(left.tokens[1:-1]))]
            case "in" | "within":
                return _in_span(reader, claim)
            case _ if sign in RELATIONS or sign in EQUALITIES:
                return self.related(reader, claim, left, right)
        raise Unread(_OTHER_RELATION)

    def optimum(self, reader: Reader, claim: Claim) -> list[Statement]:
        function, *rest = self.neighbours[self.neighbours.index(self.clause) + 1 :] or [Clause()]
        constraints = (
            list(takewhile(lambda each: each.relations and not each.starts_row, rest))
            if "subject to" in function.after
            else []
        )
        for each in constraints:
            self.main.pop(each, None)
        subject_to = whole_statement(self.names, constraints) if constraints else None
        return laws.optimum(reader, claim.left, function.sides[0].syntax, claim.sign, subject_to)

    def with_properties(self, reader: Reader, claim: Claim) -> list[Statement]:
        found = properties(self.clause.after)
        groups = [[reader.read(item)[0] for item in self.subjects()]]
        if len(groups[0]) == 1:
            groups = [[term] for term in reader.read(claim.left)]
        return reader.best(All(*(Statement(name, (term,)) for term in group for name in found)) for group in groups)

    def subjects(self) -> tuple[Syntax, ...]:
        """Those of "u, v and w are ..."."""
        at = self.neighbours.index(self.clause)
        before = self.neighbours[at - 1] if at and self.clause.before.strip() == "and" else None
        return (
            *(before.sides[0].syntax.items if before and not before.relations else ()),
            *self.clause.sides[0].syntax.items,
        )

    def both_sides(self, claim: Claim, left: Side, right: Side) -> tuple[Reading, Reading]:
        """The claim keeps whichever was read, and any fault in it, even if the other was not."""
        first, second = self.side(left), self.side(right)
        read = [side if isinstance(side, Reading) else None for side in (first, second)]
        claim.sides = read[0], read[1]
        if not claim.head:
            read = read[1:]  # a fault in the left side was reported with the link before
        faults = (side.terms[0].fault for side in read if side and not side.doubt)
        claim.misfit = next(filter(None, faults), None)
        if isinstance(first, Unread):
            raise second if isinstance(second, Unread) and second.unknown and not first.unknown else first
        if isinstance(second, Unread):
            raise second
        return first, second

    def related(self, reader: Reader, claim: Claim, left: Side, right: Side) -> list[Statement]:
        sign = "eq" if claim.sign in EQUALITIES else claim.sign
        if sign == "lt" and claim.right.text == "infty":
            return _finite_moments(reader.read(claim.left))
        if claim.left.kind == "list" and claim.right.kind != "list":
            others = reader.read(claim.right)
            return reader.best(All(*(relation(sign, reader.read(x)[0], y) for x in claim.left.args)) for y in others)
        first, second = self.both_sides(claim, left, right)
        reader.doubt = first.doubt or second.doubt
        found = reader.best(relation(sign, one, other) for one in first.terms for other in second.terms)
        one, other = first.terms[0], second.terms[0]
        if found[0].fault and not (one.fault or other.fault):
            reader.suspect(_loose_shapes(sign, one, other, claim))
            claim.misfit = None if reader.doubt else found[0].fault
        return found


def _orthogonal(reader: Reader, claim: Claim) -> list[Statement]:
    pairs = [(one, other) for one in reader.read(claim.left) for other in reader.read(claim.right)]
    # Between random terms it may mean independence.
    if not all(u.shape[1] is v.shape[1] is ONE and not (u.random and v.random) for u, v in pairs):
        raise Unread(_OTHER_RELATION)
    reader.suspect("⊥ may be meant in another inner product")
    return reader.best(relation("eq", one.T * other, 0) for one, other in pairs)


def _finite_moments(means: list[Term]) -> list[Statement]:
    """E(‖u‖ᵏ) < ∞."""
    powers = [
        each.args[0].args if each.args[0].op == "power" else (each.args[0], 1) for each in means if each.op == "mean"
    ]
    if found := [HasMoments(length.args[0], order) for length, order in powers if length.op == "norm"]:
        return found
    raise Unread("only the mean of a power of a norm is read as finite")


def _in_span(reader: Reader, claim: Claim) -> list[Statement]:
    inner, outer = claim.left if claim.sign == "in" else _span(claim.left), _span(claim.right)
    if not inner or not outer:
        raise Unread(_OTHER_RELATION)
    return reader.best(InColumnSpace(v, a) for v in reader.read(inner) for a in reader.read(outer))


def _loose_shapes(sign: str, one: Term, other: Term, claim: Claim) -> str | None:
    """The ways in which writers let the two sides of a relation differ in shape."""
    if sign != "eq" and ONE in one.shape:
        return "an inequality between vectors is meant entry by entry"
    if not all(side.symbols for side in (one, other)):
        return "a number may stand for a vector or matrix of that number"
    if (
        one.shape == other.shape[::-1]
        and ONE in one.shape
        and {claim.left.kind, claim.right.kind} & {"matrix", "group"}
    ):
        return "a column may have been written as a row"
    pairs = [(a, b) for a, b in zip(one.shape, other.shape, strict=True) if a is not b]
    if "block" in (one.op, other.op) and all(
        a.symbols.isdisjoint(b.symbols) and len((a - b).symbols) > 2 for a, b in pairs
    ):
        return f"its blocks fit if the model says that {pairs[0][0]} = {pairs[0][1]}"
    return None


def _span(syntax: Syntax) -> Syntax | None:
    factors = syntax.factors
    named = len(factors) == 2 and flat(factors[0]) in _SPANS and factors[1].kind == "group"
    return factors[1] if named else None
