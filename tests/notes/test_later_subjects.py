"""What a handout prints for conditioning, families, functions and slices is read back as the same statement."""

import pytest

from derive.document.files.loading import load
from derive.notes.check import check_notes

MODEL = """
from derive import *
doc = Handout("Model")
n, p, k = doc.dims("n p k")
i = doc.index("i", 1, n)
X, e, u = doc.random("X", n, p), doc.random("e", n), doc.random("u", over=i)
A, b, r, s = doc.matrix("A", n, p), doc.vector("b", p), doc.vector("r", p), doc.scalar("s")
f = doc.function("f", b, b.T @ b)
h = doc.function("h", s, s**2)
doc.assume(Eq(E(e, given=X), 0), IID(u(i)), Eq(E(u(i)), s), Le(k, p))
"""


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "model.py"
    path.write_text(MODEL)
    return load(str(path))


@pytest.mark.parametrize(
    ("formula", "verdict"),
    [
        (r"E(X'e \mid X) = 0", "proved"), (r"E(X \mid X) = E(X)", "refuted"),
        (r"E(\sum_{i=1}^n u_i) = n s", "proved"), (r"E(\sum_{i=1}^n u_i) = s", "refuted"),
        (r"u_i \text{ are independent over } i", "proved"), (r"E(\|e\|^2) < \infty", "proved"),
        (r"\sigma(-s) = 1 - \sigma(s)", "proved"), (r"\sigma(-s) = \sigma(s)", "assumed"),
        (r"h(b) = b \odot b", "proved"), (r"\partial (b'b) / \partial b_1 = 2 b_1", "proved"),
        (r"(A'A)_{1:k, 1:k} = (A_{\cdot, 1:k})' A_{\cdot, 1:k}", "proved"),
        (r"K_{n,p} \operatorname{vec}(A) = \operatorname{vec}(A')", "proved"),
        (r"f \text{ is convex}", "proved"), (r"f \text{ is concave}", "assumed"),
        (r"r \text{ minimises } f \text{ subject to } b = r", "proved"),
    ],
)  # fmt: skip
def test_it_is_read(model, formula, verdict):
    assert [step.verdict for step in check_notes("unsaved.tex", model, rf"\[ {formula} \]")] == [verdict]
