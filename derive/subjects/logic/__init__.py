"""Statements about every value and every outcome."""
