"""Finding that the assumptions contradict each other."""

from derive.kernel.facts import Fact
from derive.kernel.polynomials import constant
from derive.search.base import Search
from derive.search.hooks import CLASH
from derive.search.zeros import multiple


def find_clash(s: Search) -> Fact | None:
    if s.known.clash is None:
        with s.share(0.3), s.at_effort(3):
            for rule in [rule for rule in s.basis.rules if rule.fact.poly.is_square and not rule.fact.poly.is_scalar]:
                s.add(multiple(None, rule.fact, traced=True))
    if s.known.clash is None and (found := CLASH.first(s)):
        clash: Fact = found
        return clash
    if s.known.clash is None:
        with s.share(0.5):
            s.find(("zero", constant(1)))
    return s.known.clash
