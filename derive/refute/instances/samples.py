"""A sample from one population: the first members get a joint law, and the others are independent copies of them."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import islice
from random import Random

from derive.refute.chance.copies import Copier
from derive.refute.evaluate import Environment
from derive.refute.instances.members import Sample
from derive.refute.instances.reading import Constraint
from derive.refute.judge import holds
from derive.refute.numbers.ring import Matrix
from derive.terms.nodes import Symbol

JointLaws = Callable[[list[Symbol], list[Constraint], Environment], Iterator[Environment]]
_LATER_ATTEMPTS = 3
# Which members of different samples are one draw: those in the same place, in neighbouring places, or only the first.
_PAIRINGS = ("together", "together", "shifted", "apart")


def sampled(
    samples: list[Sample],
    randoms: list[Symbol],
    ready: list[Constraint],
    env: Environment,
    laws: JointLaws,
    rng: Random,
) -> Iterator[Environment]:
    """Values of the random symbols. Those that hang on a copy get theirs last."""
    firsts = {element for sample in samples for element in sample[0]}
    copies = {element for sample in samples for row in sample[1:] for element in row} - firsts
    with_copy = {s for c in ready if not copies.isdisjoint(c.randoms) for s in c.randoms}
    with_first = {s for c in ready if copies.isdisjoint(c.randoms) and firsts & {*c.randoms} for s in c.randoms}
    late = [s for s in randoms if s in with_copy - with_first - firsts - copies]
    early = [s for s in randoms if s not in copies and s not in late]
    of_population = [c for c in ready if {*c.randoms} <= {*early}]
    of_rest = [Constraint(c.statement, c.constants, [s for s in c.randoms if s in late]) for c in ready]
    for population in laws(early, of_population, env):
        if all(holds(c.statement, population) for c in of_population):
            for pairing in dict.fromkeys((rng.choice(_PAIRINGS) if len(samples) > 1 else "together", "together")):
                whole = population.given(_copied(samples, population, pairing))
                rest = laws(late, [c for c in of_rest if c.randoms], whole) if late else iter([whole])
                yield from islice(rest, _LATER_ATTEMPTS)


def _copied(samples: list[Sample], population: Environment, pairing: str) -> dict[Symbol, Matrix]:
    draws: dict[tuple[int, int], Copier] = defaultdict(Copier)
    values: dict[Symbol, Matrix] = {}
    for number, sample in enumerate(samples):
        for place, row in enumerate(sample):
            draw = (place + number * (pairing == "shifted")) % len(sample)
            copier = draws[draw, number * (pairing == "apart")]
            for element, first in zip(row, sample[0], strict=True):
                value = population.value(first)
                values.setdefault(element, copier.matrix(value) if draw else value)
    return values
