"""The Loewner order, which on 1×1 matrices is the order of numbers."""
