"""Terms and statements as one line of Unicode, for messages."""

import re
import unicodedata
from fractions import Fraction
from math import log10
from typing import Any

from derive.terms.brackets import in_decimals, is_fraction, needs_brackets, needs_dot, slot_needs_brackets
from derive.terms.lexicon import layout_of, name_of, slot_values
from derive.terms.nodes import Function, Node, Symbol, Term
from derive.terms.notation import Infix, Named, Pattern, Property
from derive.terms.patterns import Piece, Pieces, is_call
from derive.terms.reindexing import subscripts_of
from derive.terms.shapes import block_rows
from derive.terms.spelling import ACCENTS, GREEK, spelling

# A tree that shares its parts can be exponentially long when written out.
MAX_PIECES = 300
MAX_DIGITS = 40

SIGNS = {"add": "+", "sub": "−", "eq": "=", "ne": "≠", "ge": "≥", "gt": ">", "le": "≤", "lt": "<"}
SIGNS |= {"dist": "~", "implies": "⇒", "iff": "⇔"}
LOEWNER = {"ge": "⪰", "gt": "≻", "le": "⪯", "lt": "≺"}
_MARKS = {"transpose": "′", "inv": "⁻¹", "pinv": "⁺"}
_RAISED = dict(zip("0123456789+−nikmpt", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿⁱᵏᵐᵖᵗ", strict=True))
_LOWERED = dict(zip("0123456789+−aehijklmnoprstuvx,·", "₀₁₂₃₄₅₆₇₈₉₊₋ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ,.", strict=True))


def show(node: Node) -> str:
    return _Line().of(node)


def show_name(subject: Symbol | Function) -> str:
    base, accents, subscripts = spelling(subject.name or "f")
    letter = unicodedata.normalize("NFC", GREEK.get(base, base) + "".join(ACCENTS[accent] for accent in accents))
    return letter + _script(",".join(GREEK.get(part, part) for part in subscripts), _LOWERED, "_")


def _script(text: str, small: dict[str, str], sign: str) -> str:
    tight = text.replace(" ", "")
    if all(character in small for character in tight):
        return "".join(small[character] for character in tight)
    return sign + (tight if tight.isalnum() and (sign == "_" or len(tight) == 1) else f"({text})")


def _whole(value: int) -> str:
    if value < 10**MAX_DIGITS:
        return str(value)
    return f"(about 10{_script(str(round(log10(value))), _RAISED, '^')})"


def _number(value: Fraction) -> str:
    if value.denominator != 1 and not is_fraction(value):
        return "−" * (value < 0) + in_decimals(value)
    below = "" if value.denominator == 1 else "/" + _whole(value.denominator)
    return "−" * (value < 0) + _whole(abs(value.numerator)) + below


class _Line:
    def __init__(self) -> None:
        self.pieces_left = MAX_PIECES

    def of(self, node: Node) -> str:
        self.pieces_left -= 1
        if isinstance(node, Symbol):
            return self._name(node, subscripts_of(node))
        if node.op == "number":
            return _number(node.data)
        if self.pieces_left < 0:
            return "…"
        match layout_of(node):
            case Named("diag") if node.args[0].op == "stack":
                return self._diagonal(node.args[0])
            case Named(word):
                return f"{word}({self._list(node.args)})"
            case Infix(sign):
                return f"{self._arg(node)} {sign} {self._arg(node, 1)}"
            case Property(words):
                return f"{self.of(node.args[0])} {words}"
            case Pattern() as pattern:
                return self._pieces(pattern.pieces, slot_values(pattern, node))
        text = self._arithmetic(node) or self._applied(node) or self._indexed(node) or self._statement(node)
        if text is None:
            raise TypeError(f"{node.op} has no layout")
        return text

    def _name(self, symbol: Symbol, positions: dict[Symbol, Term]) -> str:
        """A position replaces its index where the name spells that, and otherwise goes below."""
        stem, _, spelt = symbol.name.partition("_")
        written = "".join(spelling(symbol.name).subscripts)
        moved = {
            index.name: self.of(at) for index, at in positions.items() if index.name in written and at is not index
        }
        if moved:
            parts = [[moved.get(x, x) for x in ([p] if p in moved else p)] for p in spelt.split("_")]
            name = show_name(Function(stem, symbol, symbol)) + _joined_subscript([x for part in parts for x in part])
        else:
            name = show_name(symbol)
        return name + self._subscript(*(at for index, at in positions.items() if index.name not in written))

    def _arg(self, node: Node, position: int = 0) -> str:
        text = self.of(node.args[position])
        return f"({text})" if needs_brackets(node, position, slash=True) else text

    def _list(self, nodes: tuple[Node, ...], between: str = ", ") -> str:
        return between.join(map(self.of, nodes[:MAX_PIECES])) + "…" * (len(nodes) > MAX_PIECES)

    def _subscript(self, *nodes: Node) -> str:
        return _joined_subscript([self.of(node) for node in nodes])

    def _arithmetic(self, node: Any) -> str | None:
        op = node.op
        if op in SIGNS:
            sign = LOEWNER[op] if op in LOEWNER and not node.args[0].is_scalar else SIGNS[op]
            return f"{self._arg(node)} {sign} {self._arg(node, 1)}"
        if op in _MARKS:
            return self._arg(node) + _MARKS[op]
        match op:
            case "pi":
                return "π"
            case "neg":
                return "−" + self._arg(node)
            case "mul":
                return self._product(node)
            case "div":
                return f"{self._arg(node)}/{self._arg(node, 1)}"
            case "power":
                return self._arg(node) + _script(self.of(node.args[1]), _RAISED, "^")
            case "sqrt":
                return "√" + self._arg(node) if node.args[0].is_scalar else self._arg(node) + "^(1/2)"
            case "norm":
                return self.of(node.args[0]).join("||" if node.args[0].is_scalar else "‖‖")
            case "bracket":
                return self.of(node.args[0]).join(str(node.data))
        return None

    def _product(self, node: Term) -> str:
        left, right = self._arg(node), self._arg(node, 1)
        if needs_dot(node, slash=True):
            return f"{left}·{right}"
        last = node.args[0].args[1] if node.args[0].op == "mul" else node.args[0]
        apart = _is_word(node.args[1]) or _is_word(last) or (isinstance(last, Symbol) and "_" in str(last))
        return f"{left} {right}" if apart and not right.startswith("(") else left + right

    def _applied(self, node: Any) -> str | None:
        match node.op:
            case "grad" | "jacobian":
                return f"∂{self._arg(node)}/∂{self.of(node.args[1])}{'′' if node.op == 'jacobian' else ''}"
            case "hessian":
                return f"∂²{self._arg(node)}/∂{self.of(node.args[1])}∂{self.of(node.args[1])}′"
            case "apply" if node.data.name is None:
                return f"[{self.of(node.data.body)} at {self.of(node.data.parameter)} = {self.of(node.args[0])}]"
            case "apply":
                return f"{show_name(node.data)}({self._list(node.args)})"
        return None

    def _indexed(self, node: Any) -> str | None:
        args = node.args
        match node.op:
            case "identity":
                return "I" + self._subscript(args[0])
            case "ones":
                return "1" + self._subscript(args[0])
            case "zeros":
                return "0"
            case "member":
                return self._name(args[0], dict(zip(args[0].over, args[1:], strict=True)))
            case "stacked" | "block_diagonal":
                return (
                    f"[{self.of(args[0])}, a {'diagonal ' * (node.op != 'stacked')}block for each {self.of(args[1])}]"
                )
            case "entry" | "delete":
                return self._entry(node)
            case "sum" | "product":
                return f"{'Σ' if node.op == 'sum' else 'Π'}{self._subscript(args[1])} {self._arg(node)}"
            case "stack":
                return f"[{self.of(args[0])}, a {('row', 'column')[node.data]} for each {self.of(args[1])}]"
            case "block":
                return "[" + "; ".join(self._list(row) for row in block_rows(node)[:MAX_PIECES]) + "]"
        return None

    def _entry(self, node: Term) -> str:
        whole = self._arg(node)
        if not node.args[0].args and _ends_small(whole):
            whole = f"({whole})"
        if node.op == "delete":
            return f"{whole}₍₋{self._subscript(node.args[1])}₎"
        places = [self.of(position) for position in node.args[1:]]
        if len(places) == 1 and not node.is_scalar:
            places.insert(1 - node.data[0][0], "·")
        return whole + _joined_subscript(places)

    def _diagonal(self, stack: Node) -> str:
        entry, index = stack.args
        return f"diag({self.of(entry)}, {self.of(index)} = {self.of(index.low)}, …, {self.of(index.high)})"

    def _statement(self, node: Node) -> str | None:
        op, args = node.op, node.args
        match op:
            case "in_span":
                return f"{self.of(args[0])} is in the column space of {self.of(args[1])}"
            case "iid":
                return f"{self.of(args[0])} ~ {self.of(args[1])} independently"
            case "conditional":
                return f"{self.of(args[0])} | {self._list(args[2:])} ~ {self.of(args[1])}"
            case "independent":
                return f"{self._list(args[:-1])} and {self.of(args[-1])} are independent"
            case "all":
                return " and ".join(self._arg(node, position) for position in range(min(len(args), MAX_PIECES)))
            case "where":
                return f"{self._arg(node)} where {self.of(args[1])}"
            case "outcomes":
                return self.of(args[0])
            case "almost_surely":
                return f"{self._arg(node)}, almost surely"
            case "forall" | "every":
                return f"{self._arg(node, 1)} for every {self.of(args[0])}"
            case "minimises" | "maximises":
                return f"{self.of(args[0].args[0])} {op} {show_name(args[0].data)}"
        return None

    def _pieces(self, pieces: Pieces, values: tuple[Any, ...]) -> str:
        return re.sub(" +", " ", "".join(self._scripted(piece, values) for piece in pieces)).strip()

    def _scripted(self, piece: Piece, values: tuple[Any, ...]) -> str:
        text = self._piece(piece, values)
        below, above = self._pieces(piece.below, values), self._pieces(piece.above, values)
        if piece.kind == "relation":
            return f" {text}{above and _script(above, _LOWERED, '_')} "
        if below and piece.is_slot and _ends_small(text):
            text = f"({text})"
        if [each.kind for each in piece.below] == ["list"]:
            text += _joined_subscript(below.split(", "))
        elif below:
            text += _script(below, _LOWERED, "_")
        return text + (above and _script(above, _RAISED, "^")) + " " * (piece.kind == "big")

    def _piece(self, piece: Piece, values: tuple[Any, ...]) -> str:
        match piece.kind:
            case "slot":
                return self._slot(piece, values[int(piece.tex) - 1])
            case "list":
                return ", ".join(self._slot(piece, value) for value in values[int(piece.tex) - 1])
            case "name":
                return name_of(piece.tex).word
            case "fence":
                return self._pieces(piece.inside, values).join(piece.tex)
            case "operation":
                return f" {piece.plain} "
        return piece.plain + " " * (piece.tex in (",", ";"))

    def _slot(self, slot: Piece, value: Node | Function | str) -> str:
        if not isinstance(value, Node):
            return name_of(value).word if isinstance(value, str) else show_name(value)
        text = self.of(value)
        return f"({text})" if slot_needs_brackets(slot.place, value, slash=True) else text


def _joined_subscript(places: list[str]) -> str:
    return _script(("" if all(len(place) == 1 for place in places) else ",").join(places), _LOWERED, "_")


def _ends_small(text: str) -> bool:
    return "_" in text or text[-1] in _LOWERED.values()


def _is_word(term: Node) -> bool:
    """Whether it starts with several letters that are one name."""
    while term.op in ("transpose", "inv", "pinv", "power", "entry", "member"):
        term = term.args[0]
    if isinstance(term, Symbol):
        base = spelling(term.name).base
        return len(base) > 1 and base not in GREEK
    layout = layout_of(term)
    if isinstance(layout, Pattern):
        return is_call(layout.pieces) or layout.pieces[0].kind == "big"
    return term.op in ("apply", "sum", "product") or isinstance(layout, Named)
