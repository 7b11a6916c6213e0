"""Times `derive check` on 100 and 1,000 pages of notes: python benchmarks/notes.py [PAGES ...]

A page is a section with 14 steps in seven displays. No two pages have the same steps: each has weights of its own.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

MODEL = r"""
from derive import *

doc = Handout("Regression")
n, p = doc.dims("n p")
i = doc.index("i", 1, n)
X = doc.matrix("X", n, p)
beta = doc.vector("beta", p)
sigma = doc.scalar("sigma", positive=True)
y, eps = doc.random("y epsilon", n)
doc.assume(FullColumnRank(X), Eq(y, X @ beta + eps), IID(eps[i], Normal(0, sigma**2)))
"""
PROSE = "The weight decides how much of the fit is kept, and the remainder is left in the residuals. " * 4
PAGE = r"""
\section{The estimator with weight @}
PROSE We define
\[ b_{@} = @ (X^\top X)^{-1} X^\top y, \qquad H_{@} = @ X (X^\top X)^{-1} X^\top . \]
PROSE Its mean is
\begin{align*}
\mathrm{E}(b_{@}) &= @ (X^\top X)^{-1} X^\top \mathrm{E}(y) \\
  &= @ (X^\top X)^{-1} X^\top X \beta = @ \beta,
\end{align*}
and its variance is
\begin{align*}
\mathrm{Var}(b_{@}) &= @^2 (X^\top X)^{-1} X^\top \mathrm{Var}(y) X (X^\top X)^{-1} \\
  &= @^2 \sigma^2 (X^\top X)^{-1} .
\end{align*}
PROSE The fitted values $X b_{@}$ are a linear map of $y$:
\[ X b_{@} = H_{@} y, \qquad H_{@}^\top H_{@} = @ H_{@}, \qquad \mathrm{tr}(H_{@}) = @ p . \]
PROSE The loss and its slope are
\[ @ \sum_{i=1}^n \epsilon_i^2 = @ \epsilon^\top \epsilon = @ (y - X\beta)^\top (y - X\beta), \]
\[ \frac{\partial}{\partial \beta} \|y - @ X\beta\|^2 = -2 \cdot @ X^\top (y - @ X\beta) . \]
PROSE Finally,
\[ b_{@} \sim \mathcal{N}\left( @ \beta, @^2 \sigma^2 (X^\top X)^{-1} \right) . \]
""".replace("PROSE", PROSE)


def seconds(*arguments: str, runs: int = 3) -> tuple[float, str]:
    """The least CPU time of the command, and its output."""
    times = []
    for _ in range(runs):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        run = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        times.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
    return min(times), run.stdout


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        # Both sides run from compiled bytecode, as they do once installed.
        os.environ.update(PYTHONDONTWRITEBYTECODE="", PYTHONPYCACHEPREFIX=folder)
        baseline, _ = seconds("-c", "import sympy", runs=5)
        print(f"import sympy: {baseline:.2f} s")
        model, notes = Path(folder, "model.py"), Path(folder, "notes.tex")
        model.write_text(MODEL)
        for pages in map(int, sys.argv[1:] or (100, 1000)):
            notes.write_text("".join(PAGE.replace("@", str(weight)) for weight in range(2, pages + 2)))
            command = ("-m", "derive", "check", str(notes), "--given", str(model), "--json")
            taken, output = seconds(*command, runs=3 if pages <= 100 else 1)
            verdicts = Counter(json.loads(line)["verdict"] for line in output.splitlines())
            print(f"{pages} pages: {taken:.2f} s, {taken / baseline:.1f} × import sympy, {dict(verdicts)}")


if __name__ == "__main__":
    main()
