"""Lecture notes as people type them. A page is a section of four passages, drawn with letters of their own."""

import re
from random import Random

from benchmarks.inputs.cases import HEAD

MODEL = f"""{HEAD}
n, p = doc.dims("n p")
i = doc.index("i", 1, n)
X = doc.matrix("X", n, p)
beta, b = doc.vector("beta b", p)
sigma = doc.scalar("sigma", positive=True)
y, eps = doc.random("y epsilon", n)
A, B, C, D = doc.matrix("A B C D", n, n)
U, V, W = doc.matrix("U V W", n, n)
u, v, w, z = doc.vector("u v w z", n)
doc.assume(FullColumnRank(X), Eq(y, X @ beta + eps), IID(eps[i], Normal(0, sigma**2)))
doc.assume(PositiveDefinite(U), PositiveDefinite(V), PositiveDefinite(W))
doc.define("beta_hat", inv(X.T @ X) @ X.T @ y)
doc.define("H", X @ inv(X.T @ X) @ X.T)
"""
_PASSAGES_A_PAGE = 4
_PROSE = [
    "The calculation is short, but it repays a slow reading, since the same pattern returns in later lectures.",
    "Nothing here depends on the number of observations, and the reader may like to try it with two or three.",
    "In practice the software does this work, and it is the form of the answer that is worth remembering.",
    "Students often lose a transpose at this point; checking the shape of every factor will find it again.",
    "The geometry is the same as before: we split a vector into a part that the design explains and a remainder.",
    "An exercise at the end of the chapter asks for the same argument in the case of a single predictor.",
]
# An opening, the rows of a display, and a close. @F and @G are square, @S and @T positive definite, @x and @y columns,
# @j and @k numbers, and @N the number of the passage. A prime stands for the page's own way to write a transpose.
_PASSAGES = [
    (
        r"We define $g_{@N} = @k @F X \hat{\beta}$, a linear map of the fit. Its mean is",
        r"""\mathrm{E}(g_{@N}) &= @k @F X (X' X)^{-1} X' \mathrm{E}(y)
        &= @k @F X (X' X)^{-1} X' X \beta
        &= @k @F X \beta""",
        r"Its variance is $\mathrm{Var}(g_{@N}) = @k^2 \sigma^2 @F H @F'$.",
    ),
    (
        r"The variance of a weighted sum of the fitted values is",
        r"""\mathrm{Var}(@k @x' @F X \hat{\beta}) &= @k^2 @x' @F X \mathrm{Var}(\hat{\beta}) X' @F' @x
        &= @k^2 \sigma^2 @x' @F X (X' X)^{-1} X' @F' @x
        &= @k^2 \sigma^2 @x' @F H @F' @x
        &\geq 0""",
        r"The weights $@x$ enter only through $H @F' @x$.",
    ),
    (
        r"Multiplying out a square takes care, since the factors do not commute:",
        r"""(@F + @k @G)' (@F + @k @G) &= (@F' + @k @G') (@F + @k @G)
        &= @F' (@F + @k @G) + @k @G' (@F + @k @G)
        &= @F' @F + @k @F' @G + @k @G' @F + @k^2 @G' @G""",
        r"The middle terms have the same trace, $\mathrm{tr}(@F' @G) = \mathrm{tr}(@G' @F)$.",
    ),
    (
        r"The penalised criterion has the gradient",
        r"""\frac{\partial}{\partial b} [(@x - X b)' @S (@x - X b) + @k b' b] &= -2 X' @S (@x - X b) + 2 \cdot @k b
        &= -2 X' @S @x + 2 X' @S X b + 2 \cdot @k b
        &= 2 \left( X' @S X + @k I_p \right) b - 2 X' @S @x""",
        r"The matrix in brackets is symmetric: $(X' @S X + @k I_p)' = X' @S X + @k I_p$.",
    ),
    (
        r"A quadratic form in the response has the mean",
        r"""\mathrm{E}\left[ y' (@F + @k @G) y \right] &= \mathrm{tr}\left[ (@F + @k @G) \mathrm{E}(y y') \right]
        &= \mathrm{tr}\left[ (@F + @k @G) (\sigma^2 I_n + X \beta \beta' X') \right]
        &= \sigma^2 \mathrm{tr}(@F + @k @G) + \beta' X' (@F + @k @G) X \beta""",
        r"For the errors alone, $\mathrm{E}(\epsilon' @F \epsilon) = \sigma^2 \mathrm{tr}(@F)$.",
    ),
    (
        r"Entry by entry, the squared distance is",
        r"""\sum_{i=1}^n (@j @x_i - @k @y_i)^2 &= (@j @x - @k @y)' (@j @x - @k @y)
        &= @j^2 @x' @x - 2 \cdot @j \cdot @k @x' @y + @k^2 @y' @y
        &= \| @j @x - @k @y \|^2""",
        r"Here we used $\sum_{i=1}^n @x_i @y_i = @x' @y$.",
    ),
    (
        r"A linear map of the residuals does not involve the coefficients:",
        r"""@F (y - X \hat{\beta}) + @k @x &= @F (I_n - H) y + @k @x
        &= @F (I_n - H) (X \beta + \epsilon) + @k @x
        &= @F (I_n - H) \epsilon + @k @x""",
        r"Hence $@F (I_n - H) y + @k @x \sim \mathcal{N}(@k @x, \sigma^2 @F (I_n - H) @F')$.",
    ),
    (
        r"Two precisions combine as",
        r"""@j @T^{-1} + @k @S^{-1} &= (@j I_n + @k @S^{-1} @T) @T^{-1}
        &= @S^{-1} (@j @S + @k @T) @T^{-1}
        &= @T^{-1} (@j @S + @k @T) @S^{-1}""",
        r"Note the order in $(@S @T)^{-1} = @T^{-1} @S^{-1}$.",
    ),
    (
        r"The trace is cyclic, so",
        r"""\mathrm{tr}\left( @F (@k I_n - H) @G \right) &= \mathrm{tr}\left( (@k I_n - H) @G @F \right)
        &= @k \mathrm{tr}(@G @F) - \mathrm{tr}(H @G @F)
        &= @k \mathrm{tr}(@F @G) - \mathrm{tr}\left( (X' X)^{-1} X' @G @F X \right)""",
        r"In the same way, $\mathrm{tr}(@k I_n - H) = @k n - p$.",
    ),
    (
        r"The fit and the residuals are uncorrelated, whatever is done to each:",
        r"""\mathrm{Cov}(@k @F H y, @G (I_n - H) y) &= @k @F H \mathrm{Var}(y) (I_n - H)' @G'
        &= @k \sigma^2 @F (H - H^2) @G'
        &= 0""",
        r"All that this needs is $H^2 = H$.",
    ),
    (
        r"A change of variables multiplies the generalised variance by a square:",
        r"""\det(@k @F @S @F') &= @k^n \det(@F @S @F')
        &= @k^n \det(@F) \det(@S) \det(@F')
        &= @k^n \det(@F)^2 \det(@S)""",
        r"The last factor satisfies $\det(@S) > 0$.",
    ),
    (
        r"We define $r_{@N} = @x - @k @F @y$, and split its squared length:",
        r"""r_{@N}' r_{@N} &= r_{@N}' H r_{@N} + r_{@N}' (I_n - H) r_{@N}
        &= \| H r_{@N} \|^2 + \| (I_n - H) r_{@N} \|^2
        &\geq \| H r_{@N} \|^2""",
        r"The second part is orthogonal to the design, $X' (I_n - H) r_{@N} = 0$.",
    ),
]


def _passage(template: tuple[str, str, str], number: int, random: Random, ending: str) -> str:
    opening, rows, close = template
    body = " \\\\\n".join(map(str.strip, rows.splitlines()))
    if ending == ".md":
        display = f"\n$$\n\\begin{{split}}\n{body} \\; .\n\\end{{split}}\n$$\n"
    else:
        display = f"\\begin{{align*}}\n{body}.\n\\end{{align*}}"
    drawn = [*random.sample("ABCD", 2), *random.sample("UVW", 2), *random.sample("uvwz", 2)]
    values = dict(zip("FGSTxyjkN", [*drawn, *map(str, random.sample(range(2, 100), 2)), str(number)], strict=True))
    before, between, after = random.sample(_PROSE, 3)
    text = f"{before} {between}\n{opening}\n{display}\n{close} {after}\n"
    return re.sub(r"@(\w)", lambda slot: values[slot[1]], text)


def notes(pages: int, ending: str) -> str:
    """In Markdown (`.md`) or LaTeX (`.tex`), with the same mathematics."""
    random, parts = Random(0), []
    for page in range(pages):
        parts.append(f"## Lecture {page + 1}\n" if ending == ".md" else f"\\section{{Lecture {page + 1}}}\n")
        transpose = random.choice(["'", r"^\top", r"^\mathrm{T}", "^{T}"])
        for number, template in enumerate(random.sample(_PASSAGES, _PASSAGES_A_PAGE), page * _PASSAGES_A_PAGE + 1):
            parts.append(_passage(template, number, random, ending).replace("'", transpose))
    return "\n".join(parts)
