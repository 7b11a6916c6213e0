"""The calls of a `Handout`. Each records items for the page, and commands for the checking service."""
