"""Limits as a size grows: of numbers, in probability and in law."""
