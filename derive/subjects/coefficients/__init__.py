"""Polynomials in arbitrary constants, and their coefficients."""
