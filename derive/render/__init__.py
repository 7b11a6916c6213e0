"""Printing: terms to formulas, a handout to a page, and the page to a format."""
