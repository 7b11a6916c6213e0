"""Sums over an index, and matrices given by their general entry."""
