"""What the notes have stated so far, and how long each statement lasts."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from itertools import chain
from operator import attrgetter

from derive.notes.local.expressions import Expr, name, shift_of
from derive.notes.memory.forms import Forms, Stated

MAX_FACTS = 400
_DENSITIES = ("p", "f", "q", "P", "pi")


@dataclass(eq=False)
class Fact(Stated):
    statement: Expr
    line: int
    defines: Expr | None = None
    bodies: list[Expr] = field(default_factory=list)  # of a definition: as first written, and as last worked out
    section: int = 0
    depth: int = 0  # of the blocks around it
    thought: int | None = None  # the sentence that it ends with, if it does
    lasting: bool = False  # it outlives its section
    supposed: bool = False
    in_a_case: bool = False  # its sentence names one, as in "under the null"
    checked: bool = False
    ahead: bool = False  # the sentence of the step gives it later
    rests_on: frozenset[Fact] = frozenset()

    def content(self) -> Sequence[object]:
        """All that the search for a proof may read of it."""
        return *_settled(self), bool(self.rests_on), self.bodies

    @cached_property
    def digest(self) -> int:
        """Of all but its extent and its bodies, which alone may change once it has been stated."""
        return hash((Forms(placed=False).of(_settled(self)), *sorted(each.digest for each in self.rests_on)))


_OF_ITS_EXTENT = ("line", "section", "depth", "thought")
_settled = attrgetter(*(each.name for each in fields(Fact) if each.name not in (*_OF_ITS_EXTENT, "bodies", "rests_on")))


def is_log_of_function(expr: Expr) -> bool:
    return expr.op == "apply" and expr.text == "log" and expr.args[0].op == "call"


def is_definable(expr: Expr) -> bool:
    """A name, a function or its logarithm, or a square such as s²."""
    if is_log_of_function(expr):
        return is_definable(expr.args[0])
    squared = expr.op == "power" and expr.args[1].text == "2"
    head = expr.args[0] if squared or expr.op == "call" else expr
    return head.op == "name" and head.text not in ("_", "^")


def as_definition(statement: Expr) -> tuple[Expr, Expr] | None:
    """The name and the body, if it has that form. μ = E(x_i) says more: that all the x_i have one mean."""
    if statement.op != "relation" or statement.text != "eq":
        return None
    left, right = statement.args
    if left.op == "transpose":
        left, right = left.args[0], Expr("transpose", [right])
    general = right.op == "moment" and left.op != "call" and not right.letters.isdisjoint({"i", "t"} - left.letters)
    general |= left.op == "call" and all(_has_event(side) for side in (left, right))
    return (
        (left, right)
        if is_definable(left) and not (general or left.keys & (right.keys | _letters_used(right)))
        else None
    )


def _letters_used(expr: Expr) -> frozenset[str]:
    """The potential outcome Y(1) is not made of Y."""
    outcomes = {atom.args[0].key for atom in expr.atoms if atom.op == "call" and atom.args[-1].op == "number"}
    return expr.letters - outcomes


def _has_event(expr: Expr) -> bool:
    events = (arg.text.split() for atom in expr.atoms for arg in atom.args if arg.op == "opaque")
    return any(words[0] == "relation" and "eq" not in words for words in events if words)


def _heading(expr: Expr) -> str:
    """What a definition is filed under."""
    if is_log_of_function(expr):
        return f"log {_heading(expr.args[0])}"
    head = expr.args[0] if expr.op in ("call", "power") else expr
    return head.text


class Facts:
    def __init__(self, sample_sizes: Mapping[str, Expr]) -> None:
        self.sample_sizes = sample_sizes
        self._of_sizes = hash(repr(sample_sizes))
        self.hypotheses: list[Fact] = []
        self._definitions: dict[str, list[Fact]] = {}
        self._passing = False  # some may end with their sentence

    def digest(self) -> int:
        definitions = list(chain.from_iterable(self._definitions.values()))
        bodies = [[body.form(placed=False) for body in fact.bodies] for fact in definitions]
        return hash((self._of_sizes, *[fact.digest for fact in self.hypotheses + definitions], *map(tuple, bodies)))

    def hide(self, left: Expr, at: Fact) -> Fact:
        """The name has a new meaning, which has not been read so far."""
        self.add(fact := replace(at, defines=left, bodies=[], lasting=at.thought is None))
        return fact

    def end_sentence(self) -> None:
        if self._passing:
            self._passing = False
            self.end(lambda fact: fact.thought is not None)

    @contextmanager
    def borrowing(self, facts: list[Fact]) -> Iterator[None]:
        for fact in facts:
            self.add(fact)
        try:
            yield
        finally:
            self.hypotheses = [fact for fact in self.hypotheses if fact not in facts]
            for key in {_heading(fact.defines) for fact in facts if fact.defines} & self._definitions.keys():
                self._definitions[key] = [fact for fact in self._definitions[key] if fact not in facts]

    def move_out(self, depth: int) -> None:
        """What outlives a block belongs to the one around it."""
        for fact in chain(self.hypotheses, *self._definitions.values()):
            fact.depth = min(fact.depth, depth)

    def add(self, fact: Fact) -> None:
        self._passing |= fact.thought is not None
        if fact.defines is None:
            self.hypotheses = [*self.hypotheses[-MAX_FACTS:], fact]
        else:
            if fact.defines.op == "call" and not (fact.checked or fact.ahead):
                self._definitions.pop(f"log {_heading(fact.defines)}", None)
            self._definitions.setdefault(_heading(fact.defines), []).append(fact)

    def end(self, is_over: Callable[[Fact], bool]) -> None:
        def stands(fact: Fact) -> bool:
            return not is_over(fact) and not any(is_over(each) for each in fact.rests_on if not each.ahead)

        self.hypotheses = list(filter(stands, self.hypotheses))
        self._definitions = {
            key: kept for key, facts in self._definitions.items() if (kept := list(filter(stands, facts)))
        }

    def definition(self, expr: Expr) -> Fact | None:
        """The one that has this very left side."""
        facts = self._definitions.get(_heading(expr), ())
        return next((fact for fact in reversed(facts) if fact.defines and fact.defines.key == expr.key), None)

    def function(self, expr: Expr) -> Fact | None:
        """The function that has this name, or this call's."""
        head = expr.args[0] if expr.op == "call" else expr
        calls = (
            fact
            for fact in reversed(self._definitions.get(head.text, ()))
            if fact.defines and fact.defines.op == "call" and fact.bodies
        )
        return next(
            (
                fact
                for fact in calls
                if fact.defines and fact.defines.args[0].key == head.key and _parameters(fact.defines)
            ),
            None,
        )

    def meanings(self, expr: Expr) -> Iterator[tuple[Fact, dict[str, Expr]]]:
        """Definitions of it, the latest first, each with what to put for its parameters or indices."""
        for fact in reversed(self._definitions.get(_heading(expr), ())) if is_definable(expr) else ():
            assert fact.defines
            if not fact.bodies and fact.defines.key == expr.key:
                return
            if fact.bodies and (values := _matched(fact.defines, expr, fact.bodies[-1])) is not None:
                yield fact, values


def _parameters(call: Expr) -> bool:
    return all(is_definable(each) and each.op != "call" for each in call.args[1:])


def _matched(left: Expr, expr: Expr, body: Expr) -> dict[str, Expr] | None:
    if left.key == expr.key:
        return {}
    if is_log_of_function(left) and is_log_of_function(expr):
        return _matched(left.args[0], expr.args[0], body)
    if expr.op == "call" and left.key == expr.args[0].key:
        return {} if all(each.key in body.keys for each in expr.args[1:]) else None
    if left.op == "call" and expr.key == left.args[0].key:
        return {} if len(expr.letter) > 1 and expr.letter.isupper() else None
    if (left.op, left.text, len(left.args)) != (expr.op, expr.text, len(expr.args)) or left.op == "power":
        return None
    pairs = [(old, new) for old, new in zip(left.args, expr.args, strict=True) if old.key != new.key]
    if left.op == "name":
        general = all(
            old.key in "ijt" and old.key in body.letters and (shift_of(new) or new.op == "number") for old, new in pairs
        )
        return {old.key: new for old, new in pairs} if general else None
    if (
        left.args[0].key != expr.args[0].key
        or not _parameters(left)
        or not all(_can_vary(*pair, left, body) for pair in pairs)
    ):
        return None
    return {old.key: new for old, new in pairs}


def _can_vary(parameter: Expr, value: Expr, call: Expr, body: Expr) -> bool:
    """Whether the body shows all that depends on the parameter. p(x) and p(y) are two densities."""
    if call.letter in _DENSITIES and value.op == "name" and value.letter != parameter.letter:
        return False
    letter = parameter.atoms[0]
    rest = body.substituted({parameter.key: name("#")})
    kin = (part for part in rest.walk() if part.op == "name" and part.text.lower() == letter.text.lower())
    others = {each.key for each in call.args[1:]} - {parameter.key}
    return "#" in rest.letters and all(part.key in others for part in kin)
