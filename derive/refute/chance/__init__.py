"""Moments, laws and independence of exact random values."""
