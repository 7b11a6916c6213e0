from derive import *

doc = Handout("Moments of random vectors")
n, m = doc.dims("n m")
X = doc.random("X", n)
A = doc.matrix("A", n, n)
B = doc.matrix("B", m, n)
a = doc.vector("a", n)
mu = doc.define("mu", E(X))
Sigma = doc.define("Sigma", Cov(X))
