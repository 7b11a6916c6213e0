"""Handouts: their names, scopes and steps, and the verdict on each step."""
