"""Each law's declaration against its values, which the refuter builds without reading it."""

from itertools import product

import pytest

from derive import *
from derive.notes.check import check_notes
from derive.refute.attack import attack, witness
from derive.terms.registry import LAWS
from derive.terms.substitute import substitute
from tests.kernel.contest import objection
from tests.kernel.samples import NAMES, existence, pool, printed, prover_for, samples_of, verdict
from tests.kernel.tables import language

each_law = pytest.mark.parametrize("op", list(LAWS))
ORDERS = range(1, 9)


def example(sample):
    found = witness([*sample.stated, sample.subject])
    assert found, f"the refuter cannot build {sample.subject} with {sample.stated}"
    return found.environment()


@each_law
def test_it_exists_just_when_it_says(op):
    """The kernel must agree, since a premise needs its law to exist."""
    seen = set()
    for (statement, _), env in product(samples_of(op), pool()):
        law = statement.args[1]
        in_range = all(verdict(each, env) is True for each in LAWS[op].exists(*law.args))
        assert (verdict(statement, env) != "undefined") == in_range, f"{law} at {env.values}"
        seen.add(in_range)
    assert seen == {True, False}
    for statement, _ in samples_of(op):
        conditions, trivial = list(LAWS[op].exists(*statement.args[1].args)), Implies(statement, Eq(1, 1))
        assert prover_for([*conditions, statement]).prove(trivial).proved
        for k in range(len(conditions)):
            assert not prover_for(conditions[:k] + conditions[k + 1 :]).prove(trivial).proved


@each_law
def test_support(op):
    for sample in samples_of(op):
        term, law = sample.subject.args
        for condition in LAWS[op].support(term, *law.args):
            assert verdict(condition, example(sample)) is True
            assert not objection([sample.subject], condition)


@each_law
def test_moments(op):
    """If it says that it has them all, it has the first few. If not, the kernel takes none for granted."""
    lacking = False
    for sample in samples_of(op):
        term = sample.subject.args[0]
        first = term if term.is_scalar else term[1]
        found = [existence(E(first**order), example(sample)) for order in ORDERS]
        assert all(found) or not LAWS[op].has_all_moments, found
        lacking |= False in found
        assert prover_for([sample.subject]).prove(Ge(Var(term), 0)).proved == LAWS[op].has_all_moments
    assert lacking != LAWS[op].has_all_moments, "give it a sample that lacks a moment"


@each_law
def test_the_kernel_and_the_refuter_tell_its_parameters_apart(op):
    for sample in samples_of(op):
        (term, law), given = sample.subject.args, [*sample.stated, sample.subject]
        prover = prover_for(given)
        assert prover.prove(sample.subject).proved
        for place, parameter in enumerate(law.args):
            more = parameter + (I(parameter.shape[0]) if parameter.shape[0] is parameter.shape[1] else NAMES["y"])
            more = parameter / 2 if Lt(parameter, 1) in LAWS[op].exists(*law.args) else more
            other = Dist(term, law.with_args((*law.args[:place], more, *law.args[place + 1 :])))
            assert not prover.prove(other, budget=20_000).proved
            assert attack(given, other).verdict == "refuted"


@each_law
def test_print_then_read(op, tmp_path):
    """A line of notes that gives the law follows from a model that assumes it, and from none that does not."""
    notes = tmp_path / "notes.tex"
    for sample, assumed in product(samples_of(op), (True, False)):
        names = language()
        own = {symbol: names[symbol.name] for symbol in sample.subject.symbols}
        names["doc"].assume(*(substitute(each, own) for each in (*sample.stated, *[sample.subject] * assumed)))
        notes.write_text(f"Therefore $$ {printed(sample.subject)} $$", encoding="utf-8")
        (step,) = check_notes(str(notes), names["doc"])
        assert (step.verdict == "proved") == assumed, step


@pytest.mark.parametrize(
    ("op", "field", "false", "test"),
    [
        ("t", "has_all_moments", True, test_moments),
        ("f", "has_all_moments", True, test_moments),
        ("t", "support", lambda u, k: [Ge(u, 0)], test_support),
        ("chi2", "support", lambda u, *_: [Ge(u, 1)], test_support),
        ("chi2", "exists", lambda k, *_: [Gt(k, 0)], test_it_exists_just_when_it_says),
        ("normal", "exists", lambda mean, variance: [Gt(variance, 0)], test_it_exists_just_when_it_says),
    ],
    ids=lambda x: x if type(x) is str else "",
)
def test_a_false_declaration_is_caught(monkeypatch, op, field, false, test):
    monkeypatch.setitem(vars(LAWS[op]), field, false)
    with pytest.raises(AssertionError):
        test(op)
