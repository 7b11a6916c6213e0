"""Splits a formula into clauses: chains of sides and relations, whatever rows they are laid out in."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, pairwise

from derive.notes.source.standard import DEFINED
from derive.notes.syntax.grammar import NOWHERE, Place, Syntax, parse
from derive.notes.syntax.spellings import BETWEEN_FACTORS
from derive.notes.syntax.tokens import Token, Unread

OPENERS = frozenset(("(", "[", "\\{", "{", "⟨", "begin", "(‖"))
CLOSERS = frozenset((")", "]", "\\}", "}", "⟩", "end", "‖)"))
_OPERATORS = BETWEEN_FACTORS | {"+", "-"}
_SPACES = ("gap", "space")
_LAYOUT = frozenset(("&", "gap", "space", "row"))


@dataclass(eq=False)
class Side:
    tokens: list[Token] = field(default_factory=list)
    doubt: str | None = None

    @cached_property
    def syntax(self) -> Syntax:
        try:
            return parse(self.tokens)
        except Unread as problem:
            return Syntax("unreadable", text=str(problem))

    @cached_property
    def place(self) -> Place:
        placed = [token for token in self.tokens if token.end]
        return (min(token.at for token in placed), max(token.end for token in placed)) if placed else NOWHERE


@dataclass(eq=False)
class Clause:
    sides: list[Side] = field(default_factory=lambda: [Side()])
    relations: list[Token] = field(default_factory=list)
    before: str = ""  # the words of the formula that lead up to it
    after: str = ""
    arrow: Token | None = None  # the ⇒ or ⇔ before it
    starts_row: bool = False
    label: str = ""  # the first letter before a colon, as in "H_0:"
    aside: bool = False  # it stands inside \text, as in a reason
    resumed: bool = False  # its left side comes from the formula before

    @property
    def empty(self) -> bool:
        return not self.relations and not self.sides[0].tokens

    @property
    def enclosed(self) -> bool:
        """Whether it is a statement in brackets."""
        tokens = self.sides[0].tokens
        depths = list(accumulate((token.kind in OPENERS) - (token.kind in CLOSERS) for token in tokens))
        whole = bool(tokens) and tokens[0].kind in ("(", "[") and not depths[-1] and all(depths[:-1])
        return whole and any(t.kind == "relation" and depth == 1 for t, depth in zip(tokens, depths, strict=True))

    @property
    def at(self) -> int:
        return (self.relations or self.sides[0].tokens)[0].at


def clauses(tokens: list[Token]) -> list[Clause]:
    splitter = _Splitter()
    for row in _rows(_without_alignment(tokens)):
        splitter.row(row)
    splitter.close()
    found = _with_lists(splitter.done)
    _join_strays(found, {id(clause): ending for clause, ending in splitter.done})
    return found


def hidden_relation(tokens: list[Token]) -> str | None:
    """Why a formula in which no relation was found may state one all the same."""
    depth = 0
    for at, token in enumerate(tokens):
        depth += (token.kind in OPENERS) - (token.kind in CLOSERS)
        foreign = token.kind == "unknown" and token.text not in DEFINED and len(token.text) > 2
        if (
            foreign
            and not depth
            and 0 < at < len(tokens) - 1
            and tokens[at - 1].kind not in (*_OPERATORS, "unknown", ",")
        ):
            return f"{token.text} is not something that derive reads"
    return "its brackets are unbalanced" if depth and any(token.kind == "relation" for token in tokens) else None


def _join_strays(found: list[Clause], endings: dict[int, str]) -> None:
    """A term that stands beside a chain with no word, comma or bracket to set it off may be a part of that chain."""
    for first, second in pairwise(found):
        ending = endings[id(first)]
        worded = second.before.strip() not in ("", "plus", "minus", "times", "over")
        adds = any(token.kind in _OPERATORS - {"-"} for token in second.sides[0].tokens[:1])
        if ((ending in (",", ";", ":") or worded) and not adds) or second.arrow or first.aside or second.aside:
            continue
        if first.relations and not second.relations and _is_stray(second):
            first.sides[-1].tokens.append(Token("unknown", "a term that stands apart from its side", second.at))
        elif second.relations and not first.relations and ending == "." and second.sides[0].tokens:
            second.sides[0].tokens.append(Token("unknown", "a full stop between two terms", second.at))


def _is_stray(clause: Clause) -> bool:
    tokens = clause.sides[0].tokens
    return not clause.after and bool(tokens) and tokens[0].kind not in ("(", "[", "…", "unknown")


def _without_alignment(tokens: list[Token]) -> list[Token]:
    """Drop each `matrix` or `array` that has relations in its own cells, and so only lines them up."""
    opened: list[int] = []
    lining_up: set[int] = set()
    for at, token in enumerate(tokens):
        if token.kind in OPENERS:
            opened.append(at)
        elif token.kind in CLOSERS and opened:
            if opened.pop() in lining_up:
                lining_up.add(at)
        elif token.kind == "relation" and len(opened) == 1 and tokens[opened[0]].text in ("matrix", "array"):
            lining_up.add(opened[0])
    return [token for at, token in enumerate(tokens) if at not in lining_up] if lining_up else tokens


def _rows(tokens: list[Token]) -> list[list[Token]]:
    rows: list[list[Token]] = [[]]
    depth = 0
    for token in tokens:
        depth += (token.kind in ("begin", "{")) - (token.kind in ("end", "}"))
        if token.kind == "row" and not depth:
            rows.append([])
        else:
            rows[-1].append(token)
    return [row for row in rows if any(token.kind not in _LAYOUT and token.kind != "…" for token in row)]


class _Splitter:
    def __init__(self) -> None:
        self.done: list[tuple[Clause, str]] = []  # each with what ended it
        self.clause = Clause(starts_row=True)
        self.depth = self.matrices = 0
        self.words_alone = False  # the last row had nothing else, so its words lead up to this one

    def close(self, ending: str = "") -> None:
        if not self.clause.empty:
            self.done.append((self.clause, ending))
            self.clause = Clause()

    def row(self, row: list[Token]) -> None:
        content = [token for token in row if token.kind not in _LAYOUT]
        first, side = content[0], self.clause.sides[-1]
        if first.kind == "relation" and (row[0].kind == "&" or (row[1:2] and row[1].kind == "&")):
            self.depth = 0  # a bracket left open on an earlier row spoils only that side
        if first.kind == "relation" and not self.depth:
            self.resume()
        elif side.tokens and side.tokens[-1].kind in _OPERATORS:
            if side.tokens[-1].kind == first.kind:
                side.tokens.pop()
        elif side.tokens and not self.depth and not self.runs_on(row, first, side):
            self.close()
        if self.clause.empty:
            self.clause.starts_row = True
            self.clause.before *= self.words_alone
        self.words_alone = len(content) == 1
        for at, token in enumerate(row):
            self.token(token, row, at)

    def resume(self) -> None:
        """A row that starts with a relation goes on with the last chain, past any reason given on the way."""
        chains = [clause for clause, _ in self.done[-20:] if clause.starts_row and not clause.aside]
        if chains and (self.clause.empty or not self.clause.starts_row):
            self.close()
            self.clause = chains[-1]

    def runs_on(self, row: list[Token], first: Token, side: Side) -> bool:
        related = _has_relation(row)
        indented = row[0].kind in ("&", "gap")
        if first.kind in _OPERATORS:
            if first.kind == "-" and related and not indented:
                side.doubt = None if any(t.kind == "&" for t in row) else "the next row may belong to this side"
                return False
            return True
        if related or first.kind in ("words", "arrow") or not indented or not self.clause.relations:
            return False
        side.doubt = "a row with no sign before it may or may not be a factor"
        return True

    def pause(self, kind: str, following: str, rest: list[Token]) -> None:
        """Space between two terms. It may part two statements, or two factors, or set off a remark."""
        if following in ("words", "arrow", "$(", "$)", ",", ";", "."):
            return
        if kind == "space" or not (_has_relation(rest) or following == "(" or not self.clause.relations):
            self.clause.sides[-1].doubt = "a space may or may not end this side"
        if kind != "space":
            self.close()

    def token(self, token: Token, row: list[Token], at: int) -> None:
        kind, side = token.kind, self.clause.sides[-1]
        self.matrices += (kind == "begin") - (kind == "end")
        if self.depth or kind in OPENERS:
            self.depth += (kind in OPENERS) - (kind in CLOSERS)
            if kind not in _SPACES and (kind != "&" or self.matrices):
                side.tokens.append(token._replace(spaced=True) if at and row[at - 1].kind in _SPACES else token)
        elif kind == "relation" and not (token.text == "eq" and _is_given(self.clause) and _law_follows(row[at:])):
            self.relation(token, row[at - 1] if at else None)
        elif kind in _LAYOUT:
            self.layout(row, at)
        else:
            self.between_clauses(token)

    def relation(self, sign: Token, before: Token | None) -> None:
        clause = self.clause
        if clause.relations and not clause.sides[-1].tokens:
            if before and before.kind == "relation" and before.text != sign.text:
                sign = sign._replace(text="other", sign="")  # `<>` and `=>`
            clause.relations.pop()  # repeated across a line break
            clause.sides.pop()
        clause.relations.append(sign)
        clause.sides.append(Side())

    def layout(self, row: list[Token], at: int) -> None:
        kind, tokens = row[at].kind, self.clause.sides[-1].tokens
        following = next((t.kind for t in row[at + 1 : at + 9] if t.kind not in _LAYOUT), "relation")
        if not tokens or tokens[-1].kind in _OPERATORS or following in (*_OPERATORS, "relation"):
            return
        leads_row = all(each.kind in _LAYOUT for each in row[: min(at, 9)]) and following == "("
        if not leads_row and (self.clause.relations or kind == "gap"):
            self.pause(kind, following, row[at + 1 :])

    def between_clauses(self, token: Token) -> None:
        """Words, arrows and punctuation end a clause. Anything else goes on with its side."""
        kind, clause = token.kind, self.clause
        side = clause.sides[-1]
        if kind == "words":
            self.close()
            if self.done and not self.clause.arrow:
                self.done[-1][0].after += f" {token.text}"
            self.clause.before += f" {token.text}"
        elif kind in ("$(", "$)"):
            self.close()
            self.clause.aside = kind == "$("
        elif kind == "arrow":
            self.close()
            self.clause.arrow = token
        elif kind == ":" and not clause.relations:
            side.tokens, clause.label = [], side.tokens[0].text if side.tokens else ""
        elif kind in (",", ";", ".", ":") and not (kind == "," and _is_given(clause)):
            self.close(kind)
            self.clause.label = clause.label * (kind == ",")
        else:
            side.tokens.append(token)


def _is_given(clause: Clause) -> bool:
    """Whether it starts with "y | x", so that a comma only lists more that is given."""
    kinds = [token.kind for token in clause.sides[0].tokens]
    depths = accumulate((kind in OPENERS) - (kind in CLOSERS) for kind in kinds)
    bars = sum(kind in ("|", "mid") and not depth for kind, depth in zip(kinds, depths, strict=True))
    return bars == 1 and not clause.relations


def _law_follows(rest: list[Token]) -> bool:
    """As in Y | X = x ∼ N(…), whose = is a part of the condition."""
    depths = accumulate((token.kind in OPENERS) - (token.kind in CLOSERS) for token in rest)
    marks = (token for token, depth in zip(rest, depths, strict=True) if not depth and token.text != "eq")
    ending = next((token for token in marks if token.kind in ("relation", "|", "mid", "words", "gap")), None)
    return ending is not None and ending.text in ("sim", "iid")


def _has_relation(row: list[Token]) -> bool:
    depth = 0
    for token in row:
        depth += (token.kind in OPENERS) - (token.kind in CLOSERS)
        if token.kind == "words":
            break
        if token.kind == "relation" and depth <= 0:
            return True
    return False


def _with_lists(split: list[tuple[Clause, str]]) -> list[Clause]:
    """Join again what commas only listed, as in `x, y > 0` and `i = 1, ..., n`."""
    joined: list[Clause] = []
    after_comma = False
    for clause, ending in {id(clause): (clause, ending) for clause, ending in split}.values():
        apart = clause.before or clause.arrow or (clause.starts_row and clause.relations)
        last = joined[-1] if joined and after_comma and not apart else None
        after_comma = ending == ","
        if last and clause.sides[0].tokens and _extends(last, clause):
            last.sides[-1].tokens += [Token(",", "", clause.at), *clause.sides[0].tokens]
            last.sides += clause.sides[1:]
            last.relations += clause.relations
            last.after = clause.after
        else:
            joined.append(clause)
    return joined


def _extends(last: Clause, clause: Clause) -> bool:
    side = last.sides[-1]
    if not last.relations:  # in "over g, g = 1, ..., G", the second g starts a range
        before, after = ([(token.kind, token.text) for token in each.tokens] for each in (side, clause.sides[0]))
        return not clause.relations or before != after
    if clause.relations or not side.tokens:
        return False
    return side.tokens[-1].kind == "…" or clause.sides[0].tokens[0].kind in ("…", "number")
