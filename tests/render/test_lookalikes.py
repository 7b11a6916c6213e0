"""No two different things print alike. What does not depend on the notation is refused by `derive check`."""

import pytest

from derive import *
from derive.render.latex import latex
from derive.render.notation import load_notation
from derive.terms.errors import UsageError

SETUP = (
    'n, p = doc.dims("n p"); i, k = doc.index("i k", 1, n); A, B = doc.matrix("A B", n, n); '
    'x, y = doc.vector("x y", n); a, b = doc.scalar("a b"); u = doc.random("u")\n'
)
STEP = "\ndoc.claim(Eq(a + a, 2 * a))"


def errors(workspace, line):
    return [(row["line"], row["message"]) for row in workspace.check(SETUP + line + STEP) if row["verdict"] != "proved"]


@pytest.mark.parametrize(
    "line",
    [
        'doc.scalar("z_i")',
        'doc.dims("m_k")',
        'doc.random("z_hat_it", p)',
        'doc.scalar("z_i1")',
        'doc.scalar("z_1_i")',
        'doc.scalar("z_iT")',
        'doc.scalar("z_ikt")',
        'doc.scalar("z", tex="{}_iz")',
        'doc.scalar("zᵢ")',
        'doc.scalar("z", tex="zᵢ")',
        'doc.scalar("z", tex="z^{(i)}")',
        'doc.scalar("z", tex="z_{i+1}")',
        'doc.scalar("z", tex="z(i)")',
        r'doc.scalar("z", tex=r"\mathrm{se}(\hat\beta_k)")',
        r'doc.scalar("z", tex=r"\overline{z_i w}")',
        'doc.define("z_i", a + b)',
        'doc.define("z_k", x[i])',
        'doc.function("f_i", a, a**2)',
        'doc.index("j_i", 1, n)',
        'doc.scalar("z_j"); doc.index("j", 1, p)',
        'doc.scalar("z_ijk"); doc.index("j", 1, p)',
        r'doc.scalar("z_ell"); doc.index("l", 1, p, tex=r"\ell")',
        'doc.scalar("z_j"); LinearModel(doc).j',
        'doc.scalar("z_j")\nwith doc.theorem(): doc.index("j", 1, p)',
        'import sympy; doc.claim(Eq(Sum(sympy.Symbol("z_i"), i), n * sympy.Symbol("z_i")))',
    ],
)
def test_a_name_cannot_seem_to_vary_with_an_index(workspace, line):
    rows = workspace.check(SETUP + line + STEP)
    assert [(row["verdict"], row["line"]) for row in rows] == [("error", 4 + line.count("\n"))]
    assert "does not vary with" in rows[0]["message"]


@pytest.mark.parametrize(
    "line",
    [
        # Another name
        'doc.scalar("z", tex="{a}")',
        'doc.scalar("beta β")',
        'doc.scalar("z_hat_1 z_1_hat")',
        'doc.matrix("Alpha", n, n)',
        r'doc.scalar("z_hat"); doc.scalar("w", tex=r"\widehat z")',
        'doc.scalar("RSS"); doc.scalar("w", tex="RSS")',
        'doc.define("h", x[i]); doc.define("h_i", y[i])',
        'doc.define("h_i", x[i]); doc.define("h_k", y[k])',
        'doc.define("h", x[i]); doc.scalar("h_1")',
        'doc.scalar("h_n"); doc.define("h_i", x[i])',
        'doc.function("f", b, b, tex="a")',
        # An operator
        'doc.function("exp", b, b + 1)',
        'doc.function("ln", b, b + 1)',
        'doc.function("E", b, b + 1)',
        r'doc.function("f", A, det(A), tex=r"\operatorname{tr}")',
        'doc.scalar("Var")',
        r'doc.scalar("z", tex=r"{\rm log}")',
        # A constant
        'doc.scalar("z", tex="2")',
        r'doc.vector("z", n, tex=r"\mathbf{0}")',
        'doc.define("z", 2 * ones(n), tex="1")',
        'doc.matrix("I_n", n, n)',
        'doc.claim(Eq(doc.define("I", 2 * I(n)), 2 * I(n)))',
        'doc.claim(Gt(pi, 0)); doc.scalar("pi")',
        'z = doc.scalar("π"); doc.fill(a + a, 2 * a); doc.claim(Eq(z * pi, pi * z))',
        # An entry
        'doc.define("g", 2 * x[i], tex="x")',
        'doc.define("x_i", y[i])',
        'doc.define("z_i", y[i]); doc.vector("z", n)',
        'doc.define("A_ik", B[i, k])',
        r'doc.define("r", B[i, :], tex=r"A_{i\cdot}")',
        # Any other term
        'doc.matrix("C", n, n, tex="A\'")',
        r'doc.define("C", B, tex=r"A^\top")',
        'doc.define("C", A @ A.T, tex="A\'A")',
        'doc.matrix("C", n, n, tex="A^{-1}")',
        'doc.define("C", I(n) + A, tex="I - A")',
        'doc.define("AB", B @ A)',
        r'doc.scalar("v", tex=r"\sigma^2"); doc.scalar("sigma")',
        'doc.scalar("v", tex="a²")',
        r'doc.scalar("v", tex=r"\frac{a}{b}")',
        r'doc.define("v", E(u**2), tex=r"\mathrm{Var}(u)")',
        r'doc.scalar("v", tex=r"\|x\|")',
        'doc.function("f", b, b**2); doc.scalar("v", tex="f(a)")',
    ],
)
def test_two_things_that_print_alike_are_refused(workspace, line):
    ((place, message),) = errors(workspace, line)
    assert place == 4
    assert "would both print as" in message


@pytest.mark.parametrize(
    "line",
    [
        'doc.scalar("z_min z_ridge z_j i_0 k_bar x_1 Var_hat pi I e N")',
        r'doc.scalar("z", tex=r"\lambda_{ridge}")',
        'doc.define("h_ii", A[i, i])',
        'doc.define("x_i", x[i])',
        'doc.define("r_i", Sum(A[i, k], k)); doc.define("r_k", Sum(A[k, i], i))',
        'doc.define("h", x[i]); doc.define("h_1", x[1]); doc.scalar("h_0")',
        'doc.define("C", A.T @ A, tex="A\'A"); doc.define("AB", A @ B); doc.define("M", -A + I(n), tex="I - A")',
        r'v = doc.define("v", x.T @ x, tex="s^2"); doc.define("s", sqrt(v))',
        'doc.scalar("z", tex="a\'"); doc.scalar("w", tex="a^0"); doc.scalar("v", tex="a^{(1)}")',
        r'doc.scalar("z", tex=r"\Delta a"); doc.scalar("w", tex="x"); doc.matrix("I_1", p, p)',
        r'doc.define("one", ones(n), tex=r"\mathbf 1"); doc.claim(Eq(doc.define("I", I(n)), I(n)))',
        'with doc.theorem():\n  j = doc.index("j", 1, n); doc.claim(Eq(x[j], x[j]))\ndoc.scalar("z_j")',
    ],
)
def test_an_honest_name_passes_and_prints(workspace, line):
    assert errors(workspace, line) == []
    assert workspace.run("proof.py", "-o", "out.html").returncode == 0


@pytest.mark.parametrize(
    ("notation", "line", "message"),
    [
        ("[symbols]\na = 'z_i'", "", "does not vary with i"),
        ("[symbols]\nk = 'j'", 'doc.scalar("z_j")', "does not vary with k"),
        ('[symbols]\nB = "A\'"', "doc.text(A.T)", "B and the term A′ would both print as"),
        ("[symbols]\na = '2'", "", "a and the term 2 would both print as"),
        ("variance = 'V'", 'doc.function("V", b, b); doc.text(Var(u))', "V and an operator would both print as"),
        (r"trace = '\operatorname{Sp}'", 'doc.text(doc.scalar("Sp"), tr(A))', "Sp and an operator would both"),
        ("", 'doc.function("N", b, b); doc.text(Normal(a, 1))', "N and an operator would both print as"),
        ("bold = false", 'doc.scalar("z", tex="x")', "x and z would both print as"),
        ("bold = false", 'doc.text(doc.scalar("z", tex="A^2"), A**2)', "z and the term A² would both print as"),
    ],
)
def test_what_only_a_notation_makes_alike_is_refused_in_print(workspace, notation, line, message):
    assert errors(workspace, line) == []
    result = workspace.run("proof.py", "--notation", workspace.write("own.toml", notation))
    assert result.returncode == 2
    assert message in result.stderr


def test_brackets_and_dots_keep_the_rest_apart(printed, typeset):
    doc = Handout("Apart")
    n, T = doc.dims("n T")
    i = doc.index("i", 1, n)
    A, x, y = doc.matrix("A", n, n), *doc.vector("x y", n)
    a, e = doc.scalar("a E")
    doc.text(doc.scalar("x_1") + x[i], ";", doc.scalar("y_0") + y[i], ";", A**T, ";", e * (a + 1), ";")
    file = printed(doc, notation="statproofbook")
    assert r"$x_{1} + (x)_{i}$; $y_{0} + y_{i}$; $A^{(T)}$; $E \cdot (a + 1)$;" in file.read_text()
    assert "(x)i" in typeset(file)


def test_a_refused_name_is_not_declared():
    doc = Handout("Again")
    doc.index("i", 1, 3)
    with pytest.raises(UsageError):
        doc.scalar("z", tex="z_i")
    assert latex(doc.scalar("z"), load_notation()) == "z"
