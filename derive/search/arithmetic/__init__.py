"""Linear arithmetic over the known signs."""
