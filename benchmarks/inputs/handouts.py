"""Proof files: long ones, ones with slips, and ones past the limits."""

import ast
import re
from collections.abc import Iterator
from itertools import cycle
from random import Random
from textwrap import indent

from benchmarks.inputs.cases import HEAD, Case

_MODEL = f"""{HEAD}
model = LinearModel(doc, errors="normal")
n, p, X, Y, beta, eps, sigma = model.symbols
beta_hat, H = model.beta_hat, model.H
"""
_SYMBOLS = f"""{_MODEL}
A, B, C, D = doc.matrix("A B C D", n, n)
U, V, W = doc.matrix("U V W", n, n)
u, v, w, z = doc.vector("u v w z", n)
b = doc.vector("b", p)
i = doc.index("i", 1, n)
doc.assume(PositiveDefinite(U), PositiveDefinite(V), PositiveDefinite(W))
"""
# Chains of five steps. {F} and {G} are square, {S} and {T} positive definite, {x} and {y} columns, and {k} a number.
_CHAINS = [
    """(({F} + {k} * {G}).T @ ({F} + {k} * {G}))
    .eq(({F}.T + {k} * {G}.T) @ ({F} + {k} * {G}))
    .eq({F}.T @ ({F} + {k} * {G}) + {k} * {G}.T @ ({F} + {k} * {G}), why="multiply out")
    .eq({F}.T @ {F} + {k} * {F}.T @ {G} + {k} * {G}.T @ {F} + {k}**2 * {G}.T @ {G})
    .eq({F}.T @ {F} + {k} * ({F}.T @ {G} + ({F}.T @ {G}).T) + {k}**2 * {G}.T @ {G})
    .ge(0, why="a Gram matrix")""",
    """(Var({x}.T @ X @ beta_hat))
    .eq({x}.T @ X @ Var(beta_hat) @ X.T @ {x})
    .eq(sigma**2 * {x}.T @ X @ inv(X.T @ X) @ X.T @ {x})
    .eq(sigma**2 * {x}.T @ H @ {x}, why="the hat matrix")
    .eq(sigma**2 * norm(H @ {x})**2)
    .ge(0)""",
    """(tr({F} @ (I(n) - H) @ {F}.T))
    .eq(tr((I(n) - H) @ {F}.T @ {F}), why="the trace is cyclic")
    .eq(tr({F}.T @ {F}) - tr(H @ {F}.T @ {F}))
    .eq(tr({F}.T @ {F}) - tr(inv(X.T @ X) @ X.T @ {F}.T @ {F} @ X))
    .eq(norm({F})**2 - tr({F} @ H @ H @ {F}.T))
    .eq(norm({F})**2 - norm({F} @ H)**2)""",
    """(inv({S}) @ ({S} + {k} * {T}) @ inv({T}) @ {x})
    .eq((I(n) + {k} * inv({S}) @ {T}) @ inv({T}) @ {x}, why="the inverse cancels")
    .eq((inv({T}) + {k} * inv({S})) @ {x})
    .eq(inv({T}) @ ({S} + {k} * {T}) @ inv({S}) @ {x})
    .eq(inv({S} @ {T}) @ {S} @ ({S} + {k} * {T}) @ inv({S}) @ {x})
    .eq(inv({T}) @ {x} + {k} * inv({S}) @ {x})""",
    """(grad(({x} - X @ b).T @ {S} @ ({x} - X @ b) + {k} * b.T @ b, b))
    .eq(grad({x}.T @ {S} @ {x} - 2 * b.T @ X.T @ {S} @ {x} + b.T @ X.T @ {S} @ X @ b, b) + 2 * {k} * b)
    .eq(-2 * X.T @ {S} @ {x} + grad(b.T @ X.T @ {S} @ X @ b, b) + 2 * {k} * b)
    .eq(-2 * X.T @ {S} @ {x} + 2 * X.T @ {S} @ X @ b + 2 * {k} * b, why="a quadratic form")
    .eq(-2 * X.T @ {S} @ ({x} - X @ b) + 2 * {k} * b)
    .eq(2 * ((X.T @ {S} @ X + {k} * I(p)) @ b - X.T @ {S} @ {x}))""",
    """(E(Y.T @ {F} @ Y))
    .eq(E(tr({F} @ Y @ Y.T)))
    .eq(tr({F} @ E(Y @ Y.T)), why="the mean is linear")
    .eq(tr({F} @ (Var(Y) + E(Y) @ E(Y).T)))
    .eq(tr({F} @ (sigma**2 * I(n) + X @ beta @ beta.T @ X.T)))
    .eq(sigma**2 * tr({F}) + beta.T @ X.T @ {F} @ X @ beta)""",
    """(Sum(({x}[i] - {k} * {y}[i])**2, i))
    .eq(Sum({x}[i]**2 - 2 * {k} * {x}[i] * {y}[i] + {k}**2 * {y}[i]**2, i))
    .eq(Sum({x}[i]**2, i) - 2 * {k} * Sum({x}[i] * {y}[i], i) + {k}**2 * Sum({y}[i]**2, i))
    .eq({x}.T @ {x} - 2 * {k} * {x}.T @ {y} + {k}**2 * {y}.T @ {y}, why="as inner products")
    .eq(norm({x} - {k} * {y})**2)
    .ge(0)""",
    """({F} @ (Y - X @ beta_hat) + {x})
    .eq({F} @ (Y - H @ Y) + {x})
    .eq({F} @ (I(n) - H) @ Y + {x})
    .eq({F} @ (I(n) - H) @ (X @ beta + eps) + {x}, why="the model")
    .eq({F} @ (I(n) - H) @ eps + {x})
    .dist(Normal({x}, sigma**2 * {F} @ (I(n) - H) @ {F}.T))""",
    """(det({F} @ {S} @ {G}) / det({S}))
    .eq(det({F}) * det({S} @ {G}) / det({S}))
    .eq(det({F}) * det({S}) * det({G}) / det({S}), why="the determinant of a product")
    .eq(det({F}) * det({G}))
    .eq(det({G}.T) * det({F}))
    .eq(det({G}.T @ {F}))""",
    """(block([[{x}], [{y}]]).T @ block([[{S}, {F}], [{F}.T, {T}]]) @ block([[{x}], [{y}]]))
    .eq(block([[{x}.T, {y}.T]]) @ block([[{S} @ {x} + {F} @ {y}], [{F}.T @ {x} + {T} @ {y}]]))
    .eq({x}.T @ ({S} @ {x} + {F} @ {y}) + {y}.T @ ({F}.T @ {x} + {T} @ {y}), why="block by block")
    .eq({x}.T @ {S} @ {x} + 2 * {x}.T @ {F} @ {y} + {y}.T @ {T} @ {y})
    .eq(tr({S} @ {x} @ {x}.T) + 2 * {x}.T @ {F} @ {y} + {y}.T @ {T} @ {y})
    .ge(2 * {x}.T @ {F} @ {y})""",
]


def _operands(random: Random, forms: Random) -> dict[str, str]:
    A, B, C, D = random.sample("ABCD", 4)
    S, T = random.sample("UVW", 2)
    u, v, w, z = random.sample("uvwz", 4)
    j, k = random.sample(range(2, 60), 2)
    return {
        "F": forms.choice([f"({A} @ {B})", f"({A} + {j} * {B})", f"({j} * {A}.T)"]),
        "G": forms.choice([C, f"({C} @ {D}.T)"]),
        "x": forms.choice([f"({A} @ {u})", f"({u} + {j} * {v})", f"({j} * {u})"]),
        "y": forms.choice([w, f"({w} - {z})"]),
        "S": S,
        "T": T,
        "k": str(k),
    }


def generated(steps: int) -> str:
    """A handout of one step, or of a multiple of five. Half of its chains stay in force as facts to the end."""
    if steps == 1:
        return f"{_SYMBOLS}doc.claim(Eq(E(beta_hat), beta))\n"
    random, parts = Random(0), [_SYMBOLS]
    for number, chain in zip(range(steps // 5), cycle(_CHAINS)):
        lap, place = divmod(number, len(_CHAINS))
        if place == 0:
            parts.append(f'doc.section("Part {lap + 1}")')
        # The forms repeat every 100 steps, so that a long handout has the same mix as a short one.
        operands = _operands(random, forms=Random(number % 20))
        body = f'doc.text("We work from left to right.")\n(doc.chain{chain.format(**operands)})'
        parts.append(f"with doc.theorem():\n{indent(body, '    ')}" if (lap + place) % 2 else body)
    return "\n".join(parts) + "\n"


def links(steps: int) -> Iterator[Case]:
    """The equalities in that many steps of a generated handout, each alone under all its hypotheses."""
    for node in ast.walk(ast.parse(generated(steps))):
        match node:
            case ast.Call(ast.Attribute(ast.Call(ast.Attribute(), [before, *_]), "eq"), [after, *_]):
                claim = f"Eq({ast.unparse(before)}, {ast.unparse(after)})"
                yield Case(claim, _SYMBOLS, claim)


_SLIPS = [
    "Eq(({F} + {k} * {G}).T @ {S}, {F}.T @ {S} - {k} * {G}.T @ {S})",
    "Eq(inv({k} * {S} @ {T}) @ {x}, inv({S}) @ inv({T}) @ {x} / {k})",
    "Eq(Var({k} * {F} @ Y), {k}**2 * sigma * {F} @ {F}.T)",
    "Eq(grad(b.T @ X.T @ {S} @ X @ b + {k} * {x}.T @ X @ b, b), X.T @ {S} @ X @ b + {k} * X.T @ {x})",
    "Eq(tr({k} * {F} @ {G}.T), {k} * tr({G} @ {F}))",
]


def false_steps(count: int) -> str:
    """Small steps, each with one slip: a sign, an order, a power, a factor or a transpose."""
    random, steps = Random(1), []
    for slip, _ in zip(cycle(_SLIPS), range(count)):
        (F, G), (S, T) = random.sample("ABCD", 2), random.sample("UVW", 2)
        claim = slip.format(F=F, G=G, S=S, T=T, x=random.choice("uvwz"), k=random.randrange(2, 60))
        steps.append(f"doc.claim({claim})\n")
    return _SYMBOLS + "".join(steps)


def with_sympy_symbols(source: str) -> str:
    """The same proof file, with each symbol replaced by SymPy's as soon as it is declared."""
    declaration = re.compile(r"^( *)([\w, ]+) = (?:model\.symbols|doc\.(?:vector|matrix)\(.*)$", re.M)
    changed, count = declaration.subn(r"\g<0>\n\1[\2] = [symbol.sympy for symbol in [\2]]", source)
    assert count, "the file declares no symbols"
    return changed


# Timed apart, since a few of these would outweigh all the other steps of a long handout.
LONG_SEARCH = f"""{_SYMBOLS}
x = u + 37 * w
doc.claim(Le(sigma**2 * norm(H @ x)**2, sigma**2 * x.T @ x))
"""

SLIPS = f"""{_MODEL}
A, B = doc.matrix("A B", n, n)
doc.claim(Eq(Var(beta_hat), sigma * inv(X.T @ X)))
doc.claim(Eq((A @ B).T, A.T @ B.T))
doc.claim(Eq(tr(I(n) - H), n - p - 1))
doc.claim(Eq(grad(beta.T @ X.T @ A @ X @ beta, beta), 2 * X.T @ A @ X @ beta))
doc.claim(Eq(inv(A) @ A, I(n)))
"""

FEATURES = {
    "`doc.fill`, the variance of β̂": f"{_MODEL}doc.fill(Var(beta_hat), sigma**2 * inv(X.T @ X))\n",
    "`doc.simplest`, the variance of the residuals": f"""{_MODEL}
variance = Var(Y - X @ beta_hat)
doc.claim(Eq(variance, doc.simplest(variance)))
""",
    "`doc.values`, β̂ on 200 rows of data": f"""{_MODEL}
doc.data(X=[[1, k, k * k % 17] for k in range(200)], Y=[k * 7 % 23 for k in range(200)])
doc.values(beta_hat)
doc.claim(Eq(E(beta_hat), beta))
""",
}

_SQUARES = f'{HEAD}n = doc.dims("n")\nA, B = doc.matrix("A B", n, n)\n'
_HUGE = f'{HEAD}A, B = doc.matrix("A B", 10**9, 10**9)\n'
_BRAID = f"{_SQUARES}doc.assume(Eq(A @ B @ A, B @ A @ B))\n"
LIMITS = {
    "`(A + B)**60`, in a true step": f"{_SQUARES}doc.claim(Eq((A + B)**60, (A + B)**59 @ A + (A + B)**59 @ B))\n",
    "`(A + B)**60`, in a false step": f"{_SQUARES}doc.claim(Eq((A + B)**60, A**60 + B**60))\n",
    "a size of `10**9`, in a true step": f"{_HUGE}doc.claim(Eq(tr(A @ B + I(10**9)), tr(B @ A) + 10**9))\n",
    "a size of `10**9`, in a false step": f"{_HUGE}doc.claim(Eq(A @ B, B @ A))\n",
    "a term nested 5,000 deep": f"""{_SQUARES}
term = A
for _ in range(5000):
    term = (term + B).T
doc.claim(Eq(term, A + 2500 * (B + B.T)))
""",
    "ABA = BAB, whose completion never ends, and a true step": (
        f"{_BRAID}doc.claim(Eq(A @ B**9 @ A @ B, A**2 @ B @ A**9))\n"
    ),
    "ABA = BAB, and a false step": f"{_BRAID}doc.claim(Eq(A**2 @ B**2, B**2 @ A**2))\n",
}
