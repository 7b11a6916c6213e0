"""The entrywise product, from a proof file to a page and back, and in SymPy."""

import sympy

from derive import *
from derive.terms.nodes import as_term


def test_it_crosses_to_sympy_and_back():
    doc = Handout("Entrywise products")
    n = doc.dims("n")
    A, B, C = doc.matrix("A B C", n, n)
    s, t = doc.scalar("s t")
    u = doc.random("u", n)
    assert hadamard(A, B).sympy == sympy.HadamardProduct(A.sympy, B.sympy)
    assert hadamard(s, t).sympy == s.sympy * t.sympy
    assert as_term(sympy.HadamardProduct(A.sympy, B.sympy, C.sympy)) is hadamard(hadamard(A, B), C)
    assert as_term(sympy.HadamardProduct(A.sympy)) is A
    for term in (hadamard(A, hadamard(B, C)), hadamard(A, A) @ B - C, hadamard(B, A).T, E(hadamard(u, u))):
        assert as_term(term.sympy) is term
