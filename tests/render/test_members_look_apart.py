"""A member of a family never prints like something else."""

import pytest

from derive import Eq, Handout
from derive.render.latex import latex
from derive.render.notation import load_notation
from derive.terms.errors import UsageError


def sample():
    doc = Handout("A sample")
    n = doc.dims("n")
    return doc, n, *doc.index("i j", 1, n)


def test_an_entry_gives_way_to_a_member():
    doc, n, i, _ = sample()
    x, w = doc.random("x", over=i), doc.random("w", n, tex="x")
    assert latex(w[i] + x(i), load_notation()) == "(x)_{i} + x_{i}"


def test_a_family_spelt_like_part_of_another_is_refused():
    doc, _, i, j = sample()
    doc.random("z", over=(i, j))
    with pytest.raises(UsageError, match="would print alike"):
        doc.random("z_1", over=j)
        doc.check()


def test_numbered_families_of_their_own_are_accepted():
    doc, _, i, _ = sample()
    first, second = doc.random("x_1 x_2", over=i)
    doc.claim(Eq(first(i) + second(i), second(i) + first(i)))
    assert [finding.verdict for finding in doc.check()] == ["proved"]
