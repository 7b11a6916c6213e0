"""One side of a relation as a tree of what is written. What it means depends on the model, and is decided later.

kind                    args                        text
name, number, sign      none                        the spelling; accents and scripts prefix it, as in "hat:beta"
dots, blank             none
sum                     terms; a minus holds its own
product                 factors and signs, flat     " " if spaces part them all, as in a partition
big                     lower and upper limit       "sum", "product" or "integral"; it is one factor of a product
sub, sup                base, script
group                   what it encloses            the opening bracket
list                    items                       the separator
given                   a term, the condition
versus                  the two sides of ∥
range                   the two sides of a colon, in a script
relation                two sides                   its name
frac, sqrt, abs, norm   operands
accented                more than a letter          the accent
at                      a term, the equation under the bar
matrix, row             rows, cells
opaque                  the letters in it           a script that is no formula, as typed
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from derive.notes.syntax.spellings import BETWEEN_FACTORS, MATRICES
from derive.notes.syntax.tokens import MAX_NESTING, Token, Unread

_CLOSER = {"(": ")", "[": "]", "\\{": "\\}", "⟨": "⟩", "(|": "|)", "(‖": "‖)", "|": "|", "‖": "‖"}
_BIG = ("sum", "product", "integral")
_STARTS = frozenset(("name", "number", "accent", "frac", "sqrt", "begin", "…", "unknown", *_BIG, *_CLOSER))
_MARKS = frozenset(("'", "⊤", "†", "*", "+", "-", "·", "•", ":", "."))
_SCRIPTED_AT_ONCE = ("name", "number", "norm")
_RULES = ("-", "|", "mid")  # alone in a cell, they only draw the row or column beside them
_END = Token("stop", "", 0)
_SHOWN = {"stop": "the end", "row": "\\\\", "mid": "|", "words": "words", "relation": "a relation", "}": "the end"}


Place = tuple[int, int]  # in the text of the notes
NOWHERE = (0, 0)


@dataclass(unsafe_hash=True, slots=True)
class Syntax:
    kind: str
    args: tuple[Syntax, ...] = ()
    text: str = ""
    bold: bool = False
    upright: bool = False
    semicolons: tuple[int, ...] = ()  # of a list: how many items come before each
    place: Place = field(default=NOWHERE, compare=False)

    def changed(self, **fields: Any) -> Syntax:
        return replace(self, **fields)

    def walk(self) -> Iterator[Syntax]:
        stack = [self]
        while stack:
            top = stack.pop()
            yield top
            stack += reversed(top.args)

    @property
    def factors(self) -> tuple[Syntax, ...]:
        return self.args if self.kind == "product" else (self,)

    @property
    def items(self) -> tuple[Syntax, ...]:
        return self.args if self.kind == "list" else (self,)


BLANK, DOTS = Syntax("blank"), Syntax("dots")


def product(factors: tuple[Syntax, ...]) -> Syntax:
    return factors[0] if len(factors) == 1 else Syntax("product", factors, place=across(factors))


def across(parts: tuple[Any, ...]) -> Place:
    """From the first of these to the last."""
    return (
        (parts[0].place[0], parts[-1].place[1])
        if parts and NOWHERE not in (parts[0].place, parts[-1].place)
        else NOWHERE
    )


def stem(syntax: Syntax) -> Syntax:
    """What the scripts are on."""
    while syntax.kind in ("sub", "sup"):
        syntax = syntax.args[0]
    return syntax


def scripts_on(syntax: Syntax) -> dict[str, Syntax]:
    return {syntax.kind: syntax.args[1], **scripts_on(syntax.args[0])} if syntax.kind in ("sub", "sup") else {}


def is_transpose(script: Syntax) -> bool:
    return not script.args and script.text in ("'", "⊤", "T", "t")


def parse(tokens: list[Token]) -> Syntax:
    parser = _Parser(tokens)
    tree = parser.given()
    parser.expect("stop")
    return tree


class _Parser:
    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = [*(token for token in tokens if token.kind not in ("space", "gap")), _END]
        self.at, self.kind = 0, self.tokens[0].kind
        self.open: list[str] = [""]

    def take(self) -> Token:
        token = self.tokens[self.at]
        self.move(min(self.at + 1, len(self.tokens) - 1))
        return token

    def move(self, at: int) -> None:
        self.at, self.kind = at, self.tokens[at].kind

    def placed(self, syntax: Syntax, start: int) -> Syntax:
        """It was read from that token up to here."""
        syntax.place = self.tokens[start].at, self.tokens[self.at - 1].end
        return syntax

    def expect(self, kind: str) -> None:
        if self.kind != kind:
            if {kind, self.kind} & {*_CLOSER.values()}:
                raise Unread("its brackets are unbalanced")
            raise Unread(f"{_SHOWN.get(self.kind, self.kind)} was not expected here")
        self.take()

    def given(self) -> Syntax:
        start, left = self.at, self.listed()
        if self.kind == "mid" or (self.kind == "|" and self.open[-1] != "|"):
            self.take()
            return self.placed(Syntax("given", (left, self.listed())), start)
        if self.at_double_bar():
            self.take()
            return Syntax("versus", (left, self.listed()))
        return left

    def at_double_bar(self) -> bool:
        is_bar = self.kind == "‖" or self.tokens[self.at].sign == "∥"
        return is_bar and self.open[-1] in ("(", "[", "\\{")

    def at_and(self) -> bool:
        return self.kind == "words" and self.tokens[self.at].text == "and"

    def listed(self) -> Syntax:
        items, semicolons = [self.related()], []
        while self.kind in (",", ";") or (items[-1].kind == "relation" and self.at_and()):
            if self.take().kind == ";":
                semicolons.append(len(items))
            items.append(self.related())
        if len(items) == 1:
            return items[0]
        separator, listed = ";" if semicolons else ",", tuple(items)
        return Syntax("list", listed, separator, semicolons=tuple(semicolons), place=across(listed))

    def related(self) -> Syntax:
        left = self.sum()
        if self.kind == ":" and self.open[-1] == "{" and self.tokens[self.at + 1].kind in ("name", "number"):
            self.take()
            return Syntax("range", (left, self.sum()))
        while self.kind == "relation" and not self.at_double_bar():
            name = self.take().text
            left = Syntax("relation", (left, self.sum()), name)
        return left

    def sum(self) -> Syntax:
        terms, first = list[Syntax](), self.at
        while not terms or self.kind in ("+", "-"):
            negative, start = False, self.at
            while self.kind in ("+", "-"):
                negative ^= self.take().kind == "-"
            term = self.product()
            terms.append(self.placed(Syntax("minus", (term,)), start) if negative else term)
        alone = len(terms) == 1 and terms[0].kind != "minus"
        return terms[0] if alone else self.placed(Syntax("sum", tuple(terms)), first)

    def product(self) -> Syntax:
        start, factors, spaces = self.at, [self.factor()], 0
        while True:
            if self.kind in BETWEEN_FACTORS:
                factors.append(self.placed(Syntax("sign", text=self.take().kind), self.at - 1))
                if self.kind == "-":
                    self.take()
                    factors.append(Syntax("sum", (Syntax("minus", (self.factor(),)),)))
                else:
                    factors.append(self.factor())
            elif self.kind in ("|", "|)") and self.evaluates():
                self.move(self.at + 2)
                factors = [self.placed(Syntax("at", (product(tuple(factors)), self.script())), start)]
            elif self.kind in _STARTS and (self.kind not in ("|", "‖") or self.opens()):
                spaces += self.tokens[self.at].spaced
                factors.append(self.factor())
            elif 0 < spaces == len(factors) - 1:
                return self.placed(Syntax("product", tuple(factors), " "), start)
            else:
                return product(tuple(factors))

    def evaluates(self) -> bool:
        return self.tokens[self.at + 1].kind == "_" and self.open[-1] not in ("|", "(|")

    def opens(self) -> bool:
        """Whether this bar starts an absolute value, rather than ending one or standing for "given"."""
        if self.open[-1] == self.kind:
            return False
        bars = depth = 0
        for token in self.tokens[self.at : self.at + 2000]:
            depth += (token.kind in ("(", "[", "{")) - (token.kind in (")", "]", "}"))
            if depth < 0:
                break
            bars += token.kind == self.kind and not depth
        return bars % 2 == 0

    def factor(self) -> Syntax:
        if len(self.open) > MAX_NESTING:
            raise Unread(f"it is nested more than {MAX_NESTING} deep")
        start = self.at
        base = self.placed(self.atom(), start)
        scripts: list[tuple[str, Syntax]] = []
        ends: list[int] = []
        while self.kind in ("^", "_", "'", "!") and len(scripts) < MAX_NESTING:
            mark, kind = self.at, self.take().kind
            script = self.placed(Syntax("sign", text=kind), mark) if kind in "'!" else self.script()
            scripts.append(("sub" if kind == "_" else "sup", script))
            ends.append(self.tokens[self.at - 1].end)
        if base.kind == "big":
            limits = dict(scripts)
            return self.placed(base.changed(args=(limits.get("sub", BLANK), limits.get("sup", BLANK))), start)
        # On a name, `x^T_i` is `x_i^T`.
        if len(scripts) > 1 and (scripts[0][0], scripts[1][0]) == ("sup", "sub") and base.kind in _SCRIPTED_AT_ONCE:
            scripts[:2], ends[:2] = (scripts[1], scripts[0]), (0, ends[1])
        for (kind, script), end in zip(scripts, ends, strict=True):
            base = Syntax(kind, (base, script), place=(self.tokens[start].at, end) if end else NOWHERE)
        return base

    def script(self) -> Syntax:
        start, depth, end = self.at, 0, self.at
        for end in range(start, len(self.tokens)):
            depth += (self.tokens[end].kind == "{") - (self.tokens[end].kind == "}")
            if depth <= 0:
                break
        inside = self.tokens[start + 1 : end]
        if len(inside) == 1 and inside[0].kind in _MARKS:
            self.move(end + 1)
            return Syntax("sign", text=inside[0].kind)
        opened = len(self.open)
        try:
            return self.argument()
        except Unread:
            del self.open[opened:]
            self.move(min(end + 1, len(self.tokens) - 1))
            if len(inside) == 2 and inside[0].kind == "-" and inside[1].kind in ("⊤", "'"):
                return Syntax("sum", (Syntax("minus", (Syntax("name", text="T", upright=True),)),))
            parts = tuple(_loose(token) for token in inside if token.kind != ",")
            if len(parts) == 2 and {part.text for part in parts} & {"·", "•", ":", ".", "*"}:
                return Syntax("list", parts, ",")
            letters = tuple(_loose(token) for token in inside if token.kind == "name")
            return Syntax("opaque", letters, "".join(token.text or token.kind for token in inside))

    def argument(self) -> Syntax:
        self.expect("{")
        return self.enclosed("{", "}")

    def enclosed(self, opener: str, closer: str) -> Syntax:
        self.open.append(opener)
        inner = self.slot() if self.kind in ("·", "•", ":") else self.given()
        self.open.pop()
        self.expect(closer)
        return inner

    def slot(self) -> Syntax:
        """A subscript that starts with a placeholder, as for a column."""
        self.take()
        if self.kind == ",":
            self.take()
        return Syntax("list", (Syntax("sign", text="·"), self.related()), ",")

    def atom(self) -> Syntax:
        token = self.take()
        match token.kind:
            case "name" | "number":
                return Syntax(token.kind, (), token.text, token.bold, token.upright)
            case "accent":
                return accented(token.text, self.argument())
            case "frac":
                return Syntax("frac", (self.argument(), self.argument()))
            case "sqrt":
                return Syntax("sqrt", (self.argument(),))
            case "…":
                return Syntax("dots")
            case "sum" | "product" | "integral":
                return Syntax("big", (), token.kind)
            case "begin":
                return self.matrix(token.text)
            case "unknown":
                raise Unread(f"{token.text} is not something that derive reads")
            case "·" | "•" | ":" if self.open[-1] == "{" and self.kind == "}":
                return Syntax("sign", text="·")
        if token.kind not in _CLOSER:
            raise Unread(f"a term is missing before {_SHOWN.get(token.kind, token.kind)}")
        inner = self.enclosed(token.kind, _CLOSER[token.kind])
        if token.kind[-1] in "|‖":
            return Syntax("abs" if token.kind[-1] == "|" else "norm", (inner,))
        return Syntax("group", (inner,), token.kind)

    def matrix(self, name: str) -> Syntax:
        if name not in MATRICES:
            raise Unread(f"the environment {name} is not something that derive reads")
        rows: list[list[Syntax]] = [[]]
        self.open.append("begin")
        while self.kind != "end":
            if self.kind in ("row", "&"):
                rows += [[]] * (self.take().kind == "row")
                continue
            if self.kind in _RULES and self.tokens[self.at + 1].kind in ("row", "&", "end"):
                self.take()
                continue
            rows[-1] += _cells(self.sum())
            while self.kind in (",", "."):
                self.take()
            if self.kind not in ("row", "&", "end"):
                self.expect("&")
        self.open.pop()
        self.take()
        if not any(rows):
            raise Unread("a matrix is empty")
        matrix = Syntax("matrix", tuple(Syntax("row", tuple(row)) for row in rows if row))
        return Syntax(MATRICES[name], (matrix,)) if MATRICES[name] else matrix


def _loose(token: Token) -> Syntax:
    return Syntax(token.kind, text=token.text) if token.kind in ("name", "number") else Syntax("sign", text=token.kind)


def _cells(cell: Syntax) -> list[Syntax]:
    """The cell, or two where the & after dots was left out."""
    if cell.kind == "product" and cell.args[0] == DOTS:
        return [DOTS, product(cell.args[1:])]
    return [cell]


def accented(accent: str, under: Syntax) -> Syntax:
    """An accent over `beta_0` or `sigma^2` belongs to the letter."""
    if under.kind == "name":
        return under.changed(text=f"{accent}:{under.text}", place=NOWHERE)
    if under.kind == "sub" or (under.kind == "sup" and accent != "bar"):
        return under.changed(args=(accented(accent, under.args[0]), under.args[1]))
    return Syntax("accented", (under,), accent)


def flat(syntax: Syntax) -> str:
    """The text that two spellings of one name have in common."""
    if syntax.kind == "group":
        return f"({','.join(map(flat, syntax.args[0].items))})"
    if not syntax.args or syntax.kind == "opaque":
        return syntax.text or syntax.kind
    kind, parts = syntax.kind, [flat(arg) for arg in syntax.args]
    match kind:
        case "sub" | "sup":
            script = parts[1] if len(parts[1]) == 1 or parts[1].isalnum() else f"{{{parts[1]}}}"
            return f"{parts[0]}{'_' if kind == 'sub' else '^'}{script}"
        case "product" | "list":
            return "".join(parts)
        case "sum":
            return "+".join(parts).replace("+-", "-")
        case "minus":
            return f"-{parts[0]}"
        case "given" | "range":
            return ("|" if kind == "given" else ":").join(parts)
    return f"{kind}{syntax.text}({','.join(parts)})"
