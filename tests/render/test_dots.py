"""Dots and ranges show what they stand for."""

import pytest

import derive
from derive import *
from derive.render.latex import latex
from derive.render.notation import load_notation

SETUP = 'n, p = doc.dims("n p"); x = doc.vector("x", n); a = doc.scalar("a"); i, k = doc.index("i k", 1, n)\n'


@pytest.fixture(scope="module")
def shown():
    doc = Handout("Dots")
    names = {name: getattr(derive, name) for name in derive.__all__} | {"doc": doc}
    exec(SETUP, names)
    n, p, x, i = (names[name] for name in "npxi")
    for name, low, high in [("j", 1, p), ("l", 2, n), ("t", 1, 3), ("w", 1, 11), ("z", 1, 0)]:
        doc.index(name, low, high)
    doc.define("s", x[i], tex=r"\mathrm{se}(b_i)")
    doc.define("d", x[i], tex="d_{i+1}")
    doc.define("r", x[i], tex="r_{ridge}")
    doc.define("c_i1", x[i])
    doc.define("h_ww", doc.namespace.names["w"] * x[1])

    def run(source):
        tex = latex(eval(source, names, dict(doc.namespace.names)), load_notation("statproofbook"))
        return tex.replace(" ", "").replace(r"\begin{bmatrix}", "[").replace(r"\end{bmatrix}", "]")

    return run


@pytest.mark.parametrize(
    ("source", "tex"),
    [
        # The terms that are left out are not like those that are shown.
        ("Sum(I(n)[i, 3], i, dots=True)", r"(I_{n})_{13} + (I_{n})_{23} + \cdots + (I_{n})_{n3}"),
        ("Sum(diag(x)[i, 1], i, dots=True)", r"(D)_{11} + (D)_{21} + \cdots + (D)_{n1}"),
        ("dots(I(n)[i, p], i)", r"[(I_{n})_{1p} \\ (I_{n})_{2p} \\ \vdots \\ (I_{n})_{np}]"),
        ("dots(I(n)[i, 3], i)", r"[(I_{n})_{13} \\ (I_{n})_{23} \\ \vdots \\ (I_{n})_{n3}]"),
        ("Sum((i - 1) * (n - i), i, dots=True)", r"0(n - 1) + (n - 2) + \cdots + (n - 1) \cdot 0"),
        ("Sum(w**2 + 1, w, dots=True)", r"(1^{2} + 1) + (2^{2} + 1) + \cdots + (11^{2} + 1)"),
        # Nothing would tell how many there are.
        ("Sum(a, l, dots=True)", r"\sum_{l=2}^{n} a"),
        ("Product(a, i, dots=True) * a", r"\left(\prod_{i=1}^{n} a\right) a"),
        ("Sum(ones(n)[l], l, dots=True)", r"(1_{n})_{2} + (1_{n})_{3} + \cdots + (1_{n})_{n}"),
        ("dots(a, l)", r"[a \\ a \\ \vdots \\ a]_{(n - 1) \times 1}"),
        ("dots(I(n)[i, 1] * x[i], i)", r"[x_{1} \\ 0 \\ \vdots \\ 0]_{n \times 1}"),
        ("Eq(x, dots(a, i))", r"x = [a \\ a \\ \vdots \\ a]"),
        ("Product(x[z], z, dots=True)", r"\prod_{z=1}^{0} x_{z}"),
        # Every position is there.
        ("Sum(I(3)[t, 2] * x[t], t, dots=True)", "0 + x_{2} + 0"),
        ("Sum(a, t, dots=True)", "a + a + a"),
        ("Sum(2 * i - 1, i, dots=True)", r"1 + 3 + \cdots + (2n - 1)"),
        # A name takes its position wherever it spells its index.
        ("Sum(s, i, dots=True)", r"{\mathrm{se}(b_{1})} + {\mathrm{se}(b_{2})} + \cdots + {\mathrm{se}(b_{n})}"),
        ("Sum(d, i, dots=True)", r"d_{{1}+1} + d_{{2}+1} + \cdots + d_{{n}+1}"),
        ("Sum(r, i, dots=True)", r"r_{ridge,1} + r_{ridge,2} + \cdots + r_{ridge,n}"),
        ("Sum(c_i1, i, dots=True)", r"c_{11} + c_{21} + \cdots + c_{n1}"),
        ("Sum(h_ww, w, dots=True)", r"h_{11} + h_{22} + \cdots + h_{11,11}"),
    ],
)
def test_dots_hide_nothing(shown, source, tex):
    assert shown(source).replace(r"\operatorname{diag}(x)", "D") == tex.replace(" ", "")


def test_the_diagonal_of_the_identity_is_plain_and_a_corner_of_it_is_not(shown):
    assert shown("dots(I(n)[i, k], i, k)").startswith(r"[1&0&\cdots&0\\0&1&")
    assert shown("dots(I(n)[i, j], i, j)").startswith("[(I_{n})_{11}&")


def test_dots_of_different_lengths_do_not_share_columns(shown):
    long, short = "dots(x[i], columns=i)", "dots(x[j], columns=j)"
    assert shown(f"block([[{long}, {short}], [{long}, {short}]])").count("[") == 1
    assert shown(f"block([[{long}, {short}], [{short}, {long}]])").count("[") == 3


def test_tex_sets_a_unit_vector_with_its_one(workspace, typeset):
    steps = "doc.assume(Ge(n, 3))\ndoc.claim(Eq(Sum(I(n)[i, 3], i, dots=True), 1))"
    assert workspace.run(workspace.proof(SETUP + steps), "-o", "out.tex").returncode == 0
    assert "(In)13+(In)23+···+(In)n3=1" in "".join(typeset(workspace.path / "out.tex").split())


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ('doc.index("l", n, 1)', "put the smaller first"),
        ('doc.index("l", 5, 1)', "put the smaller first"),
        ('doc.index("l", n + p, n)', "put the smaller first"),
        ('l = doc.index("l", n, p); doc.assume(Ge(n, p)); doc.claim(Eq(x[l], x[n]))', "put the smaller first"),
        ("doc.assume(Eq(n, 1)); doc.claim(Eq(Sum(x[i], i, dots=True), x[1]))", "leave out the dots"),
        ("with doc.lemma(): doc.assume(Lt(n, 2)); doc.state(Eq(dots(x[i], i), x))", "leave out the dots"),
    ],
)
def test_a_range_shorter_than_it_looks_is_an_error(workspace, lines, message):
    (row,) = [row for row in workspace.check(SETUP + lines) if row["verdict"] == "error"]
    assert row["line"] == 4
    assert message in row["message"]


def test_a_range_may_be_empty_at_some_sizes_or_under_a_sum(workspace):
    lines = """l = doc.index("l", p + 1, n); z = doc.index("z", 1, 0); doc.assume(Ge(n, p))
doc.claim(Eq(x[l] + x[l], 2 * x[l])); doc.claim(Eq(Sum(a, z), 0)); doc.claim(Eq(dots(x[i], i), x))"""
    assert [row["verdict"] for row in workspace.check(SETUP + lines)] == ["proved"] * 3
