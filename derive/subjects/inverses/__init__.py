"""Inverses, pseudo-inverses, null spaces and column spaces."""
