"""Every operator crosses to SymPy and back as its declaration says."""

from dataclasses import replace
from itertools import product

import pytest
import sympy

from derive import *
from derive.sympy_border.declared import arity
from derive.sympy_border.outward import OWN_FORMS
from derive.terms.errors import UsageError
from derive.terms.nodes import Term, as_term
from derive.terms.notation import OWN, Named
from derive.terms.registry import OPERATORS
from derive.terms.shapes import need_scalar

NAMED = [name for name, operator in OPERATORS.items() if isinstance(operator.sympy, str)]
HAND_WRITTEN = [name for name, operator in OPERATORS.items() if operator.sympy is OWN]
# A term of each such operator, and what it comes back as if that is written differently.
EXAMPLES = {
    "number": "as_term(3)",
    "pi": "pi",
    "identity": "I(n)",
    "zeros": "zeros(n, 2)",
    "ones": "ones(n)",
    "add": "A + B",
    "sub": "A - B",
    "neg": "-A",
    "mul": "A @ B",
    "div": "A / s",
    "power": "A**3",
    "transpose": "A.T",
    "inv": "inv(A)",
    "sqrt": "sqrt(A)",
    "norm": "abs(s)",
    "bracket": ("bracket(A)", "A"),
    "apply": ("at(A @ x, x, B @ x)", "A @ B @ x"),
    "block": "block([[A, x]])",
    "entry": "A[1, 2]",
    "sum": "Sum(x[i], i)",
    "product": "Product(x[i], i)",
    "mean": "E(u)",
    "var": "Var(u)",
    "cov": "Cov(u, v)",
    "grad": "grad(tr(A @ B), A)",
    "hessian": "hessian(s**3, s)",
    "jacobian": "jacobian(A @ x, x)",
}


@pytest.fixture
def names():
    doc = Handout("Operators")
    n = doc.dims("n")
    doc.matrix("A B C", n, n), doc.vector("x y", n), doc.scalar("s t"), doc.random("u v", n), doc.index("i", 1, n)
    return doc.namespace.names


@pytest.fixture
def declare(monkeypatch):
    """Makes an operator that no subject has, for one test."""

    def declared(kind, shape):
        for name in NAMED:
            if OPERATORS[name].sympy == kind:
                monkeypatch.delitem(OPERATORS, name)
        operator = replace(OPERATORS["kron"], name="trial", shape=shape, notation=Named("trial"), sympy=kind)
        del OPERATORS["trial"]
        monkeypatch.setitem(OPERATORS, "trial", operator)
        return lambda *args: Term("trial", args)

    return declared


def test_the_border_has_code_for_just_the_operators_that_say_so():
    assert set(OWN_FORMS) == set(HAND_WRITTEN) == set(EXAMPLES)


@pytest.mark.parametrize("op", HAND_WRITTEN)
def test_an_operator_with_code_of_its_own_crosses_both_ways(names, op):
    texts = EXAMPLES[op] if isinstance(EXAMPLES[op], tuple) else [EXAMPLES[op]] * 2
    term, back = (eval(text, globals() | names) for text in texts)
    assert term.op == op
    assert as_term(term.sympy) is back


@pytest.mark.parametrize("op", NAMED)
def test_an_operator_that_names_its_class_crosses_both_ways(names, op):
    operator, kinds = OPERATORS[op], ["ABC", "xy", "st"]
    candidates = product(*([names[kind[k % len(kind)]] for kind in kinds] for k in range(arity(operator))))
    terms = [term for args in candidates if not (term := Term(op, args)).fault]
    matrices_or_else = [term for term in terms if not all(arg.is_scalar for arg in term.args)] or terms
    assert matrices_or_else
    for term in matrices_or_else:
        assert type(term.sympy) is getattr(sympy, operator.sympy)
        assert as_term(term.sympy) is term


def test_a_class_of_matrices_gives_a_number_for_numbers(names):
    s, t = names["s"], names["t"]
    assert [each.sympy for each in (tr(s), det(s), diag(s), kron(s, t))] == [s.sympy] * 3 + [s.sympy * t.sympy]


@pytest.mark.parametrize(("kind", "nests"), [("Max", True), ("atan2", False)])
def test_a_new_function_of_numbers_needs_only_its_name(names, declare, kind, nests):
    function = declare(kind, lambda a, b: need_scalar(a, kind) and need_scalar(b, kind))
    s, t, A = names["s"], names["t"], names["A"]
    assert as_term(function(s, t).sympy) is function(s, t)
    if nests:
        assert as_term(sympy.Max(s.sympy, t.sympy, 1)) is function(function(as_term(1), s), t)
    else:
        x = names["x"]
        assert as_term(function(x.T @ A @ x, t).sympy) is function(tr(x.T @ A @ x), t)


def test_an_argument_that_the_operator_lacks_is_not_dropped(names):
    with pytest.raises(UsageError, match="SymPy's log has no meaning"):
        as_term(sympy.log(names["s"].sympy, 2, evaluate=False))


def test_a_class_is_not_matched_by_its_name_alone(names):
    with pytest.raises(UsageError, match="has no meaning"):
        as_term(sympy.Function("log")(names["s"].sympy))


@pytest.mark.parametrize("kind", ["HadamardProducts", "hadamard_product"])
def test_a_name_that_is_no_class_is_the_fault_of_the_declaration(names, declare, kind):
    with pytest.raises(TypeError, match=f"trial is declared as SymPy's {kind}"):
        _ = declare(kind, lambda A, B: A.shape)(names["A"], names["B"]).sympy


def test_an_operator_with_no_form_is_refused_by_name(names, declare):
    A, x, i = names["A"], names["x"], names["i"]
    for term in (pinv(A), rank(A), vec(A), without_row(A, 1), dots(x[i], i), declare(None, lambda A: A.shape)(A)):
        with pytest.raises(UsageError) as refusal:
            _ = (2 * term).sympy
        assert f"no form for {term}:" in str(refusal.value)
