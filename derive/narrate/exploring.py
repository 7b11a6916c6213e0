"""The order in which a lecturer reaches for the rules, and the lines that can be reached from a term."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from heapq import heappop, heappush
from itertools import count

from derive.narrate import (
    algebra,
    calculus,
    chances,
    composing,
    conditioning,
    definitions,
    densities,
    equations,
    inverses,
    moments,
    structures,
    theorems,
    traces,
)
from derive.narrate.asides import Asides
from derive.narrate.forms import key, tidy
from derive.narrate.moves import Move, Rule, Setting, factors_in, length, unworked
from derive.terms.nodes import Term, walk
from derive.terms.registry import BINDERS

LONGEST_LINE = 120
_BUDGET = 2500  # the total length of the lines to look at
_DEEPEST = 24
_LENGTH_OF_A_LINE = 12
_OUT_OF_TURN = 1.8


def _is_in_matrices(term: Term) -> bool:
    return not any(node.op in (*BINDERS, "entry") for node in walk(term, unfold=True)) and bool(factors_in(term))


def _leads_to(equation: equations.Equation, goal: Term) -> bool:
    """Whether it trades a name that the goal lacks for some that the goal has, at any depth."""
    below = set(walk(goal, unfold=True))
    brought = definitions.names_in(equation.right)
    return equation.left not in below and sum(1 if name in below else -1 for name in brought) > 0


def rules(setting: Setting, start: Term, goal: Term | None, asides: Asides | None = None) -> list[Rule]:
    """What shortens a line comes first, and what lengthens it is put off until nothing else is left."""
    ends = (start,) if goal is None else (start, goal)
    asked = {key(end) for end in ends}
    given = [each for statement in setting.hypotheses for each in equations.equations_of(statement)]
    shown = [each for statement in setting.facts for each in equations.equations_of(statement)]
    known = given + [each for each in shown if {key(each.left), key(each.right)} != asked]
    kept = [] if goal is None else definitions.names_in(goal)
    foldable = [name for name in setting.names if name.kind == "defined" and (not name.random or name in kept)]
    wanted = start.symbols if goal is None else goal.symbols
    longer = [each for each in known if not each.shortens]
    towards = [each for each in longer if each.right.symbols - each.left.symbols <= wanted or unworked(start)]

    fields = conditioning.fields([*setting.hypotheses, *ends])
    solved = (each for equation in known for each in equations.about_names(equation))
    named = [each for each in solved if goal is not None and _leads_to(each, goal)]

    short_asides: list[Rule] = [asides.shorten, partial(asides.work_out, 10, True)] if asides else []

    def unfold(chosen: Callable[[Term], bool]) -> Rule:
        return partial(definitions.unfold, chosen, foldable, goal)

    return [
        algebra.collect,
        inverses.cancel,
        partial(equations.use, [each for each in known if each.shortens]),
        partial(equations.use_lemmas, setting, ends if goal is not None else ()),
        inverses.cancel_roots,
        inverses.cancel_pseudo_inverses,
        partial(algebra.transpose, setting),
        algebra.square_norms,
        traces.rotate_to_simplify,
        partial(definitions.fold, foldable),
        partial(definitions.fold_multiples, [name for name in foldable if name in kept]),
        moments.drop_constants,
        moments.split_means,
        partial(moments.pull_constants, setting),
        conditioning.iterate_means,
        partial(moments.add_variances, setting),
        partial(conditioning.condition_first, fields, plain=True),
        partial(calculus.differentiate, setting),
        calculus.split_derivatives,
        calculus.chain_rule,
        partial(composing.through_names, setting),
        densities.write_out,
        partial(chances.by_pivots, setting),
        moments.of_blocks,
        traces.split_traces,
        traces.split_determinants,
        traces.logistic_logarithms,
        partial(traces.split_logarithms, setting),
        structures.multiply_blocks,
        structures.multiply_kroneckers,
        *([structures.sums_as_products] if goal is not None and _is_in_matrices(goal) else []),
        structures.split_sums,
        moments.of_entries,
        structures.take_entries,
        structures.multiply_ones,
        partial(moments.quadratic_forms, ends if goal is not None else ()),
        *short_asides,
        partial(moments.normal_forms, setting),
        structures.sums_as_traces,
        structures.restore_rows,
        partial(equations.use, named),
        unfold(lambda name: name not in kept and name not in foldable),
        moments.factor_in_spreads,
        partial(conditioning.condition_first, fields, plain=False),
        partial(moments.independent_means, setting),
        moments.second_moments,
        *([partial(asides.work_out, 30, False)] if asides else []),
        partial(theorems.use_theorems, setting),
        theorems.write_out_softmax,
        partial(equations.use, theorems.decompositions(setting, ends)),
        algebra.move_scalars,
        partial(algebra.collect_coefficients, setting),
        partial(inverses.invert, setting),
        inverses.split_into_roots,
        partial(algebra.expand, scalars=False),
        unfold(lambda name: name not in kept),
        partial(algebra.expand, scalars=True),
        moments.split_spreads,
        *([moments.variances_by_means] if goal is not None and unworked(goal) else []),
        inverses.add_and_subtract,
        partial(equations.use, towards),
        unfold(lambda name: True),
        structures.sums_as_products,
        traces.rotate,
        algebra.factor,
        partial(equations.use, [each for each in longer if each not in towards]),
    ]


@dataclass(eq=False)
class Reached:
    """A line, with the cheapest way to it that has been seen."""

    term: Term
    cost: float = 0.0
    before: Reached | None = None
    move: Move | None = None
    after: list[tuple[Move, Reached, float]] = field(default_factory=list)

    @property
    def path(self) -> list[Reached]:
        return [*self.before.path, self] if self.before else [self]

    def lead(self, move: Move, line: Reached) -> None:
        """Note where a move goes. It costs its lines, and more if an earlier rule had somewhere to go."""
        terms = [move.term, *([move.via.term] if move.via else [])]
        price = sum(move.weight + length(term) / _LENGTH_OF_A_LINE for term in terms) * (
            _OUT_OF_TURN if self.after else 1
        )
        self.after.append((move, line, price))
        self._spread()

    def _spread(self) -> None:
        for move, line, price in self.after:
            if self.cost + price < line.cost:
                line.cost, line.before, line.move = self.cost + price, self, move
                line._spread()


class Exploration:
    """Follows the first rule that applies for as long as one does, then the ways that depart least from that one."""

    def __init__(self, start: Term, ordered: Sequence[Rule], budget: int = _BUDGET) -> None:
        self._rules, self._turns, self._budget = ordered, count(), budget
        self._waiting: list[tuple[int, int, int, Reached, Iterator[Move]]] = []
        self.lines: dict[Hashable, Reached] = {}
        self._add(Reached(tidy(start)), 0, 0)

    def _add(self, line: Reached, departures: int, depth: int) -> None:
        self.lines[key(line.term)] = line
        if depth < _DEEPEST:
            moves = (move for rule in self._rules for move in rule(line.term))
            heappush(self._waiting, (departures, next(self._turns), depth, line, moves))

    def advance(self) -> Hashable | None:
        """Reach one more line and give its key, unless there is none or the budget is spent."""
        while self._waiting and self._budget > 0:
            departures, _, depth, line, moves = heappop(self._waiting)
            self._budget -= length(line.term)
            for move in moves:
                self._budget -= length(move.term)
                if move.term.fault or length(move.term) > LONGEST_LINE:
                    continue
                seen = self.lines.get(key(move.term))
                following = seen or Reached(move.term, float("inf"))
                if following not in line.path:
                    line.lead(move, following)
                if seen is None:
                    self._add(following, departures, depth + 1)
                    heappush(self._waiting, (departures + 1, next(self._turns), depth, line, moves))
                    return key(move.term)
        return None
