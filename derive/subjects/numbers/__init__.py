"""Matrices of rational numbers."""
