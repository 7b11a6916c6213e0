"""The term that a reader would take a name for, when it is spelt with other names: X'X, σ², xᵢ or 0."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from itertools import groupby

from derive import manifest
from derive.terms.errors import UsageError
from derive.terms.families import Family, positions_of
from derive.terms.lexicon import declared, operator_words
from derive.terms.looks import Look, Sign, look, outline
from derive.terms.namespace import home_of
from derive.terms.nodes import Function, Symbol, Term, number
from derive.terms.notation import Infix
from derive.terms.operators import applied
from derive.terms.sizes import ONE, SCALAR, Shape
from derive.terms.substitute import substitute

Named = Symbol | Function

OPERATORS: dict[str, Callable[..., Term]] = {word: partial(applied, op) for word, op in operator_words().items()}
OPERATORS |= {"Tr": manifest.tr, "ln": manifest.log}  # as presets spell them
_CALLS = OPERATORS | {"E": manifest.E, "bb:E": manifest.E, "sqrt": manifest.sqrt}
_MARKS: dict[str, Callable[[Term], Term]] = dict.fromkeys(("'", r"\top", "T", "sans:T"), lambda term: term.T)
_MARKS |= {"-1": manifest.inv, "+": manifest.pinv, r"\dagger": manifest.pinv, "1/2": manifest.sqrt}
_MARKS["-1/2"] = lambda term: manifest.inv(manifest.sqrt(term))
_PRODUCTS = {"/": "div", r"\cdot": "mul", r"\times": "mul"} | {each.tex: op for op, each in declared(Infix).items()}


class _NoTermError(Exception):
    pass


def body_of(subject: Named) -> Term:
    return subject.body if isinstance(subject, Function) else subject


def hidden_indices(subject: Named) -> list[Symbol]:
    """The free indices behind a defined name or a function, which print as its subscripts."""
    return subject.body.indices if isinstance(subject, Function) or subject.kind == "defined" else []


def places(script: Look, count: int | None = None) -> list[Look]:
    """The positions in a subscript, such as ij, 12 or n−1,k; this many of them, if it can be read so."""
    between_commas = [tuple(run) for is_comma, run in groupby(script, lambda sign: sign.core == ",") if not is_comma]
    if len(between_commas) > 1 or count == 1:
        return between_commas
    letters = [part for sign in script for part in ([sign] if sign[3:] != ((),) * 4 else map(Sign, _parts(sign.core)))]
    return [(sign,) for sign in (script if len(script) == count else letters)]


def _parts(core: str) -> list[str]:
    return list(core) if core.isalnum() else [core]


class Reader:
    """Reads a look in terms of these names, each given with its free indices. `shape` sizes a bare I, 1 or 0."""

    def __init__(self, names: Iterable[tuple[Named, Look]], shape: Shape) -> None:
        single = [(subject, signs[0]) for subject, signs in names if len(signs) == 1]
        self._names = {outline((sign,)): subject for subject, sign in single}
        self._families = [(s, sign) for s, sign in single if isinstance(s, Symbol) and hidden_indices(s)]
        self._shape = shape

    def term(self, signs: Look) -> Term | None:
        """None unless every sign has a meaning, and the shapes fit."""
        try:
            term = self._sum(signs)
        except (_NoTermError, UsageError):
            return None
        return term if not term.fault and term.shape == self._shape else None

    def _sum(self, signs: Look) -> Term:
        cut = next((k for k in reversed(range(len(signs))) if signs[k].core in ("+", "-")), None)
        if cut is None:
            return self._product(list(signs))
        op, last = "add" if signs[cut].core == "+" else "sub", self._product(list(signs[cut + 1 :]))
        return Term(op, (self._sum(signs[:cut]), last)) if cut else last if op == "add" else -last

    def _product(self, signs: list[Sign]) -> Term:
        term = self._factor(signs)
        while signs:
            op = _PRODUCTS[signs.pop(0).core] if signs[0].core in _PRODUCTS else "mul"
            term = Term(op, (term, self._factor(signs)))
        return term

    def _factor(self, signs: list[Sign]) -> Term:
        if not signs:
            raise _NoTermError
        sign = signs.pop(0)
        known = self._names.get(outline((sign,)))
        call = known if isinstance(known, Function) else None if known else _CALLS.get(outline((sign,)))
        if call is None:
            return self._scripted(sign)
        if not signs or signs[0].core not in ("()", "[]", "{}"):
            return call(self._factor(signs))
        group = signs.pop(0)
        arguments = places(group.inside, 1)
        if len(arguments) != 1 and not (call is OPERATORS["Cov"] and len(arguments) == 2):
            raise _NoTermError
        return self._raised(call(*map(self._sum, arguments)), group.above)

    def _scripted(self, sign: Sign) -> Term:
        if isinstance(known := self._names.get(outline((sign,))), Symbol):
            return known
        if sign.above:
            starred = self._names.get(outline((sign._replace(below=()),)))
            if sign.below and isinstance(starred, Symbol):
                return self._lowered(starred, sign.below)
            return self._raised(self._scripted(sign._replace(above=())), sign.above)
        if not sign.below:
            return self._bare(sign)
        if member := self._member(sign):
            return member
        if sign.core in ("I", "1") and not sign.accents and sign.core not in self._names:
            return (manifest.I if sign.core == "I" else manifest.ones)(self._sum(sign.below))
        return self._lowered(self._scripted(sign._replace(below=())), sign.below)

    def _bare(self, sign: Sign) -> Term:
        rows, columns = self._shape
        if sign.accents or sign.font not in ("", "upright"):
            raise _NoTermError
        if sign.inside:
            return self._sum(sign.inside) if "|" not in sign.core else self._between_bars(sign)
        if sign.core == "0":
            return number(0) if self._shape == SCALAR else manifest.zeros(rows, columns)
        if sign.core == "1" and rows is not ONE and columns is ONE and sign.bold:
            return manifest.ones(rows)
        if sign.core.isdecimal():
            return number(int(sign.core[:100]))
        if sign.core in ("I", "π"):
            return manifest.pi if sign.core == "π" else manifest.I(rows)
        # Under an upright bold, the one name AB and the product of A and B are the same on the page.
        factors = [self._names.get(letter) for letter in sign.core]
        if (
            self._shape != SCALAR
            and len(factors) > 1
            and all(isinstance(f, Symbol) and not f.is_scalar for f in factors)
        ):
            return self._product(list(map(Sign, sign.core)))
        raise _NoTermError

    def _between_bars(self, sign: Sign) -> Term:
        inner = self._sum(sign.inside)
        return manifest.det(inner) if sign.core == "||" and not inner.is_scalar else manifest.norm(inner)

    def _raised(self, base: Term, script: Look) -> Term:
        if not script:
            return base
        text = outline(script)
        if text in ("0", "1") or script[0].core == "()" or (base.is_scalar and text in ("'", "+", r"\dagger")):
            raise _NoTermError  # θ⁰, x⁽¹⁾ and a′ are names of their own
        if text in _MARKS and text not in self._names:
            return _MARKS[text](base)
        if script[0].core == "'":
            return self._raised(base.T, script[1:])
        return base ** self._sum(script)

    def _lowered(self, whole: Term, script: Look) -> Term:
        if isinstance(whole, Family):
            return self._of_family(whole, script)
        if len(script) == 1 and script[0].core == "()" and script[0].inside[:1] == look("-"):
            return manifest.without_row(whole, self._sum(script[0].inside[1:]))
        count = sum(length is not ONE for length in whole.shape)
        at = [slice(None) if place == look(r"\cdot") else self._sum(place) for place in places(script, count)]
        if len(at) != count:
            raise _NoTermError
        # Taking an entry would fix how its axis is numbered, so this only asks.
        axes = [axis for axis, length in enumerate(whole.shape) if length is not ONE]
        picks = {axis: place for axis, place in zip(axes, at, strict=True) if isinstance(place, Term)}
        origins = {axis: home_of(whole).origins.get(whole.shape[axis], 1) for axis in picks}
        if not picks or any(_is_below(picks[axis], origins[axis]) for axis in picks):
            raise _NoTermError
        return Term("entry", (whole, *picks.values()), tuple(origins.items()))

    def _of_family(self, family: Family, script: Look) -> Term:
        member = family(*map(self._sum, places(script, len(family.over))))
        if member.fault or any((margin.number or 0) < 0 for margin in family.margins(positions_of(member))):
            raise _NoTermError
        return member

    def _member(self, sign: Sign) -> Term | None:
        """A name with free indices, at the positions in this subscript."""
        for family, own in self._families:
            slots = places(own.below)
            found = places(sign.below, len(slots))
            if outline((own._replace(below=()),)) != outline((sign._replace(below=()),)) or len(found) != len(slots):
                continue
            values: dict[Symbol, Term] = {}
            if all(self._fits(slot, place, family, values) for slot, place in zip(slots, found, strict=True)):
                # An index that the family binds changes places with the one that it would capture.
                bound = {k: i for i, k in values.items() if isinstance(k, Symbol) and k not in family.symbols}
                return substitute(family.body, {k: i for k, i in bound.items() if k.kind == "index"} | values)
        return None

    def _fits(self, slot: Look, place: Look, family: Symbol, values: dict[Symbol, Term]) -> bool:
        index = self._names.get(outline(slot))
        if not isinstance(index, Symbol) or index not in family.indices:
            return outline(slot) == outline(place)
        try:
            position = self._sum(place)
        except _NoTermError:
            return False
        first = index.low.size and index.low.size.number
        inside = position.size is not None and not _is_below(position, first or 0)
        return inside and values.setdefault(index, position) is position


def _is_below(position: Term, first: int) -> bool:
    return position.size is not None and position.size.number is not None and position.size.number < first
