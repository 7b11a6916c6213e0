"""Exact instances of assumptions, and the values of terms and statements on them.

Every test answers yes, no or unknown. This is how each kind is decided:

    irrational numbers   equal closed forms cancel; otherwise by disjoint intervals of 40 digits, then 300
    Γ, cdf, quantile     exactly where they can be; otherwise in the balls of python-flint, and unknown without it
    derivatives          dual numbers, nested for higher orders; a corner is shown by its two one-sided slopes
    moments              from those of the independent variables; exp of a quadratic form by completing the square
    almost surely        by cases over finite variables; over others as an identity, a sum of squares, or at a point
    probabilities        by cases, and then along one variable of known law, or a ratio of two
    laws                 true by the form of the value; false if it leaves the support or a low moment differs
    independence         true by orthogonal directions or a law that factorises; false by a mixed moment
    convexity, optima    false by a chord, a Hessian, a midpoint outside the set, or a better point
"""
