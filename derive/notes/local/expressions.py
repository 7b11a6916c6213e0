"""Formulas as trees of operations. They have no shapes yet, so one can be read again beside any other.

op                          args                        text
name                        subscripts                  the letter, with its accents and any label above it
call                        a name, its arguments       a function of which nothing is known, with its punctuation
opaque                      the names in it             anything else that is not understood, as typed
                            or the sides of an event    "relation", and its signs
number, identity, ones      any sizes                   the digits
add, mul, neg, div, power, dot, transpose, inv, sqrt, norm, bars, entry
apply                       operands                    an operator of the language, such as "log" or "kron"
block                       rows, each a "row"
sum, product, stack         term, index, any limits     what stands below the sign, if that is no range
integral                    term, variables             its limits
moment                      terms, then a "given"       "mean", "var" or "cov"; the text of "given" names the law
derivative                  term, variable
limit                       term                        in probability, or in distribution if it is given a law
at                          term, variable, value
relation, all               sides, statements           the sign
dist                        term, a "law", a "given"    the text of "law" is its name
property                    a term                      a predicate of the language
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import cached_property

from derive.notes.memory.forms import Written
from derive.notes.syntax.grammar import NOWHERE, Place

ATOMS = ("name", "call", "opaque")
COUNTED = ("sum", "product", "stack")
BINDERS = (*COUNTED, "integral")
INDICES = frozenset("ijklmst")
SAMPLE_SIZES = frozenset("nNT")
PROBABILITIES = ("p", "P", "Pr", "bb:P")
_OPERANDS = dict.fromkeys((*BINDERS, "entry"), 1) | dict.fromkeys((*ATOMS, "identity", "ones", "number"), 0)


class Expr(Written):
    def __init__(self, op: str, args: Sequence[Expr] = (), text: str = "", place: Place = NOWHERE) -> None:
        self.op, self.args, self.text, self.place = op, tuple(args), text, place
        self.bold, self.is_atom = False, op in ATOMS
        # The arguments that are values, and not subscripts, limits or variables.
        self.operands = self.args[: _OPERANDS.get(op)]
        inner = ",".join([arg.key for arg in args])
        if op == "name":
            self.key: str = f"{text}_{{{inner}}}" if args else text
        else:
            self.key = f"{op}:{text}({inner})"

    def __repr__(self) -> str:
        return self.key

    def form(self, placed: bool) -> Hashable:
        return (self.key, self._fonts, self._places) if placed else (self.key, self._fonts)

    @cached_property
    def _fonts(self) -> str:
        return "-b"[self.bold] + "".join([arg._fonts for arg in self.args])

    @cached_property
    def _places(self) -> tuple[int, ...]:
        return (*self.place, *[end for arg in self.args for end in arg._places])

    def with_args(self, args: Sequence[Expr]) -> Expr:
        if tuple(args) == self.args:
            return self
        changed = Expr(self.op, args, self.text, self.place)
        changed.bold = self.bold
        return changed

    def with_arg(self, at: int, arg: Expr) -> Expr:
        return self.with_args((*self.args[:at], arg, *self.args[at + 1 :]))

    @cached_property
    def parts(self) -> tuple[Expr, ...]:
        """Itself and its operands, all the way down to the atoms."""
        return (self, *[part for arg in self.operands for part in arg.parts])

    @cached_property
    def atoms(self) -> tuple[Expr, ...]:
        """Each time that one occurs."""
        return tuple([part for part in self.parts if part.op in ATOMS])

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset([atom.key for atom in self.atoms])

    @cached_property
    def ops(self) -> frozenset[str]:
        return frozenset([part.op for part in self.parts])

    @cached_property
    def letters(self) -> frozenset[str]:
        """Every name that it may depend on: those in subscripts and in the arguments of unknown functions too."""
        found = frozenset[str]().union(*[arg.letters for arg in self.args])
        if self.op in COUNTED:
            return found - {self.args[1].key}
        return found | {self.key} if self.op == "name" else found

    @property
    def letter(self) -> str:
        """Of an atom, without its accents and labels."""
        name = self.args[0] if self.op == "call" else self
        return name.text.partition("^")[0].rpartition(":")[2] if name.op == "name" else ""

    @property
    def is_zero(self) -> bool:
        return self.op == "number" and not self.text.strip("0.")

    @property
    def terms(self) -> tuple[Expr, ...]:
        return self.args if self.op == "add" else (self,)

    @property
    def factors(self) -> tuple[Expr, ...]:
        return self.args if self.op == "mul" else (self,)

    def walk(self) -> Iterator[Expr]:
        yield self
        for arg in self.args:
            yield from arg.walk()

    def rewritten(self, change: Callable[[Expr], Expr | None]) -> Expr:
        """With each outermost part that `change` has an answer for replaced."""
        if (changed := change(self)) is not None:
            return changed
        count = len(self.operands)
        return self.with_args((*[arg.rewritten(change) for arg in self.args[:count]], *self.args[count:]))

    def substituted(self, values: Mapping[str, Expr]) -> Expr:
        """In subscripts and in the arguments of unknown functions too."""
        if self.key in values:
            return values[self.key]
        if self.letters.isdisjoint(values):
            return self
        if self.op in COUNTED:
            values = self._passing_its_index(values)
        args = [arg.substituted(values) for arg in self.args]
        return self.with_args(list(map(_with_shifts_joined, args)) if self.op == "name" else args)

    def _passing_its_index(self, values: Mapping[str, Expr]) -> dict[str, Expr]:
        """A sum runs over a new letter if its own is among those put into it."""
        index, inside = self.args[1].key, {key: value for key, value in values.items() if key in self.letters}
        brought = frozenset[str]().union(*[value.letters for value in inside.values()])
        if index in brought:
            inside[index] = name(min(INDICES - brought - {part.key for part in self.walk()}, default=f"{index}'"))
        return inside


def shift_of(subscript: Expr) -> tuple[Expr, int] | None:
    """The index and the number in t, t - 1 or t + 2."""
    if subscript.op != "add" or len(subscript.args) != 2:
        return (subscript, 0) if subscript.key in INDICES else None
    start, step = shift_of(subscript.args[0]), subscript.args[1]
    digits = step.args[0] if step.op == "neg" else step
    if start is None or digits.op != "number" or not digits.text.isdigit():
        return None
    return start[0], start[1] + int(digits.text) * (1 if digits is step else -1)


def _with_shifts_joined(subscript: Expr) -> Expr:
    if subscript.op != "add" or subscript.args[0].op != "add" or not (found := shift_of(subscript)):
        return subscript
    index, by = found
    return Expr("add", (index, number(by) if by > 0 else Expr("neg", [number(-by)]))) if by else index


def name(text: str, *subscripts: Expr) -> Expr:
    return Expr("name", subscripts, text)


def number(value: object) -> Expr:
    return Expr("number", (), str(value))


def spanning(parts: Sequence[Expr]) -> Place:
    places = [part.place for part in parts]
    return NOWHERE if NOWHERE in places else (min(places)[0], max(place[1] for place in places))


def joined(op: str, parts: Sequence[Expr]) -> Expr:
    """A sum or a product of any number of parts."""
    if not parts:
        return number(int(op == "mul"))
    return parts[0] if len(parts) == 1 else Expr(op, parts, place=spanning(parts))


def less(one: Expr, other: Expr) -> Expr:
    return Expr("add", (one, Expr("neg", [other])))


def squared(term: Expr) -> Expr:
    return Expr("power", (term, number(2)))


def relation(sign: str, left: Expr, right: Expr) -> Expr:
    return Expr("relation", (left, right), sign)


def moment(which: str, *terms: Expr, given: Expr | None = None) -> Expr:
    return Expr("moment", (*terms, given or Expr("given")), which)


def block(rows: Sequence[Sequence[Expr]]) -> Expr:
    return Expr("block", [Expr("row", row) for row in rows])
