"""Guesses what each letter of the notes is, from how it is used."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from derive.notes.inference import laws
from derive.notes.inference.claims import EQUALITIES
from derive.notes.inference.definitions import is_call, is_name
from derive.notes.inference.names import Names
from derive.notes.inference.scripts import is_transpose, stem
from derive.notes.syntax.clauses import Clause
from derive.notes.syntax.ellipses import places
from derive.notes.syntax.grammar import Syntax, flat
from derive.notes.syntax.operators import LAWS, OPERATORS
from derive.terms.nodes import Symbol
from derive.terms.spelling import ACCENTS

Axes = tuple[Hashable, Hashable]  # two unknown lengths, or the letter of a size, or 1
_RESERVED = frozenset(("I", "d", "e", "pi", "partial", "nabla", "chi", "bb:R", *OPERATORS, "cal:N", "N")) - {"V"}
_MOMENTS = frozenset(key for key, name in OPERATORS.items() if name in ("mean", "var", "cov")) - {"V"}


@dataclass
class Use:
    transposed: bool = False  # or bold: anything that only a vector or matrix is
    subscripts: int = 0  # the most indices that it carries
    random: bool = False
    defined: bool = False


def _used_as_numbers(parts: list[Syntax]) -> set[str]:
    """What stands in a fraction, under a root or a power, or before another factor."""
    numbers = {flat(arg) for part in parts if part.kind in ("frac", "sqrt") for arg in part.args}
    numbers |= {flat(part.args[0]) for part in parts if part.kind == "sup" and not is_transpose(part.args[1])}
    return numbers | {flat(arg) for part in parts if part.kind == "product" for arg in part.args[:-1]}


def _declared_name(key: str) -> str | None:
    """None if Python has no such name, or if it is an estimate or an average, which the notes should define."""
    *accents, rest = key.split(":")
    base, *below = rest.split("_")
    name = "_".join([base, *accents, *below])
    return name if name.isidentifier() and set(accents) <= set(ACCENTS) - {"hat", "bar"} else None


def _kind(name: str, order: int, *, random: bool) -> str:
    if random and order < 2:
        return "random"
    return "positive" if (name.partition("_")[0], order) == ("sigma", 0) else ("scalar", "vector", "matrix")[order]


class Guesses:
    def __init__(self, found: list[Clause], outer: Names | None = None) -> None:
        """With `outer`, these are the letters of one cited rule: each is taken to be as general as it could be."""
        self._outer = outer
        self.uses: dict[str, Use] = {}
        self.sizes: list[str] = []
        self.indices: dict[str, tuple[str, str]] = {}
        self._same: dict[Hashable, Hashable] = {}
        chains = [clause for clause in found if clause.relations]
        for clause in chains:
            self._note_sizes(clause)
        for clause in chains:
            self._note_uses(clause)
        # Once β is known to carry an index, β_0 is one of its entries.
        self.uses = {key: use for key, use in self.uses.items() if not self._is_entry(key)}
        self.sizes += [
            key for key in ("n", "m", "p") if key in self.uses and not self.order(key) and key not in self.sizes
        ]
        self.uses = {key: use for key, use in self.uses.items() if key not in self.sizes}
        if outer:
            self._generalise([part for clause in chains for side in clause.sides for part in side.syntax.walk()], outer)
        for clause in chains:
            self._match_lengths(clause)

    def _generalise(self, parts: list[Syntax], outer: Names) -> None:
        numbers = _used_as_numbers(parts)
        moments = [part for part in parts if part.kind == "product" and any(arg.text in _MOMENTS for arg in part.args)]
        averaged = {inner.text for part in moments for inner in part.walk()}
        arrays = any(self.order(key) for key in self.uses)
        for key, use in self.uses.items():
            known = [each for each in outer.find(key) if isinstance(each, Symbol)]
            use.transposed |= (arrays and key not in numbers) or any(not each.is_scalar for each in known)
            use.random |= (
                not use.defined and key in averaged and (key in "XYZxyz" or any(each.random for each in known))
            )

    def _is_entry(self, key: str) -> bool:
        whole, _, position = key.partition("_")
        numbered = position.isdigit() or position in self.sizes
        return numbered and self.uses.get(whole, Use()).subscripts > 0

    def _size(self, syntax: Syntax) -> None:
        self.sizes += [
            p.text for p in syntax.walk() if p.kind == "name" and len(p.text) == 1 and p.text not in self.sizes
        ]

    def _note_sizes(self, clause: Clause) -> None:
        first, last = clause.sides[0].syntax, clause.sides[-1].syntax
        if first.kind == "name" and last.kind == "list" and last.args[0].kind == "number":
            self.indices.setdefault(first.text, (last.args[0].text, flat(last.args[-1])))
            self._size(last.args[-1])
        for part in (part for side in clause.sides for part in side.syntax.walk()):
            if part.kind == "big" and part.args[0].kind == "relation" and part.args[1].kind != "blank":
                letter, low = part.args[0].args
                self.indices.setdefault(flat(letter), (flat(low), flat(part.args[1])))
                self._size(part.args[1])
            elif (part.kind, part.args[:1] and part.args[0].text) in (("sub", "I"), ("sub", "1"), ("sup", "bb:R")):
                self._size(part.args[1])

    def _note_uses(self, clause: Clause) -> None:
        for at, side in enumerate(clause.sides):
            sign = clause.relations[at].text if at < len(clause.relations) else ""
            syntax = side.syntax
            if is_call(syntax) and not at and sign in EQUALITIES:
                self.uses.setdefault(flat(syntax.factors[0]), Use(defined=True))
            self._visit(syntax.factors[-1] if laws.is_law(syntax) and len(syntax.factors) > 1 else syntax)
            if is_name(syntax) and (use := self.uses.get(self._key(syntax))):
                use.random |= sign in ("sim", "iid") and not use.defined
                use.defined |= not at and sign in EQUALITIES and not use.random and self._is_formula(clause, syntax)

    def _is_formula(self, clause: Clause, name: Syntax) -> bool:
        """Whether the name is set equal to more than a number or another letter."""
        return ":" in flat(name) or any(not is_name(side.syntax) and side.syntax.args for side in clause.sides[1:])

    def _key(self, syntax: Syntax) -> str:
        """The name under any powers and positions."""
        while syntax.kind == "sup" or (syntax.kind == "sub" and self._positions(syntax)):
            syntax = syntax.args[0]
        return flat(syntax)

    def _positions(self, syntax: Syntax) -> int:
        parts = places(syntax.args[1])
        indexed = any(part.text in (*self.indices, "i", "j") for part in parts)
        known = self.uses.get(flat(syntax.args[0]), Use()).subscripts
        return (
            len(parts) if indexed or (known and all(p.kind == "number" or p.text in self.sizes for p in parts)) else 0
        )

    def _visit(self, syntax: Syntax) -> None:
        name = stem(syntax)
        if name.kind != "name":
            factors = syntax.args if syntax.kind not in ("big", "sub", "sup") else syntax.args[: syntax.kind != "big"]
            for before, part in zip((syntax, *factors), factors, strict=False):
                self._visit(part)
                inner = part.args[0] if part.kind == "group" else part
                if before.text in _MOMENTS and before.kind == "name":
                    for item in filter(is_name, inner.items):
                        use = self.uses.get(self._key(item), Use())
                        use.random = not use.defined
            return
        key = self._key(syntax)
        if name.text in _RESERVED or key in self.sizes or key in self.indices or (name.upright and name.text in LAWS):
            return
        use = self.uses.setdefault(key, Use())
        use.transposed |= name.bold
        while syntax.kind in ("sub", "sup") and flat(syntax) != key:
            use.transposed |= syntax.kind == "sup" and is_transpose(syntax.args[1])
            use.subscripts = max(use.subscripts, self._positions(syntax) if syntax.kind == "sub" else 0)
            syntax = syntax.args[0]

    def order(self, key: str) -> int:
        """0 for a scalar, 1 for a vector, 2 for a matrix."""
        use, letter = self.uses[key], key.rpartition(":")[2].partition("_")[0]
        if use.subscripts and not (letter == "X" and use.transposed and not use.random):
            return min(use.subscripts, 2)
        if letter[:1].isupper() and (len(letter) == 1 or letter[1].islower()):
            return 1 if use.random or letter in ("Y", "Z") else 2
        noise = use.random and "X" in self.uses
        return int(noise or use.transposed or self.find((key, 0)) != (key, 0) or key in ("beta", "y", "mu"))

    def declarations(self) -> Iterator[tuple[str, str, list[str]]]:
        """Each name, the word for its kind, and its sizes."""
        spare = (letter for letter in "npmkqrstuvw" if letter not in (*self.sizes, *self.uses, *self.indices))
        letters: dict[Hashable, str] = {}
        symbols = []
        for key, use in self.uses.items():
            name, is_data = _declared_name(key), self._is_data(key)
            if name is None or (use.defined and not is_data):
                continue
            lengths = [self.find((key, axis)) for axis in range(self.order(key))]
            for length in lengths:
                if not isinstance(length, str) and length not in letters:
                    letters[length] = next(spare, "n")
            sizes = [letters.get(length, str(length)) for length in lengths]
            symbols.append((name, _kind(name, len(sizes), random=use.random or is_data), sizes))
        yield from ((size, "size", []) for size in dict.fromkeys([*self.sizes, *letters.values()]))
        yield from ((index, "index", [*ends]) for index, ends in self.indices.items() if index.isidentifier())
        yield from symbols

    def _is_data(self, key: str) -> bool:
        return not self._outer and key in ("y", "Y") and any(use.random for use in self.uses.values())

    def find(self, length: Hashable) -> Hashable:
        while length in self._same:
            length = self._same[length]
        return length

    def _unite(self, first: Hashable, second: Hashable) -> None:
        # A length with a letter of its own keeps it.
        unknown, other = sorted((self.find(first), self.find(second)), key=lambda each: not isinstance(each, tuple))
        if unknown != other and isinstance(unknown, tuple) and other != 1:
            self._same[unknown] = other

    def _agree(self, shapes: list[Axes | None]) -> Axes | None:
        known = [shape for shape in shapes if shape]
        for shape in known[1:]:
            for axis in (0, 1):
                self._unite(shape[axis], known[0][axis])
        return known[0] if known else None

    def _match_lengths(self, clause: Clause) -> None:
        shapes: list[Axes | None] = []
        for side in clause.sides:
            syntax = side.syntax
            if syntax.kind == "sup" and syntax.args[0].text == "bb:R":
                lengths = [flat(part) for part in syntax.args[1].factors if part.kind != "sign"]
                shapes.append((lengths[0], (*lengths, 1)[1]) if lengths else None)
            elif laws.is_law(syntax) and len(parameters := syntax.factors[-1].args[0].items) == 2:
                mean, variance = map(self._axes, parameters)
                shapes += [mean, variance and (variance[0], 1), variance and (variance[1], 1)]
            else:
                shapes.append(self._axes(syntax))
        self._agree(shapes)

    def _axes(self, syntax: Syntax) -> Axes | None:
        """None for a scalar, and for what is not understood."""
        kind, args = syntax.kind, syntax.args
        if kind in ("name", "sub") and flat(syntax) in self.uses:
            key = flat(syntax)
            return [None, ((key, 0), 1), ((key, 0), (key, 1))][self.order(key)]
        if kind == "sub" and args[0].text == "I":
            return flat(places(args[1])[0]), flat(places(args[1])[0])
        if kind == "sub":
            for length, part in zip(self._axes(args[0]) or (), places(args[1]), strict=False):
                low, high = self.indices.get(part.text, ("", ""))
                self._unite(length, {"1": high, "0": f"{high}+1"}.get(low, length))
            return None
        shapes = [self._axes(arg) for arg in args]
        if kind == "sup":
            inner = shapes[0]
            if inner and not is_transpose(args[1]):
                self._unite(*inner)
            return inner and (inner[::-1] if is_transpose(args[1]) else inner)
        if kind in ("group", "minus", "sum"):
            return self._agree(shapes)
        if kind != "product" or any(OPERATORS.get(arg.text, "mean") != "mean" for arg in args):
            return None
        return self._multiplied(shapes)

    def _multiplied(self, shapes: list[Axes | None]) -> Axes | None:
        total = None
        for shape in filter(None, shapes):
            if total:
                self._unite(total[1], shape[0])
            total = (total[0], shape[1]) if total else shape
            total = None if total == (1, 1) else total
        return total
