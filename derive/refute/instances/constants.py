"""A value for one constant, given the symbols before it: proposed, and repaired by solving where it does not fit."""

from collections.abc import Iterator
from fractions import Fraction

from derive.refute.evaluate import OPERATOR_VALUES, Environment
from derive.refute.forms import declared, in_order, without_where
from derive.refute.instances import equations
from derive.refute.instances.proposals import Proposer, Wanted, projection_on
from derive.refute.logic import Undefined, Unknown, spend
from derive.refute.numbers import matrices, scalars, systems
from derive.refute.numbers.elimination import cleared, squares
from derive.refute.numbers.polynomials import Atom, substitute
from derive.refute.numbers.ring import Matrix, Scalar
from derive.terms.nodes import Symbol, walk
from derive.terms.statements import Statement

_ATTEMPTS = 9
_MAX_SQUARES = 6
_MARGINS = (1, 1, Fraction(1, 2), Fraction(1, 4), 2, Fraction(1, 100))


def candidates(
    symbol: Symbol, wanted: Wanted, ready: list[Statement], env: Environment, draw: Proposer
) -> Iterator[Matrix]:
    """Values to check, best first."""
    solver = None
    for attempt in range(_ATTEMPTS):
        proposal = _proposal(symbol, wanted, env, draw, attempt, unusual=bool(solver and solver.curved))
        yield proposal
        try:
            if attempt == 0 and not wanted.traits and draw.style in ("plain", "shaped"):
                yield from (value for statement in ready for value in _companion(symbol, statement, env, draw))
            solver = solver or _Solver(symbol, ready, env, draw)
            if not solver.system.consistent:
                return
            yield from solver.repairs(proposal, wanted, attempt)
        except (Undefined, Unknown):
            continue
    if solver and solver.curved and not symbol.is_scalar:
        for _ in range(2 * _ATTEMPTS):
            yield draw.matrix(*env.shape(symbol), wanted, unusual=True)


def _proposal(symbol: Symbol, wanted: Wanted, env: Environment, draw: Proposer, attempt: int, unusual: bool) -> Matrix:
    if attempt > 2:
        draw = draw.restyled(draw.rng.choice(("plain", "corner", "shaped", "wide")))
    if symbol.positive:
        return [[draw.positive()]]
    if attempt == 0 and draw.style == "corner" and draw.chance(0.25):
        twins = [value for other, value in env.values.items() if other.shape == symbol.shape and not other.random]
        if twins:
            return matrices.scale(draw.rng.choice(twins), draw.rng.choice((1, 1, -1)))
    if symbol.is_scalar and not wanted.traits:
        return [[draw.scalar()]]
    if unusual or attempt > 2:
        unusual = draw.chance(0.8 if unusual else 0.5)
    return draw.matrix(*env.shape(symbol), wanted, unusual)


class _Solver:
    def __init__(self, symbol: Symbol, ready: list[Statement], env: Environment, draw: Proposer) -> None:
        self.symbol, self.ready, self.env, self.draw = symbol, ready, env, draw
        rows, columns = env.shape(symbol)
        spend(8 * rows * columns)
        self.atoms = [[Atom("free", symbol.positive) for _ in range(columns)] for _ in range(rows)]
        self.unknowns = set(matrices.entries(self.atoms))
        self.system = systems.System(draw.rng)
        self.wishes: list[equations.Wish] = []  # those that are not linear equations
        self.curved: list[Statement] = []  # equations that are not linear
        inner = env.given({symbol: [[atom.poly for atom in row] for row in self.atoms]})
        unsolved = [equation for statement in ready for equation in self._take_in(statement, inner)]
        for equation in unsolved[:_MAX_SQUARES]:
            self.system.add_sum_of_squares(equation, self.unknowns)
        # What these wish for is enough to meet them, and more than they need.
        self.system.consistent |= any(s.op in ("implies", "iff", "outcomes", "in_span") for s in ready)

    def _take_in(self, statement: Statement, env: Environment) -> list[Scalar]:
        """Solve what is linear in the statement. If it is an equation that is not, give its entries."""
        found = equations.wishes(statement, env, self.draw) if _may_be_linear(statement, self.symbol) else []
        needed = systems.coefficients(equations.vanishing(found), self.unknowns)
        rows = systems.linear_rows(needed, self.unknowns)
        self.system.add(rows)
        self.wishes += [wish for wish in found if wish[0] not in ("zero", "symmetric")]
        body = without_where(statement)
        if body.op == "idempotent" and not declared(body.args[0]):
            self.curved.append(statement)
        elif body.op == "eq" and (not found or len(rows) < len(needed)):
            self.curved.append(statement)
            return needed
        return []

    def _solved(self, system: systems.System, proposal: Matrix) -> Matrix:
        values = system.solution(dict(zip(matrices.entries(self.atoms), matrices.entries(proposal), strict=True)))
        return [[values[atom] for atom in row] for row in self.atoms]

    def repairs(self, proposal: Matrix, wanted: Wanted, attempt: int) -> Iterator[Matrix]:
        value = proposal
        if self.system.pivots and (value := self._solved(self.system, proposal)) != proposal:
            yield value
            if "idempotent" in wanted.traits:
                rank = wanted.rank or self.draw.rng.randint(1, max(1, matrices.rank(value)))
                yield projection_on(matrices.product(value, self.draw.dense(len(value), rank)))
                yield projection_on(value)
            elif wanted.traits & {"definite", "semidefinite"}:
                yield matrices.gram(value)
        if self.wishes:
            aimed = systems.System(self.draw.rng, self.system)
            for trait, matrix in self.draw.rng.sample(self.wishes, len(self.wishes)):
                target = self.draw.matrix(len(matrix), len(matrix), Wanted({trait}))
                if trait in ("definite", "semidefinite"):
                    target = matrices.scale(target, self.draw.rng.choice(_MARGINS))
                gaps = systems.coefficients(matrices.entries(matrices.subtract(matrix, target)), self.unknowns)
                aimed.add(systems.linear_rows(gaps, self.unknowns))
            if len(aimed.pivots) > len(self.system.pivots):
                yield self._solved(aimed, proposal)
        if self.curved:
            yield from self._with_gram(value)
            yield from self._relatives(attempt)
            yield from self._along_a_line(value, attempt)
        elif attempt > 0 and self.wishes:
            yield matrices.scale(value, Fraction(1, 2 ** (attempt + 1)))

    def _with_gram(self, value: Matrix) -> Iterator[Matrix]:
        """For an equation such as A′SA = T: multiply the value by the ratio of two Cholesky factors."""
        statement = self.curved[0]
        if statement.op != "eq" or statement.indices or statement.random or statement.args[0].is_scalar:
            return
        own, other = sorted(statement.args, key=lambda side: self.symbol not in side.symbols)
        if self.symbol in other.symbols or own.shape[0] is not own.shape[1]:
            return
        got, wanted = (_cholesky(self.env.given({self.symbol: value}).value(side)) for side in (own, other))
        if got and wanted and matrices.has_independent_columns(got):
            factor = matrices.product(matrices.inverse(got), wanted)
            if len(value[0]) == len(factor):
                yield matrices.product(value, factor)
            if len(value) == len(factor):
                yield matrices.product(matrices.transpose(factor), value)

    def _relatives(self, attempt: int) -> Iterator[Matrix]:
        """A solution of ASA = A, where S is an earlier symbol: a generalised inverse, or a part of one."""
        rows, columns = self.env.shape(self.symbol)
        mentioned = in_order(self.curved[0].symbols, "constant")
        earlier = [s for s in mentioned if s is not self.symbol and s.shape == self.symbol.shape[::-1]]
        if earlier and not self.symbol.is_scalar:
            middle = self.env.value(self.draw.rng.choice(earlier))
            onto = self.draw.dense(rows, self.draw.rng.randint(1, rows))
            symmetric = rows == columns and attempt % 3 < 2
            along = matrices.transpose(onto) if symmetric else self.draw.dense(len(onto[0]), columns)
            inner = matrices.pseudo_inverse(matrices.product(matrices.product(along, middle), onto))
            yield matrices.product(matrices.product(onto, inner), along)

    def _along_a_line(self, value: Matrix, attempt: int) -> Iterator[Matrix]:
        """Solve an equation that is not linear for a factor of the whole value, or of its first row."""
        factor = Atom("free", strict=True)
        line = matrices.scale(value, factor.poly)
        line = line[:1] + value[1:] if attempt % 2 else line
        found = equations.wishes(self.curved[0], self.env.given({self.symbol: line}), self.draw)
        for equation in systems.coefficients(equations.vanishing(found), {factor})[:1]:
            for root in systems.positive_roots(equation):
                yield [[substitute(x, {factor: root}) for x in row] for row in line]


def _companion(symbol: Symbol, statement: Statement, env: Environment, draw: Proposer) -> Iterator[Matrix]:
    """For a polynomial equation in a square matrix: copies of the companion matrix, which meets no simpler one."""
    (size, columns), unknown = env.shape(symbol), Atom("free")
    if statement.op != "eq" or not size == columns > 1 or in_order(statement.symbols, "constant", "random") != [symbol]:
        return
    if statement.args[0].shape != symbol.shape or not _may_be_linear(statement, symbol):
        return
    found = equations.wishes(statement, env.given({symbol: matrices.diagonal([unknown.poly] * size)}), draw)
    for equation in systems.coefficients(equations.vanishing(found), {unknown})[:1]:
        by_power = systems.powers_of(equation)
        if (degree := max(by_power, default=0)) > 1 and size % degree == 0:
            scale = -scalars.reciprocal(by_power[degree])
            last = [by_power.get(k, 0) * scale for k in range(degree)]
            yield matrices.kron(matrices.identity(size // degree), [*matrices.identity(degree)[1:], last])


def _cholesky(matrix: Matrix) -> Matrix | None:
    """A square R with R′R equal to the matrix."""
    parts = squares(matrix) if cleared(matrix) and matrices.is_symmetric(matrix) else None
    if parts is None:
        return None
    rows = [matrices.scale([column], scalars.root(pivot))[0] for _, pivot, column in parts]
    return rows + [[0] * len(matrix)] * (len(matrix) - len(rows))


def _may_be_linear(statement: Statement, symbol: Symbol) -> bool:
    """Saves the cost of inverting a matrix of unknowns, only to find that it may be singular."""
    around = (node.op for node in walk(statement, unfold=True) if symbol in node.symbols and node.op in OPERATOR_VALUES)
    return symbol.is_scalar or not any(OPERATOR_VALUES[op].slow_on_unknowns for op in around)
