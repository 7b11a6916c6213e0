"""The names that the notes define. They are collected first, so that one can be used before its definition."""

from __future__ import annotations

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Container, Iterator
from dataclasses import replace
from operator import attrgetter
from typing import NamedTuple

from derive.check.scope import FIRST_TRY, Scope
from derive.notes.inference import calls
from derive.notes.inference.claims import EQUALITIES
from derive.notes.inference.names import GeneralEntry, Mapping, Names, key_of, shown
from derive.notes.inference.reader import Reading
from derive.notes.inference.readings import SideReader
from derive.notes.syntax.clauses import Clause, Side
from derive.notes.syntax.ellipses import places
from derive.notes.syntax.grammar import Syntax, flat, is_transpose, stem
from derive.notes.syntax.operators import LAWS, OPERATORS
from derive.notes.syntax.tokens import Unread
from derive.subjects.functions.syntax import sigmoid
from derive.terms.errors import UsageError
from derive.terms.nodes import Symbol, Term
from derive.terms.statements import Eq, Statement

MAX_CANDIDATES = 8  # equations tried for one name
MAX_PENDING = 12  # definitions that wait on each other
NEAR = 4  # formulas: a definition further ahead than this may be of another use of the letter
_LATER = "{} is defined only much later"
_FORMULA = attrgetter("formula")


class Candidate(NamedTuple):
    formula: int
    binding: bool  # the words before it may give the name a new meaning
    name: Syntax
    bodies: list[tuple[Side, int | None]]  # each with the position of the sign between it and the name, if they touch
    since: int = 0  # the first formula that can see it


def is_name(syntax: Syntax) -> bool:
    """Whether it could be one symbol: a letter with accents and subscripts, starred or squared."""
    if syntax.kind == "sup":
        script = syntax.args[1]
        marked = flat(script) in ("2", "*") or script.kind in ("group", "opaque", "range") or script.upright
        return marked and not is_transpose(script) and is_name(syntax.args[0])
    return is_name(syntax.args[0]) if syntax.kind == "sub" else syntax.kind == "name"


def is_call(syntax: Syntax) -> bool:
    """Whether it could be a function at its own parameters."""
    head, *rest = syntax.factors
    if len(rest) != 1 or rest[0].kind != "group" or not is_name(head) or stem(head).text in (*OPERATORS, "tanh"):
        return False
    return all(map(is_name, calls.arguments(rest[0])))


def _equal_sides(clause: Clause, at: int, *, numbers: bool) -> list[tuple[Side, int | None]]:
    """The sides that only equalities part from this one: those after it, then those before."""
    signs = [sign.text in EQUALITIES for sign in clause.relations]
    last = next((k for k in range(at, len(signs)) if not signs[k]), len(signs))
    first = next((k + 1 for k in reversed(range(at)) if not signs[k]), 0)
    order = [*range(at + 1, last + 1), *reversed(range(first, at))]
    return [
        (clause.sides[k], clause.relations[min(k, at)].at if abs(k - at) == 1 else None)
        for k in order
        if numbers or clause.sides[k].syntax.kind != "number"
    ]


def _is_logistic(body: Term, parameters: tuple[Term, ...]) -> bool:
    return len(parameters) == 1 and Scope().proves(Eq(body, sigmoid(parameters[0])), budget=FIRST_TRY)


class Definitions:
    def __init__(self, names: Names, disputed: Container[int]) -> None:
        """The `disputed` formulas define a name only if no other does."""
        self.names, names.upcoming, self._disputed = names, self.upcoming, disputed
        self._sites: dict[int, tuple[str, str]] = {}  # each sign that made a definition, with its key and its name
        self.now = 0
        self.earlier: set[Symbol] = set()  # defined before the last heading
        self._candidates: dict[str, list[Candidate]] = defaultdict(list)
        self._solutions: dict[str, list[Candidate]] = defaultdict(list)  # the ends of chains of ⇔
        self._pending: list[str] = []
        self._failed: set[str] = set()

    def new_part(self) -> None:
        """A heading has come, so that a letter defined before it may be taken for something else."""
        self.earlier = {each for each in self.names.own.values() if isinstance(each, Symbol)}

    def move_to(self, formula: int) -> None:
        self.now = formula
        self._failed.clear()

    def collect(self, formula: int, found: list[Clause], passing: bool, binding: bool, since: int = 0) -> None:
        """`passing` says that the formula may only name a case, such as `k = 0`. It is hidden before `since`."""
        arrows = {clause.arrow.text for clause in found if clause.arrow}
        for clause in found:
            if clause.label or not any(sign.text in EQUALITIES for sign in clause.relations):
                continue
            for at, side in enumerate(clause.sides):
                keys, table = self._keys(side.syntax), self._candidates
                if keys and arrows and ":" not in keys[0]:
                    if arrows != {"iff"} or clause is not found[-1] or at:
                        continue
                    table = self._solutions
                bodies = _equal_sides(clause, at, numbers=not passing) if keys else []
                for key in keys if bodies else []:
                    insort(table[key], Candidate(formula, binding, side.syntax, bodies, since), key=_FORMULA)

    def made_at(self, sign: int) -> tuple[str, str] | None:
        """The key and the name that this sign defined, if any. The reader has now reached its definition."""
        key, name = self._sites.pop(sign, ("", None))
        for symbol in self.names.find(key):
            if isinstance(symbol, Symbol) and self.names.doubts.get(symbol) == _LATER.format(name):
                del self.names.doubts[symbol]
        return None if name is None else (key, name)

    def is_ahead(self, symbol: Symbol) -> bool:
        """Whether the reader has yet to reach its definition."""
        return any(symbol in self.names.find(key) for key, _ in self._sites.values())

    def offer(self, found: list[Clause]) -> None:
        """Clauses that may define anything, here: those of a directive, or of a rule in its own scope."""
        self.collect(self.now, [replace(clause, arrow=None) for clause in found], passing=False, binding=True)
        self._failed.clear()

    def _keys(self, syntax: Syntax) -> list[str]:
        if is_call(syntax):
            head, group = syntax.factors
            if stem(head).text in LAWS and len(calls.arguments(group)) == 3:
                return []
            return [key_of(head) + key_of(group), f"{key_of(head)}({len(calls.arguments(group))})"]
        if not is_name(syntax) or stem(syntax).text == "I" or (syntax.text in OPERATORS and syntax.upright):
            return []
        if indices := self._indices(syntax):
            return [key_of(syntax.args[0]) + "_#" * len(indices)]
        return [key_of(syntax)]

    def _indices(self, syntax: Syntax) -> tuple[str, ...]:
        parts = places(syntax.args[1]) if syntax.kind == "sub" else ()
        letters = tuple(part.text for part in parts if part.kind == "name")
        general = all(self.names.declared_index(letter) or letter in ("i", "j") for letter in letters)
        return letters if general and len(set(letters)) == len(parts) else ()

    def restated_next(self, syntax: Syntax) -> Iterator[Statement]:
        """What the next formulas set its defined names equal to, as in "where P = ..."."""
        for key in dict.fromkeys(key_of(part) for part in syntax.walk() if is_name(part)):
            candidates = self._candidates.get(key, [])
            start = bisect_left(candidates, self.now + 1, key=_FORMULA)
            for candidate in candidates[start : start + 1]:
                if candidate.binding and candidate.formula < self.now + NEAR:
                    old, new = self._reading(candidate.name), self._reading(candidate.bodies[0][0].syntax)
                    if old and new and getattr(old.terms[0], "kind", "") == "defined":
                        yield Eq(old.terms[0], new.terms[0])

    def upcoming(self, key: str) -> None:
        candidates = self._candidates.get(key) or self._solutions.get(key)
        if not candidates or key in self._failed or key in self._pending or len(self._pending) >= MAX_PENDING:
            return
        start = bisect_left(candidates, self.now, key=_FORMULA)
        self._pending.append(key)
        try:
            visible = [each for each in candidates[start : start + MAX_CANDIDATES] if each.since <= self.now]
            visible.sort(key=lambda each: each.formula in self._disputed)
            if not any(self._define(key, candidate) for candidate in visible):
                self._failed.add(key)
        finally:
            self._pending.pop()
        if key not in self._failed and not self._pending:
            self._failed.clear()

    def _define(self, key: str, candidate: Candidate) -> bool:
        name = candidate.name
        mapping = is_call(name) and key.endswith(f"({len(calls.arguments(name.factors[1]))})")
        parameters = self._parameters(name, mapping) if is_call(name) else ()
        if parameters is None or not (best := self._best_body(key, candidate, parameters, mapping)):
            return False
        (terms, doubt), side, sign = best
        if key == "sigma(1)" and _is_logistic(terms[0], parameters):
            return False  # it has that meaning already
        if len(terms) > 1:
            doubt = doubt or f"the definition of {shown(key)} can be read in several ways"
        if candidate.formula > self.now + NEAR and not mapping and self._pending == [key] and len(key) == 1:
            doubt = doubt or _LATER.format(shown(key))
        if is_call(name) and stem(name.factors[0]).text in calls.DENSITIES:
            doubt = calls.HAS_DENSITY
        if mapping:
            self.names.bind(key, Mapping(parameters, terms[0], doubt))
        elif key.endswith("_#"):
            self.names.bind(key, GeneralEntry(self._indices(name), side.syntax))
        else:
            self.names.define(key, terms[0], doubt)
        if sign is not None:
            self._sites[sign] = key, shown(flat(name))
        return True

    def _parameters(self, call: Syntax, mapping: bool) -> tuple[Term, ...] | None:
        """None if what is in its brackets is not of the kind asked for: parameters for a `mapping`, or else a label."""
        head, group = call.factors
        values = [self._reading(each) for each in calls.arguments(group)]
        # The m of MLL(m) is only a label, and so is what an estimated variance is of.
        label = not all(values) or stem(head).text.rpartition(":")[2] in OPERATORS
        if label == mapping or (label and self.names.find(flat(head))):
            return None
        parameters = tuple(value.terms[0] for value in values if value and mapping)
        # In q := σ(η), where η is a defined name, the function is used and not defined.
        is_known = stem(head).text in ("sigma", "sigmoid")
        return None if is_known and any(getattr(each, "kind", "") == "defined" for each in parameters) else parameters

    def _best_body(
        self, key: str, candidate: Candidate, parameters: tuple[Term, ...], mapping: bool
    ) -> tuple[Reading, Side, int | None] | None:
        """The first that is read. A function is best defined by one that shows its parameters."""
        first = None
        for side, sign in candidate.bodies:
            if not (reading := self._reading(side.syntax, side.doubt)):
                continue
            if not all(each.symbols <= reading.terms[0].symbols for each in parameters):
                reading = reading._replace(doubt=f"{shown(key)} may depend on more than it shows")
            if not (mapping and reading.doubt):
                return reading, side, sign
            first = first or (reading, side, sign)
        return first

    def _reading(self, syntax: Syntax, doubt: str | None = None) -> Reading | None:
        try:
            reading = SideReader(self.names).side(syntax, doubt)
        except (Unread, UsageError):
            return None
        return None if reading.terms[0].fault else reading
