"""The gamma law, and the gamma function."""
