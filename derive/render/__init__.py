"""Notation, the printer of formulas, and the output formats."""
