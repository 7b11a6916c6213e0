"""The value of a term on a population, as a series in n."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from fractions import Fraction

from derive.refute.chance.moments import expectation, has_every_moment
from derive.refute.evaluate import Environment
from derive.refute.logic import Undefined, Unknown
from derive.refute.numbers import matrices
from derive.refute.numbers.polynomials import random_roots, terms_of
from derive.refute.numbers.ring import FREE, RANDOM, Matrix, Scalar, level
from derive.refute.numbers.signs import nonzero
from derive.subjects.limits.growth import changes, is_long, size_of, varies_with
from derive.subjects.limits.refuting import functions
from derive.subjects.limits.refuting.asymptotic import BARELY_SMALL, STEADY, Asymptotic, greatest
from derive.subjects.limits.refuting.functions import series_in
from derive.subjects.limits.refuting.long import LONG, Rows, WithLongAxes
from derive.subjects.limits.refuting.population import Population, Row
from derive.subjects.limits.refuting.sums import Sums
from derive.terms.nodes import Node, Symbol, Term, number, walk
from derive.terms.registry import BINDERS, DERIVATIVES, MOMENTS
from derive.terms.sizes import Size, place

_POLYNOMIALS = (
    "add", "sub", "neg", "mul", "transpose", "bracket", "tr", "entry", "slice", "block", "diag", "main_diagonal", "vec",
    "kron", "hadamard", "delete", "defined_at", "adjugate",
)  # fmt: skip
_FAR = 60  # in place of n, where only a range is checked


class AtEverySize(WithLongAxes):
    __slots__ = ("running", "sums")
    sums: Sums
    running: dict[Symbol, Hashable]  # the indices that stand for a general row, each with its name

    @staticmethod
    def of(population: Population, length: int) -> AtEverySize:
        env = AtEverySize({**population.base.sizes, population.n: _FAR}, population.steady)
        env.population, env.sums, env.running = population, Sums(population, length), {}
        return env

    def _below(self, inner: Environment, bound: Iterable[Symbol]) -> Environment:
        assert isinstance(inner, AtEverySize)
        inner.sums, inner.running = self.sums, self.running
        return super()._below(inner, bound)

    def _at_row(self, index: Symbol, name: Hashable, residue: int) -> Environment:
        inner = self.at(index, residue + 1)
        assert isinstance(inner, AtEverySize)
        inner.running = {**self.running, index: name}
        return inner

    def row_of(self, position: Term | Size, first: int) -> Row:
        size, population = position if isinstance(position, Size) else size_of(position), self.population
        moving = [symbol for symbol in (*self.running, population.n) if symbol in size.atoms]
        if not moving:
            if size.at(self.whole) < first:
                raise Undefined("it is out of range")
            return population.numbered(size.at(self.whole), first)
        lag = (size - place(moving[0])).number
        if lag is None or (moving[0] is population.n and (lag > 0 or population.period > 1)):
            raise Unknown
        phase = (size.at(self.whole) - first) % population.period
        return Row(self.running[moving[0]], phase, lag) if moving[0] in self.running else Row(size, 0)

    def _compute(self, term: Term) -> Matrix:
        n = self.population.n
        if is_long(term, n):
            raise Unknown
        if term.size is not None and not term.size.symbols.isdisjoint({n, *self.running}):
            return [[self._number(term.size)]]
        if term.op == "member" and (member := self._member(term)) is not None:
            return member
        if isinstance(term, Symbol) or term.size is not None:
            return super()._compute(term)
        if term.op in BINDERS and varies_with(term.args[1], n):
            return self._over_index(term)
        if any(is_long(arg, n) for arg in term.args):
            return self.closed(term, lambda rows: self._entry(term, rows))
        if term.op in ("member", "apply", "call", "mapped") or not self._may_move(term):
            return super()._compute(term)
        return self._of_series(term)

    def _may_move(self, term: Term) -> bool:
        held = (self.values[symbol] for symbol in term.symbols if symbol in self.values and not symbol.over)
        return varies_with(term, self.population.n) or bool(series_in(*held))

    def _number(self, size: Size) -> Scalar:
        n = self.sums.of_n({(1, 0): 1})
        rows = {index: n * self.sums.position(name).poly for index, name in self.running.items() if index in size.atoms}
        return self.polynomial(size, {self.population.n: n, **rows})

    def _member(self, term: Term) -> Matrix | None:
        """It must be in range at every large n."""
        family = term.args[0]
        assert isinstance(family, Symbol)
        for own, position in zip(family.over, term.args[1:], strict=True):
            if own.kind == "index" and varies_with(own, self.population.n):
                self._need_within(size_of(position), size_of(own.low), size_of(own.high))
            elif own.kind == "index" and varies_with(position, self.population.n):
                raise Unknown
        return self.member(term)

    def _need_within(self, position: Size, low: Size, high: Size) -> None:
        index = next((index for index in self.running if index in position.atoms), None)
        ends = (
            [position.replaced({index: size_of(end)}) for end in (index.low, index.high)] if index else [position] * 2
        )
        for gap in (ends[0] - low, high - ends[1]):
            margin = self.sums.of_n({}).like(self._number(gap)).leading()
            if margin is not None and (level(margin[1]) or margin[1] < 0):
                raise Unknown

    # Rows

    def over_rows(self, x: list[Scalar]) -> Scalar:
        return sum(self.sums.total(each, LONG, residue, exact=True) for residue, each in enumerate(x))

    def general_rows(self, term: Term, index: Symbol) -> Rows:
        if self.number(index.low) != 1 or LONG in self.running.values():
            raise Unknown
        return [matrices.entries(self._at_row(index, LONG, r).value(term)) for r in range(self.population.period)]

    def reciprocal(self, x: Scalar) -> Scalar:
        self._need_uniform([[x]])
        return functions.power(x, -1)

    def _entry(self, term: Term, rows: Rows) -> list[Scalar]:
        population, whole = self.population, term.args[0]
        picks = zip(term.data, term.args[1:], strict=True)
        origin, position = next(
            (origin, at) for (axis, origin), at in picks if changes(whole.shape[axis], population.n)
        )
        self._need_within(size_of(position) + 1 - origin, Size.of(1), size_of(population.n))
        row = self.row_of(size_of(position) + 1 - origin, 1)

        def moved(x: Scalar) -> Scalar:
            if isinstance(x, Asymptotic):
                return x.with_terms({rate: moved(c) for rate, c in x.terms.items()}, x.rest)
            general = {population.owners[atom][0] for atom in random_roots([x]) if atom in population.owners}
            if _has_position(x):
                raise Unknown
            return population.moved(
                x, {own: row._replace(lag=row.lag + own.lag) for own in general if own.name == LONG}
            )

        return list(map(moved, rows[row.phase]))

    def _over_index(self, term: Term) -> Matrix:
        body, index, *tests = term.args
        assert isinstance(index, Symbol)
        n, period = self.population.n, self.population.period
        if tests:
            return self._leaving_one_out(term)
        if term.op != "sum" or not index.low.symbols.isdisjoint({n}) or n in (index.count - size_of(n)).symbols:
            raise Unknown
        name, is_whole = (index, len(self.running)), (index.low.size, index.high.size) == (Size.of(1), n.size)
        parts = [self._at_row(index, name, residue).value(body) for residue in range(period)]
        return matrices.entrywise(
            lambda cells: sum(self.sums.total(x, name, residue, exact=is_whole) for residue, x in enumerate(cells)),
            parts,
        )

    def _leaving_one_out(self, term: Term) -> Matrix:
        body, index, test, *more = term.args
        others = [side for side in test.args if side is not index]
        if term.op != "sum_where" or more or test.op != "ne" or len(others) != 1 or others[0] not in self.running:
            raise Unknown
        assert isinstance(index, Symbol)
        assert isinstance(others[0], Symbol)
        if (others[0].low.size, others[0].high.size) != (index.low.size, index.high.size):
            raise Unknown
        same = self._at_row(index, self.running[others[0]], self.whole[others[0]] - 1)
        try:
            return matrices.subtract(self.value(Term("sum", (body, index), False)), same.value(body))
        except Undefined:
            raise Unknown from None

    # Operators

    def _of_series(self, term: Term) -> Matrix:
        op = term.op
        if op in MOMENTS:
            return self._moment(term)
        if op in DERIVATIVES:
            return self._derivative(term)
        if op in BINDERS or not all(isinstance(arg, Term) for arg in term.args):
            if op not in ("sum", "stack", "stacked", "sum_where", "block_diagonal"):
                raise Unknown
            return super()._compute(term)
        if op == "entry" and any(varies_with(position, self.population.n) for position in term.args[1:]):
            raise Unknown
        args = self.all_values(filter(self._may_move, term.args))
        if not series_in(*args) or op in _POLYNOMIALS:
            return super()._compute(term)
        return self._function(term)

    def _function(self, term: Term) -> Matrix:
        op = term.op
        if op == "power":
            return self._power(term)
        moving = list(dict.fromkeys(arg for arg in term.args if self._may_move(arg)))
        names = {arg: Symbol("a", "constant", arg.shape) for arg in moving}
        general = term.with_args(tuple(names.get(arg, arg) for arg in term.args))

        def steady(*values: Matrix) -> Matrix:
            try:
                return self.given(dict(zip(names.values(), values, strict=True))).value(general)
            except Undefined as fault:
                fault.node = None  # so that the term is blamed, and not its stand-in
                raise

        self._need_uniform(*self.all_values(term.args[1:] if op == "div" else moving))
        if op in functions.OF_MATRICES:
            return functions.OF_MATRICES[op](*self.all_values(term.args))
        if op == "sqrt":
            return functions.root(self.value(term.args[0]), steady)
        return functions.by_derivatives(steady, self.all_values(moving))

    def _power(self, term: Term) -> Matrix:
        base, [[exponent]] = self.all_values(term.args)
        if not isinstance(exponent, Asymptotic) and not level(exponent) and exponent.denominator == 1:
            whole = base if exponent >= 0 else self.value(Term("inv", term.args[:1]))
            return matrices.power(whole, abs(int(exponent)))
        self._need_uniform(base, [[exponent]])
        if len(base) > 1:
            raise Unknown
        size = term.args[1].size
        if (
            size is not None
            and (found := functions.geometric(base[0][0], exponent, lambda: self._parity(size))) is not None
        ):
            return [[found]]
        try:
            return [[functions.power(base[0][0], exponent)]]
        except Undefined:
            raise Unknown from None

    def _parity(self, size: Size) -> Scalar:
        """(−1) to this power. That of n is a sign, which takes each value along a subsequence."""
        n, population = self.population.n, self.population
        if population.parity is None or not size.symbols.isdisjoint(self.running):
            raise Unknown
        even, odd = ((-1) ** (size.at({**self.whole, n: k}) % 2) for k in (0, 1))
        return even if even == odd else even * population.parity

    def _need_uniform(self, *values: Matrix) -> None:
        """A remainder that depends on a row can be summed only if the row has finitely many values."""
        owners = self.population.owners
        for x in series_in(*values):
            roots = random_roots(list(x.terms.values()))
            is_plain = len(x.terms) == 1 and x.rest is None
            wild = (atom for atom in roots if atom in owners and atom.kind != "finite")
            general = {LONG, *self.running.values()}
            if not is_plain and any(owners[atom][0].name in general for atom in wild):
                raise Unknown
            if any(map(_has_position, x.terms.values())):
                raise Unknown

    def _derivative(self, term: Term) -> Matrix:
        if varies_with(term, self.population.n):
            raise Unknown
        held = sorted(
            (s for s in term.symbols if not s.over and series_in(self.values.get(s, []))), key=lambda s: s.serial
        )
        args = [self.values[symbol] for symbol in held]
        self._need_uniform(*args)
        return functions.by_derivatives(lambda *at: self.given(dict(zip(held, at, strict=True))).value(term), args)

    def _moment(self, term: Term) -> Matrix:
        bound = (
            self.values.get(symbol, []) for symbol in term.symbols if symbol.kind == "constant" and not symbol.over
        )
        if any(level(x) >= RANDOM for value in bound for x in matrices.entries(value)):
            raise Unknown
        if term.op == "chance":
            return self._probability(term)
        if not series_in(*(args := self.all_values(term.args))):
            return super()._compute(term)
        if term.op not in ("mean", "var", "cov"):
            raise Unknown
        is_rough = any(map(self._is_rough, walk(term, unfold=True)))
        if term.op == "mean":
            return self._means(args[0], is_rough=is_rough)
        left, right = (matrices.subtract(arg, self._means(arg, is_rough=is_rough)) for arg in (args[0], args[-1]))
        return self._means(matrices.product(left, matrices.transpose(right)), is_rough=is_rough)

    def _probability(self, term: Term) -> Matrix:
        """Where two sides are almost never equal in the limit, their leading difference decides how they compare."""
        (event,) = term.args
        if not series_in(*self.all_values(event.args)):
            return super()._compute(term)
        gaps: dict[Symbol, Matrix] = {}
        for left, right in zip(event.args[::2], event.args[1::2], strict=True):
            lead = self.sums.of_n({}).like(self.value(left - right)[0][0]).leading()
            if lead is None or not nonzero(lead[1]) or any(map(self._is_rough_at_one_size, walk(event, unfold=True))):
                raise Unknown
            gaps[Symbol("g", "random")] = [[lead[1]]]
        plain = term.with_args((event.with_args(tuple(side for gap in gaps for side in (gap, number(0)))),))
        return [[self.sums.of_n({STEADY: self.given(gaps).value(plain)[0][0]}, BARELY_SMALL)]]

    def _is_rough_at_one_size(self, node: Node) -> bool:
        return node.op not in ("indicator", "norm", "exp") and self._is_rough(node)

    def _is_rough(self, node: Node) -> bool:
        """Whether it may be large with a small probability."""
        if not isinstance(node, Term) or isinstance(node, Symbol) or not node.random:
            return False
        is_natural = node.op == "power" and node.args[1].size is not None and (node.args[1].size.number or 0) > 0
        is_scaled = node.op == "div" and not node.args[1].random
        is_function = node.op not in (*_POLYNOMIALS, "sum", "stack", "member", "det") and not (is_natural or is_scaled)
        return is_function and (self._may_move(node) or bool(node.symbols.difference(self.values, self.whole)))

    def _means(self, value: Matrix, *, is_rough: bool) -> Matrix:
        return [[self._mean(self.sums.of_n({}).like(x), is_rough=is_rough) for x in row] for row in value]

    def _mean(self, x: Asymptotic, *, is_rough: bool) -> Asymptotic:
        normals, rests = self.sums.normals, [x.rest]
        if (is_rough or not self.population.has_all_moments) and x.rest is not None:
            raise Unknown
        for rate, c in x.terms.items():
            if not normals.isdisjoint(random_roots([c])):
                if is_rough or not has_every_moment(c):
                    raise Unknown
                if not self.sums.is_exact or any(map(self._is_beyond_variances, terms_of(c, RANDOM))):
                    rests.append((rate[0] - Fraction(1, 2), rate[1]))
        try:
            return x.with_terms({rate: expectation(c) for rate, c in x.terms.items()}, greatest(rests))
        except Undefined:
            raise Unknown from None

    def _is_beyond_variances(self, monomial: Iterable[tuple[Scalar, Scalar]]) -> bool:
        """Whether its mean at each n differs from that in the limit."""
        degree = sum(k for atom, k in monomial if atom in self.sums.normals)
        has_row = any(root in self.population.owners for atom, _ in monomial for root in atom.roots)
        return bool(degree > 2 or (degree and has_row))


def _has_position(x: Scalar) -> bool:
    return any(level(c) == FREE for c in terms_of(x, RANDOM).values())
