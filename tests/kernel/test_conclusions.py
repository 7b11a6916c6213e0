"""What each procedural rule concludes on the bench, put to the refuter under the premises that the rule was given."""

from collections import Counter

import pytest

from derive.kernel.facts import RULES, Fact
from derive.refute.attack import witness
from derive.terms.registry import OPERATORS
from derive.terms.theorems import THEOREMS
from tests.kernel.bench import Bench
from tests.kernel.contest import objection, stronger
from tests.kernel.meanings import for_all_probes, statement_of
from tests.kernel.samples import SAMPLES, prover_for
from tests.kernel.tables import lines

ACCEPTED = [line for line in lines("conditions.txt") if not line.text.startswith("not ")]


@pytest.fixture(scope="module")
def bench():
    return Bench()


def called(bench, line):
    source, _, known = line.text.partition(" if ")
    return bench.call(source, bench.claims(known))


@pytest.mark.parametrize("line", ACCEPTED, ids=str)
def test_conclusion(bench, line):
    call = called(bench, line)
    if not isinstance(call.result, Fact) or call.result.kind == "value":
        return  # values are compared with the refuter's in test_operators.py
    given = [for_all_probes(statement_of(claim)) for claim in call.known]
    conclusion = statement_of((call.result.kind, *call.result.args))
    assert not objection(given, conclusion)
    if "absurd" not in (call.result.kind, *(claim[0] for claim in call.known)):
        assert not given or witness(given), "the premises must have an example"
        if call.result.rule not in ("proof", "instance"):
            assert [each for each in stronger(conclusion) if not objection(given, each)] == []


def test_every_rule_is_tried():
    """On the bench, or else in working out the value of a sample."""
    bench = Bench()
    facts = [called(bench, line).result for line in ACCEPTED]
    named = {name for fact in facts if isinstance(fact, Fact) for name in fact.names}
    for sample in (sample for sample in SAMPLES if sample.op in OPERATORS):
        named.update(prover_for(sample.given).exists(sample.subject).rules)
    rules = (rule for rule in RULES if ".limits." not in rule.__module__)  # tests/subjects/limits tries those
    assert [rule.__name__ for rule in rules if rule.__name__ not in named and rule.__name__[0] != "_"] == []


def test_no_two_rules_or_theorems_have_one_name():
    names = Counter([*(rule.__name__ for rule in RULES), *(theorem.name for theorem in THEOREMS)])
    assert [name for name, times in names.items() if times > 1] == []
