"""Probabilities of events, distribution functions and quantiles."""
