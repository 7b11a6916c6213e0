"""The linear model and the rules of moments, as SymPy expressions, and the ways to use them in a handout.

    linear          the symbols and hypotheses of Y = Xβ + ε
    least_squares   RSS with its gradient and Hessian, the normal equations, β̂, H and the residuals
    properties      what follows for H, β̂ and the residuals
    moments         the rules of expectation and variance

Each of these imports SymPy. `LinearModel` and `instance` do so only when they are used.
"""

from derive.models.linear_model import LinearModel
from derive.models.rules import instance

__all__ = ["LinearModel", "instance"]
