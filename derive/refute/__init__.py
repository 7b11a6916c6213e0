"""Exact instances of assumptions, and the values of terms and statements on them."""
