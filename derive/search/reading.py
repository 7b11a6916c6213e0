"""Reading a polynomial back as a term, for messages and for `simplest`."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from operator import mul

from derive.kernel.letters import is_generic, place, size_at, unit
from derive.kernel.polynomials import Key, Letter, Poly, Rational, factored, flipped, heft, spelled
from derive.subjects.blocks.syntax import ones, without_row
from derive.subjects.moments.syntax import Cov, E, Var
from derive.subjects.powers.syntax import pi
from derive.subjects.sums.syntax import Sum, diag, dots
from derive.terms.namespace import home_of
from derive.terms.nodes import Node, Symbol, Term, number, size_term, walk
from derive.terms.operators import I, inv, pinv, tr, zeros
from derive.terms.sizes import ONE, Size


def terms_of(polys: Sequence[Poly], invertible: frozenset[Letter], written: Node) -> list[Term]:
    """In the indices of `written`. `invertible` holds the inverse letters whose arguments have an inverse."""
    return list(map(_Reader(invertible, written).poly, polys))


class _Reader:
    def __init__(self, invertible: frozenset[Letter], written: Node) -> None:
        self.invertible, self.written = invertible, written
        self.indices: dict[Symbol, Symbol] = {}

    def index(self, point: Symbol) -> Symbol:
        """The author's index for one of the kernel's points, which it hands out to the free indices first."""
        if point not in self.indices:
            known = (*self.written.indices, *walk(self.written, unfold=True), *home_of(self.written).names.values())
            alike = [s for s in dict.fromkeys(known) if isinstance(s, Symbol) and s.kind == "index"]
            alike = [index for index in alike if index.count is point.count]
            own = alike["ijklm".find(point.name) :] if is_generic(point) else [s for s in alike if s.name == point.name]
            self.indices[point] = next((s for s in (*own, *alike) if s not in self.indices.values()), point)
        return self.indices[point]

    def size(self, size: Size) -> Term:
        points = sorted((symbol for symbol in size.symbols if symbol.kind == "index"), key=lambda point: point.serial)
        indices = zip(points, map(self.index, points), strict=True)
        return size_term(size_at(size, {point: place(i) - (i.high.size or 0) + i.count for point, i in indices}))

    def poly(self, poly: Poly) -> Term:
        if not poly:
            return number(0) if poly.is_scalar else zeros(*map(size_term, poly.shape))
        scale, core = factored(poly)
        ((key, c),) = scale.terms.items()
        if len(poly.terms) > 1 and (key[0] or abs(c) != 1) and all(x.denominator == 1 for x in core.terms.values()):
            return self.signed(c, self.term(key, max(c, -c), ONE, self.poly(core)))
        total = None
        for key, c in sorted(poly.terms.items(), key=lambda item: (item[1] < 0, heft(item[0]))):
            part = self.term(key, max(c, -c), poly.shape[0])
            total = self.signed(c, part) if total is None else total + part if c > 0 else total - part
        assert total is not None
        return total

    @staticmethod
    def signed(c: Rational, term: Term) -> Term:
        return term if c > 0 else -term

    def term(self, key: Key, c: Rational, size: Size, tail: Term | None = None) -> Term:
        mono, word = key
        above = [number(c.numerator)] * (c.numerator != 1)
        below = [number(Fraction(c.denominator))] * (c.denominator != 1)
        for atom in sorted(dict.fromkeys(mono), key=lambda atom: atom.weight):
            is_divisor = atom.kind == "inverse" and atom in self.invertible
            base, times = self.poly(atom.args[0]) if is_divisor else self.letter(atom), mono.count(atom)
            (below if is_divisor else above).append(base if times == 1 else base**times)
        matrix = self.word(word) if word else [I(size_term(size))] * (size is not ONE)
        factors = matrix + ([] if tail is None else [tail])
        if below:
            return reduce(mul, factors, reduce(mul, above or [number(1)]) / reduce(mul, below))
        return reduce(mul, above + factors or [number(1)])

    def word(self, word: tuple[Letter, ...]) -> list[Term]:
        """The factors of a word, with a unit vector at either end read as a subscript."""
        if word[0].shape[0] is ONE and word[0].kind != "selector" and word[-1].kind == "selector":
            word = flipped(word) if word[-1].shape[1] is ONE else word  # an entry of v, rather than of v′
        ends = [end.kind == "selector" and end.base.shape[1] is ONE for end in (word[0], word[-1])]
        starts, stops = ends[0] and word[0].shape[0] is ONE, ends[1] and word[-1].shape[1] is ONE
        inner = [self.letter(letter) for letter in word[starts : len(word) - stops]]
        if not (starts or stops):
            return inner
        whole = reduce(mul, inner) if inner else I(size_term((word[0] if starts else word[-1]).base.shape[0]))
        picks = [(axis, end.base) for axis, end, is_pick in ((0, word[0], starts), (1, word[-1], stops)) if is_pick]
        return [self.entry(whole, picks)]

    def entry(self, whole: Term, picks: list[tuple[int, Letter]]) -> Term:
        origins = [home_of(whole).origins.get(pick.shape[0], 1) for _, pick in picks]
        positions = [self.size(pick.data + origin) for (_, pick), origin in zip(picks, origins, strict=True)]
        return Term("entry", (whole, *positions), tuple(zip((axis for axis, _ in picks), origins, strict=True)))

    def letter(self, letter: Letter) -> Term:
        if letter is not letter.base:
            return self.letter(letter.base).T
        args, (rows, columns) = [self.poly(arg) for arg in letter.args], map(size_term, letter.shape)
        match letter.kind:
            case "symbol":
                symbol: Term = letter.data[0]
                return symbol
            case "size":
                return self.size(letter.data)
            case "trace":
                if (summed := self.summed(letter.data)) is not None:
                    return summed
                product = reduce(mul, self.word(letter.data))
                return product if letter.data[0].shape[0] is ONE else tr(product)
            case "inverse":
                return inv(args[0]) if letter in self.invertible else pinv(args[0])
            case "symmetric" | "name":
                return args[0]
            case "mean":
                return E(args[0])
            case "covariance":
                return Var(args[0]) if args[0] is args[1] else Cov(*args)
            case "power":
                return args[0] ** self.size(letter.data)
            case "pi":
                return pi
            case "ones":
                return ones(rows)
            case "diagonal":
                index, entry = self.index(letter.data), args[0]
                whole = entry.op == "entry" and entry.args[1:] == (index,) and entry.args[0].shape == (index.count, ONE)
                return diag(entry.args[0] if whole and index not in entry.args[0].symbols else dots(entry, index))
            case "sum":
                return Sum(args[0], self.index(letter.data))
            case "solution":
                return pinv(args[0]) * args[1]
            case "others":
                return without_row(I(rows), self.size(letter.data)).T
            case "selector":
                return self.selector(letter, rows, columns)
            case "probe" | "null":
                return Symbol("t", "constant", letter.shape)
        return Term({"root": "sqrt"}.get(letter.kind, letter.kind), tuple(args))

    def summed(self, word: tuple[Letter, ...]) -> Term | None:
        """The trace of a word with a diagonal matrix in it, as the sum over entries that it came from."""
        diagonals = [k for k, letter in enumerate(word) if letter.kind == "diagonal"]
        if len(diagonals) != 1 or any(word[diagonals[0]].data in letter.points for letter in word):
            return None
        before, diagonal, after = word[: diagonals[0]], word[diagonals[0]], word[diagonals[0] + 1 :]
        point, summand = diagonal.data, diagonal.args[0]
        column = unit(point.count, place(point))
        if word[0].shape[0] is not ONE:
            summand *= column.T * spelled(after + before, point.count) * column if after or before else 1
        for side in (flipped(before), after) if word[0].shape[0] is ONE else ():
            if [letter.kind for letter in side] != ["ones"]:
                summand *= column.T * spelled(side, point.count)
        return Sum(self.poly(summand), self.index(point))

    def selector(self, letter: Letter, rows: Term, columns: Term) -> Term:
        if letter.shape[1] is ONE:
            return self.entry(I(rows), [(1, letter)])
        gaps = [letter.data, letter.shape[0] - letter.data - letter.shape[1]]
        before, after = ([zeros(size_term(gap), columns)] * (gap.number != 0) for gap in gaps)
        cells = (*before, I(columns), *after)
        return Term("block", cells, (1,) * len(cells))
