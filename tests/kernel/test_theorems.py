"""The refuter attacks every theorem, and must bring down each neighbour of it that claims more or assumes less."""

from copy import copy

import pytest

from derive import *
from derive.refute.attack import witness
from derive.terms import theorems
from derive.terms.statements import Law
from derive.terms.theorems import THEOREMS, Theorem
from tests.kernel.contest import objection, stronger
from tests.kernel.tables import in_terms_of, language, notes_on_theorems

NOTES = notes_on_theorems()
NAMED = {theorem.name: theorem for theorem in THEOREMS}
each_theorem = pytest.mark.parametrize("theorem", THEOREMS, ids=lambda theorem: theorem.name)


def places(theorem):
    """Where the refuter looks: anywhere, and then under each list of further assumptions in the theorem's note."""
    return [[], *(in_terms_of(theorem, source) for source in NOTES.get(theorem.name, {}).get("look_at", ()))]


def objection_to(theorem, given, claim):
    return next(filter(None, (objection([*more, *given], claim) for more in places(theorem))), None)


def explained(theorem):
    return NOTES.get(theorem.name, {}).get("stands", {}).keys()


@each_theorem
def test_it_is_not_refuted(theorem):
    assert not objection_to(theorem, theorem.given, theorem.then)


@each_theorem
def test_its_hypotheses_have_an_example(theorem):
    assert not theorem.given or any(witness([*more, *theorem.given]) for more in places(theorem))


@each_theorem
def test_the_terms_of_each_hypothesis_exist_given_those_before(theorem):
    assert theorem.variables
    for number, hypothesis in enumerate(theorem.given):
        for term in (term for arg in hypothesis.args for term in (arg.args if isinstance(arg, Law) else [arg])):
            assert not objection(theorem.given[:number], term)


@each_theorem
def test_each_neighbour_is_refuted_or_explained(theorem):
    given = theorem.given
    assert stronger(theorem.then), "contest.py must say how to strengthen such a conclusion"
    neighbours = [("stronger", given, each) for each in stronger(theorem.then)]
    neighbours += [(f"without_{k + 1}", given[:k] + given[k + 1 :], theorem.then) for k in range(len(given))]
    standing = {name for name, *neighbour in neighbours if not objection_to(theorem, *neighbour)}
    assert standing == explained(theorem), "see tests/kernel/theorems.toml"


def test_each_name_is_one_theorem():
    assert len(NAMED) == len(THEOREMS)
    assert NOTES.keys() <= NAMED.keys()


@pytest.mark.parametrize("name", ["rank_of_sum", "sylvester_inequality", "tangent_to_log_det", "bounded_by_trace"])
def test_an_inequality_that_is_made_strict_is_caught(name):
    faulty = copy(NAMED[name])
    faulty.then = {"ge": Gt, "le": Lt}[faulty.then.op](*faulty.then.args)
    with pytest.raises(AssertionError, match="refuted"):
        test_it_is_not_refuted(faulty)


def test_a_hypothesis_whose_term_need_not_exist_is_caught():
    faulty = copy(NAMED["tangent_to_log"])
    faulty.given = (Ne(log(faulty.variables["a"]), 1), *faulty.given)
    with pytest.raises(AssertionError, match="invalid"):
        test_the_terms_of_each_hypothesis_exist_given_those_before(faulty)


@pytest.mark.parametrize(
    "arguments",
    [
        "then=Eq(A, x)",
        "then=Gt(s, 0)",
        "then=Eq(grad(t, t), 1)",
        "then=Eq(t, fixed('t'))",
        "given=[Eq(V[q], 0)], then=Eq(V, 0)",
        "then=Ge(E(random('U') ** 2), 0), shows_mean=True",
    ],
)
def test_what_an_instance_could_not_check_is_refused(arguments, monkeypatch):
    monkeypatch.setattr(theorems, "THEOREMS", [])
    p = theorems.sizes("p")
    names = {"t": theorems.fixed("t"), "V": theorems.fixed("V", p), "q": theorems.indices("q", p)}
    names |= {"fixed": theorems.fixed, "random": theorems.random, "Theorem": Theorem}
    with pytest.raises(TypeError, match="faulty"):
        eval(f"Theorem('faulty', {arguments}).variables", language() | names)
