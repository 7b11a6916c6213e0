"""Gradients, Jacobians and Hessians, and optima."""
