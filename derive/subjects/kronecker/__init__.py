"""Kronecker products and vec."""
