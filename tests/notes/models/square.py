from derive import *

doc = Handout("Square matrices and numbers")
n = doc.dims("n")
A, B = doc.matrix("A B", n, n)
a, b = doc.scalar("a b")
