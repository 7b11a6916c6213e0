"""A joint law for the random symbols: solve for means and covariances, then fill in noise that has them."""

from collections.abc import Iterator, Mapping
from fractions import Fraction

from derive.refute.chance.atoms import Supply
from derive.refute.chance.moments import has_every_moment
from derive.refute.evaluate import Environment
from derive.refute.instances import equations
from derive.refute.instances.mixtures import with_traits
from derive.refute.instances.noise import STILL, Slot, Twist, noises, with_variance
from derive.refute.instances.proposals import Proposer, Wanted
from derive.refute.instances.reading import Constraint
from derive.refute.instances.ties import Ties
from derive.refute.logic import Undefined, Unknown, spend
from derive.refute.numbers import matrices, systems
from derive.refute.numbers.elimination import squares
from derive.refute.numbers.polynomials import Atom, Poly, substitute, total
from derive.refute.numbers.ring import CLOSED, Matrix, Scalar, level
from derive.terms.nodes import Symbol

_ATTEMPTS, _TWISTED_ATTEMPTS = 7, 2
# The attempts with mean 0 and variance I, with large variances, with fair coins of 0 and 1, and with 0 throughout.
_STANDARD, _WIDE, _COIN, _ZERO = 4, 5, 6, 7
Squares = list[tuple[int, Scalar, list[Scalar]]]


class JointLaw:
    def __init__(
        self, symbols: Mapping[Symbol, Wanted], ready: list[Constraint], env: Environment, draw: Proposer
    ) -> None:
        self.env, self.draw = env, draw
        self.ties = Ties(ready, draw)
        loose = [symbol for symbol in symbols if not self.ties.formula(symbol)]
        self.wanted = {symbol: symbols[symbol] for symbol in loose if symbol not in self.ties.normal}
        # Normal symbols come first, so that no other noise enters them.
        loose.sort(key=lambda symbol: (symbol in self.ties.by_symbol, symbol not in self.ties.normal))
        counts = {symbol: env.shape(symbol)[0] * env.shape(symbol)[1] for symbol in loose}
        spend(4 * sum(counts.values()) ** 2)
        self.owners = [symbol for symbol in loose for _ in range(counts[symbol])]  # of each coordinate
        self.means = [Atom("free") for _ in self.owners]
        self.covariances = [[Atom("free") for _ in range(r + 1)] for r in range(len(self.owners))]

    def candidates(self, twist: Twist | None) -> Iterator[Environment]:
        unknowns = {*self.means, *matrices.entries(self.covariances)}
        needed = self._equations(unknowns)
        of_means = [x for x in needed if x.roots[-1] <= self.means[-1]]
        of_covariances = [x for x in needed if x.roots[-1] > self.means[-1]]
        centres = systems.System(self.draw.rng).add(systems.linear_rows(of_means, set(self.means)))
        if not centres.consistent:
            return
        for attempt in self._attempts(twist):
            centre = centres.solution({mean: self._mean(attempt, twist) for mean in self.means})
            try:
                rest = [substitute(x, centre) for x in of_covariances]
                spreads = systems.System(self.draw.rng).add(systems.linear_rows(rest, unknowns))
                parts = self._variance(spreads, attempt, twist)
                env = self._filled(list(centre.values()), parts, attempt, twist)
            except (Undefined, Unknown):
                continue
            if self._keeps_its_moments(env):
                yield env

    def _attempts(self, twist: Twist | None) -> list[int]:
        if twist:
            return [*range(_TWISTED_ATTEMPTS)]
        return [*range(_ATTEMPTS), _ZERO] if self.draw.style == "sparse" else [*range(_ATTEMPTS)]

    def _keeps_its_moments(self, env: Environment) -> bool:
        """A declared random symbol has all of them, unless it is given a law that does not."""
        changed = [*self.ties.by_symbol, *(each.symbol for _, each in self.ties.adjustments)]
        light = (symbol for symbol in changed if symbol.moments and symbol not in self.ties.heavy)
        return all(has_every_moment(x) for symbol in light for x in matrices.entries(env.values[symbol]))

    def _covariance(self, row: int, column: int) -> Atom:
        return self.covariances[max(row, column)][min(row, column)]

    def _equations(self, unknowns: set[Atom]) -> list[Poly]:
        """What the assumptions ask of the means and covariances."""
        pending = [Atom("pending") for _ in self.owners]
        for r, atom in enumerate(pending):
            atom.covariances = {other: self._covariance(r, c).poly for c, other in enumerate(pending)}
        coordinates = [mean.poly + noise.poly for mean, noise in zip(self.means, pending, strict=True)]
        try:
            formal = self._bind(self._by_symbol(coordinates), Supply([], share=False))
            found = [wish for c in self.ties.others for wish in equations.wishes(c.statement, formal, self.draw)]
        except (Undefined, Unknown):
            return []
        return [x for x in systems.coefficients(equations.vanishing(found), unknowns) if isinstance(x, Poly)]

    def _by_symbol(self, coordinates: list[Scalar]) -> dict[Symbol, Matrix]:
        flat: dict[Symbol, list[Scalar]] = {}
        for owner, x in zip(self.owners, coordinates, strict=True):
            flat.setdefault(owner, []).append(x)
        return {symbol: matrices.reshaped(xs, self.env.shape(symbol)[1]) for symbol, xs in flat.items()}

    def _bind(self, values: dict[Symbol, Matrix], supply: Supply) -> Environment:
        return self.ties.solved(self.env.given(values), supply)

    def _mean(self, attempt: int, twist: Twist | None) -> Scalar:
        if attempt == _COIN:
            return Fraction(1, 2)
        if attempt in (_STANDARD, _ZERO) or (attempt == 0 and twist not in (None, STILL)):
            return 0
        return self.draw.number() + attempt * attempt * (attempt % 2)

    def _proposed_variance(self, size: int, attempt: int, twist: Twist | None) -> Matrix:
        draw = self.draw
        if twist == STILL or attempt == _ZERO:
            return matrices.filled(size, size)
        if twist or attempt in (_STANDARD, _COIN):
            return matrices.diagonal([Fraction(1, 4) if attempt == _COIN else 1] * size)
        if draw.style == "corner" and attempt == 0 and draw.chance(0.5):
            return matrices.filled(size, size, draw.rng.choice((0, 1, 1)))
        if attempt == _WIDE or size > 12 or draw.chance(0.3):
            scale = 100 if attempt == _WIDE else 1
            return matrices.diagonal([draw.rng.choice((1, 1, 4)) * scale for _ in range(size)])
        return draw.semidefinite(size, strictly=attempt > 0 or draw.style == "plain")

    def _variance(self, spreads: systems.System, attempt: int, twist: Twist | None) -> Squares:
        """One that solves the equations, as a sum of squares. Covariances that are left open shrink until it is one."""
        size = len(self.owners)
        proposal = self._proposed_variance(size, attempt, twist) if size else []
        places = [(r, c) for r in range(size) for c in range(r + 1)]
        for shrink in (1, Fraction(1, 2), Fraction(1, 16), 0):
            spend(size * size)
            defaults = {self._covariance(r, c): proposal[r][c] * (1 if r == c else shrink) for r, c in places}
            values = spreads.solution(defaults)
            parts = squares([[values[self._covariance(r, c)] for c in range(size)] for r in range(size)])
            if parts is not None:
                return parts
        raise Unknown

    def _filled(self, means: list[Scalar], parts: Squares, attempt: int, twist: Twist | None) -> Environment:
        slots = [Slot(self.owners[k], variance, self.owners[k] in self.ties.normal) for k, variance, _ in parts]
        if any(level(slot.variance) > CLOSED for slot in slots):
            raise Unknown
        drawn = noises(slots, ("signs", None) if attempt == _COIN else twist, self.draw)
        supply = Supply(drawn, share=attempt == 0 and twist not in (None, STILL))

        def bound() -> Environment:
            values = self._by_symbol(_coordinates(means, parts, drawn))
            return self._bind(with_traits(values, self.wanted, attempt, twist, self.draw), supply)

        env = bound()
        loose = [k for k, slot in enumerate(slots) if not slot.normal]
        if not (supply.light_tailed and loose):
            return env
        # A symbol of no given law is made to depend on one that has a law.
        drawn[loose[0]] = with_variance(supply.light_tailed[0], slots[loose[0]].variance)
        return bound()


def _coordinates(means: list[Scalar], parts: Squares, drawn: list[Scalar]) -> list[Scalar]:
    loadings = [(noise, column) for noise, (_, _, column) in zip(drawn, parts, strict=True)]
    return [total([mean, *(x * column[r] for x, column in loadings if column[r])]) for r, mean in enumerate(means)]
