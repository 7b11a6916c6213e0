"""What every statement can be asked, and the statements that the judge itself needs."""

from dataclasses import dataclass

from tests.reading.errors import Misfit
from tests.reading.numerics import ASSUMED
from tests.reading.terms import Node, Term


@dataclass(frozen=True)
class Goal:
    """A conclusion that must hold wherever the premises do."""

    premises: tuple
    conclusion: "Statement"


class Statement(Node):
    """Its constructor takes its parts. It is `random` if it can be true at one outcome and false at another."""

    stage = 2  # statements of an earlier stage have the first choice of symbols to construct
    open = False  # whether generic values meet it
    equation = False  # whether it can tie a random symbol to a parameter

    def __init__(self, *parts):
        super().__init__(type(self).__name__, *parts)
        try:
            if not self.fault:
                self.check_shapes()
        except Misfit as misfit:
            self.fault = f"{type(self).__name__}: {misfit}"

    def check_shapes(self):
        """Raise Misfit if the parts do not fit."""

    def gap(self, world):
        """How far it is from holding, at the worst of the world's outcomes, on the scale of `numerics`."""
        raise NotImplementedError

    def residuals(self, world):
        """Arrays that projection drives to 0 to make it hold. The gap has the last word."""
        return []

    def construct(self, plan):
        """Tell the plan how to meet this assumption. True if it then holds by construction."""
        return False

    def goals(self):
        return [Goal((), self)]

    def boundaries(self):
        """Statements that lead projection to where this one is likeliest to fail."""
        return []

    def exists(self, world):
        """Raise Missing unless its terms exist."""
        for part in self.parts:
            if isinstance(part, Term):
                world(part)
            elif isinstance(part, Statement):
                part.exists(world)


class Exists(Statement):
    """The terms exist, or those of the statements."""

    def gap(self, world):
        self.exists(world)
        return 0.0


class AlmostSurely(Statement):
    tails = False

    def __init__(self, statement):
        super().__init__(statement)
        self.statement, self.random = statement, False
        self.stage, self.open, self.equation = statement.stage, statement.open, statement.equation

    def outcomes(self, world):
        return world.support(self, tails=self.tails and world.strict) if self.statement.random else world

    def gap(self, world):
        return self.statement.gap(self.outcomes(world))

    def residuals(self, world):
        return self.statement.residuals(self.outcomes(world))

    def exists(self, world):
        self.statement.exists(self.outcomes(world))

    def construct(self, plan):
        return self.statement.construct(plan)

    def boundaries(self):
        return [each for each in self.statement.boundaries() if not each.random]


class Assumed(AlmostSurely):
    """An assumption is checked at more outcomes than a claim, and far into the tails."""

    tails = True


class AtEveryIndex(Statement):
    """The statement at all values of its free indices that meet the conditions."""

    def __init__(self, statement, *conditions):
        super().__init__(statement, *conditions)
        self.statement, self.conditions, self.over = statement, conditions, self.indices
        self.symbols -= set(self.over)
        self.stage, self.open, self.equation = statement.stage, statement.open, statement.equation

    def worlds(self, world):
        return [at for at in world.each(*self.over) if all(each.gap(at) <= ASSUMED for each in self.conditions)]

    def gap(self, world):
        return max((self.statement.gap(at) for at in self.worlds(world)), default=0.0)

    def residuals(self, world):
        return [residual for at in self.worlds(world) for residual in self.statement.residuals(at)]

    def exists(self, world):
        for at in self.worlds(world):
            self.statement.exists(at)

    def construct(self, plan):
        return not self.conditions and self.statement.construct(plan)

    def substitute(self, mapping):
        inner = mapping | {index: index.copy(mapping) for index in self.over if index not in mapping}
        return AtEveryIndex(*(part.substitute(inner) for part in self.parts))


class All(Statement):
    def gap(self, world):
        return max((part.gap(world) for part in self.parts), default=0.0)

    def residuals(self, world):
        return [residual for part in self.parts for residual in part.residuals(world)]

    def goals(self):
        return [goal for part in self.parts for goal in part.goals()]


def conjuncts(statement):
    if type(statement) is All:
        return [each for part in statement.parts for each in conjuncts(part)]
    return [statement]
