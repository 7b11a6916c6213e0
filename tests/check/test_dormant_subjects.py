"""Subjects that a file does not use are neither loaded nor tried."""

import subprocess
import sys

from derive import Eq, Ge, Handout, exp, inv, manifest
from derive.check.prover import Prover
from derive.search import hooks
from derive.terms.origins import place_of

ELEMENTARY = """
import sys
from derive import *
doc = Handout("A test")
A = doc.matrix("A", n := doc.dims("n"), n)
doc.assume(PositiveDefinite(A))
doc.claim(PositiveDefinite(inv(A)))
print(doc.check()[0].verdict, "derive.subjects.spectra.tactics" in sys.modules)
doc.claim(Eq(ones(n).T @ eigenvalues(A), tr(A)))
print(doc.check()[1].verdict, "derive.subjects.spectra.tactics" in sys.modules)
"""


def test_a_subject_is_loaded_when_a_step_first_needs_it():
    run = subprocess.run([sys.executable, "-c", ELEMENTARY], capture_output=True, text=True, check=True)
    assert run.stdout.splitlines() == ["proved False", "proved True"]


def test_what_one_prover_has_loaded_stays_dormant_for_another():
    a = Handout("A test").scalar("a", positive=True)
    first, second = Prover(), Prover()
    assert first.prove(Ge(exp(a), 0)).proved and not first.search.dormant
    assert second.prove(Eq(a * inv(a), 1)).proved and second.search.dormant == manifest.FURTHER


def test_a_step_is_not_given_up_before_every_subject_has_tried():
    a, prover = Handout("A test").scalar("a"), Prover()
    assert not prover.prove(Ge(a, 0)).proved and not prover.search.dormant


def test_tactics_of_one_turn_go_in_the_order_of_the_manifest():
    Prover().wake_every_subject()
    order = [(turn, place_of(subject)) for turn, subject, *_ in hooks.HINT.tactics[None]]
    assert order == sorted(order) and len({place for _, place in order}) > 10
