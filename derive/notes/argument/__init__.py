"""The role of each claim in the argument, and its verdict."""
