"""Reading a polynomial back as a term, for messages and for `simplest`."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce
from itertools import chain, count
from operator import mul

from derive.kernel.letters import is_generic
from derive.kernel.polynomials import Key, Letter, Poly, Rational, factored, flipped, spelled, term_order
from derive.search.hooks import READ
from derive.subjects.blocks.rules import unit
from derive.subjects.blocks.syntax import ones, without_row
from derive.subjects.moments.syntax import Cov, Var
from derive.subjects.roots.syntax import sqrt
from derive.subjects.sums.syntax import Sum, diag, dots
from derive.terms.families import size_of, variant
from derive.terms.namespace import home_of
from derive.terms.nodes import Node, Symbol, Term, number, size_term, walk
from derive.terms.operators import I, inv, pinv, tr, zeros
from derive.terms.sizes import ONE, Shape, Size, place
from derive.terms.statements import Eq, Ge


def terms_of(polys: Sequence[Poly], invertible: frozenset[Letter], written: Node) -> list[Term]:
    """In the indices of `written`. `invertible` holds the inverse letters whose arguments have an inverse."""
    return list(map(_Reader(invertible, written).poly, polys))


class _Reader:
    effort, dormant = 0, ()  # as a hook asks of a search

    def __init__(self, invertible: frozenset[Letter], written: Node) -> None:
        self.invertible, self.written = invertible, written
        self.indices: dict[Symbol, Symbol] = {}

    def index(self, point: Symbol) -> Symbol:
        """The author's index for one of the kernel's points, which it hands out to the free indices first."""
        if point not in self.indices:
            known = (*self.written.indices, *walk(self.written, unfold=True), *home_of(self.written).names.values())
            alike = [s for s in dict.fromkeys(known) if isinstance(s, Symbol) and s.kind == "index"]
            alike = [index for index in alike if index.count is self.size(point.count).size]
            own = alike["ijklm".find(point.name) :] if is_generic(point) else [s for s in alike if s.name == point.name]
            spare = (
                (variant(alike[0], alike[0].low, alike[0].high, primes + 1) for primes in count()) if alike else [point]
            )
            self.indices[point] = next(s for s in chain(own, alike, spare) if s not in self.indices.values())
        return self.indices[point]

    def size(self, size: Size) -> Term:
        points = sorted((symbol for symbol in size.symbols if symbol.kind == "index"), key=lambda point: point.serial)
        indices = zip(points, map(self.index, points), strict=True)
        return size_term(size.replaced({point: place(i) - (i.high.size or 0) + i.count for point, i in indices}))

    def shape(self, letter: Letter) -> Shape:
        return size_of(self.size(letter.shape[0])), size_of(self.size(letter.shape[1]))

    def symbol(self, letter: Letter) -> Term:
        symbol: Symbol = letter.data[0]
        return symbol(*map(self.size, letter.data[2])) if letter.data[2:] else symbol

    def comparison(self, relation: Callable[..., Node], gap: Size) -> Term:
        """In Iverson's brackets, which are no part of the language."""
        above = Size({powers: c for powers, c in gap.parts if c > 0})
        return Symbol(f"[{relation(self.size(above), self.size(above - gap))}]", "constant")

    def poly(self, poly: Poly) -> Term:
        if not poly:
            return number(0) if poly.is_scalar else zeros(*map(self.size, poly.shape))
        scale, core = factored(poly)
        ((key, c),) = scale.terms.items()
        if len(poly.terms) > 1 and (key[0] or abs(c) != 1) and all(x.denominator == 1 for x in core.terms.values()):
            return self.signed(c, self.term(key, max(c, -c), ONE, self.poly(core)))
        total = None
        for key, c in sorted(poly.terms.items(), key=lambda item: (item[1] < 0, term_order(item[0]))):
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
        matrix = self.word(word) if word else [I(self.size(size))] * (size is not ONE)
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
        if [term.op for term in inner[-2:]] == ["diag", "ones"] and inner[-2].args[0].op != "stack":
            inner[-2:] = inner[-2].args
        if not (starts or stops):
            return inner
        whole = reduce(mul, inner) if inner else I(self.size((word[0] if starts else word[-1]).base.shape[0]))
        picks = [(axis, end.base) for axis, end, is_pick in ((0, word[0], starts), (1, word[-1], stops)) if is_pick]
        return [self.entry(whole, picks)]

    def entry(self, whole: Term, picks: list[tuple[int, Letter]]) -> Term:
        if whole.op == "transpose" and len(picks) == 1 and ONE not in whole.shape:
            return self.entry(whole.args[0], [(1 - picks[0][0], picks[0][1])]).T
        origins = [home_of(whole).origins.get(pick.shape[0], 1) for _, pick in picks]
        positions = [self.size(pick.data + origin) for (_, pick), origin in zip(picks, origins, strict=True)]
        return Term("entry", (whole, *positions), tuple(zip((axis for axis, _ in picks), origins, strict=True)))

    def letter(self, letter: Letter) -> Term:
        if letter is not letter.base:
            base = self.letter(letter.base)
            return base.args[0] if base.op == "transpose" else base.T
        args = [self.poly(arg) for arg in letter.args]
        found: Term | None = READ.first(self, letter, args, key=letter.kind)
        if found is None and (read := _READINGS.get(letter.kind)):
            return read(self, letter, *args)
        return Term(letter.kind, tuple(args)) if found is None else found

    def trace(self, letter: Letter) -> Term:
        if (summed := self.summed(letter.data)) is not None:
            return summed
        product = reduce(mul, self.word(letter.data))
        return product if letter.data[0].shape[0] is ONE else tr(product)

    def diagonal(self, letter: Letter, entry: Term) -> Term:
        index = self.index(letter.data)
        whole = entry.op == "entry" and entry.args[1:] == (index,) and entry.args[0].shape == (index.count, ONE)
        return diag(entry.args[0] if whole and index not in entry.args[0].symbols else dots(entry, index))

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

    def selector(self, letter: Letter) -> Term:
        rows, columns = map(self.size, letter.shape)
        if letter.shape[1] is ONE:
            return self.entry(I(rows), [(1, letter)])
        gaps = [letter.data, letter.shape[0] - letter.data - letter.shape[1]]
        before, after = ([zeros(self.size(gap), columns)] * (gap.number != 0) for gap in gaps)
        cells = (*before, I(columns), *after)
        return Term("block", cells, (1,) * len(cells))


_READINGS: dict[str, Callable[..., Term]] = {
    "symbol": _Reader.symbol,
    "delta": lambda reader, letter: reader.comparison(Eq, letter.data),
    "step": lambda reader, letter: reader.comparison(Ge, letter.data),
    "slot": lambda reader, letter: Symbol(f"J_{reader.size(letter.data[1])}", "constant", reader.shape(letter)),
    "size": lambda reader, letter: reader.size(letter.data),
    "trace": _Reader.trace,
    "inverse": lambda reader, letter, A: inv(A) if letter in reader.invertible else pinv(A),
    "symmetric": lambda reader, letter, A: A,
    "name": lambda reader, letter, u: u,
    "covariance": lambda reader, letter, u, v: Var(u) if u is v else Cov(u, v),
    "root": lambda reader, letter, A: sqrt(A),
    "power": lambda reader, letter, a: a ** reader.size(letter.data),
    "ones": lambda reader, letter: ones(reader.size(letter.shape[0])),
    "diagonal": _Reader.diagonal,
    "sum": lambda reader, letter, A: Sum(A, reader.index(letter.data)),
    "solution": lambda reader, letter, A, v: pinv(A) * v,
    "others": lambda reader, letter: without_row(I(reader.size(letter.shape[0])), reader.size(letter.data)).T,
    "selector": _Reader.selector,
    "probe": lambda reader, letter: Symbol("t", "constant", letter.shape),
    "null": lambda reader, letter, A: Symbol("t", "constant", letter.shape),
}
