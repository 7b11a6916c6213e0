"""Finding that the assumptions contradict each other."""

from __future__ import annotations

from derive.kernel.facts import Fact
from derive.kernel.lemmas import laws, order
from derive.kernel.lemmas.scalars import determinant_is_nonzero
from derive.kernel.letters import ones
from derive.kernel.polynomials import constant
from derive.search import hints
from derive.search.gram import of_trace
from derive.search.knowledge import Knowledge
from derive.search.learning import learn_moments
from derive.search.zeros import multiple

MAX_SQUARED = 8


def find_clash(s: Knowledge) -> Fact | None:
    if s.clash is None:
        with s.share(0.3), s.at_effort(3):
            for rule in [rule for rule in s.rules if rule.fact.poly.is_square and not rule.fact.poly.is_scalar]:
                s.add(multiple(None, rule.fact, traced=True))
            for fact in [fact for fact, _ in s.injectives.values() if fact.poly.is_square]:
                s.record(determinant_is_nonzero(fact))
            learn_moments(s)
            hints.joint_moments(s, [letter.poly for letter in s.studied if letter in letter.random])
    if s.clash is None and s.laws:
        with s.share(0.3), s.at_effort(2):
            _against_laws(s)
    known = [fact for fact, _ in s.signs.values()]
    forms = [order.sandwich(fact, ones(fact.poly.shape[0])) for fact in known if not fact.poly.is_scalar]
    for fact in [*map(of_trace, known), *forms]:
        if s.clash is not None:
            break
        with s.share(0.2):
            kind = "semidefinite" if fact.kind == "definite" else "definite"
            if opposite := s.find((kind, -fact.poly), 3):
                return order.plus(fact, opposite)
    if s.clash is None:
        with s.share(0.5):
            s.find(("zero", constant(1)))
    return s.clash


def _against_laws(s: Knowledge) -> None:
    """A law rules out equations, bounds and moments."""
    for law in [law for law in s.laws if law.kind in ("t", "f")]:
        for degree in range(1, 5):
            s.record(s.attempt(laws.heavy_tail, s.k, law, degree))
    for sign in [sign for sign, _ in s.signs.values() if sign.poly.random and sign.poly.is_scalar]:
        s.add(s.attempt(laws.bounded_normal, s.k, sign.poly))
    for zero in [rule.fact for rule in s.rules if rule.fact.poly.random and len(rule.fact.poly.terms) < MAX_SQUARED]:
        s.add(s.attempt(order.monotone_mean, s.k, multiple(zero.poly.T, zero)))
