"""Convex and concave functions, and `subject_to=`."""

from tests.reading.errors import Beyond
from tests.reading.statements import AlmostSurely, AtEveryIndex, Goal, Statement, conjuncts
from tests.reading.subjects.functions import sigmoid
from tests.reading.subjects.quantifiers import Minimises, trial_symbol
from tests.reading.subjects.relations import Le
from tests.reading.terms import Lambda, Symbol, scalar
from tests.reading.vocabulary import public


def inside(function, constraint, point):
    parts = conjuncts(constraint) if constraint else ()
    return tuple(AtEveryIndex(part.substitute({function.variable: point})) for part in parts)


def negated(function):
    return Lambda(function.variable, -function.body)


@public()
class Convex(Statement):
    def __init__(self, function, subject_to=None):
        self.function, self.constraint = function, subject_to
        super().__init__(function, *([subject_to] if subject_to else []))
        self.random = False

    def check_shapes(self):
        scalar(self.function)

    def goals(self):
        f, variable, share = self.function, self.function.variable, sigmoid(Symbol("share"))
        x, y = (Symbol(variable.name + mark, variable.shape, positive=variable.positive) for mark in "′″")
        between, ends = share * x + (1 - share) * y, inside(f, self.constraint, x) + inside(f, self.constraint, y)
        below_chord = Le(f(between), share * f(x) + (1 - share) * f(y))
        return [Goal(ends, each) for each in (*inside(f, self.constraint, between), below_chord)]

    def gap(self, world):
        raise Beyond("assumed convexity")

    exists = gap


@public()
def Concave(function, subject_to=None):
    return Convex(negated(function), subject_to)


@public("Minimises", option="subject_to")
class MinimisesInSet(Minimises):
    def __init__(self, point, function, subject_to):
        super().__init__(point, function)
        self.constraint, self.key = subject_to, hash((self.key, subject_to.key))

    def rebuilt(self, *parts):
        raise Beyond("a constrained optimum in an applied theorem")

    def goals(self):
        f, rival = self.function, trial_symbol(self.function.variable)
        feasible = [Goal((), AlmostSurely(each)) for each in inside(f, self.constraint, self.point)]
        positive = super().goals()[:1] if f.variable.positive else []
        return [*positive, *feasible, Goal(inside(f, self.constraint, rival), Le(f(self.point), f(rival)))]


@public("Maximises", option="subject_to")
def maximises_in_set(point, function, subject_to):
    return MinimisesInSet(point, negated(function), subject_to)
