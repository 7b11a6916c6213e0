"""Convex and concave functions."""
