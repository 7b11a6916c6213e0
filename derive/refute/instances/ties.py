"""The assumptions that are met by solving for a random symbol: equations, and laws other than the normal."""

from derive.refute.chance.atoms import Supply
from derive.refute.chance.laws import LAW_VALUES, LawValue
from derive.refute.evaluate import Environment
from derive.refute.forms import declared, law_in, without_where
from derive.refute.instances import equations
from derive.refute.instances.adjustments import adjusted, adjustment_for
from derive.refute.instances.proposals import Proposer
from derive.refute.instances.reading import Constraint
from derive.refute.instances.solutions import linear_solution
from derive.refute.judge import cases, truth
from derive.refute.logic import Unknown
from derive.refute.numbers import matrices
from derive.refute.numbers.polynomials import Atom
from derive.refute.numbers.ring import CLOSED, Matrix, Scalar, level
from derive.terms.nodes import Symbol, Term, unwrapped
from derive.terms.registry import PREDICATES


def _law(constraint: Constraint) -> LawValue | None:
    law = law_in(constraint.statement)
    return LAW_VALUES[law.op] if law else None


def _is_tie(constraint: Constraint) -> bool:
    statement, law = without_where(constraint.statement), _law(constraint)
    return law.draw is not None if law else statement.op in ("eq", "in_span", "symmetric") and statement.random


def _formula(symbol: Symbol, constraint: Constraint) -> Term | None:
    """The term that the constraint sets the whole symbol equal to."""
    statement = constraint.statement
    if statement.op == "eq" and not statement.indices:
        for side, other in (statement.args, statement.args[::-1]):
            if declared(side) is symbol and symbol not in other.symbols:
                return other  # type: ignore[no-any-return]
    return None


def _stands_alone(symbol: Symbol, tie: Constraint) -> bool:
    sides = [unwrapped(arg) for arg in without_where(tie.statement).args if isinstance(arg, Term)]
    return any(declared(side.args[0] if side.op == "entry" else side) is symbol for side in sides)


def _in_solving_order(chosen: dict[Symbol, list[Constraint]]) -> dict[Symbol, list[Constraint]]:
    waiting, ordered = dict(chosen), {}

    def is_ready(symbol: Symbol) -> bool:
        return all(other is symbol or other not in waiting for tie in waiting[symbol] for other in tie.randoms)

    while waiting:
        symbol = next(filter(is_ready, waiting), next(iter(waiting)))
        ordered[symbol] = waiting.pop(symbol)
    return ordered


class Ties:
    def __init__(self, constraints: list[Constraint], draw: Proposer) -> None:
        self.draw = draw
        found = [(c, adjustment) for c in constraints if (adjustment := adjustment_for(c.statement))]
        self.adjustments = sorted(found, key=lambda pair: (pair[1].symbol.serial, pair[1].turn))
        constraints = [c for c in constraints if all(c is not other for other, _ in found)]
        self.others = [c for c in constraints if not _is_tie(c)]
        self.by_symbol = _in_solving_order(self._assigned([c for c in constraints if _is_tie(c) and c.randoms]))
        # A symbol that is drawn from a law has no covariances to solve for.
        drawn = {symbol for symbol in self.by_symbol if not self.formula(symbol)}
        free = [(c, each) for c, each in found if drawn.isdisjoint(c.randoms)]
        self.others += [Constraint(implied, c.constants, c.randoms) for c, each in free for implied in each.implied]
        laws = [(law, c.randoms) for c in constraints if (law := _law(c))]
        # The parts of a ratio with a t or an F law are not themselves given one, so they keep their moments.
        self.heavy = {symbols[0] for law, symbols in laws if law.heavy_tailed and len(symbols) == 1}
        self.heavy |= {each.symbol for _, each in found if each.heavy_tailed}
        self.normal = {symbol for _, symbols in laws for symbol in symbols}  # those whose noise is normal
        for tied, group in reversed(self.by_symbol.items()):
            if tied in self.normal:
                self.normal.update(symbol for tie in group for symbol in tie.randoms)

    def _assigned(self, ties: list[Constraint]) -> dict[Symbol, list[Constraint]]:
        """Which symbol each is solved for."""
        described = {s for c in self.others if not _is_only_joint(c) for s in c.randoms}
        chosen: dict[Symbol, list[Constraint]] = {}

        def cost(symbol: Symbol, tie: Constraint) -> float:
            taken = any(_formula(symbol, other) or _law(other) for other in chosen.get(symbol, ()))
            fixed = 8 * taken + 2 * (not _stands_alone(symbol, tie)) + (symbol in described)
            return fixed + 1.5 * self.draw.rng.random()

        for tie in ties:
            costs = {symbol: cost(symbol, tie) for symbol in tie.randoms}
            chosen.setdefault(min(costs, key=costs.__getitem__), []).append(tie)
        return chosen

    def formula(self, symbol: Symbol) -> Term | None:
        return next(filter(None, (_formula(symbol, tie) for tie in self.by_symbol.get(symbol, ()))), None)

    def solved(self, env: Environment, supply: Supply) -> Environment:
        """With new values for the tied symbols. The entries that the ties leave open keep the old ones."""
        supply.one_each = bool(self.adjustments)
        for symbol in self.by_symbol:
            formula = self.formula(symbol)
            env = env.given({symbol: env.value(formula) if formula else self._solution(symbol, env, supply)})
        # One adjustment may change what another was given, and a second round mends that.
        for constraint, adjustment in self.adjustments * min(2, len(self.adjustments)):
            env = adjusted(constraint.statement, adjustment, env, supply, self.draw.rng)
            for symbol in self.by_symbol:
                if (formula := self.formula(symbol)) and adjustment.symbol in formula.symbols:
                    env = env.given({symbol: env.value(formula)})
        return env

    def _solution(self, symbol: Symbol, env: Environment, supply: Supply) -> Matrix:
        defaults = {Atom("free"): x for x in matrices.entries(env.value(symbol))}
        width = env.shape(symbol)[1]
        inner = env.given({symbol: matrices.reshaped([atom.poly for atom in defaults], width)})
        residuals = []
        for tie in self.by_symbol[symbol]:
            if law := _law(tie):
                residuals += _gaps_to_law(tie, law, inner, supply)
            else:
                residuals += equations.vanishing(equations.wishes(tie.statement, inner, self.draw))
        return matrices.reshaped(linear_solution(residuals, defaults, self.draw.rng), width)


def _is_only_joint(constraint: Constraint) -> bool:
    """Whether it is about the joint law of its terms, as independence is, and leaves the law of each open."""
    statement = without_where(constraint.statement)
    return PREDICATES[statement.op].of_laws and all(isinstance(arg, Term) for arg in statement.args)


def _gaps_to_law(tie: Constraint, law: LawValue, env: Environment, supply: Supply) -> list[Scalar]:
    """At each value of the indices, the term less a value that has its law."""
    statement = without_where(tie.statement)
    subject, written = statement.args
    assert law.draw is not None
    gaps = []
    for place in cases(statement, env):
        parameters = [value[0][0] for value in place.all_values(written.args)]
        in_range = all(truth(condition, place) for condition in law.requires(*written.args))
        if not in_range or any(level(x) > CLOSED for x in parameters):
            raise Unknown
        drawn = law.draw(supply, *parameters)
        gaps.append(place.value(subject)[0][0] - drawn)
    return gaps
