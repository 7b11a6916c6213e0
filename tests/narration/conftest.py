import pytest

from tests.narration.course import words

MODEL = """
model = LinearModel(doc, errors={errors!r})
n, p, X, Y, beta, eps, sigma = model.symbols
beta_hat, H, Y_hat, e, RSS, b, i = model.beta_hat, model.H, model.Y_hat, model.e, model.RSS, model.b, model.i
G = inv(X.T @ X)
l, c = doc.vector("l", p), doc.vector("c", n)
"""
SETTINGS = {
    "model": MODEL.format(errors="moments"),
    "ridge": MODEL.format(errors="moments")
    + """
lam = doc.scalar("lambda", positive=True)
S = X.T @ X + lam * I(p)
ridge = doc.define("beta_tilde", inv(S) @ X.T @ Y)
""",
    "weighted": MODEL.format(errors=None)
    + """
V = doc.matrix("V", n, n)
doc.assume(PositiveDefinite(V), Eq(E(eps), 0), Eq(Var(eps), sigma**2 * V))
weighted = doc.define("beta_tilde", inv(X.T @ inv(V) @ X) @ X.T @ inv(V) @ Y)
""",
    "letters": """
n, k = doc.dims("n k")
A, B = doc.matrix("A B", n, n)
U, V, C = doc.matrix("U", n, k), doc.matrix("V", k, n), doc.matrix("C", k, k)
x, y = doc.vector("x y", n)
u, v = doc.random("u v", n)
z, w = doc.random("z w")
s = doc.scalar("s", positive=True)
t = doc.index("t", 1, n)
""",
}


class Page:
    """A handout with one of the settings above, on which to run more lines."""

    def __init__(self, setting, more=""):
        self.names = {}
        exec(f"from derive import *\ndoc = Handout('A test')\n{SETTINGS[setting]}\n{more}", self.names)
        self.doc = self.names["doc"]

    def __call__(self, expression):
        return eval(expression, self.names)

    def lines(self, expression):
        """Each line of a chain with its reason, as text."""
        steps = self(expression).steps
        return [(str(step.statement.args[1]), " ".join(map(words, step.why))) for step in steps]


@pytest.fixture
def page():
    return Page
