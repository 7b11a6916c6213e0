"""The entrywise product."""
