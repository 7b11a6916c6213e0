"""Partitioned matrices, entries, deleted rows and columns of ones."""
