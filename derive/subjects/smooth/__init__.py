"""Unknown functions that have every derivative."""
