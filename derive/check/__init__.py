"""Verdicts: the search, the kernel and the refuter, put to work on a statement."""
