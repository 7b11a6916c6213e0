"""Syntax to expressions. What is not understood becomes an atom, so that the algebra around it can be checked."""
