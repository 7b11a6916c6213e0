"""Means, laws and independence given other terms."""
