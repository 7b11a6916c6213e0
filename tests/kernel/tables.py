"""The lines that tests are made from: the kernel's own in this folder, and each subject's in tests/subjects/NAME."""

import tomllib
from pathlib import Path
from typing import NamedTuple

import derive
from derive import manifest
from derive.terms.families import variant
from derive.terms.statements import where

FOLDERS = [Path(__file__).parent, *sorted(Path(__file__).parents[1].glob("subjects/*/"))]
DECLARATIONS = """
doc = Handout("Bench")
n, m = doc.dims("n m")
a, b, c = doc.scalar("a b c")
s = doc.scalar("s", positive=True)
x, y = doc.vector("x y", n)
g, l = doc.vector("g l", m)
A, B = doc.matrix("A B", n, n)
X, W = doc.matrix("X W", n, m)
Z = doc.matrix("Z", n, n - 1)
u, v, w, T = doc.random("u v w T")
e, Y = doc.random("e Y", n)
i, j = doc.index("i j", 1, n)
k = doc.index("k", 2, n)
r = doc.index("r", 3, n)
once = doc.index("once", 1, 1)
z = doc.index("z", 1, 0)
N = Normal(0, 1)
xi, eta = doc.random("xi eta", over=i)
mu = doc.scalar("mu", over=i)
nu = doc.vector("nu", m, over=i)
gap = doc.define("gap", mu(i) - a)
share = doc.define("share", a * i)
rows = doc.dims("rows", over=i)
D = doc.matrix("D", rows(i), rows(i), over=i)
within = doc.index("within", 1, rows(i))
later = doc.index("later", 2, rows(i))
short = doc.vector("short", n - 1, over=i)
tail = doc.scalar("tail", over=k)
sequence = doc.scalar("sequence", over=n)
zeta = doc.random("zeta", over=(i, j))
Xi = doc.random("Xi", n, m, over=i)
phi = doc.smooth("phi", n, m)
chi = doc.smooth("chi", n, n - 1)
psi = doc.smooth("psi", n)
F = doc.function("F", c, b * c**3 + log(c))
H = doc.function("H", c, b * abs(c - c) + c**1)  # the bench can show that it exists
K = doc.function("K", X, tr(X.T @ X))
G = doc.function("G", [x, y], x.T @ A @ y * exp(a))
"""

for part in ("rules", "theorems", "tactics"):
    manifest.load(part)


class Line(NamedTuple):
    subject: str
    text: str

    def __str__(self):
        return f"{self.subject}: {self.text}"


def lines(table):
    """Those of every file of this name, without blanks and comments."""
    files = [folder / table for folder in FOLDERS if (folder / table).exists()]
    found = [Line(file.parent.name, text) for file in files for text in file.read_text(encoding="utf-8").splitlines()]
    return [line for line in found if line.text and not line.text.startswith("#")]


def notes_on_theorems():
    """What each theorems.toml says, by the name of the theorem."""
    files = [folder / "theorems.toml" for folder in FOLDERS if (folder / "theorems.toml").exists()]
    return {name: note for file in files for name, note in tomllib.loads(file.read_text(encoding="utf-8")).items()}


def in_terms_of(theorem, source, **more):
    """The items that the source lists, in the theorem's own variables and sizes."""
    sizes = {axis.symbol.name: axis.symbol for axis in theorem.axes if axis.symbol}
    return eval(f"[{source}]", public_names() | sizes | theorem.variables | more)


def public_names():
    return {name: getattr(derive, name) for name in derive.__all__} | {"where": where}


def language():
    """The public names, and the symbols above in a handout of their own."""
    names = public_names() | {"variant": variant}
    exec(DECLARATIONS, names)
    return names
