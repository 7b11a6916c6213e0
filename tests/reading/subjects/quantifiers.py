"""Statements about every value of a symbol: `ForAll`, `Minimises` and `Maximises`."""

import numpy as np

from tests.reading.errors import Beyond, Missing
from tests.reading.numerics import HOLDS
from tests.reading.statements import All, AlmostSurely, Exists, Goal, Statement
from tests.reading.subjects.relations import Ge, Gt, Relation
from tests.reading.terms import Lambda, Symbol, Whole, as_term, averaged_symbols, require
from tests.reading.vocabulary import public


def trial_symbol(variable):
    return Symbol(variable.name + "′", variable.shape, positive=variable.positive)


def trial_values(world, variable):
    """Enough values to stand for all: a few to solve on, and many, of all sizes, to check on."""
    count = 400 if world.strict else 24
    values = world.rng().standard_normal((count, *world.shape(variable)))
    if variable.positive:
        return world.spread(np.exp(values / 2))
    return world.spread(values * np.resize([1, 1, 0.1, 10, 1, 1, 0.1, 0], count)[:, None, None])


def move(world, variable, value, depth, statement):
    """The world at another value of the variable, once it is known that every tie to it has been followed."""
    if variable.random:
        parts = [each for each in statement.walk() if isinstance(each, Statement) and not each.random]
        if variable in world.plan.reach(averaged_symbols(statement).union(*(each.symbols for each in parts))):
            raise Beyond("ForAll over a random symbol whose law matters")
        return world.moved({variable: value}, depth)
    staying = {each: world(each) for each in world.plan.on_the_right & statement.symbols if not each.random}
    moved = world.moved(staying | {variable: value}, depth)
    if world.strict and not all(still_holds(tie, moved) for tie in ties(world.plan, variable, statement)):
        raise Beyond("a tie that ForAll cannot follow")
    return moved


def ties(plan, variable, statement):
    """The assumed equations and laws that join the variable to a random symbol of the statement."""
    random = {symbol for symbol in plan.reach(statement.symbols) if symbol.random}
    reaches = ((each, plan.reach(each.symbols)) for each in plan.assumptions if each.equation)
    return [each for each, reach in reaches if variable in reach and reach & random]


def still_holds(tie, world):
    try:
        return all(np.abs(residual).max(initial=0) < HOLDS for residual in tie.residuals(world))
    except Missing:
        return False


class Moved(Statement):
    """The statement with the variable at a value, and whatever is tied to it moved along."""

    def __init__(self, variable, value, statement):
        super().__init__(variable, value, statement)
        self.variable, self.value, self.statement = variable, value, statement
        self.random = statement.random

    def world(self, world):
        return move(world, self.variable, world(self.value), world.depth, self.statement)

    def gap(self, world):
        return self.statement.gap(self.world(world))

    def residuals(self, world):
        return self.statement.residuals(self.world(world))

    def exists(self, world):
        self.statement.exists(self.world(world))

    def boundaries(self):
        return [Moved(self.variable, self.value, each) for each in self.statement.boundaries()]


@public()
class ForAll(Statement):
    def __init__(self, variable, statement):
        self.variable, self.statement = variable, statement
        super().__init__(variable, statement)
        self.random = statement.random

    def check_shapes(self):
        require(isinstance(self.variable, Symbol) and not isinstance(self.variable, Whole), "not a declared symbol")

    def goals(self):
        value = trial_symbol(self.variable)

        def moved(statement):
            return Moved(self.variable, value, statement)

        return [Goal(tuple(map(moved, goal.premises)), moved(goal.conclusion)) for goal in self.statement.goals()]

    def world(self, world):
        parts = [each for each in self.statement.walk() if isinstance(each, Statement)]
        if not all(isinstance(each, Relation | All | ForAll) for each in parts):
            raise Beyond("an assumed ForAll of more than relations")
        return move(world, self.variable, trial_values(world, self.variable), world.depth + 1, self.statement)

    def gap(self, world):
        return self.statement.gap(self.world(world))

    def residuals(self, world):
        return self.statement.residuals(self.world(world))

    def exists(self, world):
        if not self.statement.goals()[-1].premises:
            Exists(self.statement).gap(self.world(world))


@public()
class Minimises(Statement):
    """Almost surely, at all values at once. Only the variable moves, and not what is tied to it."""

    def __init__(self, point, function):
        if not isinstance(function, Lambda):
            raise TypeError("not a function")
        self.point, self.function = as_term(point), function
        super().__init__(self.point, function)
        self.random, self.trial = False, trial_symbol(function.variable)
        self.fault = self.fault or self.beats(self.trial).fault

    def check_shapes(self):
        require(self.function.shape == as_term(0).shape, "not a scalar function")

    def beats(self, rival):
        return AlmostSurely(Ge(self.function(rival), self.function(self.point)))

    def goals(self):
        variable = self.function.variable
        if variable.positive:
            return [Goal((), AlmostSurely(Gt(self.point, 0))), Goal((), self.beats(self.trial))]
        # A rival may depend on the outcome.
        random = [each for each in sorted(self.function.symbols) if each.random and each.shape == variable.shape]
        return [Goal((), self.beats(rival)) for rival in (self.trial, self.point + self.trial / 4, *random)]

    def exists(self, world):
        AlmostSurely(Exists(self.function(self.point))).gap(world)

    def gap(self, world):
        raise Beyond("an assumed optimum")


@public()
def Maximises(point, function):
    return Minimises(point, Lambda(function.variable, -function.body))
