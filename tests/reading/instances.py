"""Instances of some assumptions: draw sizes and values, project them onto the constraints, and check the result."""

from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from tests.reading.errors import Missing, Unclear
from tests.reading.noise import Noise
from tests.reading.numerics import ASSUMED
from tests.reading.plan import Loadings, Plan
from tests.reading.projection import project
from tests.reading.sizes import ONE
from tests.reading.terms import Dimension, Index, Whole
from tests.reading.world import World

LARGEST_SIZES = (2, 3, 3, 4, 1, 3, 4, 2, 5, 3, 4, 6)  # in turn, from one trial to the next
MOST_UNKNOWNS = 200


@dataclass(frozen=True)
class Setting:
    """What an instance must meet. Steps that agree in `symbols` and `key` share their instances."""

    symbols: tuple
    key: tuple
    assumptions: tuple = field(compare=False)  # at every index, almost surely
    premises: tuple = field(compare=False)  # at the instance's own indices and outcome
    aims: tuple = field(compare=False)  # likewise, but they only steer


def setting(symbols, assumptions, premises=(), aims=()):
    key = tuple(tuple(each.key for each in group) for group in (assumptions, premises, aims))
    return Setting(tuple(sorted(symbols)), key, tuple(assumptions), tuple(premises), tuple(aims))


@dataclass
class Instance:
    plan: Plan
    values: dict  # of every symbol that is not tied; those of the noise are one outcome
    projected: bool

    def world(self, seed=0):
        return World(self.plan, self.values, seed=seed)

    def describe(self, symbols):
        """The values behind these symbols, with those of the random ones at the instance's outcome."""
        world, shown = self.world(), []
        for symbol in sorted(self.plan.reach(symbols)):
            if isinstance(symbol, Noise):
                law = f"on {np.round(symbol.law.atoms, 3).tolist()}" if symbol.law.atoms else "normal"
                shown.append(f"{symbol.name} {law}")
            elif symbol in self.values or symbol in self.plan.ties:
                value = np.round(world(symbol), 4) + 0.0
                shown.append(f"{symbol.name} = {f'{value.item():g}' if value.size == 1 else value.tolist()}")
        return ", ".join(shown)


@lru_cache(maxsize=4000)
def instance(setting, trial):
    """The instance of this number, or None if this trial finds none."""
    rng = np.random.default_rng(trial)
    symbols = set(setting.symbols).union(*(aim.symbols for aim in setting.aims))
    plan = Plan(sorted(symbols), setting.assumptions, setting.premises, rng)
    free = sorted(plan.reach(symbols) - set(plan.ties))
    constraints = [*plan.constraints, *setting.premises]
    values = draw_sizes(plan, free, constraints, largest_size(symbols, trial), rng)
    if values is None:
        return None
    world, oddness = World(plan, dict(values)), (0, 0.3, 0.6, 0.15, 1)[trial % 5]
    reals = [symbol for symbol in free if not isinstance(symbol, Whole)]
    values |= {symbol: draw(symbol, world.shape(symbol), rng, rng.random() < oddness) for symbol in reals}
    for constraint in constraints:
        if constraint.open and not meets(World(plan, values, seed=trial), [constraint]):
            redrawn = [symbol for symbol in reals if symbol in constraint.symbols]
            values |= {symbol: draw(symbol, world.shape(symbol), rng, False) for symbol in redrawn}
    if projected := bool(setting.aims) or not meets(World(plan, values, seed=trial), constraints):
        values = solve(plan, values, [*constraints, *setting.aims], trial)
        if values is None or not meets(World(plan, values, seed=trial + 1), constraints):
            return None
    return Instance(plan, values, projected)


def largest_size(symbols, trial):
    if sum(symbol.random and hasattr(symbol, "family") and symbol.family.each != ONE for symbol in symbols) > 1:
        return 2  # a mean over several samples of columns needs too many nodes
    if any(symbol.random and symbol.shape[1] != ONE for symbol in symbols):
        return 3 if trial % 8 == 7 else 2  # and so does one over a matrix
    if trial > 50 and trial % 10 == 0 and not any(symbol.random for symbol in symbols):
        return 14
    return LARGEST_SIZES[trial % len(LARGEST_SIZES)]


def meets(world, constraints):
    try:
        return all(constraint.gap(world) <= ASSUMED for constraint in constraints)
    except (Missing, Unclear):
        return False


def draw_sizes(plan, symbols, constraints, largest, rng):
    """Sizes and indices that meet the constraints on them alone. The bound grows until some do."""
    of_sizes = [each for each in constraints if all(isinstance(symbol, Whole) for symbol in each.symbols)]
    lengths = {size for symbol in (*symbols, *plan.ties) for size in symbol.shape}
    for attempt in range(300):
        top = largest + attempt // 8
        values = {s: np.full((1, 1), float(rng.integers(1, top + 1))) for s in symbols if isinstance(s, Dimension)}
        world = World(plan, values)
        for index in (symbol for symbol in symbols if isinstance(symbol, Index)):
            first, last = world.whole(index.first), world.whole(index.last)
            if first > last:
                break
            values[index] = np.full((1, 1), float(rng.integers(first, last + 1)))
        else:
            if all(size.at(world.whole) >= 1 for size in lengths) and meets(world, of_sizes):
                return values
    return None


def draw(symbol, shape, rng, degenerate):
    rows, columns = shape
    if symbol.positive:
        return np.full(shape, rng.choice([0.5, 1, 2]) if degenerate else rng.uniform(0.4, 2.2))
    generic = rng.standard_normal(shape)
    if not degenerate:
        return generic
    if isinstance(symbol, Loadings):
        return np.eye(rows, columns) * rng.choice([0, 1, 1, 1, 2], (rows, 1))
    rank = rng.integers(min(shape) + 1)
    choices = [
        np.zeros(shape),
        np.ones(shape),
        np.eye(rows, columns),
        rng.integers(-1, 2, shape),
        rng.integers(-2, 4, shape),
        generic[:, :rank] @ rng.standard_normal((rank, columns)),
        generic[:, :rank] @ generic[:, :rank].T if rows == columns else 3 * generic,
        generic / 4,
    ]
    return choices[rng.integers(len(choices))].astype(float)


def solve(plan, values, constraints, seed):
    """The values, moved until the constraints hold."""
    reached = plan.reach(frozenset().union(*(each.symbols for each in constraints)))
    at_outcome = any(each.random for each in constraints)
    unknowns = [s for s in sorted(reached & set(values)) if not isinstance(s, Whole) and (at_outcome or not s.random)]
    ends = np.cumsum([values[symbol].size for symbol in unknowns], dtype=int)
    if not unknowns or ends[-1] > MOST_UNKNOWNS:
        return None

    def unpacked(x):
        pieces = zip(unknowns, np.split(x, ends[:-1], axis=-1), strict=True)
        return values | {symbol: piece.reshape(x.shape[:-1] + values[symbol].shape) for symbol, piece in pieces}

    def residuals(points):
        world = World(plan, unpacked(points), depth=1, strict=False, seed=seed)
        arrays = [residual for each in constraints for residual in each.residuals(world)]
        return np.hstack([np.zeros((len(points), 0)), *(by_point(array, len(points)) for array in arrays)])

    try:
        root = project(residuals, np.concatenate([values[symbol].ravel() for symbol in unknowns]))
    except (Missing, Unclear, np.linalg.LinAlgError):
        return None
    return None if root is None else unpacked(root)


def by_point(array, count):
    """A row for each point. The points are on the axis next to the matrices."""
    array = np.moveaxis(array if array.ndim > 2 else array[None], -3, 0)
    return np.broadcast_to(array, (count, *array.shape[1:])).reshape(count, array[0].size)
