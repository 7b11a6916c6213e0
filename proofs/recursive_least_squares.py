from derive import *

doc = Handout("Least squares, one observation at a time", course="Linear models, line by line",
              author="The derive project", date="January 2027", bibliography="works.bib")
n, p = doc.dims("n p")
X = doc.matrix("X", n, p, meaning="the old predictors")
Y = doc.vector("Y", n, meaning="the old responses")
x = doc.vector("x", p, meaning="the new predictors")
y = doc.scalar("y", meaning="the new response")

doc.section("Why not start again?")
doc.markdown(r"""
    Data often arrive *in a stream*: a reading each second, a price each day. To fit the whole model afresh after each
    one repeats nearly all of the work.[^memory] In this lecture we find

    1. a rule that corrects the old coefficients with the new observation alone;
    2. a rule that keeps the inverse up to date, with **no new inversion**;
    3. what the new observation adds to the sum of squares.

    The recursion is in {0}.

    [^memory]: It also means keeping every past observation, which a small device may not be able to do.
""", citation("plackett1950"))
doc.assume(FullColumnRank(X))
doc.text("The old data give")
P = doc.define("P", inv(X.T @ X))
b = doc.define("b", P @ X.T @ Y, label="old")

with doc.definition("Innovation and gain"):
    doc.markdown("The *innovation* is the error of the old fit at the new point, and the *gain* says how far to"
                 " trust it:")
    d = doc.define("d", y - x.T @ b)
    k = doc.define("k", P @ x / (1 + x.T @ P @ x))

doc.figure("pictures/update.svg", label="update", width=0.6,
           caption=("A new point pulls the dashed line towards itself, by a part of its innovation", d, "."))

doc.section("The recursion")
doc.subsection("The inverse")
doc.markdown("A new row adds {0} to {1}. A change of rank one has a correction of rank one [@sherman1950].",
             x @ x.T, X.T @ X)

with doc.proposition("Updating the inverse", label="inverse"):
    doc.state(Eq(inv(X.T @ X + x @ x.T), P - k @ x.T @ P))
    doc.text("The new matrix takes the gain to the new predictors:")
    (doc.chain((X.T @ X + x @ x.T) @ k)
        .eq((x + x @ x.T @ P @ x) / (1 + x.T @ P @ x), why=("definition of", k))
        .eq(x, label="gain"))
    doc.text("So the product of the two matrices is")
    (doc.chain((X.T @ X + x @ x.T) @ (P - k @ x.T @ P))
        .eq(I(p) + x @ x.T @ P - x @ x.T @ P, why=("by", ref("gain")))
        .eq(I(p), blank=True))

doc.subsection("The coefficients")
doc.text("Least squares on all the data gives")
b_new = doc.define("b_new", inv(X.T @ X + x @ x.T) @ (X.T @ Y + x * y))

with doc.theorem("Recursive least squares", label="recursion"):
    doc.state(Eq(b_new, b + k * d))
    (doc.chain(b_new)
        .eq((P - k @ x.T @ P) @ (X.T @ Y + x * y), why=("by", ref("inverse")))
        .eq(b - k @ x.T @ b + (P @ x - k @ x.T @ P @ x) * y, why=("by", ref("old")))
        .eq(b - k @ x.T @ b + k * y, why=("definition of", k), blank=True)
        .eq(b + k * d))

with doc.remark():
    doc.text("If the old line passes through the new point, so that", mention(Eq(d, 0)), ", nothing moves. Otherwise"
             " the line turns as in", ref("update"), ", but never as far as the point:")
    doc.claim(Eq(y - x.T @ b_new, d / (1 + x.T @ P @ x)))

doc.subsection("The cost")
doc.markdown(r"""
    | method | work for one new observation | what is stored |
    |---|:-:|---|
    | fit afresh | $O(np^2)$ | all the data |
    | recursion | $O(p^2)$ | {0} and {1} |

    When the coefficients drift, old observations should count for less. With a *forgetting factor* $\lambda$ just
    under 1, a like recursion solves

    $$ \min_{c} \sum_{t=1}^{T} \lambda^{T-t} (y_t - x_t' c)^2. $$
""", b, P)

doc.section("Exercises")
with doc.exercise("Precision only grows", marks=3):
    doc.state(Le(inv(X.T @ X + x @ x.T), P))
    (doc.chain(P - inv(X.T @ X + x @ x.T))
        .eq(P @ x @ x.T @ P / (1 + x.T @ P @ x), why=("by", ref("inverse")))
        .ge(0, why="a Gram matrix over a positive number"))

with doc.exercise("The sum of squares", marks=5):
    doc.text("By how much does the new observation raise the residual sum of squares? Give the answer in terms of",
             d, ".")
    doc.answer()
    doc.text("The old residuals are orthogonal to the old predictors, so")
    (doc.chain(norm(Y - X @ b_new)**2 + (y - x.T @ b_new)**2 - norm(Y - X @ b)**2)
        .eq(norm(X @ k)**2 * d**2 + (1 - x.T @ k)**2 * d**2, why=("by", ref("recursion")))
        .eq(d**2 / (1 + x.T @ P @ x), why=("definition of", k)))
