"""The probability of an event, by way of a variable whose law is known."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

from derive.narrate.forms import tidy
from derive.narrate.moves import Line, Move, Setting, factors_in, rewritten
from derive.subjects.probability.syntax import Between, Prob, cdf
from derive.terms.nodes import Symbol, Term, walk
from derive.terms.statements import Eq, Law, Le, Statement

_MOST_PIVOTS = 3


def _quantiles(setting: Setting, chance: Term, law: Law) -> list[Term]:
    """Those of this law that the event speaks of, by their names if they have any."""
    found = [x for x in walk(chance, unfold=True) if x.op == "quantile" and (x.data, x.args[:-1]) == (law.op, law.args)]
    names = {name.body: name for name in setting.names if isinstance(name, Symbol) and name.kind == "defined"}
    return [names.get(each, each) for each in found if isinstance(each, Term)]


def _events(pivot: Term, law: Law, points: list[Term]) -> Iterator[tuple[Statement, Term]]:
    for point in points:
        yield Le(abs(pivot), point), cdf(law, point) - cdf(law, -point)
        yield Le(pivot, point), cdf(law, point)
    for low, high in permutations(points, 2):
        yield Between(low, pivot, high), cdf(law, high) - cdf(law, low)


def by_pivots(setting: Setting, term: Term) -> Iterator[Move]:
    for chance in (factor for factor in factors_in(term) if factor.op == "chance"):
        laws = [each for each in (*setting.hypotheses, *setting.facts) if each.op == "dist" and each.args[0].is_scalar]
        for known in [each for each in reversed(laws) if _quantiles(setting, chance, each.args[1])][:_MOST_PIVOTS]:
            pivot, law = known.args
            for event, value in _events(pivot, law, _quantiles(setting, chance, law)):
                same = Prob(event)
                if same is chance or setting.proves(Eq(same.args[0], chance.args[0])):
                    line = Line(rewritten(term, factors={chance: same}.get), ("rearrange the inequalities",))
                    after = rewritten(term, factors={chance: tidy(value)}.get)
                    yield Move(after, (known,), via=None if line.term is term else line)
                    break
