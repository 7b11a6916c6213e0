"""Findings as rows of text for a terminal, and as Markdown for a notebook."""
