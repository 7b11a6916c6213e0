"""The kernel proves each theorem that is marked as derived, from the trusted ones and the derived ones before it."""

from contextlib import suppress
from functools import partial
from inspect import isgenerator

import pytest

from derive.check.prover import Prover
from derive.kernel import instances
from derive.kernel.context import Unproved
from derive.kernel.facts import aside
from derive.kernel.gate import grounds
from derive.kernel.lowering import value
from derive.kernel.statements import proof
from derive.search import filing, inference
from derive.search.hooks import Hook
from derive.terms.nodes import Term, as_term
from derive.terms.origins import place_of
from derive.terms.statements import Statement
from derive.terms.theorems import THEOREMS, indices
from tests.kernel.tables import in_terms_of, notes_on_theorems

NOTES = notes_on_theorems()
NAMED = {theorem.name: theorem for theorem in THEOREMS}
DERIVED = sorted((theorem for theorem in THEOREMS if theorem.derived), key=lambda theorem: place_of(theorem.subject))


def _quietly(tactic, *args):
    with suppress(Unproved):
        found = tactic(*args)
        yield from found if isgenerator(found) else [found]


def withhold(monkeypatch, names):
    """These theorems have no instances, and a tactic that counts on one of them finds nothing."""
    honest_cite, honest_record = instances.cite, filing.record

    def cite(name):
        if name in names:
            raise Unproved(name)
        honest_cite(name)

    def run(honest, hook, search, *args, key=None):
        quiet = Hook()
        quiet.tactics[key] = [(*entry, partial(_quietly, tactic)) for *entry, tactic in hook.tactics.get(key, ())]
        return honest(quiet, search, *args, key=key)

    def quietened(honest):
        return lambda *args, **keywords: run(honest, *args, **keywords)

    def record(search, fact):
        with suppress(Unproved):
            honest_record(search, fact)

    for name in ("results", "first"):
        monkeypatch.setattr(Hook, name, quietened(getattr(Hook, name)))
    monkeypatch.setattr(filing, "record", record)
    monkeypatch.setattr(instances, "cite", cite)
    monkeypatch.setattr(inference, "Rejected", Unproved)


def _take_step(prover, step):
    k = prover.k
    if isinstance(step, Statement):
        fact = proof(k, step, {})
    else:
        theorem, terms = step
        variables = {theorem.variables[name]: as_term(term) for name, term in terms.items()}
        chosen = {v: term.size if v.size is not None else value(k, term, {}) for v, term in variables.items()}
        fact = instances.instance(k, theorem, chosen, ())
    aside(k.search.learn, fact)


def proved(theorem):
    """The fact of its conclusion. Its random variables have no moments but those that its statement speaks of."""
    prover = Prover()
    prover._restart(frozenset(variable for variable in theorem.variables.values() if variable.random))
    source = ", ".join(f"({step})" for step in NOTES.get(theorem.name, {}).get("proof", ()))
    steps = in_terms_of(theorem, source, by=lambda name, **terms: (NAMED[name], terms), indices=indices)
    for hypothesis in theorem.given:
        prover.assume(hypothesis)
    for step in (step for step in steps if not isinstance(step, Term)):
        prover._run(partial(_take_step, prover, step))
    fact = prover._run(lambda: proof(prover.k, theorem.then, {}))
    grounds(fact, ("holds", theorem.then, {}), theorem.given)
    return fact


@pytest.mark.parametrize("theorem", DERIVED, ids=lambda theorem: theorem.name)
def test_it_is_proved(theorem, monkeypatch):
    later = {each.name for each in DERIVED[DERIVED.index(theorem) :]}
    withhold(monkeypatch, later)
    assert later.isdisjoint(proved(theorem).names)


def test_a_theorem_cannot_be_derived_from_itself(monkeypatch):
    assert "sylvester_determinant" in proved(NAMED["sylvester_determinant"]).names
    withhold(monkeypatch, {"sylvester_determinant"})
    with pytest.raises(Unproved):
        proved(NAMED["sylvester_determinant"])


def test_each_proof_is_of_a_derived_theorem():
    assert [name for name, note in NOTES.items() if "proof" in note and not NAMED[name].derived] == []
