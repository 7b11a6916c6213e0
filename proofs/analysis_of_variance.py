from derive import *

doc = Handout("Analysis of variance")

doc.section("One way, with groups of any size")
doc.text("Observations come in groups, and we ask whether the groups differ in their means. The answer compares the"
         " spread between the groups with the spread within them. No design matrix is needed: sums do all the work.")
G = doc.dims("G", meaning="the number of groups")
g, h = doc.index("g h", 1, G)
m = doc.dims("m", over=g, meaning="the size of a group")
j = doc.index("j", 1, m(g))
y = doc.random("y", over=(g, j), meaning="an observation")
doc.text("We count the observations, and take the mean of each group and that of all:")
N = doc.define("N", Sum(m(g), g), meaning="the number of observations")
a = doc.define("a", Sum(y(g, j), j) / m(g), meaning="the mean of a group")
y_bar = doc.define("y_bar", Sum(Sum(y(g, j), j), g) / N, meaning="the grand mean")
doc.text("The sums of squares within and between the groups are")
W = doc.define("W", Sum(Sum((y(g, j) - a)**2, j), g), meaning="the sum of squares within groups")
B = doc.define("B", Sum(m(g) * (a - y_bar)**2, g), meaning="the sum of squares between groups")

with doc.lemma("Deviations balance", label="balance"):
    doc.state(Eq(Sum(y(g, j) - a, j), 0), Eq(Sum(m(g) * (a - y_bar), g), 0))
    doc.chain(Sum(y(g, j) - a, j)).eq(Sum(y(g, j), j) - m(g) * a).eq(0)
    doc.text("The grand mean weights each group by its size, so")
    doc.chain(Sum(m(g) * (a - y_bar), g)).eq(Sum(Sum(y(g, j), j), g) - N * y_bar).eq(0)

with doc.theorem("The sum of squares splits", label="split"):
    doc.state(Eq(Sum(Sum((y(g, j) - y_bar)**2, j), g), W + B))
    doc.text("Go from an observation to the grand mean by way of the mean of its group. Within one group,")
    (doc.chain(Sum((y(g, j) - y_bar)**2, j))
        .eq(Sum((y(g, j) - a)**2, j) + 2 * (a - y_bar) * Sum(y(g, j) - a, j) + m(g) * (a - y_bar)**2)
        .eq(Sum((y(g, j) - a)**2, j) + m(g) * (a - y_bar)**2, why=("by", ref("balance"))))
    doc.text("It remains to add over the groups.")

with doc.theorem("The group means fit best"):
    c = doc.scalar("c", over=g)
    doc.state(Ge(Sum(Sum((y(g, j) - c(g))**2, j), g), W))
    doc.text("The same step, with any number in place of the grand mean, gives")
    doc.chain(Sum(Sum((y(g, j) - c(g))**2, j), g)).eq(W + Sum(m(g) * (a - c(g))**2, g)).ge(W)

doc.section("The normal model")
doc.text("Each group now has a mean of its own, and all share one variance.")
mu = doc.scalar("mu", over=g, meaning="the expected value in a group")
sigma = doc.scalar("sigma", positive=True, meaning="the standard deviation of an observation")
doc.assume(IID(y(g, j) - mu(g), Normal(0, sigma**2)))
mu_bar = doc.define("mu_bar", Sum(m(g) * mu(g), g) / N, meaning="the expected grand mean")

with doc.theorem("The law of a group's mean", label="means"):
    doc.state(Dist(a, Normal(mu(g), sigma**2 / m(g))), Independent(a, over=g))
    doc.chain(E(a)).eq(Sum(E(y(g, j)), j) / m(g)).eq(mu(g))
    doc.text("Independent terms add their variances:")
    doc.chain(Var(a)).eq(Sum(Var(y(g, j)), j) / m(g)**2).eq(sigma**2 / m(g))
    doc.text("Each mean is linear in the normal observations of its own group, and uses no others.")

with doc.theorem("Expected sums of squares", label="expected"):
    doc.state(Eq(E(W), (N - G) * sigma**2), Eq(E(B), (G - 1) * sigma**2 + Sum(m(g) * (mu(g) - mu_bar)**2, g)))
    doc.text("A deviation within a group has mean 0, and a little less than the full variance:")
    doc.chain(E((y(g, j) - a)**2)).eq(Var(y(g, j)) - 2 * Cov(y(g, j), a) + Var(a)).eq(sigma**2 - sigma**2 / m(g))
    doc.chain(E(W)).eq(Sum((m(g) - 1) * sigma**2, g)).eq((N - G) * sigma**2)
    doc.text("Between the groups the means need not agree, and their difference is added:")
    doc.chain(E((a - y_bar)**2)).eq(Var(a - y_bar) + (mu(g) - mu_bar)**2).eq(
        sigma**2 / m(g) - sigma**2 / N + (mu(g) - mu_bar)**2)
    doc.text("Weight this by the size of the group, and add.")

doc.text("So the first sum measures the noise whatever the means are, while the second grows as they part. From here"
         " on there are at least two groups, and one of them has a second observation.")
doc.assume(Gt(G, 1), Gt(N, G))
s2 = doc.define("s2", W / (N - G), tex="s^2", meaning="the pooled variance")

with doc.theorem("The pooled variance", label="pooled"):
    doc.state(Dist(W / sigma**2, ChiSquared(N - G)), Independent(W, a), Independent(W, B))
    doc.text("Taking away the mean of each group is a projection, whose rank is found from", ref("expected"), ". What"
             " is left is uncorrelated with the mean of any group:")
    doc.claim(Eq(Cov(y(g, j) - a, a(h)), 0))
    doc.text("Under a normal law that is independence, and", B, "is a function of those means.")

with doc.theorem("The F test"):
    doc.assume(Eq(mu(g), mu(1)))
    doc.state(Dist((B / (G - 1)) / s2, FDist(G - 1, N - G)))
    doc.text("With equal means", B, "is the squared length of another projection of the noise, so")
    doc.claim(Dist(B / sigma**2, ChiSquared(G - 1)))
    doc.text("It is independent of the denominator by", ref("pooled"), ", and", sigma, "cancels.")

with doc.theorem("Contrasts"):
    c = doc.scalar("c", over=g)
    v = doc.define("v", Sum(c(g)**2 / m(g), g))
    doc.assume(Gt(v, 0))
    D = doc.define("D", Sum(c(g) * (a - mu(g)), g))
    doc.state(Dist(D / sqrt(v * s2), StudentT(N - G)))
    doc.text("The means of the groups are independent, by", ref("means"), ", so")
    doc.chain(Var(D)).eq(Sum(c(g)**2 * Var(a), g)).eq(sigma**2 * v)
    doc.text("Hence", Dist(D, Normal(0, sigma**2 * v)), ", and", Independent(D, W), ".")

with doc.exercise("Two groups apart", marks=3):
    doc.text("Find the variance of the difference between the means of two groups.")
    doc.state(Eq(Var(a - a(h)), sigma**2 * (1 / m(g) + 1 / m(h))), where=Ne(g, h))
    doc.claim(Eq(Cov(a, a(h)), 0), where=Ne(g, h))

doc.section("Two ways, with one observation in each cell")
doc.text("Now each observation belongs to a row and to a column, as a yield belongs to a field and to a variety.")
R, C = doc.dims("R C")
r, k = doc.index("r", 1, R), doc.index("k", 1, C)
z = doc.random("z", over=(r, k), meaning="the observation in a cell")
doc.text("The means of a row, of a column and of the table leave a residual in each cell:")
p = doc.define("p", Sum(z(r, k), k) / C, meaning="the mean of a row")
q = doc.define("q", Sum(z(r, k), r) / R, meaning="the mean of a column")
z_bar = doc.define("z_bar", Sum(Sum(z(r, k), k), r) / (R * C), meaning="the mean of the table")
e = doc.define("e", z(r, k) - p - q + z_bar, meaning="the residual of a cell")
S_R = doc.define("S_R", C * Sum((p - z_bar)**2, r), tex=r"S_{\mathrm{rows}}")
S_C = doc.define("S_C", R * Sum((q - z_bar)**2, k), tex=r"S_{\mathrm{columns}}")
S_E = doc.define("S_E", Sum(Sum(e**2, k), r), tex=r"S_{\mathrm{error}}")

with doc.lemma("Residuals balance both ways", label="both"):
    doc.state(Eq(Sum(e, k), 0), Eq(Sum(e, r), 0))
    doc.chain(Sum(e, k)).eq(C * p - C * p - Sum(q, k) + C * z_bar).eq(0)
    doc.text("The columns go the same way.")

with doc.theorem("Three sums of squares"):
    doc.state(Eq(Sum(Sum((z(r, k) - z_bar)**2, k), r), S_R + S_C + S_E))
    doc.text("A deviation has three parts:")
    doc.claim(Eq(z(r, k) - z_bar, bracket(p - z_bar) + bracket(q - z_bar) + e))
    doc.text("Their products vanish in the sum. For the first two,")
    doc.chain(Sum(Sum((p - z_bar) * (q - z_bar), k), r)).eq(Sum(p - z_bar, r) * Sum(q - z_bar, k)).eq(0)
    doc.text("and for the others we have", ref("both"), ".")

doc.text("In the additive model, the effect of a row is the same in every column.")
alpha = doc.scalar("alpha", over=r, meaning="the effect of a row")
beta = doc.scalar("beta", over=k, meaning="the effect of a column")
tau = doc.scalar("tau", positive=True, meaning="the standard deviation in a cell")
doc.assume(IID(z(r, k) - alpha(r) - beta(k), Normal(0, tau**2)), Gt(R, 1), Gt(C, 1))

with doc.theorem("The error sum of squares", label="error"):
    doc.state(Dist(S_E / tau**2, ChiSquared((R - 1) * (C - 1))), Independent(S_R, S_E))
    doc.text("Both effects cancel from a residual, so", Eq(E(e), 0), ", and")
    doc.claim(Eq(Var(e), tau**2 * (1 - 1 / R) * (1 - 1 / C)))
    doc.text("The residuals are a projection of the noise, and these variances add up to its rank, times", tau**2,
             ". Finally", Eq(Cov(e, p), 0), ", as it is for the mean of any other row.")

with doc.theorem("Testing the rows"):
    doc.assume(Eq(alpha(r), 0))
    doc.state(Dist((S_R / (R - 1)) / (S_E / ((R - 1) * (C - 1))), FDist(R - 1, (R - 1) * (C - 1))))
    doc.text("The effects of the columns add the same amount to the mean of every row. So, whatever they are,")
    doc.claim(Dist(S_R / tau**2, ChiSquared(R - 1)))
    doc.text("and", ref("error"), "supplies the denominator.")
