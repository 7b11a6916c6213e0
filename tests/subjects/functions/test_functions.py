"""Entrywise, unknown and convex functions: misuse, reports and the page."""

import re

import pytest

from derive import *
from derive.render.latex import latex
from derive.render.notation import load_notation

SYMBOLS = """
n, p = doc.dims("n p")
i = doc.index("i", 1, n)
A, X = doc.matrix("A", n, n), doc.matrix("X", n, p)
x, y = doc.vector("x y", n)
s = doc.scalar("s")
f = doc.function("f", x, x.T @ A @ x)
k = doc.function("k", [x, y], x.T @ y)
g = doc.smooth("g", n, p)
z = doc.define("z", A @ x + y)
"""
LAST_LINE = 2 + len(SYMBOLS.strip().splitlines()) + 1


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("entrywise(tr, A)", "entrywise takes first one of"),
        ("entrywise(f, A)", "from one scalar to a scalar"),
        ("doc.claim(Eq(sigmoid(x), x))", "write entrywise(sigmoid, ...)"),
        ("doc.claim(Eq(diagonal(x), x))", "write diag"),
        ("doc.claim(Eq(g(s), g(s)))", "the argument does not fit"),
        ("x + g", "g is a function"),
        ("k(x)", "k takes 2 arguments"),
        ("doc.function('h', [x, x], x)", "different ones"),
        ("Convex(f(x))", "RSS rather than RSS(b)"),
        ("Convex(g)", "a scalar function"),
        ("Convex(k)", "several variables"),
        ("Convex(f, subject_to=[Gt(s, 0), Lt(s, 1)])", "join several with All"),
        ("doc.claim(Convex(f, subject_to=ForAll(s, Gt(s, 0))))", "takes equations, inequalities"),
        ("doc.claim(Minimises(A[:, i], f, subject_to=Gt(x[i], 0)))", "use another index"),
        ("doc.claim(Convex(f, subject_to=Eq(x, X)))", "differ in shape"),
        ("grad(f(x), 2 * x)", "cannot vary"),
        ("doc.claim(Eq(grad(f(x), z), 0))", "needs a function written in z"),
        ("grad(z.T @ z, z).sympy", "no form"),
        ("doc.smooth('h', 0)", "a size is at least 1"),
        ("doc.assume(Eq(y, A @ x)); doc.claim(Minimises(x, f, subject_to=Eq(y, 0)))", "would be held still"),
        ("doc.assume(Eq(y, A @ x)); doc.claim(Eq(grad(y.T @ x, x[i]), y[i]))", "would be held still"),
    ],
)
def test_misuse_is_reported_with_its_line(workspace, line, words):
    row = workspace.check(SYMBOLS + line)[-1]
    assert row["verdict"] in ("error", "invalid")
    assert (row["line"], words in row["message"]) == (LAST_LINE, True), row["message"]


@pytest.mark.parametrize(
    ("claim", "words"),
    [
        ("Convex(f)", "halfway between"),
        ("Convex(f)", "It is proved if you also assume: A is positive definite"),
        ("Convex(f, subject_to=Eq(x.T @ x, 1))", "the set is not convex"),
        ("Eq(g(2 * x), 2 * g(x))", "g(t) = "),
        ("Concave(doc.function('h', x, x.T @ x))", "it is proved: h is convex"),
        ("Eq(jacobian(entrywise(tanh, x), x), I(n))", "The left side equals Iₙ − diag(tanh(x) ⊙ tanh(x))"),
        ("Eq(grad(tr(X.T @ entrywise(exp, A @ X)), A), 0)", "(exp(AX) ⊙ X)X′"),
    ],
)
def test_a_refutation_can_be_followed(workspace, claim, words):
    row = workspace.check(f"{SYMBOLS}doc.claim({claim})")[-1]
    assert row["verdict"] == "refuted"
    assert words in row["message"]


@pytest.mark.parametrize(
    ("node", "tex"),
    [
        ("entrywise(exp, X)", r"\exp(X)"),
        ("entrywise(exp, A)", r"\exp^{\circ}(A)"),
        ("entrywise(sqrt, x + y)", r"(x + y)^{\circ 1/2}"),
        ("entrywise(sigmoid, x)", r"\sigma(x)"),
        ("doc.scalar('sigma') * sigmoid(s)", r"\sigma \operatorname{sigmoid}(s)"),
        ("k(y, A @ x)", "k(y, A x)"),
        ("grad(f(z), z[i])", r"\frac{\partial f(z)}{\partial z_{i}}"),
    ],
)
def test_how_it_prints(node, tex):
    names = globals() | {"doc": Handout("Printing")}
    exec(SYMBOLS, names)
    printed = re.sub(r"\\boldsymbol\{(\w)\}", r"\1", latex(eval(node, names), load_notation("default")))
    assert printed.replace(" ", "") == tex.replace(" ", "")


def test_the_page_introduces_an_unknown_function_and_states_a_constraint(workspace):
    steps = """
doc.claim(Eq(jacobian(g(x) - g(y), x), jacobian(g(x), x)))
doc.assume(PositiveSemidefinite(A))
doc.claim(Convex(f, subject_to=Ge(x[i], 0)))
doc.claim(Minimises(zeros(n), f, subject_to=Ge(x[i], 0)))
"""
    assert workspace.run(workspace.proof(SYMBOLS + steps), "-o", "page.tex").returncode == 0
    page = " ".join((workspace.path / "page.tex").read_text(encoding="utf-8").split())
    assert "an infinitely differentiable function from" in page
    assert "on the set where" in page
    assert "subject to" in page


def test_a_theorem_about_an_unknown_function_applies_to_its_namesake(workspace):
    rows = workspace.check("""
        n, m = doc.dims("n m")
        with doc.lemma("Scaling") as scaling:
            f, x = doc.smooth("f", n), doc.vector("x", n)
            doc.state(Eq(grad(f(2 * x), x), 2 * at(grad(f(x), x), x, 2 * x)))
        f, y = doc.smooth("f", m), doc.vector("y", m)
        doc.apply(scaling, x=y)
        """)
    assert [row["verdict"] for row in rows] == ["proved", "proved"]


def test_fill_works_through_entrywise_terms(workspace):
    steps = """
q = doc.define("q", entrywise(sigmoid, z))
doc.fill(grad(x.T @ q + y.T @ y, y), hadamard(x, hadamard(q, ones(n) - q)) + 2 * y)
doc.fill(grad(z.T @ z, z) + k(x, x) * y, doc.simplest(grad(z.T @ z, z) + k(x, x) * y))
doc.fill(jacobian(g(A @ x), x), doc.simplest(jacobian(g(A @ x), x)))
"""
    assert {row["verdict"] for row in workspace.check(SYMBOLS + steps)} == {"proved"}
    assert workspace.run("proof.py", "-o", "page.html").returncode == 0
