"""The commutation matrix."""
