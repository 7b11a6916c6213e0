"""Expressions to terms of the language, by matching their shapes."""
