"""Families of symbols: their members, stacks of them, and samples."""
