from derive import *

doc = Handout("Backpropagation")

doc.section("The chain rule, from the outside in")
doc.text("A neural network is a long composition of simple functions that ends in one number, the loss. Training needs"
         " the gradient of that number in every weight. Backpropagation gets them all for about the cost of evaluating"
         " the loss twice, and it is nothing but the chain rule with the products taken in the right order.")
p, m, k = doc.dims("p m k")
x = doc.vector("x", p)

with doc.lemma("A gradient passes back through the transposed Jacobian", label="chain"):
    g, f = doc.smooth("g", p, m), doc.smooth("f", m)
    v = doc.define("v", g(x))
    doc.state(Eq(grad(f(v), x), jacobian(v, x).T @ grad(f(v), v)))
    i, j = doc.index("i", 1, m), doc.index("j", 1, p)
    doc.text("An input reaches the result through each entry of", v, ":")
    (doc.chain(grad(f(v), x[j]))
        .eq(Sum(grad(f(v), v[i]) * grad(v[i], x[j]), i))
        .eq(Sum(jacobian(v, x)[i, j] * grad(f(v), v)[i], i))
        .eq((jacobian(v, x).T @ grad(f(v), v))[j]))

with doc.corollary("Three functions"):
    g, h, f = doc.smooth("g", p, m), doc.smooth("h", m, k), doc.smooth("f", k)
    v = doc.define("v", g(x))
    w = doc.define("w", h(v))
    doc.state(Eq(grad(f(w), x), jacobian(v, x).T @ bracket(jacobian(w, v).T @ grad(f(w), w))))
    (doc.chain(grad(f(w), x))
        .eq(jacobian(v, x).T @ grad(f(w), v), why=("by", ref("chain")))
        .eq(jacobian(v, x).T @ bracket(jacobian(w, v).T @ grad(f(w), w)), why="and again"))

doc.text("The brackets are the whole idea. From the right, each product is a matrix times a column. From the left, each"
         " would be a matrix times a matrix.")

doc.section("The two kinds of layer")
i, j = doc.index("i", 1, m), doc.index("j", 1, p)
U = doc.matrix("U", m, p)
c = doc.vector("c", m)
doc.text("A network alternates affine maps with a function that is taken at each entry. The first layer makes")
z = doc.define("z", U @ x + c)

with doc.lemma("An affine layer", label="affine"):
    f = doc.smooth("f", m)
    delta = doc.define("delta", grad(f(z), z))
    doc.state(Eq(grad(f(z), U), delta @ x.T), Eq(grad(f(z), c), delta), Eq(grad(f(z), x), U.T @ delta))
    doc.text("One weight moves one entry of", z, ", since", Eq(jacobian(z, U[i, j]), x[j] * I(m)[:, i]), ". So")
    (doc.chain(grad(f(z), U[i, j]))
        .eq(grad(f(z), z[i]) * grad(z[i], U[i, j]))
        .eq(delta[i] * x[j])
        .eq((delta @ x.T)[i, j]))
    doc.text("The other two follow from", ref("chain"), ", with", Eq(jacobian(z, c), I(m)), "and",
             Eq(jacobian(z, x), U), ".")

with doc.lemma("An entrywise layer", label="entrywise"):
    f, phi = doc.smooth("f", m), doc.smooth("phi")
    t = doc.scalar("t")
    psi = doc.function("psi", t, grad(phi(t), t))
    a = doc.define("a", entrywise(phi, z))
    doc.state(Eq(grad(f(a), z), hadamard(entrywise(psi, z), grad(f(a), a))))
    doc.text("Each output depends on its own input alone, with", Eq(grad(a[i], z[i]), psi(z[i])), ". So")
    (doc.chain(grad(f(a), z))
        .eq(jacobian(a, z).T @ grad(f(a), a), why=("by", ref("chain")))
        .eq(diag(entrywise(psi, z)) @ grad(f(a), a))
        .eq(hadamard(entrywise(psi, z), grad(f(a), a))))

doc.text("The usual activations have slopes that can be had from their values, which the forward pass has already"
         " worked out.")
s = doc.scalar("s")

with doc.lemma("The slope of tanh", label="tanh"):
    doc.state(Eq(grad(tanh(s), s), 1 - tanh(s)**2))
    doc.text("It is the logistic function, stretched and shifted:")
    (doc.chain(tanh(s))
        .eq((exp(s) - exp(-s)) / (exp(s) + exp(-s)))
        .eq(2 / (1 + exp(-2 * s)) - 1)
        .eq(2 * sigmoid(2 * s) - 1))
    (doc.chain(grad(tanh(s), s))
        .eq(4 * sigmoid(2 * s) * (1 - sigmoid(2 * s)))
        .eq((1 + tanh(s)) * (1 - tanh(s)))
        .eq(1 - tanh(s)**2))

doc.section("A network with one hidden layer")
V = doc.matrix("V", k, m)
d, y = doc.vector("d y", k)
doc.text("The forward pass goes on from", z, "to the hidden units, the outputs and the squared error against a target",
         y, ":")
a = doc.define("a", entrywise(tanh, z))
o = doc.define("o", V @ a + d)
L = doc.define("L", norm(o - y)**2 / 2)
doc.text("The backward pass finds the gradient in each layer's input, last layer first:")
epsilon = doc.define("epsilon", o - y)
delta = doc.define("delta", hadamard(ones(m) - hadamard(a, a), V.T @ epsilon))

with doc.theorem("Backpropagation", label="backpropagation"):
    doc.state(Eq(grad(L, V), epsilon @ a.T), Eq(grad(L, d), epsilon),
              Eq(grad(L, U), delta @ x.T), Eq(grad(L, c), delta))
    doc.text("At the outputs,", Eq(grad(L, o), epsilon), ". By", ref("affine"), ",")
    doc.chain(grad(L, V)).eq(grad(L, o) @ a.T).eq(epsilon @ a.T)
    doc.chain(grad(L, a)).eq(V.T @ grad(L, o)).eq(V.T @ epsilon)
    doc.text("By", ref("entrywise"), "and", ref("tanh"), ",")
    doc.chain(grad(L, z)).eq(hadamard(ones(m) - hadamard(a, a), grad(L, a))).eq(delta)
    doc.text("and by", ref("affine"), "once more,")
    doc.chain(grad(L, U)).eq(grad(L, z) @ x.T).eq(delta @ x.T)

r = doc.index("r", 1, k)
doc.text("For one weight this is a rule that needs only what is at its two ends: the error at the unit that it feeds,"
         " times the signal that it carries.")
doc.claim(Eq(grad(L, U[i, j]), delta[i] * x[j]))
doc.claim(Eq(delta[i], (1 - a[i]**2) * Sum(V[r, i] * epsilon[r], r)))

with doc.proposition("Weights that start at zero stay there"):
    doc.assume(Eq(U, 0), Eq(c, 0), Eq(V, 0))
    doc.state(Eq(grad(L, U), 0), Eq(grad(L, c), 0), Eq(grad(L, V), 0))
    doc.text("Nothing goes forward, since", Eq(a, 0), ", and nothing comes back, since", Eq(delta, 0), ".")

doc.text("That is why the weights are drawn at random to begin with.")

with doc.exercise("Weight decay", marks=2):
    lam = doc.scalar("lambda", positive=True)
    rate = doc.scalar("alpha", positive=True)
    R = doc.define("R", L + lam / 2 * norm(U)**2)
    doc.state(Eq(U - rate * grad(R, U), (1 - rate * lam) * U - rate * delta @ x.T))
    doc.chain(grad(R, U)).eq(grad(L, U) + lam / 2 * grad(norm(U)**2, U)).eq(delta @ x.T + lam * U)

doc.section("Losses that match their outputs")
doc.text("For a classifier the outputs are turned into probabilities, and the loss is the negative log-likelihood. The"
         " slope of the last function then cancels, and the error is again the prediction less the target.")

with doc.theorem("Cross-entropy after a softmax", label="cross-entropy"):
    doc.assume(Eq(ones(k).T @ y, 1))
    q = doc.define("q", softmax(o))
    C = doc.define("C", -y.T @ entrywise(log, q))
    doc.state(Eq(grad(C, o), q - y), Eq(grad(C, V), (q - y) @ a.T))
    doc.text("The two pieces are", Eq(grad(C, q), -inv(diag(q)) @ y), "and",
             Eq(jacobian(q, o), diag(q) - q @ q.T), ". So")
    (doc.chain(grad(C, o))
        .eq(jacobian(q, o).T @ grad(C, q), why=("by", ref("chain")))
        .eq(-(diag(q) - q @ q.T) @ inv(diag(q)) @ y)
        .eq(q * (ones(k).T @ y) - y)
        .eq(q - y))

with doc.exercise("One logistic output", marks=3):
    t = doc.scalar("t")
    C = doc.define("C", -t * log(sigmoid(s)) - (1 - t) * log(1 - sigmoid(s)))
    doc.state(Eq(grad(C, s), sigmoid(s) - t))
    (doc.chain(grad(C, s))
        .eq((-(t / sigmoid(s)) + (1 - t) / (1 - sigmoid(s))) * grad(sigmoid(s), s))
        .eq(-t * (1 - sigmoid(s)) + (1 - t) * sigmoid(s))
        .eq(sigmoid(s) - t))

doc.section("Many examples at once")
n = doc.dims("n")
X, Y = doc.matrix("X", p, n), doc.matrix("Y", k, n)
doc.text("Put", n, "examples side by side, as the columns of", X, "and", Y, ". With the intercepts left out, the"
         " forward pass is")
Z = doc.define("Z", U @ X)
A = doc.define("A", entrywise(tanh, Z))
T = doc.define("T", norm(V @ A - Y)**2 / 2)
doc.text("and the errors at the hidden units are the columns of")
Delta = doc.define("Delta", hadamard(ones(m) @ ones(n).T - hadamard(A, A), V.T @ (V @ A - Y)))

with doc.theorem("A batch", label="batch"):
    e = doc.index("e", 1, n)
    doc.state(Eq(grad(T, V), (V @ A - Y) @ A.T), Eq(grad(T, U), Delta @ X.T))
    doc.text("As before,", Eq(grad(T, A), V.T @ (V @ A - Y)), ", and")
    doc.chain(grad(T, Z)).eq(hadamard(ones(m) @ ones(n).T - hadamard(A, A), grad(T, A))).eq(Delta)
    doc.chain(grad(T, U)).eq(grad(T, Z) @ X.T).eq(Delta @ X.T).eq(Sum(Delta[:, e] @ X[:, e].T, e))

doc.text("The last line says that one product of matrices adds up the gradients of all the examples.")

doc.section("Why deep networks are hard to train")
doc.text("Each layer multiplies the error by its weights and its slopes. The slopes can only shrink it.")

with doc.proposition("A tanh layer never enlarges the error", label="shrinks"):
    w = doc.vector("w", m)
    doc.state(Le(norm(jacobian(a, z).T @ w)**2, norm(w)**2))
    doc.text("Each slope lies in a unit interval:", Gt(1 - a[i]**2, 0), "and", Le(1 - a[i]**2, 1), ". So")
    (doc.chain(norm(jacobian(a, z).T @ w)**2)
        .eq(Sum((1 - a[i]**2)**2 * w[i]**2, i))
        .le(Sum(w[i]**2, i))
        .eq(norm(w)**2))

doc.text("Through many layers the gradient may therefore fade to nothing. One remedy is to add each layer's input to"
         " its output, which opens a path that has no factor on it.")

with doc.proposition("A residual connection"):
    g, f = doc.smooth("g", p, p), doc.smooth("f", p)
    w = doc.define("w", x + g(x))
    doc.text("Here", x, "is the input of the layer, and", w, "its output.")
    u = doc.vector("u", p)
    error = doc.define("gamma", at(grad(f(u), u), u, w))
    doc.state(Eq(grad(f(w), x), error + jacobian(g(x), x).T @ error))
    (doc.chain(grad(f(w), x))
        .eq(jacobian(w, x).T @ error, why=("by", ref("chain")))
        .eq((I(p) + jacobian(g(x), x)).T @ error)
        .eq(error + jacobian(g(x), x).T @ error))

with doc.proposition("A weight that is used twice"):
    doc.text("A recurrent network applies the same weights at every step. Its gradient has a term for each use.")
    S = doc.matrix("S", m, m)
    a_0, c_1, c_2 = doc.vector("a_0 c_1 c_2", m)
    f = doc.smooth("f", m)
    z_1 = doc.define("z_1", S @ a_0 + c_1)
    a_1 = doc.define("a_1", entrywise(tanh, z_1))
    z_2 = doc.define("z_2", S @ a_1 + c_2)
    doc.state(Eq(grad(f(z_2), S), grad(f(z_2), z_2) @ a_1.T + grad(f(z_2), z_1) @ a_0.T))
    doc.text("The earlier error comes from the later one in the usual way:")
    doc.claim(Eq(grad(f(z_2), z_1), hadamard(ones(m) - hadamard(a_1, a_1), S.T @ grad(f(z_2), z_2))))
