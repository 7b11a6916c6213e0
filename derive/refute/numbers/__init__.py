"""Exact arithmetic: numbers, polynomials in random or free variables, derivatives and matrices."""
