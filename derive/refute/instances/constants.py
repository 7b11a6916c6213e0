"""A value for one constant, given the symbols before it: proposed, and repaired by solving where it does not fit."""

from collections.abc import Iterator, Set
from fractions import Fraction

from derive.refute.evaluate import Environment
from derive.refute.instances import equations
from derive.refute.instances.proposals import Proposer, projection_on
from derive.refute.instances.reading import core
from derive.refute.logic import Undefined, Unknown, spend
from derive.refute.values import matrices
from derive.refute.values.polynomials import Atom, substitute
from derive.refute.values.ring import SURD, Matrix, level
from derive.refute.values.signs import positive
from derive.terms.nodes import Symbol, walk
from derive.terms.statements import Statement

_ATTEMPTS = 9
_MARGINS = (1, 1, Fraction(1, 2), Fraction(1, 4), 2, Fraction(1, 100))


def candidates(
    symbol: Symbol, traits: Set[str], ready: list[Statement], env: Environment, draw: Proposer
) -> Iterator[Matrix]:
    """Values to check, best first."""
    solver = None
    for attempt in range(_ATTEMPTS):
        proposal = _proposal(symbol, traits, env, draw, attempt)
        yield proposal
        try:
            solver = solver or _Solver(symbol, ready, env, draw)
            if not solver.system.consistent:
                return
            for value in solver.repairs(proposal, traits, attempt):
                if all(level(x) <= SURD and (not symbol.positive or positive(x)) for x in matrices.entries(value)):
                    yield value
        except (Undefined, Unknown):
            continue


def _proposal(symbol: Symbol, traits: Set[str], env: Environment, draw: Proposer, attempt: int) -> Matrix:
    if attempt > 2:
        draw = Proposer(draw.rng, draw.rng.choice(("plain", "corner", "shaped", "wide")), draw.landmarks)
    if symbol.positive:
        return [[draw.positive()]]
    if attempt == 0 and draw.style == "corner" and draw.chance(0.25):
        twins = [value for other, value in env.values.items() if other.shape == symbol.shape and not other.random]
        if twins:
            return matrices.scale(draw.rng.choice(twins), draw.rng.choice((1, 1, -1)))
    if symbol.is_scalar and not traits:
        return [[draw.scalar()]]
    return draw.matrix(*env.shape(symbol), traits, unusual=attempt > 2 and draw.chance(0.6))


class _Solver:
    def __init__(self, symbol: Symbol, ready: list[Statement], env: Environment, draw: Proposer) -> None:
        self.symbol, self.ready, self.env, self.draw = symbol, ready, env, draw
        rows, columns = env.shape(symbol)
        spend(8 * rows * columns)
        self.atoms = [[Atom("free", symbol.positive) for _ in range(columns)] for _ in range(rows)]
        self.unknowns = set(matrices.entries(self.atoms))
        self.wishes, self.curved = [], []
        inner = env.given({symbol: [[atom.poly for atom in row] for row in self.atoms]})
        self.system = equations.System(draw.rng)
        for statement in ready:
            found = equations.wishes(statement, inner, draw) if _may_be_linear(statement, symbol) else []
            needed = equations.coefficients(equations.vanishing(found), self.unknowns)
            rows_found = equations.linear(needed, self.unknowns)
            self.system.add(rows_found)
            self.wishes += [wish for wish in found if wish[0] not in ("zero", "symmetric")]
            if core(statement).op == "eq" and (not found or len(rows_found) < len(needed)):
                self.curved.append(statement)
        self.system.consistent |= any(s.op in ("implies", "iff", "in_span") for s in ready)

    def _solved(self, system: equations.System, proposal: Matrix) -> Matrix:
        values = system.solution(dict(zip(matrices.entries(self.atoms), matrices.entries(proposal), strict=True)))
        return [[values[atom] for atom in row] for row in self.atoms]

    def repairs(self, proposal: Matrix, traits: Set[str], attempt: int) -> Iterator[Matrix]:
        value = proposal
        if self.system.pivots and (value := self._solved(self.system, proposal)) != proposal:
            yield value
            if "idempotent" in traits:
                yield projection_on(value)
            elif traits & {"definite", "semidefinite"}:
                yield matrices.gram(value)
        if self.wishes:
            aimed = equations.System(self.draw.rng, self.system)
            for trait, matrix in self.draw.rng.sample(self.wishes, len(self.wishes)):
                target = self.draw.matrix(len(matrix), len(matrix), {trait})
                if trait in ("definite", "semidefinite"):
                    target = matrices.scale(target, self.draw.rng.choice(_MARGINS))
                gaps = equations.coefficients(matrices.entries(matrices.subtract(matrix, target)), self.unknowns)
                aimed.add(equations.linear(gaps, self.unknowns))
            if len(aimed.pivots) > len(self.system.pivots):
                yield self._solved(aimed, proposal)
        if self.curved:
            yield from self._along_a_line(value, attempt)
        elif attempt > 0 and self.wishes:
            yield matrices.scale(value, Fraction(1, 2 ** (attempt + 1)))

    def _along_a_line(self, value: Matrix, attempt: int) -> Iterator[Matrix]:
        """Solve an equation that is not linear for a factor of the whole value, or of its first row."""
        factor = Atom("free", strict=True)
        line = matrices.scale(value, factor.poly)
        line = line[:1] + value[1:] if attempt % 2 else line
        found = equations.wishes(self.curved[0], self.env.given({self.symbol: line}), self.draw)
        for equation in equations.coefficients(equations.vanishing(found), {factor})[:1]:
            for root in equations.positive_roots(equation):
                yield [[substitute(x, {factor: root}) for x in row] for row in line]


def _may_be_linear(statement: Statement, symbol: Symbol) -> bool:
    """Saves the cost of inverting a matrix of unknowns, only to find that it may be singular."""
    return symbol.is_scalar or not any(
        node.op in ("inv", "pinv", "det", "rank", "sqrt") and symbol in node.symbols
        for node in walk(statement, unfold=True)
    )
