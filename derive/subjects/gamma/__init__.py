"""The gamma law."""
