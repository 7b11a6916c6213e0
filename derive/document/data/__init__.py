"""Data sets, from Python sequences and CSV files, as exact fractions."""
