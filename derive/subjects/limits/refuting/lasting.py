"""Whether an assumption holds on a population at every large n.

One that looks at a few rows at a time holds at every n if it holds of as many rows, since the rest are like them. It is
judged at that small size, with a free variable for n as a number. Any other is judged from its series.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator

from derive.refute.evaluate import Environment
from derive.refute.judge import Verdict, cases, judge
from derive.refute.logic import Undefined, Unknown
from derive.refute.numbers import matrices
from derive.refute.numbers.polynomials import Atom, random_roots
from derive.refute.numbers.ring import Matrix, Scalar
from derive.refute.numbers.signs import nonzero, positive, zero
from derive.subjects.limits.growth import changes, is_long, varies_with
from derive.subjects.limits.refuting.evaluation import AtEverySize
from derive.subjects.limits.refuting.population import OnPopulation, Population, has_rows
from derive.subjects.limits.refuting.verdicts import judge_limit, precisely
from derive.subjects.limits.syntax import LIMITS, limits_in, target_exists
from derive.terms.nodes import Node, Symbol, Term, number, unwrapped, walk
from derive.terms.registry import BINDERS, CONDITIONAL
from derive.terms.statements import RELATIONS, Law, Statement

_LARGE = 1000
# These take each row, or each pair of rows, by itself.
_BY_ROWS = {
    "add", "sub", "neg", "transpose", "bracket", "mul", "div", "mean", "var", "cov", "entry", "diag", "hadamard",
    "block", "stack", "stacked", "block_diagonal", "vec", "normal", "eq", "dist", "independent", "conditional",
    "independent_given", "has_moments", "symmetric", *CONDITIONAL,
}  # fmt: skip
_OF_SQUARES = ("ge", "gt", "le", "lt", "definite", "semidefinite", "invertible")
_SIZED = ("identity", "ones", "zeros")
_RANKS = ("column_rank", "row_rank", "invertible")


class AtSmallSize(OnPopulation):
    __slots__ = ("is_counting", "numbers")
    is_counting: bool  # whether an index, as a term, is the number of its row; in a condition it must be its place
    numbers: dict[int, Scalar]  # of the rows, as free variables

    @staticmethod
    def of(population: Population, rows: int, as_number: Scalar) -> AtSmallSize:
        env = AtSmallSize(
            {**population.base.sizes, population.n: rows}, {**population.steady, population.n: [[as_number]]}
        )
        env.population, env.numbers = population, defaultdict(lambda: 1 + Atom("free", strict=True).poly)
        env.is_counting = False
        return env

    def _below(self, inner: Environment, bound: Iterable[Symbol]) -> Environment:
        assert isinstance(inner, AtSmallSize)
        inner.numbers, inner.is_counting = self.numbers, self.is_counting
        return super()._below(inner, bound)

    def as_number(self, position: Term) -> Scalar:
        """A row stands for any that is at least the first."""
        row = self.number(position)
        return row if row <= 1 or not position.indices else self.numbers[row]

    def _compute(self, term: Term) -> Matrix:
        population, n = self.population, self.population.n
        if term.size is not None:
            running = [index for index in term.indices if varies_with(index, n)] if self.is_counting else []
            if running or n in term.size.atoms:
                numbers = {n: self.values[n][0][0], **{index: self.as_number(index) for index in running}}
                return [[self.polynomial(term.size, numbers)]]
        if term.op == "member" and (member := self._member(term)) is not None:
            return member
        if not isinstance(term, Symbol) or not has_rows(term, n):
            return super()._compute(term)
        tall, wide = (changes(length, n) for length in term.shape)
        rows = [population.at(term, population.numbered(k + 1), self)[0] for k in range(self.shape(term)[not tall])]
        return (
            matrices.diagonal(matrices.entries(rows)) if tall and wide else rows if tall else matrices.transpose(rows)
        )

    def _member(self, term: Term) -> Matrix | None:
        family = term.args[0]
        assert isinstance(family, Symbol)
        for own, position in zip(family.over, term.args[1:], strict=True):
            is_row = own.kind == "index" and varies_with(own, self.population.n)
            if is_row and self.number(position) not in self.range(own):
                raise Unknown
        return self.member(term)


def _parts(node: Node, population: Population) -> Iterator[Node]:
    """Those that are evaluated, apart from subscripts, conditions on indices and the sizes of constant matrices."""
    seen, waiting = set(), [node]
    while waiting:
        if (top := waiting.pop()) in seen:
            continue
        seen.add(top)
        yield top
        if isinstance(top, Symbol):
            waiting += [top.body] if top.kind == "defined" else []
        elif top.op in ("entry", "where", "defined_at") or top.op in BINDERS:
            waiting.append(top.args[0])
        elif top.op == "mutual":
            waiting += top.args[: sum(top.data)]
        elif top.op not in (*_SIZED, "member"):
            waiting += [*top.args, *([top.data.body] if top.op == "apply" else [])]


def _looks_at_few_rows(node: Node, population: Population, *, has_conditions: bool) -> bool:
    n = population.n
    if isinstance(node, Symbol):
        return node.kind != "index" or not varies_with(node, n) or not has_conditions
    if isinstance(node, Law):
        return node.op == "normal" or not varies_with(node, n)
    if node.op in BINDERS and varies_with(node.args[1], n) and node.op not in _BY_ROWS:
        return False
    if node.op == "where":
        return all(n not in side.size.atoms for side in node.args[1].args)
    if node.op in ("implies", "iff", "outcomes"):
        return not varies_with(node, n)
    long = [arg for arg in node.args if is_long(arg, n)]
    if not long or node.op in ("identical", "iid", "mutual"):
        return not long
    if node.op == "mul":
        return not changes(node.args[0].shape[1], n) or node.args[1].is_scalar
    is_given = node.op in ("conditional", "independent_given", *CONDITIONAL)
    return (node.op in _BY_ROWS or node.op in _OF_SQUARES) and (not is_given or population.has_independent_rows)


def _rows_needed(statement: Statement, population: Population) -> int:
    n, reach, count = population.n, 0, 0
    for node in walk(statement, unfold=True):
        if node.op in ("member", "entry") and n in node.args[0].symbols:
            offsets = (abs(dict(position.size.parts).get((), 0)) for position in node.args[1:])
            reach = max(reach, *offsets)
        elif isinstance(node, Symbol) and node.kind == "index" and varies_with(node, n):
            count += node in statement.symbols
            reach = max(reach, abs(dict(node.count.parts).get((), 0)))
    numbers = [
        abs(side.data)
        for node in walk(statement)
        if node.op == "where"
        for side in walk(node.args[1])
        if side.op == "number"
    ]
    return max(2, count) * population.period + 2 * reach + int(max(numbers, default=0))


def _at_small_size(statement: Statement, population: Population) -> Verdict:
    parts = list(_parts(statement, population))
    has_conditions = any(part.op == "where" for part in parts)
    if not all(_looks_at_few_rows(part, population, has_conditions=has_conditions) for part in parts):
        return None
    free = Atom("free", strict=True).poly
    has_number = (
        population.scales
        or population.formulas
        or any(population.n in getattr(getattr(p, "size", None), "atoms", ()) for p in parts)
    )
    for as_number in (free * free, free + _LARGE)[: 1 + bool(has_number)]:
        env = AtSmallSize.of(population, _rows_needed(statement, population), as_number)
        env.is_counting = not has_conditions
        try:
            squares = (
                arg for part in parts if part.op in _OF_SQUARES for arg in part.args if is_long(arg, population.n)
            )
            if not all(_is_diagonal(env.value(square)) for square in squares):
                return None
            if (verdict := judge(statement, env)) is True or not has_number:
                return verdict
        except (Undefined, Unknown):
            continue
    return None


def _is_diagonal(matrix: Matrix) -> bool:
    return all(zero(x) for r, row in enumerate(matrix) for c, x in enumerate(row) if r != c)


def _is_gram(term: Term) -> bool:
    """Whether it is semidefinite by its form."""
    term = unwrapped(term)
    if term.op == "sum" or (term.op == "div" and term.args[1].size is not None and term.args[1].size.at_least(1)):
        return _is_gram(term.args[0])
    if term.op == "power":
        return term.is_scalar and term.args[1] is number(2)
    return term.op == "mul" and (term.args[0] is term.args[1].T or term.args[1] is term.args[0].T)


def _from_series(statement: Statement, env: AtEverySize) -> Verdict:
    op, args = statement.op, statement.args
    if op in _RANKS:
        matrix = args[0].T if op == "row_rank" else args[0]
        return _never_zero(matrices.determinant(env.value(matrix.T * matrix)), statement, env) or None
    left, right = (args[::-1] if op in ("le", "lt") else args) if op in RELATIONS else (args[0], args[0] * 0)
    gap = matrices.subtract(env.value(left), env.value(right))
    like = env.sums.of_n({}).like
    if op == "eq":
        return all(like(x).leading() is None for x in matrices.entries(gap)) or None
    if op == "ne":
        return any(_never_zero(x, statement, env) for x in matrices.entries(gap)) or None
    if op not in _OF_SQUARES or any(
        like(x).leading() for x in matrices.entries(matrices.subtract(gap, matrices.transpose(gap)))
    ):
        return None
    is_strict = op in ("gt", "lt", "definite")
    if statement.random:
        is_gram = _is_gram(left) and not any(matrices.entries(env.value(right)))
        return (is_gram and (not is_strict or _never_zero(matrices.determinant(gap), statement, env))) or None
    leads = [like(minors).leading() for minors, _ in matrices.characteristic(gap)]
    return all(positive(lead[1]) if lead else not is_strict for lead in leads) or None


def _never_zero(x: Scalar, statement: Statement, env: AtEverySize) -> bool:
    """A polynomial in continuous variables is almost never 0, unless it always is."""
    series = env.sums.of_n({}).like(x)
    if not (lead := series.leading()) or not nonzero(lead[1]):
        return False
    if not statement.random or (
        len(series.terms) == 1 and series.rest is None and env.sums.normals.isdisjoint(random_roots([lead[1]]))
    ):
        return True
    values = [x for value in env.population.base.values.values() for x in matrices.entries(value)]
    is_polynomial = all(x.is_plain for x in values if random_roots([x]))
    is_polynomial &= all(
        node.op in (*_BY_ROWS, *_SIZED, "symbol", "member", "number", "sum", "power")
        for arg in statement.args
        for node in walk(arg, unfold=True)
    )
    return is_polynomial and all(atom.is_continuous for atom in random_roots(values))


def at_large_sizes(statement: Statement, population: Population) -> Verdict:
    """True if it holds at every large n, and a failure if it holds at none."""
    n = population.n
    if statement.op in LIMITS:
        if statement.args[1] is n:
            return judge_limit(statement, population)
        return None if varies_with(statement, n) else at_large_sizes(target_exists(statement), population)
    if limits_in(statement):
        return at_large_sizes(statement.args[1], population) is True or None if statement.op == "implies" else None
    verdict = _at_small_size(statement, population)
    if verdict is not None or any(varies_with(index, n) for index in statement.indices):
        return verdict
    if statement.op not in (*RELATIONS, *_OF_SQUARES, *_RANKS):
        return None

    def work(env: AtEverySize) -> Verdict:
        return all(_from_series(statement, inner) for inner in cases(statement, env)) or None  # type: ignore[arg-type]

    return precisely(population, work)


def lasts(statement: Statement, population: Population) -> bool:
    try:
        return at_large_sizes(statement, population) is True
    except (Undefined, Unknown):
        return False
