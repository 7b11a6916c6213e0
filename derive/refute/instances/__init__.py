"""Proposing instances. Nothing here is trusted: each proposal is checked against every assumption."""
