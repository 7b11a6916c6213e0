"""Densities, entropy, divergence, and proportion."""
